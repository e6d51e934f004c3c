/* The data of Gantt charts. */
#pragma once

#include "lib/figure/figure.h"

#include <gridspan/grid.h>

#include <gridspan/etc.h>
#include <gridspan/results.h>
#include <gridspan/taskgraph.h>

#define GANTT_FIGURE "gantt"
#define GANTT_OTHER_USERS "other users" /* the name of each series that no one user has */

enum {
    GANTT_NOT_COMPLETED = 6, /* a colour; those before it go to names */
};

/* Keeps the jobs that started first, from among all that it is shown. */
typedef struct Gantt Gantt;

/* Without a grid, name its resources and colours before the jobs that have them. */
Gantt *gantt_new(const GsGrid *grid, guint allowance);
void gantt_free(Gantt *gantt);

/* Of a job of the grid that had started. */
void gantt_add(Gantt *gantt, const GsJobRecord *job);

/* Returns its number. */
int gantt_add_resource(Gantt *gantt, const char *name);

/* The colour that has this name in the legend. The first few names get one each. */
int gantt_colour(Gantt *gantt, const char *name);

/* Leaves out what runs at no time between these two. */
void gantt_set_window(Gantt *gantt, double from, double until);

/* Of a job that had started, with a name and a user, and a reason if it did not complete. Its
 * state, id and resource are not read. */
void gantt_place(Gantt *gantt, const GsJobRecord *job, int resource, int colour);

/* Call it once. NULL if no job started. */
GsFigure *gantt_figure(Gantt *gantt);

/* Whether the figure holds every job. */
bool gantt_is_whole(const Gantt *gantt);

/* Whether a saved figure says that it lacks some. */
bool gantt_is_part(const GsFigure *figure);

/* The whole of a run, unless one of these is given. */
typedef struct {
    double from, until; /* 0 for no limit */
    const char
        *job; /* ID or USER/ID. It is marked; with no window, its resource and time are drawn */
} GanttChoice;

/* From the run's jobs.csv. It has the colours and resources of `saved`, which may be NULL. */
GsFigure *gantt_of_jobs(const GsResults *results, const char *folder, int number,
                        GanttChoice choice, const GsFigure *saved, GError **error);

GsFigure *gantt_of_schedule(const GsEtc *matrix, const int *schedule, guint allowance);
GsFigure *gantt_of_graph(const GsTaskGraph *graph, const GsSlot *schedule, guint allowance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gantt, gantt_free)
