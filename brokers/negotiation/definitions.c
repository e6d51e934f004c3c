/* The negotiation broker's metrics. */
#include <gridspan/metric_info.h>

static const GsMetricInfo negotiation_definitions[] = {
    {"loss_ratio", "loss ratio", "", GS_BETTER_LESS,
     "The share of jobs that did not complete by their original deadlines. A job that the horizon "
     "cuts off before its deadline counts neither way, nor does one with none unless it starved"},
    {"loss_ratio_LEVEL", "loss ratio of level LEVEL", "", GS_BETTER_LESS,
     "The share of one level's jobs that did not complete by their original deadlines"},
    {"utility", "utility", "", GS_BETTER_MORE,
     "The share of applications that met their deadlines, each weighted by its level plus 1. What "
     "the horizon cuts off counts as in loss_ratio. Local users have no applications"},
    {"instance_hours", "instance time", "h", GS_BETTER_LESS,
     "The time of all service instances, with those that are starting and those of jobs with no "
     "slot"},
    {"mean_instances", "mean number of instances", "", GS_BETTER_LESS,
     "The time of all service instances, over the time for which the run is measured"},
    {"instances_created", "instances created", "", GS_BETTER_LESS,
     "Service instances that were started"},
    {"instance_utilisation", "instance utilisation", "", GS_BETTER_MORE,
     "The share of instance time in dispatched slots, or in jobs with no slot"},
    {"applications_met", "applications on time", "", GS_BETTER_MORE,
     "Applications that met their deadlines"},
    {"applications_late", "applications late", "", GS_BETTER_LESS,
     "Applications that ended after their deadlines"},
    {"applications_aborted", "applications aborted", "", GS_BETTER_LESS,
     "Applications that were given up, or lost a task"},
    {"applications_unfinished", "applications unfinished", "", GS_BETTER_LESS,
     "Applications that had not ended when the run did"},
    {"qos_lowered", "applications with lowered QoS", "", GS_BETTER_LESS,
     "Applications that ran under stretched deadlines"},
    {"reservations", "reservations", "", GS_BETTER_NEITHER, "Slots that were reserved"},
    {"renewals", "renewals", "", GS_BETTER_NEITHER, "Slots that were renewed"},
    {"extensions", "extensions", "", GS_BETTER_NEITHER, "Slots that were extended"},
    {"revocations", "revocations", "", GS_BETTER_LESS, "Slots that were revoked"},
    {"violations", "violations", "", GS_BETTER_LESS,
     "Slots, and places in queues, whose agreement was broken"},
    {"unreserved", "unreserved places", "", GS_BETTER_NEITHER,
     "Places agreed in resources' queues"},
    {"queue_drops", "queue drops", "", GS_BETTER_LESS,
     "Requests that had an offer, and were then refused in a service's queue"},
    {"migrations", "migrations", "", GS_BETTER_NEITHER,
     "Waiting tasks that were given back for the sake of a better site"},
    {"reschedules", "reschedules", "", GS_BETTER_LESS, "Rounds of negotiation after the first"},
    {"refused_moves", "refused moves", "", GS_BETTER_LESS, "Negotiators that were turned away"},
    {0},
};

const GsMetricGroup negotiation_metric_group = {"The negotiation broker", false,
                                                negotiation_definitions};
