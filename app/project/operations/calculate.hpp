#pragma once

#include "app/project/operations/seen_volume.hpp"
#include "compute/calculator/calculator.hpp"

// Expressions over the layers of a project.
namespace voxray {

/// "a" for the first layer, and so on; after "w" comes "a2". It passes over e and i, which are numbers.
QString letterOfLayer(std::size_t index);

Calculation calculateOver(const QString& text, const std::vector<Operand>& operands, const DeviceSupply& device,
                          const Progress& progress);

/// Of the options, only the corrections count. Throws `Error`, also if the result is a number.
std::shared_ptr<const Source> computedSource(const QString& expression, std::vector<Operand> operands,
                                             const OpenOptions& options, const DeviceSupply& device);

struct Solution {
    QString number;            ///< if it is one
    std::vector<Layer> layers; ///< that show it otherwise
    Notices notices;
};

/// The layers are named by their letters. Coordinates alone lie on the selected one's grid.
Solution solve(const QString& expression, const Project& project, std::size_t selected, const DeviceSupply& device,
               const Progress& progress = {});

/// Adds a solution's layers. Values take the place of the layers that they were made from; labels lie over them.
void addSolution(Project& project, const Solution& solution);

/// The one real value of each of an operand's voxels, as an expression.
QString expressionOfOperand(const Operand& operand);

/// An expression for the voxels of that layer which its threshold lets through.
QString thresholdExpressionOf(const Project& project, std::size_t index);

} // namespace voxray
