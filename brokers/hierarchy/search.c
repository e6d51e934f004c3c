/* An agent tries its own resource, then the best match in its cache, its local table and its global
 * table, then the lower agents that those do not cover, and then its upper agent. A request ends,
 * since it asks no agent twice on the word of a table, makes only so many descents, and climbs only
 * to agents of an earlier rank. */
#include "progress.h"

static void descends(Discovery *discovery, const Message *message);
static void cannot_descend(Discovery *discovery, const Message *message);
static void comes_back(Discovery *discovery, const Message *message);
static void rises(Discovery *discovery, const Message *message);
static void cannot_rise(Discovery *discovery, const Message *message);
static void contact_arrives(Discovery *discovery, const Message *message);
static void contact_fails(Discovery *discovery, const Message *message);
static void refusal_arrives(Discovery *discovery, const Message *message);
static void result_arrives(Discovery *discovery, const Message *message);

static const MessageType RISE = {TRAFFIC_DISCOVERY, rises, cannot_rise},
                         DESCENT = {TRAFFIC_DISCOVERY, descends, cannot_descend},
                         RETURN = {TRAFFIC_DISCOVERY, comes_back, message_await_timeout},
                         CONTACT = {TRAFFIC_DISCOVERY, contact_arrives, contact_fails},
                         REFUSAL = {TRAFFIC_DISCOVERY, refusal_arrives, NULL},
                         RESULT = {TRAFFIC_DISCOVERY, result_arrives, NULL};

static Query consult_tables(Hierarchy *hierarchy, int agent, const Request *request,
                            bool must_match) {
    Member *member = &hierarchy->members[agent];
    const Progress *progress = request->search;
    const double now = gs_grid_now(hierarchy->discovery.grid);
    Query query = {.request = request,
                   .must_match = must_match,
                   .now = now,
                   .oldest = now - hierarchy->lifetime,
                   .skipped = progress->asked,
                   .skipped_count = progress->count,
                   .agent = NOBODY,
                   .completion = INFINITY};
    for (int i = 0; i < member->cached; i++)
        service_answer(&member->cache[i], &query);
    if (query.agent == NOBODY || !must_match)
        table_answer(&member->local, &query);
    if (query.agent == NOBODY || !must_match)
        table_answer(&member->global, &query);
    return query;
}

/* The agent's tables have no match: the request goes down, back to the agent that sent it down, or
 * up. */
static void ask_around(Hierarchy *hierarchy, int agent, Request *request) {
    Progress *progress = request->search;
    if (!progress->has_missed) {
        progress->has_missed = true;
        advertise_miss(hierarchy, agent);
        progress_plan_descents(progress, hierarchy, agent);
    }
    const Branch *branch = progress_branch(progress);
    if (branch && branch->upper == agent) {
        services_send(hierarchy, &DESCENT, request, agent, branch->lower, NULL, 0);
        return;
    }
    if (branch) {
        services_send(hierarchy, &RETURN, request, agent, branch->upper, NULL, 0);
        return;
    }
    const int upper =
        progress->climbed < hierarchy->climb ? membership_upper(hierarchy, agent) : NOBODY;
    if (upper != NOBODY) {
        services_send(hierarchy, &RISE, request, agent, upper, NULL, 0);
    } else if (!request->is_scout) {
        const Query next_best = consult_tables(hierarchy, agent, request, false);
        request_consider(request, next_best.agent, next_best.completion);
    }
}

/* The agent holds the request, and cannot meet it itself. */
static void pass_on(Hierarchy *hierarchy, int agent, Request *request) {
    const Progress *progress = request->search;
    request_carry(request, agent);
    if (progress->refusals > hierarchy->max_refusals)
        return;
    const bool may_know = progress->count == 1 && g_hash_table_size(hierarchy->reserved_agents) > 0;
    int target = may_know ? reservations_find_agent(hierarchy, request) : NOBODY;
    if (target == NOBODY)
        target = consult_tables(hierarchy, agent, request, true).agent;
    if (target == NOBODY) {
        ask_around(hierarchy, agent, request);
        return;
    }
    prefetch_for_contact(hierarchy, target);
    progress_note_asked(request, target);
    services_send(hierarchy, &CONTACT, request, agent, target, NULL, 0);
}

static void handle(Hierarchy *hierarchy, int agent, Request *request) {
    if (agent_try(agent, request))
        return;
    progress_note_asked(request, agent);
    ((Progress *)request->search)->has_missed = false;
    pass_on(hierarchy, agent, request);
}

static void search(Discovery *discovery, Request *request) {
    handle((Hierarchy *)discovery, request->origin, request);
}

static void rises(Discovery *discovery, const Message *message) {
    Progress *progress = message->request->search;
    progress->climbed++;
    progress->risen_from = message->from;
    membership_hear_from_lower((Hierarchy *)discovery, message);
    handle((Hierarchy *)discovery, message->to, message->request);
}

static void go_on_after_refusal(Hierarchy *hierarchy, int agent, Request *request) {
    Progress *progress = request->search;
    progress->refusals++;
    pass_on(hierarchy, agent, request);
}

static void cannot_rise(Discovery *discovery, const Message *message) {
    membership_lose_upper(discovery, message);
    go_on_after_refusal((Hierarchy *)discovery, message->from, message->request);
}

static void descends(Discovery *discovery, const Message *message) {
    handle((Hierarchy *)discovery, message->to, message->request);
}

static void cannot_descend(Discovery *discovery, const Message *message) {
    membership_lose_lower(discovery, message);
    progress_drop_branch(message->request->search);
    go_on_after_refusal((Hierarchy *)discovery, message->from, message->request);
}

static void comes_back(Discovery *discovery, const Message *message) {
    progress_drop_branch(message->request->search);
    pass_on((Hierarchy *)discovery, message->to, message->request);
}

/* Answers carry the sender's present model. */
static void answer(Hierarchy *hierarchy, const MessageType *type, Request *request, int from,
                   int to) {
    advertise_change(hierarchy, from);
    services_send(hierarchy, type, request, from, to, &hierarchy->members[from].own, 1);
}

static void contact_arrives(Discovery *discovery, const Message *message) {
    Hierarchy *hierarchy = (Hierarchy *)discovery;
    if (agent_try(message->to, message->request))
        return;
    gs_count(&hierarchy->refusals, hierarchy->discovery.grid, !message->request->is_scout);
    answer(hierarchy, &REFUSAL, message->request, message->to, message->from);
}

/* Returns whether the cache holds a model of that agent. */
static bool correct_cache(Member *member, const Service *service) {
    for (Service *entry = member->cache; entry && entry < member->cache + member->cached; entry++) {
        if (entry->agent == service->agent) {
            *entry = service->time < entry->time ? *entry : *service;
            return true;
        }
    }
    return false;
}

static void correct_tables(Hierarchy *hierarchy, int agent, const Service *service) {
    Member *member = &hierarchy->members[agent];
    correct_cache(member, service);
    table_correct(&member->local, service);
    table_correct(&member->global, service);
}

static void refusal_arrives(Discovery *discovery, const Message *message) {
    correct_tables((Hierarchy *)discovery, message->to, services_in(message));
    go_on_after_refusal((Hierarchy *)discovery, message->to, message->request);
}

/* A missing route says nothing about the agent, so only silence strikes it from the tables. */
static void contact_fails(Discovery *discovery, const Message *message) {
    if (!isnan(message->found_gone)) {
        const Service gone = service_gone(discovery, message->to, message->found_gone);
        correct_tables((Hierarchy *)discovery, message->from, &gone);
    }
    go_on_after_refusal((Hierarchy *)discovery, message->from, message->request);
}

static void result_arrives(Discovery *discovery, const Message *message) {
    const int size = ((Hierarchy *)discovery)->cache_size;
    Member *member = &((Hierarchy *)discovery)->members[message->to];
    if (correct_cache(member, services_in(message)))
        return;
    if (member->cached < size)
        member->cache = g_renew(Service, member->cache, ++member->cached);
    member->cache[member->next_to_replace] = *services_in(message);
    member->next_to_replace = (member->next_to_replace + 1) % size;
}

static void accepted(Discovery *discovery, int agent, Request *request) {
    Hierarchy *hierarchy = (Hierarchy *)discovery;
    if (hierarchy->cache_size > 0 && !request->failed && agent != request->origin)
        answer(hierarchy, &RESULT, NULL, agent, request->origin);
    else if (pushes_on_change(hierarchy))
        advertise_change(hierarchy, agent);
}

static void count_on_link(Discovery *discovery, int from, int to) {
    Member *members = ((Hierarchy *)discovery)->members;
    if (members[from].upper == to)
        gs_count(&members[from].upper_traffic, discovery->grid, 1);
    else if (members[to].upper == from)
        gs_count(&members[to].upper_traffic, discovery->grid, 1);
}

const Coordination hierarchy_coordination = {search, progress_free, accepted, prefetch_for_entries,
                                             count_on_link};
