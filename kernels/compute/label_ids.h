// Label maps of any integer type. The width is an argument, so that one compiled kernel serves them all.
#pragma once

#include "compute/real.h"

// The bits of a signed id are not extended.
INLINE ulong idAt(global const uchar* ids, int bytesEach, long index) {
    switch (bytesEach) {
    case 1: return ids[index];
    case 2: return ((global const ushort*)ids)[index];
    case 4: return ((global const uint*)ids)[index];
    default: return ((global const ulong*)ids)[index];
    }
}

INLINE void setId(global uchar* ids, int bytesEach, long index, ulong id) {
    switch (bytesEach) {
    case 1: ids[index] = id; break;
    case 2: ((global ushort*)ids)[index] = id; break;
    case 4: ((global uint*)ids)[index] = id; break;
    default: ((global ulong*)ids)[index] = id;
    }
}
