/* Machines with memory and GPUs, partitions and placements, in cases worked out by hand. */
#include "tests/support/simulate.h"

#include <gridspan/policy.h>

#define SCENARIO(resources, workload) "<scenario>" resources "<user>" workload "</user></scenario>"
#define PAIR "<machine count='2' pes='4' mips='1' memory='8GB' gpus='2'/>"
#define RESOURCE(attributes, machines) "<resource " attributes ">" machines "</resource>"

static int first_pe(const Outcome *outcome, int id) {
    return g_array_index(outcome_job(outcome, id)->ranges, GsPeRange, 0).first;
}

static void assert_refused(const char *resource, const char *fragment) {
    g_autofree char *xml = g_strdup_printf(SCENARIO("%s", "<generate length='1'/>"), resource);
    GError *error = NULL;
    CU_ASSERT_PTR_NULL(try_to_simulate(xml, NULL, NULL, &error));
    ASSERT_ERROR(&error, fragment);
}

static void jobs_use_up_memory(void) {
    g_autoptr(Outcome) outcome = replay(RESOURCE("", PAIR), "", "id,arrival,length,pes,memory",
                                        "0,0,10,1,6GB\n1,0,20,1,6GB\n2,0,5,1,3GB\n3,0,1,1,9GB\n"
                                        "4,30,10,4,4GB\n");
    ASSERT_RAN(outcome, 1, 0, 20);
    ASSERT_RAN(outcome, 2, 10, 15);
    CU_ASSERT_EQUAL(outcome_job(outcome, 3)->state, GS_JOB_REJECTED);
    CU_ASSERT_EQUAL(outcome_job(outcome, 4)->ranges->len, 2);
    ASSERT_CLOSE(outcome_metric(outcome, "memory_utilisation"), (60 + 120 + 15 + 160) / 640.0,
                 1e-12);
}

static void a_resources_memory_only_sorts_jobs_out(void) {
    g_autoptr(Outcome) outcome =
        replay(RESOURCE("memory='4GB'", "<machine pes='2' mips='1'/>"), "",
               "id,arrival,length,memory", "0,0,10,4GB\n1,0,10,4GB\n2,0,10,5GB\n");
    ASSERT_RAN(outcome, 1, 0, 10);
    CU_ASSERT_EQUAL(outcome_job(outcome, 2)->state, GS_JOB_REJECTED);
}

static void a_job_of_no_length_leaves_the_fast_machine_to_the_next(void) {
    g_autoptr(Outcome) outcome = replay(
        "<resource><machine mips='10' memory='100'/><machine mips='1' memory='100'/></resource>",
        "", "id,arrival,length,memory", "1,0,0,1\n2,0,1000,1\n");
    ASSERT_RAN(outcome, 2, 0, 100);
}

static void a_share_stays_on_one_gpu(void) {
    g_autoptr(Outcome) outcome =
        replay(RESOURCE("", "<machine pes='8' mips='1' gpus='2'/>"), "", "id,arrival,length,gpus",
               "0,0,10,0.6\n1,0,20,0.6\n2,0,30,0.4\n3,0,5,0.5\n4,0,5,2\n");
    ASSERT_RAN(outcome, 2, 0, 30);
    ASSERT_RAN(outcome, 3, 10, 15);
    ASSERT_RAN(outcome, 4, 30, 35);
    ASSERT_CLOSE(outcome_metric(outcome, "gpu_utilisation"), (6 + 12 + 12 + 2.5 + 10) / 70, 1e-12);
    ASSERT_CLOSE(outcome_metric(outcome, "peak_gpu_utilisation"), 1, 1e-12);
}

static void jobs_choose_gpu_models(void) {
    g_autoptr(Outcome) outcome =
        replay(RESOURCE("", "<machine pes='2' mips='1' gpus='1' gpu-model='T4'/>"
                            "<machine pes='2' mips='1' gpus='1' gpu-model='A100'/>"),
               "", "id,arrival,length,gpus,gpu_models",
               "0,0,10,1,a100 H100\n1,0,10,1,A100\n2,0,1,1,H100\n");
    CU_ASSERT_EQUAL(first_pe(outcome, 0), 2);
    ASSERT_RAN(outcome, 1, 10, 20);
    CU_ASSERT_EQUAL(outcome_job(outcome, 2)->state, GS_JOB_REJECTED);
}

static void a_gpu_job_spans_the_fewest_machines(void) {
    g_autoptr(Outcome) outcome = replay(RESOURCE("", PAIR), "", "id,arrival,length,pes,gpus",
                                        "0,0,10,6,2\n1,0,10,1,1\n2,0,10,1,3\n");
    ASSERT_RAN(outcome, 1, 10, 20);
    CU_ASSERT_EQUAL(outcome_job(outcome, 2)->state, GS_JOB_REJECTED);
}

/* The resource has only PEs, and runs a plain job when the first of these comes. */
static void nodes_and_exclusive_nodes(void) {
    g_autoptr(Outcome) outcome = replay(
        RESOURCE("", "<machine count='2' pes='4' mips='1'/>"), "",
        "id,arrival,length,pes,nodes,exclusive",
        "0,0,10,3,0,0\n1,1,10,4,2,0\n2,2,10,1,0,1\n3,3,10,4,0,0\n4,4,10,1,0,0\n5,5,1,3,3,0\n");
    ASSERT_RAN(outcome, 1, 10, 20);
    ASSERT_RAN(outcome, 2, 20, 30);
    ASSERT_RAN(outcome, 3, 20, 30);
    ASSERT_RAN(outcome, 4, 30, 40);
    CU_ASSERT_EQUAL(outcome_job(outcome, 5)->state, GS_JOB_REJECTED);
}

#define PARTITIONED                                                                                \
    RESOURCE("", "<partition name='short' max-time='10' max-pes='2'/><partition name='long'/>"     \
                 "<machine pes='2' mips='1' partitions='short'/><machine pes='4' mips='1'/>")

static void partitions_share_machines_and_set_limits(void) {
    g_autoptr(Outcome) outcome =
        replay(PARTITIONED, "", "id,arrival,length,pes,partition",
               "0,0,20,1,\n1,0,10,2,\n2,0,10,2,Short\n3,0,11,1,short\n4,0,1,3,short\n5,0,1,5,\n"
               "6,0,1,1,other\n7,0,1,4,long\n");
    CU_ASSERT_EQUAL(first_pe(outcome, 0), 2);
    CU_ASSERT_EQUAL(first_pe(outcome, 1), 0);
    CU_ASSERT_EQUAL(first_pe(outcome, 2), 3);
    for (int id = 3; id <= 6; id++)
        CU_ASSERT_EQUAL(outcome_job(outcome, id)->state, GS_JOB_REJECTED);
    ASSERT_RAN(outcome, 7, 20, 21);
    g_autoptr(Outcome) plain =
        simulate(SCENARIO(PARTITIONED, "<generate members='6' length='20'/>"));
    ASSERT_CLOSE(outcome_metric(plain, "makespan"), 40, 1e-12);
}

static void placements_choose_differently(void) {
    static const struct {
        const char *name;
        int first_pe;
    } cases[] = {{"first-fit", 0}, {"best-fit", 4}, {"spread", 6}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome =
            simulate(SCENARIO(RESOURCE("placement='%s'",
                                       "<machine pes='4'/><machine pes='2'/><machine pes='8'/>"),
                              "<generate length='1' pes='2'/>"),
                     cases[i].name);
        CU_ASSERT_EQUAL(first_pe(outcome, 0), cases[i].first_pe);
    }
}

static void start_on_last_machine(GsResource *resource, GsContext *context G_GNUC_UNUSED) {
    const int last = gs_resource_machine_count(resource) - 1;
    for (GsJob *job; (job = gs_resource_first_waiting(resource)) &&
                     gs_resource_start_on(resource, job, &last, 1);)
        continue;
}

static void a_policy_places_a_job_itself(void) {
    static const GsPolicyType last = {.abi = GS_ABI_VERSION,
                                      .kind = GS_KIND_POLICY,
                                      .name = "last",
                                      .summary = "",
                                      .decide = start_on_last_machine};
    g_autoptr(GsRegistry) registry = gs_registry_new();
    gs_registry_add(registry, &last.type, NULL);
    g_autoptr(Outcome) outcome =
        try_to_simulate(SCENARIO(RESOURCE("policy='last'",
                                          "<machine pes='2' mips='2'/><machine pes='2' mips='1'/>"),
                                 "<generate count='3' length='10'/>"),
                        registry, NULL, NULL);
    ASSERT_RAN(outcome, 1, 0, 10);
    ASSERT_RAN(outcome, 2, 10, 20);
}

static void a_reservations_job_waits_for_its_gpu(void) {
    harness_write("kept.csv", "id,arrival,length,gpus\n1,5,10,1\n");
    g_autoptr(Outcome) outcome =
        simulate("<scenario><resource><machine pes='4' mips='1' gpus='1'/>"
                 "<reservation start='0' duration='100' pes='3' user='kept'/></resource>"
                 "<user><generate length='20' gpus='1'/><generate length='200'/></user>"
                 "<user name='kept'><trace file='kept.csv'/></user></scenario>");
    ASSERT_RAN(outcome, 1, 20, 220);
    const Observed *kept = &g_array_index(outcome->jobs, Observed, 1);
    CU_ASSERT_STRING_EQUAL(kept->user, "kept");
    ASSERT_CLOSE(kept->start, 20, 1e-12);
}

/* The others may backfill only if they end by 10, or leave the reserved GPU and memory alone. */
static void a_reservation_holds_gpus_and_memory(void) {
    static const char *const policies[] = {"easy", "conservative", "conservative:replan=true",
                                           "easy:predictor=recent"};
    harness_write("kept.csv", "id,arrival,length,gpus,memory\n"
                              "10,10,5,0.5,1GB\n11,10,20,0.5,1GB\n");
    harness_write("others.csv", "id,arrival,length,gpus,memory\n"
                                "0,0,50,1,1GB\n1,1,50,1,1GB\n2,2,8,1,1GB\n3,3,50,0,6GB\n"
                                "4,4,20,0,1GB\n");
    for (size_t i = 0; i < G_N_ELEMENTS(policies); i++) {
        g_autoptr(Outcome) outcome = simulate(
            "<scenario><resource policy='%s'><machine pes='8' mips='1' gpus='2' memory='8GB'/>"
            "<reservation start='10' duration='20' pes='2' gpus='1' memory='1GB' user='kept'/>"
            "</resource><user><trace file='others.csv'/></user>"
            "<user name='kept'><trace file='kept.csv'/></user></scenario>",
            policies[i]);
        ASSERT_RAN(outcome, 10, 10, 15);
        ASSERT_RAN(outcome, 11, 10, 30);
        ASSERT_RAN(outcome, 1, 30, 80);
        ASSERT_RAN(outcome, 2, 2, 10);
        ASSERT_RAN(outcome, 4, 4, 24);
        ASSERT_RAN(outcome, 3, 30, 80);
    }
}

#define KEPT_GPUS "<reservation start='10' duration='20' pes='1' gpus='2' user='kept'/>"

/* Runs the jobs beside one that needs all of that reservation, and returns when that one starts. */
static double kept_start(const char *machines, const char *rows, int interruptions) {
    harness_write("kept.csv", "id,arrival,length,gpus\n10,10,20,2\n");
    g_autofree char *list = g_strconcat("id,arrival,length,estimate,gpus\n", rows, NULL);
    harness_write("others.csv", list);
    g_autoptr(Outcome) outcome =
        simulate("<scenario><resource>%s" KEPT_GPUS "</resource>"
                 "<user><trace file='others.csv'/></user>"
                 "<user name='kept'><trace file='kept.csv'/></user></scenario>",
                 machines);
    CU_ASSERT_EQUAL(outcome->jobs->len, outcome_metric(outcome, "submitted") + interruptions);
    return outcome_job(outcome, 10)->start;
}

static void a_reservation_clears_its_machines_or_finds_others(void) {
    /* Of two jobs that outlive their estimates, only the one with its GPUs is interrupted. */
    CU_ASSERT_EQUAL(kept_start(PAIR, "0,0,15,5,2\n1,0,15,5,0\n", 1), 10);
    CU_ASSERT_EQUAL(kept_start("<machine pes='4' mips='1' gpus='2'><down from='5' until='99'/>"
                               "</machine><machine pes='4' mips='1' gpus='2'/>",
                               "0,0,50,50,2\n1,0,50,50,0\n", 2),
                    10);
}

static void what_cannot_be_held_is_refused(void) {
#define RESERVATION(attributes) "<reservation start='0' duration='9' " attributes "/>"
    assert_refused(RESOURCE("", PAIR RESERVATION("pes='1' gpus='3'")), "even if they were idle");
    assert_refused(RESOURCE("", PAIR RESERVATION("pes='2' memory='9GB'")), "even if they were");
    assert_refused(RESOURCE("", PAIR RESERVATION("nodes='3'")), "even if they were idle");
    assert_refused(RESOURCE("", PAIR RESERVATION("nodes='1'") RESERVATION("pes='2' nodes='2'")),
                   "have no room for the reservation from 0 to 9");
    assert_refused(RESOURCE("", PAIR RESERVATION("pes='2' nodes='2' gpus='1.5'")), "whole number");
    assert_refused(RESOURCE("", PAIR RESERVATION("gpus='1'")), "give it pes, or nodes");
    assert_refused(RESOURCE("", PAIR RESERVATION("pes='1' gpu-models='T4'")), "GPU model 'T4'");
    assert_refused(RESOURCE("", PAIR RESERVATION("pes='1' partition='a'")), "partition 'a'");
    assert_refused(RESOURCE("", "<machine/>" RESERVATION("pes='1' memory='1GB'")),
                   "states its memory");
}

/* By PEs alone, the fast resource would seem idle throughout. */
static void brokers_foresee_waits_for_gpus_and_memory(void) {
    static const char *const needs[] = {"gpus='1'", "memory='4GB'", "exclusive='true' nodes='1'"};
    static const double makespans[] = {40, 40, 80};
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        g_autoptr(Outcome) outcome = simulate(
            SCENARIO(RESOURCE("", "<machine pes='64' mips='2' memory='8GB' gpus='2'/>")
                         RESOURCE("", "<machine pes='64' mips='1' memory='8GB' gpus='2'/>"),
                     "<generate count='12' length='20' %s/>"),
            needs[i]);
        ASSERT_CLOSE(outcome_metric(outcome, "makespan"), makespans[i], 1e-12);
    }
}

static void brokers_foresee_waits_for_partitions_and_models(void) {
    static const char *const needs[] = {"partition='b'", "gpus='1' gpu-models='b'"};
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        g_autoptr(Outcome) outcome = simulate(
            SCENARIO(RESOURCE("",
                              "<partition name='a'/><partition name='b'/>"
                              "<machine pes='64' mips='2' gpus='64' gpu-model='a' partitions='a'/>"
                              "<machine pes='2' mips='2' gpus='2' gpu-model='b' partitions='b'/>")
                         RESOURCE("", "<machine pes='2' mips='1' gpus='2' gpu-model='b'/>"),
                     "<generate count='12' length='20' %s/>"),
            needs[i]);
        ASSERT_CLOSE(outcome_metric(outcome, "makespan"), 40, 1e-12);
    }
}

static void a_job_waits_for_the_only_machine_that_suits_it(void) {
    g_autoptr(Outcome) outcome =
        replay(RESOURCE("", "<machine pes='4' mips='1'/>"
                            "<machine mips='1' gpus='1'><down from='5' until='50'/></machine>"),
               "", "id,arrival,length,gpus", "0,0,10,1\n1,6,10,0\n");
    ASSERT_RAN(outcome, 0, 50, 60);
    ASSERT_RAN(outcome, 1, 6, 16);
}

/* Erlang's B formula for two servers under one erlang. */
static void no_wait_loses_what_theory_says(void) {
    g_autoptr(Outcome) outcome = simulate(
        SCENARIO(RESOURCE("policy='no-wait'", "<machine pes='8' mips='1' gpus='2'/>"),
                 "<generate count='20000' interarrival='exponential(1)' length='1' gpus='1'/>"));
    ASSERT_CLOSE(outcome_metric(outcome, "rejected") / 20000, 0.2, 0.05);
}

/* A short wait at the fast resource would pay, if it had a queue. */
static void brokers_count_on_no_queue_under_no_wait(void) {
    static const char *const brokers[] = {"scheduler='mct'", "scheduler='min-min'",
                                          "type='negotiation'"};
    for (size_t i = 0; i < G_N_ELEMENTS(brokers); i++) {
        g_autoptr(Outcome) outcome =
            simulate("<scenario><resource policy='no-wait'><machine pes='2' mips='10'/></resource>"
                     "<resource policy='no-wait'><machine pes='2' mips='1'/></resource>"
                     "<user><generate count='5' interarrival='0.1' length='100'/></user>"
                     "<broker %s/></scenario>",
                     brokers[i]);
        CU_ASSERT_EQUAL(outcome_metric(outcome, "completed"), 4);
        CU_ASSERT_EQUAL(outcome_metric(outcome, "rejected"), 1);
        CU_ASSERT(!(outcome_metric(outcome, "predicted_makespan") > 101));
    }
    /* Then the fast one has two PEs and two GPUs free, but not on one machine. */
    g_autoptr(Outcome) outcome =
        replay(RESOURCE("policy='no-wait'", "<machine count='2' pes='2' mips='10' gpus='2'/>")
                   RESOURCE("policy='no-wait'", "<machine pes='2' mips='1' gpus='2'/>"),
               "", "id,arrival,length,pes,nodes,gpus", "0,0,100,2,2,1\n1,1,100,2,1,2\n");
    ASSERT_RAN(outcome, 1, 1, 101);
}

static void a_setting_that_cannot_act_is_named(void) {
    assert_refused(RESOURCE("policy='time-shared'", PAIR), "time-shared");
    assert_refused(RESOURCE("policy='time-shared' placement='fgd'", "<machine/>"), "time-shared");
    assert_refused(RESOURCE("", "<machine gpu-model='T4'/>"), "no GPUs");
    assert_refused(RESOURCE("", "<machine partitions='a'/>"), "no <partition>");
    assert_refused(RESOURCE("", "<partition name='long'/><machine partitions='lnog'/>"), "'long'");
    assert_refused(
        RESOURCE("", "<partition name='a'/><partition name='b'/><machine partitions='a'/>"),
        "'b' has no machine");
    assert_refused(RESOURCE("", "<machine pes-per-cpu='10'/>"), "cpu_milli");
    g_autoptr(Outcome) outcome =
        simulate(SCENARIO(RESOURCE("", "<machine/>"), "<generate length='1' partition='a'/>"));
    CU_ASSERT(outcome_has_note(outcome, "no resource has a <partition>"));
    g_autoptr(Outcome) without_gpus = simulate(
        SCENARIO(RESOURCE("", "<machine><power idle='1' busy='2' gpu-busy='70'/></machine>"),
                 "<generate length='1'/>"));
    CU_ASSERT(outcome_has_note(without_gpus, "gpu-busy do nothing"));
}

static void machines_and_pods_come_from_files(void) {
    harness_write("nodes.csv",
                  "sn,cpu_milli,memory_mib,gpu,model\na,2000,1024,0,\nb,4000,2048,1,T4\n");
    harness_write("pods.csv", "name,cpu_milli,memory_mib,num_gpu,gpu_milli,gpu_spec,qos,"
                              "creation_time,deletion_time,scheduled_time\n"
                              "late,1500,1000,1,600,T4|A10,LS,5,40,20\n"
                              "early,2500,1000,1,500,,LS,0,10,0\nnever,100,1,0,0,,BE,0,9,\n");
    g_autoptr(Outcome) pods =
        simulate(SCENARIO(RESOURCE("", "<machine file='nodes.csv' pes-per-cpu='2'/>"),
                          "<pods file='pods.csv' pes-per-cpu='2'/>"));
    const Observed *late = &g_array_index(pods->jobs, Observed, 1);
    CU_ASSERT(g_str_equal(late->name, "late") && late->pes == 3 && late->start == 10 &&
              late->finish == 30);
    CU_ASSERT(outcome_has_note(pods, "1 pods never ran"));

    harness_write("own.csv", "Name;Count;PEs;MIPS;Memory\r\nthin;2;1;;1,5GB\r\nfat;;2;4;8GB\r\n");
    g_autoptr(Outcome) own = replay(RESOURCE("", "<machine file='own.csv' mips='2'/>"), "",
                                    "id,arrival,length,pes,memory", "0,0,8,4,1.5GB\n1,0,8,1,2GB\n");
    ASSERT_RAN(own, 1, 4, 6);
    harness_write("bad.csv", "pes,memroy\n1,1\n");
    assert_refused(RESOURCE("", "<machine file='bad.csv'/>"), "bad.csv:1: unknown column 'memroy'");
    harness_write("bad.csv", "pes,gpus\n1,1\n1,65\n");
    assert_refused(RESOURCE("", "<machine file='bad.csv'/>"), "bad.csv:3: gpus");
}

static double gpus_filled(const char *folder, const char *placement) {
    g_autoptr(Outcome) outcome = simulate(
        SCENARIO(RESOURCE("policy='no-wait' placement='%s'",
                          "<machine file='%s/openb_node_list_gpu_node.csv' pes-per-cpu='100'/>"),
                 "<pods file='%s/openb_pod_list_cpu250.csv.gz' pes-per-cpu='100' fill='1.3'/>"),
        placement, folder, folder);
    return 100 * outcome_metric(outcome, "peak_gpu_utilisation");
}

/* One seed of one list; bench/machines has ten of each. */
static void the_published_figures_recur(void) {
    const char *folder = harness_data("gpu");
    if (!folder)
        return;
    const double fgd = gpus_filled(folder, "fgd");
    ASSERT_CLOSE(gpus_filled(folder, "best-fit"), 91.45, 0.005);
    ASSERT_CLOSE(fgd, 93.41, 0.007);
    CU_ASSERT(gpus_filled(folder, "least-idle") > fgd + 0.3);
}

TEST_MAIN(TEST(jobs_use_up_memory), TEST(a_resources_memory_only_sorts_jobs_out),
          TEST(a_job_of_no_length_leaves_the_fast_machine_to_the_next),
          TEST(a_share_stays_on_one_gpu), TEST(jobs_choose_gpu_models),
          TEST(a_gpu_job_spans_the_fewest_machines), TEST(nodes_and_exclusive_nodes),
          TEST(partitions_share_machines_and_set_limits), TEST(placements_choose_differently),
          TEST(a_policy_places_a_job_itself), TEST(a_reservations_job_waits_for_its_gpu),
          TEST(a_reservation_holds_gpus_and_memory),
          TEST(a_reservation_clears_its_machines_or_finds_others),
          TEST(what_cannot_be_held_is_refused), TEST(brokers_foresee_waits_for_gpus_and_memory),
          TEST(brokers_foresee_waits_for_partitions_and_models),
          TEST(a_job_waits_for_the_only_machine_that_suits_it),
          TEST(no_wait_loses_what_theory_says), TEST(brokers_count_on_no_queue_under_no_wait),
          TEST(a_setting_that_cannot_act_is_named), TEST(machines_and_pods_come_from_files),
          TEST(the_published_figures_recur))
