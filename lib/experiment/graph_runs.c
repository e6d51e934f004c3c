#include "lib/experiment/graph_runs.h"

#include "lib/base/csv.h"
#include "lib/experiment/balance.h"
#include "lib/experiment/entrants.h"
#include "lib/experiment/experiment.h"
#include "lib/report/watch.h"
#include "lib/results/bounds.h"
#include "lib/results/folder.h"

#include <inttypes.h>

/* What a scheduler tells of itself as it works. */
typedef struct {
    GString *convergence;
    double bound;
} Findings;

static void note_improvement(void *findings, uint64_t work, double makespan) {
    GString *convergence = ((Findings *)findings)->convergence;
    g_string_append_printf(convergence, "%" PRIu64 ",", work);
    append_number(convergence, makespan);
    g_string_append_c(convergence, '\n');
}

static void note_bound(void *findings, double bound) {
    ((Findings *)findings)->bound = bound;
}

bool is_graph_metric(const char *metric) {
    return metric && g_regex_match_simple("^(min:|max:)?(slr|speedup)$", metric, 0, 0);
}

static double ratio(double first, double second) {
    return first < INFINITY && second > 0 ? first / second : NAN;
}

GsMetrics *gs_measure_graph_schedule(const GsTaskGraph *graph, const GsSlot *schedule,
                                     double lp_bound, double bound) {
    const double makespan = gs_task_graph_makespan(graph, schedule);
    double flowtime = 0, busy = 0;
    g_autofree double *ends = g_new0(double, graph->machines);
    for (int task = 0; task < graph->tasks; task++) {
        const GsSlot slot = schedule[task];
        const double time = gs_task_graph_row(graph, task)[slot.machine];
        flowtime += slot.start + time;
        busy += time;
        ends[slot.machine] = fmax(ends[slot.machine], slot.start + time);
    }
    GsMetrics *metrics = gs_metrics_new();
    gs_metrics_set(metrics, "makespan", makespan);
    gs_metrics_set(metrics, "flowtime", flowtime);
    set_bound_metrics(metrics, bound, gs_task_graph_meets(makespan, bound));
    gs_metrics_set(metrics, "lp_bound", lp_bound);
    gs_metrics_set(metrics, "slr", ratio(makespan, gs_task_graph_critical_path(graph)));
    gs_metrics_set(metrics, "speedup", ratio(gs_task_graph_serial_time(graph), makespan));
    set_balance_metrics(metrics, busy, ends, graph->machines);
    for (char **note = graph->notes; note && *note; note++)
        gs_metrics_note(metrics, "%s", *note);
    return metrics;
}

static bool save_files(const GraphRun *run, const GsTaskGraph *graph, const GsSlot *schedule,
                       const GString *convergence, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    gs_task_graph_write_schedule(graph, schedule, text);
    return draft_save_text(run->draft, "schedule.csv", text, error) &&
           (!convergence || draft_save_text(run->draft, "convergence.csv", convergence, error)) &&
           save_graph_figure(graph, schedule, run->allowance, run->draft, error);
}

static GsSlot *make_schedule(const GraphRun *run, const GsTaskGraph *graph, unsigned traits,
                             uint64_t *work, GError **error) {
    g_autoptr(GsScheduler) scheduler = gs_scheduler_new(run->scheduler, &run->environment, error);
    GsSlot *schedule = scheduler ? gs_task_graph_schedule(graph, scheduler, traits, error) : NULL;
    *work = scheduler ? gs_scheduler_work(scheduler) : 0;
    return schedule;
}

static bool check_schedule(const GsTaskGraph *graph, const GsSlot *schedule, double bound,
                           GError **error) {
    g_autoptr(GError) fault = NULL;
    if (!gs_task_graph_check(graph, schedule, &fault))
        return gs_run_error(error, "the schedule cannot be kept: %s", fault->message);
    return gs_task_graph_meets(bound, gs_task_graph_makespan(graph, schedule)) ||
           gs_run_error(error, "the scheduler gave a lower bound above its own makespan");
}

/* A limit is for one batch, and each task may come in a batch of its own. */
static void share_budget(GsBudget *budget, double evaluations, int tasks) {
    budget->seconds /= tasks;
    if (evaluations > 0 && isfinite(evaluations))
        budget->work = (uint64_t)ceil(evaluations / tasks);
}

GsMetrics *graph_run(GraphRun *run, Instance *instance, GError **error) {
    const GsTaskGraph *graph = instance->graph;
    const unsigned traits = ((const GsSchedulerType *)run->scheduler->type)->traits;
    const bool sees_all = traits & GS_SCHEDULER_WORKFLOWS;
    g_autoptr(GString) convergence = run->draft && sees_all && traits & GS_SCHEDULER_SEARCH
                                         ? g_string_new("work,objective\n")
                                         : NULL;
    Findings findings = {convergence, 0};
    run->environment.progress = (GsProgress){.improved = convergence ? note_improvement : NULL,
                                             .data = &findings,
                                             .bounded = sees_all ? note_bound : NULL};
    if (!sees_all)
        share_budget(&run->environment.budget, item_evaluations(run->scheduler), graph->tasks);
    uint64_t work = 0;
    const double start = experiment_clock();
    g_autofree GsSlot *schedule = make_schedule(run, graph, traits, &work, error);
    const double seconds = experiment_clock() - start;
    if (!schedule || !check_schedule(graph, schedule, findings.bound, error))
        return NULL;
    const double linear = instance_quick_bound(instance).linear;
    const double bound = fmax(findings.bound, instance_graph_bound(instance, false));
    const bool is_settled = gs_task_graph_meets(gs_task_graph_makespan(graph, schedule), bound);
    g_autoptr(GsMetrics) metrics = gs_measure_graph_schedule(
        graph, schedule, linear,
        fmax(bound, instance_graph_bound(instance, run->is_tight && !is_settled)));
    if (findings.bound > 0)
        gs_metrics_set(metrics, "proved_bound", findings.bound);
    gs_metrics_set(metrics, "work", (double)work);
    gs_metrics_set(metrics, "seconds", seconds);
    item_note_overspending(run->scheduler, (double)work, metrics);
    return !run->draft || save_files(run, graph, schedule, convergence, error)
               ? g_steal_pointer(&metrics)
               : NULL;
}
