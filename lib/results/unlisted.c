#include "lib/results/unlisted.h"

#include "lib/results/files.h"
#include "lib/results/summary_files.h"

#include <unistd.h>

#define NO_VERDICT "|Too few runs have finished"

typedef struct {
    const char *name, *pattern;
} Signature;

static const Signature summaries[] = {
    {ROWS_FILE, "\\Arun,(broker,scheduler|instance,class,scheduler),seed,"},
    {"summary.md", "^\\| (.* )?(contender|scheduler) \\|.*\n\\|[-:|]+$" NO_VERDICT},
    {"summary.tex", "^\\\\medskip\\\\noindent .*\n\\\\nopagebreak$" NO_VERDICT},
    {PAPER_TABLE ".tex", "\\A% Each \\w+'s .*\n\\\\smallskip"},
    {PAPER_TABLE ".md", "\\AEach \\w+'s .*\n\n\\| "},
    {PAPER_TABLE ".csv", "\\A.* sd\"?,winner$"},
    {"summary.json", "\\A\\{\\s*\"metric\":(?s:.*)\"ranking\":"},
    {GS_REPORT_FILE, "<p class=\"byline\">.* Made with Gridspan "},
    {0},
};

static const Signature run_files[] = {
    {"jobs.csv", "\\Ajob_id,workload_name,profile,"},
    {"schedule.txt", "\\A[0-9]+\n[0-9\n]*\\z"},
    {"convergence.csv", "\\Awork,objective\n"},
    {"activity.json", "\\A\\[\\{\"kind\":"},
    {"figures.json", "\\A\\[\\{\"kind\":"},
    {"trace.json", "\\A\\{\"traceEvents\":\\[\n.*process_sort_index"},
    {0},
};

static Inventory *recognise(const char *folder, const Signature *signature) {
    Inventory *inventory = inventory_new();
    for (; signature->name; signature++) {
        g_autofree char *path = g_build_filename(folder, signature->name, NULL);
        if (file_matches(path, signature->pattern))
            inventory_add_file(inventory, folder, signature->name);
    }
    return inventory;
}

/* Adds the files that a recognised one names, each in the first group of a match. */
static void add_mentioned(Inventory *inventory, const char *folder, const char *name,
                          const char *pattern) {
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
    if (inventory_judge(inventory, folder, name) != FILE_INTACT ||
        !g_file_get_contents(path, &text, NULL, NULL))
        return;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *mentioned = g_match_info_fetch(match, 1);
        inventory_add_file(inventory, folder, mentioned);
    }
}

Inventory *recognise_summaries(const char *folder) {
    Inventory *inventory = recognise(folder, summaries);
    add_mentioned(inventory, folder, GS_REPORT_FILE,
                  "<a href=\"(" GS_FIGURE_FOLDER
                  "/[a-z0-9][-a-z0-9_]*\\.(?:svg|pdf|csv))\">(?:Open as SVG|SVG|PDF|CSV)<");
    return inventory;
}

Inventory *recognise_run_files(const char *run_folder) {
    Inventory *inventory = recognise(run_folder, run_files);
    /* The rows of the table of attachments, which is the last figure. */
    add_mentioned(inventory, run_folder, "figures.json",
                  "(?:\"name\":\"attachments\"|\\G(?!\\A)).*?\"([[:alnum:]][-.\\w]*)\\\\t\\d+\"");
    return inventory;
}

/* -1 for a file that is torn, or cannot be read. */
static int64_t count_lines(const char *path) {
    const int file = open_regular_file(path);
    if (file < 0)
        return -1;
    char bytes[BLOCK_BYTES], last = 0;
    int64_t lines = 0;
    ssize_t count;
    while ((count = read(file, bytes, sizeof bytes)) > 0 && !memchr(bytes, 0, count)) {
        for (ssize_t i = 0; i < count; i++)
            lines += bytes[i] == '\n';
        last = bytes[count - 1];
    }
    close(file);
    return count == 0 && last == '\n' ? lines : -1;
}

bool file_is_torn(const char *path) {
    return file_type(path) == S_IFREG && count_lines(path) < 0;
}

char *unlisted_run_damage(const char *run_folder, const GsRun *run, const char *name) {
    const char *needed = run->broker ? "jobs.csv" : "schedule.txt";
    const double lines = run->broker ? 1 + gs_metrics_get(run->metrics, "submitted") : run->tasks;
    for (const Signature *file = run_files; file->name; file++) {
        if (name && strcmp(name, file->name) != 0)
            continue;
        g_autofree char *path = g_build_filename(run_folder, file->name, NULL);
        const bool is_needed = strcmp(file->name, needed) == 0;
        if (is_needed && file_type(path) == 0)
            return g_strconcat(needed, " is missing", NULL);
        if (is_needed ? (double)count_lines(path) < lines : file_is_torn(path))
            return g_strconcat(file->name, " is cut short or damaged", NULL);
    }
    return NULL;
}
