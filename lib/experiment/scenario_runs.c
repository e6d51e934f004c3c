/* The runs of a scenario's sweep. */
#include "lib/experiment/experiment.h"
#include "lib/experiment/inputs.h"
#include "lib/experiment/levels.h"
#include "lib/experiment/namesakes.h"
#include "lib/experiment/question.h"
#include "lib/experiment/row_batch.h"
#include "lib/experiment/trial.h"
#include "lib/report/watch.h"
#include "lib/results/columns.h"
#include "lib/results/job_log.h"
#include "lib/scenario/scenario.h"

typedef struct {
    const GsScenario *scenario;
    char *base_folder;
    GsResolver *resolver;
    GsSetup *first; /* most experiments have no other variant */
    char **broker_suffixes;
    RowBounds *row_bounds;
    bool needs_breakdown;
} Sweep;

static void free_sweep(void *state) {
    Sweep *sweep = state;
    g_strfreev(sweep->broker_suffixes);
    row_bounds_free(sweep->row_bounds);
    gs_setup_free(sweep->first);
    gs_resolver_free(sweep->resolver);
    g_free(sweep->base_folder);
    g_free(sweep);
}

static bool is_wanted(const GsGrid *grid G_GNUC_UNUSED, void *experiment) {
    return !((GsExperiment *)experiment)->stopped;
}

static bool simulate(GsGrid *grid, double horizon, GsRun *run, GError **error) {
    const double start = experiment_clock();
    if (!gs_grid_run(grid, 0, error))
        return false;
    const int64_t submitted_at_once = gs_grid_submitted(grid);
    if (!gs_grid_run(grid, horizon, error))
        return false;
    run->is_batch = gs_grid_submitted(grid) == submitted_at_once;
    run->metrics = gs_grid_finish(grid);
    const double own = gs_metrics_get(run->metrics, "seconds"); /* a plugin's */
    if (!isnan(own))
        gs_metrics_set(run->metrics, "metric_seconds", own);
    gs_metrics_set(run->metrics, "seconds", experiment_clock() - start);
    return true;
}

/* Everything that watches a run and leaves a file in its folder starts and ends here. */
static bool simulate_and_save(GsGrid *grid, double horizon, GsRun *run, const char *draft,
                              guint slices, GError **error) {
    JobLog log;
    if (!job_log_open(&log, grid, draft, error))
        return false;
    g_autoptr(Watch) watch = watch_new(grid, slices);
    const bool simulated =
        simulate(grid, horizon, run, error) && watch_save(watch, run->metrics, draft, error);
    return job_log_close(&log, simulated ? error : NULL) && simulated;
}

static bool make_run(GsExperiment *experiment, GsRun *run, const char *draft, GError **error) {
    const Sweep *sweep = experiment->state;
    const size_t variant =
        (size_t)run->point * experiment->results->contender_count + run->contender;
    g_autoptr(GsSetup) own = NULL;
    if (variant > 0 && !(own = gs_scenario_setup(sweep->scenario, variant, error)))
        return false;
    const GsSetup *setup = own ? own : sweep->first;
    const GsSetupSummary *summary = gs_setup_summary(setup);
    label_run(run, setup, sweep->broker_suffixes[run->contender]);
    GsEnvironment environment = experiment_environment(experiment, run, summary->seed);
    environment.resolver = sweep->resolver;
    g_autoptr(RowBatch) rows = summary->has_rows ? row_batch_new(&environment) : NULL;
    g_autoptr(GsGrid) grid = gs_setup_build(setup, &environment, error);
    if (!grid)
        return false;
    if (sweep->needs_breakdown)
        gs_grid_request_breakdown(grid);
    gs_grid_set_monitor(grid, is_wanted, experiment);
    if (rows)
        row_batch_watch(rows, grid, *summary->scheduler);
    const bool simulated =
        draft
            ? simulate_and_save(grid, summary->horizon, run, draft,
                                slice_allowance(experiment->results, run, experiment->options.only),
                                error)
            : simulate(grid, summary->horizon, run, error);
    if (simulated && rows)
        row_batch_bound(rows, sweep->row_bounds, run->metrics);
    return simulated;
}

static bool may_resume(const GsExperiment *experiment, GError **error) {
    const Sweep *sweep = experiment->state;
    return !sweep->base_folder ||
           inputs_check(sweep->base_folder, experiment->options.folder, error);
}

static void describe_parameters(GsExperiment *experiment, const GsScenario *scenario) {
    GsResults *results = experiment->results;
    const int count = gs_scenario_parameter_count(scenario);
    results->parameters = g_renew(char *, results->parameters, count + 1);
    results->parameters[count] = NULL;
    for (int i = 0; i < count; i++) {
        results->parameters[i] = g_strdup(gs_scenario_parameter_name(scenario, i));
        for (const char *const *value = gs_scenario_parameter_values(scenario, i); *value; value++)
            experiment_identify(experiment, "%d=%s", i, *value);
    }
}

/* A mistake in the last variant should not wait for all the others to run. */
static bool validate_variants(GsExperiment *experiment, Sweep *sweep, GError **error) {
    g_autoptr(Namesakes) namesakes = namesakes_new(sweep->scenario);
    g_autofree int *originals = g_new(int, gs_scenario_variant_count(sweep->scenario));
    bool has_search = false;
    for (size_t variant = 0; variant < gs_scenario_variant_count(sweep->scenario); variant++) {
        g_autoptr(GsSetup) setup = gs_scenario_setup(sweep->scenario, variant, error);
        if (!setup)
            return false;
        has_search |= gs_setup_summary(setup)->has_search;
        originals[variant] = namesakes_meet(namesakes, variant, setup);
        if (variant < gs_scenario_contender_count(sweep->scenario))
            experiment_identify(experiment, "%s", gs_setup_summary(setup)->scheduler);
        if (variant == 0)
            sweep->first = g_steal_pointer(&setup);
    }
    experiment->results->dimensions =
        scenario_dimensions(sweep->scenario, g_steal_pointer(&originals));
    sweep->row_bounds = row_bounds_new(has_search);
    sweep->broker_suffixes = namesakes_suffixes(namesakes);
    return true;
}

GsExperiment *gs_experiment_new_for_scenario(const GsScenario *scenario, const char *base_folder,
                                             const GsExperimentOptions *options, GError **error) {
    static const Design design = {make_run, free_sweep, may_resume};
    Sweep *sweep = g_new(Sweep, 1);
    *sweep = (Sweep){.scenario = scenario, .base_folder = g_strdup(base_folder)};
    if (base_folder)
        sweep->resolver = inputs_new_resolver(sweep->base_folder, options->folder);
    g_autoptr(GsExperiment) experiment = experiment_new(&design, sweep, options);
    const size_t contenders = gs_scenario_contender_count(scenario);
    if (!experiment_set_size(experiment, gs_scenario_variant_count(scenario) / contenders,
                             contenders, error) ||
        !validate_variants(experiment, sweep, error))
        return NULL;
    experiment->searches = (int)contenders;
    GsResults *results = experiment->results;
    char *name = scenario_label(scenario, results->dimensions.levels, "name");
    results->name = name ? name : g_strdup(scenario->file);
    results->scenario = g_strdup(gs_scenario_text(scenario));
    describe_parameters(experiment, scenario);
    if (!question_adopt(experiment, scenario, gs_setup_summary(sweep->first), base_folder, error))
        return NULL;
    const bool lists_breakdown = needs_breakdown(results->metrics);
    g_auto(GStrv) columns = named_columns(results, options->columns);
    sweep->needs_breakdown = lists_breakdown ||
                             needs_breakdown((char *[]){results->metric, NULL}) ||
                             needs_breakdown(columns);
    g_autofree char *model = scenario_model_text(scenario);
    experiment_identify(experiment, "%s %d", model, lists_breakdown);
    return g_steal_pointer(&experiment);
}
