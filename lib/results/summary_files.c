#include "lib/results/summary_files.h"

#include "lib/results/files.h"
#include "lib/results/records.h"
#include "lib/results/unlisted.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define LIST_FILE "summary.checksums"
#define LIST_BEGINNING "{\n \"gridspan_wrote\": ["

/* Those that every experiment ends with, and so are checked before it starts. */
static const char *const usual_files[] = {ROWS_FILE,         "summary.md",       "summary.tex",
                                          "summary.json",    GS_REPORT_FILE,     PAPER_TABLE ".tex",
                                          PAPER_TABLE ".md", PAPER_TABLE ".csv", NULL};

typedef struct {
    const char *folder;
    Inventory *files;
    bool is_guessed; /* the folder's list is lost, or it never had one */
    bool is_blocked; /* by a file of the user's with the list's name */
} Holdings;

static void holdings_clear(Holdings *holdings) {
    g_array_unref(holdings->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Holdings, holdings_clear)

static Inventory *read_list(const char *folder) {
    g_autofree char *path = g_build_filename(folder, LIST_FILE, NULL);
    json_auto_t *object = file_type(path) == S_IFREG ? parse_json_file(path) : NULL;
    return inventory_from_json(json_object_get(object, "gridspan_wrote"));
}

static bool save_list(const char *folder, const Inventory *files, GError **error) {
    g_autoptr(GString) text =
        record_text(json_pack("{so}", "gridspan_wrote", inventory_to_json(files)));
    return gs_save_text(folder, LIST_FILE, text, error);
}

static Holdings read_holdings(const char *folder) {
    Inventory *files = read_list(folder);
    if (files)
        return (Holdings){.folder = folder, .files = files};
    g_autofree char *path = g_build_filename(folder, LIST_FILE, NULL);
    return (Holdings){folder, recognise_summaries(folder), true,
                      file_type(path) != 0 && !is_remnant(path, LIST_BEGINNING)};
}

/* With no list, a heading cannot show that a summary is unedited, nor that a remnant is Gridspan's.
 * Either is kept aside, and stops nothing. */
static Condition judge(const Holdings *holdings, const char *name) {
    const Condition condition = inventory_judge(holdings->files, holdings->folder, name);
    if (holdings->is_guessed && condition == FILE_INTACT && g_strv_contains(usual_files, name))
        return FILE_DAMAGED;
    if (condition != FILE_FOREIGN || !holdings->is_guessed)
        return condition;
    g_autofree char *path = g_build_filename(holdings->folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    const bool may_be_remnant = strchr(name, '/')
                                    ? file_type(parent) == S_IFDIR && file_type(path) == S_IFREG
                                    : file_is_torn(path);
    return may_be_remnant ? FILE_DAMAGED : FILE_FOREIGN;
}

Condition summary_file_condition(const char *folder, const char *name) {
    g_auto(Holdings) holdings = read_holdings(folder);
    return judge(&holdings, name);
}

bool summary_files_have_list(const char *folder) {
    g_autoptr(Inventory) files = read_list(folder);
    return files;
}

bool summary_files_start_list(const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, LIST_FILE, NULL);
    g_autoptr(Inventory) none = inventory_new();
    return file_type(path) == 0 ? save_list(folder, none, error)
                                : obstacle_error(folder, LIST_FILE, error);
}

static bool check_inner_folder(const char *folder, const char *name, GError **error) {
    g_autofree char *inner = g_strndup(name, strcspn(name, "/"));
    g_autofree char *path = g_build_filename(folder, inner, NULL);
    return file_type(path) == 0 || file_type(path) == S_IFDIR ||
           obstacle_error(folder, inner, error);
}

bool summary_files_check(const char *folder, bool is_new, GError **error) {
    g_auto(Holdings) holdings =
        is_new ? (Holdings){.folder = folder, .files = inventory_new()} : read_holdings(folder);
    if (holdings.is_blocked)
        return obstacle_error(folder, LIST_FILE, error);
    for (const char *const *name = usual_files; *name; name++)
        if (judge(&holdings, *name) == FILE_FOREIGN)
            return obstacle_error(folder, *name, error);
    return check_inner_folder(folder, GS_FIGURE_FOLDER, error);
}

static bool remove_file(const Holdings *holdings, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(holdings->folder, name, NULL);
    const Condition condition = judge(holdings, name);
    if (condition == FILE_DAMAGED)
        return keep_aside(path, error);
    return condition == FILE_ABSENT || condition == FILE_FOREIGN || unlink(path) == 0 ||
           write_error(path, errno, error);
}

bool summary_files_remove(const char *folder, GError **error) {
    g_auto(Holdings) holdings = read_holdings(folder);
    FOR_EACH_ENTRY(entry, holdings.files)
    if (!remove_file(&holdings, entry->name, error))
        return false;
    for (const char *const *name = usual_files; *name; name++)
        if (!remove_file(&holdings, *name, error))
            return false;
    g_array_set_size(holdings.files, 0);
    return holdings.is_guessed || save_list(folder, holdings.files, error);
}

char *summary_files_begin(const char *folder, const char *inner, GError **error) {
    g_autofree char *draft = g_build_filename(folder, SUMMARY_DRAFT "XXXXXX", NULL);
    g_autofree char *path =
        g_mkdtemp_full(draft, 0777) ? g_build_filename(draft, inner, NULL) : NULL;
    if (path && mkdir(path, 0777) == 0)
        return g_steal_pointer(&draft);
    write_error(folder, errno, error);
    if (path)
        rmdir(draft);
    return NULL;
}

static bool check_way(const Holdings *holdings, const Inventory *fresh, GError **error) {
    if (holdings->is_blocked)
        return obstacle_error(holdings->folder, LIST_FILE, error);
    FOR_EACH_ENTRY(entry, fresh) {
        if (strchr(entry->name, '/') && !check_inner_folder(holdings->folder, entry->name, error))
            return false;
        if (judge(holdings, entry->name) == FILE_FOREIGN &&
            inventory_judge(fresh, holdings->folder, entry->name) != FILE_INTACT)
            return obstacle_error(holdings->folder, entry->name, error);
    }
    return true;
}

static bool move_in(const Holdings *holdings, const char *draft, const char *name, GError **error) {
    g_autofree char *source = g_build_filename(draft, name, NULL);
    g_autofree char *target = g_build_filename(holdings->folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(target);
    mkdir(parent, 0777);
    if (judge(holdings, name) != FILE_INTACT)
        return move_into_place(source, target, error);
    return rename(source, target) == 0 || write_error(target, errno, error);
}

static Inventory *copy_list(const Inventory *files) {
    Inventory *copy = inventory_new();
    FOR_EACH_ENTRY(entry, files)
    inventory_add(copy, entry->name, entry->stamp);
    return copy;
}

static bool is_listed(const Inventory *files, const char *name) {
    FOR_EACH_ENTRY(entry, files)
    if (strcmp(entry->name, name) == 0)
        return true;
    return false;
}

bool summary_files_commit(const char *folder, const char *draft, const char *outdated,
                          GError **error) {
    g_auto(Holdings) holdings = read_holdings(folder);
    g_autoptr(Inventory) fresh = inventory_of_draft(draft, error);
    if (!fresh || !check_way(&holdings, fresh, error))
        return false;
    /* While files move, the list has both the old and the new, in case the program is killed. */
    g_autoptr(Inventory) both = copy_list(fresh), after = copy_list(fresh);
    FOR_EACH_ENTRY(entry, holdings.files)
    inventory_add(both, entry->name, entry->stamp);
    if (!save_list(folder, both, error))
        return false;
    FOR_EACH_ENTRY(entry, fresh)
    if (!move_in(&holdings, draft, entry->name, error))
        return false;
    FOR_EACH_ENTRY(entry, holdings.files) {
        if (is_listed(fresh, entry->name))
            continue;
        if (!outdated || !g_str_has_prefix(entry->name, outdated))
            inventory_add(after, entry->name, entry->stamp);
        else if (!remove_file(&holdings, entry->name, error))
            return false;
    }
    return after->len == both->len || save_list(folder, after, error);
}
