// Operations on drawn frames, whose colours are four 16-bit fractions, premultiplied.

static inline float4 unpacked(uint2 pixel) {
    return (float4)(pixel.x & 0xffff, pixel.x >> 16, pixel.y & 0xffff, pixel.y >> 16);
}

static inline uint2 packed(float4 colour) {
    const float4 kept = colour < 65535.0f ? colour + 0.5f : 65535.0f;
    return (uint2)((uint)kept.x | (uint)kept.y << 16, (uint)kept.z | (uint)kept.w << 16);
}

// The pixel that lies `width` away in one of eight directions, or the nearest in the frame.
static inline int neighbourOf(int2 size, int x, int y, int width, int direction) {
    const int place = direction + (direction > 3), right = place % 3 - 1, down = place / 3 - 1;
    const int reach = right != 0 && down != 0 ? (width * 181) >> 8 : width; // so that the pen is round
    const int column = x + right * reach, row = y + down * reach;
    return (row < 0        ? 0
            : row < size.y ? row
                           : size.y - 1) *
               size.x +
           (column < 0        ? 0
            : column < size.x ? column
                              : size.x - 1);
}

static inline float saturated(float x) {
    return x > 0 ? (x < 1 ? x : 1) : 0;
}

static inline float4 over(float4 front, float4 back) {
    return front + back * (1 - front.w / 65535);
}

// The arguments are a `Blending` of frame.hpp; `outline` is the width of its lines, or 0.
kernel void blendFrames(const int2 size, const int how, const float opacity, const int outline, const float radius,
                        global const uint2* restrict newColours, global const float* restrict newDepths,
                        global uint2* restrict colours, global float* restrict depths) {
    const int x = get_global_id(0), y = get_global_id(1), at = y * size.x + x;
    if (x >= size.x || y >= size.y) return;
    const uint2 own = newColours[at];
    if (own.y >> 16 == 0) return;
    bool shows = outline == 0;
    for (int direction = 0; direction < 8 && !shows; ++direction) {
        const uint2 beside = newColours[neighbourOf(size, x, y, outline, direction)];
        shows = beside.x != own.x || beside.y != own.y;
    }
    if (!shows) return;

    const float4 old = unpacked(colours[at]), added = unpacked(own) * opacity;
    const float behind = newDepths[at] - depths[at];
    bool takesDepth = true;
    if (how == 0) {
        colours[at] = packed((float4)(old.xyz + added.xyz, old.w > added.w ? old.w : added.w));
        takesDepth = old.w == 0 || added.x + added.y + added.z > old.x + old.y + old.z;
    } else if (how == 1) {
        colours[at] = packed(over(added, old));
    } else if (how == 2) {
        colours[at] = packed(behind < 0 ? over(added, old) : over(old, added));
        // An opaque surface keeps its depth under a translucent one, so that a third can come between them.
        takesDepth = behind < 0 && (opacity == 1 || old.w < 65535);
    } else {
        // What is not hidden is in the old frame already.
        const float depth = saturated(behind / radius), hidden = saturated(100 * depth);
        colours[at] = packed(over(added * hidden * (0.12f + 0.78f / (1 + 5 * depth * depth)), old));
        takesDepth = false;
    }
    if (takesDepth) depths[at] = newDepths[at];
}

// Fog has no edge.
static inline float depthOfSolid(global const uint2* colours, global const float* depths, int at) {
    return colours[at].y >> 16 > 32767 ? depths[at] : INFINITY;
}

kernel void drawSilhouettes(const int2 size, const int width, const float jump, global const uint2* restrict colours,
                            global const float* restrict depths, global uint2* restrict drawn) {
    const int x = get_global_id(0), y = get_global_id(1), at = y * size.x + x;
    if (x >= size.x || y >= size.y) return;
    const float own = depthOfSolid(colours, depths, at);
    float farthest = own;
    for (int direction = 0; direction < 8; ++direction) {
        const float beside = depthOfSolid(colours, depths, neighbourOf(size, x, y, width, direction));
        farthest = beside > farthest ? beside : farthest;
    }
    const float ink = own < INFINITY ? saturated((farthest - own) / jump - 1) : 0;
    drawn[at] = packed(over((float4)(0, 0, 0, 65535 * ink), unpacked(colours[at])));
}

// Each pixel is the mean of `factor` by `factor`.
kernel void shrinkFrame(const int2 size, const int factor, global const uint2* restrict large,
                        global uint2* restrict small) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= size.x || y >= size.y) return;
    float4 total = 0;
    for (int row = y * factor; row < (y + 1) * factor; ++row)
        for (int column = 0; column < factor; ++column) total += unpacked(large[(row * size.x + x) * factor + column]);
    small[y * size.x + x] = packed(total / (factor * factor));
}

// The arguments are a `SurfaceStack`'s, with its `StoredSurface`s as words. The depth is that of what shows most.
kernel void addInterval(const int pixels, const int interval, const int join, const int hasVolumes,
                        global const uint2* volumeColours, global const float* volumeDepths,
                        global const uint4* surfaces, global uint2* restrict colours, global float* restrict depths) {
    const int at = get_global_id(0);
    if (at >= pixels) return;
    const uint4 stored = surfaces[(long)interval * pixels + at];
    const float4 before = interval > 0 ? unpacked(colours[at]) : 0, surface = unpacked(stored.xy),
                 volumes = hasVolumes ? unpacked(volumeColours[at]) : 0;
    const float4 added = join == 0   ? over(volumes, surface)
                         : join == 1 ? (float4)(volumes.xyz + surface.xyz, over(volumes, surface).w)
                                     : over(surface, volumes);
    const bool showsSurface = surface.w > 0 && (join != 0 || added.w - volumes.w > 0.3f * volumes.w);
    colours[at] = packed(over(before, added));
    if (interval == 0 || added.w * (1 - before.w / 65535) > before.w)
        depths[at] = showsSurface || !hasVolumes ? as_float(stored.z) : volumeDepths[at];
}
