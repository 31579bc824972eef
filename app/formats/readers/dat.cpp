#include "app/formats/bytes/binary_header.hpp"
#include "app/formats/data_files.hpp"
#include "app/formats/format.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"

#include <QRegularExpression>

// The .dat header has no specification. This follows Voreen's reader, with the fields that Inviwo added.
namespace voxray {
namespace {

bool isDatHeader(const QString& text) {
    return hasField(text, "ObjectFileName|RawFile");
}

TextHeader readDatHeader(const StorePath& path, Notices& warnings) {
    InputFile file(path);
    TextHeader header;
    qsizetype number = 0;
    for (const QStringView line : linesOf(wholeHeader(file))) {
        if (std::optional<HeaderField> field = parseField(line, ++number)) {
            header.add(std::move(*field));
        } else {
            warnOfStrayLine(line, number, warnings);
        }
    }
    return header;
}

int datChannels(const HeaderField& model) {
    static const std::pair<QString, int> models[] = {{"i", 1},   {"density", 1}, {"la", 2},   {"rg", 2},  {"xy", 2},
                                                     {"rgb", 3}, {"xyz", 3},     {"rgba", 4}, {"xyzw", 4}};
    for (const auto& [name, count] : models)
        if (keyword(model.value) == name) return count;
    throw model.unsupported("use I, LA, RGB or RGBA");
}

void describeDatElements(const TextHeader& header, VolumeInfo& info) {
    static const QRegularExpression form("^(?:vec([234]))?(.*?)(?:(?<=short)12)?$");
    const HeaderField& format = header.require("Format");
    const QRegularExpressionMatch parts = form.match(keyword(format.value));
    const std::optional<ElementType> type = elementTypeFromName(parts.captured(2));
    if (!type) throw format.unsupported("use a format such as UCHAR, USHORT or FLOAT");
    info.type = *type;

    const HeaderField* const model = header.find("ObjectModel");
    const int implied = parts.capturedLength(1) > 0 ? parts.captured(1).toInt() : model ? datChannels(*model) : 1;
    info.channels = limits::checkedCount(header.integerOr("Components", implied, 1), limits::channels, "channels");
    info.isColour = isColourByCustom(info) || (model && keyword(model->value).startsWith("rgb") && info.channels > 2);
    const HeaderField* const frames = header.findFirstOf({"NumFrames", "Sequences", "TimeSteps"});
    if (frames)
        info.timepoints = limits::checkedCount(frames->integer(frames->value, 1), limits::timepoints, "timepoints");
}

/// Inviwo maps the range of the stored numbers onto that of the values.
void describeDatRescale(const TextHeader& header, VolumeInfo& info) {
    const HeaderField* const storedRange = header.find("DataRange");
    const HeaderField* const valueRange = header.find("ValueRange");
    if (!storedRange || !valueRange) return;
    const std::vector<double> from = storedRange->numbers(2);
    const std::vector<double> to = valueRange->numbers(2);
    const double slope = (to[1] - to[0]) / (from[1] - from[0]);
    const double intercept = to[0] - slope * from[0];
    if (std::isnormal(slope) && std::isfinite(intercept)) info.rescale = {slope, intercept};
}

/// Voreen's matrix moves a volume that is scaled to fit a cube, so its translation has no meaning here.
glm::dmat4 datTransform(const TextHeader& header) {
    glm::dmat4 transform(1);
    for (const HeaderField& field : header.findAll("TransformMatrix")) {
        const QStringList words = field.words(5);
        const auto row = static_cast<int>(QStringList{"row0", "row1", "row2", "row3"}.indexOf(keyword(words[0])));
        if (row < 0) throw field.wrong("must begin with one of row0 to row3");
        for (int column = 0; column < 3 && row < 3; ++column) transform[column][row] = field.number(words[column + 1]);
    }
    for (int column = 0; column < 4; ++column)
        if (const HeaderField* const field = header.find("WorldVector" + QString::number(column + 1)))
            for (int row = 0; row < 3; ++row) transform[column][row] = field->numbers(4)[row];
    return transform;
}

void describeDatPlacement(const TextHeader& header, VolumeInfo& info) {
    static const QStringList evenGrids = {"equidistant", "cartesian", "uniform", "regular"};
    if (const HeaderField* const type = header.find("GridType"); type && !evenGrids.contains(keyword(type->value)))
        throw type->unsupported("resample it to an equidistant grid");
    const HeaderField* const spacing = header.findFirstOf({"SliceThickness", "Spacing"});
    glm::dmat4 grid = placedGrid(info.size, spacing ? spacing->vector() : glm::dvec3(1), glm::dmat3(1), glm::dvec3(0));
    // Inviwo gives the edges and the corner of the whole box.
    for (int axis = 0; axis < 3; ++axis)
        if (const HeaderField* const edge = header.find("BasisVector" + QString::number(axis + 1)))
            grid[axis] = {edge->vector() / static_cast<double>(info.size[axis]), 0};
    if (const HeaderField* const corner = header.find("Offset"); corner && header.find("RawFile"))
        grid[3] = {corner->vector() + glm::dmat3(grid) * glm::dvec3(0.5), 1};

    if (const HeaderField* const order = header.find("SliceOrder")) {
        const auto axis = static_cast<int>(QStringList{"-x", "-y", "-z"}.indexOf(order->value.toLower()));
        if (axis >= 0) {
            grid[3] += grid[axis] * (info.size[axis] - 1.0);
            grid[axis] *= -1;
        }
    }
    info.worldFromVoxel = datTransform(header) * grid;
    // In Inviwo's headers, this is the unit of the values.
    const HeaderField* const unit = header.find("Unit");
    if (unit && !header.find("RawFile")) info.unit = lengthUnit(unit->value).symbol;
    if (unit && header.find("RawFile") && !unit->value.startsWith("arb", Qt::CaseInsensitive))
        info.semantics.unit = printable(unit->value.toStdString());
}

DescribedVolume describeDat(const StorePath& path, const OpenOptions& /*options*/) {
    VolumeInfo info{.format = "dat"};
    const TextHeader header = readDatHeader(path, info.warnings);
    const HeaderField* const size = header.findFirstOf({"Resolution", "Dimensions", "Dimension"});
    info.size = (size ? *size : header.require("Resolution")).size();
    describeDatElements(header, info);
    describeDatRescale(header, info);
    describeDatPlacement(header, info);

    const HeaderField& name = header.require(header.find("RawFile") ? "RawFile" : "ObjectFileName");
    const HeaderField* const order = header.find("ByteOrder");
    StoredVoxels stored{.paths = findDataFiles({name.value + name.comment}, path, info.warnings),
                        .role = FileRole::Data,
                        .skippedBytes = header.integerOr("ByteOffset", header.integerOr("DataOffset", 0, 0), 0),
                        .bigEndian = order && order->saysBigEndian()};
    return {std::move(info), std::move(stored)};
}

/// Another kind of .dat holds three sizes and then the voxels, all as uint16. Only an exact fit tells it.
std::optional<Volume> readBinaryDat(const StorePath& path, const OpenOptions& options) {
    if (!path.key.endsWith(".dat", Qt::CaseInsensitive)) return std::nullopt;
    constexpr qsizetype headerBytes = 6;
    InputFile file(path);
    const glm::ivec3 size = BinaryHeader{file.read(headerBytes)}.threeAt<quint16>(0);
    if (file.bytesLeft() == 0 || file.bytesLeft() != std::int64_t{2} * size.x * size.y * size.z) return std::nullopt;
    const VolumeInfo info{.format = "dat", .type = ElementType::UInt16, .size = size};
    return storedVolume(info, {.paths = {path}, .start = headerBytes, .encoding = Encoding::Raw}, planarStrides(info),
                        options);
}

std::optional<Volume> readDat(const StorePath& path, const OpenOptions& options) {
    std::optional<Volume> volume = DetachedHeader{".dat", isDatHeader, describeDat}.read(path, options);
    return volume ? volume : readBinaryDat(path, options);
}

} // namespace

/// Its pattern is with the raw format, since many files of that name have no header.
Format datFormat() {
    return {"a .dat header", {}, readDat};
}

} // namespace voxray
