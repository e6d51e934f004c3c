/* Which of a scenario's parameters make points, and which make contenders. */
#pragma once

#include <gridspan/results.h>

typedef struct {
    const GsResults *results;
    GPtrArray *written;    /* each parameter's values, as text, if they use others; or NULL */
    GArray *of_contenders; /* the numbers of those parameters */
} Dimensions;

/* Adds the numbers of the other parameters that vary among the runs to `of_points`. */
Dimensions dimensions_find(const GsResults *results, const GPtrArray *runs, GArray *of_points);
void dimensions_clear(Dimensions *dimensions);

/* The run's value as the scenario has it, such as "easy:depth=${n}". */
const char *written_value(const Dimensions *dimensions, const GsRun *run, int parameter);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dimensions, dimensions_clear)
