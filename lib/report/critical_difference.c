/* Demsar's (2006) diagram of mean ranks. Its bars come from the summary's own tests of pairs, in
 * place of Nemenyi's critical difference, so that it agrees with the verdict. */
#include "lib/report/page.h"
#include "lib/results/ranking.h"
#include "lib/results/summary.h"

enum {
    MOST_CONTENDERS = 24,
    MOST_RANK_TICKS = 8,
    MOST_JOINS = 40,
};

typedef struct {
    const GsRanking *ranking;
    int contenders, shown;
} Places;

/* The first ranks above the second. Two whose figures never vary have no test, and their ranks
 * tell. */
static bool are_alike(const Places *places, int first, int second) {
    const GsStanding *standings = places->ranking->standings;
    const double p_value = pair_p_value(places->ranking, places->contenders, first, second);
    return isnan(p_value) ? gs_same_figure(standings[first].mean_rank, standings[second].mean_rank)
                          : p_value >= GS_SIGNIFICANCE;
}

/* The last place such that no two from `first` up to it differ. */
static int end_of_group(const Places *places, int first) {
    for (int next = first + 1; next < places->shown; next++)
        for (int member = first; member < next; member++)
            if (!are_alike(places, member, next))
                return next - 1;
    return places->shown - 1;
}

static void add_groups(const Places *places, GsFigure *figure) {
    for (int first = 0, joined = 0; first < places->shown; first++) {
        const int last = end_of_group(places, first);
        if (last > MAX(first, joined))
            figure_add_extra(figure, (Mark){first, last, 1, NAN, NULL});
        joined = last;
    }
}

/* Tests of pairs need not follow the ranks, so two may be alike across a pair that differs. */
static void add_stray_pairs(const Places *places, GsFigure *figure) {
    int strays = 0, left_out = 0;
    for (int first = 0; first < places->shown; first++)
        for (int second = end_of_group(places, first) + 1; second < places->shown; second++) {
            if (!are_alike(places, first, second))
                continue;
            strays++;
            if (figure->extras->len < MOST_JOINS)
                figure_add_extra(figure, (Mark){first, second, 0, NAN, NULL});
            else
                left_out++;
        }
    if (strays > 0)
        figure_explain(figure, "A dotted line joins only the two at its ends.");
    if (left_out > 0)
        figure_explain(figure, "Another %d such pairs are not drawn.", left_out);
}

static void add_ticks(int last_rank, GsFigure *figure) {
    for (int rank = 1; rank <= last_rank; rank += (last_rank - 1) / MOST_RANK_TICKS + 1) {
        g_autofree char *label = g_strdup_printf("%d", rank);
        figure_add_tick(figure, rank, label);
    }
}

GsFigure *critical_difference_figure(const GsAnalysis *analysis) {
    const GsRanking *ranking = &analysis->overall;
    if (analysis->points->len < 2 || isnan(ranking->friedman_p))
        return NULL;
    const Places places = {ranking, analysis->contender_count,
                           MIN(analysis->contender_count, MOST_CONTENDERS)};
    const char *points = point_word(analysis->results, true);
    g_autofree char *title = g_strdup_printf("Ranks on %d %s", ranking->blocks, points);
    g_autofree char *label = g_strdup_printf("Mean rank by %s (1 is best)", analysis->metric);
    GsFigure *figure = figure_new(&(GsFigureSpec){FIGURE_RANKS, "critical-difference", title,
                                                  .x = {.label = g_strdelimit(label, "_", ' ')},
                                                  .y = {.label = "Scheduler"}});
    figure_explain(figure,
                   "A bar joins schedulers that these %s do not tell apart, by Wilcoxon's test "
                   "with Holm's correction at p < %g, as in the verdict.",
                   points, GS_SIGNIFICANCE);
    for (int place = 0; place < places.shown; place++) {
        const GsStanding *standing = &ranking->standings[place];
        figure_add_mark(figure, (Mark){standing->mean_rank, NAN, NAN, NAN,
                                       analysis->contenders[standing->contender]});
    }
    add_ticks(MAX(places.shown, (int)ceil(ranking->standings[places.shown - 1].mean_rank)), figure);
    add_groups(&places, figure);
    add_stray_pairs(&places, figure);
    if (places.shown < places.contenders)
        figure_explain(figure, "The best %d of %d are shown.", places.shown, places.contenders);
    return figure;
}
