/* Random clusters, watched by a listener that keeps a plain list of what is held and when. */
#include "lib/cluster/packing.h"
#include "lib/cluster/resource.h"
#include "tests/support/simulate.h"

#include <gridspan/broker.h>
#include <gridspan/machine.h>
#include <gridspan/reservation.h>

typedef struct {
    const GsJob *job;
    GsHolding holding;
    double start, end;
} Entry;

static GArray *ledger; /* Entry, for the running jobs of the first resource */
static int faults, starts, promises;
static uint64_t digest;           /* of where and when jobs started */
static bool scores_every_machine; /* whatever the placement allows */

#define CHECK(condition) (faults += !(condition) && printf("line %d fails\n", __LINE__))

static GsRoom free_at(const GsResource *resource, const GArray *entries, int machine, double time) {
    GsRoom room = gs_resource_whole_room(resource, machine);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        if (entry->holding.machine != machine || time < entry->start || time >= entry->end)
            continue;
        room.pes -= entry->holding.pes;
        room.memory -= entry->holding.memory;
        for (int gpu = 0; gpu < GS_MAX_GPUS; gpu++)
            room.gpus[gpu] =
                (int16_t)(room.gpus[gpu] -
                          (entry->holding.gpus >> gpu & 1 ? entry->holding.gpu_share : 0));
    }
    return room;
}

static void check_holding(const GsResource *resource, const GsJob *job, const GsHolding *held) {
    const GsTaskDetail *needs = job->task.detail ? job->task.detail : &(GsTaskDetail){0};
    const GsRoom whole = gs_resource_whole_room(resource, held->machine),
                 left = free_at(resource, ledger, held->machine, gs_resource_now(resource));
    CHECK(left.pes >= 0 && left.memory >= 0);
    for (int gpu = 0; gpu < GS_MAX_GPUS; gpu++)
        CHECK(left.gpus[gpu] >= 0);
    CHECK(machine_state(&resource->machines.all[held->machine]) == MACHINE_UP);
    CHECK(gs_resource_machine_runs(resource, held->machine, job));
    CHECK(held->gpu_share * __builtin_popcountll(held->gpus) == (int)lround(needs->gpus * 1000));
    CHECK(!needs->gpu_models || needs->gpu_models & whole.gpu_model);
    if (needs->exclusive)
        CHECK(held->pes == whole.pes);
    else if (needs->nodes > 0)
        CHECK(abs(held->pes * needs->nodes - job->task.pes) < needs->nodes);
}

static void job_started(GsResource *resource, const Change *change) {
    const GsJob *job = change->job;
    if (resource->number > 0)
        return;
    g_autoptr(GArray) holdings = g_array_new(FALSE, FALSE, sizeof(GsHolding));
    gs_resource_list_holdings(resource, job, holdings);
    if (resource->packing && job->allocation->work == 0) {
        CHECK(holdings->len == 0); /* it has given its machines back already */
        return;
    }
    double pes = 0, memory = 0;
    for (guint i = 0; i < holdings->len; i++) {
        const GsHolding *held = &g_array_index(holdings, GsHolding, i);
        g_array_append_vals(ledger, &(Entry){job, *held, job->start, INFINITY}, 1);
        check_holding(resource, job, held);
        digest = (digest * 31 + held->machine) * 31 + held->gpus + g_double_hash(&job->start);
        pes += held->pes;
        memory += held->memory;
    }
    const GsTaskDetail *needs = job->task.detail ? job->task.detail : &(GsTaskDetail){0};
    CHECK(needs->exclusive ? pes >= job->task.pes : pes == job->task.pes);
    CHECK(memory == needs->memory * job->task.pes);
    CHECK(!needs->nodes || needs->nodes == (int)holdings->len);
    starts++;
}

static void job_stopped(GsResource *resource G_GNUC_UNUSED, const Change *change) {
    for (guint i = ledger->len; i-- > 0;)
        if (g_array_index(ledger, Entry, i).job == change->job)
            g_array_remove_index_fast(ledger, i);
}

/* --- A policy that promises each job a start on arrival, and checks that by trying every end. ---
 */

/* How many of the job's PEs the machine could take throughout the interval. */
static int pes_throughout(const GsResource *resource, const GArray *entries, const GsJob *job,
                          int machine, Interval interval) {
    const GsTaskDetail *needs = job->task.detail ? job->task.detail : &(GsTaskDetail){0};
    const GsRoom whole = gs_resource_whole_room(resource, machine);
    GsRoom least = free_at(resource, entries, machine, interval.start);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        if (entry->holding.machine == machine && entry->start > interval.start &&
            entry->start < interval.end) {
            const GsRoom room = free_at(resource, entries, machine, entry->start);
            room_narrow(&least, &room);
        }
    }
    int gpus = 0;
    for (int gpu = 0; gpu < least.gpu_count; gpu++)
        gpus += least.gpus[gpu] >= lround(MIN(needs->gpus, 1) * 1000);
    if (gpus < needs->gpus || (needs->exclusive && least.pes < whole.pes) ||
        (needs->gpu_models && !(needs->gpu_models & whole.gpu_model)))
        return 0;
    return needs->memory > 0 ? (int)MIN(least.pes, least.memory / needs->memory) : least.pes;
}

static bool fits_slowly(const GsResource *resource, const GArray *entries, const GsJob *job,
                        double start) {
    const int nodes = job->task.detail ? job->task.detail->nodes : 0, pes = job->task.pes;
    int total = 0, small = 0, large = 0;
    for (int machine = 0; machine < gs_resource_machine_count(resource); machine++) {
        const int most =
            pes_throughout(resource, entries, job, machine,
                           (Interval){start, start + gs_resource_estimate(resource, job)});
        total += most;
        small += nodes && most >= pes / nodes;
        large += nodes && most > pes / nodes;
    }
    return nodes ? small >= nodes && large >= pes % nodes : total >= pes;
}

static double earliest_slowly(const GsResource *resource, const GsJob *job) {
    g_autoptr(GArray) entries = g_array_copy(ledger);
    for (Entry *entry = (Entry *)entries->data; entry < (Entry *)entries->data + entries->len;
         entry++)
        entry->end = gs_resource_expected_end(resource, entry->job);
    for (const GsJob *other = gs_resource_first_waiting(resource); other != job;
         other = other->next) {
        const Booking *promise = g_hash_table_lookup(resource->packing->promises, other);
        for (int i = 0; i < promise->count; i++)
            g_array_append_vals(
                entries, &(Entry){other, promise->holdings[i], promise->start, promise->end}, 1);
    }
    double earliest = INFINITY;
    for (guint i = 0; i <= entries->len; i++) {
        const double time =
            i < entries->len ? g_array_index(entries, Entry, i).end : gs_resource_now(resource);
        if (time < earliest && fits_slowly(resource, entries, job, time))
            earliest = time;
    }
    return earliest;
}

static void keep_promises(GsResource *resource, GsContext *context G_GNUC_UNUSED) {
    for (GsJob *job = gs_resource_first_waiting(resource), *next; job; job = next) {
        next = job->next;
        if (gs_resource_promised_start(resource, job) == INFINITY) {
            const double expected = earliest_slowly(resource, job);
            CHECK(gs_resource_promise(resource, job) == expected);
            promises += expected > gs_resource_now(resource);
        }
        CHECK(gs_resource_promised_start(resource, job) >= gs_resource_now(resource));
        if (gs_resource_promised_start(resource, job) == gs_resource_now(resource))
            gs_resource_start(resource, job);
    }
    double wake = INFINITY;
    for (const GsJob *job = gs_resource_first_waiting(resource); job; job = job->next)
        wake = MIN(wake, gs_resource_promised_start(resource, job));
    gs_resource_wake(resource, wake);
}

static void hear_of_arrival(GsResource *resource G_GNUC_UNUSED, GsJob *job G_GNUC_UNUSED,
                            GsContext *context G_GNUC_UNUSED) {
}

/* --- EASY, which checks each promise against a search that remembers nothing. --- */

static void check_promise(GsResource *resource, GsJob *head, double start) {
    Packing *packing = resource->packing;
    const Booking *promise = g_hash_table_lookup(packing->promises, head);
    const int count = promise->count;
    g_autofree GsHolding *held = g_memdup2(promise->holdings, count * sizeof *held);
    packing->lookahead->last.start = NAN;
    CHECK(gs_resource_promise(resource, head) == start);
    promise = g_hash_table_lookup(packing->promises, head);
    CHECK(promise->count == count);
    for (int i = 0; i < MIN(count, promise->count); i++)
        CHECK(held[i].machine == promise->holdings[i].machine &&
              held[i].pes == promise->holdings[i].pes && held[i].gpus == promise->holdings[i].gpus);
    promises++;
}

static void doubt_promises(GsResource *resource, GsContext *context G_GNUC_UNUSED) {
    GsJob *head = gs_resource_start_in_order(resource);
    if (!head)
        return;
    const double start = gs_resource_promise(resource, head);
    if (start < INFINITY)
        check_promise(resource, head, start);
    for (GsJob *job = head->next, *next; job; job = next) {
        next = job->next;
        for (int left = job_members(job); left > 0 && gs_resource_fits(resource, job); left--)
            gs_resource_start(resource, job);
    }
    gs_resource_retract_promises(resource);
}

/* --- A broker that reserves for a third of the jobs, and sends the rest to the queue. --- */

static bool estimates_hold;
static int punctual, refusals;

typedef struct {
    GsReservation *reservation; /* NULL once it is over */
    double start;
} Appointment;

static void forget(GsReservation *reservation G_GNUC_UNUSED, GsReservationState state, void *data) {
    if (state != GS_RESERVATION_ACTIVE)
        ((Appointment *)data)->reservation = NULL;
    CHECK(state != GS_RESERVATION_BROKEN || !estimates_hold);
}

/* A spec is granted at its own start exactly if that is its first slot. */
static GsReservation *reserve_first_slot(GsResource *resource, GsReservationSpec spec) {
    const double slot = gs_resource_find_slot(resource, &spec);
    if (gs_time_before(spec.start, slot)) {
        CHECK(!gs_resource_reserve(resource, &spec, NULL));
        refusals++;
    }
    if (slot == INFINITY)
        return NULL;
    spec.start = slot;
    GsReservation *reservation = gs_resource_reserve(resource, &spec, NULL);
    CHECK(reservation || !estimates_hold);
    return reservation;
}

/* If that is granted, it must not be at the cost of any other reservation. */
static void stretch_reservations(GsResource *resource, GsRandom *random) {
    for (GsReservation *one = NULL; (one = gs_resource_next_reservation(resource, one));) {
        const GsReservationSpec *spec = gs_reservation_describe(one);
        if (gs_random_below(random, 4) == 0)
            gs_reservation_change(one, spec->start, spec->duration + 5, spec->pes);
    }
}

static void take(GsGrid *grid, GsJob *job, GsContext *context) {
    GsResource *resource = gs_grid_resource(grid, 0);
    if (gs_random_below(&context->random, 3) > 0 || job_members(job) > 1 ||
        !gs_resource_accepts(resource, job)) {
        if (gs_resource_accepts(resource, job))
            gs_job_submit(job, resource);
        else
            gs_job_reject(grid, job, "its machines are down");
        return;
    }
    stretch_reservations(resource, &context->random);
    Appointment *appointment = gs_grid_keep(grid, g_new(Appointment, 1), g_free);
    const GsReservationSpec spec = {gs_grid_now(grid) + 10 * gs_random_below(&context->random, 4),
                                    MAX(gs_resource_estimate(resource, job), 1),
                                    job->task.pes,
                                    .notify = forget,
                                    .data = appointment,
                                    .job = job};
    if (!(appointment->reservation = reserve_first_slot(resource, spec))) {
        gs_job_submit(job, resource);
        return;
    }
    appointment->start = gs_reservation_describe(appointment->reservation)->start;
    gs_job_set_data(job, appointment);
    CHECK(gs_reservation_submit(appointment->reservation, job));
}

static void check_appointment(GsGrid *grid G_GNUC_UNUSED, GsJob *job, GsContext *context) {
    Appointment *appointment = gs_job_data(job);
    if (estimates_hold)
        CHECK(gs_job_interruptions(job) == 0);
    if (appointment && estimates_hold) {
        CHECK(job->state == GS_JOB_COMPLETED && !gs_time_before(appointment->start, job->start) &&
              !gs_time_before(job->start, appointment->start));
        punctual++;
    }
    if (appointment && gs_random_below(&context->random, 2))
        g_clear_pointer(&appointment->reservation, gs_reservation_cancel);
}

/* --- Running them. --- */

static const char *pick(GsRandom *random, const char *const *choices) {
    return choices[gs_random_below(random, (int)g_strv_length((char **)choices))];
}

#define PICK(random, ...) pick(random, (const char *const[]){__VA_ARGS__, NULL})

static void add_machines(GString *xml, GsRandom *random, bool is_rough) {
    for (int row = 0; row < 3; row++) {
        const int count = 1 + gs_random_below(random, is_rough ? 30 : 3);
        const char *pes = PICK(random, "3", "8", "70"), *memory = PICK(random, "8", "20", "300");
        g_string_append_printf(xml, "<machine count='%d' pes='%s' memory='%s'", count, pes, memory);
        g_string_append_printf(xml, " mips='%s'", is_rough ? PICK(random, "1", "2") : "1");
        g_string_append_printf(
            xml, " %s>", PICK(random, "", "gpus='2' gpu-model='a'", "gpus='4' gpu-model='b'"));
        g_string_append_printf(
            xml, "%s</machine>",
            is_rough ? PICK(random, "", "<failures uptime='exponential(2000)' downtime='30'/>")
                     : "");
    }
}

/* Times are whole numbers in a smooth cluster, and estimates are right. */
static const char SMOOTH_JOBS[] = "interarrival='choice(1, 4, 9)' length='choice(3, 10, 25, 40)'";
static const char ROUGH_JOBS[] =
    "interarrival='exponential(6)' length='choice(0: 1, 20: 5, 90: 5)' "
    "estimate-factor='uniform(0.7, 3)' members='choice(1, 1, 5)' "
    "priority='uniform(0, 2)'";

static void add_jobs(GString *xml, const char *timing) {
    static const char *const needs[] = {
        "pes='uniform(1, 12)'",
        "pes='uniform(1, 9)' memory='uniform(1, 1)'",
        "pes='uniform(1, 9)' memory='choice(2, 5)' nodes='uniform(0, 3)'",
        "gpus='choice(0.3, 0.45, 0.7, 1)' nodes='1' memory='2'",
        "pes='uniform(1, 5)' gpus='choice(0.5, 1, 2, 4)' nodes='uniform(1, 2)' gpu-models='b'",
        "pes='uniform(1, 9)' exclusive='true' nodes='uniform(0, 2)'"};
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        g_string_append_printf(xml, "<user name='u%zu'><generate count='12' %s %s/></user>", i,
                               needs[i], timing);
}

static void drain_one(GsSim *sim G_GNUC_UNUSED, void *resource) {
    gs_resource_drain_machine(resource, 0);
}

static void resume_one(GsSim *sim G_GNUC_UNUSED, void *resource) {
    gs_resource_resume_machine(resource, 0);
}

static void run_watched(const char *xml, const GsRegistry *registry, int seed, bool drains) {
    GError *error = NULL;
    g_autoptr(GsScenario) scenario =
        gs_scenario_parse(xml, strlen(xml), "random", registry, &error);
    g_autoptr(GsSetup) setup = scenario ? gs_scenario_setup(scenario, 0, &error) : NULL;
    REQUIRE_OK(error);
    g_autoptr(GsGrid) grid =
        gs_setup_build(setup, &(GsEnvironment){.seed = gs_seed(seed, 0)}, &error);
    REQUIRE_OK(error);
    GsResource *resource = gs_grid_resource(grid, 0);
    listeners_add(&resource->platform->listeners,
                  &(Listener){{[ON_JOB_STARTED] = job_started, [ON_JOB_STOPPED] = job_stopped}});
    static GsPlacementType forgetful;
    if (scores_every_machine) {
        forgetful = *(const GsPlacementType *)resource->equipment->placement.type;
        forgetful.ignores_memory = false;
        resource->equipment->placement.type = &forgetful.type;
    }
    digest = 0;
    if (drains) {
        gs_sim_schedule(gs_grid_sim(grid), 30, GS_PRIORITY_LATE, drain_one, resource);
        gs_sim_schedule(gs_grid_sim(grid), 150, GS_PRIORITY_LATE, resume_one, resource);
    }
    ledger = g_array_new(FALSE, FALSE, sizeof(Entry));
    faults = 0;
    CHECK(gs_grid_run(grid, 1e6, &error));
    CHECK(ledger->len == 0 && gs_resource_busy_pes(resource) == 0 && gs_grid_now(grid) < 1e6);
    CU_ASSERT_EQUAL(faults, 0);
    if (faults > 0)
        printf("seed %d: %s\n%s\n", seed, error ? error->message : "", xml);
    g_clear_error(&error);
    g_array_unref(ledger);
}

static const char *pick_placement(GsRandom *random) {
    return PICK(random, "first-fit", "best-fit", "spread", "fgd", "least-idle");
}

static void no_machine_is_over_capacity(void) {
    g_autoptr(GsRegistry) registry = gs_registry_new();
    starts = 0;
    for (int seed = 0; seed < 100; seed++) {
        GsRandom random = gs_random(gs_seed(seed, 0), "cluster");
        g_autoptr(GString) xml = g_string_new("<scenario>");
        for (int resource = 0; resource < 1 + seed % 2; resource++) {
            g_string_append_printf(xml, "<resource policy='%s'",
                                   PICK(&random, "space-shared", "easy", "conservative", "no-wait",
                                        "easy:preempt=suspend:order=sjf",
                                        "conservative:preempt=requeue"));
            if (seed % 3 > 0)
                g_string_append_printf(xml, " placement='%s'", pick_placement(&random));
            g_string_append_printf(
                xml, ">%s",
                PICK(&random, "", "<reservation start='40' duration='90' pes='6' user='u5'/>",
                     "<reservation start='70' duration='20'/>",
                     "<reservation start='9' duration='300' pes='5' user='u3'/>",
                     "<machine count='2' pes='8' memory='40' gpus='4' gpu-model='b'/>"
                     "<reservation start='30' duration='200' pes='6' nodes='2' gpus='2' user='u4'/>"
                     "<reservation start='20' duration='90' pes='4' memory='3' user='u2'/>"
                     "<reservation start='10' duration='50' pes='3' user='u1'/>"
                     "<reservation start='230' duration='50' nodes='2' user='u5'/>"));
            g_string_append(xml, PICK(&random, "", "<load share='0.5' from='0.01' until='0.03'/>",
                                      "<partition name='a' max-pes='4'/><partition name='b'/>"));
            add_machines(xml, &random, true);
            g_string_append(xml, "</resource>");
        }
        add_jobs(xml, ROUGH_JOBS);
        g_string_append_printf(xml, "<broker %s/></scenario>",
                               PICK(&random, "scheduler='mct'", "scheduler='min-min' interval='5'",
                                    "scheduler='round-robin'", "scheduler='heft'", "type='market'",
                                    "type='gridway'", "type='negotiation'", "type='hierarchy'"));
        run_watched(xml->str, registry, seed, seed % 4 == 0);
    }
    CU_ASSERT(starts > 3000);
}

static void promises_are_the_earliest_and_are_kept(void) {
    static const GsPolicyType promiser = {.abi = GS_ABI_VERSION,
                                          .kind = GS_KIND_POLICY,
                                          .name = "promiser",
                                          .summary = "",
                                          .decide = keep_promises,
                                          .queued = hear_of_arrival};
    g_autoptr(GsRegistry) registry = gs_registry_new();
    gs_registry_add(registry, &promiser.type, NULL);
    for (int seed = 0; seed < 20; seed++) {
        GsRandom random = gs_random(gs_seed(seed, 0), "cluster");
        g_autoptr(GString) xml = g_string_new(NULL);
        g_string_printf(xml, "<scenario><resource policy='promiser' placement='%s'>",
                        pick_placement(&random));
        add_machines(xml, &random, false);
        g_string_append(xml, "</resource>");
        add_jobs(xml, SMOOTH_JOBS);
        run_watched(g_string_append(xml, "</scenario>")->str, registry, seed, false);
    }
    CU_ASSERT(promises > 300);
}

static void a_remembered_start_is_what_a_new_search_finds(void) {
    static const GsPolicyType doubter = {.abi = GS_ABI_VERSION,
                                         .kind = GS_KIND_POLICY,
                                         .name = "doubter",
                                         .summary = "",
                                         .decide = doubt_promises};
    g_autoptr(GsRegistry) registry = gs_registry_new();
    gs_registry_add(registry, &doubter.type, NULL);
    promises = 0;
    for (int seed = 0; seed < 40; seed++) {
        GsRandom random = gs_random(gs_seed(seed, 0), "cluster");
        g_autoptr(GString) xml =
            g_string_new("<scenario><resource policy='doubter' placement='first-fit'>");
        add_machines(xml, &random, seed % 2);
        g_string_append(xml, "</resource>");
        add_jobs(xml, ROUGH_JOBS);
        run_watched(g_string_append(xml, "</scenario>")->str, registry, seed, seed % 4 == 0);
    }
    CU_ASSERT(promises > 1000);
}

static void a_reserved_job_starts_at_its_time(void) {
    static const GsBrokerType reserver = {.abi = GS_ABI_VERSION,
                                          .kind = GS_KIND_BROKER,
                                          .name = "reserver",
                                          .summary = "",
                                          .take = take,
                                          .ended = check_appointment};
    g_autoptr(GsRegistry) registry = gs_registry_new();
    gs_registry_add(registry, &reserver.type, NULL);
    for (int seed = 0; seed < 90; seed++) {
        GsRandom random = gs_random(gs_seed(seed, 0), "cluster");
        estimates_hold = seed % 3 > 0;
        g_autoptr(GString) xml = g_string_new(NULL);
        g_string_printf(xml, "<scenario><resource policy='%s'",
                        PICK(&random, "space-shared", "easy", "conservative", "no-wait",
                             "conservative:replan=true", "easy:preempt=suspend:order=sjf"));
        if (seed % 2)
            g_string_append_printf(xml, " placement='%s'", pick_placement(&random));
        g_string_append_printf(
            xml, ">%s%s", PICK(&random, "", "<reservation start='70' duration='20' pes='7'/>"),
            estimates_hold ? "" : "<load share='0.5' from='0.01' until='0.03'/>");
        add_machines(xml, &random, !estimates_hold);
        g_string_append(xml, "</resource>");
        add_jobs(xml, !estimates_hold ? ROUGH_JOBS
                      : seed % 3 == 1 ? SMOOTH_JOBS
                                      : "interarrival='exponential(6)' length='uniform(1, 40)' "
                                        "estimate-factor='uniform(1, 3)' priority='uniform(0, 2)'");
        run_watched(g_string_append(xml, "<broker type='reserver'/></scenario>")->str, registry,
                    seed, seed % 6 == 0);
    }
    CU_ASSERT(punctual > 800 && refusals > 400);
}

static void remembered_scores_choose_as_new_ones_do(void) {
    g_autoptr(GsRegistry) registry = gs_registry_new();
    for (int seed = 0; seed < 24; seed++) {
        GsRandom random = gs_random(gs_seed(seed, 0), "cluster");
        g_autoptr(GString) xml = g_string_new(NULL);
        g_string_printf(xml, "<scenario><resource policy='%s' placement='%s'>",
                        PICK(&random, "easy", "conservative"), seed % 2 ? "fgd" : "best-fit");
        for (int rows = 0; rows <= seed % 3; rows++)
            add_machines(xml, &random, seed % 3 > 0);
        g_string_append(xml, "</resource>");
        add_jobs(xml, ROUGH_JOBS);
        g_string_append(xml, "</scenario>");
        scores_every_machine = true;
        run_watched(xml->str, registry, seed, false);
        const uint64_t expected = digest;
        scores_every_machine = false;
        run_watched(xml->str, registry, seed, false);
        CU_ASSERT_EQUAL(digest, expected);
    }
}

TEST_MAIN(TEST(remembered_scores_choose_as_new_ones_do), TEST(a_reserved_job_starts_at_its_time),
          TEST(a_remembered_start_is_what_a_new_search_finds), TEST(no_machine_is_over_capacity),
          TEST(promises_are_the_earliest_and_are_kept))
