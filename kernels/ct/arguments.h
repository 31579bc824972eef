// What the host tells the kernels of CT. Both sides compile this file; all members are 4-byte scalars.
#pragma once

#ifdef __cplusplus
namespace voxray::kernel {
#endif

enum {
    viewsPerBatch = 16,
    rowAlignment = 16,  // so that no vector straddles two rows
    singleLaneRun = 8,  // voxels that a work-item without lanes backprojects into
    voxelsPerRun = 640, // and one with lanes
    singleLaneBand = 8, // rows of rays that neighbouring work-items without lanes take
    raysPerRun = 640,   // and that one with lanes takes
    hardeningTerms = 4,
    inpaintingReach = 4 // in pixels
};

// How often a line through the object is measured.
enum { coversTwice, coversShortArc, coversDisplaced, coversOnce };

// Three rows of four. Mesa 22 gets the size of a nested array wrong.
typedef struct {
    float at[12];
} Map;

// A box of a lattice, and where its elements lie in an array.
typedef struct {
    int origin[3];
    int size[3];
    int stride[3];
} Layout;

// Voxels that are worked on. Their axes a, b and c are a grid's, with c nearest to the rotation axis.
typedef struct {
    Layout layout;
    int first[3], end[3];          // of its own voxels, counted in the layout; the rest is a border of zeros
    int firstColumn, columnStride; // where the layout's columns along c are in the grid's table
} Slab;

// Pictures that are sampled bilinearly: views, or the planes of a slab. Samples are clamped to them.
typedef struct {
    int width, height; // along u and v
    int strideU, strideV, stride;
    float firstRow; // if they are a band of taller ones. It is taken off last, so that samples round as in those.
} Planes;

// For a pixel (u, v, 0): a point on its ray, and the ray's direction, in voxels.
typedef struct {
    Map through, direction;
    float source; // where the rays begin, as a multiple of the direction
} ViewRays;

// Some rows of the detector, as they are read. Its u runs across the rotation axis, and its v along it.
typedef struct {
    int width, height; // as stored
    int isTransposed;
    float slope, intercept;
    int isCounts;
    float hardening[hardeningTerms]; // of p, p^2 and so on
} Detector;

// The detector with margins around it, as it is filtered.
typedef struct {
    int columns, rows; // of the detector
    int left, top;     // of the detector within it
    int width, height;
    int fftLength;
    int isParallel;
    int coverage;
    float overlap;        // of a displaced detector: how far it reaches to its short side, signed towards its long one
    float overscan;       // of a short arc: half of what it has beyond half a turn
    int repeatsOuterRows; // as suits an object that goes on; else there are zeros beyond them
} PaddedDetector;

typedef struct {
    Map rayFromPixel; // to: towards the axis, across it, and along it; of parallel rays, only where they cross
    float scale;
    float angle; // from the start of the arc
    float shear; // rows for each column, on a detector that is rolled
} ViewWeights;

// A cylinder with a cone at each end, such as the voxels that every view sees.
typedef struct {
    Map orbitFromVoxel; // in millimetres
    float radius;
    float bottom, top;           // on the axis
    float bottomSlope, topSlope; // by which those close in, away from it
} FieldOfView;

#ifdef __cplusplus
} // namespace voxray::kernel
#endif
