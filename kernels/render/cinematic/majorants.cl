// For each block that shows, a bound on how dense it is.

#include "render/cinematic/parameters.h"
#include "render/voxels.h"

// `marks` holds, for each first and last bin of the transfer table's entries, the mark of the densest between them.
kernel void findMajorants(const Grid grid, const Normalisation normalisation, global const float2* restrict ranges,
                          global const uchar* restrict marks, global const uchar* restrict distanceMap,
                          global uchar* restrict majorants) {
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x >= grid.blocks.x || y >= grid.blocks.y || z >= grid.blocks.z) return;
    const int row = z * grid.blocks.y + y, at = row * grid.paddedBlocksX + x;
    uchar mark = distanceMap[at];
    if (mark == 0) {
        const float2 samples = ranges[row * grid.blocks.x + x];
        const float one = normalisedValue(&normalisation, samples.x),
                    other = normalisedValue(&normalisation, samples.y);
        const int entriesPerBin = (normalisation.lastEntry + 1) / majorantBins;
        mark = marks[tableEntryOf(&normalisation, laneMin(one, other)) / entriesPerBin * majorantBins +
                     tableEntryOf(&normalisation, laneMax(one, other)) / entriesPerBin];
    }
    majorants[at] = mark;
}
