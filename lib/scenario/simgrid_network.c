/* The links and routes of a SimGrid platform, as a graph.
 *
 * SimGrid has no graph: a route is a list of links. So each link becomes a one-way "pipe" between
 * two nodes of its own, and free one-way joints lead from pipe to pipe as the routes do. Every
 * route is then a path, and those that have a link in common share its bandwidth, in either
 * direction. */
#include "lib/scenario/build.h"
#include "lib/scenario/network_parts.h"
#include "lib/scenario/simgrid.h"

#define PIPE_END_KIND "link-end"

enum {
    MAX_ROUTE_LINKS = 1000,
};

typedef struct {
    GsNetwork *network; /* with no clock */
    GsCases *left_out;
    GArray *detours; /* routes that are not the path of least latency: for each its ends, its hops
                        and its arcs */
    bool has_slow_route; /* one of them has more latency */
    bool has_zone_routes;
} Graph;

typedef struct {
    int in, out; /* nodes */
} Pipe;

typedef struct {
    SimgridFile file;
    Graph *graph;
    GHashTable *pipes;  /* by the link's name, with _UP or _DOWN if it is split */
    GHashTable *joints; /* by both nodes */
    GArray *routes;     /* for each: its hops, and then its nodes */
} Reading;

static void free_graph(void *data) {
    Graph *graph = data;
    gs_network_free(graph->network);
    g_array_unref(graph->detours);
    gs_cases_free(graph->left_out);
    g_free(graph);
}

static int add_node(const Reading *reading, const char *name, const char *kind, GError **error) {
    return gs_network_add_node(reading->graph->network, name, kind, error);
}

static int find_node(const Reading *reading, const xmlNode *element, const char *attribute,
                     GError **error) {
    return gs_network_find_node(reading->graph->network, gs_xml_attribute(element, attribute),
                                error);
}

static bool add_arc(const Reading *reading, int from, int to, GsLink rating, GError **error) {
    const GsLink link = {from, to, rating.latency, rating.bandwidth, true};
    return gs_network_add_link(reading->graph->network, &link, error) >= 0;
}

static bool join(const Reading *reading, int from, int to, GError **error) {
    const gint64 key = (gint64)from * GS_MAX_NODES + to;
    return from == to || !g_hash_table_add(reading->joints, g_memdup2(&key, sizeof key)) ||
           add_arc(reading, from, to, (GsLink){0}, error);
}

static bool add_pipe(const Reading *reading, const char *name, GsLink rating, Pipe *pipe,
                     GError **error) {
    g_autofree char *in = g_strconcat(name, ":in", NULL), *out = g_strconcat(name, ":out", NULL);
    return (pipe->in = add_node(reading, in, PIPE_END_KIND, error)) >= 0 &&
           (pipe->out = add_node(reading, out, PIPE_END_KIND, error)) >= 0 &&
           add_arc(reading, pipe->in, pipe->out, rating, error);
}

/* Both ways. */
static bool attach(const Reading *reading, int node, Pipe pipe, GError **error) {
    return join(reading, node, pipe.in, error) && join(reading, pipe.out, node, error);
}

/* A bandwidth that is absent is unlimited. */
static bool read_rating(const xmlNode *element, const char *bandwidth, const char *latency,
                        GsLink *rating, GError **error) {
    const char *text = simgrid_text(element, bandwidth, NULL);
    *rating = (GsLink){0};
    return (!text ||
            simgrid_quantity(text, SIMGRID_BANDWIDTH, bandwidth, &rating->bandwidth, error)) &&
           simgrid_quantity(simgrid_text(element, latency, "0"), SIMGRID_LATENCY, latency,
                            &rating->latency, error);
}

/* Whether each direction has its own bandwidth. */
static bool read_sharing(const Reading *reading, const char *policy, bool *is_split,
                         GError **error) {
    static const char *const policies[] = {"SPLITDUPLEX", "FULLDUPLEX", "SHARED",
                                           "FATPIPE",     "WIFI",       NULL};
    const int choice = gs_find_name(policies, policy);
    *is_split = choice < 2;
    if (choice > 2)
        gs_cases_add(reading->file.left_out, policies[choice]);
    return choice >= 0 || gs_unknown_name_error(error, "sharing policy", policy, policies);
}

static bool add_named_pipe(const Reading *reading, const char *id, const char *suffix,
                           GsLink rating, GError **error) {
    g_autofree char *name = g_strconcat(id, suffix, NULL);
    Pipe pipe;
    if (g_hash_table_contains(reading->pipes, name))
        return gs_input_error(error, "there are two links named '%.80s'", name);
    return add_pipe(reading, name, rating, &pipe, error) &&
           g_hash_table_insert(reading->pipes, g_steal_pointer(&name),
                               g_memdup2(&pipe, sizeof pipe));
}

static bool add_link(const Reading *reading, const xmlNode *element, GError **error) {
    const char *id = gs_xml_attribute(element, "id");
    GsLink rating;
    bool is_split;
    for (const xmlNode *child = element->children; child; child = child->next)
        if (gs_xml_is(child, "prop"))
            gs_cases_add(reading->file.left_out, gs_xml_attribute(child, "id"));
    if (!read_rating(element, "bandwidth", "latency", &rating, error) ||
        !read_sharing(reading, simgrid_text(element, "sharing_policy", "SHARED"), &is_split, error))
        return false;
    return is_split ? add_named_pipe(reading, id, "_UP", rating, error) &&
                          add_named_pipe(reading, id, "_DOWN", rating, error)
                    : add_named_pipe(reading, id, "", rating, error);
}

static const Pipe *find_pipe(const Reading *reading, const char *name, GError **error) {
    const Pipe *pipe = g_hash_table_lookup(reading->pipes, name);
    if (!pipe)
        gs_input_error(error,
                       "names the unknown link '%.80s'; a split link needs a direction, and no "
                       "other takes one",
                       name);
    return pipe;
}

/* Each host reaches the backbone by a link of its own. */
static bool add_members(Reading *reading, const xmlNode *element, Pipe backbone, GError **error) {
    g_autoptr(GPtrArray) names = simgrid_host_names(&reading->file, element, error);
    GsLink rating;
    bool is_split;
    if (!names || !read_rating(element, "bw", "lat", &rating, error) ||
        !read_sharing(reading, simgrid_text(element, "sharing_policy", "SPLITDUPLEX"), &is_split,
                      error))
        return false;
    for (guint i = 0; i < names->len; i++) {
        const int host = add_node(reading, names->pdata[i], "host", error);
        Pipe own;
        if (host < 0 || !(is_split ? add_arc(reading, host, backbone.in, rating, error) &&
                                         add_arc(reading, backbone.out, host, rating, error)
                                   : add_pipe(reading, names->pdata[i], rating, &own, error) &&
                                         attach(reading, host, own, error) &&
                                         join(reading, own.out, backbone.in, error) &&
                                         join(reading, backbone.out, own.in, error)))
            return false;
    }
    const int whole = add_node(reading, gs_xml_attribute(element, "id"), "cluster", error);
    return whole >= 0 && attach(reading, whole, backbone, error);
}

static bool add_cluster(Reading *reading, const xmlNode *element, GError **error) {
    const char *id = gs_xml_attribute(element, "id"),
               *topology = simgrid_text(element, "topology", "FLAT");
    g_autofree char *usual = g_strconcat(gs_xml_attribute(element, "prefix"), id, "_router",
                                         gs_xml_attribute(element, "suffix"), NULL);
    g_autofree char *name = g_strconcat(id, "_backbone", NULL);
    GsLink rating;
    Pipe backbone;
    if (strcmp(topology, "FLAT") != 0)
        gs_cases_add(reading->file.left_out, topology);
    if (!read_rating(element, "bb_bw", "bb_lat", &rating, error) ||
        !read_sharing(reading, simgrid_text(element, "bb_sharing_policy", "SHARED"), &(bool){false},
                      error) ||
        !add_pipe(reading, name, rating, &backbone, error) ||
        !add_members(reading, element, backbone, error))
        return false;
    const int router =
        add_node(reading, simgrid_text(element, "router_id", usual), "router", error);
    return router >= 0 && attach(reading, router, backbone, error);
}

static bool add_host_link(const Reading *reading, const xmlNode *element, Pipe backbone,
                          GError **error) {
    const int host = find_node(reading, element, "id", error);
    const Pipe *up = host >= 0 ? find_pipe(reading, gs_xml_attribute(element, "up"), error) : NULL;
    const Pipe *down = up ? find_pipe(reading, gs_xml_attribute(element, "down"), error) : NULL;
    return down && join(reading, host, up->in, error) &&
           join(reading, up->out, backbone.in, error) &&
           join(reading, backbone.out, down->in, error) && join(reading, down->out, host, error);
}

static const Pipe *pipe_of_step(const Reading *reading, const xmlNode *step, bool is_back,
                                GError **error) {
    static const char *const directions[] = {"UP", "DOWN", "NONE", NULL};
    const char *text = simgrid_text(step, "direction", "NONE");
    const int direction = gs_find_name(directions, text);
    if (direction < 0) {
        gs_unknown_name_error(error, "direction", text, directions);
        return NULL;
    }
    g_autofree char *name = g_strconcat(gs_xml_attribute(step, "id"), direction == 2 ? NULL : "_",
                                        directions[direction ^ is_back], NULL);
    return find_pipe(reading, name, error);
}

static bool add_path(const Reading *reading, const xmlNode *route, int from, int to, bool is_back,
                     GError **error) {
    GArray *routes = reading->routes;
    const guint start = routes->len;
    g_array_append_vals(routes, (int[]){0, from}, 2);
    for (const xmlNode *step = is_back ? route->last : route->children; step;
         step = is_back ? step->prev : step->next) {
        if (!gs_xml_is(step, "link_ctn"))
            continue;
        const Pipe *pipe = pipe_of_step(reading, step, is_back, error);
        if (!pipe || !join(reading, from, pipe->in, error))
            return false;
        if (routes->len - start > 2 * MAX_ROUTE_LINKS)
            return gs_input_error(error, "passes the limit of %d links", MAX_ROUTE_LINKS);
        for (guint i = start + 2; i < routes->len; i += 2)
            if (g_array_index(routes, int, i) == pipe->in)
                return gs_input_error(error, "crosses the link '%.80s' twice",
                                      gs_xml_attribute(step, "id"));
        g_array_append_vals(routes, (int[]){pipe->in, pipe->out}, 2);
        from = pipe->out;
    }
    g_array_append_val(routes, to);
    g_array_index(routes, int, start) = (int)(routes->len - start) - 2;
    return join(reading, from, to, error);
}

static bool add_route(const Reading *reading, const xmlNode *route, GError **error) {
    const bool has_gateways = !gs_xml_is(route, "route");
    const int from = find_node(reading, route, has_gateways ? "gw_src" : "src", error);
    const int to =
        from >= 0 ? find_node(reading, route, has_gateways ? "gw_dst" : "dst", error) : -1;
    reading->graph->has_zone_routes |= has_gateways;
    if (to >= 0 && from == to) {
        gs_cases_add(reading->file.left_out, "routes from a host to itself");
        return true;
    }
    return to >= 0 && add_path(reading, route, from, to, false, error) &&
           (g_ascii_strcasecmp(simgrid_text(route, "symmetrical", "YES"), "NO") == 0 ||
            add_path(reading, route, to, from, true, error));
}

/* In a zone of routing Cluster, all traffic crosses one backbone, which is free if there is none.
 */
static bool add_backbone(const Reading *reading, const xmlNode *zone, Pipe *backbone,
                         GError **error) {
    GsLink rating = {0};
    g_autofree char *name = g_strconcat(gs_xml_attribute(zone, "id"), "_backbone", NULL);
    for (const xmlNode *node = zone->children; node; node = node->next)
        if (gs_xml_is(node, "backbone") &&
            !read_rating(node, "bandwidth", "latency", &rating, error))
            return simgrid_locate_error(&reading->file, node, error);
    return add_pipe(reading, name, rating, backbone, error) ||
           simgrid_locate_error(&reading->file, zone, error);
}

/* The backbone is NULL outside a zone of routing Cluster. */
static bool add_element(Reading *reading, const xmlNode *node, const Pipe *backbone,
                        GError **error) {
    const bool is_router = gs_xml_is(node, "router");
    if (is_router || gs_xml_is(node, "host") || gs_xml_is(node, "peer")) {
        const int number =
            add_node(reading, gs_xml_attribute(node, "id"), is_router ? "router" : "host", error);
        return number >= 0 &&
               (!is_router || !backbone || attach(reading, number, *backbone, error));
    }
    if (gs_xml_is(node, "link"))
        return add_link(reading, node, error);
    if (gs_xml_is(node, "cluster"))
        return add_cluster(reading, node, error);
    if (gs_xml_is(node, "route") || gs_xml_is(node, "zoneRoute") || gs_xml_is(node, "ASroute"))
        return add_route(reading, node, error);
    if (!gs_xml_is(node, "cabinet") && !gs_xml_is(node, "host_link"))
        return true;
    if (!backbone)
        return gs_input_error(error, "needs a zone with routing=\"Cluster\"");
    return gs_xml_is(node, "cabinet") ? add_members(reading, node, *backbone, error)
                                      : add_host_link(reading, node, *backbone, error);
}

static bool add_zone(Reading *reading, const xmlNode *zone, GError **error) {
    const char *routing = simgrid_text(zone, "routing", "Full");
    const bool is_cluster = g_ascii_strcasecmp(routing, "Cluster") == 0;
    Pipe backbone;
    if (!is_cluster && gs_find_name((const char *const[]){"Full", "None", NULL}, routing) < 0) {
        g_autofree char *text = g_strdup_printf("routing by %s", routing);
        gs_cases_add(reading->file.left_out, text);
    }
    if (is_cluster && !add_backbone(reading, zone, &backbone, error))
        return false;
    for (const xmlNode *node = zone->children; node; node = node->next)
        if (simgrid_is_zone(node)
                ? !add_zone(reading, node, error)
                : !add_element(reading, node, is_cluster ? &backbone : NULL, error) &&
                      !simgrid_locate_error(&reading->file, node, error))
            return false;
    return true;
}

static double latency_of(const GsNetwork *network, const int *arcs, int hops) {
    double latency = 0;
    for (int hop = 0; hop < hops; hop++)
        latency += gs_network_link(network, arcs[hop] / 2).latency;
    return latency;
}

/* Keeps the arcs of a route of the file, unless it is the path of least latency anyway. */
static void check_route(Graph *graph, const int *nodes, int hops) {
    const guint start = graph->detours->len;
    g_array_append_vals(graph->detours, (int[]){nodes[0], nodes[hops], hops}, 3);
    GsRoute quickest = {0};
    bool is_quickest =
        gs_network_route(graph->network, nodes[0], nodes[hops], &quickest) && quickest.hops == hops;
    for (int hop = 0; hop < hops; hop++) {
        const GsArc *arc = gs_adjacency_between(gs_network_adjacency(graph->network), nodes[hop],
                                                nodes[hop + 1], &(int){0});
        g_array_append_val(graph->detours, arc->number);
        is_quickest = is_quickest && quickest.arcs[hop] == arc->number;
    }
    if (is_quickest)
        g_array_set_size(graph->detours, start);
    else
        graph->has_slow_route |=
            quickest.hops != hops ||
            latency_of(graph->network, &g_array_index(graph->detours, int, start + 3), hops) >
                gs_network_reach(graph->network, nodes[0], nodes[hops]).latency * (1 + 1e-9);
}

static void *read_graph(const char *path, const void *options G_GNUC_UNUSED, GError **error) {
    Graph *graph = g_new(Graph, 1);
    *graph = (Graph){gs_network_new(NULL), .left_out = gs_cases_new(),
                     .detours = g_array_new(FALSE, FALSE, sizeof(int))};
    g_autoptr(GHashTable) pipes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) joints = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autoptr(GArray) routes = g_array_new(FALSE, FALSE, sizeof(int));
    Reading reading = {{path, graph->left_out, 0}, graph, pipes, joints, routes};
    g_autoptr(xmlDoc) document = simgrid_open(&reading.file, SIMGRID_NETWORK, error);
    if (!document || !add_zone(&reading, xmlDocGetRootElement(document), error)) {
        free_graph(graph);
        return NULL;
    }
    for (guint at = 0; at < routes->len; at += 2 + g_array_index(routes, int, at))
        check_route(graph, &g_array_index(routes, int, at + 1), g_array_index(routes, int, at));
    return graph;
}

static bool copy_graph(GsNetwork *network, const GsNetwork *graph, GError **error) {
    const int first = gs_network_node_count(network);
    if (!network_copy_nodes(network, graph, error))
        return false;
    for (int number = 0; number < gs_network_link_count(graph); number++) {
        GsLink link = gs_network_link(graph, number);
        link.from += first;
        link.to += first;
        if (gs_network_add_link(network, &link, error) < 0)
            return false;
    }
    return true;
}

/* The graph has just been copied to the end of the network. */
static void fix_detours(GsNetwork *network, const Graph *graph) {
    const int first_node = gs_network_node_count(network) - gs_network_node_count(graph->network);
    const int first_link = gs_network_link_count(network) - gs_network_link_count(graph->network);
    for (guint at = 0; at < graph->detours->len;
         at += 3 + g_array_index(graph->detours, int, at + 2)) {
        const int *detour = &g_array_index(graph->detours, int, at), hops = detour[2];
        g_autofree int *arcs = g_new(int, hops);
        for (int hop = 0; hop < hops; hop++)
            arcs[hop] = 2 * first_link + detour[3 + hop];
        gs_network_fix_route(network, first_node + detour[0], first_node + detour[1],
                             (GsRoute){hops, arcs});
    }
}

bool network_add_simgrid(GsNetwork *network, const GsParams *element, GsResolver *resolver,
                         GError **error) {
    static const GsFileReader reader = {read_graph, free_graph};
    const char *file = gs_params_text(element, "file");
    const Graph *graph = gs_resolver_read(resolver, file, &reader, "", NULL, error);
    if (!graph || !copy_graph(network, graph->network, error))
        return locate_if_unplaced(element, error);
    g_autofree char *left_out = gs_cases_text(graph->left_out);
    fix_detours(network, graph);
    if (left_out)
        network_note_file(network, file, "left out of the network", left_out);
    if (graph->has_slow_route && graph->has_zone_routes)
        network_note_file(network, file, "some routes are not the quickest path",
                          "traffic between zones may take that instead");
    return true;
}
