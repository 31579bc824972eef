#include "app/project/operations/reconstruct.hpp"

#include "app/formats/streaming/file_stamp.hpp"
#include "app/project/scans/slab_files.hpp"

#include <future>

namespace voxray {
namespace {

/// Each slab goes through all of the views.
Volume reconstructInSlabs(const ReconstructionRequest& request, const Device& device, const Scan& scan,
                          const Orbit& orbit, Reconstruction how, const Progress& progress, const ScanHooks& hooks) {
    const VolumeInfo info = reconstructedInfo(how.grid);
    Communicator communicator = request.communicator;
    communicator.inputs += pathsIn(scan.projections.info.files);
    const qint64 depth = communicator.allReduceMin(slabsToReconstruct(device, info, communicator.size).front().size.z);
    const std::vector<VoxelBox> slabs = slabsOf(info, {}, info.voxelCount() / info.size.z * depth);
    const SlabMaker make = [&](const VoxelBox& slab, const Progress& part) {
        how.part = slab;
        return reconstruct(device, scan, orbit, how, part);
    };
    if (hooks.job) return slabsInFiles(info, slabs, make, hooks.job(communicator), progress);
    requireWithinLimit(static_cast<double>(info.fieldBytes()), request.input.allowance.memoryBytes,
                       "the reconstruction", "choose larger voxels, or reconstruct it straight into a file");
    return slabsInMemory(info, slabs, make, progress);
}

} // namespace

Volume reconstructScan(const ReconstructionRequest& request, const DeviceSupply& device, const Progress& progress,
                       const ScanHooks& hooks) {
    // A GPU's driver takes a good part of a second to start, in which the files can be opened.
    const std::shared_future<Device> opening = std::async(std::launch::async, device);
    OpenedScan opened = openScan(request.files, request.input, stage(progress, 0, 0.1));
    const Scan& scan = opened.scan;
    const ReconstructionOptions& options = request.files.settings.reconstruction;
    const auto skipBlanks = [&] { skipBlankViews(opened, blankViewsOf(scan, stage(progress, 0, 0.1))); };
    const auto attempt = [&] {
        const CentredScan aligned = centred(opened, options, nullptr, stage(progress, 0.1, 0.2));
        Reconstruction how = reconstructionFor(options, opened, aligned.orbit);
        how.tracer = request.tracer;
        const Notices warnings = opened.warnings + aligned.warnings;
        if (hooks.planned) hooks.planned(aligned, how, warnings);
        const Progress working = stage(progress, 0.2, 1);
        Volume volume = request.communicator.isCluster() || slabsToReconstruct(opening.get(), how.grid, 1).size() > 1
                            ? reconstructInSlabs(request, opening.get(), scan, aligned.orbit, how, working, hooks)
                            : reconstruct(opening.get(), scan, aligned.orbit, how, working, hooks.partial);
        volume.info.warnings = volume.info.warnings + warnings;
        return volume;
    };
    // Blank views are rare, and looking for them first reads every scan twice. But a rank with no slab would meet none.
    if (request.communicator.isCluster()) skipBlanks();
    try {
        return attempt();
    } catch (const BlankView&) {
        skipBlanks();
        return attempt();
    }
}

} // namespace voxray
