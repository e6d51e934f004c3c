#include "tools/testbed/server/batch.h"

#include "tools/testbed/server/offers.h"

/* Assigns a resource's queue in batches of its own, so that the forecast follows the worker's
 * rule: jobs start in order, as soon as enough PEs are free. First predictions are mere guesses, so
 * a job that has overrun is expected to go on for as long again. */
static void load_target(Batch *batch, Server *server, int target, double now) {
    const json_t *resource = json_array_get(batch->resources, target);
    sqlite3_stmt *scan =
        store_scan(server->store,
                   "SELECT min(pes, ?3), abs(predicted - ifnull(?2 - started, 0)) "
                   "FROM jobs WHERE resource = ?1 AND ticket IS NOT NULL "
                   "ORDER BY ticket",
                   "[IfI]", integer_of(resource, "id"), now, integer_of(resource, "pes"));
    const double mips = number_of(resource, "mips");
    while (store_step(server->store, scan)) {
        const GsTask task = {.length = sqlite3_column_double(scan, 1) * mips,
                             .deadline = INFINITY,
                             .pes = sqlite3_column_int(scan, 0)};
        gs_plan_assign(batch->plan, gs_plan_add_task(batch->plan, &task), target);
        gs_plan_next_batch(batch->plan, now - batch->epoch);
    }
}

static void add_targets(Batch *batch, Server *server) {
    const double now = MAX(wall_seconds(), batch->epoch);
    gs_plan_next_batch(batch->plan, now - batch->epoch);
    FOR_EACH (resource, batch->resources) {
        const GsPeGroup group = {(int)integer_of(resource, "pes"), number_of(resource, "mips")};
        gs_plan_add_target(batch->plan, text_of(resource, "name"), &group, 1,
                           number_of(resource, "price"), now - batch->epoch);
    }
    for (int target = 0; target < gs_plan_target_count(batch->plan); target++)
        load_target(batch, server, target, now);
}

/* Keeps those of the job's resources that ants have found, unless that would leave it none. */
static void keep_found(Batch *batch, const json_t *found, json_t *usable) {
    g_autoptr(json_t) missed = json_object();
    FOR_EACH_MEMBER (name, offer, usable)
        if (!has_member(found, name))
            add_to_set(missed, name);
    json_object_update(batch->matching, usable);
    json_object_update(batch->missed, missed);
    if (json_object_size(missed) == json_object_size(usable))
        batch->fallbacks++;
    else
        FOR_EACH_MEMBER (name, member, missed)
            json_object_del(usable, name);
}

/* The set of online resources that can run the job. */
static json_t *list_usable(Offers *offers, const json_t *job) {
    json_t *usable = json_object();
    g_autoptr(json_t) suitable = offers_for_job(offers, job, NULL);
    FOR_EACH_MEMBER (name, offer, suitable)
        if (integer_of(offer, "online"))
            add_to_set(usable, name);
    return usable;
}

/* Makes the time infinite on the other resources, and gives the mean work on the usable ones. */
static double restrict_times(const Batch *batch, const json_t *usable, double *times) {
    double work = 0;
    FOR_EACH (resource, batch->resources) {
        if (has_member(usable, text_of(resource, "name")))
            work += times[resource_index] * number_of(resource, "mips");
        else
            times[resource_index] = INFINITY;
    }
    return work / (double)json_object_size(usable);
}

/* Puts those resources on record as they are now, for a later export. */
static Id record_choice(const Batch *batch, Server *server, const json_t *usable) {
    g_autoptr(json_t) members = json_array();
    FOR_EACH (resource, batch->resources)
        if (has_member(usable, text_of(resource, "name")))
            json_array_append_new(
                members, json_pack("[IsIff]", integer_of(resource, "id"), text_of(resource, "name"),
                                   integer_of(resource, "pes"), number_of(resource, "mips"),
                                   number_of(resource, "price")));
    store_run(server->store, "INSERT OR IGNORE INTO choices (resources) VALUES (?)", "[O]",
              members);
    return store_integer(server->store, "SELECT id FROM choices WHERE resources = ?", "[O]",
                         members);
}

static void add_task(Batch *batch, Server *server, const json_t *job, const json_t *usable,
                     Id choice) {
    const size_t place = gs_plan_task_count(batch->plan);
    double *times = batch->times + place * json_array_size(batch->resources);
    const char *basis = predict_times(server, job, batch->resources, times);
    const double length = restrict_times(batch, usable, times);
    BatchTask *added = &batch->tasks[place];
    *added = (BatchTask){
        .task = {.length = length,
                 .arrival = MAX(0, number_of(job, "submitted") - batch->epoch),
                 .deadline = has_member(job, "deadline")
                                 ? MAX(0, number_of(job, "deadline") - batch->epoch)
                                 : INFINITY,
                 .detail = &added->detail,
                 .pes = (int)integer_of(job, "pes"),
                 .user = (int)integer_of(job, "account") - 1},
        .detail.times = times,
        .job = integer_of(job, "id"),
        .choice = choice,
        .basis = basis,
    };
    gs_plan_add_task(batch->plan, &added->task);
}

json_t *batch_waiting_jobs(Server *server, Id after) {
    if (!store_integer(server->store, "SELECT max(online) FROM resources", "[]"))
        return json_array();
    return store_rows(
        server->store,
        "SELECT id, account, application, arguments, pes, estimate, times, submitted, "
        "deadline FROM jobs WHERE state = 'waiting' AND id > ? AND application IN "
        "(SELECT application FROM offers JOIN resources ON resources.id = resource "
        "WHERE online) ORDER BY id LIMIT ?",
        "[Ii]", after, LARGEST_BATCH);
}

Batch *batch_new(Server *server, double epoch, const json_t *jobs, const json_t *found) {
    Batch *batch = g_new(Batch, 1);
    *batch = (Batch){.epoch = epoch,
                     .plan = gs_plan_new(),
                     .applications = json_object(),
                     .matching = json_object(),
                     .missed = json_object()};
    batch->resources = store_rows(
        server->store,
        "SELECT id, name, pes, mips, price, boot FROM resources WHERE online ORDER BY id", "[]");
    const size_t count = json_array_size(jobs), targets = json_array_size(batch->resources);
    if (count == 0 || targets == 0)
        return batch;
    batch->tasks = g_new(BatchTask, count);
    batch->times = g_new(double, count *targets);
    add_targets(batch, server);
    g_autoptr(Offers) offers = offers_load(server->store);
    g_autoptr(json_t) choices = json_object(); /* their ids, by their resources' names */
    FOR_EACH (job, jobs) {
        g_autoptr(json_t) usable = list_usable(offers, job);
        if (json_object_size(usable) == 0)
            continue;
        add_to_set(batch->applications, text_of(job, "application"));
        g_autofree char *names = join_names(usable, " ");
        if (!has_member(choices, names))
            json_object_set_new(choices, names, json_integer(record_choice(batch, server, usable)));
        if (found)
            keep_found(batch, json_object_get(found, text_of(job, "application")), usable);
        add_task(batch, server, job, usable, integer_of(choices, names));
    }
    return batch;
}

double batch_makespan(const Batch *batch) {
    const GsPlan *plan = batch->plan;
    double last = gs_plan_now(plan);
    for (int position = 0; position < gs_plan_assigned_count(plan); position++)
        last = MAX(last, gs_plan_assigned_completion(plan, position));
    return gs_plan_assigned_count(plan) == gs_plan_task_count(plan) ? last - gs_plan_now(plan)
                                                                    : NAN;
}

void batch_free(Batch *batch) {
    gs_plan_free(batch->plan);
    json_decref(batch->resources);
    json_decref(batch->applications);
    json_decref(batch->matching);
    json_decref(batch->missed);
    g_free(batch->tasks);
    g_free(batch->times);
    g_free(batch);
}

static void assign(const Batch *batch, Server *server, int position, const char *scheduler) {
    const int task = gs_plan_assigned_task(batch->plan, position);
    const int target = gs_plan_decision(batch->plan, task);
    const json_t *planned = json_array_get(batch->resources, target);
    const Id resource = integer_of(planned, "id");
    const Id ticket =
        store_integer(server->store,
                      "UPDATE resources SET tickets = tickets + 1, "
                      "revision = revision + 1 WHERE id = ? AND online AND boot = ? "
                      "AND pes >= ? RETURNING tickets",
                      "[Isi]", resource, text_of(planned, "boot"), batch->tasks[task].task.pes);
    if (!ticket)
        return;
    store_run(server->store,
              "UPDATE jobs SET state = 'queued', resource = ?, ticket = ?, scheduler = ?, "
              "basis = ?, predicted = ?, predicted_finish = ?, choice = ?, batch_interval = ?, "
              "reason = NULL "
              "WHERE id = ? AND state = 'waiting'",
              "[IIssffIfI]", resource, ticket, scheduler, batch->tasks[task].basis,
              gs_plan_time(batch->plan, task, target),
              batch->epoch + gs_plan_assigned_completion(batch->plan, position),
              batch->tasks[task].choice, number_of(server->settings, "batch-interval"),
              batch->tasks[task].job);
}

static double planned_start(const GsPlan *plan, int position) {
    const int task = gs_plan_assigned_task(plan, position);
    return gs_plan_assigned_completion(plan, position) -
           gs_plan_time(plan, task, gs_plan_decision(plan, task));
}

static int compare_starts(const void *first, const void *second, void *plan) {
    const double one = planned_start(plan, *(const int *)first),
                 other = planned_start(plan, *(const int *)second);
    return gs_time_before(other, one) - gs_time_before(one, other);
}

/* A worker starts jobs in the order of their tickets, and a scheduler may have filled a gap. */
static void assign_all(const Batch *batch, Server *server, const char *scheduler) {
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(int));
    for (int position = 0; position < gs_plan_assigned_count(batch->plan); position++)
        g_array_append_val(positions, position);
    g_array_sort_with_data(positions, compare_starts, batch->plan);
    for (guint i = 0; i < positions->len; i++)
        assign(batch, server, g_array_index(positions, int, i), scheduler);
}

bool batch_apply(const Batch *batch, Server *server, const char *scheduler) {
    assign_all(batch, server, scheduler);
    bool deferred = false;
    for (int task = 0; task < gs_plan_task_count(batch->plan); task++) {
        if (gs_plan_decision(batch->plan, task) == GS_DEFERRED) {
            deferred = true;
            store_run(server->store,
                      "UPDATE jobs SET reason = 'the scheduler has deferred it to a later batch' "
                      "WHERE id = ? AND state = 'waiting' AND reason IS NULL",
                      "[I]", batch->tasks[task].job);
        }
        if (gs_plan_decision(batch->plan, task) == GS_REJECTED)
            store_run(server->store,
                      "UPDATE jobs SET state = 'rejected', finished = ?, scheduler = ?, "
                      "reason = 'the scheduler rejected it' WHERE id = ? AND state = 'waiting'",
                      "[fsI]", wall_seconds(), scheduler, batch->tasks[task].job);
    }
    g_cond_broadcast(&server->workers_concerned);
    return deferred;
}
