/* No contender wins by losing jobs. doc/concepts/experiments.md gives the rule. */
#pragma once

#include "lib/results/ranking.h"

/* To lose this share of the jobs more than a rival is too much, whatever the lead. */
#define LARGE_SHARE 0.001

/* Takes a score with its value for each of the point's runs, and sets its jobs and its setback.
 * Gives each contender's holder, as a standing's held_by. */
void score_lost_jobs(const GsAnalysis *analysis, const GsPoint *point, Score *scores, int *holders);

/* Whether the two lose different numbers of jobs in some replication. */
bool lose_different_jobs(const GsAnalysis *analysis, const GsPoint *point, int first, int second);

/* Whether a job that the horizon cut off is lost depends on the ranked metric. */
double jobs_not_lost(const GsAnalysis *analysis, const GsRun *run);
