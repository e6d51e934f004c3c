/* A negotiator that has had orders stays at its site as the watcher of those tasks, until they have
 * ended or gone back to the main agent. */
#include "agents.h"

/* An extension adds this share of the time that the slot has lasted. */
#define EXTENSION 0.25
/* Seconds that a job stays in a queue, or it could leave and rejoin for ever in one instant. */
#define LEAST_STAY 1.0

static bool holds(const Negotiator *negotiator, const Task *task) {
    return task->negotiator == negotiator && task->state != TASK_OPEN &&
           task->state != TASK_RETURNED && task->state != TASK_ENDED;
}

static void note_answer(Negotiator *negotiator) {
    if (--negotiator->undecided > 0)
        return;
    if (negotiator->account)
        negotiator->account->answered += negotiator->ordered_work;
    negotiator->ordered_work = 0;
    messages_send(negotiator, MESSAGE_RESULT);
}

/* Gives up all that the task has at the site. */
static void release_task(Task *task, TaskState next, const char *how) {
    Negotiator *negotiator = task->negotiator;
    if (task->state == TASK_QUEUED) {
        fair_queue_remove(task->agent, task);
        service_agent_wake(task->agent);
    }
    if (task->state == TASK_ORDERED)
        task_count_ordered_files(task, -1);
    if (task->state == TASK_QUEUED || task->state == TASK_ORDERED)
        note_answer(negotiator);
    booking_release(task, how);
    unreserved_release(task);
    application_spend(task->application, -task->cost);
    task->state = next;
    negotiator->tasks--;
    negotiator_leave_if_idle(negotiator);
}

void watcher_revoke_bundle(Negotiator *negotiator) {
    const Application *application = negotiator->application;
    for (int i = 0; i < application->bundle_size; i++) {
        Task *task = application->bundle[i];
        if (!holds(negotiator, task))
            continue;
        gs_count(&application->broker->totals.revocations, application->broker->grid,
                 task->state == TASK_BOOKED);
        release_task(task, TASK_RETURNED, "revoked");
    }
}

void watcher_hear_answer(Task *task, bool is_booked) {
    if (!is_booked) {
        task->state = TASK_UNBOOKED;
        task->application->has_alarm = true; /* the result says so */
        release_task(task, TASK_RETURNED, NULL);
    }
    note_answer(task->negotiator);
}

void watcher_give_back(Task *task, const char *how) {
    release_task(task, TASK_RETURNED, how);
    messages_send(task->negotiator, MESSAGE_ALARM);
}

void watcher_report_violation(Task *task) {
    gs_count(&task->agent->broker->totals.violations, task->agent->broker->grid, 1);
    watcher_give_back(task, "violated");
}

static void miss_start(GsSim *sim G_GNUC_UNUSED, void *task) {
    watcher_report_violation(task);
}

/* A queue promises no start, so the watcher takes the job out when it would be too late. */
static void join_queue(Task *task) {
    const Site *site = task->agent->site;
    if (!gs_resource_accepts(site->resource, task->job)) {
        watcher_report_violation(task);
        return;
    }
    if (task_deadline(task, site->broker->tolerance) < INFINITY)
        task->overrun = gs_sim_schedule(
            site->broker->sim,
            MAX(task->last_due - task->duration, broker_now(site->broker) + LEAST_STAY),
            GS_PRIORITY_LAST, miss_start, task);
    unreserved_submit(task);
}

void watcher_admit(Task *task) {
    gs_count(&task->agent->broker->totals.unreserved, task->agent->broker->grid, 1);
    task_count_ordered_files(task, -1);
    task->state = TASK_ADMITTED;
    if (task->open_parents == 0)
        join_queue(task);
    note_answer(task->negotiator);
}

/* Asks for more time for a job that has outlived its slot. */
static void extend(GsSim *sim, void *data) {
    Task *task = data;
    if (gs_job_state(task->job) == GS_JOB_RETURNING) {
        booking_release(task, "fulfilled");
        return;
    }
    gs_count(&task->agent->broker->totals.extensions, task->agent->broker->grid, 1);
    const double more = fmax(EXTENSION * (task->end - task->start), 1e-9 * task->end);
    /* What follows a lease is somebody else's. A slot that has come to its end goes with it. */
    const double until = task->agent->factory.until;
    booking_extend(task, gs_time_before(task->end, until) ? fmin(task->end + more, until)
                                                          : task->end + more);
    task->overrun = gs_sim_schedule(sim, task->end, GS_PRIORITY_LATE, extend, task);
}

/* NULL if its owner has cancelled it. */
static GsReservation *allotment_reservation(const ServiceAgent *agent) {
    GsReservation *reservation = NULL;
    do
        reservation = gs_resource_next_reservation(agent->site->resource, reservation);
    while (reservation && reservation != agent->factory.lease);
    return reservation;
}

void watcher_dispatch(Task *task) {
    const ServiceAgent *agent = task->agent;
    const Site *site = agent->site;
    if (!gs_resource_accepts(site->resource, task->job)) {
        watcher_report_violation(task);
        return;
    }
    booking_begin(task);
    task->application->has_run = true;
    task->cost = 0;
    task->overrun = gs_sim_schedule(agent->broker->sim, task->end, GS_PRIORITY_LATE, extend, task);
    gs_job_set_node(task->job, site->node); /* it came with its order */
    GsReservation *lease = agent->service ? agent->factory.lease : allotment_reservation(agent);
    if (!lease || !gs_reservation_submit(lease, task->job))
        gs_job_submit(task->job, site->resource);
}

void watcher_book(Task *task, Slot slot) {
    if (booking_make(task, slot))
        watcher_dispatch(task);
    service_agent_wake(slot.agent);
}

/* Most renewals need no further search: the site has one calendar for the task, and no extension
 * has yet to displace it. */
static bool may_simply_advance(const Task *task, double start) {
    return task->open_parents == 0 && !task->agent->site->allotments.head &&
           task->agent->extended_until == 0 &&
           !gs_time_before(task->last_due, start + task->duration);
}

void watcher_renew(Task *task) {
    Negotiation *broker = task->application->broker;
    const double now = broker_now(broker);
    if (task->open_parents == 0)
        task->release = now;
    if (task->state == TASK_BOOKED) {
        const double start = calendar_earliest_move(task);
        if (!gs_time_before(start, task->start))
            return;
        if (may_simply_advance(task, start)) {
            gs_count(&broker->totals.renewals, broker->grid, 1);
            if (booking_advance(task, start))
                watcher_dispatch(task);
            service_agent_wake(task->agent);
            return;
        }
    }
    booking_release(task, "renewed");
    const Slot slot = calendar_earliest(task, MAX(task->release, now), task->last_due);
    if (isinf(slot.start) || gs_time_before(task->last_due, slot.start + task->duration)) {
        watcher_report_violation(task);
        return;
    }
    gs_count(&broker->totals.renewals, broker->grid, 1);
    watcher_book(task, slot);
}

static void renew_ready(GsSim *sim G_GNUC_UNUSED, void *data) {
    Task *task = data;
    if (task->state == TASK_LAPSED || task->state == TASK_BOOKED) {
        watcher_renew(task);
    } else if (task->state == TASK_ADMITTED) {
        join_queue(task);
        backlogs_note_delay(&task->agent->broker->backlogs, task->agent->site->resource);
    }
    application_release(task->application);
}

void watcher_note_ready(Task *task) {
    if (task->state != TASK_LAPSED && task->state != TASK_BOOKED && task->state != TASK_ADMITTED)
        return;
    task->application->holds++;
    gs_sim_defer(task->application->broker->sim, GS_PRIORITY_BROKER, renew_ready, task);
}

void watcher_note_end(Task *task) {
    Negotiator *negotiator = task->negotiator;
    Application *application = task->application;
    const GsJobState state = gs_job_state(task->job);
    const bool is_aborted = application->phase == PHASE_ABORTED;
    if (!negotiator || !holds(negotiator, task))
        return;
    gs_count(&application->broker->totals.revocations, application->broker->grid,
             is_aborted && (task->state == TASK_BOOKED || task->state == TASK_DISPATCHED));
    const bool had_agreement = task->state == TASK_BOOKED || task->state == TASK_DISPATCHED ||
                               task->state == TASK_SUBMITTED || task->state == TASK_STARTED;
    release_task(task, TASK_ENDED,
                 state == GS_JOB_COMPLETED    ? "fulfilled"
                 : state == GS_JOB_UNFINISHED ? "unfinished"
                 : is_aborted                 ? "revoked"
                                              : "violated");
    const bool is_lost = state == GS_JOB_FAILED || state == GS_JOB_REJECTED;
    gs_count(&application->broker->totals.violations, application->broker->grid,
             is_lost && !is_aborted && had_agreement);
    if (is_lost && !is_aborted && application->live_tasks > 1)
        messages_send(negotiator, MESSAGE_FAILURE);
}
