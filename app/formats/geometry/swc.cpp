#include "app/formats/geometry/assembly.hpp"
#include "app/formats/geometry/byte_cursor.hpp"
#include "app/formats/geometry/geometry_readers.hpp"

#include <glm/geometric.hpp>

#include <unordered_map>

namespace voxray {
namespace {

struct SwcNode {
    double parent = -1; ///< some programs write ids with decimals
    std::uint32_t type = 0;

    bool isSoma() const { return type == 1; }
};

/// Undefined, soma, axon, basal dendrite, apical dendrite, and all others.
glm::u8vec3 swcColourOf(std::uint32_t type) {
    static constexpr glm::u8vec3 colours[] = {{200, 200, 200}, {255, 235, 150}, {90, 150, 255},
                                              {240, 90, 80},   {225, 110, 230}, {100, 210, 140}};
    return colours[std::min<std::size_t>(type, std::size(colours) - 1)];
}

/// One node, or NeuroMorpho's three: the centre, and two on the surface.
bool isSphericalSoma(const Geometry& neuron, const std::vector<std::uint32_t>& soma) {
    if (soma.size() != 3) return soma.size() == 1;
    const float radius = neuron.radii[soma[0]];
    const auto isOnSurface = [&](std::uint32_t node) {
        const float distance = glm::distance(neuron.positions[node], neuron.positions[soma[0]]);
        return neuron.radii[node] == radius && std::abs(distance - radius) < 0.05F * radius;
    };
    return isOnSurface(soma[1]) && isOnSurface(soma[2]);
}

} // namespace

Geometry readSwc(const GeometryBytes& file) {
    ByteCursor cursor(file.bytes, file.progress);
    cursor.skipByteOrderMark();
    Geometry neuron{.kind = Geometry::Kind::Lines, .unit = "µm"};
    std::vector<SwcNode> nodes;
    std::vector<std::uint32_t> soma;
    std::unordered_map<double, std::uint32_t> nodeOfId;
    for (std::string_view id = cursor.word(); !id.empty(); cursor.line(), id = cursor.word()) {
        if (id.starts_with('#')) continue;
        const auto node = static_cast<std::uint32_t>(nodes.size());
        if (const auto number = cursor.parsed<double>(id); std::isnan(number) || !nodeOfId.emplace(number, node).second)
            throw cursor.unexpected(id, "a new id");
        const std::uint32_t type = vertexIndexOf(cursor.floatInLine());
        addVertex(neuron, {cursor.floatInLine(), cursor.floatInLine(), cursor.floatInLine()});
        neuron.radii.push_back(cursor.floatInLine());
        neuron.colours.push_back(swcColourOf(type));
        nodes.push_back({cursor.parsed<double>(cursor.wordInLine()), type});
        if (nodes.back().isSoma()) soma.push_back(node);
        cursor.reportProgress();
    }

    const bool isSphere = isSphericalSoma(neuron, soma);
    std::vector<bool> isDrawn(nodes.size());
    std::size_t orphans = 0;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        if (isSphere && nodes[node].isSoma() && node != soma[0]) isDrawn[node] = true;
        const auto found = nodeOfId.find(nodes[node].parent);
        if (found == nodeOfId.end() || found->second == node) {
            orphans += found == nodeOfId.end() && nodes[node].parent > 0;
            continue;
        }
        glm::uvec2 ends(found->second, node);
        if (isSphere && nodes[ends[0]].isSoma() && nodes[ends[1]].isSoma()) continue;
        if (nodes[ends[0]].isSoma() == nodes[ends[1]].isSoma()) {
            isDrawn[ends[0]] = isDrawn[ends[1]] = true;
        } else {
            // A neurite leaves the soma with its own radius, and not as a cone of the soma's.
            const int inSoma = nodes[ends[0]].isSoma() ? 0 : 1;
            const std::uint32_t neurite = ends[1 - inSoma];
            addVertex(neuron, neuron.positions[ends[inSoma]]);
            neuron.radii.push_back(neuron.radii[neurite]);
            neuron.colours.push_back(neuron.colours[neurite]);
            ends[inSoma] = static_cast<std::uint32_t>(neuron.positions.size() - 1);
            isDrawn[neurite] = true;
        }
        neuron.segments.push_back(ends);
    }
    for (std::uint32_t node = 0; node < nodes.size(); ++node)
        if (!isDrawn[node]) neuron.balls.push_back(node);
    if (orphans > 0)
        neuron.warnings.emplace_back("the parents of " + std::to_string(orphans) + " of its nodes are missing");
    return neuron;
}

} // namespace voxray
