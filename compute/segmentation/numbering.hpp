#pragma once

#include "compute/algebra/workspace.hpp"

// Label maps whose objects are numbered from 1, in the order of their first voxels.
namespace voxray {

/// The smallest integer type that holds these ids, which is unsigned if it can be.
ElementType labelTypeFor(double lowest, double highest);

struct Numbering {
    std::shared_ptr<Array> beforeRow; ///< how many objects begin in earlier rows
    std::shared_ptr<Array> labels;    ///< still to be written, of a type that holds them all
};

/// `count` writes how many objects begin in each row.
Numbering numberingOf(Workspace& workspace, glm::ivec3 size, const std::function<void(Array& counts)>& count);

/// The fields that `labelsOf` gives, in the widest of their types.
DeviceVolume labelMapOf(Workspace& workspace, const VolumeInfo& grid,
                        const std::function<std::shared_ptr<const Array>(FieldIndex)>& labelsOf);

} // namespace voxray
