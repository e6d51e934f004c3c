#include "lib/results/loss_wording.h"

#include "lib/results/summary.h"

void add_excess_losses(GString *text, const GsAnalysis *analysis, const GsPoint *point,
                       const GsStanding *next) {
    const GsRanking *ranking = &point->ranking;
    const int holder = next->held_by >= 0 ? next->held_by : ranking->standings[0].contender;
    const double excess = next->jobs_behind - standing_of(ranking, holder)->jobs_behind;
    const double starved = gs_point_estimate(analysis, point, next->contender, "starved").mean -
                           gs_point_estimate(analysis, point, holder, "starved").mean;
    g_autofree char *lost = gs_round_number(excess);
    g_string_append_printf(text, "%s loses %s more", analysis->contenders[next->contender], lost);
    if (holder != sole_leader(analysis, point))
        g_string_append_printf(text, " than %s", analysis->contenders[holder]);
    if (starved > excess / 2)
        g_string_append(text, " by starving them");
}

void add_losers(GString *text, const GsAnalysis *analysis, const GsRanking *ranking) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const GsStanding *next = runner_up(analysis, ranking) + 1;
         next < ranking->standings + analysis->contender_count; next++) {
        if (next->blocks_by_jobs == 0 || next->setback <= ranking->standings[0].setback)
            continue;
        const char *name = analysis->contenders[next->contender];
        g_ptr_array_add(names, next->jobs_behind > 0 || next->held_by < 0
                                   ? g_strdup(name)
                                   : g_strdup_printf("%s (which loses more than %s)", name,
                                                     analysis->contenders[next->held_by]));
    }
    if (names->len == 0)
        return;
    g_string_append(text, runner_up(analysis, ranking)->blocks_by_jobs > 0
                              ? " Lost jobs also put back "
                              : " Lost jobs put back ");
    add_list(text, names, "and");
    g_string_append_c(text, '.');
}

void add_losses_against(GString *text, const GsAnalysis *analysis, int contender, int rival) {
    guint points = 0;
    double excess = 0;
    for (guint i = 0; i < analysis->points->len; i++) {
        const GsRanking *ranking = &point_at(analysis, i)->ranking;
        const GsStanding *own = standing_of(ranking, contender);
        const GsStanding *other = standing_of(ranking, rival);
        excess = own->jobs_behind - other->jobs_behind;
        points += own->setback > other->setback && excess > 0;
    }
    if (points == 0)
        return;
    g_autofree char *lost = gs_round_number(excess);
    g_string_append_printf(text, "; %s loses more jobs", analysis->contenders[contender]);
    if (analysis->points->len > 1)
        g_string_append_printf(text, " at %u of the points", points);
    else
        g_string_append_printf(text, ", by %s", lost);
}
