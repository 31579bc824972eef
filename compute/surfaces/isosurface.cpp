#include "compute/surfaces/isosurface.hpp"

#include "compute/error.hpp"
#include "compute/surfaces/cube_cases.hpp"
#include "compute/volume/rows.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

/// One slice, with a border of one voxel that is outside.
struct MarchedSlice {
    explicit MarchedSlice(std::size_t count) : excess(count, NAN), isInside(count), vertices(count) {}

    std::vector<double> excess; ///< over the level; quartered, so that no difference overflows
    std::vector<std::uint8_t> isInside;
    std::vector<glm::uvec3> vertices; ///< on the edges that lead up each axis from a voxel
};

class Marcher {
public:
    Marcher(const VolumeInfo& info, const IsosurfaceOptions& options)
        : info_(info), options_(options), stride_(info.size.x + 2), lower_(stride_ * (info.size.y + 2)),
          upper_(lower_) {}

    template <class T> void takeRow(std::span<const T> row, int y, int z) {
        const std::size_t start = stride_ * (y + 1) + 1;
        const auto [first, end] = stretchWithin(options_.within, info_.size.x, y, z);
        for (int x = 0; x < info_.size.x; ++x) {
            const double excess =
                (info_.rescale.valueOf(row[x]) / 4 - options_.level / 4) * (options_.enclosesLower ? -1 : 1);
            upper_.excess[start + x] = excess;
            upper_.isInside[start + x] = excess >= 0 && std::isfinite(excess) && x >= first && x < end;
        }
        if (y == info_.size.y - 1) marchUpTo(z);
    }

    Mesh finish() {
        upper_ = MarchedSlice(upper_.excess.size());
        marchUpTo(info_.size.z);
        if (glm::determinant(info_.worldFromVoxel) < 0)
            for (glm::uvec3& triangle : mesh_.triangles) std::swap(triangle.y, triangle.z);
        return std::move(mesh_);
    }

private:
    /// Adds a vertex on the way from a voxel that is inside to its neighbour that is not, at whatever ends it first.
    unsigned addVertex(glm::dvec4 from, glm::dvec4 to, double ownExcess, double otherExcess) {
        double fraction = !std::isfinite(otherExcess - ownExcess) ? 0.5
                          : otherExcess < 0                       ? ownExcess / (ownExcess - otherExcess)
                                                                  : 1;
        for (const glm::dvec4& plane : options_.within)
            if (const double own = glm::dot(plane, from), other = glm::dot(plane, to); other < 0 && own > other)
                fraction = std::min(fraction, own / (own - other));
        if (mesh_.vertices.size() == std::numeric_limits<std::int32_t>::max())
            throw Error("the mesh has too many vertices");
        // STL knows vertices only by their place, so those around one voxel must not meet in it.
        mesh_.vertices.emplace_back(info_.worldFromVoxel * glm::mix(from, to, std::clamp(fraction, 0.005, 0.995)));
        return static_cast<unsigned>(mesh_.vertices.size() - 1);
    }

    void cross(MarchedSlice& slice, std::size_t at, int z, int axis, const MarchedSlice& next, std::size_t nextAt) {
        if (slice.isInside[at] == next.isInside[nextAt]) return;
        const std::size_t row = at / stride_;
        const glm::dvec4 here(static_cast<double>(at % stride_) - 1, static_cast<double>(row) - 1, z, 1);
        const glm::dvec4 there = here + glm::dmat4(1)[axis];
        slice.vertices[at][axis] = slice.isInside[at] != 0
                                       ? addVertex(here, there, slice.excess[at], next.excess[nextAt])
                                       : addVertex(there, here, next.excess[nextAt], slice.excess[at]);
    }

    void marchUpTo(int z) {
        const std::size_t end = upper_.excess.size() - stride_ - 1;
        for (std::size_t at = 0; at < end; ++at) {
            cross(upper_, at, z, 0, upper_, at + 1);
            cross(upper_, at, z, 1, upper_, at + stride_);
            cross(lower_, at, z - 1, 2, upper_, at);
        }
        for (std::size_t at = 0; at < end; ++at) {
            const auto sliceOf = [&](int corner) -> const MarchedSlice& { return corner < 4 ? lower_ : upper_; };
            const auto offsetOf = [&](int corner) { return at + (corner & 1) + (corner >> 1 & 1) * stride_; };
            unsigned inside = 0;
            for (int corner = 0; corner < 8; ++corner) inside |= sliceOf(corner).isInside[offsetOf(corner)] << corner;
            if (inside == 0 || inside == 255) continue;
            const auto vertexOn = [&](CubeEdge edge) {
                return sliceOf(edge.corner).vertices[offsetOf(edge.corner)][edge.axis];
            };
            for (const auto& [a, b, c] : trianglesOfCube(inside))
                mesh_.triangles.emplace_back(vertexOn(a), vertexOn(b), vertexOn(c));
        }
        std::swap(lower_, upper_);
    }

    const VolumeInfo& info_;
    const IsosurfaceOptions& options_;
    std::size_t stride_;
    MarchedSlice lower_;
    MarchedSlice upper_;
    Mesh mesh_;
};

} // namespace

Mesh isosurfaceOf(const Volume& volume, FieldIndex field, const IsosurfaceOptions& options, const Progress& progress) {
    Marcher marcher(volume.info, options);
    forEachRow(volume, field, progress, [&](auto row, int y, int z) { marcher.takeRow(row, y, z); });
    return marcher.finish();
}

} // namespace voxray
