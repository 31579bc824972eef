// Draws one layer into a region of a picture. The host specialises this source, and the other render kernels, by:
//
//   TRACE              the mode's function, from modes/
//   LANES_...          how many rays a work-item traces (lanes.h)
//   IN_IMAGES          the voxels are in an image, not a buffer (voxels.h)
//   SAMPLE_BYTES       of each sample in a buffer, if all layers agree (voxels.h)
//   IN_BRICKS          rays may have to wait for their voxels (bricks.h, ray_state.h)
//   HAS_GAPS           some samples are not finite (voxels.h)
//   HAS_LABELS         some layer is a label map (labels.h)
//   HAS_GRADIENT_AXIS  opacity follows the gradient (spans.h)
//   HAS_LIGHT_VOLUMES  shadows and occlusion are looked up (light_volumes.h)
//   MANY_LAYERS        the launch has several fields (layer_set.h)
//   IS_UNROLLED        rays follow a surface's normals (pixels.h)

#include "render/layer_set.h"
#include "render/modes/composite.h"
#include "render/modes/first_label.h"
#include "render/modes/isosurface.h"
#include "render/modes/projections.h"

kernel void raycast(LAYER_ARGUMENTS, Voxels lightVolumes, global int2* restrict colours,
                    global int* restrict depths SUSPENDED_ARGUMENTS
#ifdef IS_UNROLLED
                    ,
                    global const float* restrict surface
#endif
) {
    TAKE_LAYERS;
    if (!hasPixels(&p->region) || isOver(THE_SUSPENDED)) return;
#ifdef IS_UNROLLED
    const Ray ray = packetRayAcross(p, surface);
#else
    const Ray ray = packetRay(p);
#endif
    RayState state = loadRayState(THE_SUSPENDED, startWalk(&ray));
    awaitEntry(p, voxels, distanceMap, &ray, &state);
    const Sum sum = TRACE(p, voxels, table, distanceMap, palette, lightVolumes, &ray, &state);
    storePacket(p, &ray, sum, storeRayState(THE_SUSPENDED, &state), colours, depths);
}
