#pragma once

#include "app/gui/views/pane_view.hpp"
#include "app/project/views.hpp"

namespace voxray {

/// The panes, of which it shows those that the project's layout names.
class ViewGrid : public QWidget {
    Q_OBJECT

public:
    ViewGrid(Document& document, Toolbox& toolbox, RenderThread& thread);

    /// In the order of `Pane`.
    const std::array<PaneView*, 5>& views() const { return views_; }
    PaneView& view(Pane pane) const { return *views_[static_cast<std::size_t>(pane)]; }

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

private:
    void arrange();
    bool anyShown(const std::function<bool(const FramePacer&)>& test) const;

    const Document& document_;
    std::array<PaneView*, 5> views_{};
    std::vector<PaneCell> arranged_;
};

} // namespace voxray
