#include "tests/cluster/ledger.h"

GArray *ledger;
int faults, starts;
uint64_t digest;
bool scores_every_machine;

GsRoom free_at(const GsResource *resource, const GArray *entries, int machine, double time) {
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

static void drain_one(GsSim *sim G_GNUC_UNUSED, void *resource) {
    gs_resource_drain_machine(resource, 0);
}

static void resume_one(GsSim *sim G_GNUC_UNUSED, void *resource) {
    gs_resource_resume_machine(resource, 0);
}

void run_watched(const char *xml, const GsRegistry *registry, int seed, bool drains) {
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
