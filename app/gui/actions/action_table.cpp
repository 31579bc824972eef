#include "app/gui/actions/action_table.hpp"

#include "app/gui/calculations.hpp"
#include "app/gui/dialogs/help_dialogs.hpp"
#include "app/gui/dialogs/spacing_dialog.hpp"
#include "app/gui/dialogs/statistics_dialog.hpp"
#include "app/gui/exporter.hpp"
#include "app/gui/opener.hpp"
#include "app/gui/panels/sidebar.hpp"
#include "app/gui/player.hpp"
#include "app/gui/presets.hpp"
#include "app/gui/scanning.hpp"
#include "app/gui/scene_saver.hpp"
#include "app/gui/switches.hpp"
#include "app/gui/views/curve_editing.hpp"
#include "app/gui/views/navigation.hpp"
#include "app/gui/volume_saver.hpp"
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
using SceneTest = std::function<bool(const Scene&)>;

void show3d(Scene& scene) {
    if (!isDivided(scene.layout)) scene.layout = Layout::Volume;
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
                     const SceneChange& change, const SceneTest& isChecked = {},
                     const SceneTest& isEnabled = {}) const {
        Document* const document = &to.document;
        const auto ofDocument = [document](const SceneTest& test) {
            return test ? std::function<bool()>([=] { return test(document->scene()); }) : nullptr;
        };
        return {id,
                text,
                shortcut,
                flags,
                [=] { document->edit(QString(text).remove('&'), change); },
                ofDocument(isChecked),
                ofDocument(isEnabled)};
    }

    /// An action that takes a tool up, after `prepare`, or puts it down again.
    ActionEntry tool(const QString& id, const QString& text, const QString& shortcut, int flags, Tool which,
                     const SceneChange& prepare = {}) const {
        const auto isOn = [to = to, which] { return to.tools.tool() == which; };
        const auto toggle = [=, to = to] {
            if (prepare && !isOn()) to.document.edit(tr("Layout"), prepare);
            to.tools.take(isOn() ? Tool::None : which);
        };
        return {id, text, shortcut, flags, toggle, isOn};
    }

    Entries file() const {
        return {
            {"open", tr("&Open…"), "Ctrl+O", InToolBar | NeedsNoVolume,
             [to = to] { to.opener.askForFiles(Opener::Intent::New); }},
            {"openFolder", tr("Open &Folder…"), "Ctrl+Shift+O", NeedsNoVolume, [to = to] { to.opener.askForFolder(); }},
            {"sample", tr("Open S&ample"), "", NeedsNoVolume, [to = to] { to.opener.open({}); }},
            {"reconstructScan", tr("Reconstruct a &CT Scan…"), "", StartsGroup | NeedsNoVolume,
             [to = to] { to.scanning.askForProjections(); }},
            {"simulateScan",
             tr("Si&mulate a CT Scan…"),
             "",
             0,
             [to = to] { to.scanning.askToSimulate(); },
             {},
             [to = to] { return !to.document.layer()->labels; }},
            {"saveScene", tr("&Save Scene"), "Ctrl+S", InToolBar | StartsGroup,
             [to = to] { saveScene(to.document, to.window); }},
            {"saveSceneAs", tr("Save Sce&ne As…"), "Ctrl+Shift+S", 0,
             [to = to] { saveSceneAs(to.document, to.window); }},
            {"saveVolume", tr("Save &Volume As…"), "", 0, [to = to] { to.saver.ask(); }},
            {"export", tr("&Export Picture…"), "Ctrl+E", InToolBar, [to = to] { to.exporter.ask(false); }},
            {"quit", tr("&Quit"), "Ctrl+Q", StartsGroup | NeedsNoVolume, [to = to] { to.window.close(); }}};
    }

    Entries history() const {
        return {{"undo",
                 tr("&Undo"),
                 "Ctrl+Z",
                 InToolBar | StartsGroup,
                 [to = to] { to.document.undo(); },
                 {},
                 [to = to] { return !to.document.undoName().isEmpty(); }},
                {"redo",
                 tr("&Redo"),
                 "Ctrl+Shift+Z; Ctrl+Y",
                 InToolBar,
                 [to = to] { to.document.redo(); },
                 {},
                 [to = to] { return !to.document.redoName().isEmpty(); }},
                {"copy", tr("&Copy Picture"), "Ctrl+C", StartsGroup, [to = to] { to.exporter.copy(); }}};
    }

    Entries view() const {
        Entries entries;
        const QStringList layoutIds{"view3d", "axial", "coronal", "sagittal", "four", "curved", "unrolled"},
            modeIds{"composite", "mip", "minip", "average", "iso"};
        for (int index = 0; index < layoutIds.size(); ++index) {
            const auto layout = static_cast<Layout>(index);
            entries.push_back(edit(
                layoutIds[index], layoutTitles()[index], QString::number(index + 1),
                (layout <= Layout::Four ? InToolBar : 0) | (index == 0 ? StartsGroup : 0),
                [=](Scene& scene) { scene.layout = layout; },
                [=](const Scene& scene) { return scene.layout == layout; }));
        }
        for (int index = 0; index < modeIds.size(); ++index) {
            const auto mode = static_cast<Mode>(index);
            entries.push_back(edit(
                modeIds[index], modeTitles()[index], QString("Ctrl+%1").arg(index + 1), index == 0 ? StartsGroup : 0,
                [=](Scene& scene) { scene.mode = mode; }, [=](const Scene& scene) { return scene.mode == mode; }));
        }
        // It is also the one mode in the tool bar, where a second click must lead back.
        const auto isCinematic = [](const Scene& scene) { return scene.mode == Mode::Cinematic; };
        entries.push_back(edit(
            "cinematic", modeTitles().back(), "Ctrl+6", InToolBar,
            [=](Scene& scene) {
                scene.mode = isCinematic(scene) ? Mode::Composite : Mode::Cinematic;
                show3d(scene);
            },
            isCinematic));
        for (const OverlaySwitch& overlay : overlaySwitches())
            entries.push_back(edit(
                overlay.id, overlay.title, "", overlay.member == &Overlays::scaleBar ? StartsGroup : 0,
                [=](Scene& scene) { scene.overlays.*overlay.member ^= true; },
                [=](const Scene& scene) { return scene.overlays.*overlay.member; }));
        const auto sidebar = [to = to] { return to.window.findChild<QWidget*>("sidebar"); };
        entries.push_back({"showSidebar", tr("Sidebar"), "F9", StartsGroup | NeedsNoVolume,
                           [=] { sidebar()->setHidden(!sidebar()->isHidden()); }});
        return entries;
    }

    Entries camera() const {
        const ViewGrid* const views = &to.views;
        const auto side = [&](const char* id, const QString& text, Side chosen, int flags = 0) {
            return edit(id, text, QString(id).left(1).toUpper(), flags | InToolBar, [=](Scene& scene) {
                lookFrom(scene, {.side = chosen}, views->widthOverHeight());
                show3d(scene);
            });
        };
        const auto turn = [](double right, double up) {
            return [=](Scene& scene) { scene.camera = turned(scene.camera, {right, up}); };
        };
        const auto zoom = [=](double factor) {
            return [=](Scene& scene) { zoomPane(scene, views->activePane(), factor); };
        };
        const auto step = [=](int steps) {
            return [=](Scene& scene) { stepSlice(scene, views->activeSlice(), steps); };
        };
        const auto reset = [=](Scene& scene) {
            lookFrom(scene, openingView(scene.layers.front().placed()), views->widthOverHeight());
            scene.slices = framingSlices(scene);
            scene.curved.zoom = 1;
            scene.curved.centre = {0, 0};
        };
        return {edit("reset", tr("Rese&t View"), "Home", InToolBar | StartsGroup, reset),
                edit(
                    "orthographic", tr("&Orthographic"), "O", InToolBar,
                    [](Scene& scene) { scene.camera.isOrthographic ^= true; },
                    [](const Scene& scene) { return scene.camera.isOrthographic; }),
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
            return edit(
                id, text, shortcut, 0, [=](Scene& scene) { scene.lighting.*member ^= true; },
                [=](const Scene& scene) { return scene.lighting.*member || scene.mode == Mode::Cinematic; },
                [](const Scene& scene) {
                    return scene.isShaded && !isProjection(scene.mode) && scene.mode != Mode::Cinematic;
                });
        };
        Entries entries{edit(
                            "shading", tr("Shade Sur&faces"), "", 0, [](Scene& scene) { scene.isShaded ^= true; },
                            &Scene::isShaded),
                        shade("shadows", tr("&Shadows"), "Shift+S", &Lighting::castsShadows),
                        shade("occlusion", tr("Ambient &Occlusion"), "Shift+O", &Lighting::occludesSky)};
        for (const RigPreset& preset : rigPresets())
            entries.push_back(edit(
                QString::fromUtf8(preset.name) + "Light", QString::fromUtf8(preset.title), "",
                preset.rig == LightRig{} ? StartsGroup : 0,
                [rig = preset.rig](Scene& scene) { scene.lighting.rig = rig; },
                [rig = preset.rig](const Scene& scene) { return scene.lighting.rig == rig; }));
        ActionEntry focus = tool("focus", tr("Focus on a &Point"), "F", 0, Tool::Focus, show3d);
        focus.isEnabled = [to = to] { return to.document.scene().mode == Mode::Cinematic; };
        entries.insert(
            entries.end(),
            {tool("moveLight", tr("&Move the Light by Dragging"), "Shift+L", StartsGroup, Tool::MoveLight, show3d),
             focus,
             edit(
                 "autoFocus", tr("Focus &Automatically"), "", 0, [](Scene& scene) { scene.photography.focus.reset(); },
                 {}, [](const Scene& scene) { return scene.photography.focus.has_value(); })});
        return entries;
    }

    Entries layer() const {
        const Document* const document = &to.document;
        const auto hasCurve = [=] { return document->layer()->kind != LayerKind::Labels; };
        const auto selected = [=](Scene& scene) -> Layer& { return scene.layers[document->layerIndex()]; };
        return {
            {"addLayer", tr("&Add Volume…"), "Ctrl+L", 0, [to = to] { to.opener.askForFiles(Opener::Intent::Add); }},
            {"replaceVolume", tr("Re&place Volume…"), "", 0,
             [to = to] { to.opener.askForFiles(Opener::Intent::Replace); }},
            edit(
                "removeLayer", tr("&Remove Layer"), "", 0,
                [=](Scene& scene) { scene = withoutLayer(scene, document->layerIndex()); }, {},
                [](const Scene& scene) { return scene.layers.size() > 1; }),
            edit(
                "showLayer", tr("&Show Layer"), "V", 0, [=](Scene& scene) { selected(scene).isVisible ^= true; },
                [=](const Scene&) { return document->layer()->isVisible; }),
            {"presets",
             tr("Pr&esets…"),
             "Ctrl+P",
             StartsGroup,
             [to = to] { showPresetGallery(to.document, to.thread, to.window); },
             {},
             hasCurve},
            {"savePreset",
             tr("Save as Prese&t…"),
             "",
             0,
             [to = to] { askToSavePreset(to.document, to.window); },
             {},
             hasCurve},
            {"importTransfer",
             tr("&Import Transfer Function…"),
             "",
             0,
             [to = to] { askToImportTransfer(to.document, to.window); },
             {},
             hasCurve},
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
        return {{"handles", tr("&Crop Box and Handles"), "C", InToolBar | StartsGroup,
                 [to = to] { to.tools.showHandles(!to.tools.showsHandles()); },
                 [to = to] { return to.tools.showsHandles(); }},
                addPlane,
                edit(
                    "removeCuts", tr("&Remove All Cuts"), "", 0,
                    [](Scene& scene) { scene.cuts = {.showData = scene.cuts.showData}; }, {},
                    [](const Scene& scene) { return !cuttingPlanesOf(scene).empty(); }),
                tool("distance", tr("Measure &Distance"), "D", InToolBar | StartsGroup, Tool::Distance),
                tool("angle", tr("Measure &Angle"), "G", InToolBar, Tool::Angle),
                edit(
                    "removeMeasures", tr("Remove All &Measures"), "", 0, [](Scene& scene) { scene.measures.clear(); },
                    {}, [](const Scene& scene) { return !scene.measures.empty(); }),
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
            dialog->setAttribute(Qt::WA_DeleteOnClose);
            dialog->setWindowTitle(tr("Hide Small Pieces"));
            dialog->setLabelText(tr("Hide pieces with fewer voxels than:"));
            dialog->setIntRange(1, std::numeric_limits<int>::max());
            dialog->setIntValue(1000);
            QObject::connect(dialog, &QInputDialog::intValueSelected, dialog,
                             [=](int least) { sieve(tr("Hide Small Pieces"), least); });
            dialog->open();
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
        return {{"calculate", tr("&Calculate…"), "Ctrl+K", InToolBar | StartsGroup, focusExpression},
                {"statistics", tr("&Statistics…"), "Ctrl+T", 0,
                 [to = to] { showStatistics(to.document, to.thread, to.window); }},
                tool("hideInside", tr("Hide &Inside a Lasso"), "H", InToolBar | StartsGroup, Tool::HideInside, show3d),
                tool("hideOutside", tr("Hide &Outside a Lasso"), "Shift+H", 0, Tool::HideOutside, show3d),
                {"keepLargest", tr("&Keep the Largest Piece"), "", 0, [=] { sieve(tr("Keep the Largest Piece"), 0); }},
                {"hideSmall", tr("&Hide Small Pieces…"), "", 0, askForSize},
                edit("showHidden", tr("Show &All Again"), "", 0, showAll, {},
                     [](const Scene& scene) {
                         return std::ranges::any_of(scene.layers,
                                                    [](const Layer& layer) { return !layer.cleanups.empty(); });
                     }),
                {"labelThreshold",
                 tr("Make a &Label of the Threshold"),
                 "T",
                 StartsGroup,
                 [to = to] { to.calculations.labelThreshold(); },
                 {},
                 [to = to] { return !to.document.layer()->labels; }},
                {"saveMesh", tr("Save &Mesh…"), "", 0, [to = to] { to.calculations.askToSaveMesh(); }},
                tool("curve", tr("&Draw a Curve to Unroll"), "U", InToolBar | StartsGroup, Tool::Curve, showCurve),
                edit(
                    "removeCurve", tr("&Remove the Curve"), "", 0,
                    [](Scene& scene) { startCurve(scene, paneOfCurve(scene)); }, {},
                    [](const Scene& scene) { return !scene.curved.sweep.points.empty(); }),
                {"saveSurface",
                 tr("Save Sur&face…"),
                 "",
                 0,
                 [to = to] { to.calculations.askToSaveSurface(); },
                 {},
                 [to = to] { return unrollingOf(to.document.scene().curved.sweep).has_value(); }}};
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
            {"play", tr("&Play"), "Space", 0, [to = to] { to.player.play(!to.player.isPlaying()); },
             [to = to] { return to.player.isPlaying(); }, [=, to = to] { return hasTime(to.document.scene()); }},
            edit("nextTimepoint", tr("&Next Timepoint"), ".", 0, step(1), {}, hasTime),
            edit("previousTimepoint", tr("Pre&vious Timepoint"), ",", 0, step(-1), {}, hasTime),
            edit("addKeyframe", tr("Add &Keyframe"), "K", StartsGroup, addKeyframe, {},
                 [](const Scene& scene) { return scene.keyframes.size() < maxKeyframes; }),
            edit(
                "removeKeyframes", tr("&Remove All Keyframes"), "", 0, [](Scene& scene) { scene.keyframes.clear(); },
                {}, [](const Scene& scene) { return !scene.keyframes.empty(); }),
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
