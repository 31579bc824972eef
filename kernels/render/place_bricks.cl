// Copies bricks into their slots of a pool, 16 bytes for each work-item.

kernel void placeBricks(const int length, global const int* restrict slots, global const uint4* restrict bricks,
                        global uint4* restrict pool) {
    const long at = get_global_id(0), brick = get_global_id(1);
    if (at < length) pool[(long)slots[brick] * length + at] = bricks[brick * length + at];
}
