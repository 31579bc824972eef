// Reads single voxels of the type that STORED names, so LANES is 1. Complex ones count by their magnitude.
#pragma once

#include "compute/rows.h"

typedef global const STORED* restrict Stored;
typedef JOIN(SCALAR, 3) Point;

INLINE Scalar storedAt(Stored voxels, long offset) {
#ifdef IS_COMPLEX
    return hypot((Scalar)voxels[2 * offset], (Scalar)voxels[2 * offset + 1]);
#else
    return voxels[offset];
#endif
}

// The rescale follows the map in `numbers`.
INLINE Scalar valueOf(const Numbers* numbers, Scalar stored) {
    return fma(stored, numbers->at[affineNumbers], numbers->at[affineNumbers + 1]);
}

INLINE Point mappedPoint(const Numbers* numbers, Point p) {
    return (Point)(mapped(numbers, 0, p.x, p.y, p.z), mapped(numbers, 1, p.x, p.y, p.z),
                   mapped(numbers, 2, p.x, p.y, p.z));
}

// A volume reaches half a voxel past its outer voxels' centres, and a little for rounding.
INLINE bool isWithin(int3 size, Point p) {
    const Scalar rim = 0.501f;
    return p.x > -rim && p.y > -rim && p.z > -rim && p.x < size.x - 1 + rim && p.y < size.y - 1 + rim &&
           p.z < size.z - 1 + rim;
}

INLINE int3 cellOf(int3 size, Point p) {
    return (int3)(min((int)p.x, size.x - 1), min((int)p.y, size.y - 1), min((int)p.z, size.z - 1));
}

INLINE long nearestOffset(int3 size, Point p) {
    return offsetOf(size, cellOf(size, p + (Scalar)0.5f));
}

INLINE Scalar nearestAt(Stored voxels, int3 size, Point p) {
    return storedAt(voxels, nearestOffset(size, p));
}

INLINE Scalar between(Scalar from, Scalar to, Scalar fraction) {
    return from == to ? from : from + (to - from) * fraction;
}

// A neighbour that has no weight is not read, so that a gap beside a voxel does not spread to it.
INLINE Scalar linearAt(Stored voxels, int3 size, Point p) {
    const int3 cell = cellOf(size, p);
    const Point part = p - (Point)(cell.x, cell.y, cell.z);
    const long x = part.x > 0 && cell.x < size.x - 1 ? 1 : 0, y = part.y > 0 && cell.y < size.y - 1 ? size.x : 0;
    const long z = part.z > 0 && cell.z < size.z - 1 ? (long)size.x * size.y : 0;
    Scalar planes[2];
    for (int side = 0; side < 2; ++side) {
        const long at = offsetOf(size, cell) + side * z;
        planes[side] = between(between(storedAt(voxels, at), storedAt(voxels, at + x), part.x),
                               between(storedAt(voxels, at + y), storedAt(voxels, at + y + x), part.x), part.y);
    }
    return between(planes[0], planes[1], part.z);
}
