/* The table of the contenders at each point, in any metrics. */
#include "lib/results/bounds.h"
#include "lib/results/contrast.h"
#include "lib/results/table.h"
#include "lib/results/tables.h"

static void add_bounds(GString *title, const GsAnalysis *analysis, const GsPoint *point) {
    const double size = unit_of_column(analysis, analysis->metric).size;
    g_autofree char *bound = gs_round_number(point->lower_bound / size);
    g_autofree char *method = describe_bound(analysis);
    g_autofree char *best = gs_round_number(best_published(analysis, point));
    g_string_append_printf(title, ", lower bound %s (%s)%s%s", bound, method,
                           *best ? ", best published " : "", best);
}

static char *describe_points(const GsAnalysis *analysis) {
    const GsPoint *point = point_at(analysis, 0);
    const GsRun *run = point->runs[0];
    const bool is_one_matrix = run->instance && analysis->points->len == 1;
    GString *title = g_string_new(is_one_matrix ? run->instance : analysis->results->name);
    if (is_one_matrix && run->tasks > 0)
        g_string_append_printf(title, ": %dx%d (tasks x machines)", run->tasks, run->machines);
    if (is_one_matrix && analysis->bounded)
        add_bounds(title, analysis, point);
    g_autofree char *replications = describe_replications(analysis->points);
    if (replications)
        g_string_append_printf(title, "; means of %s, with 95%% intervals", replications);
    if (analysis->baseline >= 0 && analysis->contender_count > 1)
        g_string_append_printf(title, "; the baseline is %s",
                               analysis->contenders[analysis->baseline]);
    return g_string_free(title, FALSE);
}

typedef struct {
    const GsAnalysis *analysis;
    char *const *metrics;
    double *sizes; /* of each metric's unit */
    bool names_instances;
    GsTable *table;
} Rows;

static void add_mean(const Rows *rows, const GsPoint *point, int contender, int column) {
    const GsAnalysis *analysis = rows->analysis;
    const char *metric = rows->metrics[column];
    add_gap_cell(rows->table,
                 gs_point_estimate(analysis, point, contender, metric).mean / rows->sizes[column],
                 analysis->bounded && strcmp(metric, analysis->bounded->gap) == 0 &&
                     optimal_runs(analysis, point, contender) == point->replications);
}

static void add_comparison(const Rows *rows, Contrast contrast) {
    g_autofree char *p_value = format_p_value(contrast.p_value);
    gs_table_add_number(rows->table, contrast.other > 0 ? contrast.own / contrast.other : NAN);
    gs_table_add_value(rows->table, p_value);
}

/* It is compared with the leader if there is no baseline. */
static void add_row(const Rows *rows, const GsPoint *point, const GsStanding *standing,
                    const Contrast *with_baseline) {
    const GsAnalysis *analysis = rows->analysis;
    const int contender = standing->contender;
    if (rows->names_instances)
        gs_table_add_text(rows->table, point->name);
    for (guint i = 0; i < analysis->swept->len; i++)
        gs_table_add_value(rows->table,
                           point->runs[contender]->values[g_array_index(analysis->swept, int, i)]);
    gs_table_add_text(rows->table, analysis->contenders[contender]);
    add_mean(rows, point, contender, 0);
    gs_table_add_number(rows->table,
                        gs_point_estimate(analysis, point, contender, analysis->metric).margin /
                            rows->sizes[0]);
    add_comparison(rows, with_baseline ? with_baseline[contender]
                                       : (Contrast){NAN, NAN, standing->p_value});
    for (int i = 1; rows->metrics[i]; i++)
        add_mean(rows, point, contender, i);
}

static void add_columns(const Rows *rows) {
    const GsAnalysis *analysis = rows->analysis;
    if (rows->names_instances)
        gs_table_add_column(rows->table, "instance");
    for (guint i = 0; i < analysis->swept->len; i++)
        gs_table_add_column(rows->table,
                            analysis->results->parameters[g_array_index(analysis->swept, int, i)]);
    gs_table_add_column(rows->table, analysis->results->scenario ? "contender" : "scheduler");
    for (int i = 0; rows->metrics[i]; i++) {
        const GsMetricUnit unit = unit_of_column(analysis, rows->metrics[i]);
        g_autofree char *heading = heading_of(rows->metrics[i], unit);
        rows->sizes[i] = unit.size;
        gs_table_add_column(rows->table, heading);
        if (i > 0)
            continue;
        gs_table_add_column(rows->table, MARGIN_HEADING);
        gs_table_add_column(rows->table, "/baseline");
        gs_table_add_column(rows->table, "p");
    }
}

void add_point_section(const GsAnalysis *analysis, char *const *metrics, GArray *sections) {
    const bool names_instances = !analysis->results->scenario && analysis->points->len > 1;
    g_autofree double *sizes = g_new0(double, g_strv_length((char **)metrics));
    const Rows rows = {analysis, metrics, sizes, names_instances,
                       add_section(sections, describe_points(analysis),
                                   (int)analysis->swept->len + names_instances + 1)};
    add_columns(&rows);
    for (guint i = 0; i < analysis->points->len; i++) {
        const GsPoint *point = point_at(analysis, i);
        g_autofree Contrast *with_baseline =
            analysis->baseline >= 0 ? contrast_with_baseline(analysis, point, analysis->metric)
                                    : NULL;
        for (int place = 0; place < analysis->contender_count; place++)
            add_row(&rows, point, &point->ranking.standings[place], with_baseline);
    }
}
