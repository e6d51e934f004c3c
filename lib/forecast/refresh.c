/* When a stale forecast is rebuilt, and what is done for a long queue in the meantime. */
#include "lib/forecast/forecasting.h"

/* A forecast is shifted once it is out by this share of the backlog. */
#define LEAST_SHIFT 1e-3

enum {
    LONG_QUEUE = 128,      /* waiting jobs */
    LONG_QUEUE_EFFORT = 4, /* the most that is spent on one, since shifts keep its forecast close */
};

double forecast_long_backlog(const GsResource *resource) {
    const int64_t waiting = resource->queue.members + (int64_t)resource->incoming.count;
    if (waiting <= LONG_QUEUE || waiting <= (int64_t)resource->running.count || !resource->present)
        return 0;
    return MAX(resource->platform->plan->ready[resource->number] - gs_resource_now(resource), 0);
}

void forecast_note_reordering(GsResource *resource) {
    const int weight = forecast_long_backlog(resource) > 0 ? FULL_EFFORT / LONG_QUEUE_EFFORT : 1;
    for (int i = 0; i < weight; i++)
        forecast_note_deviation(resource);
}

static void rebuild(GsResource *resource, bool is_frequent) {
    forecast_rebuild(resource, is_frequent);
    Forecasting *state = resource->forecasting;
    const double now = gs_resource_now(resource);
    const double lag = OVERRUN_LAG * (gs_forecast_ready(resource_target(resource)->forecast) - now);
    state->deviations = 0;
    state->drift = 0;
    state->rebuilt_at = now;
    state->overrun_due = state->overrunners > 0 ? MAX(state->overrun_due, now + lag) : INFINITY;
}

static void shift(GsResource *resource, double backlog) {
    const Target *target = resource_target(resource);
    const double delay =
        resource->forecasting->drift / (resource->machines.usable_pes * resource->pace);
    if (fabs(delay) < LEAST_SHIFT * backlog)
        return;
    forecast_shift(target->forecast, MAX(delay, -backlog));
    resource->platform->plan->ready[resource->number] =
        target_ready(target, gs_resource_now(resource));
    resource->forecasting->drift = 0;
}

void forecast_refresh(GsResource *resource, double effort) {
    if (resource->forecasting->deviations == 0)
        return;
    const double backlog = forecast_long_backlog(resource);
    const bool is_long = backlog > 0 && backlog < INFINITY;
    if (resource->forecasting->deviations * (is_long ? MIN(effort, LONG_QUEUE_EFFORT) : effort) >=
        (double)forecast_job_count(resource))
        rebuild(resource, effort >= FULL_EFFORT && resource->forecasting->deviations < G_MAXINT);
    else if (is_long && effort >= FULL_EFFORT)
        shift(resource, backlog);
}

/* An overrun holds up only the jobs that wait behind it. A job that is held back starts later with
 * every moment. */
GS_HOT_PATH void forecast_refresh_for_question(GsResource *resource) {
    Forecasting *state = resource->forecasting;
    if (G_UNLIKELY(state->holds_back) && state->rebuilt_at < gs_resource_now(resource)) {
        forecast_note_deviation(resource);
        state->holds_back = resource_has_pes_for_head(resource);
    }
    if (resource->queue.jobs.first &&
        resource->forecasting->overrun_due < gs_resource_now(resource))
        forecast_note_reordering(resource);
    forecast_refresh(resource, FULL_EFFORT);
}

G_GNUC_NO_INLINE void forecasts_refresh(Forecasts *forecasts) {
    guint kept = 0;
    for (guint i = 0; i < forecasts->stale->len; i++) {
        GsResource *resource = forecasts->stale->pdata[i];
        forecast_refresh_for_question(resource);
        resource->forecasting->listed_stale =
            resource->forecasting->overrun_due < INFINITY || resource->forecasting->holds_back;
        if (resource->forecasting->listed_stale)
            forecasts->stale->pdata[kept++] = resource;
    }
    g_ptr_array_set_size(forecasts->stale, (int)kept);
    forecasts->must_refresh = false;
}
