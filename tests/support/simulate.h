/* Runs scenarios that a test writes inline. Files in them are those of harness_write. */
#pragma once

#include "tests/support/harness.h"

#include <gridspan/scenario.h>

typedef struct {
    GsJobState state;
    int64_t id;
    int resource; /* -1 for none */
    int pes;
    double arrival, start, stop, finish, cost;
    char *name, *user, *reason;
    GArray *ranges; /* GsPeRange */
} Observed;

typedef struct {
    GsMetrics *metrics;
    GArray *jobs; /* Observed, in the order in which jobs ended and tries were interrupted */
} Outcome;

/* Ends the program if the scenario fails. */
Outcome *simulate(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The registry may be NULL for the built-in types. The folder may be NULL for harness_write's. */
Outcome *try_to_simulate(const char *xml, const GsRegistry *registry, const char *folder,
                         GError **error);

void outcome_free(Outcome *outcome);

/* The last record with that id. */
const Observed *outcome_job(const Outcome *outcome, int64_t id);

double outcome_metric(const Outcome *outcome, const char *name);
bool outcome_has_note(const Outcome *outcome, const char *fragment);

#define ASSERT_METRIC(outcome, name, value)                                                        \
    ASSERT_CLOSE(outcome_metric(outcome, name), value, 1e-12)

#define ASSERT_RAN(outcome, id, from, to)                                                          \
    do {                                                                                           \
        ASSERT_CLOSE(outcome_job(outcome, id)->start, from, 1e-12);                                \
        ASSERT_CLOSE(outcome_job(outcome, id)->finish, to, 1e-12);                                 \
    } while (0)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

/* Runs the job list, under that header, on the given elements. `user` holds attributes. */
Outcome *replay(const char *elements, const char *user, const char *header, const char *rows);
