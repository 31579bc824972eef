#include "app/gui/dialogs/scan_preview.hpp"

#include "app/figure/flat_picture.hpp"
#include "app/formats/readers/hdf5/stored_scan.hpp"
#include "compute/array/host_memory.hpp"
#include "compute/calculator/value.hpp"
#include "compute/ct/centre.hpp"
#include "compute/volume/summary.hpp"

#include <QCoreApplication>

namespace voxray {

ScanSlice ScanPreview::sliceOf(const ScanFiles& files, const Progress& progress) {
    const Options options = optionsOfScan(files.projections, files.flags);
    std::pair reading(files.projections, files.flags);
    for (const char* flag : {"centre", "filter", "beam-hardening", "rings", "voxel", "no-mask"})
        reading.second.remove(flag);
    if (openedWith_ != reading) {
        openedWith_.reset();
        const GeometryOptions& geometry = options.geometry;
        if (geometry.file.isEmpty() && !geometry.isParallel && !(geometry.sourceToAxis && geometry.sourceToDetector) &&
            !holdsStoredScan(files.projections.value(0)))
            throw Error("Choose the geometry's file, or type the scanner's two distances.");
        opened_ = openScan(options, progress);
        band_ = middleBandOf(opened_.scan, orbitOf(opened_.scan.geometry, opened_.scan.detector()), progress);
        const std::vector<int> blanks = blankViewsOf(band_);
        skipBlankViews(opened_, blanks);
        for (const int view : blanks) band_.geometry[view].reset();
        openedWith_ = reading;
    }

    const CentredScan whole = centred(opened_, options.scan, &band_, progress);
    Reconstruction how = reconstructionFor(options, opened_, whole.orbit);
    const QString plan = QString::fromStdString(describeOrbit(whole.orbit) + ".\n" + describeGrid(how.grid) + ", " +
                                                describeBytes(4.0 * static_cast<double>(how.grid.voxelCount())) + '.');
    const double column = whole.orbit.axisColumn();
    const Orbit ofBand =
        orbitOf(withAxisAt(band_.geometry, orbitOf(band_.geometry, band_.detector()), column), band_.detector());
    how.grid = middleSliceOf(whole.orbit, 512);
    const Volume slice = reconstruct(device_(), band_, ofBand, how, progress);
    const Summary values = summarise(slice);
    return {files, pictureOf(slice, 0, {std::min(values.quantile(0.01), 0.0), values.quantile(0.998)}),
            (QStringList{plan} + opened_.warnings + whole.warnings).join('\n'), column, whole.hasFoundCentre};
}

} // namespace voxray
