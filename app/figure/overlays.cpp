#include "app/figure/overlays.hpp"

#include "app/figure/colour_bars.hpp"
#include "app/figure/point_names.hpp"
#include "app/figure/slice_overlays.hpp"
#include "app/figure/sweep_overlay.hpp"
#include "app/project/colour_scale.hpp"
#include "app/project/coordinates.hpp"
#include "app/project/defaults/framing.hpp"
#include "app/project/slice_planes.hpp"

namespace voxray {
namespace {

/// The letter of the side that a direction points to: the body's if the file knows them, or else the axis.
QString sideLetterOf(const Project& project, int axis, bool isPositive) {
    if (project.world.hasOrientation) return QString(QChar("RLAPIS"[2 * axis + (isPositive ? 1 : 0)]));
    return QString(isPositive ? "+" : "−") + "xyz"[axis];
}

/// Nothing where the layer lets the background show.
std::optional<QColor> inkInCornersOf(const Layer& layer) {
    const Summary& summary = layer.field()->summary;
    // The first and the last cell lie in opposite corners. Where they differ, the darker is the likelier.
    const double value = std::min(summary.cells.front().at(0.5), summary.cells.back().at(0.5));
    const std::optional<ColourScale> scale = colourScaleOf(layer, {Mode::Maximum, true});
    if (!std::isfinite(value) ||
        (scale && scale->hidden && value >= scale->hidden->low && value <= scale->hidden->high))
        return std::nullopt;
    return inkOn(scale ? qColourOf(scale->colourAt(value)) : value > windowOf(layer).at(0.55) ? Qt::white : Qt::black);
}

/// Where the visible layers lie in a pane, and the ink that shows on them.
struct ImageArea {
    QRectF rect;
    QColor ink;
};

ImageArea imageAreaOf(const Canvas& canvas, const Project& project, Pane pane) {
    QPolygonF outline;
    const auto include = [&](glm::dvec3 point) {
        if (const std::optional<QPointF> shown = canvas.frame.pointOf(point)) outline.append(*shown);
    };
    QColor ink = canvas.ink;
    const Layer* const lowest = windowedLayerOf(project, {});
    if (pane == Pane::Volume) std::ranges::for_each(cornersOfLayers(project), include);
    for (const Layer& layer : project.layers) {
        if (!layer.isVisible || !isSlice(pane)) continue;
        if (&layer == lowest) ink = inkInCornersOf(layer).value_or(ink);
        const VolumeInfo volume = layer.placed();
        for (const FaceCrossing& side :
             crossingsOfBox(project, pane, volume.worldFromVoxel, glm::dvec3(-0.5), glm::dvec3(volume.size) - 0.5)) {
            include(side.from);
            include(side.to);
        }
    }
    // What the 3D view shows may reach the corner of its outline, so the bar goes just below that.
    const QRectF rect =
        outline.boundingRect().adjusted(0, 0, 0, pane == Pane::Volume ? 36 * canvas.unit : 0) & canvas.visible;
    const bool hasRoom = rect.width() > 80 * canvas.unit && rect.height() > 40 * canvas.unit;
    return hasRoom ? ImageArea{rect, ink} : ImageArea{canvas.visible, canvas.ink};
}

/// One that was cut short would lie. The project is as it is seen in that tile.
std::optional<double> chosenScaleBarIn(const Project& project, const Tile& tile) {
    const std::optional<double> chosen = project.annotations.overlays.scaleBarLength;
    const double height = tile.rect.height();
    const double pixels = chosen.value_or(0) * height / 2 /
                          cameraOfPane(project, tile.pane, tile.rect.width() / height).halfHeightAtTarget();
    return pixels >= 2 && pixels <= tile.visible.width() - 2 * marginOf(tile) ? chosen : std::nullopt;
}

void paintScaleBar(const Canvas& canvas, const Project& project, const Tile& tile) {
    const PaneFrame& frame = canvas.frame;
    const auto [image, ink] = imageAreaOf(canvas, project, tile.pane);
    const double margin = canvas.inner.left() - canvas.visible.left();
    const double pixelsPerUnit = frame.rect.height() / 2 / frame.camera.halfHeightAtTarget();
    const double longest = std::min(image.width(), frame.rect.height()) / 3.5 / pixelsPerUnit;
    const double decade = std::pow(10, std::floor(std::log10(longest)));
    const double length = chosenScaleBarIn(project, tile)
                              .value_or(decade * (longest >= 5 * decade   ? 5
                                                  : longest >= 2 * decade ? 2
                                                                          : 1));
    const QPointF end(std::max(image.right() - margin, canvas.inner.left() + length * pixelsPerUnit),
                      image.bottom() - margin - 3 * canvas.unit);
    canvas.line(end - QPointF(length * pixelsPerUnit, 0), end, ink, 5);
    // In perspective, the scale holds only at one depth. On one line, that could run into the cube.
    QStringList lines{textOfLength(project, length)};
    if (!frame.camera.isOrthographic) lines.append("at the centre");
    if (end.x() - canvas.widthOf(lines.join(' ')) > canvas.inner.left() + 64 * canvas.unit) lines = {lines.join(' ')};
    for (QPointF anchor = end - QPointF(0, 10 * canvas.unit); !lines.isEmpty(); anchor.ry() -= 16 * canvas.unit)
        canvas.text(anchor, Qt::AlignRight | Qt::AlignBottom, lines.takeLast(), ink);
}

void paintOrientationCube(const Canvas& canvas, const Project& project) {
    const glm::dmat3 viewFromWorld = glm::transpose(glm::dmat3(project.views.camera.worldFromView()));
    const double half = 19 * canvas.unit;
    const QPointF centre = canvas.inner.bottomLeft() + QPointF(1.6, -1.6) * half;
    QPainter& painter = canvas.painter;
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2;
        const glm::dvec3 out = viewFromWorld[axis] * (face % 2 == 1 ? 1.0 : -1.0);
        if (out.z < 0.03) continue;
        const glm::dvec3 up = axis == 2 ? -viewFromWorld[1] : viewFromWorld[2], right = glm::cross(up, out);
        const QTransform ontoFace(right.x, -right.y, -up.x, up.y, centre.x() + out.x * half, centre.y() - out.y * half);
        const QRectF square(-half, -half, 2 * half, 2 * half);
        painter.save();
        painter.setTransform(ontoFace, true);
        painter.setPen(Qt::NoPen);
        painter.setBrush(qColourOf(glm::dvec3(0.26, 0.29, 0.34) * (0.55 + 0.75 * out.z)));
        painter.drawRect(square);
        painter.setPen(QColor(0xf0f2f5));
        QFont font = painter.font();
        font.setPixelSize(qRound(half * 1.05));
        painter.setFont(font);
        painter.drawText(square, Qt::AlignCenter, sideLetterOf(project, axis, face % 2 == 1));
        painter.restore();
        painter.setPen(QPen(QColor(0x9aa1ad), canvas.unit));
        painter.setBrush(Qt::NoBrush);
        painter.drawPolygon(ontoFace.map(QPolygonF(square)));
    }
}

void paintEdgeLetters(const Canvas& canvas, const Project& project, const Tile& tile) {
    const Pane pane = tile.pane;
    if (!project.world.hasOrientation) return;
    const auto lettersOf = [&](glm::dvec3 direction) {
        std::array axes{0, 1, 2};
        std::ranges::sort(axes, std::greater(), [&](int axis) { return std::abs(direction[axis]); });
        QString letters;
        for (const int axis : axes)
            if (std::abs(direction[axis]) > 0.35) letters += sideLetterOf(project, axis, direction[axis] > 0);
        return letters;
    };
    glm::dmat3 axes = canvas.frame.camera.worldFromView();
    if (pane == Pane::Unrolled) {
        const std::optional<Unrolling> flat = unrollingOf(project.views.curved.sweep);
        if (!flat) return;
        axes[0] = glm::normalize(flat->pointAt({1, 0.5}) - flat->pointAt({0, 0.5}));
        axes[1] = glm::normalize(flat->pointAt({0.5, 0}) - flat->pointAt({0.5, 1}));
    }
    const QRectF& inner = canvas.inner;
    // A mosaic's tile is cut to the anatomy, which leaves only its corners free.
    const double level = tile.slicePoint ? inner.bottom() - 5 * canvas.unit : inner.center().y();
    canvas.text({inner.left(), level}, Qt::AlignLeft, lettersOf(-axes[0]));
    canvas.text({inner.right(), level}, Qt::AlignRight, lettersOf(axes[0]));
    if (tile.slicePoint || tile.groups.size() == 1) return; // a small tile has its caption at the top
    canvas.text({inner.center().x(), inner.top()}, Qt::AlignTop, lettersOf(axes[1]));
    canvas.text({inner.center().x(), inner.bottom()}, Qt::AlignBottom, lettersOf(-axes[1]));
}

/// A channel's colour, made as light or as dark as it must be to be read.
QColor legibleColourOf(glm::dvec3 colour, const QColor& ink) {
    if (colour == glm::dvec3(1)) return ink;
    const double luma = glm::dot(colour, glm::dvec3(0.3, 0.59, 0.11)), darkest = 0.4, lightest = 0.45;
    if (ink.lightness() < 128) return qColourOf(luma > lightest ? colour * lightest / luma : colour);
    return qColourOf(luma < darkest ? glm::mix(colour, glm::dvec3(1), (darkest - luma) / (1 - luma)) : colour);
}

/// The longest form that fits. It is chosen for the layers' far corners too, so that all tiles have the same.
QString captionOfSlice(const Canvas& canvas, const Project& project, const Tile& tile) {
    const glm::dvec3 normal = normalOfSlice(project, tile.pane);
    const QStringList own = captionsOfPlanePosition(project, tile.slicePoint.value_or(glm::dvec3(0)), normal);
    const std::vector<glm::dvec3> corners = cornersOfLayers(project);
    const auto [low, high] =
        std::ranges::minmax(corners, {}, [&](glm::dvec3 corner) { return glm::dot(corner, normal); });
    qsizetype form = 0;
    for (const QStringList& forms :
         {own, captionsOfPlanePosition(project, low, normal), captionsOfPlanePosition(project, high, normal)})
        while (form + 1 < forms.size() && canvas.widthOf(forms[form]) > 0.85 * canvas.inner.width()) ++form;
    return own[form];
}

/// On a dark plate where it lies over a slice, which can have any colour there.
void paintCaption(const Canvas& canvas, const QRectF& slice, QPointF corner, const QString& words, glm::dvec3 colour) {
    const QFontMetricsF metrics(canvas.painter.font());
    const QRectF plate =
        QRectF(corner, QSizeF(canvas.widthOf(words), metrics.capHeight())) + QMarginsF(4, 4, 4, 5) * canvas.unit;
    const bool hasPlate = plate.intersects(slice) && !words.isEmpty();
    if (hasPlate) {
        canvas.painter.setPen(Qt::NoPen);
        canvas.painter.setBrush(Qt::black);
        canvas.painter.drawRoundedRect(plate, 3 * canvas.unit, 3 * canvas.unit);
    }
    canvas.text(corner, Qt::AlignLeft | Qt::AlignTop, words,
                legibleColourOf(colour, hasPlate ? inkOn(Qt::black) : canvas.ink));
}

/// They stand in the upper left corner, but for the second of two groups, and the time over a group.
void paintCaptions(const Canvas& canvas, const Project& project, const Tile& tile) {
    const Overlays& wanted = project.annotations.overlays;
    const QRectF slice = isSlice(tile.pane) ? imageAreaOf(canvas, project, tile.pane).rect : QRectF();
    QPointF anchor = canvas.inner.topLeft();
    const auto write = [&](const QString& words, glm::dvec3 colour = glm::dvec3(1), double room = 1) {
        paintCaption(canvas, slice, anchor, canvas.elided(words, room * canvas.inner.width()), colour);
        anchor.ry() += 20 * canvas.unit;
    };
    if (wanted.captions && tile.slicePoint && tile.hasPosition) {
        // A number is never cut short, so in the smallest tiles its letters shrink.
        const QString position = captionOfSlice(canvas, project, tile);
        QFont font = canvas.painter.font();
        font.setPixelSize(std::max(
            static_cast<int>(font.pixelSize() * std::min(canvas.inner.width() / canvas.widthOf(position), 1.0)), 1));
        canvas.painter.save();
        canvas.painter.setFont(font);
        paintCaption(canvas, slice, anchor, position, glm::dvec3(1));
        canvas.painter.restore();
        anchor.ry() += 20 * canvas.unit;
    }
    const bool isSwipe = project.views.comparison.split == Split::Swipe;
    if (wanted.captions && tile.groups.size() == 1 && tile.hasName) write(tile.groups[0].name, tile.groups[0].colour);
    if (wanted.captions && tile.groups.size() == 2 && tile.isFirst) {
        const QPointF other = canvas.inner.topRight() - QPointF(tile.hasColourBar ? 90 * canvas.unit : 0, 0);
        const LayerGroup &first = tile.groups[0], &second = tile.groups[1];
        write(first.name, first.colour, 0.42);
        const QString name = canvas.elided(second.name, 0.42 * canvas.inner.width());
        if (!isSwipe || tile.slicePoint)
            write(second.name, second.colour);
        else
            paintCaption(canvas, slice, other - QPointF(canvas.widthOf(name), 0), name, second.colour);
    }
    if (!tile.isFirst) return;
    if (wanted.timeStamp) write(textOfTime(project));
    if (wanted.layerNames && tile.groups.empty())
        for (const Layer& layer : project.layers)
            if (layer.isVisible) write(groupOf(project, layer).name, groupOf(project, layer).colour);
}

void paintSwipeEdge(const Canvas& canvas, const Project& project) {
    const QRectF& rect = canvas.frame.rect;
    const double x = rect.left() + std::round(project.views.comparison.swipe * rect.width());
    canvas.line(QPointF(x, rect.top()), QPointF(x, rect.bottom()), Qt::white, 1.2);
}

/// Dark images on a dark background would run into each other.
void paintTileEdge(const Canvas& canvas) {
    const double width = std::max(std::round(0.7 * canvas.unit), 1.0);
    canvas.painter.setPen(QPen(QColor(0x5c6068), width, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    canvas.painter.setBrush(Qt::NoBrush);
    canvas.painter.drawRect(canvas.visible.marginsRemoved(QMarginsF(0.5, 0.5, 0.5, 0.5) * width));
}

/// As few as tell the timepoints exactly, or else as tell them to a tenth of the step.
int decimalsOfStep(double step) {
    const int enough = std::max(static_cast<int>(std::ceil(-std::log10(step))) + 1, 0);
    for (int decimals = 0; decimals <= enough + 1; ++decimals) {
        const double scaled = step * std::pow(10, decimals);
        if (std::abs(scaled - std::round(scaled)) < 1e-6 * scaled) return decimals;
    }
    return enough;
}

} // namespace

QString textOfSeconds(double seconds, double longest, int decimals) {
    const qint64 perSecond = std::llround(std::pow(10, decimals)),
                 ticks = std::llround(seconds * static_cast<double>(perSecond)), whole = ticks / perSecond;
    const QString clock = longest >= 3600 || whole >= 3600
                              ? QString::asprintf("%lld:%02lld:%02lld", whole / 3600, whole / 60 % 60, whole % 60)
                              : QString::asprintf("%02lld:%02lld", whole / 60, whole % 60);
    return decimals > 0 ? clock + QString::asprintf(".%0*lld", decimals, ticks % perSecond) : clock;
}

QString textOfTime(const Project& project) {
    const double step = project.world.secondsPerTimepoint, seconds = project.views.timepoint * step,
                 longest = (project.timepoints() - 1) * step;
    if (step == 0) return QString("%1 / %2").arg(project.views.timepoint + 1).arg(project.timepoints());
    if (step < 1e-4 || longest > 1e9) return QString::number(seconds, 'g', 6) + " s";
    return textOfSeconds(seconds, longest, decimalsOfStep(step));
}

bool hasOverlays(const Project& project) {
    return project.annotations.overlays != Overlays{} || hasMeasures(project) ||
           project.views.layout == Layout::Curved || project.views.layout == Layout::Mosaic ||
           project.views.comparison.split != Split::None;
}

bool replacesScaleBar(const Project& project, const Tile& tile) {
    const Overlays& wanted = project.annotations.overlays;
    return wanted.scaleBar && wanted.scaleBarLength && tile.isLastOfPane &&
           !chosenScaleBarIn(seenIn(project, tile), tile);
}

bool hasSliceDetails(const Project& project, const Tile& tile) {
    return project.annotations.overlays.sliceInfo && isSlice(tile.pane) && tile.isFirstOfPane && !tile.slicePoint;
}

void paintOverlays(QPainter& painter, const Project& project, const Tile& tile, const DetailOptions& details) {
    if (project.layers.empty()) return;
    const Project seen = seenIn(project, tile);
    const Pane pane = tile.pane;
    const Canvas canvas(painter, seen, tile);
    const Overlays& wanted = seen.annotations.overlays;
    const Layout layout = seen.views.layout;
    if (tile.groups.size() == 1) paintTileEdge(canvas);
    if (tile.groups.size() == 2 && seen.views.comparison.split == Split::Swipe) paintSwipeEdge(canvas, seen);
    if (layout == Layout::Curved) paintSweep(canvas, seen, pane);
    if (wanted.cropBox && isSlice(pane) && (seen.cuts.cropFrom != glm::dvec3(0) || seen.cuts.cropTo != glm::dvec3(1)))
        paintCropBox(canvas, seen, pane);
    if (wanted.crosshair && layout != Layout::Mosaic && (isSlice(pane) || (pane == Pane::Volume && isDivided(layout))))
        paintCrosshair(canvas, seen, pane);
    paintPointNames(canvas, seen, pane);
    paintMeasures(canvas, seen, pane, details.measures);
    if (wanted.scaleBar && tile.isLastOfPane) paintScaleBar(canvas, seen, tile);
    if (wanted.orientation && tile.isFirstOfPane)
        pane == Pane::Volume ? paintOrientationCube(canvas, seen) : paintEdgeLetters(canvas, seen, tile);
    const bool hasDetails = hasSliceDetails(seen, tile);
    if (tile.hasColourBar) paintColourBarInCorner(canvas, seen, hasDetails ? 20 * canvas.unit : 0);
    if (hasDetails) {
        const bool hasNameInCorner =
            wanted.captions && tile.isFirst && tile.groups.size() == 2 && seen.views.comparison.split == Split::Swipe;
        paintSliceDetails(canvas, seen, pane, details.selected, details.raisedBy,
                          hasNameInCorner ? 20 * canvas.unit : 0);
    }
    paintCaptions(canvas, seen, tile);
}

} // namespace voxray
