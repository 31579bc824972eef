// The numbers that computations work in. The host defines SCALAR as float or double, and LANES as how many neighbouring
// voxels a work-item takes at once. As in lanes.h, comparisons and ?: work lane by lane.
#pragma once

#include "compute/arguments.h"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
// A fused multiply-add would make a * b differ from itself, and spoil compensated sums.
#pragma OPENCL FP_CONTRACT OFF

#define INLINE static inline __attribute__((always_inline))
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#if LANES == 1
#define WIDE(name) name
#else
#define WIDE(name) JOIN(name, LANES)
#endif

typedef SCALAR Scalar;
typedef WIDE(SCALAR) Real;

typedef struct {
    Scalar at[maxNumbers];
} Numbers;

// To take a vector apart.
typedef union {
    Real all;
    Scalar lane[LANES];
} RealLanes;

// PoCL makes slow calls of the standard forms. On a GPU, vectors lie at multiples of their size, and load in one piece.
#if LANES > 1 && defined(ON_CPU) && defined(__clang__)
#define CONVERT(type, x) __builtin_convertvector(x, WIDE(type))
#define UNALIGNED __attribute__((packed))
#else
#define CONVERT(type, x) JOIN(convert_, WIDE(type))(x)
#define UNALIGNED
#endif

#define DEFINE_VECTOR_AT(type)                                                                                         \
    typedef struct UNALIGNED {                                                                                         \
        WIDE(type) all;                                                                                                \
    } JOIN(Run_, type);
#define VECTOR_AT(type, pointer) ((global JOIN(Run_, type)*)(pointer))->all

DEFINE_VECTOR_AT(uchar)
DEFINE_VECTOR_AT(char)
DEFINE_VECTOR_AT(ushort)
DEFINE_VECTOR_AT(short)
DEFINE_VECTOR_AT(uint)
DEFINE_VECTOR_AT(int)
DEFINE_VECTOR_AT(ulong)
DEFINE_VECTOR_AT(long)
DEFINE_VECTOR_AT(float)
#ifdef cl_khr_fp64
DEFINE_VECTOR_AT(double)
#endif

INLINE Real laneNumbers() {
    RealLanes numbers;
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) numbers.lane[lane] = lane;
    return numbers.all;
}

#define ONE_IF(condition) ((condition) ? (Real)1 : (Real)0)

// One row of the map that `numbers` begins with.
INLINE Real mapped(const Numbers* numbers, int axis, Real x, Real y, Real z) {
    const Scalar* row = numbers->at + 4 * axis;
    return row[0] * x + row[1] * y + row[2] * z + row[3];
}
