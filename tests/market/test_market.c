#include "tests/support/simulate.h"

static Outcome *run_market(const char *world, const char *attributes, const char *children) {
    return simulate("<scenario>%s<broker type='market' %s>%s</broker></scenario>", world,
                    attributes, children);
}

static double market_metric(const char *world, const char *attributes, const char *children,
                            const char *name) {
    g_autoptr(Outcome) outcome = run_market(world, attributes, children);
    return outcome_metric(outcome, name);
}

/* The bids are 10, 20 and 50 for each process. The first cluster has room for two. */
static void a_flow_is_sold_in_lots_at_second_prices(void) {
    const char *world = "<resource name='a' price='1'><machine pes='2' mips='1'/></resource>"
                        "<resource name='b' price='2'><machine pes='9' mips='1'/></resource>"
                        "<resource name='c' price='5'><machine pes='9' mips='1'/></resource>"
                        "<user><generate members='5' length='10'/></user>";
    g_autoptr(Outcome) outcome = run_market(world, "", "");
    ASSERT_CLOSE(outcome_metric(outcome, "auctions"), 2, 0);
    ASSERT_CLOSE(outcome_metric(outcome, "payments"), 2 * 20 + 3 * 50, 1e-12);
    ASSERT_CLOSE(outcome_metric(outcome, "cost"), 2 * 10 + 3 * 20, 1e-12);
    ASSERT_CLOSE(market_metric(world, "", "<community name='x' members='a b'/>", "payments"),
                 5 * 50, 1e-12);
    ASSERT_CLOSE(market_metric(world, "", "<community name='x' members='a b' conduct='compete'/>",
                               "payments"),
                 190, 1e-12);
}

static void agents_correct_a_users_estimates(void) {
    const char *world =
        "<resource><machine mips='1'/></resource><user>"
        "<generate count='2' interarrival='20' length='10' estimate-factor='3'/></user>";
    ASSERT_CLOSE(market_metric(world, "", "", "payments"), 30 + 10, 1e-12);
    ASSERT_CLOSE(market_metric(world, "refine='false'", "", "payments"), 30 + 30, 1e-12);
}

/* With waiting free, both jobs go to the cheap cluster. */
static void an_idle_partner_takes_over_a_queued_lot(void) {
    const char *world = "<resource name='site-1' price='1'><machine mips='1'/></resource>"
                        "<resource name='site-2' price='2'><machine mips='1'/></resource>"
                        "<user><generate count='2' length='10'/></user>";
    ASSERT_CLOSE(market_metric(world, "wait-penalty='0'", "", "makespan"), 20, 1e-12);
    ASSERT_CLOSE(market_metric(world, "wait-penalty='0'", "<community name='x' members='site'/>",
                               "makespan"),
                 10, 1e-12);
}

/* Health falls from 1 at 2,000 s to 0 at 5,000 s. The job needs 6,000 s. */
#define FAILING(gradual)                                                                           \
    "<resource sensor-noise='0'><machine mips='1' kind='old'><failures uptime='5000' "             \
    "downtime='1d' "                                                                               \
    "gradual='" gradual "' decline='3000'/></machine><machine mips='1' kind='new'/></resource>"    \
    "<user><generate length='6000'/></user>"

static void a_checkpoint_saves_a_job_from_a_gradual_failure_only(void) {
    const char *rule = "<rule reading='health' below='0.5' action='checkpoint'/>";
    g_autoptr(Outcome) saved = run_market(FAILING("1"), "", rule);
    ASSERT_RAN(saved, 0, 3600, 6060);
    ASSERT_CLOSE(outcome_metric(saved, "mean_wait"), 0, 0);
    CU_ASSERT(outcome_metric(saved, "restarts") == 0 && outcome_metric(saved, "checkpoints") == 1);
    g_autoptr(Outcome) sudden = run_market(FAILING("0"), "", rule);
    ASSERT_RAN(sudden, 0, 5000, 11000);
    CU_ASSERT(outcome_metric(sudden, "restarts") == 1 && outcome_metric(sudden, "alerts") == 0);
    ASSERT_CLOSE(market_metric(FAILING("1"), "monitoring='false'", rule, "restarts"), 1, 0);
    ASSERT_CLOSE(market_metric(FAILING("1"), "", "", "restarts"), 0, 0);
}

static void a_checkpoint_costs_run_time(void) {
    const char *rule = "<rule reading='health' below='0.5' action='checkpoint'/>";
    ASSERT_CLOSE(market_metric(FAILING("1"), "checkpoint-cost='0'", rule, "makespan"), 6000, 1e-12);
    g_autoptr(Outcome) dear = run_market(FAILING("1"), "checkpoint-cost='500'", rule);
    ASSERT_RAN(dear, 0, 3600, 6500);
    ASSERT_CLOSE(outcome_metric(dear, "checkpoint_time"), 500, 0);
    CU_ASSERT(outcome_metric(dear, "drains") == 1 && outcome_metric(dear, "false_alarms") == 0);
    ASSERT_CLOSE(market_metric(FAILING("1"), "checkpoint-cost='2h'", rule, "checkpoints"), 0, 0);
}

/* Health falls from 2,000 s to 5,000 s and recovers. The rule fires from 3,600 s to 4,800 s. */
static void a_false_alarm_drains_a_sound_machine(void) {
    const char *world =
        "<resource sensor-noise='0'><machine mips='1'><failures uptime='9d' downtime='1' "
        "false-alarm='2000' decline='3000'/></machine></resource>"
        "<user><generate length='4000'/></user>";
    const char *rule = "<rule reading='health' below='0.5' action='checkpoint' hold='600'/>";
    g_autoptr(Outcome) outcome = run_market(world, "", rule);
    ASSERT_RAN(outcome, 0, 5400, 5860);
    CU_ASSERT(outcome_metric(outcome, "drains") == 1 && outcome_metric(outcome, "restarts") == 0);
    ASSERT_CLOSE(outcome_metric(outcome, "false_alarms"), 1, 0);
    ASSERT_CLOSE(market_metric(world, "monitoring='false'", rule, "makespan"), 4000, 0);
}

/* The machine is down from 5,000 s to 5,001 s, which no sample sees. */
static void a_short_failure_is_no_false_alarm(void) {
    g_autoptr(Outcome) outcome = run_market(
        "<resource sensor-noise='0'><machine mips='1'><failures uptime='5000' downtime='1' "
        "gradual='1' decline='3000'/></machine></resource><user><generate length='4000'/></user>",
        "", "<rule reading='health' below='0.5' action='checkpoint' hold='600'/>");
    ASSERT_RAN(outcome, 0, 5400, 5860);
    CU_ASSERT(outcome_metric(outcome, "drains") == 1 &&
              outcome_metric(outcome, "false_alarms") == 0);
}

/* The slope is -1.2 an hour once the window's three samples all lie in the decline. */
static void a_trend_fires_before_a_threshold(void) {
    g_autoptr(Outcome) outcome = run_market(
        FAILING("1"), "",
        "<rule reading='health' of='trend' window='15min' below='-1.1' action='checkpoint'/>");
    ASSERT_RAN(outcome, 0, 2700, 6060);
}

static void an_alert_only_tells_and_a_kind_narrows_a_rule(void) {
    g_autoptr(Outcome) outcome =
        run_market(FAILING("1"), "",
                   "<rule reading='health' below='0.5'/>"
                   "<rule reading='health' below='0.5' kind='new' action='checkpoint'/>");
    CU_ASSERT(outcome_metric(outcome, "alerts") == 1 && outcome_metric(outcome, "restarts") == 1);
}

/* The rule last fires at 900 s, and the drain lasts 1,200 s more. */
static void a_drain_is_lifted_after_its_hold(void) {
    g_autoptr(Outcome) outcome = run_market(
        "<resource><machine mips='1'/></resource><user><generate count='2' length='1000'/></user>",
        "", "<rule reading='load' above='0.9' action='drain' hold='1200'/>");
    ASSERT_RAN(outcome, 0, 0, 1000);
    ASSERT_RAN(outcome, 1, 2100, 3100);
}

static void a_rule_that_always_fires_cannot_stop_the_work(void) {
    ASSERT_CLOSE(market_metric(FAILING("0"), "",
                               "<rule reading='load' below='2' action='checkpoint'/>", "completed"),
                 1, 0);
}

static void jobs_are_steered_from_where_they_run_badly(void) {
    const char *world = "<resource><machine mips='1.1'/></resource>"
                        "<resource><machine mips='1' kind='disk'/></resource><user prefers='disk'>"
                        "<generate count='2' interarrival='3h' length='3000'/></user>";
    g_autoptr(Outcome) steered = run_market(world, "control='false'", "");
    CU_ASSERT(outcome_job(steered, 0)->resource == 0 && outcome_job(steered, 1)->resource == 1);
    g_autoptr(Outcome) blind = run_market(world, "control='false' monitoring='false'", "");
    CU_ASSERT_EQUAL(outcome_job(blind, 1)->resource, 0);
}

static const char busy_world[] =
    "<resource name='site' count='3'><machine count='4' pes='8'><failures uptime='exponential(1d)' "
    "downtime='1h' gradual='0.5'/></machine></resource>"
    "<user count='4'><generate until='3d' interarrival='exponential(90min)' "
    "members='uniform(10, 60)' length='exponential(3e6)'/></user>"
    "<user home='site' local='true'><generate until='3d' interarrival='5h' members='9' "
    "length='1e6'/></user>";

static bool are_alike(const Outcome *first, const Outcome *second) {
    bool alike = first->jobs->len == second->jobs->len;
    for (guint i = 0; alike && i < first->jobs->len; i++) {
        const Observed *one = &g_array_index(first->jobs, Observed, i),
                       *other = &g_array_index(second->jobs, Observed, i);
        alike = one->id == other->id && one->resource == other->resource &&
                one->arrival == other->arrival && one->finish == other->finish;
    }
    for (const char *const *name = (const char *const[]){"events", "payments", "alerts", NULL};
         *name; name++)
        alike &= outcome_metric(first, *name) == outcome_metric(second, *name);
    return alike;
}

static void looking_ahead_leaves_the_run_untouched(void) {
    g_autoptr(Outcome) plain = run_market(busy_world, "control='false'", "");
    g_autoptr(Outcome) tied = run_market(busy_world, "", "<candidate/><candidate/><candidate/>");
    g_autoptr(Outcome) refused =
        run_market(busy_world, "", "<criterion indicator='utilisation' min='2'/>");
    CU_ASSERT(are_alike(plain, tied) && are_alike(plain, refused));
    CU_ASSERT(outcome_metric(tied, "control_decisions") >= 12);
    ASSERT_CLOSE(outcome_metric(tied, "control_signals"), 0, 0);
    ASSERT_CLOSE(outcome_metric(refused, "control_signals"),
                 outcome_metric(tied, "control_decisions"), 0);
    CU_ASSERT(outcome_has_note(refused, "selected no candidate"));
}

/* 180 flows wait behind the first, so the second decision needs 21 new ones. */
static void a_long_backlog_is_simulated_less_often(void) {
    for (int later = 20; later <= 21; later++) {
        g_autoptr(Outcome) outcome =
            simulate("<scenario><resource><machine mips='1'/></resource>"
                     "<user><generate count='181' interarrival='0' length='1e5'/></user>"
                     "<user><generate start='7h' count='%d' interarrival='1h' length='1'/></user>"
                     "<broker type='market' monitoring='false' sample-period='1h'/></scenario>",
                     later);
        ASSERT_CLOSE(outcome_metric(outcome, "control_decisions"), later - 19, 0);
    }
}

/* Shortest first gives the least mean wait, and so the most goes to order of arrival. */
static void the_control_agent_follows_its_criteria(void) {
    double waits[2];
    for (int i = 0; i < 2; i++) {
        g_autofree char *children =
            g_strdup_printf("<candidate short-first='0'/><candidate short-first='1000'/>"
                            "<criterion indicator='mean_wait' goal='%s'/>",
                            i ? "max" : "min");
        waits[i] = market_metric(busy_world, "control-period='1h'", children, "mean_wait");
    }
    CU_ASSERT(waits[0] < 0.8 * waits[1]);
}

static void both_brokers_account_for_every_job_in_a_rough_world(void) {
    static const char *const policies[] = {"space-shared", "easy", "conservative", "time-shared"};
    static const char *const brokers[] = {
        "<broker type='gridway'/>",
        "<broker type='market' sample-period='20' control-period='200' look-ahead='200'>"
        "<community name='all' members='a b'/></broker>"};
    for (int i = 0; i < 16; i++) {
        g_autoptr(Outcome) outcome = simulate(
            "<scenario seed='%d' %s><resource name='a' count='2' policy='%s' bandwidth='1MB/s'>"
            "<machine count='3' pes='4' kind='x'><failures uptime='exponential(900)' downtime='60' "
            "gradual='0.6' decline='100'/></machine><away><failures uptime='exponential(700)' "
            "downtime='90'/></away></resource><resource name='b' policy='%s' leave='2500' tags='t'>"
            "<machine count='4' pes='4'/><failures uptime='exponential(800)' "
            "downtime='50'/></resource>"
            "<user count='2' tries='2' prefers='x'><generate count='60' "
            "interarrival='exponential(40)' "
            "members='uniform(1, 6)' pes='uniform(1, 4)' length='exponential(2e4)' "
            "priority='uniform(0, 2)' "
            "estimate-factor='uniform(0.5, 2)' input='1e5' output='1e5'/></user>"
            "<user checkpoint='5'><generate count='30' interarrival='100' pes='uniform(1, 18)' "
            "length='2e4'/></user>"
            "<user><generate count='9' interarrival='400' tags='t' length='0'/></user>"
            "<user home='a' local='true'><generate count='30' interarrival='90' pes='3' "
            "length='1e4'/></user>"
            "%s</scenario>",
            i + 1, i / 8 ? "horizon='1500'" : "horizon='1d'", policies[i % 4],
            policies[(i + 1) % 4], brokers[i / 4 % 2]);
        double records = 0;
        for (guint k = 0; k < outcome->jobs->len; k++) {
            const Observed *job = &g_array_index(outcome->jobs, Observed, k);
            records += job->state != GS_JOB_AT_BROKER;
            /* Only the resource that leaves is wide enough for some jobs, and has the tag. */
            CU_ASSERT(job->state != GS_JOB_UNFINISHED || i >= 8 || job->pes > 12 ||
                      strcmp(job->user, "user-4") == 0);
        }
        ASSERT_CLOSE(records, outcome_metric(outcome, "submitted"), 0);
        CU_ASSERT(outcome_metric(outcome, "completed") > records / 2);
    }
}

static void mistakes_are_named(void) {
    static const char *const cases[][2] = {
        {"<community name='x' members='sote'/>", "'site'"},
        {"<community name='x' members='site'/><community name='y' members='site'/>",
         "in 'x' already"},
        {"<rule reading='health'/>", "'below' or 'above'"},
        {"<rule reading='load' below='0.9' above='0.1'/>", "would always fire"},
        {"<rule reading='health' below='1' action='steer'/>", "'steer' goes with"},
        {"<rule reading='health' below='1' window='90d'/>", "add an <archive>"},
        {"<rule reading='health' below='1' of='trend'/>", "two rows"},
        {"<rule reading='health' below='1' kind='gpu'/>", "no <machine> has"},
        {"<archive samples='1' rows='1'/>", "too short"},
        {"<criterion indicator='failed' min='2' max='1'/>", "admits nothing"},
        {"<criterion indicator='failed'/><criterion indicator='failed'/>", "repeats 'failed'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *xml =
            g_strdup_printf("<scenario><resource name='site'><machine/></resource>"
                            "<broker type='market'>\n%s</broker></scenario>",
                            cases[i][0]);
        GError *error = NULL;
        CU_ASSERT_PTR_NULL(try_to_simulate(xml, NULL, NULL, &error));
        ASSERT_ERROR(&error, ":2: ", cases[i][1]);
    }
}

TEST_MAIN(
    TEST(a_flow_is_sold_in_lots_at_second_prices), TEST(agents_correct_a_users_estimates),
    TEST(an_idle_partner_takes_over_a_queued_lot),
    TEST(a_checkpoint_saves_a_job_from_a_gradual_failure_only), TEST(a_checkpoint_costs_run_time),
    TEST(a_false_alarm_drains_a_sound_machine), TEST(a_short_failure_is_no_false_alarm),
    TEST(a_trend_fires_before_a_threshold), TEST(an_alert_only_tells_and_a_kind_narrows_a_rule),
    TEST(a_drain_is_lifted_after_its_hold), TEST(a_rule_that_always_fires_cannot_stop_the_work),
    TEST(jobs_are_steered_from_where_they_run_badly), TEST(looking_ahead_leaves_the_run_untouched),
    TEST(a_long_backlog_is_simulated_less_often), TEST(the_control_agent_follows_its_criteria),
    TEST(both_brokers_account_for_every_job_in_a_rough_world), TEST(mistakes_are_named))
