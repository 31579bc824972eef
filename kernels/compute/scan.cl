// An exclusive prefix sum by one work-group, for lists as short as a volume's rows are many.

#include "compute/arguments.h"

kernel void scan(global uint* restrict counts, uint length, global uint* restrict total) {
    local uint sums[maxGroupItems];
    const uint item = get_local_id(0), items = get_local_size(0), each = (length + items - 1) / items;
    const uint first = min(item * each, length), end = min(first + each, length);
    uint sum = 0;
#pragma unroll 16
    for (uint at = first; at < end; ++at) sum += counts[at];
    sums[item] = sum;
#ifndef ON_CPU // where a group is one item
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    sum = 0;
#pragma unroll 16
    for (uint earlier = 0; earlier < item; ++earlier) sum += sums[earlier];
#pragma unroll 16
    for (uint at = first; at < end; ++at) {
        const uint count = counts[at];
        counts[at] = sum;
        sum += count;
    }
    if (item == items - 1) *total = sum;
}
