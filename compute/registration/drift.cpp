#include "compute/registration/drift.hpp"

#include "compute/error.hpp"
#include "compute/filters/resample.hpp"
#include "compute/volume/field.hpp"

namespace voxray {

std::vector<Registration> driftOf(const Device& device, const Volume& series, int channel, Motion motion,
                                  const RegionTest& region, const Progress& progress) {
    const int timepoints = series.info.timepoints;
    if (timepoints < 2) throw Error("it has one timepoint, and so no drift");
    std::vector<Registration> drift{{.overlap = 1}};
    const auto placed = [&](int timepoint, const glm::dmat4& firstFromOwn) {
        VolumeField field{series, {channel, timepoint}};
        field.volume.info.worldFromVoxel = firstFromOwn * series.info.worldFromVoxel;
        return field;
    };
    for (int timepoint = 1; timepoint < timepoints; ++timepoint) {
        const glm::dmat4 before = drift.back().fixedFromMoving;
        const Progress part = partOf(progress, timepoint - 1, timepoints - 1);
        RegistrationRequest request{placed(0, glm::dmat4(1)), placed(timepoint, before), motion, region};
        Registration found = registered(device, request, part);
        if (!found.doubt.empty() && timepoint > 1) {
            request.fixed = placed(timepoint - 1, before);
            found = registered(device, request, stage(part, 1, 1));
        }
        found.fixedFromMoving *= before;
        drift.push_back(found);
    }
    return drift;
}

Notices doubtsAboutDrift(std::span<const Registration> drift) {
    const auto isDoubtful = [](const Registration& one) { return !one.doubt.empty(); };
    const auto first = std::ranges::find_if(drift, isDoubtful);
    if (first == drift.end()) return {};
    const auto others = std::ranges::count_if(drift, isDoubtful) - 1;
    return {"the alignment of timepoint " + std::to_string(first - drift.begin() + 1) +
            (others > 0 ? " and " + std::to_string(others) + " more" : "") + " is doubtful: " + first->doubt};
}

DeviceVolume movedOnto(Workspace& workspace, const Volume& volume, const VolumeInfo& grid,
                       std::span<const Registration> motions, Interpolation interpolation) {
    if (isComplex(volume.info.type)) throw Error("complex values cannot be resampled; take their magnitude first");
    DeviceVolume moved;
    std::vector<double> backgrounds;
    for (const FieldIndex index : fieldsOf(volume.info)) {
        if (index.timepoint == 0 && interpolation == Interpolation::Linear)
            backgrounds.push_back(fieldOf(volume, index)->landmarks.background);
        DeviceVolume field = workspace.take(volume, index);
        field.info.worldFromVoxel =
            motions[motions.size() > 1 ? index.timepoint : 0].fixedFromMoving * field.info.worldFromVoxel;
        field =
            resampledOnto(workspace, field, grid, interpolation, backgrounds.empty() ? 0 : backgrounds[index.channel]);
        moved.info = field.info;
        moved.fields.push_back(field.fields.front());
    }
    moved.info.channels = volume.info.channels;
    moved.info.timepoints = volume.info.timepoints;
    moved.info.isColour = volume.info.isColour;
    moved.info.semantics = volume.info.semantics;
    moved.info.warnings.clear();
    return moved;
}

} // namespace voxray
