#include "app/formats/writers/zarr_layout.hpp"

#include "app/formats/placement.hpp"
#include "app/formats/readers/zarr/zarr_channels.hpp"
#include "app/formats/readers/zarr/zarr_extension.hpp"
#include "app/formats/readers/zarr/zarr_image.hpp"
#include "app/formats/readers/zarr/zarr_labels.hpp"

#include <QHash>
#include <QJsonArray>

#include <blosc.h>
#include <glm/matrix.hpp>

#include <bit>

namespace voxray {
namespace {

/// One value for each axis that is written, slowest first.
template <class List, class Value>
List perAxis(ZarrAxes axes, const Value& time, const Value& channel, std::initializer_list<Value> zyx) {
    List values;
    if (axes.hasTime) values.append(time);
    if (axes.hasChannels) values.append(channel);
    for (const Value& value : std::span(zyx).last(axes.hasZ ? 3 : 2)) values.append(value);
    return values;
}

QJsonArray numbersPerAxis(ZarrAxes axes, double time, double channel, glm::dvec3 xyz) {
    return perAxis<QJsonArray>(axes, time, channel, {xyz.z, xyz.y, xyz.x});
}

/// For each axis, the side that it points to most nearly, as an index into "lpsrai". No two are opposite.
glm::ivec3 nearestSidesOf(const glm::dmat4& worldFromVoxel) {
    std::array rows{0, 1, 2};
    glm::ivec3 sides(0, 1, 2);
    double best = 0;
    do {
        double agreement = 0;
        glm::ivec3 tried;
        for (int axis = 0; axis < 3; ++axis) {
            const double cosine = glm::normalize(worldFromVoxel[axis])[rows[axis]];
            agreement += std::abs(cosine);
            tried[axis] = rows[axis] + (cosine < 0 ? 3 : 0);
        }
        if (agreement > best) sides = tried;
        best = std::max(best, agreement);
    } while (std::ranges::next_permutation(rows).found);
    return sides;
}

/// OME-Zarr 0.4 has only a scale and a translation, and RFC 4 a side for each axis.
struct OmePlacement {
    explicit OmePlacement(const VolumeInfo& info) {
        if (info.hasOrientation) sides = nearestSidesOf(info.worldFromVoxel);
        glm::dmat3 lpsFromAxes(0), directions(0);
        for (int axis = 0; axis < 3; ++axis) {
            lpsFromAxes[axis][sides[axis] % 3] = sides[axis] < 3 ? 1 : -1;
            directions[axis] = glm::dvec3(info.worldFromVoxel[axis]) / info.spacing()[axis];
        }
        const glm::dmat3 axesFromLps = glm::transpose(lpsFromAxes);
        const glm::dvec3 origin = info.worldFromVoxel[3];
        translation = axesFromLps * origin;
        if (directions == lpsFromAxes) return;
        // So that other programs at least show the centre in its place.
        translation = axesFromLps * info.centre() - info.spacing() * glm::dvec3(info.size - 1) / 2.0;
        affine = directions * axesFromLps;
        affine[3] = glm::dvec4(origin - directions * translation, 1);
    }

    glm::ivec3 sides{0, 1, 2};
    glm::dvec3 translation{0};
    glm::dmat4 affine{1}; ///< what is left, for our own attribute
};

void warnOfAffine(const glm::dmat3& affine, VolumeInfo& info) {
    constexpr double tolerance = 1e-6;
    bool isTurned = false, isSheared = false;
    for (int axis = 0; axis < 3; ++axis) {
        isTurned |= glm::distance(affine[axis], glm::dmat3(1)[axis]) > tolerance;
        isSheared |= std::abs(glm::dot(affine[axis], affine[(axis + 1) % 3])) > tolerance;
    }
    if (!isTurned) return;
    const char* const seen = glm::determinant(affine) < 0 ? "a mirror image"
                             : isSheared                  ? "it without its shear"
                                                          : "it turned onto the axes";
    info.warnings.push_back(std::string("OME-Zarr has no field for this orientation, so only Voxray reads it back, and "
                                        "other programs show ") +
                            seen + "; for them, write NIfTI or NRRD");
}

QJsonArray omeAxesOf(const VolumeInfo& info, glm::ivec3 sides) {
    static const QHash<QString, QString> unitNames = {{"km", "kilometer"},  {"m", "meter"},       {"cm", "centimeter"},
                                                      {"mm", "millimeter"}, {"µm", "micrometer"}, {"nm", "nanometer"},
                                                      {"Å", "angstrom"}};
    const QString symbol = QString::fromStdString(lengthUnit(QString::fromStdString(info.unit)).symbol);
    const auto space = [&](const QString& name, int side) {
        QJsonObject axis{{"name", name}, {"type", "space"}};
        if (!symbol.isEmpty()) axis["unit"] = unitNames.value(symbol, symbol);
        if (info.hasOrientation)
            axis["orientation"] = QJsonObject{{"type", "anatomical"}, {"value", zarrOrientations[side]}};
        return axis;
    };
    QJsonObject time{{"name", "t"}, {"type", "time"}};
    if (info.timeStep) time["unit"] = "second";
    return perAxis<QJsonArray>(zarrAxesOf(info), time, QJsonObject{{"name", "c"}, {"type", "channel"}},
                               {space("z", sides.z), space("y", sides.y), space("x", sides.x)});
}

} // namespace

ZarrAxes zarrAxesOf(const VolumeInfo& info) {
    return {info.timepoints > 1, info.channels > 1};
}

glm::ivec3 zarrChunkSizeOf(glm::ivec3 size, ElementType type) {
    constexpr std::size_t slabBytes = std::size_t{64} << 20;
    const std::size_t sliceBytes = sizeInBytes(type) * size.x * size.y;
    // Even, so that a slab halves by itself.
    const auto even =
        static_cast<int>(std::bit_floor(std::clamp<std::size_t>(slabBytes / sliceBytes, 2, zarrCubeEdge)));
    const int depth = std::min(even, size.z);
    const int width = depth > 16 ? zarrCubeEdge : depth > 4 ? 2 * zarrCubeEdge : 4 * zarrCubeEdge;
    const int height = std::min(width, size.y);
    return {std::min(width * width / height, size.x), height, depth};
}

QString zarrChunkKey(ZarrAxes axes, std::size_t level, FieldIndex field, glm::ivec3 cell) {
    QString key = QString::number(level);
    for (const int index : perAxis<QList<int>>(axes, field.timepoint, field.channel, {cell.z, cell.y, cell.x}))
        key += '/' + QString::number(index);
    return key;
}

QJsonObject zarrArrayMetadata(const VolumeInfo& info, ZarrAxes axes, glm::ivec3 size) {
    const char order = sizeInBytes(info.type) == 1 ? '|' : std::endian::native == std::endian::big ? '>' : '<';
    const char kind = nameOf(info.type).front();
    const QJsonObject blosc{{"id", "blosc"},
                            {"cname", zarrBloscCompressor},
                            {"clevel", zarrBloscLevel},
                            {"shuffle", BLOSC_SHUFFLE},
                            {"blocksize", 0}};
    return {{"zarr_format", 2},
            {"shape", numbersPerAxis(axes, info.timepoints, info.channels, size)},
            {"chunks", numbersPerAxis(axes, 1, 1, zarrChunkSizeOf(size, info.type))},
            {"dtype", QString(order) + kind + QString::number(sizeInBytes(info.type))},
            {"fill_value", kind == 'c' ? QJsonValue(QJsonArray{0, 0}) : QJsonValue(0)},
            {"order", "C"},
            {"dimension_separator", "/"},
            {"filters", QJsonValue::Null},
            {"compressor", blosc}};
}

QJsonObject zarrImageAttributes(VolumeInfo& info, const std::vector<PyramidLevel>& levels,
                                const std::function<ValueRange(int channel)>& valuesIn) {
    const OmePlacement placement(info);
    warnOfAffine(placement.affine, info);
    const ZarrAxes axes = zarrAxesOf(info);
    QJsonArray datasets;
    for (const PyramidLevel& level : levels) {
        const glm::dvec3 step = info.spacing() * glm::dvec3(level.shrink);
        // A coarse voxel's centre is in the middle of the fine ones that it covers.
        const glm::dvec3 origin = placement.translation + (step - info.spacing()) / 2.0;
        const QJsonObject scale{{"type", "scale"}, {"scale", numbersPerAxis(axes, info.timeStep.value_or(1), 1, step)}};
        const QJsonObject shift{{"type", "translation"}, {"translation", numbersPerAxis(axes, 0, 0, origin)}};
        datasets.append(QJsonObject{{"path", QString::number(datasets.size())},
                                    {"coordinateTransformations", QJsonArray{scale, shift}}});
    }
    const bool isLabels = info.semantics.content == Content::Labels;
    const QJsonObject multiscale{{"version", "0.4"},
                                 {"axes", omeAxesOf(info, placement.sides)},
                                 {"datasets", datasets},
                                 {"type", isLabels ? "mode" : "mean"}};
    QJsonObject attributes{{"multiscales", QJsonArray{multiscale}}};
    QJsonObject extension = zarrExtensionFor(info, placement.affine);
    addOmero(info, valuesIn, attributes, extension);
    if (isLabels) addImageLabel(info, attributes, extension);
    attributes[zarrExtensionKey] = extension;
    return attributes;
}

} // namespace voxray
