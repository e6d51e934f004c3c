/* A resource's machines one by one: their kinds, their sensors, and taking them out of service. */
#pragma once

#include <gridspan/grid.h> /* IWYU pragma: export */

GS_BEGIN_DECLS

/* --- What a broker may read. Noise depends on the seed, the subject and the time alone, so every
 * broker reads the same, and reading twice tells no more than reading once. --- */

typedef struct {
    double load;   /* the share of its PEs that are busy */
    double health; /* 1 while it is sound, falling to 0 before some failures; with noise */
    int failures;  /* the times that it has gone down */
} GsMachineReading;

GsMachineReading gs_resource_read_machine(GsResource *resource, int number);

/* How fast a running job advances while it has its PEs, as a share of what its estimate assumes of
 * them; with noise. */
double gs_resource_read_progress(GsResource *resource, const GsJob *job);

bool gs_resource_machine_is_of_kind(const GsResource *resource, int number, const char *kind);

/* Whether a running job has a PE of that machine. A time-shared resource pins no job to any. */
bool gs_resource_machine_runs(const GsResource *resource, int number, const GsJob *job);

/* --- Where free PEs are not enough: memory, GPUs, whole machines and partitions. --- */

/* Whether the resource must do more than count PEs to place the job. */
bool gs_resource_packs(const GsResource *resource, const GsJob *job);

/* The free PEs that would stay idle if as many like jobs started now as fit. It is 0 for a job that
 * the resource does not pack. */
int gs_resource_stranded_pes(const GsResource *resource, const GsJob *job);

/* How many of the resource's PEs each of the job's stands for, once like jobs fill it. A job of one
 * PE and one GPU has a bulk of 16 on machines of 64 PEs and 4 GPUs. It is at least 1. */
double gs_resource_bulk(const GsResource *resource, const GsJob *job);

/* --- What a broker may do. --- */

/* Starts no more jobs on a machine. Each of its PEs stops being usable once it is free, and queued
 * jobs that no longer fit return to the broker. Returns false for a time-shared resource. */
bool gs_resource_drain_machine(GsResource *resource, int number);
void gs_resource_resume_machine(GsResource *resource, int number);

/* --- For whoever builds the grid. --- */

#define GS_DEFAULT_SENSOR_NOISE 0.05

/* The standard deviation of health and progress readings. */
void gs_resource_set_sensor_noise(GsResource *resource, double noise);

/* Makes a machine's health fall evenly from now on, to reach 0 at a time. It is 1 from then on. */
void gs_resource_degrade_machine(GsResource *resource, int number, double until);

/* Names the kind of a stretch of machines. Letter case does not matter. */
void gs_resource_set_machine_kind(GsResource *resource, int first, int count, const char *kind);

/* A user's jobs take `penalty` times as long if any of their PEs is on another kind of machine.
 * Estimates do not show it. Call it before the run, once all kinds have their names. */
bool gs_grid_set_preference(GsGrid *grid, int user, const char *kind, double penalty,
                            GError **error);

GS_END_DECLS
