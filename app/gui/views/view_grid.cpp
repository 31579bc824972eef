#include "app/gui/views/view_grid.hpp"

#include <QGridLayout>

namespace voxray {

ViewGrid::ViewGrid(Document& document, Toolbox& toolbox, RenderThread& thread) : document_(document) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(2);
    for (std::size_t pane = 0; pane < views_.size(); ++pane) {
        views_[pane] = new PaneView(document, toolbox, thread, static_cast<Pane>(pane));
        views_[pane]->setParent(this);
    }
    connect(&document, &Document::changed, this, &ViewGrid::arrange);
    arrange();
}

void ViewGrid::arrange() {
    const std::vector<PaneCell> wanted = cellsOf(document_.project());
    if (std::exchange(arranged_, wanted) != wanted) {
        auto* grid = static_cast<QGridLayout*>(layout());
        for (PaneView* shown : views_) grid->removeWidget(shown);
        for (const auto& [pane, first, end] : wanted)
            grid->addWidget(&view(pane), first.y, first.x, end.y - first.y, end.x - first.x);
        for (PaneView* shown : views_)
            shown->setHidden(std::ranges::count(wanted, shown->pane(), &PaneCell::pane) == 0);
    }
    // Slices are quick, so they are asked for before the 3D view.
    std::for_each(views_.rbegin(), views_.rend(), std::mem_fn(&PaneView::showDocument));
}

Pane ViewGrid::activePane() const {
    for (const PaneView* shown : views_)
        if (shown == focusWidget() && !shown->isHidden()) return shown->pane();
    return arranged_.size() > 1 ? Pane::Volume : arranged_.front().pane;
}

Pane ViewGrid::activeSlice() const {
    const Pane first = arranged_.front().pane;
    return isSlice(activePane()) ? activePane() : isSlice(first) ? first : Pane::Axial;
}

void ViewGrid::redraw() const {
    for (PaneView* view : views_) view->pacer().redraw();
}

bool ViewGrid::anyShown(const std::function<bool(const FramePacer&)>& test) const {
    return std::ranges::any_of(views_, [&](PaneView* view) { return !view->isHidden() && test(view->pacer()); });
}

int ViewGrid::missingLevelOfDetail() const {
    int greatest = 0;
    for (PaneView* view : views_)
        if (view->isVisible()) greatest = std::max(greatest, view->pacer().missingLevelOfDetail());
    return greatest;
}

} // namespace voxray
