/* Questions about a grid, and how its run ends early or is held open. */
#include "lib/grid/grid.h"

#include <gridspan/text.h>
#include <inttypes.h>

void *gs_grid_keep(GsGrid *grid, void *thing, GDestroyNotify free_thing) {
    return platform_keep(&grid->platform, thing, free_thing);
}

GsGrid *gs_resource_grid(const GsResource *resource) {
    return (GsGrid *)resource->platform;
}

GsEnvironment grid_environment_for(GsGrid *grid, const char *role, const char *name) {
    GsEnvironment environment = grid->environment;
    environment.seed = gs_seed_for(environment.seed, role, name);
    return environment;
}

GsSim *gs_grid_sim(const GsGrid *grid) {
    return grid->platform.sim;
}

double gs_grid_now(const GsGrid *grid) {
    return gs_sim_now(grid->platform.sim);
}

GsSeed gs_grid_seed(const GsGrid *grid) {
    return grid->environment.seed;
}

int gs_grid_resource_count(const GsGrid *grid) {
    return (int)grid->platform.resources->len;
}

GsResource *gs_grid_resource(const GsGrid *grid, int number) {
    g_return_val_if_fail((guint)number < grid->platform.resources->len, NULL);
    return grid_resource(grid, number);
}

GsResource *gs_grid_find_resource(const GsGrid *grid, const char *name, GError **error) {
    GsResource *resource = g_hash_table_lookup(grid->resource_names, name);
    if (resource || !error)
        return resource;
    g_autofree const char **known = g_new0(const char *, grid->platform.resources->len + 1);
    for (guint i = 0; i < grid->platform.resources->len; i++)
        known[i] = grid->platform.plan->targets[i].view.name;
    gs_unknown_name_error(error, "resource", name, known);
    return NULL;
}

int gs_grid_user_count(const GsGrid *grid) {
    return (int)grid->users->len;
}

const GsUser *gs_grid_user(const GsGrid *grid, int number) {
    g_return_val_if_fail((guint)number < grid->users->len, NULL);
    return &grid_user(grid, number)->view;
}

GsResource *gs_job_resource(const GsGrid *grid, const GsJob *job) {
    return job->resource == NO_RESOURCE ? NULL : grid_resource(grid, job->resource);
}

GsJob *gs_job_split(GsGrid *grid, GsJob *job, int members) {
    return job_split(&grid->platform.jobs, job, members);
}

void gs_grid_prefetch_resource(const GsGrid *grid, int number) {
    forecast_prefetch_resource(grid_resource(grid, number), &grid->platform.plan->targets[number]);
}

void gs_grid_prefetch_forecast(const GsGrid *grid, int number) {
    forecast_prefetch(grid_resource(grid, number));
}

void gs_grid_hold(GsGrid *grid) {
    grid->reasons_to_go_on++;
}

void gs_grid_release(GsGrid *grid) {
    grid->accounting.window.end = gs_grid_now(grid);
    grid->reasons_to_go_on--;
    grid_stop_if_done(grid);
}

void gs_grid_fail(GsGrid *grid, GError *error) {
    if (grid->error)
        g_error_free(error);
    else
        grid->error = error;
    gs_sim_stop(grid->platform.sim);
}

char *grid_name_task(const GsTask *task, const void *grid) {
    const char *user = grid_user(grid, task->user)->view.name;
    if (task->detail && task->detail->name)
        return g_strdup_printf("job '%s' of the user '%s'", task->detail->name, user);
    return g_strdup_printf("job %" PRId64 " of the user '%s'", ((const GsJob *)task)->id, user);
}

void grid_blame(GsGrid *grid, const GsType *type, const GsJob *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *name = grid_name_task(&job->task, grid);
    gs_grid_fail(grid,
                 g_error_new(GS_ERROR, GS_ERROR_RUN, "at time %.10g, the %s '%s' mishandled %s: %s",
                             gs_grid_now(grid), gs_kind_name(type->kind), type->name, name, cause));
}

GsJob *gs_job_parent(const GsJob *job, int index) {
    g_return_val_if_fail(job_vertex(job) && index >= 0 && index < job->task.detail->parent_count,
                         NULL);
    return job_vertex(job)->parents[index]->job;
}

int64_t gs_job_parent_id(const GsJob *job, int index) {
    g_return_val_if_fail(job_vertex(job) && index >= 0 && index < job->task.detail->parent_count,
                         -1);
    return job_vertex(job)->parents[index]->id;
}
