#pragma once

#include "render/scene/scene.hpp"

#include <QObject>

namespace voxray {

enum class Tool { None, Distance, Angle, MoveLayer, HideInside, HideOutside, Curve, MoveLight, Focus };

/// What the pointer is doing. It is no part of the scene.
class Tools : public QObject {
    Q_OBJECT

public:
    Tool tool() const { return tool_; }
    bool measures() const { return tool_ == Tool::Distance || tool_ == Tool::Angle; }
    bool isLasso() const { return tool_ == Tool::HideInside || tool_ == Tool::HideOutside; }
    const Measure& pointsTaken() const { return pointsTaken_; }
    bool showsHandles() const { return showsHandles_; }

    /// What to do next, for the status bar.
    QString hint() const {
        switch (tool_) {
        case Tool::Distance: return tr("Click the two ends, on a slice or on a surface");
        case Tool::Angle: return tr("Click an end, the corner, and the other end");
        case Tool::MoveLayer: return tr("Drag to move the selected layer; with Ctrl, to turn it");
        case Tool::HideInside: return tr("In the 3D view, draw around what is to go");
        case Tool::HideOutside: return tr("In the 3D view, draw around what is to stay");
        case Tool::Curve:
            return tr("Click along the curve on the slice; drag a point to move it, right-click to remove it");
        case Tool::MoveLight: return tr("In the 3D view, drag to where the light is to come from");
        case Tool::Focus: return tr("In the 3D view, click what is to be sharp");
        case Tool::None: break;
        }
        return showsHandles_ ? tr("Drag the dots to cut") : QString();
    }

    void take(Tool tool) {
        tool_ = tool;
        pointsTaken_.clear();
        emit changed();
    }

    /// The measure, once this point completes it.
    std::optional<Measure> takePoint(glm::dvec3 point) {
        pointsTaken_.push_back(point);
        const bool isWhole = pointsTaken_.size() == (tool_ == Tool::Angle ? 3 : 2);
        std::optional<Measure> whole = isWhole ? std::optional(pointsTaken_) : std::nullopt;
        if (isWhole) take(Tool::None);
        emit changed();
        return whole;
    }

    void showHandles(bool areShown) {
        showsHandles_ = areShown;
        emit changed();
    }

    void putDown() {
        showsHandles_ = false;
        take(Tool::None);
    }

signals:
    void changed();

private:
    Tool tool_ = Tool::None;
    Measure pointsTaken_;
    bool showsHandles_ = false;
};

} // namespace voxray
