/* Which jobs a power cap rejects, and when. */
#include "tests/support/simulate.h"

#define FRUGAL "<machine pes='4' mips='1'><power idle='50' busy='100'/>"
#define HUNGRY "<machine pes='4' mips='1'><power idle='100' busy='300'/></machine>"

static void a_job_that_can_never_fit_holds_up_no_other(void) {
    g_autoptr(Outcome) gpus =
        replay("<resource policy='easy' power-cap='1000'><machine pes='8' mips='1' gpus='4'>"
               "<power idle='100' busy='180' gpu-busy='300'/></machine></resource>",
               "", "id,arrival,length,gpus", "1,0,86400,0\n2,1,10,4\n3,2,10,0\n");
    CU_ASSERT_EQUAL(outcome_job(gpus, 2)->state, GS_JOB_REJECTED);
    ASSERT_RAN(gpus, 3, 2, 12);
    g_autoptr(Outcome) unequal =
        replay("<resource power-cap='320'>" HUNGRY FRUGAL "</machine></resource>", "",
               "id,arrival,length,pes", "1,0,86400,1\n2,1,10,4\n3,2,10,1\n");
    CU_ASSERT_EQUAL(outcome_job(unequal, 2)->state, GS_JOB_REJECTED);
    ASSERT_RAN(unequal, 3, 2, 12);
}

static Outcome *replay_without_frugal_machine(const char *outage, const char *reservation) {
    g_autofree char *resource = g_strconcat("<resource power-cap='250'>" FRUGAL, outage,
                                            "</machine>" HUNGRY, reservation, "</resource>", NULL);
    return replay(resource, "", "id,arrival,length,pes", "1,15,5,4\n2,16,5,1\n");
}

static void a_job_waits_for_machines_that_will_be_back(void) {
    g_autoptr(Outcome) passing = replay_without_frugal_machine("<down from='10' until='20'/>", "");
    ASSERT_RAN(passing, 1, 20, 25);
    g_autoptr(Outcome) reserved =
        replay_without_frugal_machine("", "<reservation start='10' duration='10' nodes='1'/>");
    ASSERT_RAN(reserved, 1, 20, 25);
    g_autoptr(Outcome) lasting = replay_without_frugal_machine("<down from='10'/>", "");
    CU_ASSERT_EQUAL(outcome_job(lasting, 1)->state, GS_JOB_REJECTED);
    ASSERT_RAN(lasting, 2, 16, 21);
}

static void assert_all_complete(const char *resource, const char *header, const char *rows) {
    g_autoptr(Outcome) outcome = replay(resource, "", header, rows);
    CU_ASSERT_EQUAL(outcome_metric(outcome, "completed"), outcome_metric(outcome, "submitted"));
}

static void a_machine_that_is_gone_for_good_does_not_count(void) {
    assert_all_complete("<resource power-cap='250'><machine pes='4' mips='1'><down/>"
                        "<power idle='100' busy='300'/></machine>" FRUGAL "</machine></resource>",
                        "id,arrival,length,pes", "1,10,100,4\n2,20,100,4\n");
}

static void promises_to_others_lose_no_job(void) {
    assert_all_complete(
        "<resource policy='conservative' power-cap='137'>"
        "<machine pes='2' mips='1' memory='8'><power idle='10' busy='30'/></machine>"
        "<machine pes='1' mips='1' memory='8'><power idle='10' busy='200'/></machine>"
        "<machine pes='2' mips='1' memory='4'><power idle='10' busy='200'/></machine></resource>",
        "id,arrival,length,pes,memory",
        "1,0,85,1,1\n2,5,100,1,1\n3,10,70,2,1\n4,15,20,2,2\n5,25,15,1,2\n6,35,10,1,1\n");
}

static void a_machine_that_sleeps_at_once_loses_no_job(void) {
    assert_all_complete(
        "<resource sleep-after='0' power-cap='57'>"
        "<machine pes='4' mips='1' gpus='1'><power idle='10' busy='118'/></machine>"
        "<machine pes='4' mips='2'><power idle='10' busy='46'/></machine></resource>",
        "id,arrival,length,pes,gpus", "1,26,44,1,1\n2,39,16,2,\n");
}

static void a_machine_that_is_gone_for_good_leaves_its_idle_power(void) {
    assert_all_complete("<resource power-cap='120'>" FRUGAL "<down from='1'/></machine>" FRUGAL
                        "</machine></resource>",
                        "id,arrival,length,pes", "1,10,100,4\n");
}

static void no_later_job_takes_what_the_first_was_promised(void) {
    static const char *const policies[] = {"easy", "conservative"};
    for (size_t i = 0; i < G_N_ELEMENTS(policies); i++) {
        g_autofree char *resource = g_strdup_printf(
            "<resource policy='%s' power-cap='100'>"
            "<machine pes='2' mips='1' memory='16'><power idle='10' busy='30'/></machine>"
            "<machine pes='2' mips='1' memory='2'><power idle='10' busy='400'/></machine>"
            "<reservation start='50' duration='10' pes='3'/></resource>",
            policies[i]);
        g_autoptr(Outcome) outcome =
            replay(resource, "", "id,arrival,length,pes,memory", "1,0,100,2,8\n2,1,10000,1,1\n");
        ASSERT_RAN(outcome, 1, 60, 160);
        ASSERT_RAN(outcome, 2, 160, 10160);
    }
}

static void no_job_is_preempted_for_one_that_would_lack_power(void) {
    for (int cap = 130; cap <= 170; cap += 40) {
        g_autofree char *resource = g_strdup_printf(
            "<resource policy='easy:preempt=requeue' power-cap='%d'><machine pes='4' mips='1'>"
            "<power idle='10' busy='170'/></machine></resource>",
            cap);
        g_autoptr(Outcome) outcome = replay(resource, "", "id,arrival,length,pes,priority",
                                            "1,0,1000,1,1\n2,0,500,2,0\n3,100,100,3,1\n");
        ASSERT_CLOSE(outcome_job(outcome, 2)->finish, cap == 130 ? 500 : 700, 1e-12);
    }
}

TEST_MAIN(TEST(a_machine_that_is_gone_for_good_leaves_its_idle_power),
          TEST(no_later_job_takes_what_the_first_was_promised),
          TEST(no_job_is_preempted_for_one_that_would_lack_power),
          TEST(a_machine_that_is_gone_for_good_does_not_count),
          TEST(promises_to_others_lose_no_job), TEST(a_machine_that_sleeps_at_once_loses_no_job),
          TEST(a_job_that_can_never_fit_holds_up_no_other),
          TEST(a_job_waits_for_machines_that_will_be_back))
