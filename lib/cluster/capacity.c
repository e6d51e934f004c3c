#include "lib/cluster/resource.h"

#include <gridspan/prediction.h>

/* Some resource runs a job of up to so many PEs at this rating. */
typedef GsPeGroup Step;

static void add_step(GArray *steps, Step step) {
    guint place = 0;
    for (; place < steps->len && g_array_index(steps, Step, place).mips >= step.mips; place++)
        if (g_array_index(steps, Step, place).pes >= step.pes)
            return;
    while (place < steps->len && g_array_index(steps, Step, place).pes <= step.pes)
        g_array_remove_index(steps, place);
    g_array_insert_val(steps, place, step);
}

void capacity_add(Capacity *capacity, const GsPeGroup *groups, int group_count) {
    if (!capacity->steps)
        capacity->steps = g_array_new(FALSE, FALSE, sizeof(Step));
    int pes = 0;
    for (const GsPeGroup *group = groups; group < groups + group_count; group++) {
        pes += group->pes;
        capacity->total_mips += group->pes * group->mips;
        add_step(capacity->steps, (Step){pes, group->mips});
    }
    capacity->total_pes += pes;
    capacity->widest = MAX(capacity->widest, pes);
}

void capacity_clear(Capacity *capacity) {
    g_clear_pointer(&capacity->tags, g_ptr_array_unref);
    g_clear_pointer(&capacity->gpu_models, g_ptr_array_unref);
    g_clear_pointer(&capacity->steps, g_array_unref);
    g_free(capacity->classes.of_resource);
    g_free(capacity->classes.examples);
}

double capacity_fastest(const Capacity *capacity) {
    return capacity->steps ? g_array_index(capacity->steps, Step, 0).mips : NAN;
}

Demand capacity_demand_on(const Platform *platform, const GsJob *job, int pes, double length) {
    /* Only an ETC row tells resources of one class apart. */
    const ResourceClasses *classes =
        job->task.detail && job->task.detail->times ? NULL : capacity_classes(platform);
    Demand least = {INFINITY, INFINITY};
    for (int i = 0; i < (classes ? classes->count : platform->plan->target_count); i++) {
        const int number = classes ? classes->examples[i] : i;
        const Target *target = &platform->plan->targets[number];
        const double time = job_time_on(job, pes, length, platform_resource(platform, number));
        if (time == INFINITY)
            continue;
        least.time = MIN(least.time, time * forecast_best_slowdown(target->forecast, pes));
        least.work = MIN(least.work, time * target->view.mips * pes);
    }
    return least;
}

G_GNUC_NO_INLINE static Demand demand_by_asking_each(const Platform *platform, const GsJob *job,
                                                     double length) {
    Demand least = {INFINITY, INFINITY};
    for (int pes = 0; (pes = gs_job_next_pes(job, pes));) {
        const Demand demand = capacity_demand_on(platform, job, pes, length);
        least = (Demand){MIN(least.time, demand.time), MIN(least.work, demand.work)};
    }
    return least;
}

Demand capacity_demand(const Platform *platform, const GsJob *job, double length) {
    if (job->task.pes > platform->capacity.widest)
        return (Demand){INFINITY, INFINITY};
    if (job_has_requirements(job))
        return demand_by_asking_each(platform, job, length);
    const Step *step = &g_array_index(platform->capacity.steps, Step, 0);
    while (step->pes < job->task.pes)
        step++;
    return (Demand){length / step->mips, length * job->task.pes};
}

uint64_t name_bits(GPtrArray **known, const char *text, bool learn) {
    if (!*known)
        *known = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *names = *known;
    g_auto(GStrv) words = g_strsplit_set(text ? text : "", NAME_SEPARATORS, -1);
    uint64_t bits = 0;
    for (char **word = words; *word; word++) {
        guint place = 0;
        if (!**word)
            continue;
        while (place < names->len && g_ascii_strcasecmp(names->pdata[place], *word) != 0)
            place++;
        if (place == names->len && learn)
            g_ptr_array_add(names, g_strdup(*word));
        bits |= UINT64_C(1) << (place < names->len ? MIN(place, GS_MAX_TAGS) : GS_MAX_TAGS);
    }
    return bits;
}
