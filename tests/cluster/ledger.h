/* Runs a scenario, watched by a listener that keeps a plain list of what is held and when. */
#pragma once

#include "lib/cluster/packing.h"
#include "lib/cluster/resource.h"
#include "tests/support/simulate.h"

#include <gridspan/machine.h>

typedef struct {
    const GsJob *job;
    GsHolding holding;
    double start, end;
} Entry;

extern GArray *ledger; /* Entry, for the running jobs of the first resource */
extern int faults, starts;
extern uint64_t digest;           /* of where and when jobs started */
extern bool scores_every_machine; /* whatever the placement allows */

#define CHECK(condition) (faults += !(condition) && printf("%s:%d fails\n", __FILE__, __LINE__))

GsRoom free_at(const GsResource *resource, const GArray *entries, int machine, double time);

/* Asserts that no CHECK fails. If it drains, the first machine is out for a while. */
void run_watched(const char *xml, const GsRegistry *registry, int seed, bool drains);
