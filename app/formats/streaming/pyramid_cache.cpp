#include "app/formats/streaming/pyramid_cache.hpp"

#include "app/formats/streaming/pyramid_file.hpp"

namespace voxray {
namespace {

CacheKey keyOfPyramid(const PyramidRequest& request, const Progress& progress) {
    const VolumeInfo& info = request.field.volume.info;
    CacheKey key = cacheKeyOfFiles(request.store, info, progress);
    key.subject += ' ' + request.reading;
    for (const int number :
         {request.field.field.channel, request.field.field.timepoint, static_cast<int>(request.downsampling)})
        key.subject += ' ' + QString::number(number);
    for (const double number : {info.rescale.slope, info.rescale.intercept})
        key.state += ' ' + QString::number(number, 'g', 17);
    for (const int number : {static_cast<int>(info.type), info.channels, info.timepoints})
        key.state += ' ' + QString::number(number);
    for (const PyramidLevel& level : levelsToBuild(info))
        key.state += QString(" %1x%2x%3").arg(level.size.x).arg(level.size.y).arg(level.size.z);
    return key;
}

} // namespace

CachedPyramid cachedPyramid(const PyramidRequest& request, const Allowance& allowance, const Progress& progress) {
    const VolumeInfo& info = request.field.volume.info;
    const CacheKey key = keyOfPyramid(request, progress);
    if (std::optional<CachedPyramid> found = findPyramidFile(key, request)) return std::move(*found);

    const std::size_t overview = overviewVoxelsFor(info, allowance.memoryBytes);
    const std::int64_t room = roomInCache(allowance);
    const std::vector<PyramidLevel> levels = levelsToBuild(info);
    for (std::size_t first = request.wantsCopy ? 0 : 1; first < levels.size(); ++first) {
        if (const std::int64_t bytes = mostBytesInPyramidFile(info, first); bytes <= room) {
            shrinkCacheTo(room - bytes);
            if (std::optional<CachedPyramid> built = buildPyramidFile(key, request, first, progress))
                return std::move(*built);
            break;
        }
        if (describeLevel(info, levels[first]).voxelCount() <= overview) break;
    }
    return {pyramidInMemory(request.field, request.downsampling, overview,
                            MemoryShares(allowance.memoryBytes).overviews, progress)};
}

} // namespace voxray
