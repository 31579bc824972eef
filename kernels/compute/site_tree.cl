// Branch and bound in an octree of sites, which are the voxels whose weight is above 0. It finds each voxel's nearest
// site, or the largest ball that holds it, where a site's weight is the radius of a ball around it. LANES voxels of a
// row search together.

#include "compute/floats.h"
#include "compute/metric.h"
#include "compute/rows.h"

typedef WIDE(uint) Indices;

typedef union {
    Indices all;
    uint lane[LANES];
} IndexLanes;

// The box around its sites, and the heaviest of them. The fourth components of a leaf's corners have a bit for each of
// its 4³ voxels that is a site, and that of `heaviest` has the weight, which is 0 if there is none.
typedef struct {
    int4 low, high, heaviest;
} Node;

#define emptyNode ((Node){(int4)(INT_MAX, INT_MAX, INT_MAX, 0), (int4)0, (int4)0})

INLINE Node joined(Node node, int3 low, int3 high, int4 heaviest) {
    node.low.xyz = low < node.low.xyz ? low : node.low.xyz;
    node.high.xyz = high > node.high.xyz ? high : node.high.xyz;
    if (as_float(heaviest.w) > as_float(node.heaviest.w)) node.heaviest = heaviest;
    return node;
}

// A work-item builds one node, whatever LANES is.
INLINE bool findCell(Rows rows, int3* cell) {
    const int row = rows.first + get_global_id(1);
    *cell = (int3)(get_global_id(0), row % rows.height, row / rows.height);
    return cell->x < rows.width && row < rows.end;
}

INLINE int3 voxelOfBit(int bit) {
    return (int3)(bit & 3, bit >> 2 & 3, bit >> 4);
}

INLINE int3 childOf(int3 cell, int child) {
    return 2 * cell + (int3)(child & 1, child >> 1 & 1, child >> 2);
}

INLINE bool isIn(int3 size, int3 cell) {
    return cell.x < size.x && cell.y < size.y && cell.z < size.z;
}

kernel void gatherLeaves(Rows rows, global const float* restrict weights, int width, int height, int depth,
                         global Node* restrict nodes) {
    int3 cell;
    if (!findCell(rows, &cell)) return;
    const int3 size = (int3)(width, height, depth);
    Node node = emptyNode;
    ulong sites = 0;
    for (int bit = 0; bit < 64; ++bit) {
        const int3 voxel = 4 * cell + voxelOfBit(bit);
        const float weight = isIn(size, voxel) ? weights[offsetOf(size, voxel)] : 0;
        if (weight == 0) continue;
        node = joined(node, voxel, voxel, (int4)(voxel, as_int(weight)));
        sites |= (ulong)1 << bit;
    }
    node.low.w = sites, node.high.w = sites >> 32;
    nodes[offsetOf(sizeOf(rows), cell)] = node;
}

// Each of `levels` is a size in nodes, and the index of the first.
kernel void gatherLevel(Rows rows, global const int4* restrict levels, int level, global Node* nodes) {
    int3 cell;
    if (!findCell(rows, &cell)) return;
    const int4 below = levels[level - 1];
    Node node = emptyNode;
    for (int child = 0; child < 8; ++child) {
        if (!isIn(below.xyz, childOf(cell, child))) continue;
        const Node part = nodes[below.w + offsetOf(below.xyz, childOf(cell, child))];
        node = joined(node, part.low.xyz, part.high.xyz, part.heaviest);
    }
    nodes[levels[level].w + offsetOf(sizeOf(rows), cell)] = node;
}

// A ball holds the voxels that it reaches into, whose centres may lie this far outside it.
#define halfVoxel 0.5f

typedef struct {
    bool seeksBall; // or else the nearest site
    Metric metric;
    int3 size, voxel;
    Floats along; // how far each lane is from the first
    Floats best;  // the ball's radius, or the squared distance
    Indices nearest;
} Search;

INLINE float3 mappedStep(Metric m, float3 step) {
    return (float3)(m.xx * step.x + m.xy * step.y + m.xz * step.z, m.yy * step.y + m.yz * step.z, m.zz * step.z);
}

INLINE float3 floatsOf(int3 whole) {
    return (float3)(whole.x, whole.y, whole.z);
}

#define POSITIVE(x) ((x) > 0 ? (x) : 0)
#define MAGNITUDE(x) ((x) < 0 ? -(x) : (x))

// No site of the node is nearer. The box is taken in the metric's frame, where shear makes it larger.
INLINE Floats squaredDistanceToBox(const Search* search, global const Node* node) {
    Metric m = search->metric;
    const float3 sides = floatsOf(node->high.xyz - node->low.xyz);
    const float3 centre = mappedStep(m, floatsOf(node->low.xyz - search->voxel) + 0.5f * sides);
    m.xy = MAGNITUDE(m.xy), m.xz = MAGNITUDE(m.xz), m.yz = MAGNITUDE(m.yz);
    const float3 reach = mappedStep(m, 0.5f * sides);
    const float3 gap = POSITIVE(MAGNITUDE(centre) - reach);
    const Floats gapAlong = POSITIVE(MAGNITUDE(centre.x - search->along) - reach.x);
    return gapAlong * gapAlong + (gap.y * gap.y + gap.z * gap.z);
}

#define HOLDS(radius, squared) ((squared) < ((radius) + halfVoxel) * ((radius) + halfVoxel))

INLINE bool mayImprove(const Search* search, global const Node* node) {
    const float weight = as_float(node->heaviest.w);
    if (search->seeksBall ? !ANY(weight > search->best) : weight == 0) return false;
    const Floats squared = squaredDistanceToBox(search, node);
    return search->seeksBall ? ANY((weight > search->best) & HOLDS(weight, squared)) : ANY(squared < search->best);
}

// Returns the site's squared distance from the row's middle lane.
INLINE float trySite(Search* search, int3 site, float weight) {
    const float3 step = mappedStep(search->metric, floatsOf(site - search->voxel));
    const float across = step.y * step.y + step.z * step.z;
    const FloatLanes squared = {(step.x - search->along) * (step.x - search->along) + across};
    if (search->seeksBall) {
        search->best = (weight > search->best) & HOLDS(weight, squared.all) ? (Floats)weight : search->best;
    } else {
        search->nearest = squared.all < search->best ? (Indices)offsetOf(search->size, site) : search->nearest;
        search->best = squared.all < search->best ? squared.all : search->best;
    }
    return squared.lane[LANES / 2];
}

INLINE void searchLeaf(Search* search, global const Node* leaf, int3 cell, global const float* weights) {
    for (ulong sites = upsample((uint)leaf->high.w, (uint)leaf->low.w); sites != 0; sites &= sites - 1) {
        const int3 site = 4 * cell + voxelOfBit(popcount(~sites & (sites - 1)));
        const float weight = search->seeksBall ? weights[offsetOf(search->size, site)] : 1;
        if (!search->seeksBall || ANY(weight > search->best)) trySite(search, site, weight);
    }
}

// Depth first, and of a node's children the most promising first: the heaviest, or the nearest.
INLINE void searchTree(Search* search, global const Node* nodes, global const int4* levels, int top,
                       global const float* weights) {
    int4 stack[7 * MOST_LEVELS + 1]; // cells, with their levels
    int count = 0;
    for (stack[count++] = (int4)(0, 0, 0, top); count > 0;) {
        const int4 cell = stack[--count];
        global const Node* node = nodes + levels[cell.w].w + offsetOf(levels[cell.w].xyz, cell.xyz);
        if (!mayImprove(search, node)) continue;
        if (cell.w == 0) {
            searchLeaf(search, node, cell.xyz, weights);
            continue;
        }
        const int4 below = levels[cell.w - 1];
        float promises[8];
        int kept = 0;
        for (int child = 0; child < 8; ++child) {
            const int3 inner = childOf(cell.xyz, child);
            if (!isIn(below.xyz, inner)) continue;
            global const Node* part = nodes + below.w + offsetOf(below.xyz, inner);
            if (!mayImprove(search, part)) continue;
            const float weight = as_float(part->heaviest.w), squared = trySite(search, part->heaviest.xyz, weight);
            const float promise = search->seeksBall ? weight : -squared;
            int place = kept++;
            for (; place > 0 && promises[place - 1] > promise; --place)
                promises[place] = promises[place - 1], stack[count + place] = stack[count + place - 1];
            promises[place] = promise, stack[count + place] = (int4)(inner, cell.w - 1);
        }
        count += kept;
    }
}

INLINE Search searchFrom(Rows rows, int3 voxel, Metric metric, bool seeksBall) {
    FloatLanes along;
    for (int lane = 0; lane < LANES; ++lane) along.lane[lane] = lane * metric.xx;
    return (Search){seeksBall, metric, sizeOf(rows), voxel, along.all, (Floats)0, (Indices)0};
}

// `squared` comes with the weights.
kernel void findNearestSites(Rows rows, global const Node* restrict nodes, global const int4* restrict levels, int top,
                             Metric metric, float squaredReach, global float* restrict squared,
                             global uint* restrict nearest, int wantsNearest) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const long first = offsetOf(sizeOf(rows), voxel);
    const int lanes = min(LANES, rows.width - voxel.x);
    const float beyond = 1.001f * squaredReach + 1;
    FloatLanes best = {(Floats)0};
    for (int lane = 0; lane < lanes; ++lane) best.lane[lane] = squared[first + lane] > 0 ? 0 : beyond;
    Search search = searchFrom(rows, voxel, metric, false);
    search.best = best.all;
    searchTree(&search, nodes, levels, top, 0);
    best.all = search.best;
    const IndexLanes found = {search.nearest};
    for (int lane = 0; lane < lanes; ++lane) {
        if (wantsNearest) nearest[first + lane] = squared[first + lane] > 0 ? first + lane : found.lane[lane];
        squared[first + lane] = best.lane[lane] < beyond ? best.lane[lane] : INFINITY;
    }
}

kernel void findLargestBalls(Rows rows, global const Node* restrict nodes, global const int4* restrict levels, int top,
                             Metric metric, global const float* restrict radii, float unit,
                             global float* restrict diameters) {
    int3 voxel;
    if (!findVoxel(rows, &voxel)) return;
    const long first = offsetOf(sizeOf(rows), voxel);
    const int lanes = min(LANES, rows.width - voxel.x);
    FloatLanes best = {(Floats)INFINITY}; // which nothing improves on
    for (int lane = 0; lane < lanes; ++lane)
        if (radii[first + lane] > 0) best.lane[lane] = radii[first + lane];
    Search search = searchFrom(rows, voxel, metric, true);
    search.best = best.all;
    searchTree(&search, nodes, levels, top, radii);
    best.all = search.best;
    for (int lane = 0; lane < lanes; ++lane)
        diameters[first + lane] = radii[first + lane] > 0 ? 2 * unit * best.lane[lane] : 0;
}
