// A volume that is too large is cut into bricks, of which a pool holds some. The pool is one buffer: first the slots,
// each a brick with a rim of its neighbours' voxels, then for each level a table of its bricks' slots, and their
// wishes.
//
// A ray never guesses. Before it samples, it asks whether the bricks ahead are there. If not, it leaves a wish and
// waits, and goes on from that place in a later launch. So it asks for nothing that is hidden, and a pool of any size
// gives the same picture. A brick that shows nothing need not be there: all of it reads as a value that shows nothing.
#pragma once

#include "render/voxels.h"

// Where the voxels around a cell are found: voxel (0, 0, 0) would be at `origin`.
typedef struct {
    Offset origin;
    Int isAbsent;
} Home;

#ifdef IN_BRICKS

INLINE Int slotOfBrick(const Grid* grid, Voxels voxels, Int brick) {
    return GATHER_WORDS(voxels + (long)grid->bricks.tableAt * tableAlignment, brick);
}

// Slot 0 holds zeros, and stands for every brick that is not there.
INLINE Home homeOf(const Grid* grid, Voxels voxels, Int x, Int y, Int z) {
    const int shift = grid->bricks.shift, corner = -(1 << shift);
    const Int slot =
        slotOfBrick(grid, voxels, ((z >> shift) * grid->blocks.y + (y >> shift)) * grid->blocks.x + (x >> shift));
    const Offset first = (Offset)(z & corner) * grid->stride.z + (y & corner) * grid->stride.y + (x & corner);
    const Home home = {(Offset)slot * grid->bricks.slotVoxels + grid->bricks.rimVoxels - first, slot == 0};
    return home;
}

// The bricks that hold a stretch of a ray, with a margin for rounding.
typedef struct {
    Int x, y, z;
} BrickPlace;

typedef struct {
    BrickPlace first, last;
} BrickBox;

INLINE Int brickAlong(const Grid* grid, Float coordinate, int lastCell) {
    return TO_INT(confined(coordinate, 0.0f, (float)lastCell)) >> grid->bricks.shift;
}

INLINE BrickPlace brickAround(const Grid* grid, Float x, Float y, Float z, float margin) {
    const BrickPlace place = {brickAlong(grid, x + margin, grid->lastCell.x),
                              brickAlong(grid, y + margin, grid->lastCell.y),
                              brickAlong(grid, z + margin, grid->lastCell.z)};
    return place;
}

INLINE BrickBox bricksBetween(const Grid* grid, Vec a, Vec b) {
    const BrickBox box = {brickAround(grid, lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z), -0.02f),
                          brickAround(grid, greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z), 0.02f)};
    return box;
}

INLINE Int isSamePlace(BrickPlace one, BrickPlace other) {
    return one.x == other.x && one.y == other.y && one.z == other.z;
}

// Many rays write the same byte at once, but all of them the same value.
INLINE void wishFor(const Grid* grid, Voxels voxels, int wish, Int brick, Int wishes) {
    voxels += (long)grid->bricks.tableAt * tableAlignment + (long)(sizeof(int) + wish) * grid->bricks.count;
    const IntLanes places = {wishes ? brick : -1};
    for (int lane = 0; lane < LANES; ++lane)
        if (places.lane[lane] >= 0) voxels[places.lane[lane]] = 1;
}

// Makes that wish for each brick of the box that may show something. Returns which lanes lack one of those.
INLINE Int wishForBox(const Grid* grid, Voxels voxels, Clearance map, BrickBox box, int wish, Int wishes) {
    Int lacks = 0;
    for (BrickPlace at = box.first; ANY(wishes);) {
        const Int row = at.z * grid->blocks.y + at.y, brick = row * grid->blocks.x + at.x;
        const Int mark = GATHER_BYTES(map, row * grid->paddedBlocksX + at.x);
        const Int shows = wishes && (mark == 0 || mark > (int)maxClearance);
        if (ANY(shows)) {
            wishFor(grid, voxels, wish, brick, shows);
            lacks = lacks || (shows && slotOfBrick(grid, voxels, brick) == 0);
        }
        const Int endsRow = at.x == box.last.x, endsSlice = endsRow && at.y == box.last.y;
        wishes = wishes && !(endsSlice && at.z == box.last.z);
        at.x = endsRow ? box.first.x : at.x + 1;
        at.y = endsSlice ? box.first.y : (endsRow ? at.y + 1 : at.y);
        at.z = endsSlice && wishes ? at.z + 1 : at.z;
    }
    return lacks;
}

// Which of the lanes that `ask` must wait. They need the bricks that are there too, which must not go meanwhile.
INLINE Int mustWaitFor(const Grid* grid, Voxels voxels, Clearance map, BrickBox box, Int ask) {
    const Int waits = wishForBox(grid, voxels, map, box, brickIsUsed, ask);
    wishForBox(grid, voxels, map, box, brickIsNeeded, waits);
    return waits;
}

INLINE Int mustWaitAt(const Grid* grid, Voxels voxels, Clearance map, Vec point, Int ask) {
    return mustWaitFor(grid, voxels, map, bricksBetween(grid, point, point), ask);
}

#else

INLINE Home homeOf(const Grid* grid, Voxels voxels, Int x, Int y, Int z) {
    const Home home = {0, 0};
    return home;
}

INLINE Int mustWaitAt(const Grid* grid, Voxels voxels, Clearance map, Vec point, Int ask) {
    return 0;
}

#endif
