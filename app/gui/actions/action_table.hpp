#pragma once

#include "app/gui/actions/action_entry.hpp"
#include "app/gui/document.hpp"

#include <QCoreApplication>

namespace voxray {

struct ToolKind;

using ActionEntries = std::vector<ActionEntry>;
using ProjectChange = std::function<void(Project&)>;

inline bool isCinematicMode(const Project& project) {
    return project.rendering.mode == Mode::Cinematic;
}

/// Makes the entries of each menu. They are defined by subject, in the `_menus.cpp` files.
class ActionTable {
    Q_DECLARE_TR_FUNCTIONS(Actions)

public:
    explicit ActionTable(const ActionTargets& targets) : to(targets) {}

    std::vector<MenuEntry> menus() const;

private:
    /// An action that changes the project, and gives the step its name.
    ActionEntry edit(const QString& id, const QString& text, const QString& shortcut, int flags,
                     const ProjectChange& change) const;
    /// An action that turns one of the project's switches.
    ActionEntry toggle(const QString& name, const QString& text, const QString& shortcut = {}, int flags = 0) const;
    /// An action that takes a tool up, or puts it down again.
    ActionEntry tool(const ToolKind& kind) const;
    ProjectTest selectionHasValues() const;

    ActionEntries file() const;
    ActionEntries history() const;
    ActionEntries view() const;
    ActionEntries figures() const;
    ActionEntries camera() const;
    ActionEntries light() const;
    ActionEntries layer() const;
    ActionEntries tools() const;
    ActionEntries segment() const;
    ActionEntries compute() const;
    ActionEntries movie() const;
    ActionEntries help() const;

    ActionTargets to;
};

} // namespace voxray
