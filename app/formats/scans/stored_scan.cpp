#include "app/formats/scans/scan_formats.hpp"

namespace voxray {
namespace {

std::array<ScanFormat, 3> scanFormats() {
    return {hdf5ScanFormat(), txrmScanFormat(), skyScanFormat()};
}

} // namespace

bool holdsStoredScan(const QString& path) {
    try {
        const StorePath file = onFileSystem(path);
        return file.isFile() &&
               std::ranges::any_of(scanFormats(), [&](const ScanFormat& format) { return format.holds(file); });
    } catch (const Error&) {
        return false; // opening it as a volume tells why
    }
}

std::optional<StoredScan> openStoredScan(const QString& path, const OpenOptions& options) {
    const StorePath file{options.store, path};
    if (!file.isFile() || options.raw.isGiven()) return std::nullopt;
    for (const ScanFormat& format : scanFormats()) {
        std::optional<StoredScan> scan = format.open(file, options);
        if (!scan) continue;
        scan->projections = correctedBy(options, std::move(scan->projections));
        if (options.spacing) scan->pixelMm = scan->pixelAtAxisMm = std::nullopt;
        return scan;
    }
    return std::nullopt;
}

} // namespace voxray
