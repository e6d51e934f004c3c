/* Parameters' values as levels of a sweep: with ${NAME} left in where NAME changes along it. */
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

char ***scenario_levels(const GsScenario *scenario) {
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

char *scenario_names_in(const GsScenario *scenario, char **const *levels, const char *attribute) {
    const char *text = gs_xml_attribute(xmlDocGetRootElement(scenario->document), attribute);
    return text ? g_strstrip(expand_constants(scenario, levels, text)) : NULL;
}
