#include "tests/support/simulate.h"

/* Six nodes, with links of 1 s. The user is on the first, and only the fourth suits the job. */
static Outcome *run_on(const char *shape, const char *of_second, const char *broker) {
    return simulate("<scenario><network latency='1'>%s</network>"
                    "<resource name='n-1'><machine/></resource>"
                    "<resource name='n-2'><machine/>%s</resource>"
                    "<resource name='n-4' bandwidth='1GB/s'><machine pes='2'/></resource>"
                    "<user home='n-1'><generate start='1' length='1e5' pes='2'/></user>"
                    "<broker type='ant-discovery' fallback='reject' %s/></scenario>",
                    shape, of_second, broker);
}

#define RING "<ring name='n' count='6'/>"
#define LINE "<tree name='n' count='6' fanout='1'/>"

static void an_ant_goes_out_and_back_and_a_walker_only_out(void) {
    g_autoptr(Outcome) ant = run_on(RING, "", "");
    ASSERT_METRIC(ant, "messages", 6);
    ASSERT_METRIC(ant, "mean_search_time", 3);
    ASSERT_METRIC(ant, "mean_wait", 3);
    g_autoptr(Outcome) walker = run_on(RING, "", "search='random-walk'");
    ASSERT_METRIC(walker, "messages", 3);
}

/* Three queries each way, one more from the match, its answer, and the job. */
static void a_flood_costs_a_message_for_each_link_that_it_crosses(void) {
    g_autoptr(Outcome) outcome = run_on(RING, "", "search='flooding'");
    ASSERT_METRIC(outcome, "messages", 3 + 3 + 1 + 1 + 1);
    ASSERT_METRIC(outcome, "mean_search_time", 9);
}

static void the_time_to_live_ends_a_search(void) {
    g_autoptr(Outcome) ant = run_on(RING, "", "ttl='2'");
    ASSERT_METRIC(ant, "messages", 2);
    ASSERT_METRIC(ant, "rejected", 1);
    g_autoptr(Outcome) flood = run_on(RING, "", "search='flooding' ttl='2'");
    ASSERT_METRIC(flood, "messages", 4);
    ASSERT_METRIC(flood, "rejected", 1);
}

static void without_a_network_a_walk_visits_each_site_once(void) {
    g_autoptr(Outcome) outcome =
        simulate("<scenario><resource name='n' count='5'><machine mips='1'/></resource>"
                 "<user home='n-1'><generate length='1' slack='0.5'/></user>"
                 "<broker type='ant-discovery' fallback='reject'/></scenario>");
    ASSERT_METRIC(outcome, "messages", 4);
    ASSERT_METRIC(outcome, "rejected", 1);
}

static void an_agent_that_is_gone_passes_nothing_on(void) {
    g_autoptr(Outcome) cut = run_on(LINE, "<down from='0'/>", "ttl='5'");
    ASSERT_METRIC(cut, "success_rate", 0);
    ASSERT_METRIC(cut, "messages", 5);
    g_autoptr(Outcome) around = run_on(RING, "<down from='0'/>", "");
    ASSERT_METRIC(around, "success_rate", 1);
}

static Outcome *run_without_network(const char *broker) {
    return simulate("<scenario><resource name='s' count='20'><machine/></resource>"
                    "<resource tags='gpu'><machine/></resource><user home='s-1'>"
                    "<generate count='2000' interarrival='1s' length='1' tags='gpu'/></user>"
                    "<broker type='ant-discovery' %s/></scenario>",
                    broker);
}

/* A walker that repeats no site finds one in 20 after 10.5 hops on average. */
static void ants_learn_what_walkers_do_not(void) {
    g_autoptr(Outcome) walkers = run_without_network("search='random-walk'");
    ASSERT_CLOSE(outcome_metric(walkers, "messages") / 2000, 10.5, 0.04);
    g_autoptr(Outcome) forgetful = run_without_network("half-life='1ms'");
    ASSERT_CLOSE(outcome_metric(forgetful, "messages") / 2000, 2 * 10.5, 0.04);
    g_autoptr(Outcome) ants = run_without_network("");
    CU_ASSERT(outcome_metric(ants, "messages") / 2000 < 4);
    ASSERT_METRIC(ants, "success_rate", 1);
    g_autoptr(Outcome) flood = run_without_network("search='flooding'");
    ASSERT_METRIC(flood, "messages", 2000 * (20 + 2));
}

TEST_MAIN(TEST(an_ant_goes_out_and_back_and_a_walker_only_out),
          TEST(a_flood_costs_a_message_for_each_link_that_it_crosses),
          TEST(the_time_to_live_ends_a_search), TEST(an_agent_that_is_gone_passes_nothing_on),
          TEST(without_a_network_a_walk_visits_each_site_once),
          TEST(ants_learn_what_walkers_do_not))
