#include "app/figure/tiles.hpp"

#include "app/figure/canvas.hpp"
#include "app/figure/colour_bars.hpp"
#include "app/figure/mosaic.hpp"
#include "app/project/slice_planes.hpp"

namespace voxray {
namespace {

/// What is written in a small tile shrinks with it.
constexpr double unitsAcrossTile = 190;

double shapeOf(QSizeF size) {
    return std::max(size.width(), 1.0) / std::max(size.height(), 1.0);
}

/// Rows of equal tiles.
struct TileGrid {
    int columns = 1;
    int rows = 1;
    int gap = 0;
    QSize tile;

    QSize size() const { return {columns * (tile.width() + gap) - gap, rows * (tile.height() + gap) - gap}; }
    QRect rectAt(int index) const {
        return {QPoint(index % columns * (tile.width() + gap), index / columns * (tile.height() + gap)), tile};
    }
};

/// With that many columns, of those offered, as make tiles of that shape largest. Full rows count for a little more.
TileGrid bestGridOf(int count, const std::vector<int>& columnCounts, double shape, QSize room, int gap) {
    const auto gridWith = [&](int columns) {
        const int rows = (count + columns - 1) / columns;
        const QSize cell((room.width() + gap) / columns - gap, (room.height() + gap) / rows - gap);
        const double height = std::min<double>(cell.height(), cell.width() / shape);
        return TileGrid{columns, rows, gap, QSize(qRound(height * shape), qRound(height)).expandedTo({1, 1})};
    };
    return gridWith(std::ranges::max(columnCounts, {}, [&](int columns) {
        const TileGrid grid = gridWith(columns);
        return grid.tile.height() * std::pow(static_cast<double>(count) / (grid.columns * grid.rows), 0.7);
    }));
}

/// Cuts a slice's tile to those points, as they show while the slices are framed whole, with room above them for
/// captions. Returns its shape.
double cutToPoints(Tile& tile, const Project& project, const std::vector<glm::dvec3>& points, double margin,
                   int captionLines) {
    const glm::dmat3 axes(cameraOfPane(project, tile.pane).worldFromView());
    OrientedBounds bounds = boundsAlong(axes, points);
    bounds.high.y += captionLines * 19 / unitsAcrossTile * std::min(bounds.size().x, bounds.size().y);
    const Slices framed = framingSlices(project);
    const glm::dvec3 size = bounds.size();
    const double shape = std::clamp(size.x / size.y, 0.2, 5.0);
    tile.offset = axes * bounds.middle() - framed.centre;
    tile.scale = std::max(size.y, size.x / shape) / 2 * (1 + margin) / framed.halfHeight;
    return shape;
}

/// How wide the 3D view must be for its height. The camera was framed for the whole picture, so no wider than that.
double shapeOf3dView(const Project& project, const std::vector<glm::dvec3>& content, QSize picture) {
    const glm::dvec3 size = boundsAlong(glm::dmat3(openingView(gridOf(project)).worldFromView()), content).size();
    return std::min(shapeOf(picture), size.x / size.y);
}

std::vector<Tile> tilesFilling(const Project& project, QSize size, int gap) {
    const std::vector<PaneCell> cells = cellsOf(project);
    const glm::ivec2 room(size.width() + gap, size.height() + gap);
    std::vector<Tile> tiles;
    for (const PaneCell& cell : cells) {
        const glm::ivec2 first = room * cell.first / cells.back().end, end = room * cell.end / cells.back().end - gap;
        tiles.push_back({cell.pane, {first.x, first.y, end.x - first.x, end.y - first.y}});
    }
    return tiles;
}

/// The layout's panes, which fill what the legend leaves.
Arrangement panesFilling(const Project& project, QSize size, int gap) {
    Arrangement all{.tiles = tilesFilling(project, size, gap), .unit = figureUnitOf(size), .gap = gap};
    const std::size_t bars = colourBarCountOf(project);
    // A lone wide view has room for one in its corner.
    all.tiles.front().hasColourBar = bars == 1 && all.tiles.size() == 1 && shapeOf(size) >= 1.25;
    if (bars == 0 || all.tiles.front().hasColourBar) return all;

    const int width = size.width() - std::min(legendWidthOf(project, size.height(), all.unit), size.width() / 2);
    all.legend = {width, 0, size.width() - width, size.height()};
    const std::vector<Tile> wider = std::exchange(all.tiles, tilesFilling(project, {width, size.height()}, gap));
    for (std::size_t index = 0; index < wider.size(); ++index) {
        // The legend must not push out what the pane showed.
        Tile& tile = all.tiles[index];
        const QSize before = wider[index].rect.size();
        const double needed = tile.pane == Pane::Volume ? shapeOf3dView(project, hullOfContent(project), before)
                                                        : std::min(shapeOf(before), 1.0);
        if (tile.pane != Pane::Unrolled) tile.scale = std::max(needed / shapeOf(tile.rect.size()), 1.0);
    }
    return all;
}

/// Lays out a mosaic, or the panes once for each group of layers, or both.
class FigureLayout {
public:
    FigureLayout(const Project& project, QSize size)
        : project_(project), size_(size), content_(hullOfContent(project)),
          isMosaic_(project.views.layout == Layout::Mosaic) {
        isMosaic_ ? listSlices() : listPanes();
    }

    std::size_t tileCountWith(std::size_t groups) const { return panes_.size() * groups + (has3dApart() ? 1 : 0); }

    Arrangement arranged(const std::vector<LayerGroup>& groups) const {
        Arrangement figure{.isFigure = true, .unit = figureUnitOf(size_)};
        figure.gap = qRound(std::min(size_.width(), size_.height()) / 200.0);
        const int legend = std::min(legendWidthOf(project_, size_.height(), figure.unit), size_.width() / 2);
        const QSize room = size_ - QSize(legend, 0);
        // The 3D view stands at the end of the longer side.
        const bool isWide = room.width() >= room.height();
        const QSize along = isWide ? room : room.transposed();
        const int least3d = has3dApart() ? std::min(along.height(), along.width() * 3 / 10) + figure.gap : 0;
        const TileGrid grid =
            placeGrid(figure, groups, room - (isWide ? QSize(least3d, 0) : QSize(0, least3d)), figure.gap);
        QRect whole({}, grid.size());
        if (has3dApart()) {
            const int used = (isWide ? whole.width() : whole.height()) + figure.gap;
            const int side = std::max(std::min(along.height(), along.width() - used), 1);
            // A taller one has room below for the cube and the scale bar.
            const QSize size(side, isWide ? std::clamp(whole.height(), side, side * 7 / 5) : side);
            const QPoint corner =
                isWide ? QPoint(used, (whole.height() - size.height()) / 2) : QPoint((whole.width() - side) / 2, used);
            figure.tiles.push_back({.rect = {corner, size}});
            whole |= figure.tiles.back().rect;
        }
        const QPoint shift =
            QPoint((room.width() - whole.width()) / 2, (room.height() - whole.height()) / 2) - whole.topLeft();
        for (Tile& tile : figure.tiles) {
            tile.visible = tile.rect = tile.rect.translated(shift);
            tile.unit = std::clamp(std::min(grid.tile.width(), grid.tile.height()) / unitsAcrossTile, 0.6, figure.unit);
        }
        if (legend > 0) figure.legend = {whole.right() + 1 + shift.x(), 0, legend, size_.height()};
        widen3dTiles(figure.tiles);
        return figure;
    }

private:
    bool has3dApart() const { return isMosaic_ && project_.views.mosaic.has3d; }

    void listSlices() {
        Tile slice{.pane = project_.views.mosaic.plane};
        shape_ = cutToPoints(slice, project_, content_, 0.04, project_.annotations.overlays.captions ? 1 : 0);
        for (const glm::dvec3& point : mosaicPointsOf(project_, content_))
            panes_.emplace_back(slice).slicePoint = point;
    }

    void listPanes() {
        for (const PaneCell& cell : cellsOf(project_)) panes_.push_back({.pane = cell.pane});
        std::stable_partition(panes_.begin(), panes_.end(), [](const Tile& tile) { return isSlice(tile.pane); });
        if (panes_.size() > 1) return;
        Tile& only = panes_.front();
        shape_ = isSlice(only.pane) ? cutToPoints(only, project_, cornersOfLayers(project_), 0, 0)
                                    : std::max(shapeOf3dView(project_, content_, size_), 1.0);
    }

    TileGrid placeGrid(Arrangement& figure, const std::vector<LayerGroup>& groups, QSize room, int gap) const {
        const auto paneCount = static_cast<int>(panes_.size()),
                   groupCount = std::max(static_cast<int>(groups.size()), 1), count = paneCount * groupCount;
        const int chosen = isMosaic_ ? project_.views.mosaic.columns.value_or(0) : 0;
        // With several of both, each group has a row or a column to itself.
        std::vector<int> columnCounts{paneCount, groupCount};
        if (paneCount == 1 || groupCount == 1)
            for (int columns = count - 1; columns > 0; --columns) columnCounts.push_back(columns);
        if (chosen > 0) columnCounts = {std::min(chosen, count)};
        const TileGrid grid = bestGridOf(count, columnCounts, shape_, room, gap);
        const bool hasRowsOfPanes = grid.columns == paneCount || grid.columns % groupCount != 0;
        for (int index = 0; index < count; ++index) {
            Tile& tile = figure.tiles.emplace_back(panes_[hasRowsOfPanes ? index % paneCount : index / groupCount]);
            if (!groups.empty()) tile.groups = {groups[hasRowsOfPanes ? index / paneCount : index % groupCount]};
            tile.rect = grid.rectAt(index);
            // As in a table, the first row and column say what the others hold.
            if (isMosaic_ && groupCount > 1 && grid.columns == (hasRowsOfPanes ? paneCount : groupCount)) {
                const bool isInFirstRow = index < grid.columns, isInFirstColumn = index % grid.columns == 0;
                tile.hasName = hasRowsOfPanes ? isInFirstColumn : isInFirstRow;
                tile.hasPosition = hasRowsOfPanes ? isInFirstRow : isInFirstColumn;
            }
        }
        return grid;
    }

    void widen3dTiles(std::vector<Tile>& tiles) const {
        if (!showsPane(project_, Pane::Volume)) return;
        // Beside a mosaic it has no frame, so only the space about it sets it off.
        const double needed = shapeOf3dView(project_, content_, size_) * (has3dApart() ? 1.2 : 1);
        for (Tile& tile : tiles)
            if (tile.pane == Pane::Volume) tile.scale = std::max(needed / shapeOf(tile.rect.size()), 1.0);
    }

    const Project& project_;
    QSize size_;
    std::vector<glm::dvec3> content_;
    bool isMosaic_;
    std::vector<Tile> panes_; ///< what each group is shown in
    double shape_ = 1;
};

void markEnds(std::vector<Tile>& tiles) {
    for (auto tile = tiles.begin(); tile != tiles.end(); ++tile) {
        const auto isAlike = [&](const Tile& other) { return other.pane == tile->pane; };
        tile->isFirst = tile == tiles.begin();
        tile->isFirstOfPane = std::none_of(tiles.begin(), tile, isAlike);
        tile->isLastOfPane = std::none_of(tile + 1, tiles.end(), isAlike);
    }
}

/// With the range that it has in colour.
void turnGrey(Layer& layer) {
    Appearance& appearance = layer.appearance;
    if (!layer.kind().hasColourMap || appearance.blend != LayerBlend::Add || appearance.isSigned) return;
    appearance.window = windowOf(layer);
    appearance.tint = glm::dvec3(1);
    appearance.colourMap = 0;
    std::vector<TransferPoint> points = appearance.transfer.points();
    for (TransferPoint& point : points)
        point.colour = glm::dvec3(std::max({point.colour.r, point.colour.g, point.colour.b}));
    appearance.transfer = TransferFunction(std::move(points));
}

} // namespace

Arrangement arrangementOf(const Project& project, QSize size, int paneGap) {
    const std::vector<LayerGroup> groups = layerGroupsOf(project);
    const bool sharesTiles = dividesPictures(project.views.comparison.split);
    std::vector<LayerGroup> apart = sharesTiles ? std::vector<LayerGroup>() : groups;
    Arrangement all;
    if (apart.empty() && (project.views.layout != Layout::Mosaic || project.layers.empty())) {
        all = panesFilling(project, size, paneGap);
    } else {
        const FigureLayout layout(project, size);
        const std::size_t wanted = layout.tileCountWith(apart.size());
        if (wanted > maxTiles) apart.clear();
        all = layout.arranged(apart);
        if (wanted > maxTiles)
            all.problem =
                QString("a figure can have at most %1 tiles, and this would have %2; show fewer layers or slices")
                    .arg(maxTiles)
                    .arg(wanted);
    }
    if (sharesTiles)
        for (Tile& tile : all.tiles) tile.groups = groups;
    markEnds(all.tiles);
    return all;
}

Project seenIn(const Project& project, const Tile& tile) {
    Project seen{project.world, project.layers, project.views, project.rendering, project.cuts, project.annotations};
    if (!tile.groups.empty())
        for (Layer& layer : seen.layers)
            layer.isVisible = std::ranges::any_of(
                tile.groups, [&](const LayerGroup& group) { return std::ranges::count(group.layers, layer.id) > 0; });
    const Comparison& comparison = project.views.comparison;
    if (comparison.split == Split::Channels && comparison.hasGreyChannels && tile.groups.size() == 1 &&
        tile.groups[0].layers.size() == 1)
        for (Layer& layer : seen.layers)
            if (layer.isVisible) turnGrey(layer);
    Slices& slices = seen.views.slices;
    slices.crosshair = tile.slicePoint.value_or(slices.crosshair);
    slices.centre += tile.offset;
    (isSlice(tile.pane) ? slices.halfHeight : seen.views.camera.distance) *= tile.scale;
    return seen;
}

std::vector<View> viewsOf(const Project& project, const Tile& tile) {
    std::vector<View> views(std::max<std::size_t>(tile.groups.size(), 1),
                            viewOf(seenIn(project, tile), tile.pane, shapeOf(tile.rect.size())));
    for (std::size_t index = 0; index < tile.groups.size(); ++index) views[index].layers = tile.groups[index].layers;
    return views;
}

} // namespace voxray
