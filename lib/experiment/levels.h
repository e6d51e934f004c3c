/* What results need to know of a sweep: its parameters' levels, and what each one changes. */
#pragma once

#include <gridspan/results.h>
#include <gridspan/scenario.h>

/* The scenario's variants must be valid. */
GsDimensions scenario_dimensions(const GsScenario *scenario);

/* An attribute of <scenario> that names contenders, in the form of a level; or NULL. */
char *scenario_names_in(const GsScenario *scenario, char **const *levels, const char *attribute);
