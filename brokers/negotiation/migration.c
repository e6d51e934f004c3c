/* When another site has grown or run dry, a watcher gives up a waiting task's place, and the main
 * agent negotiates for it again. */
#include "agents.h"

enum {
    SMALL_WORKFLOW = 64, /* tasks that have yet to end */
};

/* Between two migrations of a larger one, as a share of its age. */
#define LEAST_PAUSE 0.05

static bool is_affordable(const Task *task, const Site *site, double estimate) {
    const Application *application = task->application;
    return site_price(site, task, estimate) <=
           task->cost + MIN(application->budget_left, application->interface->budget_left);
}

/* The backlogs go by PEs, but a slot says when it starts, and a service may have few instances. */
static bool gains_by_calendar(const Task *task, const Site *site, double estimate) {
    const double now = broker_now(site->broker);
    ServiceAgent *agent = calendar_owner(site, task->service);
    const double start =
        site->unreserved_pes == 0 ? service_agent_expected_start(agent, task, estimate) : now;
    if (task->state == TASK_QUEUED)
        return agent->queued == 0 && start <= now + agent->service->start_up;
    const double from = task->open_parents > 0 ? MAX(now, task->release) : now;
    return gs_time_before(from, task->start) &&
           2 * MAX(start - from, 0) + estimate - task->duration < task->start - from;
}

/* A round schedules all that follows the task, so a large workflow has few of them. */
static bool is_worth_a_round(const Task *task, const Site *site) {
    const Application *application = task->application;
    if (task->state == TASK_QUEUED)
        return application->task_count == 1 && application->phase == PHASE_NEGOTIATING;
    const double now = broker_now(site->broker), pause = now - application->migrated_at;
    return application->phase == PHASE_WATCHING &&
           (application->live_tasks <= SMALL_WORKFLOW || site->backlog->has_grown || pause == 0 ||
            pause >= LEAST_PAUSE * (now - gs_job_task(task->job)->arrival));
}

/* A place that meets a hard deadline is kept. */
bool migration_begin(Waiter *waiter, GsResource *better, void *data) {
    Negotiation *broker = data;
    Task *task = gs_job_data(waiter->job);
    Site *site = &broker->sites[gs_resource_number(better)];
    const double estimate = gs_resource_estimate(better, task->job);
    if (task_deadline(task, broker->tolerance) < INFINITY || !is_worth_a_round(task, site) ||
        site->free_hosts == 0 || !is_affordable(task, site, estimate) ||
        !messages_is_connected(task->application->interface, site) ||
        (task->state != TASK_SUBMITTED && !gains_by_calendar(task, site, estimate)))
        return false;
    gs_count(&broker->totals.migrations, broker->grid, 1);
    task->application->lead = site;
    task->application->migrated_at = broker_now(broker);
    if (task->state == TASK_QUEUED) {
        fair_queue_remove(task->agent, task);
        service_agent_wake(task->agent);
        watcher_hear_answer(task, false);
    } else {
        gs_count(&broker->totals.revocations, broker->grid, task->state == TASK_BOOKED);
        watcher_give_back(task, "revoked");
    }
    return true;
}
