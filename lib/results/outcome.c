/* The verdict on a lone contender: what happened, or how the metric moves along the sweep. */
#include "lib/results/bounds.h"
#include "lib/results/dimensions.h"
#include "lib/results/lost_jobs.h"
#include "lib/results/ranking.h"
#include "lib/results/trade_off.h"
#include "lib/results/verdict.h"

enum {
    MOST_METRICS_IN_WORDS = 3,
};

static double mean_at(const GsAnalysis *analysis, guint index, const char *metric) {
    return gs_point_estimate(analysis, point_at(analysis, index), 0, metric).mean;
}

static void add_figure(GPtrArray *figures, const GsAnalysis *analysis, const char *metric) {
    const GsEstimate estimate = gs_point_estimate(analysis, point_at(analysis, 0), 0, metric);
    g_autofree char *label = metric_label(analysis, metric);
    g_autofree char *mean = format_quantity(analysis, metric, estimate.mean, estimate.mean);
    g_ptr_array_add(figures, g_strdup_printf("%s %s", label, mean));
}

static void state_outcome(Finding *finding, const GsAnalysis *analysis) {
    g_autoptr(GPtrArray) figures = g_ptr_array_new_with_free_func(g_free);
    for (char **metric = analysis->shown; *metric && figures->len < MOST_METRICS_IN_WORDS; metric++)
        add_figure(figures, analysis, *metric);
    g_autofree char *replications = describe_replications(analysis->points);
    const double submitted = mean_at(analysis, 0, "submitted");
    const double completed = mean_at(analysis, 0, "completed");
    g_autofree char *all = gs_round_number(submitted), *part = gs_round_number(completed);
    GString *text = finding->answer;
    if (replications)
        g_string_append_printf(text, "On average over %s, ", replications);
    g_string_append(text, analysis->contenders[0]);
    if (!(submitted > 0))
        g_string_append(text, " gives ");
    else if (submitted == 1 && completed == 1)
        g_string_append(text, " completes the only job, with ");
    else if (completed == submitted)
        g_string_append_printf(text, " completes all %s jobs, with ", all);
    else
        g_string_append_printf(text, " completes %s of %s jobs, with ", part, all);
    add_list(text, figures, "and");
}

static void state_gaps(Finding *finding, const GsAnalysis *analysis) {
    const char *metric = analysis->bounded ? analysis->bounded->gap : analysis->metric;
    double least = NAN, most = NAN;
    for (guint i = 0; i < analysis->points->len; i++) {
        least = fmin(least, mean_at(analysis, i, metric));
        most = fmax(most, mean_at(analysis, i, metric));
    }
    g_autofree char *label = metric_label(analysis, metric);
    g_autofree char *low = format_quantity(analysis, metric, least, most);
    g_autofree char *high = format_quantity(analysis, metric, most, most);
    g_string_append_printf(finding->answer, "Over the %u %s, %s's %s runs from %s to %s",
                           analysis->points->len, point_word(analysis->results, true),
                           analysis->contenders[0], label, low, high);
}

/* The points are ranked as contenders would be. They share their seeds, so their runs are pairs. */
static GsRanking rank_sweep(const GsAnalysis *analysis) {
    const int count = (int)analysis->points->len;
    int replications = G_MAXINT;
    for (int i = 0; i < count; i++)
        replications = MIN(replications, point_at(analysis, i)->replications);
    g_autofree Score *scores = g_new0(Score, (size_t)count * replications);
    for (int i = 0; i < count * replications; i++)
        scores[i].value = gs_metrics_get(point_at(analysis, i % count)->runs[i / count]->metrics,
                                         analysis->metric);
    const GsAnalysis as_contenders = {
        .contender_count = count, .baseline = -1, .more_is_better = analysis->more_is_better};
    return rank_scores(&as_contenders, "", scores, replications, BLOCKS_ARE_REPLICATIONS);
}

/* "rises" or "falls" if the means do so along the only swept parameter, and otherwise NULL. */
static const char *steady_course(const GsAnalysis *analysis) {
    bool rises = analysis->swept->len == 1, falls = rises;
    for (guint i = 1; i < analysis->points->len; i++) {
        const double step =
            mean_at(analysis, i, analysis->metric) - mean_at(analysis, i - 1, analysis->metric);
        rises &= step >= 0;
        falls &= step <= 0;
    }
    return rises ? "rises" : falls ? "falls" : NULL;
}

static void add_value_at(GString *text, const GsAnalysis *analysis, guint index, double typical) {
    g_autofree char *value = format_quantity(analysis, analysis->metric,
                                             mean_at(analysis, index, analysis->metric), typical);
    g_string_append_printf(text, "%s at %s", value, point_at(analysis, index)->name);
}

static void add_course(GString *text, const GsAnalysis *analysis, guint best, guint worst,
                       double p_value) {
    const bool is_unclear = p_value >= GS_SIGNIFICANCE;
    const char *course = is_unclear ? NULL : steady_course(analysis);
    const double typical = fmax(fabs(mean_at(analysis, best, analysis->metric)),
                                fabs(mean_at(analysis, worst, analysis->metric)));
    const bool starts_best = !course || best < worst;
    g_string_append_printf(text, " %s from %s", course ? course : "runs",
                           starts_best && !is_unclear ? "its best, " : "");
    add_value_at(text, analysis, starts_best ? best : worst, typical);
    g_string_append(text, is_unclear ? " to " : starts_best ? ", to " : " to its best, ");
    add_value_at(text, analysis, starts_best ? worst : best, typical);
    add_chance(text, p_value);
}

static double lost_share(const GsAnalysis *analysis, guint index) {
    const GsPoint *point = point_at(analysis, index);
    double kept = 0;
    for (int i = 0; i < point->replications; i++)
        kept += jobs_not_lost(analysis, point->runs[i]);
    return 1 - kept / point->replications / mean_at(analysis, index, "submitted");
}

/* Points may have different jobs, so losses cannot decide their order. The reader is told. */
static void add_losses(GString *text, const GsAnalysis *analysis, guint best) {
    guint safest = best;
    for (guint i = 0; i < analysis->points->len; i++)
        if (lost_share(analysis, i) < lost_share(analysis, safest))
            safest = i;
    if (!(lost_share(analysis, best) - lost_share(analysis, safest) > LARGE_SHARE))
        return;
    g_autofree char *own = format_percent(lost_share(analysis, best));
    g_autofree char *other = format_percent(lost_share(analysis, safest));
    g_string_append_printf(text, "; the best point loses %s%% of its jobs, against %s%% at %s", own,
                           other, point_at(analysis, safest)->name);
}

static void add_close_points(GString *text, const GsAnalysis *analysis, const GsRanking *ranking) {
    g_autoptr(GPtrArray) close = g_ptr_array_new();
    for (guint place = 1; place < analysis->points->len; place++)
        if (ranking->standings[place].p_value >= GS_SIGNIFICANCE)
            g_ptr_array_add(close, point_at(analysis, ranking->standings[place].contender)->name);
    if (close->len > 0) {
        g_string_append(text, " The best point's lead over ");
        /* The names of points in two dimensions have commas, and would run together. */
        if (close->len > (analysis->swept->len > 1 ? 1 : 3))
            g_string_append_printf(text, "%u others", close->len);
        else
            add_list(text, close, "and");
        g_string_append(text, " could be chance.");
    }
}

/* The range of the metric's means at each of a parameter's values. */
static double effect_of(const GsAnalysis *analysis, int parameter) {
    g_autoptr(GHashTable) sums = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < analysis->points->len; i++) {
        char *value = (char *)point_level(analysis, point_at(analysis, i), parameter);
        if (!g_hash_table_contains(sums, value))
            g_hash_table_insert(sums, value, g_new0(double, 2));
        double *sum_and_count = g_hash_table_lookup(sums, value);
        const double mean = mean_at(analysis, i, analysis->metric);
        sum_and_count[0] += isnan(mean) ? 0 : mean;
        sum_and_count[1] += !isnan(mean);
    }
    double least = NAN, most = NAN;
    for (guint i = 0; i < analysis->points->len; i++) {
        const double *sum_and_count =
            g_hash_table_lookup(sums, point_level(analysis, point_at(analysis, i), parameter));
        least = fmin(least, sum_and_count[0] / sum_and_count[1]);
        most = fmax(most, sum_and_count[0] / sum_and_count[1]);
    }
    return most - least;
}

/* The best point names a value of every parameter, even of one that hardly matters. */
static void add_effects(GString *text, const GsAnalysis *analysis, double typical) {
    g_autoptr(GPtrArray) effects = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < analysis->swept->len; i++) {
        const int parameter = g_array_index(analysis->swept, int, i);
        g_autofree char *size =
            format_quantity(analysis, analysis->metric, effect_of(analysis, parameter), typical);
        g_ptr_array_add(
            effects, g_strdup_printf("%s with %s", size, analysis->results->parameters[parameter]));
    }
    add_list(g_string_append(text, " Averaged over the other parameters, it varies by "), effects,
             "and");
    g_string_append_c(text, '.');
}

static void state_trend(Finding *finding, const GsAnalysis *analysis) {
    const GsRanking ranking = rank_sweep(analysis);
    guint empty = 0; /* those points rank last */
    for (guint i = 0; i < analysis->points->len; i++)
        empty += (bool)isnan(mean_at(analysis, i, analysis->metric));
    const GsStanding *last = &ranking.standings[MAX(analysis->points->len - empty, 1) - 1];
    const guint best = ranking.standings[0].contender, worst = last->contender;
    g_autofree char *label = metric_label(analysis, analysis->metric);
    g_string_append_printf(finding->answer, "The %s", label);
    if (last->shares_lead) {
        const double mean = mean_at(analysis, best, analysis->metric);
        g_autofree char *value = format_quantity(analysis, analysis->metric, mean, mean);
        g_string_append_printf(finding->answer, " %s%s at every point",
                               isnan(mean) ? "has no value" : "is ", isnan(mean) ? "" : value);
    } else {
        add_course(finding->answer, analysis, best, worst, last->p_value);
        if (analysis->swept->len > 1)
            add_effects(finding->detail, analysis, mean_at(analysis, best, analysis->metric));
        add_lone_replication(finding, analysis);
        add_losses(finding->answer, analysis, best);
        if (last->p_value < GS_SIGNIFICANCE)
            add_close_points(finding->detail, analysis, &ranking);
    }
    if (empty > 0 && empty < analysis->points->len)
        g_string_append_printf(finding->answer, "; that leaves out %u point%s with no figure",
                               empty, empty > 1 ? "s" : "");
    if (analysis->results->metrics && !last->shares_lead) {
        add_trade_off_of_points(g_string_append_c(finding->detail, ' '), analysis,
                                point_at(analysis, best), point_at(analysis, worst), last->p_value);
        g_string_append_c(finding->detail, '.');
    }
    ranking_clear(&ranking);
}

void judge_lone_contender(Finding *finding, const GsAnalysis *analysis) {
    if (analysis->points->len == 1)
        state_outcome(finding, analysis);
    else if (analysis->results->scenario)
        state_trend(finding, analysis);
    else
        state_gaps(finding, analysis);
}
