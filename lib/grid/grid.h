/* The inside of a grid. */
#pragma once

#include "lib/accounting/workflows.h"
#include "lib/forecast/forecasts.h"
#include "lib/grid/staging.h"
#include "lib/grid/traffic.h"
#include "lib/job/dependencies.h"

#include <gridspan/broker.h>
#include <gridspan/prediction.h>
#include <gridspan/workload.h>

typedef struct {
    GsObserverFunc observe;
    void *data;
} Observer;

typedef struct {
    void (*report)(GsMetrics *metrics, void *data);
    void *data;
} Reporter;

/* What the grid keeps of each resource. */
typedef struct Site {
    int node, store; /* where it is, and where its files are */
    GSequence
        *lineup; /* staging jobs that may start early, by named start; NULL until there is one */
    GsJobList stranded; /* of its local users, while it cannot take them */
    int absences;
    int pes_written_off;
    bool is_written_off;
} Site;

struct GsGrid {
    Platform platform; /* first, so that a resource leads here */
    Accounting accounting;
    Forecasts forecasts;
    Dependencies dependencies;
    GPtrArray *users;
    GPtrArray *sources;
    const GsBrokerType *broker_type; /* never NULL */
    Instance broker;
    int reasons_to_go_on; /* workloads with jobs to come, and the broker's holds */
    GsGains gains;        /* of all dispatchers' searches */
    bool observed;
    GArray *observers;
    GArray *ranges;                 /* the PEs of the job that is being recorded */
    GArray *reporters;              /* NULL for none */
    struct PowerMeter *power_meter; /* lib/power's; NULL if no machine states its power */
    struct Activity *activity;      /* lib/report's; NULL unless the run is drawn */
    struct {
        double mips;         /* of the fastest; 0 if there are none */
        const char *unrated; /* the name of one without wattages; or NULL */
    } hosts;                 /* that SimGrid's platform files have brought */
    struct Billing *billing; /* likewise; NULL if no resource has a tariff */

    GsNetwork *network; /* also when it has only the links of resources with a bandwidth */
    Traffic traffic;
    GMutex route_lock;

    GsEnvironment environment;
    GHashTable *resource_names, *user_names;
    bool (*proceed)(const GsGrid *grid, void *data);
    void *proceed_data;
    GError *error;
    GHashTable *services;        /* the providers of each; NULL until one is published */
    const struct GsSetup *setup; /* NULL if no scenario built it */
    void *rehearsal;
};

static inline GsResource *grid_resource(const GsGrid *grid, int number) {
    return grid->platform.resources->pdata[number];
}

static inline User *grid_user(const GsGrid *grid, int number) {
    return grid->users->pdata[number];
}

static inline void grid_stop_if_done(GsGrid *grid) {
    if (G_UNLIKELY(grid->reasons_to_go_on == 0) && grid->accounting.open == 0)
        gs_sim_stop(grid->platform.sim);
}

/* Whether every open job needs a resource or a route that is gone for good. */
bool grid_is_stuck(const GsGrid *grid);

/* Lets a folder above the grid add to the metrics that plugins cannot replace. */
void grid_add_reporter(GsGrid *grid, void (*report)(GsMetrics *metrics, void *data), void *data);

/* The environment for one part of the grid, with random streams of its own. */
GsEnvironment grid_environment_for(GsGrid *grid, const char *role, const char *name);

/* For messages: "job 3 of the user 'u'". */
char *grid_name_task(const GsTask *task, const void *grid);

/* Ends the run, since a plugin did something that it must not to a job. */
void grid_blame(GsGrid *grid, const GsType *type, const GsJob *job, const char *format, ...)
    G_GNUC_PRINTF(4, 5) __attribute__((cold));

void source_free(void *data);
void source_close(void *data, void *unused);
void source_report(void *data, void *metrics);

/* Makes a new job, which has no ETC row, a run of the application. */
void job_take_application(GsGrid *grid, GsJob *job, const GsApplication *application);

/* --- A job and its broker. --- */

/* Hands a job to the broker, or keeps it while its parents have yet to complete. */
void job_offer_to_broker(GsGrid *grid, GsJob *job);
void job_return_to_broker(GsGrid *grid, GsJob *job);

/* Takes a job out of whichever part of a resource holds it. */
void job_detach(GsGrid *grid, GsJob *job);

/* Queues a job of one of the resource's local users, now or as soon as it can. */
void job_queue_at_home(GsResource *resource, GsJob *job);

/* Fails a job whose parent did not complete. */
void job_fail_as_orphan(GsGrid *grid, GsJob *job);

/* Brings what a plan says of the job's parents up to date, as the job becomes its next task.
 * Returns false if it cannot be planned yet, since a parent has no place. */
bool job_update_parents(const GsGrid *grid, GsJob *job);

/* --- The last steps of a job's life. The job must be in no list. --- */

/* `alone` is the job's time alone on its PEs, and `cost` that of its last try. */
void job_complete(GsGrid *grid, GsJob *job, double alone, double cost);
void job_lose(GsGrid *grid, GsJob *job, GsJobState state, const char *reason);

/* Tells the observers of a job that has ended, or of an interrupted try. */
void job_record(GsGrid *grid, const GsJob *job, const char *reason, double cost);

/* Gives its user's budget back what the job's plan had set aside. */
void job_refund(GsGrid *grid, GsJob *job);

void job_free(GsGrid *grid, GsJob *job);

/* --- The grid as the resources' Client. --- */

void client_finished(GsResource *resource, const Change *change);
bool client_interrupt(GsResource *resource, GsJob *job, const char *reason);
bool client_preempt(GsResource *resource, GsJob *job, bool keeps_work);
void client_take_back_misfits(GsResource *resource);
void client_machines_changed(GsResource *resource);
