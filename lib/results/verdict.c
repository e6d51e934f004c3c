/* The findings in plain words. */
#include "lib/results/verdict.h"

#include "lib/results/bounds.h"
#include "lib/results/grouping.h"
#include "lib/results/loss_wording.h"
#include "lib/results/trade_off.h"

enum {
    ADVISED_RUNS = 10,
};

static const char *name_in_place(const GsAnalysis *analysis, const GsRanking *ranking, int place) {
    return analysis->contenders[ranking->standings[place].contender];
}

/* Returns their number. */
static guint name_leaders(GString *text, const GsAnalysis *analysis, const GsRanking *ranking) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int place = 0, leaders = leader_count(analysis, ranking); place < leaders; place++)
        g_ptr_array_add(names, (char *)name_in_place(analysis, ranking, place));
    add_list(text, names, "and");
    return names->len;
}

static void add_leaders(GString *text, const GsAnalysis *analysis, const GsRanking *ranking) {
    g_string_append(text,
                    name_leaders(text, analysis, ranking) > 1 ? " tie for first" : " comes first");
}

static char *format_mean(const GsAnalysis *analysis, const GsPoint *point,
                         const GsStanding *standing) {
    const double mean =
        gs_point_estimate(analysis, point, standing->contender, analysis->metric).mean;
    return format_quantity(analysis, analysis->metric, mean, mean);
}

/* By mean ranks or by jobs, a leader may be no better in the ratio of the metric. */
static bool ratio_favours_leader(const GsAnalysis *analysis, const GsStanding *standing) {
    return !gs_same_figure(standing->ratio, 1) &&
           (analysis->more_is_better ? standing->ratio < 1 : standing->ratio > 1);
}

static void add_ratio(GString *text, const GsAnalysis *analysis, const GsStanding *next) {
    const double ratio = 1 / next->ratio;
    g_autofree char *size = ratio >= 2 ? format_factor(ratio) : format_percent(ratio - 1);
    g_autofree char *label = metric_label(analysis, analysis->metric);
    const char *relation = ratio >= 2 ? " times" : ratio > 1 ? "% above" : "% below";
    g_string_append_printf(text, " with %s %s%s that of %s", label, size, relation,
                           analysis->contenders[next->contender]);
}

static void add_margin_at_point(GString *text, const GsAnalysis *analysis, const GsPoint *point) {
    const GsStanding *next = runner_up(analysis, &point->ranking);
    const char *rival = analysis->contenders[next->contender];
    g_autofree char *own = format_mean(analysis, point, point->ranking.standings);
    g_autofree char *other = format_mean(analysis, point, next);
    g_autofree char *label = metric_label(analysis, analysis->metric);
    if (next->blocks_by_jobs > 0) {
        add_excess_losses(g_string_append(text, " by jobs lost: "), analysis, point, next);
        g_string_append_printf(text, ", so its %s of %s against %s does not count", label, other,
                               own);
    } else if (ratio_favours_leader(analysis, next)) {
        add_ratio(text, analysis, next);
    } else {
        g_string_append_printf(text, " with %s %s against %s for %s", label, own, other, rival);
    }
}

static void add_margin_overall(GString *text, const GsAnalysis *analysis) {
    const GsRanking *ranking = &analysis->overall;
    const GsStanding *next = runner_up(analysis, ranking);
    const bool is_level = gs_same_figure(ranking->standings[0].mean_rank, next->mean_rank);
    g_autofree char *label = metric_label(analysis, analysis->metric);
    g_string_append_printf(text, " over the %d %s,", ranking->blocks,
                           point_word(analysis->results, true));
    if (ratio_favours_leader(analysis, next))
        add_ratio(text, analysis, next);
    else if (next->blocks_by_jobs > 0 && next->setback > ranking->standings[0].setback &&
             next->jobs_behind > 0)
        g_string_append_printf(text, " with fewer jobs lost than %s",
                               analysis->contenders[next->contender]);
    else
        g_string_append_printf(text, " with %s mean rank on %s %s %s",
                               is_level ? "the same" : "a better", label, is_level ? "as" : "than",
                               analysis->contenders[next->contender]);
}

static void add_record(GString *text, const GsAnalysis *analysis, const GsRanking *ranking,
                       const char *blocks) {
    const GsStanding *next = runner_up(analysis, ranking);
    const int counted = next->wins + next->ties + next->losses;
    g_string_append_printf(text, " Of the %d %s%s, %s wins %d against %s, ties %d and loses %d.",
                           counted, blocks, counted < ranking->blocks ? " that have a figure" : "",
                           name_in_place(analysis, ranking, 0), next->wins,
                           analysis->contenders[next->contender], next->ties, next->losses);
}

static bool add_tie(GString *text, const GsAnalysis *analysis, const GsRanking *ranking) {
    if (leader_count(analysis, ranking) < analysis->contender_count)
        return false;
    g_autofree char *label = metric_label(analysis, analysis->metric);
    if (!has_figure(analysis, ranking->standings[0].contender))
        g_string_append_printf(text, "No run has a figure for %s", label);
    else
        g_string_append_printf(text, "%s tie on %s",
                               analysis->contender_count == 2 ? "Both" : "All", label);
    return true;
}

static bool add_walkover(GString *text, const GsAnalysis *analysis, const GsRanking *ranking) {
    if (runner_up(analysis, ranking))
        return false;
    g_autofree char *label = metric_label(analysis, analysis->metric);
    const guint leaders = name_leaders(g_string_append(text, "Only "), analysis, ranking);
    g_string_append_printf(text, " %s figure for %s", leaders > 1 ? "have a" : "has a", label);
    return true;
}

/* With fewer, even a contender that wins every time does not reach significance by ranks. */
static int fewest_matrices(const GsAnalysis *analysis) {
    const double pairs = analysis->contender_count * (analysis->contender_count - 1.0) / 2;
    int count = 2;
    while (ldexp(pairs, 1 - count) >= GS_SIGNIFICANCE)
        count++;
    return count;
}

static void add_test(GString *text, double p_value, const char *if_clear, const char *if_unclear) {
    if (isnan(p_value))
        return;
    g_string_append_printf(text, "%s (", p_value < GS_SIGNIFICANCE ? if_clear : if_unclear);
    add_p_value(text, p_value);
    g_string_append_c(text, ')');
}

void add_chance(GString *text, double p_value) {
    add_test(text, p_value, ", which is unlikely to be chance", ", though that could be chance");
}

/* Says of the others what is not so of the runner-up. The advice, which may be NULL, is for a lead
 * that could be chance. */
static void add_other_leads(GString *text, const GsAnalysis *analysis, const GsRanking *ranking,
                            const char *advice) {
    const GsStanding *next = runner_up(analysis, ranking);
    const bool is_clear = next->p_value < GS_SIGNIFICANCE;
    if (!is_clear && advice)
        g_string_append_printf(text, " %s.", advice);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    while (++next < ranking->standings + analysis->contender_count)
        if (is_clear ? next->p_value >= GS_SIGNIFICANCE : next->p_value < GS_SIGNIFICANCE)
            g_ptr_array_add(names, analysis->contenders[next->contender]);
    if (names->len > 0) {
        add_list(g_string_append(text, " The lead over "), names, "and");
        g_string_append(text, is_clear ? " could be chance." : " is clear.");
    }
}

static bool answers_by_trade_off(const GsAnalysis *analysis) {
    return analysis->contender_count > 1 &&
           (analysis->baseline >= 0 || analysis->subjects->len > 0);
}

void add_lone_replication(Finding *finding, const GsAnalysis *analysis) {
    if (!is_one_draw(analysis))
        return;
    if (!answers_by_trade_off(analysis)) /* or the answer says so */
        g_string_append(finding->answer, ", in a single replication");
    g_string_append_printf(finding->detail, " To see whether that is chance, add --runs %d.",
                           ADVISED_RUNS);
}

static bool is_repeated_exactly(const GsAnalysis *analysis, const GsPoint *point, int contender) {
    return point->replications > 1 &&
           isnan(gs_point_estimate(analysis, point, contender, analysis->metric).margin);
}

/* How far the lead at the only point can be trusted, and what would tell more. */
static void add_trust(Finding *finding, const GsAnalysis *analysis, const GsPoint *point) {
    const GsStanding *next = runner_up(analysis, &point->ranking);
    const int leader = point->ranking.standings[0].contender;
    const bool is_optimal = optimal_runs(analysis, point, leader) == point->replications;
    GString *text = finding->detail;
    if (!isnan(next->p_value)) {
        add_record(text, analysis, &point->ranking, "replications");
        add_other_leads(text, analysis, &point->ranking,
                        is_optimal ? NULL : "More replications may settle it");
    } else if (is_repeated_exactly(analysis, point, leader))
        g_string_append(text, " Their replications are identical, so this is one observation and "
                              "says nothing of other inputs.");
    else if (point->replications > 1 || is_optimal)
        return;
    else if (draws_nothing(analysis, point, leader) &&
             draws_nothing(analysis, point, next->contender))
        g_string_append(text, " Their runs draw no random numbers, so this is exact for this input "
                              "and says nothing of others.");
    else if (analysis->results->scenario)
        add_lone_replication(finding, analysis);
    else
        g_string_append_printf(text, " One %s cannot show whether that is chance; add more %s.",
                               point_word(analysis->results, false),
                               point_word(analysis->results, true));
}

static void judge_point(Finding *finding, const GsAnalysis *analysis, const GsPoint *point) {
    const GsRanking *ranking = &point->ranking;
    GString *text = finding->answer;
    add_leaders(text, analysis, ranking);
    add_margin_at_point(text, analysis, point);
    const GsStanding *next = runner_up(analysis, ranking);
    g_autofree char *lost = gs_round_number(fabs(next->jobs_behind));
    if (next->setback > 0 && next->blocks_by_jobs == 0 && next->jobs_behind > 0) {
        g_string_append_printf(text, ", and with fewer jobs lost, by %s", lost);
        /* The p is of the stronger of the two leads, so it is said of neither. */
        add_test(text, next->p_value, "; that order is unlikely to be chance",
                 "; that order could be chance");
    } else {
        add_chance(text, next->p_value);
    }
    if (next->jobs_behind < 0) /* after the p, which is not a test of this */
        g_string_append_printf(text, ", but with more jobs lost, by %s", lost);
    add_trust(finding, analysis, point);
    add_losers(finding->detail, analysis, ranking);
}

/* The points share their seeds, so chance is judged at each one. */
static void add_trust_in_sweep(Finding *finding, const GsAnalysis *analysis) {
    guint clear = 0;
    bool is_tested = false;
    g_autofree int *winners = clear_winners(analysis);
    for (guint i = 0; i < analysis->points->len; i++) {
        const GsPoint *point = point_at(analysis, i);
        clear += winners[i] == analysis->overall.standings[0].contender;
        for (int place = 1; place < analysis->contender_count; place++)
            is_tested |= !isnan(point->ranking.standings[place].p_value);
    }
    if (is_tested && leader_count(analysis, &analysis->overall) > 1)
        return;
    if (is_tested && clear == 0)
        g_string_append(finding->answer, ", but is the clear winner at none of them");
    else if (is_tested && clear == analysis->points->len)
        g_string_append_printf(finding->answer, ", and is the clear winner at %s",
                               clear == 2 ? "both" : "all of them");
    else if (is_tested)
        g_string_append_printf(finding->answer, ", and is the clear winner at %u of them", clear);
    else if (nothing_is_drawn(analysis))
        g_string_append(finding->detail, " No run draws random numbers, so this is exact for these "
                                         "inputs and says nothing of others.");
    else
        add_lone_replication(finding, analysis);
}

static void add_trust_in_matrices(Finding *finding, const GsAnalysis *analysis) {
    GString *text = finding->detail;
    const GsRanking *ranking = &analysis->overall;
    const bool is_optimal =
        optimal_points(analysis, ranking->standings[0].contender, NULL) == ranking->blocks;
    g_autofree char *advice =
        ranking->blocks < fewest_matrices(analysis)
            ? g_strdup_printf("A test of %d contenders needs at least %d %s",
                              analysis->contender_count, fewest_matrices(analysis),
                              point_word(analysis->results, true))
            : g_strdup_printf("More %s may settle it", point_word(analysis->results, true));
    add_chance(finding->answer, runner_up(analysis, ranking)->p_value);
    if (!isnan(runner_up(analysis, ranking)->p_value))
        add_other_leads(text, analysis, ranking, is_optimal ? NULL : advice);
    if (isnan(ranking->friedman_p))
        return;
    g_string_append_printf(text, " Friedman's test of all %d schedulers gives ",
                           analysis->contender_count);
    add_p_value(text, ranking->friedman_p);
    g_string_append_c(text, '.');
}

/* Ranks and ratios can disagree, and then neither is the whole truth. */
static void add_dissent(GString *text, const GsAnalysis *analysis, const GsStanding *next) {
    if (isnan(next->ratio) || gs_same_figure(next->ratio, 1) ||
        ratio_favours_leader(analysis, next))
        return;
    g_autofree char *percent = format_percent(next->ratio - 1);
    g_string_append_printf(text, " By the mean ratio, %s is %s%% better instead.",
                           analysis->contenders[next->contender], percent);
}

static void judge_overall(Finding *finding, const GsAnalysis *analysis) {
    const GsRanking *ranking = &analysis->overall;
    const GsStanding *next = runner_up(analysis, ranking);
    add_leaders(finding->answer, analysis, ranking);
    add_margin_overall(finding->answer, analysis);
    add_record(finding->detail, analysis, ranking, point_word(analysis->results, true));
    if (next->blocks_by_jobs > 0)
        g_string_append_printf(finding->detail,
                               " Lost jobs decide between them at %d of the points.",
                               next->blocks_by_jobs);
    else
        add_dissent(finding->detail, analysis, next);
    add_losers(finding->detail, analysis, ranking);
    if (analysis->results->scenario)
        add_trust_in_sweep(finding, analysis);
    else
        add_trust_in_matrices(finding, analysis);
}

static void judge_ranking(Finding *finding, const GsAnalysis *analysis) {
    if (add_tie(finding->answer, analysis, &analysis->overall) ||
        add_walkover(finding->answer, analysis, &analysis->overall))
        return;
    if (analysis->points->len > 1)
        judge_overall(finding, analysis);
    else
        judge_point(finding, analysis, point_at(analysis, 0));
}

/* The baseline, or else the best that is no subject, or else the runner-up. */
static int choose_rival(const GsAnalysis *analysis) {
    const GsStanding *standings = analysis->overall.standings;
    if (analysis->baseline >= 0)
        return analysis->baseline;
    for (int place = 0; analysis->subjects->len > 0 && place < analysis->contender_count; place++)
        if (!is_subject(analysis, standings[place].contender))
            return standings[place].contender;
    const GsStanding *next = runner_up(analysis, &analysis->overall);
    return (next ? next : &standings[1])->contender;
}

/* Each subject against the rival, or else the best of the others. */
static void add_challenge(GString *text, const GsAnalysis *analysis) {
    const GsStanding *standings = analysis->overall.standings;
    const int rival = choose_rival(analysis);
    const int *best = &standings[standings[0].contender == rival].contender;
    const guint named = analysis->subjects->len;
    const int *subjects = named > 0 ? &g_array_index(analysis->subjects, int, 0) : best;
    g_string_append_printf(
        text, "Against %s%s", analysis->contenders[rival],
        answers_by_trade_off(analysis) && is_one_draw(analysis) ? ", in a single replication" : "");
    const char *separator = ", ";
    for (const int *subject = subjects; subject < subjects + MAX(named, 1); subject++) {
        if (*subject == rival)
            continue;
        add_trade_off(g_string_append(text, separator), analysis, *subject, rival);
        add_losses_against(text, analysis, *subject, rival);
        add_losses_against(text, analysis, rival, *subject);
        separator = ". ";
    }
}

static void judge_contenders(Finding *finding, const GsAnalysis *analysis) {
    judge_ranking(finding, analysis);
    if (answers_by_trade_off(analysis)) {
        g_string_prepend(finding->detail, ".");
        g_string_prepend(finding->detail, finding->answer->str);
        g_string_prepend(finding->detail, " ");
        add_challenge(g_string_truncate(finding->answer, 0), analysis);
    } else if (analysis->results->metrics && g_strv_length(analysis->results->metrics) > 1) {
        add_challenge(g_string_append_c(finding->detail, ' '), analysis);
        g_string_append_c(finding->detail, '.');
    }
}

static char *describe_finding(const GsAnalysis *analysis, bool has_detail) {
    if (analysis->points->len == 0)
        return g_strdup("Too few runs have finished for a comparison.");
    g_autoptr(GString) detail = g_string_new(NULL);
    Finding finding = {g_string_new(NULL), detail};
    if (analysis->contender_count > 1)
        judge_contenders(&finding, analysis);
    else
        judge_lone_contender(&finding, analysis);
    g_string_append_printf(finding.answer, ".%s", has_detail ? detail->str : "");
    return g_string_free(finding.answer, FALSE);
}

/* NULL if none of the contender's schedules is proved optimal. */
static char *describe_optima(const GsAnalysis *analysis, int contender) {
    const char *name = analysis->contenders[contender];
    const GsPoint *point = point_at(analysis, 0);
    if (analysis->points->len > 1) {
        const int count = optimal_points(analysis, contender, NULL);
        return count > 0 ? g_strdup_printf("%s on %d", name, count) : NULL;
    }
    const int count = optimal_runs(analysis, point, contender);
    if (count == point->replications)
        return g_strdup(name);
    return count > 0
               ? g_strdup_printf("%s in %d of %d replications", name, count, point->replications)
               : NULL;
}

static void add_optima(const GsAnalysis *analysis, GPtrArray *sentences) {
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    for (int place = 0; place < analysis->contender_count; place++) {
        char *item = describe_optima(analysis, analysis->overall.standings[place].contender);
        if (item)
            g_ptr_array_add(items, item);
    }
    if (items->len == 0)
        return;
    GString *text = g_string_new("Proved optimal: ");
    add_list(text, items, "and");
    if (analysis->points->len > 1)
        g_string_append_printf(text, " of the %u %s", analysis->points->len,
                               point_word(analysis->results, true));
    g_ptr_array_add(sentences, g_string_free(g_string_append_c(text, '.'), FALSE));
}

char *gs_analysis_answer(const GsAnalysis *analysis) {
    return describe_finding(analysis, false);
}

char **gs_analysis_verdict(const GsAnalysis *analysis) {
    g_autoptr(GPtrArray) sentences = g_ptr_array_new();
    g_autofree char **caveats = gs_results_caveats(analysis->results);
    for (char **caveat = caveats; *caveat; caveat++)
        g_ptr_array_add(sentences, *caveat);
    const guint points = analysis->points->len;
    g_ptr_array_add(sentences, describe_finding(analysis, true));
    g_autoptr(GString) winners = g_string_new(NULL);
    if (analysis->contender_count > 1 && points > 1 && !is_one_draw(analysis))
        add_winners_by_factor(winners, analysis);
    if (winners->len > 0)
        g_ptr_array_add(sentences, g_strdup(winners->str));
    if (points > 0)
        add_optima(analysis, sentences);
    add_joining_verdict(analysis, sentences);
    g_ptr_array_add(sentences, NULL);
    return (char **)g_ptr_array_steal(sentences, NULL);
}
