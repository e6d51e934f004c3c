/* What a resource's machines have besides PEs, its partitions, and whether a job could ever fit
 * them. A resource has none of this until its spec or some job of the grid calls for it. */
#pragma once

#include "lib/cluster/platform.h"
#include "lib/inventory/layout.h"
#include "lib/plugin/instance.h"

enum {
    MAX_PARTITIONS = 64,              /* of one resource */
    MAX_GPU_MODELS = GS_MAX_TAGS - 1, /* one bit is for the machines that name none */
};

typedef struct Equipment {
    Fitting fitting; /* first, so that the plan's pointer leads here */
    GsResource *resource;
    Layout layout;
    GsPartitionSpec *partitions;
    int partition_count;
    Instance placement; /* all zeros for first fit */
} Equipment;

/* What an equipment answers the plan. */
extern const Fitting equipment_fitting;

/* For a resource that has no target yet. It does nothing if the spec gives only PEs. */
bool equipment_add(GsResource *resource, const GsResourceSpec *spec, GError **error);

/* Describes the machines of a resource that has only PEs. */
void equipment_ensure(GsResource *resource);

/* Gives a new forecast of the resource its pools. The equipment may be NULL. */
void equipment_add_pools(const Equipment *equipment, GsForecast *forecast);

/* Call this when a machine has failed, been drained or been written off, or is back. */
void equipment_note_machines(const GsResource *resource);

/* Completes a job's detail from what its workload has said, which may be nothing. From the first
 * job that needs more than PEs on, every resource is equipped and the plan asks it. */
void platform_learn_needs(Platform *platform, GsJob *job, const GsJobExtras *extras);

/* Why no resource suits a task, as a constant text. */
const char *platform_explain_misfit(const Platform *platform, const GsTask *task);

/* Whether the resource must do more than count PEs for the task. */
bool equipment_matters(const Equipment *equipment, const GsTask *task);

/* False if the task could never run here. */
bool equipment_request(const Equipment *equipment, const GsTask *task, Request *request);

/* The same on the machines of those partitions, whatever their limits. */
bool equipment_request_in(const Equipment *equipment, const GsTask *task, uint64_t partitions,
                          Request *request);

bool equipment_holds(const Equipment *equipment, const GsTask *task, MachineScope scope);

/* Whether every job fits both or neither. Either may be NULL. */
bool equipments_are_alike(const Equipment *one, const Equipment *other);

/* What a machine counts for in the forecast's pools. */
Footprint equipment_machine_footprint(const Equipment *equipment, int machine);
