/* Running a grid to its end, and seeing that it gets there. */
#include "lib/grid/grid.h"
#include "lib/queueing/queueing.h"

#include <inttypes.h>

enum {
    EVENTS_PER_SLICE = 1 << 10,
    SLICES_PER_CHECK = 1 << 6,
    /* Timers that repeat would keep a run alive for ever, if its broker held on to the last jobs.
     */
    MAX_STALLED_CHECKS = 256,
    MAX_QUIET_EVENTS = MAX_STALLED_CHECKS * SLICES_PER_CHECK * EVENTS_PER_SLICE,
    /* The broker's time to reject a job that cannot run: for each event, job and resource. */
    GRACE_EVENTS_EACH = 16,
    QUIET_EVENTS_EACH = 1000, /* for a pending event or an open job */
    CRAWL_SECONDS = 60,
    MAX_QUIET_YEARS = 10,
    YEAR = 365 * 24 * 3600,
};

void gs_grid_set_monitor(GsGrid *grid, bool (*proceed)(const GsGrid *grid, void *data),
                         void *data) {
    grid->proceed = proceed;
    grid->proceed_data = data;
}

static bool is_done(const GsGrid *grid) {
    return grid->error || (grid->reasons_to_go_on == 0 && grid->accounting.open == 0);
}

typedef struct {
    double time;
    uint64_t fired;
    int64_t submitted, open;
} Milestone;

static Milestone milestone(const GsGrid *grid) {
    return (Milestone){gs_grid_now(grid), gs_sim_fired(grid->platform.sim),
                       grid->accounting.submitted, grid->accounting.open};
}

typedef struct {
    Milestone job;   /* when a job last arrived or ended */
    Milestone clock; /* the same, or when the clock last got anywhere */
    uint64_t crowd;  /* the most pending events and open jobs since the first */
    int stalled_checks;
    double progress;
    double last_end;
    uint64_t quiet_events, next_inquiry; /* since that end */
} Watch;

/* A timer with a tiny period, or a repeating one beside an endless job, would otherwise keep a run
 * going for years. */
static bool check_pace(const GsGrid *grid, Watch *watch, GError **error) {
    const Milestone now = milestone(grid);
    if (now.submitted != watch->job.submitted || now.open != watch->job.open) {
        watch->job = watch->clock = now;
        watch->crowd = 0;
    }
    watch->crowd = MAX(watch->crowd, gs_sim_pending(grid->platform.sim) + now.open);
    if (now.time - watch->clock.time > CRAWL_SECONDS)
        watch->clock = now;
    const uint64_t patience = MAX(MAX_QUIET_EVENTS, QUIET_EVENTS_EACH * watch->crowd);
    if (now.fired - watch->clock.fired >= patience)
        return gs_input_error(error,
                              "at time %.10g, %" PRIu64
                              " events have moved the clock by %.3g s, and no job has arrived or "
                              "ended; lengthen the shortest interval, step, period or uptime",
                              now.time, now.fired - watch->clock.fired,
                              now.time - watch->clock.time);
    const double years = (now.time - watch->job.time) / YEAR;
    /* Twice the patience, so that a run with only stuck jobs ends as such first. */
    if (now.fired - watch->job.fired >= 2 * patience && years > MAX_QUIET_YEARS)
        return gs_input_error(error,
                              "at time %.10g, no job has arrived or ended for %.0f years; check "
                              "the units of lengths and arrivals, "
                              "give `from` to a trace whose times start far from 0, and see that "
                              "failures let a job finish",
                              now.time, years);
    return true;
}

static bool may_be_stuck(const GsGrid *grid) {
    return grid->reasons_to_go_on == 0 && grid->accounting.horizon == INFINITY;
}

/* Asking at each doubling of the quiet keeps the cost in proportion to the run. */
static bool is_hopeless(const GsGrid *grid, Watch *watch) {
    if (!may_be_stuck(grid) || watch->last_end != grid->accounting.window.end) {
        watch->last_end = grid->accounting.window.end;
        watch->quiet_events = watch->next_inquiry = 0;
        return false;
    }
    watch->quiet_events += EVENTS_PER_SLICE;
    const uint64_t crowd =
        gs_sim_pending(grid->platform.sim) + grid->accounting.open + grid->platform.resources->len;
    if (watch->quiet_events < MAX(watch->next_inquiry, GRACE_EVENTS_EACH * crowd))
        return false;
    watch->next_inquiry = 2 * watch->quiet_events;
    return grid_is_stuck(grid);
}

static bool has_stalled(const GsGrid *grid, Watch *watch) {
    if (!may_be_stuck(grid))
        return false;
    const double before = watch->progress;
    watch->progress = -(double)grid->accounting.open;
    for (int number = 0; number < gs_grid_resource_count(grid); number++)
        watch->progress += gs_resource_busy_time(grid_resource(grid, number));
    watch->stalled_checks = watch->progress == before ? watch->stalled_checks + 1 : 0;
    return watch->stalled_checks >= MAX_STALLED_CHECKS;
}

bool gs_grid_run(GsGrid *grid, double horizon, GError **error) {
    grid->accounting.horizon = horizon;
    Watch watch = {.job = milestone(grid), .clock = milestone(grid), .progress = NAN};
    for (uint64_t slices = 1;
         !is_done(grid) && gs_sim_run_some(grid->platform.sim, horizon, EVENTS_PER_SLICE) &&
         !is_hopeless(grid, &watch);
         slices++) {
        if (slices % SLICES_PER_CHECK != 0)
            continue;
        if (grid->proceed && !grid->proceed(grid, grid->proceed_data))
            return gs_run_error(error, "the run was interrupted");
        if (!check_pace(grid, &watch, error))
            return false;
        if (has_stalled(grid, &watch))
            break;
    }
    if (grid->error)
        g_propagate_error(error, g_error_copy(grid->error));
    return !grid->error;
}

/* On the PEs that it has had, or else on the best that the grid has. */
static double time_alone(const GsGrid *grid, const GsJob *job) {
    if (job->state == GS_JOB_RETURNING)
        return job_detail(job)->staging->alone;
    if (job->state != GS_JOB_RUNNING)
        return capacity_demand(&grid->platform, job, job->length).time;
    const GsResource *resource = grid_resource(grid, job->resource);
    return job_time_on(job, job->task.pes, job->length, resource) *
           resource_penalty(resource, job) * resource_occupancy(resource)->slowdown(job);
}

/* For one that has started: when it gave up its PEs, or is expected to. */
static double expected_stop(const GsGrid *grid, const GsJob *job) {
    if (job->state == GS_JOB_RUNNING)
        return gs_resource_expected_end(grid_resource(grid, job->resource), job);
    return job->state == GS_JOB_RETURNING ? job_detail(job)->staging->stop : NAN;
}

static void end_open_jobs(GsGrid *grid) {
    const bool is_cut_off = grid->accounting.window.is_cut_off;
    g_autoptr(GPtrArray) left = job_pool_list_live(&grid->platform.jobs);
    /* Also with no observer, or costs would add up in another order. */
    g_ptr_array_sort(left, job_compare_arrivals);
    for (guint i = 0; i < left->len; i++) {
        if (is_cut_off)
            accounting_book_cut_off(&grid->accounting, left->pdata[i],
                                    time_alone(grid, left->pdata[i]),
                                    expected_stop(grid, left->pdata[i]));
        job_detach(grid, left->pdata[i]);
        job_lose(grid, left->pdata[i], GS_JOB_UNFINISHED,
                 is_cut_off ? "the horizon came first"
                            : "a resource or a link never came back, or the broker found no place");
    }
}

void grid_add_reporter(GsGrid *grid, void (*report)(GsMetrics *metrics, void *data), void *data) {
    if (!grid->reporters)
        grid->reporters =
            platform_keep(&grid->platform, g_array_new(FALSE, FALSE, sizeof(Reporter)),
                          (GDestroyNotify)g_array_unref);
    g_array_append_vals(grid->reporters, &(Reporter){report, data}, 1);
}

GsMetrics *gs_grid_finish(GsGrid *grid) {
    Accounting *accounting = &grid->accounting;
    const bool has_horizon = accounting->horizon < INFINITY;
    /* Jobs that could never have run are not the horizon's doing. */
    accounting->is_stuck = accounting->open > 0 &&
                           (!has_horizon || (grid->reasons_to_go_on == 0 && grid_is_stuck(grid)));
    accounting->window.is_cut_off = has_horizon && !is_done(grid) && !accounting->is_stuck;
    if (accounting->window.is_cut_off)
        accounting->window.end = gs_grid_now(grid);
    if (accounting->open > 0)
        end_open_jobs(grid);
    g_ptr_array_foreach(grid->sources, source_close, NULL);
    workflows_close(&grid->accounting);
    GsMetrics *metrics = accounting_summarise(&grid->accounting);
    queueing_report(&grid->platform, metrics);
    for (guint i = 0; grid->reporters && i < grid->reporters->len; i++) {
        const Reporter *reporter = &g_array_index(grid->reporters, Reporter, i);
        reporter->report(metrics, reporter->data);
    }
    gs_metrics_seal(metrics);
    if (gs_grid_network(grid))
        gs_network_report(gs_grid_network(grid), metrics);
    g_ptr_array_foreach(grid->sources, source_report, metrics);
    if (grid->broker_type->report)
        grid->broker_type->report(metrics, &grid->broker.context);
    accounting_conclude(accounting, metrics);
    return metrics;
}
