/* The site manager agent (SMA): it publishes the site's services, lets negotiators in, and keeps
 * the instances within the PEs that are up. */
#include "agents.h"

#include <gridspan/gis.h>

static void review(GsSim *sim G_GNUC_UNUSED, void *site) {
    site_manager_review(site);
}

static void yield(GsSim *sim G_GNUC_UNUSED, void *data) {
    Site *site = data;
    for (guint i = 0; i < site->agents->len && site_spare(site) < 0; i++)
        factory_destroy_idle(site->agents->pdata[i], (int)MIN(-site_spare(site), GS_MAX_PES));
}

void site_manager_init(Site *site, Negotiation *broker, GsResource *resource, int hosts) {
    *site = (Site){.broker = broker,
                   .resource = resource,
                   .backlog = backlog_of(&broker->backlogs, resource),
                   .node = gs_resource_node(resource),
                   .free_hosts = hosts,
                   .agents = g_ptr_array_new_with_free_func((GDestroyNotify)service_agent_free),
                   .review = {review, site, GS_PRIORITY_FIRST},
                   .yielding = {yield, site, GS_PRIORITY_BROKER},
                   .reopening = {review, site, GS_PRIORITY_BROKER}};
    broker->pes += gs_resource_describe(resource)->pes;
    for (uint64_t bits = site_services(site); bits; bits &= bits - 1)
        g_ptr_array_add(site->agents,
                        service_agent_new(site, &broker->services[__builtin_ctzll(bits)]));
}

void site_manager_clear(Site *site) {
    g_ptr_array_unref(site->agents);
}

/* A slot guarantees a start, which only a deadline or a workflow's other tasks depend on. */
static bool needs_slot(const Task *task) {
    return task->application->task_count > 1 || gs_job_task(task->job)->deadline < INFINITY;
}

/* While unreserved tasks lack PEs, all join them in the queue, so that neither sort starves. A slot
 * holds only PEs, so it guarantees nothing to a job that needs more, and may be too small for one
 * that takes whole machines. */
static void choose_terms(const Site *site, const Task *task, double estimate, Offer *offer) {
    ServiceAgent *agent = calendar_owner(site, task->service);
    const bool has_unreserved = site->unreserved_pes > 0;
    if (task_is_exclusive(task) ||
        (!site->broker->reserves_all &&
         (!needs_slot(task) || gs_resource_packs(site->resource, task->job) ||
          (has_unreserved && site_spare(site) < 0)))) {
        unreserved_offer(agent, task, estimate, offer);
        return;
    }
    *offer = service_agent_offer(agent, task, estimate);
    if (!has_unreserved || (offer->agent && offer->start <= broker_now(site->broker)))
        return;
    Offer place;
    unreserved_offer(agent, task, estimate, &place);
    if (!offer->agent || place.start < offer->start)
        *offer = place;
}

void site_manager_offer(const Site *site, const Task *task, Offer *offer) {
    const double estimate = task->pes <= site->backlog->offered
                                ? gs_resource_estimate(site->resource, task->job)
                                : INFINITY;
    if (isinf(estimate)) {
        *offer = (Offer){0};
        return;
    }
    choose_terms(site, task, estimate, offer);
    offer->cost = site_price(site, task, estimate);
}

void site_manager_note_free_pes(const Site *site) {
    if (site->instances == 0 || site_spare(site) <= 0 || !grows_on_demand(site->broker))
        return;
    for (guint i = 0; i < site->agents->len; i++)
        service_agent_wake(site->agents->pdata[i]);
}

static void update_directory(Site *site) {
    if (site->is_published == (gs_resource_offered_pes(site->resource) > 0))
        return;
    site->is_published = !site->is_published;
    for (guint i = 0; i < site->agents->len; i++) {
        Service *service = ((ServiceAgent *)site->agents->pdata[i])->service;
        (site->is_published ? gs_gis_publish : gs_gis_withdraw)(site->resource, service->name);
        service->providers =
            gs_gis_providers(site->broker->grid, service->name, &service->provider_count);
    }
}

/* Instances with nothing booked go first, and busy ones last. */
static void shed_instances(Site *site) {
    ServiceAgent **agents = (ServiceAgent **)site->agents->pdata;
    for (guint i = 0; i < site->agents->len && site_excess(site) > 0; i++)
        factory_destroy_idle(agents[i], site_excess(site));
    for (guint i = 0; i < site->agents->len && site_excess(site) > 0 &&
                      gs_resource_offered_pes(site->resource) > 0;
         i++)
        factory_lose(agents[i],
                     MIN(site_excess(site), agents[i]->factory.count - agents[i]->factory.busy));
    for (guint i = 0; i < site->agents->len && site_excess(site) > 0; i++)
        factory_close(agents[i]);
}

void site_manager_review(Site *site) {
    update_directory(site);
    shed_instances(site);
    site_manager_yield(site);
    site_manager_note_free_pes(site);
    if (site_excess(site) == 0)
        return;
    for (guint i = 0; i < site->agents->len; i++)
        control_provide(site->agents->pdata[i], 0);
    main_agent_wake_all(site->broker);
}

bool site_manager_host(Site *site, Negotiator *negotiator) {
    if (!negotiator->is_hosted && site->free_hosts > 0) {
        site->free_hosts--;
        negotiator->is_hosted = true;
    }
    return negotiator->is_hosted;
}
