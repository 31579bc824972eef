#include "app/formats/bytes/input_file.hpp"
#include "app/formats/format.hpp"

#include <QFileInfo>

namespace voxray {
namespace {

/// The name of a microscope vendor's own format, or null. Older kinds of ND2 have no mark of their own.
const char* vendorFormat(const QByteArray& start, const QString& suffix) {
    if (start.startsWith("ZISRAWFILE") || suffix == "czi") return "Zeiss CZI";
    if (start.startsWith("\xda\xce\xbe\x0a") || suffix == "nd2") return "Nikon ND2";
    const bool isLif = start.startsWith(QByteArray("p\0\0\0", 4)) && start.mid(8, 1) == "*" && start.mid(13, 1) == "<";
    return isLif || suffix == "lif" ? "Leica LIF" : nullptr;
}

std::optional<Volume> refuseForeign(const StorePath& path, const OpenOptions& /*options*/) {
    const char* const name = vendorFormat(InputFile(path).peek(16), QFileInfo(path.key).suffix().toLower());
    if (!name) return std::nullopt;
    throw Error(std::string(name) +
                " files cannot be read directly; convert it with \"bioformats2raw FILE OUT.zarr\", " +
                "and open OUT.zarr");
}

} // namespace

/// Has patterns so that a file dialog shows these files, and their owners learn the way out.
Format foreignFormat() {
    return {"a microscope's own format", {"*.czi", "*.nd2", "*.lif"}, refuseForeign};
}

} // namespace voxray
