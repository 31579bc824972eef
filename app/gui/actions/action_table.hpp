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

struct ActionEntry {
    QString id; ///< its object name, and the name of its icon, if it has one
    QString text;
    QString shortcut;
    int flags = 0;
    std::function<void()> run;
    std::function<bool()> isChecked;
    std::function<bool()> isEnabled;
};

struct MenuEntry {
    QString title;
    std::vector<ActionEntry> actions;
};

/// All that the window can do.
std::vector<MenuEntry> menusFor(const ActionTargets& to);

} // namespace voxray
