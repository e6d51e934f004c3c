#include "tests/support/simulate.h"

#define SLOW_AND_FAST                                                                              \
    "<resource name='slow'><machine mips='1'/></resource>"                                         \
    "<resource name='fast'><machine mips='2'/></resource>"

static void jobs_wait_centrally_for_the_best_free_slot(void) {
    g_autoptr(Outcome) outcome = replay(SLOW_AND_FAST "<broker type='gridway'/>", "",
                                        "id,arrival,length", "1,1,100\n2,2,20\n3,3,20\n");
    ASSERT_RAN(outcome, 1, 15, 65);
    ASSERT_RAN(outcome, 2, 15, 35);
    ASSERT_RAN(outcome, 3, 45, 65);
    ASSERT_CLOSE(outcome_metric(outcome, "mean_queue_length"), (14 + 13 + 42) / 64.0 / 2, 1e-12);
    ASSERT_CLOSE(outcome_metric(outcome, "utilisation_spread"), 5 / 64.0, 1e-12);
}

static void a_hosts_priority_outweighs_its_rank(void) {
    g_autoptr(Outcome) outcome =
        replay(SLOW_AND_FAST "<broker type='gridway'><host name='slow' priority='1'/></broker>", "",
               "id,arrival,length", "1,0,10\n2,20,10\n");
    CU_ASSERT(outcome_job(outcome, 1)->resource == 0 && outcome_job(outcome, 2)->resource == 0);
}

static void history_turns_a_user_from_a_host_that_is_slow_for_them(void) {
    g_autoptr(Outcome) outcome =
        replay("<resource><machine mips='1.1'/></resource><resource><machine mips='1' kind='disk'/>"
               "</resource><broker type='gridway'/>",
               "prefers='disk' penalty='2'", "id,arrival,length", "1,0,10\n2,0,10\n3,60,10\n");
    CU_ASSERT(outcome_job(outcome, 1)->resource == 0 && outcome_job(outcome, 3)->resource == 1);
}

static void history_is_kept_of_jobs_with_a_time_for_each_host(void) {
    g_autoptr(Outcome) outcome =
        replay("<resource name='a'><machine/></resource><resource name='b'><machine/></resource>"
               "<broker type='gridway'/>",
               "", "id,arrival,time:a,time:b", "1,0,20,10\n2,0,20,10\n3,60,20,10\n");
    CU_ASSERT_EQUAL(outcome_job(outcome, 1)->resource, 0);
    ASSERT_RAN(outcome, 3, 60, 70);
}

static void priority_comes_before_deadline_and_arrival(void) {
    g_autoptr(Outcome) outcome =
        replay("<resource><machine mips='1'/></resource><broker type='gridway'/>", "",
               "id,arrival,length,priority,deadline", "1,1,15,0,900\n2,2,15,0,500\n3,3,15,1,999\n");
    ASSERT_RAN(outcome, 3, 15, 30);
    ASSERT_RAN(outcome, 2, 30, 45);
    ASSERT_RAN(outcome, 1, 45, 60);
}

static void users_get_fair_shares(void) {
    g_autoptr(Outcome) outcome =
        simulate("<scenario><resource><machine mips='1'/></resource><broker type='gridway'/>"
                 "<user name='a'><generate members='3' length='15'/></user>"
                 "<user name='b'><generate start='1' members='2' length='15'/></user></scenario>");
    for (guint i = 0; i < 5; i++)
        CU_ASSERT_EQUAL(g_array_index(outcome->jobs, Observed, i).user[0], "ababa"[i]);
}

/* The bans last 360 s and 360 + 324 s, and each ends in the next round. */
static void failures_ban_a_host_for_longer_and_longer(void) {
    g_autoptr(Outcome) outcome =
        replay("<resource><machine pes='2' mips='1'/><down from='10' until='11'/>"
               "<down from='400' until='401'/></resource><broker type='gridway'/>",
               "", "id,arrival,length", "1,0,100\n2,0,100\n");
    ASSERT_CLOSE(g_array_index(outcome->jobs, Observed, 2).start, 375, 1e-12);
    ASSERT_RAN(outcome, 1, 1095, 1195);
    ASSERT_CLOSE(outcome_metric(outcome, "host_bans"), 2, 0);
}

static void a_jobs_own_overrun_bans_no_host(void) {
    static const char *const hosts[] = {
        "<resource kill='true'><machine mips='1'/>",
        "<resource><machine mips='1'/><reservation start='20' duration='5'/>"};
    for (size_t i = 0; i < G_N_ELEMENTS(hosts); i++) {
        g_autofree char *elements =
            g_strconcat(hosts[i], "</resource><broker type='gridway'/>", NULL);
        g_autoptr(Outcome) outcome =
            replay(elements, "", "id,arrival,length,estimate", "1,0,25,10\n2,90,10,10\n");
        CU_ASSERT(outcome_metric(outcome, "failed") + outcome_metric(outcome, "restarts") == 1);
        ASSERT_RAN(outcome, 2, 90, 100);
        ASSERT_CLOSE(outcome_metric(outcome, "host_bans"), 0, 0);
    }
}

static void a_fault_in_a_last_try_bans_the_host(void) {
    g_autoptr(Outcome) outcome =
        replay("<resource><machine mips='1'/><down from='10' until='11'/>"
               "<reservation start='1000d' duration='5'/></resource><broker type='gridway'/>",
               "tries='1'", "id,arrival,length", "1,0,100\n2,20,10\n");
    ASSERT_RAN(outcome, 2, 375, 385);
    g_autoptr(Outcome) overrun =
        replay("<resource><machine mips='1'/><reservation start='20' duration='5'/></resource>"
               "<broker type='gridway'/>",
               "tries='1' checkpoint='1'", "id,arrival,length,estimate", "1,0,25,10\n2,90,10,10\n");
    ASSERT_CLOSE(outcome_metric(overrun, "failed"), 1, 0);
    ASSERT_RAN(overrun, 2, 90, 100);
}

/* Narrow jobs of 60 s come every 30 s, so that both PEs are never free at once. */
static void a_wide_job_is_passed_over_only_for_its_patience(void) {
    static const double cases[][2] = {{0, 90}, {100, 180}, {1e6, 660}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome =
            simulate("<scenario><resource><machine pes='2' mips='1'/></resource><user>"
                     "<generate count='20' interarrival='30' length='60'/>"
                     "<generate start='31' pes='2' length='10'/></user>"
                     "<broker type='gridway' patience='%g'/></scenario>",
                     cases[i][0]);
        for (guint k = 0; k < outcome->jobs->len; k++)
            if (g_array_index(outcome->jobs, Observed, k).pes == 2)
                ASSERT_CLOSE(g_array_index(outcome->jobs, Observed, k).start, cases[i][1], 0);
    }
}

/* With one for each slot and round, they would take 1,500 s. */
static void short_jobs_keep_a_host_busy_between_rounds(void) {
    g_autoptr(Outcome) outcome = simulate(
        "<scenario><resource><machine pes='2' mips='1'/></resource><broker type='gridway'/>"
        "<user><generate count='200' length='1'/></user></scenario>");
    CU_ASSERT(outcome_metric(outcome, "makespan") < 110);
}

TEST_MAIN(TEST(a_jobs_own_overrun_bans_no_host), TEST(a_fault_in_a_last_try_bans_the_host),
          TEST(a_wide_job_is_passed_over_only_for_its_patience),
          TEST(short_jobs_keep_a_host_busy_between_rounds),
          TEST(jobs_wait_centrally_for_the_best_free_slot),
          TEST(a_hosts_priority_outweighs_its_rank),
          TEST(history_turns_a_user_from_a_host_that_is_slow_for_them),
          TEST(history_is_kept_of_jobs_with_a_time_for_each_host),
          TEST(priority_comes_before_deadline_and_arrival), TEST(users_get_fair_shares),
          TEST(failures_ban_a_host_for_longer_and_longer))
