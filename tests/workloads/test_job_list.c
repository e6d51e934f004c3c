#include "tests/workloads/given.h"

static void runs_in_order_of_arrival(void) {
    harness_write("jobs.csv", "id,arrival,length\n7,3,1000\n8,0.5,4000\n9,3,2000\n");
    g_autoptr(Outcome) outcome =
        simulate("<scenario><resource name='r'><machine/></resource>"
                 "<user name='u'><trace file='jobs.csv'/></user></scenario>");
    ASSERT_RAN(outcome, 8, 0.5, 4.5);
    ASSERT_RAN(outcome, 7, 4.5, 5.5);
    ASSERT_RAN(outcome, 9, 5.5, 7.5);
}

static void reads_every_column(void) {
    const Jobs list = collect_file(
        "Tags,budget,MEMORY,priority,output,input,deadline,estimate,pes,length,arrival,id\n"
        "\"gpu,ssd\",9,2GB,-3,20,10,500,1500,2,1000,1min,\"a \"\"b\"\"\"\n"
        ",,,,,,,,,5,61,007\n,,,,,,,,,5,62,12\n",
        "");
    CU_ASSERT_EQUAL_FATAL(list.count, 3);
    const Given *full = &list.jobs[0], *bare = &list.jobs[2];
    ASSERT_JOB(*full, 60, 1000, 2);
    CU_ASSERT(full->spec.estimate == 1500 && full->spec.deadline == 500 &&
              full->spec.priority == -3);
    CU_ASSERT(full->extras.input == 10 && full->extras.output == 20);
    CU_ASSERT(full->extras.memory == 2e9 && full->extras.budget == 9);
    CU_ASSERT_STRING_EQUAL(full->extras.tags, "gpu ssd");
    CU_ASSERT_STRING_EQUAL(full->extras.name, "a \"b\"");
    CU_ASSERT_STRING_EQUAL(list.jobs[1].extras.name, "007");
    ASSERT_JOB(*bare, 62, 5, 1);
    CU_ASSERT(bare->spec.id == 12 && !bare->spec.extras);
    CU_ASSERT(isnan(bare->spec.estimate) && bare->spec.deadline == INFINITY);
}

static void text_after_a_closing_quote_swallows_no_row(void) {
    const Jobs list = collect_file("arrival,length,id\n0,5,\"big\" job\n1,6,\"next\"\n", "");
    CU_ASSERT_EQUAL_FATAL(list.count, 2);
    CU_ASSERT_STRING_EQUAL(list.jobs[0].extras.name, "\"big\" job");
    CU_ASSERT_STRING_EQUAL(list.jobs[1].extras.name, "next");
}

static void reads_files_as_people_save_them(void) {
    static const char *const files[] = {
        "\xEF\xBB\xBFid,arrival,length\r\n1,0.5,1250.125\r\n2,3,7",
        "Jobs of May;;\n;;\nID;Arrival;Length\n1;0,5;1250,125\n;;\n2;3;7\n",
        "# made by hand\nid\tarrival\tlength\t\n1\t0.5\t1250.125\t\n\n# second\n2\t3\t7\t\n",
        "\"id\",\"arrival\",\"length\"\n\"1\",\"0,5\",\"1250,125\"\n\"2\",\"3\",\"7\"\n",
        " id , arrival , length , remark\r 1 , .5 , 1.250125e3 , \"two\rlines\"\r2,3,7\r",
        ",arrival,length\n0,0.5,1250.125\n1,3,7\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const Jobs list = collect_file(files[i], "");
        CU_ASSERT_EQUAL_FATAL(list.count, 2);
        ASSERT_JOB(list.jobs[0], 0.5, 1250.125, 1);
        ASSERT_JOB(list.jobs[1], 3, 7, 1);
    }
}

static void does_not_guess_at_thousands(void) {
    ASSERT_FILE_REFUSED("arrival;length\n0;5\n1;1,500\n", "input:3:", "1,500", "decimal=\"comma\"");
    ASSERT_FILE_REFUSED("arrival;length\n1;1.500\n", "input:2:", "decimal=\"point\"");
    ASSERT_FILE_REFUSED("arrival;length\n0,5;1.500\n", "input:2:", "length", "thousands");
    ASSERT_FILE_REFUSED("arrival,length\n0,\"1,500.5\"\n", "input:2:", "thousands");
    ASSERT_JOB(collect_file("arrival;length\n1;1,500\n", "decimal='comma'").jobs[0], 1, 1.5, 1);
    ASSERT_JOB(collect_file("arrival;length\n1;1,500\n2;0,25\n", "").jobs[0], 1, 1.5, 1);
    ASSERT_JOB(collect_file("arrival,length\n1,1.500\n", "").jobs[0], 1, 1.5, 1);
}

static void unknown_columns_hide_nothing(void) {
    ASSERT_FILE_REFUSED("id,arrival,length,dedline\n", "input:1:", "did you mean 'deadline'");
    ASSERT_FILE_REFUSED("id,arival,lenght\n1,2,3\n", "input:1:", "arrival");
    CU_ASSERT_EQUAL(collect_file("arrival,length,owner\n1,2,me\n", "").count, 1);
    CU_ASSERT(noted("the column 'owner' is not used"));
    CU_ASSERT_EQUAL(collect_file("arrival,length,task\n1,2,x\n", "ignore='task'").count, 1);
    CU_ASSERT_FALSE(noted("task"));
    const Jobs list =
        collect_file("arrival,length,pes,memory (MB)\n1,2,3,4\n", "ignore='PES, memory (MB)'");
    ASSERT_JOB(list.jobs[0], 1, 2, 1);
}

static void a_list_without_arrivals_is_a_batch(void) {
    static const char *const files[] = {"length\n5\n7\n", "id;Length;pes\na;5;1\nb;7;1\n",
                                        "id,length,parents,kind\na,5,,x\nb,7,a,y\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const Jobs list = collect_file(files[i], "");
        CU_ASSERT_EQUAL_FATAL(list.count, 2);
        ASSERT_JOB(list.jobs[1], 0, 7, 1);
    }
    ASSERT_FILE_REFUSED("submit,length\n3,5\n", "input:1:", "'arrival'", "ignore=\"submit\"");
    ASSERT_FILE_REFUSED("id,length,parents,release\na,5,,3\n", "input:2:", "'release'");
    ASSERT_JOB(collect_file("submit,length\n3,5\n", "ignore='submit'").jobs[0], 0, 5, 1);
}

static void many_notes_of_a_kind_become_one(void) {
    g_autoptr(GString) text = g_string_new("arrival,length");
    for (int i = 0; i < 300; i++)
        g_string_append_printf(text, ",c%d", i);
    collect_file(g_string_append(text, "\n1,2\n")->str, "");
    CU_ASSERT(noted("the columns 'c0', 'c1',") && noted("'c9' and 290 more are not used"));

    g_autoptr(GsMetrics) metrics = gs_metrics_new();
    for (int i = 0; i < 300; i++) {
        gs_metrics_note(metrics, "Site %d is idle.", i);
        gs_metrics_note(metrics, "The same.");
        gs_metrics_note_on_topic(metrics, "few", "Case %d.", i % 2);
    }
    CU_ASSERT_STRING_EQUAL(gs_metrics_nth_note(metrics, 0),
                           "300 notes of one kind, of which these are the first. Site 0 is idle. "
                           "Site 1 is idle. Site 2 is idle.");
    CU_ASSERT_STRING_EQUAL(gs_metrics_nth_note(metrics, 3), "Case 1.");
    CU_ASSERT_PTR_NULL(gs_metrics_nth_note(metrics, 4));
}

static void short_rows_are_not_padded(void) {
    ASSERT_FILE_REFUSED("arrival,length,pes\n1,2,4\n3,4", "input:3:", "2 of 3 cells", "no pes");
    CU_ASSERT_EQUAL(collect_file("id,length,parents\na,1\nb,1,a\n", "").count, 2);
    CU_ASSERT(noted("taken as empty: 1"));
    collect_file("id,arrival,length,user\n1,0,1000,5\n2,1000,7\n", "");
    CU_ASSERT(noted("taken as empty: 1"));
}

static void refuses_bad_rows(void) {
    ASSERT_FILE_REFUSED("", "input:1:", "id,arrival,length");
    ASSERT_FILE_REFUSED("id,arrival\n", "input:1:", "'length'");
    ASSERT_FILE_REFUSED("arrival,length,Length\n", "input:1:", "two columns");
    ASSERT_FILE_REFUSED("arrival,length\n1,2\n\n3\n", "input:4:", "no length");
    ASSERT_FILE_REFUSED("arrival,length\n1,2,5\n", "input:2:", "3 cells");
    ASSERT_FILE_REFUSED("arrival,length\n-1,2\n", "input:2:", "arrival");
    ASSERT_FILE_REFUSED("arrival,length\n1,nan\n", "input:2:", "length");
    ASSERT_FILE_REFUSED("arrival,length,pes\n1,2,0\n", "input:2:", "pes");
    ASSERT_FILE_REFUSED("arrival,length,pes\n1,2.5,1.5\n", "input:2:", "pes");
    ASSERT_FILE_REFUSED("arrival,length,id\n1,2,\"a\n3,4,b\n", "input:2:", "never closed");
    ASSERT_FILE_REFUSED("arrival,length,id\n1,2,\"a\n3,4,\"b\"\n", "input:2:", "never closed");
    ASSERT_FILE_REFUSED("id,arrival,length\n1,0,2\n2,1,3\nTotal,1,5\n", "input:4:", "totals");
    ASSERT_FILE_REFUSED("id,length,time:a,time:b\n1,200,,\n2,,3,4\n3,,inf,5\nTotal,200,3,9\n",
                        "input:5:", "totals");
    ASSERT_REFUSED("<trace file='absent.csv'/>", "absent.csv", "cannot open");
    harness_write("input", "arrival,length\n1,2\n");
    ASSERT_REFUSED("<trace file='input' mips='5'/>", "test.xml:1:", "lengths are MI");
}

/* Long names make the list fill several blocks, so that it goes through the temporary file. */
static void check_long_list(int spread, int step) {
    enum {
        COUNT = 40000
    };
    g_autoptr(GString) text = g_string_new("id,arrival,length\n");
    GsRandom random = gs_random(gs_seed(1, 0), "arrivals");
    for (int i = 0; i < COUNT; i++)
        g_string_append_printf(text, "j%0*d,%d,%d\n", i == 777 ? 200000 : 100 + i % 50, i,
                               i * step + gs_random_below(&random, spread), i);
    const Jobs list = collect_file(text->str, "");
    CU_ASSERT_EQUAL_FATAL(list.count, COUNT);
    int faults = 0;
    for (int i = 1; i < COUNT; i++) {
        const GsJobSpec *before = &list.jobs[i - 1].spec, *job = &list.jobs[i].spec;
        faults += before->arrival > job->arrival ||
                  (before->arrival == job->arrival && before->length >= job->length) ||
                  g_ascii_strtod(list.jobs[i].extras.name + 1, NULL) != job->length;
    }
    CU_ASSERT_EQUAL(faults, 0);
}

static void long_lists_come_sorted_with_ties_in_file_order(void) {
    check_long_list(1, 1);
    check_long_list(50, 1);
    check_long_list(300, 0);
}

TEST_MAIN(TEST(runs_in_order_of_arrival), TEST(reads_every_column),
          TEST(text_after_a_closing_quote_swallows_no_row), TEST(reads_files_as_people_save_them),
          TEST(does_not_guess_at_thousands), TEST(unknown_columns_hide_nothing),
          TEST(refuses_bad_rows), TEST(a_list_without_arrivals_is_a_batch),
          TEST(many_notes_of_a_kind_become_one), TEST(short_rows_are_not_padded),
          TEST(long_lists_come_sorted_with_ties_in_file_order))
