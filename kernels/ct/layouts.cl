// Between the arrays that users have and those that the operators work on.

#include "ct/maps.h"

INLINE bool isWithin(const FieldOfView* field, float a, float b, float c) {
    const float x = MAPPED(field->orbitFromVoxel, 0, a, b, c), y = MAPPED(field->orbitFromVoxel, 1, a, b, c);
    const float radius = sqrt(x * x + y * y), height = MAPPED(field->orbitFromVoxel, 2, a, b, c);
    return radius <= field->radius && height <= field->top - radius * field->topSlope &&
           height >= field->bottom + radius * field->bottomSlope;
}

// The field is convex, so it holds one stretch of each column.
kernel void findColumns(const Layout grid, const FieldOfView field, global int2* restrict columns) {
    const int i = get_global_id(0), j = get_global_id(1);
    if (i >= grid.size[0] || j >= grid.size[1]) return;
    const float a = grid.origin[0] + i, b = grid.origin[1] + j;
    int first = grid.origin[2], end = first + grid.size[2];
    while (first < end && !isWithin(&field, a, b, first)) ++first;
    while (first < end && !isWithin(&field, a, b, end - 1)) --end;
    columns[j * grid.size[0] + i] = (int2)(first, end);
}

// `values` are a slope, an intercept and the least result. There is no matter in a gap, or outside of the box.
INLINE float valueAt(const Layout* from, global const float* input, float4 values, int3 at) {
    if (at.x < 0 || at.y < 0 || at.z < 0 || at.x >= from->size[0] || at.y >= from->size[1] || at.z >= from->size[2])
        return 0;
    const float value = input[offsetIn(from, at.x, at.y, at.z)] * values.x + values.y;
    return fabs(value) < INFINITY ? (value > values.z ? value : values.z) : 0;
}

// Trilinear, so the parts of a volume add up to the whole. Voxels outside of `field` are 0.
kernel void transfer(const Layout to, const FieldOfView field, const Map inputFromOutput, int isBetweenVoxels,
                     const Layout from, global const float* restrict input, float4 values, int adds,
                     global float* restrict output) {
    const int i = get_global_id(0), j = get_global_id(1), k = get_global_id(2);
    if (i >= to.size[0] || j >= to.size[1] || k >= to.size[2]) return;
    const float x = to.origin[0] + i, y = to.origin[1] + j, z = to.origin[2] + k;
    output += offsetIn(&to, i, j, k);
    float sum = adds ? *output : 0;
    if (field.radius == INFINITY || isWithin(&field, x, y, z)) {
        const float a = MAPPED(inputFromOutput, 0, x, y, z) - from.origin[0],
                    b = MAPPED(inputFromOutput, 1, x, y, z) - from.origin[1],
                    c = MAPPED(inputFromOutput, 2, x, y, z) - from.origin[2];
        if (isBetweenVoxels) {
            const int3 low = (int3)((int)floor(a), (int)floor(b), (int)floor(c));
            for (int corner = 0; corner < 8; ++corner) {
                const int3 at = low + (int3)(corner & 1, corner >> 1 & 1, corner >> 2);
                sum += (1 - fabs(a - at.x)) * (1 - fabs(b - at.y)) * (1 - fabs(c - at.z)) *
                       valueAt(&from, input, values, at);
            }
        } else {
            sum += valueAt(&from, input, values, (int3)((int)a, (int)b, (int)c));
        }
    }
    *output = sum;
}

// From pictures of that size, row by row, to views that begin at pixel 1, 1.
kernel void binViews(int2 size, global const float* restrict pictures, int firstRow, int2 bin, int2 detector,
                     const Planes planes, int firstView, global float* restrict views) {
    const int u = get_global_id(0), v = get_global_id(1), view = get_global_id(2);
    if (u >= detector.x || v >= detector.y) return;
    pictures += ((long)view * size.y + firstRow + v * bin.y) * size.x + u * bin.x;
    float sum = 0;
    for (int y = 0; y < bin.y; ++y)
        for (int x = 0; x < bin.x; ++x) sum += pictures[y * size.x + x];
    views[(long)(firstView + view) * planes.stride + (u + 1) * planes.strideU + v + 1] = sum / (bin.x * bin.y);
}

#ifdef IN_IMAGES
kernel void intoImage(const Planes planes, int count, global const float* restrict samples,
                      write_only image2d_array_t image) {
    const int v = get_global_id(0), u = get_global_id(1), plane = get_global_id(2);
    if (v >= planes.height || u >= planes.width || plane >= count) return;
    write_imagef(image, (int4)(v, u, plane, 0),
                 samples[(long)plane * planes.stride + (long)u * planes.strideU + (long)v * planes.strideV]);
}
#endif
