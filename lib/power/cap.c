/* A power cap. It is kept by never letting the sum of the machines' ceilings pass it. */
#include "lib/power/supply.h"
#include "lib/reservation/reservation.h"

/* The most that a busy PE adds at that load or a higher one. It is so at a corner of the curve. */
static double most_for_pe(const Gear *gear, double load) {
    const GsSpeedState *state = gear->state;
    const int steps = state->by_load ? state->load_count - 1 : 1;
    double most = 0;
    for (int step = (int)(load * steps); step <= steps; step++) {
        const double corner = fmax((double)step / steps, load);
        most = fmax(most, (gs_speed_state_power(state, corner) - state->idle) / corner);
    }
    return most / gear->fewest_pes;
}

/* Failures crowd the threads onto the machines that are left, which may be the hungriest. */
static double most_for_thread(const Supply *supply, double load) {
    double most = 0;
    for (guint i = 0; i < supply->models->len; i++) {
        const Model *model = supply->models->pdata[i];
        for (const Gear *gear = model->gears; gear < model->gears + model->spec.state_count; gear++)
            if (gear->machines > 0)
                most = fmax(most, most_for_pe(gear, load));
    }
    return most;
}

double cap_shared_power(const Supply *supply, int64_t threads) {
    const int pes = gs_resource_describe(supply->resource)->pes;
    const double load = (double)MIN(threads, pes) / pes;
    /* Unless one can fail, no machine boots or shuts down beside a job. */
    if (threads == 0 || !supply->meter->grid->accounting.may_fail)
        return fmax(supply->ceiling, supply->awake + draw_above_idle(supply, load, true));
    return supply->ceiling +
           fmin((double)threads * most_for_thread(supply, load), draw_above_idle(supply, 1, true));
}

bool cap_is_kept(const Supply *supply) {
    return supply->cap == INFINITY ||
           cap_allows(supply, supply->is_shared
                                  ? cap_shared_power(supply, supply->resource->threads)
                                  : supply->ceiling);
}

bool cap_allows_unit(const Unit *unit, const Unit *changed) {
    return cap_allows(unit->supply, unit->supply->ceiling - unit->ceiling + unit_ceiling(changed));
}

bool cap_allows_job(const Supply *supply, const GsJob *job, const Booking *booking) {
    if (!booking)
        return cap_allows(supply,
                          cap_shared_power(supply, supply->resource->threads + job->task.pes));
    double ceiling = supply->ceiling;
    for (int i = 0; i < booking->count; i++) {
        Unit unit = supply->units[booking->holdings[i].machine];
        unit.held = use_add(unit.held, holding_use(&booking->holdings[i]), 1);
        unit.is_wanted = true;
        ceiling += unit_ceiling(&unit) - unit.ceiling;
    }
    return cap_allows(supply, ceiling);
}

bool cap_set(Supply *supply, double cap, GError **error) {
    supply->cap = cap;
    supply->floor = 0;
    for (Unit *unit = supply->units; unit < supply->units + supply->resource->machines.count;
         unit++) {
        draw_update(unit);
        supply->floor += unit_floor(unit);
    }
    return cap_is_kept(supply) ||
           gs_input_error(error,
                          "the power cap is %.10g W, but the machines may draw %.10g W with no job",
                          cap, supply->ceiling);
}

void cap_retry_jobs(const Supply *supply) {
    if (supply->resource->agenda)
        agenda_request_starts(supply->resource->agenda);
    resource_ask_policy(supply->resource);
}
