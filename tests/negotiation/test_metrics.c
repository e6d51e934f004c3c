/* The broker's own metrics, in cases small enough to work out on paper. */
#include "tests/support/simulate.h"

#define GRID "<resource><machine pes='2' mips='1'/></resource><broker type='negotiation'/>"

/* Each case has jobs of 4 PEs, which fit nowhere, and one sound application beside it. */
static void an_application_with_a_misfit_is_aborted_once(void) {
    static const char *const cases[] = {
        "1,4,",                       /* alone */
        "1,1,\n2,4,1",                /* a child */
        "1,4,\n2,1,1\n3,1,2",         /* a root */
        "1,1,\n2,1,\n3,4,1 2\n4,1,3", /* what joins two parents */
        "1,4,\n2,1,\n3,1,1 2\n4,1,2", /* one of two roots */
        "1,4,\n2,4,\n3,4,1 2",        /* all */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) rows = g_string_new("0,10,9,1,");
        g_auto(GStrv) jobs = g_strsplit(cases[i], "\n", -1);
        for (char **job = jobs; *job; job++)
            g_string_append_printf(rows, "\n0,10,%s", *job);
        g_autoptr(Outcome) outcome = replay(GRID, "", "arrival,length,id,pes,parents", rows->str);
        ASSERT_METRIC(outcome, "applications_met", 1);
        ASSERT_METRIC(outcome, "applications_aborted", 1);
        ASSERT_METRIC(outcome, "utility", 0.5);
    }
}

static void a_misfit_is_lost_at_its_applications_level(void) {
    g_autoptr(Outcome) outcome =
        replay(GRID, "", "arrival,length,id,pes,priority,parents", "0,10,1,4,0,\n0,10,2,1,2,1");
    CU_ASSERT(isnan(outcome_metric(outcome, "loss_ratio_0")));
    ASSERT_METRIC(outcome, "loss_ratio_2", 1);
}

static void a_failure_in_the_last_try_is_a_violation(void) {
    g_autoptr(Outcome) outcome =
        simulate("<scenario><resource><machine mips='1'/><down from='50' until='60'/></resource>"
                 "<user tries='1'><generate length='100' deadline='1000'/></user>"
                 "<broker type='negotiation'/></scenario>");
    ASSERT_METRIC(outcome, "violations", 1);
}

static void misfits_count_when_they_end_the_run(void) {
    g_autoptr(Outcome) outcome =
        simulate("<scenario>" GRID "<user><generate count='2' length='1'/>"
                 "<generate count='6' start='50' length='1' pes='4'/></user></scenario>");
    ASSERT_METRIC(outcome, "applications_aborted", 6);
    ASSERT_METRIC(outcome, "utility", 0.25);
}

static void a_job_has_no_instance_while_its_output_travels(void) {
    g_autoptr(Outcome) outcome =
        simulate("<scenario><resource bandwidth='1'><machine mips='1'/></resource>"
                 "<user><generate count='10' length='360' output='720'/></user>"
                 "<broker type='negotiation'/></scenario>");
    ASSERT_METRIC(outcome, "instance_hours", 1);
}

static void a_job_has_no_instance_while_it_is_suspended(void) {
    g_autoptr(Outcome) outcome = simulate(
        "<scenario><resource policy='space-shared:preempt=suspend'><machine mips='1'/></resource>"
        "<user><generate length='3600'/><generate start='9' length='3600' priority='1'/></user>"
        "<broker type='negotiation'/></scenario>");
    ASSERT_METRIC(outcome, "preemptions", 1);
    ASSERT_METRIC(outcome, "instance_hours", 2);
}

/* One job completes, one starves, and one has only just arrived. */
static void a_job_with_no_deadline_is_lost_only_if_it_starves(void) {
    g_autoptr(Outcome) outcome =
        simulate("<scenario horizon='100'>" GRID "<user><generate length='10'/>"
                 "<generate length='500'/><generate start='90' length='20'/></user></scenario>");
    ASSERT_METRIC(outcome, "loss_ratio", 0.5);
    ASSERT_METRIC(outcome, "utility", 0.5);
    ASSERT_METRIC(outcome, "applications_unfinished", 2);
}

TEST_MAIN(TEST(an_application_with_a_misfit_is_aborted_once),
          TEST(a_misfit_is_lost_at_its_applications_level),
          TEST(a_failure_in_the_last_try_is_a_violation), TEST(misfits_count_when_they_end_the_run),
          TEST(a_job_has_no_instance_while_its_output_travels),
          TEST(a_job_has_no_instance_while_it_is_suspended),
          TEST(a_job_with_no_deadline_is_lost_only_if_it_starves))
