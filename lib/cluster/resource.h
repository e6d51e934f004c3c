/* The inside of a resource. */
#pragma once

#include "lib/cluster/engine.h"
#include "lib/cluster/equipment.h"
#include "lib/job/queue.h"
#include "lib/plugin/instance.h"

#include <gridspan/policy.h>

/* A say in which jobs queue and start, beyond the PEs that are free. */
typedef struct {
    /* Whether a job of the queue may start now, if it holds so many PEs. */
    bool (*admits)(const GsResource *resource, const GsJob *job, int pes);
    /* The PEs that it and the running jobs leave free from now on; NULL while it holds none back.
     */
    const GsProfile *(*unreserved)(const GsResource *resource);
    /* A job has come to wait. Returns whether it does so apart, out of the policy's sight. */
    bool (*receive)(GsResource *resource, const GsJob *job);
    /* A job that has not started leaves. Returns whether it was to wait apart. */
    bool (*dismiss)(const GsJob *job);
} Admission;

/* A say in where, when and how fast jobs run, for machines that sleep, change their speed or keep
 * to a power cap. */
typedef struct {
    /* Whether a job that has room may start now. A resource that packs has chosen its machines. */
    bool (*admits)(const GsResource *resource, const GsJob *job);
    /* Whether the power cap is what stands in its way. */
    bool (*caps)(const GsResource *resource, const GsJob *job);
    /* Whether it would be if those jobs had gone. Ask gs_resource_fits_without first. */
    bool (*caps_without)(const GsResource *resource, const GsJob *job, const GPtrArray *gone);
    /* As place_fastest_first. */
    void (*place)(const GsResource *resource, int pes, Allocation *allocation);
    /* A job has its PEs. This may set its boost, and put off its start. */
    void (*prepare)(GsResource *resource, Allocation *allocation);
    const bool *is_asleep; /* for each machine; NULL while none is */
    bool alters_times;     /* a machine has slept, or has had another speed */
} Governor;

struct GsResource {
    Instance policy;
    GsTimer wake;
    GsJobList incoming; /* staging, in order of submission */
    double pace_since;
    double load, speed;  /* the background's share, and that of the slowest speed state in use */
    double threads_owed; /* to the failures so far, which strike a share of time-shared threads */
    struct Sensors *sensors; /* NULL until they are read */
    struct Agenda *agenda;   /* lib/reservation's; NULL until it is needed */
    Equipment *equipment;    /* NULL for PEs alone */
    struct Site *site;       /* lib/grid's */
    Machines machines;

    /* Every job needs the rest. */
    Platform *platform;
    const GsPolicyType *policy_type;
    const Engine *engine;
    void *engine_state;
    struct Packing *packing;    /* NULL while it only counts PEs */
    const Admission *admission; /* NULL for none */
    const Governor *governor;   /* likewise */
    struct Supply *supply;      /* lib/power's; NULL if no machine states its power */
    struct MachineKinds *kinds; /* NULL if none has one, and no user a preference */
    struct Queueing *queueing;  /* lib/queueing's; NULL until it is needed */
    int number;
    bool present, kill, deciding, predicts;
    bool has_conditions; /* an admission, equipment or a governor */
    int64_t threads;     /* the PEs that its running jobs asked for, or hold if that is more */
    double price;
    double pace; /* the speed, less the background load */
    Queue queue;
    GsJobList running;
    struct Forecasting *forecasting; /* lib/forecast's */
    struct Usage *usage;             /* lib/accounting's */
};

/* The listeners' records follow it in the arena. */
PREFETCHER void resource_prefetch(const GsResource *resource) {
    const size_t first = offsetof(GsResource, machines.group_count) / GS_CACHE_LINE * GS_CACHE_LINE;
    gs_prefetch((const char *)resource + first,
                sizeof *resource - first + (size_t)2 * GS_CACHE_LINE);
}

static inline Target *resource_target(const GsResource *resource) {
    return &resource->platform->plan->targets[resource->number];
}

static inline const Occupancy *resource_occupancy(const GsResource *resource) {
    return resource->engine->occupancy;
}

static inline void resource_tell(GsResource *resource, ChangeType type, const Change *change) {
    listeners_tell(&resource->platform->listeners, type, resource, change);
}

/* Call this when it has got an admission, equipment or a governor. */
static inline void resource_note_conditions(GsResource *resource) {
    resource->has_conditions = resource->admission || resource->equipment || resource->governor;
}

static inline bool resource_has_pes_for_head(const GsResource *resource) {
    const int64_t spare = resource->machines.usable_pes - resource->threads;
    return spare > 0 && resource->queue.jobs.first && resource->queue.jobs.first->task.pes <= spare;
}

/* The PEs of a job that is running, or has just stopped. An exclusive one holds whole machines. */
static inline int resource_held_pes(const GsResource *resource, const GsJob *job) {
    return G_LIKELY(!resource->packing) ? job->task.pes : job->allocation->booking.pes;
}

/* Whether those of its machines would hold the job on so many PEs, as far as that takes more than
 * counting them. */
bool resource_holds(const GsResource *resource, const GsJob *job, int pes, MachineScope scope);

/* --- Work. --- */

/* The run-time model for another PE count than the job's own. */
double job_time_on(const GsJob *job, int pes, double length, const GsResource *resource);

double resource_detailed_work(const GsResource *resource, const GsJob *job, double length);

/* The work that is left of a job, if it is that long. */
static inline double resource_work(const GsResource *resource, const GsJob *job, double length) {
    return G_LIKELY(!job->task.detail) || job_detail(job)->is_plain
               ? length / resource->machines.mips
               : resource_detailed_work(resource, job, length);
}

/* Whether the job needs more work here than its estimate allows. */
bool resource_is_overrun(const GsResource *resource, const GsJob *job);

static inline bool resource_will_kill(const GsResource *resource, const GsJob *job) {
    return (G_UNLIKELY(resource->kill || (job->task.detail && job_detail(job)->kill))) &&
           resource_is_overrun(resource, job);
}

static inline bool resource_has_prediction(const GsResource *resource, const GsJob *job) {
    return G_UNLIKELY(resource->predicts) && job->task.detail &&
           job_detail(job)->predicted_work > 0 && job->resource == resource->number &&
           job->state >= GS_JOB_QUEUED;
}

/* The work that the policy plans by. */
static inline double resource_planned_work(const GsResource *resource, const GsJob *job) {
    return resource_has_prediction(resource, job) ? job_detail(job)->predicted_work
                                                  : resource_work(resource, job, job->task.length);
}

/* As gs_resource_estimate, but never a prediction. */
static inline double resource_declared_time(const GsResource *resource, const GsJob *job) {
    return resource_work(resource, job, job->task.length) * resource->machines.slowest /
           resource->pace;
}

/* The work after which it will stop: at its end, or where it is killed. */
static inline double resource_allowed_work(const GsResource *resource, const GsJob *job) {
    return resource_work(resource, job,
                         resource_will_kill(resource, job) ? job->task.length : job->length);
}

/* What a running job has left if its estimate is right. */
double resource_expected_work_left(const GsResource *resource, const GsJob *job);

/* What it really has left of its allowed work. */
double resource_work_left(const GsResource *resource, const GsJob *job);

double preference_penalty(const GsResource *resource, const GsJob *job);

/* How many times as long a job that has its PEs takes, for the kinds of machine that it is on. */
static inline double resource_penalty(const GsResource *resource, const GsJob *job) {
    return G_LIKELY(!resource->kinds) ? 1 : preference_penalty(resource, job);
}

static inline double resource_work_to_do(const GsResource *resource, const GsJob *job) {
    return resource_allowed_work(resource, job) * resource_penalty(resource, job);
}

/* --- A job's way through it. --- */

void resource_enqueue(GsResource *resource, GsJob *job);

/* Takes out a job that will not start here. */
void resource_dequeue(GsResource *resource, GsJob *job);

/* Starts a job of the queue, or one member of it, whether or not it fits the reservations. */
GsJob *resource_start(GsResource *resource, GsJob *job);

/* As gs_resource_start_in_order, by the queue's own order. */
GsJob *resource_start_in_order(GsResource *resource);

/* `slowdown` is that of the job's slowest PE. */
void resource_finish(GsResource *resource, GsJob *job, double work, double slowdown);

/* Stops a running job early and charges for it. Returns the work that it has done. */
double resource_halt(GsResource *resource, GsJob *job);

/* Halts a job, and keeps its work up to the last multiple of `interval`, or all of it for 0. */
void resource_suspend(GsResource *resource, GsJob *job, double interval);

/* --- Changes. --- */

/* Has the policy decide at the end of this instant. */
void resource_ask_policy(GsResource *resource);

/* Tells the policy that the usable PEs, their speed or the reservations have changed. */
void resource_alert_policy(GsResource *resource);

/* Tells all concerned that its usable PEs, their pace or its presence have changed. */
void resource_announce(GsResource *resource);

/* Running jobs change speed at once. */
void resource_set_speed(GsResource *resource, double speed);

/* As machines_add_outage. */
void resource_add_outage(GsResource *resource, int first, int count, int change);

/* A machine that is down will never be back. */
void resource_write_off_machine(GsResource *resource, int number);
