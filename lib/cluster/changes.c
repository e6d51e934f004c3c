/* What happens to a resource as a whole, and how its policy gets to decide. */
#include "lib/cluster/packing.h"
#include "lib/cluster/resource.h"

static void consult_policy(GsSim *sim G_GNUC_UNUSED, void *data) {
    GsResource *resource = data;
    resource->deciding = false;
    if (resource->queue.jobs.first)
        resource->policy_type->decide(resource, &resource->policy.context);
    if (G_UNLIKELY(resource_has_pes_for_head(resource)))
        resource_tell(resource, ON_JOB_HELD, &(Change){.job = resource->queue.jobs.first});
}

void resource_ask_policy(GsResource *resource) {
    if (resource->deciding || !resource->queue.jobs.first)
        return;
    resource->deciding = true;
    gs_sim_defer(resource->platform->sim, GS_PRIORITY_POLICY, consult_policy, resource);
}

static void wake_policy(GsSim *sim G_GNUC_UNUSED, void *resource) {
    resource_ask_policy(resource);
}

void gs_resource_wake(GsResource *resource, double time) {
    resource->wake.ring = wake_policy;
    resource->wake.data = resource;
    gs_timer_set(&resource->wake, resource->platform->sim, time);
}

void resource_alert_policy(GsResource *resource) {
    if (resource->policy_type->changed)
        resource->policy_type->changed(resource, &resource->policy.context);
    resource_ask_policy(resource);
}

void resource_announce(GsResource *resource) {
    Platform *platform = resource->platform;
    Target *target = resource_target(resource);
    platform->diminished -= target->usable_pes < target->view.pes;
    target->usable_pes = gs_resource_offered_pes(resource);
    target->stretch = 1 / resource->pace;
    equipment_note_machines(resource);
    packing_note_machines(resource);
    plan_note_target(platform->plan, resource->number);
    platform->diminished += target->usable_pes < target->view.pes;
    resource_tell(resource, ON_MACHINES_CHANGED, &(Change){0});
    resource_alert_policy(resource);
    platform->client.machines_changed(resource);
}

void resource_add_outage(GsResource *resource, int first, int count, int change) {
    const int before = resource->machines.usable_pes;
    machines_add_outage(&resource->machines, first, count, change);
    resource_tell(resource, ON_OUTAGE, &(Change){.machines = {first, count}});
    if (resource->machines.usable_pes == before)
        return;
    resource->engine->adjust(resource, resource->pace);
    resource_announce(resource);
}

void resource_write_off_machine(GsResource *resource, int number) {
    resource->machines.all[number].is_written_off = true;
    /* Before the listeners, who ask what would still fit. */
    equipment_note_machines(resource);
    packing_note_write_off(resource);
    resource_tell(resource, ON_WRITE_OFF, &(Change){.machines = {number, 1}});
}

static void update_pace(GsResource *resource) {
    const double old_pace = resource->pace;
    resource->pace = (1 - resource->load) * resource->speed;
    if (resource->pace == old_pace)
        return;
    resource->pace_since = gs_resource_now(resource);
    resource->engine->adjust(resource, old_pace);
    resource_announce(resource);
}

void gs_resource_set_load(GsResource *resource, double load) {
    g_return_if_fail(load >= 0 && load < 1);
    resource->load = load;
    update_pace(resource);
}

void resource_set_speed(GsResource *resource, double speed) {
    resource->speed = speed;
    update_pace(resource);
}
