/* Ranks contenders on paired observations. */
#pragma once

#include <gridspan/analysis.h>

typedef struct {
    double value; /* of the metric */
    double jobs;  /* that were not lost; only differences within a block matter */
    int setback;  /* for losing jobs at the point; it decides before the value does */
} Score;

/* Less is better, and NAN is worst. */
static inline double badness_of(double value, bool more_is_better) {
    return isnan(value) ? INFINITY : more_is_better ? -value : value;
}

/* What a paired test takes of two figures. NAN if either is empty, and 0 for a rounding error. */
static inline double excess_of(double own, double other, bool in_logarithms) {
    const double excess = in_logarithms ? log(own / other) : own - other;
    return !isnan(excess) && gs_same_figure(own, other) ? 0 : excess;
}

typedef enum {
    BLOCKS_ARE_REPLICATIONS,
    BLOCKS_ARE_INSTANCES,    /* of any scale, so only ratios and ranks are pooled */
    BLOCKS_ARE_SWEEP_POINTS, /* the same, but they share their seeds, so no test is valid */
} BlockUnit;

/* The scores go block by block. */
GsRanking rank_scores(const GsAnalysis *analysis, const char *name, const Score *scores, int blocks,
                      BlockUnit unit);
void ranking_clear(const GsRanking *ranking);

/* Of the contenders in two different places. NAN for no test. */
double pair_p_value(const GsRanking *ranking, int contenders, int place, int other_place);
