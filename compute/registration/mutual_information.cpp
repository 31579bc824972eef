#include "compute/registration/mutual_information.hpp"

#include "kernels/compute/arguments.h"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {

MutualInformation::MutualInformation(Workspace& workspace, const ImageSamples& fixed, const DeviceVolume& moving,
                                     ValueRange movingRange)
    : workspace_(workspace), fixed_(fixed), moving_(moving) {
    const int samplesPerCell = 12;
    const int bins =
        std::clamp<int>(static_cast<int>(std::sqrt(fixed.finiteCount() / samplesPerCell)), 8, kernel::mostJointBins);
    const auto scaleOf = [](ValueRange range, int widths) {
        return range.width() > 0 ? static_cast<float>(widths / range.width()) : 0;
    };
    binning_ = {static_cast<float>(fixed.range().low), scaleOf(fixed.range(), bins),
                static_cast<float>(movingRange.low), scaleOf(movingRange, bins - 3), bins};
    logRatios_ = Array(ElementType::Float32, {static_cast<std::size_t>(bins) * bins});
    const std::size_t mostItems = workspace.device().info().sharesHostMemory() ? 32 : 4096;
    parts_ = Array(ElementType::Float32, {12, std::clamp<std::size_t>(fixed.count() / 8, 1, mostItems)});
}

void MutualInformation::countPairs(std::span<const glm::dmat4> poses) {
    if (poses_.size() != 12 * poses.size()) {
        poses_ = Array(ElementType::Float32, {12, poses.size()});
        histograms_ = Array(ElementType::UInt32, {logRatios_.size(), poses.size()});
    }
    {
        const HostEdit<float> rows = poses_.edit<float>();
        auto next = rows.begin();
        for (const glm::dmat4& pose : poses)
            next = std::ranges::copy(kernelPoseOf(moving_.info, pose, fixed_.centre()), next).out;
    }
    std::ranges::fill(histograms_.edit<std::uint32_t>(), 0);
    const Device& device = workspace_.device();
    const KernelName name = workspace_.kernel("mutual_information.cl", "countPairs");
    const bool isCpu = device.info().sharesHostMemory();
    const std::size_t items = workspace_.groupItems(name);
    const std::size_t groups = poses.size() > 64 ? 1 : std::clamp(fixed_.count() / 2048, 1, isCpu ? 16 : 128);
    device.launch(name, {{groups * items, poses.size(), 1}, {items, 1, 1}},
                  {fixed_.array(), fixed_.count(), *moving_.fields.front(), glm::ivec4(moving_.info.size, 0), poses_,
                   binning_, updates(histograms_)});
}

Similarity MutualInformation::similarityOf(std::size_t pose, std::span<float> logRatios) const {
    const std::size_t bins = binning_.bins;
    const auto counts = histograms_.read<std::uint32_t>().subspan(pose * bins * bins, bins * bins);
    std::array<double, kernel::mostJointBins> ofFixed{}, ofMoving{};
    double total = 0;
    for (std::size_t cell = 0; cell < counts.size(); ++cell) {
        ofFixed[cell / bins] += counts[cell];
        ofMoving[cell % bins] += counts[cell];
        total += counts[cell];
    }
    if (total == 0) return {};
    const double sample = kernel::countsOfSample;
    struct Spread {
        double entropy = 0, occupied = 0;
    };
    const auto spreadOf = [&](const auto& histogram) {
        Spread spread;
        for (const double count : histogram)
            if (count > 0) {
                spread.entropy -= count / total * std::log(count / total);
                spread.occupied += std::min(count / sample, 1.0);
            }
        return spread;
    };
    const Spread fixed = spreadOf(ofFixed), moving = spreadOf(ofMoving), joint = spreadOf(counts);
    // A lone sample must not pull with the slope of a logarithm at 0.
    for (std::size_t cell = 0; cell < logRatios.size(); ++cell)
        logRatios[cell] = static_cast<float>(
            std::log((counts[cell] + sample / 2) / (ofMoving[cell % bins] + sample / 2 * static_cast<double>(bins))));
    const double samples = total / sample,
                 chance = std::max(joint.occupied - fixed.occupied - moving.occupied + 1, 0.0) / (2 * samples);
    return {std::max(fixed.entropy + moving.entropy - joint.entropy - chance, 0.0),
            std::min(fixed.entropy, moving.entropy), samples / fixed_.finiteCount()};
}

std::vector<Similarity> MutualInformation::at(std::span<const glm::dmat4> poses) {
    countPairs(poses);
    std::vector<Similarity> all(poses.size());
    for (std::size_t pose = 0; pose < all.size(); ++pose) all[pose] = similarityOf(pose);
    return all;
}

MutualInformation::Slope MutualInformation::slopeAt(const glm::dmat4& pose) {
    countPairs({&pose, 1});
    const Similarity similarity = similarityOf(0, logRatios_.edit<float>().span());
    if (similarity.overlap == 0) return {};
    const std::size_t items = parts_.size() / 12;
    workspace_.device().launch(workspace_.kernel("mutual_information.cl", "sumGradient"),
                               {{items, 1, 1}, {workspace_.device().info().sharesHostMemory() ? 1U : 32U, 1, 1}},
                               {fixed_.array(), fixed_.count(), *moving_.fields.front(),
                                glm::ivec4(moving_.info.size, 0), poses_, binning_, logRatios_, static_cast<int>(items),
                                overwrites(parts_)});
    glm::dmat4 byKernelPose(0);
    for (int entry = 0; const float part : parts_.read<float>()) {
        byKernelPose[entry % 4][entry / 4] += part;
        entry = (entry + 1) % 12;
    }
    const glm::dmat4 voxelFromWorld = glm::inverse(moving_.info.worldFromVoxel),
                     worldFromPlace = glm::translate(glm::dmat4(1), fixed_.centre());
    return {similarity, glm::transpose(voxelFromWorld) * byKernelPose * glm::transpose(worldFromPlace) /
                            (similarity.overlap * fixed_.finiteCount())};
}

} // namespace voxray
