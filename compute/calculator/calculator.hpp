#pragma once

#include "compute/calculator/expression.hpp"
#include "compute/calculator/value.hpp"

namespace voxray {

struct Calculation {
    std::optional<std::complex<double>> number;
    std::optional<Volume> volume; ///< if it is no number; its voxels stay on the device, or are streamed
    Notices warnings;
};

/// Double if a float would lose the values of an input that it uses, its numbers or its coordinates.
Precision precisionFor(const Expression& expression, std::span<const VolumeInfo> inputs);

/// `inputs` go with the expression's names, and have one unit of length. Throws `ExpressionError`.
Calculation calculate(const Expression& expression, std::span<const Volume> inputs, const DeviceSupply& device,
                      const Progress& progress = {});

/// The same on voxels that a workspace has taken, of which those that the expression does not use may have no fields.
/// A result that is no number has its `voxels`.
Value evaluate(const Expression& expression, std::span<const DeviceVolume> inputs,
               const std::function<Workspace&()>& workspace);

} // namespace voxray
