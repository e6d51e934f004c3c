#include "lib/results/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

enum {
    OPEN_FOLDERS = 8,
};

bool write_error(const char *path, int code, GError **error) {
    return gs_run_error(error, "%s: cannot write: %s", path, g_strerror(code));
}

bool obstacle_error(const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return gs_input_error(error,
                          "%s: Gridspan did not write this, or it has changed since, so it is not "
                          "replaced; move it away, or use another folder",
                          path);
}

char *gs_run_path(const char *folder, int number, const char *name) {
    g_autofree char *run = g_strdup_printf("run-%d", number);
    return g_build_filename(folder, run, name, NULL);
}

bool gs_save_text(const char *folder, const char *name, const GString *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, text->str, (gssize)text->len, &cause) ||
           gs_run_error(error, "%s: cannot write: %s", path, cause->message);
}

int number_after(const char *prefix, const char *name) {
    guint64 number = 0;
    if (g_str_has_prefix(name, prefix) && name[strlen(prefix)] != '0')
        g_ascii_string_to_unsigned(name + strlen(prefix), 10, 1, GS_MAX_RUNS, &number, NULL);
    return (int)number;
}

mode_t file_type(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

int open_regular_file(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (file < 0 || (fstat(file, &status) == 0 && S_ISREG(status.st_mode)))
        return file;
    close(file);
    return -1;
}

json_t *parse_json_file(const char *path) {
    g_autofree char *text = NULL;
    size_t size;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                   g_file_get_contents(path, &text, &size, NULL)
               ? json_loadb(text, size, 0, NULL)
               : NULL;
}

/* NULL for a link, too. */
static char *read_beginning(const char *path) {
    const int file = file_type(path) == S_IFREG ? open_regular_file(path) : -1;
    if (file < 0)
        return NULL;
    g_autofree char *text = g_malloc0(BLOCK_BYTES + 1);
    const bool is_read = read(file, text, BLOCK_BYTES) >= 0;
    close(file);
    return is_read ? g_steal_pointer(&text) : NULL;
}

bool file_matches(const char *path, const char *pattern) {
    g_autofree char *text = read_beginning(path);
    return text && g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

bool is_remnant(const char *path, const char *beginning) {
    g_autofree char *text = read_beginning(path);
    return text && (g_str_has_prefix(text, beginning) || g_str_has_prefix(beginning, text));
}

bool keep_aside(const char *path, GError **error) {
    g_autofree char *kept = g_strconcat(path, ".kept", NULL);
    for (int copy = 2; file_type(kept) != 0; copy++) {
        g_free(kept);
        kept = g_strdup_printf("%s.kept-%d", path, copy);
    }
    return rename(path, kept) == 0 || write_error(kept, errno, error);
}

/* Whether each byte of the part is a zero, or the same in the whole. */
static bool is_part_of(const char *part_path, const char *whole_path) {
    g_autoptr(GMappedFile) part = g_mapped_file_new(part_path, FALSE, NULL),
                           whole = g_mapped_file_new(whole_path, FALSE, NULL);
    if (!part || !whole)
        return false;
    const char *bytes = g_mapped_file_get_contents(part),
               *others = g_mapped_file_get_contents(whole);
    const size_t size = g_mapped_file_get_length(part), most = g_mapped_file_get_length(whole);
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != 0 && (i >= most || bytes[i] != others[i]))
            return false;
    return true;
}

bool move_into_place(const char *source, const char *target, GError **error) {
    const mode_t type = file_type(target);
    const bool is_free = type == 0 || (type == S_IFREG && is_part_of(target, source));
    return (is_free || keep_aside(target, error)) &&
           (rename(source, target) == 0 || write_error(target, errno, error));
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED) {
    return remove(path);
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
