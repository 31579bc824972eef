#include "app/formats/data_files.hpp"
#include "app/formats/format.hpp"
#include "app/formats/limits.hpp"
#include "app/formats/placement.hpp"
#include "app/formats/semantic_keys.hpp"
#include "app/formats/text.hpp"
#include "app/formats/time_step.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

struct MetaHeader : TextHeader {
    QStringList listedFiles; ///< what follows "ElementDataFile = LIST"
    std::int64_t length = 0; ///< in bytes; attached data begin here
};

bool isMetaHeader(const QString& text) {
    return hasField(text, "NDims|DimSize");
}

QRegularExpressionMatch matchList(const HeaderField& field) {
    static const QRegularExpression list(R"(^list(?:\s+(\d+)d?)?$)", QRegularExpression::CaseInsensitiveOption);
    return list.match(field.value);
}

/// Up to the data that are attached, or all of the file if none are.
QByteArray readMetaText(InputFile& file) {
    static const QRegularExpression lastLine(
        R"((?<=[\r\n])\h*+Element[ _]?Data[ _]?File\h*+[=:]\h*+LOCAL\h*+(#[^\r\n]{0,999}+)?(\r*\n|\r|\z))",
        QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = lastLine.match(QString::fromLatin1(file.peek(limits::textHeaderBytes)));
    return match.hasMatch() ? file.read(match.capturedEnd()) : wholeHeader(file);
}

MetaHeader readMetaHeader(const StorePath& path, Notices& warnings) {
    InputFile file(path);
    MetaHeader header;
    bool isInList = false;
    qsizetype number = 0;
    for (const QStringView untrimmed : linesOf(readMetaText(file))) {
        ++number;
        const QStringView line = untrimmed.trimmed();
        if (line.isEmpty() || line.startsWith('#')) continue;
        if (isInList) {
            header.listedFiles += line.toString();
            limits::checkedCount(header.listedFiles.size(), limits::dataFiles, "data files");
        } else if (std::optional<HeaderField> field = parseField(line, number)) {
            isInList = keyword(field->name) == "elementdatafile" && matchList(*field).hasMatch();
            header.add(std::move(*field));
        } else {
            warnOfStrayLine(line, number, warnings);
        }
    }
    header.length = file.position();
    return header;
}

bool isTrue(const HeaderField* field, bool otherwise) {
    if (!field) return otherwise;
    const QString word = keyword(field->value);
    if (word == "true" || word == "t" || word == "1") return true;
    if (word == "false" || word == "f" || word == "0") return false;
    throw field->wrong("is " + inQuotes(field->value), "write True or False");
}

ElementType metaType(const HeaderField& field) {
    static const QRegularExpression decoration("^met(ascii)?|(array|matrix)$");
    const QString name = keyword(field.value).remove(decoration);
    // MetaIO's long has 32 bits everywhere.
    const std::optional<ElementType> type = elementTypeFromName(name == "long"    ? "int"
                                                                : name == "ulong" ? "uint"
                                                                                  : name);
    if (!type) throw field.unsupported("use a type such as MET_UCHAR, MET_SHORT or MET_FLOAT");
    return *type;
}

/// The lengths of x, y, z and time, as far as there are such axes.
std::vector<int> describeMetaAxes(const TextHeader& header, VolumeInfo& info) {
    const HeaderField& sizes = header.require("DimSize");
    const std::int64_t count = header.integerOr("NDims", std::max<qsizetype>(sizes.words().size(), 1), 1);
    if (count > 4) throw sizes.wrong("is for more than 4 dimensions", "export a part that has x, y, z and time");
    std::vector<int> lengths;
    for (const QString& word : sizes.words(count)) {
        const std::int64_t length = sizes.integer(word, 1);
        const auto axis = static_cast<int>(lengths.size());
        if (axis < 3) {
            info.size[axis] = limits::checkedCount(length, limits::axisLength, "voxels along an axis");
        } else {
            info.timepoints = limits::checkedCount(length, limits::timepoints, "timepoints");
        }
        lengths.push_back(static_cast<int>(length));
    }
    info.channels =
        limits::checkedCount(header.integerOr("ElementNumberOfChannels", 1, 1), limits::channels, "channels");
    info.isColour = isColourByCustom(info);
    return lengths;
}

/// The field has `rows` of one number for each axis. Those of x, y and z replace the numbers in `into`.
void readSpatialPart(const HeaderField* field, int axisCount, int rows, glm::dvec3* into) {
    if (!field) return;
    const std::vector<double> numbers = field->numbers(static_cast<std::size_t>(axisCount) * rows);
    for (int row = 0; row < std::min(rows, 3); ++row)
        for (int axis = 0; axis < std::min(axisCount, 3); ++axis) into[row][axis] = numbers[row * axisCount + axis];
}

/// As ITK reads it: each row of the matrix is the direction of one axis, in LPS.
void describeMetaPlacement(const TextHeader& header, int axisCount, VolumeInfo& info) {
    glm::dvec3 spacing(1);
    glm::dvec3 origin(0);
    glm::dmat3 directions(1);
    const HeaderField* const matrix = header.findFirstOf({"TransformMatrix", "Rotation", "Orientation"});
    readSpatialPart(header.findFirstOf({"ElementSpacing", "ElementSize"}), axisCount, 1, &spacing);
    readSpatialPart(header.findFirstOf({"ImagePosition", "Origin", "Offset", "Position"}), axisCount, 1, &origin);
    readSpatialPart(matrix, axisCount, axisCount, &directions[0]);
    info.worldFromVoxel = placedGrid(info.size, spacing, directions, origin);

    // These letters name the sides that the axes come from, so "RAI" stands for LPS.
    const HeaderField* const sides = header.find("AnatomicalOrientation");
    const QString letters = sides ? keyword(sides->value).left(3) : "rai";
    const bool isUpright = directions == glm::dmat3(1);
    info.hasOrientation = matrix && axisCount > 2 && (!isUpright || letters == "rai");
    // ITK names no unit, and measures bodies in millimetres.
    const HeaderField* const unit = header.find("DistanceUnits");
    info.unit = unit ? lengthUnit(unit->value).symbol : info.hasOrientation ? "mm" : "";
    if (isUpright && letters != "rai" && lpsFromAnatomical(letters))
        info.warnings.push_back("its AnatomicalOrientation " + inQuotes(sides->value) +
                                " has no TransformMatrix to match and is ignored, as in ITK; check left and right");
}

void describeMetaSemantics(const TextHeader& header, VolumeInfo& info) {
    const KeyLookup valueOf = [&](const QString& key) {
        const HeaderField* const field = header.find(key);
        return field ? field->value : QString();
    };
    readSemanticKeys(valueOf, info);
    for (int channel = 0; channel < 3 && info.isColour; ++channel) {
        const ChannelDescription stated = info.semantics.channel(channel);
        const bool isPrimary = stated.colour ? *stated.colour == glm::dmat3(1)[channel] : stated.name.empty();
        info.isColour = isPrimary && info.semantics.content != Content::Labels;
    }
    if (const HeaderField* const spacing = header.find("ElementSpacing"); spacing && info.timepoints > 1)
        describeTimeStep(spacing->numbers(4).back(), timeUnitInKeys(valueOf), info);
}

void describeMetaRescale(const TextHeader& header, VolumeInfo& info) {
    if (const HeaderField* const slope = header.find("ElementToIntensityFunctionSlope"))
        info.rescale.slope = slope->numbers(1).front();
    if (const HeaderField* const offset = header.find("ElementToIntensityFunctionOffset"))
        info.rescale.intercept = offset->numbers(1).front();
    if (std::isnormal(info.rescale.slope) && std::isfinite(info.rescale.intercept)) return;
    info.rescale = {};
    info.warnings.emplace_back("its ElementToIntensityFunction gives no values, and is ignored");
}

QStringList dataFileNames(const MetaHeader& header, const HeaderField& field, const std::vector<int>& lengths) {
    static const QRegularExpression range(R"(^(.*?)(?:\s++(-?\d+))?(?:\s++(-?\d+))?(?:\s++(-?\d+))?$)");
    const QRegularExpressionMatch list = matchList(field);
    const QRegularExpressionMatch numbered = range.match(field.value);
    if (!list.hasMatch() && !isNumberedName(numbered.captured(1))) return {field.value + field.comment};

    // Each file holds all axes but the last, unless a list says how many.
    const std::size_t stated = list.captured(1).toUInt();
    const std::size_t axesEach = stated >= 1 && stated <= lengths.size() ? stated : lengths.size() - 1;
    std::int64_t needed = 1;
    for (const int length : std::span(lengths).subspan(axesEach)) needed = limits::cappedProduct(needed, length);
    limits::checkedCount(needed, limits::dataFiles, "data files");

    QStringList names = header.listedFiles;
    if (!list.hasMatch()) {
        const auto numberOr = [&](int group, std::int64_t otherwise) {
            return numbered.capturedLength(group) > 0
                       ? field.integer(numbered.captured(group), std::numeric_limits<int>::min())
                       : otherwise;
        };
        const std::int64_t first = numberOr(2, 1);
        names = numberedNames(field, numbered.captured(1), first, numberOr(3, first + needed - 1), numberOr(4, 1));
    }
    if (names.size() != needed)
        throw field.wrong("names " + std::to_string(names.size()) + " files where DimSize needs " +
                          std::to_string(needed));
    return names;
}

StoredVoxels metaStorage(const MetaHeader& header, const StorePath& path, const std::vector<int>& lengths,
                         VolumeInfo& info) {
    const Encoding binary = isTrue(header.find("CompressedData"), false) ? Encoding::Gzip : Encoding::Raw;
    const Encoding encoding = isTrue(header.find("BinaryData"), true) ? binary : Encoding::Decimal;
    const std::int64_t headerSize = header.integerOr("HeaderSize", 0, -1);
    StoredVoxels stored{.start = std::max<std::int64_t>(headerSize, 0),
                        .encoding = encoding,
                        .isAtEnd = headerSize == -1 && encoding == Encoding::Raw,
                        .bigEndian =
                            isTrue(header.findFirstOf({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}), false)};

    const HeaderField& files = header.require("ElementDataFile");
    if (files.value.compare("LOCAL", Qt::CaseInsensitive) != 0) {
        stored.paths = findDataFiles(dataFileNames(header, files, lengths), path, info.warnings);
        stored.role = FileRole::Data;
        return stored;
    }
    stored.paths = {path};
    // HeaderSize counts from the start of the file, here too.
    if (headerSize > 0 && headerSize < header.length)
        throw header.require("HeaderSize").wrong("puts the voxels inside the header");
    if (headerSize <= 0) {
        InputFile file(path);
        file.seek(header.length);
        stored.start = header.length + strayLineEnds(file, encoding, byteCountOf(info));
    }
    return stored;
}

DescribedVolume describeMetaImage(const StorePath& path, const OpenOptions& /*options*/) {
    VolumeInfo info{.format = "metaimage"};
    const MetaHeader header = readMetaHeader(path, info.warnings);
    for (const HeaderField& object : header.findAll("ObjectType"))
        if (keyword(object.value) != "image") throw object.unsupported("open a file that holds an image");
    info.type = metaType(header.require("ElementType"));
    const std::vector<int> lengths = describeMetaAxes(header, info);
    describeMetaPlacement(header, static_cast<int>(lengths.size()), info);
    describeMetaRescale(header, info);
    describeMetaSemantics(header, info);
    StoredVoxels stored = metaStorage(header, path, lengths, info);
    return {std::move(info), std::move(stored)};
}

} // namespace

Format metaImageFormat() {
    return {"MetaImage", {"*.mha", "*.mhd"}, [](const StorePath& path, const OpenOptions& options) {
                return DetachedHeader{".mhd", isMetaHeader, describeMetaImage}.read(path, options);
            }};
}

} // namespace voxray
