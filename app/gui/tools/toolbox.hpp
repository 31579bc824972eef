#pragma once

#include "app/gui/tools/tool.hpp"

namespace voxray {

/// Which tool is in hand. It is no part of the project.
class Toolbox : public QObject {
    Q_OBJECT

public:
    /// Shared, since a tool may put itself down while it works.
    std::shared_ptr<Tool> tool() const { return tool_; }
    bool holds(const ToolKind& kind) const { return id_ == kind.id; }
    bool showsHandles() const { return showsHandles_; }

    QString hint() const { return id_.isEmpty() && showsHandles_ ? tr("Drag the dots to cut") : tool_->hint(); }

    void take(const ToolKind& kind) { hold(kind.id, kind.make()); }
    void putDown() { hold({}, std::make_shared<Tool>()); }

    void showHandles(bool areShown) {
        showsHandles_ = areShown;
        emit changed();
    }

    void clear() {
        showsHandles_ = false;
        putDown();
    }

signals:
    void changed();
    void hintChanged();
    /// What the tool paints.
    void drawingChanged();

private:
    void hold(const QString& id, std::shared_ptr<Tool> tool) {
        id_ = id;
        tool_ = std::move(tool);
        emit changed();
    }

    QString id_;
    std::shared_ptr<Tool> tool_ = std::make_shared<Tool>();
    bool showsHandles_ = false;
};

} // namespace voxray
