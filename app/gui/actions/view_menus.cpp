#include "app/gui/actions/action_table.hpp"
#include "app/gui/activities/exporter.hpp"
#include "app/gui/activities/player.hpp"
#include "app/gui/panels/timeline.hpp"
#include "app/gui/views/navigation.hpp"
#include "app/gui/views/view_grid.hpp"
#include "app/gui/widgets/extent.hpp"
#include "app/project/defaults/framing.hpp"
#include "app/project/keyframes.hpp"
#include "app/project/settings/project_settings.hpp"
#include "app/project/slice_planes.hpp"

#include <QMainWindow>

namespace voxray {
namespace {

/// With its other title, for data that has no anatomy.
ActionEntry titledWithoutAnatomy(ActionEntry entry, const ActionTitle& title) {
    entry.title = [title, usual = ActionTitle{entry.text, entry.id}](const Project& project) {
        return project.world.hasOrientation ? usual : title;
    };
    return entry;
}

ActionEntry inToolBarMenu(ActionEntry entry, const ActionTitle& menu) {
    entry.toolBarMenu = menu;
    return entry;
}

/// Of the slice that is being looked at, whole. A second use leads back.
void toggleMosaic(Project& project, Pane slice) {
    Views& views = project.views;
    if (views.layout == Layout::Mosaic) {
        views.layout = views.mosaic.has3d ? Layout::Four : static_cast<Layout>(views.mosaic.plane);
        return;
    }
    if (showsPane(project, slice) && std::exchange(views.mosaic.plane, slice) != slice) views.mosaic.span.reset();
    views.layout = Layout::Mosaic;
    const Slices framed = framingSlices(project);
    views.slices.centre = framed.centre;
    views.slices.halfHeight = framed.halfHeight;
}

/// Slices that were framed whole stay so.
void toggleAcquiredPlanes(Project& project) {
    Slices& slices = project.views.slices;
    const bool wasWhole = slices.halfHeight == framingSlices(project).halfHeight;
    slices.areAsAcquired ^= true;
    slices.tiltDegrees = {};
    slices.crosshair = onAcquiredSlice(project, slices.crosshair);
    if (wasWhole) slices.halfHeight = framingSlices(project).halfHeight;
}

} // namespace

ActionEntries ActionTable::figures() const {
    const auto toggleSplit = [&](const char* id, const QString& shortcut, Split split) {
        const auto isOn = [=](const Project& project) { return project.views.comparison.split == split; };
        return edit(id, choiceTitlesOf("split")[static_cast<int>(split)], shortcut, 0,
                    [=](Project& project) { project.views.comparison.split = isOn(project) ? Split::None : split; })
            .checkedIf(isOn)
            .enabledIf([=](const Project& project) { return project.layers.size() > 1 || isOn(project); });
    };
    const auto isMosaic = [](const Project& project) { return project.views.layout == Layout::Mosaic; };
    const auto isMosaicWith3d = [=](const Project& project) { return isMosaic(project) && project.views.mosaic.has3d; };
    const ViewGrid* const views = &to.views;
    ActionEntries entries{edit("mosaic", choiceTitlesOf("layout").back(), "8", StartsGroup,
                               [=](Project& project) { toggleMosaic(project, views->activeSlice()); })
                              .checkedIf(isMosaic),
                          edit("mosaicWith3d", tr("Mosaic with the 3D View"), "Ctrl+8", 0,
                               [=](Project& project) {
                                   project.views.mosaic.has3d = !isMosaicWith3d(project);
                                   if (!isMosaic(project)) toggleMosaic(project, views->activeSlice());
                               })
                              .checkedIf(isMosaicWith3d),
                          toggleSplit("splitChannels", "9", Split::Channels),
                          toggleSplit("sideBySide", "0", Split::SideBySide),
                          toggleSplit("checkerboard", "Shift+B", Split::Checkerboard),
                          toggleSplit("swipeLayers", "Shift+W", Split::Swipe)};
    for (ActionEntry& entry : entries) entry.toolBarMenu = {tr("Mosaic and Comparisons"), "figures"};
    entries.push_back(edit("acquiredPlanes", tr("Slices as Acquired"), "", StartsGroup, toggleAcquiredPlanes)
                          .checkedIf([](const Project& project) { return project.views.slices.areAsAcquired; }));
    entries.push_back(edit("neurological", tr("Neurological Sides"), "", 0, [](Project& project) {
                          project.views.slices.areNeurological ^= true;
                      }).checkedIf([](const Project& project) {
                            return project.views.slices.areNeurological;
                        }).enabledIf([](const Project& project) {
        return project.world.hasOrientation || project.views.slices.areNeurological;
    }));
    return entries;
}

ActionEntries ActionTable::view() const {
    ActionEntries entries;
    const QStringList layoutIds{"view3d", "axial", "coronal", "sagittal", "four", "curved", "unrolled"},
        modeIds{"composite", "mip", "minip", "average", "iso"};
    for (int index = 0; index < layoutIds.size(); ++index) {
        const auto layout = static_cast<Layout>(index);
        entries.push_back(edit(layoutIds[index], choiceTitlesOf("layout")[index], QString::number(index + 1),
                               (layout <= Layout::Four ? InToolBar : 0) | (index == 0 ? StartsGroup : 0),
                               [=](Project& project) { project.views.layout = layout; })
                              .checkedIf([=](const Project& project) { return project.views.layout == layout; }));
    }
    for (int index = 1; const QString& plane : planeTitles(false)) {
        entries[index] = titledWithoutAnatomy(entries[index], {layoutTitles(false)[index], plane.toLower()});
        ++index;
    }
    std::ranges::move(figures(), std::back_inserter(entries));
    for (int index = 0; index < modeIds.size(); ++index) {
        const auto mode = static_cast<Mode>(index);
        entries.push_back(edit(modeIds[index], choiceTitlesOf("mode")[index], QString("Ctrl+%1").arg(index + 1),
                               index == 0 ? StartsGroup : 0, [=](Project& project) { project.rendering.mode = mode; })
                              .checkedIf([=](const Project& project) { return project.rendering.mode == mode; }));
    }
    // It is also the one mode in the tool bar, where a second click must lead back.
    entries.push_back(edit("cinematic", choiceTitlesOf("mode").back(), "Ctrl+6", InToolBar, [=](Project& project) {
                          project.rendering.mode = isCinematicMode(project) ? Mode::Composite : Mode::Cinematic;
                          show3d(project);
                      }).checkedIf(isCinematicMode));
    for (const Declaration& overlay : overlaySettings())
        entries.push_back(toggle(overlay.name, overlay.row.title, overlay.name == "colour-bar" ? "Shift+C" : "",
                                 &overlay == overlaySettings().data() ? StartsGroup : 0));
    const auto sidebar = [to = to] { return to.window.findChild<QWidget*>("sidebar"); };
    entries.push_back({"showSidebar", tr("Sidebar"), "F9", StartsGroup | NeedsNoVolume,
                       [=] { sidebar()->setHidden(!sidebar()->isHidden()); }});
    return entries;
}

ActionEntries ActionTable::camera() const {
    const ViewGrid* const views = &to.views;
    const auto side = [&](const char* id, const QString& text, const QString& axis, Side chosen, int flags = 0) {
        const ActionEntry entry = edit(id, text, QString(id).left(1).toUpper(), flags, [=](Project& project) {
            lookFrom(project, {.side = chosen}, widthOverHeightOf(*views));
            show3d(project);
        });
        return inToolBarMenu(titledWithoutAnatomy(entry, {tr("From %1").arg(axis)}), {tr("Look From"), "sides"});
    };
    const auto turn = [](double right, double up) {
        return [=](Project& project) { project.views.camera = turned(project.views.camera, {right, up}); };
    };
    const auto zoom = [=](double factor) {
        return [=](Project& project) { zoomPane(project, views->activePane(), widthOverHeightOf(*views), factor); };
    };
    const auto step = [=](int steps) {
        return [=](Project& project) { stepSlice(project, views->activeSlice(), steps); };
    };
    const auto reset = [=](Project& project) {
        lookFrom(project, openingView(gridOf(project)), widthOverHeightOf(*views));
        project.views.slices = framingSlices(project);
        project.views.curved.zoom = 1;
        project.views.curved.centre = {0, 0};
    };
    return {edit("reset", tr("Rese&t View"), "Home", InToolBar | StartsGroup, reset),
            edit("orthographic", tr("&Orthographic"), "O", InToolBar,
                 [](Project& project) { project.views.camera.isOrthographic ^= true; })
                .checkedIf([](const Project& project) { return project.views.camera.isOrthographic; }),
            side("anterior", tr("&Anterior"), "−Y", Side::Anterior, StartsGroup),
            side("posterior", tr("&Posterior"), "+Y", Side::Posterior),
            side("left", tr("&Left"), "+X", Side::Left),
            side("right", tr("&Right"), "−X", Side::Right),
            side("superior", tr("&Superior"), "+Z", Side::Superior),
            side("inferior", tr("&Inferior"), "−Z", Side::Inferior),
            edit("zoomIn", tr("Zoom In"), "+; =", StartsGroup | Repeats, zoom(1.25)),
            edit("zoomOut", tr("Zoom Out"), "-", Repeats, zoom(0.8)),
            edit("turnLeft", tr("Turn Left"), "Alt+Left", Repeats, turn(-15, 0)),
            edit("turnRight", tr("Turn Right"), "Alt+Right", Repeats, turn(15, 0)),
            edit("turnUp", tr("Turn Up"), "Alt+Up", Repeats, turn(0, 15)),
            edit("turnDown", tr("Turn Down"), "Alt+Down", Repeats, turn(0, -15)),
            edit("nextSlice", tr("Next Slice"), "PgDown", StartsGroup | Repeats, step(1)),
            edit("previousSlice", tr("Previous Slice"), "PgUp", Repeats, step(-1))};
}

ActionEntries ActionTable::movie() const {
    const auto hasTime = [](const Project& project) { return project.timepoints() > 1; };
    const auto step = [](int steps) {
        return [=](Project& project) {
            project.views.timepoint = (project.views.timepoint + project.timepoints() + steps) % project.timepoints();
        };
    };
    return {
        ActionEntry{"play", tr("&Play"), "Space", 0, [to = to] { to.player.play(!to.player.isPlaying()); }}
            .checkedIf([to = to](const Project&) { return to.player.isPlaying(); })
            .enabledIf(hasTime),
        edit("nextTimepoint", tr("&Next Timepoint"), ".", Repeats, step(1)).enabledIf(hasTime),
        edit("previousTimepoint", tr("Pre&vious Timepoint"), ",", Repeats, step(-1)).enabledIf(hasTime),
        edit("addKeyframe", tr("Add &Keyframe"), "K", StartsGroup,
             [](Project& project) { addKeyframe(project.keyframes, project); })
            .enabledIf([](const Project& project) { return project.keyframes.size() < maxKeyframes; }),
        ActionEntry{"previewKeyframes", tr("Previe&w the Keyframes"), "Shift+K", 0,
                    [to = to] {
                        auto* timeline = to.window.findChild<Timeline*>();
                        timeline->play(!timeline->isPlaying());
                    }}
            .enabledIf([](const Project& project) { return project.keyframes.size() > 1; }),
        edit("removeKeyframes", tr("&Remove All Keyframes"), "", 0, [](Project& project) { project.keyframes.clear(); })
            .enabledIf([](const Project& project) { return !project.keyframes.empty(); }),
        {"exportMovie", tr("&Export Movie…"), "Ctrl+Shift+E", StartsGroup, [to = to] { to.exporter.ask(true); }}};
}

} // namespace voxray
