/* Each metric against a swept parameter, by contender, in a panel for each value of the others. */
#include "lib/figure/scale.h"
#include "lib/report/svg.h"
#include "lib/report/sweep_layout.h"
#include "lib/report/watch.h"
#include "lib/results/summary.h"

enum {
    MOST_MAIN_METRICS = 4,
    MOST_METRICS = 12,
    MOST_PANELS = 6,
    WIDEST_BARS = 200,                /* the longest over the shortest, on a linear scale */
    MOST_MEANS_TO_CHOOSE_FROM = 3000, /* for each metric; the page holds them all */
};

/* A metric as its figures show it. */
typedef struct {
    const char *name;
    char *title;
    GsMetricUnit unit;
} Measure;

static Mark estimate_at(const Page *page, const GsPoint *point, int contender,
                        const Measure *measure) {
    const GsEstimate estimate = gs_point_estimate(page->analysis, point, contender, measure->name);
    const double size = measure->unit.size, mean = estimate.mean / size;
    const double margin = isnan(estimate.margin) && estimate.count > 1 ? 0 : estimate.margin / size;
    return (Mark){NAN, mean, mean - margin, mean + margin, NULL};
}

/* The least and the greatest mean, over contenders and points. Both are NAN if there is none. */
static void find_range(const Page *page, const char *metric, double *least, double *most) {
    *least = *most = NAN;
    for (guint i = 0; i < page->analysis->points->len; i++)
        for (int contender = 0; contender < page->analysis->contender_count; contender++) {
            const double mean =
                gs_point_estimate(page->analysis, page_point(page, i), contender, metric).mean;
            *least = fmin(*least, mean);
            *most = fmax(*most, mean);
        }
}

static GArray *series_marks(const Page *page, const Sweep *sweep, const Panel *panel,
                            const Measure *measure, int series) {
    const char *name = sweep->series->pdata[series];
    GArray *marks = marks_new();
    for (guint i = 0; i < panel->points->len; i++) {
        const GsPoint *point = panel->points->pdata[i];
        if (sweep->apart != NONE &&
            strcmp(strchr(name, '=') + 1, point_level(page->analysis, point, sweep->apart)) != 0)
            continue;
        Mark mark = estimate_at(page, point, sweep->apart == NONE ? series : 0, measure);
        mark.text = point_level(page->analysis, point, sweep->across);
        mark.x = number_in(mark.text, &(const char *){NULL});
        if (is_drawable(mark.y))
            g_array_append_val(marks, mark);
    }
    if (sweep->is_numeric)
        g_array_sort(marks, compare_doubles); /* by x, which comes first */
    return marks;
}

static char *series_label(const Page *page, const Sweep *sweep, int series) {
    const bool is_baseline = sweep->apart == NONE && series == page->analysis->baseline;
    return g_strconcat(sweep->series->pdata[series], is_baseline ? " (baseline)" : "", NULL);
}

/* Where there are colours for all, one that is left out keeps its place, and so the others keep
 * their colours. */
static void add_series(const Page *page, const Sweep *sweep, const Panel *panel,
                       const Measure *measure, GsFigure *figure) {
    const guint count = sweep->series->len;
    for (int i = 0; i < (int)count; i++) {
        g_autofree char *label = series_label(page, sweep, i);
        if (sweep->is_drawn[i] || (sweep->is_numeric && count <= MOST_SERIES))
            gs_figure_add_series(figure, count > 1 ? label : NULL);
        if (!sweep->is_drawn[i])
            continue;
        g_autoptr(GArray) marks = series_marks(page, sweep, panel, measure, i);
        FOR_EACH_MARK (mark, marks)
            figure_add_mark(figure, *mark);
    }
}

static void add_ticks(const Page *page, const Sweep *sweep, const Panel *panel, GsFigure *figure) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < panel->points->len; i++) {
        const char *value = point_level(page->analysis, panel->points->pdata[i], sweep->across);
        if (g_hash_table_add(seen, (char *)value))
            figure_add_tick(figure, number_in(value, &(const char *){NULL}), value);
    }
}

static void add_ranking(const Page *page, const Sweep *sweep, const GsPoint *point,
                        const Measure *measure, GsFigure *figure) {
    for (int place = 0; place < page->analysis->contender_count; place++) {
        const int contender = point->ranking.standings[place].contender;
        g_autofree char *label = series_label(page, sweep, contender);
        Mark mark = estimate_at(page, point, contender, measure);
        mark.text = label;
        if (sweep->is_drawn[contender])
            figure_add_mark(figure, mark);
    }
}

static GsFigure *plot_panel(const Page *page, const Sweep *sweep, const Panel *panel,
                            const Measure *measure) {
    g_autofree char *title = g_strconcat(measure->title, panel->name, NULL);
    g_autofree char *name = g_strconcat(measure->name, panel->name + (*panel->name != '\0'), NULL);
    GsFigure *figure = figure_new(&(GsFigureSpec){
        sweep->is_numeric ? GS_FIGURE_LINES : GS_FIGURE_BARS, name, title, .x = sweep->axis,
        .y = {measure->title, *measure->unit.name ? measure->unit.name : NULL, false}});
    if (sweep->across == NONE)
        add_ranking(page, sweep, panel->points->pdata[0], measure, figure);
    else
        add_series(page, sweep, panel, measure, figure);
    if (sweep->is_numeric)
        add_ticks(page, sweep, panel, figure);
    return figure;
}

static GsBetter better_of(const Page *page, const char *metric) {
    if (strcmp(metric, page->analysis->metric) == 0)
        return page->analysis->more_is_better ? GS_BETTER_MORE : GS_BETTER_LESS;
    for (char **named = page->results->metrics; named && *named; named++) {
        bool more_is_better;
        const char *name = gs_metric_parse(*named, &more_is_better);
        if (name != *named && strcmp(name, metric) == 0)
            return more_is_better ? GS_BETTER_MORE : GS_BETTER_LESS;
    }
    const GsMetricInfo *info = gs_metric_info(metric, !page->results->scenario);
    return info ? info->better : GS_BETTER_NEITHER;
}

static void explain_omissions(const Page *page, const Sweep *sweep, GsFigure *figure) {
    guint drawn = 0;
    for (guint i = 0; i < sweep->series->len; i++)
        drawn += sweep->is_drawn[i];
    if (drawn < sweep->series->len)
        figure_explain(figure, "%u of %u are drawn%s.", drawn, sweep->series->len,
                       page->choices.curves ? ", as chosen" : ", the best among them");
    const int winner = page->analysis->overall.standings[0].contender;
    if (sweep->apart == NONE && !sweep->is_drawn[winner])
        figure_explain(figure, "The winner, %s, is not.", page->analysis->contenders[winner]);
    bool hides_values = false;
    for (guint i = 0; figure->spec.y.is_log && i < figure->series->len; i++)
        FOR_EACH_MARK (mark, figure_series(figure, i)->marks)
            hides_values |= mark->y <= 0;
    if (hides_values)
        figure_explain(figure, "A log scale has no place for the values of zero or less.");
}

static double height_of(const GsFigure *figure, const Mark *mark) {
    return figure->spec.y.is_log && mark->y > 0 ? log(mark->y) : mark->y;
}

/* About the width of a curve's line. */
static double least_visible_gap(const GsFigure *figure) {
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < figure->series->len; i++)
        FOR_EACH_MARK (mark, figure_series(figure, i)->marks) {
            least = fmin(least, height_of(figure, mark));
            most = fmax(most, height_of(figure, mark));
        }
    return (most - least) / 200;
}

static bool coincide(const GsFigure *figure, const GArray *one, const GArray *other, double gap) {
    for (guint i = 0; i < MIN(one->len, other->len); i++)
        if (!(fabs(height_of(figure, mark_at(one, i)) - height_of(figure, mark_at(other, i))) <=
              gap))
            return false;
    return one->len > 0 && one->len == other->len;
}

static void explain_hidden_curves(GsFigure *figure) {
    const double gap = least_visible_gap(figure);
    for (guint i = 0; i < figure->series->len; i++)
        for (guint k = figure->series->len - 1; k > i; k--) {
            const Series *below = figure_series(figure, i), *above = figure_series(figure, k);
            if (coincide(figure, below->marks, above->marks, gap)) {
                figure_explain(figure, "The curve of %s lies under that of %s.", below->name,
                               above->name);
                break;
            }
        }
}

static void explain(const Page *page, const char *metric, GsFigure *figure) {
    const GsMetricInfo *info = gs_metric_info(metric, !page->results->scenario);
    const GsBetter better = better_of(page, metric);
    if (info)
        figure_explain(figure, "%.*s.",
                       (int)(strlen(info->definition) - g_str_has_suffix(info->definition, ".")),
                       info->definition);
    if (better != GS_BETTER_NEITHER)
        figure_explain(figure, "%s is better.", better == GS_BETTER_MORE ? "More" : "Less");
    g_autofree char *replications = describe_replications(page->analysis->points);
    if (replications)
        figure_explain(figure, "Means of %s, with 95%% confidence intervals.", replications);
    else if (nothing_is_drawn(page->analysis))
        figure_explain(figure, "One run each, which draws no random numbers.");
    else
        figure_explain(figure, "One run each; --runs adds confidence intervals.");
}

/* Every curve of a panel, from which curves.js draws those that the reader chooses. */
static json_t *pack_panel(const Page *page, const Sweep *sweep, const Panel *panel,
                          const Measure *measure, const GsFigure *figure) {
    json_t *curves = json_array(), *ticks = json_array();
    for (int i = 0, place = 0; i < (int)sweep->series->len; i++) {
        g_autoptr(GArray) marks = series_marks(page, sweep, panel, measure, i);
        json_t *points = json_array();
        FOR_EACH_MARK (mark, marks)
            json_array_append_new(points,
                                  json_pack("[f f f]", mark->x, mark->y,
                                            is_drawable(mark->high) ? mark->high - mark->y : 0.0));
        const bool has_place = sweep->is_drawn[i] || sweep->series->len <= MOST_SERIES;
        g_autofree char *name = g_utf8_make_valid(sweep->series->pdata[i], -1);
        json_array_append_new(curves, json_pack("{ss ss sb so}", "name", name, "colour",
                                                series_colour(has_place ? place++ : i), "isDrawn",
                                                sweep->is_drawn[i], "points", points));
    }
    FOR_EACH_MARK (tick, figure->ticks)
        json_array_append_new(ticks, json_pack("[f s]", tick->x, tick->text));
    const GsFigureSpec *spec = &figure->spec;
    return json_pack("{ss ss ss ss? sb sb so so}", "title", spec->title, "across", spec->x.label,
                     "metric", spec->y.label, "unit", spec->y.unit, "isLogAcross", spec->x.is_log,
                     "isLog", spec->y.is_log, "ticks", ticks, "curves", curves);
}

static bool bars_are_sorted(const GsAnalysis *analysis, GsFigure *figure) {
    const GArray *bars = figure_marks(figure);
    for (guint i = 1; i < bars->len; i++) {
        const double before = mark_at(bars, i - 1)->y, after = mark_at(bars, i)->y;
        if (!gs_same_figure(before, after) && (before < after) == analysis->more_is_better)
            return false;
    }
    return true;
}

static void add_panel(Page *page, const Sweep *sweep, const Panel *panel, const Measure *measure,
                      GsFigure *figure) {
    if (panel == sweep->panels->pdata[0]) /* for the whole row */
        explain(page, measure->name, figure);
    else
        figure_explain(figure, "%s, drawn as in the first panel.", figure->spec.title);
    const GsAnalysis *analysis = page->analysis;
    if (sweep->across == NONE && strcmp(measure->name, analysis->metric) == 0 &&
        !bars_are_sorted(analysis, figure))
        figure_explain(figure, "The bars follow the ranking, in which a lead does not count where "
                               "lost jobs could explain it.");
    if (sweep->is_numeric)
        explain_hidden_curves(figure);
    explain_omissions(page, sweep, figure);
    const bool offers_choice =
        sweep->is_numeric &&
        analysis->points->len * (guint)analysis->contender_count <= MOST_MEANS_TO_CHOOSE_FROM;
    json_auto_t *data = offers_choice ? pack_panel(page, sweep, panel, measure, figure) : NULL;
    if (data)
        page_open_with_data(page, "div class=\"panel\"", data);
    page_figure(page, figure, "metric-");
    page_add(page, data ? "</div>" : "");
}

static void add_metric(Page *page, const Sweep *sweep, const char *metric) {
    double least, most;
    find_range(page, metric, &least, &most);
    g_autofree char *title = page_metric_title(page, metric);
    const Measure measure = {metric, title,
                             gs_metric_unit(metric, !page->results->scenario, fmax(-least, most))};
    const int all = (int)sweep->panels->len, count = MIN(all, MOST_PANELS);
    const Panel *panels[MOST_PANELS];
    GsFigure *figures[MOST_PANELS];
    for (int i = 0; i < count; i++) {
        panels[i] = sweep->panels->pdata[spread_choice(i, count, all)];
        figures[i] = plot_panel(page, sweep, panels[i], &measure);
    }
    /* Bars have their values beside them, so they can be read when they are short. */
    const bool may_bend = sweep->is_numeric || most > WIDEST_BARS * least;
    const bool is_log = page_is_log(page, may_bend && figures_need_log_scale(figures, count));
    for (int i = 0; i < count; i++)
        figures[i]->spec.y.is_log = is_log;
    figures_share_range(figures, count);
    const bool may_all_be_noise = !is_log && is_one_draw(page->analysis);
    for (int i = 0; i < count; i++) {
        if (may_all_be_noise)
            figures[i]->shared.widest_band = INFINITY;
        add_panel(page, sweep, panels[i], &measure, figures[i]);
    }
}

/* Between contenders or points. What only the seeds change would give equal bars. */
static bool varies(const Page *page, const char *metric) {
    double least, most;
    find_range(page, metric, &least, &most);
    return !isnan(least) && !gs_same_figure(least, most);
}

static bool is_named(const Page *page, const char *metric) {
    for (char **named = page->results->metrics; named && *named; named++)
        if (strcmp(gs_metric_parse(*named, NULL), metric) == 0)
            return true;
    return false;
}

/* The main ones are the ranked metric, the first that the scenario names, and starved jobs, which
 * may overrule the ranking. */
static GPtrArray *choose_metrics(const Page *page, bool are_main) {
    GPtrArray *chosen = g_ptr_array_new();
    char **shown = page->analysis->shown;
    for (int i = 0, mains = 0; shown[i] && chosen->len < MOST_METRICS; i++) {
        if (i > 0 && (strcmp(shown[i], "seconds") == 0 || !varies(page, shown[i])))
            continue;
        const bool is_main = mains < MOST_MAIN_METRICS && (i == 0 || is_named(page, shown[i]) ||
                                                           strcmp(shown[i], "starved") == 0);
        mains += is_main;
        if (is_main == are_main)
            g_ptr_array_add(chosen, shown[i]);
    }
    return chosen;
}

/* A comparison's gaps say more than its metrics, where it has them. */
static bool has_metric_figures(const Page *page) {
    const GsAnalysis *analysis = page->analysis;
    if (!page->results->scenario)
        return analysis->points->len == 1 && analysis->contender_count > 1 && !analysis->bounded;
    return analysis->swept->len > 0 || analysis->contender_count > 1;
}

static void add_metrics(Page *page, bool are_main) {
    g_autoptr(GPtrArray) metrics = choose_metrics(page, are_main);
    if (metrics->len == 0 || page->error)
        return;
    g_auto(Sweep) sweep;
    if (!sweep_lay_out(page, &sweep, &page->error))
        return;
    const guint panels = MIN(sweep.panels->len, MOST_PANELS);
    /* Each metric's panels make rows of their own, unless it has one. */
    const guint in_a_row = panels > 1 ? panels : metrics->len;
    page_add(page, in_a_row % 3 == 0 || in_a_row > 4 ? "<div class=\"sweep threes\">"
                                                     : "<div class=\"sweep\">");
    for (guint i = 0; i < metrics->len; i++) {
        page_add(page, i == 0       ? "<div class=\"figures\">"
                       : panels > 1 ? "</div>\n<div class=\"figures\">"
                                    : "");
        add_metric(page, &sweep, metrics->pdata[i]);
    }
    page_add(page, "</div>\n");
    if (panels < sweep.panels->len)
        g_string_append_printf(page->html,
                               "<p class=\"hint\">Each metric has %u of its %u panels here.</p>\n",
                               panels, sweep.panels->len);
    page_add(page, "</div>\n");
}

void add_main_metrics(Page *page) {
    const bool is_scaled = page->choices.scale != GS_SCALE_AUTOMATIC;
    if (has_metric_figures(page))
        add_metrics(page, true);
    else if (!page->error && (page->choices.curves || (is_scaled && !has_gaps(page))))
        gs_input_error(&page->error,
                       "%s: the report has no figure on which to choose %s; that takes a "
                       "scenario with a sweep or several contenders",
                       page->folder, page->choices.curves ? "curves" : "a scale");
}

void add_other_metrics(Page *page) {
    if (has_metric_figures(page))
        add_metrics(page, false);
}
