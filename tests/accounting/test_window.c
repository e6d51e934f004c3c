/* Every metric covers one stretch of time, whatever the clock does before and after it. */
#include "tests/support/simulate.h"

#include <gridspan/broker.h>

static const char *const brokers[] = {"central",       "local",     "gridway",   "market",
                                      "ant-discovery", "diffusion", "hierarchy", "negotiation"};

#define SMALL_SITES                                                                                \
    "<resource name='small' count='2' node='near'><machine pes='4'>"                               \
    "<failures uptime='exponential(1d)' downtime='1h'/></machine></resource>"

/* All but the counts of jobs, and what a broker spent on the stuck one. */
static void assert_same_metrics(const Outcome *first, const Outcome *second) {
    static const char *const names[] = {"completed",
                                        "makespan",
                                        "mean_wait",
                                        "mean_response",
                                        "utilisation",
                                        "min_owner_utilisation",
                                        "max_owner_utilisation",
                                        "utilisation_spread",
                                        "mean_queue_length",
                                        "advertisement_messages"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const double expected = gs_metrics_get(first->metrics, names[i]);
        if (!isnan(expected))
            ASSERT_CLOSE(outcome_metric(second, names[i]), expected, 1e-9);
    }
}

static Outcome *run_with_wide_jobs(const char *broker, const char *big, const char *link,
                                   int wide) {
    return simulate("<scenario><network><node name='near'/><node name='far'/>"
                    "<link from='near' to='far'>%s</link></network>" SMALL_SITES
                    "<resource name='big' node='far' %s</resource><user name='u' home='small-1'>"
                    "<generate count='100' start='20s' interarrival='10s' length='5e4'/>"
                    "<generate count='%d' start='1d' pes='16' length='1e4'/></user>"
                    "<broker type='%s'/></scenario>",
                    link, big, wide, broker);
}

static void a_stuck_job_changes_no_other_metric(void) {
    const struct {
        const char *big, *link;
    } causes[] = {
        {"leave='10s'><machine pes='16'/>", ""},
        {"><machine pes='16'/><down from='10s'/>", ""},
        {"><machine pes='16'/><away><down from='10s'/></away>", ""},
        {"><machine pes='8'/><machine pes='8'><down from='10s'/></machine>", ""},
        {"><machine pes='16'/>", "<down from='10s'/>"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(brokers); i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(causes); k++) {
            g_autoptr(Outcome) clean =
                run_with_wide_jobs(brokers[i], causes[k].big, causes[k].link, 0);
            g_autoptr(Outcome) stuck =
                run_with_wide_jobs(brokers[i], causes[k].big, causes[k].link, 1);
            CU_ASSERT(outcome_metric(stuck, "events") < 30000);
            if (outcome_metric(stuck, "rejected") == 1)
                continue;
            ASSERT_CLOSE(outcome_metric(stuck, "unfinished"), 1, 0);
            assert_same_metrics(clean, stuck);
        }
    }
}

static void a_stuck_job_is_not_cut_off_by_a_horizon(void) {
    g_autoptr(Outcome) outcome = simulate(
        "<scenario horizon='1000d'><resource leave='10s'><machine pes='16'/></resource>"
        "<resource><machine pes='4'/></resource><user><generate start='20s' pes='4' length='3e4'/>"
        "<generate start='20s' pes='16' length='1e4'/></user></scenario>");
    ASSERT_CLOSE(outcome_metric(outcome, "unfinished"), 1, 0);
    ASSERT_CLOSE(outcome_metric(outcome, "cut_off"), 0, 0);
    ASSERT_CLOSE(outcome_metric(outcome, "starved"), 0, 0);
    ASSERT_CLOSE(outcome_metric(outcome, "mean_response"), 30, 1e-12);
    ASSERT_CLOSE(outcome_metric(outcome, "utilisation"), 1, 1e-12);
}

static void a_job_waits_for_what_will_come_back(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(brokers); i++) {
        if (strcmp(brokers[i], "local") == 0)
            continue;
        g_autoptr(Outcome) away = run_with_wide_jobs(
            brokers[i], "><machine pes='16'/><down from='10s' until='2000d'/>", "", 1);
        ASSERT_CLOSE(outcome_metric(away, "completed"), 101, 0);
    }
}

/* Site a is busy from 100 to 300, and b from 100 to 200. */
static void owners_are_metered_over_the_window(void) {
    const struct {
        const char *limits;
        double least, cost;
    } cases[] = {{"", 0.5, 300}, {"warm-up='150s'", 1 / 3.0, 0}, {"horizon='250s'", 2 / 3.0, 250}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome = simulate(
            "<scenario %s><resource name='a' price='1'><machine mips='1'/></resource>"
            "<resource name='b' price='1'><machine mips='1'/></resource><user home='a'>"
            "<generate start='100s' length='200'/><generate start='100s' length='100'/>"
            "<generate start='200s' length='0'/><generate start='900s' length='1' pes='9'/>"
            "</user></scenario>",
            cases[i].limits);
        ASSERT_CLOSE(outcome_metric(outcome, "max_owner_utilisation"), 1, 1e-12);
        ASSERT_CLOSE(outcome_metric(outcome, "min_owner_utilisation"), cases[i].least, 1e-12);
        ASSERT_CLOSE(outcome_metric(outcome, "utilisation"), (1 + cases[i].least) / 2, 1e-12);
        ASSERT_CLOSE(outcome_metric(outcome, "cost"), cases[i].cost, 1e-12);
    }
}

/* Jobs arrive at 100, 200... 1000, and the warm-up takes five of them. */
static void brokers_leave_out_the_warm_up(void) {
    const char *const counts[][2] = {
        {"hierarchy", "requests"},     {"ant-discovery", "requests"},
        {"market", "auctions"},        {"diffusion", "consumed"},
        {"negotiation", "unreserved"}, {"negotiation", "applications_met"}};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autoptr(Outcome) outcome =
            simulate("<scenario warm-up='550s'><resource count='2'><machine pes='4'/></resource>"
                     "<user><generate count='10' interarrival='100s' length='1e4'/></user>"
                     "<broker type='%s'/></scenario>",
                     counts[i][0]);
        ASSERT_CLOSE(outcome_metric(outcome, counts[i][1]), 5, 0);
    }
}

static void instances_are_counted_from_the_first_submission(void) {
    g_autoptr(Outcome) outcome = simulate("<scenario><resource><machine pes='4'/></resource>"
                                          "<user><generate start='1d' length='1e5'/></user>"
                                          "<broker type='negotiation'/></scenario>");
    ASSERT_CLOSE(outcome_metric(outcome, "instance_hours") * 3600,
                 outcome_metric(outcome, "mean_instances") * outcome_metric(outcome, "makespan"),
                 1e-12);
    CU_ASSERT(outcome_metric(outcome, "mean_instances") >= 1);
}

/* Ten jobs of 100 s arrive at 1,000 s, each due 50 s later. Two of them complete. */
static void a_horizon_cuts_off_jobs_and_not_their_predictions(void) {
    g_autoptr(Outcome) outcome = simulate(
        "<scenario horizon='1250'><resource><machine mips='1'/></resource><user "
        "deadline='1050'><generate start='1000' count='10' length='100'/></user></scenario>");
    ASSERT_CLOSE(outcome_metric(outcome, "starved"), 8, 0);
    ASSERT_CLOSE(outcome_metric(outcome, "predicted_makespan"), 1000, 1e-12);
    ASSERT_CLOSE(outcome_metric(outcome, "predicted_deadline_delay"), 5000, 1e-12);
}

static void a_penalty_is_no_slowdown_of_a_job_that_is_cut_off(void) {
    g_autoptr(Outcome) outcome =
        simulate("<scenario horizon='120'><resource><machine mips='1'/></resource>"
                 "<resource join='1e6'><machine mips='1' kind='k'/></resource>"
                 "<user prefers='k' penalty='2'><generate length='100'/></user></scenario>");
    ASSERT_CLOSE(outcome_metric(outcome, "mean_bounded_slowdown"), 1, 0);
}

static void a_peak_that_ends_with_the_warm_up_is_left_out(void) {
    g_autoptr(Outcome) outcome =
        simulate("<scenario warm-up='100'><resource><machine pes='4' mips='1' gpus='4'/></resource>"
                 "<user><generate length='100' gpus='4'/>"
                 "<generate start='100' length='100' gpus='1'/></user></scenario>");
    ASSERT_CLOSE(outcome_metric(outcome, "peak_gpu_utilisation"), 0.25, 0);
}

TEST_MAIN(TEST(a_horizon_cuts_off_jobs_and_not_their_predictions),
          TEST(a_penalty_is_no_slowdown_of_a_job_that_is_cut_off),
          TEST(a_peak_that_ends_with_the_warm_up_is_left_out),
          TEST(a_stuck_job_is_not_cut_off_by_a_horizon), TEST(a_stuck_job_changes_no_other_metric),
          TEST(a_job_waits_for_what_will_come_back), TEST(owners_are_metered_over_the_window),
          TEST(brokers_leave_out_the_warm_up),
          TEST(instances_are_counted_from_the_first_submission))
