#include "app/gui/views/view_grid.hpp"

#include "app/figure/colour_bars.hpp"

namespace voxray {
namespace {

constexpr int paneCount = static_cast<int>(Pane::Unrolled) + 1;

} // namespace

ViewGrid::ViewGrid(Document& document, Toolbox& toolbox, RenderThread& thread)
    : document_(document), toolbox_(toolbox), thread_(thread) {
    setMinimumSize(242, 182);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    for (int pane = 0; pane < paneCount; ++pane) addView(static_cast<Pane>(pane));
    connect(&document, &Document::changed, this, &ViewGrid::arrange);
    arrange();
}

void ViewGrid::forEachView(QObject* context, const std::function<void(PaneView*)>& greet) const {
    std::ranges::for_each(views_, greet);
    connect(this, &ViewGrid::viewAdded, context, greet);
}

// The render thread keeps textures for each number, so those are used again.
PaneView* ViewGrid::addView(Pane pane) {
    int number = 0;
    while (std::ranges::count(views_, number, &PaneView::number) > 0) ++number;
    PaneView* const added = views_.emplace_back(new PaneView(document_, toolbox_, thread_, pane, number));
    added->setParent(this);
    added->lower();
    connect(&added->pacer(), &FramePacer::waitingChanged, this, &ViewGrid::waitingChanged);
    emit viewAdded(added);
    return added;
}

void ViewGrid::removeUnusedViews() {
    for (PaneView* unused : std::vector(views_)) {
        if (std::ranges::count(shown_, unused) > 0) continue;
        unused->showNothing();
        if (unused->number() < paneCount) continue;
        std::erase(views_, unused);
        unused->deleteLater(); // its own double click may have led here
    }
}

void ViewGrid::arrange() {
    const bool wasBare = leavesBackground(), wasWaiting = isWaiting();
    arrangement_ = arrangementOf(document_.project(), size(), 2);
    const std::vector<Tile>& tiles = arrangement_.tiles;
    shown_.clear();
    for (const Tile& tile : tiles) {
        const auto free = std::ranges::find_if(
            views_, [&](PaneView* one) { return one->pane() == tile.pane && std::ranges::count(shown_, one) == 0; });
        shown_.push_back(free != views_.end() ? *free : addView(tile.pane));
    }
    removeUnusedViews();
    // Slices are quick, so they are asked for before the 3D view.
    for (const bool is3d : {false, true})
        for (std::size_t index = 0; index < tiles.size(); ++index)
            if ((tiles[index].pane == Pane::Volume) == is3d)
                shown_[index]->showTile(tiles[index], arrangement_.problem);
    if (wasWaiting != isWaiting()) emit waitingChanged();
    if (wasBare || leavesBackground()) update();
}

void ViewGrid::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void ViewGrid::paintEvent(QPaintEvent* /*event*/) {
    if (!leavesBackground()) return;
    QPainter painter(this);
    painter.fillRect(arrangement_.isFigure ? rect() : arrangement_.legend, backgroundOf(document_.project()));
    if (!arrangement_.legend.isEmpty())
        paintLegend(painter, document_.project(), arrangement_.legend, arrangement_.unit);
}

Pane ViewGrid::activePane() const {
    for (const PaneView* one : shown_)
        if (one == focusWidget()) return one->pane();
    const Project& project = document_.project();
    return project.views.layout != Layout::Mosaic && showsPane(project, Pane::Volume) ? Pane::Volume
                                                                                      : shown_.front()->pane();
}

Pane ViewGrid::activeSlice() const {
    const Pane first = shown_.front()->pane();
    return isSlice(activePane()) ? activePane() : isSlice(first) ? first : Pane::Axial;
}

void ViewGrid::redraw() const {
    std::ranges::for_each(views_, &PaneView::redraw);
}

bool ViewGrid::anyShown(const std::function<bool(const FramePacer&)>& test) const {
    return std::ranges::any_of(shown_, [&](const PaneView* one) { return one->anyPacer(test); });
}

int ViewGrid::missingLevelOfDetail() const {
    int greatest = 0;
    for (PaneView* one : shown_) greatest = std::max(greatest, one->pacer().missingLevelOfDetail());
    return greatest;
}

} // namespace voxray
