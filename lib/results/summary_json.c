/* summary.json: the ranking, for programs. */
#include "lib/results/records.h"
#include "lib/results/summary.h"

static json_t *number_or_null(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *parameters_of(const GsAnalysis *analysis, const GsPoint *point) {
    const GsRun *first = point->runs[0];
    if (first->instance)
        return json_pack("{so}", "instance", text_to_json(first->instance));
    json_t *parameters = json_object();
    for (int i = 0; analysis->results->parameters[i]; i++)
        if (point->values[i])
            json_object_set_new(parameters, analysis->results->parameters[i],
                                text_to_json(point->values[i]));
    return parameters;
}

static json_t *point_to_json(const GsAnalysis *analysis, const GsPoint *point) {
    json_t *ranking = json_array();
    for (int place = 0; place < analysis->contender_count; place++) {
        const GsStanding *standing = &point->ranking.standings[place];
        const GsEstimate estimate =
            gs_point_estimate(analysis, point, standing->contender, analysis->metric);
        json_t *entry = json_pack(
            "{so so so so}", "contender", text_to_json(analysis->contenders[standing->contender]),
            "mean", number_or_null(estimate.mean), "half_width", number_or_null(estimate.margin),
            "p", number_or_null(standing->p_value));
        if (standing->blocks_by_jobs > 0)
            json_object_set_new(entry, "more_jobs_lost", json_real(standing->jobs_behind));
        if (standing->held_by >= 0)
            json_object_set_new(entry, "held_by",
                                text_to_json(analysis->contenders[standing->held_by]));
        json_array_append_new(ranking, entry);
    }
    return json_pack("{so so}", "parameters", parameters_of(analysis, point), "ranking", ranking);
}

static json_t *overall_to_json(const GsAnalysis *analysis) {
    json_t *ranking = json_array();
    for (int place = 0; place < analysis->contender_count; place++) {
        const GsStanding *standing = &analysis->overall.standings[place];
        json_array_append_new(
            ranking, json_pack("{so sf so so}", "contender",
                               text_to_json(analysis->contenders[standing->contender]), "mean_rank",
                               standing->mean_rank, "ratio", number_or_null(standing->ratio), "p",
                               number_or_null(standing->p_value)));
    }
    return ranking;
}

void write_summary_json(const GsAnalysis *analysis, GString *out) {
    json_t *points = json_array();
    for (guint i = 0; i < analysis->points->len; i++)
        json_array_append_new(points, point_to_json(analysis, point_at(analysis, i)));
    json_t *summary =
        json_pack("{so so}", "metric", text_to_json(analysis->metric), "points", points);
    if (analysis->points->len > 1)
        json_object_set_new(summary, "overall", overall_to_json(analysis));
    g_auto(GStrv) caveats = gs_results_caveats(analysis->results);
    if (*caveats)
        json_object_set_new(summary, "caveats", texts_to_json(caveats));
    g_autoptr(GString) text = record_text(summary);
    g_string_append(out, text->str);
}
