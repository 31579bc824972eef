#include "app/project/layers/values.hpp"
#include "app/project/settings/declare.hpp"
#include "app/project/settings/project_settings.hpp"

namespace voxray {
namespace {

using OfProject = Declare<Project>;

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

glm::dvec2 reachFromJson(const QJsonValue& value) {
    const glm::dvec2 reach = Codec<glm::dvec2>::read(value, {.bounds = coordinates});
    if (reach.x >= reach.y) throw UsageError("expected FROM to be below TO");
    return reach;
}

// In the order of `Mode`.
QStringList modeNames() {
    return {"composite", "mip", "minip", "average", "iso", "cinematic"};
}

QStringList modeTitles() {
    return {"Volume", "Maximum (MIP)", "Minimum (MinIP)", "Average", "Isosurface", "Cinematic"};
}

template <class Part> Setting<Project> slabModeSetting(Part part, Declaration as) {
    as.type = SettingType::Choice;
    as.choices = modeNames().mid(1, 3);
    as.row.title = "Slab shows";
    as.row.choiceTitles = modeTitles().mid(1, 3);
    return OfProject::member(
        part, as, [](Mode mode) { return modeNames()[static_cast<int>(mode)]; },
        [as](const QJsonValue& value) { return static_cast<Mode>(1 + choiceFrom(value.toString(), as.choices)); });
}

/// The angles are counted from the side, so a new side clears them.
Setting<Project> sideSetting() {
    const Declaration as{.name = "view",
                         .type = SettingType::Choice,
                         .choices = {"anterior", "posterior", "left", "right", "superior", "inferior"},
                         .help = "where the eye is: %1",
                         .otherwise = "three quarters, or face on if the volume is flat",
                         .decides = Chosen::Side,
                         .isViewpoint = true};
    return OfProject::derived(
        as, [as](const Project& project) { return Codec<Side>::write(project.views.camera.side, as); },
        [as](Project& project, const QJsonValue& value) {
            Camera& camera = project.views.camera;
            camera = {camera.target, camera.distance, Codec<Side>::read(value, as), 0, 0, camera.isOrthographic};
        });
}

// A keyframe, or a frame between two, may lack the layer that has its timepoint.
Setting<Project> timepointSetting() {
    return OfProject::derived(
        {.name = "timepoint", .type = SettingType::Integer, .help = "which to show, from 1", .isViewpoint = true},
        [](const Project& project) { return std::min(project.views.timepoint + 1, project.timepoints()); },
        [](Project& project, const QJsonValue& value) {
            project.views.timepoint =
                wholeNumberFromJson(value, {1, project.layers.empty() ? 1e9 : project.timepoints()}) - 1;
        });
}

Settings<Project> cameraSettings() {
    const QString framing = "what frames the picture";
    return {
        sideSetting(),
        OfProject::member(PART(views.camera.azimuthDegrees),
                          {.name = "azimuth",
                           .unit = Unit::Degrees,
                           .help = "move the eye to its right from that view, or from anterior",
                           .decides = Chosen::Angles,
                           .isViewpoint = true}),
        OfProject::member(PART(views.camera.elevationDegrees), {.name = "elevation",
                                                                .unit = Unit::Degrees,
                                                                .help = "then move it up",
                                                                .decides = Chosen::Angles,
                                                                .isViewpoint = true}),
        OfProject::member(PART(views.camera.tiltDegrees), {.name = "camera-tilt",
                                                           .unit = Unit::Degrees,
                                                           .help = "then turn it about the world's axes, in degrees",
                                                           .isViewpoint = true}),
        OfProject::member(
            PART(views.camera.isOrthographic),
            {.name = "ortho", .help = "parallel rays instead of a 30 degree perspective", .isViewpoint = true}),
        OfProject::member(PART(views.camera.target), {.name = "target",
                                                      .bounds = coordinates,
                                                      .unit = Unit::World,
                                                      .help = "the point that the eye looks at",
                                                      .otherwise = framing,
                                                      .decides = Chosen::Target,
                                                      .isViewpoint = true}),
        OfProject::member(PART(views.camera.distance), {.name = "distance",
                                                        .bounds = {1e-35, 1e40},
                                                        .unit = Unit::World,
                                                        .help = "from the eye to that point",
                                                        .otherwise = framing,
                                                        .decides = Chosen::Distance,
                                                        .isViewpoint = true})};
}

Settings<Project> renderingSettings() {
    const auto hasTime = [](const Project& project, const Layer&) { return project.timepoints() > 1; };
    return {OfProject::member(PART(rendering.stepInVoxels),
                              {.name = "step",
                               .bounds = {0.01, 100},
                               .unit = Unit::Voxels,
                               .help = "the distance between samples, in shortest voxel edges",
                               .row = {Section::Picture, "Step", {{0.1, 2}}, true}}),
            OfProject::member(PART(rendering.isShaded),
                              {.name = "shading",
                               .help = "composite, iso: light the colours; cinematic: give the medium surfaces",
                               .row = {Section::Light, "Shade Surfaces"}}),
            OfProject::member(PART(rendering.background),
                              {.name = "background",
                               .type = SettingType::Colour,
                               .help = "a colour's name, #RRGGBB or transparent",
                               .otherwise = "black"},
                              jsonOfVector<glm::vec4>, colourFromJson),
            timepointSetting(),
            OfProject::member(PART(world.secondsPerTimepoint),
                              {.name = "time-step",
                               .bounds = {0, 1e30},
                               .unit = Unit::Seconds,
                               .help = "between timepoints, for the time stamp; 0 counts them instead",
                               .otherwise = "what the file says",
                               .row = {.section = Section::Picture, .title = "Time step", .isShown = hasTime}})};
}

Settings<Project> cutSettings() {
    return {
        OfProject::member(PART(cuts.cropFrom),
                          {.name = "crop-from",
                           .bounds = {0, 1},
                           .help = "the crop box's first corner, in fractions of the first layer's axes"}),
        OfProject::member(PART(cuts.cropTo), {.name = "crop-to", .bounds = {0, 1}, .help = "its last corner"}),
        OfProject::member(
            PART(cuts.planes),
            {.name = "clip",
             .valueName = "PLANES",
             .help = "up to 6 planes as X,Y,Z,NX,NY,NZ, with ; between them; each removes what its normal points to"},
            jsonOfPlanes, planesFromJson),
        OfProject::member(PART(cuts.showData), {.name = "cut-data",
                                                .help = "show the slice on each cut face",
                                                .row = {Section::Cuts, "Show the slice on cut faces"}})};
}

Settings<Project> sliceSettings() {
    const auto isThick = [](const Project& project, const Layer&) { return project.views.slices.thickness > 0; };
    return {
        OfProject::member(PART(views.layout),
                          {.name = "layout",
                           .choices = {"3d", "axial", "coronal", "sagittal", "four", "curved", "unrolled"},
                           .help = "which views to show: %1",
                           .isViewpoint = true,
                           .row = {.choiceTitles = {"3D View", "Axial Slice", "Coronal Slice", "Sagittal Slice",
                                                    "All Four Views", "Curve, 3D and Unrolled", "Unrolled Surface"}}}),
        OfProject::member(PART(views.slices.crosshair), {.name = "crosshair",
                                                         .bounds = coordinates,
                                                         .unit = Unit::World,
                                                         .help = "where the slices meet",
                                                         .otherwise = "the middle voxel",
                                                         .decides = Chosen::Crosshair,
                                                         .isViewpoint = true,
                                                         .row = {Section::Slices, "Crosshair"}}),
        OfProject::member(PART(views.slices.centre), {.name = "slice-centre",
                                                      .bounds = coordinates,
                                                      .unit = Unit::World,
                                                      .help = "the point in the middle of the slices' pictures",
                                                      .isViewpoint = true}),
        OfProject::member(PART(views.slices.halfHeight), {.name = "slice-reach",
                                                          .bounds = {1e-35, 1e40},
                                                          .unit = Unit::World,
                                                          .help = "from there to their top edge",
                                                          .otherwise = "what shows all",
                                                          .isViewpoint = true}),
        OfProject::member(PART(views.slices.tiltDegrees), {.name = "slice-tilt",
                                                           .unit = Unit::Degrees,
                                                           .help = "turn the slices about the world's axes, in degrees",
                                                           .row = {Section::Slices, "Tilt"}}),
        OfProject::member(PART(views.slices.thickness), {.name = "slab",
                                                         .bounds = {0, 1e30},
                                                         .unit = Unit::World,
                                                         .help = "the slices' thickness",
                                                         .row = {Section::Slices, "Thickness", {{0, 0.5}}}}),
        slabModeSetting(PART(views.slices.slabMode), {.name = "slab-mode",
                                                      .help = "what a thick slice shows: %1",
                                                      .row = {.section = Section::Slices, .isShown = isThick}})};
}

Settings<Project> curveSettings() {
    const auto isThick = [](const Project& project, const Layer&) { return project.views.curved.thickness > 0; };
    return {
        OfProject::member(PART(views.curved.sweep.points),
                          {.name = "curve",
                           .valueName = "POINTS",
                           .help = "X,Y,Z with ; between points: a smooth curve through them is swept into a surface",
                           .decides = Chosen::Curve},
                          jsonOfCurve, curveFromJson),
        OfProject::member(
            PART(views.curved.sweep.direction),
            {.name = "curve-direction", .valueName = "X,Y,Z", .help = "along which it is swept", .otherwise = "0,0,1"},
            jsonOfVector<glm::dvec3>, directionFromJson),
        OfProject::member(PART(views.curved.sweep.reach),
                          {.name = "curve-reach",
                           .valueName = "FROM,TO",
                           .bounds = coordinates,
                           .unit = Unit::World,
                           .help = "how far",
                           .otherwise = "through the first layer",
                           .decides = Chosen::CurveReach},
                          jsonOfVector<glm::dvec2>, reachFromJson),
        OfProject::member(PART(views.curved.thickness), {.name = "curve-slab",
                                                         .bounds = {0, 1e30},
                                                         .unit = Unit::World,
                                                         .help = "the unrolled surface's thickness",
                                                         .row = {Section::Curve, "Thickness", {{0, 0.5}}}}),
        slabModeSetting(PART(views.curved.slabMode), {.name = "curve-slab-mode",
                                                      .help = "what it then shows: %1",
                                                      .row = {.section = Section::Curve, .isShown = isThick}}),
        OfProject::member(PART(views.curved.zoom), {.name = "curve-zoom",
                                                    .valueName = "Z",
                                                    .bounds = {0.01, 1000},
                                                    .help = "at 1 it fits its view",
                                                    .isViewpoint = true}),
        OfProject::member(PART(views.curved.centre),
                          {.name = "curve-centre",
                           .valueName = "X,Y",
                           .bounds = coordinates,
                           .unit = Unit::World,
                           .help = "what shows in that view's middle, to the right and up from its own",
                           .isViewpoint = true})};
}

} // namespace

const Settings<Project>& overlaySettings() {
    static const Settings<Project> all{
        OfProject::member(PART(annotations.overlays.scaleBar),
                          {.name = "scale-bar", .help = "show a scale bar", .row = {Section::Picture, "Scale Bar"}}),
        OfProject::member(PART(annotations.overlays.colourBar),
                          {.name = "colour-bar",
                           .help = "show the first visible layer's colours and values",
                           .row = {Section::Picture, "Colour Bar"}}),
        OfProject::member(PART(annotations.overlays.orientation),
                          {.name = "orientation",
                           .help = "show an orientation cube, and letters at the slices' edges",
                           .row = {Section::Picture, "Orientation"}}),
        OfProject::member(
            PART(annotations.overlays.crosshair),
            {.name = "show-crosshair", .help = "draw the crosshair on slices", .row = {Section::Picture, "Crosshair"}}),
        OfProject::member(PART(annotations.overlays.layerNames), {.name = "layer-names",
                                                                  .help = "show the names of the layers and channels",
                                                                  .row = {Section::Picture, "Layer Names"}}),
        OfProject::member(PART(annotations.overlays.timeStamp),
                          {.name = "time-stamp", .help = "show the time", .row = {Section::Picture, "Time Stamp"}})};
    return all;
}

const Settings<Project>& viewSettings() {
    static const Settings<Project> all = joined<Project>(
        {{OfProject::member(PART(rendering.mode),
                            {.name = "mode",
                             .choices = modeNames(),
                             .help = "%1",
                             .forKind = &valuesKind,
                             .impliesKind = true,
                             .row = {.section = Section::Appearance, .title = "Mode", .choiceTitles = modeTitles()}})},
         cameraSettings(),
         renderingSettings(),
         cutSettings(),
         sliceSettings(),
         curveSettings(),
         {OfProject::member(
             PART(annotations.measures),
             {.name = "measures",
              .valueName = "POINTS",
              .help = "two points X,Y,Z,X,Y,Z for a distance or three for an angle, with ; between measures"},
             jsonOfMeasures, measuresFromJson)},
         overlaySettings()});
    return all;
}

const Settings<Project>& projectSettings() {
    static const Settings<Project> all = joined({viewSettings(), lightSettings()});
    return all;
}

QStringList choiceTitlesOf(const QString& name) {
    return findSetting(projectSettings(), name)->row.choiceTitles;
}

Project withoutViewpoint(Project project) {
    for (const Setting<Project>& setting : projectSettings())
        if (setting.isViewpoint) setting.set(project, setting.defaultValue);
    return project;
}

} // namespace voxray
