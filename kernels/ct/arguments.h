// What the host tells the kernels of a reconstruction. Both sides compile this file; all members are 4-byte scalars.
#pragma once

#ifdef __cplusplus
namespace voxray::kernel {
#endif

enum {
    viewsPerLaunch = 16,
    singleLaneRun = 4, // voxels that a work-item without lanes takes
    hardeningTerms = 4
};

// How often a line through the object is measured.
enum { coversTwice, coversShortArc, coversDisplaced, coversOnce };

// Three rows of four. Mesa 22 gets the size of a nested array wrong.
typedef struct {
    float at[12];
} Map;

typedef struct {
    int width, height; // as stored
    float slope, intercept;
    int isCounts;
    int hasRings;
    float hardening[hardeningTerms]; // of p, p^2 and so on
} Detector;

// The detector with margins around it, as it is filtered: its rows run across the rotation axis.
typedef struct {
    int isTransposed;
    int left, top; // of the detector within it
    int width, height;
    int fftLength;
    int isParallel;
    int coverage;
    float overlap;  // of a displaced detector: how far it reaches to its short side, signed towards its long one
    float overscan; // of a short arc: half of what it has beyond half a turn
} PaddedDetector;

typedef struct {
    Map rayFromPixel; // to: towards the axis, across it, and along it; of parallel rays, only where they cross
    float scale;
    float angle; // from the start of the arc
    float shear; // rows for each column, on a detector that is rolled
} ViewWeights;

// The voxels that every view sees: a cylinder with a cone at each end.
typedef struct {
    Map orbitFromVoxel;
    float radius;
    float bottom, top;           // on the axis
    float bottomSlope, topSlope; // by which those close in, away from it
} FieldOfView;

typedef struct {
    Map pixelFromVoxel[viewsPerLaunch];
    int count;
} Batch;

#ifdef __cplusplus
} // namespace voxray::kernel
#endif
