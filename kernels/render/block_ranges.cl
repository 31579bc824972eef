// The lowest and highest sample in each block. They depend on the voxels alone, so only an edit renews them.

#include "render/voxels.h"

INLINE float voxelAt(const Grid* grid, Voxels voxels, int x, int y, int z) {
#ifdef IN_IMAGES
    return nearestVoxelAt(grid, voxels, vec(x, y, z));
#else
    const Offset at = (Offset)z * grid->stride.z + y * grid->stride.y + x;
    if (SAMPLE_BYTES == 1) return voxels[at] ^ (grid->signBits & 0xff);
    if (SAMPLE_BYTES == 2) return ((global const ushort*)voxels)[at] ^ (grid->signBits & 0xffff);
    return ((global const float*)voxels)[at];
#endif
}

// For the blocks from `firstBlock` to before `endBlock`. One that holds only gaps gets a low above its high.
kernel void findBlockRanges(const Grid grid, Voxels voxels, int4 firstBlock, int4 endBlock,
                            global float2* restrict ranges) {
    const int3 block = firstBlock.xyz + (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    if (block.x >= endBlock.x || block.y >= endBlock.y || block.z >= endBlock.z) return;

    // Points in a block are interpolated from the first voxels of the next blocks too.
    const int3 first = block * blockSide;
    const int3 last = min(first + blockSide, (int3)(grid.size.x, grid.size.y, grid.size.z) - 1);
    float low = INFINITY, high = -INFINITY;
    for (int z = first.z; z <= last.z; ++z) {
        for (int y = first.y; y <= last.y; ++y) {
#pragma unroll
            for (int x = 0; x <= blockSide; ++x) {
                const float sample = voxelAt(&grid, voxels, first.x + x < last.x ? first.x + x : last.x, y, z);
                if (isGap(sample)) continue;
                low = sample < low ? sample : low;
                high = sample > high ? sample : high;
            }
        }
    }
    ranges[(block.z * grid.blocks.y + block.y) * grid.blocks.x + block.x] = (float2)(low, high);
}
