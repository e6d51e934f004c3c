#include "lib/report/drawing/canvas.h"

#include "lib/report/drawing/names.h"

#include <math.h>

Colour mixed(Colour from, Colour to, double share) {
    Colour colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double first = from >> shift & 0xFF, second = to >> shift & 0xFF;
        colour |= (Colour)lround(first + (second - first) * share) << shift;
    }
    return colour;
}

static Shape *add_shape(Canvas *canvas, Shape shape) {
    g_array_append_val(canvas->picture.shapes, shape);
    return shape_at(&canvas->picture, canvas->picture.shapes->len - 1);
}

void move_to(Canvas *canvas, double x, double y) {
    g_array_append_vals(canvas->picture.vertices, &(Vertex){x, y, false}, 1);
}

void line_to(Canvas *canvas, double x, double y) {
    GArray *vertices = canvas->picture.vertices;
    const guint traced = vertices->len - canvas->painted;
    Vertex *last = traced > 0 ? &g_array_index(vertices, Vertex, vertices->len - 1) : NULL;
    /* Steps repeat their points, and go straight on more often than not. */
    if (last && last->is_joined && last->x == x && last->y == y)
        return;
    if (last && last->is_joined && last[-1].y == y && last->y == y &&
        (last->x - last[-1].x) * (x - last->x) > 0)
        last->x = x;
    else
        g_array_append_vals(vertices, &(Vertex){x, y, last != NULL}, 1);
}

void trace_line(Canvas *canvas, double x, double y, double to_x, double to_y) {
    move_to(canvas, x, y);
    line_to(canvas, to_x, to_y);
}

void trace_box(Canvas *canvas, double left, double top, double right, double bottom) {
    trace_line(canvas, left, top, right, top);
    line_to(canvas, right, bottom);
    line_to(canvas, left, bottom);
    line_to(canvas, left, top);
}

void paint(Canvas *canvas, Style style) {
    const guint count = canvas->picture.vertices->len - canvas->painted;
    if (count > 0)
        add_shape(canvas, (Shape){SHAPE_PATH, style, .first = canvas->painted, .count = count});
    canvas->painted += count;
}

void draw_line(Canvas *canvas, double x, double y, double to_x, double to_y, Style style) {
    trace_line(canvas, x, y, to_x, to_y);
    paint(canvas, style);
}

void draw_circle(Canvas *canvas, double x, double y, double radius, Style style) {
    add_shape(canvas, (Shape){SHAPE_CIRCLE, style, .x = x, .y = y, .size = radius});
}

Shape *draw_text(Canvas *canvas, double x, double y, Anchor anchor, const char *text, double room) {
    g_autofree char *fitted = shorten(text, room);
    return add_shape(canvas, (Shape){SHAPE_TEXT, filled(INK, 1), .x = x, .y = y + FONT_SIZE / 3.0,
                                     .size = text_width(fitted), .anchor = anchor,
                                     .text = g_string_chunk_insert(canvas->picture.texts, fitted)});
}

void add_tooltip(Canvas *canvas, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    shape_at(&canvas->picture, canvas->picture.shapes->len - 1)->tooltip =
        g_string_chunk_insert(canvas->picture.texts, text);
}

void begin_group(Canvas *canvas, const char *class_name) {
    add_shape(canvas, (Shape){SHAPE_GROUP, .text = class_name, .series = -1});
}

void begin_series(Canvas *canvas, guint series) {
    add_shape(canvas, (Shape){SHAPE_GROUP, .text = "series", .series = (int)series});
}

void end_group(Canvas *canvas) {
    add_shape(canvas, (Shape){.primitive = SHAPE_GROUP_END});
}
