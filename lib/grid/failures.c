/* Resources that come and go, machines that fail, and the jobs that this interrupts. */
#include "lib/grid/grid.h"

static void record_try(GsGrid *grid, GsJob *job, const char *reason) {
    job->state = GS_JOB_AT_BROKER;
    job_record(grid, job, reason, job_detail(job)->detail.spent);
}

/* A try that kept all of its work was no wait. */
static void credit_try(const GsGrid *grid, GsJob *job) {
    job_detail(job)->ran += fmax(gs_grid_now(grid) - job->start, 0);
}

static double checkpoint_interval(const GsUser *user) {
    return user->checkpoint > 0 ? user->checkpoint : G_MAXDOUBLE;
}

bool client_interrupt(GsResource *resource, GsJob *job, const char *reason) {
    GsGrid *grid = gs_resource_grid(resource);
    const GsUser *user = &grid_user(grid, job->task.user)->view;
    resource_suspend(resource, job, checkpoint_interval(user));
    if (++job_detail(job)->interruptions == user->tries) {
        job_detail(job)->failure = GS_FAILURE_INTERRUPTED;
        job_lose(grid, job, GS_JOB_FAILED, "the last try was interrupted");
        return false;
    }
    grid->accounting.interruptions += gs_grid_measures(grid, job);
    gs_grid_expect_failures(grid);
    record_try(grid, job, reason);
    return true;
}

bool client_preempt(GsResource *resource, GsJob *job, bool keeps_work) {
    GsGrid *grid = gs_resource_grid(resource);
    const bool counts = gs_grid_measures(grid, job);
    resource_suspend(resource, job,
                     keeps_work ? 0 : checkpoint_interval(&grid_user(grid, job->task.user)->view));
    record_try(grid, job, "a job of higher priority preempted it");
    if (keeps_work)
        credit_try(grid, job);
    job->mark = JOB_UNMARKED;
    job->predicted = NAN;
    resource_enqueue(resource, job);
    return counts;
}

/* Gives a job that has been suspended so much more work, but no more than it had at first. */
static void add_work(const GsResource *resource, GsJob *job, double work) {
    JobDetail *detail = job_detail(job);
    const int pes = job->task.pes;
    const double needed = job_time_on(job, pes, job->length, resource);
    const double expected = job_time_on(job, pes, job->task.length, resource);
    detail->saved = fmax(detail->saved - work / needed, 0);
    detail->detail.done = fmax(detail->detail.done - work / expected, 0);
}

void gs_job_checkpoint_at_cost(GsGrid *grid, GsJob *job, double cost) {
    g_return_if_fail(job->state == GS_JOB_RUNNING && cost >= 0);
    GsResource *resource = grid_resource(grid, job->resource);
    resource_suspend(resource, job, 0);
    if (cost > 0)
        add_work(resource, job, cost);
    record_try(grid, job, "the broker took a checkpoint");
    credit_try(grid, job);
    job_return_to_broker(grid, job);
}

void gs_job_checkpoint(GsGrid *grid, GsJob *job) {
    gs_job_checkpoint_at_cost(grid, job, 0);
}

static void retry_local_jobs(GsSim *sim G_GNUC_UNUSED, void *data) {
    GsResource *resource = data;
    for (size_t left = resource->site->stranded.count; left > 0; left--)
        job_queue_at_home(resource, gs_job_list_pop(&resource->site->stranded));
}

void client_machines_changed(GsResource *resource) {
    GsGrid *grid = gs_resource_grid(resource);
    if (resource->site->stranded.first)
        gs_sim_defer(grid->platform.sim, GS_PRIORITY_LATE, retry_local_jobs, resource);
    if (grid->broker_type->resource_changed)
        grid->broker_type->resource_changed(grid, resource, &grid->broker.context);
}

static void withdraw_unacceptable(GsResource *resource, const GsJobList *from,
                                  GsJobList *returned) {
    for (GsJob *job = from->first, *next; job; job = next) {
        next = job->next;
        if (!gs_resource_accepts(resource, job) && gs_job_withdraw(gs_resource_grid(resource), job))
            job_list_append(returned, job);
    }
}

/* Gives the broker those jobs, and all that wait here but can no longer run here. */
static void return_jobs(GsResource *resource, GsJobList *returned) {
    withdraw_unacceptable(resource, &resource->queue.jobs, returned);
    withdraw_unacceptable(resource, &resource->incoming, returned);
    for (GsJob *job; (job = gs_job_list_pop(returned));)
        job_return_to_broker(gs_resource_grid(resource), job);
}

void client_take_back_misfits(GsResource *resource) {
    return_jobs(resource, &(GsJobList){0});
}

void gs_resource_leave(GsResource *resource) {
    if (resource->site->absences++ > 0)
        return;
    resource->present = false;
    resource_announce(resource);
    return_jobs(resource, &(GsJobList){0});
}

void gs_resource_join(GsResource *resource) {
    g_return_if_fail(resource->site->absences > 0);
    if (--resource->site->absences > 0)
        return;
    resource->present = true;
    resource_announce(resource);
}

/* The broker gets the jobs back only when it can see that the machines are gone. */
static void fail(GsResource *resource, int first, int count, const GPtrArray *victims) {
    GsJobList survivors = {0};
    for (guint i = 0; i < victims->len; i++) {
        job_ensure_detail(victims->pdata[i])->struck_at = gs_resource_now(resource);
        if (client_interrupt(resource, victims->pdata[i], "a machine failed"))
            job_list_append(&survivors, victims->pdata[i]);
    }
    resource_add_outage(resource, first, count, 1);
    return_jobs(resource, &survivors);
}

bool gs_job_is_struck(const GsGrid *grid, const GsJob *job) {
    return gs_job_interruptions(job) > 0 && job_detail(job)->struck_at == gs_grid_now(grid);
}

void gs_resource_fail_machine(GsResource *resource, int number) {
    g_return_if_fail(number >= 0 && number < resource->machines.count);
    g_autoptr(GPtrArray) victims = g_ptr_array_new();
    if (gs_resource_machine_is_up(resource, number))
        resource_occupancy(resource)->strike(resource, &resource->machines.all[number], victims);
    fail(resource, number, 1, victims);
}

void gs_resource_repair_machine(GsResource *resource, int number) {
    g_return_if_fail(!gs_resource_machine_is_up(resource, number));
    resource_add_outage(resource, number, 1, -1);
}

void gs_resource_fail(GsResource *resource) {
    g_autoptr(GPtrArray) victims = g_ptr_array_new();
    for (GsJob *job = resource->running.first; job; job = job->next)
        g_ptr_array_add(victims, job);
    fail(resource, 0, resource->machines.count, victims);
}

void gs_resource_repair(GsResource *resource) {
    g_return_if_fail(resource->machines.usable_pes == 0);
    resource_add_outage(resource, 0, resource->machines.count, -1);
}
