/* The ages at which jobs are consumed or cut off: their moments and their histogram. */
#include "diffusion.h"

#include <gridspan/figure.h>
#include <inttypes.h>

static void add_powers(double sums[MOMENTS + 1], double age, double count) {
    for (int power = 0; power <= MOMENTS; power++) {
        sums[power] += count;
        count *= age;
    }
}

void diffusion_add_old_age(Ages *ages, uint32_t age) {
    ages->by_width[g_bit_storage(age)]++;
    ages->oldest = MAX(ages->oldest, age);
    add_powers(ages->sums, age, 1);
}

static uint32_t oldest_age(const Ages *ages) {
    uint32_t age = EXACT_AGES - 1;
    while (age > 0 && ages->exact[age] == 0)
        age--;
    return MAX(age, ages->oldest);
}

void diffusion_report_ages(const Ages *ages, GsMetrics *metrics) {
    double sums[MOMENTS + 1];
    memcpy(sums, ages->sums, sizeof sums);
    for (int age = 0; age < EXACT_AGES; age++)
        add_powers(sums, age, (double)ages->exact[age]);
    const double count = sums[0] > 0 ? sums[0] : NAN;
    const double mean = sums[1] / count, square = mean * mean;
    const double second = sums[2] / count, third = sums[3] / count, fourth = sums[4] / count;
    const double variance = second - square, deviation = sqrt(variance < 0 ? 0 : variance);
    const double spread = variance > 0 ? variance : NAN;
    gs_metrics_set(metrics, "mean_age", mean);
    gs_metrics_set(metrics, "age_deviation", deviation);
    gs_metrics_set(metrics, "age_skewness",
                   (third - 3 * mean * second + 2 * mean * square) / (spread * deviation));
    gs_metrics_set(metrics, "age_kurtosis",
                   (fourth - 4 * mean * third + 6 * square * second - 3 * square * square) /
                       (spread * spread));
    gs_metrics_set(metrics, "max_age", sums[0] > 0 ? (double)oldest_age(ages) : NAN);
}

static void add_bin(GsFigure *figure, GString *table, uint64_t first, uint64_t last,
                    uint64_t jobs) {
    gs_figure_add_bin(figure, (double)first, (double)last + 1, (double)jobs);
    g_string_append_printf(table, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", first, last, jobs);
}

void diffusion_draw_ages(const Ages *ages, GsMetrics *metrics) {
    const uint64_t oldest = oldest_age(ages);
    GsFigure *figure = gs_metrics_add_figure(
        metrics,
        &(GsFigureSpec){GS_FIGURE_HISTOGRAM, "ages", "Ages of jobs",
                        "A job's age is the number of steps from its source to its consumer, or to "
                        "the horizon if it was still under way. A bar counts "
                        "the jobs in its range of ages, and ranges grow wider past 1,000 steps.",
                        .x = {"Age", "steps", false}, .y = {"Jobs", NULL, true}});
    GString *table = g_string_new("first_age,last_age,jobs\n");
    for (uint64_t age = 0; age <= oldest && age < EXACT_AGES; age++)
        add_bin(figure, table, age, age, ages->exact[age]);
    for (uint64_t first = EXACT_AGES; first <= oldest; first *= 2)
        add_bin(figure, table, first, 2 * first - 1, ages->by_width[g_bit_storage(first)]);
    gs_metrics_attach(metrics, "ages.csv", table);
}
