#include "compute/geometry/molecule.hpp"

#include "compute/geometry/bonds.hpp"

#include <gemmi/elem.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <span>

namespace voxray {
namespace {

std::string_view unpadded(const std::array<char, 4>& name) {
    return {name.begin(), std::ranges::find(name, '\0')};
}

Geometry emptyShapeOf(const Geometry& model) {
    return {.kind = model.kind,
            .format = model.format,
            .unit = model.unit,
            .hasOrientation = model.hasOrientation,
            .warnings = model.warnings};
}

/// Adds a vertex with all that the model says of the atom, and returns its index.
std::uint32_t addVertexOfAtom(Geometry& shape, const Geometry& model, std::uint32_t atom, glm::vec3 position) {
    shape.positions.push_back(position);
    shape.atoms.push_back(model.atoms[atom]);
    if (!model.values.empty()) shape.values.push_back(model.values[atom]);
    if (!model.colours.empty()) shape.colours.push_back(model.colours[atom]);
    return static_cast<std::uint32_t>(shape.positions.size() - 1);
}

void addSticks(Geometry& shape, const Geometry& model, bool (*isShown)(const Atom&)) {
    constexpr std::uint32_t hidden = ~std::uint32_t{0};
    std::vector<std::uint32_t> vertexOf(model.atoms.size(), hidden);
    for (std::uint32_t atom = 0; atom < model.atoms.size(); ++atom)
        if (isShown(model.atoms[atom])) vertexOf[atom] = addVertexOfAtom(shape, model, atom, model.positions[atom]);
    std::vector<bool> isBonded(model.atoms.size());
    for (const glm::uvec2& bond : model.segments) {
        if (vertexOf[bond.x] == hidden || vertexOf[bond.y] == hidden) continue;
        const glm::vec3 middle = (model.positions[bond.x] + model.positions[bond.y]) / 2.0F;
        for (const std::uint32_t atom : {bond.x, bond.y}) {
            shape.segments.emplace_back(vertexOf[atom], addVertexOfAtom(shape, model, atom, middle));
            isBonded[atom] = true;
        }
    }
    for (std::uint32_t atom = 0; atom < model.atoms.size(); ++atom)
        if (vertexOf[atom] != hidden && !isBonded[atom]) shape.balls.push_back(vertexOf[atom]);
}

/// The CA of each amino acid, and the P of each nucleotide. A phosphorylated amino acid has both.
std::vector<std::uint32_t> traceAtomsOf(const Geometry& model) {
    std::vector<std::uint32_t> trace;
    for (std::uint32_t first = 0, end = 0; first < model.atoms.size(); first = end) {
        bool hasCarbon = false;
        for (; end < model.atoms.size() && shareResidue(model.atoms[first], model.atoms[end]); ++end)
            hasCarbon |= unpadded(model.atoms[end].name) == "CA";
        for (std::uint32_t atom = first; atom < end; ++atom)
            if (model.atoms[atom].isInPolymer && unpadded(model.atoms[atom].name) == (hasCarbon ? "CA" : "P"))
                trace.push_back(atom);
    }
    return trace;
}

/// Neighbouring CA atoms are 3.8 Å apart, and P atoms up to about 7.5 Å.
bool followsInChain(const Geometry& model, std::uint32_t before, std::uint32_t atom) {
    const Atom &a = model.atoms[before], &b = model.atoms[atom];
    const float longest = unpadded(a.name) == "CA" ? 4.5F : 8.5F;
    return a.chain == b.chain && a.name == b.name &&
           glm::distance(model.positions[before], model.positions[atom]) < longest;
}

/// A Catmull-Rom spline, with tangents long enough to make a helix round.
void addTube(Geometry& shape, const Geometry& model, std::span<const std::uint32_t> trace) {
    constexpr int steps = 8;
    const auto point = [&](std::size_t at) { return model.positions[trace[at]]; };
    const auto tangent = [&](std::size_t at) {
        if (at == 0) return point(1) - point(0);
        return at + 1 == trace.size() ? point(at) - point(at - 1) : 0.8F * (point(at + 1) - point(at - 1));
    };
    const std::uint32_t start = addVertexOfAtom(shape, model, trace[0], point(0));
    if (trace.size() == 1) shape.balls.push_back(start);
    for (std::size_t at = 0; at + 1 < trace.size(); ++at)
        for (int step = 1; step <= steps; ++step) {
            const float t = static_cast<float>(step) / steps, s = 1 - t;
            const glm::vec3 position = s * s * ((1 + 2 * t) * point(at) + t * tangent(at)) +
                                       t * t * ((1 + 2 * s) * point(at + 1) - s * tangent(at + 1));
            const std::uint32_t vertex = addVertexOfAtom(shape, model, trace[2 * step > steps ? at + 1 : at], position);
            shape.segments.emplace_back(vertex - 1, vertex);
        }
}

glm::u8vec3 colourOfDigits(std::uint32_t rgb) {
    return {rgb >> 16, rgb >> 8 & 255, rgb & 255};
}

/// Up to xenon, and the heavy atoms that serve for phasing.
std::uint32_t cpkDigitsOf(std::uint8_t element) {
    static constexpr std::uint32_t light[] = {
        0xff1493, 0xffffff, 0xd9ffff, 0xcc80ff, 0xc2ff00, 0xffb5b5, 0x909090, 0x3050f8, 0xff0d0d, 0x90e050, 0xb3e3f5,
        0xab5cf2, 0x8aff00, 0xbfa6a6, 0xf0c8a0, 0xff8000, 0xffff30, 0x1ff01f, 0x80d1e3, 0x8f40d4, 0x3dff00, 0xe6e6e6,
        0xbfc2c7, 0xa6a6ab, 0x8a99c7, 0x9c7ac7, 0xe06633, 0xf090a0, 0x50d050, 0xc88033, 0x7d80b0, 0xc28f8f, 0x668f8f,
        0xbd80e3, 0xffa100, 0xa62929, 0x5cb8d1, 0x702eb0, 0x00ff00, 0x94ffff, 0x94e0e0, 0x73c2c9, 0x54b5b5, 0x3b9e9e,
        0x248f8f, 0x0a7d8c, 0x006985, 0xc0c0c0, 0xffd98f, 0xa67573, 0x668080, 0x9e63b5, 0xd47a00, 0x940094, 0x429eb0};
    switch (element) {
    case 55: return 0x57178f;
    case 56: return 0x00c900;
    case 74: return 0x2194d6;
    case 78: return 0xd0d0e0;
    case 79: return 0xffd123;
    case 80: return 0xb8b8d0;
    case 82: return 0x575961;
    case 92: return 0x008fff;
    default: return light[element < std::size(light) ? element : 0];
    }
}

} // namespace

Geometry sticksOf(const Geometry& model) {
    Geometry shape = emptyShapeOf(model);
    addSticks(shape, model, [](const Atom&) { return true; });
    return shape;
}

Geometry spheresOf(const Geometry& model) {
    Geometry shape = emptyShapeOf(model);
    for (std::uint32_t atom = 0; atom < model.atoms.size(); ++atom) {
        shape.balls.push_back(addVertexOfAtom(shape, model, atom, model.positions[atom]));
        shape.radii.push_back(gemmi::Element(model.atoms[atom].element).vdw_r());
    }
    return shape;
}

Geometry backboneOf(const Geometry& model) {
    const std::vector<std::uint32_t> trace = traceAtomsOf(model);
    if (trace.empty()) return sticksOf(model);
    Geometry shape = emptyShapeOf(model);
    for (std::size_t first = 0, end = 1; first < trace.size(); first = end++) {
        while (end < trace.size() && followsInChain(model, trace[end - 1], trace[end])) ++end;
        addTube(shape, model, std::span(trace).subspan(first, end - first));
    }
    addSticks(shape, model, [](const Atom& atom) { return !atom.isInPolymer && !isInWater(atom); });
    return shape;
}

std::vector<glm::u8vec3> coloursByElement(const Geometry& shape) {
    std::vector<glm::u8vec3> colours(shape.atoms.size());
    std::ranges::transform(shape.atoms, colours.begin(),
                           [](const Atom& atom) { return colourOfDigits(cpkDigitsOf(atom.element)); });
    return colours;
}

std::vector<glm::u8vec3> coloursByChain(const Geometry& shape) {
    static constexpr std::uint32_t cycle[] = {0x5aa0f0, 0xf5a03c, 0x64c878, 0xeb6464, 0xb48ce6, 0xf0dc5a,
                                              0x50d2d2, 0xf096c8, 0xaad250, 0xc8966e, 0x8282f0, 0xc8c8c8};
    std::vector<glm::u8vec3> colours(shape.atoms.size());
    std::ranges::transform(shape.atoms, colours.begin(),
                           [](const Atom& atom) { return colourOfDigits(cycle[atom.chain % std::size(cycle)]); });
    return colours;
}

std::string nameOfAtom(const Atom& atom) {
    std::string name(unpadded(atom.chainName));
    if (!name.empty()) name += '/';
    name.append(unpadded(atom.residueName))
        .append(' ' + std::to_string(atom.residue) + '/')
        .append(unpadded(atom.name));
    // The names come from a file, and go to a terminal.
    std::ranges::replace_if(
        name, [](char character) { return character < ' ' || character > '~'; }, '?');
    return name;
}

} // namespace voxray
