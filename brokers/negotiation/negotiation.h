/* MAAG's agents. A site has a site manager, and a service agent for each of its services. A user
 * has an interface agent. An application has a main agent, and a negotiator at each site that it
 * deals with, which stays there as the watcher of its reservations.
 *
 * The two ends act on each other only when a message arrives. Each message names a negotiator. */
#pragma once

#include "brokers/common/backlog/backlog.h"
#include "rules.h"

#include <gridspan/figure.h>
#include <gridspan/pool.h>
#include <gridspan/reservation.h>

enum {
    MAX_LEVELS = 16,
    RECENT_ACCOUNTS = 16,
    /* A service's number is that of its tag's bit, which leaves this one for jobs without tags. */
    UNTAGGED_SERVICE = 63,
    SERVICE_COUNT,
};

#define TASK_FAILED "a task of the application failed"

typedef struct Negotiation Negotiation;
typedef struct Site Site;
typedef struct ServiceAgent ServiceAgent;
typedef struct InterfaceAgent InterfaceAgent;
typedef struct Application Application;
typedef struct Negotiator Negotiator;

/* --- Tasks: an application's requests for services. Each is a job. --- */

typedef enum {
    TASK_OPEN,       /* with the main agent */
    TASK_ORDERED,    /* on its way to a negotiator */
    TASK_QUEUED,     /* at a service agent, for a reservation */
    TASK_BOOKED,     /* it has a slot */
    TASK_LAPSED,     /* its slot began before its parents had completed */
    TASK_DISPATCHED, /* in its slot */
    TASK_UNBOOKED,   /* the job goes on, but has left its slot or lost it */
    TASK_ADMITTED,   /* to the resource's queue, which it joins when its parents have completed */
    TASK_SUBMITTED,  /* in that queue, or on its way there */
    TASK_STARTED,    /* by the resource's policy */
    TASK_RETURNED,   /* refused or violated, and on its way back to the main agent */
    TASK_ENDED,
} TaskState;

typedef struct Task {
    GsJob *job;
    Application *application;
    struct Task *next;   /* parents come before their children */
    GPtrArray *children; /* NULL for none */
    TaskState state;
    int service, pes, open_parents;
    bool is_in_bundle;
    bool is_set_aside;  /* for a later round: no site takes it, or one of its ancestors */
    bool has_instances; /* of its own, since it runs with no slot */
    bool is_unreserved; /* its order is for a place in the resource's queue, and not for a slot */

    /* The terms of its order. */
    Negotiator *negotiator;
    ServiceAgent *agent;
    double release, duration;
    double cost;     /* set aside for it; 0 once it is dispatched, when that is spent */
    double due;      /* the latest end for its first slot */
    double last_due; /* and for a renewed one */
    double rank;     /* the least time that it and its descendants need */

    /* Its slot; while it is open or ordered, the planned one. */
    double start, end, agreed_at;
    uint64_t serial;
    GList link; /* in a queue, or among the dispatched */
    GSequenceIter *in_agenda;
    GsEvent overrun; /* of its slot; with none, its last time to start */
    Waiter waiter;
} Task;

/* --- Sites. --- */

typedef enum {
    CONTROL_IGSCDA,
    CONTROL_FIXED,
    CONTROL_MATCHED,
} Control;

typedef enum {
    QUEUE_FDWFQ,
    QUEUE_WFQ,
    QUEUE_ROUND_ROBIN,
} Discipline;

/* What holds for a service at every site. */
typedef struct {
    const char *name; /* in the GIS; empty for the untagged one, and NULL if no site has it */
    int instances;    /* at the start; 0 for a share of the site, when the first request comes */
    int max_instances;
    double start_up;
    GsResource *const *providers; /* as the GIS lists them now */
    int provider_count;
} Service;

/* An instance holds one PE, and a task takes as many instances as it has PEs. */
typedef struct {
    int count; /* with those that are starting */
    int busy;
    GsReservation *lease; /* of their PEs; NULL for none, as on a time-shared resource */
    double ready;         /* when the newest can serve */
    double until;         /* when the lease ends */
    double metered_at, instance_time, busy_time;
    GsCounter measured_instance_time, measured_busy_time;
} Factory;

typedef struct {
    GQueue requests;
    int weight, served; /* requests for each round, or 0 until that is needed; and in this one */
    int asked, dropped; /* since the last review */
    double demand, drop_ratio;
} Level;

/* What a service agent has measured, for its reviews. */
typedef struct {
    GsTimer timer;
    bool is_awake;
    double period, asked_time;       /* the second sums the requests since the last review */
    double instance_time, busy_time; /* at the last review */
    double utilisation;
    double matched_mean; /* of the instances in the rehearsal */
    int matched_count;
} Monitor;

struct ServiceAgent {
    Negotiation *broker;
    Site *site;
    Service *service; /* NULL for that of an allotment */
    Factory factory;
    GsProfile *calendar;             /* the instances that are ready and not booked */
    GSequence *agenda;               /* the booked tasks, by start */
    double middle_start, middle_end; /* of the part of a long agenda that searches pass over */
    bool knows_middle;               /* until the agenda changes */
    GQueue dispatched;
    GsTimer timer;
    Monitor monitor;
    bool was_asked, is_serving;
    bool has_gap;       /* a booked task might start sooner */
    int queued, booked; /* tasks in the queues, and in the agenda */
    int64_t booked_pes;
    int64_t queued_pes;    /* of those that are no workflow's */
    double extended_until; /* the last end of an extension that has yet to displace others, or 0 */
    Level levels[];
};

typedef struct {
    ServiceAgent *agent;
    double start; /* infinite for none */
} Slot;

/* A reservation that keeps a site's PEs for one user. */
typedef struct {
    GList link;
    ServiceAgent *agent;
    const GsUser *user;
    GsTimer timer;
} Allotment;

/* The work that a user's main agents have ordered from a site, and that it has answered. */
typedef struct {
    const Site *site;
    double ordered, answered;
} Account;

struct Site {
    Negotiation *broker;
    GsResource *resource;
    const Backlog *backlog;
    int node;
    int free_hosts;
    int instances, asked_services;
    int64_t unreserved_pes; /* of the tasks that are submitted or started */
    bool is_published;
    bool has_local_users;  /* whose jobs need the PEs that idle instances hold */
    GPtrArray *agents;     /* in order of service */
    GQueue allotments;     /* that are not over, by start */
    Negotiator *addressee; /* of the application that is sending its bundles; NULL otherwise */
    GsTimer review;
    GsTimer yielding;  /* of idle instances to the resource's queue */
    GsTimer reopening; /* when somebody else's reservation may have ended */
};

/* --- Applications. --- */

struct InterfaceAgent {
    Negotiation *broker;
    int node;
    const GsUser *user;
    double budget_left;
    GQueue inbox; /* applications that have no main agent yet */
    int negotiating;
    double ordered_input, ordered_output;      /* bytes of orders that the network has yet to see */
    GHashTable *accounts;                      /* by site */
    Account *recent_accounts[RECENT_ACCOUNTS]; /* by the site's number, modulo their count */
    GsRounds opening;
    GPtrArray *misfits; /* of this instant; NULL for none */
    GHashTable *misfits_by_id;
};

typedef enum {
    PHASE_SUBMITTED,
    PHASE_HELD,        /* an array, until one of its members ends */
    PHASE_NEGOTIATING, /* from the bundles to the last result */
    PHASE_WAITING,     /* for another chance */
    PHASE_WATCHING,
    PHASE_ABORTED,
    PHASE_OVER,
} Phase;

typedef enum {
    OUTCOME_MET,
    OUTCOME_LATE,
    OUTCOME_UNFINISHED,
    OUTCOME_ABORTED,
    OUTCOME_COUNT,
} ApplicationOutcome;

struct Application {
    Negotiation *broker;
    InterfaceAgent *interface;
    int64_t number;
    Task *first, *last;
    int task_count, live_tasks, level;
    int open_members;   /* of an array: split off, and not yet ended */
    Application *array; /* that it was split from, and holds; or NULL */
    double budget_left;
    double stretch;             /* of the time to each deadline; above 1 once the QoS is lowered */
    ApplicationOutcome outcome; /* the worst of its ended tasks' */
    int copies;                 /* that it stands for: an array can end before it is split */
    bool is_measured, has_missed;

    Phase phase;
    const char *reason; /* for its abort */
    Negotiator *negotiators, *last_negotiator;
    Task **bundle; /* the tasks of this round */
    int bundle_size;
    int awaited, attempts, retries;
    bool is_new, has_run, has_alarm;
    bool has_sites; /* in the GIS, for every task of the bundle */
    bool has_set_aside;
    Site *lead; /* that its next round must ask; or NULL */
    double migrated_at;
    GsEvent retry;
    GList in_line;      /* in the inbox, or among the waiting */
    GList in_workflows; /* with no data if it has one task */
    int holds;          /* messages and members under way, and 1 while it has live tasks */
    Task *lone_bundle;  /* saves an allocation */
};

typedef struct {
    ServiceAgent *agent; /* NULL for no offer */
    double start, run_time, cost;
    int instances;
    bool is_unreserved;
    GsProfile *excerpt; /* of the agent's calendar, if the bundle has several tasks; or NULL */
} Offer;

struct Negotiator {
    Application *application;
    Negotiator *next;
    Site *site;
    bool is_hosted;
    bool is_in_round; /* as the main agent knows */
    bool is_engaged;  /* it has reported, and awaits orders */
    int tasks, undecided;
    Offer *offers; /* for each task of the bundle */
    GPtrArray *excerpts;
    Account *account;    /* NULL unless sites have competed for the application */
    double answered;     /* by the account, when the offers were made */
    double ordered_work; /* that the site has yet to answer */
    Offer lone_offer[];  /* room for one, which clearing a new negotiator then passes over */
};

/* --- Messages. --- */

typedef enum {
    /* From the main agent. */
    MESSAGE_BUNDLE,
    MESSAGE_ORDERS,
    MESSAGE_ABORT,
    /* To it. */
    MESSAGE_REPORT,
    MESSAGE_RESULT,
    MESSAGE_ALARM,
    MESSAGE_FAILURE,
} MessageType;

typedef struct {
    Negotiator *negotiator;
    MessageType type;
} Message;

typedef struct {
    Message *messages;
    size_t count, capacity;
} MessageQueue;

/* --- The broker. --- */

typedef struct {
    int64_t jobs[MAX_LEVELS], lost[MAX_LEVELS];
    int64_t applications, outcomes[OUTCOME_COUNT], degraded;
    double utility, possible_utility;
    GsCounter messages, reschedules, refused_moves, instances_created;
    GsCounter reservations, renewals, extensions, revocations, violations;
    GsCounter queue_drops, unreserved, migrations, unreserved_time;
    int instances, busy_instances;
    int unreserved_instances; /* each lasts for as long as its job runs */
    GsRecorder *instance_recorder, *busy_recorder;
    bool clamped_priorities, lacked_return, waited_for_slots;
} Totals;

struct Negotiation {
    GsGrid *grid;
    GsSim *sim;
    GsNetwork *network;
    GsRandom *random;

    Discipline discipline;
    Control control;
    bool reserves_all, allows_growth;
    int level_count, target_sites, max_attempts;
    double margin, tolerance, budget, lookahead;
    double period, step, create_above, destroy_below;
    Controllers controllers;
    Service services[SERVICE_COUNT];

    Site *sites;
    int site_count;
    int64_t pes; /* of all sites */
    Backlogs backlogs;
    InterfaceAgent *interfaces;
    GQueue workflows; /* the applications that have memory outside the pool */
    GQueue waiting;
    GsPool pool;
    MessageQueue instant_messages, held_messages;
    void (*receive)(Message message);
    GsRounds reconnection;
    uint64_t slots;
    Totals totals;
    GString *agreements;
    int64_t saved_applications;
    GArray *rehearsal; /* for each agent's mean number of instances; NULL in a real run */
};

static inline double broker_now(const Negotiation *broker) {
    return gs_sim_now(broker->sim);
}

/* Whether the horizon has cut off a job that might have ended in time. With no deadline, it has
 * done so unless it starved. */
static inline bool broker_is_undecided(const Negotiation *broker, const GsJob *job) {
    const double deadline = gs_job_task(job)->deadline;
    return gs_grid_window(broker->grid).is_cut_off &&
           (isinf(deadline) ? !gs_grid_starves(broker->grid, job)
                            : gs_time_before(broker_now(broker), deadline));
}

/* How many jobs an ended one counts for in the loss ratios. */
static inline int broker_count_judged(const Negotiation *broker, const GsJob *job) {
    const bool is_judged = gs_grid_measures(broker->grid, job) && !broker_is_undecided(broker, job);
    return is_judged ? gs_job_members(job) : 0;
}

static inline bool grows_on_demand(const Negotiation *broker) {
    return broker->allows_growth && broker->control == CONTROL_IGSCDA;
}

static inline int broker_level(const Negotiation *broker, const GsJob *job) {
    return CLAMP(gs_job_priority(job), 0, broker->level_count - 1);
}

/* A bit for each. */
static inline uint64_t site_services(const Site *site) {
    return gs_resource_describe(site->resource)->tags | UINT64_C(1) << UNTAGGED_SERVICE;
}

/* The instances that it has more than PEs. */
static inline int site_excess(const Site *site) {
    return site->instances - gs_resource_offered_pes(site->resource);
}

/* The PEs that no instance holds, and no unreserved task needs. */
static inline int64_t site_spare(const Site *site) {
    return -site_excess(site) - site->unreserved_pes;
}

/* Has idle instances give up their PEs in this instant, if unreserved tasks need them. */
static inline void site_manager_yield(Site *site) {
    if (site->unreserved_pes > 0 && site->instances > 0 && site_spare(site) < 0)
        gs_timer_set(&site->yielding, site->broker->sim, 0);
}

/* Has the site manager review the site in this instant. */
static inline void site_manager_wake(Site *site) {
    gs_timer_set(&site->review, site->broker->sim, 0);
}

/* Has it look at its queues and its agenda in this instant. */
static inline void service_agent_wake(ServiceAgent *agent) {
    if (!agent->is_serving && agent->queued + agent->booked > 0)
        gs_timer_set(&agent->timer, agent->broker->sim, 0);
}

static inline double site_price(const Site *site, const Task *task, double estimate) {
    return gs_resource_describe(site->resource)->price * task->pes * estimate;
}

/* With a sign of 1 as its order sets out, and -1 as that arrives or is given up. */
static inline void task_count_ordered_files(const Task *task, int sign) {
    InterfaceAgent *interface = task->application->interface;
    if (!task->is_unreserved || task->negotiator->site->node == interface->node)
        return;
    const GsTaskDetail *detail = gs_job_task(task->job)->detail;
    interface->ordered_input = MAX(interface->ordered_input + sign * detail->input, 0);
    interface->ordered_output = MAX(interface->ordered_output + sign * detail->output, 0);
}

static inline double allotment_start(const Allotment *allotment) {
    return allotment->agent->factory.ready;
}

/* A slot must be longer than an instant, or it would book nothing. */
static inline double slot_length(const Task *task, double from) {
    const double shortest = 1e-9 * MAX(from, 1e3);
    return MAX(task->duration, shortest);
}

static inline const char *outcome_name(ApplicationOutcome outcome) {
    static const char *const names[] = {"met", "late", "unfinished", "aborted"};
    return names[outcome];
}

static inline const char *service_label(const Service *service) {
    return *service->name ? service->name : "(untagged)";
}
