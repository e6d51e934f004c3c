/* What the summary's tables and sentences share. */
#pragma once

#include "lib/results/wording.h"

static inline const GsPoint *point_at(const GsAnalysis *analysis, guint index) {
    return analysis->points->pdata[index];
}

/* Every point is in the class NULL. */
static inline bool is_in_class(const GsPoint *point, const char *class_name) {
    return !class_name || g_strcmp0(class_name, point->runs[0]->class_name) == 0;
}

static inline const char *class_label(const char *class_name) {
    return *class_name ? class_name : "other";
}

static inline int contender_in_place(const GsAnalysis *analysis, int place) {
    return analysis->overall.standings[place].contender;
}

static inline const GsStanding *standing_of(const GsRanking *ranking, int contender) {
    const GsStanding *standing = ranking->standings;
    while (standing->contender != contender)
        standing++;
    return standing;
}

/* How many share the lead. */
int leader_count(const GsAnalysis *analysis, const GsRanking *ranking);

/* The best of those that the leaders beat; NULL if there is none. One that lacks the metric can
 * only be beaten by lost jobs. */
const GsStanding *runner_up(const GsAnalysis *analysis, const GsRanking *ranking);

/* Whether any of the contender's runs has the ranked metric. */
bool has_figure(const GsAnalysis *analysis, int contender);

/* -1 if the lead is shared. */
int sole_leader(const GsAnalysis *analysis, const GsPoint *point);

/* Each point's sole leader, or -1 where its lead could be chance among so many points. Free it with
 * g_free. */
int *clear_winners(const GsAnalysis *analysis);

/* Whether no other seed could change the ranked metric of a contender at the point. */
bool draws_nothing(const GsAnalysis *analysis, const GsPoint *point, int contender);

/* The same of all contenders at all points. */
bool nothing_is_drawn(const GsAnalysis *analysis);

/* Whether a scenario that draws random numbers ran only once. */
bool is_one_draw(const GsAnalysis *analysis);

/* Where the local broker is a contender: whether joining pays, for users and for owners. */
void add_joining_verdict(const GsAnalysis *analysis, GPtrArray *sentences);

void write_summary_json(const GsAnalysis *analysis, GString *out);
