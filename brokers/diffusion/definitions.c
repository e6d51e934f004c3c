/* The diffusion broker's metrics. */
#include <gridspan/metric_info.h>

static const GsMetricInfo diffusion_definitions[] = {
    {"KIND_utilisation", "utilisation of KIND nodes", "", GS_BETTER_MORE,
     "The share of steps in which nodes of that kind consumed. For a kind that has resources "
     "instead, their busy share of PE time"},
    {"mean_age", "mean age", "steps", GS_BETTER_LESS,
     "The mean of the jobs' ages. An age is the steps from a job's source to its consumer, or to "
     "the horizon"},
    {"age_deviation", "deviation of ages", "steps", GS_BETTER_LESS,
     "The standard deviation of the jobs' ages"},
    {"age_skewness", "skewness of ages", "", GS_BETTER_NEITHER, "The skewness of the jobs' ages"},
    {"age_kurtosis", "kurtosis of ages", "", GS_BETTER_NEITHER,
     "The kurtosis of the jobs' ages. A normal distribution has 3"},
    {"max_age", "greatest age", "steps", GS_BETTER_LESS,
     "The most steps that a job took to reach a consumer, or the horizon"},
    {"produced", "jobs produced", "", GS_BETTER_NEITHER,
     "Jobs that set out, each time that they did, and those under way after a warm-up. It is the "
     "sum of consumed, under_way and lost. In all four, and in the ages, each part in which a "
     "large array travels counts as one job"},
    {"consumed", "jobs consumed", "", GS_BETTER_MORE, "Jobs that reached a consumer"},
    {"under_way", "jobs under way", "", GS_BETTER_LESS,
     "Jobs that were still on their walk at the end"},
    {"lost", "walks lost", "", GS_BETTER_LESS,
     "Walks that were cut off. A real job then sets out again"},
    {"blocked", "jobs blocked", "", GS_BETTER_LESS,
     "Unit jobs that were not made, for lack of an open exit with room"},
    {"max_queue", "longest queue", "", GS_BETTER_LESS, "The longest queue on any arc"},
    {0},
};

const GsMetricGroup diffusion_metric_group = {"The diffusion broker", false, diffusion_definitions};
