#pragma once

#include "app/formats/scans/stored_scan.hpp"

namespace voxray {

/// One entry of the list in stored_scan.cpp. Both functions are given a file.
struct ScanFormat {
    bool (*holds)(const StorePath& file);
    /// Answers nothing for "not mine", and throws `Error` for "mine, but damaged".
    std::optional<StoredScan> (*open)(const StorePath& file, const OpenOptions& options);
};

ScanFormat hdf5ScanFormat();
ScanFormat txrmScanFormat();
ScanFormat skyScanFormat();

} // namespace voxray
