#pragma once

#include "app/figure/canvas.hpp"
#include "app/gui/document.hpp"

#include <QCoreApplication>

namespace voxray {

class PanePointer;

/// What follows a press of the left button. Either may be empty.
struct Drag {
    std::function<void(QPointF from, QPointF to)> move;
    std::function<void(QPointF at, bool hasMoved)> release;
};

struct Press {
    QPointF position;
    bool hasControl = false;
};

/// What the left button does in the views. This one looks around; others take from it what they do not change.
class Tool {
    Q_DECLARE_TR_FUNCTIONS(Tool)

public:
    virtual ~Tool() = default;

    /// What to do next, for the status bar.
    virtual QString hint() const { return {}; }
    virtual Qt::CursorShape cursor() const { return Qt::ArrowCursor; }
    /// Whether cuts, measures and the curve can be dragged meanwhile.
    virtual bool leavesHandles() const { return true; }
    /// Whether two clicks are meant for it, and so switch no layout.
    virtual bool takesClicks() const { return false; }
    /// Whether the second of two quick presses counts as one too.
    virtual bool takesDoubleClicks() const { return false; }

    /// Turns the 3D view, or moves the crosshair; with Ctrl, moves the light or tilts the slices.
    virtual Drag press(PanePointer& pointer, const Press& press);
    /// A point on a slice, or on what the 3D view shows, was clicked. Moves the crosshair there.
    virtual void choose(PanePointer& pointer, glm::dvec3 point, const Transaction& transaction);
    /// What is being drawn, and is no part of the project yet.
    virtual void paint(const Canvas& /*canvas*/, const PanePointer& /*pointer*/) const {}
    /// Whether that follows the pointer while no button is down.
    virtual bool followsPointer() const { return false; }

protected:
    static Drag lightDrag(PanePointer& pointer, QPointF start);
};

/// For tools that aim at points.
class AimingTool : public Tool {
public:
    Qt::CursorShape cursor() const override { return Qt::CrossCursor; }
    bool takesClicks() const override { return true; }
};

/// A tool as the menus offer it.
struct ToolKind {
    QString id; ///< its action's object name, and the name of its icon, if it has one
    QString text;
    QString shortcut;
    QString menu;   ///< its id
    QString before; ///< the action there that it stands before; empty for the end
    int flags = 0;  ///< as `ActionEntry` has them
    std::function<std::shared_ptr<Tool>()> make;
    /// Makes the project ready for it, given the slice that keys act on.
    std::function<void(Project&, Pane slice)> prepare;
    const char* section = nullptr; ///< of the sidebar, to unfold
    bool (*isEnabled)(const Project&) = nullptr;
};

std::vector<ToolKind> toolKinds();

/// For `prepare`.
void show3dForTool(Project& project, Pane slice);

} // namespace voxray
