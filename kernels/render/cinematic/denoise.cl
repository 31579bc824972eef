// From a film's sums to a frame: denoising, exposure and the tone curve.
//
// The denoiser is an edge-avoiding à-trous wavelet filter (Dammertz and others, 2010), steered by each pixel's variance
// (Schied and others, 2017). It smooths only the light that falls on the medium: the guides' colour is divided out
// before, and multiplied in after. As the variance falls, so does its effect.

#include "render/cinematic/colour.h"
#include "render/cinematic/parameters.h"
#include "render/pixels.h"
#include "render/strips.h"

#define Planes global const float* restrict

// A strip of pixels. Those outside the film read as anything.
typedef struct {
    int at, planeLength;
    Int isInside;
} Strip;

INLINE Strip stripAt(const FilmLayout* film, int x, int y) {
    const Strip strip = {y * film->rowLength + x + widestStrip, film->planeLength,
                         x + LANE_NUMBERS >= 0 && x + LANE_NUMBERS < (y >= 0 && y < film->height ? film->width : 0)};
    return strip;
}

#define PLANE(planes, plane, strip) STRIP_AT(float, (planes) + (long)(plane) * (strip).planeLength + (strip).at)

INLINE Vec threeOf(Planes planes, int first, Strip strip) {
    return vec(PLANE(planes, first, strip), PLANE(planes, first + 1, strip), PLANE(planes, first + 2, strip));
}

INLINE void storeThree(global float* planes, int first, Strip strip, Vec parts) {
    PLANE(planes, first, strip) = parts.x;
    PLANE(planes, first + 1, strip) = parts.y;
    PLANE(planes, first + 2, strip) = parts.z;
}

INLINE Float squaredDistance(Vec one, Vec other) {
    const Vec apart = plusScaled(one, other, -1.0f);
    return laneDot(apart, apart);
}

INLINE Sum guideOf(Planes sums, Strip strip) {
    const Sum sum = {vecSelect(strip.isInside, threeOf(sums, colourPlane, strip), vecZero()),
                     strip.isInside ? PLANE(sums, alphaPlane, strip) : 0.0f,
                     strip.isInside ? PLANE(sums, depthPlane, strip) : 0.0f};
    return sum;
}

// The radius, in pixels, to which the lens spreads what a pixel shows.
INLINE Float circleOfConfusion(const FilmSampling* sampling, Sum guide) {
    const Float radius =
        laneAbs(meanDepth(guide) - sampling->lens.focusDepth) * (sampling->lens.spread / sampling->stepsPerPixel);
    return guide.alpha > 0.0f ? radius : 1e6f;
}

// Out of focus even the guides are noisy, but there they can have no detail to lose.
INLINE Sum meanGuideAt(const FilmLayout* film, const FilmSampling* sampling, Planes sums, int2 start) {
    const Sum own = guideOf(sums, stripAt(film, start.x, start.y));
    if (sampling->lens.spread == 0.0f) return plusShare(emptySum(), own, 1.0f / sampling->guides);

    Sum total = emptySum();
    Float weights = 0;
    for (int down = -guideBlurReach; down <= guideBlurReach; ++down) {
        for (int right = -guideBlurReach; right <= guideBlurReach; ++right) {
            const Strip strip = stripAt(film, start.x + right, start.y + down);
            if (!ANY(strip.isInside)) continue;
            const Sum other = guideOf(sums, strip);
            const Float radius = laneMin(circleOfConfusion(sampling, own), circleOfConfusion(sampling, other));
            const Float variance = laneClamp(radius * radius * (2.0f / sampling->guides), 1e-3f, 2.0f);
            const Float weight = oneIf(strip.isInside) * laneExpMinus(0.5f * (down * down + right * right) / variance);
            total = plusShare(total, other, weight);
            weights += weight;
        }
    }
    return plusShare(emptySum(), total, 1.0f / (laneMax(weights, 1e-20f) * (float)sampling->guides));
}

// A black surface still has a highlight, which must not be divided by nothing.
INLINE Vec divisorOf(Vec colour) {
    return plusScaled(colour, vec(1.0f, 1.0f, 1.0f), 0.04f);
}

kernel void estimateLight(const FilmLayout film, const FilmSampling sampling, const int denoises, Planes sums,
                          global float* restrict guides, global float* restrict estimates) {
    const int2 start = stripStart().xy;
    if (start.x >= film.width || start.y >= film.height) return;
    const Strip strip = stripAt(&film, start.x, start.y);
    const Sum guide = meanGuideAt(&film, &sampling, sums, start);
    const Vec colour = scaled(guide.colour, 1.0f / laneMax(guide.alpha, 1e-20f)), divisor = divisorOf(colour);
    storeThree(guides, colourPlane, strip, colour);
    PLANE(guides, depthPlane, strip) = meanDepth(guide) / sampling.stepsPerPixel;

    const Float hits = PLANE(sums, hitsPlane, strip), each = 1.0f / laneMax(hits, 1.0f);
    const Vec normal = scaled(threeOf(sums, normalPlane, strip), each),
              light = scaled(threeOf(sums, lightPlane, strip), each);
    PLANE(guides, alphaPlane, strip) = denoises ? guide.alpha : hits / (float)sampling.paths;
    storeThree(guides, normalPlane, strip, normal);
    PLANE(guides, normalVariancePlane, strip) =
        (laneMax(1.0f - laneDot(normal, normal), 0.0f) + 2.0f * each * each) * each;

    // A few samples that happen to agree prove little, so a typical variance counts as one more.
    const Float luminance = luminanceOf(light), scale = 1.0f / luminanceOf(divisor);
    const Float variance =
        laneMax(PLANE(sums, squaresPlane, strip) * each - luminance * luminance, 0.0f) * scale * scale;
    storeThree(estimates, lightPlane, strip, vec(light.x / divisor.x, light.y / divisor.y, light.z / divisor.z));
    PLANE(estimates, variancePlane, strip) = (variance + each * each) * each;
    PLANE(estimates, weightPlane, strip) = guide.alpha > 0.0f ? hits / (float)sampling.paths : 0.0f;
}

typedef struct {
    Vec light, normal, colour;
    Float variance, normalVariance, alpha, depth;
} Tap;

INLINE Tap tapAt(Planes guides, Planes estimates, Strip strip) {
    const Tap tap = {threeOf(estimates, lightPlane, strip),     threeOf(guides, normalPlane, strip),
                     threeOf(guides, colourPlane, strip),       PLANE(estimates, variancePlane, strip),
                     PLANE(guides, normalVariancePlane, strip), PLANE(guides, alphaPlane, strip),
                     PLANE(guides, depthPlane, strip)};
    return tap;
}

// How unlikely it is that two pixels are lit alike. Differences that their noise explains do not count.
INLINE Float edgeStoppingExponent(const Tap* one, const Tap* other, float squaredPixelsApart) {
    const float perTurn = 20, perColour = 50, perOpacity = 4, perSlope = 0.015f, perDeviation = 0.12f; // all squared
    const Float turn =
        squaredDistance(one->normal, other->normal) - 3.0f * (one->normalVariance + other->normalVariance);
    const Float opacity = one->alpha - other->alpha, depth = one->depth - other->depth;
    const Float luminance = luminanceOf(one->light) - luminanceOf(other->light);
    return perTurn * laneMax(turn, 0.0f) + perColour * squaredDistance(one->colour, other->colour) +
           perOpacity * opacity * opacity + depth * depth * (perSlope / (squaredPixelsApart + 1.0f)) +
           perDeviation * luminance * luminance * RECIPROCAL(one->variance + other->variance + 1e-12f);
}

kernel void filterLight(const FilmLayout film, const int spacing, Planes guides, Planes estimates,
                        global float* restrict smoother) {
    const int2 start = stripStart().xy;
    if (start.x >= film.width || start.y >= film.height) return;
    const Strip strip = stripAt(&film, start.x, start.y);
    const Tap own = tapAt(guides, estimates, strip);

    Vec light = vecZero();
    Float variance = 0, weights = 0;
    const Int shows = strip.isInside && own.alpha > 0.0f;
    for (int down = -filterReach; down <= filterReach && ANY(shows); ++down) {
        for (int right = -filterReach; right <= filterReach; ++right) {
            const Strip beside = stripAt(&film, start.x + right * spacing, start.y + down * spacing);
            const Int counts = shows && beside.isInside;
            if (!ANY(counts)) continue;
            const Tap other = tapAt(guides, estimates, beside);
            const float apart = down * down + right * right;
            const Float weight =
                PLANE(estimates, weightPlane, beside) *
                laneExpMinus(0.55f * apart + edgeStoppingExponent(&own, &other, apart * spacing * spacing));
            light = vecSelect(counts, plusScaled(light, other.light, weight), light);
            variance += counts ? other.variance * weight * weight : 0.0f;
            weights += counts ? weight : 0.0f;
        }
    }
    const Int hasLight = weights > 1e-12f;
    storeThree(smoother, lightPlane, strip, vecSelect(hasLight, scaled(light, 1.0f / weights), vecZero()));
    PLANE(smoother, variancePlane, strip) = hasLight ? variance / (weights * weights) : 1e3f;
    PLANE(smoother, weightPlane, strip) = hasLight ? weights : 0.0f;
}

// The preview shows through at first, while the light is still rough.
kernel void toneMapFrame(const FilmLayout film, const ToneMapping toneMapping, Planes guides, Planes estimates,
                         global const int* restrict preview, global int2* restrict colours) {
    const int2 start = stripStart().xy;
    if (start.x >= toneMapping.width || start.y >= toneMapping.height) return;
    const Strip strip = stripAt(&film, toneMapping.left + start.x, toneMapping.top + start.y);
    const Vec light =
        vecMultiply(threeOf(estimates, lightPlane, strip), divisorOf(threeOf(guides, colourPlane, strip)));
    Float alpha = laneSaturate(PLANE(guides, alphaPlane, strip));
    Vec colour = scaled(toneMapped(scaled(light, toneMapping.gain), toneMapping.isFilmic), alpha);

    const int first = start.y * toneMapping.width + start.x;
    if (toneMapping.previewShare > 0.0f) {
        const Int at = start.x + LANE_NUMBERS < toneMapping.width ? 2 * (first + LANE_NUMBERS) : 0;
        const Int redGreen = GATHER_WORDS(preview, at), blueAlpha = GATHER_WORDS(preview + 1, at);
        const Vec old =
            vec(TO_FLOAT(redGreen & 0xffff), TO_FLOAT(redGreen >> 16 & 0xffff), TO_FLOAT(blueAlpha & 0xffff));
        colour = vecMix(colour, scaled(old, 1.0f / 65535), toneMapping.previewShare);
        alpha = laneMix(alpha, TO_FLOAT(blueAlpha >> 16 & 0xffff) * (1.0f / 65535), toneMapping.previewShare);
    }
    const PackedColours packed = packedColours(colour, alpha);
    for (int lane = 0; lane < LANES && start.x + lane < toneMapping.width; ++lane)
        colours[first + lane] = packedColourIn(&packed, lane);
}
