#include "lib/results/dimensions.h"

#include <gridspan/text.h>

#define IS "\\s*=\\s*[\"']"

static char **find_written_values(const GsResults *results, int parameter) {
    g_autofree char *name = g_regex_escape_string(results->parameters[parameter], -1);
    g_autofree char *pattern = g_strdup_printf(
        "<param(?=[^>]*\\sname" IS "%s[\"'])[^>]*\\svalue" IS "([^\"']*\\$\\{[^\"']*)", name);
    g_autoptr(GRegex) element = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!element || !g_regex_match(element, results->scenario, 0, &match))
        return NULL;
    g_autofree char *list = g_match_info_fetch(match, 1);
    char **values = gs_split_list(list, ',');
    for (char **value = values; *value; value++)
        g_strstrip(*value);
    return values;
}

const char *written_value(const Dimensions *dimensions, const GsRun *run, int parameter) {
    for (char **value = dimensions->written->pdata[parameter]; value && *value; value++) {
        g_autoptr(GString) text = g_string_new(*value);
        for (int other = 0; dimensions->results->parameters[other]; other++) {
            g_autofree char *use = g_strdup_printf("${%s}", dimensions->results->parameters[other]);
            g_string_replace(text, use, run->values[other], 0);
        }
        if (strcmp(text->str, run->values[parameter]) == 0)
            return *value;
    }
    return run->values[parameter];
}

static bool varies(const Dimensions *dimensions, const GPtrArray *runs, int parameter) {
    for (guint i = 1; i < runs->len; i++)
        if (strcmp(written_value(dimensions, runs->pdata[0], parameter),
                   written_value(dimensions, runs->pdata[i], parameter)) != 0)
            return true;
    return false;
}

/* Whether it is the whole of an attribute that the pattern names. */
static bool is_used_as(const GsResults *results, int parameter, const char *attribute) {
    g_autofree char *name = g_regex_escape_string(results->parameters[parameter], -1);
    g_autofree char *use = g_strdup_printf("(%s)" IS "\\$\\{%s\\}[\"']", attribute, name);
    return g_regex_match_simple(use, results->scenario, G_REGEX_RAW, 0);
}

/* Whether a broker has other labels whenever the parameter has another value. */
static bool changes_labels(const GPtrArray *runs, int parameter, int broker) {
    g_autoptr(GHashTable) values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < runs->len; i++) {
        const GsRun *run = runs->pdata[i];
        if (run->contender != broker)
            continue;
        char *labels = g_strjoin("\n", run->scheduler, run->broker, NULL);
        const char *before = g_hash_table_lookup(values, labels);
        g_hash_table_insert(values, labels, run->values[parameter]);
        if (before && strcmp(before, run->values[parameter]) != 0)
            return false;
    }
    return g_hash_table_size(values) > 0;
}

/* The command line may have replaced the scenario's brokers and their schedulers. So where the
 * runs' labels show those, they have the last word. */
static bool stands_for_item(const GsResults *results, const GPtrArray *runs, int parameter) {
    if (is_used_as(results, parameter,
                   "\\s(policy|placement)|<user(\\s[^>]*)?\\sscheduler|"
                   "<broker(?=[^>]*\\sname\\s*=)(\\s[^>]*)?\\stype"))
        return true;
    const bool was_item = is_used_as(results, parameter, "<broker(\\s[^>]*)?\\s(type|scheduler)");
    g_autofree bool *is_tried = g_new0(bool, results->contender_count);
    for (guint i = 0; i < runs->len; i++) {
        const GsRun *run = runs->pdata[i];
        if (run->contender >= results->contender_count || is_tried[run->contender])
            continue;
        is_tried[run->contender] = true;
        if ((was_item || strcmp(run->scheduler, run->values[parameter]) == 0) &&
            changes_labels(runs, parameter, run->contender))
            return true;
    }
    return false;
}

Dimensions dimensions_find(const GsResults *results, const GPtrArray *runs, GArray *of_points) {
    Dimensions dimensions = {results, g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                             g_array_new(FALSE, FALSE, sizeof(int))};
    for (int parameter = 0; results->scenario && results->parameters[parameter]; parameter++) {
        g_ptr_array_add(dimensions.written, find_written_values(results, parameter));
        if (varies(&dimensions, runs, parameter))
            g_array_append_val(stands_for_item(results, runs, parameter) ? dimensions.of_contenders
                                                                         : of_points,
                               parameter);
    }
    return dimensions;
}

void dimensions_clear(Dimensions *dimensions) {
    g_ptr_array_unref(dimensions->written);
    g_array_unref(dimensions->of_contenders);
}
