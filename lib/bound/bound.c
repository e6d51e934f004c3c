/* Follows the weights that balance a smooth split of the tasks, while the split sharpens. Any
 * weights give a valid bound, so only `certify` has to be exact. */
#include "lib/bound/split.h"

#include <float.h>
#include <gridspan/bound.h>
#include <gridspan/etc.h>
#include <stdlib.h>

#define FIRST_SHARPNESS 16.0
#define LAST_SHARPNESS 1e7
#define SHARPENING 4.0
#define FIRST_RADIUS 4.0
#define LEAST_WEIGHT 1e-60
/* The relative distance from the linear program's optimum that is close enough. */
#define TOLERANCE 1e-6
/* A round that ends with more than this has stalled, and later ones sharpen only below it. */
#define STALLED_IMBALANCE 1e-4

enum {
    MAX_STEPS = 400, /* in a round */
    MAX_ROUNDS = 3,
    MAX_STEPS_PER_SHARPNESS = 40
};

typedef struct {
    double ready;
    int machine;
} Opening;

struct GsBound {
    Split split;
    int machines;
    Opening *openings; /* earliest first */
    bool whole_numbers;
    double longest_task; /* the latest of the tasks' earliest completions */
    double best_level;
    double *best_weights;

    double *weights;
    double *excess; /* of each weighted load over the common level */
    double *step;   /* the last relative change of the weights */
    double slope;   /* of the bound along that step, where it began; 0 for no step */
    double sharpness, radius;
    int round, steps, steps_at_sharpness;
    bool finished;
};

static int compare_openings(const void *first, const void *second) {
    const Opening *a = first, *b = second;
    return a->ready != b->ready ? (a->ready > b->ready) - (a->ready < b->ready)
                                : a->machine - b->machine;
}

static void normalise(double *weights, int machines) {
    double sum = 0;
    for (int machine = 0; machine < machines; machine++)
        sum += weights[machine];
    for (int machine = 0; machine < machines; machine++)
        weights[machine] = MAX(weights[machine] / sum, LEAST_WEIGHT);
}

/* Finds the longest task, and starts each weight at the machine's mean relative speed. */
static void survey(GsBound *bound, const double *ready) {
    const int machines = bound->machines;
    g_autofree double *slowness = g_new0(double, machines);
    g_autofree int *runnable = g_new0(int, machines);
    for (int task = 0; task < bound->split.tasks; task++) {
        const double *row = bound->split.times + (size_t)task * machines;
        double earliest = INFINITY, sum = 0;
        for (int machine = 0; machine < machines; machine++) {
            earliest = MIN(row[machine] + (ready ? ready[machine] : 0), earliest);
            sum += row[machine] < INFINITY ? row[machine] : 0;
        }
        bound->longest_task = MAX(bound->longest_task, earliest);
        const double scale = 1 / sum;
        for (int machine = 0; machine < machines && isnormal(scale); machine++)
            if (row[machine] < INFINITY) {
                slowness[machine] += row[machine] * scale;
                runnable[machine]++;
            }
    }
    for (int machine = 0; machine < machines; machine++)
        bound->weights[machine] = (runnable[machine] + 1e-9) / (slowness[machine] + 1e-9);
    normalise(bound->weights, machines);
    bound->split.work += 3 * (uint64_t)bound->split.tasks * machines;
}

GsBound *gs_bound_new(const double *times, const double *ready, int tasks, int machines) {
    GsBound *bound = g_new(GsBound, 1);
    *bound = (GsBound){.machines = machines,
                       .openings = g_new(Opening, machines),
                       .whole_numbers = gs_decimal_scale(times, (size_t)tasks * machines) == 1 &&
                                        (!ready || gs_decimal_scale(ready, machines) == 1),
                       .weights = g_new(double, machines),
                       .excess = g_new(double, machines),
                       .step = g_new0(double, machines),
                       .sharpness = FIRST_SHARPNESS,
                       .radius = FIRST_RADIUS};
    split_init(&bound->split, times, tasks, machines);
    for (int machine = 0; machine < machines; machine++)
        bound->openings[machine] = (Opening){ready ? ready[machine] : 0, machine};
    if (ready)
        qsort(bound->openings, machines, sizeof(Opening), compare_openings);
    survey(bound, ready);
    bound->best_weights = g_memdup2(bound->weights, machines * sizeof(double));
    return bound;
}

void gs_bound_free(GsBound *bound) {
    if (!bound)
        return;
    split_clear(&bound->split);
    g_free(bound->openings);
    g_free(bound->best_weights);
    g_free(bound->weights);
    g_free(bound->excess);
    g_free(bound->step);
    g_free(bound);
}

/* The time by which the machines, each from its ready time on, can do this much weighted work. */
static double level_for(const GsBound *bound, double weighted_work) {
    double level = INFINITY, weight = 0;
    for (int i = 0; i < bound->machines && bound->openings[i].ready < INFINITY; i++) {
        const Opening opening = bound->openings[i];
        weight += bound->weights[opening.machine];
        weighted_work += bound->weights[opening.machine] * opening.ready;
        level = MIN(level, weighted_work / weight);
    }
    return level;
}

/* All terms are positive, so each operation errs by half a unit in the last place at most. The
 * margin covers ours and those of whoever adds up a schedule; the first test rules out underflow.
 */
static void certify(GsBound *bound) {
    const double margin = (bound->split.tasks + bound->machines + 4.0) * DBL_EPSILON;
    const double level = level_for(bound, bound->split.total_cost) * (1 - margin);
    if (bound->split.total_cost > 1e-290 && level < INFINITY && level > bound->best_level) {
        bound->best_level = level;
        memcpy(bound->best_weights, bound->weights, bound->machines * sizeof(double));
    }
}

typedef struct {
    double imbalance; /* the sum of the sizes of the excesses */
    double overload;  /* the worst relative one, which a machine's low weight does not hide */
    double blur;      /* how much the split's weighted work exceeds the least, relatively */
} Balance;

static Balance measure_excess(GsBound *bound) {
    const double *loads = bound->split.loads;
    double weighted_work = 0;
    for (int machine = 0; machine < bound->machines; machine++)
        weighted_work += bound->weights[machine] * loads[machine];
    const double level = level_for(bound, weighted_work);
    Balance balance = {.blur = weighted_work / bound->split.total_cost - 1};
    for (int i = 0; i < bound->machines; i++) {
        const int machine = bound->openings[i].machine;
        const double room = MAX(level - bound->openings[i].ready, 0);
        bound->excess[machine] = bound->weights[machine] * (loads[machine] - room) / weighted_work;
        balance.imbalance += fabs(bound->excess[machine]);
        balance.overload = MAX(balance.overload, (loads[machine] - room) / level);
    }
    return balance;
}

static double slope_along_step(const GsBound *bound) {
    double slope = 0;
    for (int machine = 0; machine < bound->machines; machine++)
        slope += bound->excess[machine] * bound->step[machine];
    return slope;
}

static void move_weights(GsBound *bound, double fraction) {
    for (int machine = 0; machine < bound->machines; machine++)
        bound->weights[machine] =
            split_moved_weight(bound->weights[machine], fraction * bound->step[machine]);
    normalise(bound->weights, bound->machines);
}

static void retreat(GsBound *bound) {
    move_weights(bound, -0.6);
    for (int machine = 0; machine < bound->machines; machine++)
        bound->step[machine] *= 0.4;
    bound->slope *= 0.4;
    bound->radius *= 0.4;
}

static void advance(GsBound *bound) {
    split_balance(&bound->split, bound->excess, bound->radius, bound->step);
    for (int machine = 0; machine < bound->machines; machine++)
        bound->step[machine] =
            CLAMP(bound->step[machine], -bound->radius, bound->radius) / bound->sharpness;
    bound->slope = slope_along_step(bound);
    move_weights(bound, 1);
}

static void sharpen(GsBound *bound) {
    bound->sharpness *= SHARPENING;
    bound->radius = FIRST_RADIUS;
    bound->slope = 0;
    bound->steps_at_sharpness = 0;
}

/* A sharp split moves weights slowly. Where few tasks link two groups of machines, a round can
 * sharpen before their weights are in proportion, so the next starts blunt again and takes care. */
static bool start_over(GsBound *bound) {
    bound->finished = ++bound->round == MAX_ROUNDS;
    memcpy(bound->weights, bound->best_weights, bound->machines * sizeof(double));
    sharpen(bound);
    bound->sharpness = FIRST_SHARPNESS;
    bound->steps = 0;
    return !bound->finished;
}

bool gs_bound_refine(GsBound *bound) {
    if (bound->finished || !split_tasks(&bound->split, bound->weights, bound->sharpness) ||
        !isnormal(bound->split.total_cost))
        return false;
    certify(bound);
    if (++bound->steps >= MAX_STEPS)
        return start_over(bound);
    const Balance balance = measure_excess(bound);
    const double slope = slope_along_step(bound);
    const bool out_of_steps = ++bound->steps_at_sharpness >= MAX_STEPS_PER_SHARPNESS;
    if (bound->slope > 0 && slope < -0.6 * bound->slope && !out_of_steps) {
        retreat(bound);
        return true;
    }
    if (bound->slope > 0 && slope > 0.2 * bound->slope)
        bound->radius = MIN(2 * bound->radius, 2 * bound->sharpness);
    const bool sharp_enough = balance.blur <= TOLERANCE || bound->sharpness >= LAST_SHARPNESS;
    const bool balanced = balance.imbalance < 1e-5 && balance.overload < 1e-3;
    bound->finished = sharp_enough && (balanced || out_of_steps);
    if (bound->finished)
        return balance.imbalance > STALLED_IMBALANCE && start_over(bound);
    advance(bound);
    const double enough =
        bound->round > 0 ? STALLED_IMBALANCE : MIN(0.02, 2 / sqrt(bound->sharpness));
    const bool nearly_balanced = balance.imbalance < enough && balance.overload < 0.5;
    if (!sharp_enough && (nearly_balanced || out_of_steps))
        sharpen(bound);
    return true;
}

double gs_bound_value(const GsBound *bound) {
    const double level = bound->whole_numbers ? ceil(bound->best_level) : bound->best_level;
    return MAX(level, bound->longest_task);
}

double gs_bound_linear(const GsBound *bound) {
    return bound->best_level;
}

const double *gs_bound_weights(const GsBound *bound) {
    return bound->best_weights;
}

uint64_t gs_bound_work(const GsBound *bound) {
    return bound->split.work;
}

GsQuickBound gs_quick_bound(const double *times, int tasks, int machines) {
    g_autoptr(GsBound) bound = gs_bound_new(times, NULL, tasks, machines);
    while (gs_bound_refine(bound)) {
    }
    return (GsQuickBound){gs_bound_value(bound), gs_bound_linear(bound)};
}

double gs_lower_bound(const double *times, int tasks, int machines) {
    return gs_quick_bound(times, tasks, machines).value;
}

bool gs_meets_bound(const double *times, int tasks, int machines, double makespan, double bound) {
    if (!(makespan <= bound * (1 + GS_BOUND_TOLERANCE)))
        return false;
    const double scale = gs_decimal_scale(times, (size_t)tasks * machines);
    const bool is_exact = makespan * scale <= GS_MOST_EXACT_UNITS;
    return is_exact ? (makespan - bound) * scale < 0.5 : true;
}
