// The median of the NEIGHBOURS voxels at OFFSETS, none of which is longer than the volume. A selection network finds
// it, whose steps do not depend on the values, so all lanes take them together. A small one comes as the statements
// NETWORK, and keeps the values in registers; a large one comes as a table.

#include "compute/rows.h"

constant int offsets[3 * NEIGHBOURS] = {OFFSETS};

#ifdef NETWORK
#define UNROLLED _Pragma("unroll")
#define TABLE
#else
#define UNROLLED
#define TABLE , global const int2 *restrict exchanges, int exchangeCount
#endif

// No NaN gets here, and each is the form that makes one instruction.
#ifdef ON_CPU
#define MIN(a, b) (a < b ? a : b)
#define MAX(a, b) (a > b ? a : b)
#else
#define MIN fmin
#define MAX fmax
#endif

#define EXCHANGE(low, high)                                                                                            \
    {                                                                                                                  \
        const Real one = window[low], other = window[high];                                                            \
        window[low] = MIN(one, other), window[high] = MAX(one, other);                                                 \
    }

// Lanes beyond the row's end may get anything, even the array's slack.
INLINE Real loadNeighbour(global const Scalar* input, int3 size, int3 voxel, constant int* offset) {
    const int y = reflectedOnce(voxel.y + offset[1], size.y), z = reflectedOnce(voxel.z + offset[2], size.z);
    global const Scalar* row = input + offsetOf(size, (int3)(0, y, z));
    const int x = voxel.x + offset[0];
    if (LANES > 1 && (offset[0] == 0 || (offset[0] < 0 ? x >= 0 : x + LANES <= size.x)))
        return VECTOR_AT(SCALAR, row + x);
    RealLanes values;
    for (int lane = 0; lane < LANES; ++lane) {
        const int own = lane == 0 || voxel.x + lane < size.x ? voxel.x + lane : voxel.x;
        values.lane[lane] = row[reflectedOnce(own + offset[0], size.x)];
    }
    return values.all;
}

kernel void median(Rows rows, global const Scalar* restrict input, global Scalar* restrict output TABLE) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    Real window[NEIGHBOURS];
    UNROLLED for (int index = 0; index < NEIGHBOURS; ++index) {
        window[index] = loadNeighbour(input, sizeOf(rows), voxel, offsets + 3 * index);
    }
    const Real own = window[NEIGHBOURS / 2];

    // Gaps go to either end by turns, which leaves the middle to the values. Of an even number of those it gets the
    // lower middle one, so that no new value is made.
    Real end = -INFINITY;
    UNROLLED for (int index = 0; index < NEIGHBOURS; ++index) {
        const Real value = window[index];
        window[index] = value == value ? value : end;
        end = value == value ? end : -end;
    }
#ifdef NETWORK
    NETWORK
#else
    for (int step = 0; step < exchangeCount; ++step) {
        const int2 pair = exchanges[step];
        EXCHANGE(pair.x, pair.y)
    }
#endif
    storeInRow(output, sizeOf(rows), voxel, own == own ? window[NEIGHBOURS / 2] : own);
}
