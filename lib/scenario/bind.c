/* Validates a scenario's elements against their tables, and turns them into typed values. */
#include "lib/plugin/registry.h"
#include "lib/scenario/scenario.h"

#include <gridspan/limits.h>
#include <gridspan/scheduler.h>
#include <gridspan/text.h>

enum {
    MAX_NAME_LENGTH = 200,
};

static const GsElement *find_element(const GsElement *table, const char *name) {
    for (; table && table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

static GsElement element_of_type(const GsType *type) {
    return (GsElement){.name = type->name, .params = type->params, .children = type->elements};
}

static bool set_attributes(GsSetup *setup, GsParams *params, const xmlNode *node,
                           const char *overridden, GError **error) {
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
        const char *name = (const char *)attribute->name;
        if (attribute->ns || g_strcmp0(name, overridden) == 0) /* such as xsi:schemaLocation */
            continue;
        g_autofree char *value = setup_expand(setup, gs_xml_value(attribute), error);
        if (!value)
            g_prefix_error(error, "%s: ", name);
        if (!value || !params_set(params, name, value, setup->scenario->registry, error))
            return false;
    }
    return true;
}

/* A <user> also holds the workload types. */
static bool find_child(const GsSetup *setup, const GsElement *parent, const char *name,
                       GsElement *child, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    const GsElement *listed = find_element(parent->children, name);
    if (listed) {
        *child = *listed;
        return true;
    }
    const bool is_user =
        parent->params == find_element(gs_scenario_schema()->children, "user")->params;
    const GsType *type = NULL;
    for (size_t i = 0;
         is_user && (type = gs_registry_nth(setup->scenario->registry, GS_KIND_WORKLOAD, i)); i++) {
        *child = element_of_type(type);
        if (strcmp(type->name, name) == 0)
            return true;
        g_ptr_array_add(known, (char *)type->name);
    }
    for (listed = parent->children; listed && listed->name; listed++)
        g_ptr_array_add(known, (char *)listed->name);
    g_ptr_array_add(known, NULL);
    gs_unknown_name_error(error, "element", name, (const char *const *)known->pdata);
    return false;
}

static GsParams *bind_element(GsSetup *setup, const GsElement *element, const xmlNode *node,
                              GError **error);

static bool bind_child(GsSetup *setup, const GsElement *element, GsParams *params,
                       const xmlNode *node, GError **error) {
    GsElement child = {0};
    if (!find_child(setup, element, gs_xml_name(node), &child, error)) {
        g_prefix_error(error, "in <%s>: ", gs_xml_name(node->parent));
        return gs_locate_error(error, setup->scenario->file, gs_xml_line(node));
    }
    if (child.single && gs_params_first(params, child.name)) {
        gs_input_error(error, "may stand only once in <%s>", gs_xml_name(node->parent));
        return scenario_locate_error(setup->scenario, node, error);
    }
    GsParams *bound = bind_element(setup, &child, node, error);
    if (bound)
        params_adopt(params, bound);
    return bound;
}

static bool bind_children(GsSetup *setup, const GsElement *element, GsParams *params,
                          const xmlNode *parent, GError **error) {
    for (const xmlNode *node = parent->children; node; node = node->next) {
        if ((node->type == XML_TEXT_NODE || node->type == XML_CDATA_SECTION_NODE) &&
            !xmlIsBlankNode(node)) {
            g_autofree char *text = g_strstrip(g_strdup((const char *)node->content));
            return gs_params_error(params, error, "holds the text '%.40s'; values go in attributes",
                                   text);
        }
        const bool is_broker = element == gs_scenario_schema() && gs_xml_is(node, "broker");
        if (node->type == XML_ELEMENT_NODE && !is_broker &&
            !bind_child(setup, element, params, node, error))
            return false;
    }
    return true;
}

static GsParams *bind_element(GsSetup *setup, const GsElement *element, const xmlNode *node,
                              GError **error) {
    g_autoptr(GsParams) params = params_new(element->params, NULL);
    params_place(params, element->name, setup->scenario->file, gs_xml_line(node));
    if (!set_attributes(setup, params, node, NULL, error) ||
        !params_complete(params, setup->scenario->registry, error)) {
        params_locate_error(params, error);
        return NULL;
    }
    return bind_children(setup, element, params, node, error) ? g_steal_pointer(&params) : NULL;
}

static bool bind_broker(GsSetup *setup, const Contender *contender, GError **error) {
    const GsScenario *scenario = setup->scenario;
    const xmlNode absent = {.name = (const xmlChar *)"broker"};
    const xmlNode *node = contender->broker ? contender->broker : &absent;
    const char *written = gs_xml_attribute(node, "type");
    g_autofree char *name = setup_expand(setup, written ? written : "central", error);
    const GsType *type =
        name ? gs_registry_find(scenario->registry, GS_KIND_BROKER, name, error) : NULL;
    if (!type)
        return scenario_locate_error(scenario, node, error);
    GsParams *params =
        params_new(type->params, find_element(gs_scenario_schema()->children, "broker")->params);
    params_place(params, "broker", scenario->file, gs_xml_line(node));
    setup->broker = (GsItem){type, params, type->name};
    g_autofree char *scheduler = NULL;
    if (contender->scheduler && broker_has_scheduler(type) &&
        !(scheduler = setup_expand(setup, contender->scheduler, error)))
        return params_locate_error(params, error);
    if (!set_attributes(setup, params, node, scheduler ? "scheduler" : NULL, error) ||
        (scheduler && !params_set(params, "scheduler", scheduler, scenario->registry, error)) ||
        !params_complete(params, scenario->registry, error))
        return params_locate_error(params, error);
    const GsElement element = element_of_type(type);
    return bind_children(setup, &element, params, node, error);
}

static bool name_contender(const GsScenario *scenario, const Contender *contender, GError **error) {
    if (!error || scenario->contenders->len == 1)
        return false;
    g_autofree char *cause = (*error)->message;
    (*error)->message = g_strdup_printf(
        "%s\nThat is in the broker '%s'%s%s.", cause, broker_name(contender->broker),
        contender->scheduler ? " with " : "", contender->scheduler ? contender->scheduler : "");
    return false;
}

/* Adds to `parts` what so many of the element stand for, with all that they hold. */
static bool count_parts(const GsParams *element, double copies, double *parts, GError **error) {
    if ((*parts += copies) > GS_MAX_PARTS)
        return gs_params_error(element, error,
                               "with all its copies, passes the limit of %d elements in a grid",
                               GS_MAX_PARTS);
    const bool is_machine = strcmp(gs_params_element(element), "machine") == 0;
    const double holders = is_machine ? copies * gs_params_number(element, "count") : copies;
    for (const GsParams *child = gs_params_first(element, NULL); child;
         child = gs_params_next(child, NULL))
        if (!count_parts(child, holders, parts, error))
            return false;
    return true;
}

/* Counts multiply, so a few lines could otherwise ask for any amount of memory. */
static bool check_copies(const GsParams *root, GError **error) {
    double parts = 0;
    for (const GsParams *element = gs_params_first(root, NULL); element;
         element = gs_params_next(element, NULL)) {
        if (!g_strv_contains((const char *const[]){"resource", "user", NULL},
                             gs_params_element(element)))
            continue;
        if (gs_params_has(element, "name") &&
            strlen(gs_params_text(element, "name")) > MAX_NAME_LENGTH)
            return gs_params_error(element, error, "name: the limit is %d bytes", MAX_NAME_LENGTH);
        if (!count_parts(element, gs_params_number(element, "count"), &parts, error))
            return false;
    }
    return true;
}

static bool has_rows(const GsParams *root) {
    for (const GsParams *user = gs_params_first(root, "user"); user;
         user = gs_params_next(user, "user"))
        if (gs_params_first(user, "etc"))
            return true;
    return false;
}

static const char *sole_policy(const GsParams *root, const Contender *contender) {
    const GsParams *resource = gs_params_first(root, "resource");
    const bool is_sole = resource && !gs_params_next(resource, "resource") &&
                         gs_params_number(resource, "count") == 1 &&
                         !gs_params_has(resource, "platform");
    return is_sole && !contender->broker && !contender->scheduler
               ? gs_params_item(resource, "policy")->label
               : NULL;
}

/* NULL unless all users who submit to the broker bring their own. Empty if theirs differ. */
static const char *users_scheduler(const GsParams *root) {
    const char *label = NULL;
    for (const GsParams *user = gs_params_first(root, "user"); user;
         user = gs_params_next(user, "user")) {
        if (gs_params_flag(user, "local"))
            continue;
        const GsItem *own = gs_params_item(user, "scheduler");
        if (!own)
            return NULL;
        label = !label || strcmp(label, own->label) == 0 ? own->label : "";
    }
    return label;
}

bool setup_bind(GsSetup *setup, const Contender *contender, GError **error) {
    const xmlNode *root = xmlDocGetRootElement(setup->scenario->document);
    setup->root = bind_element(setup, gs_scenario_schema(), root, error);
    if (!setup->root || !check_copies(setup->root, error))
        return false;
    if (!bind_broker(setup, contender, error))
        return name_contender(setup->scenario, contender, error);
    const GsParams *broker = setup->broker.params;
    const GsItem *scheduler =
        broker_has_scheduler(setup->broker.type) ? gs_params_item(broker, "scheduler") : NULL;
    const bool is_built_in = registry_is_built_in(setup->scenario->registry, setup->broker.type);
    const bool is_central = is_built_in && strcmp(setup->broker.type->name, "central") == 0;
    const char *users_own = is_central ? users_scheduler(setup->root) : NULL;
    setup->asks_brokers_scheduler = scheduler && !users_own;
    setup->may_ask_users_schedulers = is_central || !is_built_in;
    const char *name = gs_params_text(setup->root, "name");
    const double horizon = gs_params_number(setup->root, "horizon");
    setup->summary = (GsSetupSummary){
        .name = name ? name : setup->scenario->file,
        .broker =
            gs_params_has(broker, "name") ? gs_params_text(broker, "name") : setup->broker.label,
        .scheduler = users_own   ? users_own
                     : scheduler ? scheduler->label
                                 : "",
        .policy = sole_policy(setup->root, contender),
        .values = (const char *const *)setup->values->pdata,
        .metric = gs_params_text(setup->root, "metric"),
        .metrics = gs_params_text(setup->root, "metrics"),
        .figure = gs_params_text(setup->root, "figure"),
        .seed = gs_params_integer(setup->root, "seed"),
        .horizon = isnan(horizon) ? INFINITY : horizon,
        .has_search =
            scheduler && ((const GsSchedulerType *)scheduler->type)->traits & GS_SCHEDULER_SEARCH,
        .has_rows = has_rows(setup->root),
    };
    if (gs_params_number(setup->root, "warm-up") >= setup->summary.horizon)
        return gs_params_error(setup->root, error, "the warm-up must end before the horizon");
    return true;
}
