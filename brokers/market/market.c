/* The broker's parameters, its clock, and what it hears from the grid. */
#include "market.h"

enum {
    /* The clock stops after so many samples in which no job started: of an idle grid, and of a busy
     * one. Otherwise stuck or endless jobs would keep it sampling for ever. */
    IDLE_SAMPLES = 12,
    BUSY_SAMPLES = 100000,
};

static const GsParam params[] = {
    {"auction", GS_PARAM_FLAG, "true",
     .help = "If false, each flow goes where it is expected to finish first"},
    {"refine", GS_PARAM_FLAG, "true", .help = "Agents correct estimates by each user's record"},
    WAIT_AT_PARAM,
    CONTROL_PARAMS("4", "1", "0", "4"),
    {"monitoring", GS_PARAM_FLAG, "true",
     .help = "Samples machines and jobs, and applies the rules"},
    {"sample-period", GS_PARAM_NUMBER, "5min", "Time between samples, and between changes of price",
     .range = {GS_UNIT_SECONDS, .min = 1e-3}},
    {"checkpoint-cost", GS_PARAM_NUMBER, "1min",
     "What a checkpoint by the monitor adds to a job's run time", .range = {GS_UNIT_SECONDS}},
    {"control", GS_PARAM_FLAG, "true", .help = "Simulates ahead, and tunes the four controls"},
    {"control-period", GS_PARAM_NUMBER, "6h", "Time between the control agent's decisions",
     .range = {GS_UNIT_SECONDS, .min = 1e-3}},
    {"look-ahead", GS_PARAM_NUMBER, "6h", "How far it simulates",
     .range = {GS_UNIT_SECONDS, .min = 1e-3}},
    {"selection", GS_PARAM_CHOICE, "lexicographic", "How it picks among the candidates",
     .choices = SELECTION_CHOICES},
    {0},
};

static const GsElement elements[] = {
    {"community", "A virtual community of agents; the others bid alone",
     .params = community_params},
    {"archive", "A tier of each round-robin archive", .params = archive_params},
    {"rule", "A threshold on readings or their trend, and what to do", .params = rule_params},
    {"criterion", "An indicator to judge candidates by, the most important first",
     .params = criterion_params},
    {"candidate", "A control vector to try; what it leaves out is the broker's",
     .params = candidate_params},
    {0},
};

static bool is_idle(const Market *market) {
    for (int agent = 0; agent < market->exchange.count; agent++)
        if (gs_resource_first_running(market->sites.all[agent].resource))
            return false;
    return true;
}

static void tick(GsSim *sim, void *data);

/* A sample comes after the failures of its instant. */
static void set_clock(Market *market) {
    const double now = gs_grid_now(market->grid);
    gs_sim_schedule(gs_grid_sim(market->grid), next_multiple(market->sample_period, now),
                    GS_PRIORITY_BROKER, tick, market);
    market->is_awake = true;
}

static void tick(GsSim *sim G_GNUC_UNUSED, void *data) {
    Market *market = data;
    if (market->monitor)
        monitor_sample(market->monitor);
    agents_survey(market);
    auction_reprice(&market->exchange);
    if (market->control)
        control_consider(market->control);
    journal_record_prices(market->journal);
    market->is_awake = false;
    market->idle_samples += is_idle(market);
    if (++market->quiet_samples < BUSY_SAMPLES && market->idle_samples < IDLE_SAMPLES)
        set_clock(market);
    else if (market->monitor)
        monitor_lift_drains(market->monitor);
}

static void take(GsGrid *grid G_GNUC_UNUSED, GsJob *job, GsContext *context) {
    Market *market = context->state;
    const Assignment *assignment = sites_note_taken(&market->sites, job);
    if (assignment && assignment->has_started) {
        agents_note_stop(market, assignment->site->number, job);
        market->agents[assignment->site->number].restarts += !market->is_checkpointing;
    }
    const Quote *quotes = agents_quote_all(market, job);
    if (!assignment && market->control)
        history_note_flow(control_history(market->control), job, quotes);
    market->unsold += gs_job_members(job);
    trade_list(market, job, quotes);
    journal_record_waiting(market->journal);
    if (assignment || !market->is_sold_out || market->sites.must_poll)
        trade_request(market);
}

static void started(GsGrid *grid, GsJob *job, GsContext *context) {
    Market *market = context->state;
    const int agent = gs_resource_number(gs_job_resource(grid, job));
    if (gs_job_data(job))
        agents_note_start(market, agent, job);
    else if (market->control)
        history_note_local_job(control_history(market->control), market, agent, job);
    sites_note_start(&market->sites, job);
    journal_record_waiting(market->journal);
    if (job_start_may_make_room(grid, job))
        trade_request(market);
    market->quiet_samples = market->idle_samples = 0;
    if (!market->is_awake)
        set_clock(market);
}

static void ended(GsGrid *grid G_GNUC_UNUSED, GsJob *job, GsContext *context) {
    Market *market = context->state;
    const Assignment *assignment = sites_note_end(&market->sites, job);
    if (assignment && assignment->has_started) {
        agents_note_stop(market, assignment->site->number, job);
        market->agents[assignment->site->number].failures += gs_job_state(job) == GS_JOB_FAILED;
    }
    journal_record_waiting(market->journal);
    market->is_sold_out = false;
    if (!market->trading.is_due && trade_is_pending(market))
        trade_request(market);
}

static void review_cluster(GsGrid *grid, GsResource *resource, GsContext *context) {
    Market *market = context->state;
    sites_note_change(&market->sites, resource);
    GsJobList released =
        gs_job_list_release(&market->parked, grid, resource, gs_resource_is_open_to);
    for (GsJob *job; (job = gs_job_list_pop(&released));)
        trade_list(market, job, agents_quote_all(market, job));
    trade_request(market);
}

/* The parts that are switched off are checked all the same. */
static bool start_supervision(Market *market, GsContext *context, GError **error) {
    const GsParams *broker = context->params;
    Rulebook book;
    if (!rulebook_read(&book, market, broker, error) ||
        !(market->control = control_new(market, broker, &context->random, error)))
        return false;
    if (!gs_params_flag(broker, "control"))
        g_clear_pointer(&market->control, control_free);
    else if (gs_params_number(broker, "control-period") < market->sample_period)
        return gs_params_error(broker, error,
                               "decides more often than it samples; make 'control-period' at least "
                               "as long as 'sample-period'");
    return !gs_params_flag(broker, "monitoring") ||
           (market->monitor = monitor_new(market, &book, broker, error));
}

static bool start(GsContext *context, GError **error) {
    Market *market = context->state;
    const GsParams *broker = context->params;
    *market = (Market){.grid = context->environment.grid,
                       .exchange = {.controls = controls_read(broker, (Controls){{0}}),
                                    .is_auction = gs_params_flag(broker, "auction")},
                       .refines = gs_params_flag(broker, "refine"),
                       .sample_period = gs_params_number(broker, "sample-period"),
                       .checkpoint_cost = gs_params_number(broker, "checkpoint-cost")};
    gs_grid_expect_failures(market->grid);
    trade_start(market);
    if (!agents_start(market, broker, error))
        return false;
    market->journal = journal_new(market);
    return start_supervision(market, context, error);
}

static void stop(GsContext *context) {
    Market *market = context->state;
    g_clear_pointer(&market->control, control_free);
    g_clear_pointer(&market->monitor, monitor_free);
    g_clear_pointer(&market->journal, journal_free);
    trade_stop(market);
    agents_stop(market);
}

static void report(GsMetrics *metrics, GsContext *context) {
    const Market *market = context->state;
    gs_grid_add_load_metrics(market->grid, metrics);
    journal_report(market->journal, metrics);
    const bool reorders = gs_params_number(context->params, "short-first") > 0;
    sites_report(&market->sites, reorders ? "short-first" : NULL, metrics);
}

GS_DEFINE_BROKER(market, .name = "market",
                 .summary = "Auctions flows among agents, monitors machines, and simulates ahead",
                 .params = params, .elements = elements, .state_size = sizeof(Market),
                 .start = start, .stop = stop, .take = take, .started = started, .ended = ended,
                 .resource_changed = review_cluster, .access_changed = review_cluster,
                 .report = report);
