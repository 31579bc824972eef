// The colour, opacity and depth that a pixel's paths meet on average. Marching finds them almost without noise, where
// a path only learns of one point. They guide the denoiser, and give it back the detail that it smooths out of the
// light.

#include "render/cinematic/colour.h"
#include "render/cinematic/film.h"
#include "render/cinematic/medium.h"

INLINE Sum marchedAlong(LAYERS, const Passage* passage, Float t, Float jitter) {
    Sum sum = emptySum();
    for (Int live = t < passage->leave; ANY(live); live = live && t < passage->leave && sum.alpha < 0.998f) {
        // The thinner a block is sure to be, the longer its steps.
        const Stretch stretch = stretchAhead(THE_LAYERS, passage, t);
        const Float end = lesser(t + greater(0.2f * RECIPROCAL(greater(stretch.majorant, 1e-20f)), 1.0f), stretch.end);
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
    }
    return plusShare(emptySum(), sum, sum.alpha < 0.998f ? 1.0f : 1.0f / sum.alpha);
}

kernel void traceGuides(LAYER_ARGUMENTS, const Studio studio, const FilmLayout film, const Batch batch,
                        global float* restrict planes) {
    TAKE_LAYERS;
    if (tileOfItem(&batch) >= batch.endTile) return;
    const Pixels pixels = pixelsOfItem(&film, &batch);
    Sum total = {sumsSoFar(&film, &batch, planes, colourPlane, &pixels),
                 sumSoFar(&film, &batch, planes, alphaPlane, &pixels),
                 sumSoFar(&film, &batch, planes, depthPlane, &pixels)};
    for (int sample = batch.firstSample; sample < batch.endSample; ++sample) {
        const Sequence sequence = sequenceOf(pixels.x, pixels.y, sample);
        Float first;
        const Sight line = lineOfSample(p, studio.lens, &pixels, sequence, &first);
        Passage passage;
        beginPassage(THE_LAYERS, line, first, &passage);
        passage.leave = pixels.isInside ? passage.leave : 0.0f;
        Sum sum = marchedAlong(THE_LAYERS, &passage, first, drawFor(sequence, (int)forFlight).x);
        sum.depth = sum.alpha * depthAlongAxis(p, movedAlong(line, meanDepth(sum)).eye);
        total = plusShare(total, sum, 1.0f);
    }
    storeSums(&film, planes, colourPlane, &pixels, total.colour);
    storeSum(&film, planes, alphaPlane, &pixels, total.alpha);
    storeSum(&film, planes, depthPlane, &pixels, total.depth);
}
