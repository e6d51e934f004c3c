/* The grid that a selection's jobs met: the resources that could take them when they were placed.
 */
#pragma once

#include "tools/testbed/api/api.h"

typedef struct {
    json_t *
        targets; /* by name, in the order registered: each has pes, mips, price and a set of tags */
    json_t *by_id; /* the same targets */
    json_t
        *choices; /* for each choice and application: the set of its targets' names, and its tag */
    size_t tag_count;
} PastGrid;

PastGrid past_grid_read(const Selection *selection, const Request *request);
void past_grid_clear(PastGrid *grid);

/* The job has the members choice, application and resource. */
bool past_grid_allows(const PastGrid *grid, const json_t *job, const char *target);
double past_grid_mips(const PastGrid *grid, const json_t *job);

/* Just the targets that could take the job have this one. */
const char *past_grid_tag(const PastGrid *grid, const json_t *job);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PastGrid, past_grid_clear)
