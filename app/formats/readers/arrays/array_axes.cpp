#include "app/formats/readers/arrays/array_axes.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"
#include "compute/error.hpp"

#include <QJsonArray>

#include <algorithm>

namespace voxray {
namespace {

using enum AxisRole;

/// An unnamed axis of up to this length is taken for channels.
constexpr std::int64_t mostGuessedChannels = 4;

const char* const spacingNames[] = {"element_size_um", "voxel_size_um", "voxel_size", "voxel_spacing",
                                    "spacing",         "resolution",    "pixel_size"};

std::optional<AxisRole> statedRole(const AxisLabel& label) {
    const QString type = keyword(label.type), name = keyword(label.name);
    if (type == "channel") return Channel;
    if (type == "time") return Time;
    if (name == "x") return X;
    if (name == "y") return Y;
    if (name == "z") return Z;
    if (type == "space") return std::nullopt;
    if (name == "c" || name == "ch" || name == "channel" || name == "channels") return Channel;
    if (name == "t" || name == "time") return Time;
    return std::nullopt;
}

std::vector<AxisRole> rolesOf(const Extents& shape, const std::vector<AxisLabel>& labels, Notices& warnings) {
    std::vector<std::optional<AxisRole>> roles;
    const auto isFree = [&](AxisRole role) { return std::ranges::count(roles, role) == 0; };
    for (const AxisLabel& label : labels) {
        const std::optional<AxisRole> role = statedRole(label);
        if (role && !isFree(*role))
            throw Error("its axis " + inQuotes(label.name) + " means the same as an earlier one; name each axis once");
        roles.push_back(role);
    }

    QStringList guesses;
    const auto guess = [&](std::size_t axis, AxisRole role) {
        roles[axis] = role;
        if (shape[axis] > 1)
            guesses.prepend("the one of length " + QString::number(shape[axis]) +
                            (role == Time ? " as time" : " as channels"));
    };
    const auto isSpace = [](const AxisLabel& label) { return keyword(label.type) == "space"; };
    const bool areTyped = std::ranges::any_of(labels, isSpace);
    const std::size_t last = shape.size() - 1;
    if (!areTyped && last >= 3 && !roles[last] && isFree(Channel) && shape[last] <= mostGuessedChannels &&
        shape[last - 1] > mostGuessedChannels && shape.size() - (isFree(Time) ? 0 : 1) > 3)
        guess(last, Channel);

    for (std::size_t axis = shape.size(); axis-- > 0;)
        for (const AxisRole role : {X, Y, Z})
            if (!roles[axis] && isFree(role) && (!areTyped || isSpace(labels[axis]))) roles[axis] = role;
    for (std::size_t axis = shape.size(); axis-- > 0;) {
        if (roles[axis]) continue;
        if (isSpace(labels[axis]) || (!isFree(Channel) && !isFree(Time)))
            throw Error("its axis " + inQuotes(labels[axis].name) +
                        " is one too many; keep to three of space, one of channels and one of time");
        const bool leavesNoOther = std::ranges::count(roles, std::optional<AxisRole>()) == 1;
        const bool isTime = !isFree(Channel) || (isFree(Time) && leavesNoOther && shape[axis] > mostGuessedChannels);
        guess(axis, isTime ? Time : Channel);
    }
    if (!guesses.isEmpty())
        warnings.push_back("it does not say what all its axes mean; it was read with " +
                           guesses.join(" and ").toStdString());

    std::vector<AxisRole> known(roles.size());
    std::ranges::transform(roles, known.begin(), [](std::optional<AxisRole> role) { return *role; });
    return known;
}

/// From one number for all axes, one for each axis of space, or one for each axis.
std::optional<glm::dvec3> statedSpacing(const QJsonValue& value, const std::vector<AxisRole>& roles) {
    const QJsonArray numbers = value.isArray() ? value.toArray() : QJsonArray{value};
    const auto spaceAxes = std::ranges::count_if(roles, [](AxisRole role) { return role <= Z; });
    const bool isForEachAxis = numbers.size() == std::ssize(roles);
    if (numbers.size() != 1 && numbers.size() != spaceAxes && !isForEachAxis) return std::nullopt;
    glm::dvec3 spacing(1);
    qsizetype at = 0;
    for (const AxisRole role : roles) {
        if (role <= Z) spacing[static_cast<int>(role)] = numbers[at % numbers.size()].toDouble();
        if (role <= Z || isForEachAxis) ++at;
    }
    return std::min({spacing.x, spacing.y, spacing.z}) > 0 ? std::optional(spacing) : std::nullopt;
}

/// Only a known length will do, since these attributes also give the unit of the values.
std::string unitOf(const QJsonObject& attributes) {
    for (const char* const name : {"unit", "units"}) {
        const QJsonValue value = attributes[name];
        const LengthUnit unit = lengthUnit((value.isArray() ? value[value.toArray().size() - 1] : value).toString());
        if (unit.metres) return unit.symbol;
    }
    return {};
}

} // namespace

std::vector<AxisLabel> axisLabels(const QJsonValue& names) {
    std::vector<AxisLabel> labels;
    for (const QJsonValue name : names.toArray()) labels.push_back({name.toString()});
    return labels;
}

std::vector<AxisRole> assignAxes(const Extents& shape, std::vector<AxisLabel> labels, VolumeInfo& info) {
    if (labels.size() != shape.size()) labels.assign(shape.size(), {});
    std::vector<AxisRole> roles = rolesOf(shape, labels, info.warnings);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (roles[axis] == Channel)
            info.channels = limits::checkedCount(shape[axis], limits::channels, "channels");
        else if (roles[axis] == Time)
            info.timepoints = limits::checkedCount(shape[axis], limits::timepoints, "timepoints");
        else
            info.size[static_cast<int>(roles[axis])] =
                limits::checkedCount(shape[axis], limits::axisLength, "voxels along an axis");
    }
    return roles;
}

VoxelStrides stridesOf(const Extents& shape, const std::vector<AxisRole>& roles) {
    std::size_t byRole[mostAxes] = {};
    std::size_t stride = 1;
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis])
        byRole[static_cast<int>(roles[axis])] = stride;
    return {byRole[0], byRole[1], byRole[2], byRole[3], byRole[4]};
}

ArrayBox arrayBoxOf(const VoxelBox& box, const std::vector<AxisRole>& roles) {
    const std::array origins{box.origin.x, box.origin.y, box.origin.z, box.field.channel, box.field.timepoint};
    ArrayBox along;
    for (const AxisRole role : roles) {
        along.origin.push_back(origins.at(static_cast<int>(role)));
        along.size.push_back(role < Channel ? box.size[static_cast<int>(role)] : 1);
    }
    return along;
}

glm::ivec3 spatialPartOf(const Extents& shape, const std::vector<AxisRole>& roles) {
    glm::ivec3 lengths(1);
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        if (roles[axis] < Channel)
            lengths[static_cast<int>(roles[axis])] = static_cast<int>(std::min(shape[axis], limits::axisLength));
    return lengths;
}

QStringList spacingAttributes() {
    return QStringList(std::begin(spacingNames), std::end(spacingNames)) << "unit"
                                                                         << "units";
}

bool placeByAttributes(const QJsonObject& attributes, const std::vector<AxisRole>& roles, VolumeInfo& info) {
    for (const QString name : spacingNames) {
        if (!attributes.contains(name)) continue;
        const std::optional<glm::dvec3> spacing = statedSpacing(attributes[name], roles);
        if (!spacing) {
            info.warnings.push_back("its attribute " + inQuotes(name) +
                                    " is not a positive number for each axis, and is ignored");
            continue;
        }
        info.worldFromVoxel = alignedGrid(*spacing);
        info.unit = name.endsWith("_um") ? "µm" : unitOf(attributes);
        // Only ImageJ's attribute has an agreed order: z, y, x.
        auto inSpace = roles;
        std::erase_if(inSpace, [](AxisRole role) { return role > Z; });
        const bool isAgreed = name == "element_size_um" && std::ranges::is_sorted(inSpace, std::greater());
        if (!isAgreed && (spacing->x != spacing->y || spacing->y != spacing->z))
            info.warnings.push_back("its attribute " + inQuotes(name) +
                                    " is taken to be in the order of the array's axes; check the spacing");
        return true;
    }
    return false;
}

QString labelOf(const QString& name, const Extents& shape) {
    QStringList lengths;
    for (const std::int64_t length : shape) lengths.append(QString::number(length));
    return QString::fromStdString(inQuotes(name)) + " (" + lengths.join("×") + ')';
}

} // namespace voxray
