/* Making room for a job by stopping those of lower priority. */
#include "lib/cluster/packing.h"
#include "lib/queueing/queueing.h"
#include "lib/reservation/reservation.h"

static int compare_priorities(const void *a, const void *b) {
    return GPOINTER_TO_INT(a) - GPOINTER_TO_INT(b);
}

void preemption_count_running(Queueing *queueing, const GsJob *job, int sign) {
    if (!queueing->running_pes)
        queueing->running_pes = g_tree_new(compare_priorities);
    void *priority = GINT_TO_POINTER(job->priority);
    const int pes = GPOINTER_TO_INT(g_tree_lookup(queueing->running_pes, priority)) +
                    sign * resource_held_pes(queueing->resource, job);
    if (pes > 0)
        g_tree_insert(queueing->running_pes, priority, GINT_TO_POINTER(pes));
    else
        g_tree_remove(queueing->running_pes, priority);
}

/* The next priority of running jobs, from the lowest up, if it is below the job's. */
static GTreeNode *next_lower(const Queueing *queueing, GTreeNode *level, const GsJob *job) {
    level = level ? g_tree_node_next(level) : g_tree_node_first(queueing->running_pes);
    return level && GPOINTER_TO_INT(g_tree_node_key(level)) < job->priority ? level : NULL;
}

/* The job would hold so many PEs. */
static bool respects_reservations(const Agenda *agenda, const GsJob *job, int pes,
                                  const GPtrArray *victims) {
    const GsResource *resource = agenda->resource;
    const double now = gs_resource_now(resource);
    g_autoptr(GsProfile) profile = gs_profile_copy(agenda->profile);
    int64_t open = agenda_open_pes(agenda);
    for (guint i = 0; i < victims->len; i++) {
        const GsJob *victim = victims->pdata[i];
        open += resource_held_pes(resource, victim);
        gs_profile_give(profile, now, gs_resource_held_until(resource, victim),
                        resource_held_pes(resource, victim));
    }
    return pes <= open &&
           pes <= gs_profile_least_free(profile, now, now + resource_declared_time(resource, job));
}

static bool fits_without(const GsResource *resource, const GsJob *job, const GPtrArray *victims) {
    if (!gs_resource_fits_without(resource, job, (GsJob **)victims->pdata, (int)victims->len))
        return false;
    const int pes = resource->packing ? resource->packing->chosen.pes : job->task.pes;
    return !gs_resource_has_reservations(resource) ||
           respects_reservations(resource->agenda, job, pes, victims);
}

static bool is_in_reservation(const GsJob *job) {
    return claim_find(job) && claim_find(job)->reservation;
}

/* Takes the lowest priority first, and the youngest, until the job fits. Returns whether it does.
 */
static bool gather(const Queueing *queueing, const GsJob *job, GPtrArray *victims) {
    const GsResource *resource = queueing->resource;
    int64_t pes = gs_resource_free_pes(resource);
    for (GTreeNode *level = NULL; (level = next_lower(queueing, level, job));) {
        for (GsJob *other = resource->running.last; other; other = other->previous) {
            if (other->priority != GPOINTER_TO_INT(g_tree_node_key(level)) ||
                is_in_reservation(other))
                continue;
            g_ptr_array_add(victims, other);
            pes += resource_held_pes(resource, other);
            if (pes >= job->task.pes && fits_without(resource, job, victims))
                return true;
        }
    }
    return false;
}

/* A later victim may have made earlier ones needless. */
static void spare(const GsResource *resource, const GsJob *job, GPtrArray *victims) {
    for (guint i = victims->len - 1; i-- > 0;) {
        GsJob *spared = g_ptr_array_remove_index(victims, i);
        if (!fits_without(resource, job, victims))
            g_ptr_array_insert(victims, (int)i, spared);
    }
}

static bool lower_jobs_hold_enough(const Queueing *queueing, const GsJob *job) {
    int64_t pes = gs_resource_free_pes(queueing->resource);
    for (GTreeNode *level = NULL;
         pes < job->task.pes && (level = next_lower(queueing, level, job));)
        pes += GPOINTER_TO_INT(g_tree_node_value(level));
    return pes >= job->task.pes;
}

bool preemption_make_room(Queueing *queueing, const GsJob *job) {
    GsResource *resource = queueing->resource;
    if (!queueing->running_pes || queueing->futile_at == gs_resource_now(resource) ||
        !lower_jobs_hold_enough(queueing, job) || gs_resource_lacks_power(resource, job))
        return false;
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    if (!gather(queueing, job, jobs))
        return false;
    spare(resource, job, jobs);
    if (resource->governor && fits_without(resource, job, jobs) &&
        resource->governor->caps_without(resource, job, jobs))
        return false;
    queueing->is_requeuing = true;
    for (guint i = 0; i < jobs->len; i++)
        queueing->preemptions += resource->platform->client.preempt(
            resource, jobs->pdata[i], queueing->preemption == PREEMPT_SUSPEND);
    queueing->is_requeuing = false;
    /* An exclusive job may be placed on larger machines than were foreseen, and so run into a
     * reservation. Its victims then start again, and must not be stopped over and over. */
    const bool fits = gs_resource_fits(resource, job);
    queueing->futile_at = fits ? NAN : gs_resource_now(resource);
    return fits;
}
