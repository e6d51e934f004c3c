/* The command that shows the types and a scenario's elements, straight from their tables. */
#include "tools/gridspan/command.h"

#include <gridspan/metric_info.h>
#include <gridspan/text.h>

enum {
    TERM_WIDTH = 24,
};

typedef struct {
    const GsRegistry *registry;
    GsFormat format;
    GString *out;
    GHashTable *shown; /* elements, some of which hold themselves */
} Listing;

static const char *const plurals[GS_KIND_COUNT] = {
    "Schedulers", "Policies", "Brokers", "Workloads", "Orders", "Predictors", "Placements"};

static void add_heading(const Listing *listing, int level, const char *title) {
    g_string_append(listing->out, listing->out->len > 0 ? "\n" : "");
    if (listing->format == GS_FORMAT_MARKDOWN)
        g_string_append_printf(listing->out, "%.*s ", level, "####");
    gs_write_paragraph(title, 0, listing->format, listing->out);
    g_string_append(listing->out, listing->format == GS_FORMAT_MARKDOWN ? "\n" : "");
}

static void add_definition(GString *out, const char *term, const char *meaning) {
    g_autofree char *indented = g_strconcat("  ", term, NULL);
    const bool fits = strlen(indented) < TERM_WIDTH;
    if (!fits)
        g_string_append_printf(out, "%s\n", indented);
    const size_t start = out->len;
    gs_write_paragraph(meaning, TERM_WIDTH, GS_FORMAT_TEXT, out);
    if (fits)
        g_string_overwrite(out, start, indented);
}

static void add_params(const Listing *listing, const GsParam *params) {
    static const char *const columns[] = {"Name", "Default", "Takes", "Meaning"};
    g_autoptr(GsTable) table = gs_table_new(1);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        gs_table_add_column(table, columns[i]);
    if (params && params->name)
        g_string_append_c(listing->out, '\n');
    for (const GsParam *param = params; param && param->name; param++) {
        g_autofree char *takes = gs_param_describe(param);
        const char *fallback = param->required   ? "required"
                               : param->fallback ? param->fallback
                                                 : "";
        const char *const cells[] = {param->name, fallback, takes, param->help};
        for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
            gs_table_add_text(table, cells[i]);
        g_autofree char *meaning =
            g_strdup_printf("%s (%s%s%s%s)", param->help, takes, *fallback ? "; " : "",
                            *fallback && !param->required ? "default " : "", fallback);
        if (listing->format == GS_FORMAT_TEXT)
            add_definition(listing->out, param->name, meaning);
    }
    if (listing->format == GS_FORMAT_MARKDOWN)
        gs_table_write(table, listing->format, listing->out);
}

static void add_entry(const Listing *listing, int level, const char *title,
                      const GsElement *entry) {
    g_autofree char *sentence = g_strconcat(entry->help ? entry->help : entry->name, ".", NULL);
    add_heading(listing, level, title);
    gs_write_paragraph(sentence, 2, listing->format, listing->out);
    add_params(listing, entry->params);
}

static void add_children(const Listing *listing, int level, const char *parent,
                         const GsElement *children) {
    for (const GsElement *child = children; child && child->name; child++) {
        if (!g_hash_table_add(listing->shown, (GsElement *)child))
            continue;
        g_autofree char *name = g_strdup_printf("<%s>", child->name);
        g_autofree char *title = g_strdup_printf("%s in %s", name, parent);
        add_entry(listing, level, title, child);
        add_children(listing, level, name, child->children);
    }
}

static void add_type(const Listing *listing, const GsType *type) {
    g_autofree char *title = g_strdup_printf("%s (%s)", type->name, gs_kind_name(type->kind));
    add_entry(listing, 3, title, &(GsElement){type->name, type->summary, .params = type->params});
    g_hash_table_remove_all(listing->shown);
    add_children(listing, 4, type->name, type->elements);
}

static void add_element(const Listing *listing, const GsElement *element) {
    g_autofree char *title = g_strdup_printf("<%s>", element->name);
    add_entry(listing, 3, title, element);
    add_children(listing, 3, title, element->children);
}

static void add_kind(const Listing *listing, GsKind kind) {
    const GsType *type;
    add_heading(listing, 2, plurals[kind]);
    if (listing->format == GS_FORMAT_MARKDOWN)
        g_string_truncate(listing->out, listing->out->len - 1);
    for (size_t i = 0; (type = gs_registry_nth(listing->registry, kind, i)); i++)
        if (listing->format == GS_FORMAT_MARKDOWN)
            add_type(listing, type);
        else
            add_definition(listing->out, type->name, type->summary);
}

static const char *const better_words[] = {
    [GS_BETTER_NEITHER] = "", [GS_BETTER_LESS] = "less", [GS_BETTER_MORE] = "more"};

static void add_metric_line(GString *out, const GsMetricInfo *info) {
    const char *better = better_words[info->better];
    GString *meaning = g_string_new(info->definition);
    if (*info->unit || *better)
        g_string_append_printf(meaning, " (%s%s%s%s%s)", *info->unit ? "in " : "", info->unit,
                               *info->unit && *better ? "; " : "", better,
                               *better ? " is better" : "");
    add_definition(out, info->name, meaning->str);
    g_string_free(meaning, TRUE);
}

static void add_metric_group(const Listing *listing, const GsMetricGroup *group) {
    static const char *const columns[] = {"Metric", "Unit", "Better", "Definition"};
    g_autoptr(GsTable) table = gs_table_new(1);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        gs_table_add_column(table, columns[i]);
    add_heading(listing, 2, group->title);
    for (const GsMetricInfo *info = group->metrics; info->name; info++) {
        const char *const cells[] = {info->name, info->unit, better_words[info->better],
                                     info->definition};
        for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
            gs_table_add_text(table, cells[i]);
        if (listing->format == GS_FORMAT_TEXT)
            add_metric_line(listing->out, info);
    }
    if (listing->format == GS_FORMAT_MARKDOWN)
        gs_table_write(table, listing->format, listing->out);
}

static void add_metrics(const Listing *listing) {
    if (listing->format == GS_FORMAT_MARKDOWN)
        g_string_append(listing->out, "# Metrics\n\n`gridspan list metrics --format markdown` "
                                      "writes this page.\n\n");
    gs_write_paragraph("These are the columns of a run's row, and the names that --metric and "
                       "--columns take. A word in capitals stands for any name or number. On "
                       "matrices and task graphs, times are in the input's own unit.",
                       0, listing->format, listing->out);
    const GsMetricGroup *group;
    for (size_t i = 0; (group = gs_metric_group(i)); i++)
        add_metric_group(listing, group);
}

static void add_everything(const Listing *listing) {
    if (listing->format == GS_FORMAT_MARKDOWN) {
        g_string_append(listing->out, "# Reference\n\n`gridspan list --format markdown` writes "
                                      "this page.\n\n## Scenario elements\n");
        add_element(listing, gs_scenario_schema());
    }
    for (GsKind kind = 0; kind < GS_KIND_COUNT; kind++)
        add_kind(listing, kind);
    if (listing->format == GS_FORMAT_TEXT)
        g_string_append(
            listing->out,
            "\n'gridspan list NAME' shows a type's parameters, 'gridspan list scenario' a "
            "scenario's elements,\nand 'gridspan list metrics' what the results' columns mean.\n");
}

static bool matches(const char *name, const char *candidate, GPtrArray *known) {
    g_ptr_array_add(known, (char *)candidate);
    return g_ascii_strcasecmp(name, candidate) == 0;
}

static void search_elements(const Listing *listing, const GsElement *element, const char *name,
                            GPtrArray *known) {
    if (g_ptr_array_find(known, element->name, NULL))
        return;
    if (matches(name, element->name, known))
        add_element(listing, element);
    for (const GsElement *child = element->children; child && child->name; child++)
        search_elements(listing, child, name, known);
}

static bool add_named(const Listing *listing, const char *name, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    if (matches(name, "metrics", known))
        add_metrics(listing);
    search_elements(listing, gs_scenario_schema(), name, known);
    for (GsKind kind = 0; kind < GS_KIND_COUNT; kind++) {
        const GsType *type;
        if (matches(name, gs_kind_name(kind), known) ||
            g_ascii_strcasecmp(name, plurals[kind]) == 0)
            add_kind(listing, kind);
        for (size_t i = 0; (type = gs_registry_nth(listing->registry, kind, i)); i++)
            if (matches(name, type->name, known))
                add_type(listing, type);
    }
    return listing->out->len > 0 ||
           gs_unknown_name_error(error, "type or element", name, (const char *const *)known->pdata);
}

static bool list(const Invocation *invocation, GError **error) {
    enum {
        TABLE,
        MARKDOWN,
        XSD
    };
    int format = TABLE;
    if (!option_choice(invocation, OPTION_LIST_FORMAT,
                       (const char *const[]){"table", "markdown", "xsd", NULL}, &format, error))
        return false;
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    const Listing listing = {invocation->registry,
                             format == MARKDOWN ? GS_FORMAT_MARKDOWN : GS_FORMAT_TEXT, out, shown};
    const char *name = invocation->operands[0];
    if (format == XSD && name)
        return gs_input_error(error, "the XSD covers the whole scenario; leave out '%s'", name);
    if (format == XSD) {
        write_xsd(invocation->registry, out);
    } else if (!name) {
        add_everything(&listing);
    } else if (gs_is_plugin_path(name)) {
        const GsType *type = plugin_loader_load(invocation->loader, name, error);
        if (!type)
            return false;
        add_type(&listing, type);
    } else if (!add_named(&listing, name, error)) {
        return false;
    }
    return print_text(out, error);
}

const Command list_command = {
    "list",
    "[NAME]",
    "Shows the schedulers, policies, brokers and other types, or the parameters of one",
    "NAME is a type, a kind of type, a scenario's element, a plugin's path or 'metrics'. Example:\n"
    "  gridspan list kpb",
    0,
    1,
    {OPTION_PLUGIN, OPTION_LIST_FORMAT},
    list,
};
