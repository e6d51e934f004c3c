/* The resources that could take a selection's jobs, as they were when those were placed. */
#pragma once

#include "tools/testbed/api/api.h"

typedef struct {
    json_t *targets; /* by name, in the order registered: pes, mips, price and a set of tags */
    json_t *by_id;   /* the same targets */
    json_t *choices; /* by choice and application: the set of its targets' names, and its tag */
    size_t tag_count;
} PastGrid;

PastGrid past_grid_read(const Selection *selection, const Request *request);
void past_grid_clear(PastGrid *grid);

/* The set of names of the targets that could take the job. Here and below, a job has the members
 * choice, application and resource. */
const json_t *past_grid_usable(const PastGrid *grid, const json_t *job);
double past_grid_mips(const PastGrid *grid, const json_t *job);

/* Just the targets that could take the job have this one. */
const char *past_grid_tag(const PastGrid *grid, const json_t *job);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PastGrid, past_grid_clear)
