/* The broker: it hands the grid's calls, and the messages that arrive, to the agents. */
#include "agents.h"

#include <gridspan/scenario.h>

/* The rehearsal is the same run under IGSCDA. */
static void match_rehearsal(Negotiation *broker) {
    g_autoptr(GArray) means = g_array_new(FALSE, FALSE, sizeof(double));
    GError *error = NULL;
    if (!gs_grid_rehearse(broker->grid, means, &error)) {
        gs_grid_fail(broker->grid, error);
        return;
    }
    const double *mean = (const double *)means->data;
    for (int site = 0; site < broker->site_count; site++)
        for (guint i = 0; i < broker->sites[site].agents->len; i++)
            control_match(broker->sites[site].agents->pdata[i], *mean++);
}

static void open_sites(GsSim *sim G_GNUC_UNUSED, void *data) {
    Negotiation *broker = data;
    broker->rehearsal = gs_grid_rehearsal(broker->grid);
    if (broker->rehearsal)
        broker->control = CONTROL_IGSCDA;
    if (broker->control == CONTROL_MATCHED)
        match_rehearsal(broker);
    for (int i = 0; i < broker->site_count; i++) {
        allotments_find(&broker->sites[i]);
        site_manager_review(&broker->sites[i]);
    }
}

static void receive(Message message) {
    static void (*const handlers[])(Negotiator *) = {
        [MESSAGE_BUNDLE] = negotiator_hear_bundle,   [MESSAGE_ORDERS] = negotiator_hear_orders,
        [MESSAGE_ABORT] = negotiator_hear_abort,     [MESSAGE_REPORT] = main_agent_hear_report,
        [MESSAGE_RESULT] = main_agent_hear_result,   [MESSAGE_ALARM] = main_agent_hear_alarm,
        [MESSAGE_FAILURE] = main_agent_hear_failure,
    };
    handlers[message.type](message.negotiator);
}

static void reconnect(GsSim *sim G_GNUC_UNUSED, void *broker) {
    messages_send_held(broker);
    main_agent_wake_all(broker);
}

static bool start(GsContext *context, GError **error) {
    Negotiation *broker = context->state;
    GsGrid *grid = context->environment.grid;
    *broker = (Negotiation){.grid = grid,
                            .sim = gs_grid_sim(grid),
                            .network = gs_grid_network(grid),
                            .random = &context->random,
                            .receive = receive,
                            .backlogs = {grid, migration_begin, broker},
                            .reconnection = {reconnect, broker},
                            .totals.instance_recorder = gs_recorder_new(grid, GS_RECORD_LEVEL),
                            .totals.busy_recorder = gs_recorder_new(grid, GS_RECORD_LEVEL),
                            .agreements = g_string_new(NULL)};
    backlogs_init(&broker->backlogs);
    gs_sim_schedule(broker->sim, 0, GS_PRIORITY_FIRST, open_sites, broker);
    return settings_apply(broker, context->params, error);
}

static void stop(GsContext *context) {
    Negotiation *broker = context->state;
    while (broker->workflows.head)
        application_free(broker->workflows.head->data);
    for (int i = 0; i < broker->site_count; i++)
        site_manager_clear(&broker->sites[i]);
    for (int user = 0; broker->interfaces && user < gs_grid_user_count(broker->grid); user++)
        interface_agent_clear(&broker->interfaces[user]);
    backlogs_clear(&broker->backlogs);
    g_free(broker->sites);
    g_free(broker->interfaces);
    controllers_clear(&broker->controllers);
    gs_pool_clear(&broker->pool);
    g_free(broker->instant_messages.messages);
    g_free(broker->held_messages.messages);
    gs_recorder_free(broker->totals.instance_recorder);
    gs_recorder_free(broker->totals.busy_recorder);
    if (broker->agreements)
        g_string_free(broker->agreements, TRUE);
}

static bool submit(GsGrid *grid G_GNUC_UNUSED, GsJob *job, GsContext *context) {
    const Negotiation *broker = context->state;
    return interface_agent_submit(&broker->interfaces[gs_job_task(job)->user], job);
}

/* A job that is a task already has been sent back by its resource. */
static void take(GsGrid *grid, GsJob *job, GsContext *context) {
    Task *task = gs_job_data(job);
    if (task)
        watcher_report_violation(task);
    else
        submit(grid, job, context);
}

static void count_job(Negotiation *broker, const GsJob *job, int level) {
    const int jobs = broker_count_judged(broker, job);
    broker->totals.jobs[level] += jobs;
    if (gs_job_state(job) != GS_JOB_COMPLETED ||
        gs_time_before(gs_job_task(job)->deadline, broker_now(broker)))
        broker->totals.lost[level] += jobs;
}

static void started(GsGrid *grid G_GNUC_UNUSED, GsJob *job, GsContext *context G_GNUC_UNUSED) {
    Task *task = gs_job_data(job);
    if (task)
        unreserved_note_start(task);
}

static void stopped(GsGrid *grid G_GNUC_UNUSED, GsJob *job, GsContext *context G_GNUC_UNUSED) {
    Task *task = gs_job_data(job);
    if (task)
        unreserved_note_stop(task);
}

static void ended(GsGrid *grid, GsJob *job, GsContext *context) {
    Negotiation *broker = context->state;
    Task *task = gs_job_data(job);
    broker->totals.clamped_priorities |= broker_level(broker, job) != gs_job_priority(job);
    if (task) {
        count_job(broker, job, task->application->level);
        task_note_end(task);
    } else if (gs_grid_user(grid, gs_job_task(job)->user)->is_local) {
        count_job(broker, job, broker_level(broker, job));
    } else {
        misfits_add(&broker->interfaces[gs_job_task(job)->user], job);
    }
    const GsResource *resource = gs_job_resource(grid, job);
    if (resource) {
        site_manager_note_free_pes(&broker->sites[gs_resource_number(resource)]);
        backlogs_note_vacancy(&broker->backlogs, resource);
    }
}

static void resource_changed(GsGrid *grid G_GNUC_UNUSED, GsResource *resource, GsContext *context) {
    Negotiation *broker = context->state;
    site_manager_wake(&broker->sites[gs_resource_number(resource)]);
    backlogs_note_change(&broker->backlogs, resource);
}

/* Sites watch reservations themselves, and most are their own leases. */
static void access_changed(GsGrid *grid, GsResource *resource, GsContext *context) {
    Negotiation *broker = context->state;
    if (resource) {
        backlogs_note_vacancy(&broker->backlogs, resource);
        return;
    }
    gs_rounds_request(&broker->reconnection, grid);
    backlogs_note_change(&broker->backlogs, NULL);
}

static void report(GsMetrics *metrics, GsContext *context) {
    Negotiation *broker = context->state;
    for (int user = 0; user < gs_grid_user_count(broker->grid); user++)
        misfits_drop(&broker->interfaces[user]);
    negotiation_report(broker, metrics);
}

GS_DEFINE_BROKER(negotiation, .name = "negotiation",
                 .summary = "Agents negotiate advance reservations on service instances (MAAG)",
                 .params = negotiation_params, .elements = negotiation_elements,
                 .state_size = sizeof(Negotiation), .start = start, .stop = stop, .take = take,
                 .take_blocked = submit, .started = started, .stopped = stopped, .ended = ended,
                 .resource_changed = resource_changed, .access_changed = access_changed,
                 .report = report);
