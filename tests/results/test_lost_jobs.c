/* No contender wins by losing jobs, and none loses by a handful that cannot matter. */
#include "tests/results/made.h"
#include "tests/support/harness.h"

#include <gridspan/random.h>

enum {
    MOST_REPLICATIONS = 4,
    JOBS = 100000,
};

/* A contender at a point. The figure is that of every metric that the tests rank by. */
typedef struct {
    double figure;
    int cut_off[MOST_REPLICATIONS], rejected[MOST_REPLICATIONS];
    double longest;      /* response */
    int starved;         /* of those cut off */
    double longest_wait; /* if not the figure */
} Entry;

static GsResults *make_sweep(int points, int contenders, int replications, const Entry *entries) {
    static const char *const metrics[] = {"makespan",          "mean_response", "max_wait", "cost",
                                          "workflow_response", "energy",        "carbon"};
    GsResults *results = make_results((Shape){points, contenders, replications, zero, zero});
    g_strfreev(results->parameters);
    results->parameters = g_strsplit("load", ",", -1);
    for (guint i = 0; i < results->runs->len; i++) {
        GsRun *run = results->runs->pdata[i];
        const Entry *entry = &entries[run->point * contenders + run->contender];
        const int cut_off = entry->cut_off[run->replication];
        run->is_batch = false;
        run->values = g_new0(char *, 2);
        run->values[0] = g_strdup_printf("%d", run->point);
        for (size_t k = 0; k < G_N_ELEMENTS(metrics); k++)
            gs_metrics_set(run->metrics, metrics[k], entry->figure);
        gs_metrics_set(run->metrics, "max_response", entry->longest);
        if (entry->longest_wait > 0)
            gs_metrics_set(run->metrics, "max_wait", entry->longest_wait);
        gs_metrics_set(run->metrics, "cut_off", cut_off);
        gs_metrics_set(run->metrics, "starved", entry->starved);
        gs_metrics_set(run->metrics, "completed",
                       JOBS - cut_off - entry->rejected[run->replication]);
    }
    return results;
}

/* In each case b has the better figure and loses or cuts off more jobs. */
static void losses_decide_when_they_matter(void) {
    static const struct {
        const char *metric;
        int replications;
        char winner;
        Entry entries[2];
    } cases[] = {
        {"mean_response", 1, 'a', {{.figure = 900}, {1, .rejected = {101}}}},
        {"mean_response", 1, 'b', {{900, .longest = 1e4}, {800, .rejected = {99}}}},
        /* The one job that it rejects accounts for its whole lead. */
        {"mean_response", 1, 'a', {{900, .longest = 2e7}, {800, .rejected = {1}}}},
        {"mean_response", 1, 'b', {{.figure = 900}, {800, .cut_off = {5000}}}},
        {"mean_response",
         1,
         'a',
         {{900, .cut_off = {200}}, {800, .cut_off = {150}, .starved = 101}}},
        /* One job that is still waiting, and one that is only long. */
        {"mean_response",
         1,
         'a',
         {{900, .longest = 1e4}, {800, .cut_off = {1}, .starved = 1, .longest_wait = 2e4}}},
        {"mean_response", 1, 'b', {{900, .longest = 1e4}, {800, .cut_off = {1}, .starved = 1}}},
        {"mean_response", 4, 'a', {{.figure = 9}, {8, .rejected = {0, 0, 900, 0}}}},
        {"mean_response", 4, 'b', {{9, .rejected = {500, 0, 700}}, {8, .rejected = {0, 900, 900}}}},
        {"cost", 1, 'a', {{.figure = 9}, {8, .cut_off = {101}}}},
        {"cost", 1, 'b', {{.figure = 9}, {8, .cut_off = {99}}}},
        {"makespan", 1, 'a', {{.figure = 900}, {8, .rejected = {1}}}},
        {"makespan", 1, 'a', {{.figure = 900}, {8, .cut_off = {1}}}},
        {"energy", 1, 'a', {{.figure = 900}, {8, .rejected = {1}}}},
        {"carbon", 1, 'a', {{.figure = 900}, {8, .cut_off = {1}}}},
        {"max_wait", 1, 'a', {{.figure = 900}, {8, .rejected = {1}}}},
        {"max_wait", 1, 'b', {{.figure = 900}, {8, .cut_off = {1}}}},
        {"workflow_response", 1, 'a', {{.figure = 900}, {8, .rejected = {1}}}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GsResults) results = make_sweep(1, 2, cases[i].replications, cases[i].entries);
        g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, cases[i].metric, NULL);
        CU_ASSERT(says(analysis, cases[i].winner == 'a' ? "a comes first by jobs lost"
                                                        : "b comes first with"));
    }
}

/* The figures of one run of examples/market-parts.xml. */
static void a_few_lost_jobs_in_millions_do_not_decide(void) {
    static const struct {
        double response, completed, max_wait;
    } figures[] = {{2919.0, 6812309, 25232},
                   {2929.4, 6812415, 24447},
                   {2999.8, 6811928, 32102},
                   {3151.5, 6811830, 51108},
                   {3422.7, 6812390, 20502}};
    g_autoptr(GsResults) results = make_results((Shape){1, 5, 1, zero, zero});
    for (int i = 0; i < 5; i++) {
        GsMetrics *metrics = ((GsRun *)results->runs->pdata[i])->metrics;
        gs_metrics_set(metrics, "mean_response", figures[i].response);
        gs_metrics_set(metrics, "completed", figures[i].completed);
        gs_metrics_set(metrics, "max_wait", figures[i].max_wait);
    }
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, "mean_response", NULL);
    for (int place = 0; place < 5; place++)
        CU_ASSERT_EQUAL(analysis->overall.standings[place].contender, place);
}

static void jobs_that_an_older_run_left_out_are_lost(void) {
    g_autoptr(GsResults) results =
        make_sweep(1, 2, 1, (Entry[]){{1972, .cut_off = {200}}, {805, .cut_off = {600}}});
    for (guint i = 0; i < results->runs->len; i++)
        ((GsRun *)results->runs->pdata[i])->omits_cut_off = true;
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
    CU_ASSERT(says(analysis, "a comes first by jobs lost: b loses 400 more, so its "
                             "mean response of 805 s against 1972 s does not count"));
}

static void a_leader_owns_up_to_its_losses(void) {
    g_autoptr(GsResults) results =
        make_sweep(1, 2, 1, (Entry[]){{.figure = 900}, {800, .rejected = {7}}});
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
    CU_ASSERT(says(analysis, "below that of a, but with more jobs lost, by 7"));
}

static void jobs_break_a_tie_at_the_horizon(void) {
    g_autoptr(GsResults) results =
        make_sweep(1, 2, 1, (Entry[]){{900, .cut_off = {8}}, {900, .cut_off = {7}}});
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, "makespan", NULL);
    CU_ASSERT(says(analysis, "b comes first by jobs lost"));
}

/* Pair by pair, these beat each other in a circle: only the first and last differ in jobs. */
static void the_order_does_not_depend_on_the_listing(void) {
    static const Entry circle[] = {{.figure = 9}, {8, .rejected = {60}}, {7, .rejected = {120}}};
    for (int first = 0; first < 3; first++)
        for (int step = 1; step < 3; step++) {
            const Entry entries[] = {circle[first], circle[(first + step) % 3],
                                     circle[(first + 2 * step) % 3]};
            g_autoptr(GsResults) results = make_sweep(1, 3, 1, entries);
            g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
            const GsStanding *standings = analysis->overall.standings;
            CU_ASSERT(entries[standings[0].contender].figure == 8 &&
                      entries[standings[1].contender].figure == 9);
            CU_ASSERT(says(analysis, "Lost jobs put back"));
        }
}

/* a's losses could be chance beside the others', while c always loses one more than b. */
static void the_one_that_holds_a_contender_back_is_named(void) {
    Entry entries[] = {{9, .rejected = {0, 900}}, {9, .rejected = {5, 5}}, {9, .rejected = {6, 6}}};
    g_autoptr(GsResults) level = make_sweep(1, 3, 2, entries);
    g_autoptr(GsAnalysis) tie = gs_analysis_new(level, "makespan", NULL);
    CU_ASSERT(says(tie, "b and a tie for first by jobs lost: c loses 1 more than b,"));
    entries[0].figure = 8;
    entries[2].figure = 7;
    g_autoptr(GsResults) spread = make_sweep(1, 3, 2, entries);
    g_autoptr(GsAnalysis) chain = gs_analysis_new(spread, "makespan", NULL);
    CU_ASSERT(says(chain, "a comes first with") &&
              says(chain, "put back c (which loses more than b)"));
}

static void assert_losses_are_told_truly(const GsAnalysis *analysis, const Entry *entries) {
    const GsStanding *standings = analysis->overall.standings;
    for (const GsStanding *own = standings; own < standings + analysis->contender_count; own++) {
        CU_ASSERT(own->blocks_by_jobs == 0 || own->held_by >= 0);
        if (own->held_by < 0)
            continue;
        const int *lost = entries[own->contender].rejected, *fewer = entries[own->held_by].rejected;
        CU_ASSERT(lost[0] + lost[1] > fewer[0] + fewer[1]);
    }
    CU_ASSERT(!says(analysis, "loses -") && !says(analysis, "loses 0 more"));
}

static void random_fields_rank_alike_in_reverse(void) {
    enum {
        COUNT = 5
    };
    GsRandom random = gs_random(gs_seed(1, 0), "fields");
    for (int trial = 0; trial < 300; trial++) {
        Entry entries[COUNT] = {0}, reversed[COUNT];
        for (int i = 0; i < COUNT; i++) {
            entries[i].figure = 7 + gs_random_below(&random, 3);
            for (int k = 0; k < 2; k++)
                entries[i].rejected[k] = gs_random_below(&random, 4);
            reversed[COUNT - 1 - i] = entries[i];
        }
        g_autoptr(GsResults) first = make_sweep(1, COUNT, 2, entries);
        g_autoptr(GsResults) second = make_sweep(1, COUNT, 2, reversed);
        g_autoptr(GsAnalysis) one = gs_analysis_new(first, "makespan", NULL);
        g_autoptr(GsAnalysis) other = gs_analysis_new(second, "makespan", NULL);
        assert_losses_are_told_truly(one, entries);
        int setbacks[COUNT];
        for (int i = 0; i < COUNT; i++)
            setbacks[COUNT - 1 - one->overall.standings[i].contender] =
                one->overall.standings[i].setback;
        for (int i = 0; i < COUNT; i++)
            CU_ASSERT_EQUAL(other->overall.standings[i].setback,
                            setbacks[other->overall.standings[i].contender]);
    }
}

static void jobs_count_inside_each_point(void) {
    const Entry quick = {.figure = 8}, slow = {.figure = 9}, dropping = {8, .rejected = {500}};
    g_autoptr(GsResults) results =
        make_sweep(3, 2, 1, (Entry[]){dropping, slow, quick, slow, quick, slow});
    g_autoptr(GsAnalysis) analysis = gs_analysis_new(results, NULL, NULL);
    const GsStanding *second = &analysis->overall.standings[1];
    CU_ASSERT(second->contender == 1 && second->wins == 2 && second->losses == 1);
    ASSERT_CLOSE(second->mean_rank, 5 / 3.0, 1e-12);
    CU_ASSERT(says(analysis, "decide between them at 1 of the points"));

    g_autoptr(GsResults) drawn = make_sweep(2, 2, 1, (Entry[]){dropping, slow, quick, slow});
    g_autoptr(GsAnalysis) of_drawn = gs_analysis_new(drawn, NULL, NULL);
    CU_ASSERT_EQUAL(of_drawn->overall.standings[0].contender, 1);
}

TEST_MAIN(TEST(losses_decide_when_they_matter), TEST(a_few_lost_jobs_in_millions_do_not_decide),
          TEST(jobs_that_an_older_run_left_out_are_lost), TEST(jobs_break_a_tie_at_the_horizon),
          TEST(the_order_does_not_depend_on_the_listing), TEST(jobs_count_inside_each_point),
          TEST(a_leader_owns_up_to_its_losses), TEST(the_one_that_holds_a_contender_back_is_named),
          TEST(random_fields_rank_alike_in_reverse))
