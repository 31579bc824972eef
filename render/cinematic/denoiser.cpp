#include "render/cinematic/denoiser.hpp"

#include <cmath>

namespace voxray {
namespace {

constexpr int widestSpacing = 8;

} // namespace

int denoiserReach() {
    return kernel::guideBlurReach + kernel::filterReach * (2 * widestSpacing - 1);
}

KernelName Denoiser::kernelNamed(const char* function) const {
    return {"render/cinematic/denoise.cl", function, {defineOf(strips_)}};
}

void Denoiser::estimate(const Film& film, bool denoises, const Progress& progress) {
    clear();
    layout_ = film.layout();
    makeRoom(guides_, layout_, kernel::filmPlanes);
    makeRoom(estimates_, layout_, kernel::estimatePlanes);
    if (denoises) makeRoom(smoother_, layout_, kernel::estimatePlanes);
    const WorkSize work = stripsOf(strips_, {layout_.width, layout_.height, 1});
    device_.launch(
        kernelNamed("estimateLight"), work,
        {layout_, film.sampling(), denoises ? 1 : 0, film.sums(), overwrites(guides_), overwrites(estimates_)});
    for (int spacing = 1; denoises && spacing <= widestSpacing; spacing *= 2) {
        if (progress) device_.finish();
        report(progress, static_cast<double>(spacing) / (2 * widestSpacing));
        device_.launch(kernelNamed("filterLight"), work,
                       {layout_, spacing, guides_, estimates_, overwrites(smoother_)});
        std::swap(estimates_, smoother_);
    }
    samples_ = film.samples();
    isDenoised_ = denoises;
}

void Denoiser::toneMap(const CinematicSettings& cinematic, const PixelRect& region, Frame& frame, const Frame* preview,
                       double previewShare) const {
    frame.resize(region.size);
    const kernel::ToneMapping toneMapping{.left = region.origin.x - layout_.left,
                                          .top = region.origin.y - layout_.top,
                                          .width = region.size.x,
                                          .height = region.size.y,
                                          .gain = static_cast<float>(std::exp2(cinematic.exposureStops)),
                                          .isFilmic = cinematic.tone == Tone::Filmic ? 1 : 0,
                                          .previewShare = static_cast<float>(previewShare)};
    device_.launch(kernelNamed("toneMapFrame"), stripsOf(strips_, {region.size, 1}),
                   {layout_, toneMapping, guides_, estimates_, preview != nullptr ? preview->colours : guides_,
                    overwrites(frame.colours)});
}

} // namespace voxray
