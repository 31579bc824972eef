#pragma once

#include "app/gui/views/pane_view.hpp"

namespace voxray {

/// A view for each tile of the project's layout, and the legend beside them.
class ViewGrid : public QWidget {
    Q_OBJECT

public:
    ViewGrid(Document& document, Toolbox& toolbox, RenderThread& thread);

    /// One for each pane, shown or not, in the order of `Pane`. Then those of further tiles, which come and go.
    const std::vector<PaneView*>& views() const { return views_; }
    /// Of that pane's first tile.
    PaneView& view(Pane pane) const { return *views_[static_cast<std::size_t>(pane)]; }
    /// In the order of the tiles.
    const std::vector<PaneView*>& shownViews() const { return shown_; }

    /// Calls `greet` with each view that there is, and with each that is added while the context lives.
    void forEachView(QObject* context, const std::function<void(PaneView*)>& greet) const;

    /// The one that keys act on: the last clicked, of those that are shown.
    Pane activePane() const;
    /// That one if it is a slice, or else the first slice shown, or else the axial one.
    Pane activeSlice() const;

    void redraw() const;
    bool isSettled() const { return !anyShown(std::not_fn(&FramePacer::isSettled)); }
    bool isBehind() const { return anyShown(&FramePacer::isBehind); }
    bool isWaiting() const { return anyShown(&FramePacer::isWaiting); }
    /// The greatest among the views that are shown.
    int missingLevelOfDetail() const;

signals:
    void viewAdded(voxray::PaneView* view);
    /// Also when a view that was waiting goes.
    void waitingChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void arrange();
    PaneView* addView(Pane pane);
    void removeUnusedViews();
    bool leavesBackground() const { return arrangement_.isFigure || !arrangement_.legend.isEmpty(); }
    bool anyShown(const std::function<bool(const FramePacer&)>& test) const;

    Document& document_;
    Toolbox& toolbox_;
    RenderThread& thread_;
    std::vector<PaneView*> views_;
    std::vector<PaneView*> shown_;
    Arrangement arrangement_;
};

} // namespace voxray
