#include "lib/report/svg.h"

void append_escaped(GString *out, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (character < 0x80 && strchr("&<>\"'", (int)character))
            g_string_append_printf(out, "&#%u;", character);
        else if ((character < ' ' && !g_ascii_isspace(*at)) || character == '\f' ||
                 (character | 1) == 0xFFFF)
            g_string_append_unichar(out, 0xFFFD); /* XML has no way to write these */
        else
            g_string_append_unichar(out, character);
    }
}

/* With two decimals at most. A report has a million of these, and printf would take most of its
 * time. */
static void append_length(GString *out, double length) {
    char text[24], *at = text + sizeof text;
    long hundredths = labs(lround(CLAMP(length, -1e9, 1e9) * 100));
    const bool is_negative = length < 0 && hundredths > 0;
    for (int place = 0; place < 3 || hundredths > 0; place++, hundredths /= 10) {
        const bool is_first = at == text + sizeof text;
        if (place == 2 && !is_first)
            *--at = '.';
        if (place >= 2 || !is_first || hundredths % 10 != 0)
            *--at = (char)('0' + hundredths % 10);
    }
    if (is_negative)
        *--at = '-';
    g_string_append_len(out, at, text + sizeof text - at);
}

static void append_attribute(GString *out, const char *name, double value) {
    g_string_append(g_string_append(g_string_append_c(out, ' '), name), "=\"");
    append_length(out, value);
    g_string_append_c(out, '"');
}

static void append_style(GString *out, Style style) {
    if (style.opacity == 0)
        g_string_append(out, " fill=\"none\"");
    else if (style.fill != INK)
        g_string_append_printf(out, " fill=\"#%06x\"", style.fill);
    if (style.opacity > 0 && style.opacity < 1)
        append_attribute(out, "fill-opacity", style.opacity);
    if (style.width == 0)
        return;
    g_string_append_printf(out, " stroke=\"#%06x\"", style.stroke);
    if (style.width != 1)
        append_attribute(out, "stroke-width", style.width);
    if (style.dash > 0)
        g_string_append_printf(out, " stroke-dasharray=\"%g %g\"", style.dash, style.gap);
}

static void append_path(GString *out, const Picture *picture, const Shape *path) {
    g_string_append(out, " d=\"");
    for (guint i = 0; i < path->count; i++) {
        const Vertex *vertex = vertex_at(picture, path, i);
        const char verb = !vertex->is_joined          ? 'M'
                          : vertex->y == vertex[-1].y ? 'H'
                          : vertex->x == vertex[-1].x ? 'V'
                                                      : 'L';
        append_length(g_string_append_c(out, verb), verb == 'V' ? vertex->y : vertex->x);
        if (verb == 'M' || verb == 'L')
            append_length(g_string_append_c(out, ' '), vertex->y);
    }
    g_string_append_c(out, '"');
}

static void append_text_place(GString *out, const Shape *text) {
    static const char *const anchors[] = {"", " text-anchor=\"middle\"", " text-anchor=\"end\""};
    append_attribute(out, "x", text->reads_upwards ? -text->y : text->x);
    append_attribute(out, "y", text->reads_upwards ? text->x : text->y);
    g_string_append(out, anchors[text->anchor]);
    g_string_append(out, text->reads_upwards ? " transform=\"rotate(-90)\"" : "");
    g_string_append(out, text->is_bold ? " font-weight=\"bold\"" : "");
}

static void append_title(GString *out, const char *title) {
    if (!title)
        return;
    append_escaped(g_string_append(out, "<title>"), title);
    g_string_append(out, "</title>");
}

static void append_element(GString *out, const Picture *picture, const Shape *shape) {
    static const char *const tags[] = {
        [SHAPE_PATH] = "path", [SHAPE_CIRCLE] = "circle", [SHAPE_TEXT] = "text"};
    g_string_append(g_string_append_c(out, '<'), tags[shape->primitive]);
    if (shape->primitive == SHAPE_PATH) {
        append_path(out, picture, shape);
    } else if (shape->primitive == SHAPE_CIRCLE) {
        append_attribute(out, "cx", shape->x);
        append_attribute(out, "cy", shape->y);
        append_attribute(out, "r", shape->size);
    } else {
        append_text_place(out, shape);
    }
    append_style(out, shape->style);
    if (!shape->tooltip && !shape->text) {
        g_string_append(out, "/>\n");
        return;
    }
    append_title(g_string_append_c(out, '>'), shape->tooltip);
    append_escaped(out, shape->text);
    g_string_append(g_string_append(g_string_append(out, "</"), tags[shape->primitive]), ">\n");
}

static void append_group(GString *out, const Shape *group) {
    g_string_append_printf(out, "<g class=\"%s\"", group->text);
    if (group->series >= 0)
        append_attribute(out, "data-series", group->series);
    append_title(g_string_append_c(out, '>'), group->tooltip);
}

GString *picture_to_svg(const Picture *picture) {
    GString *out = g_string_new(NULL);
    g_string_printf(out,
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" width=\"%.0f\""
                    " height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" font-family=\"" FONT_FAMILY "\""
                    " font-size=\"%d\" fill=\"#%06x\" stroke-linejoin=\"round\">\n",
                    picture->width, picture->height, picture->width, picture->height, FONT_SIZE,
                    INK);
    append_title(out, picture->title);
    g_string_append(out, "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    for (guint i = 0; i < picture->shapes->len; i++) {
        const Shape *shape = shape_at(picture, i);
        if (shape->primitive == SHAPE_GROUP)
            append_group(out, shape);
        else if (shape->primitive == SHAPE_GROUP_END)
            g_string_append(out, "</g>");
        else
            append_element(out, picture, shape);
    }
    return g_string_append(out, "</svg>\n");
}
