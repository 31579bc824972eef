#include "compute/pyramid/pyramid.hpp"

#include "compute/array/memory_limit.hpp"
#include "compute/volume/computed_source.hpp"

#include <glm/ext/matrix_transform.hpp>

namespace voxray {
namespace {

using Combine = std::function<Array(std::span<const Array>)>;

struct LevelSource final : VoxelSource {
    LevelSource(std::shared_ptr<const VoxelSource> whole, FieldIndex index) : source(std::move(whole)), field(index) {}

    Array read(const VoxelBox& box) const override { return source->read({box.origin, box.size, field}); }
    glm::ivec3 grain() const override { return source->grain(); }
    std::optional<ValueRange> boundsOf(const VoxelBox& box) const override {
        return source->boundsOf({box.origin, box.size, field});
    }

    std::shared_ptr<const VoxelSource> source;
    FieldIndex field;
};

Array combined(std::span<const VolumeField> parts, const VoxelBox& box, const Combine& combine) {
    std::vector<Array> boxes;
    for (const VolumeField& part : parts)
        boxes.push_back(part.volume.source->read({box.origin, box.size, {part.field.channel, box.field.timepoint}}));
    return combine(boxes);
}

struct PointwiseSource final : VoxelSource {
    Array read(const VoxelBox& box) const override {
        requireInside(info, box);
        return combined(parts, box, combine);
    }
    glm::ivec3 grain() const override { return parts.front().volume.source->grain(); }
    bool isStreamed() const override { return parts.front().volume.source->isStreamed(); }

    std::shared_ptr<const Pyramid> pyramid(FieldIndex field, Interpolation /*thinning*/,
                                           const Progress& progress) const override {
        std::vector<std::shared_ptr<const Pyramid>> theirs;
        for (const VolumeField& part : parts)
            theirs.push_back(part.volume.source->pyramid({part.field.channel, field.timepoint}, thinning,
                                                         partOf(progress, theirs.size(), parts.size())));
        if (!theirs.front()) return nullptr;

        auto own = std::make_shared<Pyramid>();
        for (const Volume& level : theirs.front()->levels) {
            std::vector<VolumeField> alike;
            for (const std::shared_ptr<const Pyramid>& other : theirs)
                for (const Volume& candidate : other->levels)
                    if (candidate.info.size == level.info.size) alike.push_back({candidate});
            if (alike.size() != parts.size()) continue;
            VolumeInfo described = level.info;
            described.type = info.type;
            described.rescale = info.rescale;
            own->levels.push_back(computedVolume(
                described, [alike, how = combine](const VoxelBox& box) { return combined(alike, box, how); }));
        }
        return own;
    }

    VolumeInfo info;
    std::vector<VolumeField> parts;
    Interpolation thinning = Interpolation::Linear;
    Combine combine;
};

} // namespace

std::size_t overviewVoxelsFor(const VolumeInfo& info, std::size_t memoryLimit) {
    // The most takes a tenth of a second to read, and gives a first picture of some 200 voxels across.
    const std::size_t fewest = 1 << 12, most = 1 << 23, shownAtOnce = std::min(info.channels, 16);
    return std::clamp(MemoryShares(memoryLimit).overviews / shownAtOnce / sizeInBytes(info.type), fewest, most);
}

glm::dmat4 finestFromShrunk(glm::dvec3 shrink) {
    return glm::scale(glm::translate(glm::dmat4(1), (shrink - 1.0) / 2.0), shrink);
}

Volume asLevel(const Volume& volume, FieldIndex field, const glm::dmat4& finestFromLevel) {
    const VolumeInfo& info = volume.info;
    return {{.type = info.type, .size = info.size, .rescale = info.rescale, .worldFromVoxel = finestFromLevel},
            std::make_shared<const LevelSource>(volume.source, field)};
}

void endAtOverview(std::vector<Volume>& levels, std::size_t mostVoxels) {
    const auto overview =
        std::ranges::find_if(levels, [&](const Volume& level) { return level.info.voxelCount() <= mostVoxels; });
    if (overview != levels.end()) levels.erase(overview + 1, levels.end());
}

Summary summaryOf(const Pyramid& pyramid, const VolumeInfo& info, const Progress& progress) {
    if (pyramid.summary) return *pyramid.summary;
    const Volume& overview = pyramid.levels.back();
    Summary summary = summarise(overview, {}, progress);
    summary.isComplete = false;
    summary.hasGaps = !isInteger(info.type);
    summary.cellSize = glm::ceil(glm::dvec3(summary.cellSize) * glm::dvec3(info.size) / glm::dvec3(overview.info.size));
    return summary;
}

Volume pointwiseVolume(VolumeInfo info, const Volume& from, const std::vector<int>& channels, Interpolation thinning,
                       Combine combine) {
    const auto source = std::make_shared<PointwiseSource>();
    source->info = info;
    for (const int channel : channels) source->parts.push_back({from, {channel}});
    source->thinning = thinning;
    source->combine = std::move(combine);
    return {std::move(info), source};
}

} // namespace voxray
