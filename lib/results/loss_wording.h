/* What the verdict says of lost jobs. */
#pragma once

#include <gridspan/analysis.h>

/* As "b loses 3 more". Its holder is named unless that is the only leader. */
void add_excess_losses(GString *text, const GsAnalysis *analysis, const GsPoint *point,
                       const GsStanding *next);

/* Those past the runner-up whose figure, at least as good as the leader's, would puzzle. */
void add_losers(GString *text, const GsAnalysis *analysis, const GsRanking *ranking);

/* Figures alone would flatter one that loses more jobs than the other. */
void add_losses_against(GString *text, const GsAnalysis *analysis, int contender, int rival);
