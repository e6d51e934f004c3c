#include "tests/support/harness.h"

#include <gridspan/etc.h>
#include <gridspan/random.h>

static const GsEtc etc = {4, 3, .times = (double[]){5, 9, 9, 9, 9, 4, 2, INFINITY, 9, 1, 9, 9}};
static const int schedule[] = {0, 2, 0, 0};

static void objectives_match_a_worked_example(void) {
    CU_ASSERT_EQUAL(gs_etc_makespan(&etc, schedule), 8);
    CU_ASSERT_EQUAL(gs_etc_flowtime(&etc, schedule), 1 + 3 + 8 + 4);
}

/* Of each pair of tasks on a machine, the longer waits for the shorter. */
static void flowtime_matches_a_sum_over_pairs(void) {
    enum {
        TASKS = 700
    };
    GsRandom random = gs_random(gs_seed(1, 0), "times");
    const int all_on_one[TASKS] = {0};
    for (int spread = 1; spread < 1 << 24; spread *= 8) {
        double times[TASKS], expected = 0;
        for (int task = 0; task < TASKS; task++)
            times[task] = (task % 3 == 0 ? 0 : 1e6) + gs_random_below(&random, spread);
        for (int task = 0; task < TASKS; task++)
            for (int other = 0; other <= task; other++)
                expected += MIN(times[task], times[other]);
        CU_ASSERT_EQUAL(gs_etc_flowtime(&(GsEtc){TASKS, 1, .times = times}, all_on_one), expected);
    }
}

static void assert_reads(const char *path) {
    g_autofree int *read = gs_etc_read_schedule(&etc, path, NULL);
    CU_ASSERT(read && memcmp(read, schedule, sizeof schedule) == 0);
}

static void saved_forms_read_alike(void) {
    const char *const files[] = {
        "0 2 0 0",         "0,2,\r\n\r\n0;\t0,",    "[0, 2, 0, 0]",
        "# best\n0 2 0 0", "machine\n0\n2.0\n0\n0", "\"0\",\"2\",\"0\",\"0\""};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_reads(harness_write("s.txt", files[i]));
    const char *path = harness_write("s.txt", "");
    FILE *stream = fopen(path, "w");
    CU_ASSERT(gs_etc_write_schedule(&etc, schedule, stream, NULL));
    fclose(stream);
    assert_reads(path);
}

static void faults_are_located(void) {
    const char *const cases[][3] = {
        {"", "s.txt: expected 4", "found 0"},
        {"0\n2\n0\n", "s.txt:3: expected 4", "found 3"},
        {"0 2 0 0\n1", "s.txt:2: expected 4", "found 5"},
        {"x\n2\n0\n0", "s.txt:4: expected 4", "found 3"},
        {"0\n7\n0\n0", "s.txt:2: task 1 is on machine 7", "0 to 2"},
        {"0\n-1\n0\n0", "s.txt:2: task 1 is on machine -1", "0 to 2"},
        {"1\n1\n1\n3", "s.txt:4: task 3 is on machine 3", "count from 1"},
        {"0\n1.5\n0\n0", "s.txt:2: '1.5'", "whole number"},
        {"0\n2\n1\n0", "s.txt:3: task 2 is on machine 1", "cannot run it"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        CU_ASSERT_PTR_NULL(gs_etc_read_schedule(&etc, harness_write("s.txt", cases[i][0]), &error));
        ASSERT_ERROR(&error, cases[i][1], cases[i][2]);
    }
}

TEST_MAIN(TEST(objectives_match_a_worked_example), TEST(flowtime_matches_a_sum_over_pairs),
          TEST(saved_forms_read_alike), TEST(faults_are_located))
