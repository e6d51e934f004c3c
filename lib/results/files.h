/* The names in a folder of results, and careful ways to look at its files and to move them. */
#pragma once

#include <gridspan/results.h>
#include <jansson.h>
#include <sys/stat.h>

#define DESCRIPTION_FILE "experiment.json"
#define INPUTS_FILE "inputs.txt"
#define ROWS_FILE "runs.csv"
#define RECORD_FILE "run.json"

enum {
    BLOCK_BYTES = 1 << 16,
};

/* Each returns false. */
bool write_error(const char *path, int code, GError **error);
bool obstacle_error(const char *folder, const char *name, GError **error);

/* The number in a name such as "run-7"; otherwise 0. */
int number_after(const char *prefix, const char *name);

/* Such as S_IFREG or S_IFLNK; 0 if nothing is there. */
mode_t file_type(const char *path);

/* A descriptor for reading; -1 for anything else, such as a pipe, which could block. */
int open_regular_file(const char *path);

/* NULL unless the file is whole. */
json_t *parse_json_file(const char *path);

/* Whether the file's first block, up to any zero, matches the regular expression. */
bool file_matches(const char *path, const char *pattern);

/* Whether a file that does not parse could be what a power cut left of one that began so. */
bool is_remnant(const char *path, const char *beginning);

/* Renames a file to NAME.kept, or to NAME.kept-2 and so on. */
bool keep_aside(const char *path, GError **error);

/* Renames a file. What is in its place is kept aside, unless the file holds all of that too. */
bool move_into_place(const char *source, const char *target, GError **error);

/* Only for drafts. */
void remove_tree(const char *path);
