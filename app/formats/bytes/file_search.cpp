#include "app/formats/bytes/file_search.hpp"

namespace voxray {

std::optional<StorePath> FileSearch::find(const StorePath& path) {
    if (path.exists()) return path;
    if (folder_ != path.parent()) {
        folder_ = path.parent();
        namesByFolded_.clear();
        folder_.list([&](const FolderEntry& entry) {
            if (entry.kind == EntryKind::File) namesByFolded_.insert(entry.name.toCaseFolded(), entry.name);
            return true;
        });
    }
    const QStringList names = namesByFolded_.values(path.name().toCaseFolded());
    return names.size() == 1 ? std::optional(folder_ / names.front()) : std::nullopt;
}

} // namespace voxray
