/* What an experiment's results say: who wins, by how much, and whether that could be chance.
 * doc/concepts/experiments.md gives the rules. Everything here borrows from the results. */
#pragma once

#include <gridspan/metric_info.h>
#include <gridspan/results.h>
#include <gridspan/statistics.h>

GS_BEGIN_DECLS

/* Below this, a corrected p-value is called unlikely to be chance. */
#define GS_SIGNIFICANCE 0.05

/* A contender against the leader of its ranking. */
typedef struct {
    int contender;
    double mean_rank;
    /* At one point, losing jobs puts it behind all with a smaller setback, whatever the metric.
     * Across points it is the sum. */
    int setback;
    int blocks_by_jobs; /* in which lost jobs, and not the metric, set it and the leader apart */
    /* At one point, a contender that it may not rank above, for losing more jobs; or -1. Of
     * several, it is one with the greatest setback. */
    int held_by;
    double jobs_behind; /* how many more it loses than the leader, on average */
    /* Its metric over the leader's: of their means at one point, and the geometric mean across
     * points. NAN unless all are positive. */
    double ratio;
    int wins, ties, losses; /* the leader's, over the blocks in which either has the metric */
    /* Student's on replications, or Wilcoxon's across matrices, with Holm's correction over all
     * pairs. NAN for no test. */
    double p_value;
    bool shares_lead; /* it is the leader, or only the order of listing puts it behind */
} GsStanding;

/* Its blocks are the replications at one point, or else several points with their means. */
typedef struct {
    const char *name;
    int blocks;
    GsStanding *standings; /* one for each contender, the leader first */
    double friedman_p;     /* NAN for no test */
    /* Between places 0 and 1, 0 and 2, and so on, then 1 and 2, with Holm's correction. NULL for
     * no tests. */
    double *pair_p_values;
} GsRanking;

typedef struct {
    char *name; /* of the matrix, or such as "jobs=100, load=0.9"; empty if nothing is swept */
    int replications;   /* those that every contender has finished; at least 1 */
    const GsRun **runs; /* at replication * contender_count + contender */
    double lower_bound; /* on a matrix's ranked metric; NAN if it has none, and for a scenario */
    GsRanking ranking;
    const char **values; /* of each parameter; NULL for one in which its runs differ */
} GsPoint;

/* A parameter that stands for a whole scheduler, policy or broker type makes contenders, and not
 * points. So the numbers here may differ from those in a GsRun. */
typedef struct {
    const GsResults *results;
    char *metric;
    bool more_is_better;
    const struct Bounded *bounded; /* private: the columns of the metric's bound, if it has one */
    int contender_count;
    char **contenders; /* their names, which differ */
    GArray *swept;     /* of int: the parameters that tell the points apart */
    GPtrArray *points; /* of GsPoint; empty if too few runs have finished */
    GsRanking overall; /* across the points, or that of the only one */
    GArray *classes;   /* of GsRanking, across the matrices of each; empty for under two classes */
    int baseline;      /* the contender that the others are measured against; -1 for none */
    GArray *subjects;  /* of int: the others that the question names */
    char **shown;      /* the metrics that matter, the ranked one first, and then NULL */
} GsAnalysis;

/* The metric may start with "min:" or "max:" to say which is better. NULL takes the results' own,
 * or else hypervolume for fronts, makespan for a batch, workflow_response for a stream of
 * workflows, and mean_response for other arrivals. */
GsAnalysis *gs_analysis_new(const GsResults *results, const char *metric, GError **error);
void gs_analysis_free(GsAnalysis *analysis);

/* Of any metric, over the point's replications. */
GsEstimate gs_point_estimate(const GsAnalysis *analysis, const GsPoint *point, int contender,
                             const char *metric);

/* The main finding, in one sentence. Free it with g_free. */
char *gs_analysis_answer(const GsAnalysis *analysis);

/* The findings in plain words, and then NULL. After any caveats, they begin with the answer. Free
 * both of these with g_strfreev. */
char **gs_analysis_verdict(const GsAnalysis *analysis);

/* The runs' notes, each once. */
char **gs_analysis_notes(const GsAnalysis *analysis);

typedef struct {
    char *title;
    GsTable *table;
} GsSection;

/* The summary's few tables, the main one first, as an array of GsSection that frees them. */
GArray *gs_analysis_tables(const GsAnalysis *analysis);

/* The same with every metric in the first. */
GArray *gs_analysis_all_tables(const GsAnalysis *analysis);

/* Verdict, tables and notes, as text, Markdown or LaTeX. Text has the one table that fits a screen.
 * As JSON, it is summary.json. */
void gs_analysis_write(const GsAnalysis *analysis, GsFormat format, GString *out);

/* The same, where `columns` may name the metrics to show, as "a,b" or "all". */
void gs_analysis_write_summary(const GsAnalysis *analysis, GsFormat format, const char *columns,
                               GString *out);

/* Fails if `columns`, which may be NULL, has a name that is neither defined nor in the results. */
bool gs_check_columns(const GsResults *results, const char *columns, GError **error);

/* The ranked metric for instances or points by contenders, in any format. */
void gs_analysis_write_paper_table(const GsAnalysis *analysis, GsFormat format, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsAnalysis, gs_analysis_free)

GS_END_DECLS
