/* How often a verdict is wrong, by simulation. bench/verdicts.c does the same at length. */
#include "tests/results/studies.h"
#include "tests/support/harness.h"

enum {
    TRIALS = 500,
};

/* A true rate of 5% has a standard error of 1% in one case, and of 0.4% over the six. */
static void equal_contenders_seldom_get_a_winner(void) {
    static const int sizes[][2] = {{2, 3}, {2, 5}, {2, 30}, {3, 10}, {4, 4}, {8, 3}};
    const size_t count = G_N_ELEMENTS(sizes);
    GsRandom random = gs_random(gs_seed(1, 0), "equal");
    for (Noise noise = 0; noise < NOISE_COUNT; noise++) {
        double sum = 0;
        for (size_t i = 0; i < count; i++) {
            const Rates rates =
                count_verdicts((Study){noise, sizes[i][0], sizes[i][1], 1}, TRIALS, &random);
            CU_ASSERT(rates.any_lead < 0.085);
            sum += rates.any_lead;
        }
        CU_ASSERT(sum / (double)count < 0.058);
    }
}

/* The lead is 2.9 standard deviations of a difference, so the noncentral t gives a power of 99%. A
 * rank test has none with five pairs. */
static void five_replications_find_a_real_lead(void) {
    GsRandom random = gs_random(gs_seed(1, 0), "unequal");
    CU_ASSERT(count_verdicts((Study){NOISE_NORMAL, 2, 5, 1.5}, TRIALS, &random).winner > 0.97);
}

TEST_MAIN(TEST(equal_contenders_seldom_get_a_winner), TEST(five_replications_find_a_real_lead))
