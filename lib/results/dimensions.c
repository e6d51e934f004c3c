#include "lib/results/dimensions.h"

#include <gridspan/registry.h>

/* Points count through the last parameter first. */
const char *run_level(const GsResults *results, const GsRun *run, int parameter) {
    if (!results->levels)
        return run->values[parameter];
    guint index = run->point;
    for (int later = parameter + 1; results->levels[later]; later++)
        index /= g_strv_length(results->levels[later]);
    return results->levels[parameter][index % g_strv_length(results->levels[parameter])];
}

void levels_free(char ***levels) {
    for (int i = 0; levels && levels[i]; i++)
        g_strfreev(levels[i]);
    g_free(levels);
}

char *describe_levels(const GsResults *results, const GsRun *run, const GArray *parameters) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < parameters->len; i++)
        g_string_append_printf(text, "%s\n",
                               run_level(results, run, g_array_index(parameters, int, i)));
    return g_string_free(text, FALSE);
}

char *item_label(const char *item) {
    char *name;
    gs_item_strip_name(item, &name);
    return name ? name : g_strdup(item);
}

static bool varies(const GsResults *results, const GPtrArray *runs, int parameter) {
    for (guint i = 1; i < runs->len; i++)
        if (strcmp(run_level(results, runs->pdata[0], parameter),
                   run_level(results, runs->pdata[i], parameter)) != 0)
            return true;
    return false;
}

/* Whether it is the whole of an attribute that the pattern names. */
static bool is_used_as(const GsResults *results, int parameter, const char *attribute) {
    g_autofree char *name = g_regex_escape_string(results->parameters[parameter], -1);
    g_autofree char *use = g_strdup_printf("(%s)\\s*=\\s*[\"']\\$\\{%s\\}[\"']", attribute, name);
    return g_regex_match_simple(use, results->scenario, G_REGEX_RAW, 0);
}

/* Whether runs that differ in this parameter alone are there, and none has other labels. */
static bool leaves_labels_alone(const GsResults *results, const GPtrArray *runs, int parameter) {
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; results->parameters[i]; i++)
        if (i != parameter)
            g_array_append_val(others, i);
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool has_pair = false;
    for (guint i = 0; i < runs->len; i++) {
        const GsRun *run = runs->pdata[i];
        g_autofree char *levels = describe_levels(results, run, others);
        g_autofree char *key = g_strdup_printf("%d %s", run->contender, levels);
        const GsRun *first = g_hash_table_lookup(firsts, key);
        if (!first)
            g_hash_table_insert(firsts, g_steal_pointer(&key), (GsRun *)run);
        else if (strcmp(first->scheduler, run->scheduler) != 0 ||
                 g_strcmp0(first->broker, run->broker) != 0)
            return false;
        else
            has_pair |= first->point != run->point;
    }
    return has_pair;
}

static bool names_a_scheduler(const GPtrArray *runs, int parameter) {
    for (guint i = 0; i < runs->len; i++) {
        const GsRun *run = runs->pdata[i];
        g_autofree char *label = item_label(run->values[parameter]);
        if (*label && strcmp(label, run->scheduler) == 0)
            return true;
    }
    return false;
}

/* The command line may have replaced the scenario's brokers and their schedulers. So where the
 * runs' labels show those, they have the last word. */
static bool stands_for_item(const GsResults *results, const GPtrArray *runs, int parameter) {
    if (is_used_as(results, parameter,
                   "\\s(policy|placement)|<user(\\s[^>]*)?\\sscheduler|"
                   "<broker(?=[^>]*\\sname\\s*=)(\\s[^>]*)?\\stype"))
        return true;
    return (is_used_as(results, parameter, "<broker(\\s[^>]*)?\\s(type|scheduler)") ||
            names_a_scheduler(runs, parameter)) &&
           !leaves_labels_alone(results, runs, parameter);
}

void sort_parameters(const GsResults *results, const GPtrArray *runs, GArray *of_points,
                     GArray *of_contenders) {
    for (int parameter = 0; results->scenario && results->parameters[parameter]; parameter++)
        if (varies(results, runs, parameter))
            g_array_append_val(
                stands_for_item(results, runs, parameter) ? of_contenders : of_points, parameter);
}
