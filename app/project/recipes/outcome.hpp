#pragma once

#include "app/project/recipes/recipe.hpp"

// Steps become layers in two parts: the long one on any thread, and the quick one on the project as it then is.
namespace voxray {

struct StepsOutcome {
    Steps steps;
    std::optional<Layer> added;
    std::vector<Layer> recomputed; ///< with the ids that they have in the project
    Notices notices;
};

/// For a new layer or, with `adjusted`, in the place of that source, and then with all that was computed from it.
StepsOutcome outcomeOf(const Steps& steps, const Project& project, const Source* adjusted, const DeviceSupply& device,
                       const Progress& progress = {});

/// A new layer comes last, and those that it would hide or be hidden by make way.
void addOutcome(Project& project, const StepsOutcome& outcome);

/// Takes back what `addOutcome` did when it made `after` of `before`, and keeps what was done since.
Project withoutOutcome(Project project, const Project& before, const Project& after);

} // namespace voxray
