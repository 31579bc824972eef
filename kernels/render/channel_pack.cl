// What the channels of one grid share; see voxels.h.

// A slab of the pack, from `firstSlice` on. Its samples have one or two bytes.
kernel void packChannels(read_only image3d_t first, read_only image3d_t second, read_only image3d_t third,
                         read_only image3d_t fourth, const int4 size, const int firstSlice, const int sampleBytes,
                         global uchar* restrict texels) {
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x >= size.x || y >= size.y || z >= size.z) return;
    const int4 voxel = (int4)(x, y, firstSlice + z, 0);
    const float4 fractions = (float4)(read_imagef(first, voxel).x, read_imagef(second, voxel).x,
                                      read_imagef(third, voxel).x, read_imagef(fourth, voxel).x);
    const size_t at = ((size_t)z * size.y + y) * size.x + x;
    if (sampleBytes == 1) {
        ((global uchar4*)texels)[at] = convert_uchar4(fractions * 255 + 0.5f);
    } else {
        ((global ushort4*)texels)[at] = convert_ushort4(fractions * 65535 + 0.5f);
    }
}

kernel void leastDistances(global const uchar16* first, global const uchar16* second, global const uchar16* third,
                           global const uchar16* fourth, const int runs, global uchar16* restrict least) {
    const int run = get_global_id(0);
    if (run < runs) least[run] = min(min(first[run], second[run]), min(third[run], fourth[run]));
}
