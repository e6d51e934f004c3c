/* The market broker's metrics. */
#include <gridspan/metric_info.h>

static const GsMetricInfo market_definitions[] = {
    {"auctions", "auctions", "", GS_BETTER_NEITHER, "Lots sold"},
    {"payments", "payments", "credits", GS_BETTER_NEITHER,
     "What was agreed for the lots that were sold"},
    {"drains", "drains", "", GS_BETTER_NEITHER, "Machines drained"},
    {"false_alarms", "false alarms", "", GS_BETTER_LESS,
     "Drains that ended with the machine looking sound again, and no failure in between"},
    {"checkpoints", "checkpoints", "", GS_BETTER_NEITHER,
     "Jobs that the monitor saved. They do not count as restarts"},
    {"checkpoint_time", "checkpoint time", "PE-s", GS_BETTER_LESS,
     "The work that the monitor's checkpoints added"},
    {"alerts", "alerts", "", GS_BETTER_LESS, "How often a rule began to fire"},
    {"control_decisions", "control decisions", "", GS_BETTER_NEITHER,
     "How often the control agent looked ahead"},
    {"control_signals", "control signals", "", GS_BETTER_LESS,
     "How often the control agent looked ahead and selected nothing"},
    {0},
};

const GsMetricGroup market_metric_group = {"The market broker", false, market_definitions};
