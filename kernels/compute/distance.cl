// The exact Euclidean distance transform of a grid whose axes are at right angles, one axis after the other, as in
// Meijster, Roerdink and Hesselink (2000). If `wantsNearest`, the index of the nearest site is carried along.

#include "compute/floats.h"
#include "compute/row_walk.h"

// 32 voxels of a row: a bit for each that is a site, and the nearest site before and after them, or -1.
typedef struct __attribute__((aligned(16))) {
    uint sites;
    int before, after;
} Word;

// The rows are those of the words.
kernel void packSites(Rows rows, global const uchar* restrict mask, int width, int sites, global Word* restrict words) {
    FIND_ROW(row);
    FOR_EACH_VOXEL(word, at) {
        global const uchar* own = mask + (size_t)row * width + 32 * word;
        const int count = min(32, width - 32 * (int)word);
        uint bits = 0;
        if (count == 32) {
#pragma unroll
            for (int bit = 0; bit < 32; ++bit) bits |= (uint)(own[bit] == sites) << bit;
        } else {
            for (int bit = 0; bit < count; ++bit) bits |= (uint)(own[bit] == sites) << bit;
        }
        words[at].sites = bits;
    }
}

#if defined(__clang__) && defined(__x86_64__) // PoCL's `clz` is a call
#define HIGHEST_BIT(bits) (31 - __builtin_clz(bits))
#else
#define HIGHEST_BIT(bits) (31 - (int)clz(bits))
#endif
#define LOWEST_BIT(bits) HIGHEST_BIT((bits) & -(bits))

// A work-item takes a row.
kernel void linkWords(Rows rows, global Word* words) {
    FIND_ROW(row);
    global Word* own = words + (size_t)row * rows.width;
    for (int word = 0, last = -1; word < rows.width; ++word) {
        own[word].before = last;
        if (own[word].sites != 0) last = 32 * word + HIGHEST_BIT(own[word].sites);
    }
    for (int word = rows.width - 1, next = -1; word >= 0; --word) {
        own[word].after = next;
        if (own[word].sites != 0) next = 32 * word + LOWEST_BIT(own[word].sites);
    }
}

kernel void measureRows(Rows rows, global const Word* restrict words, float edge, global float* restrict squared,
                        global uint* restrict nearest, int wantsNearest) {
    FIND_ROW(row);
    global const Word* own = words + (size_t)row * ((rows.width + 31) / 32);
    FOR_EACH_VOXEL(x, at) {
        const Word word = own[x / 32];
        const uint upToHere = word.sites << (31 - x % 32), fromHere = word.sites >> x % 32;
        const int before = upToHere != 0 ? (int)x - 31 + HIGHEST_BIT(upToHere) : word.before,
                  after = fromHere != 0 ? (int)x + LOWEST_BIT(fromHere) : word.after;
        const float back = before < 0 ? INFINITY : (int)x - before, ahead = after < 0 ? INFINITY : after - (int)x;
        const float length = (back <= ahead ? back : ahead) * edge;
        squared[at] = length * length;
        if (wantsNearest) nearest[at] = at - x + (back <= ahead ? before : after);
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

// Not-a-number cannot occur, but a GPU has one instruction only for the standard form.
#if LANES == 1
#define LESSER(a, b) fmin(a, b)
#else
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#endif

INLINE Floats heightsAt(global const float* column, long stride, int length, int place) {
    return (uint)place < (uint)length ? VECTOR_AT(float, column + place * stride) : (Floats)INFINITY;
}

// The same by trying ever further voxels until none can be nearer, which is quicker while distances are short. It looks
// `reach` steps far, but gives up past `patience`. A work-item takes a stretch of `searchedTogether` voxels along the
// axis, which share their loads, so the rows are those of the stretches. The column has `length` voxels.
kernel void searchColumns(Rows rows, int axis, int length, int reach, int patience, float curvature,
                          global const float* restrict squared, global float* restrict output,
                          volatile global int* hasGivenUp) {
    int3 voxel;
    if (!findVoxel(rows, &voxel) || *hasGivenUp) return;
    const int first = (axis == 1 ? voxel.y : voxel.z) * searchedTogether, last = first + searchedTogether - 1;
    const long stride = axis == 1 ? rows.width : (long)rows.width * rows.height;
    const long origin = voxel.x + (long)rows.width * (axis == 1 ? (long)voxel.z * length : voxel.y);
    const int lanes = min(LANES, rows.width - voxel.x);
    FloatLanes isWanted;
    for (int lane = 0; lane < LANES; ++lane) isWanted.lane[lane] = lane < lanes;

    Floats least[searchedTogether], own[searchedTogether];
    float rises[searchedTogether];
#pragma unroll
    for (int k = 0; k < searchedTogether; ++k) {
        own[k] = heightsAt(squared + origin, stride, length, first + k);
        least[k] = (isWanted.all != 0) & ((Floats)(first + k < length) != 0) ? own[k] : 0;
        rises[k] = curvature * k * k;
    }
#pragma unroll
    for (int k = 0; k < searchedTogether; ++k)
#pragma unroll
        for (int other = 0; other < searchedTogether; ++other)
            least[k] = LESSER(own[other] + rises[k > other ? k - other : other - k], least[k]);

    const int mostSteps = min(reach, max(first, length - 1 - last));
    for (int steps = 0; steps < mostSteps; steps += 4) {
        Floats worst = least[0];
#pragma unroll
        for (int k = 1; k < searchedTogether; ++k) worst = least[k] > worst ? least[k] : worst;
        if (!ANY(worst > curvature * (steps + 1) * (steps + 1))) break;
        if (steps >= patience) {
            *hasGivenUp = 1;
            return;
        }
#pragma unroll
        for (int more = 1; more <= 4; ++more) {
            const Floats before = heightsAt(squared + origin, stride, length, first - steps - more),
                         after = heightsAt(squared + origin, stride, length, last + steps + more);
#pragma unroll
            for (int k = 0; k < searchedTogether; ++k) {
                const float along = (float)steps + (more + k), rise = curvature * along * along;
                least[k] = LESSER(before + rise, least[k]);
                least[searchedTogether - 1 - k] = LESSER(after + rise, least[searchedTogether - 1 - k]);
            }
        }
    }

#pragma unroll
    for (int k = 0; k < searchedTogether; ++k) {
        if (first + k >= length) continue;
        global float* to = output + origin + (first + k) * stride;
        const FloatLanes found = {least[k]};
        if (lanes == LANES) VECTOR_AT(float, to) = found.all;
        for (int lane = 0; lanes < LANES && lane < lanes; ++lane) to[lane] = found.lane[lane];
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
