/* The public face of the grid's accounting. */
#include "lib/accounting/breakdown.h"
#include "lib/grid/grid.h"

#include <gridspan/dispatcher.h>
#include <gsl/gsl_statistics_double.h>

int64_t gs_grid_submitted(const GsGrid *grid) {
    return grid->accounting.submitted;
}

int64_t gs_grid_ended(const GsGrid *grid, GsJobState state) {
    return grid->accounting.ended[state];
}

void gs_grid_expect_failures(GsGrid *grid) {
    grid->accounting.may_fail = true;
}

void gs_grid_request_breakdown(GsGrid *grid) {
    g_return_if_fail(grid->accounting.submitted == 0);
    breakdown_open(&grid->accounting);
}

GsWindow gs_grid_window(const GsGrid *grid) {
    return grid->accounting.window;
}

bool gs_grid_measures(const GsGrid *grid, const GsJob *job) {
    return accounting_measures(&grid->accounting, job);
}

bool gs_grid_starves(const GsGrid *grid, const GsJob *job) {
    return accounting_starves(&grid->accounting, job);
}

void gs_count(GsCounter *counter, const GsGrid *grid, double amount) {
    const GsWindow *window = &grid->accounting.window;
    const double now = gs_grid_now(grid);
    if (gs_time_before(now, window->start))
        return;
    if (counter->latest <= window->end)
        counter->total_at_end = counter->total;
    counter->total += amount;
    counter->latest = now;
}

void gs_count_level(GsCounter *counter, const GsGrid *grid, double level) {
    window_count_level(counter, &grid->accounting, level);
}

double gs_counter_read(const GsCounter *counter, const GsGrid *grid) {
    return window_read(counter, &grid->accounting);
}

static void end_warm_up(GsSim *sim G_GNUC_UNUSED, void *accounting) {
    window_open(accounting);
}

void gs_grid_set_warm_up(GsGrid *grid, double time) {
    grid->accounting.warm_up = time;
    window_expect_arrival(&grid->accounting, INFINITY);
    if (time > 0)
        gs_sim_schedule(grid->platform.sim, time, GS_PRIORITY_FIRST, end_warm_up,
                        &grid->accounting);
}

double gs_grid_warm_up(const GsGrid *grid) {
    return grid->accounting.warm_up;
}

const char *const *gs_grid_metric_names(void) {
    return accounting_metric_names;
}

void gs_dispatcher_report(const GsGrid *grid, GsMetrics *metrics) {
    predictions_report(&grid->accounting, metrics);
    const char *remark = gs_gains_remark(grid->gains);
    if (remark)
        gs_metrics_note(metrics, "%s", remark);
}

static bool every_resource_kills(const GsGrid *grid) {
    for (int number = 0; number < gs_grid_resource_count(grid); number++)
        if (!grid_resource(grid, number)->kill)
            return false;
    return true;
}

double gs_grid_offered_load(const GsGrid *grid) {
    const Accounting *accounting = &grid->accounting;
    const double span = accounting->last_arrival - accounting->window.start;
    const double work =
        accounting->offered_work - (every_resource_kills(grid) ? accounting->offered_overrun : 0);
    return span > 0 ? work / (span * grid->platform.capacity.total_mips) : NAN;
}

void gs_grid_add_load_metrics(const GsGrid *grid, GsMetrics *metrics) {
    const Accounting *accounting = &grid->accounting;
    const double span = accounting->window.end - accounting->window.start;
    /* By Little's law, the waits sum to the area under the number of waiting jobs. */
    gs_metrics_set(metrics, "mean_queue_length",
                   accounting->measured && span > 0
                       ? accounting->wait / span / grid->platform.resources->len
                       : NAN);
    g_autofree double *shares = g_new(double, grid->platform.resources->len);
    size_t count = 0;
    for (int number = 0; number < gs_grid_resource_count(grid); number++) {
        shares[count] = gs_resource_utilisation(grid_resource(grid, number));
        count += !isnan(shares[count]);
    }
    gs_metrics_set(
        metrics, "utilisation_spread",
        count ? gsl_stats_sd_with_fixed_mean(shares, 1, count, gsl_stats_mean(shares, 1, count))
              : NAN);
}
