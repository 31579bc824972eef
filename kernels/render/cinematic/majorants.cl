// For each block that shows, a bound on how dense it is.

#include "render/cinematic/parameters.h"
#include "render/voxels.h"

// `marks` holds, for each first and last bin of the transfer table's entries, the mark of the densest between them.
kernel void findMajorants(const Grid grid, const Levels levels, global const float2* restrict ranges,
                          global const uchar* restrict marks, global const uchar* restrict clearance,
                          global uchar* restrict majorants) {
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x >= grid.blocks.x || y >= grid.blocks.y || z >= grid.blocks.z) return;
    const int row = z * grid.blocks.y + y, at = row * grid.paddedBlocksX + x;
    uchar mark = clearance[at];
    if (mark == 0) {
        const float2 samples = ranges[row * grid.blocks.x + x];
        const float one = levelOf(&levels, samples.x), other = levelOf(&levels, samples.y);
        const int entriesPerBin = (levels.lastEntry + 1) / majorantBins;
        mark = marks[tableEntryOf(&levels, lesser(one, other)) / entriesPerBin * majorantBins +
                     tableEntryOf(&levels, greater(one, other)) / entriesPerBin];
    }
    majorants[at] = mark;
}
