// Draws one layer into a region of a picture. The host names the mode's function in TRACE. lanes.h, voxels.h and
// spans.h ask for the other defines.

#include "render/layer_set.h"
#include "render/modes/composite.h"
#include "render/modes/first_label.h"
#include "render/modes/isosurface.h"
#include "render/modes/projections.h"

kernel void raycast(LAYER_ARGUMENTS, Voxels shade, global int2* restrict colours,
                    global int* restrict depths HALT_ARGUMENTS
#ifdef IS_UNROLLED
                    ,
                    global const float* restrict surface
#endif
) {
    TAKE_LAYERS;
    if (!hasPixels(&p->region) || isOver(THE_HALT)) return;
#ifdef IS_UNROLLED
    const Ray ray = packetRayAcross(p, surface);
#else
    const Ray ray = packetRay(p);
#endif
    Trip trip = tripFrom(THE_HALT, startWalk(&ray));
    awaitEntry(p, voxels, clearance, &ray, &trip);
    const Sum sum = TRACE(p, voxels, table, clearance, palette, shade, &ray, &trip);
    storePacket(p, &ray, sum, endTrip(THE_HALT, &trip), colours, depths);
}
