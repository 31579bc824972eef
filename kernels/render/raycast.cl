// Draws layers into a region of a picture. The host specialises this source, and the other render kernels, by:
//
//   TRACE              the mode's function, from modes/
//   LANES_...          how many rays a work-item traces (lanes.h)
//   IN_IMAGES          the voxels are in an image, not a buffer (voxels.h)
//   SAMPLE_BYTES       of each sample in a buffer, if all layers agree (voxels.h)
//   IN_BRICKS          rays may have to wait for their voxels (bricks.h, ray_state.h)
//   HAS_GAPS           some samples are not finite (voxels.h)
//   HAS_LABELS         some layer is a label map (labels.h)
//   HAS_GRADIENT_AXIS  opacity follows the gradient (materials.h)
//   HAS_LIGHT_VOLUMES  shadows and occlusion are looked up (light_volumes.h)
//   MANY_LAYERS        the launch has several fields (layer_set.h)
//   PACK_COMPONENTS    some share an image (layer_set.h)
//   HAS_COLOURS        some are an RGB layer's channels, or colour a layer (own_colour.h)
//   HAS_LIMITS         rays are drawn between the surfaces of geometry (geometry/limits.h)
//   IS_UNROLLED        rays follow a surface's normals (pixels.h)

#include "render/geometry/limits.h"
#include "render/layer_set.h"
#include "render/modes/composite.h"
#include "render/modes/first_label.h"
#include "render/modes/isosurface.h"
#include "render/modes/pack_projections.h"
#include "render/modes/projections.h"

COMPILED_ONCE void castPacket(LAYERS, Voxels lightVolumes, int2 corner, Limits limits, SUSPENDED,
                              global const float* surface, global int2* restrict colours, global int* restrict depths) {
    OPEN_LAYER(0);
    Ray rays[MOST_LAYERS];
    FOR_LAYERS(layer) {
        OPEN_LAYER(layer);
#ifdef IS_UNROLLED
        rays[layer] = packetRayAcross(p, corner, surface);
#else
        rays[layer] = SHARES_GRID(layer) ? rays[layer - 1] : packetRay(p, corner);
        if (!SHARES_GRID(layer)) applyLimits(p, limits, corner, &rays[layer]);
#endif
    }
    const Ray whole = rayThroughAll(THE_LAYERS, rays);
    RayState state = loadRayState(THE_SUSPENDED, &whole);
#ifndef MANY_LAYERS
    awaitEntry(p, voxels, distanceMap, &whole, &state);
#endif
    const Sum sum = TRACE(THE_LAYERS, lightVolumes, rays, &state);
    storePacket(p, corner, &whole, sum, storeRayState(THE_SUSPENDED, &state), colours, depths);
}

kernel void raycast(LAYER_ARGUMENTS, Voxels lightVolumes, global int2* restrict colours,
                    global int* restrict depths LIMIT_ARGUMENTS SUSPENDED_ARGUMENTS
#ifdef IS_UNROLLED
                    ,
                    global const float* restrict surface
#endif
) {
#ifndef IS_UNROLLED
    global const float* surface = 0;
#endif
    TAKE_LAYERS;
    const int2 corner = packetCorner(&p->region);
    if (!hasPixels(&p->region, corner) || isOver(SUSPENDED_AT(corner))) return;
    castPacket(THE_LAYERS, lightVolumes, corner, THE_LIMITS, SUSPENDED_AT(corner), surface, colours, depths);
}
