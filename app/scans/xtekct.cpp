#include "app/formats/placement.hpp"
#include "app/formats/text.hpp"
#include "app/scans/geometry_file.hpp"
#include "compute/error.hpp"

#include <QDir>
#include <QRegularExpression>

#include <glm/trigonometric.hpp>

#include <map>

namespace voxray {
namespace {

class XtekctFields {
public:
    explicit XtekctFields(const QString& text) {
        bool isInSection = false;
        for (const QString& line : linesOfText(text)) {
            if (line.trimmed().startsWith('[')) isInSection = keyword(line) == "xtekct";
            if (isInSection && line.contains('=') && !line.contains(QRegularExpression("^\\s*[;#]")))
                values_[keyword(line.section('=', 0, 0))] = line.section('=', 1).trimmed();
        }
    }

    QString text(const char* name) const {
        return values_.contains(keyword(name)) ? values_.at(keyword(name)) : QString();
    }

    double number(const char* name, std::optional<double> otherwise = {}) const {
        if (text(name).isEmpty() && otherwise) return *otherwise;
        const QString word =
            text(name).section(QRegularExpression("\\s+[;#]"), 0, 0).replace(',', '.').replace(QChar(0x2212), '-');
        const std::optional<double> number = parseNumber<double>(word.toStdString());
        if (!number || !std::isfinite(*number))
            throw Error(std::string("its ") + name + (word.isEmpty() ? " is missing" : " is not a number"));
        return *number;
    }

    double positive(const char* name) const {
        if (number(name) <= 0) throw Error(std::string("its ") + name + " must be above 0");
        return number(name);
    }

    int count(const char* name) const {
        if (positive(name) > maxViews || number(name) != std::floor(number(name)))
            throw Error(std::string("its ") + name + " must be a whole number up to " + std::to_string(maxViews));
        return static_cast<int>(number(name));
    }

private:
    std::map<QString, QString> values_;
};

CircularScanner scannerOf(const XtekctFields& fields, double mm) {
    CircularScanner scanner{
        .sourceToAxisMm = mm * fields.positive("SrcToObject"),
        .sourceToDetectorMm = mm * fields.positive("SrcToDetector"),
        .detector = {fields.count("DetectorPixelsX"), fields.count("DetectorPixelsY")},
        .pixelMm = mm * glm::dvec2(fields.positive("DetectorPixelSizeX"), fields.positive("DetectorPixelSizeY")),
        .detectorShiftMm = mm * glm::dvec2(fields.number("DetectorOffsetX", 0), fields.number("DetectorOffsetY", 0)),
        .axisShiftMm = mm * fields.number("ObjectOffsetX", 0),
        .rollDegrees = fields.number("ObjectRoll", 0),
        .tiltDegrees = fields.number("ObjectTilt", 0)};
    if (scanner.axisShiftMm != 0 || scanner.rollDegrees != 0) return scanner;
    // Older files say where the axis shows on the detector.
    const double top = mm * fields.number("CentreOfRotationTop", 0),
                 bottom = mm * fields.number("CentreOfRotationBottom", 0);
    scanner.axisShiftMm = (top + bottom) / 2 * *scanner.sourceToAxisMm / scanner.sourceToDetectorMm;
    scanner.rollDegrees = glm::degrees(std::atan2(top - bottom, scanner.detector.y * scanner.pixelMm.y));
    return scanner;
}

QStringList picturesOf(const XtekctFields& fields, const QString& path, int count) {
    const QDir beside = QFileInfo(path).dir();
    const QString name = fields.text("Name").isEmpty() ? QFileInfo(path).completeBaseName() : fields.text("Name");
    const QRegularExpression numbered('^' + QRegularExpression::escape(name) +
                                          "(?:" + QRegularExpression::escape(fields.text("InputSeparator")) +
                                          "|_)([0-9]{1,6})\\.tiff?$",
                                      QRegularExpression::CaseInsensitiveOption);
    for (const QDir& folder : {QDir(beside.filePath(fields.text("InputFolderName").replace('\\', '/'))), beside}) {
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
    const XtekctFields fields(text);
    const std::optional<double> metres =
        lengthUnit(fields.text("Units").isEmpty() ? "mm" : fields.text("Units")).metres;
    if (!metres) throw Error("its Units are not a known length");
    const double mm = 1000 * *metres;
    const CircularScanner scanner = scannerOf(fields, mm);
    const int count = fields.count("Projections");
    const double start = fields.number("InitialAngle", 0), step = fields.number("AngularStep", 360.0 / count);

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
    if (fields.number("WhiteLevel", 0) > 0) file.whiteLevel = fields.number("WhiteLevel");
    if (fields.number("VoxelsX", 0) > 0) {
        const glm::dvec3 spacing(fields.positive("VoxelSizeX"), fields.positive("VoxelSizeY"),
                                 fields.positive("VoxelSizeZ"));
        file.grid = {.size = {fields.count("VoxelsX"), fields.count("VoxelsY"), fields.count("VoxelsZ")},
                     .worldFromVoxel = alignedGrid(mm * spacing)};
        file.grid->worldFromVoxel[3] -= glm::dvec4(file.grid->centre(), 0);
    }
    return file;
}

} // namespace voxray
