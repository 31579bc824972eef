// Numbers that depend on the pixel, the sample and their use, and on nothing else: not on the frame, the tile or the
// lane. So a picture can be made in any pieces, and a movie's noise stands still.
#pragma once

#include "render/vec.h"

// Wellons' lowbias32.
INLINE Bits hashed(Bits x) {
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// Strictly between 0 and 1.
INLINE Float fractionOf(Bits random) {
    return (TO_FLOAT(WIDE(as_int)(random >> 9)) + 0.5f) * (1.0f / (1 << 23));
}

INLINE Bits withHalvesMirrored(Bits x) {
    x = (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u);
    x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);
    x = (x & 0x0f0f0f0fu) << 4 | (x >> 4 & 0x0f0f0f0fu);
    return (x & 0x00ff00ffu) << 8 | (x >> 8 & 0x00ff00ffu);
}

// Flips each of 16 bits by a hash of those below it: on a mirrored number, Owen's scrambling. Laine and Karras's way,
// with Vegdahl's constants.
INLINE Bits scrambled(Bits x, Bits seed) {
    x ^= x * 0x3d20adeau;
    x = (x + seed) * (seed >> 16 | 1u);
    x ^= x * 0x05526c56u;
    return (x ^ x * 0x53a22864u) & 0xffffu;
}

// Which of a pixel's samples is meant.
typedef struct {
    Bits pixel;
    Int sample;
} Sequence;

INLINE Sequence sequenceOf(Int x, Int y, Int sample) {
    const Sequence sequence = {hashed(WIDE(as_uint)(x) ^ hashed(WIDE(as_uint)(y) + 1u)), sample};
    return sequence;
}

typedef struct {
    Float x, y;
    Bits spare; // an independent random number
} Sample2D;

// The first two dimensions of Sobol's sequence, shuffled and scrambled anew for each use, as in Burley, "Practical
// Hash-based Owen Scrambling" (2020). Any first 2^n samples have one point in each of 2^n equal boxes.
INLINE Sample2D sample2D(Sequence sequence, Int use) {
    const Bits seed = hashed(sequence.pixel + WIDE(as_uint)(use) * 0x9e3779b9u),
               sample = WIDE(as_uint)(sequence.sample);
    const Bits first = withHalvesMirrored(scrambled(withHalvesMirrored(sample), seed));

    // The second dimension's matrix is Pascal's triangle, modulo 2.
    Bits second = first ^ (first & 0xaaaau) >> 1;
    second ^= (second & 0xccccu) >> 2;
    second ^= (second & 0xf0f0u) >> 4;
    second ^= second >> 8;

    const Int both = WIDE(as_int)(
        withHalvesMirrored(scrambled(first, hashed(seed + 1u)) | scrambled(second, hashed(seed + 2u)) << 16));
    const Sample2D u = {(TO_FLOAT(both & 0xffff) + 0.5f) * (1.0f / 65536),
                        (TO_FLOAT(both >> 16 & 0xffff) + 0.5f) * (1.0f / 65536), hashed(seed ^ sample)};
    return u;
}

// Spends a part of `fraction` on a choice, and stretches the rest to be even again.
INLINE Int sampleChoice(Float* fraction, Float probability) {
    const Int isTaken = *fraction < probability;
    *fraction = laneSaturate((*fraction - (isTaken ? 0.0f : probability)) *
                             RECIPROCAL(isTaken ? probability : 1.0f - probability));
    return isTaken;
}
