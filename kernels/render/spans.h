// A span of a ray: what a layer holds in it, and the batches in which it is lit.
#pragma once

#include "render/elementary.h"
#include "render/materials.h"

// A set of a span's samples has a bit for each.
enum { wholeSpan = (1 << spanLength) - 1 };

INLINE Int holdsSample(Int set, int k) {
    return (set & 1 << k) != 0;
}

typedef struct {
    Float samples[spanLength];
    Material materials[spanLength];
    Int shown; // the set of those that are not clear
} Span;

INLINE bool mayShow(const Parameters* p, const Walk* walk, const Span* span) {
    const bool rises = p->grid.component > 0; // as the values of all channels in a pack do
    Float highest = -INFINITY;
#pragma unroll
    for (int k = 0; k < spanLength; ++k)
        highest = laneMax(rises ? span->samples[k] : normalisedValue(&p->normalisation, span->samples[k]), highest);
    if (rises) highest = normalisedValue(&p->normalisation, highest);
    return ANY(walk->live && highest > p->normalisation.visibleAbove);
}

// A sample at an end of the ray stands for less than a step.
INLINE void thinAtEnds(const Ray* ray, const Walk* walk, Int isWanted, Span* span) {
    if (!ANY(isWanted && (walk->t < ray->enter || walk->t + (float)spanLength > ray->leave))) return;
#pragma unroll
    for (int k = 0; k < spanLength; ++k) {
        const Float coverage = coverageOf(walk, ray, k), opacity = span->materials[k].opacity;
        const Float partial = 1.0f - laneExpMinus(coverage * depthOfOpacity(opacity));
        span->materials[k].opacity = coverage < 1.0f ? laneSaturate(partial) : opacity;
    }
}

// Unlit, from front to back.
INLINE Material materialOfSamples(const Span* span, Int set) {
    Vec colour = vecZero();
    Float opacity = 0;
#pragma unroll
    for (int k = 0; k < spanLength; ++k) {
        const Float share = holdsSample(set, k) ? (1.0f - opacity) * span->materials[k].opacity : 0.0f;
        colour = plusScaled(colour, span->materials[k].colour, share);
        opacity += share;
    }
    return (Material){scaled(colour, RECIPROCAL(laneMax(opacity, 1e-20f))), opacity};
}

// A gradient costs seven samples, so neighbours that add little to the pixel share one, and are mixed with the other
// layers as one. A batch of them ends with its span, or as soon as it matters.
typedef struct {
    Float weights[spanLength]; // the most that each sample adds
    Int ends;                  // the last sample of each batch that is left
    Int left;                  // the samples of those batches
} Batches;

INLINE Batches batchesOf(const Float* opacities, Float unhidden, float batchLimit, float midSpanLimit) {
    Batches batches = {.ends = 0};
    Float weight = 0;
#pragma unroll
    for (int k = 0; k < spanLength; ++k) {
        weight += batches.weights[k] = unhidden * opacities[k];
#ifndef HAS_GRADIENT_AXIS
        unhidden -= batches.weights[k]; // else the sample may yet turn out clear
#endif
        // A faint rest joins the batch before it.
        const Float limit = k == spanLength - 1       ? oneIf(batches.ends != 0) * (0.25f * midSpanLimit)
                            : k == spanLength / 2 - 1 ? (Float)midSpanLimit
                                                      : (Float)batchLimit;
        batches.ends = weight > limit ? batches.ends | 1 << k : batches.ends;
        weight = weight > limit ? 0.0f : weight;
    }
    batches.left = batches.ends != 0 ? (Int)wholeSpan : 0;
    return batches;
}

// Empty if none is left.
INLINE Int takeBatch(Batches* batches) {
    const Int upToEnd = batches->ends ^ (batches->ends - 1);
    batches->ends &= ~upToEnd;
    const Int batch = batches->ends != 0 ? batches->left & upToEnd : batches->left;
    batches->left ^= batch;
    return batch;
}

// In steps from the span's start.
INLINE Float centreOf(const Batches* batches, Int batch) {
    Float weight = 1e-30f, moment = 0;
#pragma unroll
    for (int k = 0; k < spanLength; ++k) {
        const Float own = holdsSample(batch, k) ? batches->weights[k] : 0.0f;
        weight += own;
        moment += own * (k + 0.5f);
    }
    return moment * RECIPROCAL(weight);
}
