/* What follows when a task ends, and how an application is counted when its last one has. */
#include "agents.h"

static ApplicationOutcome outcome_of(const GsJob *job, double now) {
    if (gs_job_state(job) == GS_JOB_COMPLETED)
        return gs_time_before(gs_job_task(job)->deadline, now) ? OUTCOME_LATE : OUTCOME_MET;
    return gs_job_state(job) == GS_JOB_UNFINISHED ? OUTCOME_UNFINISHED : OUTCOME_ABORTED;
}

/* Deadlines are hard: an application has its utility, which is its importance, only if it meets
 * them. */
static void conclude(Application *application) {
    Totals *totals = &application->broker->totals;
    const int count = application->is_measured ? application->copies : 0;
    if (application->phase == PHASE_SUBMITTED)
        g_queue_unlink(&application->interface->inbox, &application->in_line);
    if (application->phase <= PHASE_HELD)
        application->number = ++totals->applications;
    if (application->phase == PHASE_ABORTED)
        application->outcome = OUTCOME_ABORTED;
    else if (application->outcome == OUTCOME_ABORTED)
        application->reason = TASK_FAILED;
    main_agent_retire(application);
    totals->outcomes[application->outcome] += count;
    totals->degraded += count > 0 && application->stretch > 1 && application->has_run;
    if (application->outcome != OUTCOME_UNFINISHED || application->has_missed) {
        const double utility = count * (application->level + 1.0);
        totals->possible_utility += utility;
        totals->utility += application->outcome == OUTCOME_MET ? utility : 0;
    }
    agreements_note_outcome(application);
    if (application->array)
        interface_agent_note_member_end(application->array);
    application_release(application);
}

static void ready_children(const Task *task) {
    for (guint i = 0; task->children && i < task->children->len; i++) {
        Task *child = task->children->pdata[i];
        if (--child->open_parents == 0)
            watcher_note_ready(child);
    }
}

void task_settle(Task *task) {
    Application *application = task->application;
    const Negotiation *broker = application->broker;
    const ApplicationOutcome outcome = outcome_of(task->job, broker_now(broker));
    application->outcome = MAX(application->outcome, outcome);
    application->has_missed |= outcome != OUTCOME_MET && !broker_is_undecided(broker, task->job);
    application->is_measured = gs_grid_measures(broker->grid, task->job);
    application->copies = gs_job_members(task->job);
    task->state = TASK_ENDED;
    task->job = NULL;
}

void application_drop_task(Application *application) {
    if (--application->live_tasks == 0)
        conclude(application);
}

void task_note_end(Task *task) {
    const bool has_completed = gs_job_state(task->job) == GS_JOB_COMPLETED;
    watcher_note_end(task);
    task_settle(task);
    if (has_completed)
        ready_children(task);
    application_drop_task(task->application);
}
