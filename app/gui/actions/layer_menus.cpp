#include "app/gui/actions/action_table.hpp"
#include "app/gui/activities/aligner.hpp"
#include "app/gui/activities/opener.hpp"
#include "app/gui/activities/presets.hpp"
#include "app/gui/dialogs/spacing_dialog.hpp"
#include "app/gui/panels/sidebar.hpp"
#include "app/project/appearance.hpp"
#include "app/project/defaults/presets.hpp"
#include "app/project/layer_order.hpp"
#include "app/project/settings/project_settings.hpp"
#include "app/project/sources/source_edits.hpp"

#include <QMainWindow>

namespace voxray {
namespace {

bool outlinesLabels(const Project& project) {
    return std::ranges::any_of(project.layers, [](const Layer& layer) { return layer.appearance.isOutlined; });
}

/// Asked again, it shows them all.
void solo(Project& project, LayerId id) {
    const bool isSolo =
        std::ranges::all_of(project.layers, [=](const Layer& layer) { return layer.isVisible == (layer.id == id); });
    for (Layer& layer : project.layers) layer.isVisible = isSolo || layer.id == id;
}

/// The CT that a radiologist's window is meant for, even while its mask is selected.
std::optional<std::size_t> ctIndexIn(const Project& project, std::size_t selected) {
    const auto isScan = [](const Layer& layer) { return layer.kind().hasColourMap && isInHounsfieldUnits(layer); };
    if (isScan(project.layers[selected])) return selected;
    const auto scan = std::ranges::find_if(project.layers, isScan);
    return scan != project.layers.end() ? std::optional<std::size_t>(scan - project.layers.begin()) : std::nullopt;
}

} // namespace

ActionEntries ActionTable::light() const {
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
    ActionEntries entries{toggle("shading", tr("Shade Sur&faces")), shade("shadows", tr("&Shadows"), "Shift+S"),
                          shade("occlusion", tr("Ambient &Occlusion"), "Shift+O"),
                          toggle("silhouettes", tr("Sil&houettes"))};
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

ActionEntries ActionTable::layer() const {
    const Document* const document = &to.document;
    const auto selected = [=](Project& project) -> Layer& { return project.layers[document->layerIndex()]; };
    const auto move = [&](const QString& id, const QString& text, const QString& shortcut, int by) {
        const auto run = [=, to = to] {
            const int from = document->layerIndex();
            to.document.edit(tr("Reorder Layers"), [=](Project& project) { moveLayer(project, from, from + by); });
        };
        return ActionEntry{id, text, shortcut, 0, run}.enabledIf([=](const Project& project) {
            return document->layerIndex() + by >= 0 && document->layerIndex() + by < std::ssize(project.layers);
        });
    };
    const auto outline = [=](Project& project) {
        const bool isOn = !outlinesLabels(project);
        for (Layer& layer : project.layers)
            if (layer.labels()) setOutlined(layer, isOn);
    };
    ActionEntries entries{
        {"addLayer", tr("&Add Volume…"), "Ctrl+L", 0, [to = to] { to.opener.askForFiles(Opener::Intent::Add); }},
        {"replaceVolume", tr("Re&place Volume…"), "", 0, [to = to] { to.opener.askForFiles(Opener::Intent::Replace); }},
        edit("removeLayer", tr("&Remove Layer"), "", 0,
             [=](Project& project) { project = withoutLayer(project, document->layer()->id); })
            .enabledIf([](const Project& project) { return project.layers.size() > 1; }),
        edit("showLayer", tr("&Show Layer"), "V", 0, [=](Project& project) { selected(project).isVisible ^= true; })
            .checkedIf([=](const Project&) { return document->layer()->isVisible; }),
        edit("soloLayer", tr("Show &Only This Layer"), "Shift+V", 0,
             [=](Project& project) { solo(project, selected(project).id); }),
        edit("outlineLabels", tr("Out&line Labels"), "Q", 0, outline)
            .checkedIf(outlinesLabels)
            .enabledIf([](const Project& project) {
                return std::ranges::any_of(project.layers,
                                           [](const Layer& layer) { return layer.labels() != nullptr; });
            }),
        move("layerUp", tr("Move &Up the List"), "Ctrl+Up", -1),
        move("layerDown", tr("Move &Down the List"), "Ctrl+Down", 1),
        ActionEntry{"presets", tr("Pr&esets…"), "Ctrl+P", StartsGroup,
                    [to = to] { showPresetGallery(to.document, to.thread, to.window); }}
            .enabledIf(selectionHasValues()),
        ActionEntry{"savePreset", tr("Save as Prese&t…"), "", 0, [to = to] { askToSavePreset(to.document, to.window); }}
            .enabledIf(selectionHasValues()),
        ActionEntry{"importTransfer", tr("&Import Transfer Function…"), "", 0,
                    [to = to] { askToImportTransfer(to.document, to.window); }}
            .enabledIf(selectionHasValues()),
        ActionEntry{"align", tr("Ali&gn with Another Layer"), "", StartsGroup,
                    [to = to] {
                        to.window.findChild<Sidebar*>()->reveal("placementSection");
                        alignerOf(to.document).align();
                    }}
            .enabledIf(
                [=](const Project& project) { return project.layers.size() > 1 && canBeAligned(*document->layer()); }),
        {"saveTransform", tr("Sa&ve Transform…"), "", 0, [to = to] { alignerOf(to.document).askToSaveTransform(); }},
        {"applyTransform", tr("Appl&y Transform…"), "", 0, [to = to] { alignerOf(to.document).askToApplyTransform(); }},
        edit("putBack", tr("Put Layer &Back"), "", 0,
             [=](Project& project) { selected(project).placement = {.scale = selected(project).placement.scale}; }),
        ActionEntry{"spacing", tr("&Correct Spacing…"), "", 0, [to = to] { askForSpacing(to.document, to.window); }}
            .enabledIf([=](const Project&) { return !document->layer()->holdsGeometry(); }),
        edit("autoRange", tr("Auto&matic Range"), "Alt+0", StartsGroup, [=](Project& project) {
            setAutomaticRange(selected(project));
        }).enabledIf(selectionHasValues())};
    for (int key = 1; const CtWindow& window : ctWindows()) {
        const QString text =
            tr("%1 Window (W %2, L %3)").arg(QString::fromUtf8(window.title)).arg(window.width).arg(window.level);
        entries.push_back(edit(QString::fromUtf8(window.name) + "Window", text, QString("Alt+%1").arg(key++), 0,
                               [=](Project& project) {
                                   setCtWindow(project.layers[ctIndexIn(project, document->layerIndex()).value()],
                                               window);
                               })
                              .enabledIf([=](const Project& project) {
                                  return ctIndexIn(project, document->layerIndex()).has_value();
                              }));
    }
    return entries;
}

} // namespace voxray
