/* The communication layer. */
#include "discovery.h"

Message *message_new(Discovery *discovery, const MessageType *type, Request *request, size_t size) {
    Message *message = gs_pool_take(&discovery->pool, sizeof *message + size);
    *message = (Message){.discovery = discovery,
                         .type = type,
                         .request = request,
                         .size = sizeof *message + size,
                         .found_gone = NAN};
    if (request)
        request->carriers++;
    return message;
}

static void finish(Message *message) {
    if (message->request)
        request_release(message->request);
    gs_pool_give(&message->discovery->pool, message, message->size);
}

static bool is_void(const Message *message) {
    return message->request && message->request->is_void;
}

static void bounce(GsSim *sim G_GNUC_UNUSED, void *data) {
    Message *message = data;
    if (message->type->bounce && !is_void(message) &&
        (message->from == USER || agent_is_there(message->discovery, message->from)))
        message->type->bounce(message->discovery, message);
    finish(message);
}

static void arrive(GsSim *sim, void *data) {
    Message *message = data;
    Discovery *discovery = message->discovery;
    if (agent_is_there(discovery, message->to)) {
        gs_count(&discovery->agents[message->to].load, discovery->grid, 1);
        if (!is_void(message))
            message->type->arrive(discovery, message);
    } else if (message->type->bounce) {
        message->found_gone = gs_sim_now(sim);
        gs_sim_after(sim, discovery->timeout, bounce, message);
        return;
    }
    finish(message);
}

void message_send(Message *message, int from, int to) {
    Discovery *discovery = message->discovery;
    GsGrid *grid = discovery->grid;
    message->from = from;
    message->to = to;
    const int node = from == USER
                         ? gs_grid_user_node(grid, gs_job_task(message->request->job)->user)
                         : discovery->agents[from].node;
    if (!gs_grid_send(grid, node, discovery->agents[to].node, arrive, message)) {
        gs_sim_defer(gs_grid_sim(grid), GS_PRIORITY_NORMAL, bounce, message);
        return;
    }
    const bool scouts = message->request && message->request->is_scout;
    gs_count(&discovery->sent[scouts ? TRAFFIC_SCOUTING : message->type->traffic], grid, 1);
    if (from == USER)
        return;
    gs_count(&discovery->agents[from].load, discovery->grid, 1);
    if (discovery->coordination->sent)
        discovery->coordination->sent(discovery, from, to);
}

void discovery_send(Discovery *discovery, const MessageType *type, Request *request, int from,
                    int to, int number) {
    Message *message = message_new(discovery, type, request, 0);
    message->number = number;
    message_send(message, from, to);
}

void message_await_timeout(Discovery *discovery G_GNUC_UNUSED,
                           const Message *message G_GNUC_UNUSED) {
}
