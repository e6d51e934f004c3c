/* Opening a folder for an experiment: what it may resume, what it may remove, and what is in its
 * way. Nothing is changed until all of that is known. */
#include "lib/results/folder.h"

#include "lib/results/files.h"
#include "lib/results/loading.h"
#include "lib/results/records.h"
#include "lib/results/summary_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define DESCRIPTION_BEGINNING "{\n \"format\": " G_STRINGIFY(GS_FOLDER_FORMAT) ",\n \"version\": \""
#define INPUTS_PATTERN "\\A([0-9a-f]{8}-\\d+ .*(\n|\\z))*+[-0-9a-f]*\\z"
#define FORCE_ADVICE "choose another folder, or add --force to replace them"

typedef struct {
    const char *folder;
    GsResults *results;
    int last_run;
    int last_known_run;    /* of this experiment, or of the one that the folder had */
    bool is_new;           /* nothing shows that Gridspan has written to it */
    bool lost_description; /* as in a power cut */
} Opening;

static bool inspect(Opening *opening, GError **error) {
    g_autofree char *path = g_build_filename(opening->folder, DESCRIPTION_FILE, NULL);
    json_auto_t *object = parse_json_file(path);
    opening->lost_description = !object;
    if (file_type(path) == 0) {
        opening->is_new = !summary_files_have_list(opening->folder);
        return true;
    }
    const bool is_own = object ? file_type(path) == S_IFREG && record_identity(object) &&
                                     json_object_get(object, "contenders")
                               : is_remnant(path, DESCRIPTION_BEGINNING);
    return is_own || obstacle_error(opening->folder, DESCRIPTION_FILE, error);
}

static bool has_own_inputs(const Opening *opening) {
    g_autofree char *path = g_build_filename(opening->folder, INPUTS_FILE, NULL);
    return !opening->is_new && file_matches(path, INPUTS_PATTERN);
}

/* A run that is whole needs no writing, and so may lie behind a link. */
static bool needs_place(const Opening *opening, int number) {
    for (guint i = 0; i < opening->results->runs->len; i++) {
        const GsRun *run = opening->results->runs->pdata[i];
        if (run->number == number)
            return run->is_damaged;
    }
    return number > 0 && number <= opening->last_run;
}

static bool is_in_the_way(const Opening *opening, const char *name) {
    g_autofree char *path = g_build_filename(opening->folder, name, NULL);
    if (strcmp(name, INPUTS_FILE) == 0)
        return opening->results->scenario && !has_own_inputs(opening);
    const int number = MAX(number_after("run-", name), number_after(RUN_DRAFT, name));
    return number > 0 && (opening->is_new || file_type(path) != S_IFDIR) &&
           needs_place(opening, number);
}

static bool check_way(const Opening *opening, GError **error) {
    g_autoptr(GDir) entries = g_dir_open(opening->folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (is_in_the_way(opening, name))
            return obstacle_error(opening->folder, name, error);
    return summary_files_check(opening->folder, opening->is_new, error);
}

static void remove_drafts(const char *folder, int last_run) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const int number = number_after(RUN_DRAFT, name);
        if (((number > 0 && number <= last_run) || g_str_has_prefix(name, SUMMARY_DRAFT)) &&
            file_type(path) == S_IFDIR)
            remove_tree(path);
    }
}

static bool remove_results(const Opening *opening, GError **error) {
    if (!summary_files_remove(opening->folder, error))
        return false;
    g_autoptr(GDir) entries = g_dir_open(opening->folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        const int number = number_after("run-", name);
        g_autofree char *path = gs_run_path(opening->folder, number, RECORD_FILE);
        json_auto_t *record = number > opening->last_known_run ? parse_json_file(path) : NULL;
        const bool may_be_own = number > 0 && (number <= opening->last_known_run || record);
        if (may_be_own && !folder_remove_run(opening->folder, number, NULL, error))
            return false;
    }
    g_autofree char *inputs = g_build_filename(opening->folder, INPUTS_FILE, NULL);
    return !has_own_inputs(opening) || unlink(inputs) == 0 || write_error(inputs, errno, error);
}

/* With the description lost, the runs themselves must say whose they are. */
static bool holds_other_runs(const Opening *opening) {
    g_autoptr(GDir) entries = g_dir_open(opening->folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(opening->folder, name, RECORD_FILE, NULL);
        json_auto_t *record = number_after("run-", name) ? parse_json_file(path) : NULL;
        if (json_object_get(record, "metrics") &&
            g_strcmp0(record_identity(record), opening->results->identity) != 0)
            return true;
    }
    return false;
}

static bool other_experiment_error(const Opening *opening, GError **error) {
    return gs_input_error(error,
                          "%s: the folder holds the results of another experiment; " FORCE_ADVICE,
                          opening->folder);
}

static bool adopt(const Opening *opening, GsResults *saved, GError **error) {
    GsResults *results = opening->results;
    if (opening->lost_description && holds_other_runs(opening))
        return gs_input_error(error,
                              "%s: " DESCRIPTION_FILE " is lost, and nothing shows that the runs "
                              "are of this experiment; " FORCE_ADVICE,
                              opening->folder);
    if (!opening->lost_description && strcmp(saved->identity, results->identity) != 0) {
        load_runs(opening->folder, saved);
        return saved->runs->len == 0 || other_experiment_error(opening, error);
    }
    load_runs(opening->folder, results);
    const GPtrArray *runs = results->runs;
    return runs->len == 0 ||
           ((const GsRun *)runs->pdata[runs->len - 1])->number <= opening->last_run ||
           other_experiment_error(opening, error);
}

/* Leaves the runs that are whole, so that the others are made again. */
static void drop_damaged(GsResults *results) {
    size_t count;
    g_autofree GsRun **runs = (GsRun **)g_ptr_array_steal(results->runs, &count);
    for (size_t i = 0; i < count; i++)
        if (runs[i]->is_damaged)
            gs_run_free(runs[i]);
        else
            g_ptr_array_add(results->runs, runs[i]);
}

static bool prepare(Opening *opening, bool force, GError **error) {
    const char *folder = opening->folder;
    GsResults *results = opening->results;
    if (!inspect(opening, error))
        return false;
    if (opening->is_new)
        return check_way(opening, error) && summary_files_start_list(folder, error);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GsResults) saved = gs_results_load_description(folder, &cause);
    if (!force && !saved && !opening->lost_description)
        return gs_input_error(
            error, "%s: the folder holds results that cannot be resumed (%s); " FORCE_ADVICE,
            folder, cause->message);
    if ((!force && !adopt(opening, saved, error)) || !check_way(opening, error))
        return false;
    opening->last_known_run = MAX(opening->last_run, saved ? saved->planned_runs : 0);
    remove_drafts(folder, opening->last_known_run);
    if (results->runs->len == 0) /* such as after a mistake in the input */
        return remove_results(opening, error);
    if (results->is_selection && saved) {
        results->is_selection = saved->is_selection;
        results_plan(results, MAX(results->planned_runs, saved->planned_runs));
    }
    drop_damaged(results);
    return true;
}

bool folder_describe(const char *folder, const GsResults *results, GError **error) {
    g_autoptr(GString) description = results_to_json(results);
    return gs_save_text(folder, DESCRIPTION_FILE, description, error);
}

int folder_open(const char *folder, GsResults *results, int last_run, bool force, GError **error) {
    const int lock =
        g_mkdir_with_parents(folder, 0777) == 0 ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0) {
        gs_input_error(error, "%s: cannot make the folder: %s", folder, g_strerror(errno));
        return -1;
    }
    Opening opening = {.folder = folder, .results = results, .last_run = last_run};
    /* Some network file systems have no locks, which is no reason to refuse them. */
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        gs_input_error(error, "%s: another gridspan is writing to the folder", folder);
    else if (prepare(&opening, force, error) && folder_describe(folder, results, error))
        return lock;
    g_ptr_array_set_size(results->runs, 0);
    close(lock);
    return -1;
}
