/* What is known of the least makespan, flowtime or energy: bounds, gaps, and which schedules are
 * optimal. */
#pragma once

#include <gridspan/analysis.h>

/* The columns of a metric that has a lower bound. */
typedef struct Bounded {
    const char *metric, *bound, *gap;
    const char *bound_name; /* in a sentence; NULL where the user chooses the method */
} Bounded;

extern const Bounded bounded_makespan;

/* By the name of the metric or of its gap; NULL for others. */
const Bounded *find_bounded(const char *name);

/* By the name of the bound or of the gap; NULL for others. */
const Bounded *bounded_of_column(const char *name);

/* In percent. */
double gap_above(double value, double bound);

/* Sets `lower_bound`, `gap_percent` and `optimal`, beside the `makespan`. */
void set_bound_metrics(GsMetrics *metrics, double bound, bool is_optimal);

/* Sets the bound and the gap, beside any other metric. */
void set_gap_metrics(GsMetrics *metrics, const Bounded *bounded, double bound);

/* What one run has proved of a matrix holds for all its runs, so that no scheduler looks further
 * from the optimum only because it proves nothing itself. An analysis relies on this. */
void share_bounds(GsResults *results);

/* NULL unless the runs have a bound on the ranked metric. Others say nothing of it. */
const Bounded *ranked_bound(const GsAnalysis *analysis);

/* NAN unless there is a record of the ranked metric. */
double best_published(const GsAnalysis *analysis, const GsPoint *point);

/* Of the ranked metric: one that a run reached and proved, or a public instance's. Or else NAN. */
double known_optimum(const GsAnalysis *analysis, const GsPoint *point);

/* The ranked bound in words: its method, and which contenders may have proved more. */
char *describe_bound(const GsAnalysis *analysis);

/* The replications in which the contender's schedule is proved optimal, by any of the runs. */
int optimal_runs(const GsAnalysis *analysis, const GsPoint *point, int contender);

/* The matrices on which all its schedules are: those of a class, or for NULL all. */
int optimal_points(const GsAnalysis *analysis, int contender, const char *class_name);
