#pragma once

#include "ct/arguments.h"
#include "lanes.h"

#define ENTRY(map, row, column) ((map).at[4 * (row) + (column)])
#define TURNED(map, row, x, y, z) (ENTRY(map, row, 0) * (x) + ENTRY(map, row, 1) * (y) + ENTRY(map, row, 2) * (z))
#define MAPPED(map, row, x, y, z) (TURNED(map, row, x, y, z) + ENTRY(map, row, 3))

typedef struct __attribute__((packed, aligned(4))) {
    Float all;
} UnalignedFloat;

#define FLOATS_AT(pointer) ((global UnalignedFloat*)(pointer))->all

INLINE long offsetIn(const Layout* layout, int a, int b, int c) {
    return (long)a * layout->stride[0] + (long)b * layout->stride[1] + (long)c * layout->stride[2];
}

// For each column of a grid, the first voxel along c that may hold matter, and the one after the last.
#define Columns global const int2* restrict

// The same, counted in a slab's layout. It may reach into other slabs.
INLINE int2 supportOf(const Slab* slab, Columns columns, int a, int b) {
    if (a < slab->first[0] || a >= slab->end[0] || b < slab->first[1] || b >= slab->end[1]) return 0;
    return columns[slab->firstColumn + b * slab->columnStride + a] - slab->layout.origin[2];
}

INLINE int2 ownPartOf(const Slab* slab, int2 support) {
    return (int2)(max(support.x, slab->first[2]), min(support.y, slab->end[2]));
}
