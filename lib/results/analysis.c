/* Chooses the metric, and ranks the contenders at each point, in each class and overall. */
#include "lib/results/bounds.h"
#include "lib/results/columns.h"
#include "lib/results/contrast.h"
#include "lib/results/grouping.h"
#include "lib/results/lost_jobs.h"
#include "lib/results/summary.h"

#include <gridspan/text.h>

static void free_point(void *data) {
    GsPoint *point = data;
    g_free(point->name);
    g_free(point->values);
    g_free(point->runs);
    ranking_clear(&point->ranking);
    g_free(point);
}

static void clear_ranking(void *ranking) {
    ranking_clear(ranking);
}

/* A few workflows among many plain jobs must not speak for them all. */
static bool is_mostly_workflows(const GsMetrics *metrics) {
    return 2 * gs_metrics_get(metrics, "workflow_tasks") > gs_metrics_get(metrics, "submitted");
}

static const char *default_metric(const GsResults *results) {
    bool is_batch = true, are_workflows = true;
    for (guint i = 0; i < results->runs->len; i++) {
        const GsRun *run = results->runs->pdata[i];
        if (run->instance && !isnan(gs_metrics_get(run->metrics, "hypervolume")))
            return "hypervolume";
        is_batch &= run->is_batch;
        are_workflows &=
            is_mostly_workflows(run->metrics) || gs_metrics_get(run->metrics, "submitted") == 0;
    }
    return is_batch ? "makespan" : are_workflows ? "workflow_response" : "mean_response";
}

static bool choose_metric(GsAnalysis *analysis, const char *metric, GError **error) {
    const char *name = gs_metric_parse(metric, &analysis->more_is_better);
    g_autofree const char **known = gs_results_metric_names(analysis->results);
    analysis->metric = g_strdup(name);
    return g_strv_contains(known, name) || gs_unknown_name_error(error, "metric", name, known);
}

GsEstimate gs_point_estimate(const GsAnalysis *analysis, const GsPoint *point, int contender,
                             const char *metric) {
    g_autofree double *values = g_new(double, point->replications);
    for (int i = 0; i < point->replications; i++)
        values[i] =
            gs_metrics_get(point->runs[i * analysis->contender_count + contender]->metrics, metric);
    return gs_estimate(values, point->replications);
}

static GsRanking rank_point(const GsAnalysis *analysis, const GsPoint *point) {
    const int count = point->replications * analysis->contender_count;
    g_autofree Score *scores = g_new(Score, count);
    for (int i = 0; i < count; i++)
        scores[i] = (Score){.value = gs_metrics_get(point->runs[i]->metrics, analysis->metric)};
    g_autofree int *holders = g_new(int, analysis->contender_count);
    score_lost_jobs(analysis, point, scores, holders);
    GsRanking ranking =
        rank_scores(analysis, point->name, scores, point->replications, BLOCKS_ARE_REPLICATIONS);
    for (int place = 0; place < analysis->contender_count; place++)
        ranking.standings[place].held_by = holders[ranking.standings[place].contender];
    if (analysis->baseline >= 0)
        adopt_baseline_tests(analysis, point, &ranking);
    return ranking;
}

/* Over the points of a class, or over all for NULL. Each counts once, with the mean of its seeds.
 */
static GsRanking rank_points(const GsAnalysis *analysis, const char *class_name) {
    g_autoptr(GArray) scores = g_array_new(FALSE, FALSE, sizeof(Score));
    int blocks = 0;
    for (guint i = 0; i < analysis->points->len; i++) {
        const GsPoint *point = analysis->points->pdata[i];
        if (!is_in_class(point, class_name))
            continue;
        const guint first = scores->len;
        g_array_set_size(scores, first + analysis->contender_count);
        for (int place = 0; place < analysis->contender_count; place++) {
            const GsStanding *standing = &point->ranking.standings[place];
            const int contender = standing->contender;
            g_array_index(scores, Score, first + contender) = (Score){
                .setback = standing->setback,
                .jobs = -standing->jobs_behind,
                .value = gs_point_estimate(analysis, point, contender, analysis->metric).mean};
        }
        blocks++;
    }
    return rank_scores(analysis, class_name ? class_name : "", (const Score *)scores->data, blocks,
                       analysis->results->scenario ? BLOCKS_ARE_SWEEP_POINTS
                                                   : BLOCKS_ARE_INSTANCES);
}

static void rank_classes(GsAnalysis *analysis) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < analysis->points->len; i++) {
        char *name = ((const GsPoint *)analysis->points->pdata[i])->runs[0]->class_name;
        if (name && !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, name);
    }
    for (guint i = 0; names->len > 1 && i < names->len; i++) {
        const GsRanking ranking = rank_points(analysis, names->pdata[i]);
        g_array_append_val(analysis->classes, ranking);
    }
}

GsAnalysis *gs_analysis_new(const GsResults *results, const char *metric, GError **error) {
    g_autoptr(GsAnalysis) analysis = g_new(GsAnalysis, 1);
    *analysis = (GsAnalysis){.results = results,
                             .baseline = -1,
                             .subjects = g_array_new(FALSE, FALSE, sizeof(int)),
                             .swept = g_array_new(FALSE, FALSE, sizeof(int)),
                             .points = g_ptr_array_new_with_free_func(free_point),
                             .overall = {.name = "", .friedman_p = NAN},
                             .classes = g_array_new(FALSE, FALSE, sizeof(GsRanking))};
    g_array_set_clear_func(analysis->classes, clear_ranking);
    metric = metric ? metric : results->metric;
    if (!choose_metric(analysis, metric ? metric : default_metric(results), error))
        return NULL;
    analysis->bounded = ranked_bound(analysis);
    group_runs(analysis);
    for (guint i = 0; i < analysis->points->len; i++) {
        GsPoint *point = analysis->points->pdata[i];
        point->lower_bound = analysis->bounded && !results->scenario
                                 ? gs_metrics_get(point->runs[0]->metrics, analysis->bounded->bound)
                                 : NAN;
        point->ranking = rank_point(analysis, point);
    }
    if (analysis->points->len > 0)
        analysis->overall = analysis->points->len == 1
                                ? rank_point(analysis, analysis->points->pdata[0])
                                : rank_points(analysis, NULL);
    rank_classes(analysis);
    analysis->shown = usual_columns(analysis);
    return g_steal_pointer(&analysis);
}

void gs_analysis_free(GsAnalysis *analysis) {
    if (!analysis)
        return;
    g_free(analysis->metric);
    g_strfreev(analysis->shown);
    g_strfreev(analysis->contenders);
    g_array_unref(analysis->subjects);
    g_array_unref(analysis->swept);
    g_ptr_array_unref(analysis->points);
    clear_ranking(&analysis->overall);
    g_array_unref(analysis->classes);
    g_free(analysis);
}
