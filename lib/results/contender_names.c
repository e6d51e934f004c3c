#include "lib/results/contender_names.h"

#include "lib/results/dimensions.h"

#include <gridspan/text.h>

/* What holds for all of a contender's runs. */
typedef struct {
    char *broker; /* NULL in a comparison */
    char *scheduler;
    char *policy; /* of the only resource; or NULL */
    char **items; /* the schedulers, policies and so on that parameters stand for */
    char *name;
} Labels;

struct ContenderNames {
    Labels *all;
    guint count;
};

static const GsRun *run_at(const GPtrArray *runs, guint index) {
    return runs->pdata[index];
}

/* Whether each run's text is the first's, with its own value in place of the one there. */
static bool has_value_at(const GPtrArray *runs, const GPtrArray *texts, int parameter,
                         const char *place) {
    const char *first = texts->pdata[0];
    const char *rest = place + strlen(run_at(runs, 0)->values[parameter]);
    for (guint i = 1; i < runs->len; i++) {
        g_autofree char *text = g_strdup_printf("%.*s%s%s", (int)(place - first), first,
                                                run_at(runs, i)->values[parameter], rest);
        if (strcmp(text, texts->pdata[i]) != 0)
            return false;
    }
    return true;
}

/* What the runs' texts are, with ${NAME} for a parameter that changes them. NULL if no one
 * parameter does. */
static char *find_template(const GsResults *results, const GPtrArray *runs,
                           const GPtrArray *texts) {
    const char *first = texts->pdata[0];
    guint same = 1;
    while (same < texts->len && strcmp(first, texts->pdata[same]) == 0)
        same++;
    if (same == texts->len)
        return g_strdup(first);
    for (int parameter = 0; results->parameters[parameter]; parameter++) {
        const char *value = run_at(runs, 0)->values[parameter];
        for (const char *place = first; *value && (place = strstr(place, value)); place++)
            if (has_value_at(runs, texts, parameter, place))
                return g_strdup_printf("%.*s${%s}%s", (int)(place - first), first,
                                       results->parameters[parameter], place + strlen(value));
    }
    return NULL;
}

/* A label that is true at every point, such as "kpb:percent=${k}". A star stands for a part that
 * changes in some other way. NULL if a run lacks that member. */
static char *common_label(const GsResults *results, const GPtrArray *runs, size_t member) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++) {
        char *text = G_STRUCT_MEMBER(char *, runs->pdata[i], member);
        if (!text)
            return NULL;
        g_ptr_array_add(texts, text);
    }
    char *whole = find_template(results, runs, texts);
    if (whole)
        return whole;
    g_autoptr(GPtrArray) split = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    guint longest = 0;
    for (guint i = 0; i < runs->len; i++) {
        g_ptr_array_add(split, gs_split_list(texts->pdata[i], ':'));
        longest = MAX(longest, g_strv_length(split->pdata[i]));
    }
    GString *label = g_string_new(NULL);
    for (guint part = 0; part < longest; part++) {
        for (guint i = 0; i < runs->len; i++)
            texts->pdata[i] =
                part < g_strv_length(split->pdata[i]) ? ((char **)split->pdata[i])[part] : "";
        g_autofree char *common = find_template(results, runs, texts);
        g_string_append_printf(label, "%s%s", part > 0 ? ":" : "", common ? common : "*");
    }
    return g_string_free(label, FALSE);
}

static bool is_their_scheduler(const GPtrArray *runs, int parameter) {
    for (guint i = 0; i < runs->len; i++) {
        g_autofree char *label = item_label(run_at(runs, i)->values[parameter]);
        if (strcmp(label, run_at(runs, i)->scheduler) != 0)
            return false;
    }
    return true;
}

static Labels read_labels(const GsResults *results, const GArray *parameters,
                          const GPtrArray *runs) {
    Labels labels = {.broker = common_label(results, runs, offsetof(GsRun, broker)),
                     .policy = common_label(results, runs, offsetof(GsRun, policy)),
                     .items = g_new0(char *, parameters->len + 1)};
    for (guint i = 0; i < parameters->len; i++) {
        const int parameter = g_array_index(parameters, int, i);
        labels.items[i] = item_label(run_level(results, run_at(runs, 0), parameter));
        if (!labels.scheduler && is_their_scheduler(runs, parameter))
            labels.scheduler = g_strdup(labels.items[i]);
    }
    if (!labels.scheduler)
        labels.scheduler = common_label(results, runs, offsetof(GsRun, scheduler));
    return labels;
}

/* A name of its own says enough of a broker, but "central" says nothing without its scheduler. */
static bool needs_scheduler(const ContenderNames *names, const Labels *own) {
    if (!own->broker)
        return true;
    for (const Labels *other = names->all; other < names->all + names->count; other++)
        if (g_strcmp0(other->broker, own->broker) == 0 &&
            strcmp(other->scheduler, own->scheduler) != 0)
            return true;
    return g_str_has_prefix(own->broker, "central");
}

/* As "kpb:percent=30" is of kpb, and "central#2" of central. */
static bool is_item_of(const char *item, const char *name) {
    return g_str_has_prefix(item, name) && strchr(":#", item[strlen(name)]);
}

static void add_word(GString *name, const char *word) {
    g_string_append_printf(name, "%s%s", name->len > 0 && *word ? " " : "", word);
}

/* A name leaves out what all contenders have in common. */
static void name_all(const ContenderNames *names) {
    bool brokers_differ = false, schedulers_differ = false;
    for (guint i = 1; i < names->count; i++) {
        brokers_differ |= g_strcmp0(names->all[0].broker, names->all[i].broker) != 0;
        schedulers_differ |= strcmp(names->all[0].scheduler, names->all[i].scheduler) != 0;
    }
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < names->count; i++) {
        Labels *own = &names->all[i];
        GString *name = g_string_new(brokers_differ ? own->broker : "");
        const bool shows_scheduler =
            (schedulers_differ || (!brokers_differ && !*own->items)) && needs_scheduler(names, own);
        /* On one resource the default scheduler has nothing to choose, and the policy decides. */
        if (shows_scheduler)
            add_word(name, names->count == 1 && own->policy ? own->policy : own->scheduler);
        for (char **item = own->items; *item; item++)
            if (!(shows_scheduler && strcmp(*item, own->scheduler) == 0) &&
                !(brokers_differ && is_item_of(own->broker, *item)))
                add_word(name, *item);
        if (name->len == 0 && own->broker)
            add_word(name, own->broker);
        while (g_hash_table_contains(taken, name->str))
            g_string_append_printf(name, " (%u)", i + 1);
        own->name = g_string_free(name, FALSE);
        g_hash_table_add(taken, own->name);
    }
}

ContenderNames *contender_names_new(const GsResults *results, const GArray *parameters,
                                    const GPtrArray *lists) {
    ContenderNames *names = g_new(ContenderNames, 1);
    *names = (ContenderNames){g_new(Labels, lists->len), lists->len};
    for (guint i = 0; i < lists->len; i++) {
        g_autoptr(GArray) used = parameters_used(results, lists->pdata[i], parameters);
        names->all[i] = read_labels(results, used, lists->pdata[i]);
    }
    name_all(names);
    return names;
}

void contender_names_free(ContenderNames *names) {
    for (guint i = 0; i < names->count; i++) {
        g_free(names->all[i].broker);
        g_free(names->all[i].scheduler);
        g_free(names->all[i].policy);
        g_strfreev(names->all[i].items);
        g_free(names->all[i].name);
    }
    g_free(names->all);
    g_free(names);
}

char **contender_names_list(const ContenderNames *names) {
    char **list = g_new0(char *, names->count + 1);
    for (guint i = 0; i < names->count; i++)
        list[i] = g_strdup(names->all[i].name);
    return list;
}

static bool has_part(const Labels *labels, const char *name) {
    g_autofree char *both =
        g_strjoin(" ", labels->broker ? labels->broker : "", labels->scheduler, NULL);
    for (char **item = labels->items; *item; item++)
        if (is_item_of(*item, name))
            return true;
    return g_strcmp0(labels->broker, name) == 0 || is_item_of(labels->scheduler, name) ||
           is_item_of(both, name);
}

/* A contender's name changes with its company. Hence its broker, scheduler or policy also serves as
 * its name, if no other contender has the same. */
int contender_names_find(const ContenderNames *names, const char *name) {
    int found = -1, matches = 0;
    for (guint i = 0; name && i < names->count; i++) {
        if (strcmp(names->all[i].name, name) == 0)
            return (int)i;
        if (has_part(&names->all[i], name)) {
            found = (int)i;
            matches++;
        }
    }
    return matches == 1 ? found : -1;
}
