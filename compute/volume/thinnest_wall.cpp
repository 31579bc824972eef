#include "compute/volume/thinnest_wall.hpp"

#include "compute/volume/boxes.hpp"
#include "compute/volume/derived.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace voxray {
namespace {

class ThicknessMap {
public:
    explicit ThicknessMap(const VolumeField& map)
        : info_(map.volume.info), spacing_(info_.spacing()),
          voxels_(retyped(map.volume, ElementType::Float32).source->read({.size = info_.size, .field = map.field})),
          values_(voxels_.read<float>()) {}

    std::span<const float> values() const { return values_; }

    /// The thickest voxel around one, unless that is much thicker.
    std::optional<glm::ivec3> wallAround(std::size_t index) const {
        const glm::ivec3 voxel = cellIn(info_.size, index);
        const double own = values_[index], most = 1.2 * own + info_.shortestEdge() / 2;
        const glm::dvec3 step = glm::max(own / 4 / spacing_, 1.0);
        glm::ivec3 thickest = voxel;
        for (std::size_t point = 0; point < 125; ++point) {
            const glm::dvec3 steps = cellIn(glm::ivec3(5), point) - 2;
            const glm::ivec3 other = voxel + glm::ivec3(glm::round(steps * step));
            if (glm::dot(steps, steps) <= 5 && at(other) > at(thickest)) thickest = other;
            if (at(thickest) > most) return std::nullopt;
        }
        return thickest;
    }

    /// The connected voxels that differ from that one only as a flat wall's do on a grid.
    Wall wallThrough(glm::ivec3 start) const {
        const double longestEdge = std::max({spacing_.x, spacing_.y, spacing_.z});
        const double tolerance = 0.75 * std::clamp(at(start) / 3.0, info_.shortestEdge(), longestEdge);
        std::vector<bool> isSeen(values_.size());
        std::vector<glm::ivec3> patch{start};
        glm::dvec3 sum(0);
        for (std::size_t next = 0; next < patch.size(); ++next) {
            sum += patch[next];
            for (int face = 0; face < 6; ++face) {
                glm::ivec3 voxel = patch[next];
                voxel[face / 2] += face % 2 == 0 ? 1 : -1;
                if (!(at(voxel) > 0) || std::abs(at(voxel) - at(start)) > tolerance ||
                    isSeen[indexIn(info_.size, voxel)])
                    continue;
                isSeen[indexIn(info_.size, voxel)] = true;
                patch.push_back(voxel);
            }
        }
        const glm::dvec3 centroid = sum / static_cast<double>(patch.size());
        const auto median = patch.begin() + std::ssize(patch) / 2;
        std::ranges::nth_element(patch, median, {}, [&](glm::ivec3 voxel) { return at(voxel); });
        const float thickness = at(*median);
        // So that the map shows there what is said of the wall.
        std::erase_if(patch,
                      [&](glm::ivec3 voxel) { return std::abs(at(voxel) - thickness) > info_.shortestEdge() / 4; });
        const glm::ivec3 middle = std::ranges::min(
            patch, {}, [&](glm::ivec3 voxel) { return glm::length((glm::dvec3(voxel) - centroid) * spacing_); });
        return {at(middle), middle};
    }

    float at(glm::ivec3 voxel) const {
        return voxel == glm::clamp(voxel, glm::ivec3(0), info_.size - 1) ? values_[indexIn(info_.size, voxel)] : 0;
    }

private:
    VolumeInfo info_;
    glm::dvec3 spacing_;
    Array voxels_;
    std::span<const float> values_;
};

} // namespace

std::optional<Wall> thinnestWallOf(const VolumeField& thickness, const Progress& progress) {
    const ThicknessMap map(thickness);
    const std::span<const float> values = map.values();
    Wall thinnest{HUGE_VAL};
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (index % (1 << 20) == 0) report(progress, static_cast<double>(index) / static_cast<double>(values.size()));
        if (!(values[index] > 0 && values[index] < thinnest.thickness)) continue;
        if (const std::optional<glm::ivec3> voxel = map.wallAround(index); voxel && map.at(*voxel) < thinnest.thickness)
            thinnest = {map.at(*voxel), *voxel};
    }
    if (thinnest.thickness == HUGE_VAL) return std::nullopt;
    return map.wallThrough(thinnest.middle);
}

} // namespace voxray
