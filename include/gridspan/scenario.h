/* Scenarios: from XML to grids that are ready to run.
 *
 * A scenario describes a sweep. Each combination of its parameters' values, its brokers and its
 * schedulers is a variant. A variant is validated into a setup, which builds a grid for any seed.
 */
#pragma once

#include <gridspan/grid.h>

GS_BEGIN_DECLS

#define GS_MAX_SCENARIO_BYTES (64 << 20)
#define GS_MAX_VARIANTS 1000000

typedef struct GsScenario GsScenario;
typedef struct GsSetup GsSetup;

/* The name stands for the file in messages. The registry must outlive the scenario. */
GsScenario *gs_scenario_parse(const char *text, size_t length, const char *name,
                              const GsRegistry *registry, GError **error);
GsScenario *gs_scenario_read(const char *path, const GsRegistry *registry, GError **error);
void gs_scenario_free(GsScenario *scenario);

/* The XML, indented and in UTF-8. */
const char *gs_scenario_text(const GsScenario *scenario);

int gs_scenario_parameter_count(const GsScenario *scenario);
const char *gs_scenario_parameter_name(const GsScenario *scenario, int parameter);

/* The values that it sweeps over, and then NULL. */
const char *const *gs_scenario_parameter_values(const GsScenario *scenario, int parameter);

/* Replaces a parameter's values with a comma-separated list. It may also be one that only the
 * lists of schedulers and brokers use, once those are set. */
bool gs_scenario_set(GsScenario *scenario, const char *name, const char *values, GError **error);

/* Replaces the scheduler of each broker that has one with a comma-separated list of items. */
bool gs_scenario_set_schedulers(GsScenario *scenario, const char *items, GError **error);

/* Replaces the brokers with a comma-separated list. Each item is the name of one of the scenario's
 * brokers or else a type, and may go on to set attributes, as in "hierarchy:fanout=4". */
bool gs_scenario_set_brokers(GsScenario *scenario, const char *items, GError **error);

/* Variants count through the brokers and schedulers first, and through the first parameter last.
 * Those that differ only in broker or scheduler are contenders at one point of the sweep. */
size_t gs_scenario_variant_count(const GsScenario *scenario);
size_t gs_scenario_contender_count(const GsScenario *scenario);

/* Many threads may do this at once. The scenario must outlive the setup. */
GsSetup *gs_scenario_setup(const GsScenario *scenario, size_t variant, GError **error);
void gs_setup_free(GsSetup *setup);

typedef struct {
    const char *name;          /* of the scenario */
    const char *broker;        /* its element's name */
    const char *scheduler;     /* its item's label; empty for a broker that has none */
    const char *policy;        /* of its only resource, if it names no broker; or NULL */
    const char *const *values; /* of each parameter */
    const char *metric;        /* to rank by; NULL for the default */
    /* The attributes that say what the scenario asks; NULL for each that it leaves out. */
    const char *metrics, *figure;
    uint64_t seed;
    double horizon;  /* infinite for none */
    bool has_search; /* as its broker's scheduler */
    bool has_rows;   /* a workload whose jobs are the rows of a matrix */
} GsSetupSummary;

const GsSetupSummary *gs_setup_summary(const GsSetup *setup);

/* The environment gives the seed, and the resolver for files. The setup must outlive the grid. */
GsGrid *gs_setup_build(const GsSetup *setup, const GsEnvironment *environment, GError **error);

/* Runs a grid's scenario from start to end on another grid, with the same seed, for a broker that
 * needs hindsight. Once that run has begun, its broker gets `notes` from gs_grid_rehearsal, which
 * is NULL in any other run. */
bool gs_grid_rehearse(const GsGrid *grid, void *notes, GError **error);
void *gs_grid_rehearsal(const GsGrid *grid);

/* <scenario> and all that it may hold. Brokers add their types' parameters and elements to those
 * listed here, and <user> holds an element for each workload type. */
const GsElement *gs_scenario_schema(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsScenario, gs_scenario_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsSetup, gs_setup_free)

GS_END_DECLS
