#include "app/gui/actions/action_table.hpp"
#include "app/gui/panels/sidebar.hpp"
#include "app/gui/views/view_grid.hpp"
#include "app/gui/widgets/controls.hpp"
#include "app/project/settings/project_settings.hpp"

#include <QMainWindow>

namespace voxray {

std::vector<MenuEntry> ActionTable::menus() const {
    std::vector<MenuEntry> all{{"file", tr("&File"), file()},          {"edit", tr("&Edit"), history()},
                               {"view", tr("&View"), view()},          {"camera", tr("&Camera"), camera()},
                               {"light", tr("L&ight"), light()},       {"layer", tr("&Layer"), layer()},
                               {"tools", tr("&Tools"), tools()},       {"segment", tr("&Segment"), segment()},
                               {"compute", tr("C&ompute"), compute()}, {"movie", tr("&Movie"), movie()},
                               {"help", tr("&Help"), help()}};
    for (const ToolKind& kind : toolKinds()) {
        ActionEntries& entries = std::ranges::find(all, kind.menu, &MenuEntry::id)->actions;
        entries.insert(std::ranges::find(entries, kind.before, &ActionEntry::id), tool(kind));
    }
    return all;
}

ActionEntry ActionTable::edit(const QString& id, const QString& text, const QString& shortcut, int flags,
                              const ProjectChange& change) const {
    const QString name = QString(text).remove('&');
    if ((flags & Repeats) != 0)
        return {id, text, shortcut, flags, [change, run = Transaction(to.document, name)] { run.edit(change); }};
    return {id, text, shortcut, flags, [=, to = to] { to.document.edit(name, change); }};
}

ActionEntry ActionTable::toggle(const QString& name, const QString& text, const QString& shortcut, int flags) const {
    const Setting<Project>* const setting = findSetting(projectSettings(), name);
    const auto isOn = [=](const Project& project) { return setting->get(project).toBool(); };
    return edit(objectNameOf(name), text, shortcut, flags,
                [=](Project& project) { setting->set(project, !isOn(project)); })
        .checkedIf(isOn);
}

ActionEntry ActionTable::tool(const ToolKind& kind) const {
    const auto takeOrPutDown = [kind, to = to] {
        if (to.toolbox.holds(kind)) return to.toolbox.putDown();
        if (kind.prepare)
            to.document.edit(tr("Layout"), [&](Project& project) { kind.prepare(project, to.views.activeSlice()); });
        if (kind.section != nullptr) to.window.findChild<Sidebar*>()->reveal(kind.section);
        to.toolbox.take(kind);
    };
    return {kind.id,       kind.text,     kind.shortcut,
            kind.flags,    takeOrPutDown, [kind, to = to](const Project&) { return to.toolbox.holds(kind); },
            kind.isEnabled};
}

ProjectTest ActionTable::selectionHasValues() const {
    return [to = to](const Project&) { return to.document.layer()->kind().holdsAmounts; };
}

std::vector<MenuEntry> menusFor(const ActionTargets& to) {
    return ActionTable(to).menus();
}

} // namespace voxray
