/* Results in memory, and their table of runs. */
#include "lib/results/dimensions.h"
#include "lib/results/grouping.h"
#include "lib/results/records.h"

#include <gridspan/grid.h>

enum {
    MOST_NAMED_RUNS = 10,
};

static const char *const matrix_labels[] = {"run", "instance", "class", "scheduler", "seed", NULL};
static const char *const scenario_labels[] = {"run", "broker", "scheduler", "seed", NULL};
static const char *const matrix_metrics[] = {
    "makespan", "flowtime", "lower_bound", "gap_percent", "best_published", "work", NULL};

void gs_run_free(GsRun *run) {
    if (!run)
        return;
    g_free(run->scheduler);
    g_free(run->policy);
    gs_metrics_free(run->metrics);
    g_free(run->broker);
    g_strfreev(run->values);
    g_free(run->instance);
    g_free(run->class_name);
    g_free(run);
}

void gs_results_free(GsResults *results) {
    if (!results)
        return;
    g_free(results->name);
    g_free(results->version);
    g_free(results->command);
    g_free(results->identity);
    g_free(results->metric);
    g_free(results->scenario);
    g_strfreev(results->parameters);
    g_ptr_array_unref(results->runs);
    g_free(results->bound);
    g_strfreev(results->damage);
    g_free(results->description);
    g_free(results->baseline);
    g_strfreev(results->subjects);
    g_strfreev(results->metrics);
    g_free(results->figure);
    g_strfreev(results->templates);
    dimensions_clear(&results->dimensions);
    g_free(results);
}

/* A bare name keeps the direction that the list of metrics gives it. */
static const char *as_listed(const GsResults *results, const char *metric) {
    for (char **listed = results->metrics; listed && *listed; listed++)
        if (strcmp(gs_metric_parse(*listed, NULL), metric) == 0)
            return *listed;
    return metric;
}

/* Takes over the text. An empty one stands for none. */
static void replace(char **field, char *text) {
    g_free(*field);
    *field = text;
    if (!*text)
        g_clear_pointer(field, g_free);
}

void results_ask(GsResults *results, const char *description, const char *baseline,
                 const char *metric) {
    if (description) {
        g_autofree char *valid = g_utf8_make_valid(description, -1);
        g_auto(GStrv) words = g_regex_split_simple("[\\s[:cntrl:]]+", valid, 0, 0);
        replace(&results->description, g_strstrip(g_strjoinv(" ", words)));
    }
    if (baseline)
        replace(&results->baseline, g_strstrip(g_strdup(baseline)));
    if (metric) {
        g_autofree char *before G_GNUC_UNUSED = results->metric;
        results->metric = g_strdup(as_listed(results, metric));
    }
}

bool gs_results_ask(GsResults *results, const char *description, const char *baseline,
                    const char *metric, GError **error) {
    results_ask(results, description, baseline, metric);
    return !baseline ||
           check_contender(results, results->runs, "baseline", results->baseline, error);
}

char **gs_results_caveats(const GsResults *results) {
    g_autoptr(GPtrArray) sentences = g_ptr_array_new();
    if ((int)results->runs->len < results->planned_runs)
        g_ptr_array_add(sentences,
                        g_strdup_printf("The experiment is incomplete: these results hold %u of "
                                        "its %d runs%s.",
                                        results->runs->len, results->planned_runs,
                                        results->is_selection ? ", chosen with --only" : ""));
    const guint damaged = results->damage ? g_strv_length(results->damage) : 0;
    for (guint i = 0; i < MIN(damaged, MOST_NAMED_RUNS); i++)
        g_ptr_array_add(sentences, g_strdup(results->damage[i]));
    if (damaged > MOST_NAMED_RUNS)
        g_ptr_array_add(sentences, g_strdup_printf("In all, %u runs are damaged.", damaged));
    g_ptr_array_add(sentences, NULL);
    return (char **)g_ptr_array_steal(sentences, NULL);
}

static void add_name(GPtrArray *names, GHashTable *seen, const char *name) {
    if (g_hash_table_add(seen, (char *)name))
        g_ptr_array_add(names, (char *)name);
}

const char **gs_results_metric_names(const GsResults *results) {
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const char *const *name = results->scenario ? gs_grid_metric_names() : matrix_metrics;
         *name; name++)
        add_name(names, seen, *name);
    add_name(names, seen, "seconds");
    /* Runs bring these themselves, unless they are of Gridspan 0.1. */
    if (!results->scenario && results->runs->len == 0) {
        add_name(names, seen, "optimal");
        add_name(names, seen, "lp_bound");
        add_name(names, seen, "utilisation");
        add_name(names, seen, "imbalance");
    }
    for (guint i = 0; i < results->runs->len; i++) {
        const GsRun *run = results->runs->pdata[i];
        for (size_t k = 0; k < gs_metrics_count(run->metrics); k++)
            add_name(names, seen, gs_metrics_name(run->metrics, k));
    }
    g_ptr_array_add(names, NULL);
    return (const char **)g_ptr_array_free(names, FALSE);
}

/* A name that is taken gets the prefix, as often as it needs to be free. */
static char *claim_name(GHashTable *taken, const char *name, const char *prefix) {
    GString *claimed = g_string_new(name);
    while (g_hash_table_contains(taken, claimed->str))
        g_string_prepend(claimed, prefix);
    g_hash_table_add(taken, claimed->str);
    return g_string_free(claimed, FALSE);
}

static void add_columns(GsTable *table, const GsResults *results, const char *const *metrics) {
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    for (const char *const *name = results->scenario ? scenario_labels : matrix_labels; *name;
         name++)
        gs_table_add_column(table, claim_name(taken, *name, ""));
    for (const char *const *name = metrics; *name; name++)
        g_ptr_array_add(figures, claim_name(taken, *name, "metric_"));
    for (char **name = results->parameters; *name; name++)
        gs_table_add_column(table, claim_name(taken, *name, "param_"));
    for (guint i = 0; i < figures->len; i++)
        gs_table_add_column(table, figures->pdata[i]);
}

GsTable *gs_results_table(const GsResults *results) {
    GsTable *table = gs_table_new(1);
    g_autofree const char **metrics = gs_results_metric_names(results);
    add_columns(table, results, metrics);
    for (guint i = 0; i < results->runs->len; i++) {
        const GsRun *run = results->runs->pdata[i];
        gs_table_add_number(table, run->number);
        gs_table_add_text(table, results->scenario ? run->broker : run->instance);
        if (!results->scenario)
            gs_table_add_text(table, run->class_name);
        gs_table_add_text(table, run->scheduler);
        gs_table_add_number(table, (double)run->seed);
        for (char **value = run->values; value && *value; value++)
            if (**value || results->scenario)
                gs_table_add_value(table, *value);
            else
                gs_table_add_number(table, NAN);
        for (const char **name = metrics; *name; name++)
            gs_table_add_number(table, gs_metrics_get(run->metrics, *name));
    }
    return table;
}
