// Soft shadows and ambient occlusion, read from the light volumes that light_volumes.cl makes.
#pragma once

#include "render/sampling.h"

// How much of each light gets to a point.
typedef struct {
    Float key, sky;
} Visibility;

#ifndef IN_IMAGES
INLINE Float betweenBytes(Voxels maps, Int at, Float fraction) {
    const Int pair = GATHER_BYTE_PAIRS(maps, at);
    return laneMix(TO_FLOAT(pair & 0xff), TO_FLOAT(pair >> 8 & 0xff), fraction);
}
#endif

INLINE Float visibilityInCell(const LightVolumeLayout* layout, Voxels maps, Vec cell, Extent size, int firstSlice) {
    cell = vec(laneClamp(cell.x, 0.0f, size.x - 1.01f), laneClamp(cell.y, 0.0f, size.y - 1.01f),
               laneClamp(cell.z, 0.0f, size.z - 1.01f) + (float)firstSlice);
#ifdef IN_IMAGES
    return componentsAt(maps, cell).x;
#else
    const int row = layout->rowLength, slice = layout->sliceLength;
    const Int x = TO_INT(cell.x), y = TO_INT(cell.y), z = TO_INT(cell.z), at = z * slice + y * row + x;
    const Vec f = vec(cell.x - TO_FLOAT(x), cell.y - TO_FLOAT(y), cell.z - TO_FLOAT(z));
    const Float below = laneMix(betweenBytes(maps, at, f.x), betweenBytes(maps + row, at, f.x), f.y);
    const Float above = laneMix(betweenBytes(maps + slice, at, f.x), betweenBytes(maps + slice + row, at, f.x), f.y);
    return laneMix(below, above, f.z) * (1.0f / 255);
#endif
}

INLINE Visibility visibilityAt(const LightVolumeLayout* layout, Voxels maps, Vec point, Vec normal) {
    Visibility visibility = {1.0f, 1.0f};
#ifdef HAS_LIGHT_VOLUMES
    const Vec cell =
        plusScaled(mapPoint(layout->skyCellFromVoxel, point), mapDirection(layout->liftFromNormal, normal), 1.0f);
    if (layout->hasKey) {
        const Extent size = {layout->keySide, layout->keySide, layout->keySide};
        visibility.key =
            visibilityInCell(layout, maps, mapPoint(layout->keyCellFromSkyCell, cell), size, layout->skySize.z);
    }
    if (layout->hasSky) {
        // Some light always comes back from the surroundings. A hollow is as dark to the key as to the sky, though its
        // walls may be too near each other for the key's map.
        const Float openness = visibilityInCell(layout, maps, cell, layout->skySize, 0);
        visibility.sky = laneMix(0.2f, 1.0f, openness);
        visibility.key *= laneMix(0.45f, 1.0f, openness);
    }
#endif
    return visibility;
}
