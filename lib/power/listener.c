/* What each change on a resource means for its power. */
#include "lib/power/supply.h"

static bool is_governed_by_machine(const GsResource *resource) {
    return resource->governor && !resource->supply->is_shared;
}

static void job_started(GsResource *resource, const Change *change) {
    Supply *supply = resource->supply;
    GsJob *job = change->job;
    if (!supply)
        return;
    if (!supply->is_pooled && !resource->governor)
        draw_list_holdings(resource, job->allocation);
    if (is_governed_by_machine(resource) &&
        gs_sim_is_pending(supply_sim(supply), job->allocation->booted))
        draw_publish(supply);
    else
        draw_count_job(supply, job, 1);
}

static void job_stopped(GsResource *resource, const Change *change) {
    Supply *supply = resource->supply;
    GsJob *job = change->job;
    if (!supply)
        return;
    if (!is_governed_by_machine(resource)) {
        draw_count_job(supply, job, -1);
        if (resource->governor)
            sleep_watch_shared(supply);
        return;
    }
    governor_release(supply, job);
    if (!gs_sim_cancel(supply_sim(supply), job->allocation->booted))
        draw_count_job(supply, job, -1);
}

static void outage(GsResource *resource, const Change *change) {
    if (!resource->supply)
        return;
    const int first = change->machines.first;
    for (int number = first; number < first + change->machines.count; number++) {
        resource->supply->units[number].is_down = !gs_resource_machine_is_up(resource, number);
        draw_update(&resource->supply->units[number]);
    }
    draw_publish(resource->supply);
}

static void written_off(GsResource *resource, const Change *change) {
    Supply *supply = resource->supply;
    if (!supply)
        return;
    Unit *unit = &supply->units[change->machines.first];
    supply->floor -= unit_floor(unit);
    unit->is_written_off = true;
    supply->floor += unit_floor(unit);
    draw_update(unit);
    if (supply->has_refused)
        cap_retry_jobs(supply);
}

static void machines_changed(GsResource *resource, const Change *change G_GNUC_UNUSED) {
    if (resource->supply)
        draw_publish(resource->supply);
}

const Listener power_listener = {{[ON_JOB_STARTED] = job_started,
                                  [ON_JOB_STOPPED] = job_stopped,
                                  [ON_OUTAGE] = outage,
                                  [ON_WRITE_OFF] = written_off,
                                  [ON_MACHINES_CHANGED] = machines_changed}};
