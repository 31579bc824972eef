// The layers of a launch, so that one source serves a single layer and several.
//
// A kernel declares LAYER_ARGUMENTS and begins with TAKE_LAYERS, which names the first layer's parameters `p`. A
// function declares LAYERS and is handed THE_LAYERS. FOR_LAYERS is a loop over them, in which OPEN_LAYER names the
// parts of one: p, table, distanceMap and palette.
//
// OpenCL 1.2 has no arrays of images, and no variable may hold one. So work on voxels is a macro of the layer's number,
// which may use VOXELS_OF that, and EACH_LAYER repeats it. With images, the host spells the layers out, and all that
// belongs to them stays in registers. With buffers it is a loop, and one program serves any number.
#pragma once

#include "render/materials.h"

// A hexadecimal digit for each slot. The layers of a pack are consecutive, and the first walks for all.
#ifdef PACK_COMPONENTS
#define COMPONENT_OF(n) (int)(PACK_COMPONENTS >> 4 * (n)&15)
#else
#define COMPONENT_OF(n) 0
#endif

#ifdef MANY_LAYERS

#ifdef IN_IMAGES
// The host defines EACH_LAYER, EACH_SLOT, LAYER_COUNT, SLOT_COUNT, and SHARED_GRIDS and LABEL_SLOTS, with a bit for
// each. With PARAMETERS_BY_VALUE, each slot has its parameters as an argument, and `all` is not read.
#define MOST_LAYERS LAYER_COUNT
#define FOR_LAYERS(layer) _Pragma("unroll") for (int layer = 0; layer < LAYER_COUNT; ++layer)
#define SHARES_GRID(layer) (SHARED_GRIDS >> (layer)&1)
#define HOLDS_LABELS(n) (LABEL_SLOTS >> (n)&1)
#define VOXELS_OF(n) voxels##n
#define DECLARED_IMAGE(n) , Voxels voxels##n
#define PASSED_IMAGE(n) , voxels##n
#define LAYERS const LayerSet* layers EACH_SLOT(DECLARED_IMAGE)
#define THE_LAYERS layers EACH_SLOT(PASSED_IMAGE)
#ifdef PARAMETERS_BY_VALUE
#define AS_ARGUMENTS(n) , Voxels voxels##n, Table table##n, DistanceMap distanceMap##n, const Parameters parameters##n
#define AS_SLOT(n) {table##n, distanceMap##n, &parameters##n},
#else
#define AS_ARGUMENTS(n) , Voxels voxels##n, Table table##n, DistanceMap distanceMap##n
#define AS_SLOT(n) {table##n, distanceMap##n},
#endif
#else
#define EACH_SLOT(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define SLOT_COUNT maxSlots
#define LAYER_COUNT layers->count
#define MOST_LAYERS maxSlots
#define FOR_LAYERS(layer) for (int layer = 0; layer < LAYER_COUNT; ++layer)
#define EACH_LAYER(X) FOR_LAYERS(each) X(each)
#define SHARES_GRID(layer) layers->parameters[layer].sharesGrid
#define HOLDS_LABELS(n) layers->parameters[n].holdsLabels
#define VOXELS_OF(n) layers->slots[n].voxels
#define LAYERS const LayerSet* layers
#define THE_LAYERS layers
#define AS_ARGUMENTS(n) , global VoxelByte *voxels##n, global const int *table##n, global const uchar *distanceMap##n
#define AS_SLOT(n) {table##n, distanceMap##n, voxels##n},
#endif

typedef struct {
    global const int* table;
    global const uchar* distanceMap;
#ifndef IN_IMAGES
    global VoxelByte* voxels;
#endif
#ifdef PARAMETERS_BY_VALUE
    const Parameters* parameters;
#endif
} Slot;

// The first `count` slots are layers. Those after them hold the colours of RGB layers.
typedef struct {
    int count;
    constant Parameters* parameters;
    global const float* palettes;
    Slot slots[SLOT_COUNT];
} LayerSet;

// A GPU reads a kernel's own arguments for free, where those in a buffer take registers.
#ifdef PARAMETERS_BY_VALUE
#define PARAMETERS_OF(n) (*layers->slots[n].parameters)
#else
#define PARAMETERS_OF(n) layers->parameters[n]
#endif

#define LAYER_ARGUMENTS const int count, constant Parameters *all, Palette palettes EACH_SLOT(AS_ARGUMENTS)
#define TAKE_LAYERS                                                                                                    \
    const LayerSet layerSet = {count, all, palettes, {EACH_SLOT(AS_SLOT)}}, *layers = &layerSet;                       \
    const Parameters parameters = PARAMETERS_OF(0), *p = &parameters
#define OPEN_LAYER(n)                                                                                                  \
    Parameters parameters = PARAMETERS_OF(n);                                                                          \
    parameters.holdsLabels = HOLDS_LABELS(n);                                                                          \
    parameters.grid.component = COMPONENT_OF(n);                                                                       \
    const Parameters* p = &parameters;                                                                                 \
    global const uchar* distanceMap = layers->slots[n].distanceMap;                                                    \
    global const int* table = layers->slots[n].table;                                                                  \
    global const float* palette = layers->palettes + (n)*3 * paletteKnots

#else

#define LAYER_ARGUMENTS                                                                                                \
    const Parameters parameters, Voxels voxels, Table table, DistanceMap distanceMap, Palette palette
#define TAKE_LAYERS const Parameters* p = &parameters
#define LAYERS const Parameters *p, Voxels voxels, Table table, DistanceMap distanceMap, Palette palette
#define THE_LAYERS p, voxels, table, distanceMap, palette
#define MOST_LAYERS 1
#define FOR_LAYERS(layer) for (int layer = 0; layer < 1; ++layer)
#define EACH_LAYER(X) X(0)
#define SHARES_GRID(layer) false
#define VOXELS_OF(n) voxels
#define OPEN_LAYER(n)

#endif

#include "render/own_colour.h"

#ifdef IN_BRICKS
// As `requestBricks`, for a layer and its colours, which have the same bricks.
INLINE Int requestBricksInLayer(LAYERS, int layer, BrickBox box, int request, Int asks) {
#ifdef MANY_LAYERS
    const int first = layers->parameters[layer].colourSlot;
    Int lacks = 0;
    for (int part = 0; part < (first == 0 ? 1 : 4); ++part) {
        const int slot = part == 0 ? layer : first + part - 1;
        OPEN_LAYER(slot);
        const Int lacksHere =
            requestBricks(&p->grid, VOXELS_OF(slot), layers->slots[layer].distanceMap, box, request, asks);
        lacks = lacks || lacksHere;
    }
    return lacks;
#else
    return requestBricks(&p->grid, voxels, distanceMap, box, request, asks);
#endif
}
#endif
