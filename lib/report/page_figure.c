/* A figure in the page, and in its files. */
#include "lib/report/figure_data.h"
#include "lib/report/page.h"
#include "lib/report/pdf.h"
#include "lib/report/svg.h"
#include "lib/results/folder.h"

#include <gridspan/report.h>
#include <gridspan/text.h>

enum {
    LONGEST_FILE_NAME = 80,
    MOST_ROWS_AMONG_RUNS = 20, /* or a table for each run makes a book of the page */
};

/* A bit for each of the first columns in which no cell below the heading is other than a number. */
static uint64_t numeric_columns(const GArray *rows) {
    uint64_t columns = UINT64_MAX;
    for (guint i = 1; i < rows->len; i++) {
        g_auto(GStrv) cells = table_row_cells(rows, i);
        for (int column = 0; column < 64 && cells[column]; column++)
            if (*cells[column] &&
                g_strcmp0(gs_scan_number(cells[column], '.', &(double){0}), "") != 0)
                columns &= ~((uint64_t)1 << column);
    }
    return columns;
}

/* The path within the folder, without an ending. The page owns it. */
static const char *claim_files(Page *page, const char *prefix, const char *name) {
    g_autofree char *stem = g_strdup_printf("%s%.*s", prefix, LONGEST_FILE_NAME, name);
    for (char *at = stem; *at; at++)
        *at = g_ascii_isalnum(*at) || *at == '_' ? g_ascii_tolower(*at) : '-';
    char *path = g_strdup_printf(GS_FIGURE_FOLDER "/%s", stem);
    for (int copy = 2; g_hash_table_contains(page->files, path); copy++) {
        g_free(path);
        path = g_strdup_printf(GS_FIGURE_FOLDER "/%s-%d", stem, copy);
    }
    g_hash_table_add(page->files, path);
    return path;
}

static void save_and_link(Page *page, const char *stem, const char *ending, const GString *bytes) {
    g_autofree char *path = g_strconcat(stem, ".", ending, NULL),
                    *label = g_ascii_strup(ending, -1);
    if (!page->error)
        draft_save_text(page->draft, path, bytes, &page->error);
    g_string_append_printf(page->html, " <a href=\"%s\">%s</a>", path, label);
}

static void save_pdf(Page *page, GsFigure *figure, const char *stem) {
    PdfWriter *write_pdf = load_pdf_writer();
    if (!write_pdf) {
        page_add(page, " (PDF needs Cairo and Pango)");
        return;
    }
    g_auto(Picture) picture = figure_draw(figure, FOR_PAPER);
    g_autoptr(GString) pdf = g_string_new(NULL);
    const char *failure = write_pdf(&picture, pdf);
    /* A broken font is no reason to withhold the report. */
    if (failure)
        g_string_append_printf(page->html, " (no PDF: %s)", failure);
    else
        save_and_link(page, stem, "pdf", pdf);
}

static void explain_peaks(GsFigure *figure) {
    if (!figure_has_peaks(figure))
        return;
    g_autofree char *peak = format_value(figure_peak(figure));
    figure_explain(figure,
                   "A line is the mean over a short interval, and its shading reaches the highest "
                   "value in that interval. The highest of all is %s.",
                   peak);
}

/* A table has no drawing, and saves only its data. */
static void save_and_caption(Page *page, GsFigure *figure, const GString *svg, const char *prefix) {
    const char *stem = claim_files(page, prefix, figure->spec.name);
    explain_peaks(figure);
    page_add(page, "<figcaption>");
    append_escaped(page->html, figure->spec.caption);
    page_add(page, "<span class=\"files\">");
    if (svg) {
        save_and_link(page, stem, "svg", svg);
        save_pdf(page, figure, stem);
    }
    g_autoptr(GsTable) data = figure_data(figure);
    g_autoptr(GString) csv = g_string_new(NULL);
    gs_table_write(data, GS_FORMAT_CSV, csv);
    save_and_link(page, stem, "csv", csv);
    page_add(page, "</span></figcaption>");
}

static GString *draw_svg(GsFigure *figure) {
    g_auto(Picture) picture = figure_draw(figure, FOR_PAGE);
    return picture_to_svg(&picture);
}

void page_save_figure(Page *page, GsFigure *figure, const char *prefix) {
    g_autoptr(GString) svg = draw_svg(figure);
    save_and_caption(page, figure, svg, prefix);
}

static void add_table(Page *page, GsFigure *figure, const char *prefix) {
    page_text(page, "h5", figure->spec.title);
    page_add(page, "<div class=\"scroll\"><table>\n");
    const GArray *rows = figure_marks(figure);
    const uint64_t numeric = numeric_columns(rows);
    const guint shown =
        page->results->runs->len > 1 ? MIN(rows->len, MOST_ROWS_AMONG_RUNS + 1) : rows->len;
    if (shown < rows->len)
        figure_explain(figure, "These are the first %u rows, and the CSV file has %u.", shown - 1,
                       rows->len - 1);
    for (guint i = 0; i < shown; i++) {
        g_auto(GStrv) cells = table_row_cells(rows, i);
        page_add(page, "<tr>");
        uint64_t is_numeric = numeric;
        for (char **cell = cells; *cell; cell++, is_numeric >>= 1)
            page_table_cell(page, i == 0, is_numeric & 1, *cell);
        page_add(page, "</tr>\n");
    }
    page_add(page, "</table></div>\n");
    save_and_caption(page, figure, NULL, prefix);
}

static void add_drawing(Page *page, GsFigure *figure, const char *prefix) {
    g_autoptr(GString) svg = draw_svg(figure);
    g_string_append_printf(page->html, "<div class=\"scroll\">%s</div>\n", svg->str);
    save_and_caption(page, figure, svg, prefix);
}

void page_figure(Page *page, GsFigure *figure, const char *prefix) {
    const bool is_table = figure->spec.kind == GS_FIGURE_TABLE;
    figure_reduce(figure);
    page_add(page, is_table || figure->spec.kind == FIGURE_GANTT ? "<figure class=\"wide\">"
                                                                 : "<figure>");
    if (is_table)
        add_table(page, figure, prefix);
    else
        add_drawing(page, figure, prefix);
    page_add(page, "</figure>\n");
    figure_free(figure);
}
