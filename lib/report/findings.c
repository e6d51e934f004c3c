/* The report's sentences: the question, its answer, the other findings and the notes. */
#include "lib/report/page.h"
#include "lib/results/summary.h"

enum {
    MOST_SENTENCES = 200,
    MOST_OPEN_NOTES = 3,
};

static char *swept_names(const GsAnalysis *analysis) {
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < analysis->swept->len; i++)
        g_string_append_printf(
            names, "%s%s",
            i == 0                         ? ""
            : i + 1 < analysis->swept->len ? ", "
                                           : " and ",
            analysis->results->parameters[g_array_index(analysis->swept, int, i)]);
    return g_string_free(names, FALSE);
}

/* For an experiment that does not state its own. */
static char *imply_question(const GsAnalysis *analysis) {
    const GsResults *results = analysis->results;
    const guint points = analysis->points->len;
    g_autofree char *metric = gs_metric_label(analysis->metric, !results->scenario);
    g_autofree char *swept = swept_names(analysis);
    g_autofree char *where =
        results->scenario ? g_strconcat(*swept ? " across the values of " : "", swept, NULL)
        : points == 1     ? g_strconcat(" on ", point_at(analysis, 0)->name, NULL)
                          : g_strdup_printf(" on %u %s", points, point_word(results, true));
    if (analysis->contender_count > 1)
        return g_strdup_printf("Which of %d %s does best in %s%s?", analysis->contender_count,
                               results->scenario ? "contenders" : "schedulers", metric, where);
    if (*swept)
        return g_strdup_printf("What is the effect of %s on %s?", swept, metric);
    if (results->scenario)
        return g_strdup_printf("What %s does this scenario give?", metric);
    return g_strdup_printf("What %s does %s reach%s?", metric, analysis->contenders[0], where);
}

static void add_sentences(Page *page, const char *tag, char *const *sentences) {
    for (int i = 0; sentences[i] && i < MOST_SENTENCES; i++)
        page_text(page, tag, sentences[i]);
    if (g_strv_length((char **)sentences) > MOST_SENTENCES)
        page_text(page, "p", "The folder's summary.md has the rest.");
}

void add_question_and_answer(Page *page) {
    const GsAnalysis *analysis = page->analysis;
    const bool has_points = analysis->points->len > 0;
    g_autofree char *question = page->results->description ? g_strdup(page->results->description)
                                : has_points               ? imply_question(analysis)
                                                           : NULL;
    g_autofree char *answer = gs_analysis_answer(analysis);
    g_auto(GStrv) caveats = gs_results_caveats(page->results);
    if (question)
        page_text(page, "p class=\"question\"", question);
    page_text(page, "p class=\"answer\"", answer);
    add_sentences(page, "p class=\"caveat\"", caveats);
}

void add_findings(Page *page) {
    if (page->lacks_named_figure) {
        g_autofree char *note = g_strdup_printf(
            "The scenario names '%s' as its main figure, but no run drew one of that name. A "
            "figure's name ends the names of its files, as in run-1-gantt.svg.",
            page->results->figure);
        page_text(page, "p class=\"caveat\"", note);
    }
    g_auto(GStrv) notes = gs_analysis_notes(page->analysis);
    g_auto(GStrv) caveats = gs_results_caveats(page->results); /* they are at the top */
    Fold fold = page_begin_fold(page, "All findings", false);
    g_auto(GStrv) verdict = gs_analysis_verdict(page->analysis);
    add_sentences(page, "p", verdict + g_strv_length(caveats));
    page_end_fold(page, fold);
    /* A note may say that a setting did not act, so a few stay in view. */
    g_autofree char *title = g_strdup_printf("Notes (%u)", g_strv_length(notes));
    fold = page_begin_fold(page, title, g_strv_length(notes) <= MOST_OPEN_NOTES);
    add_sentences(page, "p", notes);
    page_end_fold(page, fold);
}
