#include "app/project/files/foreign_transfer.hpp"

#include "app/formats/placement.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/files/colour_spaces.hpp"
#include "compute/error.hpp"

#include <QJsonArray>
#include <QRegularExpression>

#include <glm/common.hpp>

namespace voxray {
namespace {

constexpr int piecesOfCurve = 16;
constexpr std::size_t maxForeignNumbers = 1 << 15;

/// The colours of the one with the opacities of the other.
TransferFunction merged(const TransferFunction& colours, const TransferFunction& opacities) {
    return combined(colours, opacities, [](const TransferPoint& coloured, const TransferPoint& opaque) {
        return TransferPoint{coloured.value, coloured.colour, opaque.opacity};
    });
}

std::vector<TransferPoint> colourPointsOf(const std::vector<double>& numbers) {
    std::vector<TransferPoint> points;
    for (std::size_t at = 0; at < numbers.size(); at += 4)
        points.push_back({numbers[at], {numbers[at + 1], numbers[at + 2], numbers[at + 3]}, 0});
    return TransferFunction(points).points();
}

/// A line of a .vp file: a count, then that many numbers.
std::vector<double> countedNumbersOf(const QString& line, std::size_t inEachPoint, const std::string& what) {
    std::vector<double> numbers;
    for (const QString& word : line.simplified().split(' ')) {
        bool isNumber = false;
        numbers.push_back(word.toDouble(&isNumber));
        if (!isNumber || !std::isfinite(numbers.back()) || numbers.size() > maxForeignNumbers)
            throw Error("its line of " + what + " holds \"" + word.left(20).toStdString() +
                        "\", where a number such as 0.5 should be");
    }
    const std::size_t count = numbers.size() - 1;
    if (numbers.front() != static_cast<double>(count) || count % inEachPoint != 0)
        throw Error("its line of " + what + " does not hold as many numbers as it says");
    return {numbers.begin() + 1, numbers.end()};
}

std::vector<double> foursOf(const QJsonValue& list, const std::string& key) {
    std::vector<double> numbers;
    for (const auto& number : list.toArray()) numbers.push_back(number.toDouble(std::nan("")));
    const auto isFinite = [](double number) { return std::isfinite(number); };
    if (numbers.empty() || numbers.size() % 4 != 0 || numbers.size() > maxForeignNumbers ||
        !std::ranges::all_of(numbers, isFinite))
        throw Error("its \"" + key + "\" are not numbers in fours");
    return numbers;
}

/// How far VTK has gone from one opacity to the next, where the first has that midpoint and sharpness.
double vtkEase(double fraction, double midpoint, double sharpness) {
    midpoint = std::clamp(midpoint, 1e-5, 1 - 1e-5);
    double s = fraction < midpoint ? 0.5 * fraction / midpoint : 0.5 + 0.5 * (fraction - midpoint) / (1 - midpoint);
    if (sharpness > 0.99) return s < 0.5 ? 0 : 1;
    if (sharpness < 0.01) return s;
    const double half = 0.5 * std::pow(2 * std::min(s, 1 - s), 1 + 10 * sharpness);
    s = s < 0.5 ? half : 1 - half;
    const double hermite = s * s * (3 - 2 * s), tangents = s * (2 * s - 1) * (s - 1);
    return std::clamp(hermite + tangents * (1 - sharpness), 0.0, 1.0);
}

/// From fours of a value, an opacity, a midpoint and a sharpness.
TransferFunction vtkOpacities(const std::vector<double>& numbers) {
    std::vector<TransferPoint> points;
    for (std::size_t at = 0; at < numbers.size(); at += 4) {
        const double midpoint = numbers[at + 2], sharpness = numbers[at + 3];
        points.push_back({.value = numbers[at], .opacity = numbers[at + 1]});
        if (at + 4 == numbers.size() || (midpoint == 0.5 && sharpness == 0)) continue;
        // The pieces meet at the midpoint, where the curve bends or jumps.
        for (int piece = 1; piece < piecesOfCurve; ++piece) {
            const double half = 2.0 * piece / piecesOfCurve;
            const double fraction = half < 1 ? half * midpoint : std::lerp(midpoint, 1, half - 1);
            const double value = std::lerp(numbers[at], numbers[at + 4], fraction);
            if (half == 1 && sharpness > 0.99) points.push_back({.value = value, .opacity = numbers[at + 1]});
            points.push_back(
                {.value = value,
                 .opacity = std::lerp(numbers[at + 1], numbers[at + 5], vtkEase(fraction, midpoint, sharpness))});
        }
    }
    return TransferFunction(std::move(points));
}

TransferFunction paraViewColours(const std::vector<TransferPoint>& given, const QString& space) {
    const ColourMix mix = colourMixNamed(space.toStdString());
    // A map of many points is already fine enough.
    const int pieces = space == "rgb" || given.size() > 32 ? 1 : piecesOfCurve;
    std::vector<TransferPoint> points{given.front()};
    for (std::size_t next = 1; next < given.size(); ++next) {
        const TransferPoint &from = given[next - 1], &to = given[next];
        for (int piece = 1; piece < pieces; ++piece) {
            const double fraction = static_cast<double>(piece) / pieces;
            points.push_back({std::lerp(from.value, to.value, fraction),
                              glm::clamp(mix(from.colour, to.colour, fraction), 0.0, 1.0), 0});
        }
        points.push_back(to);
    }
    return TransferFunction(std::move(points));
}

/// For opacities that were given for that depth, in the volume's unit.
double densityFor(const VolumeInfo& volume, double depth) {
    return std::clamp(volume.shortestEdge() / depth, leastDensity, mostDensity);
}

/// Slicer's opacities are for a depth in millimetres, and VTK measures gradients over the mean voxel edge.
Layer withSlicerFunctions(Layer layer, TransferFunction transfer, const std::vector<TransferPoint>& gradients,
                          double depthMm) {
    layer = withTransfer(std::move(layer), std::move(transfer));
    const VolumeInfo& volume = layer.field()->volume.info;
    const double metres = lengthUnit(QString::fromStdString(volume.unit)).metres.value_or(1e-3);
    layer.appearance.density = densityFor(volume, depthMm * 1e-3 / metres);
    const double meanEdge = (volume.spacing().x + volume.spacing().y + volume.spacing().z) / 3;
    GradientOpacity& gradient = layer.appearance.gradientOpacity;
    for (const TransferPoint& point : gradients)
        gradient.push_back({std::max(point.value, 0.0) / meanEdge, std::clamp(point.opacity, 0.0, 1.0)});
    std::ranges::stable_sort(gradient, {}, &GradientPoint::magnitude);
    if (std::ranges::count(gradient, 1.0, &GradientPoint::factor) == std::ssize(gradient)) gradient.clear();
    return layer;
}

std::vector<TransferPoint> opacityPointsOf(const std::vector<double>& pairs) {
    std::vector<TransferPoint> points;
    for (std::size_t at = 0; at < pairs.size(); at += 2)
        points.push_back({.value = pairs[at], .opacity = pairs[at + 1]});
    return points;
}

/// One of the functions of a .vp.json, whose points have a "y", or a "color" of which `part` is taken.
std::vector<TransferPoint> slicerFunctionOf(const QJsonObject& component, const QString& key, int part = 0) {
    const QJsonArray points = component[key].toObject()["points"].toArray();
    if (4 * static_cast<std::size_t>(points.size()) > maxForeignNumbers)
        throw Error("its \"" + key.toStdString() + "\" has too many points");
    std::vector<double> numbers;
    for (const auto& entry : points) {
        const QJsonValue point = entry;
        const QJsonValue level = point["color"].isArray() ? point["color"][part] : point["y"];
        if (!point["x"].isDouble() || !level.isDouble())
            throw Error("a point of its \"" + key.toStdString() + R"(" lacks a number for "x", "y" or "color")");
        numbers.insert(numbers.end(), {point["x"].toDouble(), level.toDouble(), point["midpoint"].toDouble(0.5),
                                       point["sharpness"].toDouble(0)});
    }
    return numbers.empty() ? std::vector<TransferPoint>() : vtkOpacities(numbers).points();
}

/// VTK eases each of red, green and blue as it does an opacity, so all three have their points at the same values.
std::vector<TransferPoint> slicerColoursOf(const QJsonObject& component) {
    const QString key = component.contains("rgbTransferFunction") ? "rgbTransferFunction" : "grayTransferFunction";
    std::vector<TransferPoint> colours = slicerFunctionOf(component, key);
    for (int part = 0; part < 3; ++part) {
        const std::vector<TransferPoint> levels = slicerFunctionOf(component, key, part);
        for (std::size_t index = 0; index < colours.size(); ++index)
            colours[index].colour[part] = levels.at(index).opacity;
    }
    return colours;
}

} // namespace

Layer withSlicerProperty(Layer layer, const QString& text) {
    QStringList lines = text.split(QRegularExpression("[\r\n]"));
    lines.removeIf([](const QString& line) { return line.trimmed().isEmpty() || line.trimmed().startsWith('#'); });
    if (lines.size() < 9) throw Error("it has fewer than the nine lines of Slicer's volume property");
    const std::vector<double> opacities = countedNumbersOf(lines[6], 2, "opacities"),
                              gradients = countedNumbersOf(lines[7], 2, "gradient opacities");
    const TransferFunction colours(colourPointsOf(countedNumbersOf(lines[8], 4, "colours")));
    return withSlicerFunctions(std::move(layer), merged(colours, TransferFunction(opacityPointsOf(opacities))),
                               opacityPointsOf(gradients), 1);
}

Layer withSlicerProperties(Layer layer, const QJsonArray& properties) {
    if (properties.size() > 1)
        throw Error("it holds several of Slicer's volume properties; save the one that you want");
    const QJsonArray components = properties.at(0)["components"].toArray();
    // Each channel has a component of its own, or all share the first.
    const int channel = layer.field()->index.channel;
    const bool isOwn = properties.at(0)["independentComponents"].toBool() && channel < components.size() &&
                       !slicerColoursOf(components.at(channel).toObject()).empty();
    const QJsonObject component = components.at(isOwn ? channel : 0).toObject();
    const std::vector<TransferPoint> colours = slicerColoursOf(component);
    const std::vector<TransferPoint> opacities = slicerFunctionOf(component, "scalarOpacity");
    if (colours.empty() || opacities.empty())
        throw Error(R"(its volume property has no points in "rgbTransferFunction" or "scalarOpacity")");
    const double depthMm = component["scalarOpacityUnitDistance"].toDouble();
    return withSlicerFunctions(std::move(layer), merged(TransferFunction(colours), TransferFunction(opacities)),
                               component["disableGradientOpacity"].toBool()
                                   ? std::vector<TransferPoint>()
                                   : slicerFunctionOf(component, "gradientOpacity"),
                               depthMm > 0 ? depthMm : 1);
}

Layer withParaViewPreset(Layer layer, const QJsonObject& preset) {
    const TransferFunction colours = paraViewColours(colourPointsOf(foursOf(preset["rgbpoints"], "RGBPoints")),
                                                     preset["colorspace"].toString("RGB").toLower());
    const TransferFunction ramp({{.value = colours.span().low}, {.value = colours.span().high, .opacity = 1}});
    TransferFunction transfer =
        merged(colours, preset.contains("points") ? vtkOpacities(foursOf(preset["points"], "Points")) : ramp);

    // Maps that are meant for any data run from 0 or −1 to 1.
    const ValueRange span = transfer.span(), data = layer.field()->summary.range;
    if (span.high == 1 && (span.low == 0 || span.low == -1) && data.width() > 0) transfer = transfer.spanning(data);
    layer = withTransfer(std::move(layer), std::move(transfer));
    // ParaView's opacities are for the diagonal of a mean cell.
    const VolumeInfo& volume = layer.field()->volume.info;
    layer.appearance.density =
        densityFor(volume, 2 * volume.boundingRadius() / std::cbrt(static_cast<double>(volume.voxelCount())));
    return layer;
}

} // namespace voxray
