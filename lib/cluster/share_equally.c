/* The engine for equal time-sharing. All jobs get work at the same rate, so one counter of the work
 * that each has been served stands for all, and a job ends when the counter reaches its mark. */
#include "lib/cluster/resource.h"

#include <gridspan/heap.h>

typedef struct {
    union {
        double mark;
        uint64_t bits; /* in the same order, since no mark is negative, and quicker to compare */
    };
    GsJob *job;
} Ending;

static bool ends_sooner(const Ending *first, const Ending *second) {
    return first->bits < second->bits;
}

GS_DEFINE_HEAP(Endings, endings, Ending, ends_sooner, GS_HEAP_UNTRACKED)

typedef struct Sharing {
    double served, updated, rate;
    GsEvent next_finish;
    size_t abandoned; /* endings of jobs that were stopped, which stay until they reach the top */
    Endings endings;
} Sharing;

static inline double served_by(const Sharing *sharing, double now) {
    return sharing->served + (now - sharing->updated) * sharing->rate;
}

static inline void catch_up(Sharing *sharing, double now) {
    sharing->served = sharing->endings.count ? served_by(sharing, now) : 0;
    sharing->updated = now;
}

static bool is_abandoned(const GsResource *resource, Ending ending) {
    return ending.job->state != GS_JOB_RUNNING || ending.job->resource != resource->number ||
           ending.job->end_mark != ending.mark;
}

static void finish(GsSim *sim, void *data);

/* `threads` is what the resource's count will be once it has caught up. */
static inline void plan_next_finish(GsResource *resource, int64_t threads) {
    Sharing *sharing = resource->engine_state;
    GsSim *sim = resource->platform->sim;
    gs_sim_cancel(sim, sharing->next_finish);
    for (; sharing->abandoned > 0 && is_abandoned(resource, sharing->endings.entries[0]);
         sharing->abandoned--)
        endings_pop(&sharing->endings);
    if (sharing->endings.count == 0)
        return;
    sharing->rate = resource->pace * resource->machines.usable_pes /
                    (double)MAX(threads, resource->machines.usable_pes);
    sharing->next_finish =
        gs_sim_after(sim, (sharing->endings.entries[0].mark - sharing->served) / sharing->rate,
                     finish, resource);
}

GS_HOT_PATH static void finish(GsSim *sim, void *data) {
    GsResource *resource = data;
    Sharing *sharing = resource->engine_state;
    const Ending ending = sharing->endings.entries[0];
    /* Its neighbours among the running jobs, which are about to be linked to each other. */
    job_prefetch(ending.job->next);
    job_prefetch(ending.job->previous);
    sharing->served = ending.mark;
    sharing->updated = gs_sim_now(sim);
    endings_pop(&sharing->endings);
    ending.job->end_mark = NAN;
    job_prefetch(sharing->endings.entries[0].job);
    plan_next_finish(resource, resource->threads - ending.job->task.pes);
    resource_finish(resource, ending.job, resource_work_to_do(resource, ending.job), 1);
}

GS_HOT_PATH static void start(GsResource *resource, GsJob *job) {
    if (G_UNLIKELY(!resource->engine_state))
        resource->engine_state = g_new0(Sharing, 1);
    Sharing *sharing = resource->engine_state;
    catch_up(sharing, gs_resource_now(resource));
    job->end_mark = sharing->served + resource_work_to_do(resource, job);
    INVARIANT(!signbit(job->end_mark));
    endings_push(&sharing->endings, (Ending){.mark = job->end_mark, .job = job});
    /* While PEs are to spare, a job that ends later than another changes nothing for that one. */
    if (resource->threads > resource->machines.usable_pes || sharing->endings.entries[0].job == job)
        plan_next_finish(resource, resource->threads);
}

static double work_left(const GsResource *resource, const GsJob *job) {
    return MAX(job->end_mark - served_by(resource->engine_state, gs_resource_now(resource)), 0);
}

static void remove_job(GsResource *resource, GsJob *job) {
    catch_up(resource->engine_state, gs_resource_now(resource));
    job->end_mark = NAN;
    ((Sharing *)resource->engine_state)->abandoned++;
    plan_next_finish(resource, resource->threads - job->task.pes);
}

static void adjust(GsResource *resource, double old_pace G_GNUC_UNUSED) {
    if (!resource->engine_state)
        return;
    catch_up(resource->engine_state, gs_resource_now(resource));
    plan_next_finish(resource, resource->threads);
}

static void clear(GsResource *resource) {
    if (resource->engine_state)
        g_free(((Sharing *)resource->engine_state)->endings.entries);
    g_free(resource->engine_state);
}

const Engine equal_engine = {start, work_left, remove_job, adjust, clear, &time_sharing};
