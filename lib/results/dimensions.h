/* Which of a scenario's parameters make points, and which make contenders. */
#pragma once

#include <gridspan/analysis.h>

/* The parameter's value in the run, as the sweep has it, such as "easy:depth=${n}". */
const char *run_level(const GsResults *results, const GsRun *run, int parameter);

static inline const char *point_level(const GsAnalysis *analysis, const GsPoint *point,
                                      int parameter) {
    return run_level(analysis->results, point->runs[0], parameter);
}

void dimensions_clear(GsDimensions *dimensions);

/* The run's own, unless its broker ignores the scheduler that tells it from an earlier one. */
int original_contender(const GsResults *results, const GsRun *run);

/* Those of the parameters that can change one of the runs. */
GArray *parameters_used(const GsResults *results, const GPtrArray *runs, const GArray *parameters);

/* Whether it has several values, and can change no run. */
bool is_unused(const GsResults *results, int parameter);

/* A key that is the same for runs at the same levels of these parameters. */
char *describe_levels(const GsResults *results, const GsRun *run, const GArray *parameters);

/* The name that a scheduler, policy or other item was given, or else the whole of it. */
char *item_label(const char *item);

/* Adds the number of each parameter that varies among the runs, and that some of them use, to one
 * of the two arrays. */
void sort_parameters(const GsResults *results, const GPtrArray *runs, GArray *of_points,
                     GArray *of_contenders);
