#include "app/project/operations/measure.hpp"

#include "app/project/cleaning/cleaner.hpp"
#include "compute/volume/label_evidence.hpp"

namespace voxray {
namespace {

/// Moves one layer's values out of them.
MeasuredRegions withValuesTaken(MeasuredRegions& objects, std::size_t channel) {
    MeasuredRegions taken{objects.layer, objects.timepoint, objects.labels, objects.shapes};
    if (!objects.values.empty()) taken.values.push_back(std::move(objects.values[channel]));
    return taken;
}

} // namespace

RegionTable statisticsOf(const Project& project, const StatisticsRequest& request, const DeviceSupply& device,
                         const Progress& progress) {
    const Layer& selected = project.layers[request.layer];
    if (selected.holdsGeometry()) throw lackOfVoxelsIn(selected);
    MeasuredLayers values = measuredLayersOf(project, selected), maps;
    if (!request.takesAllValues && !values.empty()) values.erase(values.begin() + 1, values.end());
    for (const Layer& layer : project.layers)
        if (layer.labels() && (layer.isVisible || &layer == &selected)) maps.push_back(&layer);
    const std::vector<int> timepoints = request.takesAllTimepoints && !maps.empty()
                                            ? countedUpTo(project.timepoints())
                                            : std::vector{project.views.timepoint};

    std::vector<std::vector<MeasuredRegions>> objects;
    for (const Layer* map : maps)
        objects.push_back(
            measureObjects(*map, values, timepoints, device, partOf(progress, objects.size(), maps.size() + 1)));

    std::vector<MeasuredRegions> all;
    const Progress ofVolumes = partOf(progress, maps.size(), maps.size() + 1);
    for (std::size_t channel = 0; channel < std::max<std::size_t>(values.size(), 1); ++channel)
        for (std::size_t step = 0; step < timepoints.size(); ++step) {
            if (!values.empty())
                all.push_back(
                    measureVolume(project, *values[channel], timepoints[step], device,
                                  partOf(partOf(ofVolumes, channel, values.size()), step, timepoints.size())));
            for (std::vector<MeasuredRegions>& ofMap : objects) all.push_back(withValuesTaken(ofMap[step], channel));
        }
    return {project.world, std::move(all), TableShape::Long};
}

bool mayHoldLabels(const Layer& layer) {
    const Field& field = *layer.field();
    if (!layer.kind().hasColourMap || field.summary.range.width() == 0) return false;
    if (labelEvidenceOf(field) != LabelEvidence::None) return true;
    // Speckles have no regions to go by.
    std::vector<double> values;
    std::ranges::unique_copy(field.summary.sample, std::back_inserter(values));
    return field.volume.info.semantics.content == Content::Unknown && values.size() <= 16 &&
           std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
}

} // namespace voxray
