/* Jobs that end before any agent has them: no resource suits them, or a parent did not complete.
 * Each still belongs to an application. It stays one of its tasks until the end of the instant, so
 * that the children that arrive behind it can join. */
#include "agents.h"

typedef struct {
    int64_t id; /* of its job */
    Task *task;
    int lost_jobs; /* at its application's level, which later tasks may raise */
} Misfit;

/* NULL unless that parent's application can still take a task. */
static Application *find_relatives(const InterfaceAgent *interface, const GsJob *job, int parent) {
    const GsJob *open = gs_job_parent(job, parent);
    const int64_t id = gs_job_parent_id(job, parent);
    /* Each of a user's workloads has its own ids. */
    const GsParent *link = &gs_job_task(job)->detail->parents[parent];
    const bool is_misfit =
        !open && link->target < 0 && !gs_time_before(link->finish, broker_now(interface->broker));
    const Misfit *misfit = is_misfit ? g_hash_table_lookup(interface->misfits_by_id, &id) : NULL;
    const Task *task = open ? gs_job_data(open) : misfit ? misfit->task : NULL;
    return task && task->application->phase == PHASE_SUBMITTED ? task->application : NULL;
}

void misfits_add(InterfaceAgent *interface, GsJob *job) {
    if (!interface->misfits) {
        interface->misfits = g_ptr_array_new_with_free_func(g_free);
        interface->misfits_by_id = g_hash_table_new(g_int64_hash, g_int64_equal);
    }
    Application *application = application_new(interface, job);
    Task *task = application->first;
    g_queue_push_tail_link(&interface->inbox, &application->in_line);
    const GsTaskDetail *detail = gs_job_task(job)->detail;
    const bool is_new = !gs_time_before(gs_job_task(job)->arrival, broker_now(interface->broker));
    for (int parent = 0; is_new && detail && parent < detail->parent_count; parent++) {
        Application *relatives = find_relatives(interface, job, parent);
        if (relatives)
            application = application_merge(relatives, application);
    }
    task_settle(task);
    Misfit *misfit = g_new(Misfit, 1);
    *misfit = (Misfit){gs_job_id(job), task, broker_count_judged(interface->broker, job)};
    g_ptr_array_add(interface->misfits, misfit);
    g_hash_table_add(interface->misfits_by_id, misfit);
    gs_rounds_request(&interface->opening, interface->broker->grid);
}

void misfits_drop(InterfaceAgent *interface) {
    Totals *totals = &interface->broker->totals;
    for (guint i = 0; interface->misfits && i < interface->misfits->len; i++) {
        const Misfit *misfit = interface->misfits->pdata[i];
        Application *application = misfit->task->application;
        totals->jobs[application->level] += misfit->lost_jobs;
        totals->lost[application->level] += misfit->lost_jobs;
        application_drop_task(application);
    }
    misfits_clear(interface);
}

void misfits_clear(InterfaceAgent *interface) {
    g_clear_pointer(&interface->misfits_by_id, g_hash_table_unref);
    g_clear_pointer(&interface->misfits, g_ptr_array_unref);
}
