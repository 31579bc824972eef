// As `Real`, for kernels that work in single precision whatever SCALAR is.
#pragma once

#include "compute/real.h"

typedef WIDE(float) Floats;

typedef union {
    Floats all;
    float lane[LANES];
} FloatLanes;
