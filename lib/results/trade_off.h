/* The sentence on what one side gains and pays against another, in the metrics that matter. */
#pragma once

#include <gridspan/analysis.h>

/* Appends it for two contenders over all points, from the first one's name, with no full stop. */
void add_trade_off(GString *text, const GsAnalysis *analysis, int contender, int rival);

/* The whole sentence for the only contender, at its best point against its worst. The p-value is
 * that of their ranking. */
void add_trade_off_of_points(GString *text, const GsAnalysis *analysis, const GsPoint *own,
                             const GsPoint *other, double p_value);
