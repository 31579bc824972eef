// The layers as one medium along a line: how dense it may be ahead, and what it holds at a point.
#pragma once

#include "render/cinematic/parameters.h"
#include "render/elementary.h"
#include "render/layer_set.h"
#include "render/mixture.h"

// A line through all layers, which count the same t.
typedef struct {
    Ray rays[MOST_LAYERS];
    Float leave;
    // The slice that covers a cut. Cuts leave a convex part, so a line meets at most one from outside.
    Float faceAt;
    Material face;
} Passage;

INLINE void beginPassage(LAYERS, Sight line, Float first, Passage* passage) {
    Mixture faces = emptyMixture();
    passage->leave = 0;
    passage->faceAt = INFINITY;
    for (int layer = 0; layer < LAYER_COUNT; ++layer) {
        OPEN_LAYER(layer);
        const Ray ray = passage->rays[layer] = rayOn(p, line, first);
        passage->leave = ray.enter < ray.leave ? greater(ray.leave, passage->leave) : passage->leave;
        if (p->coverOpacity == 0.0f || !ANY(ray.startsOnCut)) continue;
        const Material face = cutFaceOf(p, voxels, table, palette, &ray);
        mixIn(&faces, face.colour, face.opacity);
        passage->faceAt = face.opacity > 0.0f ? lesser(ray.enter, passage->faceAt) : passage->faceAt;
    }
    passage->face = (Material){colourOfMixture(&faces), 1.0f - faces.clearness};
}

// Up to `end`, no step is optically deeper than `majorant`.
typedef struct {
    Float majorant, end;
} Stretch;

INLINE Stretch stretchInLayer(const Parameters* p, Clearance majorants, const Ray* ray, Float t) {
    // A stretch begins on a block's face, where rounding could give the block behind.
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
    const Float exit = greater(lesser(lesser(exits.x, exits.y), exits.z), t + nudge);

    const Int isOver = t >= ray->leave || ray->enter >= ray->leave, isBefore = t < ray->enter;
    const Stretch stretch = {
        isClear || isBefore || isOver ? 0.0f : BITS_AS_FLOAT((block.mark + (int)majorantBias) << (int)majorantShift),
        isOver ? INFINITY : (isBefore ? ray->enter : lesser(exit, ray->leave))};
    return stretch;
}

INLINE Stretch stretchAhead(LAYERS, const Passage* passage, Float t) {
    Stretch all = {0.0f, passage->leave};
    for (int layer = 0; layer < LAYER_COUNT; ++layer) {
        OPEN_LAYER(layer);
        const Stretch own = stretchInLayer(p, clearance, &passage->rays[layer], t);
        all.majorant += own.majorant;
        all.end = lesser(own.end, all.end);
    }
    return all;
}

// Which of the lanes that `ask` lack a brick for going from `from` to `to`, which lie within one stretch. The brick's
// own majorant must be known by then, or the paths would depend on what was read before.
INLINE Int mustWaitToGo(LAYERS, const Passage* passage, Float from, Float to, Int ask) {
    Int waits = 0;
#ifdef IN_BRICKS
    for (int wish = brickIsUsed; wish <= brickIsNeeded && ANY(ask); ++wish, ask = waits) {
        for (int layer = 0; layer < LAYER_COUNT; ++layer) {
            OPEN_LAYER(layer);
            const Ray* ray = &passage->rays[layer];
            const Int isInside = ask && to >= ray->enter && from < ray->leave && ray->enter < ray->leave;
            if (!ANY(isInside)) continue;
            // Near its entry, a ray looks back at the face that it came through.
            const Float start = greater(from, ray->enter);
            const Float back = hasFace(ray) && start < ray->enter + p->lighting.cutDepth ? ray->enter : start;
            for (int end = 0; end < 2; ++end) {
                const BrickBox box =
                    bricksBetween(&p->grid, pointAt(ray, end ? to : back), pointAt(ray, end ? to : start));
                const Int lacks = wishInLayer(THE_LAYERS, layer, box, wish, isInside);
                waits = waits || lacks;
            }
        }
    }
#endif
    return waits;
}

INLINE Float extinctionOf(const Ray* ray, Float t, Material material) {
    return t >= ray->enter && t < ray->leave ? lesser(depthOfOpacity(material.opacity), (float)deepestStep) : 0.0f;
}

// Optical depth for each step.
INLINE Float extinctionAt(LAYERS, const Passage* passage, Float t) {
    Float total = 0;
    for (int layer = 0; layer < LAYER_COUNT; ++layer) {
        OPEN_LAYER(layer);
        const Ray* ray = &passage->rays[layer];
        total += extinctionOf(ray, t, exactMaterialAt(p, voxels, table, pointAt(ray, t)));
    }
    return total;
}

typedef struct {
    Vec colour;
    Float extinction;
    Vec normal; // as shading.h has them
} Matter;

// Only lanes that `needNormal` get one.
INLINE Matter matterAt(LAYERS, const Passage* passage, Float t, Int needNormal, float stepsPerFeature) {
    Mixture mixture = emptyMixture();
    Matter matter = {nothing(), 0.0f, nothing()};
    for (int layer = 0; layer < LAYER_COUNT; ++layer) {
        OPEN_LAYER(layer);
        const Ray* ray = &passage->rays[layer];
        const Material material = exactMaterialAt(p, voxels, table, pointAt(ray, t));
        const Float extinction = extinctionOf(ray, t, material);
        if (!ANY(extinction > 0.0f)) continue;
        mixIn(&mixture, ownColourAt(THE_LAYERS, layer, pointAt(ray, t), material.colour),
              extinction > 0.0f ? material.opacity : 0.0f);
        matter.extinction += extinction;
        if (!p->lighting.isOn || !ANY(needNormal && extinction > 0.0f)) continue;

        // Matter that stops light within a feature's width has a surface, however gently its values rise.
        const Float density = 8.0f * extinction * stepsPerFeature;
        const Vec normal = normalAt(p, voxels, table, ray, t, RECIPROCAL(1.0f + density * density));
        matter.normal = plusScaled(matter.normal, normal, extinction);
    }
    matter.colour = colourOfMixture(&mixture);
    matter.normal = scaled(matter.normal, RECIPROCAL(greater(matter.extinction, 1e-20f)));
    return matter;
}

// The same, where the line may have stopped on the face of a cut.
INLINE Matter matterOrFaceAt(LAYERS, const Passage* passage, Float t, Int needNormal, float stepsPerFeature) {
    Matter matter = matterAt(THE_LAYERS, passage, t, needNormal, stepsPerFeature);
    const Int isFace = t == passage->faceAt;
    if (!ANY(isFace)) return matter;
    matter.colour = chosen(isFace, passage->face.colour, matter.colour);
    matter.extinction = isFace ? (float)deepestStep : matter.extinction;
    for (int layer = 0; layer < LAYER_COUNT; ++layer) {
        OPEN_LAYER(layer);
        const Ray* ray = &passage->rays[layer];
        matter.normal = chosen(isFace && ray->enter == t, normalOfFace(&p->lighting, ray), matter.normal);
    }
    return matter;
}
