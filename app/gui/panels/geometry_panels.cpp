// The panels whose numbers are places and directions in the world.
#include "app/figure/overlays.hpp"
#include "app/gui/panels/controls.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/switches.hpp"
#include "app/gui/views/curve_editing.hpp"
#include "render/defaults/grey_range.hpp"
#include "render/movie.hpp"
#include "render/panes.hpp"

#include <QListWidget>

namespace voxray {
namespace {

Scale coordinatesOf(const Scene& scene, const Layer& /*layer*/) {
    return {.slid = {0, 100 * extentOf(scene).shortestEdge}, .allowed = {-1e30, 1e30}};
}

Scale anglesOf(const Scene& /*scene*/, const Layer& /*layer*/) {
    return {.slid = {0, 100}, .allowed = {-3600, 3600}, .unit = "°"};
}

QStringList numbered(const QString& pattern, std::size_t count) {
    QStringList names;
    for (std::size_t number = 1; number <= count; ++number) names.append(pattern.arg(number));
    return names;
}

void addCropCorner(Form& form, const char* id, const QString& title, glm::dvec3 Cuts::*corner) {
    const auto percent = [](const Scene&, const Layer&) {
        return Scale{.slid = {0, 100}, .allowed = {0, 100}, .unit = " %"};
    };
    const auto set = [corner](Scene& scene, Layer&, glm::dvec3 value) {
        scene.cuts.*corner = value / 100.0;
        if (glm::any(glm::greaterThanEqual(scene.cuts.cropFrom, scene.cuts.cropTo)))
            throw Error("the crop box must begin before it ends");
    };
    form.addVector(id, title, percent,
                   {[corner](const Scene& scene, const Layer&) { return scene.cuts.*corner * 100.0; }, set});
}

/// For a part of the scene that has a `thickness` and a `slabMode`.
template <class Part> void addSlab(Form& form, const char* id, const char* modeId, Part Scene::*part) {
    const auto lengths = [](const Scene& scene, const Layer&) {
        return Scale{.slid = {0, extentOf(scene).radius / 2}, .allowed = {0, 1e30}, .unit = ' ' + unitOf(scene)};
    };
    form.addSlider(id, Form::tr("Thickness"), lengths, inScene<double>(part, &Part::thickness));
    QWidget* const mode = form.addChoice(
        modeId, Form::tr("Slab shows"), modeTitles().mid(1, 3),
        {[=](const Scene& scene, const Layer&) { return static_cast<int>((scene.*part).slabMode) - 1; },
         [=](Scene& scene, Layer&, int index) { (scene.*part).slabMode = static_cast<Mode>(index + 1); }});
    form.showWhen({mode}, [=](const Scene& scene, const Layer&) { return (scene.*part).thickness > 0; });
}

} // namespace

void fillSlicePanel(Form& form) {
    const auto [black, white] =
        form.addRange("windowLow", "windowHigh",
                      {[](const Scene&, const Layer& layer) { return windowOf(layer); },
                       [](Scene&, Layer& layer, const ValueRange& range) { layer.window = range; }});
    form.showWhen({black, white}, [](const Scene&, const Layer& layer) { return layer.kind != LayerKind::Labels; });
    form.addVector("crosshairAt", Form::tr("Crosshair"), coordinatesOf,
                   inScene<glm::dvec3>(&Scene::slices, &Slices::crosshair));
    form.addVector("tilt", Form::tr("Tilt"), anglesOf, inScene<glm::dvec3>(&Scene::slices, &Slices::tiltDegrees))
        ->setToolTip(Form::tr("Or hold Ctrl and drag on a slice"));
    addSlab(form, "slab", "slabMode", &Scene::slices);
}

void fillCurvePanel(Form& form) {
    form.addRow({}, rowOf({form.button("curve", Form::tr("Draw Curve")), form.button("removeCurve", Form::tr("Remove")),
                           form.button("saveSurface", Form::tr("Save Surface…"))}));
    form.addChoice("curveSlice", Form::tr("Drawn on"), layoutTitles().mid(1, 3),
                   {[](const Scene& scene, const Layer&) { return static_cast<int>(paneOfCurve(scene)) - 1; },
                    [](Scene& scene, Layer&, int index) {
                        if (const auto slice = static_cast<Pane>(index + 1); slice != paneOfCurve(scene))
                            startCurve(scene, slice);
                    }});
    addSlab(form, "curveSlab", "curveSlabMode", &Scene::curved);
    const auto reaches = [](const Scene& scene, const Layer&) {
        const glm::dvec2 full = fullReachOf(scene);
        return Scale{.slid = {full.x, full.y}, .allowed = {-1e30, 1e30}, .unit = ' ' + unitOf(scene)};
    };
    const auto addEdge = [&](const char* id, const QString& title, int end) {
        return form.addSlider(id, title, reaches,
                              {[=](const Scene& scene, const Layer&) { return scene.curved.sweep.reach[end]; },
                               [=](Scene& scene, Layer&, double value) {
                                   glm::dvec2& reach = scene.curved.sweep.reach;
                                   const double edge = extentOf(scene).shortestEdge;
                                   reach[end] =
                                       end == 0 ? std::min(value, reach.y - edge) : std::max(value, reach.x + edge);
                               }});
    };
    form.showWhen({addEdge("sweptFrom", Form::tr("Swept from"), 0), addEdge("sweptTo", Form::tr("Swept to"), 1)},
                  [](const Scene& scene, const Layer&) { return !scene.curved.sweep.points.empty(); });
}

void fillCutPanel(Form& form) {
    form.addRow({}, rowOf({form.button("handles", Form::tr("Handles")), form.button("addPlane", Form::tr("Add Plane")),
                           form.button("removeCuts", Form::tr("Remove All"))}));
    addCropCorner(form, "cropFrom", Form::tr("Crop from"), &Cuts::cropFrom);
    addCropCorner(form, "cropTo", Form::tr("Crop to"), &Cuts::cropTo);

    const QListWidget* const list = form.addList(
        "planes",
        [](const Scene& scene, const Layer&) { return numbered(Form::tr("Plane %1"), scene.cuts.planes.size()); },
        Form::tr("Remove Plane"),
        [](Scene& scene, int row) { scene.cuts.planes.erase(scene.cuts.planes.begin() + row); });
    const auto partOfPlane = [list](glm::dvec3 ClipPlane::*part) -> Binding<glm::dvec3> {
        return {[=](const Scene& scene, const Layer&) {
                    return scene.cuts.planes.empty() ? glm::dvec3(0) : scene.cuts.planes.at(list->currentRow()).*part;
                },
                [=](Scene& scene, Layer&, glm::dvec3 value) {
                    ClipPlane& plane = scene.cuts.planes.at(list->currentRow());
                    plane.*part = value;
                    if (glm::length(plane.normal) < 1e-30) throw Error("a normal needs a length");
                }};
    };
    QToolButton* const flip = textButton("flipPlane", Form::tr("Keep the Other Side"));
    QObject::connect(flip, &QToolButton::clicked, &form, [&form, list] {
        form.document().edit(Form::tr("Flip Plane"),
                             [&](Scene& scene) { scene.cuts.planes.at(list->currentRow()).normal *= -1; });
    });
    const auto directions = [](const Scene&, const Layer&) { return Scale{.allowed = {-1e30, 1e30}}; };
    form.showWhen({form.addVector("planePoint", Form::tr("Through"), coordinatesOf, partOfPlane(&ClipPlane::point)),
                   form.addVector("planeNormal", Form::tr("Normal"), directions, partOfPlane(&ClipPlane::normal)),
                   form.addRow(" ", flip)},
                  [](const Scene& scene, const Layer&) { return !scene.cuts.planes.empty(); });
    form.addToggle("cutData", Form::tr("Show the slice on cut faces"), inScene<bool>(&Scene::cuts, &Cuts::showData));
    form.addToggle("isCut", Form::tr("Cut this layer"), inLayer<bool>(&Layer::isCut));
}

void fillMeasurePanel(Form& form) {
    form.addRow({}, rowOf({form.button("distance", Form::tr("Distance")), form.button("angle", Form::tr("Angle"))}));
    const auto texts = [](const Scene& scene, const Layer&) {
        QStringList entries;
        for (const Measure& measure : scene.measures) entries.append(textOfMeasure(scene, measure));
        return entries;
    };
    QListWidget* const list = form.addList("measures", texts, Form::tr("Remove Measure"), [](Scene& scene, int row) {
        scene.measures.erase(scene.measures.begin() + row);
    });
    QObject::connect(list, &QListWidget::clicked, &form, [&form](const QModelIndex& entry) {
        form.document().edit(Form::tr("Move Crosshair"),
                             [&](Scene& scene) { scene.slices.crosshair = scene.measures.at(entry.row()).front(); });
    });
}

void fillPlacementPanel(Form& form) {
    form.addVector("move", Form::tr("Move"), coordinatesOf, inLayer<glm::dvec3>(&Layer::placement, &Placement::shift));
    form.addVector("turn", Form::tr("Turn"), anglesOf, inLayer<glm::dvec3>(&Layer::placement, &Placement::turnDegrees));
    const auto mirror = [&](const char* id, int axis) {
        return form.toggle(id, QString("xyz"[axis]),
                           {[axis](const Scene&, const Layer& layer) { return layer.placement.mirror[axis]; },
                            [axis](Scene&, Layer& layer, bool isOn) { layer.placement.mirror[axis] = isOn; }});
    };
    form.addRow(Form::tr("Mirror"), rowOf({mirror("mirrorX", 0), mirror("mirrorY", 1), mirror("mirrorZ", 2)}));
    form.addRow({}, rowOf({form.button("moveLayer", Form::tr("Drag in the Views")),
                           form.button("putBack", Form::tr("Put Back"))}));
}

void fillKeyframePanel(Form& form) {
    form.addRow({}, rowOf({form.button("addKeyframe", Form::tr("Add This View")),
                           form.button("exportMovie", Form::tr("Export Movie…"))}));
    QListWidget* const list = form.addList(
        "keyframes",
        [](const Scene& scene, const Layer&) { return numbered(Form::tr("Keyframe %1"), scene.keyframes.size()); },
        Form::tr("Remove Keyframe"),
        [](Scene& scene, int row) { scene.keyframes.erase(scene.keyframes.begin() + row); });
    QObject::connect(list, &QListWidget::clicked, &form, [&form](const QModelIndex& entry) {
        form.document().edit(Form::tr("Go to Keyframe"), [&](Scene& scene) { scene = atKeyframe(scene, entry.row()); });
    });
}

} // namespace voxray
