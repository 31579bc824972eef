// The distance map that rays leap by: a Chebyshev distance transform of the visible blocks, one axis at a time.

#include "render/voxels.h"

// `visibleBefore[i]` counts the table's entries below i that are not clear, so one subtraction covers a whole range.
INLINE bool mayShow(const Normalisation* normalisation, global const int* visibleBefore, float2 samples) {
    if (samples.x > samples.y) return false;
    const float one = normalisedValue(normalisation, samples.x), other = normalisedValue(normalisation, samples.y);
    const float low = one < other ? one : other, high = one < other ? other : one;
    const float rounding = 0.01f;
    return (high >= normalisation->visibleAbove || low < normalisation->visibleBelow) &&
           visibleBefore[tableEntryOf(normalisation, high + rounding) + 1] >
               visibleBefore[tableEntryOf(normalisation, low - rounding)];
}

// A work-item takes one run of blocks along x.
typedef struct {
    int x, y, z;
    int inRow; // how many runs a row has
    int index;
} Run;

INLINE bool findRun(const Grid* grid, Run* run) {
    run->x = get_global_id(0), run->y = get_global_id(1), run->z = get_global_id(2);
    run->inRow = grid->paddedBlocksX / distanceRun;
    run->index = (run->z * grid->blocks.y + run->y) * run->inRow + run->x;
    return run->x < run->inRow && run->y < grid->blocks.y && run->z < grid->blocks.z;
}

// One bit for each block that may show something.
kernel void markVisibleBlocks(const Grid grid, const Normalisation normalisation, global const float2* restrict ranges,
                              global const int* restrict visibleBefore, global ushort* restrict marks) {
    Run run;
    if (!findRun(&grid, &run)) return;
    const int first = run.x * distanceRun;
    ranges += (run.z * grid.blocks.y + run.y) * grid.blocks.x + first;
    uint bits = 0;
    for (int k = 0; k < distanceRun && first + k < grid.blocks.x; ++k)
        bits |= (uint)mayShow(&normalisation, visibleBefore, ranges[k]) << k;
    marks[run.index] = bits;
}

INLINE ulong marksBeside(global const ushort* marks, const Run* run, int away) {
    return run->x + away >= 0 && run->x + away < run->inRow ? marks[run->index + away] : 0;
}

// The distance to the nearest mark is a count of zeros in a 32-bit word that begins or ends at the block.
kernel void distancesAlongX(const Grid grid, global const ushort* restrict marks,
                            global uchar16* restrict distanceMap) {
    Run run;
    if (!findRun(&grid, &run)) return;
    const ulong own = marks[run.index];
    const ulong after = own | marksBeside(marks, &run, 1) << 16 | marksBeside(marks, &run, 2) << 32;
    const ulong before = own << 32 | marksBeside(marks, &run, -1) << 16 | marksBeside(marks, &run, -2);
    uchar distances[distanceRun];
#pragma unroll
    for (int k = 0; k < distanceRun; ++k) {
        const uint ahead = (uint)(after >> k) | 1u << maxBlockDistance, behind = (uint)(before >> (k + 1)) | 1u;
        const uint toNext = 31 - clz(ahead & -ahead), toLast = clz(behind);
        distances[k] = toNext < toLast ? toNext : toLast;
    }
    distanceMap[run.index] = vload16(0, distances);
}

INLINE uchar16 least(uchar16 one, uchar16 other) {
    return one < other ? one : other;
}

// Takes one more axis into the distances: 1 for y, 2 for z.
kernel void distancesAlongAxis(const Grid grid, const int axis, global const uchar16* restrict narrow,
                               global uchar16* restrict wide) {
    Run run;
    if (!findRun(&grid, &run)) return;
    const int before = axis == 1 ? run.y : run.z, after = (axis == 1 ? grid.blocks.y : grid.blocks.z) - 1 - before;
    const int stride = axis == 1 ? run.inRow : run.inRow * grid.blocks.y;
    uchar16 best = narrow[run.index];
    for (int away = 1; away < maxBlockDistance; ++away) {
        // Past an end, the last run stands in. It has been seen from nearer, so it changes nothing.
        const uchar16 there = least(narrow[run.index - (away < before ? away : before) * stride],
                                    narrow[run.index + (away < after ? away : after) * stride]);
        best = least(best, there > (uchar)away ? there : (uchar16)away);
    }
    wide[run.index] = best;
}

// Takes all blocks from `first` to `last` to show. The launch begins at `start`, whose x counts runs.
kernel void shortenDistances(const Grid grid, const int4 start, const int4 first, const int4 last,
                             global uchar16* restrict distanceMap) {
    const int x = start.x + get_global_id(0), y = start.y + get_global_id(1), z = start.z + get_global_id(2);
    const int inRow = grid.paddedBlocksX / distanceRun, index = (z * grid.blocks.y + y) * inRow + x;
    if (x >= inRow || y >= grid.blocks.y || z >= grid.blocks.z) return;
    const int across = max(max(max(first.y - y, y - last.y), max(first.z - z, z - last.z)), 0);
    uchar distances[distanceRun];
#pragma unroll
    for (int k = 0; k < distanceRun; ++k) {
        const int along = max(first.x - (x * distanceRun + k), x * distanceRun + k - last.x);
        distances[k] = min(max(across, along), (int)maxBlockDistance);
    }
    distanceMap[index] = least(distanceMap[index], vload16(0, distances));
}

// For maximum projections: each block that shows is marked with its highest value, rounded up.
kernel void findMaxima(const Grid grid, const Normalisation normalisation, global const float2* restrict ranges,
                       global const uchar* restrict distanceMap, global uchar* restrict maxima) {
    Run run;
    if (!findRun(&grid, &run)) return;
    const int first = run.x * distanceRun;
    ranges += (run.z * grid.blocks.y + run.y) * grid.blocks.x + first;
    for (int k = 0; k < distanceRun && first + k < grid.blocks.x; ++k) {
        const float high =
            laneMax(normalisedValue(&normalisation, ranges[k].x), normalisedValue(&normalisation, ranges[k].y));
        const int level = high > 0 ? (int)(laneMin(high, 1) * maximumLevels) + 1 : 0;
        const uchar distance = distanceMap[run.index * distanceRun + k];
        maxima[run.index * distanceRun + k] = distance > 0 ? distance : maxBlockDistance + 1 + level;
    }
}
