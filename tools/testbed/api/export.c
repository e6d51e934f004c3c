/* The history as a scenario for `gridspan run`, with a job list or a matrix beside it. */
#include "tools/testbed/api/past_grid.h"

#include <gridspan/etc.h>
#include <gridspan/limits.h>
#include <gridspan/table.h>
#include <gridspan/text.h>

enum {
    MOST_EXPORTED = 100000,
};

static bool all_have_rows(const Selection *selection, const Request *request) {
    g_autoptr(json_t) others =
        selection_query(selection, request, "SELECT id FROM chosen WHERE times IS NULL LIMIT 1");
    return json_array_size(others) == 0;
}

bool selection_is_matrix(const Selection *selection, const Request *request) {
    if (!selection->is_submission)
        return false;
    g_autoptr(json_t) others = selection_query(
        selection, request,
        "SELECT id FROM chosen WHERE times IS NULL OR pes > 1 OR deadline IS NOT NULL LIMIT 1");
    return json_array_size(others) == 0;
}

/* Of the export's files, without their endings. */
static const char *export_name(const Request *request) {
    const char *name = http_query(request->exchange, "name");
    return *name ? name : "history";
}

static bool select_completed(Selection *selection, const Request *request, GError **error) {
    if (!check_name("an export's name", export_name(request), error) ||
        !selection_read(selection, request, MOST_EXPORTED, error))
        return false;
    selection->state = "completed";
    g_autoptr(json_t) any = selection_query(selection, request, "SELECT id FROM chosen LIMIT 1");
    return json_array_size(any) > 0 ||
           refuse(error, HTTP_NOT_FOUND, "no job has completed yet, so there is nothing to export");
}

static json_t *attach(const Request *request, const char *ending, const char *type,
                      const char *content) {
    g_autofree char *disposition =
        g_strdup_printf("attachment; filename=\"%s.%s\"", export_name(request), ending);
    http_set_header(request->exchange, "Content-Disposition", disposition);
    http_reply(request->exchange, type, content, strlen(content));
    return json_null();
}

json_t *export_scenario(Request *request, GError **error) {
    Selection selection;
    if (!select_completed(&selection, request, error))
        return NULL;
    const bool is_matrix = selection_is_matrix(&selection, request);
    const bool has_tags = !all_have_rows(&selection, request);
    g_auto(PastGrid) grid = past_grid_read(&selection, request);
    if (has_tags && grid.tag_count > GS_MAX_TAGS)
        return refuse(
            error, HTTP_CONFLICT,
            "these jobs need %zu tags to say where each could run, and a scenario may have %d; "
            "export one submission",
            grid.tag_count, GS_MAX_TAGS);
    g_autoptr(json_t) latest =
        selection_query(&selection, request,
                        "SELECT scheduler, batch_interval FROM chosen ORDER BY id DESC LIMIT 1");
    const json_t *job = json_array_get(latest, 0);
    g_autoptr(GString) xml = g_string_new(NULL);
    gs_append_markup(xml, "<scenario name=\"%s\">\n", export_name(request));
    FOR_EACH_MEMBER (name, target, grid.targets) {
        gs_append_markup(xml, "  <resource name=\"%s\" price=\"%.15g\"", name,
                         number_of(target, "price"));
        g_autofree char *tags = join_names(json_object_get(target, "tags"), " ");
        if (has_tags)
            gs_append_markup(xml, " tags=\"%s\"", tags);
        gs_append_markup(xml, ">\n    <machine pes=\"%lld\" mips=\"%.15g\"/>\n  </resource>\n",
                         integer_of(target, "pes"), number_of(target, "mips"));
    }
    gs_append_markup(xml, "  <user name=\"history\">\n    <%s file=\"%s.%s\"/>\n  </user>\n",
                     is_matrix ? "etc" : "trace", export_name(request), is_matrix ? "etc" : "csv");
    gs_append_markup(xml, "  <broker type=\"central\" scheduler=\"%s\"", text_of(job, "scheduler"));
    if (!selection.is_submission && has_member(job, "batch_interval"))
        gs_append_markup(xml, " interval=\"%.15g\"", number_of(job, "batch_interval"));
    g_string_append(xml, "/>\n</scenario>\n");
    return attach(request, "xml", "application/xml", xml->str);
}

static double time_on(const json_t *job, const json_t *usable, const char *target) {
    return has_member(usable, target) ? number_of(json_object_get(job, "times"), target) : INFINITY;
}

static void add_columns(GsTable *table, const PastGrid *grid, bool has_rows) {
    g_auto(GStrv) names = g_strsplit(has_rows ? "id,arrival,pes,deadline"
                                              : "id,arrival,length,estimate,pes,deadline,tags",
                                     ",", -1);
    for (char **name = names; *name; name++)
        gs_table_add_column(table, *name);
    FOR_EACH_MEMBER (name, target, has_rows ? grid->targets : NULL) {
        g_autofree char *column = g_strconcat("time:", name, NULL);
        gs_table_add_column(table, column);
    }
}

/* Without its ETC row, a job's length is its measured time at its resource's rating. */
static void add_job(GsTable *table, const PastGrid *grid, const json_t *job, bool has_row) {
    gs_table_add_number(table, number_of(job, "id"));
    gs_table_add_number(table, number_of(job, "arrival"));
    if (!has_row) {
        const double mips = past_grid_mips(grid, job);
        gs_table_add_number(table, round(1e6 * number_of(job, "measured") * mips) / 1e6);
        gs_table_add_number(table, round(1e6 * number_of(job, "predicted") * mips) / 1e6);
    }
    gs_table_add_number(table, number_of(job, "pes"));
    gs_table_add_number(table, has_member(job, "deadline") ? number_of(job, "deadline") : NAN);
    if (!has_row) {
        gs_table_add_text(table, past_grid_tag(grid, job));
        return;
    }
    const json_t *usable = past_grid_usable(grid, job);
    FOR_EACH_MEMBER (name, target, grid->targets) {
        const double time = time_on(job, usable, name);
        gs_table_add_number(table, isinf(time) ? NAN : time);
    }
}

json_t *export_job_list(Request *request, GError **error) {
    Selection selection;
    if (!select_completed(&selection, request, error))
        return NULL;
    const bool has_rows = all_have_rows(&selection, request);
    g_auto(PastGrid) grid = past_grid_read(&selection, request);
    g_autoptr(json_t) jobs = selection_query(
        &selection, request,
        "SELECT id, round(submitted - origin, 6) AS arrival, pes, "
        "round(deadline - origin, 6) AS deadline, finished - started AS measured, predicted, "
        "times, choice, application, resource "
        "FROM chosen, (SELECT min(submitted) AS origin FROM chosen) ORDER BY id");
    request_step_out(request);
    g_autoptr(GsTable) table = gs_table_new(0);
    add_columns(table, &grid, has_rows);
    FOR_EACH (job, jobs)
        add_job(table, &grid, job, has_rows);
    g_autoptr(GString) text = g_string_new(NULL);
    gs_table_write(table, GS_FORMAT_CSV, text);
    request_step_in(request);
    return attach(request, "csv", "text/csv", text->str);
}

json_t *export_matrix(Request *request, GError **error) {
    Selection selection;
    if (!select_completed(&selection, request, error))
        return NULL;
    if (!selection_is_matrix(&selection, request))
        return refuse(
            error, HTTP_NOT_FOUND,
            "only a submission of single-PE jobs with ETC rows and no deadlines has a matrix");
    g_auto(PastGrid) grid = past_grid_read(&selection, request);
    g_autoptr(json_t) jobs = selection_query(
        &selection, request, "SELECT times, choice, application FROM chosen ORDER BY id");
    g_autoptr(GsEtc) matrix =
        gs_etc_new((int)json_array_size(jobs), (int)json_object_size(grid.targets), error);
    if (!matrix)
        return NULL;
    double *time = matrix->times;
    FOR_EACH (job, jobs) {
        const json_t *usable = past_grid_usable(&grid, job);
        FOR_EACH_MEMBER (name, target, grid.targets)
            *time++ = time_on(job, usable, name);
    }
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    const bool written = stream && gs_etc_write(matrix, stream, error);
    return stream && fclose(stream) == 0 && written ? attach(request, "etc", "text/plain", text)
                                                    : NULL;
}
