#include "app/formats/peek.hpp"

namespace voxray {

VolumeInfo peekAtVolume(const QStringList& paths, const OpenOptions& options) {
    OpenOptions sparing = options;
    sparing.allowance.memoryBytes = std::min<std::size_t>(options.allowance.memoryBytes, 16 << 20);
    try {
        return openVolume(paths, sparing).info;
    } catch (const Error&) {
        return openVolume(paths, options).info;
    }
}

} // namespace voxray
