/* The stretch of time that a run's metrics cover, and counters that keep to it. */
#pragma once

#include <gridspan/job.h>

GS_BEGIN_DECLS

typedef struct {
    double start;    /* the first submission, or the end of the warm-up if that is later */
    double end;      /* when a job last ended or left its PEs; in the end, any horizon reached */
    bool is_cut_off; /* the run is over, since it has reached its horizon */
} GsWindow;

GsWindow gs_grid_window(const GsGrid *grid);

/* Whether the job counts in means: it arrived after the warm-up. */
bool gs_grid_measures(const GsGrid *grid, const GsJob *job);

/* Whether the job starves if the horizon cuts it off: it arrived in the first half of the run. */
bool gs_grid_starves(const GsGrid *grid, const GsJob *job);

/* A sum of what happens within the window. All zeros is an empty one. */
typedef struct {
    double total, total_at_end, latest;
} GsCounter;

void gs_count(GsCounter *counter, const GsGrid *grid, double amount);

/* Adds the level for each second since the last call. Call it before the level changes, and before
 * reading. */
void gs_count_level(GsCounter *counter, const GsGrid *grid, double level);

double gs_counter_read(const GsCounter *counter, const GsGrid *grid);

/* PE-seconds within the window. */
typedef struct {
    double busy, available;
} GsUsage;

GsUsage gs_resource_usage(const GsResource *resource);

/* Busy over available; NAN if it was never available. */
double gs_resource_utilisation(const GsResource *resource);

GS_END_DECLS
