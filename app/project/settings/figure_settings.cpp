#include "app/project/settings/figure_settings.hpp"

#include "app/project/settings/declare.hpp"

namespace voxray {
namespace {

using OfProject = Declare<Project>;

Setting<Project> mosaicPlaneSetting() {
    const Declaration as{.name = "mosaic-plane",
                         .type = SettingType::Choice,
                         .choices = {"axial", "coronal", "sagittal"},
                         .help = "of a mosaic's slices: %1; or xy, xz, yz"};
    return takingAxisNames(OfProject::member(
        PART(views.mosaic.plane), as, [as](Pane plane) { return as.choices[static_cast<int>(plane) - 1]; },
        [as](const QJsonValue& value) { return static_cast<Pane>(1 + choiceFrom(value.toString(), as.choices)); }));
}

void setDurations(Project& project, const QJsonValue& value) {
    const QJsonArray listed = value.isArray() ? value.toArray() : QJsonArray({value});
    const auto count = static_cast<std::size_t>(listed.size());
    const std::vector<double> seconds =
        numbersFromJson(listed, static_cast<int>(count), {leastKeyframeSeconds, mostKeyframeSeconds});
    if (project.layers.empty()) return;
    if (project.keyframes.size() < 2) throw UsageError("expected a scene with two keyframes or more");
    const std::size_t moves = project.keyframes.size() - 1;
    if (count != 1 && count != moves)
        throw UsageError(QString("expected one number, or one for each of the %1 moves between keyframes").arg(moves));
    for (std::size_t move = 0; move < moves; ++move) project.keyframes[move].seconds = seconds[move % count];
}

} // namespace

Setting<Project> takingAxisNames(Setting<Project> setting) {
    setting.parse = [](const QString& text) {
        static const QMap<QString, QString> planes{{"xy", "axial"}, {"xz", "coronal"}, {"yz", "sagittal"}};
        return QJsonValue(planes.value(text.trimmed().toLower(), text.trimmed()));
    };
    return setting;
}

Settings<Project> figureSettings() {
    return {
        mosaicPlaneSetting(),
        OfProject::member(PART(views.mosaic.count),
                          {.name = "mosaic-slices", .bounds = {1, 60}, .help = "how many", .row = {.title = "Slices"}}),
        OfProject::member(PART(views.mosaic.columns), {.name = "mosaic-columns",
                                                       .bounds = {1, 60},
                                                       .help = "how many in a row",
                                                       .otherwise = "what makes them largest"}),
        OfProject::member(PART(views.mosaic.span),
                          {.name = "mosaic-span",
                           .valueName = "FROM,TO",
                           .bounds = coordinates,
                           .unit = Unit::World,
                           .help = "the first and the last slice's coordinate across the plane",
                           .otherwise = "over the content"}),
        OfProject::member(PART(views.mosaic.has3d),
                          {.name = "mosaic-3d", .help = "add the 3D view to it", .row = {.title = "3D View"}}),
        OfProject::member(
            PART(views.comparison.split),
            {.name = "split",
             .choices = {"none", "channels", "side-by-side", "checkerboard", "swipe"},
             .help = "keep the visible layers apart: %1",
             .isViewpoint = true,
             .row = {.title = "Layers",
                     .choiceTitles = {"Together", "Split Channels", "Side by Side", "Checkerboard", "Swipe"}}}),
        OfProject::member(PART(views.comparison.hasGreyChannels),
                          {.name = "grey-channels",
                           .help = "show split channels in grey, and only their merge in colour",
                           .row = {.title = "Single Channels in Grey"}}),
        OfProject::member(PART(views.comparison.checkers), {.name = "checkers",
                                                            .bounds = {2, 64},
                                                            .help = "squares down a checkerboard",
                                                            .isViewpoint = true,
                                                            .row = {.title = "Squares"}}),
        OfProject::member(PART(views.comparison.swipe), {.name = "swipe",
                                                         .bounds = {0, 1},
                                                         .help = "where a swipe's edge is, from the left",
                                                         .isViewpoint = true,
                                                         .row = {.title = "Edge", .slider = {{0, 1}}}}),
        OfProject::derived({.name = "durations",
                            .valueName = "SECONDS",
                            .help = "from each keyframe to the next, with commas between, or one for all",
                            .otherwise = "the scene's, or 2"},
                           {}, setDurations)};
}

} // namespace voxray
