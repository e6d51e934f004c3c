#include "lib/report/sweep_layout.h"

#include "lib/figure/scale.h"

#include <gridspan/quantity.h>
#include <gridspan/text.h>

enum {
    MOST_BARS = 40,
};

double number_in(const char *text, const char **unit_name) {
    double number;
    const char *end = gs_scan_number(text, '.', &number);
    if (end && !*end)
        return number;
    for (GsUnit unit = GS_UNIT_SECONDS; end && unit <= GS_UNIT_WATTS; unit++)
        if (gs_quantity_parse(text, &(GsRange){.unit = unit}, &number, NULL)) {
            *unit_name = unit == GS_UNIT_SECONDS ? "s" : gs_unit_name(unit);
            return number;
        }
    return NAN;
}

static GPtrArray *distinct_values(const Page *page, int parameter) {
    GPtrArray *values = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < page->analysis->points->len; i++) {
        char *value = (char *)point_level(page->analysis, page_point(page, i), parameter);
        if (g_hash_table_add(seen, value))
            g_ptr_array_add(values, value);
    }
    return values;
}

/* Values that grow by ratios, such as 1, 10 and 100, crowd the start of a linear axis. */
static bool describe_values(const GPtrArray *values, GsAxis *axis) {
    g_autofree double *numbers = g_new(double, values->len);
    for (guint i = 0; i < values->len; i++)
        if (isnan(numbers[i] = number_in(values->pdata[i], &axis->unit)))
            return false;
    qsort(numbers, values->len, sizeof(double), compare_doubles);
    const double least = numbers[0], most = numbers[values->len - 1];
    axis->is_log = values->len > 2 && least > 0 && numbers[(values->len - 1) / 2] <= most / 4;
    return true;
}

/* Numbers come before words, and then many values before few. */
static void choose_axis(const Page *page, Sweep *sweep) {
    const GArray *swept = page->analysis->swept;
    guint most = 0;
    for (guint i = 0; i < swept->len; i++) {
        const int parameter = g_array_index(swept, int, i);
        g_autoptr(GPtrArray) values = distinct_values(page, parameter);
        GsAxis axis = {.label = page->results->parameters[parameter]};
        const bool is_numeric = describe_values(values, &axis);
        if (is_numeric != sweep->is_numeric ? !is_numeric : values->len <= most)
            continue;
        most = values->len;
        sweep->across = parameter;
        sweep->is_numeric = is_numeric;
        sweep->axis = is_numeric ? axis : (GsAxis){.label = axis.label};
    }
}

/* A lone contender leaves the colours to another parameter. */
static void choose_series(const Page *page, Sweep *sweep) {
    const GsAnalysis *analysis = page->analysis;
    sweep->series = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    for (guint i = 0; analysis->contender_count == 1 && i < analysis->swept->len; i++) {
        const int parameter = g_array_index(analysis->swept, int, i);
        g_autoptr(GPtrArray) values = distinct_values(page, parameter);
        if (parameter == sweep->across || values->len > MOST_SERIES)
            continue;
        sweep->apart = parameter;
        for (guint k = 0; k < values->len; k++)
            g_ptr_array_add(sweep->series,
                            g_strdup_printf("%s=%s", page->results->parameters[parameter],
                                            (char *)values->pdata[k]));
        return;
    }
    for (int i = 0; i < analysis->contender_count; i++)
        g_ptr_array_add(sweep->series, g_strdup(analysis->contenders[i]));
}

static void free_panel(void *data) {
    Panel *panel = data;
    g_free(panel->name);
    g_ptr_array_unref(panel->points);
    g_free(panel);
}

static void sort_into_panels(const Page *page, Sweep *sweep) {
    const GArray *swept = page->analysis->swept;
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    sweep->panels = g_ptr_array_new_with_free_func(free_panel);
    for (guint i = 0; i < page->analysis->points->len; i++) {
        const GsPoint *point = page_point(page, i);
        g_autoptr(GString) name = g_string_new(NULL);
        for (guint k = 0; k < swept->len; k++) {
            const int parameter = g_array_index(swept, int, k);
            if (parameter != sweep->across && parameter != sweep->apart)
                g_string_append_printf(name, ", %s=%s", page->results->parameters[parameter],
                                       point_level(page->analysis, point, parameter));
        }
        Panel *panel = g_hash_table_lookup(by_name, name->str);
        if (!panel) {
            panel = g_new(Panel, 1);
            *panel = (Panel){g_strdup(name->str), g_ptr_array_new()};
            g_hash_table_insert(by_name, panel->name, panel);
            g_ptr_array_add(sweep->panels, panel);
        }
        g_ptr_array_add(panel->points, (GsPoint *)point);
    }
}

static void draw_series(Sweep *sweep, int series, int *room) {
    *room -= !sweep->is_drawn[series];
    sweep->is_drawn[series] = true;
}

/* The baseline, the subjects, and then the best, as many as can be told apart. */
static void draw_the_best(const GsAnalysis *analysis, Sweep *sweep) {
    int room = sweep->across == NONE ? MOST_BARS : MOST_SERIES;
    if (sweep->apart == NONE && analysis->baseline >= 0)
        draw_series(sweep, analysis->baseline, &room);
    for (guint i = 0; sweep->apart == NONE && i < analysis->subjects->len && room > 1; i++)
        draw_series(sweep, g_array_index(analysis->subjects, int, i), &room);
    for (int i = 0; i < (int)sweep->series->len && room > 0; i++)
        draw_series(sweep, sweep->apart == NONE ? analysis->overall.standings[i].contender : i,
                    &room);
}

static bool draw_the_chosen(const char *const *names, Sweep *sweep, GError **error) {
    int room = sweep->across == NONE ? MOST_BARS : MOST_SERIES;
    for (guint series; *names; names++) {
        if (!g_ptr_array_find_with_equal_func(sweep->series, *names, g_str_equal, &series))
            return gs_unknown_name_error(error, "curve", *names,
                                         (const char *const *)sweep->series->pdata);
        draw_series(sweep, (int)series, &room);
        if (room < 0)
            return gs_input_error(error, "a figure has no room for the curve '%s'; choose fewer",
                                  *names);
    }
    return true;
}

bool sweep_lay_out(const Page *page, Sweep *sweep, GError **error) {
    *sweep = (Sweep){.across = NONE, .apart = NONE, .axis = {.label = "Contender"}};
    choose_axis(page, sweep);
    choose_series(page, sweep);
    sort_into_panels(page, sweep);
    sweep->is_drawn = g_new0(bool, sweep->series->len);
    if (page->choices.curves)
        return draw_the_chosen(page->choices.curves, sweep, error);
    draw_the_best(page->analysis, sweep);
    return true;
}

void sweep_clear(Sweep *sweep) {
    g_ptr_array_unref(sweep->series);
    g_ptr_array_unref(sweep->panels);
    g_free(sweep->is_drawn);
}
