#include "lib/results/ranking.h"

#include <float.h>

enum {
    MOST_CONTENDERS_TESTED = 200, /* the pairs grow with the square of this */
    /* With fewer replications, one of many pairs often varies very little by luck. */
    FEWEST_FOR_PAIRS_ALONE = 6,
};

typedef struct {
    const Score *scores;
    int blocks, contenders, baseline;
    BlockUnit unit;
    bool more_is_better;
    Score *means; /* of each contender */
} Trial;

static Score score_at(const Trial *trial, int block, int contender) {
    return trial->scores[(size_t)block * trial->contenders + contender];
}

static double badness(const Trial *trial, Score score) {
    return badness_of(score.value, trial->more_is_better);
}

static int compare_figures(double first, double second) {
    return gs_same_figure(first, second) ? 0 : first < second ? -1 : 1;
}

/* Negative if the first is better. */
static int compare_values(const Trial *trial, Score first, Score second) {
    return compare_figures(badness(trial, first), badness(trial, second));
}

static int compare_scores(const Trial *trial, Score first, Score second) {
    return first.setback != second.setback ? first.setback - second.setback
                                           : compare_values(trial, first, second);
}

/* Whether the metric alone would not have put the two in their order. */
static bool jobs_decide(const Trial *trial, Score first, Score second) {
    return first.setback != second.setback &&
           (first.setback - second.setback) * compare_values(trial, first, second) <= 0;
}

static void rank_block(const Trial *trial, int block, double *ranks) {
    const int count = trial->contenders;
    g_autofree double *keys = g_new(double, count);
    for (int i = 0; i < count; i++)
        keys[i] = badness(trial, score_at(trial, block, i));
    gs_rank(keys, count, ranks);
    for (int i = 0; i < count; i++)
        keys[i] = (double)score_at(trial, block, i).setback * count + ranks[i];
    gs_rank(keys, count, ranks);
}

static Score mean_score(const Trial *trial, int contender) {
    Score sum = {0};
    int counted = 0;
    for (int block = 0; block < trial->blocks; block++) {
        const Score score = score_at(trial, block, contender);
        sum.setback = score.setback + (trial->unit == BLOCKS_ARE_REPLICATIONS ? 0 : sum.setback);
        sum.jobs += score.jobs;
        sum.value += isnan(score.value) ? 0 : score.value;
        counted += !isnan(score.value);
    }
    return (Score){counted ? sum.value / counted : NAN, sum.jobs / trial->blocks, sum.setback};
}

static bool varies(const Trial *trial, int contender, bool by_jobs) {
    const Score first = score_at(trial, 0, contender);
    for (int block = 1; block < trial->blocks; block++) {
        const Score score = score_at(trial, block, contender);
        if (by_jobs ? first.jobs != score.jobs : compare_values(trial, first, score) != 0)
            return true;
    }
    return false;
}

/* Replications differ by factors more than by amounts, and a few large ones would drown the rest.
 * So tests are on logarithms, where there are any. */
static bool is_positive(const Trial *trial, int contender) {
    for (int block = 0; block < trial->blocks; block++)
        if (score_at(trial, block, contender).value <= 0)
            return false;
    return true;
}

static double lead_in_value(const Trial *trial, double own, double other, bool in_logarithms) {
    const double excess = excess_of(own, other, in_logarithms);
    return trial->more_is_better ? excess : -excess;
}

static double test_lead(const Trial *trial, int first, int second, bool in_jobs) {
    if (!varies(trial, first, in_jobs) && !varies(trial, second, in_jobs))
        return NAN;
    const bool in_logarithms = is_positive(trial, first) && is_positive(trial, second);
    g_autofree double *leads = g_new(double, trial->blocks);
    for (int block = 0; block < trial->blocks; block++) {
        const Score one = score_at(trial, block, first), other = score_at(trial, block, second);
        leads[block] = in_jobs ? one.jobs - other.jobs
                               : lead_in_value(trial, one.value, other.value, in_logarithms);
    }
    const GsEstimate lead = gs_estimate(leads, trial->blocks);
    if (lead.count == 0)
        return NAN;
    return lead.count > 1 && lead.mean > 0 ? gs_student(leads, trial->blocks) : 1;
}

/* NAN where it is not needed, or cannot be had. */
static double test_all_together(const Trial *trial) {
    if (trial->unit != BLOCKS_ARE_REPLICATIONS || trial->contenders < 3 ||
        trial->blocks >= FEWEST_FOR_PAIRS_ALONE)
        return NAN;
    bool in_logarithms = true;
    for (int i = 0; i < trial->contenders; i++)
        in_logarithms &= is_positive(trial, i);
    const int count = trial->blocks * trial->contenders;
    g_autofree double *values = g_new(double, count);
    for (int i = 0; i < count; i++)
        values[i] = in_logarithms ? log(trial->scores[i].value) : trial->scores[i].value;
    return gs_anova(values, trial->blocks, trial->contenders);
}

/* Where the two lose different jobs there are two ways to win, which share the risk. */
static double test_replications(const Trial *trial, int first, int second) {
    const Score one = trial->means[first], other = trial->means[second];
    const double by_value =
        jobs_decide(trial, one, other) ? NAN : test_lead(trial, first, second, false);
    const double by_jobs =
        one.setback != other.setback ? test_lead(trial, first, second, true) : NAN;
    bool jobs_differ = false;
    for (int block = 0; block < trial->blocks; block++)
        jobs_differ |= score_at(trial, block, first).jobs != score_at(trial, block, second).jobs;
    const double p_value = fmin(by_value, by_jobs) * (jobs_differ ? 2 : 1);
    return p_value > 1 ? 1 : p_value;
}

static double signed_rank_sum(const double *leads, int count) {
    g_autofree double *sizes = g_new(double, (guint)count), *ranks = g_new(double, (guint)count);
    int ties = 0;
    for (int i = 0; i < count; i++) {
        sizes[i] = fmax(fabs(leads[i]), 0);
        ties += sizes[i] == 0;
    }
    gs_rank(sizes, count, ranks);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += sizes[i] > 0 ? copysign(ranks[i] - ties, leads[i]) : 0;
    return sum;
}

/* Relative differences have the same order as the logarithms of ratios, and exist for zeros too. */
static double test_instances(const Trial *trial, int first, int second) {
    if (!varies(trial, first, false) && !varies(trial, second, false))
        return NAN;
    g_autofree double *leads = g_new(double, trial->blocks);
    for (int block = 0; block < trial->blocks; block++) {
        const double own = badness(trial, score_at(trial, block, first));
        const double other = badness(trial, score_at(trial, block, second));
        leads[block] = gs_same_figure(own, other) ? 0 : (other - own) / (fabs(own) + fabs(other));
    }
    return signed_rank_sum(leads, trial->blocks) > 0 ? gs_wilcoxon(leads, trial->blocks) : 1;
}

/* The first ranks above the second. A test that does not favour it gives 1, since it is no evidence
 * for that order. */
static double test_pair(const Trial *trial, int first, int second) {
    return trial->unit == BLOCKS_ARE_REPLICATIONS ? test_replications(trial, first, second)
                                                  : test_instances(trial, first, second);
}

/* The data chose the leader, so the family of tests is all pairs, and not just the leader's. */
static void add_tests(const Trial *trial, const double *ranks, GsRanking *ranking) {
    const int count = trial->contenders, pairs = count * (count - 1) / 2;
    GsStanding *standings = ranking->standings;
    double *p_values = ranking->pair_p_values = g_new(double, pairs);
    bool is_tested = false;
    for (int first = 0, pair = 0; first < count; first++)
        for (int second = first + 1; second < count; second++, pair++) {
            p_values[pair] =
                test_pair(trial, standings[first].contender, standings[second].contender);
            is_tested |= !isnan(p_values[pair]);
        }
    gs_holm(p_values, pairs);
    const double together = test_all_together(trial);
    for (int first = 0, pair = 0; first < count; first++)
        for (int second = first + 1; second < count; second++, pair++)
            if (standings[first].setback == standings[second].setback && together > p_values[pair])
                p_values[pair] = together;
    for (int place = 1; place < count; place++)
        standings[place].p_value = p_values[place - 1];
    if (is_tested && count > 2 && trial->unit == BLOCKS_ARE_INSTANCES)
        ranking->friedman_p = gs_friedman(ranks, trial->blocks, count);
}

static double ratio_of(double value, double leading) {
    if (value == leading)
        return 1;
    return value > 0 && leading > 0 ? value / leading : NAN;
}

static void compare_with_leader(const Trial *trial, int leader, GsStanding *standing) {
    const Score leaders_mean = trial->means[leader], own_mean = trial->means[standing->contender];
    const bool is_one_point = trial->unit == BLOCKS_ARE_REPLICATIONS;
    double logarithms = 0;
    for (int block = 0; block < trial->blocks; block++) {
        const Score leading = score_at(trial, block, leader);
        const Score own = score_at(trial, block, standing->contender);
        const bool by_jobs = is_one_point ? jobs_decide(trial, leaders_mean, own_mean)
                                          : jobs_decide(trial, leading, own);
        const int order = !by_jobs       ? compare_values(trial, leading, own)
                          : is_one_point ? compare_figures(own.jobs, leading.jobs)
                                         : leading.setback - own.setback;
        standing->blocks_by_jobs += by_jobs;
        standing->wins += order < 0;
        standing->ties += order == 0 && (by_jobs || !isnan(own.value));
        standing->losses += order > 0;
        logarithms += log(ratio_of(own.value, leading.value));
    }
    standing->jobs_behind = leaders_mean.jobs - own_mean.jobs;
    standing->ratio = is_one_point ? ratio_of(own_mean.value, leaders_mean.value)
                                   : exp(logarithms / trial->blocks);
}

/* Orders contenders as their geometric means do. A zero counts as the least positive number, so
 * that the other blocks still tell apart two that share it. */
static double mean_logarithm(const Trial *trial, int contender) {
    double sum = 0;
    int counted = 0;
    for (int block = 0; block < trial->blocks; block++) {
        const double value = score_at(trial, block, contender).value;
        sum += isnan(value) ? 0 : copysign(log(fmax(fabs(value), DBL_MIN)) - log(DBL_MIN), value);
        counted += !isnan(value);
    }
    return counted > 0 ? sum / counted : NAN;
}

static int compare_standings(const void *first, const void *second, void *data) {
    const Trial *trial = data;
    const GsStanding *one = first, *other = second;
    if (trial->unit == BLOCKS_ARE_REPLICATIONS)
        return compare_scores(trial, trial->means[one->contender], trial->means[other->contender]);
    const int by_rank = compare_figures(one->mean_rank, other->mean_rank);
    return by_rank
               ? by_rank
               : compare_scores(
                     trial, (Score){mean_logarithm(trial, one->contender), .setback = one->setback},
                     (Score){mean_logarithm(trial, other->contender), .setback = other->setback});
}

/* The verdict speaks of the first of those that tie. That is the one that loses the fewest jobs, or
 * else the baseline, whose tests are the planned ones. */
static int compare_places(const void *first, const void *second, void *data) {
    const Trial *trial = data;
    const int one = ((const GsStanding *)first)->contender,
              other = ((const GsStanding *)second)->contender;
    int order = compare_standings(first, second, data);
    order = order ? order : compare_figures(trial->means[other].jobs, trial->means[one].jobs);
    return order ? order : (other == trial->baseline) - (one == trial->baseline);
}

GsRanking rank_scores(const GsAnalysis *analysis, const char *name, const Score *scores, int blocks,
                      BlockUnit unit) {
    const int count = analysis->contender_count;
    g_autofree Score *means = g_new(Score, count);
    g_autofree double *ranks = g_new(double, (size_t)blocks *count);
    Trial trial = {scores, blocks, count, analysis->baseline, unit, analysis->more_is_better,
                   means};
    GsRanking ranking = {name, blocks, g_new(GsStanding, count), NAN, NULL};
    for (int block = 0; block < blocks; block++)
        rank_block(&trial, block, ranks + (size_t)block * count);
    for (int i = 0; i < count; i++) {
        double sum = 0;
        for (size_t block = 0; block < (size_t)blocks; block++)
            sum += ranks[block * count + i];
        means[i] = mean_score(&trial, i);
        ranking.standings[i] =
            (GsStanding){i, sum / blocks, means[i].setback, .held_by = -1, .p_value = NAN};
    }
    g_qsort_with_data(ranking.standings, count, sizeof(GsStanding), compare_places, &trial);
    for (GsStanding *each = ranking.standings; each < ranking.standings + count; each++) {
        compare_with_leader(&trial, ranking.standings[0].contender, each);
        each->shares_lead = compare_standings(ranking.standings, each, &trial) == 0;
    }
    if (blocks > 1 && unit != BLOCKS_ARE_SWEEP_POINTS && count <= MOST_CONTENDERS_TESTED)
        add_tests(&trial, ranks, &ranking);
    return ranking;
}

void ranking_clear(const GsRanking *ranking) {
    g_free(ranking->standings);
    g_free(ranking->pair_p_values);
}

double pair_p_value(const GsRanking *ranking, int contenders, int place, int other_place) {
    const int first = MIN(place, other_place), second = MAX(place, other_place);
    const int pair = first * (2 * contenders - first - 1) / 2 + second - first - 1;
    return ranking->pair_p_values ? ranking->pair_p_values[pair] : NAN;
}
