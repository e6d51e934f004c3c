#include "lib/report/figure_data.h"

#include <gridspan/text.h>

/* Of a column. Its name is the axis' label, then `detail`, and then the unit. */
typedef struct {
    size_t offset; /* in a mark */
    GsAxis axis;
    const char *detail;
} Column;

#define COLUMN(field, axis, detail) ((Column){offsetof(Mark, field), axis, detail})

enum {
    MOST_COLUMNS = 6,
};

static bool is_text(Column column) {
    return column.offset == offsetof(Mark, text);
}

static void add_column(GsTable *table, GsAxis axis, const char *detail) {
    g_autoptr(GString) name = g_string_new(axis.label && *axis.label ? axis.label : "Value");
    if (detail)
        g_string_append_printf(name, ", %s", detail);
    if (axis.unit)
        g_string_append_printf(name, " (%s)", axis.unit);
    gs_table_add_column(table, name->str);
}

static void add_text(GsTable *table, const char *text) {
    gs_table_add_text(table, text ? text : "");
}

static void add_cells(GsTable *table, const Mark *mark, const Column *columns, int count) {
    for (const Column *column = columns; column < columns + count; column++)
        if (is_text(*column))
            add_text(table, mark->text);
        else
            gs_table_add_number(table, G_STRUCT_MEMBER(double, mark, column->offset));
}

static bool has_any(const GsFigure *figure, Column column) {
    for (guint i = 0; i < figure->series->len; i++)
        FOR_EACH_MARK (mark, figure_series(figure, i)->marks)
            if (is_text(column) ? mark->text != NULL
                                : !isnan(G_STRUCT_MEMBER(double, mark, column.offset)))
                return true;
    return false;
}

static GsAxis named(const char *label) {
    return (GsAxis){.label = label};
}

/* Returns their number. */
static int choose_columns(const GsFigure *figure, Column chosen[static MOST_COLUMNS]) {
    const GsAxis x = figure->spec.x, y = figure->spec.y;
    const bool has_peaks = figure_has_peaks(figure);
    const Column low = COLUMN(low, y, "low"), high = COLUMN(high, y, has_peaks ? "peak" : "high");
    const Column curves[MOST_COLUMNS] = {COLUMN(x, x, NULL), COLUMN(y, y, NULL), low, high};
    const Column kinds[FIGURE_RANKS + 1][MOST_COLUMNS] = {
        [GS_FIGURE_HISTOGRAM] = {COLUMN(low, x, "from"), COLUMN(high, x, "to"), COLUMN(y, y, NULL)},
        [GS_FIGURE_BARS] = {COLUMN(text, x, NULL), COLUMN(y, y, NULL), low, high},
        [GS_FIGURE_HEAT_MAP] = {COLUMN(x, x, NULL), COLUMN(y, y, NULL),
                                COLUMN(low, figure->spec.colour, NULL)},
        [FIGURE_GANTT] = {COLUMN(x, x, "start"), COLUMN(y, x, "stop"),
                          COLUMN(low, named("Row"), "from"), COLUMN(high, named("Row"), "to"),
                          COLUMN(text, named("Details"), NULL)},
        [FIGURE_BOXES] = {COLUMN(x, x, NULL)}};
    const GsFigureKind kind = figure->spec.kind;
    const bool is_curve = kind <= GS_FIGURE_STEPS || kind == FIGURE_FRONTS;
    const Column *columns = is_curve ? curves : kinds[kind];
    int count = 0;
    /* Unused places have the offset of x, which only a first column has. */
    for (int i = 0; i == 0 || columns[i].offset != offsetof(Mark, x); i++)
        if (i == 0 || has_any(figure, columns[i]))
            chosen[count++] = columns[i];
    return count;
}

/* The name of the band that holds a row. Bands are in rising order. */
static const char *band_at(const GArray *bands, double row) {
    guint first = 0;
    for (guint end = bands->len; end - first > 1;)
        *(mark_at(bands, (first + end) / 2)->low <= row ? &first : &end) = (first + end) / 2;
    return mark_at(bands, first)->text;
}

static void add_series(GsTable *table, const GsFigure *figure) {
    const GsFigureKind kind = figure->spec.kind;
    const bool may_have_bands = kind == FIGURE_GANTT || kind == GS_FIGURE_HEAT_MAP;
    const bool has_bands = may_have_bands && figure->extras->len > 0;
    const bool has_markers = kind <= GS_FIGURE_HISTOGRAM && figure->extras->len > 0;
    bool has_names = has_markers;
    for (guint i = 0; i < figure->series->len; i++)
        has_names |= figure_series(figure, i)->name != NULL;
    Column columns[MOST_COLUMNS];
    const int count = choose_columns(figure, columns);
    if (has_names)
        add_column(table, kind == FIGURE_BOXES ? figure->spec.y : named("Series"), NULL);
    if (has_bands)
        add_column(table, named(figure->spec.y.label), "name");
    for (int i = 0; i < count; i++)
        add_column(table, columns[i].axis, columns[i].detail);
    for (guint i = 0; i < figure->series->len; i++)
        FOR_EACH_MARK (mark, figure_series(figure, i)->marks) {
            if (has_names)
                add_text(table, figure_series(figure, i)->name);
            if (has_bands)
                add_text(table,
                         band_at(figure->extras, kind == FIGURE_GANTT ? mark->low : mark->y));
            add_cells(table, mark, columns, count);
        }
    for (guint i = 0; has_markers && i < figure->extras->len; i++) {
        add_text(table, mark_at(figure->extras, i)->text);
        for (int column = 0; column < count; column++)
            gs_table_add_number(table, column == 0 ? mark_at(figure->extras, i)->x : NAN);
    }
}

static void add_node(GsTable *table, const GArray *nodes, guint node) {
    g_autofree char *number = g_strdup_printf("%u", node);
    add_text(table, mark_at(nodes, node)->text ? mark_at(nodes, node)->text : number);
}

/* The nodes, and then the links. */
static void add_graph(GsTable *table, const GsFigure *figure) {
    const GArray *nodes = figure_series(figure, figure->series->len - 1)->marks;
    gs_table_add_column(table, "Node");
    add_column(table, figure->spec.colour, NULL);
    gs_table_add_column(table, "Nodes merged");
    gs_table_add_column(table, "Linked to");
    add_column(table, figure->spec.y, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        add_node(table, nodes, i);
        gs_table_add_number(table, mark_at(nodes, i)->low);
        gs_table_add_number(table, mark_at(nodes, i)->high);
        add_text(table, NULL);
        add_text(table, NULL);
    }
    FOR_EACH_MARK (link, figure->extras) {
        add_node(table, nodes, (guint)link->x);
        add_text(table, NULL);
        add_text(table, NULL);
        add_node(table, nodes, (guint)link->y);
        gs_table_add_number(table, link->low);
    }
}

/* A column for each join, with a 1 for its members. */
static void add_ranks(GsTable *table, const GsFigure *figure) {
    const GArray *ranks = figure_series(figure, 0)->marks;
    add_column(table, figure->spec.y, NULL);
    add_column(table, figure->spec.x, NULL);
    for (guint i = 0; i < figure->extras->len; i++) {
        g_autofree char *name = g_strdup_printf("In group %u", i + 1);
        gs_table_add_column(table, name);
    }
    for (guint i = 0; i < ranks->len; i++) {
        add_text(table, mark_at(ranks, i)->text);
        gs_table_add_number(table, mark_at(ranks, i)->x);
        FOR_EACH_MARK (join, figure->extras)
            gs_table_add_number(table, i == join->x || i == join->y ||
                                           (join->low > 0 && i > join->x && i < join->y));
    }
}

char **table_row_cells(const GArray *rows, guint row) {
    return g_strsplit(mark_at(rows, row)->text ? mark_at(rows, row)->text : "", "\t", 0);
}

/* The first row names the columns. Later ones are cut or padded to fit. */
static void add_rows(GsTable *table, const GsFigure *figure) {
    const GArray *rows = figure_series(figure, figure->series->len - 1)->marks;
    if (rows->len == 0)
        return;
    g_auto(GStrv) headings = table_row_cells(rows, 0);
    for (char **heading = headings; *heading; heading++)
        gs_table_add_column(table, *heading);
    for (guint row = 1; row < rows->len; row++) {
        g_auto(GStrv) cells = table_row_cells(rows, row);
        const guint count = g_strv_length(cells);
        for (guint i = 0; headings[i]; i++) {
            double number;
            if (i < count && g_strcmp0(gs_scan_number(cells[i], '.', &number), "") == 0)
                gs_table_add_number(table, number);
            else
                add_text(table, i < count ? cells[i] : NULL);
        }
    }
}

GsTable *figure_data(const GsFigure *figure) {
    GsTable *table = gs_table_new(0);
    if (figure->spec.kind == GS_FIGURE_TABLE)
        add_rows(table, figure);
    else if (figure->spec.kind == GS_FIGURE_GRAPH || figure->spec.kind == GS_FIGURE_TREE)
        add_graph(table, figure);
    else if (figure->spec.kind == FIGURE_RANKS)
        add_ranks(table, figure);
    else
        add_series(table, figure);
    return table;
}
