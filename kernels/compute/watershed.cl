// The watershed by flooding from seeds, in three parallel steps that each take about linear time on any shape:
//
// 1. The level at which the flood reaches each voxel, which is the lowest highest point of all paths from a seed.
//    Basins spill over their lowest passes all at once, as in Borůvka's algorithm, so each round halves their number.
// 2. On plateaus of that level, the length of the shortest path to an outlet, by a front that advances.
// 3. Each voxel follows the neighbour that is flooded first, and these chains end in the seeds.
//
// No result depends on the order of the work. Voxels that share a face are neighbours, and NaN lies outside.

#include "compute/label_ids.h"
#include "compute/least_dynamics.h"
#include "compute/row_walk.h"

typedef global const float* restrict Heights;
typedef global const uchar* restrict Seeds;
typedef volatile global uint* Shared;

#define none UINT_MAX    // as a level: the flood never comes
#define drained UINT_MAX // the root of all whose level is final

// Levels are integers in the order of their floats, since only those have an atomic minimum.
INLINE uint levelOf(float height) {
    const uint bits = height == 0 ? 0 : as_uint(height);
    return height != height ? none : bits ^ (bits >> 31 ? UINT_MAX : 1u << 31);
}

INLINE float heightOf(uint level) {
    return as_float(level ^ (level >> 31 ? 1u << 31 : UINT_MAX));
}

// The steps to a voxel's neighbours, in the order of their indices. Past a face of the volume, a step is 0.
typedef struct {
    uint to[6];
} Steps;

INLINE Steps stepsAt(Rows rows, uint x, uint y, uint z) {
    const uint slice = (uint)rows.width * rows.height;
    return (Steps){{z > 0 ? -slice : 0, y > 0 ? -rows.width : 0, x > 0 ? -1 : 0, x + 1 < rows.width ? 1 : 0,
                    y + 1 < rows.height ? rows.width : 0, z + 1 < rows.depth ? slice : 0}};
}

#define FIND_PLACE(row)                                                                                                \
    FIND_ROW(row);                                                                                                     \
    const uint y = row % rows.height, z = row / rows.height
#define FOR_EACH_NEIGHBOUR(other)                                                                                      \
    const Steps steps = stepsAt(rows, x, y, z);                                                                        \
    _Pragma("unroll") for (uint side = 0, other; side < 6 && (other = at + steps.to[side], true); ++side)

// Shortens the path as it goes. A race may undo that, but every parent stays an ancestor.
INLINE uint rootOf(Shared parents, uint node) {
    if (node == drained) return drained;
    for (uint parent = parents[node]; parent != node;) {
        if (parent == drained) return drained;
        const uint grandparent = parents[parent];
        if (grandparent != parent) parents[node] = grandparent;
        node = parent;
        parent = grandparent;
    }
    return node;
}

// The deeper root stays, so a basin is named by its lowest voxel.
INLINE void unite(Shared parents, Heights heights, uint one, uint other) {
    for (;;) {
        one = rootOf(parents, one), other = rootOf(parents, other);
        if (one == other) return;
        const bool isOneDeeper =
            one == drained ||
            (other != drained && (heights[one] < heights[other] || (heights[one] == heights[other] && one < other)));
        const uint high = isOneDeeper ? other : one;
        if (atomic_cmpxchg(parents + high, high, isOneDeeper ? one : other) == high) return;
    }
}

// Step 1

kernel void descend(Rows rows, Heights heights, Seeds seeds, int bytesEach, global uint* restrict levels,
                    global uint* restrict basins, global uint* restrict parents) {
    FIND_PLACE(row);
    FOR_EACH_VOXEL(x, at) {
        float lowest = heights[at];
        levels[at] = levelOf(lowest);
        uint parent = drained;
        if (lowest == lowest && idAt(seeds, bytesEach, at) == 0) {
            parent = at;
            FOR_EACH_NEIGHBOUR(other) {
                const float height = heights[other];
                const bool isLower = (height < lowest) | ((height == lowest) & (other < parent));
                lowest = isLower ? height : lowest, parent = isLower ? other : parent;
            }
        }
        basins[at] = parents[at] = parent;
    }
}

// `rounds` says of each row how many it has had a basin in, and `isBusy` whether any row has one in this round.
kernel void nameBasins(Rows rows, uint round, Shared rounds, global uint* restrict basins, Shared parents,
                       global uint* restrict passes, Shared spilt, Shared isBusy) {
    FIND_ROW(row);
    if (rounds[row] < round) return;
    bool hasBasin = false;
    FOR_EACH_VOXEL(x, at) {
        if (basins[at] == drained) continue;
        const uint basin = basins[at] = rootOf(parents, basins[at]);
        if (basin == at) passes[at] = none;
        if (basin == at && (spilt[at / 32] >> at % 32 & 1)) atomic_and(spilt + at / 32, ~(1u << at % 32));
        hasBasin |= basin != drained;
    }
    if (hasBasin) rounds[row] = round + 1;
    if (hasBasin && *isBusy == 0) *isBusy = 1;
}

kernel void findPasses(Rows rows, uint round, global const uint* restrict rounds, global const uint* restrict basins,
                       global const uint* restrict levels, Shared passes) {
    FIND_PLACE(row);
    if (rounds[row] <= round) return;
    FOR_EACH_VOXEL(x, at) {
        const uint basin = basins[at];
        if (basin == drained || levels[at] >= passes[basin]) continue;
        uint beyond = none;
        FOR_EACH_NEIGHBOUR(other) beyond = min(beyond, basins[other] == basin ? none : levels[other]);
        if (beyond < passes[basin]) atomic_min(passes + basin, max(beyond, levels[at]));
    }
}

// Fills each basin up to its pass, and joins it to what lies beyond. Of equal passes it takes only one, for which
// `spilt` has a bit, or it would join two others below its own level. A neighbour's level may rise meanwhile, but not
// past a pass that it is part of. If `findsSeeds`, a basin that is deep enough drains through a new seed instead.
kernel void spill(Rows rows, uint round, global const uint* restrict rounds, global const uint* restrict basins,
                  Shared levels, global const uint* restrict passes, Shared parents, Shared spilt, Heights heights,
                  int findsSeeds, LeastDynamics least, Seeds components, int bytesEach,
                  global const uint* restrict seedCounts, global uchar* restrict newSeeds) {
    FIND_PLACE(row);
    if (rounds[row] <= round) return;
    FOR_EACH_VOXEL(x, at) {
        const uint basin = basins[at];
        if (basin == drained) continue;
        const uint pass = passes[basin];
        if (levels[at] > pass) continue;
        levels[at] = pass;
        bool isDeep = false;
        if (findsSeeds) {
            const Dynamics needed = seedCounts[idAt(components, bytesEach, at)] > 1 ? least.inClump : least.alone;
            isDeep = heightOf(pass) - heights[basin] > needed.depth - needed.share * heights[basin];
        }
        if (pass == none || isDeep) {
            if (at != basin) continue;
            if (findsSeeds) newSeeds[at] = 1;
            unite(parents, heights, basin, drained);
            continue;
        }
        const uint bit = 1u << basin % 32;
        if (spilt[basin / 32] & bit) continue;
        uint beyond = basin;
        FOR_EACH_NEIGHBOUR(other) beyond = basins[other] != basin && levels[other] <= pass ? basins[other] : beyond;
        if (beyond != basin && (atomic_or(spilt + basin / 32, bit) & bit) == 0) unite(parents, heights, basin, beyond);
    }
}

kernel void clearSeeds(Rows rows, global uchar* seeds) {
    FIND_ROW(row);
    FOR_EACH_VOXEL(x, at) seeds[at] = 0;
}

kernel void countAndClearSeeds(Rows rows, global uchar* restrict seeds, Seeds components, int bytesEach,
                               Shared seedCounts) {
    FIND_ROW(row);
    FOR_EACH_VOXEL(x, at) {
        if (seeds[at] != 0) atomic_inc(seedCounts + idAt(components, bytesEach, at));
        seeds[at] = 0;
    }
}

// Step 2. Lengths are even, so that their lowest bit can say that the voxel is not in the front.

#define resting 1u

typedef struct {
    uint x, y, z;
} Edges;

INLINE uint edgeOn(Edges edges, uint side) {
    return side == 0 || side == 5 ? edges.z : side == 1 || side == 4 ? edges.y : edges.x;
}

// A seed is flooded before the other voxels of its level, and next come those that have a lower neighbour.
kernel void findOutlets(Rows rows, global const uint* restrict levels, Seeds seeds, int bytesEach, Edges edges,
                        global uint* restrict lengths) {
    FIND_PLACE(row);
    const uint shortest = min(edges.x, min(edges.y, edges.z));
    FOR_EACH_VOXEL(x, at) {
        const uint level = levels[at];
        uint length = resting;
        if (level != none && idAt(seeds, bytesEach, at) == 0) {
            uint lowest = level;
            FOR_EACH_NEIGHBOUR(other) lowest = min(lowest, levels[other]);
            length = lowest < level ? shortest | resting : none;
        }
        lengths[at] = length;
    }
}

// Additions to the front wait for each other, so a work-item makes many at once.
#ifdef ON_CPU
#define mostPending 256
#else
#define mostPending 6
#endif

typedef struct {
    global uint* front;
    Shared size;
    uint count, voxels[mostPending];
} Pending;

INLINE void flush(Pending* pending) {
    if (pending->count == 0) return;
    global uint* to = pending->front + atomic_add(pending->size, pending->count);
    for (uint index = 0; index < pending->count; ++index) to[index] = pending->voxels[index];
    pending->count = 0;
}

INLINE void push(Pending* pending, uint voxel) {
    if (pending->count == mostPending) flush(pending);
    pending->voxels[pending->count++] = voxel;
}

#define START_PENDING(pending, into)                                                                                   \
    Pending pending;                                                                                                   \
    pending.front = into, pending.size = size, pending.count = 0

kernel void startFront(Rows rows, global const uint* restrict levels, Edges edges, Shared lengths, global uint* front,
                       Shared size) {
    FIND_PLACE(row);
    START_PENDING(pending, front);
    const uint shortest = min(edges.x, min(edges.y, edges.z));
    FOR_EACH_VOXEL(x, at) {
        if (lengths[at] != none) continue;
        uint length = none;
        FOR_EACH_NEIGHBOUR(other) {
            const uint beside = lengths[other];
            if (levels[other] == levels[at] && beside <= (shortest | resting) && (beside & resting))
                length = min(length, beside - resting + edgeOn(edges, side));
        }
        if (length == none) continue;
        lengths[at] = length;
        push(&pending, at);
    }
    flush(&pending);
}

INLINE void relax(Rows rows, global const uint* levels, Edges edges, Shared lengths, uint at, Pending* pending) {
    const uint row = at / rows.width, x = at % rows.width, y = row % rows.height, z = row / rows.height;
    const uint own = atomic_or(lengths + at, resting) & ~resting;
    FOR_EACH_NEIGHBOUR(other) {
        const uint length = own + edgeOn(edges, side);
        if (levels[other] != levels[at] || (length | resting) >= lengths[other]) continue;
        const uint old = atomic_min(lengths + other, length);
        if (old > length && (old & resting)) push(pending, other);
    }
}

// Each work-item takes `each` of the front's voxels from `first` to `end`.
kernel void advanceFront(Rows rows, global const uint* restrict levels, Edges edges, Shared lengths,
                         global const uint* front, global uint* next, Shared size, uint first, uint end, uint each) {
    START_PENDING(pending, next);
    const size_t own = first + get_global_id(0) * each;
    for (size_t index = own; index < own + each && index < end; ++index)
        relax(rows, levels, edges, lengths, front[index], &pending);
    flush(&pending);
}

// A winding corridor takes as many steps as it has voxels, which is too many launches. So one work-item advances a
// front for as long as it is below `narrow`, or until it has taken `budget` voxels. It ends in `front`.
kernel void advanceNarrowFront(Rows rows, global const uint* restrict levels, Edges edges, Shared lengths,
                               global uint* front, global uint* next, Shared size, uint count, uint narrow,
                               uint budget) {
    for (uint step = 0, taken = 0; step % 2 == 1 || (count > 0 && count < narrow && taken < budget); ++step) {
        *size = 0;
        START_PENDING(pending, step % 2 == 0 ? next : front);
        for (uint index = 0; index < count; ++index)
            relax(rows, levels, edges, lengths, (step % 2 == 0 ? front : next)[index], &pending);
        flush(&pending);
        taken += count;
        count = *size;
    }
}

// Step 3

// Of two voxels that are flooded at the same time, the one that was reached from lower down is the first.
INLINE uint lowestLevelAround(Rows rows, global const uint* levels, uint at) {
    const uint row = at / rows.width, x = at % rows.width, y = row % rows.height, z = row / rows.height;
    uint lowest = none;
    FOR_EACH_NEIGHBOUR(other) lowest = min(lowest, levels[other]);
    return lowest;
}

kernel void followFlood(Rows rows, global const uint* restrict levels, Edges edges, global const uint* restrict lengths,
                        global uint* restrict parents) {
    FIND_PLACE(row);
    FOR_EACH_VOXEL(x, at) {
        uint parent = levels[at] == none ? drained : at;
        if (lengths[at] != resting) {
            ulong earliest = ULONG_MAX;
            FOR_EACH_NEIGHBOUR(other) {
                const ulong time = ((ulong)levels[other] << 32) + lengths[other] + edgeOn(edges, side);
                bool isEarlier = (other != at) & (time < earliest);
                if (time == earliest && other != at && levels[other] < levels[at])
                    isEarlier = lowestLevelAround(rows, levels, other) < lowestLevelAround(rows, levels, parent);
                earliest = isEarlier ? time : earliest, parent = isEarlier ? other : parent;
            }
        }
        parents[at] = parent;
    }
}

kernel void findSeedsOfVoxels(Rows rows, Shared parents, global uint* restrict seedOf) {
    FIND_ROW(row);
    FOR_EACH_VOXEL(x, at) seedOf[at] = rootOf(parents, at);
}

kernel void paintRegions(Rows rows, global const uint* restrict seedOf, Seeds ids, int bytesEachId,
                         global uchar* restrict labels, int bytesEach) {
    FIND_ROW(row);
    FOR_EACH_VOXEL(x, at) setId(labels, bytesEach, at, seedOf[at] == drained ? 0 : idAt(ids, bytesEachId, seedOf[at]));
}

// To number the regions in the order of their first voxels. A seed is its own parent, so `firsts` starts as `parents`.

kernel void findFirstVoxels(Rows rows, global const uint* restrict seedOf, Shared firsts) {
    FIND_ROW(row);
    FOR_EACH_VOXEL(x, at) {
        if (seedOf[at] != drained && at < firsts[seedOf[at]]) atomic_min(firsts + seedOf[at], at);
    }
}

// A work-item takes a row, in this kernel and the next.
kernel void countFirstVoxels(Rows rows, global const uint* restrict seedOf, global const uint* restrict firsts,
                             global uint* restrict counts) {
    FIND_ROW(row);
    uint count = 0;
    FOR_EACH_VOXEL(x, at) count += seedOf[at] != drained && firsts[seedOf[at]] == at;
    counts[row] = count;
}

kernel void numberSeeds(Rows rows, global const uint* restrict seedOf, global const uint* restrict firsts,
                        global const uint* restrict before, global uint* restrict numbers) {
    FIND_ROW(row);
    uint number = before[row];
    FOR_EACH_VOXEL(x, at) {
        if (seedOf[at] != drained && firsts[seedOf[at]] == at) numbers[seedOf[at]] = ++number;
    }
}
