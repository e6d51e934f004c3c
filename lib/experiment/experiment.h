/* The inside of an experiment. Its design says what a run is; the rest is the same for all. */
#pragma once

#include <gridspan/experiment.h>
#include <stdatomic.h>

typedef struct {
    /* Fills in the run, whose number and place are set, and its files if there is a draft. */
    bool (*make_run)(GsExperiment *experiment, GsRun *run, const char *draft, GError **error);
    void (*free)(void *state);
    /* Optional: whether the folder's runs had the inputs that new ones would have. */
    bool (*may_resume)(const GsExperiment *experiment, GError **error);
} Design;

struct GsExperiment {
    const Design *design;
    void *state; /* the design's */
    GsExperimentOptions options;
    GsResults *results;
    int searches;         /* how many contenders could use spare threads */
    bool is_time_limited; /* and so its runs must not compete for cores */
    bool knows_metric;    /* to be one of the columns that only some comparisons have */
    int search_threads;
    int folder_lock;
    atomic_bool stopped;

    GMutex lock; /* guards the rest, and the list of runs */
    GsExperimentProgress progress;
    GArray *waiting; /* the numbers of this round's runs */
    guint next;      /* the first of them that nobody has claimed */
    GError *failure;
    int failed_run;
    bool is_abandoned;
};

/* Takes over the state. The design goes on to fill in the results' name and identity. */
GsExperiment *experiment_new(const Design *design, void *state, const GsExperimentOptions *options);
bool experiment_set_size(GsExperiment *experiment, size_t points, size_t contenders,
                         GError **error);

/* Adds one more thing that decides the outcome of the runs. */
void experiment_identify(GsExperiment *experiment, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets the run's seed, from the options or else the given one, and gives its environment. */
GsEnvironment experiment_environment(const GsExperiment *experiment, GsRun *run, uint64_t seed);

/* A wall clock, in seconds. */
double experiment_clock(void);

/* The number of a run that nobody has made; 0 if the round has no more. */
int experiment_claim(GsExperiment *experiment);

/* Makes a run, and saves it if there is a folder. */
GsRun *experiment_make_run(GsExperiment *experiment, int number, GError **error);

/* Takes over a claimed run, or else the error that it ended with. */
void experiment_deliver(GsExperiment *experiment, int number, GsRun *run, GError *error);

/* --- precision.c --- */

/* The widest interval of the first replications, relative to its mean. Infinite if a mean is of one
 * figure, and NAN for an unknown metric. */
double precision_reached(const GsExperiment *experiment, int replications, GError **error);

/* How many replications there should be after the next round. */
int precision_next_count(const GsExperimentOptions *options, int replications, double reached);

/* --- ranks.c. Rank 0 greets the others, serves any number of rounds, and dismisses them. --- */

bool ranks_greet(const GsExperiment *experiment, GError **error);
void ranks_serve_round(GsExperiment *experiment);
void ranks_dismiss(const GsRanks *ranks);

/* All that another rank does. */
void ranks_obey(GsExperiment *experiment);
