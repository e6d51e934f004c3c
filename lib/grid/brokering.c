/* A job and its broker: handing it over, sending it to a resource, and taking it back. */
#include "lib/grid/grid.h"
#include "lib/reservation/reservation.h"

enum {
    MAX_RECALLS = 3,
};

void gs_job_submit_at(GsJob *job, GsResource *resource, double time) {
    GsGrid *grid = gs_resource_grid(resource);
    if (G_UNLIKELY(job->state != GS_JOB_AT_BROKER)) {
        grid_blame(grid, &grid->broker_type->type, job, "it submitted a job that it does not hold");
    } else if (G_UNLIKELY(!gs_resource_accepts(resource, job))) {
        grid_blame(grid, &grid->broker_type->type, job,
                   "it chose the resource '%s', which cannot run the job%s",
                   gs_resource_describe(resource)->name,
                   gs_resource_suits(resource, job) ? " now" : "");
    } else {
        job->resource = resource->number;
        if (G_UNLIKELY(!isnan(time) || plan_task_travels(grid->platform.plan, &job->task))) {
            staging_begin(resource, job, time);
            return;
        }
        if (G_UNLIKELY(resource->incoming.first)) /* the forecast has it behind those */
            job->mark = JOB_UNMARKED;
        resource_enqueue(resource, job);
    }
}

void gs_job_submit(GsJob *job, GsResource *resource) {
    gs_job_submit_at(job, resource, NAN);
}

bool gs_reservation_submit(GsReservation *reservation, GsJob *job) {
    GsResource *resource = gs_reservation_resource(reservation);
    if (reservation_is_over(reservation) || job->task.pes > reservation->spec.pes ||
        !gs_resource_accepts(resource, job))
        return false;
    if (job->state == GS_JOB_AT_BROKER)
        reservation_expect(reservation, job);
    gs_job_submit(job, resource);
    return true;
}

G_GNUC_NO_INLINE void job_queue_at_home(GsResource *resource, GsJob *job) {
    if (gs_resource_accepts(resource, job))
        gs_job_submit(job, resource);
    else if (gs_resource_suits(resource, job))
        job_list_append(&resource->site->stranded, job);
    else
        job_lose(gs_resource_grid(resource), job, GS_JOB_REJECTED,
                 "the local user's home is too small, or lacks what is required");
}

static inline void hand_over(GsGrid *grid, GsJob *job) {
    const GsUser *user = &grid_user(grid, job->task.user)->view;
    if (G_UNLIKELY(user->is_local))
        job_queue_at_home(user->home, job);
    else
        grid->broker_type->take(grid, job, &grid->broker.context);
}

G_GNUC_NO_INLINE static void offer_child(GsGrid *grid, GsJob *job) {
    const GsBrokerType *broker = grid->broker_type;
    if (job_is_orphaned(job))
        job_fail_as_orphan(grid, job);
    else if (!job_is_blocked(job))
        hand_over(grid, job);
    else if (grid_user(grid, job->task.user)->view.is_local || !broker->take_blocked ||
             !broker->take_blocked(grid, job, &grid->broker.context))
        job->state = GS_JOB_BLOCKED;
}

void job_offer_to_broker(GsGrid *grid, GsJob *job) {
    if (job->task.detail && job->task.detail->parent_count > 0)
        offer_child(grid, job);
    else
        hand_over(grid, job);
}

static void unassign(GsGrid *grid, GsJob *job) {
    job_refund(grid, job);
    if (job->resource != NO_RESOURCE)
        transport_book_output(grid, job, -1);
    job->state = GS_JOB_AT_BROKER;
    job->resource = NO_RESOURCE;
    job->mark = JOB_UNMARKED;
    job->predicted = NAN;
}

void job_return_to_broker(GsGrid *grid, GsJob *job) {
    unassign(grid, job);
    job_offer_to_broker(grid, job);
}

void job_detach(GsGrid *grid, GsJob *job) {
    if (job->state == GS_JOB_STAGING)
        agenda_dismiss(job);
    if (job->state == GS_JOB_QUEUED)
        resource_dequeue(grid_resource(grid, job->resource), job);
    else if (job->state == GS_JOB_RUNNING)
        resource_halt(grid_resource(grid, job->resource), job);
    else if (job->state == GS_JOB_STAGING || job->state == GS_JOB_RETURNING)
        staging_abandon(grid, job);
}

void gs_job_reject(GsGrid *grid, GsJob *job, const char *reason) {
    if (job->state != GS_JOB_AT_BROKER) {
        grid_blame(grid, &grid->broker_type->type, job, "it rejected a job that it does not hold");
        return;
    }
    grid->accounting.window.end = gs_grid_now(grid);
    job_lose(grid, job, job_has_run_before(job) ? GS_JOB_FAILED : GS_JOB_REJECTED, reason);
}

void gs_job_abort(GsGrid *grid, GsJob *job, const char *reason) {
    job_detach(grid, job);
    job_lose(grid, job, GS_JOB_FAILED, reason);
}

bool gs_job_withdraw(GsGrid *grid, GsJob *job) {
    if (job->state != GS_JOB_QUEUED && job->state != GS_JOB_STAGING)
        return false;
    job_detach(grid, job);
    grid->forecasts.must_refresh = true; /* it will be placed again, and must not count twice */
    unassign(grid, job);
    return true;
}

GsJob *gs_resource_waiting_before(const GsResource *resource, const GsJob *job) {
    GsJob *before = job ? job->previous : resource->incoming.last;
    return before || (job && job->state == GS_JOB_QUEUED) ? before : resource->queue.jobs.last;
}

static bool may_recall(const GsGrid *grid, const GsJob *job) {
    if (grid_user(grid, job->task.user)->view.is_local)
        return false;
    Staging *staging = job->state == GS_JOB_STAGING ? job_detail(job)->staging : NULL;
    if (!staging || staging->open_transfers == 0)
        return true;
    if (staging->recalls == MAX_RECALLS)
        return false;
    staging->recalls++;
    return true;
}

static void recall_list(GsGrid *grid, const GsJobList *from, GsJobList *recalled) {
    for (GsJob *job = from->first, *next; job; job = next) {
        next = job->next;
        if (may_recall(grid, job) && gs_job_withdraw(grid, job))
            job_list_append(recalled, job);
    }
}

GsJobList gs_resource_recall(GsResource *resource) {
    GsJobList recalled = {0};
    recall_list(gs_resource_grid(resource), &resource->queue.jobs, &recalled);
    recall_list(gs_resource_grid(resource), &resource->incoming, &recalled);
    return recalled;
}

void job_fail_as_orphan(GsGrid *grid, GsJob *job) {
    gs_job_abort(grid, job, "a parent did not complete");
}

bool job_update_parents(const GsGrid *grid, GsJob *job) {
    const GsPlan *plan = grid->platform.plan;
    Vertex *vertex = job_detail(job)->vertex;
    vertex->task = plan->task_count;
    for (int i = 0; i < job->task.detail->parent_count; i++) {
        const int task = vertex->parents[i]->task;
        const GsJob *parent = vertex->parents[i]->job;
        GsParent *link = (GsParent *)&job->task.detail->parents[i];
        if (!parent)
            continue;
        *link = (GsParent){-1, parent->resource, 0, link->bytes};
        if (task < plan->task_count && plan->tasks[task] == &parent->task)
            link->task = task;
        else if (parent->state == GS_JOB_RUNNING)
            link->finish = gs_resource_expected_end(grid_resource(grid, parent->resource), parent);
        else if (parent->mark != JOB_STARTED && !isnan(parent->predicted))
            link->finish = parent->predicted;
        else if (parent->resource == NO_RESOURCE && !vertex->orphaned)
            return false;
    }
    return true;
}
