#include "lib/experiment/matrix_front.h"

#include "lib/base/csv.h"
#include "lib/results/bounds.h"
#include "lib/results/folder.h"

#include <gridspan/analysis.h>

enum {
    LOWER_FRONT_POINTS = 100,
};

static bool check_power(const GsObjective *objective, const GsComparison *comparison,
                        GError **error) {
    return !objective || !objective->needs_power || comparison->busy_power ||
           gs_input_error(
               error,
               "%s needs the machines' watts, such as --busy-power 200,150,90 --idle-power 50",
               objective->name);
}

bool aims_read(Aims *aims, const GsComparison *comparison, const char *metric, GError **error) {
    const char *front = comparison->front;
    const Bounded *bounded = metric ? find_bounded(gs_metric_parse(metric, NULL)) : NULL;
    *aims = (Aims){.has_front = front != NULL,
                   .ranked = bounded ? gs_objective_find(bounded->metric) : NULL};
    return (!front || gs_objectives_parse(front, &aims->objectives, error)) &&
           check_power(aims->ranked, comparison, error) &&
           check_power(aims->objectives.of[0], comparison, error) &&
           check_power(aims->objectives.of[1], comparison, error);
}

static bool leads_with_energy(GsObjectives objectives) {
    return objectives.of[0] == gs_objective_find("energy");
}

/* Whether they are makespan and energy, in either order. */
static bool has_lower_front(GsObjectives objectives) {
    const int makespan = leads_with_energy(objectives);
    return objectives.of[makespan] == gs_objective_find("makespan") &&
           objectives.of[1 - makespan] == gs_objective_find("energy");
}

/* The corners between its points, and beyond its ends, are the furthest from the lower front. */
static double gap_to_lower_front(const GsFront *front, const GsLowerFront *lower) {
    const int count = gs_front_count(front),
              makespan = leads_with_energy(gs_front_objectives(front));
    double factor = 1;
    for (int i = 0; i <= count; i++) {
        const double corner[] = {i < count ? gs_front_values(front, i).of[0] : INFINITY,
                                 i > 0 ? gs_front_values(front, i - 1).of[1] : INFINITY};
        factor =
            MAX(factor, gs_lower_front_distance(lower, corner[makespan], corner[1 - makespan]));
    }
    return 100 * (factor - 1);
}

static void set_front_metrics(GsMetrics *metrics, GsObjectives objectives, int points,
                              GsValues least, double hypervolume) {
    gs_metrics_set(metrics, "hypervolume", hypervolume);
    gs_metrics_set(metrics, "front_points", points);
    for (int i = 0; i < GS_FRONT_OBJECTIVES; i++) {
        g_autofree char *name = g_strconcat("front_", objectives.of[i]->name, NULL);
        gs_metrics_set(metrics, name, least.of[i]);
    }
}

void gs_measure_front(const GsFront *front, GsValues bounds, GsMetrics *metrics) {
    const int count = gs_front_count(front);
    const GsValues least = {
        {gs_front_values(front, 0).of[0], gs_front_values(front, count - 1).of[1]}};
    set_front_metrics(metrics, gs_front_objectives(front), count, least,
                      gs_front_hypervolume(front, bounds));
}

bool aims_have_metric(const Aims *aims, const char *metric) {
    g_autoptr(GsMetrics) columns = gs_metrics_new();
    if (aims->has_front)
        set_front_metrics(columns, aims->objectives, 0, (GsValues){0}, 0);
    if (has_lower_front(aims->objectives))
        gs_metrics_set(columns, "front_gap_percent", 0);
    return aims->ranked ||
           (metric && !isnan(gs_metrics_get(columns, gs_metric_parse(metric, NULL))));
}

/* Makespan's columns are there already, and its quick bound is the same in any comparison. */
static double add_bound(const GsObjective *objective, Instance *instance, GsMetrics *metrics) {
    const Bounded *bounded = find_bounded(objective->name);
    if (bounded == &bounded_makespan)
        return instance_quick_bound(instance).value;
    const ObjectiveBound bound = instance_objective_bound(instance, objective);
    set_gap_metrics(metrics, bounded, bound.value);
    if (bound.is_cut_short) {
        gs_metrics_set(metrics, "bound_cut_short", 1);
        gs_metrics_note(metrics,
                        "%s is too large to find its least %s, so the bound may be far below that.",
                        instance->name, objective->name);
    }
    return bound.value;
}

void aims_measure(const Aims *aims, Instance *instance, const GsFront *front, GsMetrics *metrics) {
    if (aims->ranked)
        add_bound(aims->ranked, instance, metrics);
    if (!front)
        return;
    GsValues bounds;
    for (int i = 0; i < GS_FRONT_OBJECTIVES; i++)
        bounds.of[i] = add_bound(aims->objectives.of[i], instance, metrics);
    gs_measure_front(front, bounds, metrics);
    if (!has_lower_front(aims->objectives))
        return;
    const GsLowerFront *lower = instance_lower_front(instance);
    gs_metrics_set(metrics, "front_gap_percent", gap_to_lower_front(front, lower));
    if (gs_lower_front_is_cut_short(lower))
        gs_metrics_note(
            metrics,
            "%s is too large to find its lower front, so what is shown may be far below that.",
            instance->name);
}

/* In the form of the front's own file. */
static bool save_lower_front(const char *draft, GsObjectives objectives, const GsLowerFront *lower,
                             GError **error) {
    const int makespan = leads_with_energy(objectives);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s,%s\n", objectives.of[0]->name, objectives.of[1]->name);
    for (int i = 0; i < LOWER_FRONT_POINTS; i++) {
        const double share = i / (LOWER_FRONT_POINTS - 1.0);
        GsValues values;
        values.of[makespan] = gs_lower_front_makespan(lower, makespan == 0 ? share : 1 - share);
        values.of[1 - makespan] = gs_lower_front_energy(lower, values.of[makespan]);
        for (int k = 0; k < GS_FRONT_OBJECTIVES; k++) {
            append_number(text, values.of[k]);
            g_string_append_c(text, k == 0 ? ',' : '\n');
        }
    }
    return draft_save_text(draft, GS_LOWER_FRONT_FILE, text, error);
}

bool save_front(const char *draft, const GsFront *front, Instance *instance, GError **error) {
    const GsObjectives objectives = gs_front_objectives(front);
    g_autoptr(GString) text = g_string_new(NULL);
    gs_front_write(front, text);
    return draft_save_text(draft, GS_FRONT_FILE, text, error) &&
           (!has_lower_front(objectives) ||
            save_lower_front(draft, objectives, instance_lower_front(instance), error));
}
