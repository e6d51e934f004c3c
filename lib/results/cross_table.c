/* The table that papers print: instances, classes or a sweep's points by contenders. */
#include "lib/results/bounds.h"
#include "lib/results/ranking.h"
#include "lib/results/table.h"
#include "lib/results/tables.h"

#include <gsl/gsl_statistics_double.h>

enum {
    MOST_EXTRA_DECIMALS = 3,
};

enum {
    STATISTIC_MEAN,
    STATISTIC_BEST,
    STATISTIC_DEVIATION,
    STATISTIC_COUNT,
};

static const char *const statistic_names[STATISTIC_COUNT] = {"mean", "best", "sd"};

/* From the most telling to the least. People are shown the first that a row has. */
enum {
    REFERENCE_OPTIMUM,
    REFERENCE_PUBLISHED,
    REFERENCE_BOUND,
    REFERENCE_COUNT,
};

static const char *const reference_names[REFERENCE_COUNT] = {"optimum", "best known",
                                                             "lower bound"};

typedef struct {
    double of[STATISTIC_COUNT];
    bool wins;
} Entry;

typedef struct {
    const GsAnalysis *analysis;
    CrossForm form;
    bool is_by_class; /* a row is a class of drawn instances, and not one point */
    bool has_spread;
    bool shapes_differ;
    GsMetricUnit unit;
    GsTable *table;
} Cross;

typedef struct {
    const char *name;
    const GsPoint *point; /* NULL for a class */
    double references[REFERENCE_COUNT];
    Entry *entries; /* by place in the overall ranking */
} Row;

static Entry enter_values(const Cross *cross, const GArray *values) {
    const double *numbers = (const double *)values->data;
    if (values->len == 0)
        return (Entry){{NAN, NAN, NAN}, false};
    const double least = gsl_stats_min(numbers, 1, values->len);
    const double most = gsl_stats_max(numbers, 1, values->len);
    const double deviation = values->len == 1              ? NAN
                             : gs_same_figure(least, most) ? 0
                                                           : gsl_stats_sd(numbers, 1, values->len);
    const double best = cross->analysis->more_is_better ? most : least;
    return (Entry){
        {gs_estimate(numbers, (int)values->len).mean, cross->is_by_class ? NAN : best, deviation},
        false};
}

static void add_value(GArray *values, double value) {
    if (!isnan(value))
        g_array_append_val(values, value);
}

static void fill_from_point(const Cross *cross, Row *row, const GsPoint *point) {
    const GsAnalysis *analysis = cross->analysis;
    const double references[] = {known_optimum(analysis, point), best_published(analysis, point),
                                 point->lower_bound};
    bool has_reference = false;
    for (int i = 0; i < REFERENCE_COUNT; i++) {
        row->references[i] = has_reference && cross->form != CROSS_DATA ? NAN : references[i];
        has_reference |= !isnan(references[i]);
    }
    row->name = *point->name ? point->name : analysis->results->name;
    row->point = point;
    const GsStanding *behind = point->ranking.standings + leader_count(analysis, &point->ranking);
    for (int place = 0; place < cross->analysis->contender_count; place++) {
        const int contender = contender_in_place(analysis, place);
        g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
        for (int i = 0; i < point->replications; i++)
            add_value(values, gs_metrics_get(
                                  point->runs[i * analysis->contender_count + contender]->metrics,
                                  analysis->metric));
        row->entries[place] = enter_values(cross, values);
        row->entries[place].wins = standing_of(&point->ranking, contender) < behind;
    }
}

/* The class NULL has all instances. */
static void fill_from_class(const Cross *cross, Row *row, const char *class_name) {
    const GsAnalysis *analysis = cross->analysis;
    g_autoptr(GPtrArray) points = g_ptr_array_new();
    double bounds = 0, leading = INFINITY;
    for (guint i = 0; i < analysis->points->len; i++)
        if (is_in_class(point_at(analysis, i), class_name)) {
            g_ptr_array_add(points, analysis->points->pdata[i]);
            bounds += point_at(analysis, i)->lower_bound;
        }
    *row = (Row){((const GsPoint *)points->pdata[0])->runs[0]->class_name,
                 NULL,
                 {NAN, NAN, bounds / points->len},
                 row->entries};
    for (int place = 0; place < analysis->contender_count; place++) {
        g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
        for (guint i = 0; i < points->len; i++)
            add_value(values,
                      gs_point_estimate(analysis, points->pdata[i],
                                        contender_in_place(analysis, place), analysis->metric)
                          .mean);
        row->entries[place] = enter_values(cross, values);
        leading = fmin(
            leading, badness_of(row->entries[place].of[STATISTIC_MEAN], analysis->more_is_better));
    }
    for (Entry *entry = row->entries; entry < row->entries + cross->analysis->contender_count;
         entry++)
        entry->wins = gs_same_figure(
            leading, badness_of(entry->of[STATISTIC_MEAN], analysis->more_is_better));
}

static guint swept_keys(const Cross *cross) {
    return cross->analysis->swept->len;
}

static int reference_columns(const Cross *cross) {
    const GsAnalysis *analysis = cross->analysis;
    /* A gap has its bound in it already, and is in another unit. */
    return analysis->bounded && !analysis->results->scenario &&
                   strcmp(analysis->metric, analysis->bounded->metric) == 0
               ? REFERENCE_COUNT
               : 0;
}

static void add_keys(const Cross *cross, const Row *row, bool are_blank) {
    const GArray *swept = cross->analysis->swept;
    if (swept_keys(cross) == 0)
        gs_table_add_text(cross->table, are_blank ? "" : row->name);
    for (guint i = 0; i < swept_keys(cross); i++)
        gs_table_add_value(cross->table,
                           are_blank ? ""
                                     : row->point->runs[0]->values[g_array_index(swept, int, i)]);
}

static void add_data(const Cross *cross, const Row *row) {
    g_autoptr(GPtrArray) winners = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    add_keys(cross, row, false);
    for (int i = 0; i < reference_columns(cross); i++)
        gs_table_add_number(cross->table, row->references[i]);
    for (int place = 0; place < cross->analysis->contender_count; place++) {
        for (int statistic = 0; statistic < STATISTIC_COUNT; statistic++)
            gs_table_add_number(cross->table, row->entries[place].of[statistic]);
        if (row->entries[place].wins)
            g_ptr_array_add(
                winners, cross->analysis->contenders[contender_in_place(cross->analysis, place)]);
    }
    g_autofree char *names = g_strjoinv(" = ", (char **)winners->pdata);
    gs_table_add_text(cross->table, names);
}

static bool look_alike(const Cross *cross, double first, double second, int decimals) {
    g_autofree char *one = format_number(first / cross->unit.size, decimals);
    g_autofree char *other = format_number(second / cross->unit.size, decimals);
    return !gs_same_figure(first, second) && strcmp(one, other) == 0;
}

/* Whether rounding would make a winner seem to tie with a loser, or to reach the optimum. */
static bool blurs_winner(const Cross *cross, const Row *row, int decimals) {
    const Entry *winner = row->entries, *end = row->entries + cross->analysis->contender_count;
    while (winner + 1 < end && !winner->wins)
        winner++;
    const double mean = winner->of[STATISTIC_MEAN];
    bool blurs = false;
    for (const Entry *entry = row->entries; entry < end; entry++)
        blurs |= !entry->wins && look_alike(cross, mean, entry->of[STATISTIC_MEAN], decimals);
    for (int i = 0; i < reference_columns(cross); i++)
        blurs |= look_alike(cross, mean, row->references[i], decimals);
    return blurs;
}

/* Rows differ in scale, so each has its own decimals: none from a million on. */
static int row_decimals(const Cross *cross, const Row *row) {
    double least = INFINITY, most = 0;
    bool is_whole = true;
    for (int place = 0; place < cross->analysis->contender_count; place++) {
        const double mean = fabs(row->entries[place].of[STATISTIC_MEAN] / cross->unit.size);
        least = mean > 1e-7 ? fmin(least, mean) : least;
        most = fmax(most, mean);
        is_whole &=
            !(mean != rint(mean) && mean > 0) && !(row->entries[place].of[STATISTIC_DEVIATION] > 0);
    }
    for (int i = 0; i < reference_columns(cross); i++)
        is_whole &= isnan(row->references[i]) || row->references[i] == rint(row->references[i]);
    const int usual = is_whole || least >= 1e6 ? 0 : decimals_for_range(least, most);
    for (int decimals = usual; decimals <= usual + MOST_EXTRA_DECIMALS; decimals++)
        if (!blurs_winner(cross, row, decimals))
            return decimals;
    return usual;
}

static void add_rounded(const Cross *cross, double value, int decimals) {
    g_autofree char *text = format_number(value / cross->unit.size, decimals);
    gs_table_add_value(cross->table, text);
}

/* Empty where the folder has lost it. */
static char *format_shape(const GsPoint *point) {
    if (point->runs[0]->tasks == 0)
        return g_strdup("");
    return g_strdup_printf("%dx%d", point->runs[0]->tasks, point->runs[0]->machines);
}

static void add_line(const Cross *cross, const Row *row, int statistic) {
    const bool is_first = statistic == STATISTIC_MEAN;
    const int decimals = row_decimals(cross, row);
    add_keys(cross, row, !is_first);
    g_autofree char *shape =
        is_first && cross->shapes_differ && row->point ? format_shape(row->point) : g_strdup("");
    gs_table_add_text(cross->table, shape);
    gs_table_add_text(cross->table, cross->has_spread ? statistic_names[statistic] : "");
    for (int i = 0; i < reference_columns(cross); i++)
        add_rounded(cross, is_first ? row->references[i] : NAN, decimals);
    for (int place = 0; place < cross->analysis->contender_count; place++) {
        const bool is_shown =
            is_first || !row->point ||
            !draws_nothing(cross->analysis, row->point, contender_in_place(cross->analysis, place));
        add_rounded(cross, is_shown ? row->entries[place].of[statistic] : NAN, decimals);
        if (is_first && row->entries[place].wins && cross->analysis->contender_count > 1)
            table_mark_best(cross->table);
    }
}

static void add_row(const Cross *cross, const Row *row) {
    if (cross->form == CROSS_DATA) {
        add_data(cross, row);
        return;
    }
    add_line(cross, row, STATISTIC_MEAN);
    if (cross->has_spread && !cross->is_by_class)
        add_line(cross, row, STATISTIC_BEST);
    if (cross->has_spread)
        add_line(cross, row, STATISTIC_DEVIATION);
}

/* Parameters would widen a column, so they go to the title if the name is distinct without them. */
static char *short_name(const GsAnalysis *analysis, int contender) {
    const char *name = analysis->contenders[contender];
    const size_t length = strcspn(name, ":");
    for (int i = 0; i < analysis->contender_count; i++)
        if (i != contender && strcspn(analysis->contenders[i], ":") == length &&
            strncmp(analysis->contenders[i], name, length) == 0)
            return g_strdup(name);
    return g_strndup(name, length > 0 ? length : strlen(name));
}

static void add_columns(const Cross *cross) {
    const GsAnalysis *analysis = cross->analysis;
    const bool is_data = cross->form == CROSS_DATA, is_sweep = analysis->results->scenario;
    if (swept_keys(cross) == 0)
        gs_table_add_column(cross->table, is_sweep             ? "scenario"
                                          : cross->is_by_class ? "class"
                                                               : "instance");
    for (guint i = 0; i < swept_keys(cross); i++)
        gs_table_add_column(cross->table,
                            analysis->results->parameters[g_array_index(analysis->swept, int, i)]);
    if (!is_data) {
        gs_table_add_column(cross->table, "shape");
        gs_table_add_column(cross->table, "");
    }
    for (int i = 0; i < reference_columns(cross); i++)
        gs_table_add_column(cross->table, reference_names[i]);
    for (int place = 0; place < cross->analysis->contender_count; place++) {
        const int contender = contender_in_place(analysis, place);
        for (int i = 0; i < (is_data ? STATISTIC_COUNT : 1); i++) {
            g_autofree char *name =
                is_data ? g_strjoin(" ", analysis->contenders[contender], statistic_names[i], NULL)
                        : short_name(analysis, contender);
            gs_table_add_column(cross->table, name);
        }
    }
    if (is_data)
        gs_table_add_column(cross->table, "winner");
}

static bool shows_bound(const Cross *cross) {
    const GsAnalysis *analysis = cross->analysis;
    for (guint i = 0; reference_columns(cross) > 0 && i < analysis->points->len; i++)
        if (cross->is_by_class || (isnan(known_optimum(analysis, point_at(analysis, i))) &&
                                   isnan(best_published(analysis, point_at(analysis, i)))))
            return true;
    return false;
}

static bool lost_jobs_decide(const GsAnalysis *analysis) {
    for (guint i = 0; i < analysis->points->len; i++)
        for (int place = 1; place < analysis->contender_count; place++)
            if (point_at(analysis, i)->ranking.standings[place].blocks_by_jobs > 0)
                return true;
    return false;
}

static char *describe_cross(const Cross *cross) {
    const GsAnalysis *analysis = cross->analysis;
    const GsResults *results = analysis->results;
    g_autofree char *label = metric_label(analysis, analysis->metric);
    g_autofree char *heading = heading_of(label, cross->unit);
    g_autofree char *replications = describe_replications(analysis->points);
    GString *title = g_string_new(NULL);
    g_string_printf(title, "Each %s's %s",
                    cross->is_by_class ? "class" : point_word(results, false), heading);
    if (cross->is_by_class)
        g_string_append_printf(title, ", as the mean%s over its %s",
                               cross->has_spread ? " and standard deviation" : "",
                               point_word(results, true));
    else if (replications)
        g_string_append_printf(title, ", as the mean%s of %s",
                               cross->has_spread ? ", best and standard deviation" : "",
                               replications);
    if (shows_bound(cross)) {
        g_autofree char *bound = describe_bound(analysis);
        g_string_append_printf(title, ", beside %s%s", cross->is_by_class ? "the mean of " : "",
                               bound);
    }
    g_autofree char *shape = format_shape(point_at(analysis, 0));
    if (!results->scenario && !cross->shapes_differ && *shape)
        g_string_append_printf(title, ", at %s (tasks x machines)", shape);
    if (analysis->contender_count > 1)
        g_string_append(title, ". Each row's winner is marked, even if its lead could be chance");
    if (lost_jobs_decide(analysis))
        g_string_append(title, "; a lead does not count where lost jobs could explain it");
    for (int place = 0; place < cross->analysis->contender_count; place++) {
        const int contender = contender_in_place(analysis, place);
        g_autofree char *name = short_name(analysis, contender);
        if (strcmp(name, analysis->contenders[contender]) != 0)
            g_string_append_printf(title, "; %s is %s", name, analysis->contenders[contender]);
    }
    return g_string_free(title, FALSE);
}

static bool seeds_matter(const GsAnalysis *analysis) {
    for (guint i = 0; i < analysis->points->len; i++)
        for (int contender = 0; contender < analysis->contender_count; contender++)
            if (!isnan(
                    gs_point_estimate(analysis, point_at(analysis, i), contender, analysis->metric)
                        .margin))
                return true;
    return false;
}

static bool shapes_differ(const GsAnalysis *analysis) {
    const GsRun *first = point_at(analysis, 0)->runs[0];
    for (guint i = 1; i < analysis->points->len; i++) {
        const GsRun *run = point_at(analysis, i)->runs[0];
        if (run->tasks != first->tasks || run->machines != first->machines)
            return true;
    }
    return false;
}

void add_cross_section(const GsAnalysis *analysis, CrossForm form, GArray *sections) {
    const guint classes = MAX(analysis->classes->len, 1);
    Cross cross = {analysis, form,
                   .is_by_class = analysis->results->is_drawn && analysis->points->len > classes,
                   .unit = unit_of_column(analysis, analysis->metric)};
    cross.shapes_differ = shapes_differ(analysis);
    cross.has_spread = form == CROSS_SPREAD && (cross.is_by_class || seeds_matter(analysis));
    cross.table = add_section(sections, describe_cross(&cross),
                              (int)MAX(swept_keys(&cross), 1) + (form == CROSS_DATA ? 0 : 2));
    cross.table->group_rows = !cross.has_spread ? 0 : STATISTIC_COUNT - cross.is_by_class;
    add_columns(&cross);
    g_autofree Entry *entries = g_new(Entry, analysis->contender_count);
    for (guint i = 0; i < (cross.is_by_class ? classes : analysis->points->len); i++) {
        Row row = {.entries = entries};
        if (cross.is_by_class)
            fill_from_class(&cross, &row,
                            classes > 1 ? g_array_index(analysis->classes, GsRanking, i).name
                                        : NULL);
        else
            fill_from_point(&cross, &row, point_at(analysis, i));
        add_row(&cross, &row);
    }
}
