// What a span of a ray holds, and the light on it: the pieces that compositing is made of.
#pragma once

#include "render/classification.h"
#include "render/labels.h"
#include "render/sampling.h"
#include "render/shading.h"
#include "render/traversal.h"

INLINE Float sampleOrLabelAt(const Parameters* p, Voxels voxels, Vec point) {
#ifdef HAS_LABELS
    if (p->holdsLabels) return labelAt(&p->grid, voxels, point);
#endif
    return sampleAt(&p->grid, voxels, point);
}

INLINE Material materialAt(const Parameters* p, Voxels voxels, Table table, const Ray* ray, Float t) {
    return classify(&p->normalisation, table, sampleOrLabelAt(p, voxels, pointAt(ray, t)));
}

INLINE Int gradientRowAt(const Parameters* p, Voxels voxels, Vec point) {
    const Vec gradient = mapDirection(p->lighting.viewFromGradient, derivativesAt(&p->grid, voxels, point).first);
    const Float square = laneMax(laneDot(gradient, gradient), 1e-30f);
    return 1 +
           TO_INT(laneMin(square * ROUGH_RSQRT(square) * p->normalisation.rowsPerSlope + 0.5f, gradientRows - 2.0f));
}

// With the gradient's say, where it has one.
INLINE Material exactMaterialAt(const Parameters* p, Voxels voxels, Table table, Vec point) {
    const Float sample = sampleOrLabelAt(p, voxels, point);
    const Material material = classify(&p->normalisation, table, sample);
#ifdef HAS_GRADIENT_AXIS
    if (p->normalisation.rowsPerSlope > 0.0f && ANY(material.opacity > 0.0f))
        return classifyInRow(&p->normalisation, table, sample, gradientRowAt(p, voxels, point));
#endif
    return material;
}

typedef struct {
    Material at[spanLength];
} Span;

INLINE Span spanOf(const Parameters* p, Voxels voxels, Table table, const Ray* ray, const Walk* walk) {
    // Fetching all samples before using any lets their latencies overlap.
    Float samples[spanLength];
    Span span;
#pragma unroll
    for (int k = 0; k < spanLength; ++k) samples[k] = sampleOrLabelAt(p, voxels, pointAt(ray, walk->t + (k + 0.5f)));
#pragma unroll
    for (int k = 0; k < spanLength; ++k) span.at[k] = classify(&p->normalisation, table, samples[k]);
#ifdef HAS_GRADIENT_AXIS
    for (int k = 0; k < spanLength && p->normalisation.rowsPerSlope > 0.0f; ++k) {
        if (!ANY(walk->live && span.at[k].opacity > 0.0f)) continue;
        const Int row = gradientRowAt(p, voxels, pointAt(ray, walk->t + (k + 0.5f)));
        span.at[k] = classifyInRow(&p->normalisation, table, samples[k], row);
    }
#endif

    // A sample at an end of the ray stands for less than a step.
    if (ANY(walk->live && (walk->t < ray->enter || walk->t + (float)spanLength > ray->leave))) {
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Float coverage = coverageOf(walk, ray, k), opacity = span.at[k].opacity;
            if (!ANY(coverage < 1.0f && opacity > 0.0f)) continue;
            const Float partial = 1.0f - native_exp2(coverage * native_log2(laneMax(1.0f - opacity, 1e-30f)));
            span.at[k].opacity = coverage < 1.0f ? (coverage > 0.0f ? laneSaturate(partial) : 0.0f) : opacity;
        }
    }
    return span;
}

INLINE Vec normalInside(const Parameters* p, Voxels voxels, const Ray* ray, Vec point, Float noise) {
#ifdef HAS_LABELS
    if (p->holdsLabels) return normalAcross(&p->lighting, ray, acrossLabelAt(&p->grid, voxels, point), 1e-30f);
#endif
    return normalOfDerivatives(&p->lighting, ray, derivativesAt(&p->grid, voxels, point), noise);
}

// Where a cut or the volume's boundary goes through material, the surface is that face, whatever the gradient says.
INLINE Vec normalAt(const Parameters* p, Voxels voxels, Table table, const Ray* ray, Float t, Float noise) {
    const Vec normal = normalInside(p, voxels, ray, pointAt(ray, t), noise);

    const Float nearness = laneSaturate(2.0f - (t - ray->enter) * (2.0f / p->lighting.cutDepth)) * oneIf(hasFace(ray));
    if (!ANY(nearness > 0.0f)) return normal;
    const Float atFace = materialAt(p, voxels, table, ray, ray->enter).opacity;
    const Float here = materialAt(p, voxels, table, ray, t).opacity;
    return vecMix(normal, normalOfFace(&p->lighting, ray), nearness * laneSaturate(atFace / laneMax(here, 1e-20f)));
}

INLINE Light lightAt(const Parameters* p, Voxels voxels, Table table, Voxels lightVolumes, const Ray* ray, Float t) {
    return lightOn(p, lightVolumes, pointAt(ray, t), normalAt(p, voxels, table, ray, t, 1.0f));
}

// A cut through material is covered with the slice that lies there.
INLINE Material cutFaceOf(const Parameters* p, Voxels voxels, Table table, Palette palette, const Ray* ray) {
    const Float sample = sampleAt(&p->grid, voxels, pointAt(ray, ray->enter));
    const Float opacity = laneSaturate(classify(&p->normalisation, table, sample).opacity * p->coverOpacity);
    return (Material){paletteColour(p, palette, normalisedValue(&p->normalisation, sample)),
                      ray->startsOnCut && ray->enter < ray->leave ? opacity : 0.0f};
}

// The light is weak there, so that the slice can be read.
INLINE Material litCutFace(const Parameters* p, Voxels lightVolumes, const Ray* ray, Material face) {
    if (!p->lighting.isOn) return face;
    const Light light = lightOn(p, lightVolumes, pointAt(ray, ray->enter), normalOfFace(&p->lighting, ray));
    return (Material){scaled(face.colour, 0.55f + 0.45f * light.diffuse), face.opacity};
}
