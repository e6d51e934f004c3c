/* Which of a sweep's parameters goes along the axis, what makes the curves, and what the panels. */
#pragma once

#include "lib/report/page.h"
#include "lib/results/dimensions.h"

enum {
    NONE = -1,
};

typedef struct {
    int across;      /* the parameter along the axis, or NONE for the contenders */
    int apart;       /* the one whose values are the series, or NONE for the contenders */
    bool is_numeric; /* otherwise there are bars */
    GsAxis axis;
    GPtrArray *series; /* their names */
    bool *is_drawn;    /* for each series */
    GPtrArray *panels; /* of Panel */
} Sweep;

typedef struct {
    char *name; /* such as ", load=0.9"; empty for a lone one */
    GPtrArray *points;
} Panel;

/* It fails if a chosen curve does not exist. Clear the sweep even then. */
bool sweep_lay_out(const Page *page, Sweep *sweep, GError **error);
void sweep_clear(Sweep *sweep);

/* NAN unless the text is a number, with or without a unit. */
double number_in(const char *text, const char **unit_name);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, sweep_clear)
