// Intel OSPRay's scivis renderer on a scene. It does not shade volumes, so it does less work.
#include "scene.h"

#include <ospray/ospray_util.h>

int main(int argc, char** argv) try {
    const Scene scene(argv);
    if (ospInit(&argc, const_cast<const char**>(argv)) != OSP_NO_ERROR) return 1;
    const auto commit = [](auto object) {
        ospCommit(object);
        return object;
    };

    OSPVolume volume = ospNewVolume("structuredRegular");
    ospSetObject(volume, "data",
                 commit(ospNewSharedData3D(scene.voxels.data(), OSP_USHORT, scene.size.x, scene.size.y, scene.size.z)));
    OSPTransferFunction function = ospNewTransferFunction("piecewiseLinear");
    const size_t entries = scene.table.size();
    std::vector<glm::vec3> colours(scene.table.begin(), scene.table.end());
    std::vector<float> extinction;
    for (const auto& entry : scene.table) extinction.push_back(-std::log(1 - entry.a));
    ospSetObject(function, "color", commit(ospNewSharedData1D(colours.data(), OSP_VEC3F, entries)));
    ospSetObject(function, "opacity", commit(ospNewSharedData1D(extinction.data(), OSP_FLOAT, entries)));
    ospSetBox1f(function, "value", 0, 65535);
    OSPVolumetricModel model = ospNewVolumetricModel(commit(volume));
    ospSetObject(model, "transferFunction", commit(function));
    OSPGroup group = ospNewGroup();
    ospSetObjectAsData(group, "volume", OSP_VOLUMETRIC_MODEL, commit(model));
    OSPWorld world = ospNewWorld();
    ospSetObjectAsData(world, "instance", OSP_INSTANCE, commit(ospNewInstance(commit(group))));
    ospSetObjectAsData(world, "light", OSP_LIGHT, commit(ospNewLight("ambient")));
    commit(world);

    OSPRenderer renderer = ospNewRenderer("scivis");
    ospSetFloat(renderer, "volumeSamplingRate", 1 / Scene::step);
    commit(renderer);
    OSPCamera camera = ospNewCamera("perspective");
    ospSetFloat(camera, "fovy", Scene::fieldOfView);
    ospSetFloat(camera, "aspect", float(scene.pixels.x) / float(scene.pixels.y));
    ospSetVec3f(camera, "up", 0, 0, 1);
    OSPFrameBuffer frameBuffer = ospNewFrameBuffer(scene.pixels.x, scene.pixels.y, OSP_FB_RGBA8, OSP_FB_COLOR);

    scene.measure([&](int frame) {
        const glm::vec3 eye = scene.eye(frame), ahead = scene.centre() - eye;
        ospSetVec3f(camera, "position", eye.x, eye.y, eye.z);
        ospSetVec3f(camera, "direction", ahead.x, ahead.y, ahead.z);
        ospRenderFrameBlocking(frameBuffer, renderer, commit(camera), world);
    });
    scene.save(static_cast<const uint8_t*>(ospMapFrameBuffer(frameBuffer, OSP_FB_COLOR)));
} catch (const std::exception& failure) {
    std::fprintf(stderr, "ospray: %s\n", failure.what());
    return 1;
}
