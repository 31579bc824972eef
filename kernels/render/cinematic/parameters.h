// What the host tells the path tracer and the denoiser. Lengths and directions are in world space, as `View` has it.
#pragma once

#ifdef __cplusplus
#include <kernels/render/parameters.h>
namespace voxray::kernel {
#else
#include "render/parameters.h"
#endif

enum {
    tileSide = 8, // pixels
    lightCount = 2,
    mostBounces = 16,
    // With bricks: what a pixel keeps while it is suspended, and how many tiles can do so at once.
    wordsOfSuspendedPath = 44,
    mostSuspendedTiles = 8192,

    // A map of majorants is a distance map whose zeros are replaced by marks from `firstMajorant` up. Adding the
    // bias to such a mark gives the top 12 bits of a float: a bound on the optical depth of a step in that block.
    firstMajorant = maxBlockDistance + 1,
    majorantBias = 773,
    majorantShift = 20,
    deepestStep = 3,   // the float of mark 255; a voxel so dense passes a quarter of a percent
    majorantBins = 256 // of table entries, for finding a block's mark
};

// The planes of a film, each a sum over a pixel's samples.
enum {
    // Of paths. The second is the square of each one's luminance, and the third counts those that collided.
    lightPlane = 0,
    squaresPlane = 3,
    hitsPlane = 4,
    normalPlane = 5,
    // Of guides, premultiplied.
    colourPlane = 8,
    alphaPlane = 11,
    depthPlane = 12,
    filmPlanes = 13,

    // The denoiser keeps the guides' means in planes of the same numbers, and these beside them.
    normalVariancePlane = hitsPlane,
    // What it filters, after the light.
    variancePlane = 3,
    weightPlane = 4,
    estimatePlanes = 5,

    guideBlurReach = 2, // pixels
    filterReach = 2     // taps to each side
};

// Planes of floats, after a margin of `widestStrip`. Rows are padded to whole strips, and planes to whole tiles.
typedef struct {
    int left, top, width, height; // within the picture
    int rowLength, planeLength;
} FilmLayout;

// A disc of light, far away.
typedef struct {
    Triple direction;
    Triple radiance;
    float height; // of the cap that it covers on the unit sphere
} DistantLight;

// Depths are along the camera's axis, from the volume's centre.
typedef struct {
    float spread; // the tangent of half the angle that the lens fills, seen from the plane in focus
    float focusDepth;
} Lens;

typedef struct {
    DistantLight lights[lightCount];
    Triple up, sky, ground;
    float gloss;
    float stepsPerFeature; // the least that a picture of the whole can show
    Lens lens;
} PathSettings;

// The work of one launch.
typedef struct {
    int firstTile, endTile;
    int firstSample, endSample;
} Batch;

typedef struct {
    int paths, guides; // samples a pixel
    float stepsPerPixel;
    Lens lens;
} FilmSampling;

// From a film to a frame.
typedef struct {
    int left, top, width, height; // the frame, within the film
    float gain;
    int isFilmic;
    float previewShare;
} ToneMapping;

#ifdef __cplusplus
} // namespace voxray::kernel
#endif
