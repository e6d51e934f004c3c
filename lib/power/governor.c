/* The say that power has in a job's start: whether, on which machines, when and how fast. */
#include "lib/cluster/packing.h"
#include "lib/power/supply.h"

#include <gridspan/queueing.h>
#include <gridspan/reservation.h>

/* The machines that a job would get now; NULL on a time-shared resource. */
static const Booking *foresee_machines(const GsResource *resource, const GsJob *job) {
    Supply *supply = resource->supply;
    if (supply->is_shared)
        return NULL;
    if (resource->packing)
        return &resource->packing->chosen;
    supply->trial.word_count = 0;
    sleep_place(resource, job->task.pes, &supply->trial);
    allocation_vacate(&supply->trial, &supply->resource->machines);
    draw_list_holdings(resource, &supply->trial);
    return &supply->trial.booking;
}

static double ready_time(const Supply *supply, const Booking *booking) {
    double ready = gs_resource_now(supply->resource);
    for (int i = 0; supply->governor.is_asleep && i < booking->count; i++) {
        const double time = sleep_ready_time(&supply->units[booking->holdings[i].machine]);
        ready = MAX(ready, time);
    }
    return ready;
}

static bool follows_promised_job(GsResource *resource, const GsJob *job) {
    const GsPlace *place = gs_resource_place(resource, job);
    if (!place)
        return job != resource->queue.jobs.first;
    GHashTableIter promises;
    g_hash_table_iter_init(&promises, resource->packing->promises);
    for (void *other; g_hash_table_iter_next(&promises, &other, NULL);)
        if (other != job && gs_place_precedes(gs_resource_place(resource, other), place))
            return true;
    return false;
}

/* Promises may push a job onto hungrier machines. With nothing running, it and the promised jobs
 * would wait for each other, so it may take their machines. It leaves those of an earlier job that
 * may be waiting for a reservation. */
static bool fits_despite_promises(GsResource *resource, const GsJob *job) {
    const Packing *packing = resource->packing;
    return packing && !resource->running.first && !packing->chosen_in &&
           g_hash_table_size(packing->promises) > 0 &&
           !(gs_resource_has_reservations(resource) && follows_promised_job(resource, job)) &&
           packing_find_first(resource, job, INFINITY) != NO_ROOM &&
           cap_allows_job(resource->supply, job, &packing->chosen);
}

static bool caps(const GsResource *resource, const GsJob *job) {
    Supply *supply = resource->supply;
    if (supply->cap == INFINITY || cap_allows_job(supply, job, foresee_machines(resource, job)) ||
        fits_despite_promises(supply->resource, job))
        return false;
    supply->has_refused = true;
    cap_examine(supply, job, true);
    return true;
}

/* Has a running job count as gone for a sign of -1, and as back for 1. */
static void suppose_held(Supply *supply, const Allocation *allocation, int sign) {
    GsResource *resource = supply->resource;
    if (allocation->work == 0)
        return;
    for (int i = 0; i < allocation->booking.count; i++) {
        const GsHolding *holding = &allocation->booking.holdings[i];
        Unit *unit = &supply->units[holding->machine];
        unit->held = use_add(unit->held, holding_use(holding), sign);
        draw_update_ceiling(unit);
    }
    for (int i = 0; i < allocation->word_count; i++)
        (sign < 0 ? pe_pool_give : pe_pool_remove)(&resource->machines.pool, allocation->words[i]);
}

static bool caps_without(const GsResource *resource, const GsJob *job, const GPtrArray *gone) {
    Supply *supply = resource->supply;
    if (supply->cap == INFINITY)
        return false;
    for (guint i = 0; i < gone->len; i++)
        suppose_held(supply, ((const GsJob *)gone->pdata[i])->allocation, -1);
    const bool is_refused = !cap_allows_job(supply, job, foresee_machines(resource, job));
    for (guint i = 0; i < gone->len; i++)
        suppose_held(supply, ((const GsJob *)gone->pdata[i])->allocation, 1);
    supply->has_refused |= is_refused;
    return is_refused;
}

/* The wait for its machines must not push a job into a reservation. */
static bool spares_reservations(const GsResource *resource, const GsJob *job) {
    if (!resource->admission || !resource->admission->unreserved(resource))
        return true;
    const Booking *booking = foresee_machines(resource, job);
    const double lead = ready_time(resource->supply, booking) - gs_resource_now(resource);
    return gs_resource_has_room(resource, booking->pes,
                                lead + resource_declared_time(resource, job));
}

static bool admits(const GsResource *resource, const GsJob *job) {
    const Supply *supply = resource->supply;
    if (caps(resource, job))
        return false;
    return !supply->governor.is_asleep ||
           (!supply->is_shared && spares_reservations(resource, job));
}

static void hold_units(Supply *supply, const Allocation *allocation, int sign) {
    for (int i = 0; allocation->work > 0 && i < allocation->booking.count; i++) {
        const GsHolding *holding = &allocation->booking.holdings[i];
        Unit *unit = &supply->units[holding->machine];
        unit->held = use_add(unit->held, holding_use(holding), sign);
        if (sign > 0)
            sleep_wake(unit);
        sleep_watch(unit);
        if (supply->cap < INFINITY)
            draw_update(unit);
    }
}

static void begin_job(GsSim *sim G_GNUC_UNUSED, void *data) {
    const Allocation *allocation = data;
    draw_count_job(allocation->resource->supply, allocation->job, 1);
}

static void alert_policy(GsSim *sim G_GNUC_UNUSED, void *resource) {
    resource_alert_policy(resource);
}

/* A job that takes no time wakes no machine. */
static void prepare(GsResource *resource, Allocation *allocation) {
    Supply *supply = resource->supply;
    GsSim *sim = supply_sim(supply);
    if (allocation->work == 0)
        return;
    draw_list_holdings(resource, allocation);
    allocation->boost = speed_boost(supply, allocation);
    const double now = gs_sim_now(sim), ready = ready_time(supply, &allocation->booking);
    hold_units(supply, allocation, 1);
    if (ready == now)
        return;
    allocation->job->start = ready;
    allocation->booted = gs_sim_schedule(sim, ready, GS_PRIORITY_NORMAL, begin_job, allocation);
    /* A policy that plans ahead has counted on an earlier end. */
    if (resource->policy_type->changed && !gs_sim_is_pending(sim, supply->alert))
        supply->alert = gs_sim_schedule(sim, now, GS_PRIORITY_LATE, alert_policy, resource);
}

void governor_release(Supply *supply, const GsJob *job) {
    hold_units(supply, job->allocation, -1);
}

static void queue_changed(GsResource *resource, const Change *change G_GNUC_UNUSED) {
    if (resource->governor && resource->supply->is_shared)
        sleep_watch_shared(resource->supply);
}

static void job_queued(GsResource *resource, const Change *change) {
    if (!resource->governor)
        return;
    queue_changed(resource, change);
    cap_examine(resource->supply, change->job, false);
}

void governor_install(Supply *supply) {
    static const Listener listener = {
        {[ON_JOB_QUEUED] = job_queued, [ON_JOB_WITHDRAWN] = queue_changed}};
    GsResource *resource = supply->resource;
    if (resource->governor)
        return;
    supply->governor = (Governor){admits, caps, caps_without, sleep_place, prepare, NULL, false};
    resource->governor = &supply->governor;
    resource_note_conditions(resource);
    listeners_add(&resource->platform->listeners, &listener);
    draw_choose_method(supply);
    for (Unit *unit = supply->units; unit < supply->units + resource->machines.count; unit++)
        unit->held = unit->busy;
}
