#include "app/formats/readers/dicom/survey.hpp"

#include "app/formats/bytes/input_file.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/readers/slices/slice_names.hpp"
#include "compute/parallel.hpp"

#include <QFileInfo>
#include <QSet>
#include <QtEndian>

#include <atomic>
#include <deque>
#include <variant>

namespace voxray::dicom {
namespace {

/// Without a preamble there is no magic number, so the first elements must look right: they belong to the groups that
/// every file starts with, they ascend, and each begins where the last one ended.
template <class Word16, class Word32> bool beginsWithElements(const QByteArray& start) {
    constexpr int wanted = 3;
    constexpr qsizetype shortHead = 8, longHead = 12;
    std::int64_t lastTag = -1;
    qsizetype at = 0;
    for (int element = 0; element < wanted; ++element) {
        if (at + longHead > start.size()) return false;
        const char* const head = start.constData() + at;
        const std::int64_t group = qFromUnaligned<Word16>(head);
        const std::int64_t tag = group << 16 | qFromUnaligned<Word16>(head + 2);
        if (tag <= lastTag || (group != 2 && group != 8)) return false;
        lastTag = tag;

        const QByteArrayView type(head + 4, 2);
        const bool isExplicit = std::ranges::all_of(type, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
        if (!isExplicit)
            at += shortHead + qFromUnaligned<Word32>(head + 4);
        else if (type == "OB" || type == "SQ" || type == "UN")
            at += longHead + qFromUnaligned<Word32>(head + 8);
        else
            at += shortHead + qFromUnaligned<Word16>(head + 6);
    }
    return true;
}

/// Files so named are not worth opening in a search.
const QSet<QString> otherSuffixes = {"txt", "htm", "html", "xml", "json", "pdf", "gif", "ico", "css", "js",
                                     "exe", "dll", "jar",  "ini", "inf",  "zip", "gz",  "nii", "py",  "h"};

using Finding = std::variant<std::monostate, Image, Unreadable, StructureSetFile>;

Finding examine(const StorePath& path) {
    if (!isDicomFile(path)) return Unreadable{path};
    const ParsedFile file(path);
    if (isStructureSet(file)) return describeStructureSet(path, file);
    if (file.isOtherThanImage()) return {};
    try {
        return describeImage(path, file);
    } catch (const Error& error) {
        path.store->throwIfCancelled();
        // The identifier is known to be whole if parsing got well past it.
        return Unreadable{path, error, file.data().has(Tag::Rows) ? file.data().code(Tag::SeriesInstanceUid) : ""};
    }
}

} // namespace

bool beginsLikeDicom(const QByteArray& start) {
    constexpr qsizetype preambleBytes = 128;
    return start.mid(preambleBytes, 4) == "DICM" || beginsWithElements<quint16_le, quint32_le>(start) ||
           beginsWithElements<quint16_be, quint32_be>(start);
}

bool isDicomFile(const StorePath& path) {
    try {
        return beginsLikeDicom(InputFile(path, FileRole::Opened, Buffering::None).read(1024));
    } catch (const Error&) {
        return false;
    }
}

bool isDicomDir(const QString& path) {
    return QFileInfo(path).baseName().compare("DICOMDIR", Qt::CaseInsensitive) == 0;
}

Listing listFolder(const StorePath& folder, Depth depth, const Progress& progress) {
    // Until the first find, in units of one entry listed. Breadth comes first, since a disc keeps its index at the top.
    std::int64_t searchBudget = 30'000;
    constexpr std::int64_t costOfOpening = 10;
    std::int64_t entries = 0;

    Listing listing;
    QSet<QString> visited;
    for (std::deque<StorePath> waiting{folder}; !waiting.empty(); waiting.pop_front()) {
        const StorePath current = waiting.front().canonical();
        if (current.key.isEmpty() || visited.contains(current.key)) continue;
        visited.insert(current.key);
        bool givesUp = false;
        current.list([&](const FolderEntry& entry) {
            if (entry.isHidden() || (entry.kind != EntryKind::File && entry.kind != EntryKind::Folder)) return true;
            report(progress, 0);
            givesUp = !listing.hasDicom && --searchBudget < 0;
            if (givesUp) return false;
            if (++entries > limits::dataFiles)
                throw Error("it holds over " + std::to_string(limits::dataFiles) + " files; open a folder inside it");
            const StorePath path = current / entry.name;
            if (entry.kind == EntryKind::Folder) {
                if (depth == Depth::AllLevels) waiting.push_back(path);
            } else if (isNamedLikePicture(entry.name)) {
                if (visited.size() == 1) ++listing.pictures;
            } else if (!otherSuffixes.contains(QFileInfo(entry.name).suffix().toLower())) {
                searchBudget -= costOfOpening;
                listing.hasDicom = listing.hasDicom || isDicomFile(path);
                if (!isDicomDir(path.key)) listing.paths.append(path.key);
            }
            return true;
        });
        if (givesUp) return {};
    }
    if (!listing.hasDicom) return {};
    listing.paths.sort();
    return listing;
}

Survey survey(const SharedStore& store, const QStringList& paths, const Progress& progress) {
    std::vector<Finding> findings(paths.size());
    std::atomic<std::int64_t> slices = 0;
    const auto job = [&](std::size_t index) {
        findings[index] = examine({store, paths[static_cast<qsizetype>(index)]});
        const auto* const image = std::get_if<Image>(&findings[index]);
        if (image && (slices += std::ssize(image->slices)) > limits::dicomSlices)
            throw Error("it holds over " + std::to_string(limits::dicomSlices) + " slices; open a part of it");
    };
    forEachInParallel(findings.size(), job, progress);

    Survey found;
    for (Finding& finding : findings) {
        if (auto* const image = std::get_if<Image>(&finding)) found.images.push_back(std::move(*image));
        if (auto* const file = std::get_if<Unreadable>(&finding)) found.unreadable.push_back(std::move(*file));
        if (auto* const set = std::get_if<StructureSetFile>(&finding)) found.structureSets.push_back(std::move(*set));
    }
    return found;
}

Survey surveyAround(const StorePath& path, const Progress& progress) {
    const Listing listing = path.isFolder() ? listFolder(path, Depth::AllLevels, progress)
                                            : listFolder(path.parent(), Depth::OneFolder, progress);
    return survey(path.store, listing.paths, progress);
}

} // namespace voxray::dicom
