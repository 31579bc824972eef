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
#include "app/gui/switches.hpp"
#include "app/gui/views/curve_editing.hpp"
#include "app/gui/views/navigation.hpp"
#include "app/gui/views/view_grid.hpp"
#include "app/gui/widgets/extent.hpp"
#include "app/scene/source_edits.hpp"
#include "render/cleaning/cleaning.hpp"
#include "render/defaults/framing.hpp"

#include <QCoreApplication>
#include <QInputDialog>
#include <QLineEdit>
#include <QMainWindow>

namespace voxray {
namespace {

using Entries = std::vector<ActionEntry>;
using SceneChange = std::function<void(Scene&)>;

void show3d(Scene& scene) {
    if (!isDivided(scene.layout)) scene.layout = Layout::Volume;
}

bool isCinematicScene(const Scene& scene) {
    return scene.mode == Mode::Cinematic;
}

class ActionTable {
    Q_DECLARE_TR_FUNCTIONS(Actions)

public:
    explicit ActionTable(const ActionTargets& targets) : to(targets) {}

    std::vector<MenuEntry> menus() const {
        return {{tr("&File"), file()},   {tr("&Edit"), history()}, {tr("&View"), view()},   {tr("&Camera"), camera()},
                {tr("L&ight"), light()}, {tr("&Layer"), layer()},  {tr("&Tools"), tools()}, {tr("C&ompute"), compute()},
                {tr("&Movie"), movie()}, {tr("&Help"), help()}};
    }

private:
    /// An action that changes the scene, and gives the step its name.
    ActionEntry edit(const QString& id, const QString& text, const QString& shortcut, int flags,
                     const SceneChange& change) const {
        return {id, text, shortcut, flags, [=, to = to] { to.document.edit(QString(text).remove('&'), change); }};
    }

    /// An action that takes a tool up, after `prepare`, or puts it down again.
    ActionEntry tool(const QString& id, const QString& text, const QString& shortcut, int flags, Tool which,
                     const SceneChange& prepare = {}) const {
        const auto isOn = [to = to, which] { return to.tools.tool() == which; };
        const auto toggle = [=, to = to] {
            if (prepare && !isOn()) to.document.edit(tr("Layout"), prepare);
            to.tools.take(isOn() ? Tool::None : which);
        };
        return {id, text, shortcut, flags, toggle, [=](const Scene&) { return isOn(); }};
    }

    SceneTest selectionHasValues() const {
        return [to = to](const Scene&) { return to.document.layer()->kind != LayerKind::Labels; };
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
             [to = to] { saveScene(to.document, to.window); }},
            {"saveSceneAs", tr("Save Sce&ne As…"), "Ctrl+Shift+S", 0,
             [to = to] { saveSceneAs(to.document, to.window); }},
            {"saveVolume", tr("Save &Volume As…"), "", 0, [to = to] { to.saver.ask(); }},
            {"export", tr("&Export Picture…"), "Ctrl+E", InToolBar, [to = to] { to.exporter.ask(false); }},
            {"quit", tr("&Quit"), "Ctrl+Q", StartsGroup | NeedsNoVolume, [to = to] { to.window.close(); }}};
    }

    Entries history() const {
        return {ActionEntry{"undo", tr("&Undo"), "Ctrl+Z", InToolBar | StartsGroup, [to = to] { to.document.undo(); }}
                    .enabledIf([to = to](const Scene&) { return !to.document.undoName().isEmpty(); }),
                ActionEntry{"redo", tr("&Redo"), "Ctrl+Shift+Z; Ctrl+Y", InToolBar, [to = to] { to.document.redo(); }}
                    .enabledIf([to = to](const Scene&) { return !to.document.redoName().isEmpty(); }),
                {"copy", tr("&Copy Picture"), "Ctrl+C", StartsGroup, [to = to] { to.exporter.copy(); }}};
    }

    Entries view() const {
        Entries entries;
        const QStringList layoutIds{"view3d", "axial", "coronal", "sagittal", "four", "curved", "unrolled"},
            modeIds{"composite", "mip", "minip", "average", "iso"};
        for (int index = 0; index < layoutIds.size(); ++index) {
            const auto layout = static_cast<Layout>(index);
            entries.push_back(edit(layoutIds[index], layoutTitles()[index], QString::number(index + 1),
                                   (layout <= Layout::Four ? InToolBar : 0) | (index == 0 ? StartsGroup : 0),
                                   [=](Scene& scene) { scene.layout = layout; })
                                  .checkedIf([=](const Scene& scene) { return scene.layout == layout; }));
        }
        for (int index = 0; index < modeIds.size(); ++index) {
            const auto mode = static_cast<Mode>(index);
            entries.push_back(edit(modeIds[index], modeTitles()[index], QString("Ctrl+%1").arg(index + 1),
                                   index == 0 ? StartsGroup : 0, [=](Scene& scene) { scene.mode = mode; })
                                  .checkedIf([=](const Scene& scene) { return scene.mode == mode; }));
        }
        // It is also the one mode in the tool bar, where a second click must lead back.
        entries.push_back(edit("cinematic", modeTitles().back(), "Ctrl+6", InToolBar, [=](Scene& scene) {
                              scene.mode = isCinematicScene(scene) ? Mode::Composite : Mode::Cinematic;
                              show3d(scene);
                          }).checkedIf(isCinematicScene));
        for (const OverlaySwitch& overlay : overlaySwitches())
            entries.push_back(edit(overlay.id, overlay.title, "",
                                   overlay.member == &Overlays::scaleBar ? StartsGroup : 0,
                                   [=](Scene& scene) { scene.overlays.*overlay.member ^= true; })
                                  .checkedIf([=](const Scene& scene) { return scene.overlays.*overlay.member; }));
        const auto sidebar = [to = to] { return to.window.findChild<QWidget*>("sidebar"); };
        entries.push_back({"showSidebar", tr("Sidebar"), "F9", StartsGroup | NeedsNoVolume,
                           [=] { sidebar()->setHidden(!sidebar()->isHidden()); }});
        return entries;
    }

    Entries camera() const {
        const ViewGrid* const views = &to.views;
        const auto side = [&](const char* id, const QString& text, Side chosen, int flags = 0) {
            return edit(id, text, QString(id).left(1).toUpper(), flags | InToolBar, [=](Scene& scene) {
                lookFrom(scene, {.side = chosen}, widthOverHeightOf(*views));
                show3d(scene);
            });
        };
        const auto turn = [](double right, double up) {
            return [=](Scene& scene) { scene.camera = turned(scene.camera, {right, up}); };
        };
        const auto zoom = [=](double factor) {
            return [=](Scene& scene) { zoomPane(scene, views->activePane(), widthOverHeightOf(*views), factor); };
        };
        const auto step = [=](int steps) {
            return [=](Scene& scene) { stepSlice(scene, views->activeSlice(), steps); };
        };
        const auto reset = [=](Scene& scene) {
            lookFrom(scene, openingView(scene.layers.front().placed()), widthOverHeightOf(*views));
            scene.slices = framingSlices(scene);
            scene.curved.zoom = 1;
            scene.curved.centre = {0, 0};
        };
        return {edit("reset", tr("Rese&t View"), "Home", InToolBar | StartsGroup, reset),
                edit("orthographic", tr("&Orthographic"), "O", InToolBar,
                     [](Scene& scene) { scene.camera.isOrthographic ^= true; })
                    .checkedIf([](const Scene& scene) { return scene.camera.isOrthographic; }),
                side("anterior", tr("&Anterior"), Side::Anterior, StartsGroup),
                side("posterior", tr("&Posterior"), Side::Posterior),
                side("left", tr("&Left"), Side::Left),
                side("right", tr("&Right"), Side::Right),
                side("superior", tr("&Superior"), Side::Superior),
                side("inferior", tr("&Inferior"), Side::Inferior),
                edit("zoomIn", tr("Zoom In"), "+; =", StartsGroup, zoom(1.25)),
                edit("zoomOut", tr("Zoom Out"), "-", 0, zoom(0.8)),
                edit("turnLeft", tr("Turn Left"), "Alt+Left", 0, turn(-15, 0)),
                edit("turnRight", tr("Turn Right"), "Alt+Right", 0, turn(15, 0)),
                edit("turnUp", tr("Turn Up"), "Alt+Up", 0, turn(0, 15)),
                edit("turnDown", tr("Turn Down"), "Alt+Down", 0, turn(0, -15)),
                edit("nextSlice", tr("Next Slice"), "PgDown", StartsGroup, step(1)),
                edit("previousSlice", tr("Previous Slice"), "PgUp", 0, step(-1))};
    }

    Entries light() const {
        const auto shade = [&](const char* id, const QString& text, const QString& shortcut, bool Lighting::*member) {
            return edit(id, text, shortcut, 0, [=](Scene& scene) { scene.lighting.*member ^= true; })
                .checkedIf([=](const Scene& scene) { return scene.lighting.*member || scene.mode == Mode::Cinematic; })
                .enabledIf([](const Scene& scene) {
                    return scene.isShaded && !isProjection(scene.mode) && scene.mode != Mode::Cinematic;
                });
        };
        Entries entries{edit("shading", tr("Shade Sur&faces"), "", 0, [](Scene& scene) { scene.isShaded ^= true; })
                            .checkedIf(&Scene::isShaded),
                        shade("shadows", tr("&Shadows"), "Shift+S", &Lighting::castsShadows),
                        shade("occlusion", tr("Ambient &Occlusion"), "Shift+O", &Lighting::occludesSky)};
        for (const RigPreset& preset : rigPresets())
            entries.push_back(
                edit(QString::fromUtf8(preset.name) + "Light", QString::fromUtf8(preset.title), "",
                     preset.rig == LightRig{} ? StartsGroup : 0,
                     [rig = preset.rig](Scene& scene) { scene.lighting.rig = rig; })
                    .checkedIf([rig = preset.rig](const Scene& scene) { return scene.lighting.rig == rig; }));
        entries.insert(
            entries.end(),
            {tool("moveLight", tr("&Move the Light by Dragging"), "Shift+L", StartsGroup, Tool::MoveLight, show3d),
             tool("focus", tr("Focus on a &Point"), "F", 0, Tool::Focus, show3d).enabledIf(isCinematicScene),
             edit("autoFocus", tr("Focus &Automatically"), "", 0, [](Scene& scene) {
                 scene.photography.focus.reset();
             }).enabledIf([](const Scene& scene) { return scene.photography.focus.has_value(); })});
        return entries;
    }

    Entries layer() const {
        const Document* const document = &to.document;
        const auto selected = [=](Scene& scene) -> Layer& { return scene.layers[document->layerIndex()]; };
        return {
            {"addLayer", tr("&Add Volume…"), "Ctrl+L", 0, [to = to] { to.opener.askForFiles(Opener::Intent::Add); }},
            {"replaceVolume", tr("Re&place Volume…"), "", 0,
             [to = to] { to.opener.askForFiles(Opener::Intent::Replace); }},
            edit("removeLayer", tr("&Remove Layer"), "", 0,
                 [=](Scene& scene) { scene = withoutLayer(scene, document->layerIndex()); })
                .enabledIf([](const Scene& scene) { return scene.layers.size() > 1; }),
            edit("showLayer", tr("&Show Layer"), "V", 0, [=](Scene& scene) { selected(scene).isVisible ^= true; })
                .checkedIf([=](const Scene&) { return document->layer()->isVisible; }),
            ActionEntry{"presets", tr("Pr&esets…"), "Ctrl+P", StartsGroup,
                        [to = to] { showPresetGallery(to.document, to.thread, to.window); }}
                .enabledIf(selectionHasValues()),
            ActionEntry{"savePreset", tr("Save as Prese&t…"), "", 0,
                        [to = to] { askToSavePreset(to.document, to.window); }}
                .enabledIf(selectionHasValues()),
            ActionEntry{"importTransfer", tr("&Import Transfer Function…"), "", 0,
                        [to = to] { askToImportTransfer(to.document, to.window); }}
                .enabledIf(selectionHasValues()),
            tool("moveLayer", tr("&Move Layer by Dragging"), "M", StartsGroup, Tool::MoveLayer),
            edit("putBack", tr("Put Layer &Back"), "", 0,
                 [=](Scene& scene) { selected(scene).placement = {.scale = selected(scene).placement.scale}; }),
            {"spacing", tr("&Correct Spacing…"), "", 0, [to = to] { askForSpacing(to.document, to.window); }}};
    }

    Entries tools() const {
        ActionEntry addPlane = edit("addPlane", tr("Add Clip &Plane"), "X", InToolBar, addClipPlane);
        addPlane.run = [to = to, add = addPlane.run] {
            add();
            to.tools.showHandles(true);
        };
        return {ActionEntry{"handles", tr("&Crop Box and Handles"), "C", InToolBar | StartsGroup,
                            [to = to] { to.tools.showHandles(!to.tools.showsHandles()); }}
                    .checkedIf([to = to](const Scene&) { return to.tools.showsHandles(); }),
                addPlane,
                edit("removeCuts", tr("&Remove All Cuts"), "", 0,
                     [](Scene& scene) { scene.cuts = {.showData = scene.cuts.showData}; })
                    .enabledIf([](const Scene& scene) { return !cuttingPlanesOf(scene).empty(); }),
                tool("distance", tr("Measure &Distance"), "D", InToolBar | StartsGroup, Tool::Distance),
                tool("angle", tr("Measure &Angle"), "G", InToolBar, Tool::Angle),
                edit("removeMeasures", tr("Remove All &Measures"), "", 0, [](Scene& scene) { scene.measures.clear(); })
                    .enabledIf([](const Scene& scene) { return !scene.measures.empty(); }),
                {"dropTool", tr("Put the &Tool Down"), "Esc", StartsGroup, [to = to] { to.tools.putDown(); }}};
    }

    Entries compute() const {
        const auto sieve = [to = to](const QString& name, double leastVoxels) {
            const Mode mode = to.document.scene().mode;
            to.document.editLayer(name, [&](Layer& layer) {
                addCleanup(layer, Sieve{matterOf(layer, mode), leastVoxels});
            });
        };
        const auto askForSize = [=, to = to] {
            auto* dialog = new QInputDialog(&to.window);
            dialog->setWindowTitle(tr("Hide Small Pieces"));
            dialog->setLabelText(tr("Hide pieces with fewer voxels than:"));
            dialog->setIntRange(1, std::numeric_limits<int>::max());
            dialog->setIntValue(1000);
            QObject::connect(dialog, &QInputDialog::intValueSelected, dialog,
                             [=](int least) { sieve(tr("Hide Small Pieces"), least); });
            openOnce(dialog);
        };
        const auto showAll = [](Scene& scene) {
            for (Layer& layer : scene.layers) layer.cleanups.clear();
        };
        const auto showCurve = [to = to](Scene& scene) {
            if (scene.curved.sweep.points.empty() && scene.layout != Layout::Curved)
                startCurve(scene, to.views.activeSlice());
            scene.layout = Layout::Curved;
            to.window.findChild<Sidebar*>()->reveal("curveSection");
        };
        const auto focusExpression = [to = to] {
            to.window.findChild<Sidebar*>()->reveal("calculatorSection");
            to.window.findChild<QLineEdit*>("expression")->setFocus(Qt::ShortcutFocusReason);
        };
        return {
            {"calculate", tr("&Calculate…"), "Ctrl+K", InToolBar | StartsGroup, focusExpression},
            {"statistics", tr("&Statistics…"), "Ctrl+T", 0,
             [to = to] { showStatistics(to.document, to.thread, to.window); }},
            tool("hideInside", tr("Hide &Inside a Lasso"), "H", InToolBar | StartsGroup, Tool::HideInside, show3d),
            tool("hideOutside", tr("Hide &Outside a Lasso"), "Shift+H", 0, Tool::HideOutside, show3d),
            {"keepLargest", tr("&Keep the Largest Piece"), "", 0, [=] { sieve(tr("Keep the Largest Piece"), 0); }},
            {"hideSmall", tr("&Hide Small Pieces…"), "", 0, askForSize},
            edit("showHidden", tr("Show &All Again"), "", 0, showAll).enabledIf([](const Scene& scene) {
                return std::ranges::any_of(scene.layers, [](const Layer& layer) { return !layer.cleanups.empty(); });
            }),
            ActionEntry{"labelThreshold", tr("Make a &Label of the Threshold"), "T", StartsGroup,
                        [to = to] { to.calculations.labelThreshold(); }}
                .enabledIf(selectionHasValues()),
            {"saveMesh", tr("Save &Mesh…"), "", 0, [to = to] { to.calculations.askToSaveMesh(); }},
            tool("curve", tr("&Draw a Curve to Unroll"), "U", InToolBar | StartsGroup, Tool::Curve, showCurve),
            edit("removeCurve", tr("&Remove the Curve"), "", 0,
                 [](Scene& scene) { startCurve(scene, paneOfCurve(scene)); })
                .enabledIf([](const Scene& scene) { return !scene.curved.sweep.points.empty(); }),
            ActionEntry{"saveSurface", tr("Save Sur&face…"), "", 0, [to = to] { to.calculations.askToSaveSurface(); }}
                .enabledIf([](const Scene& scene) { return unrollingOf(scene.curved.sweep).has_value(); })};
    }

    Entries movie() const {
        const auto hasTime = [](const Scene& scene) { return scene.timepoints() > 1; };
        const auto step = [](int steps) {
            return [=](Scene& scene) {
                scene.timepoint = (scene.timepoint + scene.timepoints() + steps) % scene.timepoints();
            };
        };
        const auto addKeyframe = [](Scene& scene) {
            Scene keyframe = scene;
            keyframe.keyframes.clear();
            scene.keyframes.push_back(std::move(keyframe));
        };
        return {
            ActionEntry{"play", tr("&Play"), "Space", 0, [to = to] { to.player.play(!to.player.isPlaying()); }}
                .checkedIf([to = to](const Scene&) { return to.player.isPlaying(); })
                .enabledIf(hasTime),
            edit("nextTimepoint", tr("&Next Timepoint"), ".", 0, step(1)).enabledIf(hasTime),
            edit("previousTimepoint", tr("Pre&vious Timepoint"), ",", 0, step(-1)).enabledIf(hasTime),
            edit("addKeyframe", tr("Add &Keyframe"), "K", StartsGroup, addKeyframe).enabledIf([](const Scene& scene) {
                return scene.keyframes.size() < maxKeyframes;
            }),
            edit("removeKeyframes", tr("&Remove All Keyframes"), "", 0, [](Scene& scene) { scene.keyframes.clear(); })
                .enabledIf([](const Scene& scene) { return !scene.keyframes.empty(); }),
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
