// A volume that is too large is cut into bricks, of which a pool holds some. The pool is one buffer: first the slots,
// each a brick with an apron of its neighbours' voxels, then for each pyramid level a table of its bricks' slots, and
// their brick requests.
//
// A ray never guesses. Before it samples, it asks whether the bricks ahead are there. If not, it leaves a request and
// is suspended, and resumes from that place in a later launch. So it asks for nothing that is hidden, and a pool of any
// size gives the same picture. A brick that shows nothing need not be there: all of it reads as a value that shows
// nothing.
#pragma once

#include "render/voxels.h"

// Where the voxels around a cell are found: voxel (0, 0, 0) would be at `origin`.
typedef struct {
    Offset origin;
    Int isAbsent;
} BrickAddress;

#ifdef IN_BRICKS

INLINE Int slotOfBrick(const Grid* grid, Voxels voxels, Int brick) {
    return GATHER_WORDS(voxels + (long)grid->bricks.tableAt * tableAlignment, brick);
}

// Slot 0 holds zeros, and stands for every brick that is not there.
INLINE BrickAddress brickAddressOf(const Grid* grid, Voxels voxels, Int x, Int y, Int z) {
    const int shift = grid->bricks.shift, corner = -(1 << shift);
    const Int slot =
        slotOfBrick(grid, voxels, ((z >> shift) * grid->blocks.y + (y >> shift)) * grid->blocks.x + (x >> shift));
    const Offset first = (Offset)(z & corner) * grid->stride.z + (y & corner) * grid->stride.y + (x & corner);
    const BrickAddress address = {(Offset)slot * grid->bricks.slotVoxels + grid->bricks.apronVoxels - first, slot == 0};
    return address;
}

// The bricks that hold a stretch of a ray, with a margin for rounding.
typedef struct {
    Int x, y, z;
} BrickPlace;

typedef struct {
    BrickPlace first, last;
} BrickBox;

INLINE Int brickAlong(const Grid* grid, Float coordinate, int lastCell) {
    return TO_INT(laneClamp(coordinate, 0.0f, (float)lastCell)) >> grid->bricks.shift;
}

INLINE BrickPlace brickAround(const Grid* grid, Float x, Float y, Float z, float margin) {
    const BrickPlace place = {brickAlong(grid, x + margin, grid->lastCell.x),
                              brickAlong(grid, y + margin, grid->lastCell.y),
                              brickAlong(grid, z + margin, grid->lastCell.z)};
    return place;
}

INLINE BrickBox bricksBetween(const Grid* grid, Vec a, Vec b) {
    const BrickBox box = {brickAround(grid, laneMin(a.x, b.x), laneMin(a.y, b.y), laneMin(a.z, b.z), -0.02f),
                          brickAround(grid, laneMax(a.x, b.x), laneMax(a.y, b.y), laneMax(a.z, b.z), 0.02f)};
    return box;
}

INLINE Int isSamePlace(BrickPlace one, BrickPlace other) {
    return one.x == other.x && one.y == other.y && one.z == other.z;
}

// Many rays write the same byte at once, but all of them the same value.
INLINE void requestBrick(const Grid* grid, Voxels voxels, int request, Int brick, Int asks) {
    voxels += (long)grid->bricks.tableAt * tableAlignment + (long)(sizeof(int) + request) * grid->bricks.count;
    const IntLanes places = {asks ? brick : -1};
    for (int lane = 0; lane < LANES; ++lane)
        if (places.lane[lane] >= 0) voxels[places.lane[lane]] = 1;
}

// Makes that request for each brick of the box that may show something. Returns which lanes lack one of those.
INLINE Int requestBricks(const Grid* grid, Voxels voxels, DistanceMap map, BrickBox box, int request, Int asks) {
    Int lacks = 0;
    for (BrickPlace at = box.first; ANY(asks);) {
        const Int row = at.z * grid->blocks.y + at.y, brick = row * grid->blocks.x + at.x;
        const Int mark = GATHER_BYTES(map, row * grid->paddedBlocksX + at.x);
        const Int shows = asks && (mark == 0 || mark > (int)maxBlockDistance);
        if (ANY(shows)) {
            requestBrick(grid, voxels, request, brick, shows);
            lacks = lacks || (shows && slotOfBrick(grid, voxels, brick) == 0);
        }
        const Int endsRow = at.x == box.last.x, endsSlice = endsRow && at.y == box.last.y;
        asks = asks && !(endsSlice && at.z == box.last.z);
        at.x = endsRow ? box.first.x : at.x + 1;
        at.y = endsSlice ? box.first.y : (endsRow ? at.y + 1 : at.y);
        at.z = endsSlice && asks ? at.z + 1 : at.z;
    }
    return lacks;
}

// Which of the lanes that `ask` must wait. They need the bricks that are there too, which must not go meanwhile.
INLINE Int mustWaitFor(const Grid* grid, Voxels voxels, DistanceMap map, BrickBox box, Int ask) {
    const Int waits = requestBricks(grid, voxels, map, box, brickIsUsed, ask);
    requestBricks(grid, voxels, map, box, brickIsNeeded, waits);
    return waits;
}

INLINE Int mustWaitAt(const Grid* grid, Voxels voxels, DistanceMap map, Vec point, Int ask) {
    return mustWaitFor(grid, voxels, map, bricksBetween(grid, point, point), ask);
}

#else

INLINE BrickAddress brickAddressOf(const Grid* grid, Voxels voxels, Int x, Int y, Int z) {
    const BrickAddress address = {0, 0};
    return address;
}

INLINE Int mustWaitAt(const Grid* grid, Voxels voxels, DistanceMap map, Vec point, Int ask) {
    return 0;
}

#endif
