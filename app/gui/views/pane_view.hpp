#pragma once

#include "app/gui/display/viewport.hpp"
#include "app/gui/views/pane_pointer.hpp"
#include "app/gui/views/placeholder.hpp"

namespace voxray {

class SliceSlider;

/// One tile of the document, with its overlays.
class PaneView : public Viewport {
    Q_OBJECT

public:
    /// Views that share a thread have different numbers.
    PaneView(Document& document, Toolbox& toolbox, RenderThread& thread, Pane pane, int number);

    Pane pane() const { return tile_.pane; }
    int number() const { return number_; }
    /// With its corner at the origin.
    const Tile& tile() const { return tile_; }
    const PanePointer& pointer() const { return pointer_; }
    const Placeholder& placeholder() const { return placeholder_; }

    /// Takes that place, and hands its scenes to the pacers unless the pictures would be the same. The first tile
    /// also says what is wrong with the layout.
    void showTile(const Tile& tile, const QString& problem);
    /// A hidden view must not keep volumes alive.
    void showNothing();
    void paintOver(QPainter& painter) const;

private:
    void showScene(const ViewScene& scene);
    void placeSlider();

    const Document& document_;
    const Toolbox& toolbox_;
    int number_;
    Tile tile_;
    QString problem_;
    PanePointer pointer_;
    Placeholder placeholder_;
    QWidget* overlay_;
    SliceSlider* slider_; ///< null unless it is a slice
    ViewScene drawn_;
};

} // namespace voxray
