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

/* A folder without levels has only the scenario's text to go by. */
static bool stands_for_item(const GsResults *results, int parameter) {
    if (results->levels)
        return g_strv_contains((const char *const *)results->item_parameters,
                               results->parameters[parameter]);
    g_autofree char *name = g_regex_escape_string(results->parameters[parameter], -1);
    g_autofree char *use = g_strdup_printf(
        "(\\s(scheduler|policy|placement)|<broker(\\s[^>]*)?\\stype)\\s*=\\s*[\"']\\$\\{%s\\}[\"']",
        name);
    return g_regex_match_simple(use, results->scenario, G_REGEX_RAW, 0);
}

/* Whether it has one value wherever those parameters have the same. Levels leave no such doubt. */
static bool only_follows(const GsResults *results, const GPtrArray *runs, int parameter,
                         const GArray *leaders) {
    if (results->levels)
        return false;
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < runs->len; i++) {
        const GsRun *run = runs->pdata[i];
        char *place = describe_levels(results, run, leaders);
        const char *before = g_hash_table_lookup(values, place);
        g_hash_table_insert(values, place, run->values[parameter]);
        if (before && strcmp(before, run->values[parameter]) != 0)
            return false;
    }
    return true;
}

void sort_parameters(const GsResults *results, const GPtrArray *runs, GArray *of_points,
                     GArray *of_contenders) {
    for (int parameter = 0; results->scenario && results->parameters[parameter]; parameter++) {
        if (!varies(results, runs, parameter))
            continue;
        if (stands_for_item(results, parameter))
            g_array_append_val(of_contenders, parameter);
        else if (!only_follows(results, runs, parameter, of_points))
            g_array_append_val(of_points, parameter);
    }
}
