#pragma once

#include "app/gui/display/viewport.hpp"
#include "app/gui/views/pane_pointer.hpp"
#include "app/gui/views/placeholder.hpp"

namespace voxray {

/// One pane of the document, with its overlays.
class PaneView : public Viewport {
    Q_OBJECT

public:
    PaneView(Document& document, Toolbox& toolbox, RenderThread& thread, Pane pane);

    Pane pane() const { return pane_; }
    const PanePointer& pointer() const { return pointer_; }
    const Placeholder& placeholder() const { return placeholder_; }

    /// Hands its view's scene to the pacer, unless the picture would be the same.
    void showDocument();
    void paintOver(QPainter& painter) const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    const Document& document_;
    const Toolbox& toolbox_;
    Pane pane_;
    PanePointer pointer_;
    Placeholder placeholder_;
    QWidget* overlay_;
    ViewScene drawn_;
};

} // namespace voxray
