#pragma once

namespace voxray {

/// How often each map of shade has been made.
struct ShadeWork {
    int matter = 0;
    int sky = 0;
    int key = 0;

    bool operator==(const ShadeWork&) const = default;
};

} // namespace voxray
