/* Whether joining a grid pays: each user and owner under each broker, against the local broker. */
#include "lib/results/lost_jobs.h"
#include "lib/results/tables.h"

/* A smaller change is neither a gain nor a loss. */
#define LEAST_CHANGE 0.01

typedef struct {
    const char *prefix;      /* of the parties' metrics */
    const char *jobs_prefix; /* of their counts of jobs that were not lost; or NULL */
    const char *party, *measure;
    int better; /* the sign of a change that is a gain */
} Side;

static const Side sides[] = {{"response:", "served:", "user", "mean response", -1},
                             {"utilisation:", NULL, "owner", "utilisation", 1}};

/* What joining does for one party. */
typedef struct {
    double change; /* relative; 0 if it could be chance, and NAN without figures */
    bool is_in_jobs;
    const char *party, *point;
} Effect;

typedef struct {
    int cases, gains, losses;
    Effect worst;
} Tally;

static bool is_local(const GsRun *run) {
    return g_strcmp0(run->broker, "local") == 0;
}

/* The local contender that shares most parameter values with this one, such as its policy. -1 if
 * there is none, or this one is local itself. */
static int home_of(const GsAnalysis *analysis, int contender) {
    const GsRun *const *runs = point_at(analysis, 0)->runs;
    int home = -1;
    for (int i = 0, most = -1; i < analysis->contender_count && !is_local(runs[contender]); i++) {
        int shared = 0;
        for (int k = 0; is_local(runs[i]) && analysis->results->parameters[k]; k++)
            shared += g_strcmp0(runs[i]->values[k], runs[contender]->values[k]) == 0;
        if (is_local(runs[i]) && shared > most) {
            most = shared;
            home = i;
        }
    }
    return home;
}

/* A metric on the grid, less the same at home. */
typedef struct {
    double relative;
    bool may_be_zero;
    bool is_ever_more, is_ever_less; /* in some replication */
} Difference;

static Difference difference_in(const GsAnalysis *analysis, const GsPoint *point, int contender,
                                const char *metric) {
    const int home = home_of(analysis, contender);
    g_autofree double *values = g_new(double, point->replications);
    const GsRun *const *runs = point->runs;
    Difference difference = {0};
    for (int i = 0; i < point->replications; i++, runs += analysis->contender_count) {
        values[i] = gs_metrics_get(runs[contender]->metrics, metric) -
                    gs_metrics_get(runs[home]->metrics, metric);
        difference.is_ever_more |= values[i] > 0;
        difference.is_ever_less |= values[i] < 0;
    }
    const GsEstimate estimate = gs_estimate(values, point->replications);
    difference.relative = estimate.mean / gs_point_estimate(analysis, point, home, metric).mean;
    difference.may_be_zero = estimate.mean == 0 || fabs(estimate.mean) <= estimate.margin ||
                             (estimate.count == 1 && point->replications > 1);
    return difference;
}

/* A mean leaves out lost jobs, so those decide first. As in a ranking, they could be chance only if
 * the replications disagree. */
static Effect effect_on(const GsAnalysis *analysis, const GsPoint *point, int contender,
                        const Side *side, const char *metric) {
    const char *party = metric + strlen(side->prefix);
    if (side->jobs_prefix) {
        g_autofree char *served = g_strconcat(side->jobs_prefix, party, NULL);
        const Difference jobs = difference_in(analysis, point, contender, served);
        if (fabs(jobs.relative) > LARGE_SHARE &&
            !(jobs.is_ever_more && jobs.is_ever_less && jobs.may_be_zero))
            return (Effect){jobs.relative, true, party, point->name};
    }
    const Difference figure = difference_in(analysis, point, contender, metric);
    return (Effect){figure.may_be_zero ? 0 : figure.relative, false, party, point->name};
}

static bool is_greater_loss(Effect loss, Effect other) {
    return loss.is_in_jobs != other.is_in_jobs ? loss.is_in_jobs
                                               : fabs(loss.change) > fabs(other.change);
}

static void add_point(Tally *tally, const GsAnalysis *analysis, const GsPoint *point, int contender,
                      const Side *side) {
    const GsMetrics *metrics = point->runs[contender]->metrics;
    for (size_t i = 0; i < gs_metrics_count(metrics); i++) {
        const char *name = gs_metrics_name(metrics, i);
        if (!g_str_has_prefix(name, side->prefix))
            continue;
        const Effect effect = effect_on(analysis, point, contender, side, name);
        const double gain = effect.is_in_jobs ? effect.change : side->better * effect.change;
        const double least = effect.is_in_jobs ? 0 : LEAST_CHANGE;
        tally->cases += !isnan(gain);
        tally->gains += gain > least;
        tally->losses += gain < -least;
        if (gain < -least && is_greater_loss(effect, tally->worst))
            tally->worst = effect;
    }
}

/* It has no cases for a contender without a home to compare with. */
static Tally tally_points(const GsAnalysis *analysis, int contender, const Side *side) {
    Tally tally = {0};
    if (analysis->points->len == 0 || home_of(analysis, contender) < 0)
        return tally;
    for (guint point = 0; point < analysis->points->len; point++)
        add_point(&tally, analysis, point_at(analysis, point), contender, side);
    return tally;
}

static bool has_question(const GsAnalysis *analysis) {
    for (int contender = 0; contender < analysis->contender_count; contender++)
        if (tally_points(analysis, contender, &sides[0]).cases > 0)
            return true;
    return false;
}

static char *describe_loss(Effect loss) {
    /* Rounding must not claim that something has vanished. */
    const double change = loss.change > -1 ? MAX(loss.change, -0.99) : -1;
    if (!loss.is_in_jobs)
        return g_strdup_printf("%.0f%%", 100 * fabs(change));
    g_autofree char *percent = format_percent(loss.change);
    return g_strdup_printf("%s%% of the jobs", percent);
}

static void add_row(GsTable *table, const GsAnalysis *analysis, const GsPoint *point,
                    int contender) {
    gs_table_add_text(table, point->name);
    gs_table_add_text(table, analysis->contenders[contender]);
    for (const Side *side = sides; side < sides + G_N_ELEMENTS(sides); side++) {
        Tally tally = {0};
        add_point(&tally, analysis, point, contender, side);
        g_autofree char *counts = g_strdup_printf(
            "%d/%d/%d", tally.gains, tally.cases - tally.gains - tally.losses, tally.losses);
        g_autofree char *size = describe_loss(tally.worst);
        g_autofree char *loss = tally.losses > 0
                                    ? g_strdup_printf("%s %c%s", tally.worst.party,
                                                      tally.worst.change > 0 ? '+' : '-', size)
                                    : NULL;
        gs_table_add_text(table, counts);
        gs_table_add_text(table, loss ? loss : "");
    }
}

void add_joining_section(const GsAnalysis *analysis, GArray *sections) {
    if (!has_question(analysis))
        return;
    static const char *const columns[] = {"point",       "contender", "users",
                                          "most_slowed", "owners",    "most_idled"};
    GsTable *table = add_section(sections,
                                 g_strdup("Does joining pay? Users by mean response and owners by "
                                          "utilisation, against local: gain/same/lose"),
                                 2);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        gs_table_add_column(table, columns[i]);
    for (guint point = 0; point < analysis->points->len; point++)
        for (int contender = 0; contender < analysis->contender_count; contender++)
            if (home_of(analysis, contender) >= 0)
                add_row(table, analysis, point_at(analysis, point), contender);
}

static const char *const answers[] = {"always", "mostly", "sometimes", "no"};

static const char *answer_of(const Tally *tally) {
    return answers[tally->gains == 0                 ? 3
                   : tally->gains == tally->cases    ? 0
                   : 2 * tally->gains > tally->cases ? 1
                                                     : 2];
}

static void judge_side(GString *text, const GsAnalysis *analysis, const Side *side) {
    g_autofree Tally *tallies = g_new0(Tally, analysis->contender_count);
    int worst = 0;
    guint judged = 0;
    for (int i = 0; i < analysis->contender_count; i++) {
        tallies[i] = tally_points(analysis, i, side);
        judged += tallies[i].cases > 0;
        worst = is_greater_loss(tallies[i].worst, tallies[worst].worst) ? i : worst;
    }
    if (judged == 0)
        return;
    g_string_append_printf(text, " For %ss, by %s", side->party, side->measure);
    for (size_t answer = 0, given = 0; answer < G_N_ELEMENTS(answers); answer++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (int i = 0; i < analysis->contender_count; i++)
            if (tallies[i].cases > 0 && answer_of(&tallies[i]) == answers[answer])
                g_ptr_array_add(names, analysis->contenders[i]);
        if (names->len == 0)
            continue;
        g_string_append_printf(text, "%s %s", given++ > 0 ? ";" : ":", answers[answer]);
        if (names->len < judged)
            add_list(g_string_append(text, " under "), names, "and");
    }
    const Effect loss = tallies[worst].worst;
    g_autofree char *size = describe_loss(loss);
    if (loss.party)
        g_string_append_printf(text, ". The worst loss is %s, for %s under %s%s%s", size,
                               loss.party, analysis->contenders[worst], *loss.point ? " at " : "",
                               loss.point);
    g_string_append_c(text, '.');
}

void add_joining_verdict(const GsAnalysis *analysis, GPtrArray *sentences) {
    if (!has_question(analysis))
        return;
    GString *text = g_string_new("Does joining pay?");
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++)
        judge_side(text, analysis, &sides[side]);
    g_ptr_array_add(sentences, g_string_free(text, FALSE));
}
