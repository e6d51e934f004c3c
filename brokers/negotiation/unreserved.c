/* Tasks that run with no slot. They wait in the resource's own queue, whose policy starts them, and
 * each has instances of its own for as long as it runs. */
#include "agents.h"

enum {
    LONG_BACKLOG = 2, /* times the site's PEs */
};

/* A forecast of a long queue costs a replay of it, and is hardly better than its work over the PEs.
 * The running jobs count as half done. */
static bool has_long_backlog(const Site *site, const Backlog *backlog) {
    return backlog->pes >= (int64_t)LONG_BACKLOG * backlog->offered && !site->has_local_users &&
           !gs_resource_has_reservations(site->resource);
}

/* A forecast pools the machines, so it can miss what holds up a job that needs more than PEs. */
static double forecast_end(const Site *site, const GsJob *job, double estimate) {
    const Backlog *backlog = site->backlog;
    const double end = gs_resource_expected_completion(site->resource, job);
    const int pes = gs_job_task(job)->pes;
    if (!gs_resource_packs(site->resource, job) || backlog_room_for(backlog, job) >= pes)
        return end;
    const double work = backlog->work + pes * estimate * gs_resource_bulk(site->resource, job);
    return fmax(end, broker_now(site->broker) + work / backlog->offered + estimate);
}

static double expected_end(const Site *site, const Task *task, double estimate) {
    const Backlog *backlog = site->backlog;
    if (gs_job_task(task->job)->deadline < INFINITY || !has_long_backlog(site, backlog) ||
        !backlog_is_fluid(backlog, task->pes))
        return forecast_end(site, task->job, estimate);
    const double wait = backlog->work * (1.0 / backlog->offered + 0.5 / (double)backlog->pes);
    const double transfer_time = gs_job_transfer_time(task->job, site->resource);
    return broker_now(site->broker) + wait + transfer_time + estimate;
}

/* The resource takes a lease to last for ever, but idle instances will yield to its queue. */
static double start_behind_slots(ServiceAgent *agent, const Task *task, double estimate) {
    const Site *site = agent->site;
    const double now = broker_now(agent->broker);
    int64_t busy = site->unreserved_pes + task->pes;
    double drained = now;
    for (guint i = 0; i < site->agents->len; i++) {
        ServiceAgent *other = site->agents->pdata[i];
        const Factory *factory = &other->factory;
        const int64_t taken = factory->busy + other->booked_pes;
        busy += taken;
        if (taken > 0)
            drained = fmax(drained, calendar_drained(other));
    }
    const int pes = gs_resource_offered_pes(site->resource);
    if (busy <= pes)
        return now;
    const double work = site->backlog->work;
    return fmin(drained, calendar_search(agent, now, estimate, task->pes, INFINITY)) +
           (site->unreserved_pes > 0 ? work / pes : 0);
}

void unreserved_offer(ServiceAgent *agent, const Task *task, double estimate, Offer *offer) {
    const Site *site = agent->site;
    const double now = broker_now(agent->broker);
    double end = expected_end(site, task, estimate);
    if (site->instances > 0)
        end = fmin(end, start_behind_slots(agent, task, estimate) + estimate +
                            gs_job_transfer_time(task->job, site->resource));
    const double run_time = MIN(estimate, end - now);
    *offer = (Offer){.agent = end < INFINITY ? agent : NULL,
                     .start = end - run_time,
                     .run_time = run_time,
                     .instances = site->backlog->offered,
                     .is_unreserved = true};
}

bool task_is_exclusive(const Task *task) {
    const GsTaskDetail *detail = gs_job_task(task->job)->detail;
    return detail && detail->exclusive;
}

/* A task that wants machines to itself holds more than its own PEs, on machines not yet chosen. */
static int claimed_pes(const Site *site, const Task *task) {
    return task_is_exclusive(task) ? gs_resource_describe(site->resource)->pes : task->pes;
}

void unreserved_submit(Task *task) {
    Site *site = task->agent->site;
    task->state = TASK_SUBMITTED;
    site->unreserved_pes += claimed_pes(site, task);
    site_manager_yield(site);
    backlogs_add(&site->broker->backlogs, site->resource, &task->waiter, task->job);
    gs_job_set_node(task->job, site->node); /* it came with its order */
    gs_job_submit(task->job, site->resource);
}

static void stop_waiting(Task *task) {
    Negotiation *broker = task->agent->broker;
    gs_sim_cancel(broker->sim, task->overrun);
    backlogs_remove(&broker->backlogs, &task->waiter, task->job);
}

/* As the backlog does for the jobs themselves. */
static void prefetch_next(const Backlog *backlog) {
    const GList *first = backlog->waiters.head;
    if (!first || !first->next)
        return;
    const Task *task = (const Task *)((const char *)first - offsetof(Task, waiter.link));
    gs_prefetch(task->application, sizeof(Application));
    gs_prefetch(task->negotiator, sizeof(Negotiator));
    gs_prefetch((const char *)first->next - offsetof(Task, waiter.link), sizeof(Task));
}

static void begin(Task *task) {
    stop_waiting(task);
    prefetch_next(task->agent->site->backlog);
    task->state = TASK_STARTED;
    task->application->has_run = true;
    task->cost = 0;
    task->end = broker_now(task->agent->broker) + task->duration;
}

void unreserved_note_start(Task *task) {
    if (task->state == TASK_SUBMITTED)
        begin(task);
    task->has_instances = task->state == TASK_STARTED;
    if (task->has_instances)
        monitor_add_unreserved(task->agent->broker, task->pes);
}

void unreserved_note_stop(Task *task) {
    if (task->has_instances)
        monitor_add_unreserved(task->application->broker, -task->pes);
    task->has_instances = false;
}

void unreserved_release(Task *task) {
    if (task->state != TASK_SUBMITTED && task->state != TASK_STARTED)
        return;
    Site *site = task->agent->site;
    site->unreserved_pes -= claimed_pes(site, task);
    unreserved_note_stop(task);
    if (task->state == TASK_SUBMITTED) {
        stop_waiting(task);
        gs_job_withdraw(site->broker->grid, task->job);
    }
}
