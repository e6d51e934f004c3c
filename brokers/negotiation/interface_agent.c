/* The user's interface agent (AUIA): it gathers jobs into applications, gives each a main agent,
 * and answers for the user when the QoS cannot be had. */
#include "agents.h"

enum {
    /* The rest of a burst waits in the inbox, where it takes less memory. */
    MAX_NEW_APPLICATIONS = 256,
    /* An application takes a kilobyte, and the rest of an array nothing. So only this many of its
     * members are under way at once, or enough to keep a large grid busy. */
    MAX_OPEN_MEMBERS = 50000,
    OPEN_MEMBERS_PER_PE = 4,
};

static bool is_full(const Application *array) {
    return array->open_members >= MAX(MAX_OPEN_MEMBERS, OPEN_MEMBERS_PER_PE * array->broker->pes);
}

/* Each member of an array is an application. A full array leaves the inbox to the jobs behind it.
 */
static Application *take_from_inbox(InterfaceAgent *interface) {
    Application *first = interface->inbox.head->data;
    if (first->task_count > 1 || gs_job_members(first->first->job) == 1)
        return g_queue_pop_head_link(&interface->inbox)->data;
    Application *member =
        application_new(interface, gs_job_split(interface->broker->grid, first->first->job, 1));
    member->array = first;
    first->holds++;
    first->open_members++;
    if (is_full(first)) {
        g_queue_pop_head_link(&interface->inbox);
        first->phase = PHASE_HELD;
    }
    return member;
}

/* Late in the instant, when all of a workflow's jobs have come. */
static void create_main_agents(GsSim *sim G_GNUC_UNUSED, void *data) {
    InterfaceAgent *interface = data;
    Negotiation *broker = interface->broker;
    misfits_drop(interface);
    while (interface->inbox.head && interface->negotiating < MAX_NEW_APPLICATIONS) {
        Application *application = take_from_inbox(interface);
        application->number = ++broker->totals.applications;
        application->is_new = true;
        if (isinf(application->budget_left))
            application->budget_left = broker->budget;
        interface->negotiating++;
        main_agent_negotiate(application);
    }
}

static void open_inbox(InterfaceAgent *interface) {
    if (interface->inbox.head)
        gs_rounds_request(&interface->opening, interface->broker->grid);
}

void interface_agent_init(InterfaceAgent *interface, Negotiation *broker, int user) {
    const GsUser *view = gs_grid_user(broker->grid, user);
    *interface = (InterfaceAgent){.broker = broker,
                                  .node = gs_grid_user_node(broker->grid, user),
                                  .user = view,
                                  .opening = {create_main_agents, interface},
                                  .budget_left = view->budget > 0 ? view->budget : INFINITY};
}

void interface_agent_clear(InterfaceAgent *interface) {
    g_clear_pointer(&interface->accounts, g_hash_table_unref);
    misfits_clear(interface);
}

static bool can_join_parents(const GsJob *job, int parent_count) {
    for (int i = 0; i < parent_count; i++) {
        const GsJob *parent = gs_job_parent(job, i);
        const Task *task = parent ? gs_job_data(parent) : NULL;
        if (parent && (!task || task->application->phase != PHASE_SUBMITTED))
            return false;
    }
    return true;
}

bool interface_agent_submit(InterfaceAgent *interface, GsJob *job) {
    const GsTaskDetail *detail = gs_job_task(job)->detail;
    const int parent_count = detail ? detail->parent_count : 0;
    if (!can_join_parents(job, parent_count))
        return false;
    Application *application = application_new(interface, job);
    Task *task = application->first;
    g_queue_push_tail_link(&interface->inbox, &application->in_line);
    for (int i = 0; i < parent_count; i++) {
        if (!gs_job_parent(job, i))
            continue;
        Task *parent = gs_job_data(gs_job_parent(job, i));
        if (!parent->children)
            parent->children = g_ptr_array_new();
        g_ptr_array_add(parent->children, task);
        task->open_parents++;
        application = application_merge(parent->application, application);
    }
    open_inbox(interface);
    return true;
}

void interface_agent_note_progress(Application *application) {
    if (!application->is_new)
        return;
    application->is_new = false;
    application->interface->negotiating--;
    open_inbox(application->interface);
}

void interface_agent_note_member_end(Application *array) {
    array->open_members--;
    if (array->phase == PHASE_HELD) {
        array->phase = PHASE_SUBMITTED;
        g_queue_push_tail_link(&array->interface->inbox, &array->in_line);
        open_inbox(array->interface);
    }
    application_release(array);
}

bool interface_agent_lower_qos(Application *application) {
    const double tolerance = application->broker->tolerance;
    if (application->stretch == tolerance)
        return false;
    application->stretch = tolerance;
    return true;
}

static Account *look_up_account(InterfaceAgent *interface, Site *site) {
    if (!interface->accounts)
        interface->accounts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Account *account = g_hash_table_lookup(interface->accounts, site);
    if (!account) {
        account = g_new0(Account, 1);
        account->site = site;
        g_hash_table_insert(interface->accounts, site, account);
    }
    return account;
}

Account *interface_agent_account(InterfaceAgent *interface, Site *site) {
    Account **recent =
        &interface->recent_accounts[(size_t)(site - interface->broker->sites) % RECENT_ACCOUNTS];
    if (!*recent || (*recent)->site != site)
        *recent = look_up_account(interface, site);
    return *recent;
}
