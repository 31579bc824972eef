// A straight flight through the medium, by delta tracking or ratio tracking, which here are one loop.
//
// Tentative collisions come at the majorant's rate, and each leaves the share of the light that its matter would not
// stop. The flight is stopped when that product falls below a level that was drawn at its start. Drawn from 0 to 1, it
// gives the collisions of delta tracking from a single number, which can then be stratified. Drawn from 0 to a low
// `roulette`, it gives the transmittance of ratio tracking, and ends a flight that has little left to carry.
#pragma once

#include "render/cinematic/medium.h"
#include "render/cinematic/sequence.h"

typedef struct {
    Sight line;
    Float first; // the t at which it began
    Float t;
    Float depthToGo; // of the majorant, until the next tentative collision
    Float passed, stopsBelow;
    Bits random;
    Int isOn;
} Flight;

// Only in the lanes that `start`.
INLINE void startFlight(Flight* flight, Int start, Sight line, Float first, Float roulette, Draw draw) {
    flight->line.eye = chosen(start, line.eye, flight->line.eye);
    flight->line.direction = chosen(start, line.direction, flight->line.direction);
    flight->first = start ? first : flight->first;
    flight->t = start ? first : flight->t;
    flight->depthToGo = start ? -logarithmOf(draw.x) : flight->depthToGo;
    flight->passed = start ? 1.0f : flight->passed;
    flight->stopsBelow = start ? draw.y * roulette : flight->stopsBelow;
    flight->random = start ? draw.spare : flight->random;
    flight->isOn = start || flight->isOn;
}

INLINE Int wasStopped(const Flight* flight) {
    return flight->passed < flight->stopsBelow;
}

// On to the next tentative collision, or to the end of the stretch. A lane that `waits` for a brick stays as it is.
INLINE void advanceFlight(LAYERS, const Passage* passage, Flight* flight, Int* waits) {
    const Stretch stretch = stretchAhead(THE_LAYERS, passage, flight->t);
    const Float depth = stretch.majorant * (stretch.end - flight->t);
    const Float meanFreePath = RECIPROCAL(greater(stretch.majorant, 1e-20f));
    const Int mayCollide = flight->depthToGo < depth;
    const Float stop = mayCollide ? flight->t + flight->depthToGo * meanFreePath : stretch.end;
    const Int lacks = mustWaitToGo(THE_LAYERS, passage, flight->t, stop, flight->isOn && !*waits);
    *waits = *waits || lacks;
    const Int moves = flight->isOn && !*waits, collides = moves && mayCollide, goesOn = moves && !collides;
    flight->depthToGo -= goesOn ? depth : 0.0f;
    flight->t = moves ? stop : flight->t;
    flight->passed *= goesOn && flight->t == passage->faceAt ? 1.0f - passage->face.opacity : 1.0f;

    if (ANY(collides)) {
        const Float stopped = saturated(extinctionAt(THE_LAYERS, passage, flight->t) * meanFreePath);
        flight->passed *= collides ? 1.0f - stopped : 1.0f;
        flight->random = collides ? flight->random * 747796405u + 2891336453u : flight->random;
        flight->depthToGo = collides ? -logarithmOf(fractionOf(flight->random)) : flight->depthToGo;
    }
    flight->isOn = flight->isOn && flight->t < passage->leave && !wasStopped(flight);
}
