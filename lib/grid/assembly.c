/* Putting a grid together from its parts, and taking it apart. */
#include "lib/grid/grid.h"

#include <gridspan/machine.h>

static void fail_for_lack_of_broker(GsGrid *grid, GsJob *job, GsContext *context G_GNUC_UNUSED) {
    job_lose(grid, job, GS_JOB_FAILED, "the grid has no broker");
}

static const GsBrokerType no_broker = {
    .kind = GS_KIND_BROKER, .name = "none", .take = fail_for_lack_of_broker};

static void take_back(GsResource *resource, GsJob *job) {
    job_return_to_broker(gs_resource_grid(resource), job);
}

static void tell_broker_of_start(GsResource *resource, GsJob *job) {
    GsGrid *grid = gs_resource_grid(resource);
    grid->broker_type->started(grid, job, &grid->broker.context);
}

static void tell_broker_of_stop(GsResource *resource, const Change *change) {
    GsGrid *grid = gs_resource_grid(resource);
    grid->broker_type->stopped(grid, change->job, &grid->broker.context);
}

static void tell_broker_of_access(GsResource *resource) {
    GsGrid *grid = gs_resource_grid(resource);
    if (grid->broker_type->access_changed)
        grid->broker_type->access_changed(grid, resource, &grid->broker.context);
}

static void blame_policy(GsResource *resource, GsJob *job, const char *cause) {
    grid_blame(gs_resource_grid(resource), &resource->policy_type->type, job, "%s", cause);
    /* The run is over. The job leaves the queue, so that a loop over it ends too. */
    if (job->state == GS_JOB_QUEUED)
        gs_job_withdraw(gs_resource_grid(resource), job);
}

static void reject(GsResource *resource, GsJob *job, const char *reason) {
    GsGrid *grid = gs_resource_grid(resource);
    gs_job_withdraw(grid, job);
    gs_job_reject(grid, job, reason);
}

static const Client client = {
    .finished = client_finished,
    .interrupt = client_interrupt,
    .preempt = client_preempt,
    .take_back = take_back,
    .take_back_misfits = client_take_back_misfits,
    .machines_changed = client_machines_changed,
    .reservations_changed = tell_broker_of_access,
    .reject = reject,
    .blame_policy = blame_policy,
};

/* A child that is with the broker finds out when it is submitted. */
static void unblock(GsJob *child, void *grid) {
    if (child->state == GS_JOB_STAGING)
        staging_continue(grid, child);
    else if (child->state == GS_JOB_BLOCKED)
        job_return_to_broker(grid, child);
}

GsGrid *gs_grid_new(const GsEnvironment *environment) {
    GsGrid *grid = g_new(GsGrid, 1);
    *grid = (GsGrid){
        .users = g_ptr_array_new_with_free_func(g_free),
        .sources = g_ptr_array_new_with_free_func(source_free),
        .broker_type = &no_broker,
        .observers = g_array_new(FALSE, FALSE, sizeof(Observer)),
        .ranges = g_array_new(FALSE, FALSE, sizeof(GsPeRange)),
        .environment = *environment,
        .resource_names = g_hash_table_new(g_str_hash, g_str_equal),
        .user_names = g_hash_table_new(g_str_hash, g_str_equal),
    };
    grid->environment.grid = grid;
    g_mutex_init(&grid->route_lock);
    Platform *platform = &grid->platform;
    platform_init(platform, &client, environment->seed);
    platform->plan->name_task = grid_name_task;
    platform->plan->name_data = grid;
    accounting_init(&grid->accounting, platform, grid->users);
    forecasts_init(&grid->forecasts, platform);
    grid->dependencies =
        (Dependencies){platform->sim, vertex_table_new(), staging_fetch_from_parent, unblock, grid};
    return grid;
}

static void free_job(void *job, void *grid) {
    job_free(grid, job);
}

void gs_grid_free(GsGrid *grid) {
    if (!grid)
        return;
    instance_stop(&grid->broker);
    g_ptr_array_unref(grid->sources);
    platform_stop(&grid->platform);
    if (grid->accounting.open > 0)
        job_pool_foreach(&grid->platform.jobs, free_job, grid);
    platform_free_belongings(&grid->platform);
    g_clear_pointer(&grid->network, gs_network_free);
    g_mutex_clear(&grid->route_lock);
    g_hash_table_unref(grid->dependencies.parents_to_be);
    accounting_clear(&grid->accounting);
    forecasts_clear(&grid->forecasts);
    g_ptr_array_unref(grid->users);
    g_array_unref(grid->observers);
    g_array_unref(grid->ranges);
    g_hash_table_unref(grid->resource_names);
    g_hash_table_unref(grid->user_names);
    g_clear_error(&grid->error);
    platform_clear(&grid->platform);
    g_free(grid);
}

bool gs_grid_set_broker(GsGrid *grid, const GsItem *broker, GError **error) {
    g_return_val_if_fail(broker->type->kind == GS_KIND_BROKER && !grid->broker.type, false);
    const GsBrokerType *type = (const GsBrokerType *)broker->type;
    if (!type->take)
        return type_lacks_callback(broker->type, "take", error);
    grid->broker_type = type;
    grid->platform.client.started = type->started ? tell_broker_of_start : NULL;
    if (type->stopped)
        listeners_add(&grid->platform.listeners,
                      &(Listener){{[ON_JOB_STOPPED] = tell_broker_of_stop}});
    const GsEnvironment environment = grid_environment_for(grid, "broker", type->name);
    return instance_start(&grid->broker, broker, &environment, error);
}

bool gs_grid_set_preference(GsGrid *grid, int user, const char *kind, double penalty,
                            GError **error) {
    g_return_val_if_fail((guint)user < grid->users->len && penalty >= 1, false);
    return platform_set_preference(&grid->platform, user, kind, penalty, error);
}
