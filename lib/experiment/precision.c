/* Decides how many replications an experiment needs. */
#include "lib/experiment/experiment.h"

#include "lib/results/bounds.h"

#include <gridspan/analysis.h>

/* A folder may hold later replications too, which an unbroken experiment would not have seen. */
static GsAnalysis *analyse_first(GsResults *view, int replications, GError **error) {
    const GPtrArray *all = view->runs;
    view->runs = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (((const GsRun *)all->pdata[i])->replication < replications)
            g_ptr_array_add(view->runs, all->pdata[i]);
    share_bounds(view);
    return gs_analysis_new(view, NULL, error);
}

double precision_reached(const GsExperiment *experiment, int replications, GError **error) {
    GsResults view = *experiment->results;
    g_autoptr(GsAnalysis) analysis = analyse_first(&view, replications, error);
    g_autoptr(GPtrArray) borrowed G_GNUC_UNUSED = view.runs;
    if (!analysis)
        return NAN;
    double widest = 0;
    for (guint i = 0; i < analysis->points->len; i++)
        for (int contender = 0; contender < analysis->contender_count; contender++) {
            const GsEstimate estimate = gs_point_estimate(analysis, analysis->points->pdata[i],
                                                          contender, analysis->metric);
            /* One figure among empty replications has no interval yet. */
            widest = fmax(widest,
                          estimate.count == 1 ? INFINITY : estimate.margin / fabs(estimate.mean));
        }
    return widest;
}

/* An interval narrows with the root of the count. Few and large steps keep the cores busy, and give
 * few chances to stop on an interval that is narrow by luck. */
int precision_next_count(const GsExperimentOptions *options, int replications, double reached) {
    if (options->precision == 0 || reached <= options->precision)
        return replications;
    const double factor = CLAMP(pow(reached / options->precision, 2), 1.25, 4);
    return (int)fmin(ceil(replications * factor), options->most_replications);
}
