// The colour, opacity and depth that a pixel's paths meet on average. Marching finds them almost without noise, where
// a path only learns of one point. They guide the denoiser, and give it back the detail that it smooths out of the
// light.

#include "render/cinematic/colour.h"
#include "render/cinematic/film.h"
#include "render/cinematic/medium.h"
#include "render/cinematic/obstacles.h"

// One sample of each lane's, as far as it has come.
typedef struct {
    Sum sum;
    Float t;
} March;

// What a packet keeps while it waits for bricks.
typedef struct {
    March march;
    Sum total;
    Int sample;
} SuspendedGuide;

INLINE Int goesOn(const March* march, const MediumRay* mediumRay) {
    return march->t < mediumRay->leave && march->sum.alpha < 0.998f;
}

// Returns whether all lanes have come to their ends.
INLINE bool marchOn(LAYERS, const MediumRay* mediumRay, Float jitter, March* march) {
    Sum sum = march->sum;
    Float t = march->t;
    for (Int live = goesOn(march, mediumRay); ANY(live); live = live && goesOn(march, mediumRay)) {
        // The thinner a block is sure to be, the longer its steps.
        const MajorantSegment segment = segmentAhead(THE_LAYERS, mediumRay, t);
        const Float end = laneMin(t + laneMax(0.2f * RECIPROCAL(laneMax(segment.majorant, 1e-20f)), 1.0f), segment.end);
        live = live && !mustWaitToGo(THE_LAYERS, mediumRay, t, end, live);
        const Int samples = live && segment.majorant > 0.0f;
        if (ANY(samples)) {
            const Float at = laneMix(t, end, jitter);
            const MediumSample medium = mediumSampleAt(THE_LAYERS, mediumRay, at, samples ? segment.layers : 0, 0, 0);
            const Float opacity = samples ? 1.0f - laneExpMinus(medium.extinction * (end - t)) : 0.0f;
            sum = over(sum, sumOf(linearFromSrgb(medium.colour), opacity, at));
        }
        t = live ? end : t;
        const Int meetsFace = live && t == mediumRay->faceAt;
        if (ANY(meetsFace))
            sum =
                over(sum, sumOf(linearFromSrgb(mediumRay->face.colour), meetsFace ? mediumRay->face.opacity : 0.0f, t));
        *march = (March){sum, t};
    }
    return !ANY(goesOn(march, mediumRay));
}

// The same, from surface to surface. A lane that has come to one meets it again after a wait.
INLINE bool marchPastObstacles(LAYERS, const Shapes* shapes, WorldRay worldRay, MediumRay* mediumRay, Int isInside,
                               Float jitter, March* march) {
    const Float leave = isInside ? mediumRay->leave : 0.0f;
    for (int count = 0;; ++count) {
        const Hit hit = obstacleOn(shapes, worldRay, 0.5f * (3.0f * march->t - justPast(march->t)),
                                   isInside && march->sum.alpha < 0.998f, false, 0);
        const Int meets = isAnObstacle(hit);
        mediumRay->leave = meets ? hit.t : leave;
        if (!marchOn(THE_LAYERS, mediumRay, jitter, march)) return false;
        if (!ANY(meets) || count == mostHits) return true;
        const Surface surface = surfaceAt(shapes, worldRay, hit);
        march->sum = over(march->sum, sumOf(linearFromSrgb(surface.colour), surface.opacity, meets ? hit.t : 0.0f));
        march->t = meets ? justPast(hit.t) : march->t;
    }
}

COMPILED_ONCE void traceGuidesOfItem(LAYERS, const Shapes* shapes, int item, const PathSettings settings,
                                     const FilmLayout film, const Batch batch,
                                     global float* restrict planes SUSPENDED_ARGUMENTS_OF(SuspendedGuide)) {
    OPEN_LAYER(0);
    const Pixels pixels = pixelsOfItem(&film, &batch, item);
    Sum total = {sumsSoFar(&film, &batch, planes, colourPlane, &pixels),
                 sumSoFar(&film, &batch, planes, alphaPlane, &pixels),
                 sumSoFar(&film, &batch, planes, depthPlane, &pixels)};
    int sample = batch.firstSample, resumedSample = -1;
    March march = {emptySum(), 0.0f};
#ifdef IN_BRICKS
    suspended += suspendedIndexOfItem(&batch, item);
    if (isResumed) {
        const IntLanes samples = {suspended->sample};
        sample = resumedSample = samples.lane[0];
        if (sample == batch.endSample) return;
        march = suspended->march, total = suspended->total;
    }
#endif
    for (; sample < batch.endSample; ++sample) {
        const Sequence sequence = sequenceOf(pixels.x, pixels.y, sample);
        Float first;
        const WorldRay worldRay = cameraRayOfSample(p, settings.lens, &pixels, sequence, &first);
        MediumRay mediumRay;
        beginMediumRay(THE_LAYERS, worldRay, first, &mediumRay);
        if (sample != resumedSample) march = (March){emptySum(), first};
        if (!marchPastObstacles(THE_LAYERS, shapes, worldRay, &mediumRay, pixels.isInside,
                                sample2D(sequence, (int)forFlight).x, &march))
            break;
        Sum sum = plusShare(emptySum(), march.sum, march.sum.alpha < 0.998f ? 1.0f : 1.0f / march.sum.alpha);
        sum.depth = sum.alpha * depthAlongAxis(p, movedAlong(worldRay, meanDepth(sum)).origin);
        total = plusShare(total, sum, 1.0f);
    }
#ifdef IN_BRICKS
    *suspended = (SuspendedGuide){march, total, sample};
#endif
    storeSums(&film, planes, colourPlane, &pixels, total.colour);
    storeSum(&film, planes, alphaPlane, &pixels, total.alpha);
    storeSum(&film, planes, depthPlane, &pixels, total.depth);
}

kernel void traceGuides(LAYER_ARGUMENTS, const PathSettings settings, const FilmLayout film, const Batch batch,
                        global float* restrict planes OBSTACLE_ARGUMENTS SUSPENDED_ARGUMENTS_OF(SuspendedGuide)) {
    TAKE_LAYERS;
    const int item = get_global_id(0);
    if (tileOfItem(&batch, item) >= batch.endTile) return;
    const Shapes shapes = THE_OBSTACLES;
    traceGuidesOfItem(THE_LAYERS, &shapes, item, settings, film, batch, planes PASSED_SUSPENDED);
}
