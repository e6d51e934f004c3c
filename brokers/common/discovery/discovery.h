/* What the brokers that search for a resource share. Each resource has an agent of three layers:
 *     communication      messages.c   sends, counts, and tells a sender what did not arrive
 *     coordination       the broker   decides whom to ask next
 *     local management   requests.c   predicts on its own resource, and submits to it
 * A request lives as long as some message carries it. When the last is gone and no agent has taken
 * its job, the search has failed, so no broker can lose a job. */
#pragma once

#include <gridspan/pool.h>

#include <gridspan/broker.h>
#include <gridspan/prediction.h>

enum {
    NOBODY = -1,
    USER = -2, /* the sender of a request's first message */
    ENTRIES_AHEAD = 3,
};

/* In the order of the `fallback` choices. */
typedef enum {
    FALLBACK_QUEUE,
    FALLBACK_REJECT,
} Fallback;

#define DISCOVERY_PARAMS                                                                           \
    {"max-wait", GS_PARAM_NUMBER, "0", "The wait at which a job without a deadline still matches", \
     .range = {GS_UNIT_SECONDS}},                                                                  \
        {"fallback", GS_PARAM_CHOICE, "queue", "What becomes of a job whose search fails",         \
         .choices = "queue|reject"},                                                               \
        {"scout-after", GS_PARAM_NUMBER, "1min",                                                   \
         "How long jobs wait before their agent seeks a better place; 0 for never",                \
         .range = {GS_UNIT_SECONDS}},                                                              \
    {                                                                                              \
        "timeout", GS_PARAM_NUMBER, "1s",                                                          \
            "How long a sender takes to learn that an agent is gone", .range = {GS_UNIT_SECONDS},  \
    }

typedef struct Discovery Discovery;
typedef struct Message Message;

typedef struct {
    GsResource *resource; /* NULL for a mere relay */
    GsCounter load;       /* messages sent and received */
    int node;
    int resource_class; /* named by the first agent that has one */
    int pes;            /* that it offers now; with 0 it is gone */
} Agent;

typedef struct {
    GList link; /* among the open requests */
    Discovery *discovery;
    GsJob *job; /* NULL once it is placed */
    double begun;
    int carriers;
    int origin; /* the agent at which the search began */
    int holder; /* the agent that has the job */
    /* The agent with the earliest completion known, for when none matches. */
    int best;
    double best_completion;
    int options; /* agents known that could run it */
    /* No later completion matches. A job with files must gain by leaving its origin. */
    double limit;
    bool failed;
    bool is_scout; /* its job is only a sample, which waits at the origin */
    bool is_void;  /* that job has ended, so the scout's messages are dropped */
    void *search;  /* the broker's own */
} Request;

/* An agent's care for its queue. */
typedef struct {
    GsTimer timer; /* for the next scout */
    Discovery *discovery;
    double since; /* when jobs began to wait, or last moved */
    int failures;
    bool is_on;     /* the timer is set, or a scout is out */
    bool has_moved; /* jobs, by the latest scout */
} Watch;

typedef enum {
    TRAFFIC_DISCOVERY,
    TRAFFIC_ADVERTISEMENT,
    TRAFFIC_MEMBERSHIP,
    TRAFFIC_SCOUTING, /* and any other message that carries a scout */
    TRAFFIC_COUNT,
} Traffic;

typedef struct {
    Traffic traffic;
    void (*arrive)(Discovery *discovery, const Message *message);
    /* Optional: tells the sender, if it is still there, that there was no route or no agent. */
    void (*bounce)(Discovery *discovery, const Message *message);
} MessageType;

struct Message {
    Discovery *discovery;
    const MessageType *type;
    Request *request; /* may be NULL */
    int from, to;
    int number;        /* for its type to use */
    size_t size;       /* with the payload */
    double found_gone; /* when it came to an agent that was gone; NAN otherwise */
    uint64_t payload[];
};

/* A broker's coordination layer. Only `search` is needed. */
typedef struct {
    void (*search)(Discovery *discovery, Request *request); /* from its origin */
    GDestroyNotify free_search;
    void (*accepted)(Discovery *discovery, int agent, Request *request);
    /* For loading memory early: hears the agents that will be drawn for the next requests. */
    void (*expect)(const Discovery *discovery, const int *entries);
    void (*sent)(Discovery *discovery, int from, int to); /* a message from one agent to another */
} Coordination;

/* It stands first in a broker's state. */
struct Discovery {
    GsGrid *grid;
    const Coordination *coordination;
    Agent *agents;   /* under the numbers of their resources; any relays follow */
    int agent_count; /* without relays */
    double max_wait, timeout, scout_after;
    Fallback fallback;

    int *entries;          /* of each user; NOBODY for any */
    double *capacity_sums; /* MIPS, up to and with each agent */
    GsRandom entry_draws, directory_draws;
    int next_entries[ENTRIES_AHEAD]; /* drawn already */
    Watch *watches;                  /* of each agent */
    GsPool pool;
    GQueue requests;
    GsJobList parked; /* while all that suits them is away or cut off */

    GsCounter sent[TRAFFIC_COUNT];
    GsCounter request_count, found, directory_placements, moved;
    GsCounter search_time; /* of those found */
};

static inline bool agent_is_there(const Discovery *discovery, int agent) {
    return discovery->agents[agent].pes > 0;
}

static inline bool request_is_measured(const Request *request) {
    return !gs_time_before(request->begun, gs_grid_window(request->discovery->grid).start);
}

/* --- discovery.c --- */

void discovery_start(Discovery *discovery, const Coordination *coordination, GsContext *context);
void discovery_stop(Discovery *discovery);

/* A broker's `resource_changed`, or the first step of it. */
void discovery_note_change(GsGrid *grid, GsResource *resource, GsContext *context);

/* --- metrics.c --- */

/* A broker's `report`, or the first step of it. */
void discovery_report(GsMetrics *metrics, GsContext *context);

/* --- messages.c --- */

/* With room for a payload of that size. It must be sent. */
Message *message_new(Discovery *discovery, const MessageType *type, Request *request, size_t size);

/* Neither of its callbacks is called before this returns. */
void message_send(Message *message, int from, int to);

/* Both steps, for a message that has only a number. */
void discovery_send(Discovery *discovery, const MessageType *type, Request *request, int from,
                    int to, int number);

/* A bounce that only makes a request wait for the timeout before it fails. */
void message_await_timeout(Discovery *discovery, const Message *message);

/* --- entry.c --- */

void entries_start(Discovery *discovery);

/* A broker's `take`. */
void discovery_take(GsGrid *grid, GsJob *job, GsContext *context);

/* The search begins late in this instant. */
void request_open(Discovery *discovery, GsJob *job);

/* --- fallback.c --- */

/* Rejects the job, or may send it to the best agent known. */
void request_fall_back(Request *request);

/* The last resort: places the job, or parks it. */
void request_ask_directory(Request *request);

/* A broker's `access_changed`. */
void discovery_unpark(GsGrid *grid, GsResource *resource, GsContext *context);

/* --- relief.c --- */

/* Jobs may be waiting at the agent for longer than they need. */
void relief_watch(Discovery *discovery, int agent);

/* The agent matches the scout; the scout's last carrier is gone. */
void scout_succeed(Request *scout, int agent);
void scout_end(Request *scout);

/* A broker's `ended`, or the first step of it. */
void discovery_note_end(GsGrid *grid, GsJob *job, GsContext *context);

/* --- requests.c --- */

/* The caller is its first carrier. */
Request *request_new(Discovery *discovery, GsJob *job);
void request_free(Request *request);

/* A carrier is gone. */
void request_release(Request *request);

/* Whether a run between those times would give the job what it asks for. */
bool request_is_met(const Request *request, double start, double completion);

/* The job is now with the agent, or back on its user's node. */
void request_carry(Request *request, int agent);
void request_return_to_user(const Request *request);

void request_consider(Request *request, int agent, double completion);

void request_place(Request *request, int agent, int pes);

GsOffer agent_offer(int agent, const Request *request);

/* Whether the agent's own resource meets the request now. */
bool agent_matches(int agent, const Request *request);

/* Carries the job to the agent, which takes it if it matches. */
bool agent_try(int agent, Request *request);
