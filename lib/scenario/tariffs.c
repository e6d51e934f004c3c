/* Reads series of prices and of carbon intensities, and gives them to resources. */
#include "lib/scenario/tariffs.h"
#include "lib/scenario/build.h"

#include <gridspan/resolver.h>
#include <gridspan/tariff.h>

enum {
    MAX_ROWS = 10000000,
};

#define ANY_VALUE                                                                                  \
    { .min = -1e15, .max = 1e15 }

const GsParam tariff_params[] = {
    {"value", GS_PARAM_NUMBER, NULL, "At all times, in place of a file", .range = ANY_VALUE},
    {"file", GS_PARAM_TEXT,
     .help = "A CSV series, in which each value holds until the next row's time"},
    {"column", GS_PARAM_TEXT, .help = "That of the values; price or carbon if not given"},
    {"time-column", GS_PARAM_TEXT,
     .help = "That of the times, which are durations or dates; time if not given"},
    {"start", GS_PARAM_TEXT,
     .help = "The series' time or date when the clock is 0; by default 0, or its first date"},
    {"repeat", GS_PARAM_NUMBER, NULL, "The period with which the series repeats",
     .range = {GS_UNIT_SECONDS, .positive = true}},
    {"per", GS_PARAM_CHOICE, "kWh", "The energy that a value is for", .choices = "kWh|MWh"},
    {0},
};

static const char *const elements[GS_TARIFF_QUANTITIES] = {"energy-price", "carbon-intensity"};
static const char *const usual_columns[GS_TARIFF_QUANTITIES] = {"price", "carbon"};

typedef struct {
    const char *columns[3]; /* of the times and the values, and then NULL */
    const char *start;
    double period, scale;
} Options;

static bool is_date(const char *text) {
    return strspn(text, G_CSET_DIGITS) == 4 && text[4] == '-';
}

/* In seconds since 1970. It may lack its seconds, or its whole time of day. UTC is the default. */
static bool parse_date(const char *text, double *time, GError **error) {
    static const size_t day = sizeof "2024-01-31" - 1, minute = sizeof "2024-01-31 12:00" - 1;
    g_autoptr(GString) whole = g_string_new(text);
    if (whole->len == day)
        g_string_append(whole, " 00:00");
    if (whole->len >= minute && whole->str[minute] != ':')
        g_string_insert(whole, (gssize)minute, ":00");
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(whole->str, utc);
    if (!date)
        return gs_input_error(
            error, "'%.80s' is not a date such as 2024-01-31 or 2024-01-31 12:00+01:00", text);
    *time = (double)g_date_time_to_unix(date) + g_date_time_get_microsecond(date) / 1e6;
    return true;
}

static bool parse_time(const char *text, bool has_dates, double *time, GError **error) {
    if (has_dates)
        return parse_date(text, time, error);
    return gs_quantity_parse(text, &(GsRange){.unit = GS_UNIT_SECONDS}, time, NULL) ||
           gs_input_error(error,
                          "'%.80s' is not a duration such as 90 or 1.5h; dates are written as "
                          "2024-01-31 12:00, in every row",
                          text);
}

static bool add_row(GArray *steps, GsSheet *sheet, const int *columns, const Options *options,
                    bool has_dates, GError **error) {
    GsTariffStep step = {NAN, NAN};
    char *time = sheet->cells[columns[0]];
    if (steps->len == MAX_ROWS)
        return gs_lines_error(sheet->lines, error, "the series passes the limit of %d rows",
                              MAX_ROWS);
    if (!(has_dates || gs_sheet_use_point(sheet, time, error)) ||
        !parse_time(time, has_dates, &step.time, error)) {
        g_prefix_error(error, "%s: ", options->columns[0]);
        return gs_locate_error(error, gs_lines_path(sheet->lines), gs_lines_number(sheet->lines));
    }
    if (!gs_sheet_read(sheet, columns[1], options->columns[1], &(GsRange)ANY_VALUE, &step.value,
                       error))
        return false;
    if (isnan(step.value))
        return gs_lines_error(sheet->lines, error, "the row has no %s; give one, or remove the row",
                              options->columns[1]);
    if (steps->len > 0 && step.time <= g_array_index(steps, GsTariffStep, steps->len - 1).time)
        return gs_lines_error(sheet->lines, error,
                              "the time is not after that of the row before; sort the rows%s",
                              has_dates ? ", and give local times their offsets" : "");
    step.value *= options->scale;
    g_array_append_val(steps, step);
    return true;
}

static bool read_rows(GArray *steps, GsLines *lines, const Options *options, bool *has_dates,
                      GError **error) {
    g_auto(GsSheet) sheet = {0};
    g_autofree char *example = g_strjoinv(",", (char **)options->columns);
    int columns[2];
    if (!gs_sheet_open(&sheet, lines, options->columns, example, error) ||
        !gs_sheet_bind(&sheet, options->columns, columns, error))
        return false;
    if (columns[0] < 0 || columns[1] < 0)
        return gs_lines_error(lines, error, "the times and the values need a column each");
    while (gs_sheet_next(&sheet, error)) {
        *has_dates |= steps->len == 0 && is_date(sheet.cells[columns[0]]);
        if (!add_row(steps, &sheet, columns, options, *has_dates, error))
            return false;
    }
    return !*error && gs_sheet_check_marks(&sheet, error) &&
           (steps->len > 0 || gs_lines_error(lines, error, "the series has no rows"));
}

/* Makes times count from the start. In a series that repeats, the steps before it come round again.
 */
static GsTariff *tariff_from(const GArray *rows, double start, double period, GError **error) {
    const GsTariffStep *all = (const GsTariffStep *)rows->data;
    const int count = (int)rows->len;
    if (period > 0 && all[count - 1].time - all[0].time >= period) {
        gs_input_error(error,
                       "repeat: the series' last row must come less than that after its first");
        return NULL;
    }
    if (period > 0)
        start -= period * floor((start - all[0].time) / period);
    if (period == 0 && (start < all[0].time || (count > 1 && start > all[count - 1].time))) {
        gs_input_error(
            error,
            "the series does not cover the time 0; set start to one of its times, or set repeat");
        return NULL;
    }
    int first = 0;
    while (first + 1 < count && all[first + 1].time <= start)
        first++;
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(GsTariffStep));
    for (int i = first; i < (period > 0 ? count + first + 1 : count); i++) {
        const GsTariffStep step = {
            i == first ? 0 : all[i % count].time - start + (i < count ? 0 : period),
            all[i % count].value};
        if (period == 0 || step.time < period)
            g_array_append_val(steps, step);
    }
    return gs_tariff_new((const GsTariffStep *)steps->data, (int)steps->len, period);
}

static void *read_series(const char *path, const void *data, GError **error) {
    const Options *options = data;
    g_autoptr(GsLines) lines = gs_lines_open(path, error);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(GsTariffStep));
    GError *fault = NULL;
    bool has_dates = false;
    if (!lines)
        return NULL;
    if (!read_rows(rows, lines, options, &has_dates, &fault)) {
        g_propagate_error(error, fault);
        return NULL;
    }
    double start = has_dates ? g_array_index(rows, GsTariffStep, 0).time : 0;
    if (options->start && !parse_time(options->start, has_dates, &start, error)) {
        g_prefix_error(error, "start: ");
        return NULL;
    }
    if (!options->start && g_array_index(rows, GsTariffStep, 0).time != start) {
        gs_input_error(error, "the series must begin at 0 unless start is set; times are seconds, "
                              "or dates such as 2024-01-31 12:00");
        return NULL;
    }
    return tariff_from(rows, start, options->period, error);
}

static const char *text_or(const GsParams *element, const char *name, const char *fallback) {
    return gs_params_has(element, name) ? gs_params_text(element, name) : fallback;
}

static const GsTariff *read_tariff(const Builder *builder, const GsParams *element,
                                   GsTariffQuantity quantity, GError **error) {
    static const GsFileReader reader = {read_series, (GDestroyNotify)gs_tariff_free};
    const Options options = {{text_or(element, "time-column", "time"),
                              text_or(element, "column", usual_columns[quantity])},
                             gs_params_text(element, "start"),
                             gs_params_number_or(element, "repeat", 0),
                             gs_params_choice(element, "per") == 0 ? 1 : 1e-3};
    const char *file = gs_params_text(element, "file");
    if (file && !gs_params_has(element, "value")) {
        g_autofree char *variant =
            g_strdup_printf("%s\n%s\n%s\n%a %a", options.columns[0], options.columns[1],
                            text_or(element, "start", ""), options.period, options.scale);
        return gs_resolver_read(builder->resolver, file, &reader, variant, &options, error);
    }
    if (file || !gs_params_has(element, "value") || options.start || options.period > 0 ||
        gs_params_has(element, "column") || gs_params_has(element, "time-column")) {
        gs_input_error(error, "needs either a file, or a value in place of a series");
        return NULL;
    }
    const GsTariffStep step = {0, gs_params_number(element, "value") * options.scale};
    return gs_grid_keep(builder->grid, gs_tariff_new(&step, 1, 0), (GDestroyNotify)gs_tariff_free);
}

bool build_tariffs(const Builder *builder, const GsParams *holder, int first, int end,
                   GError **error) {
    for (GsTariffQuantity quantity = 0; quantity < GS_TARIFF_QUANTITIES; quantity++) {
        const GsParams *element = gs_params_first(holder, elements[quantity]);
        const GsTariff *tariff = element ? read_tariff(builder, element, quantity, error) : NULL;
        if (element && !tariff)
            return locate_if_unplaced(element, error);
        for (int number = first; tariff && number < end; number++)
            gs_resource_set_tariff(gs_grid_resource(builder->grid, number), quantity, tariff);
    }
    return true;
}
