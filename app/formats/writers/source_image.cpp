#include "app/formats/writers/source_image.hpp"

#include "app/formats/placement.hpp"
#include "compute/error.hpp"
#include "compute/volume/nearest_labels.hpp"

#include <glm/matrix.hpp>

namespace voxray {

VolumeInfo inSpaceOf(const VolumeInfo& image, const SourceImage& source, VolumeInfo labels) {
    if (source.worldFromVoxel) {
        labels.worldFromVoxel = image.worldFromVoxel * glm::inverse(*source.worldFromVoxel) * labels.worldFromVoxel;
    } else if (!labels.statesGeometry() && labels.size == image.size && image.worldFromVoxel != glm::dmat4(1)) {
        labels.worldFromVoxel = image.worldFromVoxel;
        labels.warnings.emplace_back(
            "the labels state no geometry, and have the image's size, so they are laid on its grid");
    } else if (const LengthUnit unit = lengthUnit(QString::fromStdString(image.unit)); unit.metres) {
        labels = inUnit(std::move(labels), unit);
    }
    labels.unit = image.unit;
    return labels;
}

void warnOfRegridding(const VolumeInfo& image, Volume& labels, const Progress& progress) {
    if (labels.info.semantics.content != Content::Labels)
        throw Error("only labels can be stored there, and these voxels are values; threshold them first");
    if (!sharesLattice(image, labels.info))
        labels.info.warnings.emplace_back("the labels lie on another grid than the image, so each of its voxels takes "
                                          "the nearest label");
    if (hasLabelsOutside(image, labels, progress))
        labels.info.warnings.emplace_back("the labels reach past the image, and are cut off there");
}

} // namespace voxray
