#include "tests/search/cases.h"

#include <gridspan/bound.h>
#include <gridspan/etc.h>

static const char *const searches[] = {"ga",     "gsa", "sa",         "tabu",
                                       "a-star", "aco", "hybrid-gsa", "pso"};

enum {
    SEARCH_COUNT = G_N_ELEMENTS(searches),
};

static GsPlan *solve(const Case *batch, int search, const char *settings, GsEnvironment environment,
                     uint64_t *work) {
    g_autofree char *item = g_strconcat(searches[search], ":", settings, NULL);
    return case_solve(batch, item, environment, work);
}

static bool same_schedule(const GsPlan *first, const GsPlan *second) {
    for (int place = 0; place < gs_plan_task_count(first); place++)
        if (gs_plan_decision(first, place) != gs_plan_decision(second, place) ||
            gs_plan_assigned_task(first, place) != gs_plan_assigned_task(second, place))
            return false;
    return true;
}

/* Tries every order on every target, filling one target after another. */
static void exhaust(const Case *batch, const GsPlan *plan, int first_target, double *optima) {
    const bool complete = gs_plan_assigned_count(plan) == gs_plan_task_count(plan);
    for (int i = 0; complete && i < OBJECTIVE_COUNT; i++)
        optima[i] = fmin(optima[i], case_score(batch, plan, objectives[i].weights).objective);
    for (int task = 0; task < gs_plan_task_count(plan); task++)
        for (int target = first_target; target < gs_plan_target_count(plan); target++) {
            if (gs_plan_decision(plan, task) != GS_UNDECIDED ||
                !gs_plan_can_run(plan, task, target))
                continue;
            g_autoptr(GsPlan) longer = gs_plan_copy(plan);
            gs_plan_assign(longer, task, target);
            exhaust(batch, longer, target, optima);
        }
}

static void small_cases_match_exhaustive_search(void) {
    for (int trial = 0; trial < 3 * SHAPE_COUNT; trial++) {
        g_autoptr(Case) batch = case_new(trial % SHAPE_COUNT, 5, 2 + trial % 3 % 2, trial);
        double optima[OBJECTIVE_COUNT] = {INFINITY, INFINITY, INFINITY, INFINITY, INFINITY};
        exhaust(batch, batch->plan, 0, optima);
        for (int run = 0; run < SEARCH_COUNT * OBJECTIVE_COUNT; run++) {
            const Objective *objective = &objectives[run % OBJECTIVE_COUNT];
            g_autofree char *settings =
                g_strconcat("seeding=false:local-search=true:", objective->params, NULL);
            g_autoptr(GsPlan) plan = solve(batch, run / OBJECTIVE_COUNT, settings,
                                           (GsEnvironment){.budget.work = 200000}, NULL);
            ASSERT_CLOSE(case_score(batch, plan, objective->weights).objective,
                         optima[run % OBJECTIVE_COUNT], 1e-9);
        }
    }
}

static void no_search_is_worse_than_its_seed(void) {
    const char *const seeds[] = {"min-min", "max-min", "sufferage"};
    for (int trial = 0; trial < 3 * SHAPE_COUNT * OBJECTIVE_COUNT; trial++) {
        const Objective *objective = &objectives[trial % OBJECTIVE_COUNT];
        g_autoptr(Case) batch = case_new(trial % SHAPE_COUNT, 1 + trial, 1 + trial % 7, trial);
        g_autoptr(GsPlan) seed = case_solve(batch, seeds[trial % 3], (GsEnvironment){0}, NULL);
        g_autofree char *settings =
            g_strdup_printf("seed=%s:%s", seeds[trial % 3], objective->params);
        for (int search = 0; search < SEARCH_COUNT; search++) {
            g_autoptr(GsPlan) plan = solve(batch, search, settings,
                                           (GsEnvironment){.budget.work = 1 + 2000 * trial}, NULL);
            CU_ASSERT_FALSE(gs_score_better(case_score(batch, seed, objective->weights),
                                            case_score(batch, plan, objective->weights)));
        }
    }
}

static void threads_change_nothing(void) {
    for (int run = 0; run < SHAPE_COUNT * SEARCH_COUNT; run++) {
        g_autoptr(Case) batch = case_new(run / SEARCH_COUNT, 64, 16, run);
        uint64_t work[2];
        GsEnvironment environment = {.budget = {.threads = 1, .work = 2000000}};
        g_autoptr(GsPlan) alone = solve(batch, run % SEARCH_COUNT, "seed=mct", environment, work);
        environment.budget.threads = 3;
        g_autoptr(GsPlan) shared =
            solve(batch, run % SEARCH_COUNT, "seed=mct", environment, work + 1);
        CU_ASSERT(same_schedule(alone, shared));
        CU_ASSERT_EQUAL(work[0], work[1]);
        CU_ASSERT(work[0] >= 2000000 && work[0] < 2500000);
    }
}

static void the_work_under_a_time_limit_replays_it(void) {
    for (int run = 0; run < SHAPE_COUNT * SEARCH_COUNT; run++) {
        g_autoptr(Case) batch = case_new(run / SEARCH_COUNT, 64, 16, run);
        uint64_t work[2];
        const GsEnvironment timed = {.budget = {1 + run % 2, .seconds = 1e-6 + 0.003 * (run % 3)}};
        g_autoptr(GsPlan) first = solve(batch, run % SEARCH_COUNT, "seed=random", timed, work);
        g_autofree char *settings =
            g_strdup_printf("seed=random:evaluations=%" G_GUINT64_FORMAT, work[0]);
        const bool asks_progress = strcmp(searches[run % SEARCH_COUNT], "pso") == 0;
        const GsEnvironment replay = {.budget.seconds = asks_progress ? 1e6 : 0};
        g_autoptr(GsPlan) second = solve(batch, run % SEARCH_COUNT, settings, replay, work + 1);
        CU_ASSERT(same_schedule(first, second));
        CU_ASSERT_EQUAL(work[0], work[1]);
    }
}

static void a_cancelled_search_ends_with_a_schedule(void) {
    g_autoptr(Case) batch = case_new(SHAPE_PLAIN, 64, 16, 1);
    const GsEnvironment cancelled = {.budget = {2, 100000000, .cancelled = &(int){true}}};
    for (int search = 0; search < SEARCH_COUNT; search++) {
        uint64_t work = 0;
        g_autoptr(GsPlan) plan = solve(batch, search, "seed=random", cancelled, &work);
        CU_ASSERT(gs_plan_assigned_count(plan) == 64 && work < 1000000);
    }
}

static void a_set_budget_lifts_the_cap_on_generations(void) {
    g_autoptr(Case) batch = case_new(SHAPE_PLAIN, 512, 4, 1);
    uint64_t work = 0;
    gs_plan_free(case_solve(batch, "ga:population=10:generations=3", (GsEnvironment){0}, &work));
    CU_ASSERT(work > UINT64_C(512) * 10 * 2 && work < UINT64_C(512) * 10 * 5);
    gs_plan_free(case_solve(batch, "ga:population=10:generations=3:evaluations=1e5",
                            (GsEnvironment){0}, &work));
    CU_ASSERT(work >= 100000);
}

typedef struct {
    int count;
    uint64_t work;
    double first, last;
    GThread *thread;
} Trace;

static void follow(void *data, uint64_t work, double objective) {
    Trace *trace = data;
    CU_ASSERT(work >= trace->work && objective < trace->last && g_thread_self() == trace->thread);
    trace->first = trace->count++ == 0 ? objective : trace->first;
    trace->work = work;
    trace->last = objective;
}

static void the_trace_leads_from_the_seed_to_the_result(void) {
    g_autoptr(Case) batch = case_new(SHAPE_PLAIN, 128, 8, 1);
    g_autoptr(GsPlan) seed = case_solve(batch, "olb", (GsEnvironment){0}, NULL);
    for (int search = 0; search < SEARCH_COUNT; search++) {
        Trace trace = {.last = INFINITY, .thread = g_thread_self()};
        const GsEnvironment environment = {.budget = {2, 2000000}, .progress = {follow, &trace}};
        uint64_t work = 0;
        g_autoptr(GsPlan) plan = solve(batch, search, "seed=olb", environment, &work);
        ASSERT_CLOSE(trace.first, case_score(batch, seed, objectives->weights).objective, 1e-12);
        ASSERT_CLOSE(trace.last, case_score(batch, plan, objectives->weights).objective, 1e-11);
        CU_ASSERT(trace.count > 1 && trace.work <= work);
    }
}

static void huge_times_leave_no_error_behind(void) {
    g_autoptr(Case) batch = case_new(SHAPE_PLAIN, 60, 5, 1);
    for (int cell = 0; cell < 60 * 5; cell += 7)
        batch->times[cell] = 1e30;
    for (int search = 0; search < SEARCH_COUNT; search++) {
        Trace trace = {.last = INFINITY, .thread = g_thread_self()};
        const GsEnvironment environment = {.progress = {follow, &trace}};
        g_autoptr(GsPlan) plan =
            solve(batch, search, "seeding=false:local-search=true", environment, NULL);
        ASSERT_CLOSE(trace.last, case_score(batch, plan, objectives->weights).objective, 1e-11);
        CU_ASSERT(trace.last < 1.1 * gs_lower_bound(batch->times, 60, 5));
    }
}

/* Each must owe its result to its own loop, so the local search that they share is the yardstick.
 */
static void default_budgets_pay(void) {
    const struct {
        const char *item, *yardstick;
    } matches[] = {{"ga", "min-min"},
                   {"gsa", "min-min"},
                   {"sa", "min-min"},
                   {"a-star", "min-min"},
                   {"pso", "min-min"},
                   {"tabu", "tabu:evaluations=2000"},
                   {"aco", "tabu:evaluations=2000"},
                   {"hybrid-gsa", "tabu:evaluations=2000"}};
    for (size_t i = 0; i < G_N_ELEMENTS(matches); i++) {
        double gaps[2] = {0, 0};
        for (int run = 0; run < 6; run++) {
            g_autoptr(Case) batch = case_new(SHAPE_PLAIN, 96, 6, run / 2);
            g_autoptr(GsPlan) plan = case_solve(
                batch, run % 2 ? matches[i].yardstick : matches[i].item, (GsEnvironment){0}, NULL);
            const double makespan = case_score(batch, plan, objectives->weights).objective;
            gaps[run % 2] += makespan / gs_lower_bound(batch->times, 96, 6) - 1;
        }
        CU_ASSERT(gaps[0] >= 0 && gaps[0] < 0.8 * gaps[1]);
    }
}

static double solved_objective(const Case *batch, int search, const char *settings,
                               GsMeasures weights) {
    g_autoptr(GsPlan) plan =
        solve(batch, search, settings, (GsEnvironment){.budget.work = 2000000}, NULL);
    return case_score(batch, plan, weights).objective;
}

/* A little weight on flowtime must cost no more than ignoring it would. */
static void quality_is_continuous_in_the_weights(void) {
    g_autoptr(Case) batch = case_new(SHAPE_PLAIN, 96, 6, 1);
    for (int search = 0; search < SEARCH_COUNT; search++) {
        const GsMeasures plain = {.makespan = 1}, mixed = {.makespan = 1, .flowtime = 0.002};
        ASSERT_CLOSE(solved_objective(batch, search, "flowtime-weight=1e-9", plain),
                     solved_objective(batch, search, "objective=makespan", plain), 1e-12);
        CU_ASSERT(
            solved_objective(batch, search, "local-search=true:flowtime-weight=0.001", mixed) <
            1.01 * solved_objective(batch, search, "local-search=true", mixed));
    }
}

/* On consistent matrices, where its gain stands well clear of chance. */
static void crossover_earns_its_place_in_hybrid_gsa(void) {
    const char *const items[] = {"hybrid-gsa", "hybrid-gsa:crossover=0:mutation=0"};
    double gaps[2] = {0, 0};
    for (int run = 0; run < 2 * 2; run++) {
        g_autoptr(Case) batch = case_new(SHAPE_PLAIN, 512, 16, run / 2);
        GsRandom random = gs_random(gs_seed(run / 2, 0), "u_c_hilo");
        for (size_t task = 0; task < 512; task++)
            gs_etc_draw_row(gs_etc_class_at(1), GS_ETC_RANGE, &random, 16,
                            batch->times + task * 16);
        g_autoptr(GsPlan) plan =
            case_solve(batch, items[run % 2], (GsEnvironment){.budget.work = 50000000}, NULL);
        const double makespan = case_score(batch, plan, objectives->weights).objective;
        gaps[run % 2] += makespan / gs_lower_bound(batch->times, 512, 16) - 1;
    }
    CU_ASSERT(gaps[0] < 0.85 * gaps[1]);
}

static void a_batch_that_starts_at_once_takes_no_search(void) {
    g_autoptr(Case) batch = case_new(SHAPE_MANY_PES, 2, 8, 1);
    for (int search = 0; search < SEARCH_COUNT; search++) {
        uint64_t work = 0;
        gs_plan_free(solve(batch, search, "objective=flowtime", (GsEnvironment){0}, &work));
        CU_ASSERT(work < 200);
    }
}

TEST_MAIN(TEST(quality_is_continuous_in_the_weights), TEST(crossover_earns_its_place_in_hybrid_gsa),
          TEST(a_batch_that_starts_at_once_takes_no_search),
          TEST(small_cases_match_exhaustive_search), TEST(no_search_is_worse_than_its_seed),
          TEST(threads_change_nothing), TEST(the_work_under_a_time_limit_replays_it),
          TEST(a_cancelled_search_ends_with_a_schedule),
          TEST(a_set_budget_lifts_the_cap_on_generations),
          TEST(the_trace_leads_from_the_seed_to_the_result), TEST(huge_times_leave_no_error_behind),
          TEST(default_budgets_pay))
