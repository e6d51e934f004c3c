#include "lib/results/trade_off.h"

#include "lib/results/columns.h"
#include "lib/results/contrast.h"
#include "lib/results/summary.h"

/* With no test, a smaller relative change in a single replication is not worth telling. */
#define LEAST_UNTESTED_CHANGE 0.01
/* Among many points, noise alone gives a few of those. */
#define LEAST_ISOLATED_CHANGE 0.05

/* The points at which a metric clearly moves one way. */
typedef struct {
    bool is_up;
    guint count;
    double least, most;      /* of the ratios */
    guint at_least, at_most; /* their points */
    bool lacks_ratio;
    Contrast widest;
} Moves;

typedef struct {
    const char *metric;
    guint points, measured;
    bool is_tested;
    Moves usual, contrary; /* the first has at least as many points */
} Change;

static void add_move(Moves *moves, Contrast contrast, guint point) {
    const double ratio = contrast.own / contrast.other;
    if (moves->count == 0 || ratio < moves->least) {
        moves->least = ratio;
        moves->at_least = point;
    }
    if (moves->count == 0 || ratio > moves->most) {
        moves->most = ratio;
        moves->at_most = point;
    }
    moves->lacks_ratio |= contrast.own < 0 || contrast.other <= 0;
    if (fabs(contrast.own - contrast.other) > fabs(moves->widest.own - moves->widest.other))
        moves->widest = contrast;
    moves->count++;
}

static Change count_moves(const char *metric, const Contrast *contrasts, guint points,
                          double least_change) {
    Change change = {.metric = metric, .points = points};
    Moves rises = {.is_up = true}, falls = {.is_up = false};
    for (const Contrast *at = contrasts; at < contrasts + points; at++) {
        if (isnan(at->own) || isnan(at->other))
            continue;
        change.measured++;
        change.is_tested |= !isnan(at->p_value);
        if (!gs_same_figure(at->own, at->other) && !(at->p_value >= GS_SIGNIFICANCE) &&
            fabs(at->own / at->other - 1) >= least_change)
            add_move(at->own > at->other ? &rises : &falls, *at, (guint)(at - contrasts));
    }
    change.usual = rises.count > falls.count ? rises : falls;
    change.contrary = rises.count > falls.count ? falls : rises;
    return change;
}

static Change measure_change(const GsAnalysis *analysis, const char *metric,
                             const Contrast *contrasts, guint points) {
    if (!is_one_draw(analysis))
        return count_moves(metric, contrasts, points, 0);
    const Change change = count_moves(metric, contrasts, points, LEAST_UNTESTED_CHANGE);
    return 2 * change.usual.count > points
               ? change
               : count_moves(metric, contrasts, points, LEAST_ISOLATED_CHANGE);
}

static void add_difference(GString *text, const GsAnalysis *analysis, const char *metric,
                           const Moves *moves) {
    const Contrast widest = moves->widest;
    const double typical = fmax(fabs(widest.own), fabs(widest.other));
    g_autofree char *before = format_quantity(analysis, metric, widest.other, typical);
    g_autofree char *after = format_quantity(analysis, metric, widest.own, typical);
    g_string_append_printf(text, " from %s to %s%s", before, after,
                           moves->count > 1 ? " in the largest case" : "");
}

/* Along one parameter, how the ranked metric's change depends on it is part of the answer. */
static bool names_points(const GsAnalysis *analysis, const char *metric, const Moves *moves) {
    return analysis->results->scenario && analysis->swept->len == 1 &&
           moves->count == analysis->points->len && strcmp(metric, analysis->metric) == 0;
}

/* As " by 5.0 to 7.5%", or in figures where a ratio would say nothing. */
static void add_size(GString *text, const GsAnalysis *analysis, const char *metric,
                     const Moves *moves) {
    if (moves->lacks_ratio || moves->most == 0) {
        add_difference(text, analysis, metric, moves);
        return;
    }
    const bool is_factor = moves->most >= 2;
    const double slightest = moves->is_up ? moves->least : moves->most;
    const double greatest = moves->is_up ? moves->most : moves->least;
    g_autofree char *low = is_factor ? format_factor(slightest) : format_percent(slightest - 1);
    g_autofree char *high = is_factor ? format_factor(greatest) : format_percent(greatest - 1);
    g_string_append(text, is_factor ? " by a factor of " : " by ");
    const char *unit = is_factor ? "" : "%";
    if (strcmp(low, high) == 0)
        g_string_append_printf(text, "%s%s", high, unit);
    else if (names_points(analysis, metric, moves))
        g_string_append_printf(
            text, "%s%s (%s) to %s%s (%s)", low, unit,
            point_at(analysis, moves->is_up ? moves->at_least : moves->at_most)->name, high, unit,
            point_at(analysis, moves->is_up ? moves->at_most : moves->at_least)->name);
    else
        g_string_append_printf(text, "%s to %s%s", low, high, unit);
}

/* Where it holds stands in parentheses, so that it is not read as said of the whole list. */
static char *describe_change(const GsAnalysis *analysis, const Change *change) {
    g_autofree char *label = metric_label(analysis, change->metric);
    const char *preposition = analysis->results->scenario ? "at" : "on";
    GString *text = g_string_new(label);
    add_size(text, analysis, change->metric, &change->usual);
    if (change->usual.count == change->points)
        return g_string_free(text, FALSE);
    g_string_append_printf(text, " (%s ", preposition);
    if (change->points == 2)
        g_string_append(text, point_at(analysis, change->usual.at_most)->name);
    else
        g_string_append_printf(text, "%u of the %u %s", change->usual.count, change->points,
                               point_word(analysis->results, true));
    const Moves *contrary = &change->contrary;
    if (contrary->count > 0) {
        g_autofree char *count = g_strdup_printf("%u others", contrary->count);
        g_string_append_printf(text, "; %s %s it %s", preposition,
                               contrary->count == 1 ? point_at(analysis, contrary->at_most)->name
                                                    : count,
                               contrary->is_up ? "rises" : "falls");
        add_size(text, analysis, change->metric, contrary);
    } else if (change->is_tested) {
        g_string_append(text, "; unclear elsewhere");
    }
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

static bool is_cost(const GsAnalysis *analysis, const Change *change) {
    return better_way(analysis, change->metric) ==
           (change->usual.is_up ? GS_BETTER_LESS : GS_BETTER_MORE);
}

/* Gains come before costs, and within each the direction of the ranked metric comes first. Returns
 * whether anything moves. */
static bool add_clauses(GString *text, const GsAnalysis *analysis, const Change *changes,
                        guint count) {
    const Change *last = NULL;
    for (int clause = 0; clause < 4; clause++) {
        const bool are_costs = clause >= 2, are_up = (clause % 2 == 0) == changes->usual.is_up;
        g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
        const Change *member = NULL;
        for (const Change *at = changes; at < changes + count; at++)
            if (at->usual.count > 0 && at->usual.is_up == are_up &&
                is_cost(analysis, at) == are_costs) {
                g_ptr_array_add(phrases, describe_change(analysis, at));
                member = at;
            }
        if (!member)
            continue;
        if (last && is_cost(analysis, last) == are_costs)
            g_string_append(text, ", and");
        else if (last)
            g_string_append(text, last->usual.is_up == are_up ? ", but also" : ", but");
        add_list(g_string_append(text, are_up ? " raises " : " lowers "), phrases, "and");
        last = member;
    }
    return last;
}

static void add_unmoved(GString *text, const GsAnalysis *analysis, const Change *changes,
                        guint count, bool others_move) {
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    bool is_tested = false;
    for (const Change *at = changes; at < changes + count; at++)
        if (at->usual.count == 0 && at->measured > 0) {
            g_ptr_array_add(labels, metric_label(analysis, at->metric));
            is_tested |= at->is_tested;
        }
    const char *slight = changes->points > 1 ? "under 5%" : "under 1%";
    const char *size = is_tested ? "no clear" : is_one_draw(analysis) ? slight : "no";
    if (labels->len > 0)
        g_string_append_printf(
            text, others_move ? ", with %s change in " : " makes %s difference to ", size);
    else if (!others_move)
        g_string_append(text, " has no figures to compare");
    add_list(text, labels, is_one_draw(analysis) ? "and" : "or");
}

/* The contrasts go metric by metric, from the ranked one. That was chosen beforehand, so its tests
 * are a family of their own, and at one point they agree with the table's. */
static void add_changes(GString *text, const GsAnalysis *analysis, char **metrics,
                        Contrast *contrasts, guint points) {
    const guint count = g_strv_length(metrics);
    correct_together(contrasts, points);
    correct_together(contrasts + points, (count - 1) * points);
    g_autofree Change *changes = g_new0(Change, count);
    for (guint i = 0; i < count; i++)
        changes[i] = measure_change(analysis, metrics[i], contrasts + (size_t)i * points, points);
    const bool others_move = add_clauses(text, analysis, changes, count);
    if (!others_move || analysis->subjects->len < 2) /* or the answer grows too long */
        add_unmoved(text, analysis, changes, count, others_move);
}

void add_trade_off(GString *text, const GsAnalysis *analysis, int contender, int rival) {
    g_auto(GStrv) metrics = stated_metrics(analysis);
    const guint points = analysis->points->len, count = g_strv_length(metrics) * points;
    g_autofree Contrast *contrasts = g_new0(Contrast, count);
    for (guint i = 0; i < count; i++) {
        contrasts[i] = contrast_contenders(analysis, point_at(analysis, i % points), contender,
                                           rival, metrics[i / points]);
        /* Each of many matrices is one observation, as it is in the count of wins. */
        if (points > 1 && !analysis->results->scenario)
            contrasts[i].p_value = NAN;
    }
    g_string_append(text, analysis->contenders[contender]);
    add_changes(text, analysis, metrics, contrasts, points);
}

void add_trade_off_of_points(GString *text, const GsAnalysis *analysis, const GsPoint *own,
                             const GsPoint *other, double p_value) {
    g_auto(GStrv) metrics = stated_metrics(analysis);
    g_autofree Contrast *contrasts = g_new0(Contrast, g_strv_length(metrics));
    for (guint i = 0; metrics[i]; i++)
        contrasts[i] = contrast_samples(analysis, (Sample){own, 0}, (Sample){other, 0}, metrics[i],
                                        pairs_of(analysis->points->len));
    contrasts[0].p_value = p_value;
    /* The names of points in two dimensions have commas, and would run together. */
    const bool are_named = analysis->swept->len == 1;
    g_string_append_printf(text, "Against %s, %s", are_named ? other->name : "the worst point",
                           are_named ? own->name : "the best");
    add_changes(text, analysis, metrics, contrasts, 1);
}
