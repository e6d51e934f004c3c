/* What a scenario asks: its description, its baseline, its subjects and the metrics that matter. */
#pragma once

#include "lib/experiment/experiment.h"

/* Gives the results the scenario's question, where the options have not replaced it, and checks
 * it. `base_folder` may be NULL. */
bool question_adopt(GsExperiment *experiment, const GsScenario *scenario,
                    const GsSetupSummary *summary, const char *base_folder, GError **error);
