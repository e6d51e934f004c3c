/* Sorts an experiment's runs into points and contenders, and names them. */
#pragma once

#include <gridspan/analysis.h>

/* Fills in the contenders, the baseline, the subjects, the swept parameters, and the points without
 * their rankings. */
void group_runs(GsAnalysis *analysis);

bool is_subject(const GsAnalysis *analysis, int contender);

/* That the name, unless it is NULL, is a contender of these runs. The role, such as "baseline", is
 * for the message. The runs need only their labels, and so may be planned ones. */
bool check_contender(const GsResults *results, const GPtrArray *runs, const char *role,
                     const char *name, GError **error);
