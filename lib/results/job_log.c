#include "lib/results/job_log.h"

#include "lib/base/csv.h"

enum {
    BYTES_PER_WRITE = 1 << 16,
    NUMBERS_IN_A_ROW = 12,
};

static const char heading[] =
    "job_id,workload_name,profile,submission_time,requested_number_of_resources,requested_time,"
    "success,final_state,starting_time,execution_time,finish_time,waiting_time,turnaround_time,"
    "stretch,allocated_resources,consumed_energy,metadata,resource,deadline,cost,"
    "output_arrival_time,user,group,recorded_wait,gpus\n";

/* Batsim's states that begin with COMPLETED are for jobs that ran. It has none for a job that the
 * end of the run finds. */
static const char *outcome_cells(const GsJobRecord *job) {
    static const char *const failures[] = {[GS_FAILURE_ABORTED] = "0,COMPLETED_KILLED,",
                                           [GS_FAILURE_KILLED] = "0,COMPLETED_WALLTIME_REACHED,",
                                           [GS_FAILURE_INTERRUPTED] = "0,COMPLETED_FAILED,"};
    switch (job->state) {
    case GS_JOB_COMPLETED:
        return "1,COMPLETED_SUCCESSFULLY,";
    case GS_JOB_FAILED:
        return isnan(job->start) ? "0,REJECTED," : failures[job->failure];
    case GS_JOB_REJECTED:
        return "0,REJECTED,";
    default:
        return "0,UNFINISHED,";
    }
}

static char *put_cell(char *text, double number) {
    text = put_number(text, number);
    *text++ = ',';
    return text;
}

/* The last of a row's instants, or of its durations. The next is often the same: a job starts as it
 * arrives, or has no output to wait for. */
typedef struct {
    double number;
    size_t length;
    char text[LONGEST_NUMBER + 1];
} LastCell;

static char *put_next_cell(char *text, LastCell *last, double number) {
    if (number != last->number) {
        last->number = number;
        last->length = put_cell(last->text, number) - last->text;
    }
    memcpy(text, last->text, sizeof last->text);
    return text + last->length;
}

static void append_times(GString *rows, const GsJobRecord *job, LastCell *instant) {
    char cells[NUMBERS_IN_A_ROW * LONGEST_NUMBER];
    LastCell duration = {.number = NAN};
    const double finish = isnan(job->start) ? NAN : job->stop;
    const double execution = finish - job->start, turnaround = finish - job->arrival;
    char *end = put_next_cell(stpcpy(cells, ",,"), instant, job->arrival);
    end = put_cell(end, job->pes);
    end = put_next_cell(end, &duration, isnan(job->estimate) ? -1 : job->estimate);
    end = stpcpy(end, outcome_cells(job));
    end = put_next_cell(end, instant, job->start);
    end = put_next_cell(end, &duration, execution);
    end = put_next_cell(end, instant, finish);
    end = put_cell(end, job->start - job->arrival);
    end = put_next_cell(end, &duration, turnaround);
    end = put_cell(end, execution > 0 ? turnaround / execution : NAN);
    g_string_append_len(rows, cells, end - cells);
}

static void append_ranges(GString *rows, const GsJobRecord *job) {
    for (int i = 0; i < job->range_count; i++) {
        char text[2 * LONGEST_NUMBER];
        char *end = put_integer(stpcpy(text, i > 0 ? " " : ""), job->ranges[i].first);
        if (job->ranges[i].last > job->ranges[i].first)
            end = put_integer(stpcpy(end, "-"), job->ranges[i].last);
        g_string_append_len(rows, text, end - text);
    }
}

static void append_energy(GString *rows, const GsJobRecord *job) {
    char text[2 * LONGEST_NUMBER];
    const char *end = put_cell(stpcpy(text, ","), isnan(job->energy) ? -1 : job->energy);
    g_string_append_len(rows, text, end - text);
}

/* Ids from different files may be equal, so such jobs go under "USER#N". */
static void append_workload(GString *rows, const GsJobRecord *job) {
    g_autofree char *numbered =
        job->workload > 0 ? g_strdup_printf("%s#%d", job->user, job->workload) : NULL;
    append_csv_text(rows, numbered ? numbered : job->user);
}

static void append_origin(GString *rows, const GsJobRecord *job) {
    if (job->submitter)
        append_csv_text(rows, job->submitter);
    g_string_append_c(rows, ',');
    if (job->group)
        append_csv_text(rows, job->group);
    g_string_append_c(rows, ',');
    if (!isnan(job->recorded_wait))
        append_number(rows, job->recorded_wait);
}

static void add_row(const GsJobRecord *job, void *data) {
    JobLog *log = data;
    GString *rows = log->rows;
    char text[4 * LONGEST_NUMBER];
    if (job->state == GS_JOB_AT_BROKER)
        return;
    if (job->name)
        append_csv_text(rows, job->name);
    else
        g_string_append_len(rows, text, put_integer(text, job->id) - text);
    append_workload(g_string_append_c(rows, ','), job);
    LastCell instant = {.number = NAN};
    append_times(rows, job, &instant);
    append_ranges(rows, job);
    append_energy(rows, job);
    if (job->reason)
        append_csv_text(rows, job->reason);
    g_string_append_c(rows, ',');
    if (job->resource)
        append_csv_text(rows, gs_resource_describe(job->resource)->name);
    char *end = put_cell(stpcpy(text, ","), isinf(job->deadline) ? NAN : job->deadline);
    end = put_cell(end, job->cost);
    end = put_next_cell(end, &instant, job->state == GS_JOB_COMPLETED ? job->finish : NAN);
    g_string_append_len(rows, text, end - text);
    append_origin(rows, job);
    g_string_append_c(rows, ',');
    if (job->gpus > 0)
        append_number(rows, job->gpus);
    else
        g_string_append_c(rows, '0');
    g_string_append_c(rows, '\n');
    if (rows->len < BYTES_PER_WRITE)
        return;
    draft_file_write(&log->file, rows);
    g_string_truncate(rows, 0);
    if (log->file.failure)
        gs_grid_fail(log->grid, g_error_new(GS_ERROR, GS_ERROR_RUN, "%s: cannot write: %s",
                                            log->file.path, g_strerror(log->file.failure)));
}

bool job_log_open(JobLog *log, GsGrid *grid, const char *draft, GError **error) {
    if (!draft_file_open(&log->file, draft, "jobs.csv", error))
        return false;
    log->grid = grid;
    log->rows = g_string_new(heading);
    gs_grid_observe(grid, add_row, log);
    return true;
}

bool job_log_close(JobLog *log, GError **error) {
    g_autoptr(GString) rows = log->rows;
    draft_file_write(&log->file, rows);
    return draft_file_close(&log->file, error);
}
