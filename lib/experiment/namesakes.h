/* Tells apart the <broker> elements whose rows would have the same broker and scheduler. */
#pragma once

#include <gridspan/results.h>
#include <gridspan/scenario.h>

typedef struct Namesakes Namesakes;

Namesakes *namesakes_new(const GsScenario *scenario);
void namesakes_free(Namesakes *namesakes);

/* Takes each variant in turn, and returns its original. */
int namesakes_meet(Namesakes *namesakes, size_t variant, const GsSetup *setup);

/* What follows each contender's broker in the results: the attributes in which it differs from its
 * namesakes, such as ":interval=10s", and "#2" if those are not enough. Mostly empty. */
char **namesakes_suffixes(const Namesakes *namesakes);

/* Gives a run its broker, with such a suffix, its scheduler and its values. */
void label_run(GsRun *run, const GsSetup *setup, const char *suffix);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Namesakes, namesakes_free)
