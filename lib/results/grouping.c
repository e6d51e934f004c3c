#include "lib/results/grouping.h"

#include <gridspan/registry.h>
#include <gridspan/text.h>

static const GsRun *run_at(const GPtrArray *runs, guint index) {
    return runs->pdata[index];
}

static bool stands_for_type(const GsResults *results, int parameter) {
    g_autofree char *name = g_regex_escape_string(results->parameters[parameter], -1);
    g_autofree char *use = g_strdup_printf(
        "(\\s(scheduler|policy|placement)|<broker(\\s[^>]*)?\\stype)\\s*=\\s*[\"']\\$\\{%s\\}[\"']",
        name);
    return g_regex_match_simple(use, results->scenario, G_REGEX_RAW, 0);
}

static void sort_parameters(const GsResults *results, const GPtrArray *runs, GArray *of_points,
                            GArray *of_contenders) {
    for (int parameter = 0; results->scenario && results->parameters[parameter]; parameter++)
        for (guint i = 1; i < runs->len; i++)
            if (strcmp(run_at(runs, 0)->values[parameter], run_at(runs, i)->values[parameter]) !=
                0) {
                g_array_append_val(stands_for_type(results, parameter) ? of_contenders : of_points,
                                   parameter);
                break;
            }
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

/* Leaves out the scheduler's parameters that the sweep changes. */
static char *common_scheduler(const GPtrArray *runs) {
    const char *label = run_at(runs, 0)->scheduler;
    g_auto(GStrv) parts = gs_split_list(label, ':');
    for (guint i = 1; i < runs->len; i++) {
        if (strcmp(label, run_at(runs, i)->scheduler) == 0)
            continue;
        g_auto(GStrv) others = gs_split_list(run_at(runs, i)->scheduler, ':');
        for (char **part = parts + 1; *part; part++)
            if (!g_strv_contains((const char *const *)others, *part))
                **part = '\0';
    }
    GString *common = g_string_new(parts[0]);
    for (char **part = parts + 1; *part; part++)
        g_string_append_printf(common, "%s%s", **part ? ":" : "", *part);
    return g_string_free(common, FALSE);
}

/* A name of its own says enough of a broker, but "central" says nothing without its scheduler. */
static bool needs_scheduler(const GPtrArray *lists, const GsRun *run) {
    if (!run->broker)
        return true;
    for (guint i = 0; i < lists->len; i++) {
        const GsRun *other = run_at(lists->pdata[i], 0);
        if (g_strcmp0(other->broker, run->broker) == 0 &&
            strcmp(other->scheduler, run->scheduler) != 0)
            return true;
    }
    return g_str_has_prefix(run->broker, "central");
}

/* Of the scheduler, policy or other item that a parameter stands for. */
static char *shown_value(const GsRun *run, const GArray *parameters, guint index) {
    const char *value = run->values[g_array_index(parameters, int, index)];
    char *name;
    gs_item_strip_name(value, &name);
    return name ? name : g_strdup(value);
}

static bool has_sole_policy(const GPtrArray *runs) {
    for (guint i = 0; i < runs->len; i++)
        if (!run_at(runs, i)->policy ||
            strcmp(run_at(runs, i)->policy, run_at(runs, 0)->policy) != 0)
            return false;
    return true;
}

static void add_word(GString *name, const char *word) {
    g_string_append_printf(name, "%s%s", name->len > 0 && *word ? " " : "", word);
}

static char **name_contenders(const GPtrArray *lists, const GArray *parameters) {
    const GsRun *first = lists->len > 0 ? run_at(lists->pdata[0], 0) : NULL;
    bool brokers_differ = false, schedulers_differ = false;
    for (guint i = 1; i < lists->len; i++) {
        brokers_differ |= g_strcmp0(first->broker, run_at(lists->pdata[i], 0)->broker) != 0;
        schedulers_differ |= strcmp(first->scheduler, run_at(lists->pdata[i], 0)->scheduler) != 0;
    }
    char **names = g_new0(char *, lists->len + 1);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < lists->len; i++) {
        const GsRun *run = run_at(lists->pdata[i], 0);
        g_autofree char *scheduler = common_scheduler(lists->pdata[i]);
        GString *name = g_string_new(brokers_differ ? run->broker : "");
        const bool shows_scheduler =
            (schedulers_differ || (!brokers_differ && parameters->len == 0)) &&
            needs_scheduler(lists, run);
        /* On one resource the default scheduler has nothing to choose, and the policy decides. */
        if (shows_scheduler)
            add_word(name,
                     lists->len == 1 && has_sole_policy(lists->pdata[i]) ? run->policy : scheduler);
        for (guint k = 0; k < parameters->len; k++) {
            g_autofree char *value = shown_value(run, parameters, k);
            if (!(shows_scheduler && strcmp(value, scheduler) == 0) &&
                !(brokers_differ && strcmp(value, run->broker) == 0))
                add_word(name, value);
        }
        if (name->len == 0 && run->broker)
            add_word(name, run->broker);
        while (g_hash_table_contains(taken, name->str))
            g_string_append_printf(name, " (%u)", i + 1);
        names[i] = g_string_free(name, FALSE);
        g_hash_table_add(taken, names[i]);
    }
    return names;
}

static bool is_item_of(const char *item, const char *name) {
    return g_str_has_prefix(item, name) && strchr(":", item[strlen(name)]);
}

static bool has_part(const GsRun *run, const GArray *parameters, const char *name) {
    g_autofree char *both = g_strjoin(" ", run->broker ? run->broker : "", run->scheduler, NULL);
    for (guint i = 0; i < parameters->len; i++) {
        g_autofree char *value = shown_value(run, parameters, i);
        if (is_item_of(value, name))
            return true;
    }
    return is_item_of(run->scheduler, name) || is_item_of(both, name);
}

/* A contender's name leaves out what all have in common, and so changes with its company. Hence
 * its broker, scheduler or policy also serves as its name, if no other contender has the same. */
static int find_contender(const GPtrArray *lists, char *const *names, const GArray *parameters,
                          const char *name) {
    int found = -1, matches = 0;
    for (guint i = 0; name && i < lists->len; i++) {
        const GsRun *run = run_at(lists->pdata[i], 0);
        if (strcmp(names[i], name) == 0)
            return (int)i;
        if (g_strcmp0(run->broker, name) == 0 || has_part(run, parameters, name)) {
            found = (int)i;
            matches++;
        }
    }
    return matches == 1 ? found : -1;
}

bool is_subject(const GsAnalysis *analysis, int contender) {
    for (guint i = 0; i < analysis->subjects->len; i++)
        if (g_array_index(analysis->subjects, int, i) == contender)
            return true;
    return false;
}

/* Fills in the swept parameters, the contenders, and those that the question names. Returns each
 * run's contender. */
static GHashTable *group_contenders(GsAnalysis *analysis, const GPtrArray *runs) {
    const GsResults *results = analysis->results;
    g_autoptr(GArray) parameters = g_array_new(FALSE, FALSE, sizeof(int));
    sort_parameters(results, runs, analysis->swept, parameters);
    g_auto(Groups) contenders = groups_new();
    GHashTable *contender_of = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < runs->len; i++) {
        const GsRun *run = run_at(runs, i);
        g_autofree char *choices = describe_values(results, run, parameters);
        const guint contender = groups_add(&contenders, run->contender, choices, run);
        g_hash_table_insert(contender_of, (GsRun *)run, GUINT_TO_POINTER(contender));
    }
    analysis->contender_count = (int)contenders.lists->len;
    analysis->contenders = name_contenders(contenders.lists, parameters);
    analysis->baseline =
        find_contender(contenders.lists, analysis->contenders, parameters, results->baseline);
    for (char **name = results->subjects; name && *name; name++) {
        const int subject =
            find_contender(contenders.lists, analysis->contenders, parameters, *name);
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
        g_autofree char *place = describe_values(results, run, analysis->swept);
        groups_add(&points, results->scenario ? 0 : run->point, place, run);
    }
    for (guint i = 0; i < points.lists->len; i++)
        add_point(analysis, points.lists->pdata[i], contender_of);
}
