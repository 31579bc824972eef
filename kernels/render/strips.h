// Kernels over grids and pictures give each lane one of a strip of neighbours along x, which needs no gathers.
#pragma once

#include "render/vec.h"

// Packed, since a strip may begin anywhere.
#define STRIP_OF(type)                                                                                                 \
    typedef struct __attribute__((packed, aligned(sizeof(type)))) {                                                    \
        WIDE(type) all;                                                                                                \
    } Strip_##type
STRIP_OF(float);
STRIP_OF(ushort);
STRIP_OF(uchar);

#define STRIP_AT(type, address) (((global Strip_##type*)(address))->all)

INLINE int3 stripStart(void) {
    return (int3)(get_global_id(0) * LANES, get_global_id(1), get_global_id(2));
}

INLINE Vec stripPoints(int3 start) {
    return vec(TO_FLOAT(start.x + LANE_NUMBERS), (float)start.y, (float)start.z);
}
