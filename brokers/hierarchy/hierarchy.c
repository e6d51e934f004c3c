/* A tree of like agents that advertise their resources and pass requests on. */
#include "hierarchy.h"

#include <gridspan/figure.h>

enum {
    MAX_MODELS = 30000000, /* in all tables together, which then take a few gigabytes */
    AGENTS_THAT_FIT_CACHE = 2000,
};

#define STRATEGIES "none|push-on-change|periodic-push|periodic-pull|pull-on-miss"

static const GsParam params[] = {
    {"fanout", GS_PARAM_NUMBER, "4", "Lower agents of each, unless <agent> elements give the tree",
     .range = {GS_UNIT_COUNT, 1, GS_MAX_PES}},
    {"up", GS_PARAM_CHOICE, "push-on-change", "How services are advertised to upper agents",
     .choices = STRATEGIES},
    {"down", GS_PARAM_CHOICE, "none", "How services are advertised to lower agents",
     .choices = STRATEGIES},
    {"period", GS_PARAM_NUMBER, "1min", "Of the periodic strategies",
     .range = {GS_UNIT_SECONDS, .positive = true}},
    {"scope", GS_PARAM_NUMBER, NULL, "Levels that an advertisement travels; all if not given",
     .range = {GS_UNIT_COUNT, 1, GS_MAX_PES}},
    {"climb", GS_PARAM_NUMBER, NULL, "Levels that a request may rise; all if not given",
     .range = {GS_UNIT_COUNT, 0, GS_MAX_PES}},
    {"descents", GS_PARAM_NUMBER, "1000", "Lower agents that a search may ask without a model",
     .range = {GS_UNIT_COUNT, 0, 10000}},
    {"lifetime", GS_PARAM_NUMBER, NULL,
     "For which a service model is believed; for ever if not given",
     .range = {GS_UNIT_SECONDS, .positive = true}},
    {"cache", GS_PARAM_NUMBER, "0", "Results of its own requests that an agent keeps",
     .range = {GS_UNIT_COUNT, 0, 1000}},
    {"refusals", GS_PARAM_NUMBER, "100", "Refusals and bounces that a search survives",
     .range = {GS_UNIT_COUNT, 0, 10000}},
    DISCOVERY_PARAMS,
    {0},
};

static const GsParam agent_params[] = {
    {"resource", GS_PARAM_TEXT, .help = "The resource that it manages", .required = true},
    {"upper", GS_PARAM_TEXT, .help = "The resource of its upper agent; none for the root"},
    {0},
};

static const GsElement elements[] = {
    {"agent", "A place in a tree that is written out", .params = agent_params},
    {0},
};

static int limit_or_none(const GsParams *given, const char *name) {
    return gs_params_has(given, name) ? (int)gs_params_integer(given, name) : G_MAXINT;
}

static bool start(GsContext *context, GError **error) {
    Hierarchy *hierarchy = context->state;
    const GsParams *given = context->params;
    *hierarchy = (Hierarchy){
        .up = (Strategy)gs_params_choice(given, "up"),
        .down = (Strategy)gs_params_choice(given, "down"),
        .lifetime = gs_params_number_or(given, "lifetime", INFINITY),
        .scope = limit_or_none(given, "scope"),
        .climb = limit_or_none(given, "climb"),
        .cache_size = (int)gs_params_integer(given, "cache"),
        .max_refusals = (int)gs_params_integer(given, "refusals"),
        .max_descents = (int)gs_params_integer(given, "descents"),
        .reserved_agents = reservations_by_user(context->environment.grid),
        .outbox = g_array_new(FALSE, FALSE, sizeof(Service)),
    };
    hierarchy->may_descend = hierarchy->up == STRATEGY_NONE || hierarchy->scope < G_MAXINT ||
                             hierarchy->lifetime < INFINITY;
    Discovery *discovery = &hierarchy->discovery;
    discovery_start(discovery, &hierarchy_coordination, context);
    hierarchy->outgrows_cache = discovery->agent_count > AGENTS_THAT_FIT_CACHE;
    if (!shape_build(&hierarchy->shape, discovery->grid, given, error))
        return false;
    const int directions = (hierarchy->up != STRATEGY_NONE) + (hierarchy->down != STRATEGY_NONE);
    if (directions *
            shape_count_models(&hierarchy->shape, discovery->agent_count, hierarchy->scope) >
        MAX_MODELS)
        return gs_params_error(given, error,
                               "is so deep that its tables would pass the limit of %d service "
                               "models; give it a scope, or a greater fanout",
                               MAX_MODELS);
    membership_start(hierarchy);
    advertise_start(hierarchy, gs_params_number(given, "period"));
    return true;
}

static void stop(GsContext *context) {
    Hierarchy *hierarchy = context->state;
    for (int agent = 0; hierarchy->members && agent < hierarchy->discovery.agent_count; agent++)
        member_forget(&hierarchy->members[agent]);
    g_array_unref(hierarchy->outbox);
    shape_clear(&hierarchy->shape);
    discovery_stop(&hierarchy->discovery);
    g_hash_table_unref(hierarchy->reserved_agents);
}

static void take(GsGrid *grid, GsJob *job, GsContext *context) {
    Hierarchy *hierarchy = context->state;
    if (!hierarchy->has_counted_start)
        advertise_count_start(hierarchy);
    hierarchy->has_counted_start = true;
    discovery_take(grid, job, context);
}

static void review(GsSim *sim G_GNUC_UNUSED, void *data) {
    Member *member = data;
    member->is_touched = false;
    if (!membership_update(member->hierarchy, member_number(member)) && member->is_member)
        advertise_change(member->hierarchy, member_number(member));
}

/* The agent looks at its resource once all else in this instant has happened to it. */
static void touch(Hierarchy *hierarchy, const GsResource *resource) {
    Member *member = &hierarchy->members[gs_resource_number(resource)];
    prefetch_for_review(hierarchy, gs_resource_number(resource));
    if (!member->is_touched)
        gs_sim_defer(gs_grid_sim(hierarchy->discovery.grid), GS_PRIORITY_LATE, review, member);
    member->is_touched = true;
}

static void note_job(GsGrid *grid, GsJob *job, GsContext *context) {
    const GsResource *resource = gs_job_resource(grid, job);
    if (resource && pushes_on_change(context->state))
        touch(context->state, resource);
}

static void ended(GsGrid *grid, GsJob *job, GsContext *context) {
    discovery_note_end(grid, job, context);
    note_job(grid, job, context);
}

static void resource_changed(GsGrid *grid, GsResource *resource, GsContext *context) {
    discovery_note_change(grid, resource, context);
    membership_note_change(context->state, gs_resource_number(resource));
    touch(context->state, resource);
}

static double messages_of(const Agent *agent) {
    return gs_counter_read(&agent->load, gs_resource_grid(agent->resource));
}

static double utilisation_of(const Agent *agent) {
    return gs_resource_utilisation(agent->resource);
}

static void draw(GsMetrics *metrics, const Hierarchy *hierarchy, const char *name,
                 const char *title, const char *label, double (*load_of)(const Agent *agent)) {
    GsFigure *figure = gs_metrics_add_figure(
        metrics, &(GsFigureSpec){GS_FIGURE_TREE, name, title,
                                 "The tree as it was at the end. Agents that were gone then stand "
                                 "in their declared places. A link counts the messages between an "
                                 "agent and whichever was above it at the time.",
                                 .y = {"Messages"}, .colour = {label}});
    const Discovery *discovery = &hierarchy->discovery;
    for (const Agent *agent = discovery->agents; agent < discovery->agents + discovery->agent_count;
         agent++)
        gs_figure_add_node(figure, gs_resource_describe(agent->resource)->name, load_of(agent));
    for (int agent = 0; agent < discovery->agent_count; agent++) {
        const Member *member = &hierarchy->members[agent];
        const int upper = member->upper != NOBODY ? member->upper : hierarchy->shape.upper[agent];
        if (upper != NOBODY)
            gs_figure_add_link(figure, upper, agent,
                               gs_counter_read(&member->upper_traffic, hierarchy->discovery.grid));
    }
}

static void report(GsMetrics *metrics, GsContext *context) {
    const Hierarchy *hierarchy = context->state;
    discovery_report(metrics, context);
    gs_metrics_set(metrics, "refusals",
                   gs_counter_read(&hierarchy->refusals, hierarchy->discovery.grid));
    if (!gs_grid_wants_figures(hierarchy->discovery.grid))
        return;
    draw(metrics, hierarchy, "messages", "The hierarchy by messages", "Messages sent and received",
         messages_of);
    draw(metrics, hierarchy, "utilisation-tree", "The hierarchy by utilisation", "Utilisation",
         utilisation_of);
}

GS_DEFINE_BROKER(hierarchy, .name = "hierarchy",
                 .summary = "Finds resources through a tree of agents that advertise them",
                 .params = params, .elements = elements, .state_size = sizeof(Hierarchy),
                 .start = start, .stop = stop, .take = take, .started = note_job, .ended = ended,
                 .resource_changed = resource_changed, .access_changed = discovery_unpark,
                 .report = report);
