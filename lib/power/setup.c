/* Giving a resource its power figures, its sleep and its cap. */
#include "lib/power/supply.h"

enum {
    MAX_MACHINES = 2000000, /* in a grid */
};

static void free_supply(void *data) {
    Supply *supply = data;
    booking_clear(&supply->trial.booking);
    g_free(supply->trial.words);
    for (int state = 0; state < POWER_STATES; state++)
        g_free(supply->pes_in_state[state]);
    g_free(supply->taken);
    g_free(supply->is_asleep);
    g_free(supply->units);
    g_ptr_array_unref(supply->models);
    g_free(supply);
}

static Model *add_model(Supply *supply, const GsPowerSpec *spec) {
    Model *model = model_new(spec);
    g_ptr_array_add(supply->models, model);
    return model;
}

static void add_units(Supply *supply) {
    const GsResource *resource = supply->resource;
    Gear *unrated = add_model(supply, &unrated_spec)->gears;
    for (int number = 0; number < resource->machines.count; number++) {
        const GsRoom room = gs_resource_whole_room(resource, number);
        supply->units[number] = (Unit){.supply = supply,
                                       .whole = {room.pes, room.gpu_count * GS_WHOLE_GPU},
                                       .is_down = !gs_resource_machine_is_up(resource, number)};
        draw_set_gear(&supply->units[number], unrated);
    }
}

static Supply *supply_of(GsResource *resource) {
    if (resource->supply)
        return resource->supply;
    const int count = resource->machines.count,
              words = (gs_resource_describe(resource)->pes + 63) / 64;
    Supply *supply = platform_keep(resource->platform, g_new(Supply, 1), free_supply);
    *supply = (Supply){.resource = resource,
                       .meter = meter_of(gs_resource_grid(resource)),
                       .is_shared = gs_resource_is_time_shared(resource),
                       .units = g_new(Unit, count),
                       .models = g_ptr_array_new_with_free_func(model_free),
                       .is_uniform = true,
                       .idle_time = INFINITY,
                       .in_state[GS_POWER_ON] = count,
                       .taken = g_new0(uint64_t, words),
                       .is_asleep = g_new0(bool, count),
                       .words = words,
                       .cap = INFINITY,
                       .trial = {.word_capacity = words, .words = g_new(PeWord, words)}};
    for (int state = 0; state < POWER_STATES; state++)
        supply->pes_in_state[state] = g_new0(uint64_t, words);
    memset(supply->pes_in_state[GS_POWER_ON], 0xff, words * sizeof(uint64_t));
    add_units(supply);
    listeners_add(&resource->platform->listeners, &power_listener);
    return resource->supply = supply;
}

/* Whether each PE of the two draws the same, whatever the others do. */
static bool are_alike(const Unit *one, const Unit *other) {
    const GsSpeedState *first = one->gear->state, *second = other->gear->state;
    return unit_is_linear(one) && (one->whole.gpus == 0 || one->gear->spec->gpu_busy == 0) &&
           first->idle * other->whole.pes == second->idle * one->whole.pes &&
           first->busy * other->whole.pes == second->busy * one->whole.pes;
}

/* Tells schedulers what a busy PE adds to what its machine would draw without the job. */
static void show_to_plan(const Supply *supply) {
    double watts = draw_above_idle(supply, 1, true);
    for (int i = 0; supply->idle_time < INFINITY && i < supply->resource->machines.count; i++)
        watts += supply->units[i].gear->state->idle - supply->units[i].gear->spec->off;
    GsTarget *view = &resource_target(supply->resource)->view;
    view->power = watts / view->pes;
}

bool gs_resource_set_power(GsResource *resource, int first, int count, const GsPowerSpec *spec,
                           GError **error) {
    g_return_val_if_fail(first >= 0 && count > 0 && first + count <= resource->machines.count,
                         false);
    g_return_val_if_fail(!resource->running.first, false);
    if (!model_check(spec, error))
        return false;
    PowerMeter *meter = meter_of(gs_resource_grid(resource));
    meter->machines += resource->supply ? 0 : resource->machines.count;
    if (meter->machines > MAX_MACHINES)
        return gs_input_error(
            error, "the resources that have a <power> would pass the limit of %d machines",
            MAX_MACHINES);
    Supply *supply = supply_of(resource);
    Gear *gear = &add_model(supply, spec)->gears[spec->first_state];
    bool has_gpus = false;
    for (Unit *unit = supply->units + first; unit < supply->units + first + count; unit++) {
        meter->rated_machines += !unit_is_rated(unit);
        draw_set_gear(unit, gear);
        supply->is_uniform &= are_alike(unit, supply->units);
        has_gpus |= unit->whole.gpus > 0;
    }
    if (spec->gpu_busy > 0 && !has_gpus && !meter->lacks_gpus)
        meter->lacks_gpus = gs_resource_describe(resource)->name;
    if (gear->state->speed < 1)
        governor_install(supply);
    draw_choose_method(supply);
    draw_publish(supply);
    show_to_plan(supply);
    speed_apply(supply);
    return true;
}

static bool check_rated(const GsResource *resource, const char *setting, GError **error) {
    return resource->supply ||
           gs_input_error(error, "%s needs a <power> inside its <machine>", setting);
}

bool gs_resource_set_sleep(GsResource *resource, double idle_time, GError **error) {
    g_return_val_if_fail(idle_time >= 0, false);
    if (!check_rated(resource, "sleep-after", error))
        return false;
    Supply *supply = resource->supply;
    supply->idle_time = idle_time;
    governor_install(supply);
    show_to_plan(supply);
    if (supply->is_shared)
        sleep_watch_shared(supply);
    for (int number = 0; number < resource->machines.count; number++)
        sleep_watch(&supply->units[number]);
    return supply->cap == INFINITY || cap_set(supply, supply->cap, error);
}

bool gs_resource_set_power_cap(GsResource *resource, double cap, GError **error) {
    if (!check_rated(resource, "power-cap", error))
        return false;
    governor_install(resource->supply);
    return cap_set(resource->supply, cap, error);
}
