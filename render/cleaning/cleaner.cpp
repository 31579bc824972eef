#include "render/cleaning/cleaner.hpp"

#include "compute/filters/hiding.hpp"

#include <utility>

namespace voxray {

const std::shared_ptr<Array>& Cleaner::hiddenBy(Workspace& workspace, const Cleaning& cleaning, int timepoint) {
    const Field& guide = *cleaning.guide;
    // Forgotten meanwhile, since a step that is cancelled leaves half its work behind.
    const Cleaning done = std::exchange(last_, {});
    const bool goesOn = done.guide == cleaning.guide && lastTimepoint_ == timepoint &&
                        std::ranges::mismatch(done.steps, cleaning.steps).in1 == done.steps.end();
    if (!goesOn) lastHidden_ = emptyMask(workspace, guide.volume.info);
    const std::span<const Cleanup> rest = std::span(cleaning.steps).subspan(goesOn ? done.steps.size() : 0);
    if (!rest.empty()) {
        const DeviceVolume values = workspace.take(guide.volume, FieldIndex{guide.index.channel, timepoint});
        for (const Cleanup& step : rest) applyCleanup(workspace, values, step, cleaning.hidesRims, *lastHidden_);
    }
    last_ = cleaning;
    lastTimepoint_ = timepoint;
    return lastHidden_;
}

Volume Cleaner::cleaned(const Volume& volume, std::span<const int> channels, std::span<const int> timepoints,
                        const Cleaning& cleaning, std::optional<double> fill, const Progress& progress) {
    Workspace workspace(device_, precisionFor(volume.info.type), progress);
    DeviceVolume all;
    for (const int timepoint : timepoints) {
        workspace.reach(static_cast<double>(timepoint - timepoints.front()) / static_cast<double>(timepoints.size()));
        for (const int channel : channels) {
            DeviceVolume one = workspace.take(volume, FieldIndex{channel, timepoint});
            if (cleaning.guide)
                one = withHidden(workspace, one, hiddenBy(workspace, cleaning, timepoint), fill.value_or(NAN));
            all.info = one.info;
            all.fields.push_back(one.fields.front());
        }
    }
    all.info.channels = static_cast<int>(channels.size());
    all.info.timepoints = static_cast<int>(timepoints.size());
    all.info.isColour = volume.info.isColour && all.info.channels == volume.info.channels;
    return workspace.give(std::move(all));
}

Volume Cleaner::matter(const Field& field, int timepoint, std::span<const ValueRange> values, const Cleaning& cleaning,
                       const Progress& progress) {
    Workspace workspace(device_, precisionFor(field.volume.info.type), progress);
    const std::shared_ptr<Array> hidden =
        cleaning.guide ? hiddenBy(workspace, cleaning, timepoint) : emptyMask(workspace, field.volume.info);
    return workspace.give(
        matterOf(workspace, workspace.take(field.volume, FieldIndex{field.index.channel, timepoint}), values, *hidden));
}

void Cleaner::keepOnlyFor(std::span<const Layer> layers) {
    if (std::ranges::count(layers, last_.guide, &Layer::field) > 0) return;
    last_ = {};
    lastHidden_.reset();
}

VolumeField shownOf(const Layer& layer, int timepoint, std::optional<double> fill, const DeviceSupply& device,
                    const Progress& progress) {
    const Field& field = *layer.field;
    timepoint = std::min(timepoint, field.volume.info.timepoints - 1);
    VolumeField shown{field.volume, {field.index.channel, timepoint}};
    if (!layer.cleanups.empty())
        shown = {Cleaner(device()).cleaned(field.volume, {&field.index.channel, 1}, {&timepoint, 1}, cleaningOf(layer),
                                           fill, progress)};
    shown.volume.info.worldFromVoxel = layer.placed().worldFromVoxel;
    return shown;
}

} // namespace voxray
