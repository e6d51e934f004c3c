#include "lib/experiment/entrants.h"

#include "lib/scenario/scenario.h"

#include <gridspan/text.h>

#define FAIR_OVERSPENDING 1.05

typedef struct {
    const GsComparison *comparison;
    char **names;      /* of the parameters */
    GPtrArray *sweeps; /* a vector of values for each */
    GPtrArray *entrants;
    bool took_evaluations;
} Entry;

static void free_entrant(void *data) {
    Entrant *entrant = data;
    gs_item_free(entrant->item);
    g_free(entrant->text);
    g_free(entrant->written);
    g_strfreev(entrant->values);
    g_free(entrant);
}

char **entrants_parameters(const GsComparison *comparison) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const char *const *setting = comparison->settings; setting && *setting; setting++) {
        g_autofree char *name = g_strndup(*setting, strcspn(*setting, "="));
        g_strv_builder_add(names, g_strstrip(name));
    }
    return g_strv_builder_end(names);
}

static bool uses(const char *text, const char *parameter) {
    g_autofree char *use = g_strdup_printf("${%s}", parameter);
    return strstr(text, use);
}

static char *fill_in(const Entry *entry, const char *written, char *const *values, GError **error) {
    g_autoptr(GString) text = g_string_new(written);
    for (int i = 0; entry->names[i]; i++) {
        g_autofree char *use = g_strdup_printf("${%s}", entry->names[i]);
        g_string_replace(text, use, values[i], 0);
    }
    const char *open = strstr(text->str, "${");
    if (!open)
        return g_strdup(text->str);
    g_autofree char *name = g_strndup(open + 2, strcspn(open + 2, "}"));
    gs_input_error(error, "%s: ${%s} has no value; give it some, as in --set %s=10,20", written,
                   name, name);
    return NULL;
}

double item_evaluations(const GsItem *item) {
    for (const GsParam *param = item->type->params; param && param->name; param++)
        if (strcmp(param->name, "evaluations") == 0)
            return param->type == GS_PARAM_NUMBER && gs_params_has(item->params, param->name)
                       ? gs_params_number(item->params, param->name)
                       : INFINITY;
    return NAN;
}

void item_note_overspending(const GsItem *item, double work, GsMetrics *metrics) {
    const double budget = item_evaluations(item);
    if (budget > 0 && work > FAIR_OVERSPENDING * budget)
        gs_metrics_note(metrics,
                        "Its last step took it %.0f%% past its budget of evaluations, which "
                        "favours it over other searches. A larger budget evens that out.",
                        100 * (work / budget - 1));
}

/* Its label tells it from the others of its sweep, and does not repeat the common budget. */
static bool read_item(Entry *entry, Entrant *entrant, const char *written, GError **error) {
    const GsComparison *comparison = entry->comparison;
    g_autoptr(GsItem) plain =
        gs_item_parse(comparison->registry, GS_KIND_SCHEDULER, entrant->text, error);
    if (!plain)
        return false;
    g_autofree char *name = NULL;
    gs_item_strip_name(written, &name);
    entrant->written = g_strdup(name ? name : written);
    g_autoptr(GString) label = g_string_new(plain->label);
    for (int i = 0; name && entry->names[i]; i++)
        if (*entrant->values[i] && !uses(name, entry->names[i]))
            g_string_append_printf(label, ":%s=%s", entry->names[i], entrant->values[i]);
    if (comparison->evaluations > 0 && item_evaluations(plain) == INFINITY) {
        g_autofree char *before = entrant->text;
        entrant->text = g_strdup_printf("%s:evaluations=%.0f", before, comparison->evaluations);
        entry->took_evaluations = true;
    }
    if (!(entrant->item =
              gs_item_parse(comparison->registry, GS_KIND_SCHEDULER, entrant->text, error)))
        return false;
    g_free((char *)entrant->item->label);
    entrant->item->label = g_strdup(label->str);
    return true;
}

static bool add_entrants(Entry *entry, const char *written, GError **error) {
    const int parameters = (int)entry->sweeps->len;
    double count = 1;
    for (int i = 0; i < parameters; i++)
        count *= uses(written, entry->names[i]) ? g_strv_length(entry->sweeps->pdata[i]) : 1;
    if (count > 1 && entry->entrants->len + count > MAX_CONTENDERS)
        return gs_input_error(error, "%s: the sweep makes %.0f schedulers, and the limit is %d",
                              written, entry->entrants->len + count, MAX_CONTENDERS);
    for (guint number = 0; number < count; number++) {
        Entrant *entrant = g_new(Entrant, 1);
        *entrant = (Entrant){.values = g_new0(char *, parameters + 1)};
        g_ptr_array_add(entry->entrants, entrant);
        /* As in a scenario, the last parameter changes first. */
        guint rest = number;
        for (int i = parameters - 1; i >= 0; i--) {
            char **sweep = entry->sweeps->pdata[i];
            const bool is_used = uses(written, entry->names[i]);
            entrant->values[i] = g_strdup(is_used ? sweep[rest % g_strv_length(sweep)] : "");
            rest /= is_used ? g_strv_length(sweep) : 1;
        }
        if (!(entrant->text = fill_in(entry, written, entrant->values, error)) ||
            !read_item(entry, entrant, written, error))
            return false;
    }
    return true;
}

GPtrArray *entrants_new(const GsComparison *comparison, const char *list, GError **error) {
    g_auto(GStrv) names = entrants_parameters(comparison);
    g_autoptr(GPtrArray) sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (int i = 0; names[i]; i++) {
        const char *values = strchr(comparison->settings[i], '=');
        g_ptr_array_add(sweeps, gs_split_list(values ? values + 1 : "", ','));
        if (!uses(list, names[i])) {
            gs_input_error(
                error,
                "no scheduler uses the parameter '%s'; write one such as "
                "'kpb:percent=${%s}', in single quotes so that the shell leaves it alone",
                names[i], names[i]);
            return NULL;
        }
    }
    g_autoptr(GPtrArray) entrants = g_ptr_array_new_with_free_func(free_entrant);
    Entry entry = {comparison, names, sweeps, entrants, false};
    g_auto(GStrv) items = gs_split_list(list, ',');
    for (char **written = items; *written; written++)
        if (!add_entrants(&entry, *written, error))
            return NULL;
    if (comparison->evaluations == 0 || entry.took_evaluations)
        return g_steal_pointer(&entrants);
    gs_input_error(error, "--evaluations would change nothing: each of the schedulers either takes "
                          "no such budget or states its own");
    return NULL;
}
