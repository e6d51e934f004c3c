#include "lib/results/dimensions.h"

#include <gridspan/registry.h>

/* How far apart the runs are that have a parameter's next level. They count through the contenders
 * first, and then through the last parameter. */
typedef struct {
    int stride, count;
} Axis;

static Axis axis_of(const GsResults *results, int parameter) {
    char **const *levels = results->dimensions.levels;
    Axis axis = {results->contender_count, (int)g_strv_length(levels[parameter])};
    for (int later = parameter + 1; levels[later]; later++)
        axis.stride *= (int)g_strv_length(levels[later]);
    return axis;
}

static int variant_of(const GsResults *results, const GsRun *run) {
    return run->point * results->contender_count + run->contender;
}

const char *run_level(const GsResults *results, const GsRun *run, int parameter) {
    if (!results->dimensions.levels)
        return run->values[parameter];
    const Axis axis = axis_of(results, parameter);
    return results->dimensions
        .levels[parameter][variant_of(results, run) / axis.stride % axis.count];
}

void dimensions_clear(GsDimensions *dimensions) {
    for (int i = 0; dimensions->levels && dimensions->levels[i]; i++)
        g_strfreev(dimensions->levels[i]);
    g_free(dimensions->levels);
    g_strfreev(dimensions->item_parameters);
    g_free(dimensions->originals);
}

int original_contender(const GsResults *results, const GsRun *run) {
    const int *originals = results->dimensions.originals;
    return originals ? originals[variant_of(results, run)] % results->contender_count
                     : run->contender;
}

/* Another level would have the same original. */
static bool ignores(const int *originals, int variant, Axis axis) {
    const int step = variant / axis.stride % axis.count > 0 ? -axis.stride : axis.stride;
    return axis.count > 1 && originals[variant] == originals[variant + step];
}

bool is_unused(const GsResults *results, int parameter) {
    if (!results->dimensions.originals)
        return false;
    const Axis axis = axis_of(results, parameter);
    for (int variant = 0; variant < results->point_count * results->contender_count; variant++)
        if (!ignores(results->dimensions.originals, variant, axis))
            return false;
    return true;
}

GArray *parameters_used(const GsResults *results, const GPtrArray *runs, const GArray *parameters) {
    const int *originals = results->dimensions.originals;
    GArray *used = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < parameters->len; i++) {
        const int parameter = g_array_index(parameters, int, i);
        bool is_used = !originals;
        for (guint k = 0; !is_used && k < runs->len; k++)
            is_used = !ignores(originals, variant_of(results, runs->pdata[k]),
                               axis_of(results, parameter));
        if (is_used)
            g_array_append_val(used, parameter);
    }
    return used;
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
static bool is_written_as_item(const GsResults *results, int parameter) {
    g_autofree char *name = g_regex_escape_string(results->parameters[parameter], -1);
    g_autofree char *use = g_strdup_printf(
        "(\\s(scheduler|policy|placement)|<broker(\\s[^>]*)?\\stype)\\s*=\\s*[\"']\\$\\{%s\\}[\"']",
        name);
    return g_regex_match_simple(use, results->scenario, G_REGEX_RAW, 0);
}

/* How many combinations of these parameters' levels the runs have. */
static guint count_places(const GsResults *results, const GPtrArray *runs,
                          const GArray *parameters) {
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < runs->len; i++)
        g_hash_table_add(places, describe_levels(results, runs->pdata[i], parameters));
    return g_hash_table_size(places);
}

/* Without levels, a value that is made from earlier ones looks like a choice of its own. It makes
 * nothing if it only follows them, and no contenders if those would not meet at every point. */
static GArray *guess_dimension(const GsResults *results, const GPtrArray *runs, int parameter,
                               GArray *of_points, GArray *of_contenders) {
    g_autoptr(GArray) parameters = g_array_new(FALSE, FALSE, sizeof(int));
    const guint own = count_places(results, runs, g_array_append_val(parameters, parameter));
    g_array_append_vals(parameters, of_points->data, of_points->len);
    g_array_append_vals(parameters, of_contenders->data, of_contenders->len);
    const guint with = count_places(results, runs, parameters);
    const guint without = count_places(results, runs, g_array_remove_index(parameters, 0));
    if (with == without)
        return NULL;
    const bool is_partial = (int)runs->len < results->point_count * results->contender_count;
    return (with == without * own || is_partial) && is_written_as_item(results, parameter)
               ? of_contenders
               : of_points;
}

void sort_parameters(const GsResults *results, const GPtrArray *runs, GArray *of_points,
                     GArray *of_contenders) {
    const char *const *items = (const char *const *)results->dimensions.item_parameters;
    for (int parameter = 0; results->scenario && results->parameters[parameter]; parameter++) {
        if (!varies(results, runs, parameter) || is_unused(results, parameter))
            continue;
        GArray *dimension =
            !items ? guess_dimension(results, runs, parameter, of_points, of_contenders)
            : g_strv_contains(items, results->parameters[parameter]) ? of_contenders
                                                                     : of_points;
        if (dimension)
            g_array_append_val(dimension, parameter);
    }
}
