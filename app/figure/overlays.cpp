#include "app/figure/overlays.hpp"

#include "app/figure/sweep_overlay.hpp"
#include "app/project/views.hpp"
#include "render/scene/colour_map.hpp"

namespace voxray {
namespace {

/// The letter of the side that a direction points to: the body's if the file knows them, or else the axis.
QString sideLetterOf(const Project& project, int axis, bool isPositive) {
    if (project.world.hasOrientation) return QString(QChar("RLAPIS"[2 * axis + (isPositive ? 1 : 0)]));
    return QString(isPositive ? "+" : "−") + "xyz"[axis];
}

void paintScaleBar(const Canvas& canvas, const Project& project) {
    const PaneFrame& frame = canvas.frame;
    const double pixelsPerUnit = frame.rect.height() / 2 / frame.camera.halfHeightAtTarget();
    const double longest = std::min(frame.rect.width(), frame.rect.height()) / 3.5 / pixelsPerUnit;
    const double decade = std::pow(10, std::floor(std::log10(longest)));
    const double length = decade * (longest >= 5 * decade ? 5 : longest >= 2 * decade ? 2 : 1);
    const QPointF end = canvas.inner.bottomRight() - QPointF(0, 3 * canvas.unit);
    canvas.line(end - QPointF(length * pixelsPerUnit, 0), end, canvas.ink, 5);
    // In perspective, the scale holds only at one depth.
    const QString label = textOfLength(project, length) + (frame.camera.isOrthographic ? "" : " at the centre");
    canvas.text(end - QPointF(0, 10 * canvas.unit), Qt::AlignRight | Qt::AlignBottom, label);
}

void paintColourBar(const Canvas& canvas, const Project& project, Pane pane) {
    const auto layer =
        std::ranges::find_if(project.layers, [](const Layer& one) { return one.isVisible && one.kind().hasColourMap; });
    if (layer == project.layers.end() || (pane == Pane::Volume && project.rendering.mode == Mode::Isosurface)) return;
    const bool isTransfer = pane == Pane::Volume && showsTransfer(project.rendering.mode);
    const ValueRange values = isTransfer             ? layer->appearance.transfer.span()
                              : pane == Pane::Volume ? greyRangeOf(*layer, project.rendering.mode)
                                                     : windowOf(*layer);

    const double unit = canvas.unit;
    const QRectF bar(canvas.inner.right() - 12 * unit, canvas.inner.top() + 6 * unit, 12 * unit,
                     canvas.inner.height() * 0.32);
    QLinearGradient gradient(bar.bottomLeft(), bar.topLeft());
    for (int stop = 0; stop <= 64; ++stop) {
        const double fraction = stop / 64.0;
        gradient.setColorAt(fraction, qColourOf(isTransfer ? layer->appearance.transfer.at(values.at(fraction)).colour
                                                           : colourMaps().at(layer->appearance.colourMap).at(fraction) *
                                                                 layer->appearance.tint));
    }
    canvas.painter.setPen(QPen(canvas.ink, 0.8 * unit));
    canvas.painter.setBrush(gradient);
    canvas.painter.drawRect(bar);
    const double finest =
        values.width() > 0 ? std::max(std::abs(values.low), std::abs(values.high)) / values.width() : 1;
    const int digits = std::min(4 + static_cast<int>(std::log10(finest)), 15) + (std::abs(values.high) >= 1e4 ? 1 : 0);
    for (const double fraction : {0.0, 0.5, 1.0})
        canvas.text({bar.left() - 6 * unit, bar.bottom() - fraction * bar.height()}, Qt::AlignRight,
                    (QString::number(values.at(fraction), 'g', digits) + ' ' +
                     QString::fromStdString(fraction == 1 ? layer->field()->volume.info.semantics.unit : ""))
                        .trimmed());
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

void paintEdgeLetters(const Canvas& canvas, const Project& project, Pane pane) {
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
    canvas.text({inner.left(), inner.center().y()}, Qt::AlignLeft, lettersOf(-axes[0]));
    canvas.text({inner.right(), inner.center().y()}, Qt::AlignRight, lettersOf(axes[0]));
    canvas.text({inner.center().x(), inner.top()}, Qt::AlignTop, lettersOf(axes[1]));
    canvas.text({inner.center().x(), inner.bottom()}, Qt::AlignBottom, lettersOf(-axes[1]));
}

void paintCrosshair(const Canvas& canvas, const Project& project, Pane pane) {
    const std::optional<QPointF> centre = canvas.frame.pointOf(project.views.slices.crosshair);
    if (!centre) return;
    const QColor colour(0x4fb0ff);
    if (pane == Pane::Volume) return canvas.dot(*centre, colour, 3.5);
    const double gap = 9 * canvas.unit, reach = 1e5;
    canvas.painter.setPen(QPen(QColor(0x4f, 0xb0, 0xff, 170), canvas.unit));
    for (const QPointF way : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)})
        canvas.painter.drawLine(*centre + way * gap, *centre + way * reach);
}

void paintCaptions(const Canvas& canvas, const Project& project) {
    QPointF anchor = canvas.inner.topLeft();
    const auto write = [&](const QString& words, const QColor& colour) {
        canvas.text(anchor, Qt::AlignLeft | Qt::AlignTop, words, colour);
        anchor.ry() += 20 * canvas.unit;
    };
    if (project.annotations.overlays.timeStamp) write(textOfTime(project), canvas.ink);
    for (const Layer& layer : project.layers)
        if (project.annotations.overlays.layerNames && layer.isVisible)
            write(QString::fromStdString(layer.name),
                  layer.appearance.tint == glm::dvec3(1) ? canvas.ink : qColourOf(layer.appearance.tint));
}

} // namespace

QString textOfTime(const Project& project) {
    const double step = project.world.secondsPerTimepoint, seconds = project.views.timepoint * step;
    if (step == 0) return QString("%1 / %2").arg(project.views.timepoint + 1).arg(project.timepoints());
    if (step != std::floor(step) || step * project.timepoints() < 120 || seconds > 1e9)
        return QString::number(seconds, 'g', 6) + " s";
    const auto whole = static_cast<int>(seconds);
    return QString::asprintf("%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
}

void paintOverlays(QPainter& painter, const Project& project, Pane pane, const QRectF& rect) {
    if (project.layers.empty()) return;
    const Canvas canvas(painter, project, pane, rect);
    const Overlays& wanted = project.annotations.overlays;
    const bool isAlone = !isDivided(project.views.layout), isFirst = pane == cellsOf(project).front().pane;
    if (project.views.layout == Layout::Curved) paintSweep(canvas, project, pane);
    if (wanted.crosshair && (isSlice(pane) || (pane == Pane::Volume && !isAlone)))
        paintCrosshair(canvas, project, pane);
    paintMeasures(canvas, project, pane);
    if (wanted.scaleBar) paintScaleBar(canvas, project);
    if (wanted.orientation && pane == Pane::Volume) paintOrientationCube(canvas, project);
    if (wanted.orientation && pane != Pane::Volume) paintEdgeLetters(canvas, project, pane);
    // The slices share their colours and their captions.
    if (wanted.colourBar && (isFirst || pane == Pane::Volume)) paintColourBar(canvas, project, pane);
    if (isFirst) paintCaptions(canvas, project);
}

} // namespace voxray
