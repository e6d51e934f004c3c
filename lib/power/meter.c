#include "lib/power/meter.h"

#include <inttypes.h>

static inline PowerTotals totals_until(const PowerMeter *meter, double time) {
    const double from = MAX(meter->since, meter->grid->accounting.window.start);
    PowerTotals totals = meter->totals;
    if (time <= from)
        return totals;
    totals.energy.total += meter->draw.total * (time - from);
    totals.energy.jobs += meter->draw.jobs * (time - from);
    /* What is drawn between two events of one instant is no peak. */
    if (meter->draw.total > totals.peak && gs_time_before(from, time))
        totals.peak = meter->draw.total;
    return totals;
}

void meter_catch_up(PowerMeter *meter, double now) {
    const double end = meter->grid->accounting.window.end;
    if (meter->since <= end && end < now)
        meter->at_end = totals_until(meter, end);
    meter->totals = totals_until(meter, now);
    meter->since = now;
}

void meter_record(const PowerMeter *meter) {
    gs_record(meter->total_curve, meter->draw.total);
    gs_record(meter->idle_curve, MAX(meter->draw.total - meter->draw.jobs, 0));
}

static void note_unrated_machines(const PowerMeter *meter, GsMetrics *metrics) {
    int64_t machines = 0;
    for (int number = 0; number < gs_grid_resource_count(meter->grid); number++)
        machines += grid_resource(meter->grid, number)->machines.count;
    if (meter->rated_machines < machines)
        gs_metrics_note(metrics,
                        "%" PRId64 " of %" PRId64
                        " machines have no <power>, so energy leaves them out.",
                        machines - meter->rated_machines, machines);
}

static void draw_curves(const PowerMeter *meter, GsMetrics *metrics) {
    GsFigure *figure = gs_metrics_add_figure(
        metrics, &(GsFigureSpec){GS_FIGURE_STEPS, "power", "Power over time",
                                 "Idle power is the part that no job is charged for, booting and "
                                 "sleep included. This is the whole run, with any warm-up, while "
                                 "energy and peak power cover the same time as utilisation.",
                                 .x = GS_TIME_AXIS, .y = {"Power", "W"}});
    gs_figure_add_recording(figure, "total", meter->total_curve);
    gs_figure_add_recording(figure, "idle", meter->idle_curve);
}

static void report(GsMetrics *metrics, void *data) {
    const PowerMeter *meter = data;
    const double end = meter->grid->accounting.window.end;
    const PowerTotals totals = meter->since > end ? meter->at_end : totals_until(meter, end);
    gs_metrics_set(metrics, "energy", totals.energy.total);
    gs_metrics_set(metrics, "idle_energy", MAX(totals.energy.total - totals.energy.jobs, 0));
    gs_metrics_set(metrics, "peak_power", totals.peak);
    gs_metrics_set(metrics, "boots", gs_counter_read(&meter->boots, meter->grid));
    note_unrated_machines(meter, metrics);
    if (meter->lacks_gpus)
        gs_metrics_note(metrics,
                        "gpu-idle and gpu-busy do nothing on machines that have no GPUs, as in the "
                        "resource '%s'. Give its <machine> gpus.",
                        meter->lacks_gpus);
    if (gs_grid_wants_figures(meter->grid))
        draw_curves(meter, metrics);
}

static void free_meter(void *data) {
    PowerMeter *meter = data;
    gs_recorder_free(meter->total_curve);
    gs_recorder_free(meter->idle_curve);
    g_free(meter);
}

PowerMeter *meter_of(GsGrid *grid) {
    if (grid->power_meter)
        return grid->power_meter;
    PowerMeter *meter = platform_keep(&grid->platform, g_new(PowerMeter, 1), free_meter);
    *meter = (PowerMeter){.grid = grid,
                          .total_curve = gs_recorder_new(grid, GS_RECORD_LEVEL),
                          .idle_curve = gs_recorder_new(grid, GS_RECORD_LEVEL)};
    grid_add_reporter(grid, report, meter);
    return grid->power_meter = meter;
}
