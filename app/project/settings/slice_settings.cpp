#include "app/project/settings/declare.hpp"
#include "app/project/settings/figure_settings.hpp"
#include "app/project/settings/project_settings.hpp"
#include "app/project/slice_planes.hpp"

namespace voxray {
namespace {

using OfProject = Declare<Project>;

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

template <class Part> Setting<Project> slabModeSetting(Part part, Declaration as) {
    as.type = SettingType::Choice;
    as.choices = modeNames().mid(1, 3);
    as.row.title = "Slab shows";
    as.row.choiceTitles = modeTitles().mid(1, 3);
    return OfProject::member(
        part, as, [](Mode mode) { return modeNames()[static_cast<int>(mode)]; },
        [as](const QJsonValue& value) { return static_cast<Mode>(1 + choiceFrom(value.toString(), as.choices)); });
}

} // namespace

Settings<Project> sliceSettings() {
    const auto isThick = [](const Project& project, const Layer&) { return project.views.slices.thickness > 0; };
    const auto isOblique = [](const Project& project, const Layer&) {
        return acquiredAxesOf(anchorOf(project).field()->volume.info) != glm::dmat3(1);
    };
    const auto hasSides = [](const Project& project, const Layer&) {
        return project.world.hasOrientation || project.views.slices.areNeurological;
    };
    const Settings<Project> own{
        takingAxisNames(OfProject::member(PART(views.layout), {.name = "layout",
                                                               .choices = {"3d", "axial", "coronal", "sagittal", "four",
                                                                           "curved", "unrolled", "mosaic"},
                                                               .help = "which views to show: %1; or xy, xz, yz",
                                                               .isViewpoint = true,
                                                               .row = {.choiceTitles = layoutTitles(true)}})),
        OfProject::member(PART(views.slices.areAsAcquired),
                          {.name = "slice-axes",
                           .choices = {"world", "acquired"},
                           .help = "along which the slices lie: %1",
                           .otherwise = "acquired, but world if a tilt or a curve is given",
                           .isViewpoint = true,
                           .row = {.section = Section::Slices,
                                   .title = "Planes",
                                   .choiceTitles = {"World's Axes", "As Acquired"},
                                   .isShown = isOblique}}),
        OfProject::member(
            PART(views.slices.areNeurological),
            {.name = "sides",
             .choices = {"radiological", "neurological"},
             .help = "radiological has the patient's left on the right of a slice, and neurological on the left",
             .isViewpoint = true,
             .row = {.section = Section::Slices,
                     .title = "Sides",
                     .choiceTitles = {"Radiological (R at left)", "Neurological (L at left)"},
                     .isShown = hasSides}}),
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
    return joined({own, figureSettings(), overlayStyleSettings()});
}

Settings<Project> curveSettings() {
    const auto isThick = [](const Project& project, const Layer&) { return project.views.curved.thickness > 0; };
    return {
        OfProject::member(PART(views.curved.sweep.points),
                          {.name = "curve",
                           .valueName = "POINTS",
                           .help = "X,Y,Z with ; between points: a smooth curve through them is swept into a surface",
                           .decides = Chosen::Curve,
                           .isInWorldAxes = true},
                          jsonOfCurve, curveFromJson),
        OfProject::member(PART(views.curved.sweep.direction),
                          {.name = "curve-direction",
                           .valueName = "X,Y,Z",
                           .help = "along which it is swept",
                           .otherwise = "0,0,1",
                           .isInWorldAxes = true},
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

} // namespace voxray
