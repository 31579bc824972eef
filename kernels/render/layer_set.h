// The layers of a launch, so that one source serves a single layer and several. OpenCL 1.2 has no arrays of images, and
// no struct may hold one. So a single layer is passed part by part, and several are all in buffers.
//
// A kernel declares LAYER_ARGUMENTS and begins with TAKE_LAYERS, which names the first layer's parameters `p`. A
// function declares LAYERS and is handed THE_LAYERS. OPEN_LAYER names the parts of one: p, voxels, table, distanceMap
// and palette.
#pragma once

#include "render/spans.h"

#ifdef MANY_LAYERS

typedef struct {
    global VoxelByte* voxels;
    global const int* table;
    global const uchar* distanceMap;
} Slot;

// The first `count` slots are layers. Those after them hold the colours of RGB layers.
typedef struct {
    int count;
    global const Parameters* parameters;
    global const float* palettes;
    Slot slots[maxSlots];
} LayerSet;

#define EACH_SLOT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define AS_ARGUMENTS(n) , global VoxelByte *voxels##n, global const int *table##n, global const uchar *distanceMap##n
#define AS_SLOT(n) {voxels##n, table##n, distanceMap##n},

#define LAYER_ARGUMENTS const int count, global const Parameters *all, Palette palettes EACH_SLOT(AS_ARGUMENTS)
#define TAKE_LAYERS                                                                                                    \
    const LayerSet layerSet = {count, all, palettes, {EACH_SLOT(AS_SLOT)}}, *layers = &layerSet;                       \
    const Parameters parameters = all[0], *p = &parameters
#define LAYERS const LayerSet* layers
#define THE_LAYERS layers
#define MOST_LAYERS maxSlots
#define LAYER_COUNT layers->count
#define OPEN_LAYER(n)                                                                                                  \
    const Parameters parameters = layers->parameters[n], *p = &parameters;                                             \
    global VoxelByte* voxels = layers->slots[n].voxels;                                                                \
    global const uchar* distanceMap = layers->slots[n].distanceMap;                                                    \
    global const int* table = layers->slots[n].table;                                                                  \
    global const float* palette = layers->palettes + (n)*3 * paletteKnots

// An RGB layer's stored colour, and any other's `fromTable`.
INLINE Vec ownColourAt(LAYERS, int layer, Vec point, Vec fromTable) {
    const int first = layers->parameters[layer].colourSlot;
    if (first == 0) return fromTable;
    Float parts[3];
    for (int channel = 0; channel < 3; ++channel) {
        OPEN_LAYER(first + channel);
        parts[channel] = laneSaturate(normalisedValue(&p->normalisation, sampleAt(&p->grid, voxels, point)));
    }
    return vec(parts[0], parts[1], parts[2]);
}

#ifdef IN_BRICKS
// As `requestBricks`, for a layer and its colours, which have the same bricks.
INLINE Int requestBricksInLayer(LAYERS, int layer, BrickBox box, int request, Int asks) {
    const int first = layers->parameters[layer].colourSlot;
    Int lacks = 0;
    for (int part = 0; part < (first == 0 ? 1 : 4); ++part) {
        OPEN_LAYER(part == 0 ? layer : first + part - 1);
        const Int lacksHere = requestBricks(&p->grid, voxels, layers->slots[layer].distanceMap, box, request, asks);
        lacks = lacks || lacksHere;
    }
    return lacks;
}
#endif

#else

#define LAYER_ARGUMENTS                                                                                                \
    const Parameters parameters, Voxels voxels, Table table, DistanceMap distanceMap, Palette palette
#define TAKE_LAYERS const Parameters* p = &parameters
#define LAYERS const Parameters *p, Voxels voxels, Table table, DistanceMap distanceMap, Palette palette
#define THE_LAYERS p, voxels, table, distanceMap, palette
#define MOST_LAYERS 1
#define LAYER_COUNT 1
#define OPEN_LAYER(n)

INLINE Vec ownColourAt(LAYERS, int layer, Vec point, Vec fromTable) {
    return fromTable;
}

#ifdef IN_BRICKS
INLINE Int requestBricksInLayer(LAYERS, int layer, BrickBox box, int request, Int asks) {
    return requestBricks(&p->grid, voxels, distanceMap, box, request, asks);
}
#endif

#endif
