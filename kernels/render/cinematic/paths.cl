// Traces paths of light backwards, from the camera through any number of collisions to the sky or a lamp.
//
// Paths differ widely in length, and lanes that waited for each other would mostly be idle. So each lane goes through
// its pixel's samples at its own pace. In each round all flights advance a few stretches, and those that have ended
// are given their next: to a lamp, onwards from a collision, or from the camera for a new sample.

#include "render/cinematic/film.h"
#include "render/cinematic/lamps.h"
#include "render/cinematic/tracking.h"

#define STRETCHES_PER_ROUND 10
#define SHADOW_ROULETTE 0.25f

typedef struct {
    Sequence sequence;
    Int bounces;
    Int isAskingLamp; // in this flight; `onward` then waits for it
    Int isOver;
    Vec light;      // found so far
    Vec prize;      // more light, if this flight gets out
    Vec throughput; // the share that reaches the camera from the next collision; nothing if the path is not to go on
    Way onward;
} Path;

typedef struct {
    Vec light, normal;
    Float squares, hits;
} Totals;

// What a packet keeps while it waits for bricks.
typedef struct {
    Path path;
    Flight flight;
    Totals totals;
} PathHalt;

typedef char pathHaltHasItsSize[sizeof(PathHalt) == wordsOfPathHalt * sizeof(Float) ? 1 : -1];

INLINE Int useOf(const Path* path, int use) {
    return path->bounces * (int)usesPerBounce + use;
}

// A collision lies a little below the surface that it stands for. Light leaves from above it.
INLINE Vec liftedOff(const Studio* studio, const Matter* matter, const Scatterer* scatterer, Vec point) {
    const Float freePath = RECIPROCAL(greater(matter->extinction, 1e-20f));
    return plusScaled(point, scatterer->normal,
                      (1.0f - scatterer->cloud) * lesser(1.0f + freePath, 2.0f + studio->stepsPerFeature));
}

// Prepares the two flights from a collision, and moves the flight's line there.
INLINE void collide(LAYERS, Linear worldFromView, const Studio* studio, const Passage* passage, Int collides,
                    Flight* flight, Path* path, Totals* totals) {
    const Matter matter = matterOrFaceAt(THE_LAYERS, passage, flight->t, collides, studio->stepsPerFeature);
    const Int isFirst = collides && path->bounces == 0;
    totals->hits += oneIf(isFirst);
    totals->normal = chosen(isFirst, plusScaled(totals->normal, matter.normal, 1.0f), totals->normal);

    // A sheen that is seen only in other matter would add little but sparkles.
    const Scatterer scatterer = scattererOf(matter.colour, mapDirection(worldFromView, matter.normal),
                                            flight->line.direction, oneIf(isFirst) * studio->gloss);
    const Float keyChance = chanceOfKey(studio, &scatterer);
    const Way toLamp = wayToLamp(studio, &scatterer, keyChance, drawFor(path->sequence, useOf(path, forLamp)));
    const Draw draw = drawFor(path->sequence, useOf(path, forScattering));
    Vec passed;
    const Way onward = scatteredWay(studio, &scatterer, keyChance, draw, &passed);

    // A dim path is ended by Russian roulette. One that has gone on for too long is taken to reach the sky.
    const Vec before = path->throughput, after = filtered(before, passed);
    const Int isLast = path->bounces == mostBounces - 1;
    const Float survival = confined(4.0f * largestOf(after), 1e-6f, 1.0f);
    const Float boost = !isLast && fractionOf(draw.spare) < survival ? RECIPROCAL(survival) : 0.0f;
    path->light =
        chosen(collides && isLast, plusScaled(path->light, filtered(after, skyTowards(studio, onward.direction)), 1.0f),
               path->light);

    path->prize = chosen(collides, filtered(before, toLamp.prize), path->prize);
    path->onward.direction = chosen(collides, onward.direction, path->onward.direction);
    path->onward.prize = chosen(collides, scaled(filtered(before, onward.prize), boost), path->onward.prize);
    path->throughput = chosen(collides, scaled(after, boost), before);
    const Vec point = liftedOff(studio, &matter, &scatterer, movedAlong(flight->line, flight->t).eye);
    flight->line.eye = chosen(collides, point, flight->line.eye);
    flight->line.direction = chosen(collides, toLamp.direction, flight->line.direction);
}

INLINE void finishSample(Int finishes, Path* path, Totals* totals) {
    const Vec light = chosen(finishes, path->light, nothing());
    totals->light = plusScaled(totals->light, light, 1.0f);
    totals->squares += brightnessOf(light) * brightnessOf(light);
    path->sequence.sample += finishes ? 1 : 0;
    path->bounces = finishes ? 0 : path->bounces;
    path->light = chosen(finishes, nothing(), path->light);
    path->prize = chosen(finishes, nothing(), path->prize);
    path->throughput = chosen(finishes, vec(1.0f, 1.0f, 1.0f), path->throughput);
}

kernel void tracePaths(LAYER_ARGUMENTS, const Studio studio, const FilmLayout film, const Batch batch,
                       global float* restrict planes HALTS_OF(PathHalt)) {
    TAKE_LAYERS;
    if (tileOfItem(&batch) >= batch.endTile) return;
    const Pixels pixels = pixelsOfItem(&film, &batch);
    Totals totals = {
        sumsSoFar(&film, &batch, planes, lightPlane, &pixels), sumsSoFar(&film, &batch, planes, normalPlane, &pixels),
        sumSoFar(&film, &batch, planes, squaresPlane, &pixels), sumSoFar(&film, &batch, planes, hitsPlane, &pixels)};
    Path path = {.sequence = sequenceOf(pixels.x, pixels.y, batch.firstSample),
                 .isOver = !pixels.isInside,
                 .throughput = vec(1.0f, 1.0f, 1.0f)};
    Flight flight = {.line.direction = vec(0.0f, 0.0f, 1.0f)};
    Int needsCamera = pixels.isInside, waits = 0;
#ifdef IN_BRICKS
    halts += haltOfItem(&batch);
    if (isResumed) {
        if (!ANY(!halts->path.isOver)) return;
        path = halts->path, flight = halts->flight, totals = halts->totals;
        needsCamera = 0;
    }
#endif

    while (ANY(!path.isOver && !waits)) {
        const Int starts = !flight.isOn && !path.isOver;
        if (ANY(starts)) {
            Sight line = flight.line;
            Float first = 0;
            if (ANY(needsCamera)) {
                const Sight fromCamera = lineOfSample(p, studio.lens, &pixels, path.sequence, &first);
                line = (Sight){chosen(needsCamera, fromCamera.eye, line.eye),
                               chosen(needsCamera, fromCamera.direction, line.direction)};
            }
            startFlight(&flight, starts, line, needsCamera ? first : 0.0f,
                        path.isAskingLamp ? (Float)SHADOW_ROULETTE : 1.0f,
                        drawFor(path.sequence, path.isAskingLamp ? useOf(&path, forShadow) : useOf(&path, forFlight)));
        }

        Passage passage;
        beginPassage(THE_LAYERS, flight.line, flight.first, &passage);
        flight.isOn = flight.isOn && flight.t < passage.leave;
        for (int stretch = 0; stretch < STRETCHES_PER_ROUND && ANY(flight.isOn && !waits); ++stretch)
            advanceFlight(THE_LAYERS, &passage, &flight, &waits);

        const Int hasEnded = !flight.isOn && !path.isOver, gotOut = hasEnded && !wasStopped(&flight);
        const Float won = path.isAskingLamp ? greater(flight.passed, SHADOW_ROULETTE) : 1.0f;
        path.light = chosen(gotOut, plusScaled(path.light, path.prize, won), path.light);

        const Int collides = hasEnded && !gotOut && !path.isAskingLamp;
        if (ANY(collides))
            collide(THE_LAYERS, p->view.worldFromView.axes, &studio, &passage, collides, &flight, &path, &totals);
        const Int asksLamp = collides && largestOf(path.prize) > 0.0f;
        const Int goesOn =
            hasEnded && !asksLamp && (collides || path.isAskingLamp) && largestOf(path.throughput) > 0.0f;
        path.isAskingLamp = hasEnded ? asksLamp : path.isAskingLamp;
        path.bounces += goesOn ? 1 : 0;
        path.prize = chosen(goesOn, path.onward.prize, path.prize);
        flight.line.direction = chosen(goesOn, path.onward.direction, flight.line.direction);

        needsCamera = hasEnded && !asksLamp && !goesOn;
        finishSample(needsCamera, &path, &totals);
        path.isOver = path.isOver || path.sequence.sample == batch.endSample;
    }
#ifdef IN_BRICKS
    *halts = (PathHalt){path, flight, totals};
#endif
    storeSums(&film, planes, lightPlane, &pixels, totals.light);
    storeSums(&film, planes, normalPlane, &pixels, totals.normal);
    storeSum(&film, planes, squaresPlane, &pixels, totals.squares);
    storeSum(&film, planes, hitsPlane, &pixels, totals.hits);
}
