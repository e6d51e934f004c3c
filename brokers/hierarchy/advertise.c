/* A model travels up into the local tables of its agent's ancestors, and down into the global
 * tables of its descendants. A message holds any number of models. */
#include "hierarchy.h"

#include <string.h>

static void arrives_from_lower(Discovery *discovery, const Message *message);
static void arrives_from_upper(Discovery *discovery, const Message *message);
static void upper_pulls(Discovery *discovery, const Message *message);
static void lower_pulls(Discovery *discovery, const Message *message);

static const MessageType UPWARD = {TRAFFIC_ADVERTISEMENT, arrives_from_lower,
                                   membership_lose_upper},
                         DOWNWARD = {TRAFFIC_ADVERTISEMENT, arrives_from_upper,
                                     membership_lose_lower},
                         PULL_LOWER = {TRAFFIC_ADVERTISEMENT, upper_pulls, membership_lose_lower},
                         PULL_UPPER = {TRAFFIC_ADVERTISEMENT, lower_pulls, membership_lose_upper};

void services_send(Hierarchy *hierarchy, const MessageType *type, Request *request, int from,
                   int to, const Service *services, int count) {
    const size_t size = (size_t)count * sizeof *services;
    Message *message = message_new(&hierarchy->discovery, type, request, size);
    message->number = count;
    if (count > 0)
        memcpy(message->payload, services, size);
    message_send(message, from, to);
}

static void send_up(Hierarchy *hierarchy, const MessageType *type, int agent,
                    const Service *services, int count) {
    const int upper = membership_upper(hierarchy, agent);
    if (upper != NOBODY)
        services_send(hierarchy, type, NULL, agent, upper, services, count);
}

static void send_down(Hierarchy *hierarchy, const MessageType *type, int agent,
                      const Service *services, int count) {
    for (const GList *lower = hierarchy->members[agent].lower.head; lower; lower = lower->next)
        services_send(hierarchy, type, NULL, agent, GPOINTER_TO_INT(lower->data), services, count);
}

/* Returns whether it has changed. Where models expire, even one that has not is news. */
static bool refresh_own(Hierarchy *hierarchy, int agent) {
    Service *own = &hierarchy->members[agent].own;
    Service fresh = service_of(&hierarchy->discovery, agent);
    const bool changed = service_has_changed(own, &fresh);
    fresh.is_news = own->is_news || changed || hierarchy->lifetime < INFINITY;
    *own = fresh;
    return changed;
}

void advertise_change(Hierarchy *hierarchy, int agent) {
    if (!refresh_own(hierarchy, agent))
        return;
    const Service *own = &hierarchy->members[agent].own;
    if (hierarchy->up == STRATEGY_PUSH_ON_CHANGE)
        send_up(hierarchy, &UPWARD, agent, own, 1);
    if (hierarchy->down == STRATEGY_PUSH_ON_CHANGE)
        send_down(hierarchy, &DOWNWARD, agent, own, 1);
}

/* --- Sending what a table holds. --- */

static GArray *empty_outbox(Hierarchy *hierarchy) {
    return g_array_set_size(hierarchy->outbox, 0);
}

static void send_outbox(Hierarchy *hierarchy, const MessageType *type, int from, int to) {
    services_send(hierarchy, type, NULL, from, to, (const Service *)hierarchy->outbox->data,
                  (int)hierarchy->outbox->len);
}

/* The agent's own model, as it is now, and those of a table. */
static void pack_all(Hierarchy *hierarchy, int agent, const Table *table) {
    const Service own = service_of(&hierarchy->discovery, agent);
    table_list_all(table, hierarchy->scope, g_array_append_val(empty_outbox(hierarchy), own));
}

void advertise_all_up(Hierarchy *hierarchy, const MessageType *type, int agent) {
    Member *member = &hierarchy->members[agent];
    empty_outbox(hierarchy);
    if (hierarchy->up != STRATEGY_NONE)
        pack_all(hierarchy, agent, &member->local);
    /* What is sent may differ from the model against which changes are found. */
    member->own.is_news = true;
    send_outbox(hierarchy, type, agent, member->upper);
}

void advertise_all_down(Hierarchy *hierarchy, int agent, int lower) {
    pack_all(hierarchy, agent, &hierarchy->members[agent].global);
    send_outbox(hierarchy, &DOWNWARD, agent, lower);
}

/* A local table is large, so only what the upper agent has not had goes up. */
static void send_news(Hierarchy *hierarchy, int agent, int upper) {
    Member *member = &hierarchy->members[agent];
    advertise_change(hierarchy, agent);
    GArray *outbox = empty_outbox(hierarchy);
    if (member->own.is_news)
        g_array_append_val(outbox, member->own);
    member->own.is_news = false;
    table_take_news(&member->local, hierarchy->scope, outbox);
    send_outbox(hierarchy, &UPWARD, agent, upper);
}

static void upper_pulls(Discovery *discovery, const Message *message) {
    send_news((Hierarchy *)discovery, message->to, message->from);
}

static void lower_pulls(Discovery *discovery, const Message *message) {
    membership_hear_from_lower((Hierarchy *)discovery, message);
    advertise_all_down((Hierarchy *)discovery, message->to, message->from);
}

/* --- Receiving. --- */

/* Returns how many models may travel on. They are gathered at the front of the message. */
static int file(Hierarchy *hierarchy, const Message *message, bool is_local) {
    Member *member = &hierarchy->members[message->to];
    Service *services = (Service *)message->payload;
    int onward = 0;
    for (int i = 0; i < message->number; i++) {
        services[i].hops++;
        services[i].is_news = is_local && hierarchy->up != STRATEGY_PUSH_ON_CHANGE;
        table_put(is_local ? &member->local : &member->global, &services[i]);
        if (services[i].hops < hierarchy->scope)
            services[onward++] = services[i];
    }
    return onward;
}

void advertise_receive_from_lower(Hierarchy *hierarchy, const Message *message) {
    const int onward = file(hierarchy, message, true);
    if (hierarchy->up == STRATEGY_PUSH_ON_CHANGE && onward > 0)
        send_up(hierarchy, &UPWARD, message->to, services_in(message), onward);
}

static void arrives_from_lower(Discovery *discovery, const Message *message) {
    membership_hear_from_lower((Hierarchy *)discovery, message);
    advertise_receive_from_lower((Hierarchy *)discovery, message);
}

static void arrives_from_upper(Discovery *discovery, const Message *message) {
    Hierarchy *hierarchy = (Hierarchy *)discovery;
    const int onward = file(hierarchy, message, false);
    if (hierarchy->down == STRATEGY_PUSH_ON_CHANGE && onward > 0)
        send_down(hierarchy, &DOWNWARD, message->to, services_in(message), onward);
}

/* --- What sets it off. --- */

static void pull(Hierarchy *hierarchy, int agent, Strategy occasion) {
    if (hierarchy->up == occasion)
        send_down(hierarchy, &PULL_LOWER, agent, NULL, 0);
    if (hierarchy->down == occasion)
        send_up(hierarchy, &PULL_UPPER, agent, NULL, 0);
}

void advertise_miss(Hierarchy *hierarchy, int agent) {
    pull(hierarchy, agent, STRATEGY_PULL_ON_MISS);
}

/* Agents take their turns evenly through the period, from the last rank to the first. */
static void take_turn(GsSim *sim G_GNUC_UNUSED, void *data) {
    Hierarchy *hierarchy = data;
    hierarchy->turn =
        (hierarchy->turn > 0 ? hierarchy->turn : hierarchy->discovery.agent_count) - 1;
    const int agent = hierarchy->shape.by_rank[hierarchy->turn];
    if (!agent_is_there(&hierarchy->discovery, agent))
        return;
    const Member *member = &hierarchy->members[agent];
    if (hierarchy->up == STRATEGY_PERIODIC_PUSH && membership_upper(hierarchy, agent) != NOBODY)
        send_news(hierarchy, agent, member->upper);
    for (const GList *lower = member->lower.head;
         lower && hierarchy->down == STRATEGY_PERIODIC_PUSH; lower = lower->next)
        advertise_all_down(hierarchy, agent, GPOINTER_TO_INT(lower->data));
    pull(hierarchy, agent, STRATEGY_PERIODIC_PULL);
}

static void introduce(Table *table, const Member *member, int hops) {
    Service service = member->own;
    service.hops = hops;
    table_add(table, &service);
}

static bool is_periodic(Strategy strategy) {
    return strategy == STRATEGY_PERIODIC_PUSH || strategy == STRATEGY_PERIODIC_PULL;
}

static int messages_on_a_link(Strategy strategy) {
    const bool pulls = strategy == STRATEGY_PERIODIC_PULL || strategy == STRATEGY_PULL_ON_MISS;
    return (strategy != STRATEGY_NONE) + pulls;
}

void advertise_count_start(Hierarchy *hierarchy) {
    Discovery *discovery = &hierarchy->discovery;
    const int count = messages_on_a_link(hierarchy->up) + messages_on_a_link(hierarchy->down);
    for (int agent = 0; agent < discovery->agent_count; agent++) {
        Member *member = &hierarchy->members[agent];
        if (member->upper == NOBODY)
            continue;
        gs_count(&discovery->sent[TRAFFIC_ADVERTISEMENT], discovery->grid, count);
        gs_count(&discovery->agents[agent].load, discovery->grid, count);
        gs_count(&discovery->agents[member->upper].load, discovery->grid, count);
        gs_count(&member->upper_traffic, discovery->grid, count);
    }
}

void advertise_start(Hierarchy *hierarchy, double period) {
    Member *members = hierarchy->members;
    const int count = hierarchy->discovery.agent_count;
    const bool up = hierarchy->up != STRATEGY_NONE, down = hierarchy->down != STRATEGY_NONE;
    for (int agent = 0; agent < count && (up || down); agent++) {
        for (int above = members[agent].upper, hops = 1;
             above != NOBODY && hops <= hierarchy->scope; above = members[above].upper, hops++) {
            if (up)
                introduce(&members[above].local, &members[agent], hops);
            if (down)
                introduce(&members[agent].global, &members[above], hops);
        }
    }
    hierarchy->clock =
        (GsTimer){.ring = take_turn, .data = hierarchy, .priority = GS_PRIORITY_LATE};
    if (count > 0 && (is_periodic(hierarchy->up) || is_periodic(hierarchy->down)))
        gs_timer_repeat(&hierarchy->clock, gs_grid_sim(hierarchy->discovery.grid), period / count,
                        period / count);
}
