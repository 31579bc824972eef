#include "app/gui/actions/action_table.hpp"

#include "app/gui/activities/calculations.hpp"
#include "app/gui/activities/exporter.hpp"
#include "app/gui/activities/opener.hpp"
#include "app/gui/activities/player.hpp"
#include "app/gui/activities/presets.hpp"
#include "app/gui/activities/scanning.hpp"
#include "app/gui/activities/scene_saver.hpp"
#include "app/gui/activities/volume_saver.hpp"
#include "app/gui/dialogs/dialog_parts.hpp"
#include "app/gui/dialogs/help_dialogs.hpp"
#include "app/gui/dialogs/spacing_dialog.hpp"
#include "app/gui/dialogs/statistics_dialog.hpp"
#include "app/gui/panels/sidebar.hpp"
#include "app/gui/views/curve_editing.hpp"
#include "app/gui/views/navigation.hpp"
#include "app/gui/views/view_grid.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/gui/widgets/extent.hpp"
#include "app/project/cleaning/cleaning.hpp"
#include "app/project/defaults/framing.hpp"
#include "app/project/keyframes.hpp"
#include "app/project/settings/project_settings.hpp"
#include "app/project/sources/source_edits.hpp"

#include <QCoreApplication>
#include <QInputDialog>
#include <QLineEdit>
#include <QMainWindow>

namespace voxray {
namespace {

using Entries = std::vector<ActionEntry>;
using ProjectChange = std::function<void(Project&)>;

bool isCinematicMode(const Project& project) {
    return project.rendering.mode == Mode::Cinematic;
}

class ActionTable {
    Q_DECLARE_TR_FUNCTIONS(Actions)

public:
    explicit ActionTable(const ActionTargets& targets) : to(targets) {}

    std::vector<MenuEntry> menus() const {
        std::vector<MenuEntry> all{{"file", tr("&File"), file()},    {"edit", tr("&Edit"), history()},
                                   {"view", tr("&View"), view()},    {"camera", tr("&Camera"), camera()},
                                   {"light", tr("L&ight"), light()}, {"layer", tr("&Layer"), layer()},
                                   {"tools", tr("&Tools"), tools()}, {"compute", tr("C&ompute"), compute()},
                                   {"movie", tr("&Movie"), movie()}, {"help", tr("&Help"), help()}};
        for (const ToolKind& kind : toolKinds()) {
            Entries& entries = std::ranges::find(all, kind.menu, &MenuEntry::id)->actions;
            entries.insert(std::ranges::find(entries, kind.before, &ActionEntry::id), tool(kind));
        }
        return all;
    }

private:
    /// An action that changes the project, and gives the step its name.
    ActionEntry edit(const QString& id, const QString& text, const QString& shortcut, int flags,
                     const ProjectChange& change) const {
        const QString name = QString(text).remove('&');
        if ((flags & Repeats) != 0)
            return {id, text, shortcut, flags, [change, run = Transaction(to.document, name)] { run.edit(change); }};
        return {id, text, shortcut, flags, [=, to = to] { to.document.edit(name, change); }};
    }

    /// An action that turns one of the project's switches.
    ActionEntry toggle(const QString& name, const QString& text, const QString& shortcut = {}, int flags = 0) const {
        const Setting<Project>* const setting = findSetting(projectSettings(), name);
        const auto isOn = [=](const Project& project) { return setting->get(project).toBool(); };
        return edit(objectNameOf(name), text, shortcut, flags,
                    [=](Project& project) { setting->set(project, !isOn(project)); })
            .checkedIf(isOn);
    }

    /// An action that takes a tool up, or puts it down again.
    ActionEntry tool(const ToolKind& kind) const {
        const auto takeOrPutDown = [kind, to = to] {
            if (to.toolbox.holds(kind)) return to.toolbox.putDown();
            if (kind.prepare)
                to.document.edit(tr("Layout"),
                                 [&](Project& project) { kind.prepare(project, to.views.activeSlice()); });
            if (kind.section != nullptr) to.window.findChild<Sidebar*>()->reveal(kind.section);
            to.toolbox.take(kind);
        };
        return {kind.id,       kind.text,     kind.shortcut,
                kind.flags,    takeOrPutDown, [kind, to = to](const Project&) { return to.toolbox.holds(kind); },
                kind.isEnabled};
    }

    ProjectTest selectionHasValues() const {
        return [to = to](const Project&) { return to.document.layer()->kind().holdsAmounts; };
    }

    Entries file() const {
        return {
            {"open", tr("&Open…"), "Ctrl+O", InToolBar | NeedsNoVolume,
             [to = to] { to.opener.askForFiles(Opener::Intent::New); }},
            {"openFolder", tr("Open &Folder…"), "Ctrl+Shift+O", NeedsNoVolume, [to = to] { to.opener.askForFolder(); }},
            {"sample", tr("Open S&ample"), "", NeedsNoVolume, [to = to] { to.opener.open({}); }},
            {"reconstructScan", tr("Reconstruct a &CT Scan…"), "", StartsGroup | NeedsNoVolume,
             [to = to] { to.scanning.askForProjections(); }},
            ActionEntry{"simulateScan", tr("Si&mulate a CT Scan…"), "", 0, [to = to] { to.scanning.askToSimulate(); }}
                .enabledIf(selectionHasValues()),
            {"saveScene", tr("&Save Scene"), "Ctrl+S", InToolBar | StartsGroup,
             [to = to] { saveDocument(to.document, to.window); }},
            {"saveSceneAs", tr("Save Sce&ne As…"), "Ctrl+Shift+S", 0,
             [to = to] { saveDocumentAs(to.document, to.window); }},
            {"saveVolume", tr("Save &Volume As…"), "", 0, [to = to] { to.saver.ask(); }},
            {"export", tr("&Export Picture…"), "Ctrl+E", InToolBar, [to = to] { to.exporter.ask(false); }},
            {"quit", tr("&Quit"), "Ctrl+Q", StartsGroup | NeedsNoVolume, [to = to] { to.window.close(); }}};
    }

    Entries history() const {
        return {ActionEntry{"undo", tr("&Undo"), "Ctrl+Z", InToolBar | StartsGroup, [to = to] { to.document.undo(); }}
                    .enabledIf([to = to](const Project&) { return !to.document.undoName().isEmpty(); }),
                ActionEntry{"redo", tr("&Redo"), "Ctrl+Shift+Z; Ctrl+Y", InToolBar, [to = to] { to.document.redo(); }}
                    .enabledIf([to = to](const Project&) { return !to.document.redoName().isEmpty(); }),
                {"copy", tr("&Copy Picture"), "Ctrl+C", StartsGroup, [to = to] { to.exporter.copy(); }}};
    }

    Entries view() const {
        Entries entries;
        const QStringList layoutIds{"view3d", "axial", "coronal", "sagittal", "four", "curved", "unrolled"},
            modeIds{"composite", "mip", "minip", "average", "iso"};
        for (int index = 0; index < layoutIds.size(); ++index) {
            const auto layout = static_cast<Layout>(index);
            entries.push_back(edit(layoutIds[index], choiceTitlesOf("layout")[index], QString::number(index + 1),
                                   (layout <= Layout::Four ? InToolBar : 0) | (index == 0 ? StartsGroup : 0),
                                   [=](Project& project) { project.views.layout = layout; })
                                  .checkedIf([=](const Project& project) { return project.views.layout == layout; }));
        }
        for (int index = 0; index < modeIds.size(); ++index) {
            const auto mode = static_cast<Mode>(index);
            entries.push_back(edit(modeIds[index], choiceTitlesOf("mode")[index], QString("Ctrl+%1").arg(index + 1),
                                   index == 0 ? StartsGroup : 0,
                                   [=](Project& project) { project.rendering.mode = mode; })
                                  .checkedIf([=](const Project& project) { return project.rendering.mode == mode; }));
        }
        // It is also the one mode in the tool bar, where a second click must lead back.
        entries.push_back(edit("cinematic", choiceTitlesOf("mode").back(), "Ctrl+6", InToolBar, [=](Project& project) {
                              project.rendering.mode = isCinematicMode(project) ? Mode::Composite : Mode::Cinematic;
                              show3d(project);
                          }).checkedIf(isCinematicMode));
        for (const Declaration& overlay : overlaySettings())
            entries.push_back(
                toggle(overlay.name, overlay.row.title, "", &overlay == overlaySettings().data() ? StartsGroup : 0));
        const auto sidebar = [to = to] { return to.window.findChild<QWidget*>("sidebar"); };
        entries.push_back({"showSidebar", tr("Sidebar"), "F9", StartsGroup | NeedsNoVolume,
                           [=] { sidebar()->setHidden(!sidebar()->isHidden()); }});
        return entries;
    }

    Entries camera() const {
        const ViewGrid* const views = &to.views;
        const auto side = [&](const char* id, const QString& text, Side chosen, int flags = 0) {
            return edit(id, text, QString(id).left(1).toUpper(), flags | InToolBar, [=](Project& project) {
                lookFrom(project, {.side = chosen}, widthOverHeightOf(*views));
                show3d(project);
            });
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
                side("anterior", tr("&Anterior"), Side::Anterior, StartsGroup),
                side("posterior", tr("&Posterior"), Side::Posterior),
                side("left", tr("&Left"), Side::Left),
                side("right", tr("&Right"), Side::Right),
                side("superior", tr("&Superior"), Side::Superior),
                side("inferior", tr("&Inferior"), Side::Inferior),
                edit("zoomIn", tr("Zoom In"), "+; =", StartsGroup | Repeats, zoom(1.25)),
                edit("zoomOut", tr("Zoom Out"), "-", Repeats, zoom(0.8)),
                edit("turnLeft", tr("Turn Left"), "Alt+Left", Repeats, turn(-15, 0)),
                edit("turnRight", tr("Turn Right"), "Alt+Right", Repeats, turn(15, 0)),
                edit("turnUp", tr("Turn Up"), "Alt+Up", Repeats, turn(0, 15)),
                edit("turnDown", tr("Turn Down"), "Alt+Down", Repeats, turn(0, -15)),
                edit("nextSlice", tr("Next Slice"), "PgDown", StartsGroup | Repeats, step(1)),
                edit("previousSlice", tr("Previous Slice"), "PgUp", Repeats, step(-1))};
    }

    Entries light() const {
        const auto shade = [&](const QString& name, const QString& text, const QString& shortcut) {
            ActionEntry entry = toggle(name, text, shortcut);
            entry.isChecked = [isOn = entry.isChecked](const Project& project) {
                return isOn(project) || isCinematicMode(project);
            };
            entry.isEnabled = [isOffered = findSetting(projectSettings(), name)->row.isShown](const Project& project) {
                return isOffered(project, {});
            };
            return entry;
        };
        Entries entries{toggle("shading", tr("Shade Sur&faces")), shade("shadows", tr("&Shadows"), "Shift+S"),
                        shade("occlusion", tr("Ambient &Occlusion"), "Shift+O")};
        for (const RigPreset& preset : rigPresets())
            entries.push_back(edit(QString::fromUtf8(preset.name) + "Light", QString::fromUtf8(preset.title), "",
                                   preset.rig == LightRig{} ? StartsGroup : 0,
                                   [rig = preset.rig](Project& project) { project.rendering.lighting.rig = rig; })
                                  .checkedIf([rig = preset.rig](const Project& project) {
                                      return project.rendering.lighting.rig == rig;
                                  }));
        entries.push_back(
            edit("autoFocus", tr("Focus &Automatically"), "", 0, [](Project& project) {
                project.rendering.cinematic.focus.reset();
            }).enabledIf([](const Project& project) { return project.rendering.cinematic.focus.has_value(); }));
        return entries;
    }

    Entries layer() const {
        const Document* const document = &to.document;
        const auto selected = [=](Project& project) -> Layer& { return project.layers[document->layerIndex()]; };
        return {
            {"addLayer", tr("&Add Volume…"), "Ctrl+L", 0, [to = to] { to.opener.askForFiles(Opener::Intent::Add); }},
            {"replaceVolume", tr("Re&place Volume…"), "", 0,
             [to = to] { to.opener.askForFiles(Opener::Intent::Replace); }},
            edit("removeLayer", tr("&Remove Layer"), "", 0,
                 [=](Project& project) { project = withoutLayer(project, document->layer()->id); })
                .enabledIf([](const Project& project) { return project.layers.size() > 1; }),
            edit("showLayer", tr("&Show Layer"), "V", 0, [=](Project& project) { selected(project).isVisible ^= true; })
                .checkedIf([=](const Project&) { return document->layer()->isVisible; }),
            ActionEntry{"presets", tr("Pr&esets…"), "Ctrl+P", StartsGroup,
                        [to = to] { showPresetGallery(to.document, to.thread, to.window); }}
                .enabledIf(selectionHasValues()),
            ActionEntry{"savePreset", tr("Save as Prese&t…"), "", 0,
                        [to = to] { askToSavePreset(to.document, to.window); }}
                .enabledIf(selectionHasValues()),
            ActionEntry{"importTransfer", tr("&Import Transfer Function…"), "", 0,
                        [to = to] { askToImportTransfer(to.document, to.window); }}
                .enabledIf(selectionHasValues()),
            edit("putBack", tr("Put Layer &Back"), "", 0,
                 [=](Project& project) { selected(project).placement = {.scale = selected(project).placement.scale}; }),
            {"spacing", tr("&Correct Spacing…"), "", 0, [to = to] { askForSpacing(to.document, to.window); }}};
    }

    Entries tools() const {
        ActionEntry addPlane = edit("addPlane", tr("Add Clip &Plane"), "X", InToolBar, addClipPlane);
        addPlane.run = [to = to, add = addPlane.run] {
            add();
            to.toolbox.showHandles(true);
        };
        return {ActionEntry{"handles", tr("&Crop Box and Handles"), "C", InToolBar | StartsGroup,
                            [to = to] { to.toolbox.showHandles(!to.toolbox.showsHandles()); }}
                    .checkedIf([to = to](const Project&) { return to.toolbox.showsHandles(); }),
                addPlane,
                edit("removeCuts", tr("&Remove All Cuts"), "", 0,
                     [](Project& project) { project.cuts = {.showData = project.cuts.showData}; })
                    .enabledIf([](const Project& project) { return !cuttingPlanesOf(project).empty(); }),
                edit("removeMeasures", tr("Remove All &Measures"), "", 0,
                     [](Project& project) { project.annotations.measures.clear(); })
                    .enabledIf([](const Project& project) { return !project.annotations.measures.empty(); }),
                {"dropTool", tr("Put the &Tool Down"), "Esc", StartsGroup, [to = to] { to.toolbox.clear(); }}};
    }

    Entries compute() const {
        const auto filterComponents = [to = to](const QString& name, double leastVoxels) {
            const Mode mode = to.document.project().rendering.mode;
            to.document.editLayer(
                name, [&](Layer& layer) { addCleanup(layer, componentFilterFor(layer, mode, leastVoxels)); });
        };
        const auto askForSize = [=, to = to] {
            auto* dialog = new QInputDialog(&to.window);
            dialog->setWindowTitle(tr("Hide Small Components"));
            dialog->setLabelText(tr("Hide connected components with fewer voxels than:"));
            dialog->setIntRange(1, std::numeric_limits<int>::max());
            dialog->setIntValue(1000);
            QObject::connect(dialog, &QInputDialog::intValueSelected, dialog,
                             [=](int least) { filterComponents(tr("Hide Small Components"), least); });
            openOnce(dialog);
        };
        const auto showAll = [](Project& project) {
            for (Layer& layer : project.layers) layer.cleanups.clear();
        };
        const auto focusExpression = [to = to] {
            to.window.findChild<Sidebar*>()->reveal("calculatorSection");
            to.window.findChild<QLineEdit*>("expression")->setFocus(Qt::ShortcutFocusReason);
        };
        return {
            {"calculate", tr("&Calculate…"), "Ctrl+K", InToolBar | StartsGroup, focusExpression},
            {"statistics", tr("&Statistics…"), "Ctrl+T", 0,
             [to = to] { showStatistics(to.document, to.thread, to.window); }},
            {"keepLargest", tr("&Keep the Largest Component"), "", 0,
             [=] { filterComponents(tr("Keep the Largest Component"), 0); }},
            {"hideSmall", tr("&Hide Small Components…"), "", 0, askForSize},
            edit("showHidden", tr("Show &All Again"), "", 0, showAll).enabledIf([](const Project& project) {
                return std::ranges::any_of(project.layers, [](const Layer& layer) { return !layer.cleanups.empty(); });
            }),
            ActionEntry{"labelThreshold", tr("Make a &Label of the Threshold"), "T", StartsGroup,
                        [to = to] { to.calculations.labelThreshold(); }}
                .enabledIf(selectionHasValues()),
            {"saveMesh", tr("Save &Mesh…"), "", 0, [to = to] { to.calculations.askToSaveMesh(); }},
            edit("removeCurve", tr("&Remove the Curve"), "", 0,
                 [](Project& project) { startCurve(project, paneOfCurve(project)); })
                .enabledIf([](const Project& project) { return !project.views.curved.sweep.points.empty(); }),
            ActionEntry{"saveSurface", tr("Save Sur&face…"), "", 0, [to = to] { to.calculations.askToSaveSurface(); }}
                .enabledIf([](const Project& project) { return unrollingOf(project.views.curved.sweep).has_value(); })};
    }

    Entries movie() const {
        const auto hasTime = [](const Project& project) { return project.timepoints() > 1; };
        const auto step = [](int steps) {
            return [=](Project& project) {
                project.views.timepoint =
                    (project.views.timepoint + project.timepoints() + steps) % project.timepoints();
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
            edit("removeKeyframes", tr("&Remove All Keyframes"), "", 0,
                 [](Project& project) { project.keyframes.clear(); })
                .enabledIf([](const Project& project) { return !project.keyframes.empty(); }),
            {"exportMovie", tr("&Export Movie…"), "Ctrl+Shift+E", StartsGroup, [to = to] { to.exporter.ask(true); }}};
    }

    Entries help() const {
        return {{"controls", tr("&Controls"), "F1", NeedsNoVolume, [to = to] { showControls(to.window); }},
                {"about", tr("&About Voxray"), "", NeedsNoVolume, [to = to] { showAbout(to.window); }}};
    }

    ActionTargets to;
};

} // namespace

std::vector<MenuEntry> menusFor(const ActionTargets& to) {
    return ActionTable(to).menus();
}

} // namespace voxray
