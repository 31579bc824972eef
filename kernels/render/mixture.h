// What several layers hold at one point.
#pragma once

#include "render/compositing.h"

#ifdef MANY_LAYERS

typedef struct {
    Vec colour;
    Float brightness, weight; // these three are sums weighted by extinction
    Float transmittance;
} Mixture;

INLINE Mixture emptyMixture(void) {
    const Mixture mixture = {vecZero(), 0.0f, 0.0f, 1.0f};
    return mixture;
}

INLINE void mixIn(Mixture* mixture, Vec colour, Float opacity) {
    const Float extinction =
        opacity * RECIPROCAL(1.0f - 0.5f * opacity); // Pade's form of -log(1 - opacity), which stays finite
    mixture->colour = plusScaled(mixture->colour, colour, extinction);
    mixture->brightness += maxComponent(colour) * extinction;
    mixture->weight += extinction;
    mixture->transmittance *= 1.0f - opacity;
}

// A plain mean of red and green would be olive. Keeping the mean brightness makes it the yellow that people expect.
INLINE Vec colourOfMixture(const Mixture* mixture) {
    const Float brightness = mixture->brightness * RECIPROCAL(laneMax(mixture->weight, 1e-20f));
    return scaled(mixture->colour, brightness * RECIPROCAL(laneMax(maxComponent(mixture->colour), 1e-20f)));
}

INLINE Float opacityOfMixture(const Mixture* mixture) {
    return 1.0f - mixture->transmittance;
}

#else

typedef struct {
    Vec colour;
    Float opacity;
} Mixture;

INLINE Mixture emptyMixture(void) {
    return (Mixture){vecZero(), 0.0f};
}

INLINE void mixIn(Mixture* mixture, Vec colour, Float opacity) {
    *mixture = (Mixture){colour, opacity};
}

INLINE Vec colourOfMixture(const Mixture* mixture) {
    return mixture->colour;
}

INLINE Float opacityOfMixture(const Mixture* mixture) {
    return mixture->opacity;
}

#endif

INLINE Sum sumOfMixture(const Mixture* mixture, Float t) {
    return sumOf(colourOfMixture(mixture), opacityOfMixture(mixture), t);
}
