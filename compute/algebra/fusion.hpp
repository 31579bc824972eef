#pragma once

#include "compute/algebra/term.hpp"
#include "compute/algebra/workspace.hpp"

// Turns terms into one kernel, which reads each voxel once. Its source is made of the operations' code and of numbered
// names alone; numbers are arguments, so one compiled kernel serves them all.
namespace voxray {

/// Whether a few such terms still fit one kernel together. Larger ones must be stored first.
bool isSmall(std::span<const Term> terms);

bool readsStreamed(std::span<const Term> terms);

/// Computes a volume of that description from one term or, if its type is complex, two. They give values, which are
/// stored through its rescale. An integer type must be able to hold them. If a term reads a streamed volume, the result
/// is streamed too, and each of its boxes is computed when it is read.
DeviceVolume store(Workspace& workspace, const VolumeInfo& info, std::vector<Term> parts);

enum class Totalling { Sum, SumOfProducts, Range };

/// Of a run of voxels: a sum and its rounding error, or the least and the greatest value. NaN is not counted.
struct PartialTotal {
    double a = 0;
    double b = 0;
    double count = 0;
};

/// Over all fields of the grid, in a fixed order.
std::vector<PartialTotal> partialTotals(Workspace& workspace, const VolumeInfo& grid, Totalling totalling,
                                        std::span<const Term> terms);

} // namespace voxray
