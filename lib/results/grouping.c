#include "lib/results/grouping.h"

#include "lib/results/contender_names.h"
#include "lib/results/dimensions.h"

#include <gridspan/text.h>

static const GsRun *run_at(const GPtrArray *runs, guint index) {
    return runs->pdata[index];
}

static char *describe_values(const GsResults *results, const GsRun *run, const GArray *parameters) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < parameters->len; i++) {
        const int parameter = g_array_index(parameters, int, i);
        g_string_append_printf(text, "%s%s=%s", i > 0 ? ", " : "", results->parameters[parameter],
                               run->values[parameter]);
    }
    return g_string_free(text, FALSE);
}

/* Lists of runs, in the order in which their keys first appear. */
typedef struct {
    GPtrArray *lists;
    GHashTable *numbers;
} Groups;

static Groups groups_new(void) {
    return (Groups){g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static void groups_clear(Groups *groups) {
    g_ptr_array_unref(groups->lists);
    g_hash_table_unref(groups->numbers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)

/* Returns the group's number. */
static guint groups_add(Groups *groups, int index, const char *values, const GsRun *run) {
    g_autofree char *key = g_strdup_printf("%d %s", index, values);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(groups->numbers, key));
    if (number == 0) {
        g_ptr_array_add(groups->lists, g_ptr_array_new());
        number = groups->lists->len;
        g_hash_table_insert(groups->numbers, g_steal_pointer(&key), GUINT_TO_POINTER(number));
    }
    g_ptr_array_add(groups->lists->pdata[number - 1], (GsRun *)run);
    return number - 1;
}

bool is_subject(const GsAnalysis *analysis, int contender) {
    for (guint i = 0; i < analysis->subjects->len; i++)
        if (g_array_index(analysis->subjects, int, i) == contender)
            return true;
    return false;
}

/* Of runs that the sweep counts as one contender. Those that differ only in what they ignore get
 * the same key. */
static char *describe_contender(const GsResults *results, const GPtrArray *runs,
                                const GArray *parameters) {
    int original = 0;
    for (guint i = 0; i < runs->len; i++)
        original = MAX(original, original_contender(results, run_at(runs, i)));
    g_autoptr(GArray) used = parameters_used(results, runs, parameters);
    g_autofree char *choices = describe_levels(results, run_at(runs, 0), used);
    return g_strdup_printf("%d %s", original, choices);
}

/* Fills in the swept parameters, the contenders, and those that the question names. Returns each
 * run's contender. */
static GHashTable *group_contenders(GsAnalysis *analysis, const GPtrArray *runs) {
    const GsResults *results = analysis->results;
    g_autoptr(GArray) parameters = g_array_new(FALSE, FALSE, sizeof(int));
    sort_parameters(results, runs, analysis->swept, parameters);
    g_auto(Groups) listed = groups_new(), contenders = groups_new();
    for (guint i = 0; i < runs->len; i++) {
        g_autofree char *choices = describe_levels(results, run_at(runs, i), parameters);
        groups_add(&listed, run_at(runs, i)->contender, choices, run_at(runs, i));
    }
    GHashTable *contender_of = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < listed.lists->len; i++) {
        const GPtrArray *own = listed.lists->pdata[i];
        g_autofree char *key = describe_contender(results, own, parameters);
        for (guint k = 0; k < own->len; k++)
            g_hash_table_insert(contender_of, own->pdata[k],
                                GUINT_TO_POINTER(groups_add(&contenders, 0, key, own->pdata[k])));
    }
    analysis->contender_count = (int)contenders.lists->len;
    g_autoptr(ContenderNames) names = contender_names_new(results, parameters, contenders.lists);
    analysis->contenders = contender_names_list(names);
    analysis->baseline = contender_names_find(names, results->baseline);
    for (char **name = results->subjects; name && *name; name++) {
        const int subject = contender_names_find(names, *name);
        if (subject >= 0 && subject != analysis->baseline && !is_subject(analysis, subject))
            g_array_append_val(analysis->subjects, subject);
    }
    return contender_of;
}

bool check_contender(const GsResults *results, const GPtrArray *runs, const char *role,
                     const char *name, GError **error) {
    if (!name)
        return true;
    GsResults asked = *results;
    asked.baseline = (char *)name;
    asked.subjects = NULL;
    g_autoptr(GArray) swept = g_array_new(FALSE, FALSE, sizeof(int));
    GsAnalysis analysis = {.results = &asked, .swept = swept};
    g_hash_table_unref(group_contenders(&analysis, runs));
    g_auto(GStrv) names = analysis.contenders;
    return analysis.baseline >= 0 ||
           gs_unknown_name_error(error, role, name, (const char *const *)names);
}

static const char **shared_values(const GsResults *results, const GPtrArray *runs) {
    const guint count = g_strv_length(results->parameters);
    const char **values = g_memdup2(run_at(runs, 0)->values, count * sizeof *values);
    for (guint i = 1; i < runs->len; i++)
        for (guint k = 0; k < count; k++)
            if (g_strcmp0(values[k], run_at(runs, i)->values[k]) != 0)
                values[k] = NULL;
    return values;
}

/* Only a replication that every contender has finished is a fair comparison. */
static void add_point(GsAnalysis *analysis, const GPtrArray *runs, GHashTable *contender_of) {
    const guint count = analysis->contender_count;
    g_autoptr(GPtrArray) complete = g_ptr_array_new();
    for (guint first = 0, end; first < runs->len; first = end) {
        const guint start = complete->len;
        guint present = 0;
        g_ptr_array_set_size(complete, (int)(start + count));
        for (end = first;
             end < runs->len && run_at(runs, end)->replication == run_at(runs, first)->replication;
             end++) {
            const guint contender =
                GPOINTER_TO_UINT(g_hash_table_lookup(contender_of, runs->pdata[end]));
            present += !complete->pdata[start + contender];
            complete->pdata[start + contender] = runs->pdata[end];
        }
        if (present < count)
            g_ptr_array_set_size(complete, (int)start);
    }
    if (complete->len == 0)
        return;
    const GsRun *run = run_at(runs, 0);
    GsPoint *point = g_new0(GsPoint, 1);
    point->name = run->instance ? g_strdup(run->instance)
                                : describe_values(analysis->results, run, analysis->swept);
    point->values = shared_values(analysis->results, runs);
    point->replications = (int)(complete->len / count);
    point->runs = (const GsRun **)g_ptr_array_steal(complete, NULL);
    g_ptr_array_add(analysis->points, point);
}

void group_runs(GsAnalysis *analysis) {
    const GsResults *results = analysis->results;
    g_autoptr(GHashTable) contender_of = group_contenders(analysis, results->runs);
    g_auto(Groups) points = groups_new();
    for (guint i = 0; i < results->runs->len; i++) {
        const GsRun *run = run_at(results->runs, i);
        g_autofree char *place = describe_levels(results, run, analysis->swept);
        groups_add(&points, results->scenario ? 0 : run->point, place, run);
    }
    for (guint i = 0; i < points.lists->len; i++)
        add_point(analysis, points.lists->pdata[i], contender_of);
}
