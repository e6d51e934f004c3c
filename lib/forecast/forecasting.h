/* What the files of this folder share. */
#pragma once

#include "lib/forecast/forecasts.h"
#include "lib/reservation/reservation.h"

/* While a job overruns, its resource's forecast may fall behind by this share of the backlog. */
#define OVERRUN_LAG 0.03

typedef struct Replay Replay;

/* Starts a rebuild with the running jobs. */
typedef void (*RunningReplay)(const Replay *replay, bool is_frequent);

RunningReplay forecast_running_replay(const GsResource *resource);

/* How one resource's forecast stands. The forecast itself is in the resource's target. */
typedef struct Forecasting {
    Forecasts *forecasts;
    GsForecast *running; /* of its running jobs alone; NULL unless rebuilds are frequent */
    double drift;        /* the work, times PEs, that it has beyond what its forecast holds */
    double overrun_due;  /* when an overrunner may next have outlived its forecast; or infinity */
    double rebuilt_at;
    int overrunners; /* running jobs that are longer than their estimates */
    int deviations;  /* since the last rebuild */
    bool listed_stale;
    bool holds_back; /* a job that the forecast has running may still wait */
    RunningReplay replay_running;
} Forecasting;

static inline void forecast_list_as_stale(GsResource *resource) {
    if (G_LIKELY(resource->forecasting->listed_stale))
        return;
    resource->forecasting->listed_stale = true;
    g_ptr_array_add(resource->forecasting->forecasts->stale, resource);
}

static inline void forecast_note_deviation(GsResource *resource) {
    resource->forecasting->deviations += resource->forecasting->deviations < G_MAXINT;
    forecast_list_as_stale(resource);
}

/* A deviation that no shift can follow, so that a long queue is rebuilt as soon as any other. */
void forecast_note_reordering(GsResource *resource);

/* A job in a reservation that is kept for no user takes nothing that the plan could give. */
static inline bool job_is_in_plan(const GsResource *resource, const GsJob *job) {
    return G_LIKELY(!resource->agenda) || !job_bypasses_plan(job);
}

/* What a rebuild has to replay. */
static inline int64_t forecast_job_count(const GsResource *resource) {
    return (int64_t)(resource->running.count + resource->incoming.count) + resource->queue.members;
}

static inline double job_expected_work(const GsResource *resource, const GsJob *job) {
    return resource_work(resource, job, job->task.length);
}

/* How long a new job is expected to wait, if so many wait that it depends on little but their work.
 * Otherwise 0. */
double forecast_long_backlog(const GsResource *resource);

/* As forecast_refresh at full effort, but it allows for jobs that are overrunning. */
void forecast_refresh_for_question(GsResource *resource);

/* `is_frequent` says that another will soon be wanted. */
void forecast_rebuild(GsResource *resource, bool is_frequent);

/* When a job that waits for the resource leaves its PEs, by a replay of all that are ahead of it.
 */
double forecast_replay_to_end_of(const GsResource *resource, const GsJob *job);

/* Makes a running job's PEs busy until it has done so much more work, or undoes that. */
void forecast_add_job(GsForecast *forecast, const GsJob *job, double work);
void forecast_remove_job(GsForecast *forecast, const GsJob *job);
