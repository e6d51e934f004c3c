/* The power of one resource. */
#pragma once

#include "lib/power/meter.h"
#include "lib/power/model.h"

enum {
    POWER_STATES = GS_POWER_SHUTTING_DOWN + 1,
};

typedef struct {
    int pes;
    int gpus; /* in thousandths */
} Use;

/* The sum of what one PE or thread has been charged. A job's energy is the difference between two
 * readings, so no change has to visit the jobs. */
typedef struct {
    double joules, watts, since;
} Toll;

/* A machine, as far as its power goes. */
typedef struct {
    struct Supply *supply;
    Gear *gear;
    Draw *curve; /* its gear's, which is filled in as needed */
    Use whole;
    Use held, busy; /* jobs hold machines while they wait for some to boot */
    GsPowerState state;
    bool is_down, is_written_off;
    bool is_wanted;  /* it is shutting down, and will boot again */
    bool is_working; /* on and not down, as the sums have it */
    Line *line;      /* in which it waits for its sleep or the end of a transition; or NULL */
    GList link;
    double due;
    Draw draw;
    double ceiling;
    double awake; /* on a time-shared resource, what it draws when on with no thread */
    Toll toll;
} Unit;

typedef struct Supply {
    Governor governor; /* in force from the first cap, sleep or change of speed */
    GsResource *resource;
    PowerMeter *meter;
    /* Whether it is enough to count busy PEs: where jobs share them, or all draw the same for each.
     * The units then count as idle. */
    bool is_pooled;
    bool is_shared;
    Draw draw; /* as the meter has it */
    double energy, since;
    Draw of_units;
    struct {
        int pes;
        double idle;  /* of those PEs */
        double slope; /* what they add at full load */
        int curved;   /* machines whose power is not linear */
        Toll toll;
    } working;

    Unit *units;
    GPtrArray *models; /* the first is that of the unrated machines */
    bool is_uniform;   /* all rated machines draw the same for each PE, and nothing for GPUs */

    double idle_time; /* after which a machine sleeps; infinite for never */
    Line idle;
    int in_state[POWER_STATES];
    uint64_t *pes_in_state[POWER_STATES]; /* a bit for each */
    uint64_t *taken;                      /* likewise, and all zeros between placements */
    bool *is_asleep;
    int words;       /* in each of those sets */
    bool is_waking;  /* a time-shared resource is, as a whole */
    GsEvent bedtime; /* of a time-shared resource */
    GsEvent alert;

    double cap;            /* infinite for none */
    double ceiling, awake; /* the sums of the units' */
    double floor;          /* the least that it can fall to */
    bool has_refused;      /* a job; until then, a cap gives the policy no extra turns */
    GsEvent purge;
    Allocation trial;
} Supply;

static inline GsSim *supply_sim(const Supply *supply) {
    return supply->resource->platform->sim;
}

static inline int unit_number(const Unit *unit) {
    return (int)(unit - unit->supply->units);
}

static inline bool unit_is_rated(const Unit *unit) {
    return unit->gear != ((const Model *)unit->supply->models->pdata[0])->gears;
}

static inline bool supply_has_jobs(const Supply *supply) {
    return supply->resource->running.first || supply->resource->queue.jobs.first;
}

static inline Use holding_use(const GsHolding *holding) {
    return (Use){holding->pes,
                 holding->gpus ? holding->gpu_share * __builtin_popcountll(holding->gpus) : 0};
}

static inline Use use_add(Use use, Use more, int sign) {
    return (Use){use.pes + sign * more.pes, use.gpus + sign * more.gpus};
}

/* --- draw.c: what is drawn, and who is charged. --- */

/* Whether each of its busy PEs adds the same. */
static inline bool unit_is_linear(const Unit *unit) {
    return state_is_linear(unit->gear->state) || (unit->whole.pes == 1 && !unit->supply->is_shared);
}

double unit_gpu_power(const Unit *unit, int gpus);

/* The most that a machine may draw from now on, as long as it gets no further job. */
double unit_ceiling(const Unit *unit);

/* Call the first after any change to a unit, and the second after the last of them. */
void draw_update(Unit *unit);
void draw_publish(Supply *supply);

/* The part of draw_update that a cap needs. */
void draw_update_ceiling(Unit *unit);

void draw_set_gear(Unit *unit, Gear *gear);

/* What the machines add to their idle power at a load: all of them, or the working ones. */
double draw_above_idle(const Supply *supply, double load, bool of_all);

/* Fills in the booking, which only a resource that packs does of itself. */
void draw_list_holdings(const GsResource *resource, Allocation *allocation);

/* A job begins to draw power (1), or ends (-1). */
void draw_count_job(Supply *supply, GsJob *job, int sign);

/* Chooses between counting PEs and following each machine. */
void draw_choose_method(Supply *supply);

/* --- sleep.c --- */

/* When a machine could be on. */
double sleep_ready_time(const Unit *unit);
void sleep_wake(Unit *unit);
void sleep_shut_down(Unit *unit);

/* Starts or stops the wait for its sleep, after it has got or lost a job. */
void sleep_watch(Unit *unit);

/* The same for a time-shared resource, which it also wakes. */
void sleep_watch_shared(Supply *supply);

/* As place_fastest_first, but in the order of the power states. */
void sleep_place(const GsResource *resource, int pes, Allocation *allocation);

/* --- speed.c --- */

double speed_boost(const Supply *supply, const Allocation *allocation);

/* Has the jobs follow the machines' gears. */
void speed_apply(Supply *supply);

/* --- cap.c --- */

/* The sums are kept by adding and subtracting, so they are not exact. */
static inline bool cap_allows(const Supply *supply, double watts) {
    return watts <= supply->cap * (1 + 1e-10);
}

/* The most that a time-shared resource may draw with so many threads. */
double cap_shared_power(const Supply *supply, int64_t threads);

bool cap_is_kept(const Supply *supply);

/* Whether it would be with a unit changed to this copy. */
bool cap_allows_unit(const Unit *unit, const Unit *changed);

/* The booking is NULL on a time-shared resource. */
bool cap_allows_job(const Supply *supply, const GsJob *job, const Booking *booking);

bool cap_set(Supply *supply, double cap, GError **error);

/* Jobs that waited for power, in the queue or in a reservation, may now have it. */
void cap_retry_jobs(const Supply *supply);

/* --- rejection.c --- */

/* The least that a machine can draw with no job. */
double unit_floor(const Unit *unit);

/* Sees that a job is rejected if waiting cannot help it. */
void cap_examine(Supply *supply, const GsJob *job, bool is_refused);

/* --- governor.c, listener.c --- */

void governor_install(Supply *supply);

/* A job that has PEs to itself leaves them. */
void governor_release(Supply *supply, const GsJob *job);

extern const Listener power_listener;
