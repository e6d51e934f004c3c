/* How far the contenders end from the lower bound. */
#include "lib/report/page.h"
#include "lib/results/bounds.h"
#include "lib/results/summary.h"

/* Gaps that differ by more than this factor go on a log scale. */
#define WIDE_RANGE 30
/* A log scale draws zero at its left edge, so that must stand for next to nothing. */
#define NEARLY_NO_GAP 0.1
/* A smaller gap, in percent, counts as none. */
#define NO_GAP 1e-6

enum {
    MOST_CLASSES = 24,
    MOST_BOXES = 60,
    FEWEST_IN_A_BOX = 5, /* values; fewer are drawn as dots */
};

double shown_gap(double gap) {
    return gap < NO_GAP ? 0 : gap;
}

static void add_gap(GArray *box, double gap) {
    if (is_drawable(gap))
        g_array_append_vals(box, &(Mark){shown_gap(gap), NAN, NAN, NAN, NULL}, 1);
}

static double gap_to_bound(const GsAnalysis *analysis, const GsRun *run) {
    return gap_above(gs_metrics_get(run->metrics, analysis->bounded->metric),
                     gs_metrics_get(run->metrics, analysis->bounded->bound));
}

/* Where the metric has no bound, the best mean at the point stands in for one. */
static double reference_of(const GsAnalysis *analysis, const GsPoint *point) {
    const int leader = point->ranking.standings[0].contender;
    return gs_point_estimate(analysis, point, leader,
                             analysis->bounded ? analysis->bounded->bound : analysis->metric)
        .mean;
}

static double gap_to_best(const GsAnalysis *analysis, const GsPoint *point, int contender) {
    const double own = gs_point_estimate(analysis, point, contender, analysis->metric).mean;
    return 100 * fabs(own / reference_of(analysis, point) - 1);
}

/* With several points, each counts once, by the mean of its seeds. */
static void add_point(const GsAnalysis *analysis, const GsPoint *point, int contender,
                      GArray *box) {
    if (reference_of(analysis, point) == 0)
        return;
    if (!analysis->bounded) {
        add_gap(box, gap_to_best(analysis, point, contender));
        return;
    }
    double sum = 0;
    for (int i = 0; i < point->replications; i++) {
        const double gap =
            gap_to_bound(analysis, point->runs[i * analysis->contender_count + contender]);
        sum += gap;
        if (analysis->points->len == 1)
            add_gap(box, gap);
    }
    if (analysis->points->len > 1)
        add_gap(box, sum / point->replications);
}

static void arrange_boxes(const Page *page, GsFigure *figure) {
    for (guint i = figure->series->len; i-- > 0;)
        if (figure_series(figure, i)->marks->len == 0)
            g_array_remove_index(figure->series, i);
    if (figure->series->len > MOST_BOXES) {
        figure_explain(figure, "The first %d of %u are shown.", MOST_BOXES, figure->series->len);
        g_array_set_size(figure->series, MOST_BOXES);
    }
    double least = INFINITY, most = 0;
    bool has_zero = false;
    for (guint i = 0; i < figure->series->len; i++)
        FOR_EACH_MARK (mark, figure_series(figure, i)->marks) {
            least = mark->x > 0 ? MIN(least, mark->x) : least;
            most = MAX(most, mark->x);
            has_zero |= mark->x == 0;
        }
    figure->spec.x.is_log =
        page_is_log(page, most > WIDE_RANGE * least && (!has_zero || least < NEARLY_NO_GAP));
    if (figure->spec.x.is_log && has_zero)
        figure_explain(figure, "A gap of zero is drawn at the left edge.");
}

/* Frees boxes that hold one value each, and gives bars in their place. */
static GsFigure *as_bars(GsFigure *boxes) {
    const GsFigureSpec *spec = &boxes->spec;
    GsFigure *bars = figure_new(&(GsFigureSpec){GS_FIGURE_BARS, spec->name, spec->title,
                                                spec->caption, .x = spec->y, .y = spec->x});
    for (guint i = 0; i < boxes->series->len; i++)
        gs_figure_add_bar(bars, figure_series(boxes, i)->name,
                          mark_at(figure_series(boxes, i)->marks, 0)->x);
    figure_free(boxes);
    return bars;
}

static guint most_values(const GsFigure *boxes) {
    guint most = 0;
    for (guint i = 0; i < boxes->series->len; i++)
        most = MAX(most, figure_series(boxes, i)->marks->len);
    return most;
}

static GsFigure *new_boxes(const Page *page, const char *name, const char *subject,
                           const char *rows) {
    const GsAnalysis *analysis = page->analysis;
    const Bounded *bounded = analysis->bounded;
    g_autofree char *metric = page_metric_title(page, bounded ? bounded->metric : analysis->metric);
    g_autofree char *title =
        g_strconcat(bounded ? "Gap to the lower bound: " : "Gap to the best: ", subject, NULL);
    g_autofree char *label =
        g_strconcat(metric, bounded ? " above the lower bound" : " behind the best", NULL);
    return figure_new(
        &(GsFigureSpec){FIGURE_BOXES, name, title, .x = {label, "%", false}, .y = {.label = rows}});
}

/* Of the points in a class, or with NULL of all. */
static void add_box(const Page *page, const char *name, int contender, const char *class_name,
                    GsFigure *boxes) {
    gs_figure_add_series(boxes, name);
    for (guint i = 0; i < page->analysis->points->len; i++)
        if (is_in_class(page_point(page, i), class_name))
            add_point(page->analysis, page_point(page, i), contender, figure_marks(boxes));
}

/* In the order of the ranking, as the answer and the tables have them. */
static GsFigure *plot_contenders(const Page *page, const char *name, const char *subject,
                                 const GsRanking *ranking) {
    const GsAnalysis *analysis = page->analysis;
    GsFigure *boxes =
        new_boxes(page, name, subject, page->results->scenario ? "Contender" : "Scheduler");
    for (int place = 0; place < analysis->contender_count; place++) {
        const int contender = ranking->standings[place].contender;
        add_box(page, analysis->contenders[contender], contender,
                ranking == &analysis->overall ? NULL : ranking->name, boxes);
    }
    return boxes;
}

static const char *class_at(const Page *page, guint index) {
    return g_array_index(page->analysis->classes, GsRanking, index).name;
}

/* A lone scheduler leaves the rows to the classes. */
static GsFigure *plot_all(const Page *page) {
    const GsAnalysis *analysis = page->analysis;
    if (analysis->contender_count > 1 || analysis->classes->len == 0)
        return plot_contenders(page, "gaps", page->results->name, &analysis->overall);
    GsFigure *boxes = new_boxes(page, "gaps", analysis->contenders[0], "Class");
    for (guint i = 0; i < analysis->classes->len; i++)
        add_box(page, class_label(class_at(page, i)), 0, class_at(page, i), boxes);
    return boxes;
}

/* Of a class, or with NULL of all. To drop only those that miss a 0 would flatter them. */
static void explain_omissions(const Page *page, const char *class_name, GsFigure *boxes) {
    int omitted = 0;
    for (guint i = 0; i < page->analysis->points->len; i++)
        omitted += is_in_class(page_point(page, i), class_name) &&
                   reference_of(page->analysis, page_point(page, i)) == 0;
    if (omitted > 0)
        figure_explain(
            boxes, "It leaves out %d %s whose %s is 0, as no gap can be a share of that.", omitted,
            point_word(page->results, omitted > 1), page->analysis->bounded ? "bound" : "best");
}

static void explain(const Page *page, GsFigure *boxes) {
    const GsAnalysis *analysis = page->analysis;
    const char *point =
        page->results->scenario ? "combination of parameters" : point_word(page->results, false);
    g_autofree char *bound =
        analysis->bounded && !page->results->scenario ? describe_bound(analysis) : NULL;
    if (analysis->bounded)
        figure_explain(boxes,
                       "No schedule is below %s, so each is at most its gap away from the best "
                       "possible one.",
                       bound ? bound : "the lower bound");
    else
        figure_explain(boxes, "How far each scheduler is behind the best of them on each %s.",
                       point);
    if (most_values(boxes) == 1)
        return;
    figure_explain(boxes, "There is a value for each %s.",
                   analysis->points->len > 1 ? point : "run");
    if (most_values(boxes) >= FEWEST_IN_A_BOX)
        figure_explain(boxes, "A box holds the middle half of them, with a line at the median; "
                              "whiskers reach up to 1.5 boxes further.");
}

static void add_boxes(Page *page, GsFigure *boxes, const char *prefix) {
    page_figure(page, most_values(boxes) == 1 ? as_bars(boxes) : boxes, prefix);
}

bool has_gaps(const Page *page) {
    const GsAnalysis *analysis = page->analysis;
    return analysis->bounded ||
           (!page->results->scenario && analysis->points->len > 1 && analysis->contender_count > 1);
}

void add_gaps(Page *page) {
    if (!has_gaps(page))
        return;
    g_autoptr(GsFigure) all = plot_all(page);
    explain(page, all);
    explain_omissions(page, NULL, all);
    arrange_boxes(page, all);
    if (all->series->len == 0)
        return;
    page_add(page, "<div class=\"figures\">");
    add_boxes(page, g_steal_pointer(&all), "");
    GsFigure *ranks = critical_difference_figure(page->analysis);
    if (ranks)
        page_figure(page, ranks, "");
    page_add(page, "</div>\n");
}

void add_gaps_by_class(Page *page) {
    const guint classes = page->analysis->classes->len;
    if (!has_gaps(page) || classes == 0 || page->analysis->contender_count == 1)
        return;
    page_add(page, "<div class=\"figures\">");
    for (guint i = 0; i < MIN(classes, MOST_CLASSES); i++) {
        const char *label = class_label(class_at(page, i));
        GsFigure *boxes = plot_contenders(page, label, label,
                                          &g_array_index(page->analysis->classes, GsRanking, i));
        figure_explain(boxes, "The gaps on the %s of this class.", point_word(page->results, true));
        explain_omissions(page, class_at(page, i), boxes);
        arrange_boxes(page, boxes);
        add_boxes(page, boxes, "gaps-");
    }
    page_add(page, "</div>\n");
    if (classes > MOST_CLASSES)
        g_string_append_printf(page->html, "<p>These are the first %d of %u classes.</p>\n",
                               MOST_CLASSES, classes);
}
