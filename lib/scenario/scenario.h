/* The inside of scenarios and setups. */
#pragma once

#include "lib/plugin/params.h"

#include <gridspan/scenario.h>
#include <gridspan/xml.h>

enum {
    MAX_CONTENDERS = 1000,
};

typedef struct {
    const xmlNode *broker; /* NULL for the default one */
    const char *scheduler; /* in place of its own; or NULL */
} Contender;

struct GsScenario {
    char *file;
    xmlChar *text;
    xmlDoc *document;
    const GsRegistry *registry;
    GPtrArray *elements; /* of the parameters */
    GPtrArray *values;   /* a vector of strings for each */
    GHashTable *numbers; /* a parameter's name to its number, plus 1 */
    char **schedulers;
    GArray *contenders;
};

struct GsSetup {
    const GsScenario *scenario;
    GsSetupSummary summary;
    GPtrArray *values;
    size_t substituted_bytes;
    GsParams *root;
    GsItem broker;
    bool asks_brokers_scheduler, may_ask_users_schedulers;
};

/* The attributes of <scenario> that change no run, and then NULL. */
extern const char *const question_attributes[];

/* The first variant that differs from the setup's own only in what its runs ignore. */
size_t setup_original(const GsSetup *setup, size_t variant);

/* Puts the values that the setup has so far in place of each ${name}. */
char *setup_expand(GsSetup *setup, const char *text, GError **error);

/* All that decides its runs, apart from the parameters' values: not what it asks. */
char *scenario_model_text(const GsScenario *scenario);

/* After a change to its brokers or schedulers. */
bool scenario_list_contenders(GsScenario *scenario, GError **error);

/* As it is written. NULL stands for the default broker. */
const char *broker_name(const xmlNode *broker);

bool broker_has_scheduler(const GsType *type);
bool scenario_broker_takes_scheduler(const GsScenario *scenario, const xmlNode *broker);

/* Validates the whole document, with the contender as its only broker. */
bool setup_bind(GsSetup *setup, const Contender *contender, GError **error);

/* Puts the file, line and element before an error's message. Returns false. */
bool scenario_locate_error(const GsScenario *scenario, const xmlNode *element, GError **error);
