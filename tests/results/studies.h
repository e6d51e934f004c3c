/* Draws experiments whose truth is known, and counts the verdicts that they get. */
#pragma once

#include "tests/results/made.h"

#include <gridspan/random.h>
#include <gsl/gsl_randist.h>

typedef enum {
    NOISE_NORMAL,
    NOISE_LOGNORMAL,
    NOISE_PARETO,
    NOISE_COUNTS,
    NOISE_TWO_PEAKS,
    NOISE_LOST_JOBS, /* normal, and each run loses about 1% of its jobs */
    NOISE_COUNT,
} Noise;

typedef struct {
    Noise noise;
    int contenders, replications;
    double factor; /* by which all are worse than the first */
} Study;

typedef struct {
    double winner;   /* the share of verdicts that call the lead over the runner-up clear */
    double any_lead; /* that call the lead over anyone clear */
} Rates;

static inline double draw_figure(Noise noise, double factor, const gsl_rng *rng) {
    switch (noise) {
    case NOISE_LOGNORMAL:
        return factor * gsl_ran_lognormal(rng, 0, 1);
    case NOISE_PARETO:
        return factor * gsl_ran_pareto(rng, 1.5, 1);
    case NOISE_COUNTS:
        return gsl_ran_poisson(rng, 2 * factor);
    case NOISE_TWO_PEAKS:
        return factor * (gsl_rng_uniform(rng) < 0.5 ? 1 : 3) * gsl_ran_flat(rng, 0.95, 1.05);
    default:
        return factor * (1 + gsl_ran_gaussian(rng, 0.1));
    }
}

/* Each replication but those of counts has a scale that all contenders share, as a workload's. */
static inline void draw_runs(Study study, GsResults *results, const gsl_rng *rng) {
    double scale = 1;
    for (guint i = 0; i < results->runs->len; i++) {
        const GsRun *run = results->runs->pdata[i];
        if (run->contender == 0 && study.noise != NOISE_COUNTS)
            scale = gsl_ran_lognormal(rng, 0, 0.5);
        const double factor = run->contender > 0 ? study.factor : 1;
        gs_metrics_set(run->metrics, "makespan", scale * draw_figure(study.noise, factor, rng));
        if (study.noise == NOISE_LOST_JOBS)
            gs_metrics_set(run->metrics, "completed", gsl_ran_binomial(rng, 0.99, 1000));
    }
}

/* Unless the contenders are equal, only verdicts for the first count. */
static inline Rates count_verdicts(Study study, int trials, GsRandom *random) {
    const gsl_rng rng = gs_random_gsl(random);
    g_autoptr(GsResults) results =
        make_results((Shape){1, study.contenders, study.replications, zero, zero});
    int winners = 0, leads = 0;
    for (int trial = 0; trial < trials; trial++) {
        draw_runs(study, results, &rng);
        g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
        const GsStanding *standings = analysis->overall.standings;
        if (study.factor > 1 && standings[0].contender != 0)
            continue;
        bool has_lead = false;
        for (int place = 1; place < study.contenders; place++)
            has_lead |= standings[place].p_value < GS_SIGNIFICANCE;
        winners += standings[1].p_value < GS_SIGNIFICANCE;
        leads += has_lead;
    }
    return (Rates){(double)winners / trials, (double)leads / trials};
}
