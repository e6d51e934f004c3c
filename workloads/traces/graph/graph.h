/* Collects tasks that name one another, and puts them into a log with parents first. */
#pragma once

#include "workloads/traces/log/log.h"

typedef struct Graph Graph;

/* Says where an error lies, given the place that came with a task or an edge. */
typedef struct {
    void (*locate)(const void *source, int64_t place, GError **error);
    const void *source;
} Locator;

/* For places that are the lines of a file. */
Locator locator_for_file(const char *path);

Graph *graph_new(Locator locator);
void graph_free(Graph *graph);

/* Copies the job, but for its id and dependencies. */
bool graph_add_task(Graph *graph, const char *name, const GsJobSpec *job, int64_t place,
                    GError **error);

/* The tasks may be added later. Repeats of an edge count once. */
void graph_add_edge(Graph *graph, const char *parent, const char *child, int64_t place);

/* The same with bytes, which add up over repeats. */
void graph_add_transfer(Graph *graph, const char *parent, const char *child, double bytes,
                        int64_t place);

/* Gives the latest task the parents in a list such as "a b=10MB", with the bytes from each. */
bool graph_add_parents(Graph *graph, const char *list, GError **error);

typedef enum {
    FILE_READ,
    FILE_WRITTEN,
    FILE_SCRATCH, /* written, and never sent to the user */
} FileUse;

/* Says that the latest task reads or writes a file. A file that another task writes travels
 * between the two and makes that one a parent. All others are input or output. With NAN for its
 * bytes, it has those that another task gives it. */
void graph_add_file(Graph *graph, const char *name, double bytes, FileUse file_use);

bool graph_finish(Graph *graph, Log *log, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)
