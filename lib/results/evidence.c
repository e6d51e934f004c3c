/* What an analysis can claim: who leads, and whether chance had a part. */
#include "lib/results/summary.h"

int leader_count(const GsAnalysis *analysis, const GsRanking *ranking) {
    int count = 1;
    while (count < analysis->contender_count && ranking->standings[count].shares_lead)
        count++;
    return count;
}

bool has_figure(const GsAnalysis *analysis, int contender) {
    for (guint i = 0; i < analysis->points->len; i++)
        if (gs_point_estimate(analysis, point_at(analysis, i), contender, analysis->metric).count >
            0)
            return true;
    return false;
}

const GsStanding *runner_up(const GsAnalysis *analysis, const GsRanking *ranking) {
    for (int place = leader_count(analysis, ranking); place < analysis->contender_count; place++) {
        const GsStanding *next = &ranking->standings[place];
        if (has_figure(analysis, next->contender) || next->setback > ranking->standings[0].setback)
            return next;
    }
    return NULL;
}

int sole_leader(const GsAnalysis *analysis, const GsPoint *point) {
    return leader_count(analysis, &point->ranking) == 1 ? point->ranking.standings[0].contender
                                                        : -1;
}

int *clear_winners(const GsAnalysis *analysis) {
    const guint count = analysis->points->len;
    g_autofree double *p_values = g_new(double, count); /* of each point's weakest lead */
    for (guint i = 0; i < count; i++) {
        p_values[i] = NAN;
        for (int place = 1; place < analysis->contender_count; place++)
            p_values[i] =
                fmax(p_values[i], point_at(analysis, i)->ranking.standings[place].p_value);
    }
    gs_holm(p_values, (int)count);
    int *winners = g_new(int, count);
    for (guint i = 0; i < count; i++)
        winners[i] =
            p_values[i] >= GS_SIGNIFICANCE ? -1 : sole_leader(analysis, point_at(analysis, i));
    return winners;
}

bool draws_nothing(const GsAnalysis *analysis, const GsPoint *point, int contender) {
    for (int i = 0; i < point->replications; i++)
        if (!point->runs[i * analysis->contender_count + contender]->is_deterministic)
            return false;
    return strcmp(analysis->metric, "seconds") != 0;
}

bool nothing_is_drawn(const GsAnalysis *analysis) {
    for (guint i = 0; i < analysis->points->len; i++)
        for (int contender = 0; contender < analysis->contender_count; contender++)
            if (!draws_nothing(analysis, point_at(analysis, i), contender))
                return false;
    return true;
}

bool is_one_draw(const GsAnalysis *analysis) {
    g_autofree char *replications = describe_replications(analysis->points);
    return analysis->results->scenario && !replications && !nothing_is_drawn(analysis);
}
