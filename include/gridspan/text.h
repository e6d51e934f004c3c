/* Reading what people type and save: lines, numbers, lists and misspelt names. */
#pragma once

#include <gridspan/base.h>

GS_BEGIN_DECLS

/* The longest line that a reader takes, in bytes. */
#define GS_MAX_LINE_LENGTH (16 << 20)

/* Streams the lines of a UTF-8 or ASCII file, gzipped or not, with any line ends. */
typedef struct GsLines GsLines;

GsLines *gs_lines_open(const char *path, GError **error);
void gs_lines_close(GsLines *lines);

/* The next line without its end, which the caller may edit until the next call. NULL at the end of
 * the file, or with *error set. length may be NULL. */
char *gs_lines_next(GsLines *lines, size_t *length, GError **error);

/* For JSON and XML, in which one line may be the whole file: the next line with '\n' as its end, or
 * as much of a long one as has been read. No NUL follows it. The file may have 256 MB. */
const char *gs_lines_next_piece(GsLines *lines, size_t *length, GError **error);

/* Takes back the line last returned, which must be unedited, so that it is read again. */
void gs_lines_unread(GsLines *lines, char *line);

const char *gs_lines_path(const GsLines *lines);

/* The number of the line last returned, counting from 1. */
int64_t gs_lines_number(const GsLines *lines);

/* Whether the line last returned has no line end, as in a file that was cut short. */
bool gs_lines_is_unended(const GsLines *lines);

/* Sets the input error "FILE:LINE: message" for the line last returned. Returns false. */
bool gs_lines_error(const GsLines *lines, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Reads a finite decimal number at the start of text, correctly rounded, in any locale. Returns
 * the first character after it, or NULL if there is none. decimal_mark is '.' or ','. */
const char *gs_scan_number(const char *text, char decimal_mark, double *number);

/* A number as people read it: to the digits that matter, and empty for NAN. */
char *gs_round_number(double number);

/* Appends XML, in which the arguments stay text. */
void gs_append_markup(GString *markup, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Splits at each separator outside parentheses, and strips the parts. Free with g_strfreev. */
char **gs_split_list(const char *text, char separator);

/* The place of a name in a NULL-terminated list, in any letter case; else -1. */
int gs_find_name(const char *const *names, const char *name);

/* The one of the NULL-terminated known names that a name seems to be a misspelling of; or NULL. */
const char *gs_nearest_name(const char *name, const char *const *known);

/* Sets the input error "unknown WHAT 'NAME'", followed by the nearest of the NULL-terminated known
 * names or, when none is near, by all of them. Returns false. */
bool gs_unknown_name_error(GError **error, const char *what, const char *name,
                           const char *const *known);

/* Gathers names for one note, each once and in the order met. */
typedef struct GsCases GsCases;

GsCases *gs_cases_new(void);
void gs_cases_free(GsCases *cases);
void gs_cases_add(GsCases *cases, const char *name);

/* Such as "'a', 'b'", with "and 290 more" after the first ten. NULL if there are none. */
char *gs_cases_text(const GsCases *cases);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsCases, gs_cases_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsLines, gs_lines_close)

GS_END_DECLS
