// From a sample to colour and opacity.
#pragma once

#include "render/voxels.h"

// Entries are four 16-bit fractions: red, green, blue and the square root of the opacity of one step. The root keeps
// faint fog precise.
#define Table global const int* restrict

typedef struct {
    Vec colour;
    Float opacity;
} Material;

// Where opacity follows the gradient, the table has a second axis. Its row 0 is the most opaque that a value gets.
INLINE Int entryInRow(const Normalisation* normalisation, Float sample, Int row) {
    return row * (normalisation->lastEntry + 1) + tableEntryOf(normalisation, normalisedValue(normalisation, sample));
}

INLINE Float opacityFrom(Int blueRoot, Float sample) {
    const Float root = isGap(sample) ? 0.0f : TO_FLOAT(blueRoot >> 16 & 0xffff) * (1.0f / 65535);
    return root * root;
}

INLINE Float opacityInRow(const Normalisation* normalisation, Table table, Float sample, Int row) {
    return opacityFrom(GATHER_WORDS(table + 1, entryInRow(normalisation, sample, row) * 2), sample);
}

INLINE Material classifyInRow(const Normalisation* normalisation, Table table, Float sample, Int row) {
    const Int entry = entryInRow(normalisation, sample, row);
#if LANES == 1
    const int2 both = ((global const int2*)table)[entry]; // one load
    const WordPair words = {both.x, both.y};
#else
    const WordPair words = gatherWordPairs(table, entry * 2);
#endif
    const Int redGreen = words.first, blueRoot = words.second;
    const Vec colour = vec(TO_FLOAT(redGreen & 0xffff), TO_FLOAT(redGreen >> 16 & 0xffff), TO_FLOAT(blueRoot & 0xffff));
    return (Material){scaled(colour, 1.0f / 65535), opacityFrom(blueRoot, sample)};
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

INLINE Int isHidden(const Parameters* p, Float value) {
    const Float grey = p->greyOffset + p->greyScale * value;
    return grey > p->hiddenFrom && grey < p->hiddenTo;
}

// How a slice or a projection shows a normalised value.
INLINE Vec paletteColour(const Parameters* p, Palette palette, Float value) {
    const Float place = laneSaturate(p->greyOffset + p->greyScale * value) * (paletteKnots - 1.0f);
    const Int knot = TO_INT(laneMin(place, paletteKnots - 2.0f));
    const Float beyond = place - TO_FLOAT(knot);
    return plusScaled(scaled(paletteKnot(palette, knot), 1.0f - beyond), paletteKnot(palette, knot + 1), beyond);
}
