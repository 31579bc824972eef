#include "app/figure/slice_overlays.hpp"

#include "app/project/coordinates.hpp"
#include "app/project/slice_planes.hpp"

namespace voxray {
namespace {

QColor shownColourOf(const Project& project, Pane slice) {
    return colourOfPlane(project.annotations.overlays.hasPlaneColours ? slice : Pane::Axial);
}

QString textOfWindow(const Project& project, std::optional<LayerId> selected) {
    const Layer* const windowed = windowedLayerOf(project, selected);
    if (windowed == nullptr) return {};
    const Layer& layer = *windowed;
    const ValueRange window = windowOf(layer);
    const auto textOf = [&](double value) {
        const double digits = std::floor(std::log10(window.width()));
        if (!(std::abs(digits) < 6)) return QString::number(value, 'g', 3).replace('-', u'−');
        const double unit = std::pow(10, std::min(digits - 2, 0.0));
        return QString::number(std::round(value / unit) * unit + 0.0, 'g', 12).replace('-', u'−');
    };
    // A map is read by its range, and a scan by its window.
    const bool isMap = layer.appearance.isSigned || layer.appearance.blend == LayerBlend::Over;
    const QString values = isMap ? textOf(window.low) + " to " + textOf(window.high)
                                 : QString("W %1  L %2").arg(textOf(window.width()), textOf(window.at(0.5)));
    const QString text = (values + ' ' + QString::fromStdString(layer.field()->volume.info.semantics.unit)).trimmed();
    return std::ranges::count_if(project.layers, showsWindow) > 1 && windowed != underlayOf(project)
               ? QString("Layer %1: ").arg(&layer - project.layers.data() + 1) + text
               : text;
}

} // namespace

QColor colourOfPlane(Pane slice) {
    return {slice == Pane::Coronal ? 0x4cd9a0U : slice == Pane::Sagittal ? 0xff9152U : 0x4fb0ffU};
}

void paintCrosshair(const Canvas& canvas, const Project& project, Pane pane) {
    const std::optional<QPointF> centre = canvas.frame.pointOf(project.views.slices.crosshair);
    if (!centre) return;
    if (pane == Pane::Volume) return canvas.dot(*centre, colourOfPlane(Pane::Axial), 3.5);
    const Pane level = pane == Pane::Axial ? Pane::Coronal : Pane::Axial,
               upright = pane == Pane::Sagittal ? Pane::Coronal : Pane::Sagittal;
    const double gap = 9 * canvas.unit, reach = 1e5;
    canvas.painter.save();
    // The lines would run through the letters at the edges.
    const Overlays& overlays = project.annotations.overlays;
    if (overlays.hasPlaneColours && overlays.orientation && project.world.hasOrientation)
        canvas.painter.setClipRect(canvas.inner.marginsRemoved(QMarginsF(15, 15, 15, 15) * canvas.unit),
                                   Qt::IntersectClip);
    for (const QPointF way : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)}) {
        QColor colour = shownColourOf(project, way.y() == 0 ? level : upright);
        colour.setAlpha(170);
        canvas.painter.setPen(QPen(colour, canvas.unit));
        canvas.painter.drawLine(*centre + way * gap, *centre + way * reach);
    }
    canvas.painter.restore();
}

void paintCropBox(const Canvas& canvas, const Project& project, Pane slice) {
    for (const FaceCrossing& side :
         crossingsOfBox(project, slice, worldFromCropFractions(project), project.cuts.cropFrom, project.cuts.cropTo))
        canvas.line(side.from, side.to, QColor(0xdde6ee), 1);
}

QStringList sliceDetailsOf(const Project& project, Pane slice, std::optional<LayerId> selected) {
    const SliceStack stack = sliceStackOf(project, slice);
    const bool isWithin = stack.index() >= 0 && stack.index() < stack.count;
    QStringList lines{QString("%1 %2 / %3")
                          .arg(titleOfSlice(project, slice), isWithin ? QString::number(stack.index() + 1) : "–")
                          .arg(stack.count),
                      textOfPlanePosition(project, project.views.slices.crosshair, normalOfSlice(project, slice)),
                      textOfWindow(project, selected)};
    lines.removeAll({});
    return lines;
}

void paintSliceDetails(const Canvas& canvas, const Project& project, Pane slice, std::optional<LayerId> selected,
                       double raisedBy, double loweredBy) {
    QStringList lines = sliceDetailsOf(project, slice, selected);
    const bool hasColour = project.annotations.overlays.hasPlaneColours;
    const QFont usual = canvas.painter.font();
    QFont smaller = usual;
    smaller.setPixelSize(qRound(std::max(11.5 * canvas.unit, std::min<double>(usual.pixelSize(), 11))));
    canvas.painter.setFont(smaller);
    if (lines.size() > 2) {
        const QString window = lines.takeLast();
        // It goes below the letter in the middle of the edge, if it would reach that.
        const bool meetsLetter = project.annotations.overlays.orientation && project.world.hasOrientation &&
                                 canvas.widthOf(window) > canvas.inner.width() / 2 - 12 * canvas.unit;
        canvas.text(canvas.inner.topRight() + QPointF(0, std::max(loweredBy, meetsLetter ? 16 * canvas.unit : 0)),
                    Qt::AlignRight | Qt::AlignTop, window);
    }
    QPointF anchor = canvas.inner.bottomLeft() - QPointF(0, raisedBy);
    for (const QString& line : lines) {
        canvas.text(anchor, Qt::AlignLeft | Qt::AlignBottom, line,
                    hasColour && line == lines.front() ? colourOfPlane(slice) : canvas.ink);
        anchor.ry() -= 1.4 * smaller.pixelSize();
    }
    canvas.painter.setFont(usual);
    if (hasColour)
        canvas.painter.fillRect(
            QRectF(canvas.visible.topLeft(), QSizeF(canvas.visible.width(), qRound(2 * canvas.unit))),
            colourOfPlane(slice));
}

} // namespace voxray
