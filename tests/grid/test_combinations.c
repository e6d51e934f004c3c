/* Cases in which two features meet. Each is small enough to work out on paper. */
#include "tests/support/simulate.h"

#define MIXED(attributes)                                                                          \
    "<resource " attributes "><machine mips='1000'/><machine mips='100'/></resource>"
#define CHAIN(first)                                                                               \
    "<user><workflow><task id='x' " first                                                          \
    "/><task id='y' length='10000' parents='x'/></workflow></user>"
#define FAR_SITE(link)                                                                             \
    "<network><node name='u'/><node name='a'/><link from='u' to='a' " link "</link></network>"

#define ASSERT_GIVES(name, expected, elements)                                                     \
    do {                                                                                           \
        g_autoptr(Outcome) outcome = simulate("<scenario>%s</scenario>", elements);                \
        ASSERT_CLOSE(outcome_metric(outcome, name), expected, 1e-12);                              \
    } while (0)

static void every_search_weighs_transfers(void) {
    const char *const searches[] = {"ga",  "aco",  "hybrid-gsa", "sa",
                                    "gsa", "tabu", "a-star",     "dual-search"};
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        g_autofree char *elements = g_strdup_printf(
            "<resource><machine/></resource><resource bandwidth='1MB/s'><machine/></resource>"
            "<user><generate count='2' length='10000' input='1GB'/></user><broker scheduler='%s'/>",
            searches[i]);
        ASSERT_GIVES("makespan", 20, elements);
    }
}

static void heft_never_waits_without_cause(void) {
    ASSERT_GIVES(
        "makespan", 5,
        FAR_SITE("><down from='0' until='5'/>") "<resource name='a'><machine/></resource>"
                                                "<user name='u'><generate start='1' "
                                                "length='1000'/></user><broker scheduler='heft'/>");
    ASSERT_GIVES("predicted_makespan", 20,
                 MIXED("") CHAIN("length='10000'") "<broker scheduler='heft'/>");
    ASSERT_GIVES("makespan", 11,
                 "<resource><machine/></resource>" CHAIN(
                     "length='1000' estimate='100000'") "<broker scheduler='heft'/>");
    ASSERT_GIVES(
        "makespan", 25,
        "<resource><machine mips='100'/></resource><resource join='5'><machine "
        "pes='2'/></resource>" CHAIN("length='10000' pes='2'") "<broker scheduler='heft'/>");
}

static void budgets_allow_for_slow_pes_and_lost_work(void) {
    ASSERT_GIVES("cost", 10,
                 MIXED("price='1'") "<user budget='25'><generate count='2' "
                                    "length='10000'/></user><broker scheduler='cost'/>");
    ASSERT_GIVES("cost", 9,
                 "<resource price='1'><machine/><down from='9' until='10'/></resource>"
                 "<user><generate length='10000' budget='12'/></user><broker scheduler='cost'/>");
}

static void a_checkpoint_uses_up_the_estimate(void) {
    ASSERT_GIVES("makespan", 11,
                 "<resource kill='true'><machine/><down from='8' until='9'/></resource>"
                 "<user checkpoint='2'><generate length='100000' estimate-factor='0.1'/></user>");
}

static void a_replanned_job_counts_once(void) {
    ASSERT_GIVES("predicted_makespan", 40,
                 "<resource><machine/></resource><user><generate count='4' length='10000'/></user>"
                 "<broker scheduler='round-robin' interval='3' replan='true'/>");
}

static void replanning_leaves_a_local_users_jobs_at_home(void) {
    ASSERT_GIVES("makespan", 30,
                 "<resource name='a'><machine/></resource><resource><machine/></resource>"
                 "<user home='a' local='true'><generate count='3' length='10000'/></user>"
                 "<user><generate start='1' length='1000'/></user><broker replan='true'/>");
}

static void a_job_that_waits_for_files_leaves_other_pes_open(void) {
    ASSERT_GIVES(
        "mean_response", (101 + 1) / 2.0,
        "<resource bandwidth='1000'><machine pes='2'/></resource>"
        "<resource bandwidth='1000'><machine mips='100'/></resource>"
        "<user><generate length='1000' input='100000'/><generate start='1' length='1000'/></user>");
}

static void a_job_of_no_length_takes_no_fast_pe(void) {
    ASSERT_GIVES("makespan", 10,
                 MIXED("") "<user><generate length='0'/><generate length='10000'/></user>");
}

static void failures_strike_their_share_of_shared_threads(void) {
    ASSERT_GIVES("restarts", 0,
                 "<resource policy='time-shared'><machine count='99'/><machine><down "
                 "from='5'/></machine></resource>"
                 "<user><generate length='10000'/></user>");
    ASSERT_GIVES("restarts", 3,
                 "<resource policy='time-shared'><machine count='3'/><machine><down "
                 "from='5'/></machine></resource>"
                 "<user><generate count='12' length='10000'/></user>");
}

static void a_stuck_job_leaves_utilisation_alone(void) {
    ASSERT_GIVES(
        "utilisation", 10.0 / 12,
        "<resource><machine/><down from='1000' until='2000'/></resource><resource "
        "leave='1'><machine pes='2' mips='1'/></resource>"
        "<user><generate length='10000'/><generate start='2' length='1000' pes='2'/></user>");
}

static void on_one_resource_local_equals_central(void) {
    for (int local = 0; local < 2; local++) {
        const char *broker = local ? "<broker type='local'/>" : "";
        g_autofree char *array = g_strconcat(
            FAR_SITE("bandwidth='1000'>") "<resource name='a'><machine pes='4'/></resource>"
                                          "<user node='u' home='a'><generate members='4' "
                                          "length='1000' input='1000' output='1000'/></user>",
            broker, NULL);
        ASSERT_GIVES("makespan", 4 + 1 + 4, array);
        g_autofree char *failure = g_strconcat(
            "<resource name='a'><machine/><machine><down from='1' until='2'/></machine></resource>"
            "<user home='a'><generate count='2' length='10000'/><generate count='2' start='0.5' "
            "length='1000'/></user>",
            broker, NULL);
        ASSERT_GIVES("mean_response", 11, failure);
    }
}

/* These try their decisions on a copy of the plan, in which the faster resource looks tempting. */
static void trial_plans_know_where_the_gpus_are(void) {
    const char *const schedulers[] = {"duplex", "ga", "ga:local-search=false", "dual-search",
                                      "graph-search"};
    for (size_t i = 0; i < G_N_ELEMENTS(schedulers); i++) {
        g_autofree char *elements =
            g_strdup_printf("<resource><machine pes='2' mips='4000'/></resource><resource><machine "
                            "pes='4' gpus='2'/>"
                            "</resource><user><generate count='4' length='10000' gpus='1'/>"
                            "<generate length='10000'/></user><broker scheduler='%s'/>",
                            schedulers[i]);
        ASSERT_GIVES("makespan", 20, elements);
    }
}

static void an_exclusive_job_is_not_left_in_too_small_a_slot(void) {
    ASSERT_GIVES(
        "completed", 1,
        "<resource><machine count='2' pes='4'/></resource><user><generate "
        "length='10000' exclusive='true'/></user><broker type='negotiation' max-instances='2'/>");
}

#define INTERRUPTED "<resource><machine mips='1'/><down from='10' until='20'/></resource>"

static void a_job_that_starts_again_keeps_its_first_prediction(void) {
    const char *elements = INTERRUPTED "<user deadline='50'><generate length='100'/></user>";
    ASSERT_GIVES("predicted_makespan", 100, elements);
    ASSERT_GIVES("predicted_deadline_delay", 50, elements);
}

/* The second job is planned for 20 to 25, and runs while the first's input travels. */
static void a_forecast_follows_a_job_that_overtakes_an_input(void) {
    for (int input = 0; input < 2; input++) {
        g_autofree char *elements = g_strdup_printf(
            "<network shared='false'><node name='u'/><node name='a'/>"
            "<link from='u' to='a' bandwidth='1MB/s'/></network>"
            "<resource name='a'><machine mips='1'/></resource>"
            "<resource node='a'><machine mips='0.01'/></resource><user name='u'>"
            "<generate length='10' input='10MB'/><generate start='1' length='5' input='%dMB'/>"
            "<generate start='8' length='100'/></user>",
            input);
        ASSERT_GIVES("predicted_makespan", 120, elements);
    }
}

static void a_job_that_has_run_is_never_rejected(void) {
    ASSERT_GIVES("failed", 1,
                 INTERRUPTED "<user deadline='110'><generate length='100'/></user>"
                             "<broker scheduler='cost'/>");
}

static void gridway_tells_failures_from_reservations(void) {
    ASSERT_GIVES("host_bans", 1,
                 "<resource><machine pes='2' mips='1'/><down from='50' until='60'/>"
                 "<reservation start='40' duration='100' pes='1'/></resource>"
                 "<user tries='1'><generate length='400'/></user><broker type='gridway'/>");
    ASSERT_GIVES(
        "host_bans", 0,
        "<resource><machine mips='1'/><machine mips='1'><down from='0'/></machine>"
        "<reservation start='40' duration='10' pes='2'/></resource>"
        "<user><generate length='400' estimate-factor='0.05'/></user><broker type='gridway'/>");
}

static void a_boot_and_a_job_share_a_cap_in_turn(void) {
    ASSERT_GIVES("peak_power", 500,
                 "<resource policy='time-shared' sleep-after='1' power-cap='500'>"
                 "<machine count='4' pes='2' mips='1'><power idle='100' busy='200' boot='125' "
                 "boot-time='15'/></machine></resource>"
                 "<user><generate start='9' length='100' pes='2'/></user>");
}

TEST_MAIN(TEST(gridway_tells_failures_from_reservations),
          TEST(a_boot_and_a_job_share_a_cap_in_turn),
          TEST(a_job_that_starts_again_keeps_its_first_prediction),
          TEST(a_forecast_follows_a_job_that_overtakes_an_input),
          TEST(a_job_that_has_run_is_never_rejected), TEST(trial_plans_know_where_the_gpus_are),
          TEST(an_exclusive_job_is_not_left_in_too_small_a_slot),
          TEST(every_search_weighs_transfers), TEST(heft_never_waits_without_cause),
          TEST(budgets_allow_for_slow_pes_and_lost_work), TEST(a_checkpoint_uses_up_the_estimate),
          TEST(a_replanned_job_counts_once), TEST(replanning_leaves_a_local_users_jobs_at_home),
          TEST(a_job_that_waits_for_files_leaves_other_pes_open),
          TEST(a_job_of_no_length_takes_no_fast_pe),
          TEST(failures_strike_their_share_of_shared_threads),
          TEST(a_stuck_job_leaves_utilisation_alone), TEST(on_one_resource_local_equals_central))
