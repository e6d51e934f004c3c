#include "lib/results/lost_jobs.h"

/* What one lost job could have done to a metric. */
typedef enum {
    EFFECT_UNKNOWN,
    EFFECT_ON_MEAN, /* it would have been one more wait or response */
    EFFECT_ANY,     /* it might have set the figure */
    EFFECT_COUNTED, /* the metric is one of losses, and has counted it */
} Effect;

typedef struct {
    const char *pattern;
    bool counts_cut_off; /* with their time so far, unless they starved */
    Effect effect;
} LossRule;

static LossRule rule_for(const char *metric) {
    static const LossRule rules[] = {
        {"makespan", false, EFFECT_ANY},
        {"*energy", false, EFFECT_ANY},
        {"energy_cost", false, EFFECT_ANY},
        {"carbon", false, EFFECT_ANY},
        {"peak_power", false, EFFECT_ANY},
        {"max_wait", true, EFFECT_ANY},
        {"max_response", true, EFFECT_ANY},
        {"workflow_response", true, EFFECT_ANY},
        {"mean_wait", true, EFFECT_ON_MEAN},
        {"mean_response", true, EFFECT_ON_MEAN},
        {"*_user_response", true, EFFECT_UNKNOWN},
        {"response:*", true, EFFECT_UNKNOWN},
        {"*_bounded_slowdown", true, EFFECT_UNKNOWN},
        {"p??_wait", true, EFFECT_UNKNOWN},
        {"wait:*", true, EFFECT_UNKNOWN},
        {"slowdown:*", true, EFFECT_UNKNOWN},
        {"deadline_*", true, EFFECT_UNKNOWN},
        {"loss_ratio*", false, EFFECT_COUNTED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (g_pattern_match_simple(rules[i].pattern, metric))
            return rules[i];
    return (LossRule){metric, false, EFFECT_UNKNOWN};
}

/* A contender over the point's replications. */
typedef struct {
    double badness, jobs, starved; /* means */
    double longest_wait, longest;  /* that any of its jobs took */
    int ahead;   /* unplaced contenders that it may not rank above; -1 once it is placed */
    int setback; /* the least that it can have, until it is placed */
    int holder;  /* as a standing's held_by */
} Entrant;

typedef struct {
    const Score *scores;
    int replications, count;
    Effect effect;
    Entrant *entrants;
} Field;

static bool could_be_chance(const Field *field, int contender, int rival) {
    g_autofree double *shortfalls = g_new(double, field->replications);
    bool is_ever_ahead = false;
    for (int i = 0; i < field->replications; i++) {
        const Score *row = field->scores + (size_t)i * field->count;
        shortfalls[i] = row[rival].jobs - row[contender].jobs;
        is_ever_ahead |= shortfalls[i] < 0;
    }
    const GsEstimate shortfall = gs_estimate(shortfalls, field->replications);
    return is_ever_ahead && shortfall.mean <= shortfall.margin;
}

static bool stays_behind(const Field *field, int contender, int rival) {
    const Entrant *own = &field->entrants[contender], *other = &field->entrants[rival];
    if (own->jobs >= other->jobs)
        return false;
    const double share = 1 - own->jobs / other->jobs, lead = other->badness - own->badness;
    /* Nothing shows that such a wait would ever end, so it could outweigh any lead. */
    const bool is_unbounded = own->starved > other->starved && own->longest_wait > other->longest;
    const bool matters = share > LARGE_SHARE || is_unbounded || field->effect == EFFECT_ANY ||
                         (field->effect == EFFECT_ON_MEAN && share * other->longest >= lead);
    return matters && !could_be_chance(field, contender, rival);
}

static double figure_or_zero(const GsRun *run, const char *metric) {
    return fmax(gs_metrics_get(run->metrics, metric), 0);
}

double jobs_not_lost(const GsAnalysis *analysis, const GsRun *run) {
    const double completed = figure_or_zero(run, "completed");
    if (!rule_for(analysis->metric).counts_cut_off || run->omits_cut_off)
        return completed;
    return completed + figure_or_zero(run, "cut_off") - figure_or_zero(run, "starved");
}

bool lose_different_jobs(const GsAnalysis *analysis, const GsPoint *point, int first, int second) {
    const GsRun *const *runs = point->runs;
    for (int i = 0; i < point->replications; i++, runs += analysis->contender_count)
        if (jobs_not_lost(analysis, runs[first]) != jobs_not_lost(analysis, runs[second]))
            return true;
    return false;
}

static Entrant enter(const GsAnalysis *analysis, const GsPoint *point, int contender,
                     Score *scores) {
    const double mean = gs_point_estimate(analysis, point, contender, analysis->metric).mean;
    Entrant entrant = {.badness = badness_of(mean, analysis->more_is_better), .holder = -1};
    for (int i = 0; i < point->replications; i++) {
        const int index = i * analysis->contender_count + contender;
        const GsRun *run = point->runs[index];
        scores[index].jobs = jobs_not_lost(analysis, run);
        entrant.jobs += scores[index].jobs;
        entrant.starved += figure_or_zero(run, "starved");
        entrant.longest_wait = fmax(entrant.longest_wait, figure_or_zero(run, "max_wait"));
        entrant.longest = fmax(entrant.longest, figure_or_zero(run, "max_response"));
    }
    entrant.longest = fmax(entrant.longest, entrant.longest_wait);
    entrant.jobs /= point->replications;
    entrant.starved /= point->replications;
    return entrant;
}

static bool goes_before(const Entrant *one, const Entrant *other) {
    return gs_same_figure(one->badness, other->badness) ? one->setback < other->setback
                                                        : one->badness < other->badness;
}

/* NULL once all are placed. Until then there is one, since a contender stays behind only those with
 * more jobs. */
static const Entrant *best_that_may_follow(const Field *field) {
    const Entrant *best = NULL;
    for (const Entrant *each = field->entrants; each < field->entrants + field->count; each++)
        if (each->ahead == 0 && (!best || goes_before(each, best)))
            best = each;
    return best;
}

static void place(const Field *field, int contender, int setback) {
    Entrant *placed = &field->entrants[contender];
    placed->ahead = -1;
    placed->setback = setback;
    for (int i = 0; i < field->count; i++) {
        Entrant *held = &field->entrants[i];
        if (!stays_behind(field, i, contender))
            continue;
        if (held->setback <= setback || placed->jobs > field->entrants[held->holder].jobs)
            held->holder = contender;
        held->ahead--;
        held->setback = setback + 1;
    }
}

/* Those that tie are placed together, so that the order of listing puts nobody between them. */
static void place_all(const Field *field) {
    for (int i = 0; i < field->count; i++)
        for (int rival = 0; rival < field->count; rival++)
            field->entrants[i].ahead += stays_behind(field, i, rival);
    int setback = 0;
    for (const Entrant *best; (best = best_that_may_follow(field));) {
        setback = MAX(setback, best->setback);
        for (int i = 0; i < field->count; i++) {
            const Entrant *each = &field->entrants[i];
            if (each->ahead == 0 && each->setback <= setback &&
                gs_same_figure(each->badness, best->badness))
                place(field, i, setback);
        }
    }
}

void score_lost_jobs(const GsAnalysis *analysis, const GsPoint *point, Score *scores,
                     int *holders) {
    const int count = analysis->contender_count;
    g_autofree Entrant *entrants = g_new(Entrant, count);
    bool jobs_differ = false;
    for (int i = 0; i < count; i++) {
        entrants[i] = enter(analysis, point, i, scores);
        jobs_differ |= entrants[i].jobs != entrants[0].jobs;
    }
    const Effect effect = rule_for(analysis->metric).effect;
    if (jobs_differ && effect != EFFECT_COUNTED)
        place_all(&(Field){scores, point->replications, count, effect, entrants});
    for (int i = 0; i < count; i++) {
        holders[i] = entrants[i].holder;
        for (int k = 0; k < point->replications; k++)
            scores[k * count + i].setback = entrants[i].setback;
    }
}
