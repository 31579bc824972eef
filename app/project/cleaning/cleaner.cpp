#include "app/project/cleaning/cleaner.hpp"

#include "compute/volume/computed_source.hpp"
#include "compute/volume/memory_source.hpp"

#include <map>
#include <numeric>

namespace voxray {
namespace {

/// Read tile by tile, a streamed volume would decode each of its slices or chunks many times.
VolumeField withoutStreaming(Workspace& workspace, const VolumeField& field) {
    if (!field.volume.source->isStreamed()) return field;
    const DeviceVolume whole = workspace.take(field.volume, field.field);
    return {computedVolume(whole.info, [whole](const VoxelBox& box) {
        return boxOf(*whole.fields.front(), planarStrides(whole.info), box);
    })};
}

/// Where the fill needs another type, the original is converted as it is read, so that only changed tiles take memory.
std::shared_ptr<const EditedSource> firstVersionOf(const VolumeField& field, double fill) {
    const Volume converted = withHidden(field, emptyMask(field.volume.info.size), fill);
    return std::make_shared<const EditedSource>(converted.info.type == field.volume.info.type ? field
                                                                                              : VolumeField{converted});
}

} // namespace

std::size_t Cleaner::Masks::sharedWith(const Cleaning& other, int otherTimepoint) const {
    if (afterSteps.empty() || cleaning.guide != other.guide) return 0;
    const bool filtersAlike = timepoint == otherTimepoint && cleaning.hidesRims == other.hidesRims;
    const auto hidesAlike = [&](const Cleanup& own, const Cleanup& others) {
        return own == others && (filtersAlike || !std::holds_alternative<ComponentFilter>(own));
    };
    return 1 + (std::ranges::mismatch(cleaning.steps, other.steps, hidesAlike).in1 - cleaning.steps.begin());
}

Cleaner::Masks Cleaner::masksOf(const Cleaning& cleaning, int timepoint, const Masks& known,
                                const Progress& progress) const {
    const Field& guide = *cleaning.guide;
    std::vector<HidingMask> masks = known.afterSteps;
    masks.resize(known.sharedWith(cleaning, timepoint));
    if (masks.empty()) masks.push_back(emptyMask(guide.volume.info.size));
    Workspace workspace(device_, precisionFor(guide.volume.info.type), progress);
    std::optional<DeviceVolume> values;
    for (const Cleanup& step : std::span(cleaning.steps).subspan(masks.size() - 1)) {
        if (const auto* lasso = std::get_if<Lasso>(&step)) {
            masks.push_back(afterLasso(masks.back(), *lasso, stage(progress, 0, 0)));
            continue;
        }
        if (const auto* zone = std::get_if<Zone>(&step)) {
            masks.push_back(afterZone(masks.back(), *zone, stage(progress, 0, 0)));
            continue;
        }
        if (!values) values = workspace.take(guide.volume, FieldIndex{guide.index.channel, timepoint});
        masks.push_back(afterComponentFilter(workspace, masks.back(), *values, std::get<ComponentFilter>(step),
                                             cleaning.hidesRims));
    }
    return {cleaning, timepoint, std::move(masks)};
}

Volume Cleaner::cleaned(const Volume& volume, std::span<const int> channels, std::span<const int> timepoints,
                        const Cleaning& cleaning, std::optional<double> fill, const Progress& progress) const {
    Workspace workspace(device_, precisionFor(volume.info.type));
    std::vector<Volume> fields;
    Masks masks;
    for (const int timepoint : timepoints) {
        const Progress part = partOf(progress, timepoint - timepoints.front(), timepoints.size());
        report(part, 0);
        masks = masksOf(cleaning, timepoint, masks, part);
        for (const int channel : channels)
            fields.push_back(withHidden(withoutStreaming(workspace, {volume, {channel, timepoint}}),
                                        masks.afterSteps.back(), fill.value_or(NAN)));
    }
    VolumeInfo info = fields.front().info;
    info.channels = static_cast<int>(channels.size());
    info.timepoints = static_cast<int>(timepoints.size());
    info.isColour = volume.info.isColour && info.channels == volume.info.channels;
    return computedVolume(info, [fields, count = info.channels](const VoxelBox& box) {
        return fields[box.field.timepoint * count + box.field.channel].source->read({box.origin, box.size});
    });
}

Volume Cleaner::foreground(const Field& field, int timepoint, std::span<const ValueRange> values,
                           const Cleaning& cleaning, const Progress& progress) const {
    Workspace workspace(device_, precisionFor(field.volume.info.type), progress);
    const DeviceVolume voxels = workspace.take(field.volume, FieldIndex{field.index.channel, timepoint});
    const HidingMask hidden =
        cleaning.guide ? masksOf(cleaning, timepoint, {}, progress).afterSteps.back() : emptyMask(voxels.info.size);
    return workspace.give(foregroundOf(workspace, voxels, values, hidden->read({.size = voxels.info.size})));
}

Cleaner::CleanedField Cleaner::nextVersion(const Hiding& hiding, Masks masks, const Progress& progress) const {
    // Any version with this fill will do: where its mask is the same, so are its voxels.
    const auto last = std::ranges::find_if(remembered_, [&](const CleanedField& one) {
        return one.hiding.field == hiding.field && one.hiding.fill == hiding.fill &&
               one.masks.timepoint == masks.timepoint;
    });
    const bool isFirst = last == remembered_.end();
    const double fill = hiding.fill.value_or(NAN);
    const HidingMask hidden = masks.afterSteps.back();
    auto rest = std::make_shared<Field>(*atTimepoint(hiding.field, masks.timepoint, progress));
    Workspace workspace(device_, precisionFor(rest->volume.info.type));
    const VolumeField uncleaned = isFirst ? withoutStreaming(workspace, {rest->volume, rest->index}) : last->uncleaned;
    const Volume filled = withHidden(uncleaned, hidden, fill);
    const std::vector<VoxelBox> changes = hidden->changesFrom(isFirst ? nullptr : last->masks.afterSteps.back().get());
    const auto filledTile = [&](const VoxelBox& tile) { return filled.source->read(tile); };
    const auto before = isFirst ? firstVersionOf(uncleaned, fill) : last->voxels;
    const auto voxels = before->edited(changes, filledTile, stage(progress, 0, 0));

    // The summary stays, since appearances are chosen from all of the data.
    rest->origin = rest->volume.source;
    rest->volume = {filled.info, voxels};
    rest->index = {};
    rest->pyramid.reset();
    rest->summary.hasGaps = rest->summary.hasGaps || !hiding.fill;
    if (hiding.fill) rest->summary.range.include(*hiding.fill);
    return {hiding, std::move(masks), uncleaned, voxels, rest};
}

std::shared_ptr<const Field> Cleaner::cleanedField(const Hiding& hiding, int timepoint, const Progress& progress) {
    timepoint = std::min(timepoint, hiding.field->volume.info.timepoints - 1);
    const auto known = std::ranges::find_if(
        remembered_, [&](const CleanedField& one) { return one.masks.timepoint == timepoint && one.hiding == hiding; });
    if (known != remembered_.end()) {
        remembered_.splice(remembered_.begin(), remembered_, known);
        return known->field;
    }
    const auto nearest = std::ranges::max_element(
        remembered_, {}, [&](const CleanedField& one) { return one.masks.sharedWith(hiding.cleaning, timepoint); });
    Masks masks =
        masksOf(hiding.cleaning, timepoint, nearest != remembered_.end() ? nearest->masks : Masks{}, progress);
    return remembered_.emplace_front(nextVersion(hiding, std::move(masks), progress)).field;
}

void Cleaner::keepOnlyFor(const ViewScene& scene) {
    const auto usersOf = [&](const std::shared_ptr<const Field>& guide) {
        return std::ranges::count(scene.uncleaned.layers, guide, &RenderLayer::field);
    };
    const int versionsEach = 3; // the 3D view's, the slices', and one for undo
    std::map<const Field*, int> kept;
    remembered_.remove_if([&](const CleanedField& one) {
        return ++kept[one.hiding.field.get()] > versionsEach * usersOf(one.hiding.cleaning.guide);
    });
}

RenderScene Cleaner::applied(const ViewScene& scene, const Progress& progress) {
    RenderScene drawn = scene.uncleaned;
    for (std::size_t index = 0; index < scene.hidings.size(); ++index) {
        RenderLayer& layer = drawn.layers[index];
        for (const Hiding& hiding : scene.hidings[index]) {
            const std::shared_ptr<const Field> rest = cleanedField(hiding, drawn.timepoint, progress);
            if (layer.field == hiding.field) layer.field = rest;
            std::ranges::replace(layer.colours, hiding.field, rest);
        }
    }
    keepOnlyFor(scene);
    return drawn;
}

std::vector<int> countedUpTo(int count) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

VolumeField shownOf(const Layer& layer, int timepoint, std::optional<double> fill, const DeviceSupply& device,
                    const Progress& progress) {
    const Field& field = *layer.field();
    timepoint = std::min(timepoint, field.volume.info.timepoints - 1);
    VolumeField shown{field.volume, {field.index.channel, timepoint}};
    if (!layer.cleanups.empty())
        shown = {Cleaner(device()).cleaned(field.volume, {&field.index.channel, 1}, {&timepoint, 1}, cleaningOf(layer),
                                           fill, progress)};
    shown.volume.info.worldFromVoxel = layer.placed().worldFromVoxel;
    return shown;
}

} // namespace voxray
