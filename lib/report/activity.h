/* Utilisation, queue length and waits through a run, summed as its jobs stream past. */
#pragma once

#include "lib/figure/figure.h"

#include <gridspan/grid.h>

typedef struct Activity Activity;

/* Free it before the grid. */
Activity *activity_new(GsGrid *grid);
void activity_free(Activity *activity);
void activity_add(Activity *activity, const GsJobRecord *job);

/* Adds those three figures. */
void activity_plot(Activity *activity, GPtrArray *figures);

/* A heat map of each resource's utilisation over time. */
GsFigure *activity_by_resource(const Activity *activity);
