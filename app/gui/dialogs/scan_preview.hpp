#pragma once

#include "app/project/scans/scan_plan.hpp"

#include <QImage>

namespace voxray {

/// What a scan's settings come to.
struct ScanOutline {
    ScanFiles files; ///< that it was made of
    QString summary; ///< with the warnings
    Method method = Method::Fdk;
    double axisColumn = 0;
    double axisTiltDegrees = 0;
    std::optional<FoundCentre> foundCentre;
    int slices = 1; ///< of the grid, along the rotation axis
};

/// Reconstructs single slices. It keeps the rows that they need, so most changes read no file again.
class ScanPreview {
public:
    explicit ScanPreview(DeviceSupply device) : device_(std::move(device)) {}

    ScanOutline outlineOf(const ScanFiles& files, const Progress& progress);

    /// With the settings that were last outlined. Slices count from 0.
    QImage pictureOf(int slice, const Progress& progress);

private:
    void open(const ScanFiles& files, const Progress& progress);
    void hold(Band rows, const Progress& progress);

    DeviceSupply device_;
    std::optional<ScanFiles> openedWith_;
    OpenedScan opened_;
    Volume onDisk_;
    Band held_;
    std::optional<CentreFinder> finder_;
    ReconstructionOptions options_;
    ScanPlan plan_;
};

} // namespace voxray
