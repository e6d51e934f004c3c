/* A forecast is rebuilt when jobs do not run as it had them, and for no other reason. */
#include "tests/support/simulate.h"

#define POWER "<power idle='100' busy='200'/>"

/* At 200 s, two of the four jobs have yet to run on the first resource. */
static void jobs_that_a_limit_holds_back_stay_in_it(void) {
    harness_write("held.csv", "id,arrival,length,pes\n1,0,100,2\n2,0,100,2\n3,0,100,2\n4,0,100,2\n"
                              "5,200,100,1\n");
    g_autoptr(Outcome) outcome =
        simulate("<scenario><resource policy='space-shared:user-jobs=1'><machine pes='4' mips='1'/>"
                 "</resource><resource><machine mips='1'/></resource>"
                 "<user><trace file='held.csv'/></user></scenario>");
    ASSERT_RAN(outcome, 5, 200, 300);
    /* Here no job ends in between. */
    g_autoptr(Outcome) quiet =
        replay("<resource policy='space-shared:user-jobs=1'><machine pes='2' mips='1'/></resource>"
               "<resource><machine pes='2' mips='0.5'/></resource>",
               "", "id,arrival,length,pes", "1,0,1000,1\n2,1,900,1\n3,999,100,2\n");
    ASSERT_RAN(quiet, 3, 999, 1199);
}

static double mean_response(const char *settings, const char *broker, const char *cap) {
    g_autoptr(Outcome) outcome = simulate(
        "<scenario><resource count='2' %s power-cap='%s'><machine pes='4'>" POWER "</machine>"
        "<machine pes='4' mips='250'>" POWER "</machine></resource>"
        "<user><generate count='300' interarrival='exponential(40s)' length='exponential(100GI)'"
        " pes='uniform(1, 3)'/></user><broker type='%s'/></scenario>",
        settings, cap, broker);
    return outcome_metric(outcome, "mean_response");
}

static void a_cap_that_is_never_reached_changes_nothing(void) {
    static const char *const settings[] = {"", "policy='easy:user-jobs=2'", "placement='spread'",
                                           "policy='easy:order=sjf'"};
    static const char *const brokers[] = {"central", "hierarchy", "gridway"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        for (size_t k = 0; k < G_N_ELEMENTS(brokers); k++)
            ASSERT_CLOSE(mean_response(settings[i], brokers[k], "1MW"),
                         mean_response(settings[i], brokers[k], "none"), 1e-12);
}

TEST_MAIN(TEST(jobs_that_a_limit_holds_back_stay_in_it),
          TEST(a_cap_that_is_never_reached_changes_nothing))
