/* What results need to know of a sweep: its parameters' levels, and which make contenders. */
#pragma once

#include <gridspan/results.h>
#include <gridspan/scenario.h>

/* The scenario's variants must be valid. Takes over the originals. */
GsDimensions scenario_dimensions(const GsScenario *scenario, int *originals);

/* An attribute of <scenario> in the form of a level, which holds at every point; or NULL. */
char *scenario_label(const GsScenario *scenario, char **const *levels, const char *attribute);
