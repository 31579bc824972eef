// Colours that do not come from a layer's table: stored ones, and those of another layer. Part of layer_set.h.
#pragma once

#ifdef HAS_COLOURS
INLINE Float sampleInSlot(LAYERS, const Parameters* p, int slot, Vec point) {
#ifdef IN_IMAGES
    Float sample = 0;
#define IF_IN_SLOT(n)                                                                                                  \
    if (slot == n) sample = sampleAt(&p->grid, VOXELS_OF(n), point);
    EACH_SLOT(IF_IN_SLOT)
    return sample;
#else
    return sampleAt(&p->grid, VOXELS_OF(slot), point);
#endif
}

INLINE Int isInGrid(const Grid* grid, Vec point) {
    const Vec away = plusScaled(point, clampedToGrid(grid, point), -1.0f);
    return maxComponent(vec(laneAbs(away.x), laneAbs(away.y), laneAbs(away.z))) <= 0.5f;
}

INLINE int colourSlotOf(LAYERS, int layer) {
    OPEN_LAYER(layer);
    return p->colourSlot;
}
#endif

// An RGB layer's stored colour, or that of the layer that colours it where that shows; else `fromTable`.
INLINE Vec ownColourAt(LAYERS, int layer, Vec point, Vec fromTable) {
#ifdef HAS_COLOURS
    const int first = colourSlotOf(THE_LAYERS, layer);
    if (first == 0) return fromTable;
    Vec colour = vecZero();
#pragma unroll 1
    for (int slot = first; slot < first + 3; ++slot) {
        OPEN_LAYER(slot);
        const Vec there = p->coloursAnother ? mapPoint(p->voxelFromColouredVoxel, point) : point;
        const Float sample = sampleInSlot(THE_LAYERS, p, slot, there),
                    value = normalisedValue(&p->normalisation, sample);
        if (p->coloursAnother)
            return vecSelect(isInGrid(&p->grid, there) && !isGap(sample) && !isHidden(p, value),
                             paletteColour(p, palette, value), fromTable);
        colour = vec(colour.y, colour.z, laneSaturate(value));
    }
    return colour;
#else
    return fromTable;
#endif
}
