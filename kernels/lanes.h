// The only file that knows how many rays a work-item traces. A GPU runs many work-items in step, so there each traces
// one. A CPU runs one at a time, so there each traces a packet, with one ray in each lane of a vector register.
//
// Float and Int hold one value for each ray. Comparisons, !, &&, || and ?: work lane by lane, so code reads the same in
// both cases; only a branch must ask ANY(mask). Masks are not numbers: true is 1 in a scalar and -1 in a vector.
// Where the processor can, PERMUTE takes each lane from anywhere in a vector, and PICK in two.
#pragma once

#define INLINE static inline __attribute__((always_inline))

#if defined(LANES_AVX512)
#define LANES 16
#define WIDE(name) name##16
#define LANE_NUMBERS (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define ANY(mask) __builtin_ia32_cmpd512_mask(mask, (int16)0, /* not equal */ 4, 0xffff)
#define GATHER(base, at, scale) __builtin_ia32_gathersiv16si((int16)0, (const void*)(size_t)(base), at, 0xffff, scale)
#define GATHER_LONGS(base, at, scale)                                                                                  \
    as_int16(__builtin_ia32_gathersiv8di((long8)0, (const void*)(size_t)(base), at, 0xff, scale))
#define EVERY_OTHER(first, second, k)                                                                                  \
    __builtin_shufflevector(first, second, k, k + 2, k + 4, k + 6, k + 8, k + 10, k + 12, k + 14, k + 16, k + 18,      \
                            k + 20, k + 22, k + 24, k + 26, k + 28, k + 30)
#define ROUGH_RSQRT(x) __builtin_ia32_rsqrt14ps512_mask(x, (float16)0, 0xffff)
#define PERMUTE(x, at) __builtin_ia32_permvarsf512(x, at)
#define PICK(first, second, at) __builtin_ia32_vpermi2varps512(first, at, second)
#define MIN_OF_ENDS(x) (x.s0 < x.sf ? x.s0 : x.sf)

#elif defined(LANES_AVX2)
#define LANES 8
#define WIDE(name) name##8
#define LANE_NUMBERS (int8)(0, 1, 2, 3, 4, 5, 6, 7)
#define ANY(mask) __builtin_ia32_movmskps256(__builtin_astype(mask, float8))
#define GATHER(base, at, scale) __builtin_ia32_gatherd_d256((int8)0, (const int*)(size_t)(base), at, (int8)(-1), scale)
#define GATHER_LONGS(base, at, scale)                                                                                  \
    as_int8(__builtin_ia32_gatherd_q256((long4)0, (const void*)(size_t)(base), at, (long4)(-1), scale))
#define EVERY_OTHER(first, second, k)                                                                                  \
    __builtin_shufflevector(first, second, k, k + 2, k + 4, k + 6, k + 8, k + 10, k + 12, k + 14)
#define ROUGH_RSQRT(x) __builtin_ia32_rsqrtps256(x)
#define PERMUTE(x, at) __builtin_ia32_permvarsf256(x, at)
#define PICK(first, second, at) (at < 8 ? PERMUTE(first, at) : PERMUTE(second, at))
#define MIN_OF_ENDS(x) (x.s0 < x.s7 ? x.s0 : x.s7)

#elif defined(LANES_PORTABLE)
#define LANES 8
#define WIDE(name) name##8
#define LANE_NUMBERS (int8)(0, 1, 2, 3, 4, 5, 6, 7)
#define ANY(mask) anyLane(mask)
#define LOAD(p, at)                                                                                                    \
    (int8)((p)[at.s0], (p)[at.s1], (p)[at.s2], (p)[at.s3], (p)[at.s4], (p)[at.s5], (p)[at.s6], (p)[at.s7])
#define ROUGH_RSQRT(x) native_rsqrt(x)
INLINE bool anyLane(int8 mask) {
    const int4 either = mask.lo | mask.hi;
    return either.x | either.y | either.z | either.w;
}

#else
#define LANES 1
#define WIDE(name) name
#define LANE_NUMBERS 0
#define ANY(mask) (mask)
#define LOAD(p, at) (p)[at]
#define ROUGH_RSQRT(x) native_rsqrt(x)
#endif

// For the body of a long kernel. PoCL would compile that three times, as the kernel and in two launchers. It inlines
// whatever asks for a work-item's id, so the kernel must do that.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define COMPILED_ONCE static __attribute__((noinline))
#else
#define COMPILED_ONCE INLINE
#endif

typedef WIDE(float) Float;
typedef WIDE(int) Int;
typedef WIDE(uint) Bits;

#if LANES == 1
#define PACKET_WIDTH 1
typedef long Offset;
#else
#define PACKET_WIDTH 4
typedef Int Offset; // gathers take 32-bit offsets, so packets reach 2^31 voxels
#endif
#define PACKET_HEIGHT (LANES / PACKET_WIDTH)

// A driver chooses how exact its native reciprocal is. NVIDIA's errs in the last bit; Intel's would misplace samples.
#if LANES == 1 && defined(__NV_CL_C_VERSION)
#define RECIPROCAL(x) native_recip(x)
#else
#define RECIPROCAL(x) (1.0f / (x))
#endif

// To take a packet apart.
typedef union {
    Int all;
    int lane[LANES];
#if LANES > 1
    int4 rows[PACKET_HEIGHT];
#endif
} IntLanes;

// PoCL turns the standard conversions, min, max and mix on wide vectors into slow calls; these forms stay inline.
#if LANES > 1 && defined(__clang__)
#define CONVERTED(type, x) __builtin_convertvector(x, WIDE(type))
#else
#define CONVERTED(type, x) WIDE(convert_##type)(x)
#endif
#define TO_INT(x) CONVERTED(int, x)
#define TO_FLOAT(x) CONVERTED(float, x)
#define BITS_AS_FLOAT(x) WIDE(as_float)(x)
#define FLOAT_AS_BITS(x) WIDE(as_int)(x)

// Both give `b` if `a` is NaN.
INLINE Float laneMin(Float a, Float b) {
#if LANES == 1
    return fmin(a, b);
#else
    return a < b ? a : b;
#endif
}

INLINE Float laneMax(Float a, Float b) {
#if LANES == 1
    return fmax(a, b);
#else
    return a > b ? a : b;
#endif
}

INLINE Float laneClamp(Float x, Float low, Float high) {
    return laneMin(laneMax(x, low), high);
}

INLINE Float laneSaturate(Float x) {
    return laneClamp(x, 0.0f, 1.0f);
}

INLINE Float oneIf(Int mask) {
    return mask ? (Float)1 : 0.0f;
}

INLINE Float laneAbs(Float x) {
    return BITS_AS_FLOAT(FLOAT_AS_BITS(x) & 0x7fffffff);
}

INLINE Float laneMix(Float from, Float to, Float fraction) {
    return from + (to - from) * fraction;
}

// A gather instruction always reads four bytes a lane, which brings a small voxel's neighbour for free. Buffers have
// slack at their end for that.
#ifdef GATHER
#define GATHER_WORDS(words, at) GATHER(words, at, 4)
#define GATHER_BYTES(bytes, at) (GATHER(bytes, at, 1) & 0xff)
#define GATHER_BYTE_PAIRS(bytes, at) GATHER(bytes, at, 1)
#define GATHER_BYTE_QUADS(bytes, at) GATHER(bytes, at, 1)
#define GATHER_SHORT_PAIRS(shorts, at) GATHER(shorts, at, 2)
#else
#define GATHER_WORDS(words, at) LOAD((global const int*)(words), (at))
#define GATHER_BYTES(bytes, at) LOAD(bytes, (at))
#define GATHER_BYTE_PAIRS(bytes, at) (LOAD(bytes, (at)) | LOAD((bytes) + 1, (at)) << 8)
#define GATHER_BYTE_QUADS(bytes, at) (GATHER_BYTE_PAIRS(bytes, at) | GATHER_BYTE_PAIRS((bytes) + 2, at) << 16)
#define GATHER_SHORT_PAIRS(shorts, at) (LOAD(shorts, (at)) | LOAD((shorts) + 1, (at)) << 16)
#endif

// Asks the cache for each lane's place, without waiting for it. PoCL leaves the standard `prefetch` empty.
INLINE void prefetchLanes(global const uchar* bytes, Offset at, int scale) {
#ifdef GATHER
    const IntLanes places = {at};
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane)
        __builtin_prefetch((const void*)(size_t)(bytes + (long)places.lane[lane] * scale));
#endif
}

// The same for some floats in a row.
INLINE void prefetchFloats(global const float* first, int count) {
#ifdef GATHER
    for (int at = 0; at < count; at += 16) __builtin_prefetch((const void*)(size_t)(first + at));
#endif
}

// Rays are fastest if they keep abreast, as a packet's lanes do. On NVIDIA's GPUs a vote gives that to a warp.
// Elsewhere a ray is abreast only of itself, so these may serve speed, and nothing else.
#if LANES == 1 && defined(__NV_CL_C_VERSION)
#define KEEPS_ABREAST 1
INLINE bool anyAbreast(int mask) {
    int any;
    asm volatile("{ .reg .pred p; .reg .b32 m; activemask.b32 m; setp.ne.s32 p, %1, 0;"
                 "vote.sync.any.pred p, p, m; selp.s32 %0, 1, 0, p; }"
                 : "=r"(any)
                 : "r"(mask));
    return any;
}
#else
#define KEEPS_ABREAST (LANES > 1)
#define anyAbreast(mask) ANY(mask)
#endif

// Of numbers that are at least 1: the least, or no less than half of it.
INLINE float leastAbreast(Float x) {
#if LANES > 1
#if LANES == 16
    const float8 eight = x.lo < x.hi ? x.lo : x.hi;
#else
    const float8 eight = x;
#endif
    const float4 four = eight.lo < eight.hi ? eight.lo : eight.hi;
    const float2 two = four.lo < four.hi ? four.lo : four.hi;
    return two.x < two.y ? two.x : two.y;
#elif KEEPS_ABREAST
    float least = 1;
    while (!anyAbreast(x < 2 * least)) least *= 2;
    return least;
#else
    return x;
#endif
}

typedef struct {
    Int first, second;
} WordPair;

// The word at `at` and the next. A gather costs by the element, however wide that is.
INLINE WordPair gatherWordPairs(global const int* words, Offset at) {
#ifdef GATHER_LONGS
    const Int low = GATHER_LONGS(words, at.lo, 4), high = GATHER_LONGS(words, at.hi, 4);
    return (WordPair){EVERY_OTHER(low, high, 0), EVERY_OTHER(low, high, 1)};
#else
    return (WordPair){GATHER_WORDS(words, at), GATHER_WORDS(words + 1, at)};
#endif
}

// Four shorts from `at` on.
INLINE WordPair gatherShortQuads(global const ushort* shorts, Offset at) {
#ifdef GATHER_LONGS
    const Int low = GATHER_LONGS(shorts, at.lo, 2), high = GATHER_LONGS(shorts, at.hi, 2);
    return (WordPair){EVERY_OTHER(low, high, 0), EVERY_OTHER(low, high, 1)};
#else
    return (WordPair){GATHER_SHORT_PAIRS(shorts, at), GATHER_SHORT_PAIRS(shorts + 2, at)};
#endif
}
