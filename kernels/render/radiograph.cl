// Line integrals through one field, along the rays of a projection matrix.

#include "render/pixels.h"
#include "render/sampling.h"
#include "render/traversal.h"

// Normalised values below `least` count as that.
INLINE Float traceIntegral(const Parameters* p, Voxels voxels, DistanceMap distanceMap, const Ray* ray, float least) {
    Float total = 0;
    for (Walk walk = startWalk(ray, 0.0f); ANY(walk.live); strideOn(&walk)) {
        if (!isAtSpan(p, voxels, distanceMap, ray, maxBlockDistance, &walk)) continue;
#pragma unroll
        for (int k = 0; k < spanLength; ++k) {
            const Float sample = sampleAt(&p->grid, voxels, pointAt(ray, clampedSample(&walk, ray, k)));
            total += walk.live && !isGap(sample)
                         ? laneMax(normalisedValue(&p->normalisation, sample), least) * coverageOf(&walk, ray, k)
                         : 0.0f;
        }
    }
    return total;
}

// A cone's rays differ in their directions, and parallel ones in their eyes.
kernel void radiograph(const Parameters parameters, Voxels voxels, DistanceMap distanceMap, const Affine eyeFromPixel,
                       const Linear directionFromPixel, float least, float scale, global float* restrict output) {
    const Parameters* p = &parameters;
    const int2 corner = packetCorner(&p->region);
    if (!hasPixels(&p->region, corner)) return;
    const Vec pixel =
        vec(TO_FLOAT(corner.x + LANE_NUMBERS % PACKET_WIDTH), TO_FLOAT(corner.y + LANE_NUMBERS / PACKET_WIDTH), 1.0f);
    const Vec ahead = mapDirection(directionFromPixel, pixel);
    const WorldRay worldRay = {mapPoint(eyeFromPixel, pixel), scaled(ahead, 1.0f / sqrt(laneDot(ahead, ahead)))};
    const Ray ray = rayAlong(p, worldRay, 0, 0); // one jitter for all, since noise would pass for the scanner's
    const IntLanes bits = {FLOAT_AS_BITS(traceIntegral(p, voxels, distanceMap, &ray, least) * scale)};
#pragma unroll
    for (int lane = 0; lane < LANES; ++lane) {
        const int x = corner.x + lane % PACKET_WIDTH, y = corner.y + lane / PACKET_WIDTH;
        if (x < p->region.width && y < p->region.endRow) output[y * p->region.width + x] = as_float(bits.lane[lane]);
    }
}
