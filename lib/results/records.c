#include "lib/results/records.h"

json_t *text_to_json(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *texts_to_json(char *const *texts) {
    json_t *array = json_array();
    for (; texts && *texts; texts++)
        json_array_append_new(array, text_to_json(*texts));
    return array;
}

static char **texts_from_json(const json_t *array) {
    char **texts = g_new0(char *, json_array_size(array) + 1);
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        texts[i] = g_strdup(text ? text : "");
    }
    return texts;
}

static char *text_at(const json_t *object, const char *key) {
    return g_strdup(json_string_value(json_object_get(object, key)));
}

GString *record_text(json_t *value) {
    json_auto_t *owned = value;
    char *text = json_dumps(owned, JSON_INDENT(1));
    GString *copy = g_string_append_c(g_string_new(text), '\n');
    free(text);
    return copy;
}

/* JSON has no infinity, so that goes as text. */
static json_t *figure_to_json(double value) {
    if (isinf(value))
        return json_string(value > 0 ? "inf" : "-inf");
    return isnan(value) ? json_null() : json_real(value);
}

static double figure_from_json(const json_t *value) {
    if (json_is_string(value))
        return g_ascii_strtod(json_string_value(value), NULL);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static json_t *pack_run(const GsRun *run) {
    json_t *figures = json_object(), *notes = json_array();
    for (size_t i = 0; i < gs_metrics_count(run->metrics); i++) {
        const char *name = gs_metrics_name(run->metrics, i);
        json_object_set_new(figures, name, figure_to_json(gs_metrics_get(run->metrics, name)));
    }
    for (size_t i = 0; gs_metrics_nth_note(run->metrics, i); i++)
        json_array_append_new(notes, text_to_json(gs_metrics_nth_note(run->metrics, i)));
    return json_pack("{si sI so so so so so si si sb sb sb so so so*}", "run", run->number, "seed",
                     (json_int_t)run->seed, "scheduler", text_to_json(run->scheduler), "broker",
                     text_to_json(run->broker), "values", texts_to_json(run->values), "instance",
                     text_to_json(run->instance), "class", text_to_json(run->class_name), "tasks",
                     run->tasks, "machines", run->machines, "batch", run->is_batch, "deterministic",
                     run->is_deterministic, "counts_cut_off", !run->omits_cut_off, "metrics",
                     figures, "notes", notes, "policy",
                     run->policy ? text_to_json(run->policy) : NULL);
}

GString *run_to_json(const GsRun *run) {
    return record_text(pack_run(run));
}

GString *run_to_record(const GsRun *run, const char *identity, const Inventory *files) {
    json_t *record = pack_run(run);
    json_object_set_new(record, "identity", json_string(identity));
    json_object_set_new(record, "files", inventory_to_json(files));
    return record_text(record);
}

const char *record_identity(const json_t *record) {
    return json_string_value(json_object_get(record, "identity"));
}

Inventory *record_files(const json_t *record) {
    return inventory_from_json(json_object_get(record, "files"));
}

static GsMetrics *metrics_from_json(json_t *figures, const json_t *notes) {
    GsMetrics *metrics = gs_metrics_new();
    for (void *at = json_object_iter(figures); at; at = json_object_iter_next(figures, at))
        gs_metrics_set(metrics, json_object_iter_key(at),
                       figure_from_json(json_object_iter_value(at)));
    g_auto(GStrv) texts = texts_from_json(notes);
    for (char **text = texts; *text; text++)
        gs_metrics_note(metrics, "%s", *text);
    return metrics;
}

void run_place(GsRun *run, const GsResults *results) {
    const int index = run->number - 1;
    run->contender = index % results->contender_count;
    run->point = index / results->contender_count % results->point_count;
    run->replication = index / results->contender_count / results->point_count;
}

GsRun *run_from_record(json_t *record, const GsResults *results) {
    g_autoptr(GsRun) run = g_new0(GsRun, 1);
    json_t *figures, *notes;
    json_int_t seed;
    int is_batch;
    if (json_unpack(record, "{si sI si si sb so so}", "run", &run->number, "seed", &seed, "tasks",
                    &run->tasks, "machines", &run->machines, "batch", &is_batch, "metrics",
                    &figures, "notes", &notes) != 0 ||
        run->number < 1 || run->number > GS_MAX_RUNS)
        return NULL;
    run_place(run, results);
    run->seed = seed;
    run->is_batch = is_batch;
    run->is_deterministic = json_is_true(json_object_get(record, "deterministic"));
    run->omits_cut_off = !json_is_true(json_object_get(record, "counts_cut_off"));
    run->metrics = metrics_from_json(figures, notes);
    run->scheduler = text_at(record, "scheduler");
    run->values = texts_from_json(json_object_get(record, "values"));
    if (results->scenario) {
        run->broker = text_at(record, "broker");
        run->policy = text_at(record, "policy");
    } else {
        run->instance = text_at(record, "instance");
        run->class_name = text_at(record, "class");
    }
    const bool is_named = run->scheduler && (run->broker || (run->instance && run->class_name));
    return is_named && g_strv_length(run->values) == g_strv_length(results->parameters)
               ? g_steal_pointer(&run)
               : NULL;
}

GsRun *run_from_json(const char *text, const GsResults *results) {
    json_auto_t *record = json_loads(text, 0, NULL);
    return run_from_record(record, results);
}

static void set_optional(json_t *object, const char *key, json_t *value) {
    json_auto_t *owned = value;
    if (json_is_string(owned) || json_array_size(owned) > 0)
        json_object_set(object, key, owned);
}

static char **optional_texts(const json_t *object, const char *key) {
    const json_t *array = json_object_get(object, key);
    return json_array_size(array) > 0 ? texts_from_json(array) : NULL;
}

static json_t *levels_to_json(char **const *levels) {
    json_t *lists = json_array();
    for (; levels && *levels; levels++)
        json_array_append_new(lists, texts_to_json(*levels));
    return lists;
}

/* Ends at the last run that is not its own original, and so is mostly empty. */
static json_t *originals_to_json(const GsResults *results) {
    const int *originals = results->dimensions.originals;
    int count = originals ? results->point_count * results->contender_count : 0;
    while (count > 0 && originals[count - 1] == count - 1)
        count--;
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, json_integer(originals[i]));
    return array;
}

static int *originals_from_json(const json_t *array, int count) {
    int *originals = g_new(int, count);
    for (int i = 0; i < count; i++) {
        const json_t *saved = json_array_get(array, i);
        originals[i] = saved ? (int)CLAMP(json_integer_value(saved), 0, i) : i;
    }
    return originals;
}

/* Empty unless there is a level for every parameter at every point. */
static GsDimensions dimensions_from_json(const json_t *object, const GsResults *results) {
    const json_t *lists = json_object_get(object, "levels");
    const size_t count = json_array_size(lists);
    double points = 1;
    for (size_t i = 0; i < count; i++)
        points *= (double)json_array_size(json_array_get(lists, i));
    if (!results->scenario || count != g_strv_length(results->parameters) ||
        points != results->point_count)
        return (GsDimensions){0};
    char ***levels = g_new0(char **, count + 1);
    for (size_t i = 0; i < count; i++)
        levels[i] = texts_from_json(json_array_get(lists, i));
    return (GsDimensions){levels, texts_from_json(json_object_get(object, "item_parameters")),
                          originals_from_json(json_object_get(object, "originals"),
                                              results->point_count * results->contender_count)};
}

GString *results_to_json(const GsResults *results) {
    json_t *object = json_pack(
        "{si so so so so so si si sb so so ss* si sb}", "format", GS_FOLDER_FORMAT, "version",
        text_to_json(results->version), "name", text_to_json(results->name), "command",
        text_to_json(results->command), "identity", text_to_json(results->identity), "metric",
        text_to_json(results->metric), "points", results->point_count, "contenders",
        results->contender_count, "drawn", results->is_drawn, "parameters",
        texts_to_json(results->parameters), "scenario", text_to_json(results->scenario), "bound",
        results->bound, "runs", results->planned_runs, "selection", results->is_selection);
    set_optional(object, "description", text_to_json(results->description));
    set_optional(object, "baseline", text_to_json(results->baseline));
    set_optional(object, "subjects", texts_to_json(results->subjects));
    set_optional(object, "metrics", texts_to_json(results->metrics));
    set_optional(object, "figure", text_to_json(results->figure));
    set_optional(object, "templates", texts_to_json(results->templates));
    set_optional(object, "levels", levels_to_json(results->dimensions.levels));
    set_optional(object, "item_parameters", texts_to_json(results->dimensions.item_parameters));
    set_optional(object, "originals", originals_to_json(results));
    return record_text(object);
}

void results_plan(GsResults *results, int runs) {
    const int variants = results->point_count * results->contender_count;
    if (results->runs->len > 0)
        runs = MAX(runs, ((const GsRun *)results->runs->pdata[results->runs->len - 1])->number);
    results->planned_runs = (MAX(runs, 1) + variants - 1) / variants * variants;
}

/* Earlier folders have the number only in their command. */
static void read_plan(const json_t *object, GsResults *results) {
    const char *option = g_strrstr(results->command, " --runs ");
    const double replications = option ? g_ascii_strtod(option + strlen(" --runs "), NULL) : 1;
    const json_t *saved = json_object_get(object, "runs");
    const double runs = saved ? json_number_value(saved)
                              : replications * results->point_count * results->contender_count;
    results_plan(results, (int)fmin(fmax(runs, 1), GS_MAX_RUNS));
    results->is_selection = json_is_true(json_object_get(object, "selection"));
}

GsResults *results_from_json(json_t *object, GError **error) {
    const json_int_t format = json_integer_value(json_object_get(object, "format"));
    if (format > GS_FOLDER_FORMAT) {
        gs_input_error(error,
                       "the folder has format %" JSON_INTEGER_FORMAT
                       ", but this Gridspan reads format %d; use a newer Gridspan",
                       format, GS_FOLDER_FORMAT);
        return NULL;
    }
    g_autoptr(GsResults) results = g_new(GsResults, 1);
    *results = (GsResults){.name = text_at(object, "name"),
                           .version = text_at(object, "version"),
                           .command = text_at(object, "command"),
                           .identity = text_at(object, "identity"),
                           .metric = text_at(object, "metric"),
                           .scenario = text_at(object, "scenario"),
                           .description = text_at(object, "description"),
                           .baseline = text_at(object, "baseline"),
                           .subjects = optional_texts(object, "subjects"),
                           .metrics = optional_texts(object, "metrics"),
                           .figure = text_at(object, "figure"),
                           .templates = optional_texts(object, "templates"),
                           .is_drawn = json_is_true(json_object_get(object, "drawn")),
                           .parameters = texts_from_json(json_object_get(object, "parameters")),
                           .runs = g_ptr_array_new_with_free_func((GDestroyNotify)gs_run_free)};
    if (!results->scenario) {
        const char *bound = json_string_value(json_object_get(object, "bound"));
        results->bound = g_strdup(bound ? bound : "quick");
    }
    json_unpack(object, "{si si}", "points", &results->point_count, "contenders",
                &results->contender_count);
    if (format == GS_FOLDER_FORMAT && results->name && results->version && results->command &&
        results->identity && results->point_count > 0 && results->contender_count > 0 &&
        results->point_count <= GS_MAX_RUNS / results->contender_count &&
        (!results->templates ||
         (int)g_strv_length(results->templates) == results->contender_count)) {
        read_plan(object, results);
        results->dimensions = dimensions_from_json(object, results);
        return g_steal_pointer(&results);
    }
    gs_input_error(error, "the file is damaged, or was not written by Gridspan; the command that "
                          "made the folder mends it");
    return NULL;
}

static int compare_numbers(const void *first, const void *second) {
    return (*(const GsRun *const *)first)->number - (*(const GsRun *const *)second)->number;
}

void results_sort(GsResults *results) {
    g_ptr_array_sort(results->runs, compare_numbers);
}
