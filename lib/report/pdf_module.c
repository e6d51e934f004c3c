/* Paints a picture's shapes with Cairo, and its text with Pango. */
#include "lib/report/pdf.h"

#include <cairo-pdf.h>
#include <pango/pangocairo.h>

/* Text comes out at 8 points, and a narrow figure at 240, which is a column of most journals. */
#define POINTS_PER_PIXEL (8.0 / FONT_SIZE)
/* The time of writing would make each report's bytes differ. */
#define FIXED_DATE "2000-01-01T00:00:00Z"

static void set_colour(cairo_t *cairo, Colour colour, double opacity) {
    cairo_set_source_rgba(cairo, (colour >> 16) / 255.0, (colour >> 8 & 0xFF) / 255.0,
                          (colour & 0xFF) / 255.0, opacity);
}

static void paint(cairo_t *cairo, Style style) {
    if (style.opacity > 0) {
        set_colour(cairo, style.fill, style.opacity);
        cairo_fill_preserve(cairo);
    }
    if (style.width > 0) {
        set_colour(cairo, style.stroke, 1);
        cairo_set_line_width(cairo, style.width);
        cairo_set_dash(cairo, (double[]){style.dash, style.gap}, style.dash > 0 ? 2 : 0, 0);
        cairo_stroke(cairo);
    }
    cairo_new_path(cairo);
}

/* The same text gives the same glyphs at the same places, whatever the screen and the locale. */
static PangoLayout *new_layout(void) {
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, FALSE);
    pango_context_set_language(context, pango_language_from_string("en"));
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family(font, FONT_FAMILY);
    pango_font_description_set_absolute_size(font, FONT_SIZE * PANGO_SCALE);
    PangoLayout *layout = pango_layout_new(context);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    pango_font_description_free(font);
    g_object_unref(context);
    return layout;
}

/* Text in a wider font than the drawing expected is narrowed, so that nothing overlaps. */
static void show_text(cairo_t *cairo, PangoLayout *layout, const Shape *text) {
    static const double shares_before[] = {[ANCHOR_MIDDLE] = 0.5, [ANCHOR_END] = 1};
    pango_layout_set_text(layout, text->text, -1);
    int units;
    pango_layout_get_size(layout, &units, NULL);
    const double width = pango_units_to_double(units);
    cairo_save(cairo);
    cairo_translate(cairo, text->x, text->y);
    if (text->reads_upwards)
        cairo_transform(cairo, &(cairo_matrix_t){.yx = -1, .xy = 1});
    if (width > text->size + 1)
        cairo_scale(cairo, (text->size + 1) / width, 1);
    cairo_move_to(cairo, -shares_before[text->anchor] * width, 0);
    set_colour(cairo, text->style.fill, 1);
    pango_cairo_show_layout_line(cairo, pango_layout_get_line_readonly(layout, 0));
    cairo_restore(cairo);
    cairo_new_path(cairo);
}

static void show_shape(cairo_t *cairo, PangoLayout *layout, const Picture *picture,
                       const Shape *shape) {
    if (shape->primitive == SHAPE_TEXT) {
        show_text(cairo, layout, shape);
        return;
    }
    if (shape->primitive == SHAPE_CIRCLE)
        cairo_arc(cairo, shape->x, shape->y, shape->size, 0, 2 * G_PI);
    for (guint i = 0; i < shape->count; i++) {
        const Vertex *vertex = vertex_at(picture, shape, i);
        (vertex->is_joined ? cairo_line_to : cairo_move_to)(cairo, vertex->x, vertex->y);
    }
    paint(cairo, shape->style);
}

static cairo_status_t append_bytes(void *out, const unsigned char *bytes, unsigned length) {
    g_string_append_len(out, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

const char *gridspan_write_pdf(const Picture *picture, GString *out) {
    cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
        append_bytes, out, POINTS_PER_PIXEL * picture->width, POINTS_PER_PIXEL * picture->height);
    cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_5); /* pdfTeX's default */
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, FIXED_DATE);
    cairo_t *cairo = cairo_create(surface);
    cairo_scale(cairo, POINTS_PER_PIXEL, POINTS_PER_PIXEL);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    PangoLayout *layout = new_layout();
    for (guint i = 0; i < picture->shapes->len; i++)
        show_shape(cairo, layout, picture, shape_at(picture, i));
    g_object_unref(layout);
    cairo_status_t status = cairo_status(cairo);
    cairo_destroy(cairo);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    return status ? cairo_status_to_string(status) : NULL;
}
