#include "render/geometry/geometry_shadows.hpp"

#include "compute/volume/boxes.hpp"

#include <numbers>

namespace voxray {
namespace {

/// Spreads a layer's primitives over the cells. Lengths are in cells.
class DepthSplatter {
public:
    DepthSplatter(std::span<float> cells, glm::ivec3 size, std::vector<glm::vec4> cuts, double opacity)
        : cells_(cells), size_(size), cuts_(std::move(cuts)), opacity_(static_cast<float>(opacity)),
          depthOfSheet_(std::min(-std::log1p(-opacity_), depthOfOpaqueSheet)) {}

    void addTriangle(glm::vec3 first, glm::vec3 second, glm::vec3 third) {
        const glm::vec3 along = second - first, across = third - first;
        const int rows = piecesOf(glm::length(across));
        const float area = glm::length(glm::cross(along, across));
        // In strips, so that a long sliver costs only its length.
        for (int row = 0; row < rows; ++row) {
            const float height = rows == 1 ? 1.0F / 3 : (static_cast<float>(row) + 0.5F) / static_cast<float>(rows);
            const glm::vec3 start = first + height * across;
            addLine(start, start + (1 - height) * along,
                    depthOfSheet_ * area * (rows == 1 ? 0.5F : 1 - height) / static_cast<float>(rows));
        }
    }

    void addCapsule(glm::vec3 start, glm::vec3 end, float radius) {
        const float length = glm::distance(start, end), pi = std::numbers::pi_v<float>;
        // What is thinner than a cell takes the share of the light that it covers.
        if (radius < 0.7F) return addLine(start, end, opacity_ * radius * (length > 0 ? 2 * length : pi * radius));
        const int balls = 1 + piecesOf(length / radius) * (length > 0 ? 1 : 0);
        const int points = static_cast<int>(std::min(30 * radius * radius, 1e5F));
        const float area = length > 0 ? 2 * pi * radius * length : 4 * pi * radius * radius;
        for (int ball = 0; ball < balls; ++ball)
            for (int point = 0; point < points; ++point) {
                const float z = 2 * (static_cast<float>(point) + 0.5F) / static_cast<float>(points) - 1,
                            ring = std::sqrt(1 - z * z),
                            angle = 2 * pi * std::numbers::phi_v<float> * static_cast<float>(point);
                add(glm::mix(start, end, static_cast<float>(ball) / static_cast<float>(std::max(balls - 1, 1))) +
                        std::max(radius - 0.5F, 0.0F) * glm::vec3(ring * std::cos(angle), ring * std::sin(angle), z),
                    std::min(depthOfSheet_, radius) * area / static_cast<float>(balls * points));
            }
    }

private:
    static constexpr float depthOfOpaqueSheet = 4;

    static int piecesOf(float length) { return 1 + static_cast<int>(std::fmin(1.5F * length, 1000.0F)); }

    void addLine(glm::vec3 start, glm::vec3 end, float depth) {
        const auto pieces = static_cast<float>(piecesOf(glm::distance(start, end)));
        for (int piece = 0; static_cast<float>(piece) < pieces; ++piece)
            add(glm::mix(start, end, (static_cast<float>(piece) + 0.5F) / pieces), depth / pieces);
    }

    void add(glm::vec3 point, float depth) {
        const auto isCutAway = [&](glm::vec4 cut) { return glm::dot(cut, glm::vec4(point, 1)) > 0; };
        if (!glm::all(glm::greaterThanEqual(point, glm::vec3(0))) ||
            !glm::all(glm::lessThan(point, glm::vec3(size_ - 1))) || std::ranges::any_of(cuts_, isCutAway))
            return;
        const glm::ivec3 cell = point;
        const glm::vec3 upper = point - glm::vec3(cell), lower = 1.0F - upper;
        for (const int z : {0, 1})
            for (const int y : {0, 1}) {
                const float share = depth * (z == 0 ? lower.z : upper.z) * (y == 0 ? lower.y : upper.y);
                const std::size_t at = indexIn(size_, cell + glm::ivec3(0, y, z));
                cells_[at] += share * lower.x;
                cells_[at + 1] += share * upper.x;
            }
    }

    std::span<float> cells_;
    glm::ivec3 size_;
    std::vector<glm::vec4> cuts_;
    float opacity_, depthOfSheet_;
};

} // namespace

std::vector<float> opticalDepthOfGeometry(const RenderScene& scene, glm::ivec3 size, const glm::dmat4& cellFromWorld) {
    std::vector<float> cells(voxelsIn({.size = size}));
    std::vector<glm::vec4> cuts;
    cuts.reserve(scene.planes.size());
    for (const auto& [point, normal] : scene.planes)
        cuts.emplace_back(normal, -glm::dot(normal, glm::dvec3(cellFromWorld * glm::dvec4(point, 1))));
    for (const RenderLayer& layer : scene.layers) {
        if (!layer.showsGeometry()) continue;
        const Geometry& shape = *layer.geometry->shape;
        const glm::dmat4 cellFromShape = cellFromWorld * layer.geometry->worldFromShape;
        const double scale = std::cbrt(std::abs(glm::determinant(cellFromShape)));
        const auto cellOf = [&](std::uint32_t vertex) {
            return glm::vec3(cellFromShape * glm::dvec4(shape.positions[vertex], 1));
        };
        const auto radiusOf = [&](std::uint32_t vertex) {
            return static_cast<float>(scale *
                                      (layer.geometry->radius + (shape.radii.empty() ? 0 : shape.radii[vertex])));
        };
        DepthSplatter splatter(cells, size, layer.isCut ? cuts : std::vector<glm::vec4>(), layer.opacity);
        for (const glm::uvec3 corners : shape.triangles)
            splatter.addTriangle(cellOf(corners.x), cellOf(corners.y), cellOf(corners.z));
        for (const glm::uvec2 ends : shape.segments)
            splatter.addCapsule(cellOf(ends.x), cellOf(ends.y), (radiusOf(ends.x) + radiusOf(ends.y)) / 2);
        for (const std::uint32_t centre : shape.balls)
            splatter.addCapsule(cellOf(centre), cellOf(centre), radiusOf(centre));
    }
    return cells;
}

} // namespace voxray
