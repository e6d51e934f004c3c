/* What the verdict and the paper's table say of results whose truth is known. */
#include "tests/results/made.h"
#include "tests/support/harness.h"

#include <gridspan/etc.h>
#include <gridspan/random.h>

static void give_classes(const GsResults *results) {
    for (guint i = 0; i < results->runs->len; i++) {
        GsRun *run = results->runs->pdata[i];
        g_free(run->class_name);
        run->class_name = g_strdup(gs_etc_class_name(gs_etc_class_at(run->point % 12)));
    }
}

static double by_consistency(const GsRun *run) {
    return 100 + ((run->point % 12 < 4) == (run->contender == 1));
}

static double by_machine_heterogeneity(const GsRun *run) {
    return 100 + (run->point % 2 != run->contender);
}

static void the_factor_that_explains_the_winners_is_named(void) {
    g_autoptr(GsResults) first = make_results((Shape){24, 2, 1, .makespan = by_consistency});
    give_classes(first);
    g_autoptr(GsAnalysis) one = gs_analysis_new(first, NULL, NULL);
    CU_ASSERT(says(one, "a wins all 8 consistent matrices; b wins all 16 inconsistent or "
                        "semi-consistent matrices."));
    g_autoptr(GsResults) second =
        make_results((Shape){12, 2, 1, .makespan = by_machine_heterogeneity});
    give_classes(second);
    g_autoptr(GsAnalysis) other = gs_analysis_new(second, NULL, NULL);
    CU_ASSERT(says(other, "a wins all 6 matrices of high machine heterogeneity; b wins all 6"));
    CU_ASSERT(!says(one, "pattern") && !says(other, "pattern"));
}

static void noise_seldom_makes_a_pattern(void) {
    GsRandom random = gs_random(gs_seed(1, 0), "noise");
    g_autoptr(GsResults) results = make_results((Shape){48, 2, 1, .makespan = zero});
    give_classes(results);
    int claims = 0;
    for (int trial = 0; trial < 40; trial++) {
        for (guint i = 0; i < results->runs->len; i++)
            gs_metrics_set(((GsRun *)results->runs->pdata[i])->metrics, "makespan",
                           1 + gs_random_uniform(&random));
        g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
        claims += says(analysis, "; a wins") || says(analysis, "; b wins");
    }
    CU_ASSERT(claims <= 4);
}

static double hundred(const GsRun *run G_GNUC_UNUSED) {
    return 100;
}

static double faster(const GsRun *run) {
    return (90 + 10 * run->replication) * (run->contender == 0 ? 1 : 0.25) +
           run->replication % 2 * 0.01;
}

static void a_baseline_gets_the_trade_off(void) {
    g_autoptr(GsResults) results = make_results((Shape){1, 2, 5, faster, hundred});
    results->baseline = g_strdup("a");
    results->metrics = g_strsplit("makespan,messages,mean_wait", ",", -1);
    for (guint i = 0; i < results->runs->len; i++) {
        const GsRun *run = results->runs->pdata[i];
        gs_metrics_set(run->metrics, "messages", run->contender == 0 ? 10 : 120);
        gs_metrics_set(run->metrics, "mean_wait", 5 + (run->replication + run->contender) % 2);
    }
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
    g_autofree char *answer = gs_analysis_answer(analysis);
    CU_ASSERT_STRING_EQUAL(answer,
                           "Against a, b lowers makespan by 75.0%, but raises messages by a "
                           "factor of 12, with no clear change in mean wait.");
    CU_ASSERT(says(analysis, answer));
}

/* The logarithms of b over a are -1, -2 and -3 tenths, so t is 2 sqrt(3) with 2 degrees of
 * freedom, and p is 1 - sqrt(6 / 7). */
static double empty_after_three(const GsRun *run) {
    const int number = run->replication + 1;
    return number > 3 ? NAN : 100 * number * exp(-0.1 * number * run->contender);
}

static double fewer_in_one(const GsRun *run) {
    return run->replication == run->contender ? 99 : 100;
}

/* The p of b against the baseline a, which must be the same in the table and in the verdict. */
static void assert_both_give(Shape shape, const char *p_value) {
    g_autoptr(GsResults) results = make_results(shape);
    results->baseline = g_strdup("a");
    g_autofree char *summary = summary_of(results, NULL, GS_FORMAT_MARKDOWN);
    g_autofree char *cell = g_strdup_printf("| %s |", p_value);
    g_autofree char *words = g_strdup_printf("(p = %s)", p_value);
    CU_ASSERT_PTR_NOT_NULL(strstr(summary, cell));
    CU_ASSERT_PTR_NOT_NULL(strstr(summary, words));
}

static void empty_replications_are_left_out(void) {
    const Shape shape = {1, 2, 8, empty_after_three, hundred};
    assert_both_give(shape, "0.074");
    g_autoptr(GsResults) results = make_results(shape);
    g_autofree char *summary = summary_of(results, NULL, GS_FORMAT_MARKDOWN);
    CU_ASSERT_PTR_NOT_NULL(
        strstr(summary, "3 replications that have a figure, b wins 3 against a, ties 0"));
    CU_ASSERT_PTR_NOT_NULL(strstr(summary, "makespan is empty in 10 of the 16 runs"));
}

static double alike_or_empty(const GsRun *run) {
    return run->replication == 0 ? NAN : 100 + run->replication;
}

static double empty_after_one(const GsRun *run) {
    return run->replication == 0 ? 100 - 50 * run->contender : NAN;
}

static void empty_replications_make_no_winner(void) {
    g_autoptr(GsResults) results = make_results((Shape){1, 2, 4, alike_or_empty, hundred});
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
    CU_ASSERT(says(analysis, "Both tie on makespan"));
    assert_both_give((Shape){1, 2, 4, empty_after_one, hundred}, "1");
}

static double in_turns(const GsRun *run) {
    return 1 + (run->replication + run->contender) % 2;
}

static double only_of_b(const GsRun *run) {
    return run->contender == 1 ? in_turns(run) : NAN;
}

static void the_order_of_listing_makes_no_winner(void) {
    g_autoptr(GsResults) level = make_results((Shape){1, 2, 4, in_turns, hundred});
    g_autofree char *tie = summary_of(level, NULL, GS_FORMAT_MARKDOWN);
    CU_ASSERT_PTR_NOT_NULL(strstr(tie, "Both tie on makespan"));
}

/* a leads a little at the first point, and b by far at the second. Both have 0 at the third. */
static double idle_at_last(const GsRun *run) {
    static const double figures[][2] = {{500, 501}, {40, 10}, {0, 0}};
    return figures[run->point][run->contender];
}

static double perfect_once(const GsRun *run) {
    return run->point == 0 ? 500 + run->contender : 1 - run->contender;
}

static void zeros_do_not_spoil_the_geometric_mean(void) {
    const Shape shapes[] = {{3, 2, 1, idle_at_last, NULL}, {2, 2, 1, perfect_once, NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autoptr(GsResults) results = make_results(shapes[i]);
        g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
        CU_ASSERT(says(analysis, "b comes first"));
    }
}

static double none_of_a(const GsRun *run) {
    return run->contender == 0 ? NAN : 30 - 10 * run->contender;
}

static double c_loses(const GsRun *run) {
    return run->contender == 2 ? 90 : 100;
}

static void a_contender_without_the_metric_is_not_beaten(void) {
    g_autoptr(GsResults) results = make_results((Shape){1, 2, 4, only_of_b, hundred});
    g_autofree char *summary = summary_of(results, NULL, GS_FORMAT_MARKDOWN);
    CU_ASSERT_PTR_NOT_NULL(strstr(summary, "Only b has a figure for makespan."));
    CU_ASSERT_PTR_NOT_NULL(strstr(summary, "Note on a: makespan is empty in every run"));
    g_autoptr(GsResults) three = make_results((Shape){1, 3, 1, none_of_a, c_loses});
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(three, NULL, NULL);
    CU_ASSERT(says(analysis, "b comes first by jobs lost: c loses 10 more"));
}

static double with_a_noisy_third(const GsRun *run) {
    return run->contender < 2 ? empty_after_three(run) : 400 + 300 * (run->replication == 0);
}

/* The third is so far behind that Holm's method leaves the second's p as it is. */
static double with_a_slow_third(const GsRun *run) {
    return run->contender < 2 ? empty_after_three(run)
                              : (1e6 + run->replication % 2) * (run->replication + 1);
}

static void pairs_with_a_baseline_are_corrected_together(void) {
    assert_both_give((Shape){1, 3, 3, with_a_slow_third, hundred}, "0.074");
    /* Neither of two pairs is clear, so the lesser p is doubled; among all three it is tripled. */
    assert_both_give((Shape){1, 3, 3, with_a_noisy_third, hundred}, "0.15");
}

/* a and b are the same, and c is behind them as a is behind b in empty_after_three(). */
static double with_twins_first(const GsRun *run) {
    const int number = run->replication + 1;
    return 100 * number * exp(0.1 * number * (run->contender == 2));
}

static void a_baseline_that_ties_for_first_keeps_its_p(void) {
    g_autoptr(GsResults) results = make_results((Shape){1, 3, 3, with_twins_first, hundred});
    results->baseline = g_strdup("b");
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
    CU_ASSERT(says(analysis, "b and a tie for first"));
    g_autofree char *summary = summary_of(results, NULL, GS_FORMAT_MARKDOWN);
    CU_ASSERT(strstr(summary, "| 0.15 |") && strstr(summary, "(p = 0.15)"));
}

/* Three times the 0.074 of one pair, since the twins are a pair too. */
static void twins_count_in_the_correction(void) {
    g_autoptr(GsResults) results = make_results((Shape){1, 3, 3, with_twins_first, hundred});
    results->metrics = g_strsplit("makespan,completed", ",", -1);
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
    CU_ASSERT(says(analysis, "(p = 0.22)") && says(analysis, "Against c, a makes no clear"));
}

static void different_losses_double_the_p_against_a_baseline(void) {
    assert_both_give((Shape){1, 2, 3, empty_after_three, fewer_in_one}, "0.15");
}

/* Uncorrected, 12 points by 3 metrics would show a change in five experiments of six. */
static void noise_seldom_makes_a_trade_off(void) {
    GsRandom random = gs_random(gs_seed(1, 0), "noise");
    g_autoptr(GsResults) results = make_results((Shape){12, 2, 5, hundred, hundred});
    results->baseline = g_strdup("a");
    results->metrics = g_strsplit("makespan,messages,mean_wait", ",", -1);
    int claims = 0;
    for (int trial = 0; trial < 40; trial++) {
        for (guint i = 0; i < results->runs->len; i++)
            for (char **metric = results->metrics; *metric; metric++)
                gs_metrics_set(((GsRun *)results->runs->pdata[i])->metrics, *metric,
                               1 + gs_random_uniform(&random));
        g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
        claims += !says(analysis, "b makes no clear difference");
    }
    CU_ASSERT(claims <= 8);
}

static GsResults *sweep_of_x(double (*makespan)(const GsRun *run), int replications) {
    GsResults *results = make_results((Shape){3, 1, replications, makespan, hundred});
    g_strfreev(results->parameters);
    results->parameters = g_strsplit("x", ",", -1);
    for (guint i = 0; i < results->runs->len; i++) {
        GsRun *run = results->runs->pdata[i];
        run->values = g_new0(char *, 2);
        run->values[0] = g_strdup_printf("%d", run->point);
    }
    return results;
}

static char *answer_of_sweep(double (*makespan)(const GsRun *run)) {
    g_autoptr(GsResults) results = sweep_of_x(makespan, 6);
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
    return gs_analysis_answer(analysis);
}

static double falling(const GsRun *run) {
    return 300 - 100 * run->point + 2 * run->replication;
}

static double dipping(const GsRun *run) {
    return (run->point == 1 ? 100 : 200 + 50 * run->point) + 2 * run->replication;
}

static double level(const GsRun *run) {
    return 100 + (run->replication * (run->point + 1)) % 4;
}

static void a_lone_contender_gets_the_course_of_its_sweep(void) {
    g_autofree char *falls = answer_of_sweep(falling), *dips = answer_of_sweep(dipping);
    g_autofree char *stays = answer_of_sweep(level);
    CU_ASSERT(g_str_has_prefix(falls, "The makespan falls from 305 s at x=0 to its best, 105 s at "
                                      "x=2, which is unlikely to be chance"));
    CU_ASSERT(g_str_has_prefix(dips, "The makespan runs from its best, 105 s at x=1, to 305 s"));
    CU_ASSERT(strstr(stays, "could be chance") && !strstr(stays, "best"));
}

/* The last point is steadily a tenth above the first, but the second varies so much that the
 * analysis of variance finds nothing. */
static double with_a_wild_middle(const GsRun *run) {
    static const double middle[] = {5, 290, 20};
    return run->point == 1
               ? middle[run->replication]
               : (100 + run->replication) * (run->point == 2 ? 1.1 : 1) + 0.01 * run->point;
}

static void a_sweeps_course_and_its_trade_off_agree(void) {
    g_autoptr(GsResults) results = sweep_of_x(with_a_wild_middle, 3);
    results->metrics = g_strsplit("makespan", ",", -1);
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
    CU_ASSERT(says(analysis, "could be chance"));
    CU_ASSERT(says(analysis, "Against x=2, x=0 makes no clear difference to makespan"));
}

/* 10, 12 and 14 have a mean of 12 and a standard deviation of 2. */
static double spread(const GsRun *run) {
    return run->contender == 0 ? 10 + 2 * run->replication : run->point == 0 ? 13 : 11;
}

static char *paper_table(const GsResults *results, GsFormat format) {
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
    GString *text = g_string_new(NULL);
    gs_analysis_write_paper_table(analysis, format, text);
    return g_string_free(text, FALSE);
}

static void the_papers_table_has_best_mean_and_deviation(void) {
    static const char *const expected[] = {
        [GS_FORMAT_CSV] = "matrix-1,,,,11,11,0,12,10,2,b\n",
        [GS_FORMAT_MARKDOWN] = ("| matrix-0 | mean | 13.00 | **12.00** |\n"
                                "|  | best | 13.00 | 10.00 |\n|  | sd | 0.00 | 2.00 |\n"),
        [GS_FORMAT_LATEX] = "matrix-1 & mean & \\textbf{11.00} &",
    };
    g_autoptr(GsResults) results = make_results((Shape){2, 2, 3, .makespan = spread});
    for (GsFormat format = 0; format < G_N_ELEMENTS(expected); format++) {
        g_autofree char *text = paper_table(results, format);
        CU_ASSERT(!expected[format] || strstr(text, expected[format]));
    }
}

static double like_braun(const GsRun *run) {
    return (run->point % 2 ? 3e7 : 150000.3) + 1e4 * run->contender + run->replication;
}

static void six_schedulers_on_twelve_matrices_are_one_tabular(void) {
    g_autoptr(GsResults) results = make_results((Shape){12, 6, 2, .makespan = like_braun});
    g_autofree char *text = paper_table(results, GS_FORMAT_LATEX);
    g_auto(GStrv) parts = g_strsplit(text, "\\begin{tabular}", -1);
    CU_ASSERT_EQUAL(g_strv_length(parts), 2);
}

static void a_wide_table_is_scaled_and_keeps_its_columns_together(void) {
    g_autoptr(GsResults) results = make_results((Shape){2, 12, 1, .makespan = like_braun});
    g_autofree char *text = paper_table(results, GS_FORMAT_LATEX);
    g_auto(GStrv) parts = g_strsplit(text, "\\begin{tabular}", -1);
    CU_ASSERT(g_strv_length(parts) == 2 && strstr(text, "\\resizebox{\\linewidth}"));
}

static double nearly_tied(const GsRun *run) {
    return 5000.001 + 0.002 * run->contender;
}

static void rounding_does_not_hide_a_win(void) {
    g_autoptr(GsResults) results = make_results((Shape){1, 2, 1, .makespan = nearly_tied});
    g_autofree char *text = paper_table(results, GS_FORMAT_MARKDOWN);
    CU_ASSERT_PTR_NOT_NULL(strstr(text, "| **5000.001** | 5000.003 |"));
}

static void greek_letters_reach_latex_as_commands(void) {
    g_autoptr(GsResults) results = make_results((Shape){1, 1, 1, .makespan = hundred});
    GsRun *run = results->runs->pdata[0];
    g_free(run->scheduler);
    run->scheduler = g_strdup("α≤2");
    g_autofree char *text = paper_table(results, GS_FORMAT_LATEX);
    CU_ASSERT_PTR_NOT_NULL(strstr(text, "$\\alpha$$\\leq$2"));
}

static void notes_that_differ_in_figures_give_their_range(void) {
    g_autoptr(GsResults) results = make_results((Shape){1, 3, 2, faster, hundred});
    for (guint i = 0; i < results->runs->len; i++) {
        const GsRun *run = results->runs->pdata[i];
        if (run->contender < 2)
            gs_metrics_note(run->metrics, "%d of 50 jobs failed.", 12 - 3 * (int)i);
        gs_metrics_note(run->metrics, "site-%d is idle.", run->replication);
    }
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
    g_auto(GStrv) notes = gs_analysis_notes(analysis);
    CU_ASSERT_STRING_EQUAL(notes[0], "Note on a, b: 0 to 12 of 50 jobs failed.");
    CU_ASSERT_STRING_EQUAL(notes[1],
                           "Note: site-0 is idle. (In the first of 6 runs with such a note.)");
}

static void columns_are_chosen_and_have_units(void) {
    g_autoptr(GsResults) results = make_results((Shape){1, 1, 1, hundred, hundred});
    GsMetrics *metrics = ((GsRun *)results->runs->pdata[0])->metrics;
    gs_metrics_set(metrics, "energy", 3.6e9);
    gs_metrics_set(metrics, "mine", 7);
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    gs_analysis_write_summary(analysis, GS_FORMAT_MARKDOWN, "mine, energy,enrgy", text);
    CU_ASSERT_PTR_NOT_NULL(strstr(text->str, "| makespan (s) | mine | energy (kWh) |"));
    CU_ASSERT_PTR_NOT_NULL(strstr(text->str, "| a | 100 | 7 | 1000 |"));
    CU_ASSERT_PTR_NOT_NULL(strstr(text->str, "No run has the metric 'enrgy'"));
    g_autoptr(GError) error = NULL;
    CU_ASSERT(gs_check_columns(results, "mine, energy,carbon", NULL));
    CU_ASSERT(!gs_check_columns(results, "mine,enrgy", &error) &&
              strstr(error->message, "did you mean 'energy'"));
    g_autofree char *label = gs_metric_label("recorded_p95_wait", false);
    CU_ASSERT_STRING_EQUAL(label, "95th percentile of recorded waits");
}

static double one_fewer(const GsRun *run) {
    return 100 - run->contender;
}

static void a_loss_ratio_has_counted_the_lost_jobs(void) {
    g_autoptr(GsResults) results = make_results((Shape){1, 2, 1, faster, one_fewer});
    for (guint i = 0; i < results->runs->len; i++)
        gs_metrics_set(((GsRun *)results->runs->pdata[i])->metrics, "loss_ratio_2", 0.2 - 0.1 * i);
    g_autoptr(GsAnalysis) by_losses = gs_analysis_new(results, "loss_ratio_2", NULL);
    g_autoptr(GsAnalysis) by_makespan = gs_analysis_new(results, NULL, NULL);
    CU_ASSERT(says(by_losses, "b comes first") && says(by_losses, "but with more jobs lost, by 1"));
    CU_ASSERT(says(by_makespan, "a comes first by jobs lost"));
}

TEST_MAIN(TEST(a_loss_ratio_has_counted_the_lost_jobs),
          TEST(the_factor_that_explains_the_winners_is_named), TEST(noise_seldom_makes_a_pattern),
          TEST(empty_replications_are_left_out), TEST(zeros_do_not_spoil_the_geometric_mean),
          TEST(the_order_of_listing_makes_no_winner),
          TEST(a_contender_without_the_metric_is_not_beaten),
          TEST(empty_replications_make_no_winner),
          TEST(pairs_with_a_baseline_are_corrected_together), TEST(twins_count_in_the_correction),
          TEST(a_baseline_that_ties_for_first_keeps_its_p),
          TEST(a_sweeps_course_and_its_trade_off_agree),
          TEST(different_losses_double_the_p_against_a_baseline),
          TEST(a_baseline_gets_the_trade_off), TEST(noise_seldom_makes_a_trade_off),
          TEST(a_wide_table_is_scaled_and_keeps_its_columns_together),
          TEST(rounding_does_not_hide_a_win), TEST(greek_letters_reach_latex_as_commands),
          TEST(a_lone_contender_gets_the_course_of_its_sweep),
          TEST(the_papers_table_has_best_mean_and_deviation),
          TEST(six_schedulers_on_twelve_matrices_are_one_tabular),
          TEST(notes_that_differ_in_figures_give_their_range),
          TEST(columns_are_chosen_and_have_units))
