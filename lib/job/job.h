/* The inside of a job, and the pool that jobs live in. */
#pragma once

#include "lib/job/invariant.h"

#include <gridspan/arena.h>
#include <gridspan/job.h>
#include <gridspan/sim.h>

/* What a scheduler is told of a transfer that has no route now. It is finite, since the job can
 * still be assigned, and waits for the link. */
#define UNREACHABLE_DELAY 1e12

/* The side record for what few jobs have. */
typedef struct JobDetail {
    GsTaskDetail detail; /* first, so that the task's pointer leads here */
    int members;
    int interruptions;
    double saved;            /* the share of its true length that a checkpoint has saved */
    double ran;              /* seconds, in the tries that were suspended and lost no work */
    double struck_at;        /* when a machine's failure last interrupted it */
    double committed;        /* what its plan has set aside from its user's budget */
    double expected_arrival; /* at the queue, when it last staged; or 0 */
    double predicted_work;   /* by its resource's predictor; or 0 */
    GsEvent correction;      /* of that prediction */
    union {
        void *broker_data;
        struct JobDetail *next_spare;
    };
    struct Vertex *vertex;
    struct Workflow *workflow;
    struct Staging *staging;
    struct Claim *claim; /* on its resource's agenda */
    double recorded_wait;
    double energy;        /* of its tries, and only for observers; not valid while it runs */
    int submitter, group; /* 0 where the workload names none */
    int workload;         /* as in GsJobRecord */
    int node;
    bool moved;           /* from its user's node to that one */
    bool may_start_early; /* of its named start */
    bool is_plain;        /* known to take its length over the MIPS anywhere, with no work saved */
    bool kill;
    bool has_run; /* in an earlier try */
    bool has_recorded_wait;
    bool lacks_estimate; /* noted only for observers */
    uint8_t failure;     /* a GsFailure */
} JobDetail;

enum {
    NO_RESOURCE = -1,
    JOB_FREE = 255, /* the state of a record in the pool */
};

typedef enum {
    JOB_UNMARKED,
    JOB_IN_FORECAST, /* it has yet to join the queue, but its resource's forecast counts it */
    JOB_STARTED,
} JobMark;

/* Queues hold millions of these, so every byte counts. */
struct GsJob {
    GsTask task; /* first, so that a plan's task leads here */
    GsJob *next, *previous;
    int64_t id;
    double length;
    union {
        double predicted; /* its completion by its latest plan, or NAN; until it starts */
        double start;
    };
    union {
        void *policy_data;             /* while it waits */
        struct Allocation *allocation; /* while it has PEs to itself */
        double end_mark;               /* while it shares them equally */
        size_t slot;                   /* while it shares them oldest first */
    };
    int32_t resource;
    int16_t priority;
    uint8_t state;
    uint8_t mark; /* a JobMark; a whole byte, since bit-fields stall on the store before them */
};

G_STATIC_ASSERT(sizeof(GsJob) <= 96);

typedef struct {
    GsJob *free_jobs;
    GPtrArray *slabs;
    struct Slab *next_slab, *end_slab; /* those that it has yet to use */
    JobDetail *spare_details;
    GsArena *arena;
    int64_t rows; /* jobs that have an ETC row */
    bool is_past_limit;
    bool has_too_many_times; /* is the limit that it has passed */
} JobPool;

/* Every job must have been returned. */
void job_pool_clear(JobPool *pool);
void job_pool_grow(JobPool *pool);
JobPool *job_pool_of(const GsJob *job);
JobDetail *job_pool_take_detail(JobPool *pool);

/* Every job that has not ended. */
void job_pool_foreach(const JobPool *pool, GFunc visit, void *data);
GPtrArray *job_pool_list_live(const JobPool *pool);

/* Orders pointers to jobs by arrival, then by user and id. */
int job_compare_arrivals(const void *a, const void *b);

void job_detail_free(JobPool *pool, JobDetail *detail);

static inline JobDetail *job_detail(const GsJob *job) {
    return (JobDetail *)job->task.detail;
}

JobDetail *job_ensure_detail(GsJob *job);

static inline int job_members(const GsJob *job) {
    return G_UNLIKELY(job->task.detail) ? job_detail(job)->members : 1;
}

static inline bool job_has_run_before(const GsJob *job) {
    return job->task.detail && job_detail(job)->has_run;
}

static inline int job_submitter(const GsJob *job) {
    const JobDetail *detail = job_detail(job);
    return detail && detail->submitter ? detail->submitter : job->task.user;
}

static inline int job_group(const GsJob *job) {
    const JobDetail *detail = job_detail(job);
    return detail && detail->group ? detail->group : job->task.user;
}

static inline GsJob *job_pool_take(JobPool *pool) {
    if (G_UNLIKELY(!pool->free_jobs))
        job_pool_grow(pool);
    GsJob *job = pool->free_jobs;
    INVARIANT(job->state == JOB_FREE);
    pool->free_jobs = job->next;
    return job;
}

static inline void job_pool_return(JobPool *pool, GsJob *job) {
    INVARIANT(job->state != JOB_FREE);
    if (G_UNLIKELY(job->task.detail))
        job_detail_free(pool, job_detail(job));
    job->state = JOB_FREE;
    job->next = pool->free_jobs;
    pool->free_jobs = job;
}

/* GCC takes a function that only prefetches for one without effect, and drops calls to it. */
#define PREFETCHER __attribute__((always_inline)) static inline

PREFETCHER void job_prefetch(const GsJob *job) {
    __builtin_prefetch(job);
    __builtin_prefetch((const void *)((uintptr_t)job + sizeof *job - 1));
}

PREFETCHER void job_detail_prefetch(const void *detail) {
    for (uintptr_t offset = 0; offset < sizeof(JobDetail) + GS_CACHE_LINE - 1;
         offset += GS_CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)detail + MIN(offset, sizeof(JobDetail) - 1)));
}

/* Puts a job after another, or first for NULL. */
static inline void job_list_insert(GsJobList *list, GsJob *after, GsJob *job) {
    GsJob **link = after ? &after->next : &list->first;
    job->previous = after;
    job->next = *link;
    *(job->next ? &job->next->previous : &list->last) = job;
    *link = job;
    list->count++;
}

static inline void job_list_append(GsJobList *list, GsJob *job) {
    INVARIANT(job != list->last && job->state != JOB_FREE && !list->first == (list->count == 0));
    job->previous = list->last;
    job->next = NULL;
    *(list->last ? &list->last->next : &list->first) = job;
    list->last = job;
    list->count++;
}

static inline void job_list_remove(GsJobList *list, GsJob *job) {
    INVARIANT(list->count > 0 && (job->previous ? job->previous->next : list->first) == job);
    INVARIANT((job->next ? job->next->previous : list->last) == job);
    *(job->previous ? &job->previous->next : &list->first) = job->next;
    *(job->next ? &job->next->previous : &list->last) = job->previous;
    list->count--;
}

/* As gs_job_split. */
GsJob *job_split(JobPool *pool, GsJob *job, int members);

/* Whether it takes more than enough PEs for a resource to suit the job. */
static inline bool job_has_requirements(const GsJob *job) {
    const GsTaskDetail *detail = job->task.detail;
    return G_UNLIKELY(detail) && (detail->times || detail->memory > 0 || detail->tags ||
                                  detail->application || detail->gpus > 0 || detail->gpu_models ||
                                  detail->nodes > 0 || detail->exclusive || detail->partition);
}
