#include "app/formats/readers/hdf5/hdf5_array.hpp"

#include "app/formats/readers/arrays/array_attributes.hpp"

#include <QJsonArray>
#include <QJsonDocument>

namespace voxray {
namespace {

/// Its own, and then those of each group above it.
std::vector<QJsonObject> attributesUpFrom(const Hdf5Outline& outline, QByteArray path) {
    std::vector<QJsonObject> all;
    for (;; path.truncate(path.lastIndexOf('/'))) {
        if (const Hdf5Object* const object = outline.find(path)) all.push_back(object->attributes);
        if (path.isEmpty()) return all;
    }
}

} // namespace

QStringList hdf5ArrayAttributes() {
    return QStringList{"DIMENSION_LABELS", "axistags", "scale_factor", "add_offset"} + spacingAttributes() +
           meaningAttributes();
}

std::vector<AxisLabel> axisLabelsOfDataset(const Hdf5Object& dataset) {
    if (dataset.attributes.contains("DIMENSION_LABELS")) return axisLabels(dataset.attributes["DIMENSION_LABELS"]);
    const QJsonDocument tags = QJsonDocument::fromJson(dataset.attributes["axistags"].toString().toUtf8());
    std::vector<AxisLabel> labels;
    for (const QJsonValue tag : tags["axes"].toArray()) labels.push_back({tag["key"].toString()});
    return labels;
}

void placeDataset(const Hdf5Outline& outline, const Hdf5Object& dataset, const std::vector<AxisRole>& roles,
                  VolumeInfo& info) {
    for (const QJsonObject& attributes : attributesUpFrom(outline, dataset.path))
        if (placeByAttributes(attributes, roles, info)) return;
}

void describeDatasetValues(const Hdf5Outline& outline, const Hdf5Object& dataset, const std::vector<AxisRole>& roles,
                           VolumeInfo& info) {
    info.type = dataset.type;
    // How NetCDF packs values.
    const double slope = dataset.attributes["scale_factor"].toDouble(1);
    info.rescale = {slope != 0 ? slope : 1, dataset.attributes["add_offset"].toDouble()};
    info.semantics.unit = statedUnitOfValue(dataset.attributes);
    for (const QJsonObject& attributes : attributesUpFrom(outline, dataset.path))
        if (!info.timeStep) info.timeStep = statedTimeStep(attributes, roles);
    dataset.warnOfFilling(info.warnings);
    noteFiles(info, outline.files);
}

} // namespace voxray
