// Finds and lights the surfaces of geometry that each pixel sees. The volumes are then drawn in the intervals between
// them (limits.h). The parameters' grid has the world's own coordinates.
//
//   IS_SLICE           the pixels lie in a plane, and show where geometry crosses that
//   HAS_LIGHT_VOLUMES  as in raycast.cl

#include "render/geometry/surface.h"
#include "render/pixels.h"
#include "render/shading.h"

INLINE void storeSurfaces(const Region* region, int2 corner, int plane, Sum sum, Float limit,
                          global StoredSurface* surfaces) {
    const PackedColours packed = packedColours(sum.colour, laneSaturate(sum.alpha));
    const IntLanes limits = {FLOAT_AS_BITS(limit)},
                   depths = {FLOAT_AS_BITS(sum.alpha > 0.0f ? meanDepth(sum) : INFINITY)};
#pragma unroll 1
    for (int lane = 0; lane < LANES; ++lane) {
        const int x = corner.x + lane % PACKET_WIDTH, y = corner.y + lane / PACKET_WIDTH;
        if (x >= region->width || y >= region->endRow) continue;
        ((global int4*)surfaces)[((long)plane * region->height + y) * region->width + x] =
            (int4)(packedColourIn(&packed, lane), depths.lane[lane], limits.lane[lane]);
    }
}

#ifdef IS_SLICE
// A cross of two short rays in the plane is a pen whose width does not depend on the surface's slant.
INLINE Sum contourAt(const Parameters* p, const Shapes* shapes, WorldRay fromEye, float planeDepth, float penRadius) {
    GeometryQuery query = {{movedAlong(fromEye, planeDepth).origin}, -penRadius, penRadius, .fillsCapsules = true};
    Sum sum = emptySum();
#pragma unroll 1
    for (int arm = 0; arm < 2; ++arm) {
        query.ray.direction = vecOf(arm == 0 ? p->view.worldFromView.axes.x : p->view.worldFromView.axes.y);
        const Surface surface = surfaceAt(shapes, query.ray, firstHitOf(shapes, &query));
        sum = over(sum, sumOf(surface.colour, oneIf(surface.opacity > 0.0f), planeDepth * p->view.stepInWorld));
    }
    return sum;
}
#endif

// The last of `planes` surfaces stands for all that are left, and lies where the first opaque one does.
COMPILED_ONCE void traceSurfacesOfPacket(const Parameters* p, const Shapes* shapes, Voxels lightVolumes, int2 corner,
                                         int planes, float planeDepth, float penRadius,
                                         global StoredSurface* surfaces) {
    const WorldRay fromEye = cameraRay(p, p->region.left + corner.x + LANE_NUMBERS % PACKET_WIDTH,
                                       p->region.top + corner.y + LANE_NUMBERS / PACKET_WIDTH);
#ifdef IS_SLICE
    storeSurfaces(&p->region, corner, 0, contourAt(p, shapes, fromEye, planeDepth, penRadius), INFINITY, surfaces);
#else
    const Float eye = eyeAlong(p, fromEye);
    GeometryQuery query = {movedAlong(fromEye, -eye), laneMax(eye + p->view.nearest, -1e7f), 1e7f};
    Sum rest = emptySum();
    Float limit = INFINITY, unhidden = 1;
    Int live = -1;
    for (int count = 0; count < planes - 1 || (count < mostHits && ANY(live)); ++count) {
        Sum sum = emptySum();
        Float depth = limit;
        if (ANY(live)) {
            const Hit hit = firstHitOf(shapes, &query);
            const Int isMet = hit.t < INFINITY;
            const Float t = isMet ? hit.t : 0.0f;
            const Surface surface = surfaceAt(shapes, query.ray, hit);
            Light light = {1.0f, 0.0f};
            if (p->lighting.isOn && ANY(isMet))
                light =
                    lightOn(p, lightVolumes, movedAlong(query.ray, t).origin, normalInView(&p->view, surface.normal));
            sum = sumOf(lit(surface.colour, 1.0f, light), surface.opacity, (t - eye) * p->view.stepInWorld);
            depth = isMet ? (t - eye) * p->view.stepInWorld : limit;
            unhidden *= 1.0f - surface.opacity;
            live = isMet && unhidden > 0.002f;
            limit = isMet && !live ? depth : limit;
            query.near = live ? justPast(t) : INFINITY;
        }
        if (count < planes - 1) {
            storeSurfaces(&p->region, corner, count, sum, depth, surfaces);
        } else {
            rest = over(rest, sum);
        }
    }
    storeSurfaces(&p->region, corner, planes - 1, rest, limit, surfaces);
#endif
}

// `planeDepth`, from the eye, and `penRadius` are of a slice, and in steps.
kernel void traceSurfaces(const Parameters parameters, SHAPE_ARGUMENTS, Voxels lightVolumes, const int planes,
                          const float planeDepth, const float penRadius, global StoredSurface* restrict surfaces) {
    const int2 corner = packetCorner(&parameters.region);
    if (!hasPixels(&parameters.region, corner)) return;
    const Shapes shapes = THE_SHAPES;
    traceSurfacesOfPacket(&parameters, &shapes, lightVolumes, corner, planes, planeDepth, penRadius, surfaces);
}
