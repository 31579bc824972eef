#include "app/project/operations/measure.hpp"

#include "app/project/cleaning/cleaner.hpp"
#include "app/project/files/table_file.hpp"
#include "app/project/operations/mesh.hpp"
#include "app/project/sources/source.hpp"
#include "compute/volume/digits.hpp"
#include "compute/volume/label_evidence.hpp"

namespace voxray {
namespace {

const Layer* measuredLayerOf(const Project& project, const Layer& selected) {
    if (selected.kind().holdsAmounts) return &selected;
    const auto claimOf = [&](const Layer& layer) {
        const auto isIt = [&](const Operand& operand) { return operand.layer.field() == layer.field(); };
        return !layer.kind().holdsAmounts                             ? 0
               : std::ranges::any_of(selected.source->operands, isIt) ? 3
               : layer.isVisible                                      ? 2
                                                                      : 1;
    };
    const Layer& best = *std::ranges::max_element(project.layers, {}, claimOf);
    return best.kind().holdsAmounts ? &best : nullptr;
}

QString titleOfValues(const Layer& layer, int timepoint) {
    const VolumeInfo& info = layer.field()->volume.info;
    QString title = QString::fromStdString(layer.name);
    if (const QString remark = layer.payload->remarkOnField(); !remark.isEmpty()) title += ", " + remark;
    if (isComplex(info.type)) title += ", magnitude";
    if (info.timepoints > 1) title += ", timepoint " + QString::number(std::min(timepoint + 1, info.timepoints));
    return title;
}

void addRegions(StatisticsTable& table, const Project& project, const QString& layer, const VolumeField& values,
                const Progress& progress) {
    const auto add = [&](const QString& region, const std::vector<ClipPlane>& planes, int part) {
        table.rows.push_back({region,
                              layer,
                              {},
                              statisticsWithin(values, keptBy(planes, values.volume.info), partOf(progress, part, 3))});
    };
    add("Whole volume", {}, 0);
    const std::vector<ClipPlane> all = cuttingPlanesOf(project),
                                 crop(all.begin() + std::ssize(project.cuts.planes), all.end());
    if (!crop.empty()) add("Crop box", crop, 1);
    if (all.size() > crop.size()) add("Within all cuts", all, 2);
}

} // namespace

StatisticsTable statisticsOf(const Project& project, std::size_t selected, const DeviceSupply& device,
                             const Progress& progress) {
    const Layer* const measured = measuredLayerOf(project, project.layers[selected]);
    StatisticsTable table{.unit = project.world.unitText()};
    const QString title = measured != nullptr ? titleOfValues(*measured, project.views.timepoint) : QString();
    std::optional<VolumeField> values;
    if (measured != nullptr) {
        values = shownOf(asMeasured(*measured), project.views.timepoint, std::nullopt, device, stage(progress, 0, 0.1));
        addRegions(table, project, title, *values, stage(progress, 0.1, 0.5));
    }
    for (const Layer& layer : project.layers) {
        if (!layer.labels() || (!layer.isVisible && &layer != &project.layers[selected])) continue;
        const Progress part = partOf(stage(progress, 0.5, 1), &layer - project.layers.data(), project.layers.size());
        const std::vector<RegionStatistics> each =
            statisticsOfLabels(shownOf(layer, project.views.timepoint, unseenValueOf(layer, project.rendering.mode),
                                       device, stage(part, 0, 0)),
                               layer.labels()->size(), values, part);
        for (std::size_t index = 0; index < each.size(); ++index) {
            const Label& label = (*layer.labels())[index];
            const QString name =
                QString::fromStdString(label.name.empty() ? "Label " + label.value.text() : label.name);
            if (!label.isBackground)
                table.rows.push_back({name, QString::fromStdString(layer.name), label.value, each[index]});
        }
    }
    for (StatisticsRow& row : table.rows) {
        row.measured = title;
        if (measured != nullptr)
            row.unitOfValue = QString::fromStdString(measured->field()->volume.info.semantics.unit);
    }
    return table;
}

StatisticsTable statisticsOfAll(const Project& project, std::size_t selected, const DeviceSupply& device,
                                const Progress& progress) {
    const Layer* const first = measuredLayerOf(project, project.layers[selected]);
    std::vector<std::size_t> indices{selected};
    for (std::size_t index = 0; index < project.layers.size(); ++index)
        if (const Layer& layer = project.layers[index]; layer.kind().holdsAmounts && layer.isVisible && &layer != first)
            indices.push_back(index);
    StatisticsTable all{.unit = project.world.unitText()};
    for (std::size_t part = 0; part < indices.size(); ++part)
        std::ranges::move(statisticsOf(project, indices[part], device, partOf(progress, part, indices.size())).rows,
                          std::back_inserter(all.rows));
    return all;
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

QString textOfTable(const StatisticsTable& table) {
    const QString volume = table.unit.isEmpty() ? "Volume" : "Volume (" + textCellOf(table.unit) + "³)";
    const bool hasUnits = !std::ranges::all_of(table.rows, &QString::isEmpty, &StatisticsRow::unitOfValue);
    QString text = "Layer\tRegion\tLabel\tVoxels\t" + volume + "\tValues of\tMean\tDeviation\tMinimum\tMaximum" +
                   (hasUnits ? "\tUnit of values\n" : "\n");
    const auto number = [](double value) { return QString::number(value, 'g', 12); };
    for (const auto& [region, layer, label, statistics, measured, unitOfValue] : table.rows) {
        QStringList cells{textCellOf(layer),
                          textCellOf(region),
                          label ? QString::fromStdString(label->text()) : "",
                          number(statistics.voxels),
                          number(statistics.physicalVolume),
                          textCellOf(measured)};
        const int digits = digitsToTellApart(statistics.range, 12);
        for (const double value : {statistics.mean, statistics.deviation, statistics.range.low, statistics.range.high})
            cells.append(statistics.range.isEmpty() ? "" : QString::number(value, 'g', digits));
        if (hasUnits) cells.append(textCellOf(unitOfValue));
        text += cells.join('\t') + '\n';
    }
    return text;
}

} // namespace voxray
