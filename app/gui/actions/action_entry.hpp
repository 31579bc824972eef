#pragma once

#include <QString>

#include <functional>
#include <vector>

class QMainWindow;

namespace voxray {

class Calculations;
class Document;
class Exporter;
class Opener;
class Player;
class RenderThread;
class Scanning;
class Toolbox;
class ViewGrid;
class VolumeSaver;
struct Project;

struct ActionTargets {
    QMainWindow& window;
    Document& document;
    Toolbox& toolbox;
    RenderThread& thread;
    ViewGrid& views;
    Opener& opener;
    Exporter& exporter;
    VolumeSaver& saver;
    Player& player;
    Calculations& calculations;
    Scanning& scanning;
};

/// An action that `Repeats` while its key is held makes one step of the history for a run of them.
enum ActionFlag { InToolBar = 1, NeedsNoVolume = 2, StartsGroup = 4, Repeats = 8 };

struct ActionTitle {
    QString text;
    QString icon; ///< its name
};

using ProjectTest = std::function<bool(const Project&)>;

struct ActionEntry {
    QString id; ///< its object name, and the name of its icon, if it has one
    QString text;
    QString shortcut;
    int flags = 0;
    std::function<void()> run;
    ProjectTest isChecked;
    ProjectTest isEnabled;
    std::function<ActionTitle(const Project&)> title; ///< if that follows the data
    ActionTitle toolBarMenu;                          ///< the tool bar has it in a menu, with the others that name this

    ActionEntry checkedIf(ProjectTest test) && {
        isChecked = std::move(test);
        return std::move(*this);
    }
    ActionEntry enabledIf(ProjectTest test) && {
        isEnabled = std::move(test);
        return std::move(*this);
    }
};

struct MenuEntry {
    QString id;
    QString title;
    std::vector<ActionEntry> actions;
};

/// All that the window can do.
std::vector<MenuEntry> menusFor(const ActionTargets& to);

} // namespace voxray
