#include "lib/results/contrast.h"

#include "lib/results/lost_jobs.h"
#include "lib/results/summary.h"

static double value_of(const GsAnalysis *analysis, Sample sample, int replication,
                       const char *metric) {
    const int index = replication * analysis->contender_count + sample.contender;
    return gs_metrics_get(sample.point->runs[index]->metrics, metric);
}

/* As in a ranking, the test is on logarithms where there are any, a replication without the metric
 * makes no pair, and a test that points away from the means is no evidence. */
Contrast contrast_samples(const GsAnalysis *analysis, Sample own, Sample other, const char *metric,
                          double comparisons) {
    const GsEstimate first = gs_point_estimate(analysis, own.point, own.contender, metric);
    const GsEstimate second = gs_point_estimate(analysis, other.point, other.contender, metric);
    const int count = MIN(own.point->replications, other.point->replications);
    bool is_positive = true;
    for (int i = 0; i < count; i++)
        if (value_of(analysis, own, i, metric) <= 0 || value_of(analysis, other, i, metric) <= 0)
            is_positive = false;
    g_autofree double *excesses = g_new(double, (guint)count);
    for (int i = 0; i < count; i++)
        excesses[i] = excess_of(value_of(analysis, own, i, metric),
                                value_of(analysis, other, i, metric), is_positive);
    const GsEstimate excess = gs_estimate(excesses, count);
    if (excess.count == 1 && count > 1)
        return (Contrast){first.mean, second.mean, 1};
    if (isnan(first.margin) && isnan(second.margin))
        return (Contrast){first.mean, second.mean, NAN};
    const bool agrees = excess.mean * (first.mean - second.mean) > 0;
    return (Contrast){first.mean, second.mean,
                      agrees ? fmin(comparisons * gs_student(excesses, count), 1) : 1};
}

Contrast contrast_contenders(const GsAnalysis *analysis, const GsPoint *point, int contender,
                             int rival, const char *metric) {
    const int count = analysis->contender_count;
    const bool has_two_ways = strcmp(metric, analysis->metric) == 0 &&
                              lose_different_jobs(analysis, point, contender, rival);
    return contrast_samples(analysis, (Sample){point, contender}, (Sample){point, rival}, metric,
                            (rival == analysis->baseline ? count - 1 : pairs_of(count)) *
                                (has_two_ways ? 2 : 1));
}
