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

INLINE void addCutFace(LAYERS, int layer, Voxels own, MediumRay* mediumRay, Mixture* faces) {
    OPEN_LAYER(layer);
    const Ray* ray = &mediumRay->rays[layer];
    if (!ANY(ray->startsOnCut) || p->coverOpacity == 0.0f) return;
    const Material face = cutFaceOf(p, own, table, palette, ray);
    mixIn(faces, face.colour, face.opacity);
    mediumRay->faceAt = face.opacity > 0.0f ? laneMin(ray->enter, mediumRay->faceAt) : mediumRay->faceAt;
}

INLINE void beginMediumRay(LAYERS, WorldRay worldRay, Float first, MediumRay* mediumRay) {
    mediumRay->leave = 0;
    FOR_LAYERS(layer) {
        OPEN_LAYER(layer);
        const Ray ray = mediumRay->rays[layer] =
            SHARES_GRID(layer) ? mediumRay->rays[layer - 1] : rayOn(p, worldRay, first);
        mediumRay->leave = ray.enter < ray.leave ? laneMax(ray.leave, mediumRay->leave) : mediumRay->leave;
    }
    Mixture faces = emptyMixture();
    mediumRay->faceAt = INFINITY;
#define ADD_CUT_FACE(n) addCutFace(THE_LAYERS, n, VOXELS_OF(n), mediumRay, &faces);
    EACH_LAYER(ADD_CUT_FACE)
    mediumRay->face = (Material){colourOfMixture(&faces), opacityOfMixture(&faces)};
}

// Up to `end`, no step is optically deeper than `majorant`.
typedef struct {
    Float majorant, end;
    Int layers; // a bit for each that is not clear there
} MajorantSegment;

#define NUDGE 0.01f

// Where a ray is in a grid's blocks. The layers of one grid share that.
typedef struct {
    Int at;
    Vec middle, rate; // when it passes the block's middle along each axis, and the steps for each voxel from there
    Int isOutside;
    Float latest; // that a segment may end
} Crossing;

INLINE Crossing crossingAt(const Grid* grid, const Ray* ray, Float t) {
    // A segment begins on a block's face, where rounding could give the block behind.
    const Vec onward = vec(ray->step.x < 0.0f ? (Float)-NUDGE : NUDGE, ray->step.y < 0.0f ? (Float)-NUDGE : NUDGE,
                           ray->step.z < 0.0f ? (Float)-NUDGE : NUDGE);
    const Block block = blockAround(grid, plusScaled(pointAt(ray, t), onward, 1.0f));

    // The first blocks also hold the half voxel before the first voxels' centres.
    const float second = BLOCK_SIDE(grid);
    const Vec more =
        vec(oneIf(block.centre.x < second), oneIf(block.centre.y < second), oneIf(block.centre.z < second));
    const Vec rate = ray->stepsPerVoxel;
    const Int isOver = t >= ray->leave || ray->enter >= ray->leave, isBefore = t < ray->enter;
    return (Crossing){block.at, planeCrossings(ray, plusScaled(block.centre, more, -1.0f), more),
                      vec(laneAbs(rate.x), laneAbs(rate.y), laneAbs(rate.z)), isOver || isBefore,
                      isOver ? INFINITY : (isBefore ? ray->enter : ray->leave)};
}

INLINE MajorantSegment segmentInLayer(const Grid* grid, DistanceMap majorants, const Crossing* crossing, Float t) {
    const Int mark = GATHER_BYTES(majorants, crossing->at), isClear = mark < (int)firstMajorant;
    const Vec exits =
        plusScaled(crossing->middle, crossing->rate, ((isClear ? TO_FLOAT(mark) : 1.0f) - 0.5f) * BLOCK_SIDE(grid));
    const Float exit = laneMax(laneMin(laneMin(exits.x, exits.y), exits.z), t + NUDGE);
    return (MajorantSegment){
        isClear || crossing->isOutside ? 0.0f : BITS_AS_FLOAT((mark + (int)majorantBias) << (int)majorantShift),
        crossing->isOutside ? crossing->latest : laneMin(exit, crossing->latest)};
}

INLINE MajorantSegment segmentAhead(LAYERS, const MediumRay* mediumRay, Float t) {
    MajorantSegment all = {0.0f, mediumRay->leave, 0};
    Crossing crossing;
    FOR_LAYERS(layer) {
        OPEN_LAYER(layer);
        if (!SHARES_GRID(layer)) crossing = crossingAt(&p->grid, &mediumRay->rays[layer], t);
        const MajorantSegment own = segmentInLayer(&p->grid, distanceMap, &crossing, t);
        all.layers |= own.majorant > 0.0f ? (Int)(1 << layer) : 0;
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
        FOR_LAYERS(layer) {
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

INLINE Int isAmong(Int bits, int layer) {
    return MOST_LAYERS == 1 ? (Int)-1 : (bits & 1 << layer) != 0;
}

INLINE Float extinctionInLayer(LAYERS, int layer, Voxels own, const Ray* ray, Float t, Int among) {
    if (!ANY(isAmong(among, layer))) return 0.0f;
    OPEN_LAYER(layer);
    return isAmong(among, layer) ? extinctionOf(ray, t, exactMaterialAt(p, own, table, pointAt(ray, t))) : 0.0f;
}

// Optical depth for each step, of the layers that have a bit in `among`.
INLINE Float extinctionAt(LAYERS, const MediumRay* mediumRay, Float t, Int among) {
    Float total = 0;
#define ADD_EXTINCTION(n) total += extinctionInLayer(THE_LAYERS, n, VOXELS_OF(n), &mediumRay->rays[n], t, among);
    EACH_LAYER(ADD_EXTINCTION)
    return total;
}

typedef struct {
    Vec colour;
    Float extinction;
    Vec normal; // as shading.h has them
} MediumSample;

INLINE void addToMedium(LAYERS, int layer, Voxels own, const Ray* ray, Float t, Int among, Int needNormal,
                        float stepsPerFeature, Mixture* mixture, MediumSample* medium) {
    if (!ANY(isAmong(among, layer))) return;
    OPEN_LAYER(layer);
    const Material material = exactMaterialAt(p, own, table, pointAt(ray, t));
    const Float extinction = isAmong(among, layer) ? extinctionOf(ray, t, material) : 0.0f;
    if (!ANY(extinction > 0.0f)) return;
    mixIn(mixture, ownColourAt(THE_LAYERS, layer, pointAt(ray, t), material.colour),
          extinction > 0.0f ? material.opacity : 0.0f);
    medium->extinction += extinction;
    if (!p->lighting.isOn || !ANY(needNormal && extinction > 0.0f)) return;

    // A medium that stops light within a feature's width has a surface, however gently its values rise.
    const Float density = 8.0f * extinction * stepsPerFeature;
    const Vec normal = normalAt(p, own, table, ray, t, RECIPROCAL(1.0f + density * density));
    medium->normal = plusScaled(medium->normal, normal, extinction);
}

// Only lanes that `needNormal` get one.
INLINE MediumSample mediumSampleAt(LAYERS, const MediumRay* mediumRay, Float t, Int among, Int needNormal,
                                   float stepsPerFeature) {
    Mixture mixture = emptyMixture();
    MediumSample medium = {vecZero(), 0.0f, vecZero()};
#define ADD_TO_MEDIUM(n)                                                                                               \
    addToMedium(THE_LAYERS, n, VOXELS_OF(n), &mediumRay->rays[n], t, among, needNormal, stepsPerFeature, &mixture,     \
                &medium);
    EACH_LAYER(ADD_TO_MEDIUM)
    medium.colour = colourOfMixture(&mixture);
    medium.normal = scaled(medium.normal, RECIPROCAL(laneMax(medium.extinction, 1e-20f)));
    return medium;
}

// The same, where the ray may have stopped on the face of a cut.
INLINE MediumSample mediumOrFaceAt(LAYERS, const MediumRay* mediumRay, Float t, Int needNormal, float stepsPerFeature) {
    MediumSample medium = mediumSampleAt(THE_LAYERS, mediumRay, t, -1, needNormal, stepsPerFeature);
    const Int isFace = t == mediumRay->faceAt;
    if (!ANY(isFace)) return medium;
    medium.colour = vecSelect(isFace, mediumRay->face.colour, medium.colour);
    medium.extinction = isFace ? (float)deepestStep : medium.extinction;
    FOR_LAYERS(layer) {
        OPEN_LAYER(layer);
        const Ray* ray = &mediumRay->rays[layer];
        medium.normal = vecSelect(isFace && ray->enter == t, normalOfFace(&p->lighting, ray), medium.normal);
    }
    return medium;
}
