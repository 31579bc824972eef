// The phase retrieval of Paganin and others (2002): a low-pass filter on the transmission. It is real, so two pictures
// pass through it as the parts of one complex picture.

// The margin repeats the nearest edge, to the right and, since the transform wraps around, to the left.
static int nearestIn(int at, int length, int padded) {
    return at < length ? at : 2 * at < length + padded ? length - 1 : 0;
}

kernel void toTransmission(int2 size, int count, global const float* restrict integrals, int2 padded,
                           global float2* restrict pairs) {
    const int x = get_global_id(0), y = get_global_id(1);
    const long pair = get_global_id(2), pixels = (long)size.x * size.y;
    if (x >= padded.x || y >= padded.y) return;
    integrals += 2 * pair * pixels + nearestIn(y, size.y, padded.y) * size.x + nearestIn(x, size.x, padded.x);
    pairs[(pair * padded.y + y) * padded.x + x] =
        (float2)(2 * pair < count ? exp(-integrals[0]) : 0, 2 * pair + 1 < count ? exp(-integrals[pixels]) : 0);
}

// `lengths` are the filter's, in pixels.
kernel void soften(int2 padded, float2 lengths, global float2* restrict pairs) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= padded.x || y >= padded.y) return;
    const float across = 2 * M_PI_F * lengths.x * min(x, padded.x - x) / padded.x,
                down = 2 * M_PI_F * lengths.y * min(y, padded.y - y) / padded.y;
    pairs[((long)get_global_id(2) * padded.y + y) * padded.x + x] /= 1 + across * across + down * down;
}

kernel void toIntegrals(int2 padded, global const float2* restrict pairs, int2 size, global float* restrict integrals) {
    const int x = get_global_id(0), y = get_global_id(1);
    const long picture = get_global_id(2);
    if (x >= size.x || y >= size.y) return;
    const float2 both = pairs[(picture / 2 * padded.y + y) * padded.x + x];
    integrals[(picture * size.y + y) * size.x + x] = -log(fmax(picture % 2 == 0 ? both.x : both.y, 1e-6f));
}
