/* What each change on a resource means for its forecast. */
#include "lib/forecast/forecasting.h"

static double expected_time(const GsResource *resource, const GsJob *job) {
    return job_expected_work(resource, job) / resource->pace;
}

static void expect_overrun(GsResource *resource, const GsJob *job) {
    const double expected = expected_time(resource, job);
    resource->forecasting->overrunners++;
    const double patience = MAX(expected, OVERRUN_LAG * forecast_long_backlog(resource));
    resource->forecasting->overrun_due =
        MIN(resource->forecasting->overrun_due, gs_resource_now(resource) + patience);
    forecast_list_as_stale(resource);
}

static double planned_end(const GsResource *resource, const GsJob *job) {
    return job->start + expected_time(resource, job) * resource_occupancy(resource)->slowdown(job);
}

/* Between the rare rebuilds of a long queue, a scheduler must still see the gaps that open. */
static void follow_early_start(const GsResource *resource, const GsJob *job) {
    const double planned = job_detail(job)->expected_arrival;
    if (!gs_time_before(job->start, planned) || forecast_long_backlog(resource) == 0 ||
        !job_is_in_plan(resource, job))
        return;
    GsPlan *plan = resource->platform->plan;
    plan_remove_busy(plan, resource->number, planned, planned + expected_time(resource, job),
                     job->task.pes);
    gs_plan_add_busy(plan, resource->number, job->start, planned_end(resource, job), job->task.pes);
}

static void follow_early_end(const GsResource *resource, const GsJob *job) {
    const double now = gs_resource_now(resource), planned = planned_end(resource, job);
    if (gs_time_before(now, planned) && forecast_long_backlog(resource) > 0 &&
        job_is_in_plan(resource, job))
        plan_remove_busy(resource->platform->plan, resource->number, now, planned, job->task.pes);
}

static double expected_area(const GsResource *resource, const GsJob *job) {
    return job_expected_work(resource, job) * job->task.pes * job_members(job);
}

/* A forecast leaves out a job whose input cannot reach the resource. */
static bool counts(const GsJob *job) {
    return job->state != GS_JOB_STAGING || job_detail(job)->expected_arrival < UNREACHABLE_DELAY;
}

G_GNUC_NO_INLINE static void note_joined(GsResource *resource, const GsJob *job) {
    forecast_note_deviation(resource);
    if (isnan(job->predicted) && counts(job))
        resource->forecasting->drift += expected_area(resource, job);
}

static void job_sent(GsResource *resource, const Change *change) {
    if (change->job->mark != JOB_IN_FORECAST || !counts(change->job))
        note_joined(resource, change->job);
}

/* One that joined while staging is about to join again, and must not count twice. */
static void job_delivered(GsResource *resource, const Change *change) {
    const GsJob *job = change->job;
    if (isnan(job->predicted) && counts(job))
        resource->forecasting->drift -= expected_area(resource, job);
}

static void job_left(GsResource *resource, const Change *change) {
    const GsJob *job = change->job;
    forecast_note_deviation(resource);
    if (counts(job))
        resource->forecasting->drift -= expected_area(resource, job);
}

static void invalidate(GsResource *resource) {
    forecast_note_deviation(resource);
    resource->forecasting->deviations = G_MAXINT;
    resource->forecasting->forecasts->must_refresh = true;
    g_clear_pointer(&resource->forecasting->running, gs_forecast_free);
}

/* Where forecasts are asked for often, an end updates one, and the broker asks again. */
static void prefetch_coming_forecasts(const GsResource *resource) {
    const GsResource *later = exclusive_coming_end(resource, 1),
                     *sooner = exclusive_coming_end(resource, 0);
    if (later)
        forecast_prefetch_resource(later, resource_target(later));
    if (sooner)
        forecast_prefetch(sooner);
}

static void job_queued(GsResource *resource, const Change *change) {
    if (change->job->mark != JOB_IN_FORECAST || change->job->next)
        note_joined(resource, change->job);
}

G_GNUC_NO_INLINE static void follow_start(GsResource *resource, const Change *change) {
    const GsJob *job = change->job;
    const bool has_profile = resource->platform->plan->profiles;
    if (G_UNLIKELY(has_profile) && job->task.detail)
        follow_early_start(resource, job);
    if (resource->forecasting->running)
        forecast_add_job(resource->forecasting->running, job, job_expected_work(resource, job));
    /* A forecast gives each job the fastest PEs in turn. A job in a gap may take another's, and a
     * placement may choose slower ones. */
    if ((has_profile || resource->packing) && resource->machines.group_count > 1)
        forecast_note_deviation(resource);
    if (change->start.overtook)
        forecast_note_deviation(resource);
    if (resource_penalty(resource, job) != 1)
        forecast_note_deviation(resource);
    if (G_UNLIKELY(job->length > job->task.length))
        expect_overrun(resource, job);
}

/* Most runs need no more than this test and the one for stops, which then save no registers. */
static void job_started(GsResource *resource, const Change *change) {
    if (resource->forecasting->running || resource->platform->plan->profiles || resource->kinds ||
        resource->packing || change->start.overtook ||
        change->job->length > change->job->task.length)
        follow_start(resource, change);
}

static bool is_deviation(const GsResource *resource, const Change *stop) {
    const GsJob *job = stop->job;
    const bool was_crowded = resource->threads + job->task.pes > resource->machines.usable_pes;
    return stop->stop.cause == STOP_HALTED || job->length != job->task.length || was_crowded ||
           (resource->governor && resource->governor->alters_times);
}

G_GNUC_NO_INLINE static void follow_stop(GsResource *resource, const Change *change) {
    const GsJob *job = change->job;
    Forecasting *state = resource->forecasting;
    if (state->running) {
        if (resource->platform->outgrows_cache)
            prefetch_coming_forecasts(resource);
        forecast_remove_job(state->running, job);
    }
    if (!is_deviation(resource, change))
        return;
    forecast_note_deviation(resource);
    state->overrunners -= job->length > job->task.length;
    /* A rebuild has counted the overrun up to its own time. */
    const double gained =
        MIN(change->stop.slowdown * (change->stop.work - job_expected_work(resource, job)),
            resource->pace * (gs_resource_now(resource) - state->rebuilt_at));
    state->drift += job->task.pes * gained;
    if (resource->platform->plan->profiles)
        follow_early_end(resource, job);
}

static void job_stopped(GsResource *resource, const Change *change) {
    if (resource->forecasting->running || is_deviation(resource, change))
        follow_stop(resource, change);
}

/* By a limit, a cap or a lack of room on any one machine, none of which a forecast knows. */
static void job_held(GsResource *resource, const Change *change G_GNUC_UNUSED) {
    resource->forecasting->holds_back = true;
    forecast_note_deviation(resource);
}

static void machines_changed(GsResource *resource, const Change *change G_GNUC_UNUSED) {
    invalidate(resource);
}

static void reservations_changed(GsResource *resource, const Change *change G_GNUC_UNUSED) {
    forecast_note_reordering(resource);
}

void forecasts_init(Forecasts *forecasts, Platform *platform) {
    static const Listener listener = {{[ON_JOB_SENT] = job_sent,
                                       [ON_JOB_DELIVERED] = job_delivered,
                                       [ON_JOB_RECALLED] = job_left,
                                       [ON_JOB_QUEUED] = job_queued,
                                       [ON_JOB_WITHDRAWN] = job_left,
                                       [ON_JOB_HELD] = job_held,
                                       [ON_JOB_STARTED] = job_started,
                                       [ON_JOB_STOPPED] = job_stopped,
                                       [ON_MACHINES_CHANGED] = machines_changed,
                                       [ON_RESERVATIONS_CHANGED] = reservations_changed}};
    *forecasts = (Forecasts){.platform = platform, .stale = g_ptr_array_new()};
    listeners_add(&platform->listeners, &listener);
}

static void clear_state(void *state) {
    gs_forecast_free(((Forecasting *)state)->running);
}

void forecasts_attach(Forecasts *forecasts, GsResource *resource) {
    resource->forecasting = gs_arena_take(&resource->platform->arena, sizeof(Forecasting));
    *resource->forecasting = (Forecasting){.forecasts = forecasts,
                                           .replay_running = forecast_running_replay(resource),
                                           .overrun_due = INFINITY};
    platform_keep(resource->platform, resource->forecasting, clear_state);
}

void forecasts_clear(Forecasts *forecasts) {
    g_ptr_array_unref(forecasts->stale);
}

void forecasts_keep_profiles(Forecasts *forecasts) {
    const Platform *platform = forecasts->platform;
    plan_keep_profiles(platform->plan);
    for (guint i = 0; i < platform->resources->len; i++)
        invalidate(platform_resource(platform, (int)i));
}
