/* Whether the jobs that are left could ever run, given what has gone for good. */
#include "lib/grid/grid.h"

void gs_resource_write_off(GsResource *resource) {
    resource->site->is_written_off = true;
}

void gs_resource_write_off_machine(GsResource *resource, int number) {
    g_return_if_fail(!gs_resource_machine_is_up(resource, number));
    const Machine *machine = &resource->machines.all[number];
    resource->site->pes_written_off += machine->is_written_off ? 0 : machine->span.pes;
    resource_write_off_machine(resource, number);
}

typedef struct {
    const GsGrid *grid;
    int *islands; /* disjoint sets of the nodes that links may yet join; NULL until it is needed */
    int last_node, last_pes; /* of the last plain job that had no hope */
} Inquiry;

static int island_of(int *islands, int node) {
    while (islands[node] != node)
        node = islands[node] = islands[islands[node]];
    return node;
}

static bool is_gone(const GsNetwork *network, int node) {
    return gs_network_is_written_off(network, GS_NETWORK_NODE, node);
}

static int *find_islands(const GsNetwork *network) {
    int *islands = g_new(int, gs_network_node_count(network));
    for (int node = 0; node < gs_network_node_count(network); node++)
        islands[node] = node;
    for (int number = 0; number < gs_network_link_count(network); number++) {
        const GsLink link = gs_network_link(network, number);
        if (gs_network_is_written_off(network, GS_NETWORK_LINK, number) ||
            is_gone(network, link.from) || is_gone(network, link.to))
            continue;
        const int from = island_of(islands, link.from), to = island_of(islands, link.to);
        islands[from] = to;
    }
    return islands;
}

/* It takes one-way links for two-way ones, which errs on the side of hope. */
static bool may_connect(Inquiry *inquiry, int from, int to) {
    const GsNetwork *network = gs_grid_network(inquiry->grid);
    if (!network || from == to)
        return true;
    if (!inquiry->islands)
        inquiry->islands = find_islands(network);
    return island_of(inquiry->islands, from) == island_of(inquiry->islands, to);
}

static bool may_take(const GsResource *resource, const GsJob *job) {
    const int left = gs_resource_describe(resource)->pes - resource->site->pes_written_off;
    for (int pes = 0; !resource->site->is_written_off && (pes = gs_job_next_pes(job, pes));)
        if (pes <= left && gs_resource_predict(resource, job, pes) < INFINITY &&
            resource_holds(resource, job, pes, MACHINES_NOT_WRITTEN_OFF))
            return true;
    return false;
}

static bool may_be_placed(Inquiry *inquiry, const GsJob *job) {
    const GsGrid *grid = inquiry->grid;
    const User *user = grid_user(grid, job->task.user);
    if (user->view.is_local)
        return may_take(user->view.home, job);
    const bool is_plain = !job->task.detail;
    if (is_plain && user->node == inquiry->last_node && job->task.pes == inquiry->last_pes)
        return false;
    for (int number = 0; number < gs_grid_resource_count(grid); number++) {
        const GsResource *resource = grid_resource(grid, number);
        if (may_take(resource, job) &&
            (may_connect(inquiry, user->node, resource->site->node) ||
             may_connect(inquiry, gs_job_node(grid, job), resource->site->node)))
            return true;
    }
    if (is_plain) {
        inquiry->last_node = user->node;
        inquiry->last_pes = job->task.pes;
    }
    return false;
}

/* Whether all that it waits for can still get to its resource. */
static bool may_arrive(Inquiry *inquiry, const GsJob *job) {
    const GsGrid *grid = inquiry->grid;
    const GsResource *resource = grid_resource(grid, job->resource);
    const GsTaskDetail *detail = job->task.detail;
    if (job_detail(job)->staging->open_transfers == 0)
        return true;
    for (int i = 0; i < detail->parent_count; i++)
        if (detail->parents[i].bytes > 0 &&
            !may_connect(inquiry, grid_resource(grid, detail->parents[i].target)->site->node,
                         resource->site->node))
            return false;
    return may_connect(inquiry, gs_job_node(grid, job), resource->site->node) &&
           (detail->input == 0 ||
            may_connect(inquiry, grid_user(grid, job->task.user)->node, resource->site->node));
}

/* A job that waits for its parents has only the hope that they have. */
static bool has_hope(Inquiry *inquiry, const GsJob *job) {
    const GsGrid *grid = inquiry->grid;
    if (job_is_orphaned(job))
        return true;
    if (job_is_blocked(job))
        return false;
    switch (job->state) {
    case GS_JOB_AT_BROKER:
        return may_be_placed(inquiry, job);
    case GS_JOB_STAGING:
        return may_arrive(inquiry, job);
    case GS_JOB_RETURNING:
        return may_connect(inquiry, grid_resource(grid, job->resource)->site->node,
                           grid_user(grid, job->task.user)->node);
    default:
        return true;
    }
}

bool grid_is_stuck(const GsGrid *grid) {
    g_autoptr(GPtrArray) jobs = job_pool_list_live(&grid->platform.jobs);
    Inquiry inquiry = {grid, NULL, -1, 0};
    bool is_stuck = true;
    for (guint i = 0; is_stuck && i < jobs->len; i++)
        is_stuck = !has_hope(&inquiry, jobs->pdata[i]);
    g_free(inquiry.islands);
    return is_stuck;
}
