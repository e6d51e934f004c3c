/* The engine for jobs that have their PEs to themselves. */
#include "lib/cluster/packing.h"
#include "lib/cluster/resource.h"

static void give_back(GsResource *resource, const GsJob *job) {
    if (G_UNLIKELY(resource->packing))
        packing_give_back(resource, job->allocation);
    else if (job->allocation->work > 0)
        allocation_vacate(job->allocation, &resource->machines);
    resource->machines.allocated_pes -= job->task.pes;
    allocation_recycle(&resource->platform->allocations, job->allocation);
}

static void finish(GsSim *sim, void *data);

const GsResource *exclusive_coming_end(const GsResource *resource, unsigned ahead) {
    const Allocation *allocation = gs_sim_peek(resource->platform->sim, ahead, finish);
    return allocation ? allocation->resource : NULL;
}

/* In two steps, since a job must be loaded before its neighbours in the list are known. */
PREFETCHER void prefetch_coming_ends(const GsSim *sim) {
    const Allocation *later = gs_sim_peek(sim, 3, finish), *sooner = gs_sim_peek(sim, 1, finish);
    if (later) {
        job_prefetch(later->job);
        resource_prefetch(later->resource);
    }
    if (sooner) {
        job_prefetch(sooner->job->next);
        job_prefetch(sooner->job->previous);
    }
}

/* Members of an array that started together end one after another. */
PREFETCHER void prefetch_next_member(const GsJob *next) {
    __builtin_prefetch(next->allocation);
    job_detail_prefetch(next->task.detail);
    job_prefetch(next->next);
}

GS_HOT_PATH static void finish(GsSim *sim, void *data) {
    const Allocation *allocation = data;
    GsResource *resource = allocation->resource;
    GsJob *job = allocation->job;
    if (resource->platform->outgrows_cache) {
        prefetch_coming_ends(sim);
        if (job->task.detail && job->next)
            prefetch_next_member(job->next);
    }
    give_back(resource, job);
    resource_finish(resource, job, allocation->work, allocation->slowdown);
}

static inline void set_end(Allocation *allocation, double delay) {
    GsSim *sim = allocation->resource->platform->sim;
    allocation->end = gs_sim_now(sim) + delay;
    allocation->finish =
        gs_sim_schedule(sim, allocation->end, GS_PRIORITY_NORMAL, finish, allocation);
}

/* The time until its machines have booted. */
static double lead_time(const Allocation *allocation) {
    return MAX(allocation->job->start - gs_resource_now(allocation->resource), 0);
}

G_GNUC_NO_INLINE static void start_governed(GsResource *resource, Allocation *allocation) {
    resource->governor->prepare(resource, allocation);
    set_end(allocation, lead_time(allocation) + allocation->work * allocation->slowdown /
                                                    (resource->pace * allocation->boost));
}

GS_HOT_PATH static void start(GsResource *resource, GsJob *job) {
    Machines *machines = &resource->machines;
    Allocation *allocation = job->allocation = allocation_new(&resource->platform->allocations);
    machines->allocated_pes += job->task.pes;
    allocation->resource = resource;
    allocation->job = job;
    allocation->boost = 1;
    if (G_UNLIKELY(resource->packing))
        packing_take(resource, allocation);
    else if (G_UNLIKELY(resource->governor))
        resource->governor->place(resource, job->task.pes, allocation);
    else
        place_fastest_first(machines, job->task.pes, allocation);
    allocation_find_pace(allocation, machines);
    allocation->work = resource_work_to_do(resource, job);
    /* If it takes no time, it must not push the next job onto slower PEs. */
    if (allocation->work == 0 && resource->packing)
        packing_give_back_at_once(resource, allocation);
    else if (allocation->work == 0)
        allocation_vacate(allocation, machines);
    const double time = allocation->work * allocation->slowdown;
    if (G_UNLIKELY(resource->governor))
        start_governed(resource, allocation);
    else
        set_end(allocation, resource->pace == 1 ? time : time / resource->pace);
}

static double work_left(const GsResource *resource, const GsJob *job) {
    const double time = MAX(job->allocation->end - gs_resource_now(resource), 0);
    return MIN(time * resource->pace * job->allocation->boost / job->allocation->slowdown,
               job->allocation->work);
}

static void remove_job(GsResource *resource, GsJob *job) {
    gs_sim_cancel(resource->platform->sim, job->allocation->finish);
    give_back(resource, job);
}

static void change_speed(Allocation *allocation, double before, double after) {
    const double lead = lead_time(allocation);
    const double left = allocation->end - gs_resource_now(allocation->resource) - lead;
    gs_sim_cancel(allocation->resource->platform->sim, allocation->finish);
    set_end(allocation, lead + left * before / after);
}

void exclusive_set_boost(Allocation *allocation, double boost) {
    if (boost != allocation->boost)
        change_speed(allocation, allocation->boost, boost);
    allocation->boost = boost;
}

static void adjust(GsResource *resource, double old_pace) {
    for (GsJob *job = resource->running.first; job && old_pace != resource->pace; job = job->next)
        change_speed(job->allocation, old_pace, resource->pace);
}

static void clear(GsResource *resource) {
    for (GsJob *job = resource->running.first; job; job = job->next)
        give_back(resource, job);
}

static double slowdown(const GsJob *job) {
    return job->allocation->slowdown;
}

static double expected_end(const GsResource *resource, const GsJob *job) {
    const double now = gs_resource_now(resource);
    /* Counting from the start, while the pace allows it, gives the same figure every time. */
    if (job->start >= resource->pace_since)
        return MAX(job->start + gs_resource_estimate(resource, job), now);
    const double work = resource_planned_work(resource, job);
    const double spared = resource_work(resource, job, job->task.length) - work;
    const double left = MAX(resource_expected_work_left(resource, job) - spared, 0);
    const double margin = work * (resource->machines.slowest - slowdown(job));
    return now + (left * slowdown(job) + margin) / resource->pace;
}

static bool may_use(const GsJob *job, PeSpan span) {
    return allocation_overlaps(job->allocation, span);
}

static void list_pes(const GsResource *resource, const GsJob *job, GArray *ranges) {
    allocation_list_ranges(job->allocation, &resource->machines, ranges);
}

static double load(const GsResource *resource, const Machine *machine) {
    const PeSpan span = machine->span;
    const int idle = pe_pool_count(&resource->machines.pool, span.first_rank, span.pes, G_MAXINT);
    return (double)(span.pes - machine->unusable - idle) / span.pes;
}

static void strike(GsResource *resource, const Machine *machine, GPtrArray *victims) {
    for (GsJob *job = resource->running.first; job; job = job->next)
        if (may_use(job, machine->span))
            g_ptr_array_add(victims, job);
}

static bool drain(GsResource *resource, Machine *machine) {
    machines_drain(&resource->machines, machine);
    packing_note_machines(resource);
    return true;
}

static const Occupancy space_sharing = {false,    slowdown, expected_end, may_use,
                                        list_pes, load,     strike,       drain};

const Engine exclusive_engine = {start, work_left, remove_job, adjust, clear, &space_sharing};
