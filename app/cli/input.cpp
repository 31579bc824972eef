#include "app/cli/input.hpp"

#include "app/cli/terminal.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/write_volume.hpp"
#include "app/options/scene_from_options.hpp"
#include "app/options/setting.hpp"
#include "app/scene/calculation.hpp"

namespace voxray {

namespace {

void requireInput(const Options& options) {
    if (options.files.isEmpty() && !options.usesSample) throw UsageError("name a volume's file or folder");
}

Volume readVolume(const QStringList& paths, const Options& options, const DeviceSupply& device,
                  const Progress& progress) {
    if (paths.size() != 1 || !namesSceneFile(paths.front()))
        return openSource(paths, watched(options.input, progress))->volume;
    const Scene scene = readScene(paths.front(), device, options.input.allowance, {}, progress).scene;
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
    for (const std::string& warning : volume.info.warnings) printWarning(paths.value(0), warning);
    return volume;
}

Scene inputScene(const Options& options, const DeviceSupply& device) {
    requireInput(options);
    OpenedScene opened;
    {
        TerminalProgress progress("Reading");
        opened = openScene(options.files, watched(options.input, progress.callback()), options.view,
                           static_cast<double>(options.picture.size.x) / options.picture.size.y, device);
    }
    for (const QString& notice : opened.notices) printMessage("warning: " + notice);
    return opened.scene;
}

void requireExportName(const Options& options) {
    if (options.output.isEmpty()) throw UsageError("name the picture to write with -o OUT.png");
    const QString problem = problemWithName(options.output, options.picture);
    if (!problem.isEmpty()) throw UsageError("-o " + options.output + ": " + problem);
}

void requireVolumeName(const Options& options, const QStringList& others) {
    if (writerFor(options.output) == nullptr)
        throw UsageError("name the file to write with -o, and a name that ends in one of " +
                         (writtenSuffixes() + others).join(' '));
}

void writeOutputVolume(const Volume& volume, const Options& options) {
    Team team = options.team;
    team.inputs += pathsIn(volume.info.files);
    const std::vector<std::string> losses =
        writeConverted(volume, options.conversion, options.output, TerminalProgress("Writing").callback(), team);
    for (const std::string& loss : losses) printWarning(options.output, loss);
}

} // namespace voxray
