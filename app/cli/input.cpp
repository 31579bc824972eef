#include "app/cli/input.hpp"

#include "app/cli/terminal.hpp"
#include "app/project/sources/input_files.hpp"

namespace voxray {
namespace {

void requireInput(const Options& options) {
    if (options.files.isEmpty() && !options.usesSample) throw UsageError("name a volume's file or folder");
}

} // namespace

VolumeRequest volumeRequestOf(const QStringList& paths, const Options& options) {
    return {paths, options.input, options.outputs, options.mayRewriteInput ? options.output : QString()};
}

VolumeRequest volumeRequestOf(const Options& options) {
    requireInput(options);
    return volumeRequestOf(options.files, options);
}

Volume inputVolume(const Options& options, const DeviceSupply& device) {
    return printingWarnings([&](Notices& notices) {
        return openOneVolume(volumeRequestOf(options), device, notices, TerminalProgress("Reading").callback());
    });
}

Project inputProject(const Options& options, const DeviceSupply& device, bool showsPlaneAsSlice) {
    requireInput(options);
    const glm::dvec2 size = options.picture.size;
    OpenRequest request{options.files, options.input, options.view, size.x / size.y};
    request.showsPlaneAsSlice = showsPlaneAsSlice;
    const OpenedProject opened = openProject(request, device, TerminalProgress("Reading").callback());
    requireSpared(opened.project, options.outputs);
    printWarnings(opened.notices);
    return opened.project;
}

} // namespace voxray
