// A layer's span of a ray, classified and lit.
#pragma once

#include "render/elementary.h"
#include "render/materials.h"

typedef struct {
    Float samples[spanLength];
    Material materials[spanLength];
    Light lights[spanLength];
} Span;

// Returns whether any sample may show. Fetching all before using any lets their latencies overlap.
INLINE bool sampleSpan(const Parameters* p, Voxels voxels, const Ray* ray, const Walk* walk, Span* span) {
    Float highest = -INFINITY;
#pragma unroll
    for (int k = 0; k < spanLength; ++k) {
        span->samples[k] = sampleOrLabelAt(p, voxels, pointAt(ray, walk->t + (k + 0.5f)));
        highest = laneMax(normalisedValue(&p->normalisation, span->samples[k]), highest);
    }
    return ANY(walk->live && highest > p->normalisation.visibleAbove);
}

// `rows` are those of the table's gradient axis.
INLINE void classifySpan(const Parameters* p, Table table, const Ray* ray, const Walk* walk, const Int* rows,
                         Span* span) {
#pragma unroll
    for (int k = 0; k < spanLength; ++k) {
        const Material material = classifyInRow(&p->normalisation, table, span->samples[k], rows[k]);
        span->materials[k] = (Material){material.colour, walk->live ? material.opacity : 0.0f};
    }

    // A sample at an end of the ray stands for less than a step.
    if (!ANY(walk->live && (walk->t < ray->enter || walk->t + (float)spanLength > ray->leave))) return;
#pragma unroll
    for (int k = 0; k < spanLength; ++k) {
        const Float coverage = coverageOf(walk, ray, k), opacity = span->materials[k].opacity;
        const Float partial = 1.0f - laneExpMinus(coverage * depthOfOpacity(opacity));
        span->materials[k].opacity = coverage < 1.0f ? laneSaturate(partial) : opacity;
    }
}

// A gradient costs seven samples, so neighbours that add little to the pixel share one. A batch of them ends with its
// span, or as soon as it matters.
typedef struct {
    Float weights[spanLength]; // the most that each sample adds
    Int batchOf[spanLength];
    Int count;
} Batches;

INLINE Batches batchesOf(const Parameters* p, const Span* span, Float unhidden) {
    const Lighting* lighting = &p->lighting;
    Batches batches = {.count = 0};
    Float weight = 0;
#pragma unroll
    for (int k = 0; k < spanLength; ++k) {
        weight += batches.weights[k] = unhidden * span->materials[k].opacity;
        if (!hasGradientAxis(p)) unhidden -= batches.weights[k]; // else the sample may yet turn out clear
        batches.batchOf[k] = batches.count;
        // A faint rest joins the batch before it.
        const Float limit = k == spanLength - 1       ? oneIf(batches.count > 0) * (0.25f * lighting->midSpanLimit)
                            : k == spanLength / 2 - 1 ? (Float)lighting->midSpanLimit
                                                      : (Float)lighting->batchLimit;
        batches.count = weight > limit ? batches.count + 1 : batches.count;
        weight = weight > limit ? 0.0f : weight;
    }
#pragma unroll
    for (int k = 0; k < spanLength; ++k)
        batches.batchOf[k] = batches.batchOf[k] < batches.count ? batches.batchOf[k] : batches.count - 1;
    return batches;
}

// In steps from the span's start.
INLINE Float centreOf(const Batches* batches, int batch) {
    Float weight = 1e-30f, moment = 0;
#pragma unroll
    for (int k = 0; k < spanLength; ++k) {
        const Float own = batches->batchOf[k] == batch ? batches->weights[k] : 0.0f;
        weight += own;
        moment += own * (k + 0.5f);
    }
    return moment * RECIPROCAL(weight);
}

// Each turn takes the next batch of every lane, wherever in the span that lies. Its gradient serves the opacity too.
INLINE void shadeSpan(const Parameters* p, Voxels voxels, Table table, Voxels lightVolumes, const Ray* ray,
                      const Walk* walk, Float unhidden, Span* span) {
    Int rows[spanLength];
#pragma unroll
    for (int k = 0; k < spanLength; ++k) {
        rows[k] = 0;
        span->lights[k] = (Light){1.0f, 0.0f};
    }
    classifySpan(p, table, ray, walk, rows, span);
    if (!p->lighting.isOn && !hasGradientAxis(p)) return;

    const Batches batches = batchesOf(p, span, unhidden);
#pragma unroll 1
    for (int batch = 0; ANY(batch < batches.count); ++batch) {
        const Float t = walk->t + centreOf(&batches, batch);
        const Vec point = pointAt(ray, t);
        const Derivatives derivatives = derivativesOfLayerAt(p, voxels, point);
        const Int row = hasGradientAxis(p) ? gradientRowOf(p, derivatives) : 0;
        Light light = {1.0f, 0.0f};
        if (p->lighting.isOn)
            light = lightOn(p, lightVolumes, point, normalFrom(p, voxels, table, ray, t, derivatives, 1.0f));
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Int isIn = batches.batchOf[k] == batch;
            span->lights[k] = (Light){isIn ? light.diffuse : span->lights[k].diffuse,
                                      isIn ? light.specular : span->lights[k].specular};
            rows[k] = isIn ? row : rows[k];
        }
    }
    if (hasGradientAxis(p)) classifySpan(p, table, ray, walk, rows, span);
}
