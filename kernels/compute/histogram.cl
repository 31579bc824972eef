// Each work-group counts its share of a stretch of voxels, and adds that to one histogram.

#include "compute/stored.h"

// On a CPU a group is one item, and has `bins` counts of its own in `scratch`. A GPU's are in local memory, and it
// counts the bins that have no room there straight into the histogram.
#ifdef ON_CPU
#define START_COUNTING                                                                                                 \
    global uint* own = scratch + get_group_id(0) * bins;                                                               \
    const int ownBins = bins;                                                                                          \
    FOR_EACH_OWN_BIN own[bin] = 0
#define COUNT(bin) ++own[bin]
#define SYNCHRONISE
#else
#define START_COUNTING                                                                                                 \
    local uint own[localBins];                                                                                         \
    const int ownBins = min(bins, (int)localBins);                                                                     \
    FOR_EACH_OWN_BIN own[bin] = 0;                                                                                     \
    SYNCHRONISE
#define COUNT(bin) ((bin) < localBins ? atomic_inc(own + (bin)) : atomic_inc(histogram + (bin)))
#define SYNCHRONISE barrier(CLK_LOCAL_MEM_FENCE)
#endif

#define FOR_EACH_OWN_BIN for (int bin = get_local_id(0); bin < ownBins; bin += get_local_size(0))
#define END_COUNTING                                                                                                   \
    SYNCHRONISE;                                                                                                       \
    FOR_EACH_OWN_BIN if (own[bin] != 0) atomic_add(histogram + bin, own[bin])

#define FOR_EACH_OF_SHARE(at)                                                                                          \
    const long share = (end - first + get_num_groups(0) - 1) / get_num_groups(0);                                      \
    const long start = first + share * (long)get_group_id(0), stop = min(start + share, end);                          \
    for (long at = start + get_local_id(0); at < stop; at += get_local_size(0))

// An integer that sorts as the value does.
INLINE ulong keyOf(Scalar value) {
    const union {
        Scalar value;
        uint narrow;
        ulong wide;
    } both = {value};
    const ulong bits = sizeof(Scalar) == 8 ? both.wide : both.narrow, sign = (ulong)1 << (8 * sizeof(Scalar) - 1);
    return bits ^ ((bits & sign) != 0 ? sign | (sign - 1) : sign);
}

// Of the keys that begin with `prefix`, counts the next digit, after which come `lowerBits`.
kernel void countDigits(Stored voxels, long first, long end, volatile global uint* histogram, global uint* scratch,
                        int bins, ulong prefix, int lowerBits) {
    START_COUNTING;
    const ulong lowest = prefix * bins;
    FOR_EACH_OF_SHARE(at) {
        const Scalar value = storedAt(voxels, at);
        const ulong digit = (keyOf(value) >> lowerBits) - lowest;
        if (digit < bins && value == value) COUNT(digit);
    }
    END_COUNTING;
}

// The bins are equal but for rounding, so the `edges` settle what lies close to one. The last bin holds both of its
// own.
kernel void countValues(Stored voxels, long first, long end, volatile global uint* histogram, global uint* scratch,
                        int bins, global const Scalar* restrict edges) {
    START_COUNTING;
    const Scalar low = edges[0], high = edges[bins], halfWidth = high / 2 - low / 2;
    FOR_EACH_OF_SHARE(at) {
        const Scalar value = storedAt(voxels, at);
        if (!(value >= low && value <= high)) continue;
        const Scalar place = (value / 2 - low / 2) / halfWidth * bins;
        const int guess = place < bins ? (int)place : bins - 1;
        const int exact = guess - (value < edges[guess]) + (guess + 1 < bins && value >= edges[guess + 1]);
        COUNT(exact);
    }
    END_COUNTING;
}
