#include "lib/report/job_rows.h"

#include "lib/results/files.h"
#include "lib/results/loading.h"

#include <gridspan/sheet.h>

static const char *const headings[JOB_FIELDS + 1] = {
    [JOB_ID] = "job_id",
    [JOB_USER] = "workload_name",
    [JOB_ARRIVAL] = "submission_time",
    [JOB_PE_COUNT] = "requested_number_of_resources",
    [JOB_STATE] = "final_state",
    [JOB_START] = "starting_time",
    [JOB_DURATION] = "execution_time",
    [JOB_PES] = "allocated_resources",
    [JOB_REASON] = "metadata",
    [JOB_RESOURCE] = "resource",
    [JOB_SUBMITTER] = "user",
};

static bool bind_columns(const GsSheet *sheet, int *columns, GError **error) {
    if (!gs_sheet_bind(sheet, headings, columns, error))
        return false;
    for (JobField field = 0; field < JOB_SUBMITTER; field++)
        if (columns[field] < 0)
            return gs_lines_error(
                sheet->lines, error,
                "cannot read the column '%s'; the file should be as the run left it",
                headings[field]);
    return true;
}

static double number_in(const char *text) {
    double number;
    return gs_scan_number(text, '.', &number) ? number : NAN;
}

static bool read_rows(GsLines *lines, JobRowFunc take, void *data, GError **error) {
    g_auto(GsSheet) sheet = {0};
    int columns[JOB_FIELDS];
    if (!gs_sheet_open(&sheet, lines, headings, "job_id,workload_name", error) ||
        !bind_columns(&sheet, columns, error))
        return false;
    GError *problem = NULL;
    for (bool goes_on = true; goes_on && gs_sheet_next(&sheet, &problem);) {
        JobRow row;
        for (JobField field = 0; field < JOB_FIELDS; field++)
            row.fields[field] = columns[field] < 0 ? "" : sheet.cells[columns[field]];
        row.arrival = number_in(row.fields[JOB_ARRIVAL]);
        row.start = number_in(row.fields[JOB_START]);
        row.duration = number_in(row.fields[JOB_DURATION]);
        goes_on = take(&row, data);
    }
    if (problem)
        g_propagate_error(error, problem);
    return !problem;
}

bool read_job_rows(const GsResults *results, const char *folder, int number, JobRowFunc take,
                   void *data, GError **error) {
    g_autofree char *path = gs_run_path(folder, number, "jobs.csv");
    g_autofree char *run_folder = gs_run_path(folder, number, NULL);
    if (file_type(run_folder) != 0 && !check_run_file(folder, number, results, "jobs.csv", error))
        return false;
    g_autoptr(GError) absence = NULL;
    g_autoptr(GsLines) lines = gs_lines_open(path, &absence);
    if (!lines)
        return gs_input_error(error, "%s; name a run that runs.csv lists", absence->message);
    return read_rows(lines, take, data, error);
}
