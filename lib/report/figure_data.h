/* A figure's data, for whoever would draw it otherwise. */
#pragma once

#include "lib/figure/figure.h"

#include <gridspan/table.h>

/* A row for each mark of a reduced figure. */
GsTable *figure_data(const GsFigure *figure);

/* Of a figure that is a table. Free them with g_strfreev. */
char **table_row_cells(const GArray *rows, guint row);
