/* The best that the platform as a whole can offer a job, whatever else is running. */
#pragma once

#include <gridspan/limits.h>
#include <gridspan/resource.h>

typedef struct Platform Platform;

/* Resources of one class are alike, so a question about many is asked once. */
typedef struct {
    int count, resource_count;
    int *of_resource;
    int *examples; /* a resource of each class */
} ResourceClasses;

typedef struct {
    int total_pes;
    int widest; /* the most PEs of any resource */
    double total_mips;
    GArray *steps; /* Step: for ever more PEs, ever lower ratings */
    ResourceClasses classes;
    GPtrArray *tags;                 /* by bit; NULL until there is one */
    GPtrArray *gpu_models;           /* likewise */
    bool has_memory, has_partitions; /* some machine, and some resource */
} Capacity;

/* The least that a job takes anywhere: in seconds, and in MI. Infinite if nothing suits it. */
typedef struct {
    double time, work;
} Demand;

void capacity_add(Capacity *capacity, const GsPeGroup *groups, int group_count);
void capacity_clear(Capacity *capacity);

/* The rating of the fastest PE; NAN if there is none. */
double capacity_fastest(const Capacity *capacity);

/* On the best of the job's PE counts, and on a given one. */
Demand capacity_demand(const Platform *platform, const GsJob *job, double length);
Demand capacity_demand_on(const Platform *platform, const GsJob *job, int pes, double length);

#define NAME_SEPARATORS " \t,;"

static inline bool is_one_name(const char *text) {
    return *text && !strpbrk(text, NAME_SEPARATORS);
}

/* A bit for each name in the text, by its place among the known ones. Unless `learn`, an unknown
 * name gives a bit that no known one has. */
uint64_t name_bits(GPtrArray **known, const char *text, bool learn);

static inline uint64_t capacity_tag_bits(Capacity *capacity, const char *tags, bool learn) {
    return name_bits(&capacity->tags, tags, learn);
}

static inline int capacity_tag_count(const Capacity *capacity) {
    return capacity->tags ? (int)capacity->tags->len : 0;
}

const ResourceClasses *capacity_classes(const Platform *platform);
