// Marching cubes in layers: layer z holds the cubes between slices z − 1 and z, and the vertices on the edges that lie
// in slice z or lead up to it. Those are counted first, as in flying edges (Schroeder, Maynard and Geveci, 2015), so
// each layer knows its vertices' numbers and all can be made at once.
#include "compute/surfaces/isosurface.hpp"

#include "compute/error.hpp"
#include "compute/parallel.hpp"
#include "compute/surfaces/cube_cases.hpp"
#include "compute/volume/rows.hpp"

#include <glm/matrix.hpp>

#include <bit>

namespace voxray {
namespace {

using VoxelBits = std::uint64_t;
constexpr int voxelsPerWord = 64;

/// Columns and rows are counted from a border of one voxel that is outside.
struct MarchedSlice {
    std::vector<VoxelBits> inside;
    /// Over the level, of the voxel at that offset in the slice. Empty beyond the volume.
    std::function<double(std::size_t)> excess;
    std::size_t firstVertex = 0; ///< of its layer
    std::size_t vertexCount = 0;
};

template <class Visit> void forEachSetBit(VoxelBits bits, Visit visit) {
    for (; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

template <class T> std::vector<T> joinedPieces(std::vector<Mesh>& pieces, std::vector<T> Mesh::*list) {
    std::size_t count = 0;
    for (const Mesh& piece : pieces) count += (piece.*list).size();
    std::vector<T> all;
    all.reserve(count);
    for (Mesh& piece : pieces) {
        const std::vector<T> own = std::move(piece.*list);
        all.insert(all.end(), own.begin(), own.end());
    }
    return all;
}

class Marcher {
public:
    Marcher(const VolumeInfo& info, const IsosurfaceOptions& options)
        : info_(info), options_(options), rowWords_((info.size.x + 1) / voxelsPerWord + 1),
          isMirrored_(glm::determinant(info.worldFromVoxel) < 0), slices_(2, outsideSlice()) {}

    void takeSlab(const Array& slab, const VoxelBox& box) {
        const std::size_t sliceVoxels = slab.size() / box.size.z;
        slices_.resize(2 + box.size.z);
        withElementType(slab.type(), [&]<class T>(T) {
            const std::span<const T> voxels = slab.read<T>();
            forEachInParallel(box.size.z, [&](std::size_t index) {
                slices_[2 + index] = classified(voxels.subspan(index * sliceVoxels, sliceVoxels),
                                                box.origin.z + static_cast<int>(index));
            });
        });
        marchFrom(box.origin.z);
        lastSlab_ = slab.view(0, slab.shape());
    }

    Mesh finish() {
        slices_.push_back(outsideSlice());
        marchFrom(info_.size.z);
        Mesh mesh;
        forEachInParallel(2, [&](std::size_t list) {
            if (list == 0) mesh.vertices = joinedPieces(layers_, &Mesh::vertices);
            if (list == 1) mesh.triangles = joinedPieces(layers_, &Mesh::triangles);
        });
        return mesh;
    }

private:
    /// With a word to spare, since the bit after a row's last is read.
    MarchedSlice outsideSlice() const { return {std::vector<VoxelBits>(rowWords_ * (info_.size.y + 3) + 1)}; }

    template <class T> MarchedSlice classified(std::span<const T> voxels, int z) const {
        // Quartered, so that no difference overflows.
        const auto excessOf = [rescale = info_.rescale, level = options_.level,
                               sign = options_.enclosesLower ? -1.0 : 1.0](T stored) {
            return (rescale.valueOf(stored) / 4 - level / 4) * sign;
        };
        MarchedSlice slice = outsideSlice();
        slice.excess = [=](std::size_t offset) { return excessOf(voxels[offset]); };
        for (int y = 0; y < info_.size.y; ++y) {
            const T* const row = &voxels[static_cast<std::size_t>(y) * info_.size.x];
            const auto [first, end] = stretchWithin(options_.within, info_.size.x, y, z);
            for (int x = first; x < end;) {
                const int word = (x + 1) / voxelsPerWord;
                VoxelBits bits = 0;
                for (int bit = (x + 1) % voxelsPerWord; bit < voxelsPerWord && x < end; ++bit, ++x) {
                    const double excess = excessOf(row[x]);
                    bits |= (VoxelBits{excess >= 0} & VoxelBits{excess < HUGE_VAL}) << bit;
                }
                slice.inside[(y + 1) * rowWords_ + word] = bits;
            }
        }
        return slice;
    }

    /// For each voxel of a word, whether the next along x is inside.
    static VoxelBits nextInside(const MarchedSlice& slice, std::size_t word) {
        return slice.inside[word] >> 1 | slice.inside[word + 1] << (voxelsPerWord - 1);
    }

    /// Calls `visit(column, axis)` for the crossed edges of one row of a layer, in the order of their vertices.
    template <class Visit> void forEachCrossing(std::size_t layer, int row, Visit visit) const {
        const MarchedSlice &lower = slices_[layer - 1], &upper = slices_[layer];
        for (std::size_t word = 0; word < rowWords_; ++word) {
            const std::size_t at = row * rowWords_ + word;
            const VoxelBits own = upper.inside[at];
            const std::array crossed{own ^ nextInside(upper, at), own ^ upper.inside[at + rowWords_],
                                     own ^ lower.inside[at]};
            forEachSetBit(crossed[0] | crossed[1] | crossed[2], [&](int bit) {
                for (int axis = 0; axis < 3; ++axis)
                    if ((crossed[axis] >> bit & 1) != 0) visit(static_cast<int>(word) * voxelsPerWord + bit, axis);
            });
        }
    }

    /// Calls `visit(column, inside)` for the cubes of one row of a layer that the surface passes through.
    template <class Visit> void forEachCutCube(std::size_t layer, int row, Visit visit) const {
        for (std::size_t word = 0; word < rowWords_; ++word) {
            std::array<VoxelBits, 8> corners{};
            VoxelBits differing = 0;
            for (int corner = 0; corner < 8; ++corner) {
                const MarchedSlice& slice = slices_[layer - 1 + corner / 4];
                const std::size_t at = (row + corner / 2 % 2) * rowWords_ + word;
                corners[corner] = corner % 2 == 0 ? slice.inside[at] : nextInside(slice, at);
                differing |= corners[corner] ^ corners[0];
            }
            forEachSetBit(differing, [&](int bit) {
                unsigned inside = 0;
                for (int corner = 0; corner < 8; ++corner)
                    inside |= static_cast<unsigned>(corners[corner] >> bit & 1) << corner;
                visit(static_cast<int>(word) * voxelsPerWord + bit, inside);
            });
        }
    }

    double excessAt(const MarchedSlice& slice, glm::ivec3 voxel) const {
        const bool isVoxel =
            slice.excess && voxel.x >= 0 && voxel.x < info_.size.x && voxel.y >= 0 && voxel.y < info_.size.y;
        return isVoxel ? slice.excess(static_cast<std::size_t>(voxel.y) * info_.size.x + voxel.x) : NAN;
    }

    /// On the way from a voxel that is inside to its neighbour that is not, at whatever ends it first.
    glm::dvec3 vertexBetween(glm::dvec4 from, glm::dvec4 to, double ownExcess, double otherExcess) const {
        double fraction = !std::isfinite(otherExcess - ownExcess) ? 0.5
                          : otherExcess < 0                       ? ownExcess / (ownExcess - otherExcess)
                                                                  : 1;
        for (const glm::dvec4& plane : options_.within)
            if (const double own = glm::dot(plane, from), other = glm::dot(plane, to); other < 0 && own > other)
                fraction = std::min(fraction, own / (own - other));
        // STL knows vertices only by their place, so those around one voxel must not meet in it.
        return info_.worldFromVoxel * glm::mix(from, to, std::clamp(fraction, 0.005, 0.995));
    }

    glm::dvec3 vertexOn(std::size_t layer, int column, int row, int z, int axis) const {
        const MarchedSlice& slice = slices_[layer];
        const glm::ivec3 here(column - 1, row - 1, z), there = here + glm::ivec3(axis == 0, axis == 1, -(axis == 2));
        const double own = excessAt(slice, here), other = excessAt(slices_[axis == 2 ? layer - 1 : layer], there);
        const bool isInside =
            (slice.inside[row * rowWords_ + column / voxelsPerWord] >> column % voxelsPerWord & 1) != 0;
        return isInside ? vertexBetween({here, 1}, {there, 1}, own, other)
                        : vertexBetween({there, 1}, {here, 1}, other, own);
    }

    /// `layer` is the index in `slices_` of slice `z`.
    Mesh marchedLayer(std::size_t layer, int z) const {
        Mesh piece;
        piece.vertices.reserve(slices_[layer].vertexCount);
        piece.triangles.reserve(2 * slices_[layer].vertexCount); // as Euler's formula has it for the whole
        // The numbers of the vertices around one row of cubes: of the layer below and this one, by the row's parity.
        const std::vector<glm::uvec3> columns(info_.size.x + 2);
        std::array below{columns, columns}, own{columns, columns};
        auto nextBelow = static_cast<unsigned>(slices_[layer - 1].firstVertex);
        for (int row = 0; row < info_.size.y + 2; ++row) {
            forEachCrossing(layer - 1, row, [&](int column, int axis) { below[row % 2][column][axis] = nextBelow++; });
            forEachCrossing(layer, row, [&](int column, int axis) {
                own[row % 2][column][axis] = static_cast<unsigned>(slices_[layer].firstVertex + piece.vertices.size());
                piece.vertices.push_back(vertexOn(layer, column, row, z, axis));
            });
            if (row == 0) continue;
            forEachCutCube(layer, row - 1, [&](int column, unsigned inside) {
                const auto numberOf = [&](CubeEdge edge) {
                    const auto& rows = edge.corner < 4 && edge.axis != 2 ? below : own;
                    return rows[(row - 1 + (edge.corner >> 1)) & 1][column + (edge.corner & 1)][edge.axis];
                };
                for (const auto& [a, b, c] : trianglesOfCube(inside))
                    piece.triangles.emplace_back(numberOf(a), numberOf(isMirrored_ ? c : b),
                                                 numberOf(isMirrored_ ? b : c));
            });
        }
        return piece;
    }

    /// Makes the layers of all slices but the first two, which are slices z − 2 and z − 1.
    void marchFrom(int z) {
        const std::size_t count = slices_.size() - 2, done = layers_.size();
        forEachInParallel(count, [&](std::size_t index) {
            std::size_t vertices = 0;
            for (int row = 0; row <= info_.size.y; ++row)
                forEachCrossing(2 + index, row, [&](int, int) { ++vertices; });
            slices_[2 + index].vertexCount = vertices;
        });
        for (std::size_t layer = 2; layer < slices_.size(); ++layer)
            slices_[layer].firstVertex = slices_[layer - 1].firstVertex + slices_[layer - 1].vertexCount;
        if (slices_.back().firstVertex + slices_.back().vertexCount > std::numeric_limits<std::int32_t>::max())
            throw Error("the mesh has too many vertices");
        layers_.resize(done + count);
        forEachInParallel(count, [&](std::size_t index) {
            layers_[done + index] = marchedLayer(2 + index, z + static_cast<int>(index));
        });
        slices_.erase(slices_.begin(), slices_.end() - 2);
    }

    const VolumeInfo& info_;
    const IsosurfaceOptions& options_;
    std::size_t rowWords_;
    bool isMirrored_;
    std::vector<MarchedSlice> slices_;
    Array lastSlab_; ///< whose last slice the next layer reads
    std::vector<Mesh> layers_;
};

} // namespace

Mesh isosurfaceOf(const Volume& volume, FieldIndex field, const IsosurfaceOptions& options, const Progress& progress) {
    Marcher marcher(volume.info, options);
    forEachSlab(volume, field, progress, [&](const Array& slab, const VoxelBox& box) { marcher.takeSlab(slab, box); });
    return marcher.finish();
}

} // namespace voxray
