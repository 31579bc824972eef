#include "app/gui/panels/panels.hpp"
#include "app/gui/switches.hpp"
#include "app/gui/views/curve_editing.hpp"
#include "app/gui/widgets/controls.hpp"
#include "render/defaults/grey_range.hpp"
#include "render/panes.hpp"

namespace voxray {
namespace {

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

} // namespace voxray
