#include "app/project/operations/seen_volume.hpp"

#include "app/project/defaults/layers.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/channels.hpp"
#include "compute/volume/derived.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

Volume placedVolumeOf(const Layer& layer, bool dropsHiddenLabels, const DeviceSupply& device,
                      const Progress& progress) {
    Volume volume = layer.payload->edited(layer, dropsHiddenLabels, device, progress);
    volume.info.segmentations.clear(); // they are layers of their own
    volume.info.worldFromVoxel = layer.placed().worldFromVoxel;
    return volume;
}

} // namespace

Volume volumeOfLayer(const Layer& layer, const DeviceSupply& device, const Progress& progress) {
    return placedVolumeOf(layer, false, device, progress);
}

std::vector<Layer> layersSavedWith(const Project& project, std::size_t index) {
    const Layer& chosen = project.layers[index];
    if (!chosen.kind().showsOneChannel) return {chosen};
    std::vector<Layer> layers;
    for (int channel = 0; channel < chosen.source->volume.info.channels; ++channel) {
        const auto showsIt = [&](const Layer& layer) {
            return layer.source == chosen.source && layer.channel == channel;
        };
        const auto found = std::ranges::find_if(project.layers, showsIt);
        const Layer& layer = channel == chosen.channel || found == project.layers.end() ? chosen : *found;
        // Of many channels one is shown at a time, and stands for the others. A layer that was removed stays away.
        const bool standsIn =
            chosen.kind().holdsAmounts && !showsEachChannel(chosen.source->volume.info, chosen.kind());
        if (found == project.layers.end() && !standsIn) continue;
        if (layer.placement == chosen.placement && &layer.kind() == &chosen.kind())
            layers.emplace_back(layer).channel = channel;
    }
    return layers;
}

Volume seenVolumeOf(const Project& project, std::size_t index, bool dropsHiddenLabels, const DeviceSupply& device,
                    const Progress& progress) {
    const std::vector<Layer> layers = layersSavedWith(project, index);
    std::vector<Volume> channels;
    ElementType widest = ElementType::UInt8;
    for (const Layer& layer : layers) {
        channels.push_back(
            placedVolumeOf(layer, dropsHiddenLabels, device, partOf(progress, channels.size(), layers.size())));
        widest = std::max(widest, channels.back().info.type);
    }
    // Only a cleaned channel has become floats.
    if (std::ranges::any_of(channels, [&](const Volume& channel) { return channel.info.type != widest; }))
        for (Volume& channel : channels) channel = retyped(channel, widest);

    Volume volume = joinedChannels(std::move(channels));
    const Layer& layer = project.layers[index];
    if (layer.placement.scale != 1) volume.info.unit = project.world.unit;
    if (layer.placement != Placement{.scale = layer.placement.scale}) {
        // It was moved to meet the world's own volume, or else out of whichever space it was in.
        const World& world = project.world;
        const Layer& anchor = anchorOf(project);
        const bool meetsWorld = anchor.source != layer.source && anchor.placement == Placement{};
        volume.info.hasOrientation = volume.info.hasOrientation || (meetsWorld && world.hasOrientation);
        if (volume.info.hasOrientation)
            volume.info.space = std::max(meetsWorld ? world.space : ReferenceSpace::Unknown, ReferenceSpace::Aligned);
    }
    return volume;
}

VoxelBox boxWithinCrop(const Project& project, const Layer& layer) {
    const VolumeInfo placed = layer.placed();
    const glm::dmat4 voxelFromFractions = glm::inverse(placed.worldFromVoxel) * worldFromCropFractions(project);
    // A face that was not moved in cuts nothing, however far another layer reaches past it.
    const double endless = 1e6, rounding = 1e-6;
    const glm::dvec3 from = glm::mix(project.cuts.cropFrom, glm::dvec3(-endless),
                                     glm::equal(project.cuts.cropFrom, glm::dvec3(0))),
                     to = glm::mix(project.cuts.cropTo, glm::dvec3(endless),
                                   glm::equal(project.cuts.cropTo, glm::dvec3(1)));
    glm::dvec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec3 voxel =
            voxelFromFractions * glm::dvec4(glm::mix(from, to, glm::dvec3(cellIn(glm::ivec3(2), corner))), 1);
        low = glm::min(low, voxel);
        high = glm::max(high, voxel);
    }
    const glm::dvec3 last = placed.size - 1;
    const glm::ivec3 first = glm::clamp(glm::ceil(low - rounding), glm::dvec3(0), last),
                     end = glm::clamp(glm::floor(high + rounding), glm::dvec3(first), last) + 1.0;
    return layer.isCut ? VoxelBox{first, end - first} : VoxelBox{.size = placed.size};
}

} // namespace voxray
