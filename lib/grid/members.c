/* Adding resources and users to a grid. */
#include "lib/grid/grid.h"
#include "lib/queueing/queueing.h"

static void free_site(void *data) {
    Site *site = data;
    g_clear_pointer(&site->lineup, g_sequence_free);
    g_free(site);
}

static bool start_equipment(GsGrid *grid, GsResource *resource, const GsResourceSpec *spec,
                            GError **error) {
    capacities_attach(&grid->accounting, resource);
    /* Partitions have limits even for a job that asks for nothing. */
    for (int user = 0; spec->partition_count > 0 && user < gs_grid_user_count(grid); user++)
        grid_user(grid, user)->has_terms = true;
    const GsEnvironment environment = grid_environment_for(grid, "placement", spec->name);
    return !spec->placement ||
           instance_start(&resource->equipment->placement, spec->placement, &environment, error);
}

GsResource *gs_grid_add_resource(GsGrid *grid, const GsResourceSpec *spec, GError **error) {
    g_return_val_if_fail(!spec->policy || spec->policy->type->kind == GS_KIND_POLICY, NULL);
    g_return_val_if_fail(!spec->placement || spec->placement->type->kind == GS_KIND_PLACEMENT,
                         NULL);
    g_return_val_if_fail(grid->accounting.submitted == 0, NULL);
    if (g_hash_table_contains(grid->resource_names, spec->name)) {
        gs_input_error(error, "there are two resources named '%s'; rename one", spec->name);
        return NULL;
    }
    GsResource *resource = platform_add_resource(&grid->platform, spec, error);
    if (!resource)
        return NULL;
    forecasts_attach(&grid->forecasts, resource);
    usage_attach(&grid->accounting, resource);
    resource->site = gs_grid_keep(grid, g_new0(Site, 1), free_site);
    g_hash_table_insert(grid->resource_names, (char *)gs_resource_describe(resource)->name,
                        resource);
    if (!transport_attach_resource(resource, spec, error))
        return NULL;
    if (capacity_tag_count(&grid->platform.capacity) > GS_MAX_TAGS) {
        gs_input_error(error, "the grid would pass the limit of %d different tags", GS_MAX_TAGS);
        return NULL;
    }
    if (resource->equipment && !start_equipment(grid, resource, spec, error))
        return NULL;
    const GsEnvironment environment = grid_environment_for(grid, "policy", spec->name);
    return !spec->policy || (instance_start(&resource->policy, spec->policy, &environment, error) &&
                             queueing_start(resource, spec->policy, &environment, error))
               ? resource
               : NULL;
}

double gs_grid_host_mips(const GsGrid *grid) {
    return grid->hosts.mips;
}

int gs_grid_add_user(GsGrid *grid, const GsUser *view, GError **error) {
    g_return_val_if_fail(roster_named_count(&grid->platform.submitters) +
                                 roster_named_count(&grid->platform.groups) ==
                             0,
                         -1);
    if (g_hash_table_contains(grid->user_names, view->name)) {
        gs_input_error(error, "there are two users named '%s'; rename one", view->name);
        return -1;
    }
    if (view->is_local && !view->home) {
        gs_input_error(error, "a local user needs a home; give '%s' one", view->name);
        return -1;
    }
    User *user = g_new(User, 1);
    const int number = (int)grid->users->len;
    *user = (User){.view = *view,
                   .number = number,
                   .has_terms = view->deadline > 0 || grid->platform.capacity.has_partitions};
    user->view.name = g_string_chunk_insert(grid->platform.names, view->name);
    g_ptr_array_add(grid->users, user);
    roster_add_user(&grid->platform.submitters, view->name);
    roster_add_user(&grid->platform.groups, view->name);
    g_hash_table_add(grid->user_names, (char *)user->view.name);
    user->view.node = view->node ? g_string_chunk_insert(grid->platform.names, view->node) : NULL;
    if (view->budget > 0)
        gs_plan_set_user_budget(grid->platform.plan, number, view->budget);
    grid->accounting.has_budgets |= view->budget > 0;
    return transport_attach_user(grid, number, error) ? number : -1;
}
