#include "app/project/objects/object_colours.hpp"

#include "app/project/captions.hpp"
#include "app/project/cleaning/cleaner.hpp"
#include "app/project/keyframes.hpp"
#include "app/project/layers/labels.hpp"
#include "app/project/objects/region_table.hpp"

namespace voxray {
namespace {

/// Without the lowest and the highest hundredth, so that one giant does not give all others the same colour.
ValueRange bulkOfColumn(const TableColumn& column, std::size_t rows) {
    std::vector<double> values;
    for (std::size_t row = 0; row < rows; ++row)
        if (const double value = column.number(row); std::isfinite(value)) values.push_back(value);
    if (values.empty()) return {};
    const auto ranked = [&](std::size_t rank) {
        std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
        return values[rank];
    };
    const std::size_t outliers = values.size() > 200 ? values.size() / 100 : 0;
    const ValueRange bulk{ranked(outliers), ranked(values.size() - 1 - outliers)};
    return bulk.width() > 0 ? bulk : ValueRange{ranked(0), ranked(values.size() - 1)};
}

} // namespace

SharedColouring measuredColouringOf(const Project& project, const Layer& layer, const QString& column,
                                    const DeviceSupply& device, const Progress& progress) {
    const bool isOfShape = keysOfObjectNumbers(false).contains(column);
    const int timepoints =
        isOfShape && column != "timepoint" ? layer.field()->volume.info.timepoints : project.timepoints();
    const MeasuredLayers values = isOfShape ? MeasuredLayers() : measuredLayersOf(project, layer);
    std::vector<MeasuredRegions> measured = measureObjects(layer, values, countedUpTo(timepoints), device, progress);
    // The column's name goes into pictures, which must not tell a file's.
    Project unnamed = project;
    unnamed.annotations.overlays.layerNames = false;
    for (std::size_t channel = 0; channel < values.size(); ++channel)
        measured.front().values[channel].name = captionOf(unnamed, *values[channel]);
    const RegionTable table(project.world, std::move(measured), TableShape::Wide);
    const TableColumn* const found = table.column(column);
    if (found == nullptr) return colouringBy(column);

    ObjectColouring colouring{column, found->name, found->unit, bulkOfColumn(*found, table.rows().size())};
    colouring.levels.assign(timepoints, std::vector<std::uint8_t>(layer.labels()->size()));
    for (std::size_t index = 0; const RegionRow& row : table.rows())
        colouring.levels[row.regions->timepoint][row.shape()->index] = colouring.levelOf(found->number(index++));
    return std::make_shared<const ObjectColouring>(std::move(colouring));
}

Notices measureObjectColours(Project& project, const DeviceSupply& device, const Progress& progress) {
    Notices notices;
    // Keyframes mostly differ in the view alone.
    MeasuredPart part;
    std::map<std::pair<LayerId, QString>, SharedColouring> known;
    const auto measure = [&](Project& state) {
        if (MeasuredPart now = measuredPartOf(state); std::exchange(part, now) != now) known.clear();
        for (Layer& layer : state.layers) {
            const SharedColouring asked = objectColouringOf(layer);
            if (!asked) continue;
            SharedColouring& measured = known[{layer.id, asked->column}];
            if (!measured) measured = measuredColouringOf(state, layer, asked->column, device, progress);
            setObjectColouring(layer, measured);
        }
    };
    measure(project);
    for (const Layer& layer : project.layers)
        if (const SharedColouring colouring = objectColouringOf(layer); colouring && colouring->levels.empty())
            notices.emplace_back(layer.name + ": its objects have no column " + colouring->column.toStdString() +
                                 ", so they keep their own colours");
    const auto isColoured = [](const Keyframe& keyframe) {
        return std::ranges::any_of(keyframe.layers,
                                   [](const auto& layer) { return objectColouringOf(*layer) != nullptr; });
    };
    if (std::ranges::any_of(project.keyframes, isColoured)) changeKeyframes(project, measure);
    return notices;
}

} // namespace voxray
