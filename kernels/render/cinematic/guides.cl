// The colour, opacity and depth that a pixel's paths meet on average. Marching finds them almost without noise, where
// a path only learns of one point. They guide the denoiser, and give it back the detail that it smooths out of the
// light.

#include "render/cinematic/colour.h"
#include "render/cinematic/film.h"
#include "render/cinematic/medium.h"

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
} GuideHalt;

INLINE Int goesOn(const March* march, const Passage* passage) {
    return march->t < passage->leave && march->sum.alpha < 0.998f;
}

// Returns whether all lanes have come to their ends.
INLINE bool marchOn(LAYERS, const Passage* passage, Float jitter, March* march) {
    Sum sum = march->sum;
    Float t = march->t;
    for (Int live = goesOn(march, passage); ANY(live); live = live && goesOn(march, passage)) {
        // The thinner a block is sure to be, the longer its steps.
        const Stretch stretch = stretchAhead(THE_LAYERS, passage, t);
        const Float end = lesser(t + greater(0.2f * RECIPROCAL(greater(stretch.majorant, 1e-20f)), 1.0f), stretch.end);
        live = live && !mustWaitToGo(THE_LAYERS, passage, t, end, live);
        const Int samples = live && stretch.majorant > 0.0f;
        if (ANY(samples)) {
            const Float at = blend(t, end, jitter);
            const Matter matter = matterAt(THE_LAYERS, passage, at, 0, 0);
            const Float opacity = samples ? 1.0f - decayOver(matter.extinction * (end - t)) : 0.0f;
            sum = over(sum, sumOf(lightOfColour(matter.colour), opacity, at));
        }
        t = live ? end : t;
        const Int meetsFace = live && t == passage->faceAt;
        if (ANY(meetsFace))
            sum = over(sum, sumOf(lightOfColour(passage->face.colour), meetsFace ? passage->face.opacity : 0.0f, t));
        *march = (March){sum, t};
    }
    return !ANY(goesOn(march, passage));
}

kernel void traceGuides(LAYER_ARGUMENTS, const Studio studio, const FilmLayout film, const Batch batch,
                        global float* restrict planes HALTS_OF(GuideHalt)) {
    TAKE_LAYERS;
    if (tileOfItem(&batch) >= batch.endTile) return;
    const Pixels pixels = pixelsOfItem(&film, &batch);
    Sum total = {sumsSoFar(&film, &batch, planes, colourPlane, &pixels),
                 sumSoFar(&film, &batch, planes, alphaPlane, &pixels),
                 sumSoFar(&film, &batch, planes, depthPlane, &pixels)};
    int sample = batch.firstSample, resumedSample = -1;
    March march = {emptySum(), 0.0f};
#ifdef IN_BRICKS
    halts += haltOfItem(&batch);
    if (isResumed) {
        const IntLanes samples = {halts->sample};
        sample = resumedSample = samples.lane[0];
        if (sample == batch.endSample) return;
        march = halts->march, total = halts->total;
    }
#endif
    for (; sample < batch.endSample; ++sample) {
        const Sequence sequence = sequenceOf(pixels.x, pixels.y, sample);
        Float first;
        const Sight line = lineOfSample(p, studio.lens, &pixels, sequence, &first);
        Passage passage;
        beginPassage(THE_LAYERS, line, first, &passage);
        passage.leave = pixels.isInside ? passage.leave : 0.0f;
        if (sample != resumedSample) march = (March){emptySum(), first};
        if (!marchOn(THE_LAYERS, &passage, drawFor(sequence, (int)forFlight).x, &march)) break;
        Sum sum = plusShare(emptySum(), march.sum, march.sum.alpha < 0.998f ? 1.0f : 1.0f / march.sum.alpha);
        sum.depth = sum.alpha * depthAlongAxis(p, movedAlong(line, meanDepth(sum)).eye);
        total = plusShare(total, sum, 1.0f);
    }
#ifdef IN_BRICKS
    *halts = (GuideHalt){march, total, sample};
#endif
    storeSums(&film, planes, colourPlane, &pixels, total.colour);
    storeSum(&film, planes, alphaPlane, &pixels, total.alpha);
    storeSum(&film, planes, depthPlane, &pixels, total.depth);
}
