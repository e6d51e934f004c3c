/* The gridway broker's metrics. */
#include <gridspan/metric_info.h>

static const GsMetricInfo gridway_definitions[] = {
    {"host_bans", "host bans", "", GS_BETTER_LESS, "How often a host was banned for a user"},
    {0},
};

const GsMetricGroup gridway_metric_group = {"The gridway broker", false, gridway_definitions};
