#include "app/scene/properties.hpp"

#include "app/options/setting.hpp"
#include "app/scene/declare.hpp"

namespace voxray {
namespace {

QStringList modeNames() {
    return {"composite", "mip", "minip", "average", "iso", "cinematic"};
}

QJsonArray rowOfPoints(const std::vector<glm::dvec3>& points) {
    QJsonArray row;
    for (const glm::dvec3& point : points)
        for (int axis = 0; axis < 3; ++axis) row.append(point[axis]);
    return row;
}

std::vector<glm::dvec3> pointsOfRow(const QJsonValue& row, int count) {
    const std::vector<double> numbers = numbersFromJson(row, 3 * count, coordinates);
    std::vector<glm::dvec3> points;
    for (std::size_t at = 0; at < numbers.size(); at += 3)
        points.emplace_back(numbers[at], numbers[at + 1], numbers[at + 2]);
    return points;
}

QJsonArray jsonOfPlanes(const std::vector<ClipPlane>& planes) {
    QJsonArray rows;
    for (const ClipPlane& plane : planes) rows.append(rowOfPoints({plane.point, plane.normal}));
    return rows;
}

std::vector<ClipPlane> planesFromJson(const QJsonValue& value) {
    std::vector<ClipPlane> planes;
    for (const auto& row : rowsFromJson(value, maxClipPlanes)) {
        const std::vector<glm::dvec3> points = pointsOfRow(row, 2);
        if (glm::length(points[1]) < 1e-30) throw UsageError("expected a normal that has a length");
        planes.push_back({points[0], points[1]});
    }
    return planes;
}

QJsonArray jsonOfMeasures(const std::vector<Measure>& measures) {
    QJsonArray rows;
    for (const Measure& measure : measures) rows.append(rowOfPoints(measure));
    return rows;
}

std::vector<Measure> measuresFromJson(const QJsonValue& value) {
    std::vector<Measure> measures;
    for (const auto& row : rowsFromJson(value, 10'000))
        measures.push_back(pointsOfRow(row, row.toArray().size() > 6 ? 3 : 2));
    return measures;
}

QJsonArray jsonOfCurve(const std::vector<glm::dvec3>& points) {
    QJsonArray rows;
    for (const glm::dvec3& point : points) rows.append(jsonOfVector(point));
    return rows;
}

std::vector<glm::dvec3> curveFromJson(const QJsonValue& value) {
    std::vector<glm::dvec3> points;
    for (const auto& row : rowsFromJson(value, maxCurvePoints)) points.push_back(vectorFromJson(row, coordinates));
    return points;
}

glm::dvec3 directionFromJson(const QJsonValue& value) {
    const glm::dvec3 direction = vectorFromJson(value, coordinates);
    if (glm::length(direction) < 1e-30) throw UsageError("expected a direction that has a length");
    return direction;
}

glm::dvec2 pairFromJson(const QJsonValue& value) {
    const std::vector<double> numbers = numbersFromJson(value, 2, coordinates);
    return {numbers[0], numbers[1]};
}

glm::dvec2 reachFromJson(const QJsonValue& value) {
    const glm::dvec2 reach = pairFromJson(value);
    if (reach.x >= reach.y) throw UsageError("expected FROM to be below TO");
    return reach;
}

template <class Member> Property<Scene> slabModeProperty(const QString& name, const QString& help, Member member) {
    return Declare<Scene>::any(
        name, "NAME", help, member, [](Mode mode) { return modeNames()[static_cast<int>(mode)]; },
        [](const QJsonValue& value) {
            return static_cast<Mode>(1 + choiceFrom(value.toString(), modeNames().mid(1, 3)));
        });
}

} // namespace

const std::vector<Property<Scene>>& sceneProperties() {
    using As = Declare<Scene>;
    static const std::vector<Property<Scene>> all = {
        As::choice("mode", modeNames(), "%1; default composite", PART(mode)),
        As::choice("view", {"anterior", "posterior", "left", "right", "superior", "inferior"},
                   "where the eye is: %1; default: three quarters, or face on if the volume is flat",
                   PART(camera.side)),
        As::number("azimuth", "DEG", {}, "move the eye to its right from that view, or from anterior",
                   PART(camera.azimuthDegrees)),
        As::number("elevation", "DEG", {}, "then move it up", PART(camera.elevationDegrees)),
        As::vector("camera-tilt", {}, "then turn it about the world's axes, in degrees", PART(camera.tiltDegrees)),
        As::toggle("ortho", "parallel rays instead of a 30 degree perspective", PART(camera.isOrthographic)),
        As::vector("target", coordinates, "the point that the eye looks at", PART(camera.target)),
        As::number("distance", "LENGTH", {1e-35, 1e40}, "from the eye to that point", PART(camera.distance)),
        As::number("step", "S", {0.01, 100}, "the distance between samples, in shortest voxel edges",
                   PART(stepInVoxels)),
        As::toggle("shading", "composite, iso: light the colours; cinematic: give matter surfaces", PART(isShaded)),
        As::any("background", "COLOUR", "a colour's name, #RRGGBB or transparent; default black", PART(background),
                jsonOfVector<glm::vec4>, colourFromJson),
        // A keyframe, or a frame between two, may lack the layer that has its timepoint.
        {"timepoint", "N", "which to show, from 1",
         [](const Scene& scene) { return std::min(scene.timepoint + 1, scene.timepoints()); },
         [](Scene& scene, const QJsonValue& value) {
             scene.timepoint = wholeNumberFromJson(value, {1, scene.layers.empty() ? 1e9 : scene.timepoints()}) - 1;
         }},
        As::number("time-step", "SECONDS", {0, 1e30}, "between timepoints, for the time stamp; 0 counts them instead",
                   PART(secondsPerTimepoint)),

        As::vector("crop-from", {0, 1}, "the crop box's first corner, in fractions of the first layer's axes",
                   PART(cuts.cropFrom)),
        As::vector("crop-to", {0, 1}, "its last corner", PART(cuts.cropTo)),
        As::any("clip", "PLANES",
                "up to 6 planes as X,Y,Z,NX,NY,NZ, with ; between them; each removes what its normal points to",
                PART(cuts.planes), jsonOfPlanes, planesFromJson),
        As::toggle("cut-data", "show the slice on each cut face", PART(cuts.showData)),

        As::choice("layout", {"3d", "axial", "coronal", "sagittal", "four", "curved", "unrolled"},
                   "which views to show: %1; default 3d", PART(layout)),
        As::vector("crosshair", coordinates, "where the slices meet; default: the middle voxel",
                   PART(slices.crosshair)),
        As::vector("slice-centre", coordinates, "the point in the middle of the slices' pictures", PART(slices.centre)),
        As::number("slice-reach", "LENGTH", {1e-35, 1e40}, "from there to their top edge", PART(slices.halfHeight)),
        As::vector("slice-tilt", {}, "turn the slices about the world's axes, in degrees", PART(slices.tiltDegrees)),
        As::number("slab", "LENGTH", {0, 1e30}, "the slices' thickness; default 0", PART(slices.thickness)),
        slabModeProperty("slab-mode", "what a thick slice shows: mip, minip, average; default mip",
                         PART(slices.slabMode)),

        As::any("curve", "POINTS", "X,Y,Z with ; between points: a smooth curve through them is swept into a surface",
                PART(curved.sweep.points), jsonOfCurve, curveFromJson),
        As::any("curve-direction", "X,Y,Z", "along which it is swept; default 0,0,1", PART(curved.sweep.direction),
                jsonOfVector<glm::dvec3>, directionFromJson),
        As::any("curve-reach", "FROM,TO", "how far; default: through the first layer", PART(curved.sweep.reach),
                jsonOfVector<glm::dvec2>, reachFromJson),
        As::number("curve-slab", "LENGTH", {0, 1e30}, "the unrolled surface's thickness; default 0",
                   PART(curved.thickness)),
        slabModeProperty("curve-slab-mode", "what it then shows: mip, minip, average; default average",
                         PART(curved.slabMode)),
        As::number("curve-zoom", "Z", {0.01, 1000}, "at 1 it fits its view", PART(curved.zoom)),
        As::any("curve-centre", "X,Y", "what shows in that view's middle, to the right and up from its own",
                PART(curved.centre), jsonOfVector<glm::dvec2>, pairFromJson),

        As::any("measures", "POINTS",
                "two points X,Y,Z,X,Y,Z for a distance or three for an angle, with ; between measures", PART(measures),
                jsonOfMeasures, measuresFromJson),
        As::toggle("scale-bar", "show a scale bar", PART(overlays.scaleBar)),
        As::toggle("colour-bar", "show the first visible layer's colours and values", PART(overlays.colourBar)),
        As::toggle("orientation", "show an orientation cube, and letters at the slices' edges",
                   PART(overlays.orientation)),
        As::toggle("show-crosshair", "draw the crosshair on slices", PART(overlays.crosshair)),
        As::toggle("layer-names", "show the names of the layers and channels", PART(overlays.layerNames)),
        As::toggle("time-stamp", "show the time", PART(overlays.timeStamp))};
    return all;
}

const std::vector<Property<Scene>>& allSceneProperties() {
    static const std::vector<Property<Scene>> all = [] {
        std::vector<Property<Scene>> both = sceneProperties();
        std::ranges::copy(lightProperties(), std::back_inserter(both));
        return both;
    }();
    return all;
}

} // namespace voxray
