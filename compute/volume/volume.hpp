#pragma once

#include "compute/array/array.hpp"

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <memory>
#include <string>
#include <vector>

namespace voxray {

/// value = stored × slope + intercept. The slope may be negative, but not zero.
struct Rescale {
    double slope = 1;
    double intercept = 0;

    double valueOf(double stored) const { return stored * slope + intercept; }
    double storedOf(double value) const { return (value - intercept) / slope; }

    bool operator==(const Rescale&) const = default;
};

/// All that is known of a volume without its voxels.
struct VolumeInfo {
    std::string format; ///< such as "nifti1"
    ElementType type = ElementType::UInt8;
    glm::ivec3 size{1};
    int channels = 1;
    bool isColour = false; ///< whether the channels are red, green, blue and perhaps alpha
    int timepoints = 1;
    Rescale rescale;
    std::string unit;             ///< of world space, such as "mm"; empty if the file names none
    glm::dmat4 worldFromVoxel{1}; ///< World space is LPS, and integer indices are voxel centres.
    bool hasOrientation = false;  ///< whether the file says how its axes lie in the body
    std::vector<std::string> warnings;

    std::size_t voxelCount() const; ///< of one channel and timepoint
    int fieldCount() const { return channels * timepoints; }
    glm::dvec3 spacing() const;
    double shortestEdge() const;
    glm::dvec3 centre() const;
    double boundingRadius() const; ///< about the centre, to the outer corners of the outer voxels
};

/// One channel at one timepoint: what is drawn, or measured, as a whole.
struct FieldIndex {
    int channel = 0;
    int timepoint = 0;

    bool operator==(const FieldIndex&) const = default;
};

struct VoxelBox {
    glm::ivec3 origin{0};
    glm::ivec3 size{0};
    FieldIndex field;
    int level = 0; ///< 0 is full resolution
};

/// Where a volume's voxels come from. Any thread may read.
class VoxelSource {
public:
    virtual ~VoxelSource() = default;

    /// The box in the stored type, x fastest. The result may share the source's storage, and is then read-only.
    virtual Array read(const VoxelBox& box) const = 0;
};

struct Volume {
    VolumeInfo info;
    std::shared_ptr<const VoxelSource> source;
};

/// One field of a volume.
struct VolumeField {
    Volume volume;
    FieldIndex field;
};

/// Boxes of whole slices that cover one field, each of about `voxelsEach`, so that a pass needs little extra memory.
std::vector<VoxelBox> slabsOf(const VolumeInfo& info, FieldIndex field, std::size_t voxelsEach = std::size_t{1} << 23);

} // namespace voxray
