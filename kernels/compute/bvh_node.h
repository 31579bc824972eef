// A node of a bounding volume hierarchy, as the host builds it and the kernels read it.
#pragma once

#ifdef __cplusplus
namespace voxray::kernel {
#endif

enum { leafBits = 2, deepestNode = 64 };

// Both children's boxes, so that one fetch decides where to go. A negative child is a leaf: its complement has the
// first primitive, and in its `leafBits` how many more follow.
typedef struct {
    float low[2][3], high[2][3];
    int children[2], unused[2];
} BvhNode;

#ifdef __cplusplus
} // namespace voxray::kernel
#endif
