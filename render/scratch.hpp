#pragma once

#include "compute/array/array.hpp"

namespace voxray {

/// Makes a working array at least that long. It never shrinks, since drafts and full frames take turns. Its contents
/// are lost if it must grow.
inline void growTo(Array& scratch, ElementType type, std::size_t length) {
    if (scratch.size() >= length) return;
    scratch = {}; // first, so that the two are never held together
    scratch = Array(type, {length});
}

} // namespace voxray
