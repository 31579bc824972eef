#include "app/project/objects/measured_regions.hpp"

#include "app/project/cleaning/cleaner.hpp"
#include "app/project/operations/mesh.hpp"
#include "app/project/sources/source.hpp"

namespace voxray {
namespace {

ValuesInRegions blankValuesOf(const Layer& layer, int timepoint) {
    const VolumeInfo& info = layer.field()->volume.info;
    const QString name = QString::fromStdString(layer.name);
    QString title = name;
    if (const QString remark = layer.payload->remarkOnField(); !remark.isEmpty()) title += ", " + remark;
    if (isComplex(info.type)) title += ", magnitude";
    if (info.timepoints > 1) title += ", timepoint " + QString::number(std::min(timepoint + 1, info.timepoints));
    return {name, title, QString::fromStdString(info.semantics.unit)};
}

} // namespace

MeasuredLayers measuredLayersOf(const Project& project, const Layer& layer) {
    const auto claimOf = [&](const Layer& other) {
        const auto isIt = [&](const Operand& operand) { return operand.layer.field() == other.field(); };
        return !other.kind().holdsAmounts                          ? 0
               : other.id == layer.id                              ? 4
               : std::ranges::any_of(layer.source->operands, isIt) ? 3
               : other.isVisible                                   ? 2
                                                                   : 1;
    };
    const Layer& first = *std::ranges::max_element(project.layers, {}, claimOf);
    if (!first.kind().holdsAmounts) return {};
    MeasuredLayers layers{&first};
    for (const Layer& other : project.layers)
        if (other.kind().holdsAmounts && other.isVisible && &other != &first) layers.push_back(&other);
    return layers;
}

MeasuredPart measuredPartOf(const Project& project) {
    MeasuredPart part{project.world, project.layers};
    for (Layer& layer : part.layers) {
        part.fields.push_back(layer.field());
        layer.payload = nullptr;
        layer.appearance = {};
    }
    return part;
}

std::vector<MeasuredRegions> measureObjects(const Layer& labels, const MeasuredLayers& values,
                                            std::span<const int> timepoints, const DeviceSupply& device,
                                            const Progress& progress) {
    const std::size_t labelCount = labels.labels()->size();
    const std::optional<double> fill = unseenValueOf(labels, {});
    const auto background = static_cast<std::size_t>(fill.value_or(0));
    std::vector<MeasuredRegions> all;
    VolumeField indices;
    MeasuredRegions objects{.layer = QString::fromStdString(labels.name), .labels = labels.labels()};
    for (const int timepoint : timepoints) {
        const Progress ofTimepoint = partOf(progress, all.size(), timepoints.size());
        const auto part = [&](std::size_t pass) { return partOf(ofTimepoint, pass, values.size() + 1); };
        // An atlas over a time series has the same shapes throughout.
        if (!objects.shapes || timepoint < labels.field()->volume.info.timepoints) {
            indices = shownOf(labels, timepoint, fill, device, stage(part(0), 0, 0));
            objects.shapes = std::make_shared<const std::vector<ObjectShape>>(
                shapesOfLabels(indices, labelCount, background, part(0)));
        }
        MeasuredRegions& now = all.emplace_back(objects);
        now.timepoint = timepoint;
        for (const Layer* layer : values) {
            const Progress pass = part(now.values.size() + 1);
            const VolumeField voxels = shownOf(asMeasured(*layer), timepoint, std::nullopt, device, stage(pass, 0, 0));
            const std::vector<RegionStatistics> each =
                statisticsOfLabels(indices, labelCount, background, voxels, pass);
            std::vector<RegionStatistics>& kept = now.values.emplace_back(blankValuesOf(*layer, timepoint)).each;
            kept.reserve(now.size());
            for (const ObjectShape& shape : *now.shapes) kept.push_back(each[shape.index]);
        }
    }
    return all;
}

MeasuredRegions measureVolume(const Project& project, const Layer& values, int timepoint, const DeviceSupply& device,
                              const Progress& progress) {
    const VolumeField voxels = shownOf(asMeasured(values), timepoint, std::nullopt, device, stage(progress, 0, 0));
    MeasuredRegions regions{.timepoint = timepoint, .values = {blankValuesOf(values, timepoint)}};
    regions.layer = regions.values.front().title;
    const auto add = [&](const QString& name, const std::vector<ClipPlane>& planes) {
        regions.values.front().each.push_back(
            statisticsWithin(voxels, keptBy(planes, voxels.volume.info), partOf(progress, regions.size(), 3)));
        regions.names.append(name);
    };
    add("Whole volume", {});
    const std::vector<ClipPlane> all = cuttingPlanesOf(project),
                                 crop(all.begin() + std::ssize(project.cuts.planes), all.end());
    if (!crop.empty()) add("Crop box", crop);
    if (all.size() > crop.size()) add("Within all cuts", all);
    return regions;
}

} // namespace voxray
