/* A comparison's contenders: each scheduler of its list, with each value of the parameters that it
 * uses. */
#pragma once

#include <gridspan/experiment.h>

typedef struct {
    GsItem *item;
    char *text;    /* that the item was read from */
    char *written; /* the text before the values went in, or its display name */
    char **values; /* of each parameter; empty for one that it does not use */
} Entrant;

/* The names of the comparison's parameters. */
char **entrants_parameters(const GsComparison *comparison);

/* An array of Entrant, which frees them. */
GPtrArray *entrants_new(const GsComparison *comparison, const char *list, GError **error);

/* A scheduler's budget: infinite if none is set, and NAN if it takes none. */
double item_evaluations(const GsItem *item);

/* A search ends the step under way, which a small budget makes an advantage. */
void item_note_overspending(const GsItem *item, double work, GsMetrics *metrics);
