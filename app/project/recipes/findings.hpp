#pragma once

#include "app/project/recipes/recipe.hpp"

// The answers of the jobs, from what is left of their results at the project's timepoint.
namespace voxray {

/// "60 objects".
Finding objectCountOf(const Project& project, const Layer& objects, const DeviceSupply& device,
                      const Progress& progress);

/// `part` is the mask that holds both the material and its pores.
Finding porosityOf(const Project& project, const Layer& pores, const Steps& steps, const QString& part,
                   const DeviceSupply& device, const Progress& progress);

Finding thinnestWallIn(const Project& project, const Layer& map, const DeviceSupply& device, const Progress& progress);

} // namespace voxray
