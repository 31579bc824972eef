// What a texture unit does, done by hand. Gathers are the cost, so each is used as fully as it can be.
#pragma once

#include "render/bricks.h"

#ifndef IN_IMAGES

// Two neighbours along x.
typedef struct {
    Float first, second;
} Pair;

INLINE Pair pairOfBytes(const Grid* grid, Int bits) {
    bits ^= grid->signBits;
    return (Pair){TO_FLOAT(bits & 0xff), TO_FLOAT(bits >> 8 & 0xff)};
}

INLINE Pair pairOfShorts(const Grid* grid, Int bits) {
    bits ^= grid->signBits;
    return (Pair){TO_FLOAT(bits & 0xffff), TO_FLOAT(bits >> 16 & 0xffff)};
}

INLINE Pair pairAt(const Grid* grid, Voxels voxels, Offset at) {
    if (SAMPLE_BYTES == 1) return pairOfBytes(grid, GATHER_BYTE_PAIRS(voxels, at));
    if (SAMPLE_BYTES == 2) return pairOfShorts(grid, GATHER_SHORT_PAIRS((global const ushort*)voxels, at));
    const WordPair words = gatherWordPairs((global const int*)voxels, at);
    return (Pair){BITS_AS_FLOAT(words.first), BITS_AS_FLOAT(grid->stride.x > 0 ? words.second : words.first)};
}

// The eight voxels around a point: the first of them, and how far the point lies towards the last.
typedef struct {
    Int x, y, z;
    Offset at;
    Vec fraction;
} Cell;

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

// Two opposite corners of the rows that a gradient reads. The others are mostly a neighbouring lane's.
INLINE void prefetchCell(const Grid* grid, Voxels voxels, Vec point) {
    const Offset at = cellAround(grid, brickAddressAround(grid, voxels, point), point).at;
    const int diagonal = grid->stride.y + grid->stride.z;
    prefetchLanes(movedBy(grid, voxels, -diagonal), at, SAMPLE_BYTES);
    prefetchLanes(movedBy(grid, movedBy(grid, voxels, diagonal), diagonal), at, SAMPLE_BYTES);
}

INLINE Float alongX(Pair pair, Float fraction) {
    return laneMix(pair.first, pair.second, fraction);
}

INLINE Pair filled(Pair pair, Float forGaps) {
    return (Pair){isGap(pair.first) ? forGaps : pair.first, isGap(pair.second) ? forGaps : pair.second};
}

INLINE Float withinCell(Pair y0z0, Pair y1z0, Pair y0z1, Pair y1z1, Vec f) {
    return laneMix(laneMix(alongX(y0z0, f.x), alongX(y1z0, f.x), f.y),
                   laneMix(alongX(y0z1, f.x), alongX(y1z1, f.x), f.y), f.z);
}

INLINE Float nearerOf(Pair pair, Float fraction) {
    return fraction < 0.5f ? pair.first : pair.second;
}

INLINE Float sampleAt(const Grid* grid, Voxels voxels, Vec point) {
    const BrickAddress address = brickAddressAround(grid, voxels, point);
    const Cell cell = cellAround(grid, address, point);
    const Vec f = cell.fraction;
    const int y = grid->stride.y, z = grid->stride.z;
    const Pair y0z0 = pairAt(grid, voxels, cell.at), y1z0 = pairAt(grid, movedBy(grid, voxels, y), cell.at);
    const Pair y0z1 = pairAt(grid, movedBy(grid, voxels, z), cell.at),
               y1z1 = pairAt(grid, movedBy(grid, voxels, y + z), cell.at);
    Float sample = withinCell(y0z0, y1z0, y0z1, y1z1, f);
    if (ANY(isGap(sample))) {
        const Float nearest = f.z < 0.5f ? (f.y < 0.5f ? nearerOf(y0z0, f.x) : nearerOf(y1z0, f.x))
                                         : (f.y < 0.5f ? nearerOf(y0z1, f.x) : nearerOf(y1z1, f.x));
        sample =
            withinCell(filled(y0z0, nearest), filled(y1z0, nearest), filled(y0z1, nearest), filled(y1z1, nearest), f);
    }
    return address.isAbsent ? grid->bricks.blankSample : sample;
}

// The voxels of a cell's row, and one more on either side.
typedef struct {
    Pair left, right;
} Quad;

INLINE Quad quadFrom(const Grid* grid, Voxels voxels, Offset at) {
    if (SAMPLE_BYTES == 1) {
        const Int bits = GATHER_BYTE_QUADS(voxels, at);
        return (Quad){pairOfBytes(grid, bits), pairOfBytes(grid, bits >> 16)};
    }
    if (SAMPLE_BYTES == 2) {
        const WordPair words = gatherShortQuads((global const ushort*)voxels, at);
        return (Quad){pairOfShorts(grid, words.first), pairOfShorts(grid, words.second)};
    }
    return (Quad){filled(pairAt(grid, voxels, at), grid->lowestSample),
                  filled(pairAt(grid, movedBy(grid, voxels, 2), at), grid->lowestSample)};
}

// Past the grid's ends, its outer voxels go on. `x` is the cell's.
INLINE Quad quadAround(const Grid* grid, Voxels voxels, Offset at, Int x) {
    const Int hasBefore = x > 0, hasAfter = x < grid->lastCell.x;
    const Quad read = quadFrom(grid, voxels, at - (hasBefore ? 1 : 0));
    if (!ANY(!hasBefore || !hasAfter)) return read;
    const Float first = hasBefore ? read.left.second : read.left.first;
    const Float second = grid->size.x == 1 ? first : hasBefore ? read.right.first : read.left.second;
    return (Quad){{read.left.first, first},
                  {second, !hasAfter   ? second
                           : hasBefore ? read.right.second
                                       : read.right.first}};
}

// Samples one voxel apart along x.
typedef struct {
    Float before, here, after;
} Row;

INLINE Row rowThrough(const Grid* grid, Voxels voxels, const Cell* cell) {
    const Quad quad = quadAround(grid, voxels, cell->at, cell->x);
    const Float f = cell->fraction.x;
    return (Row){alongX(quad.left, f), laneMix(quad.left.second, quad.right.first, f), alongX(quad.right, f)};
}

INLINE Row mixedRows(Row from, Row to, Float fraction) {
    const Row row = {laneMix(from.before, to.before, fraction), laneMix(from.here, to.here, fraction),
                     laneMix(from.after, to.after, fraction)};
    return row;
}

INLINE Float betweenRows(const Grid* grid, Voxels voxels, Offset at, int toNextRow, Float alongRow, Float across) {
    return laneMix(alongX(filled(pairAt(grid, voxels, at), grid->lowestSample), alongRow),
                   alongX(filled(pairAt(grid, movedBy(grid, voxels, toNextRow), at), grid->lowestSample), alongRow),
                   across);
}

// Equals what seven samples give, but shares their voxels: 12 gathers instead of 28.
INLINE Derivatives derivativesAt(const Grid* grid, Voxels voxels, Vec point) {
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
