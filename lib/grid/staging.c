/* A job's way to its resource's queue, where it must wait for parents, data or a named start, and
 * the way of its output home. */
#include "lib/grid/grid.h"

typedef struct {
    Staging *staging;
    GsTransfer *under_way; /* NULL once it has arrived */
    int from, to;
    double booked; /* bytes */
} Transfer;

static Staging *ensure_staging(GsGrid *grid, GsJob *job) {
    JobDetail *detail = job_ensure_detail(job);
    if (!detail->staging) {
        detail->staging = g_new(Staging, 1);
        *detail->staging = (Staging){.grid = grid, .job = job, .fetched_to = NO_RESOURCE};
    }
    return detail->staging;
}

static void stop_transfers(Staging *staging) {
    gs_sim_cancel(staging->grid->platform.sim, staging->event);
    for (guint i = 0; staging->transfers && i < staging->transfers->len; i++) {
        const Transfer *transfer = staging->transfers->pdata[i];
        if (!transfer->under_way)
            continue;
        gs_network_cancel(staging->grid->network, transfer->under_way);
        traffic_book(staging->grid, transfer->from, transfer->to, -transfer->booked);
    }
    g_clear_pointer(&staging->transfers, g_ptr_array_unref);
    staging->open_transfers = 0;
}

G_GNUC_NO_INLINE void staging_free(Staging *staging) {
    stop_transfers(staging);
    g_clear_pointer(&staging->ranges, g_array_unref);
    g_free(staging);
}

/* Puts the PEs on which it ran in the grid's `ranges`, for the observers. */
static void note_ranges(const Staging *staging) {
    GArray *ranges = g_array_set_size(staging->grid->ranges, 0);
    if (staging->ranges)
        g_array_append_vals(ranges, staging->ranges->data, staging->ranges->len);
}

static void come_home(Staging *staging) {
    note_ranges(staging);
    job_complete(staging->grid, staging->job, staging->alone, 0);
}

static void transfer_arrived(GsSim *sim G_GNUC_UNUSED, void *data) {
    Transfer *transfer = data;
    Staging *staging = transfer->staging;
    transfer->under_way = NULL;
    if (--staging->open_transfers > 0)
        return;
    stop_transfers(staging);
    if (staging->job->state == GS_JOB_RETURNING)
        come_home(staging);
    else
        staging_continue(staging->grid, staging->job);
}

/* NULL if nothing has to travel. */
static Transfer *add_transfer(Staging *staging, int from, int to, double bytes) {
    if (from == to)
        return NULL;
    if (!staging->transfers)
        staging->transfers = g_ptr_array_new_with_free_func(g_free);
    Transfer *transfer = g_new(Transfer, 1);
    *transfer = (Transfer){.staging = staging, .from = from, .to = to};
    transfer->under_way =
        gs_network_transfer(staging->grid->network, from, to, bytes, transfer_arrived, transfer);
    g_ptr_array_add(staging->transfers, transfer);
    staging->open_transfers++;
    return transfer;
}

/* Later predictions allow for it. */
static void add_input(Staging *staging, int from, int to, double bytes) {
    Transfer *transfer = add_transfer(staging, from, to, bytes);
    if (!transfer)
        return;
    transfer->booked = bytes;
    traffic_book(staging->grid, from, to, bytes);
}

void staging_fetch_from_parent(GsJob *job, const GsParent *parent) {
    if (job->state != GS_JOB_STAGING)
        return;
    Staging *staging = job_detail(job)->staging;
    const GsGrid *grid = staging->grid;
    if (grid->network && parent->bytes > 0)
        add_transfer(staging, grid_resource(grid, parent->target)->site->store,
                     grid_resource(grid, job->resource)->site->store, parent->bytes);
}

/* Starts all that can travel now: the job itself, its input, and what its parents have made. */
static void fetch(Staging *staging, const GsResource *resource) {
    const GsGrid *grid = staging->grid;
    GsJob *job = staging->job;
    const GsTaskDetail *detail = job->task.detail;
    add_transfer(staging, gs_job_node(grid, job), resource->site->node, 0);
    if (detail->input > 0)
        add_input(staging, grid_user(grid, job->task.user)->store, resource->site->store,
                  detail->input * job_members(job));
    for (int i = 0; i < detail->parent_count; i++)
        if (!gs_job_parent(job, i))
            staging_fetch_from_parent(job, &detail->parents[i]);
}

static void resume(GsSim *sim G_GNUC_UNUSED, void *data) {
    Staging *staging = data;
    staging_continue(staging->grid, staging->job);
}

static void review_lineup(GsResource *resource);

static void leave_incoming(GsResource *resource, Staging *staging) {
    job_list_remove(&resource->incoming, staging->job);
    if (!staging->turn)
        return;
    g_sequence_remove(g_steal_pointer(&staging->turn));
    review_lineup(resource);
}

static void join_queue(GsResource *resource, Staging *staging) {
    GsJob *job = staging->job;
    const double now = gs_resource_now(resource);
    /* Without a named start, the forecast has it behind all that were sent before it. */
    const bool overtakes = job->previous && isnan(staging->not_before);
    if (overtakes || gs_time_before(job_detail(job)->expected_arrival, now) ||
        gs_time_before(now, job_detail(job)->expected_arrival))
        job->mark = JOB_UNMARKED;
    leave_incoming(resource, staging);
    resource_tell(resource, ON_JOB_DELIVERED, &(Change){.job = job});
    resource_enqueue(resource, job);
}

/* All that were planned before the first in the lineup have started, so it can delay none of them.
 */
static void pull_forward(GsSim *sim, void *data) {
    GsResource *resource = data;
    if (g_sequence_is_empty(resource->site->lineup) || resource->queue.jobs.first)
        return;
    Staging *first = g_sequence_get(g_sequence_get_begin_iter(resource->site->lineup));
    if (first->job->task.pes <= gs_resource_free_pes(resource) && gs_sim_cancel(sim, first->event))
        join_queue(resource, first);
}

/* At the end of this instant, lets the next planned job start early if PEs have come free. */
static void review_lineup(GsResource *resource) {
    gs_sim_defer(resource->platform->sim, GS_PRIORITY_LAST, pull_forward, resource);
}

static void job_gone(GsResource *resource, const Change *change G_GNUC_UNUSED) {
    if (resource->site->lineup)
        review_lineup(resource);
}

static int compare_named_starts(const void *a, const void *b, void *data G_GNUC_UNUSED) {
    const Staging *first = a, *second = b;
    if (first->not_before != second->not_before)
        return first->not_before < second->not_before ? -1 : 1;
    return job_compare_arrivals(&first->job, &second->job);
}

void staging_continue(GsGrid *grid, GsJob *job) {
    Staging *staging = job_detail(job)->staging;
    GsResource *resource = grid_resource(grid, job->resource);
    if (job_is_orphaned(job)) {
        job_fail_as_orphan(grid, job);
        return;
    }
    if (job_is_blocked(job) || staging->open_transfers > 0)
        return;
    staging->fetched_to = job->resource;
    gs_sim_cancel(grid->platform.sim, staging->event);
    if (!gs_time_before(gs_grid_now(grid), staging->not_before)) {
        join_queue(resource, staging);
        return;
    }
    staging->event = gs_sim_schedule(grid->platform.sim, staging->not_before, GS_PRIORITY_NORMAL,
                                     resume, staging);
    if (staging->turn)
        review_lineup(resource);
}

G_GNUC_NO_INLINE void staging_begin(GsResource *resource, GsJob *job, double not_before) {
    GsGrid *grid = gs_resource_grid(resource);
    Staging *staging = ensure_staging(grid, job);
    const double now = gs_grid_now(grid);
    const double delay = grid->network ? transport_inbound(&job->task, resource->number, grid) : 0;
    job->state = GS_JOB_STAGING;
    /* A plan that waits for a link cannot know when it will be back. */
    staging->not_before = not_before < UNREACHABLE_DELAY ? not_before : NAN;
    if (job_detail(job)->may_start_early && !isnan(staging->not_before)) {
        if (!resource->site->lineup) {
            resource->site->lineup = g_sequence_new(NULL);
            listeners_add(&grid->platform.listeners, &(Listener){{[ON_JOB_GONE] = job_gone}});
        }
        staging->turn =
            g_sequence_insert_sorted(resource->site->lineup, staging, compare_named_starts, NULL);
    }
    job_detail(job)->expected_arrival = fmax(not_before, now + delay);
    job_list_append(&resource->incoming, job);
    resource_tell(resource, ON_JOB_SENT, &(Change){.job = job});
    if (job_detail(job)->expected_arrival >= UNREACHABLE_DELAY)
        job->predicted = NAN;
    /* Failing calls the broker back, which must not happen inside its own call. */
    if (job_is_orphaned(job)) {
        staging->event = gs_sim_after(grid->platform.sim, 0, resume, staging);
        return;
    }
    if (grid->network && staging->fetched_to != resource->number)
        fetch(staging, resource);
    transport_book_output(grid, job, 1);
    staging_continue(grid, job);
}

void staging_abandon(GsGrid *grid, GsJob *job) {
    Staging *staging = job_detail(job)->staging;
    stop_transfers(staging);
    if (job->state == GS_JOB_RETURNING) {
        note_ranges(staging);
        return;
    }
    leave_incoming(grid_resource(grid, job->resource), staging);
    resource_tell(grid_resource(grid, job->resource), ON_JOB_RECALLED, &(Change){.job = job});
}

G_GNUC_NO_INLINE void staging_return_output(GsResource *resource, GsJob *job, double alone) {
    GsGrid *grid = gs_resource_grid(resource);
    Staging *staging = ensure_staging(grid, job);
    job->state = GS_JOB_RETURNING;
    staging->stop = gs_grid_now(grid);
    staging->alone = alone;
    staging->ranges = grid->observed ? g_array_copy(grid->ranges) : NULL;
    add_transfer(staging, resource->site->store, grid_user(grid, job->task.user)->store,
                 job->task.detail->output);
    if (staging->open_transfers == 0)
        come_home(staging);
}

double job_stop_time(const GsGrid *grid, const GsJob *job) {
    const Staging *staging = job->task.detail ? job_detail(job)->staging : NULL;
    return staging && staging->ranges ? staging->stop : accounting_end_time(&grid->accounting);
}
