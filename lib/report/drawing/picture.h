/* A drawn figure: a list of shapes, which become SVG or PDF. Lengths are in pixels, from the top
 * left. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FONT_FAMILY "Helvetica, Arial, sans-serif"

typedef unsigned Colour; /* 0xRRGGBB */

enum {
    FONT_SIZE = 12,
    INK = 0x222222,
    WHITE = 0xFFFFFF,
};

typedef struct {
    Colour fill, stroke;
    double opacity;   /* of the fill; 0 for none */
    double width;     /* of the stroke; 0 for none */
    double dash, gap; /* 0 for a solid stroke */
} Style;

typedef enum {
    ANCHOR_START,
    ANCHOR_MIDDLE,
    ANCHOR_END,
} Anchor;

typedef struct {
    double x, y;
    bool is_joined; /* to the one before */
} Vertex;

typedef enum {
    SHAPE_PATH,
    SHAPE_CIRCLE,
    SHAPE_TEXT,
    SHAPE_GROUP, /* of the shapes up to its end; for a page's style sheet and script */
    SHAPE_GROUP_END,
} Primitive;

typedef struct {
    Primitive primitive;
    Style style;
    guint first, count; /* of a path's vertices */
    double x, y;        /* a circle's centre, or a text's anchor on its baseline */
    double size;        /* a circle's radius, or the width that a text has been given */
    const char *text;   /* or a group's class */
    const char *tooltip;
    Anchor anchor;
    bool is_bold, reads_upwards;
    int series; /* of a group; -1 for none */
} Shape;

typedef struct {
    const char *title;
    double width, height;
    GArray *shapes, *vertices;
    GStringChunk *texts; /* in valid UTF-8 */
} Picture;

static inline Shape *shape_at(const Picture *picture, guint index) {
    return &g_array_index(picture->shapes, Shape, index);
}

static inline const Vertex *vertex_at(const Picture *picture, const Shape *path, guint index) {
    return &g_array_index(picture->vertices, Vertex, path->first + index);
}

static inline void picture_clear(Picture *picture) {
    g_array_unref(picture->shapes);
    g_array_unref(picture->vertices);
    g_string_chunk_free(picture->texts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Picture, picture_clear)
