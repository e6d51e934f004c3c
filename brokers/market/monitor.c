/* Meta-monitoring: samples machines and jobs into archives, and applies the rules to those. */
#include "market.h"

#include "brokers/common/sites/site_map.h"

#include <gridspan/machine.h>

#define HOUR 3600.0
#define MAX_ARCHIVE_BYTES 4e9
#define MAX_HANDICAP 100.0

/* What the rules are making of a machine, or of a user's jobs on a cluster. */
typedef struct {
    uint32_t firing; /* a bit for each rule */
    double held_until;
} RuleState;

typedef struct {
    RuleState state;
    uint32_t rules; /* that watch it */
    bool is_drained;
    int failures; /* that it had had when it was drained */
} MachineWatch;

typedef struct {
    int agent;
    RuleState state;
    double handicap;
    Archive *archive;
} ProgressWatch;

typedef struct {
    GArray *clusters;  /* a site map of the clusters where the user's jobs have been sampled */
    double held_until; /* the latest of theirs */
} UserWatch;

struct Monitor {
    Market *market;
    Rulebook book;
    uint32_t progress_rules;
    size_t health_size, watch_size; /* of the first of a machine's archives, and of both */
    MachineWatch *watches;          /* of all clusters in turn */
    char *archives;                 /* for each machine, those of its health and its load */
    UserWatch *users;               /* one for each user */
};

static uint32_t list_rules(const Rulebook *book, const GsResource *resource, int machine) {
    uint32_t rules = 0;
    for (int i = 0; i < book->count; i++) {
        const Rule *rule = &book->rules[i];
        const bool applies =
            resource
                ? rule->reading != READING_PROGRESS &&
                      (!rule->kind || gs_resource_machine_is_of_kind(resource, machine, rule->kind))
                : rule->reading == READING_PROGRESS;
        rules |= (uint32_t)applies << i;
    }
    return rules;
}

Monitor *monitor_new(Market *market, const Rulebook *book, const GsParams *broker, GError **error) {
    size_t count = 0;
    for (int agent = 0; agent < market->exchange.count; agent++)
        count += gs_resource_machine_count(market->sites.all[agent].resource);
    const size_t health_size = archive_size(&book->layouts[READING_HEALTH]);
    const size_t watch_size = health_size + archive_size(&book->layouts[READING_LOAD]);
    const size_t total = MAX(count * watch_size, 1);
    char *archives = (double)total <= MAX_ARCHIVE_BYTES ? g_try_malloc0(total) : NULL;
    if (!archives) {
        gs_params_error(
            broker, error,
            "needs %.1f GB for the archives of %zu machines, and the limit is %g GB or "
            "the memory there is; shorten the rules' windows, or set monitoring=\"false\"",
            (double)total / 1e9, count, MAX_ARCHIVE_BYTES / 1e9);
        return NULL;
    }
    Monitor *monitor = g_new(Monitor, 1);
    *monitor = (Monitor){market,
                         *book,
                         list_rules(book, NULL, 0),
                         health_size,
                         watch_size,
                         g_new0(MachineWatch, count),
                         archives,
                         g_new0(UserWatch, gs_grid_user_count(market->grid))};
    MachineWatch *watch = monitor->watches;
    for (int agent = 0; agent < market->exchange.count; agent++) {
        const GsResource *resource = market->sites.all[agent].resource;
        for (int machine = 0; machine < gs_resource_machine_count(resource); machine++)
            watch++->rules = list_rules(book, resource, machine);
    }
    return monitor;
}

void monitor_free(Monitor *monitor) {
    const Market *market = monitor->market;
    for (int user = 0; user < gs_grid_user_count(market->grid); user++) {
        g_autoptr(GArray) clusters = monitor->users[user].clusters;
        for (guint i = 0; clusters && i < clusters->len; i++)
            g_free(g_array_index(clusters, ProgressWatch, i).archive);
    }
    g_free(monitor->users);
    g_free(monitor->archives);
    g_free(monitor->watches);
    g_free(monitor);
}

/* Tests some rules on the archives of one subject, which the alert names. A rule alerts when it
 * begins to fire. Returns the strongest action that is called for. */
static Action apply_rules(Monitor *monitor, RuleState *state, uint32_t rules,
                          Archive *const *archives, Alert alert) {
    Action action = ACTION_ALERT;
    uint32_t firing = 0;
    for (; rules; rules &= rules - 1) {
        const int number = __builtin_ctz(rules);
        const Rule *rule = alert.rule = &monitor->book.rules[number];
        alert.value =
            archive_statistic(archives[rule->reading], &monitor->book.layouts[rule->reading],
                              rule->window, rule->statistic);
        if (rule->statistic == STATISTIC_TREND)
            alert.value *= HOUR / monitor->market->sample_period;
        if (!(alert.value < rule->below || alert.value > rule->above))
            continue;
        firing |= UINT32_C(1) << number;
        if (!(state->firing >> number & 1))
            journal_add_alert(monitor->market->journal, alert);
        if (rule->action != ACTION_ALERT)
            state->held_until = fmax(state->held_until, alert.time + rule->hold);
        action = MAX(action, rule->action);
    }
    state->firing = firing;
    return action;
}

/* A job that has run for less than a checkpoint costs has nothing worth saving yet. */
static void checkpoint_machine(Market *market, GsResource *resource, int machine) {
    const double cost = market->checkpoint_cost, now = gs_grid_now(market->grid);
    market->is_checkpointing = true;
    for (GsJob *job = gs_resource_first_running(resource), *next; job; job = next) {
        next = gs_job_next(job);
        if (!gs_resource_machine_runs(resource, machine, job) ||
            now - gs_job_start_time(job) < cost)
            continue;
        journal_count_checkpoint(market->journal, gs_job_task(job)->pes * cost);
        gs_job_checkpoint_at_cost(market->grid, job, cost);
    }
    market->is_checkpointing = false;
}

static void begin_drain(Journal *journal, MachineWatch *watch, GsResource *resource, int machine) {
    watch->is_drained = gs_resource_drain_machine(resource, machine);
    if (watch->is_drained)
        journal_count_drain(journal);
}

static void lift_drain(MachineWatch *watch, GsResource *resource, int machine) {
    watch->is_drained = false;
    gs_resource_resume_machine(resource, machine);
}

/* Returns the health that it read. */
static double sample_machine(Monitor *monitor, MachineWatch *watch, Alert subject) {
    GsResource *resource = monitor->market->sites.all[subject.agent].resource;
    char *bytes = monitor->archives + (size_t)(watch - monitor->watches) * monitor->watch_size;
    Archive *const archives[] = {(Archive *)bytes, (Archive *)(bytes + monitor->health_size)};
    const GsMachineReading reading = gs_resource_read_machine(resource, subject.machine);
    archive_add(archives[READING_HEALTH], &monitor->book.layouts[READING_HEALTH], reading.health);
    archive_add(archives[READING_LOAD], &monitor->book.layouts[READING_LOAD], reading.load);
    const Action action = apply_rules(monitor, &watch->state, watch->rules, archives, subject);
    if (action != ACTION_ALERT && !watch->is_drained) {
        watch->failures = reading.failures;
        begin_drain(monitor->market->journal, watch, resource, subject.machine);
    } else if (action == ACTION_ALERT && watch->is_drained &&
               !gs_time_before(subject.time, watch->state.held_until)) {
        if (reading.failures == watch->failures)
            journal_count_false_alarm(monitor->market->journal);
        lift_drain(watch, resource, subject.machine);
    }
    if (action == ACTION_CHECKPOINT && watch->is_drained && reading.load > 0)
        checkpoint_machine(monitor->market, resource, subject.machine);
    return reading.health;
}

static ProgressWatch *ensure_progress_watch(Monitor *monitor, int user, int agent) {
    ProgressWatch *watch =
        site_map_ensure(&monitor->users[user].clusters, sizeof(ProgressWatch), agent);
    if (!watch->archive)
        watch->archive = g_malloc0(archive_size(&monitor->book.layouts[READING_PROGRESS]));
    return watch;
}

static void sample_job(Monitor *monitor, const GsJob *job, Alert subject) {
    GsResource *resource = monitor->market->sites.all[subject.agent].resource;
    ProgressWatch *watch = ensure_progress_watch(monitor, subject.user, subject.agent);
    const ArchiveLayout *layout = &monitor->book.layouts[READING_PROGRESS];
    archive_add(watch->archive, layout, gs_resource_read_progress(resource, job));
    Archive *const archives[] = {[READING_PROGRESS] = watch->archive};
    if (apply_rules(monitor, &watch->state, monitor->progress_rules, archives, subject) !=
        ACTION_STEER)
        return;
    UserWatch *user_watch = &monitor->users[subject.user];
    user_watch->held_until = fmax(user_watch->held_until, watch->state.held_until);
    const Window window = monitor->book.rules[__builtin_ctz(watch->state.firing)].window;
    const double progress = archive_statistic(watch->archive, layout, window, STATISTIC_MEAN);
    watch->handicap = fmax(1 / fmax(progress, 1 / MAX_HANDICAP), 1);
}

void monitor_sample(Monitor *monitor) {
    Market *market = monitor->market;
    const double now = gs_grid_now(market->grid);
    double lowest = INFINITY;
    MachineWatch *watch = monitor->watches;
    for (int agent = 0; agent < market->exchange.count; agent++) {
        const GsResource *resource = market->sites.all[agent].resource;
        for (int machine = 0; machine < gs_resource_machine_count(resource); machine++, watch++) {
            if (!gs_resource_machine_is_up(resource, machine))
                continue;
            const double health =
                sample_machine(monitor, watch, (Alert){now, NULL, agent, machine, -1, 0});
            lowest = MIN(lowest, health);
        }
        for (int i = 0; monitor->progress_rules && i < PROBES; i++) {
            const GsJob *job = market->agents[agent].probes[i].job;
            if (job && gs_job_state(job) == GS_JOB_RUNNING)
                sample_job(monitor, job, (Alert){now, NULL, agent, -1, gs_job_task(job)->user, 0});
        }
    }
    if (lowest < INFINITY)
        journal_record_health(market->journal, lowest);
}

void monitor_lift_drains(Monitor *monitor) {
    MachineWatch *watch = monitor->watches;
    for (int agent = 0; agent < monitor->market->exchange.count; agent++) {
        GsResource *resource = monitor->market->sites.all[agent].resource;
        for (int machine = 0; machine < gs_resource_machine_count(resource); machine++, watch++)
            if (watch->is_drained)
                lift_drain(watch, resource, machine);
    }
}

bool monitor_steers(const Monitor *monitor, int user) {
    return gs_grid_now(monitor->market->grid) < monitor->users[user].held_until;
}

double monitor_handicap(const Monitor *monitor, int user, int agent) {
    const ProgressWatch *watch =
        monitor_steers(monitor, user)
            ? site_map_find(monitor->users[user].clusters, sizeof(ProgressWatch), agent)
            : NULL;
    return watch && gs_grid_now(monitor->market->grid) < watch->state.held_until ? watch->handicap
                                                                                 : 1;
}
