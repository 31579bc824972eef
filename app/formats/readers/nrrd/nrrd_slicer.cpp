#include "app/formats/readers/nrrd/nrrd_slicer.hpp"

#include "app/formats/annotations.hpp"
#include "app/formats/semantic_keys.hpp"
#include "app/formats/text.hpp"
#include "app/formats/time_step.hpp"

#include <QRegularExpression>

#include <glm/common.hpp>

namespace voxray {
namespace {

/// Slicer calls the list axis 0 or 3, whatever other axes there are.
QString sequenceKey(const NrrdHeader& header, const QString& what) {
    return header.keys.value("axis 0 index " + what, header.keys.value("axis 3 index " + what));
}

void describeFrameTimes(const std::vector<double>& times, const QString& unit, VolumeInfo& info) {
    if (times.size() < 2) return;
    const double step = (times.back() - times.front()) / static_cast<double>(times.size() - 1);
    // Clocks jitter, and the values are rounded.
    const auto isUneven = [&](double a, double b) { return std::abs(b - a - step) > 0.1 * std::abs(step); };
    if (std::ranges::adjacent_find(times, isUneven) == times.end()) return describeTimeStep(step, unit, info);
    info.warnings.emplace_back("its frames are not evenly spaced in time, so it has no time step");
}

} // namespace

bool hasSlicerSuffix(const QString& path, const QString& kind) {
    return path.endsWith('.' + kind + ".nrrd", Qt::CaseInsensitive) ||
           path.endsWith('.' + kind + ".nhdr", Qt::CaseInsensitive);
}

bool hasSlicerSegments(const NrrdHeader& header) {
    return header.keys.contains("segment0_id") || header.keys.contains("segment0_name");
}

bool isSlicerSequence(const NrrdHeader& header) {
    return !sequenceKey(header, "type").isEmpty() || !sequenceKey(header, "values").isEmpty() ||
           header.keys.contains("multivolume.numberofframes") || hasSlicerSuffix(header.fileName, "seq");
}

void describeSlicerFrames(const NrrdHeader& header, const QString& label, const QString& axisUnit, VolumeInfo& info) {
    const QString unit = axisUnit.isEmpty() ? sequenceKey(header, "units") : axisUnit;
    static const QRegularExpression contrast("echo|repetition|inversion", QRegularExpression::CaseInsensitiveOption);
    if (QString frames = header.keys.value("multivolume.framelabels"); !frames.isEmpty()) {
        const QString frameUnit = header.keys.value("multivolume.frameidentifyingdicomtagunits");
        if (secondsInUnit(frameUnit) &&
            !header.keys.value("multivolume.frameidentifyingdicomtagname").contains(contrast))
            describeFrameTimes(finiteNumbersIn(frames.replace(',', ' '), info.timepoints), frameUnit, info);
    } else if (unit.isEmpty() ? keyword(label) == "time" : secondsInUnit(unit) && !label.contains(contrast)) {
        describeFrameTimes(finiteNumbersIn(sequenceKey(header, "values"), info.timepoints), unit, info);
    }
}

void describeSlicerSegments(const NrrdHeader& header, VolumeInfo& info) {
    const QString representation =
        header.keys.value("segmentation_sourcerepresentation", header.keys.value("segmentation_masterrepresentation"));
    if (representation.startsWith("Fractional")) return;
    if (hasSlicerSegments(header) || header.keys.value("datanodeclassname") == "vtkMRMLLabelMapVolumeNode" ||
        (hasSlicerSuffix(header.fileName, "seg") && info.type < ElementType::Float32))
        info.semantics.content = Content::Labels;

    std::map<int, LabelTable> layers;
    int homeless = 0;
    for (int index = 0;; ++index) {
        const QString prefix = QString("segment%1_").arg(index);
        const auto value = [&](const char* key, const QString& otherwise = {}) {
            return header.keys.value(prefix + key, otherwise);
        };
        if (!header.keys.contains(prefix + "id") && !header.keys.contains(prefix + "name")) break;
        // Before there were layers, each segment had a channel of its own.
        const int layer = parseNumber<int>(value("layer", QString::number(index)).toStdString()).value_or(-1);
        const std::optional<LabelId> id = LabelId::parse(value("labelvalue", "1").toStdString());
        if (!id || layer < 0 || layer >= info.channels) {
            ++homeless;
            continue;
        }
        LabelDescription label{printable(value("name").toStdString())};
        if (label.name == id->text()) label.name.clear();
        if (const std::vector<double> rgb = finiteNumbersIn(value("color", value("defaultcolor")), 3); !rgb.empty())
            label.colour = glm::clamp(glm::dvec3(rgb[0], rgb[1], rgb[2]), 0.0, 1.0);
        if (label != LabelDescription{}) layers[layer].emplace(*id, std::move(label));
    }
    if (homeless > 0)
        info.warnings.push_back(std::to_string(homeless) +
                                " of its segments name a layer or a value that it cannot have, and are left out");
    if (!layers.empty()) info.semantics.channels.resize(info.channels);
    for (auto& [layer, table] : layers)
        info.semantics.channels[layer].labels = std::make_shared<const LabelTable>(std::move(table));
}

} // namespace voxray
