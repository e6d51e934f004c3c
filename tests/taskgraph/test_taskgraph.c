#include "tests/support/simulate.h"

#include <gridspan/taskgraph.h>
#include <gridspan/workload.h>

enum {
    TINY_TASKS = 6,
    TINY_MACHINES = 3,
};

static GsSlot *schedule_with(const GsTaskGraph *graph, const char *name, GsProgress progress) {
    g_autoptr(GsRegistry) registry = gs_registry_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(GsItem) item = gs_item_parse(registry, GS_KIND_SCHEDULER, name, &error);
    REQUIRE_OK(error);
    const GsEnvironment environment = {.registry = registry, .progress = progress};
    g_autoptr(GsScheduler) scheduler = gs_scheduler_new(item, &environment, NULL);
    GsSlot *schedule = gs_task_graph_schedule(
        graph, scheduler, ((const GsSchedulerType *)item->type)->traits, &error);
    REQUIRE_OK(error);
    gs_task_graph_check(graph, schedule, &error);
    REQUIRE_OK(error);
    return schedule;
}

static double makespan_with(const GsTaskGraph *graph, const char *name) {
    g_autofree GsSlot *schedule = schedule_with(graph, name, (GsProgress){0});
    return gs_task_graph_makespan(graph, schedule);
}

static GsTaskGraph *draw(GsGraphClass graph_class, uint64_t seed) {
    GsRandom random = gs_random(gs_seed(seed, 0), "test");
    return gs_task_graph_generate(&graph_class, &random, NULL);
}

/* With ties, tasks of no time, machines that are alike or cannot run a task, and any decimals. */
static GsTaskGraph *draw_tiny(GsRandom *random) {
    const double unit = (double[]){1, 0.1, G_PI}[gs_random_below(random, 3)];
    const int tasks = 1 + gs_random_below(random, TINY_TASKS);
    const int longest = gs_random_below(random, 2) ? 4 : 25;
    GsEdges parents = {g_new0(int, tasks + 1), g_new(GsEdge, (size_t)tasks * tasks)};
    for (int task = 0, count = 0; task < tasks; parents.first[++task] = count)
        for (int parent = 0; parent < task; parent++) {
            const double delay = unit * gs_random_below(random, longest);
            if (gs_random_below(random, 3) == 0)
                parents.edges[count++] = (GsEdge){parent, delay, delay};
        }
    GsTaskGraph *graph = gs_task_graph_new(gs_dag_new(tasks, parents),
                                           1 + gs_random_below(random, TINY_MACHINES), NULL);
    const int kinds = 1 + gs_random_below(random, graph->machines);
    for (int task = 0; task < tasks; task++) {
        double *row = gs_task_graph_row(graph, task);
        for (int machine = 0; machine < graph->machines; machine++)
            row[machine] = machine >= kinds ? row[0]
                           : machine > 0 && gs_random_below(random, 6) == 0
                               ? INFINITY
                               : unit * gs_random_below(random, 10);
    }
    return graph;
}

typedef struct {
    int machine[TINY_TASKS]; /* from 1; 0 for none yet */
    double end[TINY_TASKS], free_at[TINY_MACHINES], makespan;
} Partial;

/* Tries every order of the tasks, with every machine for each. */
static void try_all(const GsTaskGraph *graph, const Partial *partial, int left, double *least) {
    if (left == 0)
        *least = MIN(*least, partial->makespan);
    for (int task = 0; task < graph->tasks && partial->makespan < *least; task++)
        for (int machine = 0; machine < graph->machines && !partial->machine[task]; machine++) {
            const double time = gs_task_graph_row(graph, task)[machine];
            double start = time > 0 ? partial->free_at[machine] : 0;
            GS_FOR_EACH_EDGE (parent, graph->dag->parents, task) {
                const int place = partial->machine[parent->task];
                start = fmax(start, place == 0 ? INFINITY
                                               : partial->end[parent->task] +
                                                     (place == machine + 1 ? 0 : parent->delay));
            }
            Partial next = *partial;
            next.machine[task] = machine + 1;
            next.end[task] = start + time;
            next.free_at[machine] = time > 0 ? start + time : next.free_at[machine];
            next.makespan = fmax(next.makespan, start + time);
            try_all(graph, &next, left - 1, least);
        }
}

static bool always(void *data G_GNUC_UNUSED, uint64_t work G_GNUC_UNUSED) {
    return true;
}

static void note_bound(void *bound, double value) {
    *(double *)bound = value;
}

static void bounds_and_proofs_agree_with_trying_everything(void) {
    GsRandom random = gs_random(gs_seed(1, 0), "tiny");
    for (int i = 0; i < 300; i++) {
        g_autoptr(GsTaskGraph) graph = draw_tiny(&random);
        double optimum = INFINITY, proved = NAN;
        try_all(graph, &(Partial){0}, graph->tasks, &optimum);
        CU_ASSERT(gs_task_graph_bound(graph) <= optimum * (1 + 1e-15));
        for (int backwards = 0; backwards < 2; backwards++) {
            GsSlot slots[TINY_TASKS];
            GsGraphSolving solving = {INFINITY, slots, backwards, always, NULL};
            CU_ASSERT(gs_task_graph_solve(graph, &solving));
            CU_ASSERT(gs_task_graph_check(graph, slots, NULL));
            ASSERT_CLOSE(gs_task_graph_makespan(graph, slots), optimum, 1e-13);
        }
        g_autofree GsSlot *found = schedule_with(
            graph, "graph-search", (GsProgress){.data = &proved, .bounded = note_bound});
        ASSERT_CLOSE(gs_task_graph_makespan(graph, found), optimum, 1e-13);
        ASSERT_CLOSE(proved, optimum, GS_GRAPH_TOLERANCE);
        const char *const others[] = {"heft", "cpop", "peft", "mct", "min-min", "olb"};
        CU_ASSERT(makespan_with(graph, others[i % 6]) >= optimum * (1 - 1e-13));
    }
}

static GsTaskGraph *read_text(const char *name, const char *text, const char *machines,
                              GError **error) {
    return gs_task_graph_read(harness_write(name, text), machines, 0, error);
}

static void the_bound_counts_communication(void) {
    /* Of the three parents, one sends its data (4 + 3) while two take turns (8). */
    g_autoptr(GsTaskGraph) join =
        read_text("join.csv", "id,length,parents\na,4,\nb,4,\nc,4,\nd,1,a=9 b=9 c=3\n", "4", NULL);
    ASSERT_CLOSE(gs_task_graph_critical_path(join), 5, 0);
    ASSERT_CLOSE(gs_task_graph_serial_time(join), 13, 0);
    ASSERT_CLOSE(gs_task_graph_bound(join), 9, 0);
    /* Two machines take 6 before d, and 6 after it. */
    g_autoptr(GsTaskGraph) waist = read_text(
        "waist.csv", "id,length,parents\na,4,\nb,4,\nc,4,\nd,2,a b c\ne,4,d\nf,4,d\ng,4,d\n", "2",
        NULL);
    ASSERT_CLOSE(gs_task_graph_bound(waist), 14, 0);
}

/* HEFT as the paper has it, with each machine's tasks in a plain list. */
static double plain_heft(const GsTaskGraph *graph) {
    g_autofree double *times = g_new0(double, graph->tasks), *ends = g_new0(double, graph->tasks);
    for (int i = 0; i < graph->tasks * graph->machines; i++)
        times[i / graph->machines] += graph->times[i] / graph->machines;
    g_autofree double *ranks = gs_dag_upward_ranks(graph->dag, times);
    g_autofree int *order = gs_dag_order(graph->dag, ranks);
    g_autofree GsSlot *slots = g_new0(GsSlot, graph->tasks);
    for (int place = 0; place < graph->tasks; place++) {
        const int task = order[place];
        ends[task] = INFINITY;
        for (int machine = 0; machine < graph->machines; machine++) {
            const double time = gs_task_graph_row(graph, task)[machine];
            double start = 0;
            GS_FOR_EACH_EDGE (parent, graph->dag->parents, task)
                start = fmax(start, ends[parent->task] +
                                        (slots[parent->task].machine != machine) * parent->delay);
            for (int i = 0; i < place; i++)
                if (slots[order[i]].machine == machine && slots[order[i]].start < start + time &&
                    ends[order[i]] > start) {
                    start = ends[order[i]];
                    i = -1;
                }
            if (start + time < ends[task]) {
                ends[task] = start + time;
                slots[task] = (GsSlot){machine, start};
            }
        }
    }
    return gs_task_graph_makespan(graph, slots);
}

static void heft_is_the_textbook_one(void) {
    for (int i = 0; i < 24; i++) {
        g_autoptr(GsTaskGraph) graph =
            draw((GsGraphClass){i % 4, 150, 2 + i % 7, (double[]){0, 1, 8}[i % 3], i % 5 / 2.0}, i);
        ASSERT_CLOSE(makespan_with(graph, "heft"), plain_heft(graph), 0);
    }
}

static void the_papers_examples_give_their_makespans(void) {
    const char *heft = harness_data("workflows/heft-example.csv");
    if (!heft)
        return;
    g_autoptr(GsTaskGraph) first = gs_task_graph_read(heft, NULL, 0, NULL);
    g_autoptr(GsTaskGraph) second =
        gs_task_graph_read(harness_data("workflows/peft-example.csv"), NULL, 0, NULL);
    ASSERT_CLOSE(makespan_with(first, "heft"), 80, 0);
    ASSERT_CLOSE(makespan_with(first, "cpop"), 86, 0);
    ASSERT_CLOSE(makespan_with(second, "peft"), 122, 0);
    ASSERT_CLOSE(makespan_with(second, "heft"), 133, 0);
}

static void the_search_beats_the_lists_on_larger_graphs(void) {
    for (int i = 0; i < 4; i++) {
        g_autoptr(GsTaskGraph) graph = draw((GsGraphClass){i, 100, i % 2 ? 4 : 40, 2, 1}, i);
        const double found = makespan_with(graph, "graph-search:evaluations=3e6");
        CU_ASSERT(found >= gs_task_graph_bound(graph));
        CU_ASSERT(found < fmin(makespan_with(graph, "heft"), makespan_with(graph, "peft")));
        CU_ASSERT(makespan_with(graph, "graph-search:evaluations=1") <=
                  makespan_with(graph, "cpop"));
    }
}

static void families_have_their_shapes(void) {
    /* A matrix of order 5, and a transform of 4 points, as Topcuoglu and others draw them. */
    const int tasks[] = {14, 14, 14, 15}, edges[] = {-1, -1, 19, 22};
    for (GsGraphFamily family = 0; family <= GS_GRAPH_FFT; family++) {
        g_autoptr(GsTaskGraph) small = draw((GsGraphClass){family, 14, 2, 1, 0}, 1);
        CU_ASSERT_EQUAL(small->tasks, tasks[family]);
        CU_ASSERT(edges[family] < 0 || small->dag->parents.first[small->tasks] == edges[family]);
        g_autoptr(GsTaskGraph) graph = draw((GsGraphClass){family, 500, 4, 3, 0.5}, 2);
        const int count = graph->dag->parents.first[graph->tasks];
        double time = 0, delay = 0, widest = 1;
        for (int i = 0; i < graph->tasks * 4; i++) {
            time += graph->times[i] / graph->tasks / 4;
            widest = fmax(widest, (graph->times[i] - 1) / graph->times[i - i % 4]);
        }
        for (int i = 0; i < count; i++)
            delay += graph->dag->children.edges[i].delay / count;
        ASSERT_CLOSE(time, GS_GRAPH_MEAN_TIME, 0.1);
        ASSERT_CLOSE(delay / time, 3, 1e-3);
        CU_ASSERT(widest > 1.5 && widest <= 1.25 / 0.75);
    }
}

static void all_formats_give_the_same_graph(void) {
    g_autoptr(GsTaskGraph) list =
        read_text("a.csv", "id,length,parents\n0,2,\n1,3,0=5\n2,4.5,0=6\n3,1,1=7 2\n", "2", NULL);
    const char *const files[][2] = {
        {"a.stg", "2\n0 2 0\n1 3 1\n 0 5\n2 4.5 1\n 0 6\n3 1 2\n 1 7\n 2 0\n# the end\n"},
        {"a.dot",
         "digraph \"g\" {\n0 [Weight=2];\n1 [Weight=3]\n0 -> 1 [Weight=5]; 2 [size=\"4.5\"]"
         "0->2[label=\"a\\\"]\",weight=6] 3 [weight=1]; 1 -> 3 [weight=7]; 2 -> 3 }"},
        {"dot.txt", "// A comment\nstrict digraph {\n rankdir=LR; graph [size=\"7,7\"] /* a\n b */"
                    "node [weight=2] 0 subgraph s { node [weight=3]; edge [weight=5] 0:e -> 1 }\n"
                    "0 -> {2} [weight=6]; 2 [weight=4.5, label=<<b>x</b>>]; 1 -> 3 [weight=7]\n"
                    "2 -> 3 3 [weight=1]}"},
        {"times.csv", "ID;Time: x;time:y;parents\r\n0;2;2;\r\n1;3;3;0=5\r\n2;4,5;4,5;0=6\r\n"
                      "3;1;1;1=7 2\r\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GError) error = NULL;
        CU_ASSERT(gs_is_task_graph_file(harness_write(files[i][0], files[i][1])));
        g_autoptr(GsTaskGraph) graph =
            read_text(files[i][0], files[i][1], i < 3 ? "2" : NULL, &error);
        REQUIRE_OK(error);
        CU_ASSERT_EQUAL(gs_task_graph_hash(graph), gs_task_graph_hash(list));
    }
    g_autoptr(GsTaskGraph) plain = read_text("b.stg", "1\n0 0 0\n1 7 1 0\n2 0 1 1\n", "2", NULL);
    ASSERT_CLOSE(makespan_with(plain, "heft"), 7, 0);
}

static void bad_files_are_refused_at_their_line(void) {
    const char *const cases[][4] = {
        {"a.dot", "digraph {\na [weight=1]\na -> b\n}", "a.dot:3:", "'b' has no run time"},
        {"a.dot", "digraph {\na [weight=x]\n}", "a.dot:2:", "'x'"},
        {"a.dot", "digraph {\nnode [weight=1]\na -> b -> a }", "a.dot:3:", "cycle"},
        {"a.dot", "digraph {\na [weight=1]\n", "a.dot:2:", "ends before"},
        {"a.dot", "graph { a -- b }", "a.dot:1:", "'digraph'"},
        {"a.stg", "3\n0 0 0\n1 1 1 0\n", "a.stg:3:", "found 2 tasks"},
        {"a.stg", "2\n0 0 0\n1 1 2 0\n", "a.stg:3:", "count of predecessors"},
        {"a.stg", "2\n0 0 0\n1 1 1\n", "a.stg:3:", "and a cost"},
        {"a.csv", "id,time:a,time:a,parents\n", "a.csv:1:", "no other has"},
        {"a.csv", "id,time:a,parents\nx,,\n", "a.csv:2:", "no time on any"},
        {"a.csv", "id,time:a,parents\nx,1,\n", "a.csv:", "remove --machines"},
        {"a.csv", "id,arrival,length,parents\nx,1,1,\n", "a.csv:", "remove the arrivals"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        CU_ASSERT_PTR_NULL(read_text(cases[i][0], cases[i][1], "2", &error));
        ASSERT_ERROR(&error, cases[i][2], cases[i][3]);
    }
}

static void a_grid_without_contention_keeps_the_plan(void) {
    g_autoptr(GsTaskGraph) graph = draw((GsGraphClass){GS_GRAPH_LAYERED, 45, 3, 2, 1}, 3);
    for (int machine = 0; machine < 3; machine++) {
        g_free(graph->machine_names[machine]);
        graph->machine_names[machine] = g_strdup_printf("m-%d", machine + 1);
    }
    g_autoptr(GString) text = g_string_new(NULL);
    gs_task_graph_write(graph, text);
    harness_write("drawn.csv", text->str);
    const char *const schedulers[] = {"heft", "cpop", "peft"};
    for (int i = 0; i < 4; i++) {
        g_autoptr(Outcome) outcome = simulate(
            "<scenario><network bandwidth='1' shared='%s'><complete name='m' count='3'/></network>"
            "<resource name='m' count='3'><machine/></resource>"
            "<user home='m-1'><workflow file='drawn.csv'/></user><broker "
            "scheduler='%s'/></scenario>",
            i < 3 ? "false" : "true", schedulers[i % 3]);
        const double planned = makespan_with(graph, schedulers[i % 3]);
        if (i < 3)
            ASSERT_CLOSE(outcome_metric(outcome, "makespan"), planned, 1e-12);
        else
            CU_ASSERT(outcome_metric(outcome, "makespan") > planned);
    }
}

static void unshared_transfers_keep_their_rate_through_an_outage(void) {
    /* Each sends 40 bytes by time 5, waits until 8, and needs 6 s more for the rest. */
    harness_write("fork.csv", "id,time:a,time:b,parents\n1,1,,\n2,,0.5,1=100\n3,,0.5,1=100\n");
    g_autoptr(Outcome) outcome = simulate(
        "<scenario><network bandwidth='10' shared='false'><node name='a'/><node name='b'/>"
        "<link from='a' to='b'><down from='5' until='8'/></link></network>"
        "<user home='a'><workflow file='fork.csv'/></user>"
        "<resource name='a'><machine/></resource><resource name='b'><machine pes='2'/></resource>"
        "</scenario>");
    ASSERT_RAN(outcome, 2, 14, 14.5);
    ASSERT_RAN(outcome, 3, 14, 14.5);
}

static void columns_of_times_go_by_name(void) {
    harness_write("named.csv", "id,length,time:b,time:a\n1,,2,9\n2,40,,\n3,,inf,3\n");
    g_autoptr(Outcome) outcome =
        simulate("<scenario><resource name='a'><machine mips='1'/></resource>"
                 "<resource name='b'><machine mips='1'/></resource>"
                 "<resource name='c'><machine mips='10'/></resource>"
                 "<user><trace file='named.csv' runtime-scale='2'/></user></scenario>");
    ASSERT_RAN(outcome, 1, 0, 4);
    ASSERT_RAN(outcome, 2, 0, 8);
    ASSERT_RAN(outcome, 3, 0, 6);
    harness_write("zero.csv", "id,length,estimate,time:a\n1,0,,\n2,100,10,100\n");
    g_autoptr(Outcome) zero =
        simulate("<scenario><resource name='a' kill='true'><machine/>"
                 "</resource><user><trace file='zero.csv'/></user></scenario>");
    ASSERT_RAN(zero, 1, 0, 0);
    ASSERT_RAN(zero, 2, 0, 100);
    CU_ASSERT(!outcome_has_note(zero, "outlived"));
    GError *error = NULL;
    try_to_simulate("<scenario><resource name='a'><machine/></resource>"
                    "<user><trace file='named.csv'/></user></scenario>",
                    NULL, NULL, &error);
    ASSERT_ERROR(&error, "'time:b'");
}

static void the_search_plans_around_a_busy_grid(void) {
    double responses[2];
    for (int i = 0; i < 2; i++) {
        g_autoptr(Outcome) outcome =
            simulate("<scenario><network bandwidth='100MB/s' latency='1s' shared='false'>"
                     "<ring name='r' count='4'/></network>"
                     "<resource name='r' count='4'><machine pes='2'/></resource><user home='r-1'>"
                     "<task-graph family='gauss' tasks='44' ccr='3' heterogeneity='1' count='6' "
                     "interarrival='1500'/></user><broker scheduler='%s'/></scenario>",
                     i == 0 ? "heft" : "graph-search:evaluations=2e6");
        ASSERT_CLOSE(outcome_metric(outcome, "completed"), 6 * 44, 0);
        responses[i] = outcome_metric(outcome, "workflow_response");
    }
    CU_ASSERT(responses[1] < responses[0]);
}

TEST_MAIN(TEST(bounds_and_proofs_agree_with_trying_everything),
          TEST(the_bound_counts_communication), TEST(heft_is_the_textbook_one),
          TEST(the_papers_examples_give_their_makespans),
          TEST(the_search_beats_the_lists_on_larger_graphs), TEST(families_have_their_shapes),
          TEST(all_formats_give_the_same_graph), TEST(bad_files_are_refused_at_their_line),
          TEST(a_grid_without_contention_keeps_the_plan),
          TEST(unshared_transfers_keep_their_rate_through_an_outage),
          TEST(columns_of_times_go_by_name), TEST(the_search_plans_around_a_busy_grid))
