// Traces paths of light backwards, from the camera through any number of collisions to the sky or a light.
//
// Paths differ widely in length, and lanes that waited for each other would mostly be idle. So each lane goes through
// its pixel's samples at its own pace. In each round all flights advance a few segments, and those that have ended
// are given their next: to a light, onwards from a collision, or from the camera for a new sample.

#include "render/cinematic/film.h"
#include "render/cinematic/lights.h"
#include "render/cinematic/tracking.h"

#define SEGMENTS_PER_ROUND 10
#define SHADOW_ROULETTE 0.25f

typedef struct {
    Sequence sequence;
    Int bounces;
    Int isShadowRay; // in this flight; `onward` then waits for it
    Int isOver;
    Vec light;        // found so far
    Vec contribution; // more light, if this flight gets out
    Vec throughput;   // the share that reaches the camera from the next collision; nothing if the path is not to go on
    DirectionSample onward;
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
} SuspendedPath;

typedef char suspendedPathHasItsSize[sizeof(SuspendedPath) == wordsOfSuspendedPath * sizeof(Float) ? 1 : -1];

INLINE Int useOf(const Path* path, int use) {
    return path->bounces * (int)usesPerBounce + use;
}

// A collision lies a little below the surface that it stands for. Light leaves from above it.
INLINE Vec liftedOff(const PathSettings* settings, const MediumSample* medium, const Scatterer* scatterer, Vec point) {
    const Float freePath = RECIPROCAL(laneMax(medium->extinction, 1e-20f));
    return plusScaled(point, scatterer->normal,
                      (1.0f - scatterer->isotropic) * laneMin(1.0f + freePath, 2.0f + settings->stepsPerFeature));
}

// Prepares the two flights from a collision, and moves the flight's ray there.
INLINE void collide(LAYERS, const Shapes* shapes, const View* view, const PathSettings* settings,
                    const MediumRay* mediumRay, Int collides, Flight* flight, Path* path, Totals* totals) {
    const Int isOnSurface = collides && isAtObstacle(flight);
    MediumSample medium =
        mediumOrFaceAt(THE_LAYERS, mediumRay, flight->t, collides && !isOnSurface, settings->stepsPerFeature);
    if (ANY(isOnSurface)) {
        const Hit hit = {isOnSurface ? flight->t : INFINITY, flight->obstacle.instance, flight->obstacle.primitive};
        const Surface surface = surfaceAt(shapes, flight->worldRay, hit);
        medium.colour = vecSelect(isOnSurface, surface.colour, medium.colour);
        medium.normal = vecSelect(isOnSurface, normalInView(view, surface.normal), medium.normal);
    }
    const Int isFirst = collides && path->bounces == 0;
    totals->hits += oneIf(isFirst);
    totals->normal = vecSelect(isFirst, plusScaled(totals->normal, medium.normal, 1.0f), totals->normal);

    // A highlight that is seen only after a bounce would add little but fireflies.
    const Scatterer scatterer = scattererOf(medium.colour, mapDirection(view->worldFromView.axes, medium.normal),
                                            flight->worldRay.direction, oneIf(isFirst) * settings->gloss);
    const Float keyProbability = probabilityOfKey(settings, &scatterer);
    const DirectionSample toLight =
        sampleLight(settings, &scatterer, keyProbability, sample2D(path->sequence, useOf(path, forLight)));
    const Sample2D u = sample2D(path->sequence, useOf(path, forScattering));
    Vec throughputWeight;
    const DirectionSample onward = sampleScattering(settings, &scatterer, keyProbability, u, &throughputWeight);

    // A dim path is ended by Russian roulette. One that has gone on for too long is taken to reach the sky.
    const Vec before = path->throughput, after = vecMultiply(before, throughputWeight);
    const Int isLast = path->bounces == mostBounces - 1;
    const Float survival = laneClamp(4.0f * maxComponent(after), 1e-6f, 1.0f);
    const Float boost = !isLast && fractionOf(u.spare) < survival ? RECIPROCAL(survival) : 0.0f;
    path->light = vecSelect(collides && isLast,
                            plusScaled(path->light, vecMultiply(after, skyTowards(settings, onward.direction)), 1.0f),
                            path->light);

    path->contribution = vecSelect(collides, vecMultiply(before, toLight.contribution), path->contribution);
    path->onward.direction = vecSelect(collides, onward.direction, path->onward.direction);
    path->onward.contribution =
        vecSelect(collides, scaled(vecMultiply(before, onward.contribution), boost), path->onward.contribution);
    path->throughput = vecSelect(collides, scaled(after, boost), before);
    const Vec there = movedAlong(flight->worldRay, flight->t).origin;
    const Vec point = vecSelect(isOnSurface, plusScaled(there, scatterer.normal, 0.05f),
                                liftedOff(settings, &medium, &scatterer, there));
    flight->worldRay.origin = vecSelect(collides, point, flight->worldRay.origin);
    flight->worldRay.direction = vecSelect(collides, toLight.direction, flight->worldRay.direction);
}

INLINE void finishSample(Int finishes, Path* path, Totals* totals) {
    const Vec light = vecSelect(finishes, path->light, vecZero());
    totals->light = plusScaled(totals->light, light, 1.0f);
    totals->squares += luminanceOf(light) * luminanceOf(light);
    path->sequence.sample += finishes ? 1 : 0;
    path->bounces = finishes ? 0 : path->bounces;
    path->light = vecSelect(finishes, vecZero(), path->light);
    path->contribution = vecSelect(finishes, vecZero(), path->contribution);
    path->throughput = vecSelect(finishes, vec(1.0f, 1.0f, 1.0f), path->throughput);
}

COMPILED_ONCE void tracePathsOfItem(LAYERS, const Shapes* shapes, int item, const PathSettings settings,
                                    const FilmLayout film, const Batch batch,
                                    global float* restrict planes SUSPENDED_ARGUMENTS_OF(SuspendedPath)) {
    OPEN_LAYER(0);
    const Pixels pixels = pixelsOfItem(&film, &batch, item);
    Totals totals = {
        sumsSoFar(&film, &batch, planes, lightPlane, &pixels), sumsSoFar(&film, &batch, planes, normalPlane, &pixels),
        sumSoFar(&film, &batch, planes, squaresPlane, &pixels), sumSoFar(&film, &batch, planes, hitsPlane, &pixels)};
    Path path = {.sequence = sequenceOf(pixels.x, pixels.y, batch.firstSample),
                 .isOver = !pixels.isInside,
                 .throughput = vec(1.0f, 1.0f, 1.0f)};
    Flight flight = {.worldRay.direction = vec(0.0f, 0.0f, 1.0f)};
    Int needsCamera = pixels.isInside, waits = 0;
#ifdef IN_BRICKS
    suspended += suspendedIndexOfItem(&batch, item);
    if (isResumed) {
        if (!ANY(!suspended->path.isOver)) return;
        path = suspended->path, flight = suspended->flight, totals = suspended->totals;
        needsCamera = 0;
    }
#endif

    while (ANY(!path.isOver && !waits)) {
        const Int starts = !flight.isOn && !path.isOver;
        if (ANY(starts)) {
            WorldRay worldRay = flight.worldRay;
            Float first = 0;
            if (ANY(needsCamera)) {
                const WorldRay fromCamera = cameraRayOfSample(p, settings.lens, &pixels, path.sequence, &first);
                worldRay = (WorldRay){vecSelect(needsCamera, fromCamera.origin, worldRay.origin),
                                      vecSelect(needsCamera, fromCamera.direction, worldRay.direction)};
            }
            startFlight(shapes, &flight, starts, worldRay, needsCamera ? first : 0.0f,
                        path.isShadowRay ? (Float)SHADOW_ROULETTE : 1.0f,
                        sample2D(path.sequence, path.isShadowRay ? useOf(&path, forShadow) : useOf(&path, forFlight)));
        }

        MediumRay mediumRay;
        beginMediumRay(THE_LAYERS, flight.worldRay, flight.first, &mediumRay);
        mediumRay.leave = isAnObstacle(flight.obstacle) ? flight.obstacle.t : mediumRay.leave;
        flight.isOn = flight.isOn && flight.t < mediumRay.leave;
        for (int segment = 0; segment < SEGMENTS_PER_ROUND && ANY(flight.isOn && !waits); ++segment)
            advanceFlight(THE_LAYERS, &mediumRay, &flight, &waits);

        const Int hasEnded = !flight.isOn && !path.isOver, gotOut = hasEnded && !wasStopped(&flight);
        const Float weight = path.isShadowRay ? laneMax(flight.transmittance, SHADOW_ROULETTE) : 1.0f;
        path.light = vecSelect(gotOut, plusScaled(path.light, path.contribution, weight), path.light);

        const Int collides = hasEnded && !gotOut && !path.isShadowRay;
        if (ANY(collides))
            collide(THE_LAYERS, shapes, &p->view, &settings, &mediumRay, collides, &flight, &path, &totals);
        const Int needsShadowRay = collides && maxComponent(path.contribution) > 0.0f;
        const Int goesOn =
            hasEnded && !needsShadowRay && (collides || path.isShadowRay) && maxComponent(path.throughput) > 0.0f;
        path.isShadowRay = hasEnded ? needsShadowRay : path.isShadowRay;
        path.bounces += goesOn ? 1 : 0;
        path.contribution = vecSelect(goesOn, path.onward.contribution, path.contribution);
        flight.worldRay.direction = vecSelect(goesOn, path.onward.direction, flight.worldRay.direction);

        needsCamera = hasEnded && !needsShadowRay && !goesOn;
        finishSample(needsCamera, &path, &totals);
        path.isOver = path.isOver || path.sequence.sample == batch.endSample;
    }
#ifdef IN_BRICKS
    *suspended = (SuspendedPath){path, flight, totals};
#endif
    storeSums(&film, planes, lightPlane, &pixels, totals.light);
    storeSums(&film, planes, normalPlane, &pixels, totals.normal);
    storeSum(&film, planes, squaresPlane, &pixels, totals.squares);
    storeSum(&film, planes, hitsPlane, &pixels, totals.hits);
}

kernel void tracePaths(LAYER_ARGUMENTS, const PathSettings settings, const FilmLayout film, const Batch batch,
                       global float* restrict planes OBSTACLE_ARGUMENTS SUSPENDED_ARGUMENTS_OF(SuspendedPath)) {
    TAKE_LAYERS;
    const int item = get_global_id(0);
    if (tileOfItem(&batch, item) >= batch.endTile) return;
    const Shapes shapes = THE_OBSTACLES;
    tracePathsOfItem(THE_LAYERS, &shapes, item, settings, film, batch, planes PASSED_SUSPENDED);
}
