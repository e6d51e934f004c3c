/* The matrices or task graphs of a comparison. Only a few are in memory at a time. */
#pragma once

#include "lib/experiment/matrix_bound.h"

#include <gridspan/experiment.h>
#include <gridspan/front.h>
#include <gridspan/lower_front.h>

typedef struct {
    char *name;
    char *path; /* NULL for one that is drawn */
    const char *class_name;
    uint64_t hash;         /* of a file's content; of a drawn graph, its count of machines */
    double best_published; /* NAN for none */

    GMutex lock; /* guards the rest */
    GsEtc *matrix;
    GsTaskGraph *graph; /* in its place */
    bool stays;         /* in memory, while others come and go */
    int users;
    GMutex bound_lock;
    MatrixBound bound; /* NAN until it is needed */
    bool is_tightened;
    double graph_bounds[2];    /* quick and tight; NAN until needed */
    GData *objective_bounds;   /* by name */
    GsLowerFront *lower_front; /* NULL until it is needed */
} Instance;

typedef struct Instances Instances;

/* As its first file shows. */
bool is_of_graphs(const GsComparison *comparison);

/* Reads each file, so that a bad one is refused before any run starts. */
Instances *instances_new(const GsComparison *comparison, uint64_t seed, GError **error);
void instances_free(Instances *instances);

int instances_count(const Instances *instances);
Instance *instances_at(const Instances *instances, int index);

/* The instance's matrix is in memory from a successful call of the one until that of the other. */
bool instances_acquire(Instances *instances, int index, GError **error);
void instances_release(Instances *instances, int index);

/* Of an acquired instance. The instance owns the tight bound's proof. */
GsQuickBound instance_quick_bound(Instance *instance);
MatrixBound instance_tight_bound(Instance *instance, bool wants_proof);

/* Of a graph, with its edges. */
double instance_graph_bound(Instance *instance, bool is_tight);

typedef struct {
    double value;
    bool is_cut_short;
} ObjectiveBound;

/* Likewise worked out once. */
ObjectiveBound instance_objective_bound(Instance *instance, const GsObjective *objective);
const GsLowerFront *instance_lower_front(Instance *instance);
