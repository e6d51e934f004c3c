#include "lib/experiment/namesakes.h"

#include "lib/scenario/scenario.h"

struct Namesakes {
    const Contender *contenders;
    guint count;
    guint *families;  /* namesakes have the same number */
    GHashTable *rows; /* at this point of the sweep: a broker and scheduler, to their contender */
};

Namesakes *namesakes_new(const GsScenario *scenario) {
    const guint count = scenario->contenders->len;
    Namesakes *namesakes = g_new(Namesakes, 1);
    *namesakes =
        (Namesakes){(const Contender *)scenario->contenders->data, count, g_new(guint, count),
                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    for (guint i = 0; i < count; i++)
        namesakes->families[i] = i;
    return namesakes;
}

void namesakes_free(Namesakes *namesakes) {
    g_hash_table_unref(namesakes->rows);
    g_free(namesakes->families);
    g_free(namesakes);
}

static void merge_families(Namesakes *namesakes, guint kept, guint merged) {
    for (guint i = 0; kept != merged && i < namesakes->count; i++)
        if (namesakes->families[i] == merged)
            namesakes->families[i] = kept;
}

int namesakes_meet(Namesakes *namesakes, size_t variant, const GsSetup *setup) {
    const guint contender = variant % namesakes->count;
    if (contender == 0)
        g_hash_table_remove_all(namesakes->rows);
    const int original = (int)setup_original(setup, variant);
    if (original % namesakes->count != contender) /* the same broker, and no namesake */
        return original;
    char *row = g_strconcat(setup->summary.broker, "\n", setup->summary.scheduler, NULL);
    const guint *other = g_hash_table_lookup(namesakes->rows, row);
    if (other)
        merge_families(namesakes, *other, namesakes->families[contender]);
    g_hash_table_insert(namesakes->rows, row, &namesakes->families[contender]);
    return original;
}

static bool is_shared(const Namesakes *namesakes, guint family, const xmlAttr *attribute) {
    for (guint i = 0; i < namesakes->count; i++)
        if (namesakes->families[i] == family &&
            g_strcmp0(gs_xml_value(attribute), gs_xml_attribute(namesakes->contenders[i].broker,
                                                                (const char *)attribute->name)) !=
                0)
            return false;
    return true;
}

static char *list_differences(const Namesakes *namesakes, guint contender) {
    static const char *const in_other_cells[] = {"type", "name", "scheduler", NULL};
    const xmlNode *broker = namesakes->contenders[contender].broker;
    GString *text = g_string_new(NULL);
    for (const xmlAttr *attribute = broker ? broker->properties : NULL; attribute;
         attribute = attribute->next)
        if (!attribute->ns && !g_strv_contains(in_other_cells, (const char *)attribute->name) &&
            !is_shared(namesakes, namesakes->families[contender], attribute))
            g_string_append_printf(text, ":%s=%s", attribute->name, gs_xml_value(attribute));
    return g_string_free(text, FALSE);
}

char **namesakes_suffixes(const Namesakes *namesakes) {
    g_auto(GStrv) differences = g_new0(char *, namesakes->count + 1);
    char **suffixes = g_new0(char *, namesakes->count + 1);
    for (guint i = 0; i < namesakes->count; i++) {
        differences[i] = list_differences(namesakes, i);
        int number = 1;
        for (guint earlier = 0; earlier < i; earlier++)
            number += namesakes->families[earlier] == namesakes->families[i] &&
                      strcmp(differences[earlier], differences[i]) == 0;
        suffixes[i] = number > 1 ? g_strdup_printf("%s#%d", differences[i], number)
                                 : g_strdup(differences[i]);
    }
    return suffixes;
}

void label_run(GsRun *run, const GsSetup *setup, const char *suffix) {
    run->broker = g_strconcat(setup->summary.broker, suffix, NULL);
    run->scheduler = g_strdup(setup->summary.scheduler);
    run->policy = g_strdup(setup->summary.policy);
    run->values = g_new0(char *, setup->values->len + 1);
    for (guint i = 0; i < setup->values->len; i++)
        run->values[i] = g_strdup(setup->values->pdata[i]);
}
