/* What the summary calls each contender, and which one a user's name means. */
#pragma once

#include <gridspan/results.h>

typedef struct ContenderNames ContenderNames;

/* Takes the numbers of the parameters that make contenders, and a list of runs for each one. */
ContenderNames *contender_names_new(const GsResults *results, const GArray *parameters,
                                    const GPtrArray *lists);
void contender_names_free(ContenderNames *names);

/* Free them with g_strfreev. */
char **contender_names_list(const ContenderNames *names);

/* -1 for NULL, and for a name that fits none or several. */
int contender_names_find(const ContenderNames *names, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ContenderNames, contender_names_free)
