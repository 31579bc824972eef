// What one layer holds at a point of a ray, and the light on it.
#pragma once

#include "render/classification.h"
#include "render/labels.h"
#include "render/sampling.h"
#include "render/shading.h"
#include "render/traversal.h"

INLINE bool holdsLabels(const Parameters* p) {
#if defined(HAS_LABELS) && defined(MANY_LAYERS)
    return p->holdsLabels;
#elif defined(HAS_LABELS)
    return true;
#else
    return false;
#endif
}

INLINE Float sampleOrLabelAt(const Parameters* p, Voxels voxels, Vec point) {
    return holdsLabels(p) ? shownLabelAt(p, voxels, point) : sampleAt(&p->grid, voxels, point);
}

INLINE Material materialAt(const Parameters* p, Voxels voxels, Table table, const Ray* ray, Float t) {
    return classify(&p->normalisation, table, sampleOrLabelAt(p, voxels, pointAt(ray, t)));
}

INLINE Int gradientRowOf(const Parameters* p, Derivatives derivatives) {
    const Vec gradient = mapDirection(p->lighting.viewFromGradient, derivatives.first);
    const Float square = laneMax(laneDot(gradient, gradient), 1e-30f);
    return 1 +
           TO_INT(laneMin(square * ROUGH_RSQRT(square) * p->normalisation.rowsPerSlope + 0.5f, gradientRows - 2.0f));
}

INLINE bool hasGradientAxis(const Parameters* p) {
#ifdef HAS_GRADIENT_AXIS
    return p->normalisation.rowsPerSlope > 0.0f;
#else
    return false;
#endif
}

// With the gradient's say, where it has one.
INLINE Material exactMaterialAt(const Parameters* p, Voxels voxels, Table table, Vec point) {
    const Float sample = sampleOrLabelAt(p, voxels, point);
    const Material material = classify(&p->normalisation, table, sample);
    if (!hasGradientAxis(p) || !ANY(material.opacity > 0.0f)) return material;
    return classifyInRow(&p->normalisation, table, sample, gradientRowOf(p, derivativesAt(&p->grid, voxels, point)));
}

INLINE Derivatives derivativesOfLayerAt(const Parameters* p, Voxels voxels, Vec point) {
    if (holdsLabels(p)) return (Derivatives){acrossLabelAt(p, voxels, point), vecZero()};
    return derivativesAt(&p->grid, voxels, point);
}

// Where a cut or the volume's boundary goes through material, the surface is that face, whatever the gradient says.
INLINE Vec normalFrom(const Parameters* p, Voxels voxels, Table table, const Ray* ray, Float t, Derivatives derivatives,
                      Float noise) {
    const Vec normal = normalOfDerivatives(&p->lighting, ray, derivatives, holdsLabels(p) ? 1e-30f : noise);

    const Float nearness = laneSaturate(2.0f - (t - ray->enter) * (2.0f / p->lighting.cutDepth)) * oneIf(hasFace(ray));
    if (!ANY(nearness > 0.0f)) return normal;
    const Float atFace = materialAt(p, voxels, table, ray, ray->enter).opacity;
    const Float here = materialAt(p, voxels, table, ray, t).opacity;
    return vecMix(normal, normalOfFace(&p->lighting, ray), nearness * laneSaturate(atFace / laneMax(here, 1e-20f)));
}

INLINE Vec normalAt(const Parameters* p, Voxels voxels, Table table, const Ray* ray, Float t, Float noise) {
    return normalFrom(p, voxels, table, ray, t, derivativesOfLayerAt(p, voxels, pointAt(ray, t)), noise);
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
