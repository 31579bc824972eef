// From a pixel to a ray through the voxel grid.
#pragma once

#include "render/vec.h"

// In voxel coordinates, with t counted in steps. Sample n stands for the stretch from t = n to n + 1. Where that lies
// depends on the pixel and the camera alone, so neither skipping nor tiling can move a sample.
typedef struct {
    Vec origin;
    Vec step;
    Vec stepsPerVoxel;
    Float eye;
    Float enter, leave; // the part that is inside the volume, uncut and in front of the eye; none if leave <= enter
    Vec face;           // across the face or cut that the ray comes in by; zero if it begins inside
    Int startsOnCut;
} Ray;

INLINE Vec pointAt(const Ray* ray, Float t) {
    return plusScaled(ray->origin, ray->step, t);
}

INLINE Int hasFace(const Ray* ray) {
    return laneDot(ray->face, ray->face) > 0.0f;
}

// Roberts' R2 sequence gives neighbours offsets far apart, which turns wood grain into the finest noise. It is a
// lattice, and would make moire with a curved surface, so each tile of 4 by 4 pixels starts it somewhere else.
INLINE Float jitterOf(Int x, Int y) {
    Int start = ((x >> 2) * 12979 + (y >> 2) * 7883) & 0x7fff;
    start = ((start ^ start >> 7) * 27961) & 0x7fff;
    start = ((start ^ start >> 8) * 19813) & 0x7fff;
    return TO_FLOAT((2 * start + (x & 3) * 49471 + (y & 3) * 37345) & 0xffff) * (1.0f / 65536);
}

INLINE Float safeReciprocal(Float x) {
    return 1.0f / (laneAbs(x) < 1e-12f ? 1e-12f : x);
}

// When the ray passes the planes that lie `reach` voxels from `centre` along each axis: the far ones, or the near ones
// if `reach` is negative.
INLINE Vec planeCrossings(const Ray* ray, Vec centre, Vec reach) {
    const Vec rate = ray->stepsPerVoxel;
    return vec((centre.x - ray->origin.x) * rate.x + reach.x * laneAbs(rate.x),
               (centre.y - ray->origin.y) * rate.y + reach.y * laneAbs(rate.y),
               (centre.z - ray->origin.z) * rate.z + reach.z * laneAbs(rate.z));
}

// The volume reaches half a voxel past its outer voxels' centres. `side` is -1 for its near faces and 1 for the far.
INLINE Vec faceCrossings(const Grid* grid, const Ray* ray, float side) {
    const Vec halfSize = vec(0.5f * grid->size.x, 0.5f * grid->size.y, 0.5f * grid->size.z);
    return planeCrossings(ray, vec(halfSize.x - 0.5f, halfSize.y - 0.5f, halfSize.z - 0.5f), scaled(halfSize, side));
}

INLINE void applyCut(Cut cut, Ray* ray) {
    const Vec normal = vecOf(cut.normal);
    const Float rate = safeReciprocal(laneDot(normal, ray->step));
    const Float crossing = -(laneDot(normal, ray->origin) + cut.offset) * rate;
    const Int enters = rate > 0.0f && crossing > ray->enter;
    ray->leave = rate < 0.0f ? laneMin(crossing, ray->leave) : ray->leave;
    ray->enter = enters ? crossing : ray->enter;
    ray->face = vecSelect(enters, normal, ray->face);
    ray->startsOnCut = ray->startsOnCut || enters;
}

// A ray in world space, as `View` measures it.
typedef struct {
    Vec origin, direction;
} WorldRay;

// A ray through a lens: it leaves the eye's plane `aside` from the middle, and is tilted by `tilt`. Both are in view
// space. `x` and `y` count pixels from the top left corner of the whole picture.
INLINE WorldRay worldRayThroughLens(const Parameters* p, Float x, Float y, Vec aside, Vec tilt) {
    const View* view = &p->view;
    const float pixel = 1.0f / p->region.pictureHeight;
    const Float u = (2.0f * x - (float)p->region.pictureWidth) * pixel;
    const Float v = ((float)p->region.pictureHeight - 2.0f * y) * pixel;

    const Vec eye = plusScaled(aside, vec(u, v, 0.0f), view->originSpread);
    const Vec ahead = plusScaled(vec(tilt.x, tilt.y, -1.0f), vec(u, v, 0.0f), view->directionSpread);
    const WorldRay worldRay = {mapPoint(view->worldFromView, eye),
                               mapDirection(view->worldFromView.axes, scaled(ahead, rsqrt(laneDot(ahead, ahead))))};
    return worldRay;
}

INLINE WorldRay cameraRay(const Parameters* p, Int x, Int y) {
    return worldRayThroughLens(p, TO_FLOAT(x) + 0.5f, TO_FLOAT(y) + 0.5f, vecZero(), vecZero());
}

// Its t is 0 at the world ray's origin, and it begins at `first`.
INLINE Ray rayOn(const Parameters* p, WorldRay worldRay, Float first) {
    const View* view = &p->view;
    Ray ray;
    ray.eye = 0;
    ray.origin = mapPoint(view->voxelFromWorld, worldRay.origin);
    ray.step = mapDirection(view->voxelFromWorld.axes, worldRay.direction);
    ray.stepsPerVoxel = vec(safeReciprocal(ray.step.x), safeReciprocal(ray.step.y), safeReciprocal(ray.step.z));

    const Vec near = faceCrossings(&p->grid, &ray, -1), far = faceCrossings(&p->grid, &ray, 1);
    ray.enter = laneMax(laneMax(near.x, near.y), laneMax(near.z, first));
    ray.leave = laneMin(laneMin(far.x, far.y), far.z);
    ray.face = vec(oneIf(near.x == ray.enter), oneIf(near.y == ray.enter), oneIf(near.z == ray.enter));
    ray.startsOnCut = 0;
    if (p->cutCount > 0) {
#if LANES > 1 && !defined(MANY_LAYERS)
#pragma unroll 1 // it compiles sooner; elsewhere an index that varies would move the parameters out of registers
#else
#pragma unroll
#endif
        for (int index = 0; index < maxCuts; ++index)
            if (index < p->cutCount) applyCut(p->cuts[index], &ray);
    }

    // These bounds also end a ray whose numbers have overflowed.
    ray.enter = laneClamp(ray.enter, 0.0f, 2 * view->halfDepth);
    ray.leave = laneClamp(ray.leave, 0.0f, 2 * view->halfDepth);
    return ray;
}

// Counting from just before the volume keeps t small and positive, however far away the eye is. This is the eye's t.
INLINE Float eyeAlong(const Parameters* p, WorldRay worldRay) {
    return laneDot(worldRay.origin, worldRay.direction) + p->view.halfDepth;
}

INLINE WorldRay movedAlong(WorldRay worldRay, Float steps) {
    const WorldRay moved = {plusScaled(worldRay.origin, worldRay.direction, steps), worldRay.direction};
    return moved;
}

INLINE Ray rayAlong(const Parameters* p, WorldRay worldRay, Int x, Int y) {
    const Float eye = eyeAlong(p, worldRay) + jitterOf(x, y);
    Ray ray = rayOn(p, movedAlong(worldRay, -eye), eye + p->view.nearest);
    ray.eye = eye;
    return ray;
}
