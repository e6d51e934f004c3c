/* What `run` and `compare` share, from the common options to the results; and `report`. */
#include "tools/gridspan/command.h"

enum {
    FIRST_ROUND = 10, /* of replications, on the way to a precision */
    MOST_REPLICATIONS = 1000,
};

typedef struct {
    GsExperimentOptions options;
    Display display;
    GsRanks ranks;
} Settings;

static bool read_replications(const Invocation *invocation, GsExperimentOptions *options,
                              GError **error) {
    options->most_replications = MOST_REPLICATIONS;
    if (!option_percentage(invocation, OPTION_PRECISION, &options->precision, error) ||
        !option_integer(invocation, OPTION_MAX_RUNS, &options->most_replications, error))
        return false;
    if (options->precision == 0 && option_text(invocation, OPTION_MAX_RUNS))
        return gs_input_error(error,
                              "--max-runs needs --precision; for a fixed number, use --runs");
    options->replications =
        options->precision > 0 ? MIN(FIRST_ROUND, options->most_replications) : 1;
    return option_integer(invocation, OPTION_RUNS, &options->replications, error);
}

static bool read_settings(const Invocation *invocation, Settings *settings, GError **error) {
    GsExperimentOptions *options = &settings->options;
    double seed = 0;
    /* Threads that contend for the interpreter are slower than one. */
    options->threads = plugin_loader_has_python(invocation->loader) ? 1 : 0;
    if (!read_display(invocation, &settings->display, error) ||
        !option_number(invocation, OPTION_SEED, &seed, error) ||
        !read_replications(invocation, options, error) ||
        !option_integer(invocation, OPTION_THREADS, &options->threads, error) ||
        !option_integer(invocation, OPTION_ONLY, &options->only, error))
        return false;
    options->has_seed = option_text(invocation, OPTION_SEED);
    options->seed = (uint64_t)seed;
    options->description = option_text(invocation, OPTION_DESCRIPTION);
    options->baseline = option_text(invocation, OPTION_BASELINE);
    options->metric = option_text(invocation, OPTION_METRIC);
    options->columns = settings->display.columns;
    options->folder = option_text(invocation, OPTION_OUT);
    options->force = invocation->flags[OPTION_FORCE];
    if (!invocation->installation->caller) {
        options->ranks = launcher_is_present() ? &settings->ranks : NULL;
        options->running = crash_note_run;
    }
    return !options->folder || *options->folder ||
           gs_input_error(error, "--out needs a folder's name");
}

static bool present(GsExperiment *experiment, const Settings *settings, GError **error) {
    const GsExperimentOptions *options = &settings->options;
    const GsExperimentProgress progress = gs_experiment_progress(experiment);
    if (progress.resumed > 0)
        say("%d of the runs were in %s already; --force would make them again.", progress.resumed,
            options->folder);
    if (isinf(progress.precision))
        say("Too few replications have a figure for an interval; raise --max-runs to get one.");
    else if (progress.precision > options->precision)
        say("The widest interval is still %.3g%% of its mean; raise --max-runs to narrow it.",
            100 * progress.precision);
    const GsResults *results = gs_experiment_results(experiment);
    const bool is_whole = (int)results->runs->len == results->planned_runs;
    if (progress.damaged > 0 && is_whole)
        say("%d of the runs had been damaged, and were made again.", progress.damaged);
    /* The folder has the rows of damaged runs that have yet to be made again. */
    g_autoptr(GsResults) saved =
        progress.damaged > 0 && !is_whole ? gs_results_load(options->folder, NULL) : NULL;
    return present_results(saved ? saved : results, settings->display, options->folder, NULL,
                           error);
}

/* What did finish is still worth having. */
static void salvage(GsExperiment *experiment, const Settings *settings) {
    if (gs_experiment_progress(experiment).finished > 0 && present(experiment, settings, NULL) &&
        settings->options.folder)
        say("The finished runs are in %s, and the same command resumes from them.",
            settings->options.folder);
}

static void abandon(GsExperiment *experiment, const void *data) {
    const Settings *settings = data;
    gs_experiment_abandon(experiment);
    salvage(experiment, settings);
    const GsExperimentProgress progress = gs_experiment_progress(experiment);
    if (settings->ranks.rank == 0)
        say("stopped after %d of %d runs", progress.finished, progress.planned);
}

static bool run_and_present(const Invocation *invocation, GsExperiment *experiment,
                            const Settings *settings, GError **error) {
    g_autofree char *command = options_repeat(invocation, invocation->words[0]);
    const bool leads = settings->ranks.rank == 0;
    Watch *watch = watch_start(experiment, leads, abandon, settings);
    crash_watch(command);
    const bool done = gs_experiment_run(experiment, error);
    crash_watch(NULL);
    watch_end(watch);
    const GsExperimentProgress progress = gs_experiment_progress(experiment);
    if (!done && progress.finished < progress.planned)
        salvage(experiment, settings);
    return done && (!leads || present(experiment, settings, error));
}

bool conduct(const Invocation *invocation, ExperimentMaker make, const void *subject,
             GError **error) {
    g_autofree char *code_digest = plugin_loader_digest(invocation->loader);
    const Caller *caller = invocation->installation->caller;
    g_autofree char *command =
        !caller || caller->is_repeatable ? options_repeat(invocation, "gridspan") : NULL;
    Settings settings = {.options = {.code_digest = code_digest, .command = command}};
    if (!read_settings(invocation, &settings, error))
        return false;
    g_autoptr(GsExperiment) experiment = make(subject, &settings.options, error);
    if (!experiment)
        return false;
    if (caller)
        return caller->run(experiment, caller->data, error);
    launcher_warn_of_copies();
    const MpiModule *mpi = NULL;
    if (settings.options.ranks &&
        !(mpi = launcher_join(invocation->installation->mpi_module, &settings.ranks, error)))
        return false;
    const bool done = run_and_present(invocation, experiment, &settings, error);
    if (mpi)
        mpi->finish();
    return done;
}
