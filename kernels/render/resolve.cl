// The last step: a frame over its background, as 8-bit RGBA with straight alpha.

// Whole numbers from 0 to 255, so that a buffer and an image get exactly the same.
static inline uint resolved(uint2 pixel, float4 background) {
    const float alpha = (pixel.y >> 16) * (1.0f / 65535), behind = (1 - alpha) * background.w;
    const float total = alpha + behind, scale = total > 0 ? 255 / total : 0;
    const int red = ((pixel.x & 0xffff) * (1.0f / 65535) + behind * background.x) * scale + 0.5f;
    const int green = ((pixel.x >> 16) * (1.0f / 65535) + behind * background.y) * scale + 0.5f;
    const int blue = ((pixel.y & 0xffff) * (1.0f / 65535) + behind * background.z) * scale + 0.5f;
    return red | green << 8 | blue << 16 | (uint)(int)(total * 255 + 0.5f) << 24;
}

kernel void resolveToBuffer(const int count, const float4 background, global const uint2* restrict colours,
                            global uint* restrict rgba) {
    const int at = get_global_id(0);
    if (at < count) rgba[at] = resolved(colours[at], background);
}

// Only for textures that are shared with OpenGL. Where PoCL has none, this would just prolong a first start.
#if defined(__IMAGE_SUPPORT__) && (defined(cl_khr_gl_sharing) || !defined(POCL_DEVICE_ADDRESS_BITS))
// Fills the image's top left corner.
kernel void resolveToImage(const int2 size, const float4 background, global const uint2* restrict colours,
                           write_only image2d_t image) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= size.x || at.y >= size.y) return;
    const uchar4 rgba = as_uchar4(resolved(colours[at.y * size.x + at.x], background));
    write_imagef(image, at, convert_float4(rgba) * (1.0f / 255));
}
#endif
