// Studio light: a key with a highlight, and a sky, which is an even glow and a weak fill from the camera's right.
#pragma once

#include "render/light_volumes.h"
#include "render/ray.h"

// Normals are in view space, face the eye and are at most 1 long. The shorter one is, the less of a surface is there.

// Surfaces have two sides. A gradient whose square is well below `noise` is noise, not a surface.
INLINE Vec normalAcross(const Lighting* lighting, const Ray* ray, Vec gradient, Float noise) {
    const Vec normal = mapDirection(lighting->viewFromGradient, gradient);
    const Float shrink = ROUGH_RSQRT(laneDot(normal, normal) + noise);
    return scaled(normal, laneDot(gradient, ray->step) > 0.0f ? -shrink : shrink);
}

// On the crest of a thin sheet the gradient across it vanishes, and what is left points anywhere: that would speckle
// it.
INLINE Vec normalOfDerivatives(const Lighting* lighting, const Ray* ray, Derivatives derivatives, Float noise) {
    const Vec second = mapDirection(lighting->viewFromGradient, derivatives.second);
    return normalAcross(lighting, ray, derivatives.first, noise + 0.05f * laneDot(second, second));
}

INLINE Vec normalOfFace(const Lighting* lighting, const Ray* ray) {
    return normalAcross(lighting, ray, ray->face, 1e-30f);
}

// A lit colour is colour * diffuse + specular.
typedef struct {
    Float diffuse, specular;
} Light;

INLINE Light lightOn(const Parameters* p, Voxels lightVolumes, Vec point, Vec normal) {
    const Lighting* lighting = &p->lighting;
    const Vec fill = vec(0.728f, -0.146f, 0.670f);
    const float glow = 0.16f, keyShare = 0.78f, fillShare = 0.32f, highlightShare = 0.2f;

    const Float evenly = 0.686f * (1.0f - laneDot(normal, normal)); // about as on a surface that faces the eye
    const Float fromKey = keyShare * (laneMax(laneDot(normal, vecOf(lighting->key)), 0.0f) + evenly);
    const Float fromSky = glow + fillShare * (laneMax(laneDot(normal, fill), 0.0f) + evenly);
    Float highlight = laneMax(laneDot(normal, vecOf(lighting->halfwayToKey)), 0.0f);
    for (int squarings = 0; squarings < 5; ++squarings) highlight *= highlight;

    const Visibility visibility = visibilityAt(&p->lightVolumes, lightVolumes, point, normal);
    const Float key = visibility.key * lighting->keyPower, sky = visibility.sky * lighting->skyPower;
    const Light light = {key * fromKey + sky * fromSky, key * highlightShare * highlight};
    return light;
}

INLINE Vec lit(Vec premultiplied, Float alpha, Light light) {
    const Float shine = alpha * light.specular;
    return plusScaled(vec(shine, shine, shine), premultiplied, light.diffuse);
}
