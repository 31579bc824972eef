#pragma once

#include "compute/notice.hpp"

#include <glm/gtc/type_precision.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace voxray {

inline constexpr std::size_t maxGeometryVertices = 50'000'000, maxGeometryPrimitives = 100'000'000;

struct Atom {
    std::uint8_t element = 0; ///< its atomic number, or 0 if that is unknown
    bool isInPolymer = false;
    std::uint16_t chain = 0; ///< counts the model's chains from 0
    std::int32_t residue = 0;
    std::array<char, 4> name{}, residueName{}, chainName{}; ///< padded with zeros
};

/// Triangles, line segments and balls over one list of vertices. Each list of the vertices' attributes is empty, or has
/// one for each.
struct Geometry {
    enum class Kind { Mesh, Points, Lines, Model };

    Kind kind = Kind::Mesh;
    std::string format;          ///< such as "stl"
    std::string unit;            ///< as a volume's; empty if the file names none
    bool hasOrientation = false; ///< whether the file says how its axes lie in the body

    std::vector<glm::vec3> positions; ///< finite, and in LPS
    std::vector<glm::uvec3> triangles;
    std::vector<glm::uvec2> segments; ///< of a model, its bonds
    std::vector<std::uint32_t> balls;

    std::vector<float> radii;
    std::vector<glm::u8vec3> colours;
    std::vector<float> values; ///< NaN where there is none
    std::vector<std::string> names;
    std::vector<Atom> atoms;

    Notices warnings;

    std::size_t primitiveCount() const { return triangles.size() + segments.size() + balls.size(); }
};

} // namespace voxray
