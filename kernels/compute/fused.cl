// Evaluates a formula at each voxel, and stores or totals the results. The host writes the formula into the defines:
// INPUTS and INPUT_NAMES declare and pass its buffers, STATEMENTS compute it, and FIRST and SECOND name its results.

#include "compute/real.h"

// Arrays have slack at their end, so the last vector is loaded and stored whole.
#define LOAD(type, voxels) CONVERT(SCALAR, VECTOR_AT(type, voxels + at))
#define LOAD_PART(type, voxels, part)                                                                                  \
    CONVERT(SCALAR,                                                                                                    \
            ((WIDE(type))(VECTOR_AT(type, voxels + 2 * at).part, VECTOR_AT(type, voxels + 2 * at + LANES).part)))

typedef struct {
    Real x, y, z;
} Place;

// Within the box that a launch works on.
INLINE Place voxelsAt(long at, int2 size) {
    const long row = at / size.x, slice = row / size.y;
    int x = at - row * size.x, y = row - slice * size.y, z = slice;
    if (x + LANES <= size.x) return (Place){(Scalar)x + laneNumbers(), (Real)y, (Real)z};
    RealLanes xs, ys, zs;
    for (int lane = 0; lane < LANES; ++lane) {
        xs.lane[lane] = x, ys.lane[lane] = y, zs.lane[lane] = z;
        if (++x == size.x) x = 0, ++y;
        if (y == size.y) y = 0, ++z;
    }
    return (Place){xs.all, ys.all, zs.all};
}

typedef struct {
    Real first, second;
} Results;

INLINE Results evaluate(long at, int2 size, int4 origin, const Numbers* numbers INPUTS) {
#ifdef USES_COORDINATES
    const Place within = voxelsAt(at, size);
    const Place voxel = {within.x + (Scalar)origin.x, within.y + (Scalar)origin.y, within.z + (Scalar)origin.z};
#endif
    STATEMENTS
    return (Results){FIRST, SECOND};
}

// A work-group takes a stretch of `runs` vectors for each of its items, which pass through it side by side.
#define FOR_EACH_VECTOR(at)                                                                                            \
    const long stride = get_local_size(0) * LANES, start = (firstGroup + get_group_id(0)) * runs * stride;             \
    const long end = min(start + runs * stride, count);                                                                \
    for (long at = start + get_local_id(0) * LANES; at < end; at += stride)

#ifdef OUTPUT

kernel void store(long count, long firstGroup, int runs, int2 size, int4 origin, const Numbers numbers,
                  global OUTPUT* restrict output INPUTS) {
    FOR_EACH_VECTOR(at) {
        const Results results = evaluate(at, size, origin, &numbers INPUT_NAMES);
#ifdef IS_COMPLEX
        Real low, high;
        low.even = results.first.lo, low.odd = results.second.lo;
        high.even = results.first.hi, high.odd = results.second.hi;
        VECTOR_AT(OUTPUT, output + 2 * at) = CONVERT(OUTPUT, low);
        VECTOR_AT(OUTPUT, output + 2 * at + LANES) = CONVERT(OUTPUT, high);
#elif defined(IS_INEXACT)
        VECTOR_AT(OUTPUT, output + at) = JOIN(JOIN(convert_, WIDE(OUTPUT)), _sat_rte)(results.first);
#else
        VECTOR_AT(OUTPUT, output + at) = CONVERT(OUTPUT, results.first);
#endif
    }
}

#else

// A total is two numbers and a count of the values that were not NaN: the least and the greatest, or a sum and what
// rounding took from it (Knuth's two-sum), which together have twice the digits of either.
#ifdef FINDS_RANGE
#define EMPTY_A INFINITY
#define EMPTY_B -INFINITY
#define MERGE(Type, a, b, otherA, otherB)                                                                              \
    a = otherA < a ? otherA : a;                                                                                       \
    b = otherB > b ? otherB : b
#else
#define EMPTY_A 0
#define EMPTY_B 0
#define MERGE(Type, a, b, otherA, otherB)                                                                              \
    const Type sum = a + otherA, arrived = sum - a;                                                                    \
    b += (a - (sum - arrived)) + (otherA - arrived) + otherB;                                                          \
    a = sum
#endif

typedef struct {
    Scalar a, b, count;
} Total;

INLINE Total merged(Total one, Total other) {
    MERGE(Scalar, one.a, one.b, other.a, other.b);
    one.count += other.count;
    return one;
}

// Nothing depends on which item runs when, so each run gives the same bits.
kernel void total(long count, long firstGroup, int runs, int2 size, int4 origin, const Numbers numbers,
                  global Total* restrict totals INPUTS) {
    Real a = EMPTY_A, b = EMPTY_B, counted = 0;
    FOR_EACH_VECTOR(at) {
        const Results results = evaluate(at, size, origin, &numbers INPUT_NAMES);
#ifdef SUMS_PRODUCTS
        Real value = results.first * results.second;
#else
        Real value = results.first;
#endif
        if (at + LANES > count) value = laneNumbers() < (Scalar)(count - at) ? value : (Real)NAN;
        counted += ONE_IF(value == value);
#ifdef FINDS_RANGE
        MERGE(Real, a, b, value, value);
#else
#ifdef SUMS_PRODUCTS
        const Real lost = value == value ? fma(results.first, results.second, -value) : (Real)0;
#else
        const Real lost = -0.0f; // which adds nothing, and so compiles to nothing
#endif
        value = value == value ? value : (Real)0;
        MERGE(Real, a, b, value, lost);
#endif
    }

    const RealLanes as = {a}, bs = {b}, counts = {counted};
    Total own = {EMPTY_A, EMPTY_B, 0};
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane)
        own = merged(own, (Total){as.lane[lane], bs.lane[lane], counts.lane[lane]});

#ifndef ON_CPU
    local Total shared[maxGroupItems];
    const int item = get_local_id(0);
    for (int partner = get_local_size(0) / 2; partner > 0; partner /= 2) {
        if (item >= partner && item < 2 * partner) shared[item] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < partner) own = merged(own, shared[item + partner]);
    }
#endif
    if (get_local_id(0) == 0) totals[firstGroup + get_group_id(0)] = own;
}

#endif
