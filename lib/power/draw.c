/* What a resource draws, and what each job is charged.
 *
 * A job pays its PEs' part of their machine's idle power. The rest of the machine's power is split
 * evenly among the busy PEs. */
#include "lib/power/supply.h"

static inline double toll_read(const Toll *toll, double now) {
    return toll->joules + toll->watts * (now - toll->since);
}

/* It starts again from 0 whenever nobody pays it, which keeps the differences precise. */
static inline void toll_set(Toll *toll, double now, double watts, int64_t payers) {
    *toll = payers > 0 ? (Toll){toll_read(toll, now), watts / (double)payers, now}
                       : (Toll){.since = now};
}

G_GNUC_NO_INLINE static void fill_curve(const Unit *unit, int pes) {
    const GsSpeedState *state = unit->gear->state;
    const double total = gs_speed_state_power(state, (double)pes / unit->whole.pes);
    const double of_idle_pes = state->idle * (unit->whole.pes - pes) / unit->whole.pes;
    unit->curve[pes] = (Draw){total, pes > 0 ? MAX(total - of_idle_pes, 0) : 0};
}

/* Of a machine that is on, without its GPUs. */
static inline Draw pe_draw(const Unit *unit, int pes) {
    if (G_UNLIKELY(unit->curve[pes].total == 0))
        fill_curve(unit, pes);
    return unit->curve[pes];
}

static Draw gpu_draw(const Unit *unit, int gpus) {
    const GsPowerSpec *spec = unit->gear->spec;
    const double busy = gpus * spec->gpu_busy / GS_WHOLE_GPU;
    return (Draw){busy + (unit->whole.gpus - gpus) * spec->gpu_idle / GS_WHOLE_GPU, busy};
}

double unit_gpu_power(const Unit *unit, int gpus) {
    return gpu_draw(unit, gpus).total;
}

static double unit_power(const Unit *unit, Use use) {
    return pe_draw(unit, use.pes).total + unit_gpu_power(unit, use.gpus);
}

static double peak_of(GsTransition transition) {
    return transition.time > 0 ? transition.power : 0;
}

/* A machine that is down may be back at any time unless it is written off, and a time-shared one
 * may wake at any. */
double unit_ceiling(const Unit *unit) {
    const GsPowerSpec *spec = unit->gear->spec;
    const Supply *supply = unit->supply;
    if (unit->is_written_off)
        return spec->off;
    const bool sleeps = supply->idle_time < INFINITY, is_off = unit->state >= GS_POWER_OFF;
    const bool will_be_on = !is_off || unit->is_wanted || supply->is_shared;
    double most = will_be_on ? unit_power(unit, unit->held) : spec->off;
    if (will_be_on && unit->held.pes > 0) /* epsilon may lie below idle */
        most = MAX(most, unit_power(unit, (Use){0, unit->held.gpus}));
    if (will_be_on && (unit->state != GS_POWER_ON || (sleeps && supply->is_shared)))
        most = MAX(most, peak_of(spec->boot));
    if (unit->state == GS_POWER_SHUTTING_DOWN || (will_be_on && sleeps))
        most = MAX(most, peak_of(spec->shutdown));
    return most;
}

static void set_working(Unit *unit, bool is_working) {
    if (is_working == unit->is_working)
        return;
    const int sign = is_working ? 1 : -1;
    const GsSpeedState *state = unit->gear->state;
    Supply *supply = unit->supply;
    unit->is_working = is_working;
    unit->gear->working += sign;
    supply->working.pes += sign * unit->whole.pes;
    supply->working.idle += sign * state->idle;
    supply->working.slope += sign * (state->busy - state->idle);
    supply->working.curved += sign * !unit_is_linear(unit);
}

static double power_out_of_work(const Unit *unit) {
    const GsPowerSpec *spec = unit->gear->spec;
    if (unit->is_down || unit->state == GS_POWER_OFF)
        return spec->off;
    return unit->state == GS_POWER_BOOTING ? spec->boot.power : spec->shutdown.power;
}

static inline void follow_use(Supply *supply, Unit *unit) {
    Draw draw =
        unit->is_working ? pe_draw(unit, unit->busy.pes) : (Draw){power_out_of_work(unit), 0};
    if (supply->meter->grid->observed)
        toll_set(&unit->toll, gs_resource_now(supply->resource), draw.jobs, unit->busy.pes);
    if (unit->whole.gpus > 0 && unit->is_working) {
        const Draw gpus = gpu_draw(unit, unit->busy.gpus);
        draw = (Draw){draw.total + gpus.total, draw.jobs + gpus.jobs};
    }
    supply->of_units.total += draw.total - unit->draw.total;
    supply->of_units.jobs += draw.jobs - unit->draw.jobs;
    unit->draw = draw;
}

void draw_update_ceiling(Unit *unit) {
    const double ceiling = unit_ceiling(unit);
    unit->supply->ceiling += ceiling - unit->ceiling;
    unit->ceiling = ceiling;
    const double awake = unit->supply->is_shared ? unit_power(unit, unit->held) : 0;
    unit->supply->awake += awake - unit->awake;
    unit->awake = awake;
}

void draw_update(Unit *unit) {
    Supply *supply = unit->supply;
    set_working(unit, unit->state == GS_POWER_ON && !unit->is_down);
    follow_use(supply, unit);
    if (supply->cap < INFINITY)
        draw_update_ceiling(unit);
}

void draw_set_gear(Unit *unit, Gear *gear) {
    if (unit->gear) {
        set_working(unit, false);
        unit->gear->machines--;
    }
    unit->gear = gear;
    gear->fewest_pes = MIN(gear->fewest_pes, unit->whole.pes);
    unit->curve = gear_curve(gear, unit->whole.pes);
    gear->machines++;
    draw_update(unit);
}

double draw_above_idle(const Supply *supply, double load, bool of_all) {
    double watts = 0;
    for (guint i = 0; i < supply->models->len; i++) {
        const Model *model = supply->models->pdata[i];
        for (const Gear *gear = model->gears; gear < model->gears + model->spec.state_count; gear++)
            if (gear->machines > 0)
                watts += (of_all ? gear->machines : gear->working) *
                         (gs_speed_state_power(gear->state, load) - gear->state->idle);
    }
    return watts;
}

static inline Draw pooled_draw(const Supply *supply) {
    const int pes = supply->working.pes;
    if (pes == 0)
        return (Draw){supply->of_units.total, 0};
    const double load = (double)MIN(supply->resource->threads, pes) / pes;
    const double added = supply->working.curved == 0 ? load * supply->working.slope
                                                     : draw_above_idle(supply, load, false);
    return (Draw){supply->of_units.total + added, MAX(load * supply->working.idle + added, 0)};
}

void draw_publish(Supply *supply) {
    GsResource *resource = supply->resource;
    PowerMeter *meter = supply->meter;
    const double now = gs_resource_now(resource);
    Draw draw = supply->is_pooled ? pooled_draw(supply) : supply->of_units;
    /* Of a resource that has left, only its last jobs still count. */
    if (!resource->present)
        draw.total = draw.jobs;
    if (now > meter->since)
        meter_catch_up(meter, now);
    meter->draw.total += draw.total - supply->draw.total;
    meter->draw.jobs += draw.jobs - supply->draw.jobs;
    supply->energy += supply->draw.total * (now - supply->since);
    supply->since = now;
    supply->draw = draw;
    if (meter->grid->observed)
        toll_set(&supply->working.toll, now, draw.jobs, resource->threads);
    if (meter->grid->accounting.wants_figures || now == 0)
        meter_record(meter);
    resource_tell(resource, ON_POWER_CHANGED, &(Change){0});
}

/* One that takes no time has left its PEs already. */
static int count_holdings(const GsJob *job) {
    return job->allocation->work > 0 ? job->allocation->booking.count : 0;
}

/* Takes the tolls' readings off the job's energy as it begins, and adds them as it ends. Only an
 * observer ever sees the sum. */
static void charge(const Supply *supply, GsJob *job, int sign) {
    const GsResource *resource = supply->resource;
    const double now = gs_resource_now(resource);
    double reading = 0;
    if (supply->is_pooled)
        reading = resource_held_pes(resource, job) * toll_read(&supply->working.toll, now);
    for (int i = 0; !supply->is_pooled && i < count_holdings(job); i++) {
        const GsHolding *holding = &job->allocation->booking.holdings[i];
        const Unit *unit = &supply->units[holding->machine];
        const Use use = holding_use(holding);
        reading += use.pes * toll_read(&unit->toll, now) +
                   use.gpus * unit->gear->spec->gpu_busy / GS_WHOLE_GPU * (now - job->start);
    }
    job_ensure_detail(job)->energy -= sign * reading;
}

GS_HOT_PATH static void occupy_units(Supply *supply, const GsJob *job, int sign) {
    const GsHolding *holding = job->allocation->booking.holdings;
    for (int left = count_holdings(job); left > 0; left--, holding++) {
        Unit *unit = &supply->units[holding->machine];
        unit->busy = use_add(unit->busy, holding_use(holding), sign);
        follow_use(supply, unit);
    }
}

void draw_count_job(Supply *supply, GsJob *job, int sign) {
    if (supply->meter->grid->observed)
        charge(supply, job, sign);
    if (!supply->is_pooled)
        occupy_units(supply, job, sign);
    draw_publish(supply);
}

void draw_choose_method(Supply *supply) {
    const GsResource *resource = supply->resource;
    const Model *unrated = supply->models->pdata[0];
    const bool pools = supply->is_shared ||
                       (supply->is_uniform && unrated->gears->machines == 0 && !resource->governor);
    if (pools == supply->is_pooled)
        return;
    for (GsJob *job = resource->running.first; job && supply->meter->grid->observed;
         job = job->next)
        charge(supply, job, -1);
    supply->is_pooled = pools;
    /* Jobs can only be running if it has stopped pooling. The units' tolls then start at 0. */
    for (const GsJob *job = resource->running.first; job; job = job->next) {
        draw_list_holdings(resource, job->allocation);
        occupy_units(supply, job, 1);
    }
}

void draw_list_holdings(const GsResource *resource, Allocation *allocation) {
    if (resource->packing)
        return;
    booking_empty(&allocation->booking);
    allocation_book_pes(allocation, &resource->machines, &allocation->booking);
}
