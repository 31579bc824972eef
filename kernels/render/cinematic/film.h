// The sums that a picture is made from, and the pixels that a work-item adds to them.
#pragma once

#include "render/cinematic/parameters.h"
#include "render/cinematic/sequence.h"
#include "render/elementary.h"
#include "render/ray.h"

typedef struct {
    Int x, y; // within the picture
    Int at;   // within a plane
    Int isInside;
} Pixels;

INLINE int tileOfItem(const Batch* batch, int item) {
    return batch->firstTile + item / (tileSide * tileSide / LANES);
}

#ifdef IN_BRICKS
INLINE int suspendedIndexOfItem(const Batch* batch, int item) {
    const int itemsPerTile = tileSide * tileSide / LANES;
    return tileOfItem(batch, item) % mostSuspendedTiles * itemsPerTile + item % itemsPerTile;
}
#define SUSPENDED_ARGUMENTS_OF(Type) , const int isResumed, global Type *restrict suspended
#define PASSED_SUSPENDED , isResumed, suspended
#else
#define SUSPENDED_ARGUMENTS_OF(Type)
#define PASSED_SUSPENDED
#endif

INLINE Pixels pixelsOfItem(const FilmLayout* film, const Batch* batch, int item) {
    const int tile = tileOfItem(batch, item), tilesAcross = film->rowLength / tileSide,
              packetsAcross = tileSide / PACKET_WIDTH;
    const int packet = item % (tileSide * tileSide / LANES);
    const Int x = tile % tilesAcross * tileSide + packet % packetsAcross * PACKET_WIDTH + LANE_NUMBERS % PACKET_WIDTH;
    const Int y = tile / tilesAcross * tileSide + packet / packetsAcross * PACKET_HEIGHT + LANE_NUMBERS / PACKET_WIDTH;
    const Pixels pixels = {film->left + x, film->top + y, y * film->rowLength + x + (int)widestStrip,
                           x < film->width && y < film->height};
    return pixels;
}

// Samples are added to the sums so far one by one, so the result does not depend on how they were split into batches.
INLINE Float sumSoFar(const FilmLayout* film, const Batch* batch, global const float* planes, int plane,
                      const Pixels* pixels) {
    return batch->firstSample == 0 ? 0.0f
                                   : BITS_AS_FLOAT(GATHER_WORDS(planes + (long)plane * film->planeLength, pixels->at));
}

INLINE Vec sumsSoFar(const FilmLayout* film, const Batch* batch, global const float* planes, int first,
                     const Pixels* pixels) {
    return vec(sumSoFar(film, batch, planes, first, pixels), sumSoFar(film, batch, planes, first + 1, pixels),
               sumSoFar(film, batch, planes, first + 2, pixels));
}

INLINE void storeSum(const FilmLayout* film, global float* planes, int plane, const Pixels* pixels, Float sum) {
    const IntLanes at = {pixels->at}, bits = {FLOAT_AS_BITS(sum)};
    for (int lane = 0; lane < LANES; ++lane)
        planes[(long)plane * film->planeLength + at.lane[lane]] = as_float(bits.lane[lane]);
}

INLINE void storeSums(const FilmLayout* film, global float* planes, int first, const Pixels* pixels, Vec sums) {
    storeSum(film, planes, first, pixels, sums.x);
    storeSum(film, planes, first + 1, pixels, sums.y);
    storeSum(film, planes, first + 2, pixels, sums.z);
}

// What the sequence's pairs of dimensions are used for. Each bounce has its own of the last four.
enum { withinPixel, onLens, forFlight, forLight, forShadow, forScattering, usesPerBounce = 4 };

INLINE Float depthAlongAxis(const Parameters* p, Vec point) {
    return -laneDot(point, vecOf(p->view.worldFromView.axes.z));
}

// A sample's ray from the camera. `first` is set to the t at which it begins.
INLINE WorldRay cameraRayOfSample(const Parameters* p, Lens lens, const Pixels* pixels, Sequence sequence,
                                  Float* first) {
    const Sample2D within = sample2D(sequence, (int)withinPixel);
    Vec tilt = vecZero();
    if (lens.spread > 0.0f) {
        const Sample2D u = sample2D(sequence, (int)onLens);
        tilt = scaled(onCircle(u.y), laneSqrt(u.x) * lens.spread);
    }
    const Float toFocus = lens.focusDepth - depthAlongAxis(p, vecOf(p->view.worldFromView.origin));
    const WorldRay worldRay = worldRayThroughLens(p, TO_FLOAT(pixels->x) + within.x, TO_FLOAT(pixels->y) + within.y,
                                                  scaled(tilt, -toFocus), tilt);
    const Float eye = eyeAlong(p, worldRay);
    *first = laneClamp(eye + p->view.nearest, 0.0f, 2 * p->view.halfDepth);
    return movedAlong(worldRay, -eye);
}
