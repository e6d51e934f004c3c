/* The Gantt chart of any part of a finished run, from its jobs.csv. */
#include "lib/report/gantt.h"
#include "lib/report/job_rows.h"

#include <gridspan/text.h>

/* Around a job, as a share of the time from its arrival to its end. */
#define JOB_MARGIN 0.25
#define LEAST_MARGIN 1.0
#define OTHER_JOBS "other jobs"

enum {
    MOST_SLICES = 300000,
};

typedef struct {
    const char *wanted;
    GPtrArray *found; /* each as USER/ID, up to two */
    double arrival, start, stop;
    const char *resource;
    GStringChunk *texts;
} Search;

typedef struct {
    Gantt *gantt;
    const char *marked;
    char *marked_colour;
    GHashTable *resources; /* their numbers plus one, by name */
    GArray *ranges;
    double last_stop;
    const char *only; /* the one resource to draw; NULL for all */
} Reading;

static bool is_named(const JobRow *row, const char *name) {
    const char *user = row->fields[JOB_USER], *id = row->fields[JOB_ID];
    const size_t length = strlen(user);
    return strcmp(name, id) == 0 || (strncmp(name, user, length) == 0 && name[length] == '/' &&
                                     strcmp(name + length + 1, id) == 0);
}

/* Where one user's file repeats an id, the job that ended first stands for it. */
static bool look_at(const JobRow *row, void *data) {
    Search *search = data;
    if (!is_named(row, search->wanted))
        return true;
    g_autofree char *name = g_strconcat(row->fields[JOB_USER], "/", row->fields[JOB_ID], NULL);
    if (search->found->len == 0) {
        search->arrival = row->arrival;
        search->start = row->start;
        search->stop = row->start + row->duration;
        search->resource = g_string_chunk_insert(search->texts, row->fields[JOB_RESOURCE]);
    }
    if (search->found->len == 0 || strcmp(name, search->found->pdata[0]) != 0)
        g_ptr_array_add(search->found, g_steal_pointer(&name));
    return search->found->len < 2;
}

static bool find_job(const GsResults *results, const char *folder, int number, Search *search,
                     GError **error) {
    g_autoptr(GPtrArray) found = search->found = g_ptr_array_new_with_free_func(g_free);
    if (!read_job_rows(results, folder, number, look_at, search, error))
        return false;
    if (found->len == 0)
        return gs_input_error(error, "run %d has no job '%s'; give a job_id of its jobs.csv",
                              number, search->wanted);
    if (found->len > 1)
        return gs_input_error(error, "run %d has several jobs '%s'; name one, such as %s or %s",
                              number, search->wanted, (char *)found->pdata[0],
                              (char *)found->pdata[1]);
    return !isnan(search->start) ||
           gs_input_error(error,
                          "job '%s' of run %d never started, so the schedule lacks it; it arrived "
                          "at %.10g s",
                          search->wanted, number, search->arrival);
}

/* Such as "1-2 5". */
static void read_ranges(const char *text, GArray *ranges) {
    g_array_set_size(ranges, 0);
    for (char *end = (char *)text; g_ascii_isdigit(*end); end += *end == ' ') {
        const guint64 first = g_ascii_strtoull(end, &end, 10);
        const guint64 last = *end == '-' ? g_ascii_strtoull(end + 1, &end, 10) : first;
        if (first <= last && last < G_MAXINT)
            g_array_append_vals(ranges, &(GsPeRange){(int)first, (int)last}, 1);
    }
}

static int resource_number(Reading *reading, const char *name) {
    int next = GPOINTER_TO_INT(g_hash_table_lookup(reading->resources, name));
    if (next == 0) {
        next = gantt_add_resource(reading->gantt, name) + 1;
        g_hash_table_insert(reading->resources, g_strdup(name), GINT_TO_POINTER(next));
    }
    return next - 1;
}

static int colour_of(const Reading *reading, const JobRow *row, bool is_completed) {
    if (reading->marked && is_named(row, reading->marked))
        return gantt_colour(reading->gantt, reading->marked_colour);
    if (!is_completed)
        return GANTT_NOT_COMPLETED;
    if (reading->marked)
        return gantt_colour(reading->gantt, OTHER_JOBS);
    /* The jobs of a user with several workloads go under USER#N. */
    const char *user = row->fields[JOB_USER], *mark = strrchr(user, '#');
    g_autofree char *bare =
        mark && g_ascii_isdigit(mark[1]) ? g_strndup(user, (size_t)(mark - user)) : NULL;
    return gantt_colour(reading->gantt, bare ? bare : user);
}

static bool place(const JobRow *row, void *data) {
    Reading *reading = data;
    const char *const *fields = row->fields;
    if (reading->only && strcmp(fields[JOB_RESOURCE], reading->only) != 0)
        return true;
    read_ranges(fields[JOB_PES], reading->ranges);
    if (reading->ranges->len == 0 || !is_drawable(row->start + row->duration))
        return true;
    const bool is_completed = strcmp(fields[JOB_STATE], "COMPLETED_SUCCESSFULLY") == 0;
    const GsJobRecord job = {
        .name = fields[JOB_ID],
        .user = fields[JOB_USER],
        .submitter = *fields[JOB_SUBMITTER] ? fields[JOB_SUBMITTER] : NULL,
        .reason = is_completed          ? NULL
                  : *fields[JOB_REASON] ? fields[JOB_REASON]
                                        : "not completed",
        .pes = (int)MIN(g_ascii_strtoull(fields[JOB_PE_COUNT], NULL, 10), G_MAXINT),
        .arrival = row->arrival,
        .start = row->start,
        .stop = row->start + row->duration,
        .ranges = (const GsPeRange *)reading->ranges->data,
        .range_count = (int)reading->ranges->len};
    reading->last_stop = MAX(reading->last_stop, job.stop);
    gantt_place(reading->gantt, &job, resource_number(reading, fields[JOB_RESOURCE]),
                colour_of(reading, row, is_completed));
    return true;
}

/* So that the two charts of a run have the same colours and resources. */
static void follow(Reading *reading, const GsFigure *saved) {
    FOR_EACH_MARK (band, saved->extras)
        if (!reading->only)
            resource_number(reading, band->text ? band->text : "");
    for (guint i = 0; !reading->marked && i < saved->series->len; i++) {
        const char *name = figure_series(saved, i)->name;
        if (!name || strcmp(name, GANTT_OTHER_USERS) == 0)
            break;
        gantt_colour(reading->gantt, name);
    }
}

GsFigure *gantt_of_jobs(const GsResults *results, const char *folder, int number,
                        GanttChoice choice, const GsFigure *saved, GError **error) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(64);
    Search job = {.wanted = choice.job, .texts = texts};
    if (choice.job && !find_job(results, folder, number, &job, error))
        return NULL;
    /* Among all the resources of a large grid, one job would be too thin to see. */
    const bool is_around_job = choice.job && choice.until == 0;
    if (is_around_job) {
        const double margin = MAX(JOB_MARGIN * (job.stop - job.arrival), LEAST_MARGIN);
        choice = (GanttChoice){MAX(job.arrival - margin, 0), job.stop + margin, choice.job};
    }
    g_autoptr(Gantt) gantt = gantt_new(NULL, MOST_SLICES);
    if (choice.until > 0)
        gantt_set_window(gantt, choice.from, choice.until);
    g_autofree char *marked_colour = g_strconcat("job ", choice.job, NULL);
    g_autoptr(GHashTable) resources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(GsPeRange));
    Reading reading = {gantt,     choice.job, marked_colour,
                       resources, ranges,     .only = is_around_job ? job.resource : NULL};
    if (choice.job) {
        gantt_colour(gantt, OTHER_JOBS);
        gantt_colour(gantt, marked_colour);
    }
    if (saved)
        follow(&reading, saved);
    if (!read_job_rows(results, folder, number, place, &reading, error))
        return NULL;
    GsFigure *figure = gantt_figure(gantt);
    if (!figure) {
        gs_input_error(error, "no job of run %d runs at that time; the last ends at %.10g s",
                       number, reading.last_stop);
        return NULL;
    }
    if (choice.job)
        figure_explain(figure, "Job %s arrived at %.10g s, and ran on %s from %.10g s to %.10g s.",
                       choice.job, job.arrival, job.resource, job.start, job.stop);
    figure_explain(figure, "A job that was interrupted has only its last try here.");
    return figure;
}
