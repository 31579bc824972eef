#include "app/formats/placement.hpp"

#include "app/formats/limits.hpp"
#include "app/formats/text.hpp"

#include <QStringList>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace voxray {

bool isUsable(const glm::dmat4& worldFromVoxel) {
    constexpr double largest = 1e15;
    constexpr double flattest = 1e-6;
    glm::dmat3 directions(worldFromVoxel);
    for (int axis = 0; axis < 3; ++axis) {
        const double edge = glm::length(directions[axis]);
        if (!(edge > 1 / largest && edge < largest)) return false;
        directions[axis] /= edge;
    }
    return std::abs(glm::determinant(directions)) > flattest && glm::length(worldFromVoxel[3]) < largest;
}

glm::ivec3 checkedSize(glm::i64vec3 counts) {
    for (int axis = 0; axis < 3; ++axis) limits::checkedCount(counts[axis], limits::axisLength, "voxels along an axis");
    return counts;
}

glm::dmat4 alignedGrid(glm::dvec3 spacing) {
    glm::dmat4 grid(1);
    for (int axis = 0; axis < 3; ++axis) grid[axis][axis] = spacing[axis];
    return grid;
}

glm::dmat4 placedGrid(glm::ivec3 size, glm::dvec3 spacing, const glm::dmat3& directions, glm::dvec3 origin) {
    for (int axis = 0; axis < 3; ++axis)
        if (size[axis] == 1 && spacing[axis] == 0) spacing[axis] = 1;
    glm::dmat4 grid = glm::dmat4(directions) * alignedGrid(spacing);
    grid[3] = glm::dvec4(origin, 1);
    return grid;
}

glm::dmat4 withAllAxes(glm::dmat4 worldFromVoxel) {
    const auto column = [&](int axis) { return glm::dvec3(worldFromVoxel[axis % 3]); };
    for (int axis = 0; axis < 3; ++axis) {
        if (column(axis) != glm::dvec3(0)) continue;
        glm::dvec3 across = glm::cross(column(axis + 1), column(axis + 2));
        // With a second axis missing, the world's own stands in for it.
        const glm::dvec3 known = column(axis + 1) + column(axis + 2);
        for (int other = 1; other < 3 && across == glm::dvec3(0); ++other)
            across = glm::cross(glm::dmat3(1)[(axis + other) % 3], known);
        if (across == glm::dvec3(0)) across = glm::dmat3(1)[axis];
        worldFromVoxel[axis] = glm::dvec4(glm::normalize(across), 0);
    }
    return worldFromVoxel;
}

std::optional<glm::dmat4> lpsFromAnatomical(const QString& letters) {
    if (letters.size() != 3) return std::nullopt;
    glm::dmat4 lpsFromSpace(0);
    lpsFromSpace[3][3] = 1;
    for (int axis = 0; axis < 3; ++axis) {
        const auto side = static_cast<int>(QStringView(u"lpsrai").indexOf(letters[axis].toLower()));
        if (side < 0) return std::nullopt;
        lpsFromSpace[axis][side % 3] = side < 3 ? 1 : -1;
    }
    return isUsable(lpsFromSpace) ? std::optional(lpsFromSpace) : std::nullopt;
}

LengthUnit lengthUnit(const QString& name) {
    static const std::pair<LengthUnit, QStringList> spellings[] = {
        {{"", std::nullopt}, {"", "pixel", "voxel", "px", "none", "unknown"}},
        {{"km", 1e3}, {"km", "kilometer", "kilometre"}},
        {{"m", 1}, {"m", "meter", "metre"}},
        {{"cm", 1e-2}, {"cm", "centimeter", "centimetre"}},
        {{"mm", 1e-3}, {"mm", "millimeter", "millimetre"}},
        {{"µm", 1e-6}, {"\u00b5m", "\u03bcm", "um", "micron", "micrometer", "micrometre"}},
        {{"nm", 1e-9}, {"nm", "nanometer", "nanometre"}},
        {{"Å", 1e-10}, {"å", "angstrom", "ångström"}},
    };
    // A Latin-1 "µm" loses its first letter in decoding, and must not pass for metres.
    const QString wanted = keyword(QString(name).replace("\ufffdm", "um"));
    for (const auto& [unit, names] : spellings)
        for (const QString& known : names)
            if (wanted == known || (known.size() > 2 && wanted == known + 's')) return unit;
    constexpr qsizetype longest = 24;
    return {printable(name.trimmed().left(longest).toStdString()), std::nullopt};
}

double inUnit(double length, const LengthUnit& from, const LengthUnit& to, Notices& warnings) {
    if (from.symbol == to.symbol) return length;
    if (from.metres && to.metres) return length * *from.metres / *to.metres;
    const auto spoken = [](const LengthUnit& unit) { return unit.symbol.empty() ? "pixels" : '"' + unit.symbol + '"'; };
    warnings.push_back("it gives lengths in both " + spoken(from) + " and " + spoken(to) +
                       ", which are taken as the same; check the spacing");
    return length;
}

void unifyUnits(const QStringList& names, VolumeInfo& info) {
    const LengthUnit first = lengthUnit(names.value(0));
    glm::dvec3 factors(1);
    for (int axis = 1; axis < 3 && axis < names.size(); ++axis)
        // A single slice needs no unit for its thickness.
        if (const LengthUnit unit = lengthUnit(names[axis]); !unit.symbol.empty() || info.size[axis] > 1)
            factors[axis] = inUnit(1, unit, first, info.warnings);
    info.worldFromVoxel = alignedGrid(factors) * info.worldFromVoxel;
    info.unit = first.symbol;
}

VolumeInfo inUnit(VolumeInfo info, const LengthUnit& unit) {
    if (const std::optional<double> own = lengthUnit(QString::fromStdString(info.unit)).metres)
        info.worldFromVoxel = alignedGrid(glm::dvec3(*own / *unit.metres)) * info.worldFromVoxel;
    info.unit = unit.symbol;
    return info;
}

} // namespace voxray
