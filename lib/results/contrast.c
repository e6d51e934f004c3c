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

void correct_together(Contrast *contrasts, guint count) {
    g_autofree double *p_values = g_new(double, count);
    for (guint i = 0; i < count; i++)
        p_values[i] = contrasts[i].p_value;
    gs_holm(p_values, (int)count);
    for (guint i = 0; i < count; i++)
        contrasts[i].p_value = p_values[i];
}

static Contrast contrast_pair(const GsAnalysis *analysis, const GsPoint *point, int contender,
                              int rival, const char *metric, double comparisons) {
    const bool has_two_ways = strcmp(metric, analysis->metric) == 0 &&
                              lose_different_jobs(analysis, point, contender, rival);
    return contrast_samples(analysis, (Sample){point, contender}, (Sample){point, rival}, metric,
                            comparisons * (has_two_ways ? 2 : 1));
}

Contrast *contrast_with_baseline(const GsAnalysis *analysis, const GsPoint *point,
                                 const char *metric) {
    const int count = analysis->contender_count;
    Contrast *contrasts = g_new0(Contrast, count);
    for (int i = 0; i < count; i++)
        contrasts[i] = i == analysis->baseline
                           ? (Contrast){NAN, NAN, NAN}
                           : contrast_pair(analysis, point, i, analysis->baseline, metric, 1);
    correct_together(contrasts, count);
    return contrasts;
}

void adopt_baseline_tests(const GsAnalysis *analysis, const GsPoint *point, GsRanking *ranking) {
    g_autofree Contrast *contrasts = contrast_with_baseline(analysis, point, analysis->metric);
    const int leader = ranking->standings[0].contender;
    for (int place = 1; place < analysis->contender_count; place++) {
        GsStanding *standing = &ranking->standings[place];
        /* Behind by lost jobs, its test is not of the metric alone. */
        if (standing->setback != ranking->standings[0].setback || isnan(standing->p_value))
            continue;
        if (leader == analysis->baseline)
            standing->p_value = contrasts[standing->contender].p_value;
        else if (standing->contender == analysis->baseline)
            standing->p_value = contrasts[leader].p_value;
    }
}

Contrast contrast_contenders(const GsAnalysis *analysis, const GsPoint *point, int contender,
                             int rival, const char *metric) {
    if (rival == analysis->baseline) {
        g_autofree Contrast *contrasts = contrast_with_baseline(analysis, point, metric);
        return contrasts[contender];
    }
    Contrast contrast = contrast_pair(analysis, point, contender, rival, metric,
                                      pairs_of(analysis->contender_count));
    const GsRanking *ranking = &point->ranking;
    const GsStanding *own = standing_of(ranking, contender), *other = standing_of(ranking, rival);
    const double ranked =
        pair_p_value(ranking, analysis->contender_count, (int)(own - ranking->standings),
                     (int)(other - ranking->standings));
    if (strcmp(metric, analysis->metric) == 0 && own->setback == other->setback && !isnan(ranked))
        contrast.p_value = ranked;
    return contrast;
}
