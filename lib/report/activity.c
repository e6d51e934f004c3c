#include "lib/report/activity.h"

#include "lib/figure/timeline.h"
#include "lib/grid/grid.h"
#include "lib/report/watch.h"

enum {
    MOST_GROUPS = 16, /* of resources */
    COLUMNS = 64,
    MOST_HELD_CHANGES = 130000,
    CHANGES_AT_ONCE = 64,
};

struct Activity {
    GsGrid *grid;
    int resource_count, group_size;
    int *busy_pes; /* of each resource */
    double start, end;
    Timeline waiting, busy, group_busy[MOST_GROUPS];
    /* A job tells of its wait only when it ends, and peaks need the changes of the queue's length
     * in the order of their times. So the latest are held back, as events on a clock that lags. */
    GsSim *held;
    Spread waits;
};

static void note_busy_pes(GsResource *resource, const Change *change G_GNUC_UNUSED) {
    Activity *activity = gs_resource_grid(resource)->activity;
    const int number = resource->number;
    if (!activity || number >= activity->resource_count)
        return;
    const int more = gs_resource_busy_pes(resource) - activity->busy_pes[number];
    if (more == 0)
        return;
    activity->busy_pes[number] += more;
    timeline_add(&activity->busy, gs_resource_now(resource), more);
    timeline_add(&activity->group_busy[number / activity->group_size], gs_resource_now(resource),
                 more);
}

Activity *activity_new(GsGrid *grid) {
    static const Listener listener = {{[ON_JOB_STARTED] = note_busy_pes,
                                       [ON_JOB_STOPPED] = note_busy_pes,
                                       [ON_MACHINES_CHANGED] = note_busy_pes}};
    listeners_add(&grid->platform.listeners, &listener);
    Activity *activity = grid->activity = g_new0(Activity, 1);
    activity->grid = grid;
    activity->start = NAN;
    activity->held = gs_sim_new();
    activity->resource_count = gs_grid_resource_count(grid);
    activity->group_size = MAX(activity->resource_count - 1, 0) / MOST_GROUPS + 1;
    activity->busy_pes = g_new0(int, activity->resource_count);
    return activity;
}

void activity_free(Activity *activity) {
    activity->grid->activity = NULL;
    gs_sim_free(activity->held);
    g_free(activity->busy_pes);
    g_free(activity);
}

static void lengthen_queue(GsSim *held, void *waiting) {
    timeline_add(waiting, gs_sim_now(held), 1);
}

static void shorten_queue(GsSim *held, void *waiting) {
    timeline_add(waiting, gs_sim_now(held), -1);
}

static void add_change(Activity *activity, double time, int jobs) {
    if (time <= gs_sim_now(activity->held))
        timeline_add(&activity->waiting, time, jobs);
    else
        gs_sim_schedule(activity->held, time, GS_PRIORITY_NORMAL,
                        jobs > 0 ? lengthen_queue : shorten_queue, &activity->waiting);
}

static void add_waiting(Activity *activity, double from, double until, int jobs) {
    if (!(from < until))
        return;
    add_change(activity, from, jobs);
    add_change(activity, until, -jobs);
    if (gs_sim_pending(activity->held) > MOST_HELD_CHANGES)
        gs_sim_run_some(activity->held, INFINITY, CHANGES_AT_ONCE);
}

void activity_add(Activity *activity, const GsJobRecord *job) {
    const bool has_started = !isnan(job->start) && job->resource;
    activity->end = job->finish;
    if (job->state == GS_JOB_COMPLETED && has_started)
        spread_add(&activity->waits, job->start - job->arrival - job->ran);
    /* A job waits until its last start, except during its interrupted tries. */
    if (job->state == GS_JOB_AT_BROKER) {
        add_waiting(activity, job->start, job->stop, -1);
    } else {
        activity->start = fmin(activity->start, job->arrival);
        add_waiting(activity, job->arrival, has_started ? job->start : job->finish, 1);
    }
}

static double count_pes(const Activity *activity, int first, int end) {
    double pes = 0;
    for (int i = first; i < end; i++)
        pes += gs_resource_describe(gs_grid_resource(activity->grid, i))->pes;
    return pes;
}

static GsFigure *plot_waits(const Spread *waits) {
    GsFigure *figure = figure_new(&(GsFigureSpec){
        GS_FIGURE_LINES, WAIT_FIGURE, "Waits",
        "Of the jobs that completed. A curve starts below 100% if some did not wait at all.",
        .x = {"Wait", "s", true}, .y = {"Jobs that waited so long or more", "%", false}});
    g_autoptr(GsFigure) histogram = figure_new(&figure->spec);
    spread_plot(waits, histogram);
    double all = 0, edge = 0;
    FOR_EACH_MARK (bin, figure_marks(histogram))
        all += bin->y;
    double left = all;
    FOR_EACH_MARK (bin, figure_marks(histogram)) {
        /* The shortest thousandth would stretch the axis, and show nothing. */
        if (bin->low > 0 && left - bin->y < 0.999 * (all - waits->zeros))
            gs_figure_add_point(figure, bin->low, 100 * left / all);
        left -= bin->y;
        edge = bin->high;
    }
    if (edge > 0)
        gs_figure_add_point(figure, edge, 0);
    return figure;
}

void activity_plot(Activity *activity, GPtrArray *figures) {
    activity->end = fmax(activity->end, gs_grid_window(activity->grid).end);
    GsFigure *busy = figure_new(
        &(GsFigureSpec){GS_FIGURE_STEPS, BUSY_FIGURE, "Utilisation",
                        "The share of all PEs that jobs held, as a mean over short intervals.",
                        .x = GS_TIME_AXIS, .y = {"Busy PEs", "% of all", false}});
    timeline_plot(&activity->busy, GS_RECORD_LEVEL, activity->end,
                  100 / count_pes(activity, 0, activity->resource_count), busy);
    g_ptr_array_add(figures, busy);
    GsFigure *queue =
        figure_new(&(GsFigureSpec){GS_FIGURE_STEPS, QUEUE_FIGURE, "Queue length",
                                   "Jobs that have arrived and not started, wherever they are.",
                                   .x = GS_TIME_AXIS, .y = {"Waiting", "jobs", false}});
    if (!isnan(activity->start))
        timeline_add(&activity->waiting, activity->start, 0);
    gs_sim_run(activity->held);
    timeline_plot_with_peaks(&activity->waiting, GS_RECORD_LEVEL, activity->end, queue);
    g_ptr_array_add(figures, queue);
    g_ptr_array_add(figures, plot_waits(&activity->waits));
}

static double mean_between(const GArray *steps, double from, double until) {
    double sum = 0;
    for (guint i = 1; i < steps->len; i++) {
        const Mark *step = mark_at(steps, i - 1);
        sum += step->y * MAX(MIN(mark_at(steps, i)->x, until) - MAX(step->x, from), 0);
    }
    return sum / (until - from);
}

GsFigure *activity_by_resource(const Activity *activity) {
    GsFigure *figure = figure_new(&(GsFigureSpec){
        GS_FIGURE_HEAT_MAP, "resources", "Utilisation by resource",
        "The share of each resource's PEs that jobs held. Lighter is busier.", .x = GS_TIME_AXIS,
        .y = {.label = "Resource"}, .colour = {"Busy PEs", "%", false}});
    const double start = activity->busy.first, width = (activity->end - start) / COLUMNS;
    for (int first = 0, row = 0; first < activity->resource_count;
         first += activity->group_size, row++) {
        const int end = MIN(first + activity->group_size, activity->resource_count);
        g_autoptr(GsFigure) steps = figure_new(&figure->spec);
        timeline_plot(&activity->group_busy[row], GS_RECORD_LEVEL, activity->end,
                      100 / count_pes(activity, first, end), steps);
        for (int i = 0; i < COLUMNS; i++)
            gs_figure_add_cell(
                figure, start + (i + 0.5) * width, row,
                mean_between(figure_marks(steps), start + i * width, start + (i + 1) * width));
        const char *name = gs_resource_describe(gs_grid_resource(activity->grid, first))->name;
        figure_add_extra(figure, (Mark){NAN, NAN, row - 0.5, row + 0.5, name});
    }
    if (activity->group_size > 1)
        figure_explain(figure, "A row holds up to %d resources, from the one that it names.",
                       activity->group_size);
    return figure;
}
