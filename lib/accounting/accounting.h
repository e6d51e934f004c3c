/* The running totals behind a run's metrics. It listens to the resources, and is told of each job's
 * arrival and end. */
#pragma once

#include "lib/cluster/resource.h"
#include "lib/job/user.h"

#include <gridspan/metrics.h>
#include <gridspan/window.h>

typedef struct {
    GQueue open;
    int64_t tasks;
    int64_t measured; /* those that arrived after the warm-up, and completed or were cut off */
    double response;
} Workflows;

typedef struct {
    Platform *platform;
    const GPtrArray *users;
    int64_t submitted, open, ended[GS_JOB_UNFINISHED + 1];
    int64_t measured; /* jobs that arrived after the warm-up, and completed or were cut off */
    int64_t batches, batched_tasks;
    int64_t deadline_misses, missing_estimates, overruns, interruptions;
    GsWindow window;
    double warm_up, first_submission, last_arrival, last_finish;
    double offered_work, offered_overrun; /* the second is the part that is past estimates */
    double wait, max_wait, response, max_response, bounded_slowdown, deadline_delay, cost;
    double least_work, earliest_end; /* what the completed jobs need on any schedule */
    double job_budget_overrun;
    double predicted_finish, predicted_delay;
    int64_t planned; /* measured jobs that had a plan */
    double planned_response;
    double horizon;  /* infinite for none */
    int64_t starved; /* cut off, though they arrived in the first half of the run */
    bool has_budgets, may_fail, wants_figures;
    bool is_stuck;     /* the run is over, with jobs that could not run */
    bool has_no_homes; /* known once a job has completed */
    struct Accounts *accounts;
    struct Capacities *capacities; /* NULL unless a machine has memory or GPUs */
    struct Breakdown *breakdown;   /* NULL unless it is wanted */
    Workflows workflows;
    GHashTable *reasons; /* why jobs did not complete, to how many */
} Accounting;

/* It must stay at its address. */
void accounting_init(Accounting *accounting, Platform *platform, const GPtrArray *users);
void accounting_clear(Accounting *accounting);

static inline double accounting_now(const Accounting *accounting) {
    return gs_sim_now(accounting->platform->sim);
}

/* Now; or, for a run that got stuck, when it did. The clock has gone on while that was found out.
 */
static inline double accounting_end_time(const Accounting *accounting) {
    return accounting->is_stuck ? MAX(accounting->window.end, accounting->last_arrival)
                                : accounting_now(accounting);
}

static inline double accounting_makespan(const Accounting *accounting) {
    return MAX(accounting->last_finish - accounting->first_submission, 0);
}

/* As gs_grid_measures. */
static inline bool accounting_measures(const Accounting *accounting, const GsJob *job) {
    return !gs_time_before(job->task.arrival, accounting->warm_up);
}

static inline bool accounting_starves(const Accounting *accounting, const GsJob *job) {
    return job->task.arrival < (accounting->first_submission + accounting->horizon) / 2;
}

static inline int accounting_user_count(const Accounting *accounting) {
    return (int)accounting->users->len;
}

static inline const User *accounting_user(const Accounting *accounting, int number) {
    return accounting->users->pdata[number];
}

/* --- Jobs. `alone` is a job's time alone on its PEs. --- */

void accounting_book_arrival(Accounting *accounting, const GsJob *job, const GsJobSpec *spec);

/* Book a job that ends now, in its final state. */
void accounting_book_completion(Accounting *accounting, const GsJob *job, double alone);
void accounting_book_loss(Accounting *accounting, const GsJob *job, const char *reason);

/* Books the time that a job has spent so far, while it is still where the horizon found it.
 * `stop` is when it gave up its PEs or is expected to; NAN if it has not started. */
void accounting_book_cut_off(Accounting *accounting, const GsJob *job, double alone, double stop);

/* As gs_grid_metric_names. */
extern const char *const accounting_metric_names[];

GsMetrics *accounting_summarise(const Accounting *accounting);

/* Adds the metrics that come last, for scripts that read the others by position. */
void accounting_conclude(const Accounting *accounting, GsMetrics *metrics);

/* --- The use of machines' memory and GPUs. --- */

void capacities_attach(Accounting *accounting, GsResource *resource);
void capacities_report(const Accounting *accounting, GsMetrics *metrics);

/* --- The window, and the use of the resources in it. --- */

/* The first arrival that anyone expects starts the window. */
void window_expect_arrival(Accounting *accounting, double time);

/* Forgets all that has been metered so far. */
void window_open(Accounting *accounting);

/* As gs_count_level and gs_counter_read. */
void window_count_level(GsCounter *counter, const Accounting *accounting, double level);
double window_read(const GsCounter *counter, const Accounting *accounting);

/* The integral over time of a count of PEs. */
typedef struct {
    double total, since, level;
} Meter;

typedef struct Usage {
    Accounting *accounting;
    Meter busy, available;
    GsCounter available_in_window;
    double busy_before_window;
} Usage;

void usage_attach(Accounting *accounting, GsResource *resource);

/* Bring the meters in line: after a start or a stop, and after any other change. */
void usage_note_jobs(const GsResource *resource);
void usage_note_machines(const GsResource *resource);

/* --- What the schedulers' plans promised, beside what happened. --- */

/* Book what was last predicted for a job that starts now, and for one that is cut off. */
void predictions_book(Accounting *accounting, const GsJob *job, double predicted);
void predictions_cut_off(Accounting *accounting, const GsJob *job, double stop);

void predictions_report(const Accounting *accounting, GsMetrics *metrics);

/* --- What each user and each owner gets. It is kept only if some user has a home. --- */

/* Opens the accounts if any user has a home, and counts a job that was not lost. */
void accounts_note_end(Accounting *accounting, const GsJob *job, bool is_served)
    __attribute__((cold));

/* Then books a job that has completed or been cut off. `alone` is the former's time alone on its
 * PEs. */
void accounts_book(Accounting *accounting, const GsJob *job, double alone, double slowdown)
    __attribute__((cold));

typedef struct {
    int64_t jobs;
    double total;
} Responses;

Responses accounts_responses(const Accounting *accounting, int user);

void accounts_report(const Accounting *accounting, GsMetrics *metrics);
