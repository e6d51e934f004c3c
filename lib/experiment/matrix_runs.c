/* The runs of a comparison: each scheduler on each matrix. */
#include "lib/base/csv.h"
#include "lib/experiment/balance.h"
#include "lib/experiment/entrants.h"
#include "lib/experiment/experiment.h"
#include "lib/experiment/graph_runs.h"
#include "lib/experiment/instances.h"
#include "lib/experiment/matrix_front.h"
#include "lib/report/watch.h"
#include "lib/results/bounds.h"
#include "lib/results/folder.h"
#include "lib/results/grouping.h"

#include <gridspan/bound.h>
#include <gridspan/prover.h>
#include <gridspan/scheduler.h>
#include <gridspan/text.h>
#include <inttypes.h>

#define DEFAULT_HEURISTICS "olb,met,mct,min-min,max-min,sufferage"
#define LIST_HEURISTICS "heft,cpop,peft"

enum {
    DEFAULT_SEED = 1,
};

typedef struct {
    const GsRegistry *registry;
    GPtrArray *entrants;
    Instances *instances;
    double time_limit;
    bool is_tight; /* its bound */
    Aims aims;
} Comparison;

static void free_comparison(void *data) {
    Comparison *state = data;
    g_clear_pointer(&state->entrants, g_ptr_array_unref);
    instances_free(state->instances);
    g_free(state);
}

static const Entrant *entrant_of(const Comparison *state, const GsRun *run) {
    return state->entrants->pdata[run->contender];
}

static void label_entrant_run(const Comparison *state, GsRun *run) {
    run->scheduler = g_strdup(entrant_of(state, run)->item->label);
    run->values = g_strdupv(entrant_of(state, run)->values);
}

static bool is_search(const GsItem *item) {
    return ((const GsSchedulerType *)item->type)->traits & GS_SCHEDULER_SEARCH;
}

/* What a scheduler tells of itself as it works. */
typedef struct {
    const GsEtc *matrix;
    GString *convergence; /* NULL if it is not saved */
    MatrixBound bound;    /* that it proved */
    bool is_tight;
    double proved; /* its own bound; NAN for none */
    char *remark;
    GsFront *front;       /* NULL for none */
    double proof_seconds; /* spent on making the proof a file */
} Findings;

static void clear_findings(Findings *findings) {
    if (findings->convergence)
        g_string_free(findings->convergence, TRUE);
    matrix_bound_clear(&findings->bound);
    g_free(findings->remark);
    gs_front_free(findings->front);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Findings, clear_findings)

static void note_improvement(void *findings, uint64_t work, double objective) {
    GString *convergence = ((Findings *)findings)->convergence;
    g_string_append_printf(convergence, "%" PRIu64 ",", work);
    append_number(convergence, objective);
    g_string_append_c(convergence, '\n');
}

static void note_proof(void *data, const GsProver *prover) {
    Findings *findings = data;
    if (gs_prover_hash(prover) != gs_etc_hash(findings->matrix))
        return;
    const double start = experiment_clock();
    matrix_bound_clear(&findings->bound);
    findings->is_tight = gs_prover_is_tight(prover);
    findings->bound.value = findings->proved = gs_prover_bound(prover);
    findings->bound.proof = gs_prover_proof(prover);
    findings->proof_seconds += experiment_clock() - start;
}

static void note_remark(void *data, const char *remark) {
    Findings *findings = data;
    g_free(findings->remark);
    findings->remark = g_strdup(remark);
}

/* The instance's bound counts if it is the better. */
static void complete_bound(Findings *findings, Instance *instance, bool is_tight,
                           bool wants_proof) {
    MatrixBound *own = &findings->bound;
    if (is_tight && !findings->is_tight) {
        const MatrixBound shared = instance_tight_bound(instance, wants_proof);
        if (shared.value >= own->value) {
            matrix_bound_clear(own);
            own->value = shared.value;
            own->proof = shared.proof ? g_bytes_ref(shared.proof) : NULL;
        }
    }
    own->quick = instance_quick_bound(instance);
    own->value = MAX(own->value, own->quick.value);
}

static bool save_proof(const char *draft, GBytes *proof, GError **error) {
    size_t size;
    const char *bytes = g_bytes_get_data(proof, &size);
    g_autoptr(GString) contents = g_string_new_len(bytes, (gssize)size);
    return draft_save_text(draft, "proof", contents, error);
}

static bool save_files(const char *draft, Instance *instance, const int *schedule,
                       const Findings *findings, GError **error) {
    DraftFile file;
    if (!draft_file_open(&file, draft, "schedule.txt", error))
        return false;
    const bool written = gs_etc_write_schedule(findings->matrix, schedule, file.stream, error);
    return draft_file_close(&file, written ? error : NULL) && written &&
           (!findings->convergence ||
            draft_save_text(draft, "convergence.csv", findings->convergence, error)) &&
           (!findings->front || save_front(draft, findings->front, instance, error)) &&
           (!findings->bound.proof || save_proof(draft, findings->bound.proof, error));
}

GsMetrics *gs_measure_schedule(const GsEtc *matrix, const int *schedule, double lp_bound,
                               double bound, double best_published) {
    const double makespan = gs_etc_makespan(matrix, schedule);
    const bool is_optimal =
        gs_meets_bound(matrix->times, matrix->tasks, matrix->machines, makespan, bound);
    GsMetrics *metrics = gs_metrics_new();
    gs_metrics_set(metrics, "makespan", makespan);
    gs_metrics_set(metrics, "flowtime", gs_etc_flowtime(matrix, schedule));
    if (matrix->power)
        gs_metrics_set(metrics, "energy", gs_etc_energy(matrix, schedule));
    set_bound_metrics(metrics, bound, is_optimal);
    gs_metrics_set(metrics, "best_published", best_published);
    gs_metrics_set(metrics, "lp_bound", lp_bound);
    g_autofree double *loads = g_new0(double, matrix->machines);
    double busy = 0;
    for (int task = 0; task < matrix->tasks; task++) {
        const double time = gs_etc_row(matrix, task)[schedule[task]];
        loads[schedule[task]] += time;
        busy += time;
    }
    set_balance_metrics(metrics, busy, loads, matrix->machines);
    return metrics;
}

/* Labels the run, and gives its scheduler's environment. */
static GsEnvironment begin_run(const GsExperiment *experiment, const Instance *instance,
                               GsRun *run) {
    const Comparison *state = experiment->state;
    const GsItem *item = entrant_of(state, run)->item;
    label_entrant_run(state, run);
    run->instance = g_strdup(instance->name);
    run->class_name = g_strdup(instance->class_name);
    run->tasks = instance->graph ? instance->graph->tasks : instance->matrix->tasks;
    run->machines = instance->graph ? instance->graph->machines : instance->matrix->machines;
    run->is_batch = true;
    GsEnvironment environment = experiment_environment(experiment, run, DEFAULT_SEED);
    environment.registry = state->registry;
    environment.seed = gs_seed_for(environment.seed, "scheduler", item->type->name);
    environment.budget.seconds = state->time_limit;
    return environment;
}

static bool schedule_graph(GsExperiment *experiment, Instance *instance, GsRun *run,
                           const char *draft, GError **error) {
    const Comparison *state = experiment->state;
    GraphRun graph = {entrant_of(state, run)->item, begin_run(experiment, instance, run),
                      state->is_tight, draft,
                      slice_allowance(experiment->results, run, experiment->options.only)};
    return (run->metrics = graph_run(&graph, instance, error));
}

static bool map_instance(GsExperiment *experiment, Instance *instance, GsRun *run,
                         const char *draft, GError **error) {
    const Comparison *state = experiment->state;
    const GsItem *item = entrant_of(state, run)->item;
    const GsEtc *matrix = instance->matrix;
    GsEnvironment environment = begin_run(experiment, instance, run);
    g_auto(Findings) findings = {
        matrix, .convergence = draft && is_search(item) ? g_string_new("work,objective\n") : NULL,
        .proved = NAN,
        .front = state->aims.has_front ? gs_front_new(matrix, state->aims.objectives) : NULL};
    environment.progress = (GsProgress){.improved = findings.convergence ? note_improvement : NULL,
                                        .data = &findings,
                                        .proved = note_proof,
                                        .wants_proof = draft != NULL,
                                        .remarked = note_remark,
                                        .front = findings.front};
    environment.power = matrix->power;
    g_autofree int *schedule = g_new(int, matrix->tasks);
    const double start = experiment_clock();
    g_autoptr(GsScheduler) scheduler = gs_scheduler_new(item, &environment, error);
    if (!scheduler || !gs_scheduler_map_matrix(scheduler, matrix->times, matrix->tasks,
                                               matrix->machines, schedule, error))
        return false;
    const double seconds = experiment_clock() - start - findings.proof_seconds;
    complete_bound(&findings, instance, state->is_tight, draft != NULL);
    run->metrics = gs_measure_schedule(matrix, schedule, findings.bound.quick.linear,
                                       findings.bound.value, instance->best_published);
    if (!isnan(findings.proved))
        gs_metrics_set(run->metrics, "proved_bound", findings.proved);
    if (findings.remark)
        gs_metrics_note(run->metrics, "%s %s", item->label, findings.remark);
    if (findings.front)
        gs_front_offer(findings.front, schedule);
    aims_measure(&state->aims, instance, findings.front, run->metrics);
    const char *remark = gs_gains_remark(gs_scheduler_gains(scheduler));
    if (remark && !findings.front && gs_metrics_get(run->metrics, "optimal") != 1)
        gs_metrics_note(run->metrics, "%s", remark);
    gs_metrics_set(run->metrics, "work", (double)gs_scheduler_work(scheduler));
    item_note_overspending(item, (double)gs_scheduler_work(scheduler), run->metrics);
    gs_metrics_set(run->metrics, "seconds", seconds);
    return !draft ||
           (save_files(draft, instance, schedule, &findings, error) &&
            save_schedule_figure(
                matrix, schedule,
                slice_allowance(experiment->results, run, experiment->options.only), draft, error));
}

static bool make_run(GsExperiment *experiment, GsRun *run, const char *draft, GError **error) {
    Instances *instances = ((Comparison *)experiment->state)->instances;
    if (!instances_acquire(instances, run->point, error))
        return false;
    Instance *instance = instances_at(instances, run->point);
    const bool mapped =
        (instance->graph ? schedule_graph : map_instance)(experiment, instance, run, draft, error);
    instances_release(instances, run->point);
    return mapped;
}

/* Searches would take hours over the many matrices that are drawn. */
static char *default_schedulers(const GsComparison *comparison) {
    if (is_of_graphs(comparison))
        return g_strdup(comparison->drawn_per_class > 0 ? LIST_HEURISTICS
                                                        : LIST_HEURISTICS ",graph-search");
    const char *const searches[] = {comparison->front ? "nsga-ii" : "ga", "dual-search"};
    GString *list = g_string_new(DEFAULT_HEURISTICS);
    for (size_t i = 0; comparison->drawn_per_class == 0 && i < G_N_ELEMENTS(searches); i++)
        if (gs_registry_find(comparison->registry, GS_KIND_SCHEDULER, searches[i], NULL))
            g_string_append_printf(list, ",%s", searches[i]);
    return g_string_free(list, FALSE);
}

static bool add_schedulers(GsExperiment *experiment, const GsComparison *comparison,
                           GError **error) {
    Comparison *state = experiment->state;
    g_autofree char *list =
        comparison->schedulers ? g_strdup(comparison->schedulers) : default_schedulers(comparison);
    if (!(state->entrants = entrants_new(comparison, list, error)))
        return false;
    GsResults *results = experiment->results;
    g_strfreev(results->parameters);
    results->parameters = entrants_parameters(comparison);
    if (results->parameters[0])
        results->templates = g_new0(char *, state->entrants->len + 1);
    for (guint i = 0; i < state->entrants->len; i++) {
        const Entrant *entrant = state->entrants->pdata[i];
        experiment->searches += is_search(entrant->item);
        experiment_identify(experiment, "%s %s", entrant->item->label, entrant->text);
        if (results->templates)
            results->templates[i] = g_strdup(entrant->written);
    }
    for (char **name = results->parameters; *name; name++)
        experiment_identify(experiment, "%s", *name);
    state->is_tight = comparison->bound == GS_BOUND_DEFAULT ? experiment->searches > 0
                                                            : comparison->bound == GS_BOUND_TIGHT;
    experiment->results->bound = g_strdup(state->is_tight ? "tight" : "quick");
    experiment_identify(experiment, "%s", experiment->results->bound);
    experiment->is_time_limited = state->time_limit > 0 && experiment->searches > 0;
    return true;
}

static bool has_baseline(const GsExperiment *experiment, GError **error) {
    const Comparison *state = experiment->state;
    g_autoptr(GPtrArray) plan = g_ptr_array_new_with_free_func((GDestroyNotify)gs_run_free);
    for (guint i = 0; i < state->entrants->len; i++) {
        GsRun *run = g_new(GsRun, 1);
        *run = (GsRun){.contender = (int)i};
        label_entrant_run(state, run);
        g_ptr_array_add(plan, run);
    }
    return check_contender(experiment->results, plan, "baseline", experiment->results->baseline,
                           error);
}

GsExperiment *gs_experiment_new_for_matrices(const GsComparison *comparison,
                                             const GsExperimentOptions *options, GError **error) {
    static const Design design = {make_run, free_comparison, NULL};
    Comparison *state = g_new(Comparison, 1);
    *state = (Comparison){.registry = comparison->registry, .time_limit = comparison->time_limit};
    g_autoptr(GsExperiment) experiment = experiment_new(&design, state, options);
    if (!aims_read(&state->aims, comparison, options->metric, error) ||
        !add_schedulers(experiment, comparison, error) || !has_baseline(experiment, error) ||
        !gs_check_columns(experiment->results, options->columns, error))
        return NULL;
    experiment->knows_metric = is_of_graphs(comparison)
                                   ? is_graph_metric(options->metric)
                                   : aims_have_metric(&state->aims, options->metric);
    for (int i = 0; state->aims.has_front && i < GS_FRONT_OBJECTIVES; i++)
        experiment_identify(experiment, "%s", state->aims.objectives.of[i]->name);
    if (comparison->busy_power)
        experiment_identify(experiment, "%s %s", comparison->busy_power,
                            comparison->idle_power ? comparison->idle_power : "0");
    state->instances =
        instances_new(comparison, options->has_seed ? options->seed : DEFAULT_SEED, error);
    if (!state->instances)
        return NULL;
    const int count = instances_count(state->instances);
    if (count == 0) {
        gs_input_error(error, "a comparison needs at least one matrix");
        return NULL;
    }
    if (!experiment_set_size(experiment, count, state->entrants->len, error))
        return NULL;
    experiment->results->is_drawn = comparison->drawn_per_class > 0;
    experiment->results->name =
        count == 1
            ? g_strdup(instances_at(state->instances, 0)->name)
            : g_strdup_printf("%d %s", count, is_of_graphs(comparison) ? "graphs" : "matrices");
    experiment_identify(experiment, "%a %d %dx%d", comparison->time_limit, comparison->method,
                        comparison->layout.tasks, comparison->layout.machines);
    for (int i = 0; i < count; i++) {
        const Instance *instance = instances_at(state->instances, i);
        experiment_identify(experiment, "%s %" PRIx64, instance->name, instance->hash);
    }
    return g_steal_pointer(&experiment);
}
