/* The elements and attributes of a scenario. */
#include "lib/scenario/applications.h"
#include "lib/scenario/network.h"
#include "lib/scenario/outages.h"
#include "lib/scenario/power.h"
#include "lib/scenario/tariffs.h"

#include <gridspan/machine.h>
#include <gridspan/scenario.h>

enum {
    MAX_COPIES = 2000000,
};

static const GsParam machine_params[] = {
    {"count", GS_PARAM_NUMBER, "1", "Number of such machines",
     .range = {GS_UNIT_COUNT, 1, GS_MAX_PES}},
    {"pes", GS_PARAM_NUMBER, "1", "PEs in each", .range = {GS_UNIT_COUNT, 1, GS_MAX_PES}},
    {"mips", GS_PARAM_NUMBER, "1000", "The rating of each PE",
     .range = {GS_UNIT_MIPS, .positive = true}},
    {"kind", GS_PARAM_TEXT, .help = "A word such as gpu, which users may prefer"},
    {"memory", GS_PARAM_NUMBER, NULL,
     "Memory in each, which its jobs use up; unlimited if not given",
     .range = {GS_UNIT_BYTES, .positive = true}},
    {"gpus", GS_PARAM_NUMBER, "0", "GPUs in each", .range = {GS_UNIT_COUNT, 0, GS_MAX_GPUS}},
    {"gpu-model", GS_PARAM_TEXT, .help = "A word such as A100, which jobs may ask for"},
    {"partitions", GS_PARAM_TEXT,
     .help = "Those that it is in, separated by spaces; all if not given"},
    {"file", GS_PARAM_TEXT,
     .help = "A CSV list of machines; the attributes stand in for what it leaves out"},
    {"ignore", GS_PARAM_TEXT, .help = "Columns of that file to leave out, separated by commas"},
    {"pes-per-cpu", GS_PARAM_NUMBER, "1", "With a file that has cpu_milli: how many PEs make a CPU",
     .range = {GS_UNIT_COUNT, 1, 1000}},
    {0},
};

static const GsParam partition_params[] = {
    {"name", GS_PARAM_TEXT, .help = "The word by which jobs and machines name it",
     .required = true},
    {"max-time", GS_PARAM_NUMBER, NULL, "The longest estimate that it takes",
     .range = {GS_UNIT_SECONDS, .positive = true}},
    {"max-pes", GS_PARAM_NUMBER, NULL, "The widest job that it takes",
     .range = {GS_UNIT_COUNT, 1, GS_MAX_PES}},
    {0},
};

static const GsParam load_params[] = {
    {"share", GS_PARAM_NUMBER, NULL, "The share of each PE that others take",
     .range = {.max = 0.999}, .required = true},
    {"days", GS_PARAM_TEXT, "mon-sun",
     .help = "The days on which it begins, such as mon-fri or sat, sun"},
    {"from", GS_PARAM_NUMBER, "0", "The local hour at which it begins", .range = {.max = 24}},
    {"until", GS_PARAM_NUMBER, "24", "The local hour at which it ends, on the next day if need be",
     .range = {.max = 24}},
    {0},
};

static const GsParam reservation_params[] = {
    {"start", GS_PARAM_NUMBER, NULL, "When it begins", .range = {GS_UNIT_SECONDS},
     .required = true},
    {"duration", GS_PARAM_NUMBER, NULL, "How long it lasts",
     .range = {GS_UNIT_SECONDS, .positive = true}, .required = true},
    {"pes", GS_PARAM_NUMBER, NULL,
     "How many PEs it holds; if not given, all of its nodes or of the resource",
     .range = {GS_UNIT_COUNT, 1, GS_MAX_PES}},
    {"nodes", GS_PARAM_NUMBER, NULL,
     "Machines among which its PEs are split evenly; any if not given",
     .range = {GS_UNIT_COUNT, 1, GS_MAX_PES}},
    {"memory", GS_PARAM_NUMBER, NULL, "Bytes that it holds for each PE",
     .range = {GS_UNIT_BYTES, .positive = true}},
    {"gpus", GS_PARAM_NUMBER, NULL, "GPUs that it holds on each of its machines, or a share of one",
     .range = {.max = GS_MAX_GPUS, .positive = true}},
    {"gpu-models", GS_PARAM_TEXT, .help = "The GPU models that will do, separated by spaces"},
    {"partition", GS_PARAM_TEXT, .help = "The partition that its machines are in"},
    {"user", GS_PARAM_TEXT, .help = "The user whose jobs may run in it; nobody's if not given"},
    {0},
};

static const GsParam share_params[] = {
    {"user", GS_PARAM_TEXT, .help = "A user, as the log or the scenario names them"},
    {"group", GS_PARAM_TEXT, .help = "A group, in place of a user"},
    {"weight", GS_PARAM_NUMBER, NULL, "Against the others of the group, or the other groups",
     .range = {.min = 1e-9, .max = 1e12}, .required = true},
    {0},
};

static const GsElement machine_children[] = {
    {"down", "A time out of service", .params = down_params},
    {"failures", "Random failures and repairs, sudden or gradual",
     .params = machine_failures_params},
    {"power", "What each machine draws, in its first speed state", power_params, power_children,
     .single = true},
    {0},
};

static const GsElement resource_children[] = {
    {"machine", "Like machines, each of which fails on its own", machine_params,
     .children = machine_children},
    {"partition",
     "Machines that some jobs are kept to; a job that names none gets the first that takes it",
     .params = partition_params},
    {"load", "Background load; where two overlap, the later one holds", .params = load_params},
    {"reservation", "PEs, memory and GPUs that are blocked, or kept for one user, for a time",
     .params = reservation_params},
    {"share", "A share other than 1, for the order fair-share", .params = share_params},
    TARIFF_ELEMENTS,
    OUTAGE_ELEMENTS,
    {"away", "Holds the times for which it leaves gracefully", .children = outage_children,
     .single = true},
    {0},
};

static const GsParam resource_params[] = {
    {"name", GS_PARAM_TEXT, .help = "Its name in results; copies get -1, -2 and so on"},
    {"count", GS_PARAM_NUMBER, "1", "Number of such resources",
     .range = {GS_UNIT_COUNT, 1, MAX_COPIES}},
    {"platform", GS_PARAM_TEXT, .help = "A SimGrid or Batsim file, whose hosts are its machines"},
    {"per", GS_PARAM_CHOICE, NULL,
     "With platform: what makes one resource; if not given, a cluster, or all of Batsim's platform",
     .choices = "host|cluster|platform"},
    {"policy", GS_PARAM_POLICY, "space-shared", .help = "How it runs its queue"},
    {"placement", GS_PARAM_PLACEMENT,
     .help = "Chooses the machines of each job; first-fit if not given"},
    {"price", GS_PARAM_NUMBER, "0", .help = "Cost of one PE for one second"},
    {"memory", GS_PARAM_NUMBER, NULL, "Memory for each PE; unlimited if not given",
     .range = {GS_UNIT_BYTES, .positive = true}},
    {"tags", GS_PARAM_TEXT, .help = "What it offers, as words separated by spaces"},
    {"hardware", GS_PARAM_TEXT, .help = "The <hardware> that it is built of"},
    {"node", GS_PARAM_TEXT, .help = "Its node on the network; by default the one of its own name"},
    {"bandwidth", GS_PARAM_NUMBER, NULL,
     "Of the link to its files, each way, which users at home there bypass; unlimited if not given",
     .range = {GS_UNIT_BYTES_PER_SECOND, .positive = true}},
    {"time-zone", GS_PARAM_NUMBER, "0", "Hours ahead of the simulation's clock",
     .range = {.min = -12, .max = 14}},
    {"join", GS_PARAM_NUMBER, "0", "When it joins the grid", .range = {GS_UNIT_SECONDS}},
    {"leave", GS_PARAM_NUMBER, NULL,
     "When it leaves for good, after which its running jobs still finish",
     .range = {GS_UNIT_SECONDS}},
    {"sensor-noise", GS_PARAM_NUMBER, G_STRINGIFY(GS_DEFAULT_SENSOR_NOISE),
     "The standard deviation of readings of health and progress", .range = {.max = 1}},
    {"kill", GS_PARAM_FLAG, "false", .help = "A job fails once it has used up its estimate"},
    {"sleep-after", GS_PARAM_TEXT, "never",
     .help = "A machine that is idle for so long switches off, until a job needs it"},
    {"power-cap", GS_PARAM_TEXT, "none",
     .help = "A job waits while it could take the machines above so many watts"},
    {0},
};

static const GsParam user_params[] = {
    {"name", GS_PARAM_TEXT, .help = "Its name in results; copies get -1, -2 and so on"},
    {"count", GS_PARAM_NUMBER, "1", "Number of such users, each with draws of their own",
     .range = {GS_UNIT_COUNT, 1, MAX_COPIES}},
    {"home", GS_PARAM_TEXT,
     .help = "The user's own resource; copies of a user take its copies in turn"},
    {"node", GS_PARAM_TEXT,
     .help =
         "Where the user is on the network; by default at home, or on the node of the same name"},
    {"scheduler", GS_PARAM_SCHEDULER,
     .help = "Schedules this user's jobs, in place of the central broker's"},
    {"time-zone", GS_PARAM_NUMBER, "0", "Hours ahead of the simulation's clock",
     .range = {.min = -12, .max = 14}},
    {"deadline", GS_PARAM_NUMBER, NULL, "The time by which all of the user's jobs are due",
     .range = {GS_UNIT_SECONDS, .positive = true}},
    {"budget", GS_PARAM_NUMBER, NULL, "What all of the user's jobs may cost together",
     .range = {.positive = true}},
    {"application", GS_PARAM_TEXT, .help = "The <application> that the user's jobs are runs of"},
    {"local", GS_PARAM_FLAG, "false", .help = "The jobs queue at home, and bypass the broker"},
    {"prefers", GS_PARAM_TEXT, .help = "The kind of machine on which the jobs run at full speed"},
    {"penalty", GS_PARAM_NUMBER, "1.5", "With prefers: how many times as long they take on others",
     .range = {.min = 1, .max = 1e6}},
    {"tries", GS_PARAM_NUMBER, "100", "How often failures may interrupt a job before it fails",
     .range = {GS_UNIT_COUNT, 1, 1e9}},
    {"checkpoint", GS_PARAM_NUMBER, NULL,
     "Run time between checkpoints, at full speed; with none, an interrupted job starts over",
     .range = {GS_UNIT_SECONDS, .positive = true}},
    {0},
};

static const GsParam broker_params[] = {
    {"type", GS_PARAM_TEXT, "central",
     .help = "The type of broker, which brings attributes of its own"},
    {"name", GS_PARAM_TEXT, .help = "Its name in results; by default its type"},
    {0},
};

static const GsParam param_params[] = {
    {"name", GS_PARAM_TEXT, .help = "Any attribute may use it as ${name}", .required = true},
    {"value", GS_PARAM_TEXT, .help = "Its value, or several separated by commas for a sweep",
     .required = true},
    {0},
};

static const GsElement scenario_children[] = {
    {"param", "A named value that --set can replace", .params = param_params},
    {"network", "The graph that messages and files cross", network_params, network_children,
     .single = true},
    TARIFF_ELEMENTS,
    {"hardware", "How fast the PEs of a resource communicate", .params = hardware_params},
    {"application", "A program's run time for each PE count", application_params,
     .children = application_children},
    {"resource", "Machines under one queue and one policy", resource_params,
     .children = resource_children},
    {"user", "Submits the jobs of the workloads that it holds", .params = user_params},
    {"broker", "Decides where jobs run; several are compared on the same jobs",
     .params = broker_params},
    {0},
};

static const GsParam scenario_params[] = {
    {"name", GS_PARAM_TEXT, .help = "Its name in reports"},
    {"seed", GS_PARAM_NUMBER, "1", "The seed of the first replication", .range = {GS_UNIT_COUNT}},
    {"description", GS_PARAM_TEXT, .help = "The question that it asks, which opens its report"},
    {"baseline", GS_PARAM_TEXT, .help = "The contender that the others are measured against"},
    {"subjects", GS_PARAM_TEXT,
     .help = "The contenders that the answer is about, separated by commas; by default the best"},
    {"metrics", GS_PARAM_TEXT,
     .help = "The metrics that matter, separated by commas; the first is ranked"},
    {"metric", GS_PARAM_TEXT, .help = "The metric to rank by, if not the first of metrics"},
    {"figure", GS_PARAM_TEXT, .help = "The figure that opens its report"},
    {"horizon", GS_PARAM_NUMBER, NULL, "When the run stops, even if jobs are left",
     .range = {GS_UNIT_SECONDS}},
    {"warm-up", GS_PARAM_NUMBER, NULL,
     "Metrics leave out the time before it, and the jobs that arrive then",
     .range = {GS_UNIT_SECONDS}},
    {"breakdown", GS_PARAM_FLAG,
     .help = "Adds percentiles, and means by user, size and length; if not given, where a workload "
             "names users or recorded waits"},
    {0},
};

const GsElement *gs_scenario_schema(void) {
    static const GsElement scenario = {"scenario", "A grid, its users and the brokers to compare",
                                       scenario_params, .children = scenario_children};
    return &scenario;
}
