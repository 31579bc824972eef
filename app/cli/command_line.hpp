#pragma once

namespace voxray {

struct WindowFrontEnd;

/// The whole program. Returns 0 on success, 1 on failure and 2 on wrong usage.
int runCommandLine(int argc, char** argv, const WindowFrontEnd& window);

} // namespace voxray
