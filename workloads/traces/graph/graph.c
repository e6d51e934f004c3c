#include "workloads/traces/graph/task.h"

enum {
    BLOCK_SIZE = 64 << 10,
};

static void locate_in_file(const void *path, int64_t line, GError **error) {
    gs_locate_error(error, path, line);
}

Locator locator_for_file(const char *path) {
    return (Locator){locate_in_file, path};
}

Graph *graph_new(Locator locator) {
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){.locator = locator,
                     .texts = g_string_chunk_new(4096),
                     .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                     .mentioned = g_ptr_array_new(),
                     .tasks = g_ptr_array_new(),
                     .uses = g_array_new(FALSE, FALSE, sizeof(Use)),
                     .blocks = g_ptr_array_new_with_free_func(g_free)};
    return graph;
}

void graph_free(Graph *graph) {
    g_string_chunk_free(graph->texts);
    g_hash_table_unref(graph->by_name);
    g_ptr_array_unref(graph->mentioned);
    g_ptr_array_unref(graph->tasks);
    g_array_unref(graph->uses);
    g_ptr_array_unref(graph->blocks);
    g_free(graph);
}

/* Millions of small allocations would leave the heap in pieces for the simulation that follows. */
static void *allocate(Graph *graph, size_t size) {
    if (graph->room < size)
        g_ptr_array_add(graph->blocks, g_malloc(graph->room = BLOCK_SIZE));
    graph->room -= size;
    return (char *)graph->blocks->pdata[graph->blocks->len - 1] + graph->room;
}

static Task *mention(Graph *graph, const char *name, int64_t place) {
    const char *point = id_from_text(name) < 0 ? NULL : strchr(name, '.');
    g_autofree char *whole = point ? g_strndup(name, point - name) : NULL;
    name = whole ? whole : name;
    Task *task = g_hash_table_lookup(graph->by_name, name);
    if (task)
        return task;
    task = allocate(graph, sizeof(Task));
    *task = (Task){.name = g_string_chunk_insert(graph->texts, name), .place = place};
    g_hash_table_insert(graph->by_name, (char *)task->name, task);
    g_ptr_array_add(graph->mentioned, task);
    return task;
}

static Task *latest(const Graph *graph) {
    return graph->tasks->pdata[graph->tasks->len - 1];
}

bool graph_add_task(Graph *graph, const char *name, const GsJobSpec *job, int64_t place,
                    GError **error) {
    Task *task = mention(graph, name, place);
    if (task->stage == DEFINED || !*name) {
        if (*name)
            gs_input_error(error, "two tasks have the id '%.80s'; give each its own", name);
        else
            gs_input_error(error, "the task has no id; with dependencies, each needs one");
        return blame(graph, place, error);
    }
    task->stage = DEFINED;
    task->place = place;
    task->job = *job;
    if (job->extras)
        task->extras = *job->extras;
    if (task->extras.tags)
        task->extras.tags = g_string_chunk_insert_const(graph->texts, task->extras.tags);
    g_ptr_array_add(graph->tasks, task);
    return true;
}

void link_tasks(Graph *graph, Task *parent, Task *child, double bytes) {
    Edge *edge = allocate(graph, sizeof(Edge));
    *edge = (Edge){parent, bytes, NULL};
    *(child->last_edge ? &child->last_edge->next : &child->first_edge) = edge;
    child->last_edge = edge;
}

void graph_add_transfer(Graph *graph, const char *parent, const char *child, double bytes,
                        int64_t place) {
    Task *first = mention(graph, parent, place);
    link_tasks(graph, first, mention(graph, child, place), bytes);
}

void graph_add_edge(Graph *graph, const char *parent, const char *child, int64_t place) {
    graph_add_transfer(graph, parent, child, 0, place);
}

bool graph_add_parents(Graph *graph, const char *list, GError **error) {
    Task *child = latest(graph);
    g_auto(GStrv) words = g_strsplit_set(list, " \t\n,;|", -1);
    for (char **word = words; *word; word++) {
        double bytes = 0;
        char *sign = strchr(*word, '=');
        if (sign) {
            *sign = '\0';
            if (!gs_quantity_parse(sign + 1, &(GsRange){.unit = GS_UNIT_BYTES}, &bytes, error)) {
                g_prefix_error(error, "the bytes from the parent '%.80s': ", *word);
                return blame(graph, child->place, error);
            }
        }
        if (**word || sign)
            link_tasks(graph, mention(graph, *word, child->place), child, bytes);
    }
    return true;
}

void graph_add_file(Graph *graph, const char *name, double bytes, FileUse file_use) {
    const Use use = {latest(graph), g_string_chunk_insert_const(graph->texts, name), bytes,
                     .written = file_use != FILE_READ, .is_scratch = file_use == FILE_SCRATCH};
    graph->lacks_sizes |= isnan(bytes);
    g_array_append_val(graph->uses, use);
}
