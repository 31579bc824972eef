#include "app/project/coordinates.hpp"

#include <QRegularExpression>

namespace voxray {
namespace {

QString textOfCoordinate(const Project& project, double coordinate) {
    double finest = HUGE_VAL;
    for (const Layer& layer : project.layers) finest = std::min(finest, layer.placed().shortestEdge());
    // A voxel of 0.98 mm needs no more digits than one of 1 mm.
    return textWithDecimals(coordinate,
                            static_cast<int>(std::clamp(1 - std::floor(std::log10(2.5 * finest)), 0.0, 12.0)));
}

bool hasSides(const World& world) {
    return world.hasOrientation || world.showsRas;
}

} // namespace

QString axisLettersOf(const World& world) {
    return !hasSides(world) ? "xyz" : world.showsRas ? "RAS" : "LPS";
}

QString textWithDecimals(double number, int decimals) {
    const QString digits = QString::number(std::abs(number), 'f', decimals);
    return number < 0 && digits.toDouble() != 0 ? u'−' + digits : digits;
}

QString textOfPosition(const Project& project, glm::dvec3 point) {
    const glm::dvec3 shown = inShownAxes(project.world, point);
    return QString("%1 %2, %3, %4 %5")
        .arg(axisLettersOf(project.world), textOfCoordinate(project, shown.x), textOfCoordinate(project, shown.y),
             textOfCoordinate(project, shown.z), project.world.unitText())
        .trimmed();
}

namespace {

struct PlanePosition {
    PlanePosition(const Project& project, glm::dvec3 point, glm::dvec3 normal) : unit(project.world.unitText()) {
        const int along = std::ranges::max(std::array{2, 1, 0}, {}, [&](int one) { return std::abs(normal[one]); });
        glm::dvec3 crossing = gridOf(project).centre();
        crossing[along] += glm::dot(point - crossing, normal) / normal[along];
        axis = QChar("xyz"[along]);
        number = textOfCoordinate(project, inShownAxes(project.world, crossing)[along]);
        if (hasSides(project.world) && number != textOfCoordinate(project, 0))
            side = QChar((crossing[along] > 0 ? "LPS" : "RAI")[along]);
    }

    QString text() const {
        return QString("%1 = %2 %3").arg(axis, number, unit).trimmed() + (side.isEmpty() ? "" : " (" + side + ')');
    }

    QString axis, number, unit, side;
};

} // namespace

QString textOfPlanePosition(const Project& project, glm::dvec3 point, glm::dvec3 normal) {
    return PlanePosition(project, point, normal).text();
}

QStringList captionsOfPlanePosition(const Project& project, glm::dvec3 point, glm::dvec3 normal) {
    static const QRegularExpression idleZeros(R"(\.0+$)");
    PlanePosition position(project, point, normal);
    position.number.remove(idleZeros);
    const auto brief = [&](const QString& unit) {
        const QStringList words = position.side.isEmpty()
                                      ? QStringList{position.axis, position.number, unit}
                                      : QStringList{QString(position.number).remove(u'−'), unit, position.side};
        return words.join(' ').simplified();
    };
    return {position.text(), brief(position.unit), brief({})};
}

} // namespace voxray
