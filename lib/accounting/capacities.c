/* How much of the machines' GPUs and memory jobs hold, within the window that the metrics cover. */
#include "lib/accounting/accounting.h"

enum {
    GPUS, /* in thousandths, so that sums are exact */
    MEMORY,
    CAPACITY_TYPES,
};

typedef struct {
    double of[CAPACITY_TYPES];
} Amounts;

typedef struct {
    Amounts busy, available;
} Levels;

typedef struct Capacities {
    GArray *by_resource; /* Levels */
    Levels levels;       /* their sums */
    Amounts declared;
    GsCounter busy[CAPACITY_TYPES], available[CAPACITY_TYPES];
    double peak_gpus;
} Capacities;

static void set_levels(const GsResource *resource, Levels levels) {
    const Accounting *accounting = resource->usage->accounting;
    Capacities *capacities = accounting->capacities;
    Levels *own = &g_array_index(capacities->by_resource, Levels, resource->number);
    Levels *sums = &capacities->levels;
    /* Of a resource that has left, only what its last jobs hold still counts. */
    if (!resource->present)
        levels.available = levels.busy;
    if (gs_time_before(accounting->warm_up, accounting_now(accounting)))
        capacities->peak_gpus = MAX(capacities->peak_gpus, sums->busy.of[GPUS]);
    for (int type = 0; type < CAPACITY_TYPES; type++) {
        window_count_level(&capacities->busy[type], accounting, sums->busy.of[type]);
        window_count_level(&capacities->available[type], accounting, sums->available.of[type]);
        sums->busy.of[type] += levels.busy.of[type] - own->busy.of[type];
        sums->available.of[type] += levels.available.of[type] - own->available.of[type];
    }
    *own = levels;
}

/* NULL for a resource that has neither. */
static const Levels *levels_of(const GsResource *resource) {
    if (gs_resource_total_gpus(resource) == 0 && gs_resource_total_memory(resource) == 0)
        return NULL;
    return &g_array_index(resource->usage->accounting->capacities->by_resource, Levels,
                          resource->number);
}

static void count_job(const GsResource *resource, const GsJob *job, int sign) {
    const Levels *own = resource->packing ? levels_of(resource) : NULL;
    if (!own)
        return;
    Levels levels = *own;
    const Booking *booking = &job->allocation->booking;
    for (const GsHolding *held = booking->holdings; held < booking->holdings + booking->count;
         held++) {
        levels.busy.of[GPUS] += sign * held->gpu_share * __builtin_popcountll(held->gpus);
        if (layout_type(&resource->equipment->layout, held->machine)->whole.memory < INFINITY)
            levels.busy.of[MEMORY] += sign * held->memory;
    }
    set_levels(resource, levels);
}

static void job_started(GsResource *resource, const Change *change) {
    count_job(resource, change->job, 1);
}

static void job_stopped(GsResource *resource, const Change *change) {
    count_job(resource, change->job, -1);
}

static void machines_changed(GsResource *resource, const Change *change G_GNUC_UNUSED) {
    const Levels *own = levels_of(resource);
    if (!own)
        return;
    Levels levels = {.busy = own->busy};
    for (int number = 0; number < resource->machines.count; number++) {
        const GsRoom *whole = &layout_type(&resource->equipment->layout, number)->whole;
        if (resource->machines.all[number].unusable == whole->pes)
            continue;
        levels.available.of[GPUS] += whole->gpu_count * GS_WHOLE_GPU;
        levels.available.of[MEMORY] += whole->memory < INFINITY ? whole->memory : 0;
    }
    set_levels(resource, levels);
}

static void free_capacities(void *capacities) {
    g_array_unref(((Capacities *)capacities)->by_resource);
    g_free(capacities);
}

void capacities_attach(Accounting *accounting, GsResource *resource) {
    static const Listener listener = {{[ON_JOB_STARTED] = job_started,
                                       [ON_JOB_STOPPED] = job_stopped,
                                       [ON_MACHINES_CHANGED] = machines_changed}};
    if (!accounting->capacities) {
        accounting->capacities =
            platform_keep(accounting->platform, g_new0(Capacities, 1), free_capacities);
        accounting->capacities->by_resource = g_array_new(FALSE, TRUE, sizeof(Levels));
        listeners_add(&accounting->platform->listeners, &listener);
    }
    Capacities *capacities = accounting->capacities;
    g_array_set_size(capacities->by_resource, resource->number + 1);
    capacities->declared.of[GPUS] += (double)gs_resource_total_gpus(resource) * GS_WHOLE_GPU;
    capacities->declared.of[MEMORY] += gs_resource_total_memory(resource);
    machines_changed(resource, NULL);
}

static double read_counter(GsCounter counter, const Accounting *accounting, double level) {
    window_count_level(&counter, accounting, level);
    return window_read(&counter, accounting);
}

static double utilisation(const Accounting *accounting, int type) {
    const Capacities *capacities = accounting->capacities;
    const Levels *sums = &capacities->levels;
    const double available =
        read_counter(capacities->available[type], accounting, sums->available.of[type]);
    return available > 0
               ? read_counter(capacities->busy[type], accounting, sums->busy.of[type]) / available
               : NAN;
}

void capacities_report(const Accounting *accounting, GsMetrics *metrics) {
    if (accounting->platform->names_absent_partition)
        gs_metrics_note(metrics, "Jobs name a partition, but no resource has a <partition>, so "
                                 "they ran on any machine.");
    const Capacities *capacities = accounting->capacities;
    if (capacities && capacities->declared.of[MEMORY] > 0)
        gs_metrics_set(metrics, "memory_utilisation", utilisation(accounting, MEMORY));
    if (capacities && capacities->declared.of[GPUS] > 0) {
        gs_metrics_set(metrics, "gpu_utilisation", utilisation(accounting, GPUS));
        gs_metrics_set(metrics, "peak_gpu_utilisation",
                       MAX(capacities->peak_gpus, capacities->levels.busy.of[GPUS]) /
                           capacities->declared.of[GPUS]);
    }
}
