// The steps of iterative methods, besides the two operators. Sums are left in parts, one for each work-item.

#include "ct/rays.h"

#define Partials global float4* restrict

// A GPU's work-items take neighbours, and a CPU's a stretch each.
#if LANES == 1
#define FOR_EACH(at) for (long at = get_global_id(0); at < count; at += get_global_size(0))
#else
#define STRETCH(item) (count / LANES * (long)(item) / (long)get_global_size(0) * LANES)
#define FOR_EACH(at)                                                                                                   \
    for (long at = STRETCH(get_global_id(0)), end = STRETCH(get_global_id(0) + 1); at < end; at += LANES)
#endif

INLINE float totalOf(Float lanes) {
    const IntLanes parts = {FLOAT_AS_BITS(lanes)};
    float total = 0;
    for (int lane = 0; lane < LANES; ++lane) total += as_float(parts.lane[lane]);
    return total;
}

// The products of `own` with itself and with two others, and the sum of its magnitudes.
kernel void addProducts(long count, global const float* own, global const float* one, global const float* other,
                        Partials partials) {
    Float withItself = 0, withOne = 0, withOther = 0, magnitudes = 0;
    FOR_EACH(at) {
        const Float value = FLOATS_AT(own + at);
        withItself += value * value;
        withOne += value * FLOATS_AT(one + at);
        withOther += value * FLOATS_AT(other + at);
        magnitudes += laneAbs(value);
    }
    partials[get_global_id(0)] +=
        (float4)(totalOf(withItself), totalOf(withOne), totalOf(withOther), totalOf(magnitudes));
}

// Turns the direction to the gradient plus `kept` times itself, and goes along it. Sums the squares of where that
// leads.
kernel void advance(long count, global const float* restrict gradient, float kept, global float* restrict direction,
                    float distance, global float* restrict place, Partials partials) {
    Float squares = 0;
    FOR_EACH(at) {
        const Float way = FLOATS_AT(gradient + at) + kept * FLOATS_AT(direction + at);
        const Float next = FLOATS_AT(place + at) + distance * way;
        FLOATS_AT(direction + at) = way;
        FLOATS_AT(place + at) = next;
        squares += next * next;
    }
    partials[get_global_id(0)].x += totalOf(squares);
}

// Nesterov's step: goes on by a share of the way from where it was.
kernel void extrapolate(long count, float momentum, global float* restrict before, global float* restrict voxels) {
    FOR_EACH(at) {
        const Float now = FLOATS_AT(voxels + at);
        FLOATS_AT(voxels + at) = now + momentum * (now - FLOATS_AT(before + at));
        FLOATS_AT(before + at) = now;
    }
}

// Turns projections into what they lack of the measured ones, for each millimetre of their rays. A ray counts as no
// shorter than `shortest`, or one that grazes the grid would put all of its noise into a few voxels.
kernel void weighResiduals(const Layout grid, const FieldOfView support, global const ViewRays* restrict rays,
                           int count, const Planes planes, float shortest, global const float* restrict measured,
                           global float* restrict views, global float* restrict norms) {
    const int start = get_global_id(0) * LANES, column = get_global_id(1);
    if (start >= planes.height || column >= planes.width) return;
    float low[3], high[3];
#pragma unroll
    for (int k = 0; k < 3; ++k) low[k] = grid.origin[k] - 0.5f, high[k] = low[k] + grid.size[k];
    const int pixel = column * planes.strideU + start;
    Float squares = 0;
    for (long view = 0; view < count; ++view) {
        const ViewRays own = rays[view];
        const Ray ray = rayOf(&own, column, TO_FLOAT(start + LANE_NUMBERS), &support, low, high);
        const long at = view * planes.stride + pixel;
        const Float residual = FLOATS_AT(measured + at) - FLOATS_AT(views + at);
        squares += residual * residual;
        FLOATS_AT(views + at) = residual / laneMax((ray.leaves - ray.enters) * ray.directionInMm, shortest);
    }
    FLOATS_AT(norms + pixel) += squares;
}
