#include "lib/plugin/registry.h"

#include <gmodule.h>
#include <gridspan/text.h>

struct GsRegistry {
    GPtrArray *types[GS_KIND_COUNT];
    GHashTable *aliases;
    GPtrArray *modules;
    GPtrArray *built_ins;
};

/* These names always mean the built-in type, and the list never grows. So a later built-in type
 * cannot take a name away from a user's plugin. */
static const char *const reserved_names[GS_KIND_COUNT] = {
    [GS_KIND_SCHEDULER] = "a-star aco cost cost-time dual-search duplex ga gsa heft hybrid-gsa kpb "
                          "max-min mct met min-min olb random round-robin sa sufferage "
                          "sufferage-rounds switching tabu time",
    [GS_KIND_POLICY] = "conservative easy space-shared time-shared time-shared-gridsim",
    [GS_KIND_BROKER] = "ant-discovery central diffusion gridway hierarchy local market negotiation",
    [GS_KIND_WORKLOAD] = "etc generate lublin trace workflow",
};

const char *gs_kind_name(GsKind kind) {
    static const char *const names[GS_KIND_COUNT] = {
        "scheduler", "policy", "broker", "workload", "order", "predictor", "placement"};
    return names[kind];
}

static void close_module(void *module) {
    g_module_close(module);
}

GsRegistry *gs_registry_new_empty(void) {
    GsRegistry *registry = g_new(GsRegistry, 1);
    for (GsKind kind = 0; kind < GS_KIND_COUNT; kind++)
        registry->types[kind] = g_ptr_array_new();
    registry->aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    registry->modules = g_ptr_array_new_with_free_func(close_module);
    registry->built_ins = g_ptr_array_new();
    return registry;
}

void gs_registry_free(GsRegistry *registry) {
    if (!registry)
        return;
    for (GsKind kind = 0; kind < GS_KIND_COUNT; kind++)
        g_ptr_array_unref(registry->types[kind]);
    g_hash_table_unref(registry->aliases);
    g_ptr_array_unref(registry->modules);
    g_ptr_array_unref(registry->built_ins);
    g_free(registry);
}

void registry_mark_built_ins(GsRegistry *registry) {
    for (GsKind kind = 0; kind < GS_KIND_COUNT; kind++)
        g_ptr_array_extend(registry->built_ins, registry->types[kind], NULL, NULL);
}

bool registry_is_built_in(const GsRegistry *registry, const GsType *type) {
    return g_ptr_array_find(registry->built_ins, type, NULL);
}

const GsType *gs_registry_nth(const GsRegistry *registry, GsKind kind, size_t index) {
    return index < registry->types[kind]->len ? registry->types[kind]->pdata[index] : NULL;
}

static const GsType *find_by_name(const GsRegistry *registry, GsKind kind, const char *name) {
    const GsType *type = NULL;
    for (size_t i = 0; (type = gs_registry_nth(registry, kind, i)); i++)
        if (g_ascii_strcasecmp(type->name, name) == 0)
            break;
    return type;
}

static bool check_type(const GsType *type, GError **error) {
    if (type->abi != GS_ABI_VERSION)
        return gs_input_error(error,
                              "the plugin was built for ABI version %d, but this Gridspan has "
                              "version %d; rebuild it against the current headers",
                              type->abi, GS_ABI_VERSION);
    if (type->kind >= GS_KIND_COUNT || !type->name || !*type->name || !type->summary)
        return gs_input_error(error, "the plugin's descriptor needs a .name and a .summary");
    if (type->name[strspn(type->name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_")])
        return gs_input_error(error, "the name '%s' may hold only letters, digits, '-' and '_'",
                              type->name);
    for (const GsParam *param = type->params; param && param->name; param++)
        if (!param->help)
            return gs_input_error(error, "the parameter '%s' needs a line of help", param->name);
    return true;
}

/* Whether it gives way to a plugin of its name. */
static bool yields(const GsRegistry *registry, const GsType *type) {
    const char *names = reserved_names[type->kind];
    g_auto(GStrv) reserved = g_strsplit(names ? names : "", " ", 0);
    return registry_is_built_in(registry, type) &&
           !g_strv_contains((const char *const *)reserved, type->name);
}

bool gs_registry_add(GsRegistry *registry, const GsType *type, GError **error) {
    if (!check_type(type, error))
        return false;
    void *holder = (void *)find_by_name(registry, type->kind, type->name);
    if (holder && yields(registry, holder))
        g_ptr_array_remove(registry->types[type->kind], holder);
    else if (holder)
        return gs_input_error(error, "a %s named '%s' exists already; change the plugin's .name",
                              gs_kind_name(type->kind), type->name);
    g_ptr_array_add(registry->types[type->kind], (void *)type);
    return true;
}

static const GsType *open_type(GsRegistry *registry, const char *shared_object, GError **error) {
    /* A bare file name would be looked for on the system's library path. */
    g_autofree char *path = g_canonicalize_filename(shared_object, NULL);
    GModule *module = g_module_open(path, G_MODULE_BIND_LOCAL);
    if (!module) {
        gs_input_error(error, "cannot load the plugin: %s", g_module_error());
        return NULL;
    }
    g_ptr_array_add(registry->modules, module);
    void *symbol = NULL;
    if (!g_module_symbol(module, "gridspan_plugin", &symbol)) {
        gs_input_error(error, "this is no Gridspan plugin: it lacks GS_DEFINE_SCHEDULER, "
                              "GS_DEFINE_POLICY or their like");
        return NULL;
    }
    return *(const GsType *const *)symbol;
}

bool gs_registry_add_as(GsRegistry *registry, const GsType *type, const char *alias,
                        GError **error) {
    if (!check_type(type, error))
        return gs_locate_error(error, alias, 0);
    gs_registry_add(registry, type, NULL);
    g_hash_table_insert(registry->aliases, g_strdup(alias), (void *)type);
    return true;
}

const GsType *gs_registry_load(GsRegistry *registry, const char *shared_object, const char *alias,
                               GError **error) {
    const GsType *type = open_type(registry, shared_object, error);
    if (!type)
        gs_locate_error(error, alias, 0);
    return type && gs_registry_add_as(registry, type, alias, error) ? type : NULL;
}

bool gs_is_plugin_path(const char *name) {
    return g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".so") ||
           g_str_has_suffix(name, ".py");
}

static const GsType *find_by_alias(const GsRegistry *registry, GsKind kind, const char *alias,
                                   GError **error) {
    const GsType *type = g_hash_table_lookup(registry->aliases, alias);
    if (!type)
        gs_input_error(error, "code is loaded only when the command line names it; add --plugin %s",
                       alias);
    else if (type->kind != kind)
        gs_input_error(error, "%s is a %s, but a %s is needed here", alias,
                       gs_kind_name(type->kind), gs_kind_name(kind));
    return type && type->kind == kind ? type : NULL;
}

const GsType *gs_registry_find(const GsRegistry *registry, GsKind kind, const char *name,
                               GError **error) {
    if (gs_is_plugin_path(name))
        return find_by_alias(registry, kind, name, error);
    const GsType *type = find_by_name(registry, kind, name);
    if (type)
        return type;
    const size_t count = registry->types[kind]->len;
    g_autofree const char **known = g_new0(const char *, count + 1);
    for (size_t i = 0; i < count; i++)
        known[i] = ((const GsType *)registry->types[kind]->pdata[i])->name;
    gs_unknown_name_error(error, gs_kind_name(kind), name, known);
    return NULL;
}
