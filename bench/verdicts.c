/* How often the summary calls a lead clear: among equal contenders, and when one is better. */
#include "tests/results/studies.h"

enum {
    EQUAL_TRIALS = 10000,
    UNEQUAL_TRIALS = 2000,
};

static const char *const noise_names[NOISE_COUNT] = {"normal", "lognormal", "pareto",
                                                     "counts", "two peaks", "lost jobs"};
static const int replications[] = {3, 4, 5, 6, 10, 30};

static void print_row(Noise noise, int contenders, double factor, GsRandom *random) {
    printf("%-10s %6.1f %10d", noise_names[noise], factor, contenders);
    for (size_t i = 0; i < G_N_ELEMENTS(replications); i++) {
        const Rates rates = count_verdicts((Study){noise, contenders, replications[i], factor},
                                           factor > 1 ? UNEQUAL_TRIALS : EQUAL_TRIALS, random);
        printf(" %5.1f (%5.1f)", 100 * rates.winner, 100 * rates.any_lead);
    }
    printf("\n");
}

int main(void) {
    GsRandom random = gs_random(gs_seed(1, 0), "verdicts");
    printf("Percent of verdicts with a clear winner (with a clear lead over anyone),\n"
           "when the others' figures are so many times the first's\n\n%-10s %6s %10s",
           "noise", "factor", "contenders");
    for (size_t i = 0; i < G_N_ELEMENTS(replications); i++)
        printf(" %8d runs", replications[i]);
    printf("\n");
    for (Noise noise = 0; noise < NOISE_COUNT; noise++)
        for (int contenders = 2; contenders <= 8; contenders *= 2)
            print_row(noise, contenders, 1, &random);
    for (Noise noise = 0; noise < NOISE_COUNT; noise++) {
        const double factor = noise == NOISE_NORMAL || noise == NOISE_LOST_JOBS ? 1.5 : 3;
        print_row(noise, 2, factor, &random);
        print_row(noise, 8, factor, &random);
    }
    return 0;
}
