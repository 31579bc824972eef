// The exact Euclidean distance transform of a grid whose axes are at right angles, one axis after the other, as in
// Meijster, Roerdink and Hesselink (2000). If `wantsNearest`, the index of the nearest site is carried along.

#include "compute/floats.h"
#include "compute/row_walk.h"

// A work-item takes a row.
kernel void sweepRows(Rows rows, global const uchar* restrict mask, int sites, float edge,
                      global float* restrict squared, global uint* restrict nearest, int wantsNearest) {
    FIND_ROW(row);
    if (get_global_id(0) > 0) return;
    const size_t first = (size_t)row * rows.width;
    for (int start = 0, end; start < rows.width; start = end + 1) {
        for (end = start; end < rows.width && mask[first + end] != sites;) ++end;
        const float far = INFINITY, before = start > 0 ? 0 : far, after = end < rows.width ? 0 : far;
        for (int x = start; x < end; ++x) {
            const float back = x - start + 1 + before, ahead = end - x + after;
            const float length = (back <= ahead ? back : ahead) * edge;
            squared[first + x] = length * length;
            if (wantsNearest) nearest[first + x] = first + (back <= ahead ? start - 1 : end);
        }
        if (end == rows.width) break;
        squared[first + end] = 0;
        if (wantsNearest) nearest[first + end] = first + end;
    }
}

// The squared distances from a site to the voxels of a column. It is the lowest of them all from `start` on.
typedef struct __attribute__((aligned(16))) {
    int apex, start;
    float height;
    uint site;
} Parabola;

// Adds a parabola to a lower envelope of `count` others, which lie `step` apart. Returns the new count.
INLINE int addParabola(global Parabola* stack, size_t step, int count, Parabola added, float curvature, int length) {
    for (; count > 0; --count) {
        const Parabola top = stack[(count - 1) * step];
        // Measured from the top's apex, since squares of whole coordinates would cancel each other's digits.
        const float gap = added.apex - top.apex;
        const float crossing = (added.height - top.height + curvature * gap * gap) / (2 * curvature * gap);
        if (crossing < top.start - top.apex) continue;
        if (crossing >= length - 1 - top.apex) return count;
        const int whole = (int)crossing;
        added.start = top.apex + whole + (whole <= crossing);
        break;
    }
    stack[count * step] = added;
    return count + 1;
}

// Columns have `length` voxels that lie `stride` apart. A bundle is LANES neighbouring ones, which share cache lines.
// The `items` work-items divide the bundles from `first` to `end` among them.
kernel void sweepColumns(uint first, uint end, int items, int length, uint stride, float curvature, float squaredReach,
                         global float* restrict squared, global uint* restrict nearest, int wantsNearest,
                         global Parabola* restrict stacks) {
    const uint item = get_global_id(0), each = (end - first + items - 1) / items;
    if (item >= items) return;
    const uint lanes = min((uint)LANES, stride), bundlesInSlab = (stride + lanes - 1) / lanes;
#ifdef ON_CPU
    global Parabola* own = stacks + (size_t)item * lanes * length;
    const size_t step = lanes;
#else
    global Parabola* own = stacks + item;
    const size_t step = items;
#endif
    for (uint bundle = first + item * each; bundle < min(first + (item + 1) * each, end); ++bundle) {
        const uint inSlab = bundle % bundlesInSlab * lanes, width = min(lanes, stride - inSlab);
        const size_t origin = (size_t)(bundle / bundlesInSlab) * length * stride + inSlab;
        int counts[LANES];
        for (uint lane = 0; lane < LANES; ++lane) counts[lane] = 0;

        for (int i = 0; i < length; ++i) {
            const size_t before = i > 0 ? stride : 0, after = i < length - 1 ? stride : 0;
            for (uint lane = 0; lane < width; ++lane) {
                const size_t at = origin + (size_t)i * stride + lane;
                const float height = squared[at];
                // A site between two others is nearest to no voxel but itself.
                if (height + squared[at - before] + squared[at + after] == 0) continue;
                if (height > squaredReach || height == INFINITY) continue;
                const Parabola added = {i, 0, height, wantsNearest ? nearest[at] : 0};
                counts[lane] = addParabola(own + lane, step, counts[lane], added, curvature, length);
            }
        }

        for (int i = length - 1; i >= 0; --i)
            for (uint lane = 0; lane < width; ++lane) {
                const size_t at = origin + (size_t)i * stride + lane;
                if (squared[at] == 0 || counts[lane] == 0) continue;
                while (own[(counts[lane] - 1) * step + lane].start > i) --counts[lane];
                const Parabola lowest = own[(counts[lane] - 1) * step + lane];
                const float along = i - lowest.apex;
                squared[at] = lowest.height + curvature * along * along;
                if (wantsNearest) nearest[at] = lowest.site;
            }
    }
}

// The same by trying each voxel up to `reach` steps away along an axis, which is quicker if those are few.
kernel void searchColumns(Rows rows, int axis, int reach, float curvature, global const float* restrict squared,
                          global float* restrict output) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const int place = axis == 1 ? voxel.y : voxel.z, length = axis == 1 ? rows.height : rows.depth;
    const long at = offsetOf(sizeOf(rows), voxel), stride = axis == 1 ? rows.width : (long)rows.width * rows.height;
    FloatLanes least = {(Floats)INFINITY};
    for (int step = -min(reach, place); step <= min(reach, length - 1 - place); ++step) {
        const float along = step;
        const Floats sum = VECTOR_AT(float, squared + at + step * stride) + curvature * along * along;
        least.all = sum < least.all ? sum : least.all;
    }
    if (voxel.x + LANES <= rows.width) {
        VECTOR_AT(float, output + at) = least.all;
    } else {
        for (int lane = 0; voxel.x + lane < rows.width; ++lane) output[at + lane] = least.lane[lane];
    }
}

kernel void takeRoots(Rows rows, global float* squared, float unit) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    global float* own = squared + offsetOf(sizeOf(rows), voxel);
    if (voxel.x + LANES <= rows.width) {
        VECTOR_AT(float, own) = sqrt(VECTOR_AT(float, own)) * unit;
    } else {
        for (int lane = 0; voxel.x + lane < rows.width; ++lane) own[lane] = sqrt(own[lane]) * unit;
    }
}

// For site_tree.cl, which serves sheared grids.
kernel void markSites(Rows rows, global const uchar* restrict mask, int sites, global float* restrict weights) {
    FIND_ROW(row);
    FOR_EACH_VOXEL(x, at) weights[at] = mask[at] == sites;
}

// Turns squared distances into the radii of balls that fit. One that reached to false voxels' centres on both sides of
// a wall would be a whole voxel wider than the wall.
kernel void fitBalls(Rows rows, global const uchar* restrict mask, float edgeX, float edgeY, float edgeZ,
                     global float* restrict radii) {
    FIND_ROW(row);
    const float edges[3] = {edgeX, edgeY, edgeZ};
    const int lengths[3] = {rows.width, rows.height, rows.depth};
    const uint strides[3] = {1, rows.width, (uint)rows.width * rows.height};
    FOR_EACH_VOXEL(x, at) {
        if (radii[at] == 0 || radii[at] == INFINITY) continue;
        const int place[3] = {x, row % rows.height, row / rows.height};
        const float distance = sqrt(radii[at]);
        float radius = distance;
        for (int axis = 0; axis < 3; ++axis) {
            const int steps = 1 + (int)(distance / edges[axis] - 0.01f);
            if (steps <= place[axis] && steps < lengths[axis] - place[axis] && !mask[at - steps * strides[axis]] &&
                !mask[at + steps * strides[axis]])
                radius = min(radius, (steps - 0.5f) * edges[axis]);
        }
        radii[at] = radius;
    }
}
