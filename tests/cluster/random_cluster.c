#include "tests/cluster/random_cluster.h"

const char *pick(GsRandom *random, const char *const *choices) {
    return choices[gs_random_below(random, (int)g_strv_length((char **)choices))];
}

void add_machines(GString *xml, GsRandom *random, bool is_rough) {
    for (int row = 0; row < 3; row++) {
        const int count = 1 + gs_random_below(random, is_rough ? 30 : 3);
        const char *pes = PICK(random, "3", "8", "70"), *memory = PICK(random, "8", "20", "300");
        g_string_append_printf(xml, "<machine count='%d' pes='%s' memory='%s'", count, pes, memory);
        g_string_append_printf(xml, " mips='%s'", is_rough ? PICK(random, "1", "2") : "1");
        g_string_append_printf(
            xml, " %s>", PICK(random, "", "gpus='2' gpu-model='a'", "gpus='4' gpu-model='b'"));
        g_string_append_printf(
            xml, "%s</machine>",
            is_rough ? PICK(random, "", "<failures uptime='exponential(2000)' downtime='30'/>")
                     : "");
    }
}

const char SMOOTH_JOBS[] = "interarrival='choice(1, 4, 9)' length='choice(3, 10, 25, 40)'";
const char ROUGH_JOBS[] = "interarrival='exponential(6)' length='choice(0: 1, 20: 5, 90: 5)' "
                          "estimate-factor='uniform(0.7, 3)' members='choice(1, 1, 5)' "
                          "priority='uniform(0, 2)'";

void add_jobs(GString *xml, const char *timing) {
    static const char *const needs[] = {
        "pes='uniform(1, 12)'",
        "pes='uniform(1, 9)' memory='uniform(1, 1)'",
        "pes='uniform(1, 9)' memory='choice(2, 5)' nodes='uniform(0, 3)'",
        "gpus='choice(0.3, 0.45, 0.7, 1)' nodes='1' memory='2'",
        "pes='uniform(1, 5)' gpus='choice(0.5, 1, 2, 4)' nodes='uniform(1, 2)' gpu-models='b'",
        "pes='uniform(1, 9)' exclusive='true' nodes='uniform(0, 2)'"};
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
        g_string_append_printf(xml, "<user name='u%zu'><generate count='12' %s %s/></user>", i,
                               needs[i], timing);
}

const char *pick_placement(GsRandom *random) {
    return PICK(random, "first-fit", "best-fit", "spread", "fgd", "least-idle");
}
