// Which pixels a work-item draws, and how they are stored.
#pragma once

#include "render/compositing.h"
#include "render/ray.h"

// The top left pixel of this work-item's packet, within the region.
INLINE int2 packetCorner(const Region* region) {
    return (int2)(region->firstColumn + get_global_id(0) * PACKET_WIDTH,
                  region->firstRow + get_global_id(1) * PACKET_HEIGHT);
}

INLINE bool hasPixels(const Region* region, int2 corner) {
    return corner.x < region->endColumn && corner.y < region->endRow;
}

INLINE Ray packetRay(const Parameters* p, int2 corner) {
    const Int x = p->region.left + corner.x + LANE_NUMBERS % PACKET_WIDTH;
    const Int y = p->region.top + corner.y + LANE_NUMBERS / PACKET_WIDTH;
    return rayAlong(p, cameraRay(p, x, y), x, y);
}

// `surface` holds a point and a normal for each pixel of the region. A ray follows the normal, from `nearest`, which is
// behind the surface, to as far before it.
INLINE Ray packetRayAcross(const Parameters* p, int2 corner, global const float* surface) {
    const Int x = corner.x + LANE_NUMBERS % PACKET_WIDTH, y = corner.y + LANE_NUMBERS / PACKET_WIDTH;
    const Int at = x < p->region.width && y < p->region.height ? 6 * (y * p->region.width + x) : 0;
    Float numbers[6];
#pragma unroll
    for (int index = 0; index < 6; ++index) numbers[index] = BITS_AS_FLOAT(GATHER_WORDS(surface + index, at));
    const Int isOnSurface = numbers[0] == numbers[0];
    const WorldRay worldRay = {vecSelect(isOnSurface, vec(numbers[0], numbers[1], numbers[2]), vecZero()),
                               vec(numbers[3], numbers[4], numbers[5])};
    Ray ray = rayAlong(p, worldRay, p->region.left + x, p->region.top + y);
    ray.leave = isOnSurface ? laneMin(ray.leave, ray.eye - p->view.nearest) : 0.0f;
    return ray;
}

INLINE Int packedFractions(Float low, Float high) {
    return TO_INT(low * 65535.0f + 0.5f) | TO_INT(high * 65535.0f + 0.5f) << 16;
}

// A colour is four 16-bit fractions, premultiplied.
typedef struct {
    IntLanes redGreen, blueAlpha;
} PackedColours;

INLINE PackedColours packedColours(Vec colour, Float alpha) {
    const PackedColours packed = {{packedFractions(laneClamp(colour.x, 0.0f, alpha), laneClamp(colour.y, 0.0f, alpha))},
                                  {packedFractions(laneClamp(colour.z, 0.0f, alpha), alpha)}};
    return packed;
}

INLINE int2 packedColourIn(const PackedColours* packed, int lane) {
    return (int2)(packed->redGreen.lane[lane], packed->blueAlpha.lane[lane]);
}

// Packed, since it may begin anywhere.
typedef struct __attribute__((packed, aligned(sizeof(int)))) {
    int4 all;
} PacketRow;

// A depth is the distance from the eye, or infinity.
INLINE void storePacket(const Parameters* p, int2 corner, const Ray* ray, Sum sum, Int isDone,
                        global int2* restrict colours, global int* restrict depths) {
    const Region region = p->region;
    const Float alpha = laneSaturate(sum.alpha);
    const Float depth = alpha > 0.0f ? (meanDepth(sum) - ray->eye) * p->view.stepInWorld : INFINITY;
    const PackedColours packed = packedColours(sum.colour, alpha);
    const IntLanes depthBits = {FLOAT_AS_BITS(depth)}, done = {isDone};
#if LANES > 1
    if (corner.x + PACKET_WIDTH <= region.width && corner.y + PACKET_HEIGHT <= region.endRow && !ANY(!isDone)) {
#pragma unroll
        for (int row = 0; row < PACKET_HEIGHT; ++row) {
            const int at = (corner.y + row) * region.width + corner.x;
            const int4 low = packed.redGreen.rows[row], high = packed.blueAlpha.rows[row];
            ((global PacketRow*)(colours + at))[0].all = (int4)(low.x, high.x, low.y, high.y);
            ((global PacketRow*)(colours + at))[1].all = (int4)(low.z, high.z, low.w, high.w);
            ((global PacketRow*)(depths + at))->all = depthBits.rows[row];
        }
        return;
    }
#endif
#pragma unroll 1
    for (int lane = 0; lane < LANES; ++lane) {
        const int x = corner.x + lane % PACKET_WIDTH, y = corner.y + lane / PACKET_WIDTH;
        if (x >= region.width || y >= region.endRow || !done.lane[lane]) continue;
        colours[y * region.width + x] = packedColourIn(&packed, lane);
        depths[y * region.width + x] = depthBits.lane[lane];
    }
}
