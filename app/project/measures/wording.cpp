#include "app/project/measures/wording.hpp"

#include "app/project/coordinates.hpp"
#include "app/project/measures/shapes.hpp"
#include "compute/volume/digits.hpp"

#include <QRegularExpression>

namespace voxray {

QString textOfValue(double value, const ValueRange& among) {
    const double size = std::abs(value);
    const int digits = std::max(digitsToTellApart(among, 4) - 2, 4);
    if (size < 1e15 && std::round(size) >= std::pow(10, digits)) return textWithDecimals(value, 0);
    return (value < 0 ? "−" : "") + QString::number(size, 'g', digits);
}

std::array<QString, 2> textsOfMoments(const RegionStatistics& statistics) {
    const auto& [voxels, volume, mean, deviation, range] = statistics;
    if (deviation < 1e-5 || deviation > 1e9 || std::abs(mean) > 1e15)
        return {textOfValue(mean, range), textOfValue(deviation)};
    const int decimals = std::max(1 - static_cast<int>(std::floor(std::log10(deviation))), deviation < 1000 ? 1 : 0);
    return {textWithDecimals(mean, decimals), textWithDecimals(deviation, decimals)};
}

QString textOfStatistics(const RegionStatistics& statistics, const QString& unit) {
    if (statistics.voxels == 0) return "no values";
    const auto [mean, deviation] = textsOfMoments(statistics);
    return ((statistics.voxels == 1 ? mean : mean + " ± " + deviation) + ' ' + unit).trimmed();
}

QString shortNameOf(QString name) {
    static const QRegularExpression suffixes(R"((?<=.)(\.ome)?\.[a-z][a-z\d]{1,3}(\.gz)?(?=$|: ))");
    name.remove(suffixes);
    return name.size() > 22 ? name.left(10) + "…" + name.right(11) : name;
}

QString unitOfLength(const Project& project) {
    if (!project.world.unit.empty()) return project.world.unitText();
    return gridOf(project).spacing() == glm::dvec3(1) ? "voxels" : "";
}

QString textOfLength(const Project& project, double length) {
    return (textOfValue(length) + ' ' + unitOfLength(project)).trimmed();
}

QString textOfSize(const Project& project, const Measure& measure) {
    if (measure.kind == MeasureKind::Distance) return textOfLength(project, lengthOf(measure));
    if (measure.kind == MeasureKind::Angle) return textWithDecimals(degreesOf(measure), 1) + "°";
    if (!isRegion(measure.kind)) return {};
    return textOfLength(project, FlatRegion(measure).area()) + (unitOfLength(project).isEmpty() ? "" : "²");
}

} // namespace voxray
