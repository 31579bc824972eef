// What the host tells the kernels that trace geometry. World space is as `View` has it.
#pragma once

#ifdef __cplusplus
#include <kernels/render/parameters.h>
namespace voxray::kernel {
#else
#include "render/parameters.h"
#endif

enum {
    mostInstances = 64,
    mostSurfaces = 4, // that a pixel keeps apart, with the volume between them
    mostHits = 24     // of translucent surfaces along one ray
};

// A shape in its place.
typedef struct {
    Affine shapeFromWorld;
    int firstNode, firstPrimitive, firstVertex;
    float radius; // is added to each vertex's own, and to the boxes
    Triple colour;
    float opacity;
    int hasColours; // on its vertices, instead
    int isCut;
} Instance;

typedef struct {
    int count, cutCount;
    Cut cuts[maxCuts];
    Instance instances[mostInstances];
} InstanceList;

// What a pixel keeps of a surface: a frame's colour and depth, and the depth at which the volume before it ends.
typedef struct {
    int redGreen, blueAlpha;
    float depth, limit;
} StoredSurface;

#ifdef __cplusplus
} // namespace voxray::kernel
#endif
