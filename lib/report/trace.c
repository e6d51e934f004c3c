/* A run's jobs.csv in Chrome's trace format. Each resource is a process. The format wants slices of
 * one thread not to overlap, so running jobs are dealt to lanes, and waits are asynchronous. */
#include "lib/base/csv.h"
#include "lib/report/job_rows.h"
#include "lib/report/json.h"
#include "lib/results/files.h"
#include "lib/results/folder.h"
#include "lib/results/summary_files.h"

#include <gridspan/report.h>

#define MICROSECONDS 1e6
/* Perfetto counts nanoseconds in 63 bits. */
#define LATEST_TIME 9e9

enum {
    BYTES_PER_WRITE = 1 << 16,
};

typedef struct {
    int64_t end;
    int thread;
} Lane;

typedef struct {
    int number;
    GTree *lanes; /* by their ends */
} Process;

typedef struct {
    DraftFile file;
    GString *events;
    GHashTable *processes; /* by name */
    int last_id;           /* of a process or a thread */
    int64_t row;
    const char *const *fields;
    bool is_too_late;
} Trace;

static int compare_lanes(const void *first, const void *second, void *data G_GNUC_UNUSED) {
    const Lane *a = first, *b = second;
    return a->end != b->end ? (a->end < b->end ? 1 : -1) : a->thread - b->thread;
}

static void free_process(void *data) {
    g_tree_unref(((Process *)data)->lanes);
    g_free(data);
}

static void append_text(GString *out, const char *key, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_auto_t *string = json_string(valid);
    append_json(g_string_append(out, key), string);
}

static void append_integer(GString *out, const char *key, int64_t number) {
    char digits[LONGEST_NUMBER];
    g_string_append_len(g_string_append(out, key), digits, put_integer(digits, number) - digits);
}

static void begin_event(Trace *trace, char phase, const Process *process, int thread) {
    g_string_append_c(g_string_append(trace->events, ",\n{\"ph\":\""), phase);
    append_integer(trace->events, "\",\"pid\":", process->number);
    append_integer(trace->events, ",\"tid\":", thread);
}

static void add_name(Trace *trace, const Process *process, int thread, const char *name) {
    begin_event(trace, 'M', process, thread);
    append_text(trace->events,
                ",\"name\":", thread == process->number ? "process_name" : "thread_name");
    append_text(trace->events, ",\"args\":{\"name\":", name);
    g_string_append(trace->events, "}}");
}

static Process *find_process(Trace *trace, const char *name) {
    Process *process = g_hash_table_lookup(trace->processes, name);
    if (process)
        return process;
    process = g_new(Process, 1);
    *process = (Process){++trace->last_id, g_tree_new_full(compare_lanes, NULL, g_free, NULL)};
    g_hash_table_insert(trace->processes, g_strdup(name), process);
    add_name(trace, process, process->number, name);
    return process;
}

/* The lane that became free last. That needs the fewest where jobs come in order of their ends. */
static int take_lane(Trace *trace, Process *process, int64_t start, int64_t end) {
    GTreeNode *node = g_tree_lower_bound(process->lanes, &(Lane){start, 0});
    Lane *lane = node ? g_tree_node_key(node) : g_new(Lane, 1);
    if (node) {
        g_tree_steal(process->lanes, lane);
    } else {
        lane->thread = ++trace->last_id;
        add_name(trace, process, lane->thread, "running");
    }
    lane->end = end;
    g_tree_insert(process->lanes, lane, NULL);
    return lane->thread;
}

static void add_wait_end(Trace *trace, char phase, const Process *process, int64_t time) {
    begin_event(trace, phase, process, process->number);
    append_integer(trace->events, ",\"cat\":\"wait\",\"name\":\"waiting\",\"ts\":", time);
    append_integer(trace->events, ",\"id\":", trace->row);
    append_text(trace->events, ",\"args\":{\"job\":", trace->fields[JOB_ID]);
    g_string_append(trace->events, "}}");
}

static void add_job(Trace *trace, const JobRow *job) {
    const double arrived = job->arrival, started = job->start, ended = started + job->duration;
    trace->fields = job->fields;
    trace->row++;
    trace->is_too_late |= ended > LATEST_TIME;
    if (!(0 <= arrived && arrived <= started && started <= ended) || trace->is_too_late)
        return;
    const int64_t arrival = llround(arrived * MICROSECONDS),
                  start = llround(started * MICROSECONDS);
    const int64_t end = llround(ended * MICROSECONDS);
    Process *process = find_process(trace, trace->fields[JOB_RESOURCE]);
    if (arrival < start) {
        add_wait_end(trace, 'b', process, arrival);
        add_wait_end(trace, 'e', process, start);
    }
    begin_event(trace, 'X', process, take_lane(trace, process, start, end));
    append_integer(trace->events, ",\"cat\":\"job\",\"ts\":", start);
    append_integer(trace->events, ",\"dur\":", end - start);
    append_text(trace->events, ",\"name\":", trace->fields[JOB_ID]);
    append_text(trace->events, ",\"args\":{\"user\":", trace->fields[JOB_USER]);
    append_text(trace->events, ",\"PEs\":", trace->fields[JOB_PES]);
    append_text(trace->events, ",\"state\":", trace->fields[JOB_STATE]);
    g_string_append(trace->events, "}}");
}

static bool take_job(const JobRow *job, void *data) {
    Trace *trace = data;
    add_job(trace, job);
    if (trace->events->len >= BYTES_PER_WRITE) {
        draft_file_write(&trace->file, trace->events);
        g_string_truncate(trace->events, 0);
    }
    return !trace->file.failure;
}

static bool convert(Trace *trace, const GsResults *results, const char *folder, int number,
                    GError **error) {
    if (!read_job_rows(results, folder, number, take_job, trace, error))
        return false;
    draft_file_write(&trace->file, g_string_append(trace->events, "\n]}\n"));
    g_autofree char *path = gs_run_path(folder, number, "jobs.csv");
    return !trace->is_too_late ||
           gs_input_error(error, "%s: a job ends after %g s, which is more than a trace can hold",
                          path, LATEST_TIME);
}

static bool write_draft(const GsResults *results, const char *folder, int number, const char *draft,
                        GError **error) {
    g_autofree char *name = g_strdup_printf("run-%d/" GS_TRACE_FILE, number);
    Trace trace = {0};
    if (!draft_file_open(&trace.file, draft, name, error))
        return false;
    /* The first event only lets every other begin with a comma. */
    trace.events = g_string_new("{\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"tid\":1,"
                                "\"name\":\"process_sort_index\",\"args\":{\"sort_index\":0}}");
    trace.processes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_process);
    const bool converted = convert(&trace, results, folder, number, error);
    g_hash_table_unref(trace.processes);
    g_string_free(trace.events, TRUE);
    return draft_file_close(&trace.file, converted ? error : NULL) && converted;
}

bool gs_write_trace(const GsResults *results, const char *folder, int number, GError **error) {
    if (!results->scenario)
        return gs_input_error(
            error, "%s: a comparison has no jobs to trace; name a folder that 'gridspan run' made",
            folder);
    g_autofree char *run = g_strdup_printf("run-%d", number);
    g_autofree char *draft = summary_files_begin(folder, run, error);
    const bool written = draft && write_draft(results, folder, number, draft, error) &&
                         summary_files_commit(folder, draft, NULL, error);
    if (draft)
        remove_tree(draft);
    return written;
}
