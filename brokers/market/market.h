/* The parts of the market broker, after Bychkov et al. (2016). */
#pragma once

#include "archive.h"
#include "model.h"
#include "selection.h"

#include "brokers/common/sites/job_queue.h"
#include "brokers/common/sites/sites.h"

#include <gridspan/figure.h>

enum {
    PROBES = 64,
    NO_COMMUNITY = -1,
};

/* The running job that stands for a user on a cluster, since sampling them all would cost too much.
 */
typedef struct {
    GsJob *job;
    uint32_t ticket; /* of the user's jobs that start, the one with the lowest stays */
} Probe;

/* An allocation agent. Its Site and its Bidder have the same number. */
typedef struct {
    int community;
    GsCounter revenue;
    double restarts, failures;
    Probe probes[PROBES];     /* users share them by their numbers */
    uint64_t last_local_flow; /* its place in the history, plus 1 */
} Agent;

/* The run times of a user's probes, and what had been predicted for them. */
typedef struct {
    double actual, declared;
} Accuracy;

typedef struct Monitor Monitor;
typedef struct Control Control;
typedef struct Journal Journal;

typedef struct {
    GsGrid *grid;
    Exchange exchange;
    Sites sites;
    Agent *agents;
    GPtrArray *community_names;
    bool refines;
    Accuracy *accuracies; /* of each user */

    JobQueue for_sale; /* flows, or what is left of them */
    GsJobList parked;  /* no cluster is open to them now */
    JobQueue *stalled; /* for each user, flows that wait for links to clear */
    GArray *stalled_users;
    Quote *quotes; /* room for those of one job */
    double *waits; /* likewise */
    uint64_t serial;
    int64_t unsold; /* jobs, with each member of a flow */
    GsRounds trading;
    bool is_sold_out; /* no PE was spare after the last trade, and none has come free */
    GsTimer poll;

    double sample_period, checkpoint_cost;
    int quiet_samples,
        idle_samples; /* since a job last started: all, and those with none running */
    bool is_awake, is_checkpointing;
    Monitor *monitor; /* NULL if it is switched off, like the next */
    Control *control;
    Journal *journal;
    GsCounter auctions, handovers;
} Market;

/* The first multiple of a period that is later than a time. */
static inline double next_multiple(double period, double time) {
    const double multiple = (floor(time / period) + 1) * period;
    return gs_time_before(time, multiple) ? multiple : multiple + period;
}

/* --- agents.c: who the agents are, and what they learn. --- */

extern const GsParam community_params[];

bool agents_start(Market *market, const GsParams *broker, GError **error);
void agents_stop(Market *market);

/* Brings the bidders in line with their clusters. */
void agents_survey(Market *market);

/* The run time that an agent expects of a job that suits its cluster, and the handicap. */
Quote agents_quote(const Market *market, int agent, const GsJob *job);

/* The agent of the home of the job's user, or NO_HOME. */
int agents_find_home(const Market *market, const GsJob *job);

/* Every agent's quote, with transfers. The result lasts until the next call. */
Quote *agents_quote_all(Market *market, const GsJob *job);

/* The waits for a Tender, from the clusters that have just quoted for the job. */
const double *agents_forecast_waits(Market *market, const GsJob *job);

void agents_note_start(Market *market, int agent, GsJob *job);

/* For a job that has run, however it stopped. */
void agents_note_stop(Market *market, int agent, const GsJob *job);

/* --- trade.c: selling flows. --- */

void trade_start(Market *market);
void trade_stop(Market *market);

/* Whether a trade could do anything. */
static inline bool trade_is_pending(const Market *market) {
    return market->unsold > 0 || market->sites.pending_jobs > 0;
}

/* The quotes are the job's, from agents_quote_all. */
void trade_list(Market *market, GsJob *job, const Quote *quotes);

/* Has the agents trade at the end of this instant. */
static inline void trade_request(Market *market) {
    gs_rounds_request(&market->trading, market->grid);
}

void trade_set_controls(Market *market, Controls controls);

/* --- rules.c: the administrator's rules for the monitor. --- */

enum {
    MAX_RULES = 32,
};

typedef enum {
    READING_HEALTH,
    READING_LOAD,
    READING_PROGRESS,
    READING_COUNT,
} Reading;

typedef enum {
    ACTION_ALERT,
    ACTION_DRAIN,
    ACTION_CHECKPOINT,
    ACTION_STEER,
    ACTION_COUNT,
} Action;

typedef struct {
    const char *name;
    Reading reading;
    Statistic statistic;
    Action action;
    double span;         /* of its window, in seconds */
    double below, above; /* NAN for no such limit */
    double hold;         /* how long the action outlasts the cause */
    const char *kind;    /* of machine; NULL for all */
    Window window;       /* in the layout of its reading */
} Rule;

typedef struct {
    ArchiveLayout layouts[READING_COUNT]; /* only the tiers and rows that some rule looks at */
    int count;
    Rule rules[MAX_RULES];
} Rulebook;

extern const GsParam rule_params[], archive_params[];

bool rulebook_read(Rulebook *book, const Market *market, const GsParams *broker, GError **error);

/* --- monitor.c: meta-monitoring. --- */

Monitor *monitor_new(Market *market, const Rulebook *book, const GsParams *broker, GError **error);
void monitor_free(Monitor *monitor);
void monitor_sample(Monitor *monitor);

/* Puts all drained machines back in service. */
void monitor_lift_drains(Monitor *monitor);

/* Whether the user may have a handicap on any cluster. */
bool monitor_steers(const Monitor *monitor, int user);

/* Above 1 while a rule steers the user away from the cluster. */
double monitor_handicap(const Monitor *monitor, int user, int agent);

/* --- history.c: what the control agent's model is made from. --- */

typedef struct History History;

History *history_new(const Market *market);
void history_free(History *history);

/* A new flow for sale, and a local user's job that has started. */
void history_note_flow(History *history, const GsJob *job, const Quote *quotes);
void history_note_local_job(History *history, Market *market, int agent, const GsJob *job);

/* How many flows it has ever been told of. */
uint64_t history_count(const History *history);

/* The grid as it is now, and the flows expected before the horizon. The history owns it until the
 * next call. */
const Snapshot *history_snapshot(History *history, Market *market, double horizon);

/* --- control.c: the control agent. --- */

extern const GsParam criterion_params[], candidate_params[];

/* Rows for a table of parameters, with their defaults. */
// clang-format off
#define CONTROL_PARAMS(wait_penalty, elasticity, short_first, steering) \
    {"wait-penalty", GS_PARAM_NUMBER, wait_penalty, \
     "What a bid adds for a PE-second of waiting, in mean base prices", .range = {.max = 1e6}}, \
    {"elasticity", GS_PARAM_NUMBER, elasticity, \
     "What a full load adds to a price, in base prices", .range = {.max = 1e6}}, \
    {"short-first", GS_PARAM_NUMBER, short_first, \
     "Seconds by which each second of run time delays a flow's sale", .range = {.max = 1e6}}, \
    {"steering", GS_PARAM_NUMBER, steering, \
     "How many times a bid charges for the time lost where jobs run badly", .range = {.max = 1e6}}
// clang-format on

/* The element's controls, or the fallback's for those that it lacks. */
Controls controls_read(const GsParams *element, Controls fallback);

Control *control_new(Market *market, const GsParams *broker, GsRandom *random, GError **error);
void control_free(Control *control);
History *control_history(const Control *control);

/* Looks ahead and sets the controls, if it is time to. */
void control_consider(Control *control);

/* --- journal.c: what is logged, counted and drawn. --- */

typedef struct {
    double time;
    const Rule *rule;
    int agent;
    int machine, user; /* -1 for the one that it is not about */
    double value;
} Alert;

typedef struct {
    double time;
    int candidates, admissible, selected; /* with none selected, the administrator was signalled */
    Controls controls;                    /* in force afterwards */
    Indicators expected;                  /* of those, unless it signalled */
} Decision;

Journal *journal_new(const Market *market);
void journal_free(Journal *journal);
void journal_add_alert(Journal *journal, Alert alert);
void journal_add_decision(Journal *journal, const Decision *decision);
void journal_count_checkpoint(Journal *journal, double pe_seconds);
void journal_count_drain(Journal *journal);

/* For a drain that is lifted from a machine that has not failed. */
void journal_count_false_alarm(Journal *journal);
void journal_record_health(Journal *journal, double lowest);

/* Both note what holds now. Call the first whenever a job is listed, sold, started or ended. */
void journal_record_waiting(Journal *journal);
void journal_record_prices(Journal *journal);

void journal_report(const Journal *journal, GsMetrics *metrics);
