#pragma once

#include "app/formats/readers/slices/stack.hpp"

#include <map>
#include <set>

// Planes that are missing from a stack, and keep their places.
namespace voxray {

/// With more places than this for each plane that is there, a few small files could claim any amount of memory.
inline constexpr std::int64_t mostPlacesPerPlane = 8;

/// Where numbered things lie along an axis.
struct NumberedAxis {
    std::map<double, std::int64_t> placeOf;
    std::optional<std::pair<double, double>> firstGap; ///< the numbers on both sides of it
    bool isRegular = true; ///< if not, the numbers are no counts, and their gaps have no places

    std::int64_t length() const { return placeOf.rbegin()->second + 1; }
    /// Such as "there is a gap in the numbers of its slices, from 2 to 4".
    std::string describeGap(const char* what) const;
};

/// The numbers, of which there is at least one, may go in any even step.
NumberedAxis numberedAxis(const std::set<double>& numbers);

/// Gives the planes of a short gap between slices the nearest that is there, which makes no new values. The others
/// stay missing. Warns of both.
void fillGaps(Stack& stack);

/// Writes what stands for a missing plane: NaN if the type has it, and else 0.
void decodeAsBlank(const PlaneJob& job, const PixelLayout& layout);

/// The stack's volume in float32, in which a missing plane is NaN, so that a reconstruction skips that view.
Volume withMissingViews(const Volume& volume, const Stack& stack);

} // namespace voxray
