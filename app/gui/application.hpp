#pragma once

#include "app/project/window_front_end.hpp"

namespace voxray {

const WindowFrontEnd& windowFrontEnd();

} // namespace voxray
