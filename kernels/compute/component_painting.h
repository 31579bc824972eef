// What connected_components.cl can write into a component's voxels. Both sides compile this file.
#pragma once

#ifdef __cplusplus
namespace voxray::kernel {
#endif

enum ComponentPainting {
    paintValue,     // its size, or its number
    paintIsLargest, // whether it is the largest
    paintFilled     // whether it is small enough to be a hole; the voxels of no component get 1
};

#ifdef __cplusplus
} // namespace voxray::kernel
#endif
