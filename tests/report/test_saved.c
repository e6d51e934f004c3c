/* The data that runs save for the report, against their own metrics and lists of jobs. */
#include "tests/support/harness.h"

#include <gridspan/experiment.h>
#include <gridspan/report.h>
#include <jansson.h>

enum {
    X,
    Y,
    LOW,
    HIGH
};
enum {
    ARRIVAL = 3,
    START = 8,
    FINISH = 10
}; /* columns of jobs.csv */

extern const GsType *const gridspan_plugin;

typedef struct {
    char *folder;
    GsResults *results;
    json_t *figures;
} Saved;

static void saved_clear(Saved *saved) {
    g_free(saved->folder);
    gs_results_free(saved->results);
    json_decref(saved->figures);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Saved, saved_clear)

static json_t *load(const Saved *saved, const char *name) {
    g_autofree char *path = gs_run_path(saved->folder, 1, name);
    json_t *loaded = json_load_file(path, 0, NULL);
    g_assert_nonnull(loaded);
    return loaded;
}

/* Returns the metric `wanted`. */
static double run_scenario(const char *xml, const char *folder) {
    GError *error = NULL;
    g_autoptr(GsRegistry) registry = gs_registry_new();
    gs_registry_add(registry, gridspan_plugin, &error);
    g_autoptr(GsScenario) scenario =
        gs_scenario_parse(xml, strlen(xml), "test.xml", registry, &error);
    REQUIRE_OK(error);
    const GsExperimentOptions options = {.folder = folder, .force = true};
    g_autoptr(GsExperiment) experiment =
        gs_experiment_new_for_scenario(scenario, NULL, &options, &error);
    REQUIRE_OK(error);
    gs_experiment_run(experiment, &error);
    REQUIRE_OK(error);
    const GsRun *run = gs_experiment_results(experiment)->runs->pdata[0];
    return gs_metrics_get(run->metrics, "wanted");
}

static double run_gallery(int jobs, int size, const char *folder) {
    g_autofree char *xml = g_strdup_printf(
        "<scenario><resource><machine count='2' pes='4'/></resource>"
        "<resource policy='time-shared'><machine pes='4'/></resource>"
        "<user><generate count='%d' interarrival='exponential(2s)' length='exponential(8000)'"
        " pes='choice(1: 0.6, 2: 0.3, 4: 0.1)'/></user>"
        "<broker type='gallery' size='%d' attachment='graph.dot'/></scenario>",
        jobs, size);
    return run_scenario(xml, folder);
}

static Saved save(int jobs, int size) {
    Saved saved = {.folder = g_build_filename(harness_folder(), "results", NULL)};
    CU_ASSERT_EQUAL(run_gallery(jobs, size, saved.folder), 1);
    saved.results = gs_results_load(saved.folder, NULL);
    saved.figures = load(&saved, "figures.json");
    json_auto_t *activity = load(&saved, "activity.json");
    json_array_extend(saved.figures, activity);
    return saved;
}

static double metric(const Saved *saved, const char *name) {
    return gs_metrics_get(((const GsRun *)saved->results->runs->pdata[0])->metrics, name);
}

static json_t *figure_named(const Saved *saved, const char *name) {
    for (size_t i = 0; i < json_array_size(saved->figures); i++) {
        json_t *figure = json_array_get(saved->figures, i);
        if (strcmp(json_string_value(json_object_get(figure, "name")), name) == 0)
            return figure;
    }
    g_error("no figure is named %s", name);
}

static json_t *marks_of(const Saved *saved, const char *name, size_t series) {
    return json_object_get(
        json_array_get(json_object_get(figure_named(saved, name), "series"), series), "marks");
}

static double field(const json_t *marks, size_t mark, size_t index) {
    return json_number_value(json_array_get(json_array_get(marks, mark), index));
}

static double total(const json_t *marks, size_t index) {
    double sum = 0;
    for (size_t i = 0; i < json_array_size(marks); i++)
        sum += field(marks, i, index);
    return sum;
}

static double area(const json_t *steps) {
    double sum = 0;
    for (size_t i = 1; i < json_array_size(steps); i++)
        sum += field(steps, i - 1, Y) * (field(steps, i, X) - field(steps, i - 1, X));
    return sum;
}

static GArray *column_of_jobs(const Saved *saved, int column) {
    g_autofree char *path = gs_run_path(saved->folder, 1, "jobs.csv");
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (const char *at = strchr(text, '\n'); at[1]; at = strchr(at, '\n')) {
        for (int i = 0; i < column; i++)
            at = strchr(at, ',') + 1;
        g_array_append_vals(values, &(double){g_ascii_strtod(at, NULL)}, 1);
    }
    return values;
}

static void figures_are_not_wanted_without_a_folder(void) {
    CU_ASSERT_EQUAL(run_gallery(10, 10, NULL), 0);
}

static void areas_match_the_metrics(void) {
    for (int jobs = 1; jobs <= 30000; jobs *= 31) {
        g_auto(Saved) saved = save(jobs, 4);
        ASSERT_CLOSE(area(marks_of(&saved, "utilisation", 0)) / 100,
                     metric(&saved, "utilisation") * metric(&saved, "makespan"), 1e-8);
        ASSERT_CLOSE(area(marks_of(&saved, "queue", 0)), jobs * metric(&saved, "mean_wait"), 1e-8);
        ASSERT_CLOSE(area(marks_of(&saved, "open", 0)), jobs * metric(&saved, "mean_response"),
                     1e-8);
        ASSERT_CLOSE(area(marks_of(&saved, "rate", 0)), jobs, 1e-3);
        ASSERT_CLOSE(total(marks_of(&saved, "lengths", 0), Y), jobs, 0);
    }
}

/* Threads fill the resource for 100 s, after it has stood idle since its first job. */
static void time_sharing_is_drawn_when_it_happens(void) {
    g_auto(Saved) saved = {.folder = g_build_filename(harness_folder(), "results", NULL)};
    run_scenario(
        "<scenario><resource policy='time-shared'><machine pes='4' mips='1'/></resource>"
        "<user><generate length='1'/><generate start='900' pes='4' members='2' length='50'/>"
        "</user></scenario>",
        saved.folder);
    saved.figures = load(&saved, "activity.json");
    const json_t *steps = marks_of(&saved, "utilisation", 0);
    for (size_t i = 1; i < json_array_size(steps); i++) {
        const double from = field(steps, i - 1, X), until = field(steps, i, X);
        const double busy = fmax(fmin(until, 1) - from, 0) / 4 + fmax(until - fmax(from, 900), 0);
        ASSERT_CLOSE(field(steps, i - 1, Y) * (until - from), 100 * busy, 1e-9);
    }
    ASSERT_CLOSE(area(steps), 100 * (0.25 + 100), 1e-9);
}

static void queue_and_waits_match_the_jobs(void) {
    g_auto(Saved) saved = save(3000, 4);
    g_autoptr(GArray) arrivals = column_of_jobs(&saved, ARRIVAL),
                      starts = column_of_jobs(&saved, START);
    const double *arrival = (double *)arrivals->data, *start = (double *)starts->data;
    const json_t *queue = marks_of(&saved, "queue", 0), *waits = marks_of(&saved, "waits", 0);
    CU_ASSERT(json_array_size(queue) > 20 && json_array_size(waits) > 10);
    for (size_t i = 1; i < json_array_size(queue); i++) {
        const double from = field(queue, i - 1, X), until = field(queue, i, X);
        double waited = 0;
        for (guint job = 0; job < starts->len; job++)
            waited += fmax(fmin(start[job], until) - fmax(arrival[job], from), 0);
        ASSERT_CLOSE(field(queue, i - 1, Y), waited / (until - from), 1e-7);
    }
    for (size_t i = 0; i < json_array_size(waits); i++) {
        int longer = 0;
        for (guint job = 0; job < starts->len; job++)
            longer += start[job] - arrival[job] >= field(waits, i, X);
        ASSERT_CLOSE(field(waits, i, Y), 100.0 * longer / starts->len, 1e-9);
    }
}

/* Each step's peak is the most that were between `begin` and `end` at any time during it. */
static void check_peaks(const json_t *steps, const GArray *begins, const GArray *ends) {
    const double *begin = (double *)begins->data, *end = (double *)ends->data;
    int above_the_mean = 0;
    for (size_t i = 1; i < json_array_size(steps); i++) {
        const double from = field(steps, i - 1, X), until = field(steps, i, X);
        int most = 0;
        for (guint next = 0; next <= begins->len; next++) {
            const double time = next < begins->len ? begin[next] : from;
            int present = 0;
            for (guint job = 0; time >= from && time < until && job < begins->len; job++)
                present += begin[job] <= time && time < end[job];
            most = MAX(most, present);
        }
        ASSERT_CLOSE(fmax(field(steps, i - 1, HIGH), field(steps, i - 1, Y)), most, 1e-9);
        above_the_mean += most > field(steps, i - 1, Y) + 0.5;
    }
    CU_ASSERT(above_the_mean > 10);
}

static void peaks_match_the_jobs(void) {
    g_auto(Saved) saved = save(1500, 4);
    g_autoptr(GArray) arrivals = column_of_jobs(&saved, ARRIVAL),
                      starts = column_of_jobs(&saved, START),
                      finishes = column_of_jobs(&saved, FINISH);
    check_peaks(marks_of(&saved, "queue", 0), arrivals, starts);
    check_peaks(marks_of(&saved, "open", 0), arrivals, finishes);
}

static bool overlap(const json_t *marks, size_t a, size_t b, size_t from, size_t to) {
    return fmin(field(marks, a, to), field(marks, b, to)) -
               fmax(field(marks, a, from), field(marks, b, from)) >
           1e-6;
}

static void gantt_holds_the_earliest_jobs_apart(void) {
    g_auto(Saved) saved = save(9000, 4);
    const json_t *slices = marks_of(&saved, "gantt", 0);
    const double cut = field(json_object_get(figure_named(&saved, "gantt"), "extras"), 0, Y) - 1e-6;
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    int overlaps = 0;
    for (size_t i = 0; i < json_array_size(slices); i++) {
        if (field(slices, i, X) < cut)
            g_hash_table_add(
                shown, (char *)json_string_value(json_array_get(json_array_get(slices, i), 4)));
        for (size_t k = i + 1;
             k < json_array_size(slices) && field(slices, k, X) < field(slices, i, Y); k++)
            overlaps += overlap(slices, i, k, X, Y) && overlap(slices, i, k, LOW, HIGH);
    }
    g_autoptr(GArray) starts = column_of_jobs(&saved, START);
    guint earlier = 0;
    for (guint job = 0; job < starts->len; job++)
        earlier += g_array_index(starts, double, job) < cut;
    CU_ASSERT_EQUAL(overlaps, 0);
    CU_ASSERT(earlier > 1000 && earlier < starts->len);
    CU_ASSERT_EQUAL(g_hash_table_size(shown), earlier);
}

static void large_figures_keep_their_totals(void) {
    enum {
        SIZE = 40000
    };
    g_auto(Saved) saved = save(10, SIZE);
    double counts = 0, highest = 0;
    for (int i = 0; i < SIZE; i++)
        counts += floor(1e5 * exp(-12.0 * i / SIZE));
    ASSERT_CLOSE(total(marks_of(&saved, "ages", 0), Y), counts, 0);
    ASSERT_CLOSE(total(marks_of(&saved, "mesh", 0), HIGH), SIZE, 0);
    const json_t *tree = marks_of(&saved, "Tree", 0), *wave = marks_of(&saved, "rate", 1);
    double load = 0;
    for (size_t i = 0; i < json_array_size(tree); i++)
        load += field(tree, i, LOW) * field(tree, i, HIGH);
    ASSERT_CLOSE(load, 50.0 * (SIZE - 1), 1e-9);
    CU_ASSERT_EQUAL(json_array_size(tree), 1 + 3 + 9 + 27 + 81 + 243);
    for (size_t i = 0; i < json_array_size(wave); i++)
        highest = fmax(highest, field(wave, i, Y));
    ASSERT_CLOSE(highest, 2, 1e-8);
    CU_ASSERT(json_dumpb(saved.figures, NULL, 0, JSON_COMPACT) < 500000);
}

static double member(const json_t *event, const char *key) {
    return json_number_value(json_object_get(event, key));
}

static void trace_has_each_job_in_a_lane_of_its_own(void) {
    enum {
        JOBS = 2000
    };
    g_auto(Saved) saved = save(JOBS, 4);
    CU_ASSERT(gs_write_trace(saved.results, saved.folder, 1, NULL));
    json_auto_t *trace = load(&saved, GS_TRACE_FILE);
    const json_t *events = json_object_get(trace, "traceEvents");
    g_autofree double *free_from = g_new0(double, JOBS);
    double ran = 0, waited = 0;
    int slices = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        const char phase = *json_string_value(json_object_get(event, "ph"));
        waited += ((phase == 'e') - (phase == 'b')) * member(event, "ts");
        if (phase != 'X')
            continue;
        CU_ASSERT(member(event, "ts") >= free_from[(int)member(event, "tid")]);
        free_from[(int)member(event, "tid")] = member(event, "ts") + member(event, "dur");
        ran += member(event, "dur");
        slices++;
    }
    CU_ASSERT_EQUAL(slices, JOBS);
    ASSERT_CLOSE(waited / 1e6, JOBS * metric(&saved, "mean_wait"), 1e-6);
    ASSERT_CLOSE((waited + ran) / 1e6, JOBS * metric(&saved, "mean_response"), 1e-6);
}

TEST_MAIN(TEST(figures_are_not_wanted_without_a_folder), TEST(areas_match_the_metrics),
          TEST(time_sharing_is_drawn_when_it_happens), TEST(queue_and_waits_match_the_jobs),
          TEST(peaks_match_the_jobs), TEST(gantt_holds_the_earliest_jobs_apart),
          TEST(large_figures_keep_their_totals), TEST(trace_has_each_job_in_a_lane_of_its_own))
