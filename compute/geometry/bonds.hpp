#pragma once

#include "compute/geometry/geometry.hpp"

#include <string_view>

namespace voxray {

/// Pairs of atoms that are as near as their covalent radii allow, in angstroms. A metal is bonded only within its
/// residue, so ions stay free. `locations` is empty, or has each atom's alternative location, or 0 if it has none.
std::vector<glm::uvec2> bondsOf(const Geometry& model, std::string_view locations = {});

bool isInWater(const Atom& atom);
bool shareResidue(const Atom& a, const Atom& b);

} // namespace voxray
