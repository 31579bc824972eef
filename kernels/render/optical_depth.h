// The optical depth grid holds the depth across each cell, in 16 bits.
#pragma once

#include "render/light_volume_parameters.h"

#define DEEPEST_CELL ((float)deepestCell)
#define DEPTH_PER_COUNT (DEEPEST_CELL / 65535)
