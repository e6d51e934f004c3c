/* One scheduler with a view of the whole grid. Users who bring their own compete with it. */
#include "recall.h"

#include <gridspan/dispatcher.h>

typedef struct {
    GsDispatcher *dispatcher;
    int order; /* in which they decide */
    bool has_jobs;
} Desk;

typedef struct {
    GsGrid *grid;
    GsRounds batches;
    bool replan;
    Desk *common; /* of the broker's own scheduler; NULL if all users bring theirs */
    Desk *desks;  /* that one, and then one for each user who has a scheduler */
    int desk_count;
    Desk **of_user;
    Desk **busy; /* those that have jobs */
    int busy_count;
    GsTimer idle; /* for deferred jobs, when there is no interval */
    Recall recall;
    GPtrArray *disturbed; /* resources whose queues go into the next batch */
} Central;

static const GsParam params[] = {
    {"scheduler", GS_PARAM_SCHEDULER, "mct", .help = "Decides each batch"},
    {"interval", GS_PARAM_NUMBER, "0",
     "Time between batches; with 0, each instant's arrivals are one", .range = {GS_UNIT_SECONDS}},
    {"replan", GS_PARAM_FLAG, "false", .help = "Jobs that have not started join each batch again"},
    {0},
};

static void mark_busy(Central *central, Desk *desk) {
    if (!desk->has_jobs)
        central->busy[central->busy_count++] = desk;
    desk->has_jobs = true;
}

static void add_job(Central *central, GsJob *job) {
    Desk *desk = central->of_user[gs_job_task(job)->user];
    gs_dispatcher_add(desk->dispatcher, job);
    mark_busy(central, desk);
}

G_GNUC_NO_INLINE static void take_back_queue(Central *central, GsResource *resource) {
    for (GsJob *job = gs_resource_first_waiting(resource), *next; job; job = next) {
        next = gs_job_next(job);
        const bool is_ours = !gs_grid_user(central->grid, gs_job_task(job)->user)->is_local;
        if (is_ours && gs_job_withdraw(central->grid, job))
            add_job(central, job);
    }
}

G_GNUC_NO_INLINE static void take_back_long_queues(Central *central) {
    GsJobList jobs = recall_review(&central->recall);
    for (GsJob *job; (job = gs_job_list_pop(&jobs));)
        add_job(central, job);
}

static void request_batch(Central *central) {
    gs_rounds_request(&central->batches, central->grid);
}

static void on_idle(GsSim *sim G_GNUC_UNUSED, void *data) {
    Central *central = data;
    if (central->busy_count > 0)
        request_batch(central);
}

static int compare_desks(const void *a, const void *b) {
    return (*(Desk *const *)a)->order - (*(Desk *const *)b)->order;
}

GS_HOT_PATH static void run_batch(GsSim *sim, void *data) {
    Central *central = data;
    for (int i = 0; central->replan && i < gs_grid_resource_count(central->grid); i++)
        take_back_queue(central, gs_grid_resource(central->grid, i));
    if (recall_is_due(&central->recall))
        take_back_long_queues(central);
    while (G_UNLIKELY(central->disturbed->len > 0))
        take_back_queue(central,
                        g_ptr_array_steal_index(central->disturbed, central->disturbed->len - 1));
    if (G_UNLIKELY(central->busy_count > 1))
        qsort(central->busy, central->busy_count, sizeof(Desk *), compare_desks);
    int deferring = 0;
    for (int i = 0; i < central->busy_count; i++) {
        Desk *desk = central->busy[i];
        gs_dispatcher_run(desk->dispatcher);
        desk->has_jobs = gs_dispatcher_has_deferred(desk->dispatcher);
        if (G_UNLIKELY(desk->has_jobs))
            central->busy[deferring++] = desk;
    }
    central->busy_count = deferring;
    if (deferring > 0 && central->batches.period > 0)
        request_batch(central);
    else if (deferring > 0)
        gs_timer_set(&central->idle, sim, gs_dispatcher_next_idle(central->desks->dispatcher));
}

GS_HOT_PATH static void take(GsGrid *grid G_GNUC_UNUSED, GsJob *job, GsContext *context) {
    Central *central = context->state;
    recall_earn(&central->recall);
    add_job(central, job);
    request_batch(central);
}

static bool take_blocked(GsGrid *grid, GsJob *job, GsContext *context) {
    const Central *central = context->state;
    if (!gs_dispatcher_takes_blocked(central->of_user[gs_job_task(job)->user]->dispatcher))
        return false;
    take(grid, job, context);
    return true;
}

static void ended(GsGrid *grid G_GNUC_UNUSED, GsJob *job G_GNUC_UNUSED, GsContext *context) {
    Central *central = context->state;
    recall_earn(&central->recall);
    if ((central->batches.period > 0 ? central->replan : central->busy_count > 0) ||
        recall_is_due(&central->recall))
        request_batch(central);
}

static void resource_changed(GsGrid *grid G_GNUC_UNUSED, GsResource *resource, GsContext *context) {
    Central *central = context->state;
    const int growth = recall_note_size(&central->recall, resource);
    if (growth == 0)
        return;
    for (int i = 0; growth > 0 && i < central->desk_count; i++) {
        gs_dispatcher_retry(central->desks[i].dispatcher, resource);
        mark_busy(central, &central->desks[i]);
    }
    g_ptr_array_add(central->disturbed, resource);
    request_batch(central);
}

static Desk *add_desk(Central *central, const GsItem *scheduler, const char *owner,
                      GError **error) {
    Desk *desk = &central->desks[central->desk_count];
    *desk = (Desk){gs_dispatcher_new(central->grid, scheduler, owner, error), central->desk_count++,
                   false};
    return desk->dispatcher ? desk : NULL;
}

/* One that only stood by would still change what the forecasts keep. */
static bool needs_own_scheduler(const GsGrid *grid) {
    bool has_rival = false;
    for (int i = 0; i < gs_grid_user_count(grid); i++) {
        const GsUser *user = gs_grid_user(grid, i);
        if (!user->is_local && !user->scheduler)
            return true;
        has_rival |= !user->is_local;
    }
    return !has_rival;
}

static bool start(GsContext *context, GError **error) {
    Central *central = context->state;
    GsGrid *grid = context->environment.grid;
    *central = (Central){
        .grid = grid,
        .batches = {run_batch, central, gs_params_number(context->params, "interval")},
        .replan = gs_params_flag(context->params, "replan"),
        .desks = g_new(Desk, gs_grid_user_count(grid) + 1),
        .of_user = g_new(Desk *, gs_grid_user_count(grid)),
        .busy = g_new(Desk *, gs_grid_user_count(grid) + 1),
        .idle = {.ring = on_idle, .data = central},
        .disturbed = g_ptr_array_new(),
    };
    recall_start(&central->recall, grid);
    const GsItem *own = gs_params_item(context->params, "scheduler");
    if (needs_own_scheduler(grid) && !(central->common = add_desk(central, own, NULL, error)))
        return false;
    for (int i = 0; i < gs_grid_user_count(grid); i++) {
        const GsUser *user = gs_grid_user(grid, i);
        central->of_user[i] = central->common;
        if (user->scheduler && !user->is_local &&
            !(central->of_user[i] = add_desk(central, user->scheduler, user->name, error)))
            return false;
    }
    return true;
}

static void stop(GsContext *context) {
    Central *central = context->state;
    for (int i = 0; i < central->desk_count; i++)
        gs_dispatcher_free(central->desks[i].dispatcher);
    g_free(central->desks);
    g_free(central->busy);
    g_ptr_array_unref(central->disturbed);
    g_free(central->of_user);
    recall_stop(&central->recall);
}

/* Whether jobs are deferred, with no interval or idle PE to bring another batch. */
static bool has_stalled(const Central *central) {
    return central->busy_count > 0 && central->batches.period == 0 &&
           !gs_sim_is_pending(gs_grid_sim(central->grid), central->idle.event);
}

static void report(GsMetrics *metrics, GsContext *context) {
    const GsGrid *grid = context->environment.grid;
    const GsType *scheduler = gs_params_item(context->params, "scheduler")->type;
    const Central *central = context->state;
    gs_dispatcher_report(grid, metrics);
    if (!central->common)
        gs_metrics_note(
            metrics, "Every user has a scheduler of their own, so the broker's was never asked.");
    if (has_stalled(central) && gs_metrics_get(metrics, "unfinished") > 0)
        gs_metrics_note(metrics,
                        "A scheduler deferred jobs on an idle grid, where nothing brings another "
                        "batch. Give the broker an interval.");
    if (central->common && ((const GsSchedulerType *)scheduler)->traits & GS_SCHEDULER_BATCH &&
        gs_metrics_get(metrics, "mean_batch") == 1 && gs_grid_submitted(grid) > 1)
        gs_metrics_note(metrics,
                        "%s is a batch scheduler, but every batch held a single task. Give the "
                        "broker an interval, or a longer one, so that jobs gather.",
                        scheduler->name);
}

GS_DEFINE_BROKER(central, .name = "central",
                 .summary = "Gives batches of jobs to one scheduler, which sees every resource",
                 .params = params, .state_size = sizeof(Central), .start = start, .stop = stop,
                 .take = take, .take_blocked = take_blocked, .ended = ended,
                 .resource_changed = resource_changed, .report = report);
