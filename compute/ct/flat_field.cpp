#include "compute/ct/flat_field.hpp"

#include "compute/volume/slice_source.hpp"

namespace voxray {

void applyFlats(Scan& scan, std::vector<FlatPicture> flats) {
    const auto beamOf = [&](const FlatPicture& flat) {
        double sum = 0;
        for (std::size_t at = 0; at < flat.pixels.size(); ++at)
            if (const float level = flat.pixels[at] - scan.dark[at]; std::isfinite(level)) sum += level;
        return sum;
    };
    // The shutter may have been closed for some.
    const double strongest = beamOf(*std::ranges::max_element(flats, {}, beamOf));
    if (strongest > 0) std::erase_if(flats, [&](const FlatPicture& flat) { return beamOf(flat) < 0.1 * strongest; });

    scan.flat.assign(scan.dark.size(), 0);
    for (const FlatPicture& flat : flats)
        for (std::size_t at = 0; at < scan.flat.size(); ++at)
            scan.flat[at] += flat.pixels[at] / static_cast<float>(flats.size());
    if (flats.size() == 1) return;

    VolumeInfo info = scan.projections.info;
    info.type = ElementType::Float32;
    info.rescale = {};
    const auto steadied = [raw = scan, flats = std::move(flats)](int view, std::span<std::byte> into) {
        const auto after = std::ranges::lower_bound(flats.begin() + 1, flats.end() - 1, view, {}, &FlatPicture::view);
        const auto before = after - 1;
        const auto part =
            static_cast<float>(std::clamp((view - before->view) / (after->view - before->view), 0.0, 1.0));
        std::vector<float> pixels = pixelsOf(raw.projections, view);
        for (std::size_t at = 0; at < pixels.size(); ++at) {
            const float dark = raw.dark[at];
            const float beam = before->pixels[at] + part * (after->pixels[at] - before->pixels[at]) - dark;
            pixels[at] = beam > 0 ? dark + (pixels[at] - dark) * (raw.flat[at] - dark) / beam : NAN;
        }
        std::ranges::copy(std::as_bytes(std::span(pixels)), into.begin());
    };
    scan.projections = volumeOfSlices(info, steadied);
}

} // namespace voxray
