/* How the searches' best schedules improve as they work. */
#include "lib/figure/scale.h"
#include "lib/report/page.h"
#include "lib/report/watch.h"
#include "lib/results/bounds.h"
#include "lib/results/summary.h"

#include <gridspan/text.h>
#include <gsl/gsl_statistics_double.h>

enum {
    MOST_PANELS = 6,
    MOST_STEPS = 200,
    FEWEST_FOR_QUARTILES = 5,
};

/* The run's steps, up to all of its work. NULL unless it has some, and they are of the metric. */
static GArray *read_curve(const Page *page, const GsRun *run, const char *metric) {
    g_autofree char *path = gs_run_path(page->folder, run->number, "convergence.csv");
    g_autoptr(GsLines) lines = gs_lines_open(path, NULL);
    g_autoptr(GArray) steps = marks_new();
    double work, objective = NAN;
    for (const char *line; lines && (line = gs_lines_next(lines, NULL, NULL));) {
        const char *comma = gs_scan_number(line, '.', &work);
        if (comma && *comma == ',' && gs_scan_number(comma + 1, '.', &objective))
            g_array_append_vals(steps, &(Mark){MAX(work, 1), objective, NAN, NAN, NULL}, 1);
    }
    if (!(fabs(objective - gs_metrics_get(run->metrics, metric)) <= 1e-6 * objective))
        return NULL;
    work = fmax(gs_metrics_get(run->metrics, "work"), mark_at(steps, steps->len - 1)->x);
    g_array_append_vals(steps, &(Mark){work, objective, NAN, NAN, NULL}, 1);
    return g_steal_pointer(&steps);
}

/* The amounts of work at which any curve steps, from when all have begun, in rising order. Of those
 * that a log scale would draw together the last is kept, since its value holds until the next. */
static GArray *common_steps(const GPtrArray *curves) {
    GArray *works = g_array_new(FALSE, FALSE, sizeof(double));
    double start = 1;
    for (guint i = 0; i < curves->len; i++) {
        const GArray *curve = curves->pdata[i];
        start = MAX(start, mark_at(curve, 0)->x);
        FOR_EACH_MARK (step, curve)
            g_array_append_val(works, step->x);
    }
    g_array_sort(works, compare_doubles);
    double *sorted = &g_array_index(works, double, 0);
    const double ratio = pow(sorted[works->len - 1] / start, 1.0 / MOST_STEPS);
    guint kept = 0;
    for (guint i = 0; i < works->len; i++)
        if (kept == 0 ? sorted[i] >= start
                      : i == works->len - 1 || (sorted[i + 1] > ratio * sorted[kept - 1] &&
                                                sorted[i] > sorted[kept - 1]))
            sorted[kept++] = sorted[i];
    return g_array_set_size(works, kept);
}

/* A search that has stopped keeps its last value. */
static void add_median(GsFigure *figure, const GPtrArray *curves) {
    const guint seeds = curves->len;
    const double tail = seeds >= FEWEST_FOR_QUARTILES ? 0.25 : 0;
    g_autoptr(GArray) works = common_steps(curves);
    g_autofree guint *reached = g_new0(guint, seeds);
    g_autofree double *values = g_new(double, seeds);
    for (guint step = 0; step < works->len; step++) {
        const double work = g_array_index(works, double, step);
        for (guint i = 0; i < seeds; i++) {
            const GArray *curve = curves->pdata[i];
            while (reached[i] + 1 < curve->len && mark_at(curve, reached[i] + 1)->x <= work)
                reached[i]++;
            values[i] = mark_at(curve, reached[i])->y;
        }
        qsort(values, seeds, sizeof(double), compare_doubles);
        Mark mark = {work, gsl_stats_median_from_sorted_data(values, 1, seeds), NAN, NAN, NULL};
        if (seeds > 1) {
            mark.low = gsl_stats_quantile_from_sorted_data(values, 1, seeds, tail);
            mark.high = gsl_stats_quantile_from_sorted_data(values, 1, seeds, 1 - tail);
        }
        figure_add_mark(figure, mark);
    }
}

/* Adds nothing unless each of the contender's runs has a curve. */
static void add_contender(const Page *page, const GsPoint *point, int contender, const char *metric,
                          GsFigure *figure) {
    g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int i = 0; i < point->replications; i++) {
        GArray *curve =
            read_curve(page, point->runs[i * page->analysis->contender_count + contender], metric);
        if (!curve)
            return;
        g_ptr_array_add(curves, curve);
    }
    gs_figure_add_series(figure, page->analysis->contenders[contender]);
    add_median(figure, curves);
}

static void show_as_gaps(GsFigure *figure, const GsPoint *point) {
    figure->spec.y = (GsAxis){"Gap to the bound", "%", true};
    for (guint i = 0; i < figure->series->len; i++)
        FOR_EACH_MARK (step, figure_series(figure, i)->marks) {
            step->y = shown_gap(gap_above(step->y, point->lower_bound));
            step->low = shown_gap(gap_above(step->low, point->lower_bound));
            step->high = shown_gap(gap_above(step->high, point->lower_bound));
            figure->spec.y.is_log &= step->y > 0;
        }
}

/* NULL if no search at the point had the ranked metric for its objective. */
static GsFigure *plot_convergence(const Page *page, const GsPoint *point) {
    const GsAnalysis *analysis = page->analysis;
    const char *metric = analysis->bounded ? analysis->bounded->metric : analysis->metric;
    g_autofree char *label = g_strdup_printf("Best %s so far", metric);
    g_autofree char *title = g_strconcat("Convergence on ", point->name, NULL);
    g_autoptr(GsFigure) figure =
        figure_new(&(GsFigureSpec){GS_FIGURE_STEPS, "convergence", title,
                                   .x = {"Work done", NULL, true}, .y = {.label = label}});
    /* In one order at all points, so that each keeps its colour. */
    for (int place = 0; place < analysis->contender_count; place++)
        add_contender(page, point, analysis->overall.standings[place].contender, metric, figure);
    if (figure->series->len == 0)
        return NULL;
    if (point->replications == 1)
        figure_explain(figure, "The best %s so far, with seed %" G_GUINT64_FORMAT ".", metric,
                       point->runs[0]->seed);
    else
        figure_explain(
            figure, "The best %s so far: the median of %d seeds, in a band that holds %s.", metric,
            point->replications,
            point->replications >= FEWEST_FOR_QUARTILES ? "the middle half of them" : "them all");
    if (point->lower_bound > 0)
        show_as_gaps(figure, point);
    return g_steal_pointer(&figure);
}

void add_convergence(Page *page) {
    const int points = (int)page->analysis->points->len, panels = MIN(points, MOST_PANELS);
    bool has_begun = false;
    for (int i = 0; i < panels && !page->results->scenario; i++) {
        GsFigure *figure =
            plot_convergence(page, page_point(page, spread_choice(i, panels, points)));
        if (!figure)
            continue;
        if (!has_begun && panels < points)
            figure_explain(figure, "These are %d of the %d %s, evenly spread.", panels, points,
                           point_word(page->results, true));
        if (!has_begun)
            page_add(page, "<div class=\"figures\">");
        has_begun = true;
        page_figure(page, figure, "");
    }
    if (has_begun)
        page_add(page, "</div>\n");
}
