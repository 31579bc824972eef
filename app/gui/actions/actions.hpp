#pragma once

#include "app/gui/actions/action_entry.hpp"

namespace voxray {

/// Builds the menus and the tool bar from the table, and keeps their ticks and greys up to date.
void installActions(const ActionTargets& targets);

} // namespace voxray
