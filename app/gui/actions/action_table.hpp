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
class Tools;
class ViewGrid;
class VolumeSaver;
struct Scene;

struct ActionTargets {
    QMainWindow& window;
    Document& document;
    Tools& tools;
    RenderThread& thread;
    ViewGrid& views;
    Opener& opener;
    Exporter& exporter;
    VolumeSaver& saver;
    Player& player;
    Calculations& calculations;
    Scanning& scanning;
};

enum ActionFlag { InToolBar = 1, NeedsNoVolume = 2, StartsGroup = 4 };

using SceneTest = std::function<bool(const Scene&)>;

struct ActionEntry {
    QString id; ///< its object name, and the name of its icon, if it has one
    QString text;
    QString shortcut;
    int flags = 0;
    std::function<void()> run;
    SceneTest isChecked;
    SceneTest isEnabled;

    ActionEntry checkedIf(SceneTest test) && {
        isChecked = std::move(test);
        return std::move(*this);
    }
    ActionEntry enabledIf(SceneTest test) && {
        isEnabled = std::move(test);
        return std::move(*this);
    }
};

struct MenuEntry {
    QString title;
    std::vector<ActionEntry> actions;
};

/// All that the window can do.
std::vector<MenuEntry> menusFor(const ActionTargets& to);

} // namespace voxray
