/* The breakdown's figures, and breakdown.csv. */
#include "lib/accounting/breakdown.h"
#include "lib/base/csv.h"

enum {
    HEAVIEST_USERS = 12,
};

static void add_row(GString *text, const char *by, const char *name, const ClassTotals *totals) {
    if (totals->jobs == 0)
        return;
    const double numbers[] = {(double)totals->jobs,
                              totals->pe_time,
                              class_mean(totals, totals->wait),
                              totals->max_wait,
                              class_mean(totals, totals->slowdown),
                              class_recorded_mean(totals)};
    append_csv_text(g_string_append_c(g_string_append(text, by), ','), name);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        append_number(g_string_append_c(text, ','), numbers[i]);
    g_string_append_c(text, '\n');
}

static void add_member_rows(GString *text, const char *by, const Roster *roster,
                            const GArray *members) {
    for (guint i = 0; i < members->len; i++)
        add_row(text, by, roster_name(roster, (int)i), &g_array_index(members, ClassTotals, i));
}

static void attach_table(const Accounting *accounting, GsMetrics *metrics) {
    const Breakdown *breakdown = accounting->breakdown;
    const Platform *platform = accounting->platform;
    GString *text = g_string_new(
        "by,class,jobs,pe_seconds,mean_wait,max_wait,mean_bounded_slowdown,recorded_mean_wait\n");
    for (int i = 0; i < SIZE_CLASSES; i++)
        add_row(text, "size", size_classes[i].name, &breakdown->by_size[i]);
    for (int i = 0; i < LENGTH_CLASSES; i++)
        add_row(text, "length", length_classes[i].name, &breakdown->by_length[i]);
    add_member_rows(text, "user", &platform->submitters, breakdown->by_submitter);
    if (roster_named_count(&platform->groups) > 0)
        add_member_rows(text, "group", &platform->groups, breakdown->by_group);
    gs_metrics_attach(metrics, "breakdown.csv", text);
}

typedef struct {
    const char *label;
    const ClassTotals *totals;
} Bar;

static void draw_bars(const Breakdown *breakdown, GsFigureSpec spec, const Bar *bars, int count,
                      GsMetrics *metrics) {
    spec.kind = GS_FIGURE_BARS;
    spec.y = (GsAxis){"Mean wait", "s", false};
    GsFigure *figure = gs_metrics_add_figure(metrics, &spec);
    const bool has_recorded = breakdown->all.recorded_jobs > 0;
    gs_figure_add_series(figure, has_recorded ? "simulated" : NULL);
    for (const Bar *bar = bars; bar < bars + count; bar++)
        if (bar->totals->jobs > 0)
            gs_figure_add_bar(figure, bar->label, class_mean(bar->totals, bar->totals->wait));
    if (has_recorded)
        gs_figure_add_series(figure, "recorded");
    for (const Bar *bar = bars; bar < bars + count; bar++)
        if (bar->totals->recorded_jobs > 0)
            gs_figure_add_bar(figure, bar->label, class_recorded_mean(bar->totals));
}

static void draw_classes(const Breakdown *breakdown, GsFigureSpec spec, const JobClass *classes,
                         const ClassTotals *totals, int count, GsMetrics *metrics) {
    Bar bars[MAX(SIZE_CLASSES, LENGTH_CLASSES)];
    for (int i = 0; i < count; i++)
        bars[i] = (Bar){classes[i].label, &totals[i]};
    draw_bars(breakdown, spec, bars, count, metrics);
}

static int compare_use(const void *first, const void *second) {
    const double a = ((const Bar *)first)->totals->pe_time,
                 b = ((const Bar *)second)->totals->pe_time;
    return (a < b) - (a > b);
}

static void draw_users(const Accounting *accounting, GsMetrics *metrics) {
    const GArray *members = accounting->breakdown->by_submitter;
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    for (guint i = 0; i < members->len; i++) {
        const Bar bar = {roster_name(&accounting->platform->submitters, (int)i),
                         &g_array_index(members, ClassTotals, i)};
        if (bar.totals->jobs > 0)
            g_array_append_val(bars, bar);
    }
    if (bars->len < 2)
        return;
    g_array_sort(bars, compare_use);
    draw_bars(accounting->breakdown,
              (GsFigureSpec){.name = "wait-by-user",
                             .title = "Wait by user",
                             .caption =
                                 "The users whose jobs needed the most PE time, heaviest first. "
                                 "breakdown.csv has all of them.",
                             .x = {"User"}},
              (const Bar *)bars->data, (int)MIN(bars->len, HEAVIEST_USERS), metrics);
}

static void draw_course(const Breakdown *breakdown, GsMetrics *metrics) {
    GsFigure *figure = gs_metrics_add_figure(
        metrics,
        &(GsFigureSpec){
            GS_FIGURE_LINES, "recorded-waits", "Simulated and recorded waits",
            .caption = "The sum of the waits of all jobs that had arrived. "
                       "Where the gap between the curves grows, the model lacks something that "
                       "the real system had, such as an outage or a limit.",
            .x = {"Arrival", "s"}, .y = {"Total wait", "h"}});
    const double end = breakdown->recorded.last, hours = 1.0 / 3600;
    gs_figure_add_series(figure, "simulated");
    timeline_plot(&breakdown->simulated, GS_RECORD_LEVEL, end, hours, figure);
    gs_figure_add_series(figure, "recorded");
    timeline_plot(&breakdown->recorded, GS_RECORD_LEVEL, end, hours, figure);
}

void breakdown_add_figures(const Accounting *accounting, GsMetrics *metrics) {
    const Breakdown *breakdown = accounting->breakdown;
    attach_table(accounting, metrics);
    if (breakdown->all.jobs == 0)
        return;
    if (breakdown->all.recorded_jobs > 0)
        draw_course(breakdown, metrics);
    draw_classes(breakdown,
                 (GsFigureSpec){.name = "wait-by-size",
                                .title = "Wait by size",
                                .caption = "The mean wait of jobs, by their number of PEs.",
                                .x = {"PEs"}},
                 size_classes, breakdown->by_size, SIZE_CLASSES, metrics);
    draw_classes(breakdown,
                 (GsFigureSpec){
                     .name = "wait-by-length",
                     .title = "Wait by run time",
                     .caption = "The mean wait of jobs, by their run time alone and at full speed.",
                     .x = {"Run time"}},
                 length_classes, breakdown->by_length, LENGTH_CLASSES, metrics);
    draw_users(accounting, metrics);
}
