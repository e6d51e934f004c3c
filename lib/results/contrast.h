/* One contender against a chosen other, in any metric: the baseline's column and the trade-off. */
#pragma once

#include <gridspan/analysis.h>

/* A contender's replications at a point. */
typedef struct {
    const GsPoint *point;
    int contender;
} Sample;

typedef struct {
    double own, other; /* the means */
    double p_value;    /* of the paired test; NAN for none */
} Contrast;

/* The p-value is multiplied by the number of comparisons from which this one was picked. */
Contrast contrast_samples(const GsAnalysis *analysis, Sample own, Sample other, const char *metric,
                          double comparisons);

/* By Holm's method. */
void correct_together(Contrast *contrasts, guint count);

/* One for each contender, corrected together. The baseline's own is empty. */
Contrast *contrast_with_baseline(const GsAnalysis *analysis, const GsPoint *point,
                                 const char *metric);

/* A pair has one p-value in the ranked metric. So the point's ranking takes those of the pairs that
 * hold the baseline, which was chosen beforehand. */
void adopt_baseline_tests(const GsAnalysis *analysis, const GsPoint *point, GsRanking *ranking);

/* The rival is the baseline, or else the data chose both, as they do in a ranking. */
Contrast contrast_contenders(const GsAnalysis *analysis, const GsPoint *point, int contender,
                             int rival, const char *metric);

static inline double pairs_of(double count) {
    return count * (count - 1) / 2;
}
