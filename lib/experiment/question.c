/* The command line may leave out a contender that the scenario's question names, or the broker
 * that has one of its metrics. So a name is a mistake only if the scenario as written lacks it too.
 */
#include "lib/experiment/question.h"

#include "lib/experiment/levels.h"
#include "lib/experiment/namesakes.h"
#include "lib/experiment/trial.h"
#include "lib/results/columns.h"
#include "lib/results/dimensions.h"
#include "lib/results/grouping.h"
#include "lib/results/records.h"
#include "lib/scenario/scenario.h"

static GsScenario *as_written(const GsScenario *scenario) {
    const char *text = gs_scenario_text(scenario);
    return gs_scenario_parse(text, strlen(text), scenario->file, scenario->registry, NULL);
}

static bool blame(const GsScenario *scenario, GError **error) {
    return scenario_locate_error(scenario, xmlDocGetRootElement(scenario->document), error);
}

/* The labels of one replication's runs; NULL if a variant is invalid. */
static GPtrArray *plan_runs(const GsScenario *scenario, GsDimensions *dimensions) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)gs_run_free);
    g_autofree int *originals = g_new(int, gs_scenario_variant_count(scenario));
    g_autoptr(Namesakes) namesakes = namesakes_new(scenario);
    for (size_t variant = 0; variant < gs_scenario_variant_count(scenario); variant++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(GsSetup) setup = gs_scenario_setup(scenario, variant, &error);
        if (!setup)
            return NULL;
        GsRun *run = g_new0(GsRun, 1);
        run->contender = (int)(variant % gs_scenario_contender_count(scenario));
        run->point = (int)(variant / gs_scenario_contender_count(scenario));
        label_run(run, setup, "");
        originals[variant] = namesakes_meet(namesakes, variant, setup);
        g_ptr_array_add(runs, run);
    }
    g_auto(GStrv) suffixes = namesakes_suffixes(namesakes);
    for (guint i = 0; i < runs->len; i++) {
        GsRun *run = runs->pdata[i];
        g_autofree char *name = run->broker;
        run->broker = g_strconcat(name, suffixes[run->contender], NULL);
    }
    *dimensions = scenario_dimensions(scenario, g_steal_pointer(&originals));
    return g_steal_pointer(&runs);
}

/* Planning sets up every variant, so it is done once, and only if a name is to be checked. */
typedef struct {
    const GsScenario *scenario;
    GPtrArray *runs;
    GsDimensions dimensions;
} PlannedRuns;

static void planned_runs_clear(PlannedRuns *planned) {
    g_clear_pointer(&planned->runs, g_ptr_array_unref);
    dimensions_clear(&planned->dimensions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlannedRuns, planned_runs_clear)

static bool has_contender(PlannedRuns *planned, const GsResults *results, const char *role,
                          const char *name, GError **error) {
    if (name && !planned->runs)
        planned->runs = plan_runs(planned->scenario, &planned->dimensions);
    if (!planned->runs)
        return true;
    GsResults view = *results;
    g_autofree char **parameters = view.parameters =
        g_memdup2(results->parameters, (g_strv_length(results->parameters) + 1) * sizeof(char *));
    /* --set may have added some. */
    parameters[gs_scenario_parameter_count(planned->scenario)] = NULL;
    view.dimensions = planned->dimensions;
    view.contender_count = (int)gs_scenario_contender_count(planned->scenario);
    view.point_count = (int)planned->runs->len / view.contender_count;
    return check_contender(&view, planned->runs, role, name, error);
}

static bool was_written(const GsScenario *scenario, const GsResults *results, const char *role,
                        const char *name, GError **error) {
    g_autoptr(GsScenario) written = as_written(scenario);
    g_auto(PlannedRuns) planned = {.scenario = written};
    return !written || has_contender(&planned, results, role, name, error) ||
           blame(scenario, error);
}

static bool adopt_baseline(GsResults *results, PlannedRuns *planned, const char *baseline,
                           GError **error) {
    results_ask(results, NULL, baseline, NULL);
    if (has_contender(planned, results, "baseline", results->baseline, NULL))
        return true;
    g_autofree char *missing = g_steal_pointer(&results->baseline);
    return was_written(planned->scenario, results, "baseline", missing, error);
}

static char **split_list(const char *text, const char *separators) {
    g_autoptr(GStrvBuilder) list = g_strv_builder_new();
    g_auto(GStrv) items = g_strsplit_set(text ? text : "", separators, -1);
    for (char **item = items; *item; item++)
        if (*g_strstrip(*item))
            g_strv_builder_add(list, *item);
    return g_strv_builder_end(list);
}

static bool adopt_subjects(GsResults *results, PlannedRuns *planned, const char *baseline,
                           GError **error) {
    g_autofree char *subjects =
        scenario_label(planned->scenario, results->dimensions.levels, "subjects");
    results->subjects = subjects ? split_list(subjects, ",") : NULL;
    for (char **name = results->subjects; name && *name; name++) {
        if (g_strcmp0(*name, baseline) == 0)
            return gs_input_error(error, "'%s' is both a subject and the baseline; choose one",
                                  *name) ||
                   blame(planned->scenario, error);
        if (!has_contender(planned, results, "subject", *name, NULL) &&
            !was_written(planned->scenario, results, "subject", *name, error))
            return false;
    }
    return true;
}

static bool is_left_out(const GsScenario *scenario, const char *base_folder, char *metric,
                        GError **error) {
    g_autoptr(GsScenario) written = as_written(scenario);
    if (!written)
        return true;
    g_auto(Sighting) sighting = trial_run(written, base_folder, (char *[]){metric, NULL});
    return sighting_find(&sighting, metric, error) != METRIC_UNKNOWN || blame(scenario, error);
}

static bool adopt_metrics(GsExperiment *experiment, const GsScenario *scenario,
                          const GsSetupSummary *summary, const char *base_folder, GError **error) {
    const char *chosen = experiment->options.metric;
    const char *ranked = chosen ? chosen : summary->metric;
    g_auto(GStrv) listed = split_list(summary->metrics, ", ");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)listed);
    if (ranked)
        g_strv_builder_add(builder, ranked);
    g_auto(GStrv) wanted = g_strv_builder_end(builder);
    g_auto(Sighting) sighting = trial_run(scenario, base_folder, wanted);
    if (ranked && sighting_find(&sighting, ranked, chosen ? error : NULL) == METRIC_UNKNOWN) {
        if (chosen || !is_left_out(scenario, base_folder, wanted[g_strv_length(listed)], error))
            return false;
        ranked = NULL;
    }
    for (char **metric = listed; *metric; metric++)
        if (sighting_find(&sighting, *metric, NULL) != METRIC_UNKNOWN)
            g_strv_builder_add(builder, *metric);
        else if (!is_left_out(scenario, base_folder, *metric, error))
            return false;
    GsResults *results = experiment->results;
    results->metrics = g_strv_builder_end(builder);
    results_ask(results, NULL, NULL, ranked ? ranked : results->metrics[0]);
    if (!results->metrics[0])
        g_clear_pointer(&results->metrics, g_strfreev);
    experiment->progress.doubts_metric =
        results->metric && sighting_find(&sighting, results->metric, NULL) == METRIC_IN_DOUBT;
    return true;
}

/* A name with no definition may be a plugin's, which only a trial can show. */
static bool has_columns(const GsExperiment *experiment, const GsScenario *scenario,
                        const char *base_folder, GError **error) {
    g_auto(GStrv) names = undefined_columns(experiment->results, experiment->options.columns);
    g_auto(Sighting) sighting = trial_run(scenario, base_folder, names);
    for (char **name = names; *name; name++)
        if (sighting_find(&sighting, *name, error) == METRIC_UNKNOWN)
            return false;
    return true;
}

bool question_adopt(GsExperiment *experiment, const GsScenario *scenario,
                    const GsSetupSummary *summary, const char *base_folder, GError **error) {
    const GsExperimentOptions *options = &experiment->options;
    GsResults *results = experiment->results;
    results->figure = g_strdup(summary->figure);
    g_autofree char *description =
        scenario_label(scenario, results->dimensions.levels, "description");
    if (!options->description)
        results_ask(results, description, NULL, NULL);
    g_auto(PlannedRuns) planned = {.scenario = scenario};
    g_autofree char *baseline = scenario_label(scenario, results->dimensions.levels, "baseline");
    return (options->baseline
                ? has_contender(&planned, results, "baseline", results->baseline, error)
                : adopt_baseline(results, &planned, baseline, error)) &&
           adopt_subjects(results, &planned, baseline, error) &&
           adopt_metrics(experiment, scenario, summary, base_folder, error) &&
           has_columns(experiment, scenario, base_folder, error);
}
