/* The metrics of a schedule for a matrix or a task graph. Times are in the input's own unit. */
#include <gridspan/metric_info.h>

static const GsMetricInfo matrix_definitions[] = {
    {"makespan", "makespan", "", GS_BETTER_LESS,
     "The largest machine load; on a task graph, the last end of a task"},
    {"flowtime", "flowtime", "", GS_BETTER_LESS,
     "The sum of completion times; on a matrix, with each machine's tasks shortest first"},
    {"utilisation", "utilisation", "", GS_BETTER_MORE, "The machines' mean load over the makespan"},
    {"imbalance", "degree of imbalance", "", GS_BETTER_LESS,
     "The machines' latest finishing time less their earliest, over the mean. An unused machine "
     "finishes at 0"},
    {"lower_bound", "lower bound", "", GS_BETTER_NEITHER,
     "No schedule has a smaller makespan. It is the best bound of any run on the instance"},
    {"gap_percent", "gap to the bound", "%", GS_BETTER_LESS,
     "The makespan less the lower bound, over the lower bound"},
    {"optimal", "share proved optimal", "", GS_BETTER_MORE,
     "1 if this schedule is proved optimal, and otherwise 0"},
    {"lp_bound", "LP bound", "", GS_BETTER_NEITHER,
     "The bound of the linear program in which tasks may be split, which the literature's gaps "
     "use. It is right to about five digits. It ignores a graph's edges"},
    {"proved_bound", "proved bound", "", GS_BETTER_NEITHER,
     "The bound that this run's scheduler proved itself, as exact and graph-search do"},
    {"best_published", "best published makespan", "", GS_BETTER_NEITHER,
     "The best makespan in the literature, if the matrix is a public instance"},
    {"slr", "schedule length ratio", "", GS_BETTER_LESS,
     "Of a task graph: the makespan over the longest path, on which each task takes its least time "
     "and edges take none"},
    {"speedup", "speedup", "", GS_BETTER_MORE,
     "Of a task graph: the least time in which one machine runs all tasks, over the makespan. "
     "Empty if no machine can"},
    {"flowtime_bound", "least flowtime", "", GS_BETTER_NEITHER,
     "With --metric flowtime or --front: the least flowtime of any schedule"},
    {"bound_cut_short", "bound cut short", "", GS_BETTER_NEITHER,
     "1 where a matrix is too large for its least flowtime or energy, and has a weaker bound"},
    {"flowtime_gap_percent", "gap to the least flowtime", "%", GS_BETTER_LESS,
     "The flowtime less its bound, over that bound"},
    {"energy", "energy", "J", GS_BETTER_LESS,
     "With --busy-power: what all machines draw up to the makespan, if times are seconds"},
    {"energy_bound", "least energy", "J", GS_BETTER_NEITHER,
     "With --metric energy or a front of energy: the linear program's least energy, with a "
     "makespan of at least the quick bound"},
    {"energy_gap_percent", "gap to the least energy", "%", GS_BETTER_LESS,
     "The energy less its bound, over that bound"},
    {"hypervolume", "hypervolume", "", GS_BETTER_MORE,
     "With --front: the area that the front dominates, from 0 to 1, once each figure is replaced "
     "by its lower bound over itself"},
    {"front_points", "points on the front", "", GS_BETTER_NEITHER,
     "With --front: the number of schedules on the front"},
    {"front_makespan", "least makespan on the front", "", GS_BETTER_LESS,
     "With --front: the least makespan of the front's schedules"},
    {"front_flowtime", "least flowtime on the front", "", GS_BETTER_LESS,
     "With --front: the least flowtime of the front's schedules"},
    {"front_energy", "least energy on the front", "J", GS_BETTER_LESS,
     "With --front: the least energy of the front's schedules"},
    {"front_gap_percent", "gap to the lower front", "%", GS_BETTER_LESS,
     "With --front makespan,energy: each point of the lower front has a schedule on the run's "
     "front that is at most this much worse in both"},
    {"work", "evaluations", "", GS_BETTER_LESS,
     "Evaluations that a search spent. Given as evaluations=, it replays most runs that a time "
     "limit "
     "ended; see the manual's page on searches"},
    {"seconds", "wall time", "s", GS_BETTER_LESS,
     "What the scheduler took, without reading the file or computing the bound"},
    {0},
};

const GsMetricGroup matrix_metric_group = {"Matrices and task graphs, in compare", true,
                                           matrix_definitions};
