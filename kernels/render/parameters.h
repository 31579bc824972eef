// What the host tells the render kernels. Both sides compile this file, and every member is made of 4-byte scalars, so
// their layouts cannot differ.
#pragma once

#ifdef __cplusplus
namespace voxray::kernel {
#endif

enum {
    blockSide = 4,         // voxels
    maxBlockDistance = 31, // blocks
    distanceRun = 16,      // blocks that one work-item takes at once; rows of the distance map are padded to this
    // In a map for maximum projections, the marks above the distances count these parts of the range shown.
    maximumLevels = 222,
    spanLength = 4,     // samples
    maxCuts = 12,       // the faces of a crop box, and as many planes again
    maxSlots = 16,      // fields that one launch mixes
    packedChannels = 4, // the most that share an image
    paletteKnots = 257,
    gradientRows = 64, // of a transfer table with a second axis
    widestStrip = 16   // the most lanes of any tracer; rows that are worked on in strips are padded to this
};

// Of bricks; see bricks.h.
enum {
    brickApron = 3,      // voxels: one before and two after, for gradients
    tableAlignment = 64, // bytes
    // A pyramid level's table is a word for each brick, and then a byte for each brick for each of these requests.
    brickIsUsed = 0,
    brickIsNeeded = 1,
    wordsOfSuspendedRay = 6 // that a ray keeps while it is suspended
};

typedef struct {
    float x, y, z;
} Triple;

typedef struct {
    int x, y, z;
} Extent;

// Columns.
typedef struct {
    Triple x, y, z;
} Linear;

typedef struct {
    Linear axes;
    Triple origin;
} Affine;

// If a grid is in bricks, its blocks are those, and its strides are those within a slot.
typedef struct {
    int shift; // a brick's side is this power of two
    int slotVoxels;
    int apronVoxels; // in a slot, before the first of the brick itself
    int tableAt;     // in units of `tableAlignment`
    int count;       // with padding
    float blankSample;
} Bricks;

typedef struct {
    Extent size;
    Extent stride;   // in voxels; 0 along an axis of length 1, so that the neighbour there is the voxel itself
    Extent lastCell; // the last voxel that has a next neighbour, or 0
    Extent blocks;
    int paddedBlocksX;
    int sampleBytes;
    int signBits;       // flipping these makes a pair of signed voxels unsigned
    float lowestSample; // stands in for a gap in a gradient
    int component;      // of a pack of channels, from 1; 0 if the field is by itself
    Bricks bricks;
} Grid;

// A normalised value is a sample on the scale that the mode works in: value = (sample - origin) * scale.
typedef struct {
    float origin;
    float scale;
    float visibleAbove; // lower values add nothing to the picture
    float visibleBelow; // unless they are lower than this
    int lastEntry;      // of the transfer table, which normalised values index
    // From a gradient's length, as `Lighting` scales it, to the table's second axis; 0 if it has none.
    float rowsPerSlope;
} Normalisation;

typedef struct {
    int pictureWidth, pictureHeight;
    int left, top, width, height; // the part of the picture that the output holds
    int firstRow, endRow;         // what this launch draws of that part
    int firstColumn, endColumn;
} Region;

// World space is moved to the volume's centre and measured in steps, so floats suffice wherever the volume lies.
typedef struct {
    Affine worldFromView;
    Affine voxelFromWorld;
    float originSpread;    // orthographic: half the picture's height
    float directionSpread; // perspective: the tangent of half the field of view
    float nearest;         // how far ahead of the eye rays begin
    float halfDepth;       // a whole number of spans that reaches from the volume's centre past its corners
    float stepInWorld;     // in the volume's own unit
} View;

typedef struct {
    Linear viewFromGradient; // scaled so that gradients shorter than 1 are too weak to be surfaces
    float cutDepth;          // how many steps deep a cut face is lit as a face
    float batchLimit;        // samples that add less opacity than this to a pixel may share their light
    float midSpanLimit;      // the same, in the middle of a span
    int isOn;
    Triple key, halfwayToKey; // in view space
    float keyPower, skyPower; // 1 in the default rig
} Lighting;

// Two grids of cubic cells, in one array of bytes: how much of the sky reaches each point, along the world's axes, and
// after it how much of the key light, with z along its rays.
typedef struct {
    Affine skyCellFromVoxel;
    Linear liftFromNormal; // moves a point off its surface, which would otherwise shade itself
    Affine keyCellFromSkyCell;
    Extent skySize;
    int keySide;
    int rowLength, sliceLength;
    int hasSky, hasKey;
} LightVolumeLayout;

// Keeps the points, in voxel coordinates, at which dot(normal, point) + offset is positive.
typedef struct {
    Triple normal;
    float offset;
} Cut;

// All about one layer. The layers of a scene differ in their grids, but count the same t along a ray.
typedef struct {
    Grid grid;
    Normalisation normalisation;
    Region region;
    View view;
    Lighting lighting;
    LightVolumeLayout lightVolumes;
    Triple surfaceColour;
    float greyOffset, greyScale; // grey = offset + scale * normalised value; the palette colours it
    float hiddenFrom, hiddenTo;  // the greys between these are left out
    float coverOpacity;          // of labels drawn flat, or the factor that makes a cut face from a sample's opacity
    int skipsEmptySpace;
    int holdsLabels;
    int isNearest;  // voxels are blocks
    int colourSlot; // the first of three that hold red, green and blue, or the one of the layer that colours this; else
                    // 0
    int coloursAnother;            // in that slot
    Affine voxelFromColouredVoxel; // likewise
    int sharesGrid;                // with the layer before it, and so its ray
    int cutCount;
    Cut cuts[maxCuts];
} Parameters;

#ifdef __cplusplus
static_assert(sizeof(Parameters) == 205 * sizeof(float) && alignof(Parameters) == sizeof(float));
} // namespace voxray::kernel
#endif
