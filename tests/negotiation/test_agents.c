/* The protocol, in cases small enough to work out on paper. */
#include "tests/support/simulate.h"

#include <gridspan/figure.h>

#define SITE(attributes, pes, inside)                                                              \
    "<resource " attributes "><machine pes='" #pes "' mips='1'/>" inside "</resource>"
#define BROKER(attributes) "<broker type='negotiation' control='fixed' " attributes "/>"
#define FAR_SITE(outage)                                                                           \
    "<network latency='1s' bandwidth='1'><node name='home'/><node name='far'/>"                    \
    "<link from='home' to='far'>" outage "</link></network>" SITE("name='far'", 1, "")

static void moves_and_messages_take_time(void) {
    g_autoptr(Outcome) outcome =
        replay(FAR_SITE("") BROKER(""), "node='home'", "arrival,length", "0,10");
    ASSERT_RAN(outcome, 0, 3, 13); /* after the move, the report and the order */
    ASSERT_METRIC(outcome, "messages", 4);
}

static void a_cut_link_only_delays(void) {
    g_autoptr(Outcome) outcome = replay(FAR_SITE("<down from='0.5' until='100'/>") BROKER(""),
                                        "node='home'", "arrival,length", "0,10\n1,10");
    ASSERT_METRIC(outcome, "completed", 2);
    ASSERT_METRIC(outcome, "makespan", 123); /* the first starts three messages after the repair */
}

/* The fast site is 1 s from home, and the slow one 2 s. */
#define TWO_ROUTES(attributes, outage)                                                             \
    "<network><node name='home'/><node name='fast'/><node name='slow'/>"                           \
    "<link from='home' to='fast' latency='1' " attributes ">" outage "</link>"                     \
    "<link from='home' to='slow' latency='2'/></network>"                                          \
    "<resource name='fast'><machine mips='10'/></resource>" SITE("name='slow'", 1, "")

static void a_site_that_cannot_answer_holds_nobody_up(void) {
    static const char *const grids[] = {
        TWO_ROUTES("one-way='true'", "") BROKER(""),
        TWO_ROUTES("one-way='true'", "") BROKER("sites='1'"),
        TWO_ROUTES("", "<down from='0'/>") BROKER("sites='1'"),
        TWO_ROUTES("", "<down from='10.5'/>") BROKER(""), /* before it reports */
        TWO_ROUTES("", "<down from='13'/>") BROKER(""),   /* before it gets its orders */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(grids); i++) {
        g_autoptr(Outcome) outcome = replay(grids[i], "node='home'", "arrival,length", "10,10");
        ASSERT_RAN(outcome, 0, 16, 26);
        CU_ASSERT(i > 0 || outcome_has_note(outcome, "routes both ways"));
    }
}

static void an_alarm_waits_for_its_route(void) {
    g_autoptr(Outcome) outcome =
        replay("<network latency='1s'><node name='home'/><node name='far'/>"
               "<link from='home' to='far'><down from='4.5' until='50'/></link></network>" SITE(
                   "name='far'", 1, "<down from='5' until='6'/>") BROKER(""),
               "node='home'", "arrival,length", "0,10");
    ASSERT_RAN(outcome, 0, 54, 64);
}

static void a_full_site_refuses_a_negotiator(void) {
    g_autoptr(Outcome) outcome =
        replay(SITE("", 2, "") BROKER("agent-hosts='1'"), "", "arrival,length", "0,10\n1,10");
    CU_ASSERT(outcome_job(outcome, 1)->start >= 10);
    CU_ASSERT(outcome_metric(outcome, "refused_moves") > 0);
    ASSERT_METRIC(outcome, "completed", 2);
    g_autoptr(Outcome) closed =
        replay(SITE("", 2, "") BROKER("agent-hosts='0'"), "", "arrival,length", "0,10");
    CU_ASSERT(outcome_has_note(closed, "no site made an offer"));
}

static void tasks_go_to_their_services(void) {
    g_autoptr(Outcome) outcome =
        replay(SITE("tags='a'", 2, "") SITE("tags='b'", 2, "") BROKER(""), "",
               "id,length,tags,parents", "0,10,a,\n1,5,b,0\n2,7,b,0\n3,1,a,1 2");
    ASSERT_RAN(outcome, 1, 10, 15);
    ASSERT_RAN(outcome, 2, 10, 17);
    ASSERT_RAN(outcome, 3, 17, 18);
    CU_ASSERT_EQUAL(outcome_job(outcome, 2)->resource, 1);
    ASSERT_METRIC(outcome, "applications_met", 1);
    ASSERT_METRIC(outcome, "renewals", 0);
}

static void a_reservation_keeps_later_requests_out(void) {
    g_autoptr(Outcome) outcome =
        replay(SITE("", 2, "") BROKER(""), "", "id,arrival,length,pes,parents",
               "0,0,10,1,\n1,0,10,2,0\n2,1,20,1,\n3,2,8,1,");
    ASSERT_RAN(outcome, 1, 10, 20);
    ASSERT_RAN(outcome, 2, 20, 40);
    ASSERT_RAN(outcome, 3, 2, 10);
}

static void qos_is_lowered_within_the_tolerance(void) {
    const char *jobs = "0,10,10\n1,10,11\n2,10,12";
    g_autoptr(Outcome) hard =
        replay(SITE("", 1, "") BROKER("tolerance='1'"), "", "arrival,length,deadline", jobs);
    ASSERT_METRIC(hard, "applications_aborted", 2);
    g_autoptr(Outcome) soft =
        replay(SITE("", 1, "") BROKER("tolerance='2'"), "", "arrival,length,deadline", jobs);
    ASSERT_RAN(soft, 1, 10, 20);
    CU_ASSERT_EQUAL(outcome_job(soft, 2)->state, GS_JOB_REJECTED);
    ASSERT_METRIC(soft, "applications_late", 1);
    ASSERT_METRIC(soft, "qos_lowered", 1);
    ASSERT_METRIC(soft, "loss_ratio", 2.0 / 3);
}

#define DEAR_AND_CHEAP                                                                             \
    "<resource price='10'><machine pes='4' mips='2'/></resource>" SITE("price='1'", 4, "")

static void budgets_are_kept(void) {
    g_autoptr(Outcome) jobs =
        replay(DEAR_AND_CHEAP BROKER(""), "", "arrival,length,budget", "0,10,50\n0,10,49\n0,10,9");
    CU_ASSERT_EQUAL(outcome_job(jobs, 0)->resource, 0);
    CU_ASSERT_EQUAL(outcome_job(jobs, 1)->resource, 1);
    CU_ASSERT_EQUAL(outcome_job(jobs, 2)->state, GS_JOB_REJECTED);
    g_autoptr(Outcome) workflow = replay(DEAR_AND_CHEAP BROKER("budget='70'"), "",
                                         "id,length,parents", "0,10,\n1,10,0\n2,10,1");
    ASSERT_METRIC(workflow, "cost", 70);
    g_autoptr(Outcome) user =
        replay(DEAR_AND_CHEAP BROKER(""), "budget='65'", "arrival,length", "0,10\n1,10\n2,10");
    ASSERT_METRIC(user, "cost", 60);
}

static void watchers_extend_and_renew(void) {
    g_autoptr(Outcome) late =
        replay(SITE("", 1, "") BROKER(""), "", "arrival,length,estimate", "0,12,10\n1,5,5");
    ASSERT_RAN(late, 0, 0, 12);
    ASSERT_RAN(late, 1, 12, 17);
    ASSERT_METRIC(late, "extensions", 1);
    g_autoptr(Outcome) early =
        replay(SITE("", 2, "") BROKER("margin='3'"), "", "id,length,parents", "0,10,\n1,10,0");
    ASSERT_RAN(early, 1, 10, 20);
    g_autoptr(Outcome) lapsed =
        replay(SITE("", 2, "") BROKER(""), "", "id,length,estimate,parents", "0,30,10,\n1,10,10,0");
    ASSERT_RAN(lapsed, 1, 30, 40);
}

/* At 10, the first overrun displaces jobs 2 and 3 and leaves one instance, which the second needs.
 * Had job 3 been given it, it would have waited in its slot, and then overrun too. */
static void two_overruns_in_one_instant_both_keep_their_instances(void) {
    g_autoptr(Outcome) outcome =
        replay(SITE("", 3, "") BROKER(""), "", "arrival,length,estimate,pes",
               "0,12,10,2\n1,11,9,1\n2,5,5,2\n3,5,5,1");
    ASSERT_RAN(outcome, 2, 12, 17);
    ASSERT_RAN(outcome, 3, 12, 17);
    ASSERT_METRIC(outcome, "extensions", 2);
}

/* The first slot is extended from 100 to 125. Ten later ones that start in that span can stay. */
static void an_extension_displaces_only_the_slots_that_it_must(void) {
    g_autoptr(Outcome) outcome =
        simulate("<scenario>%s<user><generate length='125' estimate-factor='0.8'/>"
                 "<generate start='1' count='10' interarrival='1' length='100'/>"
                 "<generate start='20' count='11' length='50'/></user></scenario>",
                 SITE("", 11, "") BROKER(""));
    ASSERT_METRIC(outcome, "extensions", 1);
    ASSERT_METRIC(outcome, "renewals", 1);
    ASSERT_METRIC(outcome, "makespan", 175);
}

/* Job 0 ends 8 s early. Job 3 then moves from behind job 2, which is too wide to move, to 7. */
static void a_slot_that_advances_may_pass_another(void) {
    g_autoptr(Outcome) outcome =
        replay(SITE("", 2, "") BROKER(""), "", "id,arrival,length,estimate,pes",
               "0,0,4,12,1\n1,0,20,20,1\n2,1,5,5,2\n4,1.5,3,3,1\n3,2,9,9,1");
    ASSERT_RAN(outcome, 4, 4, 7);
    ASSERT_RAN(outcome, 3, 7, 16);
    ASSERT_RAN(outcome, 2, 20, 25);
}

#define FAILS_AT_5 "<resource><machine pes='1' mips='2'/><down from='5'/></resource>"

static void a_failure_leads_to_a_new_schedule(void) {
    g_autoptr(Outcome) outcome =
        replay(FAILS_AT_5 SITE("", 1, "") BROKER(""), "", "id,length,parents", "0,20,\n1,20,0");
    ASSERT_RAN(outcome, 0, 5, 25);
    ASSERT_RAN(outcome, 1, 25, 45);
    ASSERT_METRIC(outcome, "violations", 2);
    ASSERT_METRIC(outcome, "reschedules", 1);
}

static void an_abort_frees_the_slots(void) {
    g_autoptr(Outcome) outcome =
        replay(SITE("tags='a'", 1, "<down from='5'/>") SITE("tags='b'", 1, "") BROKER(""),
               "tries='1'", "id,arrival,length,tags,parents", "0,0,10,a,\n1,0,100,b,0\n2,1,50,b,");
    ASSERT_RAN(outcome, 2, 5, 55);
    ASSERT_METRIC(outcome, "applications_aborted", 1);
    ASSERT_METRIC(outcome, "revocations", 1);
}

static void a_job_waits_for_a_site_to_join(void) {
    g_autoptr(Outcome) outcome =
        replay(SITE("join='1000'", 1, "") BROKER(""), "", "arrival,length", "0,10");
    ASSERT_RAN(outcome, 0, 1000, 1010);
}

static void instances_yield_to_declared_reservations(void) {
    g_autoptr(Outcome) outcome =
        replay(SITE("", 2, "<reservation start='20' duration='10'/>") BROKER(""), "",
               "arrival,length", "0,15\n10,15");
    ASSERT_RAN(outcome, 0, 0, 15);
    ASSERT_RAN(outcome, 1, 30, 45);
}

/* Of 4 PEs, some are kept for `ours` from 100 to 130. */
static Outcome *run_beside_allotment(int pes, const char *user, const char *jobs) {
    harness_write("jobs.csv", jobs);
    return simulate("<scenario><resource><machine pes='4' mips='1'/>"
                    "<reservation start='100' duration='30' pes='%d' user='ours'/></resource>"
                    "<user name='%s'><trace file='jobs.csv'/></user>"
                    "<user name='%s'><generate start='1000' length='1'/></user>" BROKER(
                        "agreements='9'") "</scenario>",
                    pes, user, strcmp(user, "ours") == 0 ? "theirs" : "ours");
}

static void kept_pes_serve_their_user_alone(void) {
    const char *burst = "id,arrival,length,pes\n1,100,10,3\n2,100,10,1\n3,100,10,3\n4,100,11,3\n";
    g_autoptr(Outcome) ours = run_beside_allotment(3, "ours", burst);
    ASSERT_RAN(ours, 1, 100, 110);
    ASSERT_RAN(ours, 2, 100, 110);
    ASSERT_RAN(ours, 3, 110, 120);
    ASSERT_RAN(ours, 4, 130, 141);
    g_autoptr(Outcome) theirs = run_beside_allotment(3, "theirs", burst);
    ASSERT_RAN(theirs, 2, 100, 110);
    for (int job = 1; job <= 4; job++)
        CU_ASSERT(job == 2 || outcome_job(theirs, job)->start >= 130);
}

static void a_workflow_runs_through_an_allotment_and_beyond(void) {
    g_autoptr(Outcome) outcome = run_beside_allotment(
        4, "ours", "id,arrival,length,parents\n1,90,12,\n2,90,12,1\n3,90,12,2\n");
    ASSERT_RAN(outcome, 1, 100, 112);
    ASSERT_RAN(outcome, 2, 112, 124);
    ASSERT_RAN(outcome, 3, 130, 142);
}

static void an_extension_stops_where_the_pes_are_kept_for_another(void) {
    g_autoptr(Outcome) outcome =
        run_beside_allotment(4, "theirs", "arrival,length,estimate\n85,14.5,14\n");
    const char *agreements = gs_metrics_attachment(outcome->metrics, "agreements.xml");
    CU_ASSERT_PTR_NOT_NULL(strstr(agreements, "start=\"85\" end=\"100\""));
}

static void a_burst_spreads_over_the_sites(void) {
    g_autoptr(Outcome) outcome = simulate("<scenario>" SITE("", 6, "") SITE(
        "policy='time-shared'", 4, "") "<user><generate members='1000' length='1'/></user><broker "
                                       "type='negotiation'/></scenario>");
    ASSERT_METRIC(outcome, "applications_met", 1000);
    ASSERT_CLOSE(outcome_metric(outcome, "makespan"), 100, 0.02);
}

/* Job 2 cannot start beside job 1. Only backfilling lets job 3 pass it. */
static void a_policy_orders_the_jobs_that_need_no_slot(void) {
    const char *columns = "id,arrival,length,pes", *jobs = "1,0,10,1\n2,1,10,2\n3,2,5,1";
    g_autoptr(Outcome) fcfs =
        replay(SITE("", 2, "") "<broker type='negotiation' margin='2'/>", "", columns, jobs);
    ASSERT_RAN(fcfs, 3, 20, 25);
    ASSERT_METRIC(fcfs, "unreserved", 3);
    ASSERT_METRIC(fcfs, "instance_hours", 35 / 3600.0);
    CU_ASSERT(outcome_has_note(fcfs, "No job needed a slot"));
    g_autoptr(Outcome) easy =
        replay(SITE("policy='easy'", 2, "") "<broker type='negotiation'/>", "", columns, jobs);
    ASSERT_RAN(easy, 3, 2, 7);
    g_autoptr(Outcome) sjf =
        replay(SITE("policy='easy:order=sjf'", 1, "") "<broker type='negotiation'/>", "", columns,
               "1,0,10,1\n2,1,10,1\n3,2,5,1");
    ASSERT_RAN(sjf, 3, 10, 15);
    g_autoptr(Outcome) booked =
        replay(SITE("", 2, "") "<broker type='negotiation' reserve='all'/>", "", columns, jobs);
    ASSERT_RAN(booked, 3, 2, 7);
    CU_ASSERT(outcome_has_note(booked, "policy orders only"));
}

/* Job 2 needs the instance that job 1 holds, and job 3 may not book it first. */
static void slots_and_the_queue_take_turns(void) {
    g_autoptr(Outcome) outcome =
        replay(SITE("", 2, "") "<broker type='negotiation'/>", "", "id,arrival,length,pes,deadline",
               "1,0,10,1,99\n2,1,10,2,\n3,2,10,1,99\n4,40,10,2,99");
    ASSERT_RAN(outcome, 2, 10, 20);
    ASSERT_RAN(outcome, 3, 20, 30);
    ASSERT_RAN(outcome, 4, 40, 50);
    ASSERT_METRIC(outcome, "reservations", 2);
}

/* Job 1 outlives its estimate. */
static void a_queued_job_leaves_before_it_is_too_late(void) {
    g_autoptr(Outcome) outcome =
        replay(SITE("", 1, "") "<broker type='negotiation' tolerance='1'/>", "",
               "id,arrival,length,estimate,deadline", "1,0,100,10,\n2,1,10,10,50");
    CU_ASSERT_EQUAL(outcome_job(outcome, 2)->state, GS_JOB_REJECTED);
    CU_ASSERT(outcome_metric(outcome, "violations") > 0);
}

static void a_task_that_no_site_takes_holds_up_only_its_descendants(void) {
    const char *columns = "id,arrival,length,pes,parents";
    const char *jobs = "1,5,10,1,\n2,5,10,1,1\n3,5,10,16,1\n4,5,10,1,3";
    g_autoptr(Outcome) left =
        replay(SITE("leave='1'", 16, "") SITE("", 4, "") BROKER(""), "", columns, jobs);
    ASSERT_RAN(left, 2, 15, 25);
    ASSERT_METRIC(left, "unfinished", 2);
    g_autoptr(Outcome) late =
        replay(SITE("join='100'", 16, "") SITE("", 4, "") BROKER(""), "", columns, jobs);
    ASSERT_RAN(late, 2, 15, 25);
    ASSERT_RAN(late, 4, 110, 120);
}

TEST_MAIN(TEST(a_policy_orders_the_jobs_that_need_no_slot), TEST(slots_and_the_queue_take_turns),
          TEST(a_queued_job_leaves_before_it_is_too_late),
          TEST(a_task_that_no_site_takes_holds_up_only_its_descendants),
          TEST(moves_and_messages_take_time), TEST(a_cut_link_only_delays),
          TEST(a_site_that_cannot_answer_holds_nobody_up), TEST(an_alarm_waits_for_its_route),
          TEST(a_full_site_refuses_a_negotiator), TEST(tasks_go_to_their_services),
          TEST(a_reservation_keeps_later_requests_out), TEST(qos_is_lowered_within_the_tolerance),
          TEST(budgets_are_kept), TEST(watchers_extend_and_renew),
          TEST(two_overruns_in_one_instant_both_keep_their_instances),
          TEST(an_extension_displaces_only_the_slots_that_it_must),
          TEST(a_slot_that_advances_may_pass_another), TEST(a_failure_leads_to_a_new_schedule),
          TEST(an_abort_frees_the_slots), TEST(a_job_waits_for_a_site_to_join),
          TEST(instances_yield_to_declared_reservations), TEST(kept_pes_serve_their_user_alone),
          TEST(a_workflow_runs_through_an_allotment_and_beyond),
          TEST(an_extension_stops_where_the_pes_are_kept_for_another),
          TEST(a_burst_spreads_over_the_sites))
