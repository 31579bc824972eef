// Label maps: indices, which are chosen among and never interpolated. They have 16 bits, or with HAS_WIDE_LABELS may be
// floats.
#pragma once

#include "render/buffer_sampling.h"

#ifdef IN_IMAGES

INLINE Float labelAt(const Grid* grid, Voxels voxels, Vec point) {
    return nearestVoxelAt(grid, voxels, point);
}

// In a region's inside, a filtered fetch gives its index, and tells so for one fetch instead of eight.
INLINE bool labelsOfCell(const Grid* grid, Voxels voxels, Vec point, Float* labels) {
    labels[0] = labelAt(grid, voxels, point);
    if (componentsAt(voxels, point).x == labels[0]) return false;
    const Vec cell = vec(TO_FLOAT(cellAlong(point.x, grid->lastCell.x)), TO_FLOAT(cellAlong(point.y, grid->lastCell.y)),
                         TO_FLOAT(cellAlong(point.z, grid->lastCell.z)));
#pragma unroll
    for (int corner = 0; corner < 8; ++corner)
        labels[corner] =
            labelAt(grid, voxels, vec(cell.x + (corner & 1), cell.y + (corner >> 1 & 1), cell.z + (corner >> 2)));
    return true;
}

// Two neighbours along x, that far from a cell. Beyond the grid, its outer voxels go on.
INLINE void labelsBeside(const Grid* grid, Voxels voxels, Vec cell, int columns, int rows, int slices, Float* labels) {
    for (int side = 0; side < 2; ++side)
        labels[side] = labelAt(grid, voxels, vec(cell.x + (columns + side), cell.y + rows, cell.z + slices));
}

#else

INLINE Offset nearestOffsetOf(const Grid* grid, BrickAddress address, Vec point) {
    point = clampedToGrid(grid, point);
    return offsetOf(grid, address, TO_INT(point.x + 0.5f), TO_INT(point.y + 0.5f), TO_INT(point.z + 0.5f));
}

INLINE Pair labelPairAt(const Grid* grid, Voxels voxels, Offset at) {
#ifdef HAS_WIDE_LABELS
    return pairAt(grid, voxels, at);
#else
    const Int pair = GATHER_SHORT_PAIRS((global const ushort*)voxels, at);
    return (Pair){TO_FLOAT(pair & 0xffff), TO_FLOAT(pair >> 16 & 0xffff)};
#endif
}

INLINE Float labelAt(const Grid* grid, Voxels voxels, Vec point) {
    const BrickAddress address = brickAddressAround(grid, voxels, point);
    const Float label = labelPairAt(grid, voxels, nearestOffsetOf(grid, address, point)).first;
    return address.isAbsent ? grid->bricks.blankSample : label;
}

// The eight around a point, x fastest. Returns whether they may differ; if not, only the first is sure to be set.
INLINE bool labelsOfCell(const Grid* grid, Voxels voxels, Vec point, Float* labels) {
    const BrickAddress address = brickAddressAround(grid, voxels, point);
    const Offset at = cellAround(grid, address, point).at;
    Int differs = 0;
#pragma unroll
    for (int row = 0; row < 4; ++row) {
        const Pair pair = labelPairAt(grid, voxels, at + (row & 1) * grid->stride.y + (row >> 1) * grid->stride.z);
        labels[2 * row] = address.isAbsent ? grid->bricks.blankSample : pair.first;
        labels[2 * row + 1] = address.isAbsent || grid->stride.x == 0 ? labels[2 * row] : pair.second;
        differs = differs || labels[2 * row] != labels[0] || labels[2 * row + 1] != labels[0];
    }
    return ANY(differs);
}

INLINE void labelsBeside(const Grid* grid, Voxels voxels, Vec cell, int columns, int rows, int slices, Float* labels) {
    const Float wanted = cell.x + (float)columns, x = laneClamp(wanted, 0.0f, (float)grid->lastCell.x);
    const Vec first = vec(x, cell.y + (float)rows, cell.z + (float)slices);
    const Pair pair = labelPairAt(grid, voxels, nearestOffsetOf(grid, brickAddressAround(grid, voxels, cell), first));
    const Float second = grid->stride.x == 0 ? pair.first : pair.second;
    labels[0] = wanted > x ? second : pair.first;
    labels[1] = wanted < x ? pair.first : second;
}

#endif

// The label with the greatest trilinear weight. Each voxel's centre keeps its own, and a boundary stays in the cells
// that it crosses, so it moves by half a voxel at most.
INLINE Float smoothLabelAt(const Grid* grid, Voxels voxels, Vec point) {
    point = clampedToGrid(grid, point);
    Float labels[8];
    if (!labelsOfCell(grid, voxels, point, labels)) return labels[0];
    const Vec f = vec(point.x - TO_FLOAT(cellAlong(point.x, grid->lastCell.x)),
                      point.y - TO_FLOAT(cellAlong(point.y, grid->lastCell.y)),
                      point.z - TO_FLOAT(cellAlong(point.z, grid->lastCell.z)));
    Float weights[8];
#pragma unroll
    for (int corner = 0; corner < 8; ++corner)
        weights[corner] =
            (corner & 1 ? f.x : 1.0f - f.x) * (corner & 2 ? f.y : 1.0f - f.y) * (corner & 4 ? f.z : 1.0f - f.z);

    // Each turn counts one label's corners, and takes them out. Most cells have two labels.
    Float best = labels[0], most = 0, left = 1, next = labels[0];
#pragma unroll 1
    for (int turn = 0; turn < 8 && ANY(left > most); ++turn) {
        const Float counted = next;
        Float weight = 0;
#pragma unroll
        for (int corner = 0; corner < 8; ++corner) {
            const Int isCounted = labels[corner] == counted;
            weight += isCounted ? weights[corner] : 0.0f;
            weights[corner] = isCounted ? 0.0f : weights[corner];
            next = weights[corner] > 0.0f ? labels[corner] : next;
        }
        best = weight > most ? counted : best;
        most = laneMax(weight, most);
        left -= weight;
    }
    return best;
}

INLINE Float shownLabelAt(const Parameters* p, Voxels voxels, Vec point) {
    return p->isNearest ? labelAt(&p->grid, voxels, point) : smoothLabelAt(&p->grid, voxels, point);
}

// A smooth bell that ends at `reach`, and its slope but for a factor. Its samples have the same sum wherever they
// start, or flat faces would ripple.
typedef struct {
    Float height, slope;
} Bell;

INLINE Bell bellAt(Float away, float reach) {
    const Float t = laneClamp(away * (1.0f / reach), -1.0f, 1.0f), rest = 1.0f - laneAbs(t);
    return (Bell){rest * rest * (3.0f - 2.0f * rest), t * rest};
}

// Towards the other labels: the gradient of their blurred share. Three voxels' reach hides the terraces of a gentle
// slope. A brick's apron allows only two.
INLINE Vec acrossLabelAt(const Parameters* p, Voxels voxels, Vec point) {
    const Grid* grid = &p->grid;
#ifdef IN_BRICKS
    const int reach = 2;
#else
    const int reach = p->isNearest ? 2 : 3;
#endif
    point = clampedToGrid(grid, point);
    const Float own = shownLabelAt(p, voxels, point);
    const Vec cell = vec(TO_FLOAT(cellAlong(point.x, grid->lastCell.x)), TO_FLOAT(cellAlong(point.y, grid->lastCell.y)),
                         TO_FLOAT(cellAlong(point.z, grid->lastCell.z)));
    const Vec toCell = plusScaled(cell, point, -1.0f);
    Vec across = vecZero();
#pragma unroll 1
    for (int columns = 1 - reach; columns < reach; columns += 2) {
        const Bell alongX[2] = {bellAt(toCell.x + (float)columns, reach), bellAt(toCell.x + (columns + 1.0f), reach)};
#pragma unroll 1
        for (int slices = 1 - reach; slices <= reach; ++slices) {
            Vec inSlice = vecZero();
#pragma unroll
            for (int rows = -2; rows <= 3; ++rows) {
                if (rows <= -reach || rows > reach) continue;
                Float labels[2];
                labelsBeside(grid, voxels, cell, columns, rows, slices, labels);
                const Float first = oneIf(labels[0] != own), second = oneIf(labels[1] != own);
                const Float height = first * alongX[0].height + second * alongX[1].height,
                            slope = first * alongX[0].slope + second * alongX[1].slope;
                const Bell alongY = bellAt(toCell.y + (float)rows, reach);
                inSlice = plusScaled(inSlice, vec(slope, 0.0f, height), alongY.height);
                inSlice.y += height * alongY.slope;
            }
            const Bell alongZ = bellAt(toCell.z + (float)slices, reach);
            across = plusScaled(across, vec(inSlice.x, inSlice.y, 0.0f), alongZ.height);
            across.z += inSlice.z * alongZ.slope;
        }
    }
    return across;
}
