/* Jobs that could never start under a power cap are rejected, so that they hold up no others. */
#include "lib/cluster/packing.h"
#include "lib/power/supply.h"
#include "lib/reservation/reservation.h"

/* In its most frugal speed state. */
static double least_power(const Unit *unit, Use use) {
    const GsPowerSpec *spec = unit->gear->spec;
    double least = INFINITY;
    for (const GsSpeedState *state = spec->states; state < spec->states + spec->state_count;
         state++)
        least =
            MIN(least, use.pes > 0 ? gs_speed_state_power(state, (double)use.pes / unit->whole.pes)
                                   : state->idle);
    return least + unit_gpu_power(unit, use.gpus);
}

double unit_floor(const Unit *unit) {
    const Supply *supply = unit->supply;
    const double idle = unit->is_written_off ? unit->gear->spec->off : least_power(unit, (Use){0});
    return supply->idle_time < INFINITY ? MIN(idle, unit->gear->spec->off) : idle;
}

/* Whether its ceiling has fallen as far as it will. */
static bool is_at_rest(const Supply *supply) {
    const Model *unrated = supply->models->pdata[0];
    const bool will_sleep = supply->idle_time < INFINITY && !supply->is_shared &&
                            supply->in_state[GS_POWER_ON] > unrated->gears->machines;
    return !supply->resource->running.first && !will_sleep &&
           supply->in_state[GS_POWER_BOOTING] + supply->in_state[GS_POWER_SHUTTING_DOWN] == 0;
}

/* The machines that a job would get on the empty resource. NULL if they would not hold it. */
static const Booking *usual_machines(Supply *supply, const GsJob *job, bool asks_placement) {
    const GsResource *resource = supply->resource;
    Booking *booking = &supply->trial.booking;
    if (resource->packing)
        return packing_find_when_empty(resource, job, asks_placement, booking) ? booking : NULL;
    booking_empty(booking);
    int left = job->task.pes;
    for (int rank = 0; left > 0 && rank < resource->machines.count; rank++) {
        const int number = resource->machines.by_rank[rank];
        const Machine *machine = &resource->machines.all[number];
        const int pes = machine->is_written_off ? 0 : MIN(left, machine->span.pes);
        if (pes > 0)
            booking_append(booking, (GsHolding){.machine = number, .pes = pes});
        left -= pes;
    }
    return left == 0 ? booking : NULL;
}

static bool exceeds_cap_alone(const Supply *supply, const Booking *booking) {
    double watts = supply->floor;
    for (int i = 0; booking && i < booking->count; i++) {
        const Unit *unit = &supply->units[booking->holdings[i].machine];
        watts += least_power(unit, holding_use(&booking->holdings[i])) - unit_floor(unit);
    }
    return !cap_allows(supply, watts);
}

static bool has_speed_states(const Supply *supply) {
    for (guint i = 0; i < supply->models->len; i++)
        if (((const Model *)supply->models->pdata[i])->spec.state_count > 1)
            return true;
    return false;
}

/* Even on the empty resource, at any speed. A placement may draw random numbers, so it is asked
 * only where first fit has failed. */
static bool is_too_hungry(Supply *supply, const GsJob *job) {
    if (supply->is_shared)
        return !has_speed_states(supply) &&
               !cap_allows(supply, cap_shared_power(supply, job->task.pes));
    return exceeds_cap_alone(supply, usual_machines(supply, job, false)) &&
           exceeds_cap_alone(supply, usual_machines(supply, job, true));
}

/* Whether a passing outage or a reservation keeps a job from machines on which it would fit. */
static bool is_diverted(Supply *supply, const GsJob *job) {
    const GsResource *resource = supply->resource;
    bool is_passing = resource->packing && gs_resource_has_reservations(resource);
    for (const Machine *machine = resource->machines.all;
         machine < resource->machines.all + resource->machines.count; machine++)
        is_passing |= machine_state(machine) != MACHINE_UP && !machine->is_written_off;
    const Booking *usual =
        is_passing && !supply->is_shared ? usual_machines(supply, job, true) : NULL;
    return usual && cap_allows_job(supply, job, usual);
}

static bool has_waited_in_vain(Supply *supply, const GsJob *job) {
    return is_at_rest(supply) && !is_diverted(supply, job);
}

static bool is_hopeless(Supply *supply, const GsJob *job) {
    return is_too_hungry(supply, job) ||
           (has_waited_in_vain(supply, job) && gs_resource_lacks_power(supply->resource, job));
}

/* In the queue, or among the jobs that wait in a reservation. NULL if there is none. */
static GsJob *find_hopeless(Supply *supply) {
    const GsResource *resource = supply->resource;
    for (GsJob *job = resource->queue.jobs.last; job; job = job->previous)
        if (is_hopeless(supply, job))
            return job;
    for (const GList *active = resource->agenda ? resource->agenda->active.head : NULL; active;
         active = active->next) {
        const GsReservation *reservation = active->data;
        for (const GList *link = reservation->waiting.head; link; link = link->next)
            if (is_hopeless(supply, ((const Claim *)link->data)->job))
                return ((const Claim *)link->data)->job;
    }
    return NULL;
}

/* A broker that hears of a rejection may take other jobs away, so each search starts afresh. */
static void purge(GsSim *sim G_GNUC_UNUSED, void *data) {
    Supply *supply = data;
    for (GsJob *job; (job = find_hopeless(supply));)
        gs_resource_reject(supply->resource, job, "it needs more power than the cap allows");
}

void cap_examine(Supply *supply, const GsJob *job, bool is_refused) {
    GsSim *sim = supply_sim(supply);
    if (supply->cap < INFINITY &&
        (is_too_hungry(supply, job) || (is_refused && has_waited_in_vain(supply, job))) &&
        !gs_sim_is_pending(sim, supply->purge))
        supply->purge = gs_sim_schedule(sim, gs_sim_now(sim), GS_PRIORITY_LAST, purge, supply);
}
