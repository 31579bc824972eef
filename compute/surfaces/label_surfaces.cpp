// One pass meets all labels, so the time does not grow with their number. A vertex is first known by a key, which says
// where it lies; keys ascend in the order in which vertices are found, so a search gives its number.
#include "compute/surfaces/label_surfaces.hpp"

#include "compute/device/work_size.hpp"
#include "compute/error.hpp"
#include "compute/parallel.hpp"
#include "compute/surfaces/cube_cases.hpp"

#include <algorithm>
#include <utility>

namespace voxray {
namespace {

/// A label's index plus 1, or 0 for none. It has a border of one voxel.
using RegionSlice = std::vector<std::uint32_t>;

/// The edge from a voxel of the bordered grid to the next along an axis has a vertex for the label at each end.
struct EdgeVertex {
    std::uint64_t voxel = 0;
    int axis = 0;
    bool isOfUpperEnd = false;

    std::uint64_t key() const { return voxel << 3 | static_cast<unsigned>(axis << 1) | unsigned{isOfUpperEnd}; }
    static EdgeVertex of(std::uint64_t key) { return {key >> 3, static_cast<int>(key >> 1 & 3), (key & 1) != 0}; }
};

/// What lies in the cubes from one slice up to the next.
struct CubeLayer {
    std::vector<std::uint64_t> keys;
    std::vector<std::uint32_t> regions;  ///< of each key
    std::vector<std::size_t> firstOfRow; ///< in `keys`, and their end
    std::vector<std::array<std::uint64_t, 3>> triangles;
    std::size_t firstVertex = 0;
    std::size_t firstTriangle = 0;
};

RegionSlice regionsOf(const LabelledVoxels& labels, int z) {
    const glm::ivec3 size = labels.mask.volume.info.size;
    const std::size_t width = size.x + 2;
    RegionSlice regions(width * (size.y + 2));
    if (z < 0 || z >= size.z) return regions;
    const auto sliceOf = [&](const VolumeField& of) {
        return of.volume.source->read({{0, 0, z}, {size.x, size.y, 1}, of.field});
    };
    const Array mask = sliceOf(labels.mask), indices = sliceOf(labels.indices.value_or(labels.mask));
    withElementType(indices.type(), [&]<class T>(T) {
        if constexpr (std::is_arithmetic_v<T>) {
            for (int y = 0; y < size.y; ++y) {
                const std::size_t row = static_cast<std::size_t>(y) * size.x;
                const std::uint8_t* const counts = &mask.read<std::uint8_t>()[row];
                const T* const index = &indices.read<T>()[row];
                std::uint32_t* const region = &regions[(y + 1) * width + 1];
                const auto [first, end] = stretchWithin(labels.within, size.x, y, z);
                for (int x = first; x < end; ++x)
                    region[x] = counts[x] != 0 ? static_cast<std::uint32_t>(index[x]) + 1 : 0;
            }
        }
    });
    return regions;
}

void addCube(CubeLayer& layer, const std::array<std::uint32_t, 8>& regions,
             const std::array<std::uint64_t, 8>& voxels) {
    for (int axis = 0; axis < 3; ++axis)
        for (const int end : {0, 1 << axis})
            if (regions[0] != regions[1 << axis] && regions[end] != 0) {
                layer.keys.push_back(EdgeVertex{voxels[0], axis, end != 0}.key());
                layer.regions.push_back(regions[end]);
            }
    unsigned done = 0;
    for (int first = 0; first < 8; ++first) {
        if (regions[first] == 0 || (done >> first & 1) != 0) continue;
        unsigned inside = 0;
        for (int corner = first; corner < 8; ++corner) inside |= unsigned{regions[corner] == regions[first]} << corner;
        done |= inside;
        const auto keyOn = [&](CubeEdge edge) {
            return EdgeVertex{voxels[edge.corner], edge.axis, (inside >> edge.corner & 1) == 0}.key();
        };
        for (const auto& [a, b, c] : trianglesOfCube(inside)) layer.triangles.push_back({keyOn(a), keyOn(b), keyOn(c)});
    }
}

CubeLayer layerBetween(const RegionSlice& lower, const RegionSlice& upper, std::size_t width, std::size_t z) {
    CubeLayer layer;
    for (std::size_t row = 0; row + width < lower.size(); row += width) {
        layer.firstOfRow.push_back(layer.keys.size());
        const std::array rows{&lower[row], &lower[row + width], &upper[row], &upper[row + width]};
        const auto isUniformAt = [&](std::size_t x, std::uint32_t region) {
            return ((rows[0][x] ^ region) | (rows[1][x] ^ region) | (rows[2][x] ^ region) | (rows[3][x] ^ region)) == 0;
        };
        for (std::size_t x = 0; x + 1 < width; ++x) {
            if (isUniformAt(x, rows[0][x]) && isUniformAt(x + 1, rows[0][x])) continue;
            std::array<std::uint32_t, 8> regions{};
            std::array<std::uint64_t, 8> voxels{};
            for (std::size_t corner = 0; corner < 8; ++corner) {
                regions[corner] = rows[corner / 2][x + corner % 2];
                voxels[corner] = (z + corner / 4) * lower.size() + row + corner / 2 % 2 * width + x + corner % 2;
            }
            addCube(layer, regions, voxels);
        }
    }
    layer.firstOfRow.push_back(layer.keys.size());
    return layer;
}

std::vector<CubeLayer> cubeLayersOf(const LabelledVoxels& labels, const Progress& progress) {
    const glm::ivec3 size = labels.mask.volume.info.size;
    const std::size_t count = size.z + 1, runLength = 8;
    std::vector<CubeLayer> layers(count);
    const auto marchRun = [&](std::size_t run) {
        RegionSlice lower = regionsOf(labels, static_cast<int>(run * runLength) - 1);
        for (std::size_t z = run * runLength; z < std::min(count, (run + 1) * runLength); ++z) {
            RegionSlice upper = regionsOf(labels, static_cast<int>(z));
            layers[z] = layerBetween(lower, upper, size.x + 2, z);
            lower = std::move(upper);
        }
    };
    forEachInParallel(divideRoundingUp(count, runLength), marchRun, progress);
    return layers;
}

} // namespace

LabelSurfaces surfacesOfLabels(const LabelledVoxels& labels, const Progress& progress) {
    std::vector<CubeLayer> layers = cubeLayersOf(labels, stage(progress, 0, 0.7));
    std::size_t vertices = 0, triangles = 0;
    for (CubeLayer& layer : layers) {
        layer.firstVertex = std::exchange(vertices, vertices + layer.keys.size());
        layer.firstTriangle = std::exchange(triangles, triangles + layer.triangles.size());
    }
    if (vertices > std::numeric_limits<std::int32_t>::max()) throw Error("the mesh has too many vertices");

    const glm::ivec3 size = labels.mask.volume.info.size;
    const std::uint64_t width = size.x + 2, sliceVoxels = width * (size.y + 2);
    LabelSurfaces surfaces{{std::vector<glm::dvec3>(vertices), std::vector<glm::uvec3>(triangles)},
                           std::vector<std::uint32_t>(vertices),
                           std::vector<double>(vertices)};
    const auto numberLayer = [&](std::size_t z) {
        const CubeLayer& layer = layers[z];
        for (std::size_t own = 0; own < layer.keys.size(); ++own) {
            const auto [voxel, axis, isOfUpperEnd] = EdgeVertex::of(layer.keys[own]);
            const std::size_t vertex = layer.firstVertex + own;
            glm::dvec3& place = surfaces.mesh.vertices[vertex];
            place = glm::dvec3(voxel % width, voxel % sliceVoxels / width, z) - 1.0;
            place[axis] += 0.5;
            surfaces.indexOfVertex[vertex] = layer.regions[own] - 1;
            // A run of voxels along x is as long as from where it begins to where it ends.
            if (axis == 0) surfaces.voxelsOfVertex[vertex] = isOfUpperEnd ? -place.x : place.x;
        }
        const auto numberOf = [&](std::uint64_t key) {
            const std::uint64_t offset = EdgeVertex::of(key).voxel - z * sliceVoxels;
            const CubeLayer& owner = layers[offset < sliceVoxels ? z : z + 1];
            const std::size_t row = (offset < sliceVoxels ? offset : offset - sliceVoxels) / width;
            const std::uint64_t* const keys = owner.keys.data();
            const auto* found = std::lower_bound(keys + owner.firstOfRow[row], keys + owner.firstOfRow[row + 1], key);
            return static_cast<unsigned>(owner.firstVertex + (found - keys));
        };
        std::size_t next = layer.firstTriangle;
        for (const auto& [a, b, c] : std::exchange(layers[z].triangles, {}))
            surfaces.mesh.triangles[next++] = {numberOf(a), numberOf(b), numberOf(c)};
    };
    forEachInParallel(layers.size(), numberLayer, stage(progress, 0.7, 1));
    return surfaces;
}

} // namespace voxray
