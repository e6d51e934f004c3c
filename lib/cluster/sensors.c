/* The health of machines, and the noisy readings that brokers get of it and of their jobs. */
#include "lib/cluster/resource.h"

#include <gridspan/machine.h>

typedef struct {
    double from, until;
} Decline;

typedef struct Sensors {
    GsSeed seed;
    double noise;
    Decline declines[]; /* for each machine */
} Sensors;

static Sensors *add_sensors(GsResource *resource) {
    Sensors *sensors = g_malloc0(sizeof(Sensors) + resource->machines.count * sizeof(Decline));
    sensors->seed =
        gs_seed_for(resource->platform->seed, "sensors", gs_resource_describe(resource)->name);
    sensors->noise = GS_DEFAULT_SENSOR_NOISE;
    return resource->sensors = platform_keep(resource->platform, sensors, g_free);
}

static Sensors *ensure_sensors(GsResource *resource) {
    return resource->sensors ? resource->sensors : add_sensors(resource);
}

/* The sum of four uniform numbers: nearly normal, and with no state to disturb. */
static double draw_noise(GsResource *resource, uint64_t subject) {
    const Sensors *sensors = ensure_sensors(resource);
    if (sensors->noise == 0)
        return 0;
    const union {
        double time;
        uint64_t bits;
    } now = {gs_resource_now(resource)};
    const uint64_t bits = gs_seed_bits(gs_seed_nth(gs_seed_nth(sensors->seed, now.bits), subject));
    const uint64_t sum = (uint16_t)bits + (uint16_t)(bits >> 16) + (uint16_t)(bits >> 32);
    return ((double)(int64_t)(sum + (bits >> 48)) / UINT16_MAX - 2) * sqrt(3) * sensors->noise;
}

void gs_resource_set_sensor_noise(GsResource *resource, double noise) {
    ensure_sensors(resource)->noise = noise;
}

void gs_resource_degrade_machine(GsResource *resource, int number, double until) {
    g_return_if_fail(number >= 0 && number < resource->machines.count);
    Decline *decline = &ensure_sensors(resource)->declines[number];
    const double now = gs_resource_now(resource);
    if (decline->until <= now || until < decline->until)
        *decline = (Decline){now, until};
}

static double machine_load(const GsResource *resource, const Machine *machine) {
    return machine_state(machine) == MACHINE_DOWN
               ? 0
               : resource_occupancy(resource)->load(resource, machine);
}

GsMachineReading gs_resource_read_machine(GsResource *resource, int number) {
    g_return_val_if_fail(number >= 0 && number < resource->machines.count, (GsMachineReading){0});
    const Decline decline = ensure_sensors(resource)->declines[number];
    const double left = decline.until - gs_resource_now(resource);
    const double health = left > 0 ? left / (decline.until - decline.from) : 1;
    return (GsMachineReading){machine_load(resource, &resource->machines.all[number]),
                              health + draw_noise(resource, number),
                              resource->machines.all[number].failures};
}

double gs_resource_read_progress(GsResource *resource, const GsJob *job) {
    g_return_val_if_fail(job->state == GS_JOB_RUNNING && job->resource == resource->number, NAN);
    const uint64_t subject = gs_seed_bits(gs_seed(job->id, job->task.user));
    return 1 / resource_penalty(resource, job) + draw_noise(resource, subject);
}

bool gs_resource_machine_runs(const GsResource *resource, int number, const GsJob *job) {
    g_return_val_if_fail(number >= 0 && number < resource->machines.count, false);
    return job->state == GS_JOB_RUNNING && job->resource == resource->number &&
           !gs_resource_is_time_shared(resource) &&
           resource_occupancy(resource)->may_use(job, resource->machines.all[number].span);
}
