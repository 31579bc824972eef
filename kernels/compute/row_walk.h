// For kernels in which a row's work-items share its voxels: one takes them all on a CPU, and one each on a GPU.
#pragma once

#include "compute/rows.h"

#define FIND_ROW(row)                                                                                                  \
    const int row = rows.first + get_global_id(1);                                                                     \
    if (row >= rows.end) return

// `at` is the voxel's index in a volume of under 2³² voxels.
#define FOR_EACH_VOXEL(x, at)                                                                                          \
    for (uint x = get_global_id(0), at = (uint)row * rows.width + x; x < rows.width;                                   \
         x += get_global_size(0), at += get_global_size(0))
