#include "app/formats/scans/compound_file.hpp"

#include "app/formats/bytes/input_file.hpp"
#include "app/formats/text.hpp"

#include <QFile>

#include <gsf/gsf-infile-msole.h>
#include <gsf/gsf-infile.h>
#include <gsf/gsf-input-stdio.h>

#include <map>
#include <mutex>

namespace voxray {
namespace {

struct Unref {
    void operator()(GsfInput* input) const { g_object_unref(input); }
};

using Stream = std::unique_ptr<GsfInput, Unref>;

Error damagedContainer(const std::string& detail) {
    return Error{"it is damaged or cut off (" + detail + "); copy it again"};
}

} // namespace

bool isCompoundFile(const StorePath& file) {
    return InputFile(file).peek(8) == "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
}

struct CompoundFile::State {
    /// Null if there is none.
    Stream open(const QString& name) {
        GsfInput* const parent = name.contains('/') ? folderAt(name.section('/', 0, -2)) : root.get();
        if (parent == nullptr) return nullptr;
        const QByteArray own = name.section('/', -1).toUtf8();
        for (int child = 0; child < gsf_infile_num_children(GSF_INFILE(parent)); ++child)
            if (const char* const found = gsf_infile_name_by_index(GSF_INFILE(parent), child);
                found != nullptr && qstricmp(found, own) == 0)
                return Stream(gsf_infile_child_by_index(GSF_INFILE(parent), child));
        return nullptr;
    }

    GsfInput* folderAt(const QString& name) {
        if (!folders.contains(name)) folders[name] = open(name);
        return folders[name].get();
    }

    std::mutex mutex;
    Stream root;
    std::map<QString, Stream> folders;
};

CompoundFile::CompoundFile(const StorePath& file) : state_(std::make_unique<State>()) {
    // It would print what it finds wrong, which it also reports.
    static const bool isQuiet = [] {
        for (const char* domain : {"libgsf", "libgsf:msole"})
            g_log_set_handler(
                domain, G_LOG_LEVEL_MASK, [](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
        return true;
    }();
    const Stream plain(isQuiet ? gsf_input_stdio_new(QFile::encodeName(file.key), nullptr) : nullptr);
    GsfInfile* const container = plain ? gsf_infile_msole_new(plain.get(), nullptr) : nullptr;
    if (container == nullptr) throw damagedContainer("its list of streams cannot be read");
    state_->root.reset(GSF_INPUT(container));
}

CompoundFile::~CompoundFile() = default;

std::optional<std::int64_t> CompoundFile::sizeOf(const QString& name) const {
    const std::lock_guard lock(state_->mutex);
    const Stream stream = state_->open(name);
    return stream ? std::optional<std::int64_t>(gsf_input_size(stream.get())) : std::nullopt;
}

void CompoundFile::read(const QString& name, std::int64_t offset, std::span<std::byte> into) const {
    const std::lock_guard lock(state_->mutex);
    const Stream stream = state_->open(name);
    if (!stream || gsf_input_seek(stream.get(), offset, G_SEEK_SET) != 0 ||
        gsf_input_read(stream.get(), into.size(), reinterpret_cast<guint8*>(into.data())) == nullptr)
        throw damagedContainer("its " + inQuotes(name) + " cannot be read");
}

} // namespace voxray
