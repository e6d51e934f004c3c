/* Where different contenders win, finds what tells their points apart: a swept parameter, a
 * matrix's consistency or heterogeneity, or a graph's family. */
#include "lib/results/dimensions.h"
#include "lib/results/verdict.h"

#include <gridspan/random.h>

enum {
    SHUFFLES = 999,
    MOST_LEVELS = 24,
    MOST_WINNERS_NAMED = 4,
};

/* A way to sort points into levels. Its words stand around a list of levels, and "#" for the word
 * for points. */
typedef struct {
    const char *before, *after;
    const char *pattern; /* of a class's name; its group is the level */
} Factor;

#define DRAWN_GRAPH(family, tasks, ccr, range) "^" family "-" tasks "-ccr" ccr "-h" range "$"

static const Factor class_factors[] = {
    {"", " #", "^u_([cis])_(?:hi|lo)(?:hi|lo)$"},
    {"# of ", " task heterogeneity", "^u_[cis]_(hi|lo)(?:hi|lo)$"},
    {"# of ", " machine heterogeneity", "^u_[cis]_(?:hi|lo)(hi|lo)$"},
    {"", " #", DRAWN_GRAPH("(.+)", "\\d+", ".+", ".+")},
    {"# of ", " tasks", DRAWN_GRAPH(".+", "(\\d+)", ".+", ".+")},
    {"# with a CCR of ", "", DRAWN_GRAPH(".+", "\\d+", "(.+)", ".+")},
    {"# with a heterogeneity of ", "", DRAWN_GRAPH(".+", "\\d+", ".+", "(.+)")},
    {"# of class ", "", "^(.+)$"},
};

static const char *spell_out(const char *level) {
    static const char *const words[][2] = {{"c", "consistent"},
                                           {"i", "inconsistent"},
                                           {"s", "semi-consistent"},
                                           {"hi", "high"},
                                           {"lo", "low"}};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strcmp(level, words[i][0]) == 0)
            return words[i][1];
    return level;
}

typedef struct {
    char *before, *after;
    GPtrArray *levels;
    guint *level_of;     /* each point */
    bool is_last_resort; /* a list of classes explains less than any one trait of them */
} Split;

static void split_free(void *data) {
    Split *split = data;
    g_free(split->before);
    g_free(split->after);
    g_ptr_array_unref(split->levels);
    g_free(split->level_of);
    g_free(split);
}

static Split *split_new(const GsAnalysis *analysis, const char *before, const char *after) {
    return g_memdup2(&(Split){g_strdup(before), g_strdup(after),
                              g_ptr_array_new_with_free_func(g_free),
                              g_new(guint, analysis->points->len), false},
                     sizeof(Split));
}

/* Fails for no level, and for one too many. */
static bool place_point(Split *split, guint point, const char *level) {
    guint index = split->levels->len;
    if (level && !g_ptr_array_find_with_equal_func(split->levels, level, g_str_equal, &index))
        g_ptr_array_add(split->levels, g_strdup(level));
    split->level_of[point] = index;
    return level && split->levels->len <= MOST_LEVELS;
}

static void keep_split(GPtrArray *splits, Split *split, bool is_sound) {
    if (is_sound && split->levels->len > 1)
        g_ptr_array_add(splits, split);
    else
        split_free(split);
}

static void split_by_class(GPtrArray *splits, const GsAnalysis *analysis, const Factor *factor) {
    g_autoptr(GRegex) regex = g_regex_new(factor->pattern, G_REGEX_RAW, 0, NULL);
    Split *split = split_new(analysis, factor->before, factor->after);
    split->is_last_resort = factor == &class_factors[G_N_ELEMENTS(class_factors) - 1];
    bool is_sound = true;
    for (guint i = 0; is_sound && i < analysis->points->len; i++) {
        g_autoptr(GMatchInfo) match = NULL;
        const char *name = point_at(analysis, i)->runs[0]->class_name;
        g_autofree char *level =
            name && g_regex_match(regex, name, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
        is_sound = place_point(split, i, level ? spell_out(level) : NULL);
    }
    /* A class for each matrix would explain any winners. */
    keep_split(splits, split, is_sound && split->levels->len < analysis->points->len);
}

static void split_by_parameter(GPtrArray *splits, const GsAnalysis *analysis, int parameter) {
    g_autofree char *before =
        g_strconcat("# with ", analysis->results->parameters[parameter], "=", NULL);
    Split *split = split_new(analysis, before, "");
    bool is_sound = true;
    for (guint i = 0; is_sound && i < analysis->points->len; i++)
        is_sound = place_point(split, i, point_level(analysis, point_at(analysis, i), parameter));
    keep_split(splits, split, is_sound);
}

typedef struct {
    int points;
    int winner, wins; /* who wins the most of them */
} Level;

/* Returns how many points the winner of their level wins. */
static int tally(const GsAnalysis *analysis, const Split *split, const int *winners,
                 Level levels[MOST_LEVELS]) {
    g_autofree int *wins = g_new0(int, (size_t)split->levels->len * analysis->contender_count);
    memset(levels, 0, MOST_LEVELS * sizeof *levels);
    int explained = 0;
    for (guint i = 0; i < analysis->points->len; i++) {
        Level *level = &levels[split->level_of[i]];
        level->points++;
        if (winners[i] >= 0 &&
            ++wins[split->level_of[i] * analysis->contender_count + winners[i]] > level->wins) {
            *level = (Level){level->points, winners[i], level->wins + 1};
            explained++;
        }
    }
    return explained;
}

static bool is_won(const Level *level) {
    return 3 * level->wins >= 2 * level->points;
}

/* Those that win two thirds of some level, in the order of the levels. */
static GArray *winners_of_levels(const Split *split, const Level *levels) {
    GArray *found = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < split->levels->len; i++) {
        bool is_new = is_won(&levels[i]);
        for (guint k = 0; k < found->len; k++)
            is_new &= g_array_index(found, int, k) != levels[i].winner;
        if (is_new)
            g_array_append_val(found, levels[i].winner);
    }
    return found;
}

/* NULL unless some factor gives two levels to different contenders. Each level must earn its place,
 * or the finest split would always explain the most. */
static const Split *best_split(const GsAnalysis *analysis, const GPtrArray *splits,
                               const int *winners) {
    const Split *best = NULL;
    double best_score = -INFINITY;
    for (guint i = 0; i < splits->len; i++) {
        const Split *split = splits->pdata[i];
        Level levels[MOST_LEVELS];
        const double score = tally(analysis, split, winners, levels) -
                             split->levels->len * fmax(0.5, 0.01 * analysis->points->len);
        g_autoptr(GArray) found = winners_of_levels(split, levels);
        if (found->len > 1 && score > best_score && !(best && split->is_last_resort)) {
            best = split;
            best_score = score;
        }
    }
    return best;
}

/* A permutation test: how often winners dealt out at random are explained as well. The risk is
 * shared among the factors that were tried. */
static bool could_be_chance(const GsAnalysis *analysis, const Split *split, const int *winners,
                            guint factors) {
    const int count = (int)analysis->points->len;
    g_autofree int *dealt = g_memdup2(winners, count * sizeof *winners);
    GsRandom random = gs_random(gs_seed(1, 0), "factors");
    Level levels[MOST_LEVELS];
    const int explained = tally(analysis, split, winners, levels);
    int as_good = 1;
    for (int shuffle = 0; shuffle < SHUFFLES; shuffle++) {
        for (int i = count - 1; i > 0; i--) {
            const int other = gs_random_below(&random, i + 1), winner = dealt[i];
            dealt[i] = dealt[other];
            dealt[other] = winner;
        }
        as_good += tally(analysis, split, dealt, levels) >= explained;
    }
    return as_good * factors >= GS_SIGNIFICANCE * (SHUFFLES + 1);
}

static void add_words(GString *text, const char *words, const char *points) {
    const char *mark = strchr(words, '#');
    if (mark)
        g_string_append_printf(text, "%.*s%s", (int)(mark - words), words, points);
    g_string_append(text, mark ? mark + 1 : words);
}

static void add_winner(GString *text, const GsAnalysis *analysis, const Split *split,
                       const Level *levels, int winner) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    int points = 0, wins = 0;
    for (guint i = 0; i < split->levels->len; i++)
        if (is_won(&levels[i]) && levels[i].winner == winner) {
            g_ptr_array_add(names, split->levels->pdata[i]);
            points += levels[i].points;
            wins += levels[i].wins;
        }
    g_string_append_printf(text, "%s wins ", analysis->contenders[winner]);
    if (wins < points)
        g_string_append_printf(text, "%d of the %d ", wins, points);
    else if (points > 2)
        g_string_append_printf(text, "all %d ", points);
    else
        g_string_append(text, points == 2 ? "both " : "the ");
    const char *word = point_word(analysis->results, points > 1);
    add_words(text, split->before, word);
    add_list(text, names, "or");
    add_words(text, split->after, word);
}

static bool has_no_exception(const Split *split, const Level *levels) {
    for (guint i = 0; i < split->levels->len; i++)
        if (is_won(&levels[i]) && levels[i].wins < levels[i].points)
            return false;
    return true;
}

/* Returns whether there is anything to say. A sweep's winners are tested at each point, and those
 * of matrices as a pattern. One that could be chance is told only if it has no exception. */
static bool add_winners(GString *text, const GsAnalysis *analysis, const GPtrArray *splits,
                        const int *winners) {
    const Split *split = best_split(analysis, splits, winners);
    if (!split)
        return false;
    Level levels[MOST_LEVELS];
    tally(analysis, split, winners, levels);
    const bool is_doubtful =
        !analysis->results->scenario && could_be_chance(analysis, split, winners, splits->len);
    if (is_doubtful && !has_no_exception(split, levels))
        return false;
    g_autoptr(GArray) found = winners_of_levels(split, levels);
    for (guint i = 0; i < MIN(found->len, MOST_WINNERS_NAMED); i++)
        add_winner(g_string_append(text, i > 0 ? "; " : ""), analysis, split, levels,
                   g_array_index(found, int, i));
    g_string_append(text, is_doubtful ? ". With so few, that pattern could be chance." : ".");
    return true;
}

/* Of the two that lead overall; -1 for a tie. */
static int better_of_first_two(const GsAnalysis *analysis, const GsPoint *point) {
    const int first = contender_in_place(analysis, 0);
    const int second = contender_in_place(analysis, leader_count(analysis, &analysis->overall));
    if (gs_same_figure(gs_point_estimate(analysis, point, first, analysis->metric).mean,
                       gs_point_estimate(analysis, point, second, analysis->metric).mean))
        return -1;
    return standing_of(&point->ranking, first) < standing_of(&point->ranking, second) ? first
                                                                                      : second;
}

void add_winners_by_factor(GString *text, const GsAnalysis *analysis) {
    const bool is_sweep = analysis->results->scenario;
    g_autoptr(GPtrArray) splits = g_ptr_array_new_with_free_func(split_free);
    for (guint i = 0; i < analysis->swept->len; i++)
        split_by_parameter(splits, analysis, g_array_index(analysis->swept, int, i));
    for (size_t i = 0; !is_sweep && i < G_N_ELEMENTS(class_factors); i++)
        split_by_class(splits, analysis, &class_factors[i]);
    g_autofree int *winners =
        is_sweep ? clear_winners(analysis) : g_new(int, analysis->points->len);
    for (guint i = 0; !is_sweep && i < analysis->points->len; i++)
        winners[i] = sole_leader(analysis, point_at(analysis, i));
    if (add_winners(text, analysis, splits, winners) || is_sweep ||
        leader_count(analysis, &analysis->overall) == analysis->contender_count)
        return;
    /* Ties and third parties can hide what tells the first two apart. */
    for (guint i = 0; i < analysis->points->len; i++)
        winners[i] = better_of_first_two(analysis, point_at(analysis, i));
    if (add_winners(text, analysis, splits, winners))
        g_string_prepend(text, "Between the first two, ");
}
