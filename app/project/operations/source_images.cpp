#include "app/project/operations/source_images.hpp"

#include "app/formats/overwriting.hpp"
#include "app/formats/streaming/file_stamp.hpp"
#include "app/formats/write_volume.hpp"
#include "app/project/sources/source.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/nearest_labels.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

/// How many of 512 places throughout one grid lie in another.
int placesWithin(const VolumeInfo& image, const VolumeInfo& labels) {
    const glm::dmat4 imageFromLabels = glm::inverse(image.worldFromVoxel) * labels.worldFromVoxel;
    int count = 0;
    for (std::size_t index = 0; index < 512; ++index) {
        const glm::dvec3 place = (glm::dvec3(cellIn(glm::ivec3(8), index)) + 0.5) / 8.0 * glm::dvec3(labels.size) - 0.5;
        const glm::dvec3 voxel = imageFromLabels * glm::dvec4(place, 1);
        count += voxel == glm::clamp(voxel, glm::dvec3(-0.5), glm::dvec3(image.size) - 0.5) ? 1 : 0;
    }
    return count;
}

} // namespace

const Layer* imageUnder(const Project& project, const Layer& labels, const std::string& format) {
    const VolumeInfo own = labels.placed();
    const Layer* best = nullptr;
    std::tuple<bool, bool, bool, bool, int> bestRank;
    for (const Layer& layer : project.layers) {
        const Source& source = *layer.source;
        const VolumeInfo& file = source.volume.info;
        if (file.format != format || source.paths.isEmpty() || source.scan || layer.labels()) continue;
        const VolumeInfo image = layer.placed();
        const int covered = placesWithin(image, own);
        if (covered == 0 && placesWithin(own, image) == 0) continue;
        const std::tuple rank(labels.source->isMadeFrom(source), labels.source->path() == source.path(),
                              sharesLattice(image, own), layer.isVisible, covered);
        if (best != nullptr && std::max(rank, bestRank) == bestRank) continue;
        best = &layer;
        bestRank = rank;
    }
    return best;
}

SourceImage sourceImageFor(const Project& project, const Layer& labels, const QString& path) {
    if (const QString zarr = zarrImageHolding(path); !zarr.isEmpty()) {
        for (const Layer& layer : project.layers)
            if (isSameFile(layer.source->paths.value(0), zarr)) return {{zarr}, layer.placed().worldFromVoxel};
        return {};
    }
    const Layer* const series = imageUnder(project, labels, "dicom");
    if (series == nullptr) return {};
    return {pathsIn(series->source->volume.info.files), series->placed().worldFromVoxel};
}

} // namespace voxray
