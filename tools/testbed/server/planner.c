/* The thread that hands waiting jobs to the scheduler. That runs outside the transaction, so a long
 * search holds up nobody. */
#include "tools/testbed/server/discovery.h"

#include <gridspan/scheduler.h>

static const double LONGEST_SLEEP = 60;

/* A batch of fewer jobs gets a share of the time limit, which falls with the square of its size as
 * a search's own budget does. */
static const double JOBS_FOR_WHOLE_LIMIT = 100;

typedef struct {
    GsItem *item;
    GsScheduler *scheduler;
    json_t *made_for; /* the settings and the targets that the scheduler's state belongs to */
} Decider;

typedef struct {
    Server *server;
    double epoch;
    double last_round; /* steady time */
    bool was_interrupted;
    Decider decider;
    bool has_seen_jobs; /* in this round; an empty one need not hold up the next */
} Planner;

/* One batch on its way from the database to the scheduler and back. */
typedef struct {
    json_t *settings;
    Batch *batch;
    Id last_seen; /* of the waiting jobs; 0 if there are no more */

    /* With ants as the source: what they found, and the batch as it would be without them. */
    Discovery *discovery;
    Batch *whole;
} Turn;

static void decider_clear(Decider *decider) {
    g_clear_pointer(&decider->scheduler, gs_scheduler_free);
    g_clear_pointer(&decider->item, gs_item_free);
    g_clear_pointer(&decider->made_for, json_decref);
}

static void turn_clear(Turn *turn) {
    json_decref(turn->settings);
    g_clear_pointer(&turn->batch, batch_free);
    g_clear_pointer(&turn->discovery, discovery_free);
    g_clear_pointer(&turn->whole, batch_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Decider, decider_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Turn, turn_clear)

/* Called outside a transaction. */
static bool decide(Decider *decider, const Server *server, Batch *batch, json_t *settings,
                   GError **error) {
    const double size = MIN(1, gs_plan_task_count(batch->plan) / JOBS_FOR_WHOLE_LIMIT);
    const GsBudget budget = {.seconds = size * size * number_of(settings, "batch-time-limit"),
                             .cancelled = &server->batch_is_stale};
    g_autoptr(json_t) wanted = json_pack("[OO]", settings, batch->resources);
    if (!decider->item || !json_equal(wanted, decider->made_for)) {
        decider_clear(decider);
        const GsEnvironment environment = {.registry = server->registry,
                                           .seed = gs_seed(integer_of(settings, "batch-seed"), 0),
                                           .budget = budget};
        decider->item = gs_item_parse(environment.registry, GS_KIND_SCHEDULER,
                                      text_of(settings, "scheduler"), error);
        if (!decider->item ||
            !(decider->scheduler = gs_scheduler_new(decider->item, &environment, error)))
            return false;
        decider->made_for = g_steal_pointer(&wanted);
    }
    gs_scheduler_set_budget(decider->scheduler, budget);
    return gs_scheduler_run(decider->scheduler, batch->plan, error);
}

static void note_failure(Server *server, const GError *error) {
    g_autofree char *failure = error ? g_utf8_make_valid(error->message, -1) : NULL;
    if (failure && g_strcmp0(failure, server->scheduler_failure) != 0)
        log_write(server->log, LOG_PROBLEM, "%s", failure);
    g_free(server->scheduler_failure);
    server->scheduler_failure = g_steal_pointer(&failure);
}

static bool prepare_turn(Planner *planner, Turn *turn, Id after, GError **error) {
    Server *server = planner->server;
    store_begin(server->store);
    g_atomic_int_set(&server->batch_is_stale, server->stopping);
    turn->settings = json_deep_copy(server->settings);
    g_autoptr(json_t) jobs = batch_waiting_jobs(server, after);
    planner->has_seen_jobs |= json_array_size(jobs) > 0;
    turn->last_seen = integer_of(json_array_get(jobs, LARGEST_BATCH - 1), "id");
    turn->batch = batch_new(server, planner->epoch, jobs, NULL);
    if (gs_plan_task_count(turn->batch->plan) > 0 &&
        g_str_equal(text_of(turn->settings, "batch-source"), "ants")) {
        server->planning = "ants are looking for a batch's resources";
        turn->discovery = discovery_run(server, turn->batch);
        /* Queues and workers have moved on meanwhile. */
        batch_free(turn->batch);
        turn->batch = batch_new(server, planner->epoch, jobs, turn->discovery->found);
        if (json_object_size(turn->batch->missed) > 0)
            turn->whole = batch_new(server, planner->epoch, jobs, NULL);
    }
    server->planning = "the scheduler is working on a batch";
    return store_end(server->store, true, error);
}

/* The jobs are on their way by now. A scheduler of its own leaves the planner's state alone. */
static bool compare_with_registry(Server *server, const Turn *turn, Id record, GError **error) {
    g_auto(Decider) decider = {0};
    const bool decided = decide(&decider, server, turn->whole, turn->settings, NULL);
    store_begin(server->store);
    if (decided && !g_atomic_int_get(&server->batch_is_stale))
        discovery_compare(server, record, turn->whole);
    return store_end(server->store, true, error);
}

/* Gives the job after which the next batch starts, or 0. */
static Id place_batch(Planner *planner, Id after, GError **error) {
    Server *server = planner->server;
    g_auto(Turn) turn = {0};
    if (!prepare_turn(planner, &turn, after, error))
        return 0;
    if (gs_plan_task_count(turn.batch->plan) == 0)
        return turn.last_seen;
    g_autoptr(GError) failure = NULL;
    bool decided = decide(&planner->decider, server, turn.batch, turn.settings, &failure);
    store_begin(server->store);
    planner->was_interrupted = g_atomic_int_get(&server->batch_is_stale);
    decided &= !planner->was_interrupted;
    note_failure(server, planner->was_interrupted ? NULL : failure);
    if (decided && batch_apply(turn.batch, server, planner->decider.item->label))
        server->has_work = true;
    const Id record =
        decided && turn.discovery ? discovery_record(server, turn.discovery, turn.batch) : 0;
    if (!store_end(server->store, true, error) || !decided) {
        decider_clear(&planner->decider);
        return 0;
    }
    return !turn.whole || compare_with_registry(server, &turn, record, error) ? turn.last_seen : 0;
}

static bool await_round(Planner *planner, bool retries) {
    Server *server = planner->server;
    store_begin(server->store);
    server->planning = NULL;
    server->has_work |= retries;
    while (!server->stopping) {
        const double early =
            planner->last_round + number_of(server->settings, "batch-interval") - steady_seconds();
        if (server->has_work && early <= 0)
            break;
        store_wait(server->store, &server->work_arrived,
                   steady_deadline(server->has_work ? early : LONGEST_SLEEP));
    }
    server->has_work = false;
    store_end(server->store, false, NULL);
    return !g_atomic_int_get(&server->stopping);
}

void *planner_main(void *server) {
    Planner planner = {.server = server, .epoch = wall_seconds(), .last_round = -INFINITY};
    for (bool failed = false; await_round(&planner, failed);) {
        g_autoptr(GError) error = NULL;
        for (Id after = 0; (after = place_batch(&planner, after, &error));)
            continue;
        if (planner.has_seen_jobs || error)
            planner.last_round = planner.was_interrupted ? -INFINITY : steady_seconds();
        planner.was_interrupted = planner.has_seen_jobs = false;
        if ((failed = error != NULL))
            log_write(planner.server->log, LOG_PROBLEM, "%s", error->message);
    }
    decider_clear(&planner.decider);
    return NULL;
}
