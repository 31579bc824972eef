#include "app/project/scans/geometry_file.hpp"
#include "compute/error.hpp"

#include <QXmlStreamReader>

namespace voxray {

// A projection's matrix holds all of its other parameters, but for the detector's curve.
GeometryFile readRtkGeometry(const QString& text) {
    GeometryFile file{.isInDetectorMm = true};
    QXmlStreamReader xml(text.trimmed());
    const auto isNamed = [&](const char* name) {
        return xml.name().compare(QLatin1String(name), Qt::CaseInsensitive) == 0;
    };
    QString within;
    const auto numbersWithin = [&] {
        within = xml.readElementText().simplified();
        return numbersOfLine(within).value_or(std::vector<double>());
    };
    std::size_t projections = 0;
    while (!xml.atEnd()) {
        xml.readNext();
        const std::string view = "view " + std::to_string(projections);
        if (xml.isEndElement() && isNamed("Projection") && file.views.size() != projections)
            throw Error(view + " needs one Matrix");
        if (!xml.isStartElement()) continue;
        if (isNamed("Projection")) ++projections;
        if (isNamed("RadiusCylindricalDetector") && numbersWithin() != std::vector{0.0})
            throw Error(
                "its detector is curved, which matrices cannot describe; resample the projections to a flat one");
        if (!xml.isStartElement() || !isNamed("Matrix")) continue;
        const std::vector<double> numbers = numbersWithin();
        if (numbers.size() != 12 && !xml.hasError())
            throw Error("the Matrix of " + view + " is not 12 numbers" +
                        (numbers.size() > 12 ? adviceOnCommasIn(within) : ""));
        if (!xml.hasError()) file.views.push_back(matrixOfNumbers(numbers));
    }
    if (xml.hasError())
        throw Error("it is not valid XML, in line " + std::to_string(xml.lineNumber()) + ": " +
                    xml.errorString().toStdString());
    if (file.views.empty()) throw Error("it holds no Projection");
    return file;
}

} // namespace voxray
