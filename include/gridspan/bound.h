/* A certified lower bound on the makespan of independent tasks on unrelated machines.
 *
 * For any machine weights w, the weighted loads of a schedule sum to at least the sum over tasks of
 * min_j w[j] * time[j]. The best weights give the bound of the linear program in which tasks may be
 * split. They also price each choice: a good schedule puts most tasks where w[j] * time[j] is
 * least.
 *
 * A matrix has a row for each task. Times are not negative, and infinite where a task cannot run.
 */
#pragma once

#include <gridspan/base.h>

GS_BEGIN_DECLS

/* No schedule has a smaller makespan, rounding included. The result is at least the largest row
 * minimum, and is rounded up if all times are whole numbers. */
double gs_lower_bound(const double *times, int tasks, int machines);

typedef struct {
    double value;  /* gs_lower_bound's */
    double linear; /* the linear program's alone, to about five digits and never above it */
} GsQuickBound;

GsQuickBound gs_quick_bound(const double *times, int tasks, int machines);

/* Where times have too many digits to be summed exactly, a makespan this close to a bound,
 * relatively, meets it. */
#define GS_BOUND_TOLERANCE 1e-9

/* Whether a bound proves a schedule of this makespan optimal. */
bool gs_meets_bound(const double *times, int tasks, int machines, double makespan, double bound);

/* gs_lower_bound in steps, with ready times and weights:
 *     g_autoptr(GsBound) bound = gs_bound_new(times, ready, tasks, machines);
 *     while (gs_bound_refine(bound)) {} */
typedef struct GsBound GsBound;

/* Borrows the matrix and the ready times, which are NULL if all are 0. */
GsBound *gs_bound_new(const double *times, const double *ready, int tasks, int machines);
void gs_bound_free(GsBound *bound);

/* Takes one step, which reads the matrix once. False when no more can be gained. */
bool gs_bound_refine(GsBound *bound);

/* Valid after any number of steps. It bounds the last completion of a task, so the ready time of
 * a machine that gets no task does not count. */
double gs_bound_value(const GsBound *bound);

/* The part of that which the weights give, with no rounding up. */
double gs_bound_linear(const GsBound *bound);

/* The best weights so far, one for each machine. They are positive and sum to 1. */
const double *gs_bound_weights(const GsBound *bound);

/* How many cells the steps have read so far. */
uint64_t gs_bound_work(const GsBound *bound);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsBound, gs_bound_free)

GS_END_DECLS
