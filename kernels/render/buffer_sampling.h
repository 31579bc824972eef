// What a texture unit does, done by hand. Gathers are the cost, so each is used as fully as it can be.
#pragma once

#include "render/bricks.h"

#ifndef IN_IMAGES

// Two neighbours along x.
typedef struct {
    Float first, second;
} Pair;

INLINE Pair pairAt(const Grid* grid, Voxels voxels, Offset at) {
    if (SAMPLE_BYTES == 1) {
        const Int bits = GATHER_BYTE_PAIRS(voxels, at) ^ grid->signBits;
        return (Pair){TO_FLOAT(bits & 0xff), TO_FLOAT(bits >> 8 & 0xff)};
    }
    if (SAMPLE_BYTES == 2) {
        const Int bits = GATHER_SHORT_PAIRS((global const ushort*)voxels, at) ^ grid->signBits;
        return (Pair){TO_FLOAT(bits & 0xffff), TO_FLOAT(bits >> 16 & 0xffff)};
    }
    const WordPair words = gatherWordPairs((global const int*)voxels, at);
    return (Pair){BITS_AS_FLOAT(words.first), BITS_AS_FLOAT(grid->stride.x > 0 ? words.second : words.first)};
}

// The eight voxels around a point: the first of them, and how far the point lies towards the last.
typedef struct {
    Int x, y, z;
    Offset at;
    Vec fraction;
} Cell;

INLINE Int cellAlong(Float coordinate, int lastCell) {
    return TO_INT(laneMin(coordinate, (float)lastCell));
}

// It has the voxels from one before the point's cell to two after it.
INLINE BrickAddress brickAddressAround(const Grid* grid, Voxels voxels, Vec point) {
    point = clampedToGrid(grid, point);
    return brickAddressOf(grid, voxels, cellAlong(point.x, grid->lastCell.x), cellAlong(point.y, grid->lastCell.y),
                          cellAlong(point.z, grid->lastCell.z));
}

INLINE Offset offsetOf(const Grid* grid, BrickAddress address, Int x, Int y, Int z) {
    return address.origin + (Offset)z * grid->stride.z + y * grid->stride.y + x;
}

INLINE Cell cellAround(const Grid* grid, BrickAddress address, Vec point) {
    point = clampedToGrid(grid, point);
    Cell cell;
    cell.x = cellAlong(point.x, grid->lastCell.x);
    cell.y = cellAlong(point.y, grid->lastCell.y);
    cell.z = cellAlong(point.z, grid->lastCell.z);
    cell.at = offsetOf(grid, address, cell.x, cell.y, cell.z);
    cell.fraction = vec(point.x - TO_FLOAT(cell.x), point.y - TO_FLOAT(cell.y), point.z - TO_FLOAT(cell.z));
    return cell;
}

// Two opposite rows of the cell. The other two are mostly a neighbouring lane's.
INLINE void prefetchCell(const Grid* grid, Voxels voxels, Vec point) {
    const Offset at = cellAround(grid, brickAddressAround(grid, voxels, point), point).at;
    prefetchLanes(voxels, at, SAMPLE_BYTES);
    prefetchLanes(movedBy(grid, voxels, grid->stride.y + grid->stride.z), at, SAMPLE_BYTES);
}

INLINE Float alongX(const Grid* grid, Voxels voxels, Offset at, Float fraction, Float forGaps) {
    const Pair pair = pairAt(grid, voxels, at);
    return laneMix(isGap(pair.first) ? forGaps : pair.first, isGap(pair.second) ? forGaps : pair.second, fraction);
}

// At a point within one voxel of `centre`, and from the same brick as that.
INLINE Float sampleNear(const Grid* grid, Voxels voxels, Vec centre, Vec point) {
    const BrickAddress address = brickAddressAround(grid, voxels, centre);
    const Cell cell = cellAround(grid, address, point);
    const Vec f = cell.fraction;
    const Extent next = grid->stride;

    // The nearest voxel stands in for gaps. So a gap empties its own voxel, and takes nothing from its neighbours.
    Float nearest = 0;
#ifdef HAS_GAPS
    const Int toNearest = (f.x < 0.5f ? 0 : next.x) + (f.y < 0.5f ? 0 : next.y) + (f.z < 0.5f ? 0 : next.z);
    if (SAMPLE_BYTES == 4) nearest = BITS_AS_FLOAT(GATHER_WORDS(voxels, cell.at + toNearest));
#endif
    const Float below = laneMix(alongX(grid, voxels, cell.at, f.x, nearest),
                                alongX(grid, movedBy(grid, voxels, next.y), cell.at, f.x, nearest), f.y);
    const Float above = laneMix(alongX(grid, movedBy(grid, voxels, next.z), cell.at, f.x, nearest),
                                alongX(grid, movedBy(grid, voxels, next.z + next.y), cell.at, f.x, nearest), f.y);
    return address.isAbsent ? grid->bricks.blankSample : laneMix(below, above, f.z);
}

// Samples one voxel apart along x.
typedef struct {
    Float before, here, after;
} Row;

// Two pairs side by side hold all three. At the grid's ends they overlap instead.
INLINE Row rowThrough(const Grid* grid, Voxels voxels, const Cell* cell) {
    const Int hasBefore = cell->x > 0, hasAfter = cell->x < grid->lastCell.x;
    const Pair left = pairAt(grid, voxels, cell->at - (hasBefore ? 1 : 0));
    const Pair right = pairAt(grid, voxels, cell->at + (hasAfter ? 1 : 0));
    const Float first = hasBefore ? left.second : left.first, second = hasAfter ? right.first : right.second;
    const Float f = cell->fraction.x;
    const Row row = {laneMix(left.first, first, f), laneMix(first, second, f), laneMix(second, right.second, f)};
    return row;
}

INLINE Row mixedRows(Row from, Row to, Float fraction) {
    const Row row = {laneMix(from.before, to.before, fraction), laneMix(from.here, to.here, fraction),
                     laneMix(from.after, to.after, fraction)};
    return row;
}

INLINE Float betweenRows(const Grid* grid, Voxels voxels, Offset at, int toNextRow, Float alongRow, Float across) {
    return laneMix(alongX(grid, voxels, at, alongRow, 0.0f),
                   alongX(grid, movedBy(grid, voxels, toNextRow), at, alongRow, 0.0f), across);
}

// Equals what seven samples give, but shares their voxels: 16 pairs instead of 28. Cannot handle gaps.
INLINE Derivatives derivativesFromSharedVoxels(const Grid* grid, Voxels voxels, Vec point) {
    const Cell cell = cellAround(grid, brickAddressAround(grid, voxels, point), point);
    const Vec f = cell.fraction;
    const int y = grid->stride.y, z = grid->stride.z;
    const Row y0z0 = rowThrough(grid, voxels, &cell), y1z0 = rowThrough(grid, movedBy(grid, voxels, y), &cell);
    const Row y0z1 = rowThrough(grid, movedBy(grid, voxels, z), &cell),
              y1z1 = rowThrough(grid, movedBy(grid, voxels, y + z), &cell);
    const Row z0 = mixedRows(y0z0, y1z0, f.y), z1 = mixedRows(y0z1, y1z1, f.y), middle = mixedRows(z0, z1, f.z);
    const Float y0 = laneMix(y0z0.here, y0z1.here, f.z), y1 = laneMix(y1z0.here, y1z1.here, f.z);

    const Offset beforeY = cell.at - (cell.y > 0 ? y : 0), afterY = cell.at + y + (cell.y < grid->lastCell.y ? y : 0);
    const Offset beforeZ = cell.at - (cell.z > 0 ? z : 0), afterZ = cell.at + z + (cell.z < grid->lastCell.z ? z : 0);
    return derivativesOf(vec(middle.before, laneMix(betweenRows(grid, voxels, beforeY, z, f.x, f.z), y0, f.y),
                             laneMix(betweenRows(grid, voxels, beforeZ, y, f.x, f.y), z0.here, f.z)),
                         middle.here,
                         vec(middle.after, laneMix(y1, betweenRows(grid, voxels, afterY, z, f.x, f.z), f.y),
                             laneMix(z1.here, betweenRows(grid, voxels, afterZ, y, f.x, f.y), f.z)));
}

#endif
