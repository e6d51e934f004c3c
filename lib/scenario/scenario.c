/* Reading a scenario, and the sweep that it describes. */
#include "lib/scenario/scenario.h"

#include <errno.h>
#include <gridspan/text.h>
#include <stdio.h>

/* Each variant is validated against the whole document, so these bound the cost of a run. */
enum {
    MAX_PARAMETERS = 1000,
    MAX_VALUES = 10000,
    MAX_SUBSTITUTED_BYTES = 16 << 20,
};

bool scenario_locate_error(const GsScenario *scenario, const xmlNode *element, GError **error) {
    g_prefix_error(error, "<%s> ", gs_xml_name(element));
    return gs_locate_error(error, scenario->file, gs_xml_line(element));
}

static bool check_size(const GsScenario *scenario, GError **error) {
    double count = scenario->contenders->len;
    if (count > MAX_CONTENDERS)
        return gs_input_error(error,
                              "%s: it compares %.0f brokers and schedulers, and the limit is %d",
                              scenario->file, count, MAX_CONTENDERS);
    for (guint i = 0; i < scenario->values->len; i++) {
        const guint values = g_strv_length(scenario->values->pdata[i]);
        if (values > MAX_VALUES) {
            gs_input_error(error, "has %u values, and the limit is %d", values, MAX_VALUES);
            return scenario_locate_error(scenario, scenario->elements->pdata[i], error);
        }
        count *= values;
    }
    if (count <= GS_MAX_VARIANTS)
        return true;
    return gs_input_error(error, "%s: the sweep has %.3g combinations, and the limit is %d",
                          scenario->file, count, GS_MAX_VARIANTS);
}

static bool add_parameter(GsScenario *scenario, const xmlNode *element, GError **error) {
    const char *name = gs_xml_attribute(element, "name"),
               *value = gs_xml_attribute(element, "value");
    if (!name || !value)
        return gs_input_error(error, "needs a name and a value");
    if (scenario->elements->len == MAX_PARAMETERS)
        return gs_input_error(error, "passes the limit of %d parameters", MAX_PARAMETERS);
    if (!*name || name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_")])
        return gs_input_error(error, "the name '%.80s' may hold only letters, digits, '-' and '_'",
                              name);
    if (!g_hash_table_insert(scenario->numbers, (char *)name,
                             GUINT_TO_POINTER(scenario->elements->len + 1)))
        return gs_input_error(error, "'%s' is declared twice; list several values with commas",
                              name);
    g_ptr_array_add(scenario->elements, (xmlNode *)element);
    g_ptr_array_add(scenario->values, gs_split_list(value, ','));
    return true;
}

bool broker_has_scheduler(const GsType *type) {
    for (const GsParam *param = type->params; param && param->name; param++)
        if (param->type == GS_PARAM_SCHEDULER && strcmp(param->name, "scheduler") == 0)
            return true;
    return false;
}

bool scenario_broker_takes_scheduler(const GsScenario *scenario, const xmlNode *broker) {
    const char *name = broker ? gs_xml_attribute(broker, "type") : NULL;
    const GsType *type =
        name ? gs_registry_find(scenario->registry, GS_KIND_BROKER, name, NULL) : NULL;
    /* The default broker does, and so may one that a parameter chooses. */
    return !type || broker_has_scheduler(type);
}

/* Returns whether the broker took the scenario's list of schedulers. */
static bool add_contenders(GsScenario *scenario, const xmlNode *broker) {
    if (!scenario->schedulers || !scenario_broker_takes_scheduler(scenario, broker)) {
        g_array_append_vals(scenario->contenders, &(Contender){broker, NULL}, 1);
        return false;
    }
    for (char **scheduler = scenario->schedulers; *scheduler; scheduler++)
        g_array_append_vals(scenario->contenders, &(Contender){broker, *scheduler}, 1);
    return true;
}

bool scenario_list_contenders(GsScenario *scenario, GError **error) {
    bool took_schedulers = false;
    g_array_set_size(scenario->contenders, 0);
    for (const xmlNode *node = xmlDocGetRootElement(scenario->document)->children; node;
         node = node->next)
        if (gs_xml_is(node, "broker"))
            took_schedulers |= add_contenders(scenario, node);
    if (scenario->contenders->len == 0)
        took_schedulers = add_contenders(scenario, NULL);
    if (scenario->schedulers && !took_schedulers)
        return gs_input_error(error, "%s: none of its brokers takes a scheduler", scenario->file);
    return check_size(scenario, error);
}

static bool read_sweep(GsScenario *scenario, GError **error) {
    const xmlNode *root = xmlDocGetRootElement(scenario->document);
    if (!gs_xml_is(root, "scenario")) {
        gs_input_error(error, "should be <scenario>, the outermost element");
        return scenario_locate_error(scenario, root, error);
    }
    for (const xmlNode *node = root->children; node; node = node->next)
        if (gs_xml_is(node, "param") && !add_parameter(scenario, node, error))
            return scenario_locate_error(scenario, node, error);
    return scenario_list_contenders(scenario, error);
}

GsScenario *gs_scenario_parse(const char *text, size_t length, const char *name,
                              const GsRegistry *registry, GError **error) {
    if (length > GS_MAX_SCENARIO_BYTES) {
        gs_input_error(error, "%s: the file is larger than the limit of %d MB for a scenario", name,
                       GS_MAX_SCENARIO_BYTES >> 20);
        return NULL;
    }
    g_autoptr(GsScenario) scenario = g_new(GsScenario, 1);
    *scenario = (GsScenario){.file = g_strdup(name),
                             .document = gs_xml_parse(text, length, name, error),
                             .registry = registry,
                             .elements = g_ptr_array_new(),
                             .values = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                             .numbers = g_hash_table_new(g_str_hash, g_str_equal),
                             .contenders = g_array_new(FALSE, FALSE, sizeof(Contender))};
    if (!scenario->document || !read_sweep(scenario, error))
        return NULL;
    xmlDocDumpFormatMemoryEnc(scenario->document, &scenario->text, &(int){0}, "UTF-8", 1);
    return g_steal_pointer(&scenario);
}

GsScenario *gs_scenario_read(const char *path, const GsRegistry *registry, GError **error) {
    /* Pages that are never read into cost nothing, and a pipe or a device cannot run past them. */
    g_autofree char *text = g_malloc(GS_MAX_SCENARIO_BYTES + 1);
    FILE *file = fopen(path, "rbe");
    const size_t length = file ? fread(text, 1, GS_MAX_SCENARIO_BYTES + 1, file) : 0;
    const bool failed = !file || ferror(file);
    if (failed)
        gs_input_error(error, "%s: cannot read the file: %s", path, g_strerror(errno));
    if (file)
        fclose(file);
    return failed ? NULL : gs_scenario_parse(text, length, path, registry, error);
}

void gs_scenario_free(GsScenario *scenario) {
    if (!scenario)
        return;
    g_array_unref(scenario->contenders);
    g_strfreev(scenario->schedulers);
    g_hash_table_unref(scenario->numbers);
    g_ptr_array_unref(scenario->values);
    g_ptr_array_unref(scenario->elements);
    xmlFreeDoc(scenario->document);
    xmlFree(scenario->text);
    g_free(scenario->file);
    g_free(scenario);
}

const char *gs_scenario_text(const GsScenario *scenario) {
    return (const char *)scenario->text;
}

const char *const question_attributes[] = {"description", "baseline", "subjects", "metrics",
                                           "metric",      "figure",   NULL};

char *scenario_model_text(const GsScenario *scenario) {
    g_autoptr(xmlDoc) copy = xmlCopyDoc(scenario->document, 1);
    for (const char *const *name = question_attributes; *name; name++)
        xmlUnsetProp(xmlDocGetRootElement(copy), (const xmlChar *)*name);
    xmlChar *text;
    xmlDocDumpMemory(copy, &text, &(int){0});
    g_autofree char *schedulers =
        scenario->schedulers ? g_strjoinv(",", scenario->schedulers) : NULL;
    char *model = g_strconcat((const char *)text, schedulers, NULL);
    xmlFree(text);
    return model;
}

int gs_scenario_parameter_count(const GsScenario *scenario) {
    return (int)scenario->elements->len;
}

const char *gs_scenario_parameter_name(const GsScenario *scenario, int parameter) {
    return gs_xml_attribute(scenario->elements->pdata[parameter], "name");
}

const char *const *gs_scenario_parameter_values(const GsScenario *scenario, int parameter) {
    return scenario->values->pdata[parameter];
}

/* One of the first `count` parameters; or -1. */
static int find_parameter(const GsScenario *scenario, const char *name, guint count,
                          GError **error) {
    const guint number = GPOINTER_TO_UINT(g_hash_table_lookup(scenario->numbers, name));
    if (number > 0 && number <= count)
        return (int)number - 1;
    g_autofree const char **known = g_new0(const char *, count + 1);
    for (guint i = 0; i < count; i++)
        known[i] = gs_scenario_parameter_name(scenario, (int)i);
    if (count > 0)
        gs_unknown_name_error(error, "parameter", name, known);
    else
        gs_input_error(error, "unknown parameter '%.80s'; declare it first with <param>", name);
    return -1;
}

/* A list of brokers or schedulers may use a parameter that the scenario does not declare. */
static bool declare_if_listed(GsScenario *scenario, const char *name, GError **error) {
    if (g_hash_table_contains(scenario->numbers, name))
        return true;
    g_autofree char *use = g_strdup_printf("${%s}", name), *model = scenario_model_text(scenario);
    if (!strstr(model, use) || strstr(gs_scenario_text(scenario), use))
        return true;
    xmlNode *element =
        xmlNewChild(xmlDocGetRootElement(scenario->document), NULL, (const xmlChar *)"param", NULL);
    xmlSetProp(element, (const xmlChar *)"name", (const xmlChar *)name);
    xmlSetProp(element, (const xmlChar *)"value", (const xmlChar *)"0");
    return add_parameter(scenario, element, error) || gs_locate_error(error, scenario->file, 0);
}

bool gs_scenario_set(GsScenario *scenario, const char *name, const char *values, GError **error) {
    if (!declare_if_listed(scenario, name, error))
        return false;
    const int number = find_parameter(scenario, name, scenario->elements->len, error);
    if (number < 0)
        return gs_locate_error(error, scenario->file, 0);
    g_strfreev(scenario->values->pdata[number]);
    scenario->values->pdata[number] = gs_split_list(values, ',');
    return check_size(scenario, error);
}

bool gs_scenario_set_schedulers(GsScenario *scenario, const char *items, GError **error) {
    g_strfreev(scenario->schedulers);
    scenario->schedulers = gs_split_list(items, ',');
    if (!scenario_list_contenders(scenario, error))
        return false;
    for (char **text = scenario->schedulers; *text; text++) {
        if (strstr(*text, "${")) /* each setup checks it */
            continue;
        g_autoptr(GsItem) item = gs_item_parse(scenario->registry, GS_KIND_SCHEDULER, *text, error);
        if (!item)
            return false;
    }
    return true;
}

size_t gs_scenario_contender_count(const GsScenario *scenario) {
    return scenario->contenders->len;
}

size_t gs_scenario_variant_count(const GsScenario *scenario) {
    size_t count = scenario->contenders->len;
    for (guint i = 0; i < scenario->values->len; i++)
        count *= g_strv_length(scenario->values->pdata[i]);
    return count;
}

char *setup_expand(GsSetup *setup, const char *text, GError **error) {
    g_autoptr(GString) expanded = g_string_new(NULL);
    for (const char *open; (open = strstr(text, "${"));) {
        const char *close = strchr(open, '}');
        if (!close) {
            gs_input_error(error, "'${' lacks its '}'");
            return NULL;
        }
        g_autofree char *name = g_strndup(open + 2, close - open - 2);
        const int number = find_parameter(setup->scenario, name, setup->values->len, error);
        if (number < 0)
            return NULL;
        const char *value = setup->values->pdata[number];
        if ((setup->substituted_bytes += strlen(value)) > MAX_SUBSTITUTED_BYTES) {
            gs_input_error(error,
                           "the parameters make the scenario too long; the limit for all that they "
                           "add is %d MB",
                           MAX_SUBSTITUTED_BYTES >> 20);
            return NULL;
        }
        g_string_append(g_string_append_len(expanded, text, open - text), value);
        text = close + 1;
    }
    return g_strconcat(expanded->str, text, NULL);
}

GsSetup *gs_scenario_setup(const GsScenario *scenario, size_t variant, GError **error) {
    g_autoptr(GsSetup) setup = g_new(GsSetup, 1);
    *setup = (GsSetup){.scenario = scenario, .values = g_ptr_array_new_with_free_func(g_free)};
    size_t stride = gs_scenario_variant_count(scenario);
    for (guint i = 0; i < scenario->values->len; i++) {
        char **choices = scenario->values->pdata[i];
        stride /= g_strv_length(choices);
        char *value = setup_expand(setup, choices[variant / stride], error);
        if (!value) {
            scenario_locate_error(scenario, scenario->elements->pdata[i], error);
            return NULL;
        }
        g_ptr_array_add(setup->values, value);
        variant %= stride;
    }
    const Contender *contender = &g_array_index(scenario->contenders, Contender, variant);
    return setup_bind(setup, contender, error) ? g_steal_pointer(&setup) : NULL;
}

void gs_setup_free(GsSetup *setup) {
    if (!setup)
        return;
    params_free(setup->root);
    params_free((GsParams *)setup->broker.params);
    g_ptr_array_unref(setup->values);
    g_free(setup);
}

const GsSetupSummary *gs_setup_summary(const GsSetup *setup) {
    return &setup->summary;
}
