/* Jobs, as brokers and policies see them: with their estimates, never their true lengths.
 * The grid owns every job, and frees it as soon as it has ended. */
#pragma once

#include <gridspan/plan.h>

GS_BEGIN_DECLS

typedef struct GsGrid GsGrid;
typedef struct GsJob GsJob;
typedef struct GsResource GsResource;

/* doc/concepts/overview.md has a diagram of these. */
typedef enum {
    GS_JOB_AT_BROKER,
    GS_JOB_BLOCKED, /* until its parents have completed */
    GS_JOB_STAGING, /* on its way to a resource */
    GS_JOB_QUEUED,
    GS_JOB_RUNNING,
    GS_JOB_RETURNING, /* its output is on its way home */
    /* The ways to end. */
    GS_JOB_COMPLETED,
    GS_JOB_FAILED,
    GS_JOB_REJECTED,
    GS_JOB_UNFINISHED,
} GsJobState;

/* What a workload says of a job. Start from gs_job_spec(). The grid copies all that it points to.
 */
typedef struct {
    double arrival;
    double length;   /* MI per PE */
    double estimate; /* the declared length; NAN for none */
    double deadline; /* absolute; infinite for none */
    double slack;    /* or a deadline of so many times its fastest run time after arrival; or 0 */
    int64_t id;      /* -1 numbers each user's jobs from 0 */
    int pes;
    int priority;                     /* the higher goes first */
    const struct GsJobExtras *extras; /* NULL for none */
} GsJobSpec;

/* A job that must complete before another starts. */
typedef struct {
    int64_t id;   /* of a job that the same workload has given earlier */
    double bytes; /* that the later job fetches from where this one ran */
} GsDependency;

/* The rarer properties of a job. Zero means none. */
typedef struct GsJobExtras {
    const char *name;     /* stands for the id in results */
    const double *times;  /* an ETC row: the run time on each resource's fastest PE */
    double memory;        /* bytes per PE */
    const char *tags;     /* separated by spaces */
    int members;          /* an array of so many like jobs, with consecutive ids */
    double input, output; /* bytes from and to the user's node */
    double budget;
    const GsDependency *parents;
    int parent_count;
    int child_count;                         /* how many later jobs name this one as a parent */
    const struct GsApplication *application; /* not copied, so it must outlive the grid */
    /* Consecutive jobs of a workload with the same number are one workflow. So are any jobs that
     * dependencies join. */
    int64_t workflow;
    bool kill; /* it fails once it has used up its estimate, on any resource */

    /* What it needs of its machines, besides PEs and memory. */
    double gpus;            /* on each of them; under 1 is a share of one GPU */
    const char *gpu_models; /* those that will do, separated by spaces */
    int nodes;              /* how many machines it spreads its PEs over */
    bool exclusive;         /* it shares no machine with another job */
    const char *partition;

    /* What a log says of it. */
    const char *submitter, *group; /* the log's own user, and their group */
    bool has_recorded_wait;
    double recorded_wait;
} GsJobExtras;

/* A job of one PE, with an exact estimate and no deadline. */
static inline GsJobSpec gs_job_spec(double arrival, double length) {
    return (GsJobSpec){arrival, length, length, INFINITY, 0, -1, 1, 0, NULL};
}

/* The estimate, arrival, deadline, PE count and user. */
const GsTask *gs_job_task(const GsJob *job);

int64_t gs_job_id(const GsJob *job);
int gs_job_priority(const GsJob *job);
GsJobState gs_job_state(const GsJob *job);

/* The user and the group that its workload names, as a log does. Both are numbered in order of
 * first arrival, after the grid's own users. A job that names none has its grid user's number. */
int gs_job_submitter(const GsJob *job);
int gs_job_group(const GsJob *job);

/* Their names, which a resource can tell for any job of its grid. */
const char *gs_resource_submitter_name(const GsResource *resource, int submitter);
const char *gs_resource_group_name(const GsResource *resource, int group);

/* The resource that it was sent to; NULL while it is with the broker. */
GsResource *gs_job_resource(const GsGrid *grid, const GsJob *job);

/* When its latest try started; or will, while its machines boot. */
double gs_job_start_time(const GsJob *job);

/* How often a failure has interrupted it. */
int gs_job_interruptions(const GsJob *job);

/* The next job in the same queue, or among the same resource's running jobs. */
GsJob *gs_job_next(const GsJob *job);

/* A pointer of the broker's own. Members of an array inherit it. */
void *gs_job_data(const GsJob *job);
void gs_job_set_data(GsJob *job, void *data);

/* An array stays one record until its members start. This is how many it still holds. */
int gs_job_members(const GsJob *job);

/* Takes the first members of an array that is with the broker, fewer than all, into a new job. */
GsJob *gs_job_split(GsGrid *grid, GsJob *job, int members);

/* A first-in, first-out list that costs no memory. A job can be in one list at a time, and only
 * while it is with the broker. All zeros is an empty list. */
typedef struct {
    GsJob *first, *last;
    size_t count;
} GsJobList;

void gs_job_list_append(GsJobList *list, GsJob *job);
void gs_job_list_remove(GsJobList *list, GsJob *job);

/* Takes out the first job; NULL if there is none. */
GsJob *gs_job_list_pop(GsJobList *list);

GS_END_DECLS
