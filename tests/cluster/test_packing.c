/* Where jobs are placed in random clusters. */
#include "tests/cluster/ledger.h"
#include "tests/cluster/random_cluster.h"

static void no_machine_is_over_capacity(void) {
    g_autoptr(GsRegistry) registry = gs_registry_new();
    starts = 0;
    for (int seed = 0; seed < 100; seed++) {
        GsRandom random = gs_random(gs_seed(seed, 0), "cluster");
        g_autoptr(GString) xml = g_string_new("<scenario>");
        for (int resource = 0; resource < 1 + seed % 2; resource++) {
            g_string_append_printf(xml, "<resource policy='%s'",
                                   PICK(&random, "space-shared", "easy", "conservative", "no-wait",
                                        "easy:preempt=suspend:order=sjf",
                                        "conservative:preempt=requeue"));
            if (seed % 3 > 0)
                g_string_append_printf(xml, " placement='%s'", pick_placement(&random));
            g_string_append_printf(
                xml, ">%s",
                PICK(&random, "", "<reservation start='40' duration='90' pes='6' user='u5'/>",
                     "<reservation start='70' duration='20'/>",
                     "<reservation start='9' duration='300' pes='5' user='u3'/>",
                     "<machine count='2' pes='8' memory='40' gpus='4' gpu-model='b'/>"
                     "<reservation start='30' duration='200' pes='6' nodes='2' gpus='2' user='u4'/>"
                     "<reservation start='20' duration='90' pes='4' memory='3' user='u2'/>"
                     "<reservation start='10' duration='50' pes='3' user='u1'/>"
                     "<reservation start='230' duration='50' nodes='2' user='u5'/>"));
            g_string_append(xml, PICK(&random, "", "<load share='0.5' from='0.01' until='0.03'/>",
                                      "<partition name='a' max-pes='4'/><partition name='b'/>"));
            add_machines(xml, &random, true);
            g_string_append(xml, "</resource>");
        }
        add_jobs(xml, ROUGH_JOBS);
        g_string_append_printf(xml, "<broker %s/></scenario>",
                               PICK(&random, "scheduler='mct'", "scheduler='min-min' interval='5'",
                                    "scheduler='round-robin'", "scheduler='heft'", "type='market'",
                                    "type='gridway'", "type='negotiation'", "type='hierarchy'"));
        run_watched(xml->str, registry, seed, seed % 4 == 0);
    }
    CU_ASSERT(starts > 3000);
}

static void remembered_scores_choose_as_new_ones_do(void) {
    g_autoptr(GsRegistry) registry = gs_registry_new();
    for (int seed = 0; seed < 24; seed++) {
        GsRandom random = gs_random(gs_seed(seed, 0), "cluster");
        g_autoptr(GString) xml = g_string_new(NULL);
        g_string_printf(xml, "<scenario><resource policy='%s' placement='%s'>",
                        PICK(&random, "easy", "conservative"), seed % 2 ? "fgd" : "best-fit");
        for (int rows = 0; rows <= seed % 3; rows++)
            add_machines(xml, &random, seed % 3 > 0);
        g_string_append(xml, "</resource>");
        add_jobs(xml, ROUGH_JOBS);
        g_string_append(xml, "</scenario>");
        scores_every_machine = true;
        run_watched(xml->str, registry, seed, false);
        const uint64_t expected = digest;
        scores_every_machine = false;
        run_watched(xml->str, registry, seed, false);
        CU_ASSERT_EQUAL(digest, expected);
    }
}

TEST_MAIN(TEST(remembered_scores_choose_as_new_ones_do), TEST(no_machine_is_over_capacity))
