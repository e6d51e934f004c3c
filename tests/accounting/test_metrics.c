/* What a run measures of jobs that do not simply complete. */
#include "tests/support/simulate.h"

#include <gridspan/broker.h>

#define ONE_PE "<resource name='site'><machine pes='1' mips='1'/></resource>"
#define FOUR_PES "<resource name='site'><machine pes='4' mips='1'/></resource>"

/* Of four jobs of 40 s, one ends at 40, one has run for 20 s at the horizon, and two still wait. */
static void cut_off_jobs_count_with_their_time_so_far(void) {
    const char *const forms[] = {"count='4'", "members='4'"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(Outcome) outcome =
            simulate("<scenario horizon='60s'>" ONE_PE "<user name='u' home='site'>"
                     "<generate %s length='40'/></user></scenario>",
                     forms[i]);
        ASSERT_METRIC(outcome, "cut_off", 3);
        ASSERT_METRIC(outcome, "makespan", 60);
        ASSERT_METRIC(outcome, "mean_wait", (0 + 40 + 60 + 60) / 4.0);
        ASSERT_METRIC(outcome, "max_wait", 60);
        ASSERT_METRIC(outcome, "max_response", 60);
        ASSERT_METRIC(outcome, "mean_response", (40 + 3 * 60) / 4.0);
        ASSERT_METRIC(outcome, "response:u", (40 + 3 * 60) / 4.0);
        ASSERT_METRIC(outcome, "mean_bounded_slowdown", (1 + 3 * 1.5) / 4);
    }
}

static void starving_wide_jobs_does_not_pay(void) {
    const char *const scenario =
        "<scenario horizon='10d' warm-up='1d'><resource name='c' policy='easy'><machine pes='64'/>"
        "</resource><user><generate until='10d' interarrival='exponential(20s)' "
        "length='exponential(8e5)' pes='choice(1:0.995,64:0.005)'/></user>";
    g_autoptr(Outcome) central = simulate("%s</scenario>", scenario);
    g_autoptr(Outcome) gridway =
        simulate("%s<broker type='gridway' wait-at='broker' patience='9d'/></scenario>", scenario);
    CU_ASSERT(outcome_metric(central, "mean_response") < outcome_metric(gridway, "mean_response"));
    CU_ASSERT(outcome_metric(central, "max_wait") < outcome_metric(gridway, "max_wait"));
}

static void a_cut_off_job_misses_only_a_deadline_that_has_come(void) {
    g_autoptr(Outcome) outcome =
        simulate("<scenario horizon='60s'>" FOUR_PES "<user><generate length='100' deadline='45s'/>"
                 "<generate length='100' deadline='60s'/><generate length='100' deadline='200s'/>"
                 "</user></scenario>");
    ASSERT_METRIC(outcome, "deadline_misses", 2);
    ASSERT_METRIC(outcome, "deadline_delay", 15);
}

/* Two paths of 3 s and 5 s meet in a task of 2 s. */
#define JOIN                                                                                       \
    "<task id='a' length='3'/><task id='b' length='5'/><task id='c' length='2' parents='a b'/>"

static void a_workflow_lasts_until_its_last_task_ends(void) {
    const struct {
        const char *limits;
        double response;
    } cases[] = {{"", (10 + 16 + 22) / 3.0},
                 {"warm-up='5s'", (16 + 22) / 2.0},
                 {"horizon='19s'", (10 + 11 + 7) / 3.0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome =
            simulate("<scenario %s>" ONE_PE "<user><workflow count='3' interarrival='4s'>" JOIN
                     "</workflow></user><broker scheduler='heft'/></scenario>",
                     cases[i].limits);
        ASSERT_METRIC(outcome, "workflow_response", cases[i].response);
    }
}

static void dependencies_make_workflows_of_a_job_list(void) {
    /* Jobs 1 to 3 take from 0 to 25, and 4 and 5 from 1 to 5. Job 7 is too wide, and 8 is alone. */
    g_autoptr(Outcome) outcome =
        replay(FOUR_PES, "", "id,arrival,length,pes,parents",
               "1,0,2,1,\n2,0,3,1,\n4,1,1,1,\n5,1,3,1,4\n6,9,1,1,\n7,9,1,5,6\n8,9,99,1,\n"
               "3,20,5,1,1 2\n");
    ASSERT_METRIC(outcome, "workflow_response", (25 + 4) / 2.0);
    ASSERT_METRIC(outcome, "workflow_tasks", 7);
    g_autoptr(Outcome) plain = replay(FOUR_PES, "", "id,arrival,length", "1,0,2\n");
    for (size_t i = 0; i < gs_metrics_count(plain->metrics); i++)
        CU_ASSERT_STRING_NOT_EQUAL(gs_metrics_name(plain->metrics, i), "workflow_response");
}

static void only_the_marked_job_stops_at_its_estimate(void) {
    g_autoptr(GsGrid) grid = gs_grid_new(&(GsEnvironment){0});
    const GsResourceSpec site = {
        .name = "site", .machines = &(GsMachineSpec){1, 1, 1}, .machine_kinds = 1};
    GsResource *resource = gs_grid_add_resource(grid, &site, NULL);
    const int user = gs_grid_add_user(grid, &(GsUser){.name = "u"}, NULL);
    GsJobSpec spec = gs_job_spec(0, 50);
    spec.estimate = 5;
    gs_job_submit(gs_grid_add_job(grid, user, &spec), resource);
    spec.extras = &(GsJobExtras){.kill = true, .members = 2};
    gs_job_submit(gs_grid_add_job(grid, user, &spec), resource);
    CU_ASSERT(gs_grid_run(grid, INFINITY, NULL));
    g_autoptr(GsMetrics) metrics = gs_grid_finish(grid);
    ASSERT_CLOSE(gs_metrics_get(metrics, "failed"), 2, 0);
    ASSERT_CLOSE(gs_metrics_get(metrics, "makespan"), 60, 0);
}

static void a_job_whose_output_is_cut_off_keeps_its_own_pes(void) {
    g_autoptr(Outcome) outcome = simulate(
        "<scenario horizon='50s'><resource name='a' tags='a' bandwidth='1MB/s'><machine pes='2'/>"
        "</resource><resource name='b' tags='b'><machine pes='8'/></resource>"
        "<user><generate length='1e4' tags='a' output='100MB'/>"
        "<generate length='2e4' tags='b' pes='8'/></user></scenario>");
    const Observed *job = outcome_job(outcome, 0);
    CU_ASSERT_EQUAL_FATAL(job->ranges->len, 1);
    CU_ASSERT_EQUAL(g_array_index(job->ranges, GsPeRange, 0).first, 0);
    CU_ASSERT_EQUAL(g_array_index(job->ranges, GsPeRange, 0).last, 0);
    ASSERT_CLOSE(job->stop, 10, 1e-12);
    CU_ASSERT(!outcome_has_note(outcome, "planned"));
}

static void a_reservation_holds_while_its_resource_is_away(void) {
    g_autoptr(Outcome) outcome =
        simulate("<scenario><resource name='a'><machine pes='4' mips='1'/>"
                 "<reservation start='100s' duration='200s'/>"
                 "<away><down from='90s' until='400s'/></away></resource>"
                 "<user><generate length='250' pes='4' estimate-factor='0.2'/></user></scenario>");
    ASSERT_CLOSE(g_array_index(outcome->jobs, Observed, 0).stop, 100, 1e-12);
    ASSERT_RAN(outcome, 0, 400, 650);
}

static void a_note_tells_when_the_plan_did_not_hold(void) {
    const struct {
        const char *resource, *jobs, *note;
    } cases[] = {
        {"", "count='4'", NULL},
        {"", "count='4' estimate-factor='1.1'", NULL},
        {"", "count='4' estimate-factor='0.5'", "planned a makespan of 5 s, but it came to 10 s"},
        {"", "count='9' interarrival='99s' estimate-factor='3'", NULL},
        {"count='2'", "count='9' interarrival='99s' estimate-factor='3'",
         "planned a mean response of 30 s, but it came to 10 s"},
        {"bandwidth='1MB/s'", "count='4' input='10MB'", "response of 35 s, but it came to 50 s"},
    };
    const char *const schedulers[] = {"mct", "min-min", "heft"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases) * G_N_ELEMENTS(schedulers); i++) {
        const size_t row = i / G_N_ELEMENTS(schedulers);
        g_autoptr(Outcome) outcome = simulate(
            "<scenario><resource %s><machine pes='4' mips='1'/></resource><user>"
            "<generate length='10' %s/></user><broker scheduler='%s'/></scenario>",
            cases[row].resource, cases[row].jobs, schedulers[i % G_N_ELEMENTS(schedulers)]);
        if (cases[row].note)
            CU_ASSERT(outcome_has_note(outcome, cases[row].note))
        else
            CU_ASSERT(!outcome_has_note(outcome, "planned"))
    }
}

static void a_policy_can_upset_a_plan_and_a_horizon_does_not(void) {
    g_autoptr(Outcome) shared =
        simulate("<scenario><resource policy='time-shared'><machine pes='4' mips='1'/></resource>"
                 "<user><generate length='10' count='8'/></user></scenario>");
    CU_ASSERT(outcome_has_note(shared, "mean response of 15 s, but it came to 20 s"));
    g_autoptr(Outcome) cut_off =
        simulate("<scenario horizon='10s'>" FOUR_PES
                 "<user><generate length='99' count='8'/></user></scenario>");
    CU_ASSERT(!outcome_has_note(cut_off, "planned"));
}

static void overruns_are_counted(void) {
    g_autoptr(Outcome) outcome =
        replay(FOUR_PES, "", "id,arrival,length,estimate", "1,0,5,4\n2,0,5,5\n3,0,5,6\n4,0,9,1\n");
    CU_ASSERT(outcome_has_note(outcome, "2 of 4 jobs outlived their estimates"));
}

static void a_killed_job_offers_only_its_estimate(void) {
    g_autoptr(GsGrid) grid = gs_grid_new(&(GsEnvironment){0});
    const GsResourceSpec spec = {
        .name = "r", .machines = &(GsMachineSpec){1, 1, 1}, .machine_kinds = 1};
    GsResource *resource = gs_grid_add_resource(grid, &spec, NULL);
    const int user = gs_grid_add_user(grid, &(GsUser){.name = "u"}, NULL);
    GsJobSpec job = gs_job_spec(0, 90);
    job.estimate = 10;
    job.extras = &(GsJobExtras){.kill = true};
    gs_job_submit(gs_grid_add_job(grid, user, &job), resource);
    CU_ASSERT(gs_grid_run(grid, 5, NULL));
    gs_job_submit(gs_grid_add_job(grid, user, &job), resource);
    ASSERT_CLOSE(gs_grid_offered_load(grid), 20.0 / 5, 1e-12);
}

TEST_MAIN(TEST(a_killed_job_offers_only_its_estimate),
          TEST(a_note_tells_when_the_plan_did_not_hold),
          TEST(a_policy_can_upset_a_plan_and_a_horizon_does_not), TEST(overruns_are_counted),
          TEST(cut_off_jobs_count_with_their_time_so_far), TEST(starving_wide_jobs_does_not_pay),
          TEST(a_cut_off_job_misses_only_a_deadline_that_has_come),
          TEST(a_workflow_lasts_until_its_last_task_ends),
          TEST(dependencies_make_workflows_of_a_job_list),
          TEST(only_the_marked_job_stops_at_its_estimate),
          TEST(a_job_whose_output_is_cut_off_keeps_its_own_pes),
          TEST(a_reservation_holds_while_its_resource_is_away))
