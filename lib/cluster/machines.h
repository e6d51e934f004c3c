/* The machines of one resource, and which of their PEs are usable and free. */
#pragma once

#include "lib/cluster/pe_pool.h"

#include <gridspan/cluster.h>

typedef enum {
    MACHINE_UP,
    MACHINE_DRAINING, /* it finishes its jobs, and takes no more */
    MACHINE_DOWN,
} MachineState;

/* PEs that follow one another in order of speed. */
typedef struct {
    int first_rank, pes;
} PeSpan;

typedef struct {
    PeSpan span;
    int first_number; /* of its PEs on the whole platform, in the order declared */
    int group;        /* which gives its speed */
    int outages;      /* causes of failure add up */
    int failures;     /* the times that it has gone down */
    int unusable;     /* PEs that are down, or have been drained */
    bool draining, is_written_off;
} Machine;

static inline MachineState machine_state(const Machine *machine) {
    if (machine->outages > 0)
        return MACHINE_DOWN;
    return machine->draining ? MACHINE_DRAINING : MACHINE_UP;
}

typedef struct {
    Machine *all; /* in the order declared */
    int *by_rank;
    GsPeGroup *groups; /* from the fastest */
    double total_mips;
    double slowest;      /* how much longer the slowest PE takes than the fastest */
    GPtrArray *draining; /* NULL until one is drained */
    uint64_t *drained;   /* likewise, a bit for each PE that has left the pool for that */
    int count;
    int pes_of_each; /* 0 if they differ */
    /* Every job needs the rest. */
    int group_count;
    int usable_pes;
    int allocated_pes; /* that jobs have to themselves */
    double mips;       /* of the fastest PE */
    PePool pool;
} Machines;

/* They must stay at their address. `first_number` is that of their first PE. */
void machines_init(Machines *machines, const GsMachineSpec *specs, int spec_count,
                   int first_number);
void machines_clear(Machines *machines);

const Machine *machines_of_rank(const Machines *machines, int rank);

/* How much longer the PE of that rank takes than the fastest. */
double machines_slowdown(const Machines *machines, int rank);

/* Counts a cause of failure more, or one less, for a stretch of machines that run no job. */
void machines_add_outage(Machines *machines, int first, int count, int change);

/* Takes the free PEs of the draining machines out of use. */
void machines_withhold(Machines *machines);

/* Whether that would take any. */
bool machines_can_withhold(const Machines *machines);

void machines_drain(Machines *machines, Machine *machine);
void machines_resume(Machines *machines, Machine *machine);
