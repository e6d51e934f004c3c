/* The records of an application: its tasks and its negotiators. */
#include "agents.h"

/* The pool rounds sizes up to powers of two. */
G_STATIC_ASSERT(sizeof(Task) <= 256 && sizeof(Application) <= 256);

static void leave_site(Negotiator *negotiator) {
    negotiator->site->free_hosts += negotiator->is_hosted;
    negotiator->is_hosted = false;
}

Negotiator *negotiator_new(Application *application, Site *site) {
    Negotiator *negotiator = gs_pool_take(&site->broker->pool, sizeof *negotiator + sizeof(Offer));
    *negotiator = (Negotiator){.application = application, .site = site};
    Negotiator *last = application->last_negotiator;
    *(last ? &last->next : &application->negotiators) = negotiator;
    return application->last_negotiator = negotiator;
}

void negotiator_drop_offers(Negotiator *negotiator) {
    if (negotiator->offers != negotiator->lone_offer)
        g_free(negotiator->offers);
    negotiator->offers = NULL;
    g_clear_pointer(&negotiator->excerpts, g_ptr_array_unref);
}

static void negotiator_free(Negotiator *negotiator) {
    leave_site(negotiator);
    negotiator_drop_offers(negotiator);
    gs_pool_give(&negotiator->site->broker->pool, negotiator, sizeof *negotiator + sizeof(Offer));
}

void negotiator_leave_if_idle(Negotiator *negotiator) {
    if (negotiator->tasks == 0 && !negotiator->is_engaged)
        leave_site(negotiator);
}

void negotiator_give_up(Negotiator *negotiator) {
    negotiator_drop_offers(negotiator);
    negotiator->is_engaged = false;
    negotiator_leave_if_idle(negotiator);
}

Application *application_new(InterfaceAgent *interface, GsJob *job) {
    Negotiation *broker = interface->broker;
    const GsTask *needs = gs_job_task(job);
    const uint64_t tags = needs->detail ? needs->detail->tags : 0;
    Application *application = gs_pool_take(&broker->pool, sizeof *application);
    Task *task = gs_pool_take(&broker->pool, sizeof *task);
    *task = (Task){.job = job,
                   .application = application,
                   .service = tags ? __builtin_ctzll(tags) : UNTAGGED_SERVICE,
                   .pes = needs->pes,
                   .link.data = task};
    *application = (Application){.broker = broker,
                                 .interface = interface,
                                 .first = task,
                                 .last = task,
                                 .task_count = 1,
                                 .live_tasks = 1,
                                 .level = broker_level(broker, job),
                                 .budget_left = needs->detail && needs->detail->budget > 0
                                                    ? needs->detail->budget
                                                    : INFINITY,
                                 .stretch = 1,
                                 .in_line.data = application,
                                 .holds = 1};
    gs_job_set_data(job, task);
    return application;
}

Application *application_merge(Application *first, Application *second) {
    if (first == second)
        return first;
    Application *kept = first->task_count >= second->task_count ? first : second;
    Application *gone = kept == first ? second : first;
    if (!kept->in_workflows.data) {
        kept->in_workflows.data = kept;
        g_queue_push_tail_link(&kept->broker->workflows, &kept->in_workflows);
    }
    for (Task *task = gone->first; task; task = task->next)
        task->application = kept;
    first->last->next = second->first;
    kept->last = second->last;
    kept->first = first->first;
    kept->task_count += gone->task_count;
    kept->live_tasks += gone->live_tasks;
    kept->outcome = MAX(kept->outcome, gone->outcome);
    kept->is_measured |= gone->is_measured;
    kept->copies = 1;
    kept->level = MAX(kept->level, gone->level);
    kept->budget_left += gone->budget_left;
    gone->first = NULL;
    g_queue_unlink(&gone->interface->inbox, &gone->in_line);
    application_free(gone);
    return kept;
}

void application_free(Application *application) {
    Negotiation *broker = application->broker;
    if (application->in_workflows.data)
        g_queue_unlink(&broker->workflows, &application->in_workflows);
    for (Task *task = application->first, *next; task; task = next) {
        next = task->next;
        g_clear_pointer(&task->children, g_ptr_array_unref);
        gs_pool_give(&broker->pool, task, sizeof *task);
    }
    for (Negotiator *negotiator = application->negotiators, *next; negotiator; negotiator = next) {
        next = negotiator->next;
        negotiator_free(negotiator);
    }
    if (application->bundle != &application->lone_bundle)
        g_free(application->bundle);
    gs_pool_give(&broker->pool, application, sizeof *application);
}

/* Most applications that wait have one task, and would otherwise keep a negotiator for each site.
 */
static void keep_only_watcher(Application *application) {
    Negotiator *watcher = application->first->negotiator;
    for (Negotiator *negotiator = application->negotiators, *next; negotiator; negotiator = next) {
        next = negotiator->next;
        if (negotiator != watcher)
            negotiator_free(negotiator);
    }
    watcher->next = NULL;
    application->negotiators = application->last_negotiator = watcher;
}

void application_release(Application *application) {
    if (--application->holds == 0)
        application_free(application);
    else if (application->holds == 1 && application->phase == PHASE_WATCHING &&
             application->task_count == 1)
        keep_only_watcher(application);
}

void application_spend(Application *application, double cost) {
    application->budget_left -= cost;
    application->interface->budget_left -= cost;
}

const Task *task_parent(const Task *task, int index) {
    const GsJob *job = gs_job_parent(task->job, index);
    return job ? gs_job_data(job) : NULL;
}

double task_deadline(const Task *task, double stretch) {
    const GsTask *needs = gs_job_task(task->job);
    if (stretch == 1)
        return needs->deadline;
    return isinf(stretch) ? INFINITY
                          : needs->arrival + stretch * (needs->deadline - needs->arrival);
}

void task_abort(Task *task) {
    const Application *application = task->application;
    gs_job_withdraw(application->broker->grid, task->job);
    (application->has_run ? gs_job_abort : gs_job_reject)(application->broker->grid, task->job,
                                                          application->reason);
}
