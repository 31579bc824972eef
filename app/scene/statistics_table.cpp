#include "app/scene/statistics_table.hpp"

#include "app/scene/source.hpp"
#include "compute/volume/digits.hpp"
#include "compute/volume/label_evidence.hpp"
#include "render/cleaning/cleaner.hpp"
#include "render/cleaning/layer_mesh.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

const Layer* measuredLayerOf(const Scene& scene, const Layer& selected) {
    if (!selected.labels) return &selected;
    const auto claimOf = [&](const Layer& layer) {
        const auto isIt = [&](const Operand& operand) { return operand.layer.field == layer.field; };
        return layer.labels ? 0 : std::ranges::any_of(selected.source->operands, isIt) ? 3 : layer.isVisible ? 2 : 1;
    };
    const Layer& best = *std::ranges::max_element(scene.layers, {}, claimOf);
    return best.labels ? nullptr : &best;
}

QString titleOfValues(const Layer& layer, int timepoint) {
    const VolumeInfo& info = layer.field->volume.info;
    QString title = QString::fromStdString(layer.name);
    if (layer.kind == LayerKind::Colour) title += ", the highest of red, green and blue";
    if (isComplex(info.type)) title += ", magnitude";
    if (info.timepoints > 1) title += ", timepoint " + QString::number(std::min(timepoint + 1, info.timepoints));
    return title;
}

void addRegions(StatisticsTable& table, const Scene& scene, const QString& layer, const VolumeField& values,
                const Progress& progress) {
    const auto add = [&](const QString& region, const std::vector<ClipPlane>& planes, int part) {
        table.rows.push_back({region,
                              layer,
                              {},
                              statisticsWithin(values, keptBy(planes, values.volume.info), partOf(progress, part, 3))});
    };
    add("Whole volume", {}, 0);
    const std::vector<ClipPlane> all = cuttingPlanesOf(scene),
                                 crop(all.begin() + std::ssize(scene.cuts.planes), all.end());
    if (!crop.empty()) add("Crop box", crop, 1);
    if (all.size() > crop.size()) add("Within all cuts", all, 2);
}

/// A spreadsheet would run a name that begins like a formula, and a quote or a tab would shift its columns.
QString cellOf(QString text) {
    text = text.replace(QRegularExpression("\\p{Cc}"), " ").replace('"', "''").trimmed();
    return text.contains(QRegularExpression("^[-=+@]")) ? '\'' + text : text;
}

} // namespace

StatisticsTable statisticsOf(const Scene& scene, std::size_t selected, const DeviceSupply& device,
                             const Progress& progress) {
    const Layer* const measured = measuredLayerOf(scene, scene.layers[selected]);
    StatisticsTable table{.unit = unitOf(scene)};
    const QString title = measured != nullptr ? titleOfValues(*measured, scene.timepoint) : QString();
    std::optional<VolumeField> values;
    if (measured != nullptr) {
        values = shownOf(asMeasured(*measured), scene.timepoint, std::nullopt, device, stage(progress, 0, 0.1));
        addRegions(table, scene, title, *values, stage(progress, 0.1, 0.5));
    }
    for (const Layer& layer : scene.layers) {
        if (!layer.labels || (!layer.isVisible && &layer != &scene.layers[selected])) continue;
        const Progress part = partOf(stage(progress, 0.5, 1), &layer - scene.layers.data(), scene.layers.size());
        const std::vector<RegionStatistics> each = statisticsOfLabels(
            shownOf(layer, scene.timepoint, unseenValueOf(layer, scene.mode), device, stage(part, 0, 0)),
            layer.labels->size(), values, part);
        for (std::size_t index = 0; index < each.size(); ++index) {
            const Label& label = (*layer.labels)[index];
            const QString name =
                QString::fromStdString(label.name.empty() ? "Label " + label.value.text() : label.name);
            if (!label.isBackground)
                table.rows.push_back({name, QString::fromStdString(layer.name), label.value, each[index]});
        }
    }
    for (StatisticsRow& row : table.rows) {
        row.measured = title;
        if (measured != nullptr) row.unitOfValue = QString::fromStdString(measured->field->volume.info.semantics.unit);
    }
    return table;
}

StatisticsTable statisticsOfAll(const Scene& scene, std::size_t selected, const DeviceSupply& device,
                                const Progress& progress) {
    const Layer* const first = measuredLayerOf(scene, scene.layers[selected]);
    std::vector<std::size_t> indices{selected};
    for (std::size_t index = 0; index < scene.layers.size(); ++index)
        if (const Layer& layer = scene.layers[index]; !layer.labels && layer.isVisible && &layer != first)
            indices.push_back(index);
    StatisticsTable all{.unit = unitOf(scene)};
    for (std::size_t part = 0; part < indices.size(); ++part)
        std::ranges::move(statisticsOf(scene, indices[part], device, partOf(progress, part, indices.size())).rows,
                          std::back_inserter(all.rows));
    return all;
}

bool mayHoldLabels(const Layer& layer) {
    const Field& field = *layer.field;
    if (layer.kind != LayerKind::Values || field.summary.range.width() == 0) return false;
    if (labelEvidenceOf(field) != LabelEvidence::None) return true;
    // Speckles have no regions to go by.
    std::vector<double> values;
    std::ranges::unique_copy(field.summary.sample, std::back_inserter(values));
    return field.volume.info.semantics.content == Content::Unknown && values.size() <= 16 &&
           std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
}

QString textOfTable(const StatisticsTable& table) {
    const QString volume = table.unit.isEmpty() ? "Volume" : "Volume (" + cellOf(table.unit) + "³)";
    const bool hasUnits = !std::ranges::all_of(table.rows, &QString::isEmpty, &StatisticsRow::unitOfValue);
    QString text = "Layer\tRegion\tLabel\tVoxels\t" + volume + "\tValues of\tMean\tDeviation\tMinimum\tMaximum" +
                   (hasUnits ? "\tUnit of values\n" : "\n");
    const auto number = [](double value) { return QString::number(value, 'g', 12); };
    for (const auto& [region, layer, label, statistics, measured, unitOfValue] : table.rows) {
        QStringList cells{cellOf(layer),
                          cellOf(region),
                          label ? QString::fromStdString(label->text()) : "",
                          number(statistics.voxels),
                          number(statistics.physicalVolume),
                          cellOf(measured)};
        const int digits = digitsToTellApart(statistics.range, 12);
        for (const double value : {statistics.mean, statistics.deviation, statistics.range.low, statistics.range.high})
            cells.append(statistics.range.isEmpty() ? "" : QString::number(value, 'g', digits));
        if (hasUnits) cells.append(cellOf(unitOfValue));
        text += cells.join('\t') + '\n';
    }
    return text;
}

} // namespace voxray
