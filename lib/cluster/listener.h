/* How the folders above hear of what happens on a resource. A listener keeps books: it may set
 * timers, but starts, stops and moves no job. A change that nobody listens for costs one test. */
#pragma once

#include <gridspan/job.h>

typedef enum {
    ON_JOB_SENT,      /* it is staging, on its way to the queue */
    ON_JOB_DELIVERED, /* it has staged, and is about to be queued */
    ON_JOB_RECALLED,  /* while it was staging */
    ON_JOB_QUEUED,
    ON_JOB_WITHDRAWN, /* from the queue, without starting */
    ON_JOB_HELD,      /* the policy has left the first in the queue waiting beside enough PEs */
    ON_JOB_STARTED,
    ON_JOB_REVISED,      /* a running job has a longer prediction */
    ON_JOB_STOPPED,      /* it has left its PEs, and the policy has yet to hear */
    ON_JOB_GONE,         /* now the policy has heard too */
    ON_MACHINES_CHANGED, /* the usable PEs, their pace or the resource's presence; with no job */
    ON_RESERVATIONS_CHANGED, /* with no job */
    ON_OUTAGE,        /* machines may have failed or been repaired; with no job, before any other */
    ON_WRITE_OFF,     /* a machine that is down will never be back; with no job */
    ON_POWER_CHANGED, /* gs_resource_power has; with no job */
    CHANGE_TYPES,
} ChangeType;

typedef enum {
    STOP_FINISHED,
    STOP_KILLED, /* at its estimate */
    STOP_HALTED, /* early, from outside */
} StopCause;

typedef struct {
    GsJob *job;
    union {
        struct {
            double predicted; /* its completion by its latest plan, or NAN */
            bool overtook;    /* it was not the head of the queue */
            GsJob *array;     /* that it has left, which still waits; or NULL */
        } start;
        struct {
            StopCause cause;
            double work;     /* that it has done in this try */
            double slowdown; /* of its slowest PE */
            double cost;
        } stop;
        struct {
            int first, count;
        } machines;
    };
} Change;

typedef void (*ListenerFunc)(GsResource *resource, const Change *change);

/* Any of the functions may be NULL. */
typedef struct {
    ListenerFunc on[CHANGE_TYPES];
} Listener;

enum {
    MAX_LISTENERS = 15, /* for one type of change */
};

/* All zeros is none. Each list ends with NULL. */
typedef struct {
    ListenerFunc of[CHANGE_TYPES][MAX_LISTENERS + 1];
} Listeners;

/* They are told in the order added. Adding one again does nothing. */
static inline void listeners_add(Listeners *listeners, const Listener *listener) {
    for (int type = 0; type < CHANGE_TYPES; type++) {
        int place = 0;
        while (listeners->of[type][place] && listeners->of[type][place] != listener->on[type])
            place++;
        g_assert(place < MAX_LISTENERS || !listener->on[type]);
        listeners->of[type][place] = listener->on[type];
    }
}

static inline void listeners_tell(const Listeners *listeners, ChangeType type, GsResource *resource,
                                  const Change *change) {
    for (const ListenerFunc *hear = listeners->of[type]; *hear; hear++)
        (*hear)(resource, change);
}
