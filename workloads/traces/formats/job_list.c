/* CSV job lists. */
#include "workloads/extras.h"
#include "workloads/traces/formats/readers.h"
#include "workloads/traces/graph/graph.h"

#include <gridspan/sheet.h>

typedef enum {
    ID,
    ARRIVAL,
    LENGTH,
    PES,
    ESTIMATE,
    DEADLINE,
    INPUT,
    OUTPUT,
    PRIORITY,
    MEMORY,
    BUDGET,
    GPUS,
    NODES,
    EXCLUSIVE,
    RECORDED_WAIT,
    /* From here on, and the id, they are text. */
    TAGS,
    USER,
    GROUP,
    PARTITION,
    GPU_MODELS,
    PARENTS,
    FIELDS,
} Field;

enum {
    MAX_TIME_COLUMNS = 10000,
};

static const char *const names[FIELDS + 1] = {
    "id",        "arrival",    "length",        "pes",    "estimate", "deadline",
    "input",     "output",     "priority",      "memory", "budget",   "gpus",
    "nodes",     "exclusive",  "recorded_wait", "tags",   "user",     "group",
    "partition", "gpu_models", "parents"};

static const GsRange ranges[FIELDS] = {
    [ARRIVAL] = {GS_UNIT_SECONDS},
    [LENGTH] = {GS_UNIT_MI},
    [PES] = {GS_UNIT_COUNT, 1, GS_MAX_PES},
    [ESTIMATE] = {GS_UNIT_MI},
    [DEADLINE] = {GS_UNIT_SECONDS},
    [INPUT] = {GS_UNIT_BYTES},
    [OUTPUT] = {GS_UNIT_BYTES},
    [PRIORITY] = {GS_UNIT_COUNT, INT16_MIN, INT16_MAX},
    [MEMORY] = {GS_UNIT_BYTES},
    [NODES] = {GS_UNIT_COUNT, 0, GS_MAX_PES},
    [EXCLUSIVE] = {GS_UNIT_COUNT, 0, 1},
    [RECORDED_WAIT] = {GS_UNIT_SECONDS},
};

typedef struct {
    Input *input;
    GsSheet *sheet;
    int column[FIELDS];    /* -1 for none */
    Field numeric[FIELDS]; /* those that the file has */
    int numeric_count;
    double values[FIELDS]; /* of the latest row */
    double total_length;
    double *total_times; /* by target */
    Graph *graph;        /* NULL without a column of parents */
    char **suspects;     /* by column: the names of unknown ones, in a list with no arrivals */
    int64_t short_rows;
    GArray *time_columns; /* that of each of the log's targets */
} JobList;

static const double defaults[FIELDS] = {
    [PES] = 1, [ESTIMATE] = NAN, [DEADLINE] = INFINITY, [RECORDED_WAIT] = NAN};

#define TIME_PREFIX "time:"

/* The names by which a line is known to be the header; NULL if it is none. A batch needs only its
 * lengths, or its times and one more column. */
static const char *const *names_in_header(const char *line) {
    static const char *const alone[][2] = {{"length"}, {"id"}, {"arrival"}};
    if (gs_sheet_separator(line, names))
        return names;
    for (size_t i = 0; i < (strcasestr(line, TIME_PREFIX) ? G_N_ELEMENTS(alone) : 1); i++)
        if (gs_sheet_separator(line, alone[i]))
            return alone[i];
    return NULL;
}

bool is_job_list_header(const char *line) {
    return names_in_header(line);
}

/* Under any but the first, a graph's edges must not be dropped in silence. */
static const char *const edge_headings[] = {"parents",      "parent",     "predecessors", "preds",
                                            "dependencies", "depends_on", "deps",         NULL};

bool is_graph_header(const char *line) {
    for (const char *const *heading = edge_headings; *heading; heading++)
        if (gs_sheet_separator(line, (const char *const[]){*heading, NULL}))
            return true;
    return false;
}

static bool open_sheet(GsSheet *sheet, GsLines *lines, GError **error) {
    char *line = NULL;
    while ((line = gs_lines_next(lines, NULL, error)) && !is_job_list_header(line))
        continue;
    const char *const *known = line ? names_in_header(line) : names;
    if (line)
        gs_lines_unread(lines, line);
    return !*error && gs_sheet_open(sheet, lines, known, "id,arrival,length", error);
}

/* Takes the name from each column that the user has set aside. */
static void blank_ignored(const GsSheet *sheet, const char *list) {
    g_auto(GStrv) ignored = gs_split_list(list ? list : "", ',');
    for (int i = 0; i < sheet->width; i++)
        if (gs_find_name((const char *const *)ignored, sheet->cells[i]) >= 0)
            sheet->cells[i] = "";
}

static bool check_unknown_column(const JobList *list, int column, GError **error) {
    const char *name = list->sheet->cells[column];
    const bool holds_edges = list->column[ARRIVAL] < 0 && list->column[PARENTS] < 0 &&
                             gs_find_name(edge_headings, name) >= 0;
    const char *meant =
        holds_edges ? names[PARENTS] : gs_sheet_meant_name(name, names, list->column);
    if (meant)
        return gs_lines_error(
            list->input->lines, error,
            "unknown column '%.80s'; did you mean '%s'? If not, set ignore=\"%.80s\"", name, meant,
            name);
    gs_cases_add(list->input->log->unused, name);
    if (list->column[ARRIVAL] < 0)
        list->suspects[column] = g_strdup(name);
    return true;
}

static bool add_time_column(const JobList *list, int column, GError **error) {
    GPtrArray *targets = list->input->log->targets;
    g_autofree char *name = g_strstrip(g_strdup(list->sheet->cells[column] + strlen(TIME_PREFIX)));
    if (!*name || g_ptr_array_find_with_equal_func(targets, name, g_str_equal, NULL))
        return gs_lines_error(list->input->lines, error,
                              "the column '%.80s' needs a machine's name that no other has",
                              list->sheet->cells[column]);
    if (targets->len == MAX_TIME_COLUMNS)
        return gs_lines_error(list->input->lines, error,
                              "there are more than the limit of %d columns of times",
                              MAX_TIME_COLUMNS);
    g_ptr_array_add(targets, g_steal_pointer(&name));
    g_array_append_val(list->time_columns, column);
    return true;
}

static bool bind_columns(JobList *list, GError **error) {
    const GsSheet *sheet = list->sheet;
    blank_ignored(sheet, list->input->options->ignored);
    if (!gs_sheet_bind(sheet, names, list->column, error))
        return false;
    for (int i = 0; i < sheet->width; i++) {
        const int field = gs_find_name(names, sheet->cells[i]);
        const bool is_time =
            g_ascii_strncasecmp(sheet->cells[i], TIME_PREFIX, strlen(TIME_PREFIX)) == 0;
        if (field < 0 && *sheet->cells[i] &&
            !(is_time ? add_time_column : check_unknown_column)(list, i, error))
            return false;
        if (field > ID && field < TAGS)
            list->numeric[list->numeric_count++] = field;
    }
    if (list->time_columns->len > 0 && list->column[ESTIMATE] >= 0)
        gs_cases_add(list->input->log->unused, names[ESTIMATE]);
    if (list->time_columns->len == 0 && list->column[LENGTH] < 0)
        return gs_lines_error(sheet->lines, error,
                              "a column named 'length' is needed, or one such as 'time:NAME'");
    return list->column[PARENTS] < 0 || list->column[ID] >= 0 ||
           gs_lines_error(sheet->lines, error, "a column named 'id' is needed");
}

/* Without arrivals all jobs come at time 0, unless an unknown column might hold them. A graph
 * seldom has any, so there it must also begin with a number. */
static bool check_is_batch(const JobList *list, bool at_header, GError **error) {
    for (int i = 0; i < list->sheet->width; i++)
        if (list->suspects[i] && (at_header || g_ascii_isdigit(*list->sheet->cells[i])))
            return gs_lines_error(list->input->lines, error,
                                  "no column is named 'arrival'; if '%.80s' holds the arrivals, "
                                  "rename it. For a batch at time 0, set ignore=\"%.80s\"",
                                  list->suspects[i], list->suspects[i]);
    return true;
}

/* A cell is missing, and the row does not show which. People do leave out empty text. */
static bool check_short_row(JobList *list, GError **error) {
    const GsSheet *sheet = list->sheet;
    for (Field field = 0; field < TAGS; field++)
        if (list->column[field] >= sheet->written)
            return gs_lines_error(sheet->lines, error,
                                  "the row has %d of %d cells, and so no %s; give every cell, if "
                                  "only an empty one",
                                  sheet->written, sheet->width, names[field]);
    const GArray *times = list->time_columns;
    if (times->len > 0 && g_array_index(times, int, times->len - 1) >= sheet->written)
        return gs_lines_error(sheet->lines, error,
                              "the row has %d of %d cells, and so lacks a time; give every cell, "
                              "if only an empty one",
                              sheet->written, sheet->width);
    list->short_rows++;
    return true;
}

static char *cell_of(const JobList *list, Field field) {
    return list->column[field] < 0 ? "" : list->sheet->cells[list->column[field]];
}

static inline bool is_in_range(const GsRange *range, double value) {
    return value >= range->min && (range->max == 0 || value <= range->max) &&
           (range->unit != GS_UNIT_COUNT || (value < 0x1p53 && value == (double)(int64_t)value));
}

static bool read_quantity(GsSheet *sheet, char *cell, const GsRange *range, double *value,
                          GError **error) {
    /* No cell holds a carriage return, so that mark lets only whole numbers through. */
    const char *end =
        gs_scan_number(cell, sheet->mark_is_known ? sheet->decimal_mark : '\r', value);
    if (G_LIKELY(end && *end == '\0' && is_in_range(range, *value)))
        return true;
    return gs_sheet_use_point(sheet, cell, error) && gs_quantity_parse(cell, range, value, error);
}

static void spell_as_digit(char *cell) {
    static const char *const answers[] = {"no", "yes", "false", "true", NULL};
    const int answer = gs_find_name(answers, cell);
    if (answer >= 0)
        g_stpcpy(cell, answer % 2 ? "1" : "0");
}

static bool read_values(JobList *list, GError **error) {
    const Input *input = list->input;
    for (int i = 0; i < list->numeric_count; i++) {
        const Field field = list->numeric[i];
        char *cell = cell_of(list, field);
        if (*cell == '\0' &&
            (field == ARRIVAL || (field == LENGTH && list->time_columns->len == 0)))
            return gs_lines_error(input->lines, error, "the job has no %s; give it one",
                                  names[field]);
        list->values[field] = defaults[field];
        if (field == EXCLUSIVE)
            spell_as_digit(cell);
        if (*cell &&
            !read_quantity(list->sheet, cell, &ranges[field], &list->values[field], error)) {
            g_prefix_error(error, "%s: ", names[field]);
            return gs_locate_error(error, input->path, gs_lines_number(input->lines));
        }
    }
    const double gpus = list->values[GPUS];
    return gpus < 1 || gpus == floor(gpus) ||
           gs_lines_error(input->lines, error,
                          "gpus: %g is neither a whole number nor a share of one GPU", gpus);
}

/* Adds a row to the log's, if there are columns of times. */
static bool read_times(const JobList *list, GError **error) {
    const Input *input = list->input;
    if (list->time_columns->len == 0)
        return true;
    double *row = g_new(double, list->time_columns->len);
    g_ptr_array_add(input->log->rows, row);
    bool can_run = list->values[LENGTH] > 0;
    /* A length fills the empty cells later, when 0 can no longer be told from none. */
    const double blank = !can_run && *cell_of(list, LENGTH) ? 0 : NAN;
    for (guint i = 0; i < list->time_columns->len; i++) {
        char *cell = list->sheet->cells[g_array_index(list->time_columns, int, i)];
        row[i] = *cell ? INFINITY : blank;
        if (*cell && g_ascii_strcasecmp(cell, "inf") != 0 &&
            !read_quantity(list->sheet, cell, &ranges[ARRIVAL], &row[i], error)) {
            g_prefix_error(error, TIME_PREFIX "%s: ", (const char *)input->log->targets->pdata[i]);
            return gs_locate_error(error, input->path, gs_lines_number(input->lines));
        }
        can_run |= row[i] < INFINITY;
    }
    return can_run ||
           gs_lines_error(input->lines, error, "the job has no time on any machine; give it one");
}

static const double *latest_times(const JobList *list) {
    const GPtrArray *rows = list->input->log->rows;
    return rows->len > 0 ? rows->pdata[rows->len - 1] : NULL;
}

/* Whether a cell is the sum of those above it. A spreadsheet's sum skips blanks and "inf". */
static bool adds_up(double *sum, double cell) {
    const bool is_sum = fabs(cell - *sum) < 1e-3 * *sum;
    *sum += isfinite(cell) ? cell : 0;
    return is_sum;
}

/* A spreadsheet's last row would otherwise run as one huge job. */
static bool check_not_totals(JobList *list, GError **error) {
    static const char *const labels[] = {"total", "totals", "grand total", "sum", NULL};
    const double *times = latest_times(list);
    bool has_sum = adds_up(&list->total_length, list->values[LENGTH]);
    for (guint i = 0; i < list->time_columns->len; i++)
        has_sum |= adds_up(&list->total_times[i], times[i]);
    if (!has_sum || gs_find_name(labels, cell_of(list, ID)) < 0)
        return true;
    return gs_lines_error(list->input->lines, error,
                          "this looks like a row of totals; remove it, or give the job another id");
}

static char *words_of(const JobList *list, Field field) {
    char *cell = cell_of(list, field);
    return *cell ? g_strdelimit(cell, ",;|\n\t", ' ') : cell;
}

static bool add_job(const JobList *list, GError **error) {
    Log *log = list->input->log;
    const double *values = list->values;
    const char *id = cell_of(list, ID);
    const char *tags = words_of(list, TAGS);
    GsJobSpec job = gs_job_spec(values[ARRIVAL], values[LENGTH]);
    job.id = id_from_text(id);
    job.pes = (int)values[PES];
    job.estimate = list->time_columns->len > 0 ? NAN : values[ESTIMATE];
    job.deadline = values[DEADLINE];
    job.priority = (int)values[PRIORITY];
    const GsJobExtras extras = {.name = job.id < 0 && *id ? id : NULL,
                                .times = latest_times(list),
                                .memory = values[MEMORY],
                                .tags = *tags ? tags : NULL,
                                .input = values[INPUT],
                                .output = values[OUTPUT],
                                .budget = values[BUDGET],
                                .gpus = values[GPUS],
                                .gpu_models = log_label(log, words_of(list, GPU_MODELS)),
                                .nodes = (int)values[NODES],
                                .exclusive = values[EXCLUSIVE] > 0,
                                .partition = log_label(log, cell_of(list, PARTITION)),
                                .submitter = log_label(log, cell_of(list, USER)),
                                .group = log_label(log, cell_of(list, GROUP)),
                                .has_recorded_wait = !isnan(values[RECORDED_WAIT]),
                                .recorded_wait = values[RECORDED_WAIT]};
    job.extras = extras_matter(&extras) ? &extras : NULL;
    const Input *input = list->input;
    if (!list->graph)
        return records_add(log->records, &job, error);
    return graph_add_task(list->graph, id, &job, gs_lines_number(input->lines), error) &&
           graph_add_parents(list->graph, cell_of(list, PARENTS), error);
}

static bool check_marks(GsSheet *sheet, GError **error) {
    g_autoptr(GError) doubt = NULL;
    return gs_sheet_check_marks(sheet, &doubt) ||
           gs_input_error(error, "%s, or set decimal=\"%s\"", doubt->message,
                          sheet->decimal_mark == ',' ? "comma" : "point");
}

static bool read_rows(JobList *list, GError **error) {
    GsSheet *sheet = list->sheet;
    for (bool is_first = true; gs_sheet_next(sheet, error); is_first = false)
        if ((is_first && !check_is_batch(list, false, error)) ||
            (sheet->written < sheet->width && !check_short_row(list, error)) ||
            !read_values(list, error) || !read_times(list, error) ||
            !check_not_totals(list, error) || !add_job(list, error))
            return false;
    log_remark_count(list->input->log, list->short_rows,
                     "short rows, whose last cells are taken as empty");
    return !*error && check_marks(sheet, error);
}

bool read_job_list(Input *input, GError **error) {
    g_auto(GsSheet) sheet = {0};
    if (!open_sheet(&sheet, input->lines, error))
        return false;
    g_autoptr(GPtrArray) suspects = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(suspects, sheet.width);
    g_autoptr(GArray) time_columns = g_array_new(FALSE, FALSE, sizeof(int));
    g_autofree double *total_times = g_new0(double, sheet.width);
    JobList list = {.input = input,
                    .total_times = total_times,
                    .time_columns = time_columns,
                    .sheet = &sheet,
                    .suspects = (char **)suspects->pdata};
    memcpy(list.values, defaults, sizeof defaults);
    if (!bind_columns(&list, error) ||
        (list.column[PARENTS] < 0 && !check_is_batch(&list, true, error)))
        return false;
    sheet.decimal_mark = input->options->decimal_mark;
    sheet.mark_is_known = sheet.decimal_mark;
    g_autoptr(Graph) graph =
        list.column[PARENTS] < 0 ? NULL : graph_new(locator_for_file(input->path));
    list.graph = graph;
    return read_rows(&list, error) && (!graph || graph_finish(graph, input->log, error));
}
