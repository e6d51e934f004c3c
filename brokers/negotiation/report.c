/* The broker's metrics and figures. */
#include "agents.h"

enum {
    SURFACE_CELLS = 20,
};

static double share(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static void report_loss(const Negotiation *broker, GsMetrics *metrics) {
    const Totals *totals = &broker->totals;
    double jobs = 0, lost = 0;
    for (int level = 0; level < broker->level_count; level++) {
        jobs += (double)totals->jobs[level];
        lost += (double)totals->lost[level];
    }
    gs_metrics_set(metrics, "loss_ratio", share(lost, jobs));
    gs_metrics_set(metrics, "utility", share(totals->utility, totals->possible_utility));
    for (int level = 0; level < broker->level_count; level++) {
        g_autofree char *name = g_strdup_printf("loss_ratio_%d", level);
        gs_metrics_set(metrics, name,
                       share((double)totals->lost[level], (double)totals->jobs[level]));
    }
}

/* A rehearsal notes each agent's mean for the real run. */
static void report_instances(Negotiation *broker, GsMetrics *metrics) {
    const double now = broker_now(broker);
    const GsWindow window = gs_grid_window(broker->grid);
    monitor_add_unreserved(broker, 0);
    double instance_time = gs_counter_read(&broker->totals.unreserved_time, broker->grid);
    double busy_time = instance_time;
    for (int number = 0; number < broker->site_count; number++) {
        const Site *site = &broker->sites[number];
        for (guint i = 0; i < site->agents->len; i++) {
            ServiceAgent *agent = site->agents->pdata[i];
            monitor_meter(agent);
            instance_time += gs_counter_read(&agent->factory.measured_instance_time, broker->grid);
            busy_time += gs_counter_read(&agent->factory.measured_busy_time, broker->grid);
            const double mean = now > 0 ? agent->factory.instance_time / now : agent->factory.count;
            if (broker->rehearsal)
                g_array_append_val(broker->rehearsal, mean);
        }
    }
    gs_metrics_set(metrics, "instance_hours", instance_time / 3600);
    gs_metrics_set(metrics, "mean_instances", share(instance_time, window.end - window.start));
    gs_metrics_set(metrics, "instance_utilisation", share(busy_time, instance_time));
    gs_metrics_set(metrics, "instances_created",
                   gs_counter_read(&broker->totals.instances_created, broker->grid));
}

static void report_agents(const Negotiation *broker, GsMetrics *metrics) {
    const Totals *totals = &broker->totals;
    for (ApplicationOutcome outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        g_autofree char *name = g_strconcat("applications_", outcome_name(outcome), NULL);
        gs_metrics_set(metrics, name, (double)totals->outcomes[outcome]);
    }
    gs_metrics_set(metrics, "qos_lowered", (double)totals->degraded);
    gs_metrics_set(metrics, "reschedules", gs_counter_read(&totals->reschedules, broker->grid));
    gs_metrics_set(metrics, "reservations", gs_counter_read(&totals->reservations, broker->grid));
    gs_metrics_set(metrics, "queue_drops", gs_counter_read(&totals->queue_drops, broker->grid));
    gs_metrics_set(metrics, "unreserved", gs_counter_read(&totals->unreserved, broker->grid));
    gs_metrics_set(metrics, "migrations", gs_counter_read(&totals->migrations, broker->grid));
    gs_metrics_set(metrics, "renewals", gs_counter_read(&totals->renewals, broker->grid));
    gs_metrics_set(metrics, "extensions", gs_counter_read(&totals->extensions, broker->grid));
    gs_metrics_set(metrics, "revocations", gs_counter_read(&totals->revocations, broker->grid));
    gs_metrics_set(metrics, "violations", gs_counter_read(&totals->violations, broker->grid));
    gs_metrics_set(metrics, "refused_moves", gs_counter_read(&totals->refused_moves, broker->grid));
    gs_metrics_set(metrics, "messages", gs_counter_read(&totals->messages, broker->grid));
}

static void draw_history(const Negotiation *broker, GsMetrics *metrics) {
    const Totals *totals = &broker->totals;
    GsFigure *figure = gs_metrics_add_figure(
        metrics, &(GsFigureSpec){GS_FIGURE_STEPS, "instances", "Service instances",
                                 "Of all services at all sites. Each holds a PE, or a share of one "
                                 "on a time-shared resource.",
                                 .x = GS_TIME_AXIS, .y = {.label = "Instances"}});
    gs_figure_add_recording(figure, "existing", totals->instance_recorder);
    gs_figure_add_recording(figure, "busy", totals->busy_recorder);
    figure = gs_metrics_add_figure(
        metrics,
        &(GsFigureSpec){GS_FIGURE_BARS, "loss-by-level", "Loss by importance level",
                        "The share of jobs that were lost, or did not complete by their deadlines.",
                        .x = {.label = "Level"}, .y = {.label = "Loss ratio"}});
    for (int level = 0; level < broker->level_count; level++) {
        g_autofree char *name = g_strdup_printf("level %d", level);
        if (totals->jobs[level] > 0)
            gs_figure_add_bar(figure, name,
                              (double)totals->lost[level] / (double)totals->jobs[level]);
    }
}

typedef struct {
    const char *name, *title, *across, *output;
    double (*value)(const Controllers *controllers, double across, double drop_ratio);
} Surface;

static double fitness_by_utilisation(const Controllers *controllers, double across, double drop) {
    return controllers_fitness(controllers, across, drop, 0.5);
}

static double fitness_by_importance(const Controllers *controllers, double across, double drop) {
    return controllers_fitness(controllers, 0.6, drop, across);
}

static void draw_surface(const Negotiation *broker, GsMetrics *metrics, const Surface *surface) {
    GsFigure *figure = gs_metrics_add_figure(
        metrics,
        &(GsFigureSpec){GS_FIGURE_HEAT_MAP, surface->name, surface->title,
                        "The fuzzy controller's output for each pair of inputs, whether or not the "
                        "run met that pair.",
                        .x = {.label = surface->across}, .y = {.label = "Recent drop ratio"},
                        .colour = {.label = surface->output}});
    for (int column = 0; column < SURFACE_CELLS; column++) {
        for (int row = 0; row < SURFACE_CELLS; row++) {
            const double x = (column + 0.5) / SURFACE_CELLS;
            const double y = (row + 0.5) / SURFACE_CELLS * MOST_DROP;
            gs_figure_add_cell(figure, x, y, surface->value(&broker->controllers, x, y));
        }
    }
}

static void draw_controllers(const Negotiation *broker, GsMetrics *metrics) {
    static const Surface surfaces[] = {
        {"igscda-utilisation", "IGSCDA, at importance 0.5", "Utilisation", "CountFitness",
         fitness_by_utilisation},
        {"igscda-importance", "IGSCDA, at utilisation 0.6", "Importance", "CountFitness",
         fitness_by_importance},
        {"fdwfq", "FDWFQ", "Importance", "Weight", controllers_weight},
    };
    if (broker->control == CONTROL_IGSCDA) {
        draw_surface(broker, metrics, &surfaces[0]);
        draw_surface(broker, metrics, &surfaces[1]);
        gs_metrics_attach(metrics, "igscda.fll", gs_fuzzy_to_fll(broker->controllers.igscda));
    }
    if (broker->discipline == QUEUE_FDWFQ) {
        draw_surface(broker, metrics, &surfaces[2]);
        gs_metrics_attach(metrics, "fdwfq.fll", gs_fuzzy_to_fll(broker->controllers.fdwfq));
    }
}

/* A setting of the slots does nothing to a job that has none, nor a policy to one that has. */
static void note_idle_settings(const Negotiation *broker, GsMetrics *metrics) {
    const Totals *totals = &broker->totals;
    const bool sets_slots = broker->discipline != QUEUE_FDWFQ || broker->margin > 1 ||
                            !isnan(broker->period) || broker->saved_applications > 0;
    if (sets_slots && totals->unreserved.total > 0 && totals->reservations.total == 0)
        gs_metrics_note(metrics,
                        "No job needed a slot, so the settings of slots and service agents "
                        "did nothing; reserve=\"all\" gives every job one.");
    if (totals->waited_for_slots)
        gs_metrics_note(metrics, "Jobs waited for slots, in the order that the service agents set. "
                                 "A resource's policy orders only the jobs with no slot.");
}

void negotiation_report(Negotiation *broker, GsMetrics *metrics) {
    report_loss(broker, metrics);
    report_instances(broker, metrics);
    report_agents(broker, metrics);
    agreements_attach(broker, metrics);
    note_idle_settings(broker, metrics);
    if (broker->totals.clamped_priorities)
        gs_metrics_note(metrics,
                        "Priorities outside 0 to %d counted as the nearest importance level; "
                        "`levels` sets how many there are.",
                        broker->level_count - 1);
    if (broker->totals.lacked_return)
        gs_metrics_note(metrics, "Sites with no route back to a user were not asked for offers; "
                                 "negotiation needs routes both ways.");
    if (gs_grid_wants_figures(broker->grid)) {
        draw_history(broker, metrics);
        draw_controllers(broker, metrics);
    }
}
