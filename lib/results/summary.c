/* The summary as a whole: the verdict, tables and notes. */
#include "lib/results/columns.h"
#include "lib/results/table.h"
#include "lib/results/tables.h"

enum {
    SCREEN_LINES = 40,
};

/* The first has the chosen metrics, or for NULL those that matter. */
static GArray *make_tables(const GsAnalysis *analysis, char *const *chosen) {
    GArray *sections = sections_new();
    const guint points = analysis->points->len;
    const bool has_matrices = points > 1 && !analysis->results->scenario;
    if (points == 0)
        return sections;
    if (chosen || !has_matrices)
        add_point_section(analysis, chosen ? chosen : analysis->shown, sections);
    else
        add_cross_section(analysis, CROSS_SPREAD, sections);
    if (has_matrices || (points > 1 && analysis->contender_count > 1))
        add_overall_section(analysis, sections);
    add_class_gaps(analysis, sections);
    add_job_class_section(analysis, sections);
    add_joining_section(analysis, sections);
    return sections;
}

GArray *gs_analysis_tables(const GsAnalysis *analysis) {
    return make_tables(analysis, NULL);
}

static GArray *make_chosen_tables(const GsAnalysis *analysis, const char *columns,
                                  GPtrArray *notes) {
    g_auto(GStrv) chosen = chosen_columns(analysis, columns, notes);
    GArray *sections = make_tables(analysis, chosen);
    if (is_every_column(columns))
        add_class_records(analysis, sections);
    else
        g_array_set_size(sections, MIN(sections->len, 1));
    return sections;
}

GArray *gs_analysis_all_tables(const GsAnalysis *analysis) {
    return make_chosen_tables(analysis, "all", NULL);
}

static void write_sentences(char *const *sentences, GsFormat format, GString *out) {
    for (char *const *sentence = sentences; *sentence; sentence++) {
        if (out->len > 0 && (sentence == sentences || format != GS_FORMAT_TEXT))
            g_string_append_c(out, '\n');
        gs_write_paragraph(*sentence, 0, format, out);
    }
}

static int count_lines(const GString *text) {
    int lines = 0;
    for (const char *at = text->str; (at = strchr(at, '\n')); at++)
        lines++;
    return lines;
}

void gs_analysis_write_summary(const GsAnalysis *analysis, GsFormat format, const char *columns,
                               GString *out) {
    if (format == GS_FORMAT_JSON) {
        write_summary_json(analysis, out);
        return;
    }
    const bool is_brief = format == GS_FORMAT_TEXT && !columns;
    g_auto(GStrv) verdict = gs_analysis_verdict(analysis), of_runs = gs_analysis_notes(analysis);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (char **note = of_runs; *note; note++)
        g_ptr_array_add(notes, g_strdup(*note));
    g_autoptr(GArray) sections = is_brief  ? sections_new()
                                 : columns ? make_chosen_tables(analysis, columns, notes)
                                           : gs_analysis_tables(analysis);
    g_autoptr(GString) text = g_string_new(NULL), ending = g_string_new(NULL);
    write_sentences((char *[]){analysis->results->description, NULL}, format, text);
    write_sentences(verdict, format, text);
    write_sentences((char **)notes->pdata, format, ending);
    for (guint i = 0; i < sections->len; i++)
        write_section(&g_array_index(sections, GsSection, i), format, text);
    if (is_brief && analysis->points->len > 0) {
        g_string_append(ending, "For more, add --columns all or --columns NAME,NAME; "
                                "'gridspan list metrics' defines the names.\n");
        write_brief_table(analysis, SCREEN_LINES - count_lines(text) - count_lines(ending), text);
    }
    g_string_append_printf(out, "%s%s%s", text->str, ending->len > 0 ? "\n" : "", ending->str);
}

void gs_analysis_write(const GsAnalysis *analysis, GsFormat format, GString *out) {
    gs_analysis_write_summary(analysis, format, NULL, out);
}

void gs_analysis_write_paper_table(const GsAnalysis *analysis, GsFormat format, GString *out) {
    const bool is_data = format == GS_FORMAT_CSV || format == GS_FORMAT_JSON;
    g_autoptr(GArray) sections = sections_new();
    if (analysis->points->len == 0)
        return;
    /* One row of contenders would be too wide for a page, and leave the other metrics out. */
    if (!is_data && analysis->results->scenario && analysis->points->len == 1)
        add_point_section(analysis, analysis->shown, sections);
    else
        add_cross_section(analysis, is_data ? CROSS_DATA : CROSS_SPREAD, sections);
    const GsSection *section = &g_array_index(sections, GsSection, 0);
    /* A paper puts the tabular in a float of its own, and may take the title as its caption. */
    section->table->is_for_float = true;
    if (format == GS_FORMAT_LATEX)
        write_latex_comment(section->title, out);
    if (is_data || format == GS_FORMAT_LATEX)
        gs_table_write(section->table, format, out);
    else
        write_section(section, format, out);
}
