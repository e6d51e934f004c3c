/* A resource that places its jobs machine by machine. One begins to when the first job comes for
 * which counting PEs is not enough, or at its first job if it has a placement. */
#pragma once

#include "lib/cluster/platform.h"
#include "lib/inventory/choice.h"

typedef struct Packing {
    Inventory inventory;
    Inventory *empty;     /* with no job and no passing outage; NULL until it is needed */
    Lookahead *lookahead; /* NULL until there is a promise or a hold */
    GHashTable *promises; /* from jobs to their bookings */
    Scorebook *scorebook; /* NULL unless the placement ignores memory */
    GQueue holds;
    GHashTable *loans; /* from the jobs that run in holds */
    double pace;       /* as the look-ahead has it */

    /* The machines that were last found for a job, which it gets if it starts. */
    Booking chosen;
    const GsJob *chosen_for; /* NULL once anything has changed */
    double chosen_at;
    struct Hold *chosen_in; /* NULL for none */
} Packing;

/* A job has come to the equipped resource. */
void packing_receive(GsResource *resource, const GsJob *job);

/* Makes the equipped resource pack from now on. */
void packing_ensure(GsResource *resource);

/* Retracts a job's promise, if it has one. */
void packing_dismiss(GsResource *resource, const GsJob *job);

enum {
    NO_ROOM = G_MAXINT,
};

/* The PEs that a waiting job would hold if it started now; or NO_ROOM. */
int packing_find(const GsResource *resource, const GsJob *job);

/* The same, but it disregards promises, and holds from that time on. */
int packing_find_first(const GsResource *resource, const GsJob *job, double until);

/* As packing_find, among these machines in their order. */
int packing_find_among(const GsResource *resource, const GsJob *job, const int *machines,
                       int count);

/* A member is about to start, in place of the array that was asked about. */
void packing_pass_on(GsResource *resource, const GsJob *array, const GsJob *member);

/* Gives a starting job, which must fit, its machines and their PEs. */
void packing_take(GsResource *resource, Allocation *allocation);
void packing_give_back(GsResource *resource, Allocation *allocation);

/* For a job that takes no time. Its PEs still count as allocated until it is given back again. */
void packing_give_back_at_once(GsResource *resource, Allocation *allocation);

/* The machines that a job would get if all that are left were up, idle and promised to nobody: by
 * the placement, or else by first fit. Returns false if it would not fit. */
bool packing_find_when_empty(const GsResource *resource, const GsJob *job, bool asks_placement,
                             Booking *booking);

/* Call this when a machine has opened or closed to new jobs, or the pace has changed. */
void packing_note_machines(GsResource *resource);

/* And this when one has gone for good. */
void packing_note_write_off(const GsResource *resource);

/* --- Among packing.c, promises.c and hold.c. --- */

/* Have searches count a running job, or every promise to a waiting one, as gone for a sign of 1,
 * and as back for -1. */
void packing_suppose_gone(const GsResource *resource, const GsJob *job, int sign);
void promises_suppose_gone(const GsResource *resource, int sign);

/* Makes the look-ahead, if there is none. */
void promises_look_ahead(const GsResource *resource);

/* For how long a job would hold its machines from that time. It is never empty. */
Interval promise_interval(const GsResource *resource, const GsJob *job, double start);

/* The first start, from that time on, at which reservations and promises leave so many PEs. */
double promises_earliest_by_pes(const GsResource *resource, Interval interval, int pes);

/* Puts a running job in the look-ahead. */
void promises_add_running(const GsResource *resource, Allocation *allocation);

/* Drops the look-ahead, with every promise. */
void promises_forget(Packing *packing);
