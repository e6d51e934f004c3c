#include "lib/results/loading.h"
#include "lib/results/bounds.h"

#include "lib/results/files.h"
#include "lib/results/records.h"
#include "lib/results/summary_files.h"
#include "lib/results/unlisted.h"

/* Such as "jobs.csv is cut short"; NULL if the run is whole. With a name, of that file alone. */
static char *find_damage(const char *run_folder, const json_t *record, const GsRun *run,
                         const char *name) {
    g_autoptr(Inventory) files = record_files(record);
    if (!files)
        return unlisted_run_damage(run_folder, run, name);
    FOR_EACH_ENTRY(entry, files) {
        const char *damage =
            !name || strcmp(name, entry->name) == 0 ? entry_damage(entry, run_folder) : NULL;
        if (damage)
            return g_strjoin(" ", entry->name, damage, NULL);
    }
    return NULL;
}

bool check_run_file(const char *folder, int number, const GsResults *results, const char *name,
                    GError **error) {
    g_autofree char *run_folder = gs_run_path(folder, number, NULL);
    g_autofree char *path = g_build_filename(run_folder, RECORD_FILE, NULL);
    json_auto_t *record = parse_json_file(path);
    g_autoptr(GsRun) run = run_from_record(record, results);
    g_autofree char *fault = run ? find_damage(run_folder, record, run, name)
                                 : g_strdup(RECORD_FILE " is missing or damaged");
    return !fault ||
           gs_input_error(error, "%s/%s; the command that made the folder makes the run again",
                          run_folder, fault);
}

/* `damage` takes what is wrong with a run, by its number. */
static GsRun *load_run(const char *folder, int number, const GsResults *results, GTree *damage) {
    g_autofree char *run_folder = gs_run_path(folder, number, NULL);
    g_autofree char *path = g_build_filename(run_folder, RECORD_FILE, NULL);
    json_auto_t *record = parse_json_file(path);
    g_autoptr(GsRun) run = run_from_record(record, results);
    const char *identity = record_identity(record);
    g_autofree char *fault = NULL;
    if (identity && strcmp(identity, results->identity) != 0) {
        fault = g_strdup(RECORD_FILE " belongs to another experiment");
        g_clear_pointer(&run, gs_run_free);
    } else if (run && run->number == number) {
        fault = find_damage(run_folder, record, run, NULL);
        run->is_damaged = fault;
    } else {
        fault = file_type(path) != 0 ? g_strdup(RECORD_FILE " is damaged") : NULL;
        g_clear_pointer(&run, gs_run_free);
    }
    if (fault && (run || number <= results->planned_runs))
        g_tree_insert(damage, GINT_TO_POINTER(number),
                      g_strdup_printf("run-%d/%s.", number, fault));
    return g_steal_pointer(&run);
}

static void note_lost_record(const char *folder, int number, GTree *damage) {
    g_autofree char *run_folder = gs_run_path(folder, number, NULL);
    g_autofree char *missing = g_strdup_printf("run-%d%s is missing.", number,
                                               file_type(run_folder) != 0 ? "/" RECORD_FILE : "");
    const char *known = g_tree_lookup(damage, GINT_TO_POINTER(number));
    g_tree_insert(damage, GINT_TO_POINTER(number),
                  g_strconcat(known ? known : missing,
                              " Its row comes from " ROWS_FILE ", without its notes.", NULL));
}

static bool was_ranked_by_makespan(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "summary.json", NULL);
    json_auto_t *summary = json_load_file(path, 0, NULL);
    return g_strcmp0(json_string_value(json_object_get(summary, "metric")), "makespan") == 0;
}

/* What a row does not say of its run, the runs that are most like it do. */
static void recover_runs(const char *folder, GsResults *results, const bool *is_loaded,
                         GTree *damage) {
    g_autofree const GsRun **at_point = g_new0(const GsRun *, results->point_count);
    const int variants = results->point_count * results->contender_count;
    g_autofree bool *is_deterministic = g_new0(bool, variants);
    const GsRun *any = NULL;
    for (guint i = 0; i < results->runs->len; i++) {
        any = results->runs->pdata[i];
        at_point[any->point] = any;
        is_deterministic[(any->number - 1) % variants] = any->is_deterministic;
    }
    const bool were_batches = !any && (!results->scenario || was_ranked_by_makespan(folder));
    g_autoptr(GPtrArray) runs = runs_from_rows(folder, results, is_loaded);
    for (guint i = 0; i < runs->len; i++) {
        GsRun *run = runs->pdata[i];
        const GsRun *neighbour = at_point[run->point];
        run->is_damaged = true;
        run->is_batch = any ? (neighbour ? neighbour : any)->is_batch : were_batches;
        run->omits_cut_off =
            any ? any->omits_cut_off : isnan(gs_metrics_get(run->metrics, "max_response"));
        run->is_deterministic = is_deterministic[(run->number - 1) % variants];
        run->tasks = neighbour ? neighbour->tasks : 0;
        run->machines = neighbour ? neighbour->machines : 0;
        g_ptr_array_add(results->runs, run);
        note_lost_record(folder, run->number, damage);
    }
}

static int compare_numbers(const void *first, const void *second, void *data G_GNUC_UNUSED) {
    return GPOINTER_TO_INT(first) - GPOINTER_TO_INT(second);
}

static char **list_sentences(GTree *damage) {
    char **sentences = g_new0(char *, g_tree_nnodes(damage) + 1), **end = sentences;
    for (GTreeNode *node = g_tree_node_first(damage); node; node = g_tree_node_next(node))
        *end++ = g_strdup(g_tree_node_value(node));
    return sentences;
}

void load_runs(const char *folder, GsResults *results) {
    g_autoptr(GTree) damage = g_tree_new_full(compare_numbers, NULL, NULL, g_free);
    g_autofree bool *is_loaded = g_new0(bool, GS_MAX_RUNS + 1);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        const int number = number_after("run-", name);
        GsRun *run = number > 0 ? load_run(folder, number, results, damage) : NULL;
        if (run) {
            g_ptr_array_add(results->runs, run);
            is_loaded[number] = true;
        }
    }
    const Condition rows = summary_file_condition(folder, ROWS_FILE);
    if (rows == FILE_INTACT || rows == FILE_DAMAGED)
        recover_runs(folder, results, is_loaded, damage);
    results_sort(results);
    results_plan(results, results->planned_runs);
    results->damage = list_sentences(damage);
}

GsResults *gs_results_load_description(const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, DESCRIPTION_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        gs_input_error(error,
                       "%s: cannot read its " DESCRIPTION_FILE "; name a folder that --out made",
                       folder);
        return NULL;
    }
    json_auto_t *object = parse_json_file(path);
    GsResults *results = results_from_json(object, error);
    if (!results)
        gs_locate_error(error, path, 0);
    return results;
}

GsResults *gs_results_load(const char *folder, GError **error) {
    GsResults *results = gs_results_load_description(folder, error);
    if (!results)
        return NULL;
    load_runs(folder, results);
    share_bounds(results);
    return results;
}
