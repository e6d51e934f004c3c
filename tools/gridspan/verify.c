/* The command verify: checks a schedule for a matrix or a task graph, and a proof of how good it
 * is. */
#include "tools/gridspan/command.h"

#include <gridspan/bound.h>
#include <gridspan/proof.h>
#include <gridspan/workload.h>

/* This command is for checking figures, so even people get all the digits that matter. */
#define FULL_DIGITS "%.14g"

static bool is_for_programs(GsFormat format) {
    return format == GS_FORMAT_CSV || format == GS_FORMAT_JSON;
}

static bool print_metrics(const GsMetrics *metrics, GsFormat format, GError **error) {
    g_autoptr(GsTable) table = gs_table_new(0);
    for (size_t i = 0; i < gs_metrics_count(metrics); i++)
        gs_table_add_column(table, gs_metrics_name(metrics, i));
    for (size_t i = 0; i < gs_metrics_count(metrics); i++) {
        const double value = gs_metrics_get(metrics, gs_metrics_name(metrics, i));
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        if (is_for_programs(format) || isnan(value))
            gs_table_add_number(table, value);
        else
            gs_table_add_value(table, g_ascii_formatd(text, sizeof text, FULL_DIGITS, value));
    }
    return print_table(table, format, error);
}

static bool print_conclusion(double proved, double makespan, bool optimal, GError **error) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "\nThe proof holds: no schedule has a makespan below %s.\n%s\n",
                    g_ascii_formatd(number, sizeof number, FULL_DIGITS, proved),
                    !optimal ? "That does not show this schedule to be optimal."
                    : makespan <= proved
                        ? "The schedule is optimal."
                        : "The schedule is optimal, to one part in 10^9 or better.");
    return print_text(text, error);
}

static GsMetrics *measure(const GsEtc *matrix, const int *schedule, double proved) {
    const GsPublicInstance *known = gs_etc_identify(matrix);
    const GsQuickBound quick = gs_quick_bound(matrix->times, matrix->tasks, matrix->machines);
    return gs_measure_schedule(matrix, schedule, quick.linear, MAX(proved, quick.value),
                               known ? known->best_published : NAN);
}

static bool verify_front(const Invocation *invocation, const GsEtc *matrix, GsFormat format,
                         GError **error) {
    if (option_text(invocation, OPTION_PROOF))
        return gs_input_error(error, "--proof is for one schedule, and not for a front");
    g_autoptr(GsFront) front = gs_front_read(matrix, invocation->operands[1], error);
    if (!front)
        return false;
    GsValues bounds;
    for (int i = 0; i < GS_FRONT_OBJECTIVES; i++)
        bounds.of[i] = gs_front_objectives(front).of[i]->bound(matrix, &(bool){false});
    g_autoptr(GsMetrics) metrics = gs_metrics_new();
    gs_measure_front(front, bounds, metrics);
    g_autoptr(GString) text =
        g_string_new("\nEach row has its schedule's values, and none dominates another.\n");
    return print_metrics(metrics, format, error) &&
           (is_for_programs(format) || print_text(text, error));
}

static bool verify_graph(const Invocation *invocation, GsEtcLayout layout, GsFormat format,
                         GError **error) {
    double bandwidth = 0;
    if (option_text(invocation, OPTION_PROOF) || layout.tasks > 0 || layout.transpose ||
        option_text(invocation, OPTION_BUSY_POWER) || option_text(invocation, OPTION_IDLE_POWER))
        return gs_input_error(error, "--proof, --shape, --transpose and powers are for matrices");
    if (!option_number(invocation, OPTION_BANDWIDTH, &bandwidth, error))
        return false;
    g_autoptr(GsTaskGraph) graph =
        gs_task_graph_read(invocation->operands[0], layout.speeds, bandwidth, error);
    g_autofree GsSlot *schedule =
        graph ? gs_task_graph_read_schedule(graph, invocation->operands[1], error) : NULL;
    if (!schedule)
        return false;
    const GsQuickBound quick = gs_quick_bound(graph->times, graph->tasks, graph->machines);
    const double bound =
        gs_task_graph_tighten(graph, fmax(quick.value, gs_task_graph_bound(graph)));
    g_autoptr(GsMetrics) metrics = gs_measure_graph_schedule(graph, schedule, quick.linear, bound);
    for (size_t i = 0; gs_metrics_nth_note(metrics, i); i++)
        say("%s", gs_metrics_nth_note(metrics, i));
    return print_metrics(metrics, format, error);
}

static bool verify(const Invocation *invocation, GError **error) {
    GsEtcLayout layout;
    GsFormat format;
    if (!option_layout(invocation, &layout, error) || !option_format(invocation, &format, error))
        return false;
    if (gs_is_task_graph_file(invocation->operands[0]))
        return verify_graph(invocation, layout, format, error);
    if (option_text(invocation, OPTION_BANDWIDTH))
        return gs_input_error(error, "--bandwidth is for task graphs, and not for matrices");
    g_autoptr(GsEtc) matrix = gs_etc_read(invocation->operands[0], &layout, error);
    if (!matrix || !gs_etc_set_power(matrix, option_text(invocation, OPTION_BUSY_POWER),
                                     option_text(invocation, OPTION_IDLE_POWER), error))
        return false;
    if (gs_is_front_file(invocation->operands[1]))
        return verify_front(invocation, matrix, format, error);
    g_autofree int *schedule = gs_etc_read_schedule(matrix, invocation->operands[1], error);
    const char *proof = option_text(invocation, OPTION_PROOF);
    GsProvedBound bound = {0, 1};
    if (!schedule || (proof && !gs_proof_check(matrix, proof, &bound, error)))
        return false;
    const double proved = (double)bound.units / bound.scale;
    g_autoptr(GsMetrics) metrics = measure(matrix, schedule, proved);
    if (!proof)
        return print_metrics(metrics, format, error);
    const double makespan = gs_metrics_get(metrics, "makespan");
    const bool optimal =
        gs_meets_bound(matrix->times, matrix->tasks, matrix->machines, makespan, proved);
    gs_metrics_set(metrics, "optimal", optimal);
    return print_metrics(metrics, format, error) &&
           (is_for_programs(format) || print_conclusion(proved, makespan, optimal, error));
}

const Command verify_command = {
    "verify",
    "FILE SCHEDULE_FILE",
    "Checks a schedule and its makespan, and a proof that it is optimal",
    "A matrix's schedule holds a machine number for each task, counting from 0.\n"
    "A task graph's is a table with the columns task, machine and start. Examples:\n"
    "  gridspan verify graph.dot results/run-1/schedule.csv --machines 4\n"
    "  gridspan verify u_i_hihi.etc results/run-1/schedule.txt\n"
    "  gridspan verify u_i_hihi.etc results/run-1/schedule.txt --proof results/run-1/proof\n"
    "  gridspan verify u_i_hihi.etc results/run-1/front.csv",
    2,
    2,
    {OPTION_PROOF, OPTION_SHAPE, OPTION_TRANSPOSE, OPTION_MACHINES, OPTION_BANDWIDTH,
     OPTION_BUSY_POWER, OPTION_IDLE_POWER, OPTION_FORMAT},
    verify,
};
