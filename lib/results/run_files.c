/* A run's own folder, from its draft to its removal. */
#include "lib/results/files.h"
#include "lib/results/folder.h"
#include "lib/results/records.h"
#include "lib/results/unlisted.h"

#include <errno.h>
#include <unistd.h>

bool draft_file_open(DraftFile *file, const char *draft, const char *name, GError **error) {
    *file = (DraftFile){.path = g_build_filename(draft, name, NULL)};
    file->stream = fopen(file->path, "we");
    if (file->stream)
        return true;
    write_error(file->path, errno, error);
    g_free(file->path);
    return false;
}

void draft_file_write(DraftFile *file, const GString *text) {
    if (!file->failure && fwrite(text->str, 1, text->len, file->stream) < text->len)
        file->failure = errno;
}

bool draft_file_close(DraftFile *file, GError **error) {
    g_autofree char *path = file->path;
    if (fclose(file->stream) != 0 && !file->failure)
        file->failure = errno;
    return !file->failure || write_error(path, file->failure, error);
}

bool draft_save_text(const char *draft, const char *name, const GString *text, GError **error) {
    DraftFile file;
    if (!draft_file_open(&file, draft, name, error))
        return false;
    draft_file_write(&file, text);
    return draft_file_close(&file, error);
}

char *folder_begin_run(const char *folder, int number, GError **error) {
    g_autofree char *draft = g_strdup_printf("%s/" RUN_DRAFT "%d", folder, number);
    if (mkdir(draft, 0777) == 0)
        return g_steal_pointer(&draft);
    write_error(draft, errno, error);
    return NULL;
}

bool folder_remove_run(const char *folder, int number, const char *identity, GError **error) {
    g_autofree char *run_folder = gs_run_path(folder, number, NULL);
    g_autofree char *path = g_build_filename(run_folder, RECORD_FILE, NULL);
    g_autofree char *beginning = g_strdup_printf("{\n \"run\": %d,\n \"seed\": ", number);
    if (file_type(run_folder) != S_IFDIR || !is_remnant(path, beginning))
        return true;
    json_auto_t *record = parse_json_file(path);
    if (identity && record_identity(record) && strcmp(record_identity(record), identity) != 0)
        return true;
    g_autoptr(Inventory) files = record_files(record);
    files = files ? files : recognise_run_files(run_folder);
    /* The record goes last, since it shows whose the others are. */
    if (!inventory_remove(files, run_folder, error))
        return false;
    if (unlink(path) != 0)
        return write_error(path, errno, error);
    rmdir(run_folder); /* unless the user has files in it */
    return true;
}

static bool move_file(const char *draft, const char *run_folder, const char *name, GError **error) {
    g_autofree char *source = g_build_filename(draft, name, NULL);
    g_autofree char *target = g_build_filename(run_folder, name, NULL);
    return move_into_place(source, target, error);
}

/* Into a folder that holds other files. The record goes last, since it makes the run count. */
static bool merge(const char *draft, const Inventory *files, const char *run_folder,
                  GError **error) {
    if (file_type(run_folder) != S_IFDIR)
        return write_error(run_folder, ENOTDIR, error);
    FOR_EACH_ENTRY(entry, files)
    if (!move_file(draft, run_folder, entry->name, error))
        return false;
    return move_file(draft, run_folder, RECORD_FILE, error) &&
           (rmdir(draft) == 0 || write_error(draft, errno, error));
}

bool folder_commit_run(const char *folder, const char *draft, const GsRun *run,
                       const char *identity, GError **error) {
    g_autoptr(Inventory) files = inventory_of_draft(draft, error);
    g_autoptr(GString) record = files ? run_to_record(run, identity, files) : NULL;
    g_autofree char *path = gs_run_path(folder, run->number, NULL);
    if (!record || !draft_save_text(draft, RECORD_FILE, record, error))
        return false;
    if (rename(draft, path) == 0)
        return true;
    return folder_remove_run(folder, run->number, identity, error) &&
           (rename(draft, path) == 0 || merge(draft, files, path, error));
}
