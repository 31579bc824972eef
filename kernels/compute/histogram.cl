// Each work-group counts its share of a stretch of voxels into a histogram of its own, and the host adds those up.

#include "compute/stored.h"

// On a CPU a group is one item.
#ifdef ON_CPU
#define COUNT(bin) ++own[bin]
#else
#define COUNT(bin) atomic_inc(own + (bin))
#endif

INLINE global uint* clearedHistogram(global uint* histograms, int bins) {
    global uint* own = histograms + get_group_id(0) * bins;
    for (int bin = get_local_id(0); bin < bins; bin += get_local_size(0)) own[bin] = 0;
#ifndef ON_CPU
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    return own;
}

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
kernel void countDigits(Stored voxels, long first, long end, global uint* histograms, int bins, ulong prefix,
                        int lowerBits) {
    global uint* own = clearedHistogram(histograms, bins);
    const ulong lowest = prefix * bins;
    FOR_EACH_OF_SHARE(at) {
        const Scalar value = storedAt(voxels, at);
        const ulong digit = (keyOf(value) >> lowerBits) - lowest;
        if (digit < bins && value == value) COUNT(digit);
    }
}

// The bins are equal but for rounding, so the `edges` settle what lies close to one. The last bin holds both of its
// own.
kernel void countValues(Stored voxels, long first, long end, global uint* histograms, int bins,
                        global const Scalar* restrict edges) {
    global uint* own = clearedHistogram(histograms, bins);
    const Scalar low = edges[0], high = edges[bins], halfWidth = high / 2 - low / 2;
    FOR_EACH_OF_SHARE(at) {
        const Scalar value = storedAt(voxels, at);
        if (!(value >= low && value <= high)) continue;
        const Scalar place = (value / 2 - low / 2) / halfWidth * bins;
        const int guess = place < bins ? (int)place : bins - 1;
        COUNT(guess - (value < edges[guess]) + (guess + 1 < bins && value >= edges[guess + 1]));
    }
}
