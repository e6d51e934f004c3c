/* The metrics of a scenario's run, whatever its broker. */
#include <gridspan/metric_info.h>

static const GsMetricInfo job_definitions[] = {
    {"submitted", "jobs submitted", "", GS_BETTER_NEITHER,
     "The sum of completed, failed, rejected and unfinished"},
    {"completed", "jobs completed", "", GS_BETTER_MORE, "Jobs that ran to their end"},
    {"failed", "jobs failed", "", GS_BETTER_LESS,
     "Jobs that were stopped, were interrupted in their last try, lost a parent or were given up"},
    {"rejected", "jobs rejected", "", GS_BETTER_LESS, "Jobs that were refused, and so never ran"},
    {"unfinished", "jobs unfinished", "", GS_BETTER_LESS,
     "Jobs that the horizon cut off, or that were stuck"},
    {"cut_off", "jobs cut off", "", GS_BETTER_LESS,
     "With a horizon: the jobs that were unfinished at it, or 0 if all of those were stuck"},
    {"starved", "jobs starved", "", GS_BETTER_LESS,
     "With a horizon: the jobs that it cut off, though they arrived in the first half of the time "
     "from the first submission to it. They "
     "count as lost"},
    {"makespan", "makespan", "s", GS_BETTER_LESS,
     "The last completion or failure, or the horizon if it cut off a job, less the first "
     "submission"},
    {"lower_bound", "lower bound", "s", GS_BETTER_NEITHER,
     "No schedule completes the same jobs sooner. It is the larger of their least total work over "
     "the grid's total rating, and the latest end of any job if it and its ancestors had the "
     "fastest PEs from their arrivals on. A batch of ETC rows gets the matrix's bound"},
    {"mean_wait", "mean wait", "s", GS_BETTER_LESS,
     "The mean of start less submission. For a job that restarted, its last start counts, less any "
     "time that it ran before a preemption or a broker's checkpoint suspended it"},
    {"max_wait", "longest wait", "s", GS_BETTER_LESS,
     "The longest wait of any job, as mean_wait counts it"},
    {"mean_response", "mean response", "s", GS_BETTER_LESS,
     "The mean time from a job's submission to its finish. A job with output finishes when that is "
     "home"},
    {"max_response", "longest response", "s", GS_BETTER_LESS,
     "The longest time from a job's submission to its finish"},
    {"mean_bounded_slowdown", "mean bounded slowdown", "", GS_BETTER_LESS,
     "The mean of max(1, response / max(t, 10 s)), where t is the job's time alone on its PEs at "
     "their full speed"},
    {"utilisation", "utilisation", "", GS_BETTER_MORE,
     "Busy PE time over available PE time. A PE that a job holds is busy while its machine boots"},
    {"deadline_misses", "deadline misses", "", GS_BETTER_LESS,
     "Jobs that completed late, were lost with a deadline, or were cut off once it had come"},
    {"deadline_delay", "deadline delay", "s", GS_BETTER_LESS,
     "The sum of max(0, finish - deadline)"},
    {"cost", "cost", "", GS_BETTER_LESS,
     "Price times the PE-seconds of work done, lost work included"},
    {"budget_overrun", "budget overrun", "", GS_BETTER_LESS,
     "With budgets: the sum of what was spent past them"},
    {"restarts", "restarts", "", GS_BETTER_LESS,
     "With failures: how often a job was interrupted and had a try left"},
    {"preemptions", "preemptions", "", GS_BETTER_LESS,
     "With a policy that has preempt: how often a running job had to give way"},
    {"workflow_response", "workflow response", "s", GS_BETTER_LESS,
     "With workflows: the mean time from a workflow's arrival to the end of its last task. One "
     "that lost a task is left out"},
    {"workflow_tasks", "workflow tasks", "", GS_BETTER_NEITHER,
     "With workflows: the jobs that belong to one"},
    {"offered_load", "offered load", "", GS_BETTER_NEITHER,
     "With a recorded trace: the work of all jobs, over what the grid could do from the first "
     "arrival, or the warm-up, to the last"},
    {"skipped_records", "records skipped", "", GS_BETTER_NEITHER,
     "With a recorded trace: the records that could not be replayed, in the whole file of each "
     "<trace>. Two that read one file both count them"},
    {"events", "events", "", GS_BETTER_LESS, "Events that the simulation's kernel handled"},
    {"seconds", "wall time", "s", GS_BETTER_LESS, "What the simulation took"},
    {0},
};

const GsMetricGroup job_metric_group = {"Jobs, in any scenario", false, job_definitions};

static const GsMetricInfo machine_definitions[] = {
    {"memory_utilisation", "memory utilisation", "", GS_BETTER_MORE,
     "If machines have memory: what jobs held of it, over what the machines in service had, "
     "through time"},
    {"gpu_utilisation", "GPU utilisation", "", GS_BETTER_MORE,
     "If machines have GPUs: what jobs held of them, over what the machines in service had, "
     "through time"},
    {"peak_gpu_utilisation", "peak GPU utilisation", "", GS_BETTER_MORE,
     "The most GPU capacity that jobs held at once, over all that was declared"},
    {"energy", "energy", "J", GS_BETTER_LESS, "If a machine has a <power>: what all machines drew"},
    {"idle_energy", "idle energy", "J", GS_BETTER_LESS,
     "The energy that no job is charged for: idle PEs and GPUs, sleep, booting and shutting down"},
    {"peak_power", "peak power", "W", GS_BETTER_LESS,
     "The most power that all machines drew together"},
    {"boots", "boots", "", GS_BETTER_LESS, "How often a machine was switched on"},
    {"energy_cost", "energy cost", "", GS_BETTER_LESS,
     "With an <energy-price>: what the energy cost, in that price's money"},
    {"carbon", "carbon", "kg", GS_BETTER_LESS,
     "With a <carbon-intensity>: what the energy emitted"},
    {0},
};

const GsMetricGroup machine_metric_group = {"Machines and energy", false, machine_definitions};

static const GsMetricInfo breakdown_definitions[] = {
    {"pN_wait", "Nth percentile of waits", "s", GS_BETTER_LESS,
     "The least wait that N% of the jobs do not exceed, for N of 50, 95 and 99"},
    {"pN_bounded_slowdown", "Nth percentile of bounded slowdowns", "", GS_BETTER_LESS,
     "The least bounded slowdown that N% of the jobs do not exceed"},
    {"wait:CLASS", "mean wait of class CLASS", "s", GS_BETTER_LESS,
     "The mean wait of the jobs of one size or run time, as in wait:17-64_pes"},
    {"slowdown:CLASS", "mean bounded slowdown of class CLASS", "", GS_BETTER_LESS,
     "The mean bounded slowdown of the jobs of one size or run time"},
    {"users", "users", "", GS_BETTER_NEITHER, "How many users had a job measured"},
    {"fairness", "fairness", "", GS_BETTER_MORE,
     "Jain's index of the n users' mean bounded slowdowns x: (sum of x)^2 / (n times the sum of "
     "x^2). It is 1 if all fare alike, however badly, and near 1/n if one bears all the delay"},
    {"recorded_mean_wait", "recorded mean wait", "s", GS_BETTER_NEITHER,
     "The mean of the log's own waits, for the jobs that the simulated figures cover"},
    {"recorded_pN_wait", "Nth percentile of recorded waits", "s", GS_BETTER_NEITHER,
     "The least of the log's own waits that N% of the jobs do not exceed"},
    {"wait_correlation", "correlation with the recorded waits", "", GS_BETTER_MORE,
     "Pearson's correlation, job by job, of log(1 + wait) as simulated and as recorded"},
    {0},
};

const GsMetricGroup breakdown_metric_group = {"The breakdown", false, breakdown_definitions};

static const GsMetricInfo party_definitions[] = {
    {"worst_user_response", "worst user's response", "s", GS_BETTER_LESS,
     "The highest of the users' mean responses"},
    {"best_user_response", "best user's response", "s", GS_BETTER_LESS,
     "The lowest of the users' mean responses"},
    {"min_owner_utilisation", "lowest owner's utilisation", "", GS_BETTER_MORE,
     "The lowest of the resources' utilisations"},
    {"max_owner_utilisation", "highest owner's utilisation", "", GS_BETTER_NEITHER,
     "The highest of the resources' utilisations"},
    {"away_share", "share of jobs run away from home", "", GS_BETTER_NEITHER,
     "Of the completed jobs, those that ran away from home. A user with no home is always away"},
    {"response:USER", "mean response of USER", "s", GS_BETTER_LESS,
     "One user's mean response, in a grid of up to 32 users and 32 resources"},
    {"served:USER", "served jobs of USER", "", GS_BETTER_MORE,
     "One user's jobs that were not lost: they completed, or were cut off without starving"},
    {"utilisation:RESOURCE", "utilisation of RESOURCE", "", GS_BETTER_MORE,
     "One resource's utilisation, in a grid of up to 32 users and 32 resources"},
    {0},
};

const GsMetricGroup party_metric_group = {"Users and owners, where a user has a home", false,
                                          party_definitions};

static const GsMetricInfo central_definitions[] = {
    {"mean_batch", "mean batch", "", GS_BETTER_NEITHER, "Tasks for each call of the scheduler"},
    {"predicted_makespan", "predicted makespan", "s", GS_BETTER_LESS,
     "The makespan, from each job's completion as predicted at its last assignment before it "
     "first started. A horizon does not cut it, and jobs that no scheduler placed are left out"},
    {"predicted_deadline_delay", "predicted deadline delay", "s", GS_BETTER_LESS,
     "The deadline delay, from the same predictions"},
    {0},
};

const GsMetricGroup central_metric_group = {"The central broker", false, central_definitions};

static const GsMetricInfo load_definitions[] = {
    {"mean_queue_length", "mean queue length", "", GS_BETTER_LESS,
     "Jobs that wait, at the broker or in a queue, for each resource: the sum of the waits over "
     "the time for which the run is measured"},
    {"utilisation_spread", "spread of utilisations", "", GS_BETTER_LESS,
     "The standard deviation of the resources' utilisations"},
    {"handovers", "handovers", "", GS_BETTER_NEITHER,
     "Moves out of a queue: of a lot to idle PEs in the market, of a job or part of an array to "
     "another host in "
     "gridway"},
    {0},
};

const GsMetricGroup load_metric_group = {"The market and gridway brokers", false, load_definitions};

static const GsMetricInfo message_definitions[] = {
    {"messages", "messages", "", GS_BETTER_LESS,
     "All messages. In diffusion, the hops of jobs; in hierarchy and ant-discovery, those for "
     "discovery, advertisement and membership, and those of scouts; in negotiation, the agents' "
     "moves and messages"},
    {0},
};

const GsMetricGroup message_metric_group = {"Brokers that send messages", false,
                                            message_definitions};
