// Finds the connected components of a mask: voxels that share a face are of one component. It is a union-find in which
// all work-items work at once, after Jaiganesh and Burtscher (2018). A work-item takes a row, and the first voxel of
// each run of set voxels stands for the run. Sets are joined towards the lower offset, so a component's root is its
// first voxel whatever the order of the work.

#include "compute/rows.h"

typedef global const uchar* restrict Mask;
typedef volatile global uint* Parents;

#define FOR_EACH_RUN(start, end)                                                                                       \
    const int row = rows.first + get_global_id(1);                                                                     \
    if (row >= rows.end) return;                                                                                       \
    const uint rowStart = (uint)row * rows.width;                                                                      \
    for (uint start, end = rowStart; findRun(mask, rowStart + rows.width, &start, &end);)

INLINE bool findRun(Mask mask, uint rowEnd, uint* start, uint* end) {
    for (*start = *end; *start < rowEnd && !mask[*start];) ++*start;
    for (*end = *start; *end < rowEnd && mask[*end];) ++*end;
    return *start < rowEnd;
}

// Shortens the path as it goes. A race may undo that, but every parent stays an ancestor.
INLINE uint rootOf(Parents parents, uint voxel) {
    for (uint parent = parents[voxel]; parent != voxel;) {
        const uint grandparent = parents[parent];
        if (grandparent != parent) parents[voxel] = grandparent;
        voxel = parent;
        parent = grandparent;
    }
    return voxel;
}

INLINE void unite(Parents parents, uint one, uint other) {
    for (;;) {
        one = rootOf(parents, one), other = rootOf(parents, other);
        const uint high = max(one, other);
        if (one == other || atomic_cmpxchg(parents + high, high, min(one, other)) == high) return;
    }
}

INLINE void uniteWithRow(Mask mask, Parents parents, uint start, uint end, uint behind) {
    for (uint voxel = start; voxel < end; ++voxel)
        if (mask[voxel - behind] && (voxel == start || !mask[voxel - behind - 1]))
            unite(parents, start, voxel - behind);
}

// `largest` is the size and the root of the largest component.
kernel void startComponents(Rows rows, Mask mask, global uint* parents, global uint* sizes, global uint* largest) {
    if (rows.first + get_global_id(1) == 0) largest[0] = 0, largest[1] = UINT_MAX;
    FOR_EACH_RUN(start, end) {
        sizes[start] = 0;
        for (uint voxel = start; voxel < end; ++voxel) parents[voxel] = start;
    }
}

kernel void joinComponents(Rows rows, Mask mask, Parents parents, global uint* sizes, global uint* largest) {
    FOR_EACH_RUN(start, end) {
        if (row % rows.height > 0) uniteWithRow(mask, parents, start, end, rows.width);
        if (row >= rows.height) uniteWithRow(mask, parents, start, end, (uint)rows.width * rows.height);
    }
}

kernel void measureComponents(Rows rows, Mask mask, Parents parents, volatile global uint* sizes,
                              volatile global uint* largest) {
    FOR_EACH_RUN(start, end) {
        const uint size = atomic_add(sizes + rootOf(parents, start), end - start) + (end - start);
        if (size > largest[0]) atomic_max(largest, size);
    }
}

// Of equally large components, the first.
kernel void findLargest(Rows rows, Mask mask, Parents parents, global uint* sizes, volatile global uint* largest) {
    FOR_EACH_RUN(start, end) {
        if (parents[start] == start && sizes[start] == largest[0]) atomic_min(largest + 1, start);
    }
}

// Gives each voxel its component's size or, if `wantsLargest`, whether that component is the largest.
kernel void describeComponents(Rows rows, Mask mask, Parents parents, global const uint* sizes,
                               global const uint* largest, global uint* restrict output, int wantsLargest) {
    if (rows.first + get_global_id(1) < rows.end)
        for (int x = 0; x < rows.width; ++x) output[(rows.first + get_global_id(1)) * rows.width + x] = 0;
    FOR_EACH_RUN(start, end) {
        const uint root = rootOf(parents, start), description = wantsLargest ? root == largest[1] : sizes[root];
        for (uint voxel = start; voxel < end; ++voxel) output[voxel] = description;
    }
}
