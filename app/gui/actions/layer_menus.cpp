#include "app/gui/actions/action_table.hpp"
#include "app/gui/activities/opener.hpp"
#include "app/gui/activities/presets.hpp"
#include "app/gui/dialogs/spacing_dialog.hpp"
#include "app/project/settings/project_settings.hpp"
#include "app/project/sources/source_edits.hpp"

#include <QMainWindow>

namespace voxray {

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

ActionEntries ActionTable::layer() const {
    const Document* const document = &to.document;
    const auto selected = [=](Project& project) -> Layer& { return project.layers[document->layerIndex()]; };
    return {
        {"addLayer", tr("&Add Volume…"), "Ctrl+L", 0, [to = to] { to.opener.askForFiles(Opener::Intent::Add); }},
        {"replaceVolume", tr("Re&place Volume…"), "", 0, [to = to] { to.opener.askForFiles(Opener::Intent::Replace); }},
        edit("removeLayer", tr("&Remove Layer"), "", 0,
             [=](Project& project) { project = withoutLayer(project, document->layer()->id); })
            .enabledIf([](const Project& project) { return project.layers.size() > 1; }),
        edit("showLayer", tr("&Show Layer"), "V", 0, [=](Project& project) { selected(project).isVisible ^= true; })
            .checkedIf([=](const Project&) { return document->layer()->isVisible; }),
        ActionEntry{"presets", tr("Pr&esets…"), "Ctrl+P", StartsGroup,
                    [to = to] { showPresetGallery(to.document, to.thread, to.window); }}
            .enabledIf(selectionHasValues()),
        ActionEntry{"savePreset", tr("Save as Prese&t…"), "", 0, [to = to] { askToSavePreset(to.document, to.window); }}
            .enabledIf(selectionHasValues()),
        ActionEntry{"importTransfer", tr("&Import Transfer Function…"), "", 0,
                    [to = to] { askToImportTransfer(to.document, to.window); }}
            .enabledIf(selectionHasValues()),
        edit("putBack", tr("Put Layer &Back"), "", 0,
             [=](Project& project) { selected(project).placement = {.scale = selected(project).placement.scale}; }),
        {"spacing", tr("&Correct Spacing…"), "", 0, [to = to] { askForSpacing(to.document, to.window); }}};
}

} // namespace voxray
