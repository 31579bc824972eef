// The layers as light meets them: one coarse grid of optical depths, whatever the camera and the lights do.

#include "render/elementary.h"
#include "render/matter.h"
#include "render/spans.h"
#include "render/strips.h"

// The share of a cell that is inside the volume and uncut. Counting samples instead would terrace an oblique cut.
INLINE Float keptShareAround(const Parameters* p, const MatterSource* source, Vec point) {
    const Vec middle = vec(0.5f * p->grid.size.x, 0.5f * p->grid.size.y, 0.5f * p->grid.size.z);
    const Vec away = vec(magnitude(point.x + 0.5f - middle.x), magnitude(point.y + 0.5f - middle.y),
                         magnitude(point.z + 0.5f - middle.z));
    const Vec inside = filtered(plusScaled(middle, away, -1.0f), vecOf(source->cellsPerVoxel));
    const Vec thickness = filtered(scaled(middle, 2.0f), vecOf(source->cellsPerVoxel));
    Float share = confined(0.5f + inside.x, 0.0f, lesser(thickness.x, 1.0f)) *
                  confined(0.5f + inside.y, 0.0f, lesser(thickness.y, 1.0f)) *
                  confined(0.5f + inside.z, 0.0f, lesser(thickness.z, 1.0f));
    for (int index = 0; index < p->cutCount; ++index)
        share *= saturated(0.5f + (dotted(vecOf(p->cuts[index].normal), point) + p->cuts[index].offset) *
                                      source->cellsPerEdge);
    return share;
}

INLINE Float cellDepthAt(const Parameters* p, Voxels voxels, Table table, const MatterSource* source, Vec point) {
#ifdef IS_SOLID
    const Float sample = sampleAt(&p->grid, voxels, point);
    return oneIf(!isGap(sample) && levelOf(&p->levels, sample) > 0.0f) * DEEPEST_CELL;
#else
    return lesser(depthOfOpacity(exactMaterialAt(p, voxels, table, point).opacity) * source->stepsPerCell,
                  DEEPEST_CELL);
#endif
}

kernel void addMatter(const Parameters parameters, Voxels voxels, Table table, Clearance clearance,
                      const MatterSource source, const Grid cells, global ushort* restrict matter) {
    const Parameters* p = &parameters;
    const int3 start = stripStart();
    if (start.x >= cells.size.x || start.y >= cells.size.y || start.z >= cells.size.z) return;
    const Vec centre = mapPoint(source.voxelFromCell, stripPoints(start));
    const Float kept = keptShareAround(p, &source, centre);

    Float depth = 0;
    if (ANY(kept > 0.0f) &&
        ANY(kept > 0.0f && blockAround(&p->grid, clearance, centre).mark < source.clearanceNeeded)) {
        const int side = source.samplesASide;
        for (int index = 0; index < side * side * side; ++index) {
            const Vec within = vec((index % side + 0.5f) / side - 0.5f, (index / side % side + 0.5f) / side - 0.5f,
                                   (index / (side * side) + 0.5f) / side - 0.5f);
            depth += cellDepthAt(p, voxels, table, &source,
                                 plusScaled(centre, mapDirection(source.voxelFromCell.axes, within), 1.0f));
        }
        depth *= kept / (float)(side * side * side);
    }
    matter += start.z * cells.stride.z + start.y * cells.stride.y + start.x;
    const Float before = source.isFirst ? 0.0f : TO_FLOAT(STRIP_AT(ushort, matter));
    STRIP_AT(ushort, matter) = CONVERTED(ushort, TO_INT(lesser(before + depth / DEPTH_PER_COUNT + 0.5f, 65535.0f)));
}
