// The optical depth grid holds the depth across each cell, in 16 bits.
#pragma once

#include "render/light_volume_parameters.h"

// Were there no limit, a corner of something opaque would black out a whole cell.
#define DEEPEST_CELL 3.0f
#define DEPTH_PER_COUNT (DEEPEST_CELL / 65535)
