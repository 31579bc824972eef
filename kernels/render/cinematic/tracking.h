// A free flight through the medium, by delta tracking or ratio tracking, which here are one loop.
//
// Tentative collisions come at the majorant's rate, and each leaves the share of the light that the medium there would
// not stop. The flight is stopped when that product falls below a threshold that was drawn at its start. Drawn from 0
// to 1, it gives the collisions of delta tracking from a single number, which can then be stratified. Drawn from 0 to a
// low `roulette`, it gives the transmittance of ratio tracking, and ends a flight that has little left to carry.
#pragma once

#include "render/cinematic/medium.h"
#include "render/cinematic/obstacles.h"
#include "render/cinematic/sequence.h"

typedef struct {
    WorldRay worldRay;
    Float first; // the t at which it began
    Float t;
    Float depthToGo; // of the majorant, until the next tentative collision
    Float transmittance, stopsBelow;
    Bits random;
    Int isOn;
    Hit obstacle;
} Flight;

// Only in the lanes that `start`.
INLINE void startFlight(const Shapes* shapes, Flight* flight, Int start, WorldRay worldRay, Float first, Float roulette,
                        Sample2D u) {
    flight->worldRay.origin = vecSelect(start, worldRay.origin, flight->worldRay.origin);
    flight->worldRay.direction = vecSelect(start, worldRay.direction, flight->worldRay.direction);
    flight->first = start ? first : flight->first;
    flight->t = start ? first : flight->t;
    flight->depthToGo = start ? -laneLog(u.x) : flight->depthToGo;
    flight->transmittance = start ? 1.0f : flight->transmittance;
    flight->stopsBelow = start ? u.y * roulette : flight->stopsBelow;
    flight->random = start ? u.spare : flight->random;
    flight->isOn = start || flight->isOn;
    const Hit hit = obstacleOn(shapes, worldRay, first, start, true, u.spare);
    flight->obstacle = (Hit){start ? hit.t : flight->obstacle.t, start ? hit.instance : flight->obstacle.instance,
                             start ? hit.primitive : flight->obstacle.primitive};
}

INLINE Int isAtObstacle(const Flight* flight) {
    return isAnObstacle(flight->obstacle) && flight->t >= flight->obstacle.t;
}

INLINE Int wasStopped(const Flight* flight) {
    return flight->transmittance < flight->stopsBelow || isAtObstacle(flight);
}

// On to the next tentative collision, or to the end of the segment. A lane that `waits` for a brick stays as it is.
INLINE void advanceFlight(LAYERS, const MediumRay* mediumRay, Flight* flight, Int* waits) {
    const MajorantSegment segment = segmentAhead(THE_LAYERS, mediumRay, flight->t);
    const Float depth = segment.majorant * (segment.end - flight->t);
    const Float meanFreePath = RECIPROCAL(laneMax(segment.majorant, 1e-20f));
    const Int mayCollide = flight->depthToGo < depth;
    const Float stop = mayCollide ? flight->t + flight->depthToGo * meanFreePath : segment.end;
    const Int lacks = mustWaitToGo(THE_LAYERS, mediumRay, flight->t, stop, flight->isOn && !*waits);
    *waits = *waits || lacks;
    const Int moves = flight->isOn && !*waits, collides = moves && mayCollide, goesOn = moves && !collides;
    flight->depthToGo -= goesOn ? depth : 0.0f;
    flight->t = moves ? stop : flight->t;
    flight->transmittance *= goesOn && flight->t == mediumRay->faceAt ? 1.0f - mediumRay->face.opacity : 1.0f;

    if (ANY(collides)) {
        const Float stopped =
            laneSaturate(extinctionAt(THE_LAYERS, mediumRay, flight->t, collides ? segment.layers : 0) * meanFreePath);
        flight->transmittance *= collides ? 1.0f - stopped : 1.0f;
        flight->random = collides ? flight->random * 747796405u + 2891336453u : flight->random;
        flight->depthToGo = collides ? -laneLog(fractionOf(flight->random)) : flight->depthToGo;
    }
    flight->isOn = flight->isOn && flight->t < mediumRay->leave && !wasStopped(flight);
}
