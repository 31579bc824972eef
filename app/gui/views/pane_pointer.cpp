#include "app/gui/views/pane_pointer.hpp"

#include "app/gui/views/curve_editing.hpp"
#include "app/gui/views/navigation.hpp"
#include "app/gui/widgets/extent.hpp"
#include "render/cleaning/cleaning.hpp"
#include "render/panes.hpp"

#include <QMouseEvent>

namespace voxray {
namespace {

Qt::CursorShape cursorOf(Tool tool) {
    return tool == Tool::None ? Qt::ArrowCursor : tool == Tool::MoveLayer ? Qt::SizeAllCursor : Qt::CrossCursor;
}

} // namespace

PanePointer::PanePointer(QWidget& view, Pane pane, Document& document, Tools& tools, RenderThread& thread)
    : view_(view), pane_(pane), document_(document), tools_(tools), thread_(thread) {
    view.setMouseTracking(true);
    view.installEventFilter(this);
    connect(&tools, &Tools::changed, this, [this] {
        view_.setCursor(cursorOf(tools_.tool()));
        lasso_.clear();
        emit changed();
    });
}

PaneFrame PanePointer::frame() const {
    return {view_.rect(), cameraOfPane(document_.scene(), pane_, widthOverHeightOf(view_))};
}

Measure PanePointer::growingMeasure() const {
    Measure growing = tools_.pointsTaken();
    if (!growing.empty() && isSlice(pane_) && view_.underMouse()) growing.push_back(slicePointAt(position_));
    return growing;
}

glm::dvec3 PanePointer::slicePointAt(QPointF position) const {
    return pointInTargetPlane(frame().camera, frame().placeAt(position));
}

std::optional<glm::dvec3> PanePointer::pointAt(QPointF position) const {
    return pointInPane(document_.scene(), pane_, frame().camera, frame().placeAt(position));
}

std::vector<Handle> PanePointer::handles() const {
    const Scene& scene = document_.scene();
    if (tools_.measures() || tools_.isLasso() || pane_ == Pane::Unrolled) return {};
    if (pane_ == Pane::Volume) return tools_.showsHandles() ? cutHandlesOf(scene, frame()) : std::vector<Handle>();
    std::vector<Handle> all = measureHandlesOf(scene, pane_, frame());
    if (scene.layout == Layout::Curved)
        std::ranges::move(curveHandlesOf(scene, pane_, frame()), std::back_inserter(all));
    return all;
}

std::optional<Handle> PanePointer::handleAt(QPointF position) const {
    const PaneFrame shown = frame();
    std::optional<Handle> nearest;
    double reach = 11;
    for (const Handle& handle : handles()) {
        const std::optional<QPointF> point = shown.pointOf(handle.point);
        if (!point || QLineF(*point, position).length() > reach - 0.5) continue;
        reach = QLineF(*point, position).length();
        nearest = handle;
    }
    return nearest;
}

PanePointer::Drag PanePointer::dragFor(const QMouseEvent& press) {
    const bool isLeft = press.button() == Qt::LeftButton;
    const auto shiftOf = [this](QPointF from, QPointF to) { return frame().placeAt(to) - frame().placeAt(from); };
    if (press.button() == Qt::MiddleButton || press.modifiers().testFlag(Qt::ShiftModifier) ||
        (!isLeft && pane_ == Pane::Volume))
        return [=, this](QPointF from, QPointF to) {
            document_.edit(tr("Pan"),
                           [&](Scene& scene) { panPane(scene, pane_, widthOverHeightOf(view_), shiftOf(from, to)); });
        };
    const std::optional<Handle> handle = handleAt(press.position());
    if (!isLeft && handle && handle->remove) {
        document_.edit(handle->name, handle->remove);
        return {};
    }
    if (!isLeft)
        return [=, this](QPointF from, QPointF to) {
            document_.edit(tr("Window"), [&](Scene& scene) {
                // Labels have no window, so over them the drag is meant for the scan below.
                Layer& selected = scene.layers[document_.layerIndex()];
                dragWindow(selected.kind == LayerKind::Labels ? scene.layers.front() : selected, shiftOf(from, to));
            });
        };
    if (tools_.tool() == Tool::MoveLayer && pane_ != Pane::Unrolled) return layerDragFor(press);
    if (handle) return handleDragFor(*handle);
    if (tools_.tool() == Tool::Curve && isSlice(pane_) && document_.scene().layout == Layout::Curved)
        return curveDragFor(press);
    if (pane_ != Pane::Volume) return sliceDragFor(press);
    if (tools_.isLasso()) return lassoDrag();
    if (tools_.tool() == Tool::MoveLight || press.modifiers().testFlag(Qt::ControlModifier)) return lightDrag();
    return [=, this](QPointF from, QPointF to) {
        const double degreesPerHalfHeight = 110;
        document_.edit(tr("Turn"), [&](Scene& scene) {
            scene.camera = turned(scene.camera, shiftOf(from, to) * degreesPerHalfHeight);
        });
    };
}

PanePointer::Drag PanePointer::handleDragFor(const Handle& handle) {
    return [this, handle, start = document_.scene()](QPointF, QPointF to) {
        document_.edit(handle.name, [&](Scene& scene) {
            scene.cuts = start.cuts;
            scene.measures = start.measures;
            scene.curved = start.curved;
            handle.drag(scene, to - pressedAt_);
        });
    };
}

PanePointer::Drag PanePointer::curveDragFor(const QMouseEvent& press) {
    std::optional<std::size_t> added;
    document_.edit(tr("Edit Curve"),
                   [&](Scene& scene) { added = addCurvePoint(scene, slicePointAt(press.position())); });
    return added ? handleDragFor(curveHandlesOf(document_.scene(), pane_, frame())[*added]) : Drag();
}

PanePointer::Drag PanePointer::lassoDrag() {
    lasso_ = {pressedAt_};
    return [this](QPointF, QPointF to) {
        if (!lasso_.isEmpty() && QLineF(lasso_.back(), to).length() >= 2) lasso_.append(to);
        emit changed();
    };
}

PanePointer::Drag PanePointer::lightDrag() {
    Drag follow = [this](QPointF, QPointF to) {
        document_.edit(tr("Move Light"), [&](Scene& scene) { putLightAt(scene, frame().placeAt(to)); });
    };
    follow({}, pressedAt_);
    hasMoved_ = true; // the release that follows is no click
    return follow;
}

void PanePointer::finishLasso() {
    const QPolygonF drawn = std::exchange(lasso_, {});
    emit changed();
    // A click or a stray line encloses nothing, and would hide all that is outside of it.
    if (drawn.size() < 3 || std::min(drawn.boundingRect().width(), drawn.boundingRect().height()) < 4) return;
    std::vector<glm::dvec2> outline;
    const auto stride = divideRoundingUp<qsizetype>(drawn.size(), maxLassoPoints);
    for (qsizetype index = 0; index < drawn.size(); index += stride)
        outline.push_back(glm::round(frame().placeAt(drawn[index]) * 1e4) / 1e4); // keeps the scene's file short
    document_.edit(tr("Lasso"), [&](Scene& scene) {
        addLasso(scene, outline, tools_.tool() == Tool::HideInside, document_.layerIndex());
    });
    tools_.take(Tool::None);
}

PanePointer::Drag PanePointer::layerDragFor(const QMouseEvent& press) {
    if (!press.modifiers().testFlag(Qt::ControlModifier))
        return [this](QPointF from, QPointF to) {
            document_.editLayer(tr("Move Layer"),
                                [&](Layer& layer) { layer.placement.shift += slicePointAt(to) - slicePointAt(from); });
        };
    return [this](QPointF from, QPointF to) {
        const QPointF pivot = frame().pointOf(document_.layer()->placed().centre()).value_or(view_.rect().center());
        document_.editLayer(tr("Turn Layer"), [&](Layer& layer) {
            turnLayer(layer, frame().camera, QLineF(pivot, from).angleTo(QLineF(pivot, to)));
        });
    };
}

PanePointer::Drag PanePointer::sliceDragFor(const QMouseEvent& press) {
    if (isSlice(pane_) && press.modifiers().testFlag(Qt::ControlModifier))
        return [this](QPointF from, QPointF to) {
            const QPointF pivot = frame().pointOf(document_.scene().slices.crosshair).value_or(view_.rect().center());
            document_.edit(tr("Tilt Slices"), [&](Scene& scene) {
                tiltSlices(scene, pane_, QLineF(pivot, from).angleTo(QLineF(pivot, to)));
            });
        };
    const bool isMeasuring = tools_.measures();
    const Drag follow = [this](QPointF, QPointF to) {
        if (const std::optional<glm::dvec3> point = pointAt(to)) choose(*point);
    };
    follow({}, press.position());
    return isMeasuring ? Drag() : follow;
}

void PanePointer::choose(glm::dvec3 point) {
    if (tools_.tool() == Tool::Focus && pane_ == Pane::Volume) {
        document_.edit(tr("Focus"), [&](Scene& scene) { focusOn(scene, point); });
        return tools_.take(Tool::None);
    }
    if (!tools_.measures())
        return document_.edit(tr("Move Crosshair"), [&](Scene& scene) { scene.slices.crosshair = point; });
    if (const std::optional<Measure> measure = tools_.takePoint(point))
        document_.edit(tr("Measure"), [&](Scene& scene) { scene.measures.push_back(*measure); });
}

void PanePointer::hover(QPointF position) {
    const QPointF from = std::exchange(position_, position);
    const bool wasStill = !std::exchange(hasMoved_, hasMoved_ || QLineF(pressedAt_, position).length() > 3);
    if (drag_ && hasMoved_) drag_(wasStill ? pressedAt_ : from, position);
    if (!drag_ && tools_.tool() != Tool::MoveLayer)
        view_.setCursor(handleAt(position) ? Qt::PointingHandCursor : cursorOf(tools_.tool()));
    if (!tools_.pointsTaken().empty()) emit changed();
    if (pane_ != Pane::Volume) emit pointedAt(pointAt(position));
}

void PanePointer::release(const QMouseEvent& event) {
    drag_ = {};
    if (event.button() != Qt::LeftButton) return;
    if (!lasso_.isEmpty()) return finishLasso();
    if (pane_ != Pane::Volume) {
        // A line can be dragged out as well as clicked.
        const std::optional<glm::dvec3> point = pointAt(event.position());
        if (point && hasMoved_ && !tools_.pointsTaken().empty()) choose(*point);
    } else if (!hasMoved_ && !handleAt(event.position())) {
        using Point = std::optional<glm::dvec3>;
        const auto pick = [scene = sceneOfPane(document_.scene(), pane_), place = frame().placeAt(event.position())](
                              Renderer& renderer, const Progress&) { return renderer.pick(scene, place); };
        whenFinished(thread_.withRenderer<Point>(pick), this, [this](const Point& point) {
            if (point) choose(*point);
        });
    }
}

void PanePointer::zoom(double factor, QPointF position) {
    document_.edit(tr("Zoom"), [&](Scene& scene) {
        zoomPane(scene, pane_, widthOverHeightOf(view_), factor, frame().placeAt(position));
    });
}

void PanePointer::toggleLayout() {
    document_.edit(tr("Layout"), [&](Scene& scene) {
        const bool isUnrolled = pane_ == Pane::Unrolled;
        const Layout alone = isUnrolled ? Layout::Unrolled : static_cast<Layout>(pane_);
        scene.layout = isDivided(scene.layout) ? alone : isUnrolled ? Layout::Curved : Layout::Four;
    });
}

void PanePointer::scroll(const QWheelEvent& event) {
    const int notch = 120;
    if (!isSlice(pane_) || event.modifiers().testFlag(Qt::ControlModifier))
        return zoom(std::pow(1.15, event.angleDelta().y() / static_cast<double>(notch)), event.position());
    scrolledAngle_ += event.angleDelta().y();
    document_.edit(tr("Step Slices"), [&](Scene& scene) { stepSlice(scene, pane_, -scrolledAngle_ / notch); });
    scrolledAngle_ %= notch;
    emit pointedAt(slicePointAt(event.position()));
}

bool PanePointer::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (document_.layer() == nullptr) return false;
    switch (event->type()) {
    case QEvent::MouseButtonDblClick:
        if (tools_.tool() == Tool::None || tools_.tool() == Tool::MoveLayer) toggleLayout();
        hasMoved_ = true; // the release that follows is no click
        return true;
    case QEvent::MouseButtonPress:
        position_ = pressedAt_ = static_cast<QMouseEvent*>(event)->position();
        hasMoved_ = false;
        drag_ = dragFor(*static_cast<QMouseEvent*>(event));
        return true;
    case QEvent::MouseMove: hover(static_cast<QMouseEvent*>(event)->position()); return true;
    case QEvent::MouseButtonRelease: release(*static_cast<QMouseEvent*>(event)); return true;
    case QEvent::Wheel: scroll(*static_cast<QWheelEvent*>(event)); return true;
    case QEvent::Leave: emit pointedAt(std::nullopt); return true;
    case QEvent::NativeGesture: {
        const auto* pinch = static_cast<QNativeGestureEvent*>(event);
        if (pinch->gestureType() == Qt::ZoomNativeGesture) zoom(std::exp(pinch->value()), pinch->position());
        return true;
    }
    default: return false;
    }
}

} // namespace voxray
