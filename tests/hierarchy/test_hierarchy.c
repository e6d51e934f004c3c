/* Message counts are worked by hand on this tree. Only d has 4 PEs, and only g has 8:
 *         a
 *       b   c
 *      d e f g   */
#include "tests/support/simulate.h"

typedef struct {
    const char *broker; /* attributes */
    const char *rows;   /* id, arrival, length and PEs of the jobs of a user at e */
    const char *of_b;   /* the rest of b's start tag, and any outages */
    const char *of_g;
    const char *more; /* elements */
    double horizon;
} Setting;

enum {
    A,
    B,
    C,
    D,
    E,
    F,
    G
};

static Outcome *run(Setting setting) {
    g_autofree char *jobs = g_strconcat("id,arrival,length,pes\n", setting.rows, NULL);
    harness_write("jobs.csv", jobs);
    return simulate(
        "<scenario horizon='%g'><resource name='a'><machine/></resource>"
        "<resource name='b' %s<machine/></resource><resource name='c'><machine/></resource>"
        "<resource name='d'><machine pes='4'/></resource><resource name='e'><machine/></resource>"
        "<resource name='f'><machine/></resource><resource name='g' %s<machine pes='8'/></resource>"
        "<user home='e'><trace file='jobs.csv'/></user>%s"
        "<broker type='hierarchy' fanout='2' %s/></scenario>",
        setting.horizon > 0 ? setting.horizon : 1e6, setting.of_b ? setting.of_b : ">",
        setting.of_g ? setting.of_g : ">", setting.more ? setting.more : "", setting.broker);
}

#define ASSERT_MESSAGES(outcome, discovery, advertisement, membership)                             \
    do {                                                                                           \
        ASSERT_METRIC(outcome, "discovery_messages", discovery);                                   \
        ASSERT_METRIC(outcome, "advertisement_messages", advertisement);                           \
        ASSERT_METRIC(outcome, "membership_messages", membership);                                 \
    } while (0)

/* The first round of advertisement takes one message on each link. */
enum {
    ROUND = 6
};

/* Job 1 goes e-b-d and job 2 e-b-a-g. Then d and g each tell two ancestors. */
static void the_four_metrics_follow_from_the_messages(void) {
    g_autoptr(Outcome) outcome = run((Setting){"", .rows = "1,0,1e4,4\n2,1,1e4,8\n"});
    CU_ASSERT(outcome_job(outcome, 1)->resource == D && outcome_job(outcome, 2)->resource == G);
    ASSERT_MESSAGES(outcome, 5, ROUND + 4, 0);
    ASSERT_METRIC(outcome, "discovery_speed", 2.0 / 5);
    ASSERT_METRIC(outcome, "discovery_efficiency", 2.0 / 15);
    ASSERT_METRIC(outcome, "success_rate", 1);
    /* a to g handle 6, 9, 5, 3, 3, 1 and 3 messages. */
    ASSERT_METRIC(outcome, "load_balance", 1 - sqrt(170.0 / 7 - 30.0 * 30 / 49) / (30.0 / 7));
}

/* The first round and two periods, on six links. The job stays at home and lasts past the horizon.
 */
static void periodic_strategies_cost_one_or_two_messages_a_link(void) {
    static const struct {
        const char *broker;
        int messages;
    } cases[] = {
        {"up='none'", 0},
        {"up='periodic-push'", 18},
        {"up='periodic-pull'", 36},
        {"up='none' down='periodic-push'", 18},
        {"up='none' down='periodic-pull'", 36},
        {"up='periodic-push' down='periodic-pull'", 54},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome =
            run((Setting){cases[i].broker, .rows = "1,0,1e6,1\n", .horizon = 121});
        ASSERT_MESSAGES(outcome, 0, cases[i].messages, 0);
    }
}

/* e is busy, and asks b on the word of its global table. Then b tells d and e. */
static void services_travel_down(void) {
    g_autoptr(Outcome) outcome = run(
        (Setting){"up='none' down='push-on-change' climb='0'", .rows = "1,0,1e4,1\n2,1,1e4,1\n"});
    CU_ASSERT_EQUAL(outcome_job(outcome, 2)->resource, B);
    ASSERT_MESSAGES(outcome, 1, ROUND + 2, 0);
}

/* e has no lower agents. b misses, pulls d and e, and they answer. */
static void a_miss_pulls(void) {
    g_autoptr(Outcome) outcome = run((Setting){"up='pull-on-miss'", .rows = "1,0,1e4,8\n"});
    ASSERT_MESSAGES(outcome, 3, 2 * ROUND + 4, 0);
}

/* Job 2 goes e-b-d-b-a-g. By job 3 b knows better, but a does not: e-b-a-d-a-g. */
static void a_stale_table_is_refused_and_corrected(void) {
    g_autoptr(Outcome) outcome = run(
        (Setting){"up='periodic-push' period='1d'", .rows = "1,0,1e4,4\n2,1,1e4,4\n3,2,1e4,4\n"});
    CU_ASSERT(outcome_job(outcome, 2)->resource == G && outcome_job(outcome, 3)->resource == G);
    ASSERT_METRIC(outcome, "refusals", 2);
    ASSERT_MESSAGES(outcome, 2 + 5 + 5, ROUND, 0);
}

/* Job 1 goes e-b-a-g and its result back to e. Job 2 goes e-g, and its result too. */
static void a_cache_saves_the_climb(void) {
    g_autoptr(Outcome) outcome = run((Setting){"cache='1'", .rows = "1,0,1e3,8\n2,5,1e3,8\n"});
    ASSERT_MESSAGES(outcome, 4 + 2, ROUND + 4, 0);
}

/* With no models, the job goes e-b-d-b-a-c-f-c-g. With a scope of 1, b knows d and c knows g, so it
 * goes e-b-a-c-g. */
static void a_request_descends_where_tables_do_not_reach(void) {
    static const struct {
        const char *broker;
        int messages;
    } cases[] = {{"up='none'", 8}, {"lifetime='9'", 8}, {"scope='1'", 4}, {"scope='2'", 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome = run((Setting){cases[i].broker, .rows = "1,10,1e3,8\n"});
        ASSERT_METRIC(outcome, "success_rate", 1);
        ASSERT_METRIC(outcome, "discovery_messages", cases[i].messages);
    }
}

static void limits_hide_a_service(void) {
    static const char *const limits[] = {"scope='1' descents='0'", "climb='1'",
                                         "lifetime='9' descents='0'", "up='none' descents='0'",
                                         "up='none' descents='2'"};
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        g_autoptr(Outcome) queued = run((Setting){limits[i], .rows = "1,10,1e3,8\n"});
        ASSERT_METRIC(queued, "success_rate", 0);
        ASSERT_METRIC(queued, "directory_placements", 1);
        ASSERT_RAN(queued, 1, 10, 11);
    }
    g_autoptr(Outcome) rejected =
        run((Setting){"climb='1' fallback='reject'", .rows = "1,0,1,8\n"});
    ASSERT_METRIC(rejected, "rejected", 1);
    g_autoptr(Outcome) renewed =
        run((Setting){"up='periodic-push' period='5' lifetime='9'", .rows = "1,100,1e3,8\n"});
    ASSERT_METRIC(renewed, "success_rate", 1);
}

/* Messages count from the first submission. This job is too wide for any agent to hear of it. */
#define OPENER "0,0,1,99\n"

/* b says farewell to a and tells d and e, which register with a. The job goes e-a-d. Four
 * links are left for the first round. */
static void orphans_of_an_agent_that_leaves_register_at_once(void) {
    g_autoptr(Outcome) outcome = run(
        (Setting){"", .rows = OPENER "1,10,1e3,4\n", .of_b = "leave='5'>", .of_g = "join='1h'>"});
    ASSERT_RAN(outcome, 1, 10, 11);
    ASSERT_MESSAGES(outcome, 2, 4 + 1, 5);
}

/* e finds b gone, registers with a and asks it. d finds out when it advertises, and registers. */
static void a_failure_is_found_by_a_timeout(void) {
    g_autoptr(Outcome) outcome = run((Setting){"timeout='2'", .rows = "1,10,1e4,4\n",
                                               .of_b = "><down from='5'/>", .of_g = "join='1h'>"});
    ASSERT_RAN(outcome, 1, 12, 22);
    ASSERT_MESSAGES(outcome, 3, 4 + 1, 2);
}

/* b registers and invites d and e. They register, and b passes both on. The job goes e-b-d. */
static void an_agent_that_returns_gets_its_place_back(void) {
    g_autoptr(Outcome) outcome =
        run((Setting){"", .rows = OPENER "1,10,1e3,4\n", .of_b = "><down from='5' until='6'/>"});
    ASSERT_MESSAGES(outcome, 2, ROUND + 2 + 2, 5);
}

static void a_job_waits_for_a_resource_that_joins(void) {
    g_autoptr(Outcome) outcome = run((Setting){"", .rows = "1,0,1e3,8\n", .of_g = "join='50'>"});
    ASSERT_RAN(outcome, 1, 50, 51);
    ASSERT_METRIC(outcome, "requests", 2);
    ASSERT_METRIC(outcome, "success_rate", 0.5);
}

#define THREE_SITES                                                                                \
    "<resource name='x'><machine/></resource><resource name='y'><machine/></resource>"             \
    "<resource name='z'><machine pes='8'/></resource>"

/* x-y-z crosses the hub twice. On 4 PEs the job takes 25 s, and on 2 it would be late. */
static void a_written_tree_pays_latency_and_chooses_pes(void) {
    g_autoptr(Outcome) outcome = replay(
        "<network latency='1'><node name='hub'/><node name='x'/><node name='y'/><node name='z'/>"
        "<link from='x' to='hub'/><link from='y' to='hub'/><link from='z' to='hub'/></network>"
        "<application name='p' length='1' max-pes='8'/>" THREE_SITES
        "<broker type='hierarchy'><agent resource='x' upper='y'/></broker>",
        "home='x' application='p'", "id,arrival,length,deadline", "1,0,1e5,53\n");
    ASSERT_RAN(outcome, 1, 4, 29);
    CU_ASSERT_EQUAL(outcome_job(outcome, 1)->pes, 4);
    ASSERT_METRIC(outcome, "mean_search_time", 4);
}

static void bad_trees_are_explained(void) {
    static const char *const cases[][2] = {
        {"<agent resource='x'/><agent resource='y'/>", "two roots"},
        {"<agent resource='x' upper='y'/><agent resource='y' upper='x'/>", "cycle"},
        {"<agent resource='z'/><agent resource='y' upper='y'/>", "cycle above 'y'"},
        {"<agent resource='x'/><agent resource='x'/>", "again"},
        {"<agent resource='x' upper='yy'/>", "unknown resource 'yy'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *xml =
            g_strdup_printf("<scenario>" THREE_SITES "<user><generate length='1'/></user>"
                            "<broker type='hierarchy'>%s</broker></scenario>",
                            cases[i][0]);
        GError *error = NULL;
        CU_ASSERT_PTR_NULL(try_to_simulate(xml, NULL, NULL, &error));
        ASSERT_ERROR(&error, ":1: ", cases[i][1]);
    }
    GError *error = NULL;
    CU_ASSERT_PTR_NULL(try_to_simulate(
        "<scenario><resource count='8000'><machine/></resource><user><generate length='1'/></user>"
        "<broker type='hierarchy' fanout='1'/></scenario>",
        NULL, NULL, &error));
    ASSERT_ERROR(&error, "give it a scope");
}

TEST_MAIN(TEST(the_four_metrics_follow_from_the_messages),
          TEST(periodic_strategies_cost_one_or_two_messages_a_link), TEST(services_travel_down),
          TEST(a_miss_pulls), TEST(a_stale_table_is_refused_and_corrected),
          TEST(a_cache_saves_the_climb), TEST(limits_hide_a_service),
          TEST(a_request_descends_where_tables_do_not_reach),
          TEST(orphans_of_an_agent_that_leaves_register_at_once),
          TEST(a_failure_is_found_by_a_timeout), TEST(an_agent_that_returns_gets_its_place_back),
          TEST(a_job_waits_for_a_resource_that_joins),
          TEST(a_written_tree_pays_latency_and_chooses_pes), TEST(bad_trees_are_explained))
