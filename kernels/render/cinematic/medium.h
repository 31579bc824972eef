// The layers as one medium along a ray: how dense it may be ahead, and what it holds at a point.
#pragma once

#include "render/cinematic/parameters.h"
#include "render/elementary.h"
#include "render/layer_set.h"
#include "render/mixture.h"

// A ray through all layers, which count the same t.
typedef struct {
    Ray rays[MOST_LAYERS];
    Float leave;
    // The slice that covers a cut. Cuts leave a convex part, so a ray meets at most one from outside.
    Float faceAt;
    Material face;
} MediumRay;

INLINE void beginMediumRay(LAYERS, WorldRay worldRay, Float first, MediumRay* mediumRay) {
    Mixture faces = emptyMixture();
    mediumRay->leave = 0;
    mediumRay->faceAt = INFINITY;
    for (int layer = 0; layer < LAYER_COUNT; ++layer) {
        OPEN_LAYER(layer);
        const Ray ray = mediumRay->rays[layer] = rayOn(p, worldRay, first);
        mediumRay->leave = ray.enter < ray.leave ? laneMax(ray.leave, mediumRay->leave) : mediumRay->leave;
        if (p->coverOpacity == 0.0f || !ANY(ray.startsOnCut)) continue;
        const Material face = cutFaceOf(p, voxels, table, palette, &ray);
        mixIn(&faces, face.colour, face.opacity);
        mediumRay->faceAt = face.opacity > 0.0f ? laneMin(ray.enter, mediumRay->faceAt) : mediumRay->faceAt;
    }
    mediumRay->face = (Material){colourOfMixture(&faces), 1.0f - faces.transmittance};
}

// Up to `end`, no step is optically deeper than `majorant`.
typedef struct {
    Float majorant, end;
} MajorantSegment;

INLINE MajorantSegment segmentInLayer(const Parameters* p, DistanceMap majorants, const Ray* ray, Float t) {
    // A segment begins on a block's face, where rounding could give the block behind.
    const float nudge = 0.01f;
    const Vec onward = vec(ray->step.x < 0.0f ? (Float)-nudge : nudge, ray->step.y < 0.0f ? (Float)-nudge : nudge,
                           ray->step.z < 0.0f ? (Float)-nudge : nudge);
    const Block block = blockAround(&p->grid, majorants, plusScaled(pointAt(ray, t), onward, 1.0f));
    const Int isClear = block.mark < (int)firstMajorant;
    const Float reach = ((isClear ? TO_FLOAT(block.mark) : 1.0f) - 0.5f) * BLOCK_SIDE(&p->grid);

    // The first blocks also hold the half voxel before the first voxels' centres.
    const float second = BLOCK_SIDE(&p->grid);
    const Vec more =
        vec(oneIf(block.centre.x < second), oneIf(block.centre.y < second), oneIf(block.centre.z < second));
    const Vec exits =
        planeCrossings(ray, plusScaled(block.centre, more, -1.0f), plusScaled(vec(reach, reach, reach), more, 1.0f));
    const Float exit = laneMax(laneMin(laneMin(exits.x, exits.y), exits.z), t + nudge);

    const Int isOver = t >= ray->leave || ray->enter >= ray->leave, isBefore = t < ray->enter;
    const MajorantSegment segment = {
        isClear || isBefore || isOver ? 0.0f : BITS_AS_FLOAT((block.mark + (int)majorantBias) << (int)majorantShift),
        isOver ? INFINITY : (isBefore ? ray->enter : laneMin(exit, ray->leave))};
    return segment;
}

INLINE MajorantSegment segmentAhead(LAYERS, const MediumRay* mediumRay, Float t) {
    MajorantSegment all = {0.0f, mediumRay->leave};
    for (int layer = 0; layer < LAYER_COUNT; ++layer) {
        OPEN_LAYER(layer);
        const MajorantSegment own = segmentInLayer(p, distanceMap, &mediumRay->rays[layer], t);
        all.majorant += own.majorant;
        all.end = laneMin(own.end, all.end);
    }
    return all;
}

// Which of the lanes that `ask` lack a brick for going from `from` to `to`, which lie within one segment. The brick's
// own majorant must be known by then, or the paths would depend on what was read before.
INLINE Int mustWaitToGo(LAYERS, const MediumRay* mediumRay, Float from, Float to, Int ask) {
    Int waits = 0;
#ifdef IN_BRICKS
    for (int request = brickIsUsed; request <= brickIsNeeded && ANY(ask); ++request, ask = waits) {
        for (int layer = 0; layer < LAYER_COUNT; ++layer) {
            OPEN_LAYER(layer);
            const Ray* ray = &mediumRay->rays[layer];
            const Int isInside = ask && to >= ray->enter && from < ray->leave && ray->enter < ray->leave;
            if (!ANY(isInside)) continue;
            // Near its entry, a ray looks back at the face that it came through.
            const Float start = laneMax(from, ray->enter);
            const Float back = hasFace(ray) && start < ray->enter + p->lighting.cutDepth ? ray->enter : start;
            for (int end = 0; end < 2; ++end) {
                const BrickBox box =
                    bricksBetween(&p->grid, pointAt(ray, end ? to : back), pointAt(ray, end ? to : start));
                const Int lacks = requestBricksInLayer(THE_LAYERS, layer, box, request, isInside);
                waits = waits || lacks;
            }
        }
    }
#endif
    return waits;
}

INLINE Float extinctionOf(const Ray* ray, Float t, Material material) {
    return t >= ray->enter && t < ray->leave ? laneMin(depthOfOpacity(material.opacity), (float)deepestStep) : 0.0f;
}

// Optical depth for each step.
INLINE Float extinctionAt(LAYERS, const MediumRay* mediumRay, Float t) {
    Float total = 0;
    for (int layer = 0; layer < LAYER_COUNT; ++layer) {
        OPEN_LAYER(layer);
        const Ray* ray = &mediumRay->rays[layer];
        total += extinctionOf(ray, t, exactMaterialAt(p, voxels, table, pointAt(ray, t)));
    }
    return total;
}

typedef struct {
    Vec colour;
    Float extinction;
    Vec normal; // as shading.h has them
} MediumSample;

// Only lanes that `needNormal` get one.
INLINE MediumSample mediumSampleAt(LAYERS, const MediumRay* mediumRay, Float t, Int needNormal, float stepsPerFeature) {
    Mixture mixture = emptyMixture();
    MediumSample medium = {vecZero(), 0.0f, vecZero()};
    for (int layer = 0; layer < LAYER_COUNT; ++layer) {
        OPEN_LAYER(layer);
        const Ray* ray = &mediumRay->rays[layer];
        const Material material = exactMaterialAt(p, voxels, table, pointAt(ray, t));
        const Float extinction = extinctionOf(ray, t, material);
        if (!ANY(extinction > 0.0f)) continue;
        mixIn(&mixture, ownColourAt(THE_LAYERS, layer, pointAt(ray, t), material.colour),
              extinction > 0.0f ? material.opacity : 0.0f);
        medium.extinction += extinction;
        if (!p->lighting.isOn || !ANY(needNormal && extinction > 0.0f)) continue;

        // A medium that stops light within a feature's width has a surface, however gently its values rise.
        const Float density = 8.0f * extinction * stepsPerFeature;
        const Vec normal = normalAt(p, voxels, table, ray, t, RECIPROCAL(1.0f + density * density));
        medium.normal = plusScaled(medium.normal, normal, extinction);
    }
    medium.colour = colourOfMixture(&mixture);
    medium.normal = scaled(medium.normal, RECIPROCAL(laneMax(medium.extinction, 1e-20f)));
    return medium;
}

// The same, where the ray may have stopped on the face of a cut.
INLINE MediumSample mediumOrFaceAt(LAYERS, const MediumRay* mediumRay, Float t, Int needNormal, float stepsPerFeature) {
    MediumSample medium = mediumSampleAt(THE_LAYERS, mediumRay, t, needNormal, stepsPerFeature);
    const Int isFace = t == mediumRay->faceAt;
    if (!ANY(isFace)) return medium;
    medium.colour = vecSelect(isFace, mediumRay->face.colour, medium.colour);
    medium.extinction = isFace ? (float)deepestStep : medium.extinction;
    for (int layer = 0; layer < LAYER_COUNT; ++layer) {
        OPEN_LAYER(layer);
        const Ray* ray = &mediumRay->rays[layer];
        medium.normal = vecSelect(isFace && ray->enter == t, normalOfFace(&p->lighting, ray), medium.normal);
    }
    return medium;
}
