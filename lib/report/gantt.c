/* Lays jobs out in rows of PEs, resource by resource. */
#include "lib/report/gantt.h"

#include <inttypes.h>

#define PART_ENDING " are shown."

enum {
    MOST_RESOURCES = 32, /* of a grid that is watched as it runs */
    USER_COLOURS = GANTT_NOT_COMPLETED,
    OTHER_USERS,
    COLOURS,
};

typedef struct {
    char *name;
    /* Without a grid to ask, these go by the PEs that jobs have held. */
    GsPeRange pes;
    bool is_sized;
    bool is_shared; /* every job holds all of them, as on a time-shared resource */
    bool is_filled; /* every job asked for all that it holds */
    int order;
} Band;

typedef struct {
    double start, stop;
    double top, bottom; /* as grid-wide PE numbers, and then as rows */
    int resource, colour;
    char *details; /* reference-counted */
} Slice;

struct Gantt {
    const GsGrid *grid;
    guint allowance;
    GArray *slices, *bands;
    GPtrArray *colours; /* their names */
    double from, until;
    double cut; /* slices that start then or later may be missing */
};

static void clear_slice(void *slice) {
    g_ref_string_release(((Slice *)slice)->details);
}

static void clear_band(void *band) {
    g_free(((Band *)band)->name);
}

static Slice *slice_at(const Gantt *gantt, guint index) {
    return &g_array_index(gantt->slices, Slice, index);
}

static Band *band_at(const Gantt *gantt, guint index) {
    return &g_array_index(gantt->bands, Band, index);
}

int gantt_add_resource(Gantt *gantt, const char *name) {
    const Band band = {.name = g_strdup(name), .order = (int)gantt->bands->len};
    g_array_append_val(gantt->bands, band);
    return band.order;
}

int gantt_colour(Gantt *gantt, const char *name) {
    guint colour = 0;
    if (g_ptr_array_find_with_equal_func(gantt->colours, name, g_str_equal, &colour))
        return (int)colour;
    if (gantt->colours->len == USER_COLOURS)
        return OTHER_USERS;
    g_ptr_array_add(gantt->colours, g_strdup(name));
    return (int)gantt->colours->len - 1;
}

Gantt *gantt_new(const GsGrid *grid, guint allowance) {
    Gantt *gantt = g_new(Gantt, 1);
    *gantt = (Gantt){.grid = grid,
                     .allowance = allowance,
                     .slices = g_array_new(FALSE, FALSE, sizeof(Slice)),
                     .bands = g_array_new(FALSE, FALSE, sizeof(Band)),
                     .colours = g_ptr_array_new_with_free_func(g_free),
                     .from = -INFINITY,
                     .until = INFINITY,
                     .cut = INFINITY};
    g_array_set_clear_func(gantt->slices, clear_slice);
    g_array_set_clear_func(gantt->bands, clear_band);
    return gantt;
}

void gantt_free(Gantt *gantt) {
    g_array_unref(gantt->slices);
    g_array_unref(gantt->bands);
    g_ptr_array_unref(gantt->colours);
    g_free(gantt);
}

void gantt_set_window(Gantt *gantt, double from, double until) {
    gantt->from = from;
    gantt->until = until;
}

static bool lacks_resources(const Gantt *gantt) {
    return gantt->grid && gs_grid_resource_count(gantt->grid) > MOST_RESOURCES;
}

bool gantt_is_whole(const Gantt *gantt) {
    return isinf(gantt->cut) && !lacks_resources(gantt);
}

bool gantt_is_part(const GsFigure *figure) {
    return figure->spec.caption && strstr(figure->spec.caption, PART_ENDING);
}

static int compare_starts(const void *first, const void *second) {
    const double a = ((const Slice *)first)->start, b = ((const Slice *)second)->start;
    return (a > b) - (a < b);
}

static void keep_earliest(Gantt *gantt) {
    g_array_sort(gantt->slices, compare_starts);
    if (gantt->slices->len <= gantt->allowance)
        return;
    gantt->cut = slice_at(gantt, gantt->allowance)->start;
    g_array_set_size(gantt->slices, gantt->allowance);
}

/* It gives no wait, since jobs.csv does not tell how long a job ran before it was suspended. */
static char *describe(const GsJobRecord *job, const char *resource) {
    g_autofree char *details = g_strdup_printf(
        "Job %.60s of %.60s%s%.60s%s: %d %s on %.60s. Arrived at %.10g s, started at %.10g s, "
        "ran %.7g s%s%.100s.",
        job->name, job->user, job->submitter ? " (user " : "", job->submitter ? job->submitter : "",
        job->submitter ? ")" : "", job->pes, job->pes == 1 ? "PE" : "PEs", resource, job->arrival,
        job->start, job->stop - job->start, job->reason ? "; " : "",
        job->reason ? job->reason : "");
    return g_ref_string_new(details);
}

static void widen(Band *band, const GsJobRecord *job) {
    const GsPeRange held = {job->ranges[0].first, job->ranges[job->range_count - 1].last};
    if (!band->is_sized)
        *band = (Band){band->name, held, true, true, true, band->order};
    band->is_shared &=
        job->range_count == 1 && held.first == band->pes.first && held.last == band->pes.last;
    band->is_filled &= job->pes > held.last - held.first;
    band->pes = (GsPeRange){MIN(band->pes.first, held.first), MAX(band->pes.last, held.last)};
}

void gantt_place(Gantt *gantt, const GsJobRecord *job, int resource, int colour) {
    Band *band = band_at(gantt, resource);
    if (!gantt->grid)
        widen(band, job);
    if (job->start >= MIN(gantt->cut, gantt->until) || job->stop < gantt->from)
        return;
    char *details = describe(job, band->name);
    for (const GsPeRange *range = job->ranges; range < job->ranges + job->range_count; range++) {
        const Slice slice = {job->start,
                             job->stop,
                             range->first,
                             range->last + 1.0,
                             resource,
                             colour,
                             g_ref_string_acquire(details)};
        g_array_append_val(gantt->slices, slice);
    }
    g_ref_string_release(details);
    if (gantt->slices->len >= 2 * gantt->allowance)
        keep_earliest(gantt);
}

static void name_parts(Gantt *gantt) {
    const GsGrid *grid = gantt->grid;
    for (int i = (int)gantt->bands->len; i < MIN(gs_grid_resource_count(grid), MOST_RESOURCES);
         i++) {
        const GsResource *resource = gs_grid_resource(grid, i);
        const int first = i > 0 ? band_at(gantt, i - 1)->pes.last + 1 : 0;
        Band *band =
            band_at(gantt, gantt_add_resource(gantt, gs_resource_describe(resource)->name));
        band->pes = (GsPeRange){first, first + gs_resource_describe(resource)->pes - 1};
        band->is_sized = true;
        band->is_shared = gs_resource_is_time_shared(resource);
    }
    /* Where there are too few colours for all users, they go to the first that have jobs. */
    const int users = gs_grid_user_count(grid);
    for (int i = (int)gantt->colours->len; users <= USER_COLOURS && i < users; i++)
        gantt_colour(gantt, gs_grid_user(grid, i)->name);
}

void gantt_add(Gantt *gantt, const GsJobRecord *job) {
    if (job->start >= gantt->cut || gs_resource_number(job->resource) >= MOST_RESOURCES)
        return;
    name_parts(gantt);
    g_autofree char *number = g_strdup_printf("%" PRId64, job->id);
    GsJobRecord named = *job;
    named.name = job->name ? job->name : number;
    named.user = job->user ? job->user : "a user";
    named.reason = job->state == GS_JOB_COMPLETED   ? NULL
                   : job->state == GS_JOB_AT_BROKER ? "interrupted"
                   : job->reason                    ? job->reason
                                                    : "not completed";
    const int colour = gantt_colour(gantt, named.user);
    gantt_place(gantt, &named, gs_resource_number(job->resource),
                named.reason ? GANTT_NOT_COMPLETED : colour);
}

/* Jobs that all hold the same PEs take the first lane that is free. Returns the number of lanes,
 * and leaves each slice's in its `top`. */
static guint assign_lanes(const GPtrArray *slices) {
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < slices->len; i++) {
        Slice *slice = slices->pdata[i];
        guint lane = 0;
        while (lane < ends->len && gs_time_before(slice->start, g_array_index(ends, double, lane)))
            lane++;
        g_array_set_size(ends, MAX(ends->len, lane + 1));
        g_array_index(ends, double, lane) = slice->stop;
        slice->top = lane;
        slice->bottom = lane + 1;
    }
    return ends->len;
}

/* Gives a resource's slices rows from `first_row` on, and returns how many it takes. */
static double assign_rows(const Band *band, const GPtrArray *slices, double first_row) {
    const double pes = band->pes.last + 1.0 - band->pes.first;
    const double lanes = band->is_shared ? MAX(assign_lanes(slices), 1) : pes;
    /* Jobs that take turns on all the PEs share none of them. */
    const double rows = band->is_filled && lanes == 1 ? pes : MIN(lanes, pes);
    const double height = rows / lanes, first = band->is_shared ? 0 : band->pes.first;
    for (guint i = 0; i < slices->len; i++) {
        Slice *slice = slices->pdata[i];
        slice->top = first_row + (slice->top - first) * height;
        slice->bottom = first_row + (slice->bottom - first) * height;
    }
    return rows;
}

static int compare_first_pes(const void *first, const void *second) {
    const int a = ((const Band *)first)->pes.first, b = ((const Band *)second)->pes.first;
    return (a > b) - (a < b);
}

/* They may have been named as their jobs ended. An idle one stays after the one before it. */
static void order_bands(const Gantt *gantt) {
    for (guint i = 1; i < gantt->bands->len; i++) {
        const int before = band_at(gantt, i - 1)->pes.first;
        if (!band_at(gantt, i)->is_sized)
            band_at(gantt, i)->pes = (GsPeRange){before, before};
    }
    g_array_sort(gantt->bands, compare_first_pes);
}

static void add_bands(const Gantt *gantt, GsFigure *figure) {
    g_autoptr(GPtrArray) by_resource =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < gantt->bands->len; i++)
        g_ptr_array_add(by_resource, g_ptr_array_new());
    double last_stop = 0, first_row = 0;
    for (guint i = 0; i < gantt->slices->len; i++) {
        last_stop = MAX(last_stop, slice_at(gantt, i)->stop);
        g_ptr_array_add(by_resource->pdata[slice_at(gantt, i)->resource], slice_at(gantt, i));
    }
    const double from = isinf(gantt->from) ? slice_at(gantt, 0)->start : gantt->from;
    double until = isinf(gantt->until) ? last_stop : gantt->until;
    until = gantt->cut > from ? MIN(until, gantt->cut) : until;
    order_bands(gantt);
    for (guint i = 0; i < gantt->bands->len; i++) {
        const Band *band = band_at(gantt, i);
        const double rows = assign_rows(band, by_resource->pdata[band->order], first_row);
        figure_add_extra(figure, (Mark){from, until, first_row, first_row + rows, band->name});
        first_row += rows;
    }
}

static void explain(const Gantt *gantt, GsFigure *figure) {
    bool has_lanes = false;
    for (guint i = 0; i < gantt->bands->len; i++)
        has_lanes |= band_at(gantt, i)->is_shared;
    figure_explain(figure, "When and where each job ran. A row is a PE%s.",
                   has_lanes ? "; where jobs share PEs in time, it is one of those jobs" : "");
    if (!gantt->grid)
        figure_explain(figure, "PEs beyond those that any job used are left out.");
    if (lacks_resources(gantt))
        figure_explain(figure, "The first %d of %d resources" PART_ENDING, MOST_RESOURCES,
                       gs_grid_resource_count(gantt->grid));
    if (!isinf(gantt->cut))
        figure_explain(figure, "Only the jobs that started first" PART_ENDING);
}

GsFigure *gantt_figure(Gantt *gantt) {
    keep_earliest(gantt);
    if (gantt->slices->len == 0)
        return NULL;
    GsFigure *figure =
        figure_new(&(GsFigureSpec){FIGURE_GANTT, GANTT_FIGURE, "Schedule", .x = GS_TIME_AXIS,
                                   .y = {.label = "PEs, by resource"}});
    add_bands(gantt, figure);
    explain(gantt, figure);
    for (int colour = 0; colour < COLOURS; colour++) {
        gs_figure_add_series(figure, colour < (int)gantt->colours->len
                                         ? gantt->colours->pdata[colour]
                                     : colour == GANTT_NOT_COMPLETED ? "not completed"
                                                                     : GANTT_OTHER_USERS);
        for (guint i = 0; i < gantt->slices->len; i++) {
            const Slice *slice = slice_at(gantt, i);
            if (slice->colour == colour)
                figure_add_mark(figure, (Mark){slice->start, slice->stop, slice->top, slice->bottom,
                                               slice->details});
        }
    }
    return figure;
}
