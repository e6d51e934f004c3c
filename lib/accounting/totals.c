/* Booking each job in the run's totals. */
#include "lib/accounting/breakdown.h"
#include "lib/accounting/workflows.h"
#include "lib/job/dependencies.h"

/* Shorter jobs count as this long, so that they do not dominate the mean slowdown. */
#define SLOWDOWN_THRESHOLD 10.0

GS_HOT_PATH static void job_started(GsResource *resource, const Change *change) {
    predictions_book(resource->usage->accounting, change->job, change->start.predicted);
    usage_note_jobs(resource);
}

GS_HOT_PATH static void job_stopped(GsResource *resource, const Change *change) {
    Accounting *accounting = resource->usage->accounting;
    const GsPlan *plan = resource->platform->plan;
    const GsJob *job = change->job;
    accounting->window.end = gs_resource_now(resource);
    if (change->stop.cost != 0 && accounting_measures(accounting, job))
        accounting->cost += change->stop.cost;
    if (G_UNLIKELY(job->task.user < plan->budget_count))
        plan->budgets[job->task.user] -= change->stop.cost;
    if (gs_time_before(job->task.length, job->length))
        accounting->overruns += change->stop.cause == STOP_FINISHED;
    usage_note_jobs(resource);
}

static void machines_changed(GsResource *resource, const Change *change G_GNUC_UNUSED) {
    usage_note_machines(resource);
}

void accounting_init(Accounting *accounting, Platform *platform, const GPtrArray *users) {
    static const Listener listener = {{[ON_JOB_STARTED] = job_started,
                                       [ON_JOB_STOPPED] = job_stopped,
                                       [ON_MACHINES_CHANGED] = machines_changed}};
    *accounting = (Accounting){.platform = platform,
                               .users = users,
                               .first_submission = INFINITY,
                               .horizon = INFINITY,
                               .reasons = g_hash_table_new(g_str_hash, g_str_equal)};
    listeners_add(&platform->listeners, &listener);
}

void accounting_clear(Accounting *accounting) {
    workflows_clear(&accounting->workflows);
    g_hash_table_unref(accounting->reasons);
}

void accounting_book_arrival(Accounting *accounting, const GsJob *job, const GsJobSpec *spec) {
    const int members = job_members(job);
    if (G_UNLIKELY(accounting->submitted == 0)) {
        window_expect_arrival(accounting, job->task.arrival);
        window_open(accounting);
    }
    accounting->submitted += members;
    accounting->open += members;
    accounting->last_arrival = job->task.arrival;
    const bool is_killed = G_UNLIKELY(spec->extras) && spec->extras->kill;
    accounting->offered_work +=
        (is_killed ? fmin(spec->length, spec->estimate) : spec->length) * spec->pes * members;
    if (spec->estimate < spec->length && !is_killed)
        accounting->offered_overrun += (spec->length - spec->estimate) * spec->pes * members;
    if (G_UNLIKELY(isnan(spec->estimate)))
        accounting->missing_estimates += members;
}

static inline void note_finish(Accounting *accounting, double now) {
    accounting->last_finish = accounting->window.end = now;
}

/* Books so many like jobs' times until now, and returns the bounded slowdown of each. */
static inline double book_times(Accounting *accounting, const GsJob *job, int jobs, double start,
                                double now, double alone) {
    const double until_start = start - job->task.arrival, response = now - job->task.arrival;
    const double wait = job->task.detail ? MAX(until_start - job_detail(job)->ran, 0) : until_start;
    const double slowdown = MAX(response / MAX(alone, SLOWDOWN_THRESHOLD), 1);
    accounting->measured += jobs;
    accounting->wait += jobs * wait;
    accounting->max_wait = MAX(accounting->max_wait, wait);
    accounting->response += jobs * response;
    accounting->max_response = MAX(accounting->max_response, response);
    accounting->bounded_slowdown += jobs * slowdown;
    if (gs_time_before(job->task.deadline, now)) {
        accounting->deadline_misses += jobs;
        accounting->deadline_delay += jobs * (now - job->task.deadline);
    }
    if (G_UNLIKELY(accounting->breakdown))
        breakdown_book(accounting, job, jobs, wait, slowdown, alone);
    return slowdown;
}

void accounting_book_completion(Accounting *accounting, const GsJob *job, double alone) {
    const double now = accounting_now(accounting), arrival = job->task.arrival;
    note_finish(accounting, now);
    const Demand demand = capacity_demand(accounting->platform, job, job->length);
    accounting->least_work += demand.work;
    accounting->earliest_end =
        MAX(accounting->earliest_end,
            (job->task.detail ? job_earliest_start(job) : arrival) + demand.time);
    if (!accounting->has_no_homes)
        accounts_note_end(accounting, job, true);
    if (!accounting_measures(accounting, job))
        return;
    const double slowdown = book_times(accounting, job, 1, job->start, now, alone);
    if (!accounting->has_no_homes)
        accounts_book(accounting, job, alone, slowdown);
}

void accounting_book_cut_off(Accounting *accounting, const GsJob *job, double alone, double stop) {
    const double now = accounting_now(accounting);
    note_finish(accounting, now);
    const bool starves = accounting_starves(accounting, job);
    if (starves)
        accounting->starved += job_members(job);
    if (!accounting->has_no_homes)
        accounts_note_end(accounting, job, !starves);
    predictions_cut_off(accounting, job, stop);
    if (!accounting_measures(accounting, job))
        return;
    const int jobs = job_members(job);
    const double start = job->mark == JOB_STARTED ? MIN(job->start, now) : now;
    const double slowdown = book_times(accounting, job, jobs, start, now, alone);
    /* One that is due at this very instant is not late yet, but cannot be in time. */
    if (!gs_time_before(job->task.deadline, now) && !gs_time_before(now, job->task.deadline))
        accounting->deadline_misses += jobs;
    if (!accounting->has_no_homes)
        accounts_book(accounting, job, 0, slowdown);
}

void accounting_book_loss(Accounting *accounting, const GsJob *job, const char *reason) {
    if (!accounting->has_no_homes)
        accounts_note_end(accounting, job, false);
    if (job->state == GS_JOB_FAILED)
        note_finish(accounting, accounting_now(accounting));
    if (job->task.deadline < INFINITY && !accounting->window.is_cut_off &&
        accounting_measures(accounting, job))
        accounting->deadline_misses += job_members(job);
    const gsize before = GPOINTER_TO_SIZE(g_hash_table_lookup(accounting->reasons, reason));
    g_hash_table_insert(accounting->reasons, (char *)reason,
                        GSIZE_TO_POINTER(before + job_members(job)));
}
