#include "app/options/scene_from_options.hpp"

#include "app/options/setting.hpp"
#include "render/defaults/framing.hpp"
#include "render/panes.hpp"

namespace voxray {
namespace {

void applyEdits(Scene& scene, const ViewOptions& view) {
    for (const ViewOptions::Edit& edit : view.edits) {
        try {
            edit.apply(scene);
        } catch (const UsageError& error) {
            throw UsageError("--" + edit.flag + ": " + error.what());
        }
    }
}

OpenedScene openVolumes(const QStringList& paths, const OpenOptions& input) {
    const OpenOptions reading = watched(input, stage(input.progress, 0, 0.8));
    Scene scene{.layers = withSources({}, openSources(paths, reading), stage(input.progress, 0.8, 1))};
    scene.slices = framingSlices(scene);
    scene.secondsPerTimepoint = timeStepOf(scene.layers);
    return {scene, noticesOf(scene.layers)};
}

} // namespace

OpenedScene openScene(const QStringList& paths, const OpenOptions& input, const ViewOptions& view,
                      double widthOverHeight, const DeviceSupply& device, const Relocations& relocations,
                      bool areInOrder) {
    const bool isStored = namesScene(paths);
    OpenedScene opened = isStored ? readScene(paths.front(), device, input.allowance, relocations, input.progress,
                                              {paths.mid(1), input, areInOrder})
                                  : openVolumes(paths, input);
    Scene& scene = opened.scene;
    Camera& camera = scene.camera;
    if (!isStored && !view.has("azimuth") && !view.has("elevation"))
        camera = openingView(scene.layers.front().placed());
    if (view.has("view"))
        camera = {.target = camera.target, .distance = camera.distance, .isOrthographic = camera.isOrthographic};
    applyEdits(scene, view);
    if (view.has("curve") && !view.has("curve-reach")) scene.curved.sweep.reach = fullReachOf(scene);

    // The framing depends on the look, so it comes last.
    const Camera framed = view.zoom  ? framingWhole(camera, extentOf(scene), *view.zoom)
                          : isStored ? camera
                                     : framingVisible(scene, widthOverHeight);
    if (!view.has("target")) camera.target = framed.target;
    if (!view.has("distance")) camera.distance = framed.distance;
    return opened;
}

} // namespace voxray
