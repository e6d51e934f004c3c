/* The market's log of alerts and decisions, and its metrics, files and figures. */
#include "market.h"

#include <gridspan/table.h>

enum {
    MAX_ENTRIES = 100000, /* of each log; later ones are only counted */
    MAX_PRICES = 10,
};

static const char *const action_names[ACTION_COUNT] = {"alert", "drain", "checkpoint", "steer"};

struct Journal {
    const Market *market;
    GArray *alerts, *decisions;
    GsCounter alert_count, decision_count, signals, checkpoints, checkpoint_time, drains,
        false_alarms;
    double first_signal;
    GsRecorder *health, *unsold, *sold, *prices[MAX_PRICES];
};

static int count_prices(const Journal *journal) {
    return MIN(journal->market->exchange.count, MAX_PRICES);
}

Journal *journal_new(const Market *market) {
    Journal *journal = g_new(Journal, 1);
    *journal = (Journal){.market = market,
                         .alerts = g_array_new(FALSE, FALSE, sizeof(Alert)),
                         .decisions = g_array_new(FALSE, FALSE, sizeof(Decision)),
                         .health = gs_recorder_new(market->grid, GS_RECORD_SAMPLES),
                         .unsold = gs_recorder_new(market->grid, GS_RECORD_LEVEL),
                         .sold = gs_recorder_new(market->grid, GS_RECORD_LEVEL)};
    for (int agent = 0; agent < count_prices(journal); agent++)
        journal->prices[agent] = gs_recorder_new(market->grid, GS_RECORD_SAMPLES);
    return journal;
}

void journal_free(Journal *journal) {
    for (int agent = 0; agent < count_prices(journal); agent++)
        gs_recorder_free(journal->prices[agent]);
    gs_recorder_free(journal->health);
    gs_recorder_free(journal->unsold);
    gs_recorder_free(journal->sold);
    g_array_unref(journal->alerts);
    g_array_unref(journal->decisions);
    g_free(journal);
}

static void keep(const Journal *journal, GArray *log, const void *entry) {
    if (log->len < MAX_ENTRIES && gs_grid_wants_figures(journal->market->grid))
        g_array_append_vals(log, entry, 1);
}

void journal_add_alert(Journal *journal, Alert alert) {
    gs_count(&journal->alert_count, journal->market->grid, 1);
    keep(journal, journal->alerts, &alert);
}

void journal_add_decision(Journal *journal, const Decision *decision) {
    gs_count(&journal->decision_count, journal->market->grid, 1);
    if (journal->signals.total == 0)
        journal->first_signal = decision->time;
    gs_count(&journal->signals, journal->market->grid, decision->selected == 0);
    keep(journal, journal->decisions, decision);
}

void journal_count_checkpoint(Journal *journal, double pe_seconds) {
    gs_count(&journal->checkpoints, journal->market->grid, 1);
    gs_count(&journal->checkpoint_time, journal->market->grid, pe_seconds);
}

void journal_count_drain(Journal *journal) {
    gs_count(&journal->drains, journal->market->grid, 1);
}

void journal_count_false_alarm(Journal *journal) {
    gs_count(&journal->false_alarms, journal->market->grid, 1);
}

void journal_record_health(Journal *journal, double lowest) {
    gs_record(journal->health, lowest);
}

void journal_record_waiting(Journal *journal) {
    if (!gs_grid_wants_figures(journal->market->grid))
        return;
    gs_record(journal->unsold, (double)journal->market->unsold);
    gs_record(journal->sold, (double)journal->market->sites.pending_jobs);
}

void journal_record_prices(Journal *journal) {
    for (int agent = 0; agent < count_prices(journal); agent++)
        gs_record(journal->prices[agent], journal->market->exchange.bidders[agent].price);
}

static const char *cluster_name(const Journal *journal, int agent) {
    return gs_resource_describe(journal->market->sites.all[agent].resource)->name;
}

static void add_columns(GsTable *table, const char *names) {
    g_auto(GStrv) columns = g_strsplit(names, "|", -1);
    for (char **name = columns; *name; name++)
        gs_table_add_column(table, *name);
}

static void attach(GsMetrics *metrics, const char *name, const GsTable *table) {
    GString *text = g_string_new(NULL);
    gs_table_write(table, GS_FORMAT_CSV, text);
    gs_metrics_attach(metrics, name, text);
}

static void save_alerts(const Journal *journal, GsMetrics *metrics) {
    g_autoptr(GsTable) table = gs_table_new(1);
    add_columns(table, "time|rule|action|resource|machine|user|value");
    for (guint i = 0; i < journal->alerts->len; i++) {
        const Alert *alert = &g_array_index(journal->alerts, Alert, i);
        gs_table_add_number(table, alert->time);
        gs_table_add_text(table, alert->rule->name);
        gs_table_add_text(table, action_names[alert->rule->action]);
        gs_table_add_text(table, cluster_name(journal, alert->agent));
        gs_table_add_number(table, alert->machine < 0 ? NAN : (double)alert->machine);
        gs_table_add_text(
            table, alert->user < 0 ? "" : gs_grid_user(journal->market->grid, alert->user)->name);
        gs_table_add_number(table, alert->value);
    }
    attach(metrics, "alerts.csv", table);
}

static void save_decisions(const Journal *journal, GsMetrics *metrics) {
    g_autoptr(GsTable) table = gs_table_new(1);
    add_columns(table, "time|candidates|admissible|selected");
    for (int i = 0; i < CONTROL_COUNT; i++)
        gs_table_add_column(table, control_names[i]);
    add_columns(table, INDICATOR_CHOICES);
    for (guint row = 0; row < journal->decisions->len; row++) {
        const Decision *decision = &g_array_index(journal->decisions, Decision, row);
        gs_table_add_number(table, decision->time);
        gs_table_add_number(table, decision->candidates);
        gs_table_add_number(table, decision->admissible);
        gs_table_add_number(table, decision->selected);
        for (int i = 0; i < CONTROL_COUNT; i++)
            gs_table_add_number(table, decision->controls.value[i]);
        for (int i = 0; i < INDICATOR_COUNT; i++)
            gs_table_add_number(table, decision->selected ? decision->expected.value[i] : NAN);
    }
    attach(metrics, "decisions.csv", table);
}

static void draw_decisions(const Journal *journal, GsMetrics *metrics) {
    const Decision *decisions = (const Decision *)journal->decisions->data;
    GsFigure *figure = gs_metrics_add_figure(
        metrics,
        &(GsFigureSpec){
            GS_FIGURE_STEPS, "controls", "The control agent's decisions",
            "A signal is a period in which no candidate was selected. A control of 0 is not drawn.",
            .x = GS_TIME_AXIS, .y = {"Value in force", .is_log = true}});
    for (int i = 0; i < CONTROL_COUNT; i++) {
        gs_figure_add_series(figure, control_names[i]);
        for (guint row = 0; row < journal->decisions->len; row++) {
            const double value = decisions[row].controls.value[i];
            gs_figure_add_point(figure, decisions[row].time, value > 0 ? value : NAN);
        }
    }
    for (guint row = 0; row < journal->decisions->len; row++)
        gs_figure_add_marker(figure, decisions[row].time,
                             decisions[row].selected ? "decision" : "signal");
}

static void draw_alerts(const Journal *journal, GsMetrics *metrics) {
    GsFigure *figure = gs_metrics_add_figure(
        metrics, &(GsFigureSpec){GS_FIGURE_LINES, "alerts", "Alerts, and the least healthy machine",
                                 "A mark shows when a rule began to fire for a machine or a user.",
                                 .x = GS_TIME_AXIS, .y = {.label = "Lowest health reading"}});
    gs_figure_add_recording(figure, NULL, journal->health);
    for (guint i = 0; i < journal->alerts->len; i++) {
        const Alert *alert = &g_array_index(journal->alerts, Alert, i);
        gs_figure_add_marker(figure, alert->time, alert->rule->name);
    }
}

static void draw_market(const Journal *journal, GsMetrics *metrics) {
    GsFigure *waiting = gs_metrics_add_figure(
        metrics, &(GsFigureSpec){GS_FIGURE_STEPS, "waiting", "Where jobs wait",
                                 "Jobs that no cluster has taken yet, and those that one has taken "
                                 "and has yet to give PEs. Local users' jobs, and those that a "
                                 "policy has preempted, are left out.",
                                 .x = GS_TIME_AXIS, .y = {.label = "Jobs"}});
    gs_figure_add_recording(waiting, "for sale", journal->unsold);
    gs_figure_add_recording(waiting, "taken by a cluster", journal->sold);
    if (!journal->market->exchange.is_auction)
        return;
    const int clusters = journal->market->exchange.count;
    g_autofree char *caption =
        clusters > MAX_PRICES
            ? g_strdup_printf("The agents' prices at the first %d of %d clusters.", MAX_PRICES,
                              clusters)
            : g_strdup("The price of each cluster's agent as the run goes on.");
    GsFigure *prices = gs_metrics_add_figure(
        metrics, &(GsFigureSpec){GS_FIGURE_LINES, "prices", "Auction prices", caption,
                                 .x = GS_TIME_AXIS, .y = {.label = "Credits for a PE-second"}});
    for (int agent = 0; agent < count_prices(journal); agent++)
        gs_figure_add_recording(prices, cluster_name(journal, agent), journal->prices[agent]);
}

/* Agents in no community count as one more. */
static void draw_revenue(const Market *market, GsMetrics *metrics) {
    const int count = (int)market->community_names->len;
    g_autofree double *revenues = g_new0(double, count + 1);
    for (int agent = 0; agent < market->exchange.count; agent++)
        revenues[market->agents[agent].community + 1] +=
            gs_counter_read(&market->agents[agent].revenue, market->grid);
    GsFigure *figure = gs_metrics_add_figure(
        metrics, &(GsFigureSpec){GS_FIGURE_BARS, "revenue", "Credits that each community won",
                                 "Credits rank the bids, and are not money. Users pay owners the "
                                 "resources' list prices, which is what 'cost' counts.",
                                 .x = {.label = "Community"}, .y = {.label = "Auction credits"}});
    for (int community = 0; community < count; community++)
        gs_figure_add_bar(figure, market->community_names->pdata[community],
                          revenues[community + 1]);
    if (revenues[0] > 0)
        gs_figure_add_bar(figure, "agents on their own", revenues[0]);
}

static void add_figures(const Journal *journal, GsMetrics *metrics) {
    const Market *market = journal->market;
    draw_market(journal, metrics);
    if (market->exchange.is_auction && market->community_names->len > 0)
        draw_revenue(market, metrics);
    if (market->monitor) {
        save_alerts(journal, metrics);
        draw_alerts(journal, metrics);
    }
    if (market->control) {
        save_decisions(journal, metrics);
        draw_decisions(journal, metrics);
    }
}

void journal_report(const Journal *journal, GsMetrics *metrics) {
    const Market *market = journal->market;
    double payments = 0;
    for (int agent = 0; agent < market->exchange.count; agent++)
        payments += gs_counter_read(&market->agents[agent].revenue, market->grid);
    const double decisions = gs_counter_read(&journal->decision_count, market->grid),
                 signals = gs_counter_read(&journal->signals, market->grid);
    gs_metrics_set(metrics, "auctions", gs_counter_read(&market->auctions, market->grid));
    gs_metrics_set(metrics, "payments", payments);
    gs_metrics_set(metrics, "handovers", gs_counter_read(&market->handovers, market->grid));
    gs_metrics_set(metrics, "alerts", gs_counter_read(&journal->alert_count, market->grid));
    gs_metrics_set(metrics, "drains", gs_counter_read(&journal->drains, market->grid));
    gs_metrics_set(metrics, "false_alarms", gs_counter_read(&journal->false_alarms, market->grid));
    gs_metrics_set(metrics, "checkpoints", gs_counter_read(&journal->checkpoints, market->grid));
    gs_metrics_set(metrics, "checkpoint_time",
                   gs_counter_read(&journal->checkpoint_time, market->grid));
    gs_metrics_set(metrics, "control_decisions", decisions);
    gs_metrics_set(metrics, "control_signals", signals);
    if (signals > 0)
        gs_metrics_note(metrics,
                        "The control agent selected no candidate in %.0f of %.0f periods, first at "
                        "%.10g s, and kept its controls.",
                        signals, decisions, journal->first_signal);
    if (gs_grid_wants_figures(market->grid))
        add_figures(journal, metrics);
}
