// One step of descent on the total variation, in Huber's form: each voxel trades with its neighbours in proportion to
// their differences, but by no more than a limit, so noise evens out and edges stay.

#include "ct/maps.h"

typedef struct {
    Float a, b, c;
} Flux;

// From forward differences, which `weights` make those of one length. Nothing flows through the ends of a column.
INLINE Flux fluxAt(global const float* voxel, const Layout* layout, float4 weights, Int goesOn, float rate,
                   float limit) {
    const Float own = FLOATS_AT(voxel);
    const Float a = weights.x * (FLOATS_AT(voxel + layout->stride[0]) - own),
                b = weights.y * (FLOATS_AT(voxel + layout->stride[1]) - own),
                c = goesOn ? weights.z * (FLOATS_AT(voxel + layout->stride[2]) - own) : 0.0f;
    const Float share = laneMin(limit * ROUGH_RSQRT(a * a + b * b + c * c + 1e-30f), rate);
    return (Flux){a * share, b * share, c * share};
}

// The input's border holds the voxels of the slabs on either side, and the output's is zero.
kernel void lessenVariation(const Slab slab, Columns columns, float4 weights, float rate, float limit, float least,
                            global const float* restrict input, global float* restrict output) {
    const Layout* layout = &slab.layout;
#if LANES == 1
    const int a = get_global_id(0), b = get_global_id(1), start = get_global_id(2), end = start + 1;
#else
    const int a = get_global_id(0), b = get_global_id(1), start = 0, end = layout->size[2];
#endif
    if (a >= layout->size[0] || b >= layout->size[1] || end > layout->size[2]) return;
    const int2 support = supportOf(&slab, columns, a, b), own = ownPartOf(&slab, support);
    for (int first = start; first < end; first += LANES) {
        const long at = offsetIn(layout, a, b, first);
        Float value = 0;
        if (first + LANES > own.x && first < own.y) {
            global const float* voxel = input + at;
            const Int c = first + LANE_NUMBERS, goesOn = c + 1 < support.y;
            const Flux here = fluxAt(voxel, layout, weights, goesOn, rate, limit);
            const Float inflow =
                weights.x * (here.a - fluxAt(voxel - layout->stride[0], layout, weights, goesOn, rate, limit).a) +
                weights.y * (here.b - fluxAt(voxel - layout->stride[1], layout, weights, goesOn, rate, limit).b) +
                weights.z * (here.c - fluxAt(voxel - layout->stride[2], layout, weights, c > support.x, rate, limit).c);
            value = c >= own.x && c < own.y ? laneMax(FLOATS_AT(voxel) + inflow, least) : 0.0f;
        }
        FLOATS_AT(output + at) = value;
    }
}
