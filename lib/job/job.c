/* Questions about a job, arrays, and lists of jobs. */
#include "lib/job/job.h"

G_GNUC_NO_INLINE JobDetail *job_ensure_detail(GsJob *job) {
    if (!job->task.detail) {
        JobDetail *detail = job_pool_take_detail(job_pool_of(job));
        *detail = (JobDetail){.members = 1};
        job->task.detail = &detail->detail;
    }
    return job_detail(job);
}

static bool holds_only_a_count(const GsJob *job) {
    const JobDetail *detail = job_detail(job);
    const GsTaskDetail *task = &detail->detail;
    return !task->name && !job_has_requirements(job) && task->input == 0 && task->output == 0 &&
           task->budget == 0 && !detail->broker_data && !detail->moved && !detail->workload &&
           !detail->workflow && !detail->kill && !detail->lacks_estimate && !detail->submitter &&
           !detail->group && detail->predicted_work == 0 && !detail->has_recorded_wait;
}

G_GNUC_NO_INLINE GsJob *job_split(JobPool *pool, GsJob *job, int members) {
    g_return_val_if_fail(members > 0 && members < job_members(job), NULL);
    GsJob *part = job_pool_take(pool);
    *part = *job;
    job_prefetch(pool->free_jobs);
    job_detail(job)->members -= members;
    job->id += members;
    if (members == 1 && holds_only_a_count(job)) {
        part->task.detail = NULL;
        return part;
    }
    JobDetail *detail = job_pool_take_detail(pool);
    *detail = *job_detail(job);
    part->task.detail = &detail->detail;
    if (detail->detail.name)
        g_rc_box_acquire((char *)detail->detail.name);
    if (detail->detail.times) {
        g_rc_box_acquire((double *)detail->detail.times);
        pool->rows++;
    }
    detail->members = members;
    detail->staging = NULL;
    detail->expected_arrival = 0;
    detail->claim = NULL;
    detail->committed = 0;
    return part;
}

const GsTask *gs_job_task(const GsJob *job) {
    return &job->task;
}

int64_t gs_job_id(const GsJob *job) {
    return job->id;
}

int gs_job_priority(const GsJob *job) {
    return job->priority;
}

GsJobState gs_job_state(const GsJob *job) {
    return job->state;
}

int gs_job_submitter(const GsJob *job) {
    return job_submitter(job);
}

int gs_job_group(const GsJob *job) {
    return job_group(job);
}

double gs_job_start_time(const GsJob *job) {
    return job->mark == JOB_STARTED ? job->start : NAN;
}

int gs_job_interruptions(const GsJob *job) {
    return G_UNLIKELY(job->task.detail) ? job_detail(job)->interruptions : 0;
}

int gs_job_members(const GsJob *job) {
    return job_members(job);
}

GsJob *gs_job_next(const GsJob *job) {
    return job->next;
}

void *gs_job_data(const GsJob *job) {
    return job->task.detail ? job_detail(job)->broker_data : NULL;
}

void gs_job_set_data(GsJob *job, void *data) {
    job_ensure_detail(job)->broker_data = data;
}

void gs_job_list_append(GsJobList *list, GsJob *job) {
    job_list_append(list, job);
}

void gs_job_list_remove(GsJobList *list, GsJob *job) {
    job_list_remove(list, job);
}

GsJob *gs_job_list_pop(GsJobList *list) {
    GsJob *job = list->first;
    if (job)
        job_list_remove(list, job);
    return job;
}

int job_compare_arrivals(const void *a, const void *b) {
    const GsJob *first = *(GsJob *const *)a, *second = *(GsJob *const *)b;
    if (first->task.arrival != second->task.arrival)
        return first->task.arrival < second->task.arrival ? -1 : 1;
    if (first->task.user != second->task.user)
        return first->task.user - second->task.user;
    return (first->id > second->id) - (first->id < second->id);
}
