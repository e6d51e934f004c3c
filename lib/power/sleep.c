/* Machines that switch off and boot again. A sleeping machine counts as free, so no policy or
 * broker needs to know of it. */
#include "lib/cluster/packing.h"
#include "lib/power/supply.h"

static void mark_pes(Supply *supply, const Unit *unit, GsPowerState state) {
    const PeSpan span = supply->resource->machines.all[unit_number(unit)].span;
    for (int word = span.first_rank / 64; word <= (span.first_rank + span.pes - 1) / 64; word++) {
        const uint64_t bits = pe_span(span.first_rank, span.pes, word).bits;
        supply->pes_in_state[unit->state][word] &= ~bits;
        supply->pes_in_state[state][word] |= bits;
    }
}

static void set_state(Unit *unit, GsPowerState state) {
    Supply *supply = unit->supply;
    mark_pes(supply, unit, state);
    supply->in_state[unit->state]--;
    supply->in_state[state]++;
    unit->state = state;
    supply->is_asleep[unit_number(unit)] = state != GS_POWER_ON;
    supply->governor.is_asleep =
        supply->in_state[GS_POWER_ON] < supply->resource->machines.count ? supply->is_asleep : NULL;
    supply->governor.alters_times = true;
    if (supply->resource->packing) /* which prefers machines that are awake */
        supply->resource->packing->chosen_for = NULL;
    draw_update(unit);
}

static void leave_line(Unit *unit) {
    if (unit->line)
        g_queue_unlink(&g_steal_pointer(&unit->line)->units, &unit->link);
}

static void serve_line(GsSim *sim, void *data);

/* Sleep comes last in its instant, so that a job of that very instant finds the machine on. */
static void await_first(Line *line) {
    GsSim *sim = supply_sim(line->supply);
    if (line->units.head && !gs_sim_is_pending(sim, line->event))
        line->event = gs_sim_schedule(
            sim, ((const Unit *)line->units.head->data)->due,
            line == &line->supply->idle ? GS_PRIORITY_LAST : GS_PRIORITY_FIRST, serve_line, line);
}

static void join_line(Unit *unit, Line *line, double time) {
    leave_line(unit);
    unit->line = line;
    unit->link.data = unit;
    unit->due = gs_resource_now(unit->supply->resource) + time;
    line->supply = unit->supply;
    g_queue_push_tail_link(&line->units, &unit->link);
    if (line->units.length == 1)
        await_first(line);
}

static void boot(Unit *unit) {
    PowerMeter *meter = unit->supply->meter;
    gs_count(&meter->boots, meter->grid, 1);
    unit->is_wanted = false;
    join_line(unit, &gear_model(unit->gear)->booting, unit->gear->spec->boot.time);
    set_state(unit, GS_POWER_BOOTING);
}

static void move_on(Unit *unit) {
    leave_line(unit);
    if (unit->state == GS_POWER_ON) {
        sleep_shut_down(unit);
    } else if (unit->is_wanted) {
        boot(unit);
    } else {
        set_state(unit, unit->state == GS_POWER_BOOTING ? GS_POWER_ON : GS_POWER_OFF);
        sleep_watch(unit);
    }
}

/* The machine for which the event was meant may have left. */
static void serve_line(GsSim *sim, void *data) {
    Line *line = data;
    Supply *supply = line->supply;
    for (Unit *unit;
         (unit = g_queue_peek_head(&line->units)) && !gs_time_before(gs_sim_now(sim), unit->due);)
        move_on(unit);
    await_first(line);
    draw_publish(supply);
    if (supply->is_shared)
        sleep_watch_shared(supply);
    if (line != &supply->idle && (supply->is_shared || supply->has_refused))
        cap_retry_jobs(supply);
}

double sleep_ready_time(const Unit *unit) {
    const double now = gs_resource_now(unit->supply->resource);
    if (unit->state < GS_POWER_OFF)
        return unit->state == GS_POWER_ON ? now : unit->due;
    return (unit->state == GS_POWER_OFF ? now : unit->due) + unit->gear->spec->boot.time;
}

void sleep_wake(Unit *unit) {
    if (unit->state == GS_POWER_OFF) {
        boot(unit);
    } else if (unit->state == GS_POWER_SHUTTING_DOWN) {
        unit->is_wanted = true;
        draw_update(unit);
    }
}

void sleep_shut_down(Unit *unit) {
    if (unit->state != GS_POWER_ON || !unit_is_rated(unit))
        return;
    join_line(unit, &gear_model(unit->gear)->shutting_down, unit->gear->spec->shutdown.time);
    set_state(unit, GS_POWER_SHUTTING_DOWN);
}

void sleep_watch(Unit *unit) {
    Supply *supply = unit->supply;
    if (unit->state != GS_POWER_ON || supply->is_shared)
        return;
    if (unit->held.pes > 0)
        leave_line(unit);
    else if (supply->idle_time < INFINITY && !unit->line)
        join_line(unit, &supply->idle, supply->idle_time);
}

static void fall_asleep_together(GsSim *sim G_GNUC_UNUSED, void *data) {
    Supply *supply = data;
    for (int number = 0; number < supply->resource->machines.count; number++)
        sleep_shut_down(&supply->units[number]);
    draw_publish(supply);
}

void sleep_watch_shared(Supply *supply) {
    const GsResource *resource = supply->resource;
    const bool has_jobs = supply_has_jobs(supply), is_on = !supply->governor.is_asleep;
    GsSim *sim = supply_sim(supply);
    if (!is_on || has_jobs)
        gs_sim_cancel(sim, supply->bedtime);
    else if (supply->idle_time < INFINITY && !gs_sim_is_pending(sim, supply->bedtime))
        supply->bedtime = gs_sim_schedule(sim, gs_sim_now(sim) + supply->idle_time,
                                          GS_PRIORITY_LAST, fall_asleep_together, supply);
    supply->is_waking &= !is_on;
    if (is_on || !has_jobs || supply->is_waking)
        return;
    supply->is_waking = true;
    for (int number = 0; number < resource->machines.count; number++)
        sleep_wake(&supply->units[number]);
    draw_publish(supply);
}

void sleep_place(const GsResource *resource, int pes, Allocation *allocation) {
    const Supply *supply = resource->supply;
    Machines *machines = &supply->resource->machines;
    if (!supply->governor.is_asleep) {
        place_fastest_first(machines, pes, allocation);
        return;
    }
    const int first = pe_pool_first_word(&machines->pool);
    int last = first;
    for (int state = 0; state < POWER_STATES && pes > 0; state++) {
        for (int word = first; supply->in_state[state] > 0 && word < supply->words && pes > 0;
             word++) {
            const PeWord among = {supply->pes_in_state[state][word], word};
            if (!(among.bits & machines->pool.free[word]))
                continue;
            supply->taken[word] |= pe_pool_take_from(&machines->pool, among, &pes).bits;
            last = MAX(last, word);
        }
    }
    for (int word = first; word <= last; word++) {
        if (supply->taken[word])
            allocation_append(allocation, (PeWord){supply->taken[word], word});
        supply->taken[word] = 0;
    }
}
