// As `Real`, for kernels that work in single precision whatever SCALAR is.
#pragma once

#include "compute/real.h"

typedef WIDE(float) Floats;

typedef union {
    Floats all;
    float lane[LANES];
} FloatLanes;

#if LANES == 1
#define ANY(condition) (condition)
#elif defined(__AVX2__) && LANES == 16 // PoCL's `any` branches on each lane
#define ANY(condition) __builtin_ia32_movmskps256(__builtin_astype((condition).lo | (condition).hi, float8))
#else
#define ANY(condition) any(condition)
#endif
