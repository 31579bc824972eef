#pragma once

#include "app/project/scans/opened_scan.hpp"

#include <QImage>

namespace voxray {

struct ScanSlice {
    ScanFiles files; ///< that it was made of
    QImage picture;
    QString summary; ///< of the whole reconstruction, with its warnings
    double axisColumn = 0;
    bool hasFoundCentre = false;
};

/// Reconstructs the orbit's plane. It keeps the rows that this needs, so most changes read no file again.
class ScanPreview {
public:
    explicit ScanPreview(DeviceSupply device) : device_(std::move(device)) {}

    ScanSlice sliceOf(const ScanFiles& files, const Progress& progress);

private:
    DeviceSupply device_;
    std::optional<ScanFiles> openedWith_;
    OpenedScan opened_;
    Scan band_;
};

} // namespace voxray
