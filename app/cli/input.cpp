#include "app/cli/input.hpp"

#include "app/cli/output.hpp"
#include "app/cli/terminal.hpp"
#include "app/formats/overwriting.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/options/scene_from_options.hpp"
#include "app/options/setting.hpp"
#include "app/scene/calculation.hpp"
#include "app/scene/input_files.hpp"

namespace voxray {

namespace {

void requireInput(const Options& options) {
    if (options.files.isEmpty() && !options.usesSample) throw UsageError("name a volume's file or folder");
}

Volume readVolume(const QStringList& paths, const Options& options, const DeviceSupply& device,
                  const Progress& progress) {
    // Alone, a PNG is a picture to read.
    if (paths.size() == 1 ? !namesSceneFile(paths.front()) : !namesScene(paths)) {
        Volume volume = openSource(paths, watched(options.input, progress))->volume;
        if (!options.mayRewriteInput || !wouldRewrite(paths, volume.info, options.output))
            requireSpared(paths + pathsIn(volume.info.files), outputsOf(options));
        return volume;
    }
    const auto [scene, notices] =
        readScene(paths.front(), device, options.input.allowance, {}, progress, {paths.mid(1), options.input});
    requireSpared({paths.front()}, outputsOf(options));
    requireSpared(scene, outputsOf(options));
    if (paths.size() > 1)
        for (const QString& notice : notices) printMessage("warning: " + notice);
    Volume volume = volumeOfLayer(scene.layers[lastVisibleLayerOf(scene)], device);
    volume.info.unit = unitOf(scene).toStdString();
    return volume;
}

} // namespace

Volume inputVolume(const Options& options, const DeviceSupply& device) {
    requireInput(options);
    return volumeAt(options.files, options, device);
}

std::size_t lastVisibleLayerOf(const Scene& scene) {
    std::size_t last = 0;
    for (std::size_t index = 0; index < scene.layers.size(); ++index)
        if (scene.layers[index].isVisible) last = index;
    return last;
}

Volume volumeAt(const QStringList& paths, const Options& options, const DeviceSupply& device) {
    Volume volume = readVolume(paths, options, device, TerminalProgress("Reading").callback());
    for (const Notice& warning : volume.info.warnings) printWarning(paths.value(0), warning.worded());
    return volume;
}

Scene inputScene(const Options& options, const DeviceSupply& device) {
    requireInput(options);
    const OpenedScene opened =
        openScene(options.files, watched(options.input, TerminalProgress("Reading").callback()), options.view,
                  static_cast<double>(options.picture.size.x) / options.picture.size.y, device);
    requireSpared(opened.scene, outputsOf(options));
    for (const QString& notice : opened.notices) printMessage("warning: " + notice);
    return opened.scene;
}

} // namespace voxray
