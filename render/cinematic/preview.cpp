#include "render/cinematic/preview.hpp"

#include <cmath>

namespace voxray {

Scene previewOf(Scene scene) {
    if (scene.mode != Mode::Cinematic) return scene;
    scene.mode = Mode::Composite;
    scene.lighting.castsShadows = scene.lighting.occludesSky = true;
    for (double* power : {&scene.lighting.rig.keyPower, &scene.lighting.rig.skyPower})
        *power *= std::exp2(scene.photography.exposureStops);
    return scene;
}

bool shareTheirPaths(Scene one, const Scene& other) {
    one.photography.samples = other.photography.samples;
    one.photography.denoises = other.photography.denoises;
    one.photography.exposureStops = other.photography.exposureStops;
    one.photography.tone = other.photography.tone;
    one.background = other.background;
    return one.mode == Mode::Cinematic && one == other;
}

} // namespace voxray
