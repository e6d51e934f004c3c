/* Makes a forecast afresh, by replaying the jobs that a resource holds. */
#include "lib/forecast/forecasting.h"

/* Empties the forecast but for the machines that are down. */
static void clear_forecast(const GsResource *resource, GsForecast *forecast) {
    forecast_clear(forecast);
    if (resource->machines.usable_pes == gs_resource_describe(resource)->pes)
        return;
    for (int number = 0; number < resource->machines.count; number++) {
        const Machine *machine = &resource->machines.all[number];
        if (machine->unusable > 0)
            forecast_occupy(forecast, machine->group, machine->unusable, 0, INFINITY);
        if (resource->equipment && machine->unusable == machine->span.pes) {
            const Footprint footprint = equipment_machine_footprint(resource->equipment, number);
            forecast_occupy_pools(forecast, &footprint, 0, INFINITY);
        }
    }
}

/* The same jobs in both forms; the profile is NULL unless a scheduler looks for gaps. */
struct Replay {
    const GsResource *resource;
    GsForecast *forecast;
    GsProfile *profile;
};

/* Returns its start. */
G_GNUC_NO_INLINE static double take_gap(const Replay *replay, const GsJob *job, double from,
                                        double time) {
    const GsResource *resource = replay->resource;
    const double start = gs_profile_earliest(replay->profile, from, time, job->task.pes);
    const double length =
        resource->machines.group_count == 1
            ? time
            : plan_gap_length(resource->platform->plan, &job->task, resource->number, start);
    gs_profile_take(replay->profile, start, start + length, job->task.pes);
    return start;
}

/* Returns the job's start in the profile. */
static double replay_job(const Replay *replay, const GsJob *job, double release, double work) {
    const GsResource *resource = replay->resource;
    job_prefetch(job->next);
    const double time = work * (1 / resource->pace);
    double start = release;
    const Target *target = resource_target(resource);
    if (job->task.pes > target->usable_pes || !target_holds(target, &job->task))
        return start;
    for (int member = 0; member < job_members(job); member++) {
        if (replay->profile)
            start = take_gap(replay, job, start, time);
        target_place(target, replay->forecast, &job->task,
                     job->state == GS_JOB_STAGING ? gs_resource_now(resource) : release, release,
                     time);
    }
    return start;
}

/* Puts the running jobs in the forecast, and any machines that are down. If that will soon be
 * wanted again, it keeps a copy that each start and end updates. */
static void forecast_allocations(const GsResource *resource, GsForecast *forecast,
                                 bool is_frequent) {
    if (resource->forecasting->running) {
        gs_forecast_restore(forecast, resource->forecasting->running);
        return;
    }
    clear_forecast(resource, forecast);
    for (const GsJob *job = resource->running.first; job; job = job->next)
        forecast_add_job(forecast, job, resource_expected_work_left(resource, job));
    /* Where jobs may be slowed by the kind of machine, only their progress tells when they end. */
    if (is_frequent && !resource->platform->preferences)
        resource->forecasting->running = gs_forecast_copy(forecast);
}

static void replay_allocations(const Replay *replay, bool is_frequent) {
    const GsResource *resource = replay->resource;
    forecast_allocations(resource, replay->forecast, is_frequent);
    if (!replay->profile && !resource_target(resource)->reserved)
        return;
    for (const GsJob *job = resource->running.first; job; job = job->next) {
        if (!job_is_in_plan(resource, job))
            forecast_remove_job(replay->forecast, job);
        else if (replay->profile)
            gs_profile_take(replay->profile, gs_resource_now(resource),
                            job->allocation->expected_end, resource_held_pes(resource, job));
    }
}

/* Jobs that share PEs are forecast as if they took turns: the same work, in another order. */
static void replay_in_turns(const Replay *replay, bool is_frequent G_GNUC_UNUSED) {
    const GsResource *resource = replay->resource;
    clear_forecast(resource, replay->forecast);
    for (const GsJob *job = resource->running.first; job; job = job->next)
        replay_job(replay, job, gs_resource_now(resource),
                   resource_expected_work_left(resource, job));
}

RunningReplay forecast_running_replay(const GsResource *resource) {
    return resource->engine == &exclusive_engine ? replay_allocations : replay_in_turns;
}

/* The queue and then the jobs on their way, as far as `until`, which may be NULL. */
GS_HOT_PATH static void replay_waiting(const Replay *replay, const GsJob *until) {
    const GsResource *resource = replay->resource;
    const double now = gs_resource_now(resource);
    double turn = now;
    for (const GsJob *job = resource->queue.jobs.first; job; job = job->next) {
        if (job == until)
            return;
        turn = replay_job(replay, job, turn, job_expected_work(resource, job));
    }
    if (replay->profile) /* no job overtakes the queue, so the gaps among it are of no use */
        gs_profile_take(replay->profile, now, turn, resource->machines.usable_pes);
    for (const GsJob *job = resource->incoming.first; job && job != until; job = job->next)
        if (job_detail(job)->expected_arrival < UNREACHABLE_DELAY && job_is_in_plan(resource, job))
            replay_job(replay, job, fmax(job_detail(job)->expected_arrival, now),
                       job_expected_work(resource, job));
}

G_GNUC_NO_INLINE void forecast_rebuild(GsResource *resource, bool is_frequent) {
    GsPlan *plan = resource->platform->plan;
    const double now = gs_resource_now(resource);
    const Target *target = resource_target(resource);
    Replay replay = {resource, target->forecast, NULL};
    if (plan->profiles) {
        replay.profile = target->reserved ? gs_profile_copy(target->reserved->open)
                                          : gs_profile_new(resource->machines.usable_pes);
        plan_replace_profile(plan, resource->number, replay.profile);
    }
    resource->forecasting->replay_running(&replay, is_frequent);
    replay_waiting(&replay, NULL);
    plan->ready[resource->number] = resource->present ? target_ready(target, now) : INFINITY;
}

double forecast_replay_to_end_of(const GsResource *resource, const GsJob *job) {
    const Target *target = resource_target(resource);
    g_autoptr(GsForecast) forecast = gs_forecast_copy(target->forecast);
    const Replay replay = {resource, forecast, NULL};
    resource->forecasting->replay_running(&replay, false);
    replay_waiting(&replay, job);
    const double now = gs_resource_now(resource);
    const double release =
        job->state == GS_JOB_STAGING ? fmax(job_detail(job)->expected_arrival, now) : now;
    return target_place(target, forecast, &job->task, now, release,
                        job_expected_work(resource, job) * (1 / resource->pace));
}
