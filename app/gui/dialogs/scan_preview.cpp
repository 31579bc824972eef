#include "app/gui/dialogs/scan_preview.hpp"

#include "app/gui/remedies.hpp"
#include "app/project/files/flat_picture.hpp"
#include "compute/array/host_memory.hpp"
#include "compute/calculator/value.hpp"
#include "compute/ct/centre.hpp"
#include "compute/volume/summary.hpp"

namespace voxray {

ScanSlice ScanPreview::sliceOf(const ScanFiles& files, const Progress& progress) {
    const ReconstructionOptions& options = files.settings.reconstruction;
    ScanFiles reading = files;
    reading.settings.reconstruction = {};
    if (openedWith_ != reading) {
        openedWith_.reset();
        opened_ = openScan(files, {}, progress);
        band_ = middleBandOf(opened_.scan, orbitOf(opened_.scan.geometry, opened_.scan.detector()), progress);
        const std::vector<int> blanks = blankViewsOf(band_);
        skipBlankViews(opened_, blanks);
        for (const int view : blanks) band_.geometry[view].reset();
        openedWith_ = reading;
    }

    const CentredScan whole = centred(opened_, options, &band_, progress);
    Reconstruction how = reconstructionFor(options, opened_, whole.orbit);
    const std::string plan = describeOrbit(whole.orbit) + ".\n" + describeGrid(how.grid) + ", " +
                             describeBytes(4.0 * static_cast<double>(how.grid.voxelCount())) + '.';
    const double column = whole.orbit.axisColumn();
    const Orbit ofBand =
        orbitOf(withAxisAt(band_.geometry, orbitOf(band_.geometry, band_.detector()), column), band_.detector());
    how.grid = middleSliceOf(whole.orbit, 512);
    const Volume slice = reconstruct(device_(), band_, ofBand, how, progress);
    const Summary values = summarise(slice);
    return {files, pictureOf(slice, 0, {std::min(values.quantile(0.01), 0.0), values.quantile(0.998)}),
            inWindowTerms(Notices{plan} + opened_.warnings + whole.warnings), column, whole.hasFoundCentre};
}

} // namespace voxray
