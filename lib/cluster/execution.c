/* A job's way through a resource: into the queue, onto the PEs and off them, under any engine. */
#include "lib/cluster/packing.h"
#include "lib/cluster/resource.h"

static int unallocated_pes(const GsResource *resource) {
    return resource->machines.usable_pes - resource->machines.allocated_pes;
}

/* Returns whether the job waits apart. */
G_GNUC_NO_INLINE static bool receive_on_conditions(GsResource *resource, const GsJob *job) {
    if (resource->equipment)
        packing_receive(resource, job);
    return resource->admission && resource->admission->receive(resource, job);
}

void resource_enqueue(GsResource *resource, GsJob *job) {
    INVARIANT(job->resource == resource->number && job->state <= GS_JOB_QUEUED);
    job->state = GS_JOB_QUEUED;
    job->policy_data = NULL;
    if (G_UNLIKELY(resource->has_conditions) && receive_on_conditions(resource, job))
        return;
    queue_insert(&resource->queue, job);
    resource_tell(resource, ON_JOB_QUEUED, &(Change){.job = job});
    job->mark = JOB_UNMARKED;
    if (G_UNLIKELY(resource->policy_type->queued))
        resource->policy_type->queued(resource, job, &resource->policy.context);
    /* With every PE taken, only a policy that plans ahead has anything to decide. */
    if (unallocated_pes(resource) > 0 || resource->policy_type->queued)
        resource_ask_policy(resource);
}

static void leave_queue(GsResource *resource, GsJob *job) {
    INVARIANT(job->state == GS_JOB_QUEUED && job->resource == resource->number);
    if (G_UNLIKELY(resource->policy_type->dequeued))
        resource->policy_type->dequeued(resource, job, &resource->policy.context);
    queue_remove(&resource->queue, job);
}

void resource_dequeue(GsResource *resource, GsJob *job) {
    if (resource->admission && resource->admission->dismiss(job))
        return;
    if (resource->packing)
        packing_dismiss(resource, job);
    leave_queue(resource, job);
    resource_tell(resource, ON_JOB_WITHDRAWN, &(Change){.job = job});
    resource_ask_policy(resource);
}

G_GNUC_NO_INLINE static bool meets_conditions(const GsResource *resource, const GsJob *job) {
    const int pes = resource->packing ? packing_find(resource, job) : job->task.pes;
    /* A job that takes no time has left its machines, but still counts. */
    return pes <= unallocated_pes(resource) &&
           (!resource->admission || resource->admission->admits(resource, job, pes)) &&
           (!resource->governor || resource->governor->admits(resource, job));
}

bool gs_resource_lacks_power(const GsResource *resource, const GsJob *job) {
    return resource->governor && job->task.pes <= unallocated_pes(resource) &&
           (!resource->packing || packing_find(resource, job) != NO_ROOM) &&
           resource->governor->caps(resource, job);
}

bool gs_resource_fits(const GsResource *resource, const GsJob *job) {
    return job->task.pes <= unallocated_pes(resource) &&
           (G_LIKELY(!resource->has_conditions) || meets_conditions(resource, job));
}

GsJob *resource_start(GsResource *resource, GsJob *job) {
    Platform *platform = resource->platform;
    Change change = {.start = {job->predicted, job->previous != NULL}};
    if (G_UNLIKELY(job_members(job) > 1)) {
        change.start.array = job;
        job = job_split(&platform->jobs, job, 1);
        if (resource->packing)
            packing_pass_on(resource, change.start.array, job);
        resource->queue.members--;
    } else {
        leave_queue(resource, job);
    }
    job->state = GS_JOB_RUNNING;
    job->mark = JOB_STARTED;
    job->start = gs_sim_now(platform->sim);
    job_list_append(&resource->running, job);
    resource->threads += job->task.pes;
    resource->engine->start(resource, job);
    INVARIANT(unallocated_pes(resource) >= 0);
    change.job = job;
    resource_tell(resource, ON_JOB_STARTED, &change);
    if (G_UNLIKELY(platform->client.started))
        platform->client.started(resource, job);
    return job;
}

GsJob *gs_resource_start(GsResource *resource, GsJob *job) {
    const bool is_queued = job->state == GS_JOB_QUEUED && job->resource == resource->number;
    if (is_queued && gs_resource_fits(resource, job))
        return resource_start(resource, job);
    const int free = gs_resource_free_pes(resource);
    g_autofree char *cause =
        is_queued ? g_strdup_printf(
                        "it started the job, which needs %d PEs and does not fit; %d are free%s",
                        job->task.pes, free,
                        job->task.pes > free ? ""
                        : gs_resource_lacks_power(resource, job)
                            ? ", but the power cap leaves no room for it"
                        : resource->packing ? ", but not on machines that have room for it"
                                            : ", but reserved")
                  : g_strdup("it started a job that is not in its queue");
    resource->platform->client.blame_policy(resource, job, cause);
    return job;
}

GS_HOT_PATH GsJob *resource_start_in_order(GsResource *resource) {
    GsJob *head = NULL;
    while ((head = resource->queue.jobs.first) && gs_resource_fits(resource, head))
        resource_start(resource, head);
    if (head)
        job_prefetch(head->next);
    return head;
}

static Change stop_of(const GsResource *resource, GsJob *job, StopCause cause, double work,
                      double slowdown) {
    const double cost = resource->price * job->task.pes * (work * slowdown);
    return (Change){.job = job, .stop = {cause, work, slowdown, cost}};
}

/* The engine has forgotten the job. */
static void release(GsResource *resource, const Change *change) {
    GsJob *job = change->job;
    INVARIANT(job->state == GS_JOB_RUNNING && job->resource == resource->number);
    job_list_remove(&resource->running, job);
    resource->threads -= job->task.pes;
    INVARIANT(resource->running.first ? resource->threads >= (int64_t)resource->running.count
                                      : resource->threads == 0);
    INVARIANT(resource->machines.allocated_pes ==
              (gs_resource_is_time_shared(resource) ? 0 : resource->threads));
    resource_tell(resource, ON_JOB_STOPPED, change);
    if (G_UNLIKELY(resource->policy_type->ended))
        resource->policy_type->ended(resource, job, &resource->policy.context);
    resource_tell(resource, ON_JOB_GONE, change);
    resource_ask_policy(resource);
}

void resource_finish(GsResource *resource, GsJob *job, double work, double slowdown) {
    const StopCause cause = resource_will_kill(resource, job) ? STOP_KILLED : STOP_FINISHED;
    const Change change = stop_of(resource, job, cause, work, slowdown);
    release(resource, &change);
    resource->platform->client.finished(resource, &change);
}

double resource_halt(GsResource *resource, GsJob *job) {
    const double work = resource_allowed_work(resource, job) - resource_work_left(resource, job);
    const double slowdown = resource_occupancy(resource)->slowdown(job);
    const double penalty = resource_penalty(resource, job);
    resource->engine->remove(resource, job);
    const Change change = stop_of(resource, job, STOP_HALTED, work * penalty, slowdown);
    release(resource, &change);
    job->start =
        MIN(job->start, gs_resource_now(resource)); /* its machines may still have been booting */
    job_ensure_detail(job)->detail.spent += change.stop.cost;
    return work;
}

void resource_suspend(GsResource *resource, GsJob *job, double interval) {
    const double needed = resource_work(resource, job, job->length);
    const double done = resource_halt(resource, job);
    JobDetail *detail = job_detail(job);
    detail->has_run = true;
    const double saved = interval > 0 ? floor(gs_instant_end(done) / interval) * interval : done;
    if (saved == 0)
        return;
    const double expected = resource_work(resource, job, job->task.length);
    detail->is_plain = false;
    detail->saved = MIN(1 - (1 - detail->saved) * (1 - saved / needed), 1 - 0x1p-52);
    detail->detail.done =
        saved < expected ? 1 - (1 - detail->detail.done) * (1 - saved / expected) : 1;
}
