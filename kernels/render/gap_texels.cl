// Floats as an image with gaps holds them; see voxels.h.
kernel void makeGapTexels(global const float* restrict samples, const ulong first, const ulong count,
                          const int channels, global float2* restrict texels) {
    const size_t at = get_global_id(0);
    if (at >= count) return;
    const float sample = samples[first + at];
    texels[at * (channels / 2)] = fabs(sample) < INFINITY ? (float2)(sample, 0) : (float2)(0, 1);
}
