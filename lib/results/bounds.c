#include "lib/results/bounds.h"

#include "lib/results/summary.h"

#include <gridspan/etc.h>

const Bounded bounded_makespan = {"makespan", "lower_bound", "gap_percent", NULL};

static const Bounded others[] = {
    {"flowtime", "flowtime_bound", "flowtime_gap_percent", "the least flowtime"},
    {"energy", "energy_bound", "energy_gap_percent", "from the linear program"},
};

/* Their sums are not exact, so a value this close to its bound, relatively, meets it. */
static const double others_tolerance = 1e-12;

static const Bounded *bounded_at(size_t index) {
    return index < G_N_ELEMENTS(others) ? &others[index] : &bounded_makespan;
}

const Bounded *find_bounded(const char *name) {
    for (size_t i = 0; i <= G_N_ELEMENTS(others); i++)
        if (strcmp(name, bounded_at(i)->metric) == 0 || strcmp(name, bounded_at(i)->gap) == 0)
            return bounded_at(i);
    return NULL;
}

const Bounded *bounded_of_column(const char *name) {
    for (size_t i = 0; i <= G_N_ELEMENTS(others); i++)
        if (strcmp(name, bounded_at(i)->bound) == 0 || strcmp(name, bounded_at(i)->gap) == 0)
            return bounded_at(i);
    return NULL;
}

double gap_above(double value, double bound) {
    return value <= bound ? 0 : bound > 0 ? 100 * (value - bound) / bound : NAN;
}

void set_gap_metrics(GsMetrics *metrics, const Bounded *bounded, double bound) {
    const double value = gs_metrics_get(metrics, bounded->metric);
    gs_metrics_set(metrics, bounded->bound, bound);
    gs_metrics_set(metrics, bounded->gap,
                   value <= bound * (1 + others_tolerance) ? 0 : gap_above(value, bound));
}

void set_bound_metrics(GsMetrics *metrics, double bound, bool is_optimal) {
    const double makespan = gs_metrics_get(metrics, "makespan");
    /* A sum of doubles can fall a rounding error short of the bound that it meets. */
    gs_metrics_set(metrics, "lower_bound", is_optimal ? fmin(bound, makespan) : bound);
    gs_metrics_set(metrics, "gap_percent", is_optimal ? 0 : gap_above(makespan, bound));
    gs_metrics_set(metrics, "optimal", is_optimal);
}

/* Sums in another order may differ by a few roundings, and exact ones by no less than 2^-47. */
static bool reaches(double makespan, double bound) {
    return makespan <= bound * (1 + 0x1p-49);
}

static double bound_proved_by(const GsRun *run) {
    const bool is_optimal = gs_metrics_get(run->metrics, "optimal") == 1;
    return gs_metrics_get(run->metrics, is_optimal ? "makespan" : "lower_bound");
}

/* The greatest at each point, or NAN. Free it with g_free. */
static double *greatest(const GsResults *results, const char *metric) {
    double *values = g_new(double, results->point_count);
    for (int point = 0; point < results->point_count; point++)
        values[point] = NAN;
    for (guint i = 0; i < results->runs->len; i++) {
        const GsRun *run = results->runs->pdata[i];
        values[run->point] = fmax(values[run->point], gs_metrics_get(run->metrics, metric));
    }
    return values;
}

/* Only some runs have it if the experiment was resumed with another metric. */
static void share_other_bound(GsResults *results, const Bounded *bounded) {
    g_autofree double *bounds = greatest(results, bounded->bound);
    for (guint i = 0; i < results->runs->len; i++) {
        const GsRun *run = results->runs->pdata[i];
        if (!isnan(bounds[run->point]))
            set_gap_metrics(run->metrics, bounded, bounds[run->point]);
    }
}

void share_bounds(GsResults *results) {
    if (results->scenario)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        share_other_bound(results, &others[i]);
    g_autofree double *bounds = greatest(results, "lower_bound");
    g_autofree double *optima = g_new0(double, results->point_count);
    for (guint i = 0; i < results->runs->len; i++) {
        const GsRun *run = results->runs->pdata[i];
        optima[run->point] = fmax(optima[run->point], bound_proved_by(run));
    }
    for (guint i = 0; i < results->runs->len; i++) {
        const GsRun *run = results->runs->pdata[i];
        if (!isnan(gs_metrics_get(run->metrics, "optimal")))
            set_bound_metrics(
                run->metrics, bounds[run->point],
                reaches(gs_metrics_get(run->metrics, "makespan"), optima[run->point]));
    }
}

const Bounded *ranked_bound(const GsAnalysis *analysis) {
    const Bounded *bounded = analysis->more_is_better ? NULL : find_bounded(analysis->metric);
    const GPtrArray *runs = analysis->results->runs;
    for (guint i = 0; bounded && bounded != &bounded_makespan && i < runs->len; i++)
        if (isnan(gs_metrics_get(((const GsRun *)runs->pdata[i])->metrics, bounded->bound)))
            return NULL;
    return bounded;
}

double best_published(const GsAnalysis *analysis, const GsPoint *point) {
    return analysis->bounded == &bounded_makespan
               ? gs_metrics_get(point->runs[0]->metrics, "best_published")
               : NAN;
}

static bool is_optimal_run(const GsAnalysis *analysis, const GsPoint *point, const GsRun *run) {
    return !isnan(point->lower_bound) && gs_metrics_get(run->metrics, analysis->bounded->gap) <= 0;
}

double known_optimum(const GsAnalysis *analysis, const GsPoint *point) {
    /* The schedule's own figure, since the bound may be a rounding short of it. */
    for (int i = 0; i < point->replications * analysis->contender_count; i++)
        if (is_optimal_run(analysis, point, point->runs[i]))
            return gs_metrics_get(point->runs[i]->metrics, analysis->bounded->metric);
    /* A run has a published makespan only if its matrix is a public instance. */
    const double published = best_published(analysis, point);
    const GsRun *run = point->runs[0];
    int count;
    const GsPublicInstance *known = gs_etc_public_instances(&count);
    for (const GsPublicInstance *end = known + count; !isnan(published) && known < end; known++)
        if (known->best_published == published && known->tasks == run->tasks &&
            known->machines == run->machines && g_strcmp0(known->class_name, run->class_name) == 0)
            return known->optimum > 0 ? known->optimum : NAN;
    return NAN;
}

static bool has_column(const GsAnalysis *analysis, int contender, const char *column) {
    for (guint i = 0; i < analysis->points->len; i++)
        if (!isnan(gs_metrics_get(point_at(analysis, i)->runs[contender]->metrics, column)))
            return true;
    return false;
}

char *describe_bound(const GsAnalysis *analysis) {
    if (analysis->bounded && analysis->bounded->bound_name)
        return g_strconcat(analysis->bounded->bound_name,
                           has_column(analysis, 0, "bound_cut_short")
                               ? ", or a weaker bound where a matrix is too large"
                               : "",
                           NULL);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "the %s bound",
                    analysis->results->bound ? analysis->results->bound : "quick");
    int provers = 0;
    for (int i = 0; i < analysis->contender_count; i++)
        if (has_column(analysis, i, "proved_bound"))
            g_string_append_printf(text, provers++ == 0 ? ", or any better that %s" : " or %s",
                                   analysis->contenders[i]);
    return g_string_free(g_string_append(text, provers > 0 ? " proved" : ""), FALSE);
}

int optimal_runs(const GsAnalysis *analysis, const GsPoint *point, int contender) {
    int count = 0;
    for (int i = 0; i < point->replications; i++)
        count +=
            is_optimal_run(analysis, point, point->runs[i * analysis->contender_count + contender]);
    return count;
}

int optimal_points(const GsAnalysis *analysis, int contender, const char *class_name) {
    int count = 0;
    for (guint i = 0; i < analysis->points->len; i++) {
        const GsPoint *point = point_at(analysis, i);
        count += is_in_class(point, class_name) &&
                 optimal_runs(analysis, point, contender) == point->replications;
    }
    return count;
}
