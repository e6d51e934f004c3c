/* Which variants of a sweep differ only in what their runs ignore. */
#include "lib/scenario/scenario.h"

static void note_uses(const char *text, GHashTable *used) {
    for (const char *open; (open = strstr(text, "${")); text = open + 2)
        g_hash_table_add(used, g_strndup(open + 2, strcspn(open + 2, "}")));
}

static bool is_ignored(const GsSetup *setup, const Contender *contender, const xmlNode *element,
                       const char *attribute) {
    if (element == xmlDocGetRootElement(element->doc))
        return strcmp(attribute, "name") == 0 || g_strv_contains(question_attributes, attribute);
    if (strcmp(attribute, "scheduler") != 0)
        return false;
    if (element == contender->broker)
        return contender->scheduler || !setup->asks_brokers_scheduler;
    return element->parent == xmlDocGetRootElement(element->doc) && gs_xml_is(element, "user") &&
           !setup->may_ask_users_schedulers;
}

static void note_uses_within(const GsSetup *setup, const Contender *contender,
                             const xmlNode *element, GHashTable *used) {
    for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next)
        if (!is_ignored(setup, contender, element, (const char *)attribute->name))
            note_uses(gs_xml_value(attribute), used);
    const bool is_root = element == xmlDocGetRootElement(element->doc);
    for (const xmlNode *node = element->children; node; node = node->next) {
        const bool is_apart = is_root && (gs_xml_is(node, "broker") || gs_xml_is(node, "param"));
        if (node->type == XML_ELEMENT_NODE && (!is_apart || node == contender->broker))
            note_uses_within(setup, contender, node, used);
    }
}

size_t setup_original(const GsSetup *setup, size_t variant) {
    const GsScenario *scenario = setup->scenario;
    const Contender *first = (const Contender *)scenario->contenders->data,
                    *contender = first + variant % scenario->contenders->len;
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    note_uses_within(setup, contender, xmlDocGetRootElement(scenario->document), used);
    if (contender->scheduler && setup->asks_brokers_scheduler)
        note_uses(contender->scheduler, used);
    while (!setup->asks_brokers_scheduler && contender > first &&
           contender[-1].broker == contender->broker)
        contender--;
    size_t original = contender - first, stride = scenario->contenders->len;
    /* A value can use only the parameters before it. */
    for (int i = gs_scenario_parameter_count(scenario) - 1; i >= 0; i--) {
        char **values = scenario->values->pdata[i];
        const size_t count = g_strv_length(values), choice = variant / stride % count;
        if (g_hash_table_contains(used, gs_scenario_parameter_name(scenario, i))) {
            note_uses(values[choice], used);
            original += choice * stride;
        }
        stride *= count;
    }
    return original;
}
