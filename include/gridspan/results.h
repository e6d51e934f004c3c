/* The finished runs of an experiment, in memory and in a folder. doc/reference/results.md describes
 * the files.
 *
 * A point is one matrix, or one combination of a scenario's parameters. At each point every
 * contender, which is a scheduler or a broker, runs once for each replication. */
#pragma once

#include <gridspan/metrics.h>
#include <gridspan/table.h>

GS_BEGIN_DECLS

#define GS_MAX_RUNS 1000000 /* the results of each take about 2 kB of memory */

#define GS_REPORT_FILE "report.html"
#define GS_FIGURE_FOLDER "report-figures"

typedef struct {
    int number;                        /* from 1: through contenders, points, then replications */
    int point, contender, replication; /* from 0 */
    uint64_t seed;
    char *scheduler; /* empty for a broker that has none */
    GsMetrics *metrics;
    bool is_batch;         /* all jobs arrived at time 0 */
    bool is_deterministic; /* it is known to have drawn no random number */
    bool omits_cut_off;    /* its waits and responses are of completed jobs alone, as once saved */

    char *broker;  /* of a scenario's run; NULL otherwise */
    char *policy;  /* of the only resource, where no broker was named; or NULL */
    char **values; /* of each parameter; empty for one that a comparison's scheduler does not use */

    /* Of a matrix's run; NULL and 0 otherwise. */
    char *instance, *class_name;
    int tasks, machines;

    bool is_damaged; /* in its folder; its row is sound all the same */
} GsRun;

void gs_run_free(GsRun *run);

/* What a scenario's parameters do. Lists of texts end in NULL. In a folder that has no levels all
 * is NULL, and the runs' values stand for them. */
typedef struct {
    char ***levels; /* each parameter's values, with ${NAME} for one that changes along the sweep */
    char **item_parameters; /* those that are a whole scheduler, policy, placement or broker */
    /* For each run of a replication, from 0, the first that differs only in what it ignores. */
    int *originals;
} GsDimensions;

typedef struct {
    char *name;
    char *version;  /* of the Gridspan that made them */
    char *command;  /* that repeats them; may be empty */
    char *identity; /* a digest of what decides the outcome of each run */
    char *metric;   /* that the user chose to rank by; NULL for the default */
    char *scenario; /* its XML; NULL for a comparison on matrices */
    char **parameters;
    bool is_drawn; /* its matrices came from the generator */
    int point_count, contender_count;
    GPtrArray *runs; /* of GsRun, by number; those that did not finish are missing */
    char *bound;     /* of a comparison, "quick" or "tight"; NULL for a scenario */

    int planned_runs;  /* in the whole experiment */
    bool is_selection; /* its runs were asked for one by one */
    char **damage;     /* a sentence on each damaged run of the folder; may be NULL */

    /* What the experiment asks. None of it changes a run, and each may be NULL. */
    char *description; /* the question, in the user's words */
    char *baseline;    /* the contender that the others are measured against */
    char **subjects;   /* the contenders that the answer is about, if not the best */
    char **metrics;    /* those that matter, in order; each may start with "min:" or "max:" */
    char *figure;      /* the name of the report's main figure */

    /* Of a comparison that sweeps parameters: for each contender, its scheduler as it was written,
     * such as "kpb:percent=${k}". NULL otherwise. */
    char **templates;

    GsDimensions dimensions; /* of a scenario */
} GsResults;

void gs_results_free(GsResults *results);

/* Puts another question to the same runs. NULL leaves a part as it is. It fails if the baseline
 * names none of the runs' contenders. */
bool gs_results_ask(GsResults *results, const char *description, const char *baseline,
                    const char *metric, GError **error);

/* Sentences on runs that are missing or damaged, and then NULL. Free them with g_strfreev. */
char **gs_results_caveats(const GsResults *results);

/* The names of the runs' figures, in the order of their columns. Free the vector with g_free. */
const char **gs_results_metric_names(const GsResults *results);

/* A row for each run. */
GsTable *gs_results_table(const GsResults *results);

/* --- Folders. --- */

/* Changes whenever older programs could misread a folder. */
#define GS_FOLDER_FORMAT 1

/* Reads every file, to find the runs that are damaged. */
GsResults *gs_results_load(const char *folder, GError **error);

/* All but the runs. */
GsResults *gs_results_load_description(const char *folder, GError **error);

/* The path of one of a run's files, such as "jobs.csv". */
char *gs_run_path(const char *folder, int number, const char *name);

/* Replaces a file of a folder in one step, so that it is never seen half written. */
bool gs_save_text(const char *folder, const char *name, const GString *text, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsRun, gs_run_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsResults, gs_results_free)

GS_END_DECLS
