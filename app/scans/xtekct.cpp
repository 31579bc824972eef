#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"
#include "app/formats/text_header.hpp"
#include "app/scans/geometry_file.hpp"
#include "compute/error.hpp"

#include <QDir>
#include <QRegularExpression>

#include <glm/trigonometric.hpp>

#include <map>

namespace voxray {
namespace {

TextHeader fieldsOfXtekct(const QString& text) {
    TextHeader fields;
    bool isInSection = false;
    qsizetype number = 0;
    for (const QStringView line : linesOf(text)) {
        if (line.trimmed().startsWith('[')) isInSection = keyword(line.toString()) == "xtekct";
        if (std::optional<HeaderField> field = parseField(line, ++number); field && isInSection)
            fields.add(std::move(*field));
    }
    return fields;
}

QString textIn(const TextHeader& fields, const char* name) {
    const HeaderField* const field = fields.find(name);
    return field ? field->value + field->comment : QString();
}

/// No field holds a list, so a comma can only be a decimal one.
double numberIn(const TextHeader& fields, const char* name, std::optional<double> otherwise = {}) {
    if (otherwise && textIn(fields, name).isEmpty()) return *otherwise;
    static const QRegularExpression comment(R"(\s+;.*)");
    const HeaderField& field = fields.require(name);
    const double number =
        field.number(QString(field.value).remove(comment).replace(',', '.').replace(QChar(0x2212), '-'));
    if (!std::isfinite(number)) throw field.wrong("is not a number");
    return number;
}

double lengthIn(const TextHeader& fields, const char* name) {
    const double length = numberIn(fields, name);
    if (length <= 0) throw fields.require(name).wrong("must be above 0");
    return length;
}

int countIn(const TextHeader& fields, const char* name) {
    const double count = numberIn(fields, name);
    if (count < 1 || count > maxViews || count != std::floor(count))
        throw fields.require(name).wrong("must be a whole number from 1 to " + std::to_string(maxViews));
    return static_cast<int>(count);
}

CircularScanner scannerOf(const TextHeader& fields, double mm) {
    CircularScanner scanner{
        .sourceToAxisMm = mm * lengthIn(fields, "SrcToObject"),
        .sourceToDetectorMm = mm * lengthIn(fields, "SrcToDetector"),
        .detector = {countIn(fields, "DetectorPixelsX"), countIn(fields, "DetectorPixelsY")},
        .pixelMm = mm * glm::dvec2(lengthIn(fields, "DetectorPixelSizeX"), lengthIn(fields, "DetectorPixelSizeY")),
        .detectorShiftMm =
            mm * glm::dvec2(numberIn(fields, "DetectorOffsetX", 0), numberIn(fields, "DetectorOffsetY", 0)),
        .axisShiftMm = mm * numberIn(fields, "ObjectOffsetX", 0),
        .rollDegrees = numberIn(fields, "ObjectRoll", 0),
        .tiltDegrees = numberIn(fields, "ObjectTilt", 0)};
    if (scanner.axisShiftMm != 0 || scanner.rollDegrees != 0) return scanner;
    // Older files say where the axis shows on the detector.
    const double top = mm * numberIn(fields, "CentreOfRotationTop", 0),
                 bottom = mm * numberIn(fields, "CentreOfRotationBottom", 0);
    scanner.axisShiftMm = (top + bottom) / 2 * *scanner.sourceToAxisMm / scanner.sourceToDetectorMm;
    scanner.rollDegrees = glm::degrees(std::atan2(top - bottom, scanner.detector.y * scanner.pixelMm.y));
    return scanner;
}

QStringList picturesOf(const TextHeader& fields, const QString& path, int count) {
    const QDir beside = QFileInfo(path).dir();
    const QString name = textIn(fields, "Name").isEmpty() ? QFileInfo(path).completeBaseName() : textIn(fields, "Name");
    const QRegularExpression numbered('^' + QRegularExpression::escape(name) +
                                          "(?:" + QRegularExpression::escape(textIn(fields, "InputSeparator")) +
                                          "|_)([0-9]{1,6})\\.tiff?$",
                                      QRegularExpression::CaseInsensitiveOption);
    for (const QDir& folder : {QDir(beside.filePath(textIn(fields, "InputFolderName").replace('\\', '/'))), beside}) {
        std::map<int, QString> found;
        for (const QString& file : folder.entryList(QDir::Files))
            if (const QRegularExpressionMatch match = numbered.match(file); match.hasMatch())
                found[match.captured(1).toInt()] = folder.filePath(file);
        // The scanner may add a last picture, back at the start.
        if (std::ssize(found) == count + 1 && found.rbegin()->first == found.begin()->first + count)
            found.erase(std::prev(found.end()));
        QStringList paths;
        for (const auto& [number, file] : found) paths.append(file);
        if (!paths.isEmpty()) return paths;
    }
    return {};
}

} // namespace

GeometryFile readXtekct(const QString& text, const QString& path) {
    const TextHeader fields = fieldsOfXtekct(text);
    const std::optional<double> metres =
        lengthUnit(textIn(fields, "Units").isEmpty() ? "mm" : textIn(fields, "Units")).metres;
    if (!metres) throw Error("its Units are not a known length");
    const double mm = 1000 * *metres;
    const CircularScanner scanner = scannerOf(fields, mm);
    const int count = countIn(fields, "Projections");
    const double start = numberIn(fields, "InitialAngle", 0), step = numberIn(fields, "AngularStep", 360.0 / count);

    CircularScanner mirrored = scanner;
    mirrored.axisShiftMm *= -1;
    mirrored.rollDegrees *= -1;
    // The stage turns, so the source goes the other way round the object.
    GeometryFile file{.views = circularGeometry(scanner, count, -start, -step),
                      .otherReadings = {circularGeometry(mirrored, count, -start, -step),
                                        circularGeometry(scanner, count, start, step),
                                        circularGeometry(mirrored, count, start, step)},
                      .detector = scanner.detector,
                      .projections = picturesOf(fields, path, count)};
    if (numberIn(fields, "WhiteLevel", 0) > 0) file.whiteLevel = numberIn(fields, "WhiteLevel");
    if (numberIn(fields, "VoxelsX", 0) > 0) {
        const glm::dvec3 spacing(lengthIn(fields, "VoxelSizeX"), lengthIn(fields, "VoxelSizeY"),
                                 lengthIn(fields, "VoxelSizeZ"));
        file.grid = {.size = {countIn(fields, "VoxelsX"), countIn(fields, "VoxelsY"), countIn(fields, "VoxelsZ")},
                     .worldFromVoxel = alignedGrid(mm * spacing)};
        file.grid->worldFromVoxel[3] -= glm::dvec4(file.grid->centre(), 0);
    }
    return file;
}

} // namespace voxray
