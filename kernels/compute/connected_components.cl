// Finds the connected components of a mask: voxels that share a face are of one component. It is a union-find in which
// all work-items work at once, after Jaiganesh and Burtscher (2018), over the runs of set voxels along x. Each row has
// room for `slots` runs, and a work-item takes a row. Sets are joined towards the lower slot, so a component's root is
// its first run whatever the order of the work.

#include "compute/component_painting.h"
#include "compute/row_walk.h"

// A run's first voxel and the one after its last. A row's list ends with one that starts at `noRun`.
typedef global const uint2* restrict Runs;
typedef volatile global uint* Parents;

#define noRun UINT_MAX

#define FOR_EACH_RUN(run) for (uint run = row * slots; runs[run].x != noRun; ++run)

// Shortens the path as it goes. A race may undo that, but every parent stays an ancestor.
INLINE uint rootOf(Parents parents, uint run) {
    for (uint parent = parents[run]; parent != run;) {
        const uint grandparent = parents[parent];
        if (grandparent != parent) parents[run] = grandparent;
        run = parent;
        parent = grandparent;
    }
    return run;
}

INLINE void unite(Parents parents, uint one, uint other) {
    for (;;) {
        one = rootOf(parents, one), other = rootOf(parents, other);
        const uint high = max(one, other);
        if (one == other || atomic_cmpxchg(parents + high, high, min(one, other)) == high) return;
    }
}

// Takes the first run of each row.
INLINE void uniteRows(Runs runs, Parents parents, uint one, uint other) {
    for (uint2 a = runs[one], b = runs[other]; a.x != noRun && b.x != noRun;) {
        if (a.x < b.y && b.x < a.y) unite(parents, one, other);
        if (a.y < b.y) {
            a = runs[++one];
        } else {
            b = runs[++other];
        }
    }
}

// The mask holds 0 and 1, and is read in aligned words, of which the last may reach into its slack. The runs are of
// its voxels that equal `wanted`. `largest` is the size and the root of the largest component.
kernel void findRuns(Rows rows, uint slots, global uint* restrict bounds, global uint* restrict parents,
                     global uint* restrict sizes, global uint* largest, global const uchar* restrict mask, int width,
                     int wanted) {
    FIND_ROW(row);
    if (row == 0) largest[0] = 0, largest[1] = UINT_MAX;
    const long start = (long)row * width, end = start + width;
    const uint first = row * slots;
    global uint* own = bounds + 2 * (long)first;
    uint count = 0;
    ulong last = 0;
    for (long at = start & -8; at < end; at += 8) {
        ulong set = (VECTOR_AT(ulong, mask + at) ^ (wanted ? 0 : ULONG_MAX)) & 0x0101010101010101;
        if (at < start) set &= ULONG_MAX << 8 * (start - at);
        if (at + 8 > end) set &= ULONG_MAX >> 8 * (at + 8 - end);
        for (ulong edges = set ^ (set << 8 | last); edges != 0; edges &= edges - 1)
            own[count++] = at - start + popcount(~edges & (edges - 1)) / 8;
        last = set >> 56;
    }
    if (last != 0) own[count++] = width;
    own[count] = noRun, own[count + 1] = noRun;
    for (uint run = first; run < first + count / 2; ++run) parents[run] = run, sizes[run] = 0;
}

kernel void joinComponents(Rows rows, uint slots, Runs runs, Parents parents, global uint* sizes,
                           global uint* largest) {
    FIND_ROW(row);
    if (row % rows.height > 0) uniteRows(runs, parents, row * slots, (row - 1) * slots);
    if (row >= rows.height) uniteRows(runs, parents, row * slots, (row - rows.height) * slots);
}

// `part` is a root and a number of voxels.
INLINE void addToSize(volatile global uint* sizes, volatile global uint* largest, uint2 part) {
    if (part.y == 0) return;
    const uint size = atomic_add(sizes + part.x, part.y) + part.y;
    if (size > largest[0]) atomic_max(largest, size);
}

// Additions to one size wait for each other, so a row holds back those to the component that it has most of.
kernel void measureComponents(Rows rows, uint slots, Runs runs, Parents parents, volatile global uint* sizes,
                              volatile global uint* largest) {
    FIND_ROW(row);
    uint2 held = 0;
    FOR_EACH_RUN(run) {
        const uint2 part = (uint2)(rootOf(parents, run), runs[run].y - runs[run].x);
        parents[run] = part.x;
        if (part.x == held.x) {
            held.y += part.y;
        } else {
            addToSize(sizes, largest, part.y > held.y ? held : part);
            if (part.y > held.y) held = part;
        }
    }
    addToSize(sizes, largest, held);
}

// Of equally large components, the first.
kernel void findLargest(Rows rows, uint slots, Runs runs, global const uint* parents, global const uint* sizes,
                        global uint* largest) {
    FIND_ROW(row);
    FOR_EACH_RUN(run) {
        if (parents[run] == run && sizes[run] == largest[0]) atomic_min(largest + 1, run);
    }
}

kernel void countRoots(Rows rows, uint slots, Runs runs, Parents parents, global uint* sizes, global uint* largest,
                       global uint* counts) {
    FIND_ROW(row);
    uint count = 0;
    FOR_EACH_RUN(run) {
        const uint root = rootOf(parents, run);
        parents[run] = root;
        count += root == run;
    }
    counts[row] = count;
}

// Puts each component's number in place of its size. `before` is how many begin in earlier rows.
kernel void numberRoots(Rows rows, uint slots, Runs runs, global const uint* parents, global uint* numbers,
                        global uint* largest, global const uint* before) {
    FIND_ROW(row);
    uint number = before[row];
    FOR_EACH_RUN(run) {
        if (parents[run] == run) numbers[run] = ++number;
    }
}

// A component that reaches a face of the volume counts as endless. A single slice has no faces but its edges.
kernel void markOpenComponents(Rows rows, uint slots, Runs runs, Parents parents, global uint* sizes,
                               global uint* largest, int width) {
    FIND_ROW(row);
    const int y = row % rows.height, z = row / rows.height;
    const bool isOuterRow =
        (rows.height > 1 && (y == 0 || y == rows.height - 1)) || (rows.depth > 1 && (z == 0 || z == rows.depth - 1));
    const bool isOnlyVoxel = width == 1 && rows.height == 1 && rows.depth == 1;
    FOR_EACH_RUN(run) {
        if (isOuterRow || isOnlyVoxel || (width > 1 && (runs[run].x == 0 || runs[run].y == width)))
            sizes[rootOf(parents, run)] = UINT_MAX;
    }
}

// ITEMS_PER_ROW work-items share a row, so that a GPU writes neighbours together.
INLINE void fillStretch(global uchar* voxels, int bytesEach, uint first, uint end, uint value) {
#define FILL(type)                                                                                                     \
    for (size_t x = first + get_global_id(0); x < end; x += ITEMS_PER_ROW) ((global type*)voxels)[x] = value
    switch (bytesEach) {
    case 1: FILL(uchar); break;
    case 2: FILL(ushort); break;
    default: FILL(uint);
    }
}

// Gives each voxel what `painting` says of its component.
kernel void paintComponents(Rows rows, uint slots, Runs runs, global const uint* restrict parents,
                            global const uint* restrict sizes, global const uint* restrict largest,
                            global uchar* restrict output, int bytesEach, int width, int painting, uint largestHole) {
    FIND_ROW(row);
    global uchar* voxels = output + (long)row * width * bytesEach;
    const uint between = painting == paintFilled;
    uint done = 0;
    FOR_EACH_RUN(run) {
        uint root = run;
        while (parents[root] != root) root = parents[root];
        fillStretch(voxels, bytesEach, done, runs[run].x, between);
        done = runs[run].y;
        fillStretch(voxels, bytesEach, runs[run].x, done,
                    painting == paintIsLargest ? root == largest[1]
                    : painting == paintFilled  ? sizes[root] <= largestHole
                                               : sizes[root]);
    }
    fillStretch(voxels, bytesEach, done, width, between);
}
