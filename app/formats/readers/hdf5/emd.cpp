#include "app/formats/readers/hdf5/emd.hpp"

#include "app/formats/annotations.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/readers/arrays/array_attributes.hpp"
#include "app/formats/text.hpp"

#include <QJsonDocument>
#include <QRegularExpression>

namespace voxray {
namespace {

struct EmdAxis {
    QString name;
    QString unit;
    std::vector<double> coordinates; ///< all, or the first two
    QStringList labels;              ///< in their place
};

/// The datasets dim1 to dimN beside it, which version 1 numbers from 0.
std::vector<EmdAxis> emdAxesOf(const Hdf5Outline& outline, const QByteArray& group, const Extents& shape) {
    const auto dimension = [&](std::size_t number) {
        return outline.find(group + "/dim" + QByteArray::number(qulonglong{number}));
    };
    const std::size_t first = dimension(0) != nullptr ? 0 : 1;
    std::vector<EmdAxis> axes;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const Hdf5Object* const dim = dimension(first + axis);
        if (dim == nullptr) return {};
        static const QRegularExpression markup(R"([\[\]_])"); // as in "[n_m]"
        axes.push_back({dim->attributes["name"].toString(), dim->attributes["units"].toString().remove(markup),
                        readHdf5Numbers(outline, *dim, dim->shape), readHdf5Texts(outline, *dim)});
        if (axes.back().unit == "A") axes.back().unit = "Å";
    }
    return axes;
}

std::vector<AxisRole> describeBerkeleyEmd(const std::vector<EmdAxis>& axes, const Extents& shape, VolumeInfo& info) {
    const auto isLength = [](const EmdAxis& axis) { return lengthUnit(axis.unit).metres.has_value(); };
    const bool hasThreeLengths = std::ranges::count_if(axes, isLength) == 3;
    std::vector<AxisLabel> labels;
    labels.reserve(axes.size());
    for (const EmdAxis& axis : axes)
        labels.push_back({axis.name, secondsInUnit(axis.unit)            ? "time"
                                     : !axis.labels.isEmpty()            ? "channel"
                                     : hasThreeLengths && isLength(axis) ? "space"
                                                                         : ""});
    std::vector<AxisRole> roles = assignAxes(shape, labels, info);

    glm::dvec3 spacing(1), origin(0);
    QStringList units(3);
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const EmdAxis& axis = axes[index];
        if (roles[index] == AxisRole::Channel) {
            if (axis.labels.size() != info.channels) continue;
            for (const QString& label : axis.labels)
                info.semantics.channels.push_back({printable(label.toStdString())});
            continue;
        }
        const std::optional<double> step =
            usualStepOf(axis.coordinates, "coordinates along " + inQuotes(axis.name), info.warnings);
        if (roles[index] == AxisRole::Time) {
            if (const auto seconds = secondsInUnit(axis.unit); seconds && step > 0) info.timeStep = *step * *seconds;
            continue;
        }
        const int along = static_cast<int>(roles[index]);
        spacing[along] = step.value_or(1);
        if (step) origin[along] = axis.coordinates.front();
        units[along] = axis.unit;
    }
    // A tilt angle or an energy is no length, so such a stack's slices lie a pixel apart.
    for (int along = 0; along < 3; ++along) {
        const int other = lengthUnit(units[(along + 1) % 3]).metres ? (along + 1) % 3 : (along + 2) % 3;
        if (lengthUnit(units[along]).metres || !lengthUnit(units[other]).metres) continue;
        if (info.size[along] > 1)
            info.warnings.push_back("one axis is in " + inQuotes(units[along]) +
                                    ", which is no length, so it has the spacing of another");
        units[along] = units[other];
        spacing[along] = std::abs(spacing[other]);
        origin[along] = 0;
    }
    info.worldFromVoxel = placedGrid(info.size, spacing, glm::dmat3(1), origin);
    unifyUnits(units, info);
    return roles;
}

/// Rows, columns and frames. Each frame has a column of `metadata`, which holds JSON and then zeros.
std::vector<AxisRole> describeVeloxEmd(const Hdf5Outline& outline, const Hdf5Object& dataset,
                                       const Hdf5Object& metadata, VolumeInfo& info) {
    std::vector<AxisRole> roles = assignAxes(dataset.shape, {{"y"}, {"x"}, {"t"}}, info);
    QByteArray text;
    for (const double letter : readHdf5Numbers(outline, metadata, {metadata.shape[0], 1}))
        if (letter > 0 && letter < 256) text.append(static_cast<char>(static_cast<int>(letter)));
    const QJsonDocument json = QJsonDocument::fromJson(text);
    const QJsonValue result = json["BinaryResult"];
    const auto number = [](const QJsonValue& value) { return value.toVariant().toDouble(); };

    info.semantics.channels = {{printable(result["Detector"].toString().toStdString())}};
    const QJsonValue camera = json["Detectors"]["Detector-" + result["DetectorIndex"].toString()];
    const QJsonValue frameTime = json["Scan"]["FrameTime"];
    const double seconds = number(frameTime.isUndefined() ? camera["ExposureTime"] : frameTime);
    if (info.timepoints > 1 && seconds > 0) info.timeStep = seconds;

    const glm::dvec2 pixel(number(result["PixelSize"]["width"]), number(result["PixelSize"]["height"]));
    if (!(pixel.x > 0 && pixel.y > 0)) return roles;
    const glm::dvec3 origin(number(result["Offset"]["x"]), number(result["Offset"]["y"]), 0);
    info.worldFromVoxel = placedGrid(info.size, {pixel, pixel.x}, glm::dmat3(1), origin);
    info.unit = lengthUnit(result["PixelUnitX"].toString()).symbol;
    if (info.unit == "m") info = inUnit(std::move(info), lengthUnit("nm"));
    if (info.unit == "1/m") {
        info.worldFromVoxel = alignedGrid(glm::dvec3(1e-9)) * info.worldFromVoxel;
        info.unit = "1/nm";
    }
    return roles;
}

} // namespace

QStringList emdAttributes() {
    return {"name", "units"};
}

std::optional<std::vector<AxisRole>> describeEmd(const Hdf5Outline& outline, const Hdf5Object& dataset,
                                                 VolumeInfo& info) {
    const QByteArray group = dataset.path.left(dataset.path.lastIndexOf('/'));
    const Hdf5Object* const metadata = outline.find(group + "/Metadata");
    if (group.startsWith("/Data/Image/") && dataset.shape.size() == 3 && metadata != nullptr &&
        metadata->shape.size() == 2 && productOf(metadata->shape) > 0) {
        info.format = "emd";
        return describeVeloxEmd(outline, dataset, *metadata, info);
    }
    const std::vector<EmdAxis> axes = emdAxesOf(outline, group, dataset.shape);
    if (axes.empty()) return std::nullopt;
    info.format = "emd";
    return describeBerkeleyEmd(axes, dataset.shape, info);
}

} // namespace voxray
