#include "app/project/layers/values.hpp"
#include "app/project/settings/declare.hpp"
#include "app/project/settings/project_settings.hpp"

namespace voxray {
namespace {

using OfProject = Declare<Project>;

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

Setting<Project> anchorSetting() {
    return OfProject::derived(
        {.name = "grid-layer",
         .type = SettingType::Integer,
         .valueName = "LAYER",
         .help = "whose grid the slices and the crop box follow"},
        [](const Project& project) {
            const auto anchor = std::ranges::find(project.layers, project.world.anchor, &Layer::id);
            return static_cast<int>(anchor - project.layers.begin()) + 1;
        },
        [](Project& project, const QJsonValue& value) {
            const auto most = static_cast<double>(project.layers.empty() ? maxLayers : project.layers.size());
            const int index = wholeNumberFromJson(value, {1, most}) - 1;
            if (project.layers.empty() || project.layers[index].id == project.world.anchor) return;
            const std::string unit = project.world.unit;
            anchorWorld(project, project.layers[index]);
            // Its voxels were scaled to the world's unit, which they then keep.
            if (project.layers[index].placement.scale != 1) project.world.unit = unit;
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
            OfProject::member(PART(rendering.hasSilhouettes),
                              {.name = "silhouettes",
                               .help = "composite, iso: draw dark lines where one surface passes before another",
                               .row = {Section::Light, "Silhouettes"}}),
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
                           .help = "the crop box's first corner, in fractions of the grid's axes"}),
        OfProject::member(PART(cuts.cropTo), {.name = "crop-to", .bounds = {0, 1}, .help = "its last corner"}),
        OfProject::member(
            PART(cuts.planes),
            {.name = "clip",
             .valueName = "PLANES",
             .help = "up to 6 planes as X,Y,Z,NX,NY,NZ, with ; between them; each removes what its normal points to",
             .isInWorldAxes = true},
            jsonOfPlanes, planesFromJson),
        OfProject::member(PART(cuts.showData), {.name = "cut-data",
                                                .help = "show the slice on each cut face",
                                                .row = {Section::Cuts, "Show the slice on cut faces"}})};
}

} // namespace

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

QStringList modeNames() {
    return {"composite", "mip", "minip", "average", "iso", "cinematic"};
}

QStringList modeTitles() {
    return {"Volume", "Maximum (MIP)", "Minimum (MinIP)", "Average", "Isosurface", "Cinematic"};
}

const Settings<Project>& viewSettings() {
    static const Settings<Project> all =
        joined<Project>({{anchorSetting(), OfProject::member(PART(rendering.mode),
                                                             {.name = "mode",
                                                              .choices = modeNames(),
                                                              .help = "%1",
                                                              .forKind = &valuesKind,
                                                              .impliesKind = true,
                                                              .row = {.title = "Mode", .choiceTitles = modeTitles()}})},
                         cameraSettings(),
                         renderingSettings(),
                         cutSettings(),
                         sliceSettings(),
                         curveSettings(),
                         measureSettings(),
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
