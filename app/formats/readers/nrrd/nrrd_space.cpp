#include "app/formats/readers/nrrd/nrrd_space.hpp"

#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"

#include <QRegularExpression>

#include <glm/geometric.hpp>

namespace voxray {
namespace {

/// How many components the space's vectors have, if the header says. A fourth one is time.
std::optional<std::size_t> spaceDimension(const NrrdHeader& header) {
    if (const HeaderField* const field = header.find("spacedimension")) return field->integer(field->value, 1);
    const HeaderField* const field = header.find("space");
    if (!field) return std::nullopt;
    const QString name = keyword(field->value);
    if (name == "rightup" || name == "rightdown") return 2;
    return name.endsWith("time") || (name.size() == 4 && name.endsWith('t')) ? 4 : 3;
}

glm::dvec3 spatialPart(const std::vector<double>& vector, const HeaderField& field, std::optional<std::size_t> count) {
    // The count is also what shows decimal commas.
    if (count ? vector.size() != *count : vector.size() > 3)
        throw field.wrong("has a vector of " + std::to_string(vector.size()) + " numbers where " +
                              std::to_string(count.value_or(3)) + " are needed",
                          "write it like (0.5,0,0), with a point for decimals");
    glm::dvec3 part(0);
    for (int axis = 0; axis < 3 && axis < std::ssize(vector); ++axis) part[axis] = vector[axis];
    return part;
}

NrrdSpace fromDirections(const NrrdHeader& header, const HeaderField& field, std::size_t axisCount, VolumeInfo& info) {
    const std::optional<std::size_t> dimension = spaceDimension(header);
    if (!dimension) info.warnings.emplace_back("its header gives directions but names no space");
    NrrdSpace space{.hasDirections = true};
    for (const std::vector<double>& vector : nrrdVectors(field)) {
        const glm::dvec3 step = vector.empty() ? glm::dvec3(0) : spatialPart(vector, field, dimension);
        const bool isTime = vector.size() > 3 && step == glm::dvec3(0);
        if (isTime) space.timeSteps[space.steps.size()] = vector[3];
        space.steps.push_back(vector.empty() || isTime ? std::nullopt : std::optional(step));
    }
    if (space.steps.size() != axisCount)
        throw field.wrong("has " + std::to_string(space.steps.size()) + " values where " + std::to_string(axisCount) +
                              " are needed",
                          "give each axis a vector, or \"none\"");
    return space;
}

NrrdSpace fromSpacings(const NrrdHeader& header, const std::vector<std::int64_t>& sizes) {
    const auto numbers = [&](const QString& key) {
        const HeaderField* const field = header.find(key);
        return field ? field->numbers(sizes.size()) : std::vector<double>(sizes.size(), NAN);
    };
    const std::vector<double> spacings = numbers("spacings");
    const std::vector<double> mins = numbers("axismins");
    const std::vector<double> maxs = numbers("axismaxs");
    const HeaderField* const centers = header.find("centers");
    const QStringList centring = centers ? centers->words() : QStringList();

    NrrdSpace space;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        // The range of an axis runs between the outer samples if they are nodes, and half a step further if cells.
        const bool isNode = keyword(centring.value(static_cast<qsizetype>(axis))) == "node";
        const auto intervals = static_cast<double>(sizes[axis] - (isNode ? 1 : 0));
        const double step = std::isnan(spacings[axis]) ? (maxs[axis] - mins[axis]) / intervals : spacings[axis];
        const bool hasStep = std::isnormal(step);
        space.steps.push_back(hasStep ? std::optional(glm::dvec3(step, 0, 0)) : std::nullopt);
        space.starts.push_back(std::isfinite(mins[axis]) ? mins[axis] + (hasStep && !isNode ? step / 2 : 0) : 0);
    }
    return space;
}

/// Nothing for a space that is not tied to the body, such as "scanner-xyz".
std::optional<glm::dmat4> lpsFromSpace(const NrrdHeader& header, VolumeInfo& info) {
    static const QRegularExpression side("(l)eft|(r)ight|(a)nterior|(p)osterior|(s)uperior|(i)nferior|(t)ime");
    static const QRegularExpression unrelated("^(scannerxyz|3d(right|left)handed|rightup|rightdown)(time)?$");
    const HeaderField* const field = header.find("space");
    if (!field || unrelated.match(keyword(field->value)).hasMatch()) return std::nullopt;
    QString letters = keyword(field->value).replace(side, R"(\1\2\3\4\5\6\7)");
    if (letters.endsWith('t')) letters.chop(1);
    const std::optional<glm::dmat4> known = lpsFromAnatomical(letters);
    if (!known) info.warnings.push_back("its space " + inQuotes(field->value) + " is unknown, and so are its sides");
    return known;
}

QStringList unitNames(const NrrdHeader& header, const std::vector<std::size_t>& axes) {
    if (const HeaderField* const field = header.find("spaceunits")) return field->words();
    QStringList names;
    for (const std::size_t axis : axes) names += header.wordOfAxis("units", axis);
    return names;
}

} // namespace

NrrdSpace readNrrdSpace(const NrrdHeader& header, const std::vector<std::int64_t>& sizes, VolumeInfo& info) {
    if (const HeaderField* const field = header.find("spacedirections")) {
        NrrdSpace space = fromDirections(header, *field, sizes.size(), info);
        if (std::any_of(space.steps.begin(), space.steps.end(), [](const auto& step) { return step.has_value(); }))
            return space;
    }
    return fromSpacings(header, sizes);
}

void describeNrrdPlacement(const NrrdHeader& header, const NrrdSpace& space, const std::vector<std::size_t>& axes,
                           VolumeInfo& info) {
    glm::dmat4 spaceFromVoxel = alignedGrid(glm::dvec3(space.hasDirections ? 0 : 1));
    const bool hasAnyStep = std::any_of(axes.begin(), axes.end(), [&](std::size_t axis) { return space.steps[axis]; });
    for (int axis = 0; axis < std::ssize(axes); ++axis) {
        const std::optional<glm::dvec3>& step = space.steps[axes[axis]];
        if (space.hasDirections) {
            spaceFromVoxel[axis] = glm::dvec4(step.value_or(glm::dvec3(0)), 0);
        } else {
            spaceFromVoxel[axis][axis] = step ? step->x : 1;
            spaceFromVoxel[3][axis] = space.starts[axes[axis]];
        }
        if (hasAnyStep && info.size[axis] > 1 && step.value_or(glm::dvec3(0)) == glm::dvec3(0))
            info.warnings.push_back("its axis " + std::to_string(axes[axis]) + " has no spacing, so one is assumed");
    }
    if (const HeaderField* const field = header.find("spaceorigin")) {
        const std::vector<std::vector<double>> origin = nrrdVectors(*field);
        if (origin.size() != 1) throw field->wrong("must have one vector", "write it like (0.5,0,0)");
        if (!origin[0].empty()) spaceFromVoxel[3] = {spatialPart(origin[0], *field, spaceDimension(header)), 1};
    }
    info.worldFromVoxel = spaceFromVoxel;
    const QStringList units = unitNames(header, axes);
    unifyUnits(units, info);

    // A space's name says nothing of how the axes lie in it.
    const std::optional<glm::dmat4> toLps = space.hasDirections ? lpsFromSpace(header, info) : std::nullopt;
    info.hasOrientation = toLps.has_value();
    if (info.hasOrientation && units.value(0).isEmpty()) info.unit = "mm";
    info.worldFromVoxel = toLps.value_or(glm::dmat4(1)) * withAllAxes(info.worldFromVoxel);
}

} // namespace voxray
