// Adding up what a ray meets, from front to back.
#pragma once

#include "render/vec.h"

// Colour and depth are both premultiplied by alpha. Depth is in the ray's t.
typedef struct {
    Vec colour;
    Float alpha;
    Float depth;
} Sum;

#define OPAQUE_ENOUGH 0.99f

INLINE Sum sumOf(Vec colour, Float alpha, Float t) {
    const Sum sum = {scaled(colour, alpha), alpha, alpha * t};
    return sum;
}

INLINE Sum emptySum(void) {
    return sumOf(vecZero(), 0.0f, 0.0f);
}

INLINE Sum plusShare(Sum sum, Sum more, Float share) {
    const Sum total = {plusScaled(sum.colour, more.colour, share), sum.alpha + more.alpha * share,
                       sum.depth + more.depth * share};
    return total;
}

INLINE Sum over(Sum front, Sum back) {
    return plusShare(front, back, 1.0f - front.alpha);
}

INLINE Float meanDepth(Sum sum) {
    return sum.depth / laneMax(sum.alpha, 1e-20f);
}

// A ray that ended early would let 1% of the background through. Making that up gradually leaves no contour.
INLINE Sum toppedUp(Sum sum) {
    const Float alpha =
        laneMin(sum.alpha + laneClamp(sum.alpha - (2 * OPAQUE_ENOUGH - 1), 0.0f, 1 - OPAQUE_ENOUGH), 1.0f);
    return plusShare(emptySum(), sum, alpha / laneMax(sum.alpha, 1e-20f));
}
