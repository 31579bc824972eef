#include "app/figure/trimming.hpp"

#include "app/figure/colour_bars.hpp"

namespace voxray {
namespace {

/// From the tile's corner. Null if it is all background.
QRect contentWithin(const QImage& figure, const QRect& tile, const QColor& background) {
    const std::array<int, 4> bare{background.red(), background.green(), background.blue(), background.alpha()};
    const auto shows = [&](int x, int y) {
        const uchar* const pixel = figure.constScanLine(tile.top() + y) + qsizetype{4} * (tile.left() + x);
        for (int part = bare[3] == 0 ? 3 : 0; part < 4; ++part)
            if (std::abs(pixel[part] - bare[part]) > 2) return true;
        return false;
    };
    QRect content;
    for (int y = 0; y < tile.height(); ++y) {
        int first = 0, last = tile.width() - 1;
        while (first <= last && !shows(first, y)) ++first;
        while (first < last && !shows(last, y)) --last;
        if (first <= last) content |= QRect(first, y, last - first + 1, 1);
    }
    return content;
}

/// The rows or the columns that stay.
class KeptLines {
public:
    explicit KeptLines(int count) : isKept_(count) {}

    void keep(int first, int last) { std::fill(isKept_.begin() + first, isKept_.begin() + last + 1, true); }

    /// The last that is kept on the way from one that is to `limit`.
    int reachFrom(int line, int limit) const {
        const int step = limit > line ? 1 : -1;
        while (line != limit && isKept_[line + step]) line += step;
        return line;
    }

    /// In order. Of each run between two that are kept, `gap` stay too.
    std::vector<int> listed(int gap) const {
        std::vector<int> lines;
        for (int line = 0; line < std::ssize(isKept_); ++line) {
            if (!isKept_[line]) continue;
            if (!lines.empty())
                for (int bare = std::max(lines.back() + 1, line - gap); bare < line; ++bare) lines.push_back(bare);
            lines.push_back(line);
        }
        return lines;
    }

private:
    std::vector<bool> isKept_;
};

int placeAmong(const std::vector<int>& lines, int line) {
    return static_cast<int>(std::ranges::lower_bound(lines, line) - lines.begin());
}

} // namespace

void trimToContent(QImage& figure, Arrangement& arrangement, const Project& project) {
    const QColor background = backgroundOf(project);
    // Tiles of one pane stay alike.
    std::map<Pane, QRect> contents;
    for (const Tile& tile : arrangement.tiles) contents[tile.pane] |= contentWithin(figure, tile.rect, background);

    KeptLines keptColumns(figure.width()), keptRows(figure.height());
    for (Tile& tile : arrangement.tiles) {
        if (tile.unit == 0) tile.unit = paneUnitOf(tile.rect.size());
        const bool hasLetters = project.annotations.overlays.orientation && tile.pane != Pane::Volume;
        const int margin = hasLetters ? qRound(28 * tile.unit) : 0;
        if (const QRect content = contents[tile.pane]; !content.isNull())
            tile.visible =
                content.translated(tile.rect.topLeft()).adjusted(-margin, -margin, margin, margin) & tile.rect;
        keptColumns.keep(tile.visible.left(), tile.visible.right());
        keptRows.keep(tile.visible.top(), tile.visible.bottom());
    }
    const int gap = arrangement.isFigure ? arrangement.gap : qRound(8 * arrangement.unit);
    const std::vector<int> columns = keptColumns.listed(gap), rows = keptRows.listed(gap);
    const auto width = static_cast<int>(columns.size()), height = static_cast<int>(rows.size());
    arrangement.legend = {width, 0, legendWidthOf(project, height, arrangement.unit), height};

    QImage trimmed(width + arrangement.legend.width(), height, figure.format());
    if (trimmed.isNull()) throw std::bad_alloc();
    trimmed.fill(background);
    for (int y = 0; y < height; ++y) {
        const uchar* const from = figure.constScanLine(rows[y]);
        uchar* to = trimmed.scanLine(y);
        for (const int x : columns) to = std::copy_n(from + qsizetype{4} * x, 4, to);
    }
    figure = std::move(trimmed);
    for (Tile& tile : arrangement.tiles) {
        // What stays for its neighbours' sake is its own too.
        const QRect own = tile.visible, &whole = tile.rect;
        tile.visible.setCoords(
            keptColumns.reachFrom(own.left(), whole.left()), keptRows.reachFrom(own.top(), whole.top()),
            keptColumns.reachFrom(own.right(), whole.right()), keptRows.reachFrom(own.bottom(), whole.bottom()));
        const QPoint corner = tile.visible.topLeft(),
                     shift = QPoint(placeAmong(columns, corner.x()), placeAmong(rows, corner.y())) - corner;
        tile.rect.translate(shift);
        tile.visible.translate(shift);
        tile.hasColourBar = false;
    }
}

} // namespace voxray
