/* Gathers the runs' notes. Those that differ only in their figures are one, with their ranges. */
#include "lib/results/dimensions.h"
#include "lib/results/summary.h"

typedef struct {
    const char *text;
    size_t length;
} Figure;

typedef struct {
    Figure first, least, most;
} Range;

typedef struct {
    const char *text; /* of its first run */
    int last_run, runs;
    GArray *ranges;
    bool *is_of;       /* each contender */
    bool names_differ; /* in digits that are part of a name, which no range can show */
} Note;

static void note_free(void *data) {
    Note *note = data;
    g_array_unref(note->ranges);
    g_free(note->is_of);
    g_free(note);
}

/* Its length is 0 if there is none. */
static Figure next_figure(const char *text) {
    text += strcspn(text, G_CSET_DIGITS);
    size_t length = strspn(text, G_CSET_DIGITS ".");
    while (length > 0 && text[length - 1] == '.')
        length--;
    return (Figure){text, length};
}

static const char *end_of(Figure figure) {
    return figure.text + figure.length;
}

static bool stands_alone(Figure figure, const char *sentence) {
    const char *end = end_of(figure) + (*end_of(figure) && strchr("%.,;:)", *end_of(figure)));
    return (figure.text == sentence || strchr(" (", figure.text[-1])) && strchr(" .,", *end);
}

static char *without_figures(const char *text) {
    GString *pattern = g_string_new(NULL);
    for (Figure figure; (figure = next_figure(text)).length > 0; text = end_of(figure))
        g_string_append_c(g_string_append_len(pattern, text, figure.text - text), '0');
    return g_string_free(g_string_append(pattern, text), FALSE);
}

static bool is_less(Figure first, Figure second) {
    return g_ascii_strtod(first.text, NULL) < g_ascii_strtod(second.text, NULL);
}

static void widen(Note *note, const char *text) {
    Figure figure = next_figure(text);
    for (guint i = 0; figure.length > 0; i++, figure = next_figure(end_of(figure))) {
        if (i == note->ranges->len)
            g_array_append_vals(note->ranges, &(Range){figure, figure, figure}, 1);
        Range *range = &g_array_index(note->ranges, Range, i);
        range->least = is_less(figure, range->least) ? figure : range->least;
        range->most = is_less(range->most, figure) ? figure : range->most;
        note->names_differ |= is_less(range->least, range->most) && !stands_alone(figure, text);
    }
}

typedef struct {
    const GsAnalysis *analysis;
    GPtrArray *notes;
    GHashTable *by_pattern;
} Gathering;

static void add_note(Gathering *all, const char *text, const GsRun *run, int contender) {
    g_autofree char *key = without_figures(text);
    Note *note = g_hash_table_lookup(all->by_pattern, key);
    /* One run's notes are all different, however alike they look. */
    if (note && note->last_run == run->number) {
        g_free(key);
        note = g_hash_table_lookup(all->by_pattern, key = g_strdup(text));
    }
    if (!note) {
        note = g_new(Note, 1);
        *note = (Note){text, .ranges = g_array_new(FALSE, FALSE, sizeof(Range)),
                       .is_of = g_new0(bool, all->analysis->contender_count)};
        g_ptr_array_add(all->notes, note);
        g_hash_table_insert(all->by_pattern, g_steal_pointer(&key), note);
    }
    note->last_run = run->number;
    note->runs++;
    note->is_of[contender] = true;
    widen(note, text);
}

static void add_text_with_ranges(GString *line, const Note *note) {
    const char *text = note->text;
    for (guint i = 0; !note->names_differ && i < note->ranges->len; i++) {
        const Range *range = &g_array_index(note->ranges, Range, i);
        g_string_append_len(line, text, range->first.text - text);
        g_string_append_len(line, range->least.text, (gssize)range->least.length);
        if (is_less(range->least, range->most))
            g_string_append_printf(line, " to %.*s", (int)range->most.length, range->most.text);
        text = end_of(range->first);
    }
    g_string_append(line, text);
}

static char *describe_note(const GsAnalysis *analysis, const Note *note, int runs_of_each) {
    GString *line = g_string_new("Note");
    int owners = 0;
    for (int i = 0; i < analysis->contender_count; i++)
        if (note->is_of[i])
            g_string_append_printf(line, "%s %s", owners++ > 0 ? "," : " on",
                                   analysis->contenders[i]);
    if (owners == analysis->contender_count)
        g_string_assign(line, "Note");
    add_text_with_ranges(g_string_append(line, ": "), note);
    if (note->names_differ)
        g_string_append_printf(line, " (In the first of %d runs with such a note.)", note->runs);
    else if (note->runs < owners * runs_of_each)
        g_string_append_printf(line, " (In %d of %d runs.)", note->runs, owners * runs_of_each);
    return g_string_free(line, FALSE);
}

/* Where a mean is of fewer replications than its heading says. */
static void note_empty_runs(GPtrArray *lines, const GsAnalysis *analysis) {
    int runs = 0, empty = 0;
    bool has_fewer = false;
    for (guint i = 0; i < analysis->points->len; i++) {
        const GsPoint *point = point_at(analysis, i);
        for (int contender = 0; contender < analysis->contender_count; contender++) {
            const int count = gs_point_estimate(analysis, point, contender, analysis->metric).count;
            runs += point->replications;
            empty += point->replications - count;
            has_fewer |= count > 0 && count < point->replications;
        }
    }
    if (has_fewer)
        g_ptr_array_add(
            lines,
            g_strdup_printf(
                "Note: %s is empty in %d of the %d runs, so its means and tests leave those out.",
                analysis->metric, empty, runs));
}

/* Where some contenders have the ranked metric, and others never do. */
static void note_lack(GPtrArray *lines, const GsAnalysis *analysis) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (int contender = 0; contender < analysis->contender_count; contender++)
        if (!has_figure(analysis, contender))
            g_ptr_array_add(names, analysis->contenders[contender]);
    if (names->len == 0 || (int)names->len == analysis->contender_count)
        return;
    GString *line = g_string_new("Note on ");
    add_list(line, names, "and");
    g_string_append_printf(line, ": %s is empty in every run, so nothing is compared on it.",
                           analysis->metric);
    g_ptr_array_add(lines, g_string_free(line, FALSE));
}

static void note_unused_parameters(GPtrArray *lines, const GsResults *results) {
    for (int parameter = 0; results->parameters[parameter]; parameter++)
        if (is_unused(results, parameter))
            g_ptr_array_add(
                lines,
                g_strdup_printf("Note: no run uses the parameter %s, so its values count as one.",
                                results->parameters[parameter]));
}

char **gs_analysis_notes(const GsAnalysis *analysis) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(note_free);
    g_autoptr(GHashTable) by_pattern = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Gathering all = {analysis, notes, by_pattern};
    int runs_of_each = 0;
    for (guint i = 0; i < analysis->points->len; i++) {
        const GsPoint *point = point_at(analysis, i);
        const char *text;
        runs_of_each += point->replications;
        for (int k = 0; k < point->replications * analysis->contender_count; k++)
            for (size_t nth = 0; (text = gs_metrics_nth_note(point->runs[k]->metrics, nth)); nth++)
                add_note(&all, text, point->runs[k], k % analysis->contender_count);
    }
    GPtrArray *lines = g_ptr_array_new();
    for (guint i = 0; i < notes->len; i++)
        g_ptr_array_add(lines, describe_note(analysis, notes->pdata[i], runs_of_each));
    note_empty_runs(lines, analysis);
    note_lack(lines, analysis);
    note_unused_parameters(lines, analysis->results);
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}
