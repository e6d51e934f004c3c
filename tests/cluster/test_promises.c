/* The starts that random clusters promise, against searches that try everything. */
#include "tests/cluster/ledger.h"
#include "tests/cluster/random_cluster.h"

static int promises;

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

static void promises_are_the_earliest_and_are_kept(void) {
    static const GsPolicyType promiser = {.abi = GS_ABI_VERSION,
                                          .kind = GS_KIND_POLICY,
                                          .name = "promiser",
                                          .summary = "",
                                          .decide = keep_promises,
                                          .queued = hear_of_arrival};
    g_autoptr(GsRegistry) registry = gs_registry_new();
    gs_registry_add(registry, &promiser.type, NULL);
    promises = 0;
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

TEST_MAIN(TEST(a_remembered_start_is_what_a_new_search_finds),
          TEST(promises_are_the_earliest_and_are_kept))
