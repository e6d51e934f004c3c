/* The plan that a scheduler sees, made from the database, and its decisions put back there. */
#pragma once

#include "tools/testbed/server/server.h"

#include <gridspan/plan.h>

typedef struct {
    GsTask task;
    GsTaskDetail detail;
    Id job, choice;
    const char *basis;
} BatchTask;

typedef struct {
    double epoch;      /* the wall time of the plan's time 0 */
    json_t *resources; /* one for each target */
    GsPlan *plan;
    BatchTask *tasks;
    double *times;

    json_t *applications; /* the set of its jobs' */
    json_t *matching;     /* the set of online resources that can run one of its jobs */
    json_t *missed;       /* those of them that ants did not find for such a job */
    int fallbacks;        /* jobs for which ants found nothing, and which may use any resource */
} Batch;

/* The waiting jobs after the given one whose application is online; LARGEST_BATCH at most. */
json_t *batch_waiting_jobs(Server *server, Id after);

/* Takes those of the jobs that some online resource can run. `found` is NULL, or gives for each
 * application the set of resources that ants have found. */
Batch *batch_new(Server *server, double epoch, const json_t *jobs, const json_t *found);
void batch_free(Batch *batch);

/* Leaves out decisions that a cancellation or a lost worker has overtaken. Says whether any task
 * was deferred. */
bool batch_apply(const Batch *batch, Server *server, const char *scheduler);

/* From the plan's present to the last completion; NAN unless every task is assigned. */
double batch_makespan(const Batch *batch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)
