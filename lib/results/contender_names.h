/* What the summary calls each contender, and which one a user's name means. */
#pragma once

#include "lib/results/dimensions.h"

typedef struct ContenderNames ContenderNames;

/* Takes a list of runs for each contender, and borrows both arguments. */
ContenderNames *contender_names_new(const Dimensions *dimensions, const GPtrArray *lists);
void contender_names_free(ContenderNames *names);

/* Free them with g_strfreev. */
char **contender_names_list(const ContenderNames *names);

/* -1 for NULL, and for a name that fits none or several. */
int contender_names_find(const ContenderNames *names, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ContenderNames, contender_names_free)
