#include "app/formats/readers/arrays/array_levels.hpp"

#include "app/formats/limits.hpp"

namespace voxray {

void requireStreamableChunks(const Extents& shape, const Extents& chunkShape, ElementType type,
                             const OpenOptions& options) {
    const auto elementBytes = static_cast<std::int64_t>(sizeInBytes(type));
    checkChunking(wholeOf(shape), chunkShape, elementBytes, limits::streamedChunks);
    const std::int64_t bytes = productOf(chunkShape) * elementBytes, harmless = 64 << 20;
    if (bytes > harmless)
        requireWithinLimit(static_cast<double>(bytes), options.allowance.memoryBytes, "each of its chunks",
                           "save it in smaller ones");
}

void requireCoarser(const VolumeInfo& level, const VolumeInfo& finer) {
    if (level.type != finer.type || level.channels != finer.channels || level.timepoints != finer.timepoints ||
        level.size == finer.size || glm::any(glm::greaterThan(level.size, finer.size)))
        throw Error("it is no smaller copy of the level before it");
}

std::string unusedLevels(int first, const Error& cause) {
    return "its pyramid is not used from level " + std::to_string(first) + " on: " + cause.what();
}

} // namespace voxray
