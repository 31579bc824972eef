#pragma once

#include "compute/geometry/geometry.hpp"

// The ways to draw an atomic model, whose lengths are in angstroms. Each vertex of a result has its atom and value.
namespace voxray {

/// Segments without radii. Each bond is split at its middle, so that each half has its own atom. Atoms without a bond
/// are balls.
Geometry sticksOf(const Geometry& model);

/// A ball of the van der Waals radius for each atom.
Geometry spheresOf(const Geometry& model);

/// A spline through the CA or P atoms, broken at gaps, and the ligands as sticks. It has no radii.
Geometry backboneOf(const Geometry& model);

/// The CPK colours, as Jmol has them.
std::vector<glm::u8vec3> coloursByElement(const Geometry& shape);
std::vector<glm::u8vec3> coloursByChain(const Geometry& shape);

/// Such as "A/LYS 296/NZ".
std::string nameOfAtom(const Atom& atom);

} // namespace voxray
