// From a sample to colour and opacity.
#pragma once

#include "render/voxels.h"

// Entries are four 16-bit fractions: red, green, blue and the square root of the opacity of one step. The root keeps
// faint fog precise.
#ifdef IN_IMAGES
#define Table read_only image2d_t
constant sampler_t exactEntry = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
#else
#define Table global const int* restrict
#endif

typedef struct {
    Vec colour;
    Float opacity;
} Material;

// Where opacity follows the gradient, the table has a second axis. Its row 0 is the most opaque that a value gets.
INLINE Material classifyInRow(const Normalisation* normalisation, Table table, Float sample, Int row) {
    const Int entry =
        row * (normalisation->lastEntry + 1) + tableEntryOf(normalisation, normalisedValue(normalisation, sample));
#ifdef IN_IMAGES
    const float4 texel =
        read_imagef(table, exactEntry, (int2)(entry & ((1 << tableRowBits) - 1), entry >> tableRowBits));
    const Material material = {vec(texel.x, texel.y, texel.z), texel.w * texel.w};
#else
    const WordPair words = gatherWordPairs(table, entry * 2);
    const Int redGreen = words.first, blueRoot = words.second;
    const Float root = isGap(sample) ? 0.0f : TO_FLOAT(blueRoot >> 16 & 0xffff) * (1.0f / 65535);
    const Vec colour = vec(TO_FLOAT(redGreen & 0xffff), TO_FLOAT(redGreen >> 16 & 0xffff), TO_FLOAT(blueRoot & 0xffff));
    const Material material = {scaled(colour, 1.0f / 65535), root * root};
#endif
    return material;
}

INLINE Material classify(const Normalisation* normalisation, Table table, Float sample) {
    return classifyInRow(normalisation, table, sample, 0);
}

// Red, green and blue at each of its knots.
#define Palette global const float* restrict

INLINE Vec paletteKnot(Palette palette, Int knot) {
    return vec(BITS_AS_FLOAT(GATHER_WORDS(palette, knot * 3)), BITS_AS_FLOAT(GATHER_WORDS(palette + 1, knot * 3)),
               BITS_AS_FLOAT(GATHER_WORDS(palette + 2, knot * 3)));
}

// How a slice or a projection shows a normalised value.
INLINE Vec paletteColour(const Parameters* p, Palette palette, Float value) {
    const Float place = laneSaturate(p->greyOffset + p->greyScale * value) * (paletteKnots - 1.0f);
    const Int knot = TO_INT(laneMin(place, paletteKnots - 2.0f));
    const Float beyond = place - TO_FLOAT(knot);
    return plusScaled(scaled(paletteKnot(palette, knot), 1.0f - beyond), paletteKnot(palette, knot + 1), beyond);
}
