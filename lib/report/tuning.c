/* A comparison that sweeps its schedulers' parameters: the ranked metric against each of them. */
#include "lib/report/page.h"
#include "lib/results/bounds.h"
#include "lib/results/summary.h"

#include <gridspan/metric_info.h>
#include <gridspan/text.h>

/* Values that differ by more than this factor go on a log scale. */
#define WIDE_RANGE 30

/* The contenders that differ only in the swept value; one alone if it does not use the parameter.
 */
typedef struct {
    char *name;
    GArray *marks;
    Mark best;
    double score; /* of the best; less is better */
} Curve;

static void free_curve(void *data) {
    Curve *curve = data;
    g_free(curve->name);
    g_array_unref(curve->marks);
    g_free(curve);
}

static const GsRun *run_of(const Page *page, int contender) {
    return page_point(page, 0)->runs[contender];
}

/* Instances differ in size, so a metric that has a bound is pooled as its gap. */
static double pooled_value(const Page *page, int contender) {
    const GsAnalysis *analysis = page->analysis;
    const char *metric = analysis->bounded ? analysis->bounded->gap : analysis->metric;
    double sum = 0;
    for (guint i = 0; i < analysis->points->len; i++)
        sum += gs_point_estimate(analysis, page_point(page, i), contender, metric).mean;
    return analysis->bounded ? shown_gap(sum / analysis->points->len) : sum / analysis->points->len;
}

static double number_in(const char *text) {
    double number;
    const char *end = gs_scan_number(text, '.', &number);
    return end && !*end ? number : NAN;
}

static char *name_curve(const Page *page, int contender, int parameter) {
    const GsRun *run = run_of(page, contender);
    if (!*run->values[parameter])
        return g_strdup(page->analysis->contenders[contender]);
    const char *written = page->results->templates[run->contender];
    GString *name = g_string_new(written);
    for (int i = 0; run->values[i]; i++) {
        const char *other = page->results->parameters[i];
        g_autofree char *use = g_strdup_printf("${%s}", other);
        if (!g_string_replace(name, use, i == parameter ? other : run->values[i], 0) &&
            i != parameter && *run->values[i])
            g_string_append_printf(name, ":%s=%s", other, run->values[i]);
    }
    return g_string_free(name, FALSE);
}

static gboolean has_name(const void *curve, const void *name) {
    return strcmp(((const Curve *)curve)->name, name) == 0;
}

static int compare_marks(const void *first, const void *second) {
    const double a = ((const Mark *)first)->x, b = ((const Mark *)second)->x;
    return (a > b) - (a < b);
}

static int compare_curves(const void *first, const void *second) {
    const double a = (*(const Curve *const *)first)->score,
                 b = (*(const Curve *const *)second)->score;
    return (a > b) - (a < b);
}

/* The best comes first. NULL if a value is no number. */
static GPtrArray *trace_curves(const Page *page, int parameter) {
    g_autoptr(GPtrArray) curves = g_ptr_array_new_with_free_func(free_curve);
    for (int contender = 0; contender < page->analysis->contender_count; contender++) {
        const char *value = run_of(page, contender)->values[parameter];
        const Mark mark = {number_in(value), pooled_value(page, contender), NAN, NAN, value};
        if (*value && isnan(mark.x))
            return NULL;
        if (!is_drawable(mark.y))
            continue;
        g_autofree char *name = name_curve(page, contender, parameter);
        guint index = curves->len;
        if (!g_ptr_array_find_with_equal_func(curves, name, has_name, &index)) {
            Curve *added = g_new(Curve, 1);
            *added = (Curve){g_steal_pointer(&name), marks_new(), mark, INFINITY};
            g_ptr_array_add(curves, added);
        }
        Curve *curve = curves->pdata[index];
        g_array_append_val(curve->marks, mark);
        const double score = page->analysis->more_is_better ? -mark.y : mark.y;
        if (score < curve->score) {
            curve->score = score;
            curve->best = mark;
        }
    }
    g_ptr_array_sort(curves, compare_curves);
    return g_steal_pointer(&curves);
}

static bool is_swept(const Curve *curve) {
    return !isnan(curve->best.x);
}

/* The swept values, rising and each once. */
static GArray *list_values(const GPtrArray *curves) {
    GArray *values = marks_new();
    for (guint i = 0; i < curves->len; i++)
        FOR_EACH_MARK (mark, ((const Curve *)curves->pdata[i])->marks)
            if (!isnan(mark->x) && !g_array_binary_search(values, mark, compare_marks, NULL))
                g_array_sort(g_array_append_vals(values, mark, 1), compare_marks);
    return values;
}

static void draw_curve(GsFigure *figure, const Curve *curve, const GArray *values) {
    gs_figure_add_series(figure, curve->name);
    g_array_sort(curve->marks, compare_marks);
    FOR_EACH_MARK (mark, is_swept(curve) ? curve->marks : values)
        gs_figure_add_point(figure, mark->x, is_swept(curve) ? mark->y : curve->best.y);
}

static void explain(GsFigure *figure, const Page *page, const GPtrArray *curves,
                    const GArray *values) {
    guint place = 0;
    while (!is_swept(curves->pdata[place]))
        place++;
    const Curve *leader = curves->pdata[place];
    bool has_level = false;
    for (guint i = 0; i < MIN(curves->len, MOST_SERIES); i++)
        has_level |= !is_swept(curves->pdata[i]);
    guint ties = 0;
    FOR_EACH_MARK (mark, leader->marks)
        ties += mark->y == leader->best.y;
    const bool is_at_end = leader->best.x == mark_at(values, 0)->x ||
                           leader->best.x == mark_at(values, values->len - 1)->x;
    if (ties == 1)
        figure_explain(figure, "%s has its best mean with %s = %s%s.", leader->name,
                       figure->spec.x.label, leader->best.text,
                       is_at_end ? ", at the edge of the sweep" : "");
    if (page->analysis->points->len > 1)
        figure_explain(figure, "Each point is the mean over %u %s.", page->analysis->points->len,
                       point_word(page->results, true));
    else if (page_point(page, 0)->replications > 1)
        figure_explain(figure, "Each point is the mean of %d seeds.",
                       page_point(page, 0)->replications);
    if (has_level)
        figure_explain(figure, "A scheduler that does not use %s is a level line.",
                       figure->spec.x.label);
    if (curves->len > MOST_SERIES)
        figure_explain(figure, "The best %d of %u curves are shown.", MOST_SERIES, curves->len);
}

static GsFigure *plot_parameter(const Page *page, int parameter) {
    g_autoptr(GPtrArray) curves = trace_curves(page, parameter);
    g_autoptr(GArray) values = curves ? list_values(curves) : NULL;
    if (!values || values->len < 2)
        return NULL;
    const GsAnalysis *analysis = page->analysis;
    const char *name = page->results->parameters[parameter];
    const char *metric = analysis->bounded ? analysis->bounded->gap : analysis->metric;
    const GsMetricInfo *info = gs_metric_info(metric, true);
    g_autofree char *label = gs_metric_label(metric, true);
    *label = g_ascii_toupper(*label);
    g_autofree char *title = g_strdup_printf("%s against %s", label, name);
    const double least = mark_at(values, 0)->x, most = mark_at(values, values->len - 1)->x;
    GsFigure *figure = figure_new(&(GsFigureSpec){
        GS_FIGURE_LINES, name, title, .x = {name, NULL, least > 0 && most > WIDE_RANGE * least},
        .y = {label, info && *info->unit ? info->unit : NULL}});
    FOR_EACH_MARK (value, values)
        figure_add_tick(figure, value->x, value->text);
    for (guint i = 0; i < MIN(curves->len, MOST_SERIES); i++)
        draw_curve(figure, curves->pdata[i], values);
    figure->spec.y.is_log = figures_need_log_scale(&figure, 1);
    explain(figure, page, curves, values);
    return figure;
}

void add_tuning(Page *page) {
    g_autoptr(GPtrArray) figures = g_ptr_array_new();
    for (int i = 0; page->results->templates && page->results->parameters[i]; i++)
        g_ptr_array_add(figures, plot_parameter(page, i));
    page_figures(page, figures, "tuning-");
}
