#include "render/cinematic/preview.hpp"

#include <cmath>

namespace voxray {

RenderScene previewOf(RenderScene scene) {
    if (scene.mode != Mode::Cinematic) return scene;
    scene.mode = Mode::Composite;
    scene.lighting.castsShadows = scene.lighting.occludesSky = true;
    for (double* power : {&scene.lighting.rig.keyPower, &scene.lighting.rig.skyPower})
        *power *= std::exp2(scene.cinematic.exposureStops);
    return scene;
}

bool shareTheirPaths(RenderScene one, const RenderScene& other) {
    one.cinematic.samples = other.cinematic.samples;
    one.cinematic.denoises = other.cinematic.denoises;
    one.cinematic.exposureStops = other.cinematic.exposureStops;
    one.cinematic.tone = other.cinematic.tone;
    one.background = other.background;
    return one.mode == Mode::Cinematic && one == other;
}

} // namespace voxray
