#pragma once

#include "app/gui/display/viewport.hpp"
#include "app/gui/views/pane_pointer.hpp"

namespace voxray {

/// One pane of the document, with its overlays.
class PaneView : public Viewport {
    Q_OBJECT

public:
    PaneView(Document& document, Tools& tools, RenderThread& thread, Pane pane);

    Pane pane() const { return pane_; }
    const PanePointer& pointer() const { return pointer_; }

    /// Hands the document's scene to the pacer, unless the picture would be the same.
    void showDocument();
    void paintOver(QPainter& painter) const;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    const Document& document_;
    const Tools& tools_;
    Pane pane_;
    PanePointer pointer_;
    QWidget* overlay_;
    Scene drawn_;
};

} // namespace voxray
