#include "lib/experiment/levels.h"

#include "lib/scenario/scenario.h"

/* Takes the levels of the first few parameters. */
static char *expand_constants(const GsScenario *scenario, char **const *levels, const char *text) {
    GString *expanded = g_string_new(text);
    for (int i = 0; levels[i] && strstr(expanded->str, "${"); i++) {
        if (levels[i][1] || strstr(levels[i][0], "${"))
            continue;
        g_autofree char *use = g_strdup_printf("${%s}", gs_scenario_parameter_name(scenario, i));
        g_string_replace(expanded, use, levels[i][0], 0);
    }
    return g_string_free(expanded, FALSE);
}

static char ***list_levels(const GsScenario *scenario) {
    char ***levels = g_new0(char **, scenario->values->len + 1);
    for (guint i = 0; i < scenario->values->len; i++) {
        g_autoptr(GStrvBuilder) list = g_strv_builder_new();
        for (char **value = scenario->values->pdata[i]; *value; value++) {
            g_autofree char *level = expand_constants(scenario, levels, *value);
            g_strv_builder_add(list, level);
        }
        levels[i] = g_strv_builder_end(list);
    }
    return levels;
}

char *scenario_label(const GsScenario *scenario, char **const *levels, const char *attribute) {
    const char *text = gs_xml_attribute(xmlDocGetRootElement(scenario->document), attribute);
    return text ? g_strstrip(expand_constants(scenario, levels, text)) : NULL;
}

static void note_item(GStrvBuilder *names, const char *text) {
    if (!text || !g_str_has_prefix(text, "${") || strchr(text, '}') != text + strlen(text) - 1)
        return;
    g_autofree char *name = g_strndup(text + 2, strlen(text) - 3);
    g_strv_builder_add(names, name);
}

static void note_attribute(GStrvBuilder *names, const xmlNode *node, const char *attribute) {
    note_item(names, node ? gs_xml_attribute(node, attribute) : NULL);
}

static char **list_item_parameters(const GsScenario *scenario) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    bool has_schedulers = false;
    for (guint i = 0; i < scenario->contenders->len; i++) {
        const Contender *contender = &g_array_index(scenario->contenders, Contender, i);
        has_schedulers |= scenario_broker_takes_scheduler(scenario, contender->broker);
        note_attribute(names, contender->broker, "type");
        if (contender->scheduler)
            note_item(names, contender->scheduler);
        else
            note_attribute(names, contender->broker, "scheduler");
    }
    for (const xmlNode *node = xmlDocGetRootElement(scenario->document)->children; node;
         node = node->next) {
        if (node->type != XML_ELEMENT_NODE)
            continue;
        note_attribute(names, node, "policy");
        note_attribute(names, node, "placement");
        if (has_schedulers && gs_xml_is(node, "user"))
            note_attribute(names, node, "scheduler");
    }
    return g_strv_builder_end(names);
}

GsDimensions scenario_dimensions(const GsScenario *scenario, int *originals) {
    return (GsDimensions){list_levels(scenario), list_item_parameters(scenario), originals};
}
