// The steps of erosion and dilation that lie between distance transforms.

#include "compute/label_ids.h"
#include "compute/row_walk.h"

typedef global const float* restrict Squared;
typedef global const uchar* restrict Labels;

kernel void spreadValue(Rows rows, Squared squared, float squaredRadius, int value, global uchar* restrict mask) {
    FIND_ROW(row);
    FOR_EACH_VOXEL(x, at) mask[at] = (squared[at] <= squaredRadius) == value;
}

kernel void testBits(Rows rows, Labels labels, int bytesEach, ulong bits, global uchar* restrict mask) {
    FIND_ROW(row);
    FOR_EACH_VOXEL(x, at) mask[at] = (idAt(labels, bytesEach, at) & bits) != 0;
}

kernel void takeNearestLabels(Rows rows, Labels labels, int bytesEach, Squared squared, float squaredRadius,
                              global const uint* restrict nearest, global uchar* restrict output) {
    FIND_ROW(row);
    FOR_EACH_VOXEL(x, at) {
        setId(output, bytesEach, at, squared[at] <= squaredRadius ? idAt(labels, bytesEach, nearest[at]) : 0);
    }
}

// `used` gets the low and the high half of the bits that any id has.
kernel void copyLabels(Rows rows, Labels labels, int bytesEach, global uchar* restrict output,
                       volatile global uint* used) {
    FIND_ROW(row);
    ulong bits = 0;
    FOR_EACH_VOXEL(x, at) {
        const ulong id = idAt(labels, bytesEach, at);
        setId(output, bytesEach, at, id);
        bits |= id;
    }
    for (int part = 0; part < 2; ++part, bits >>= 32)
        if (((uint)bits & ~used[part]) != 0) atomic_or(used + part, (uint)bits);
}

// But not the sites themselves.
kernel void clearNearSites(Rows rows, Squared squared, float squaredRadius, int bytesEach,
                           global uchar* restrict labels) {
    FIND_ROW(row);
    FOR_EACH_VOXEL(x, at) {
        if (squared[at] > 0 && squared[at] <= squaredRadius) setId(labels, bytesEach, at, 0);
    }
}

kernel void overlayLabels(Rows rows, Labels labels, int bytesEach, global uchar* restrict output) {
    FIND_ROW(row);
    FOR_EACH_VOXEL(x, at) {
        const ulong id = idAt(labels, bytesEach, at);
        if (id != 0) setId(output, bytesEach, at, id);
    }
}
