/* Brokers: who decides where each job runs. The grid is context->environment.grid from `start` on.
 */
#pragma once

#include <gridspan/reservation.h>
#include <gridspan/window.h>

GS_BEGIN_DECLS

typedef void (*GsBrokerJobFunc)(GsGrid *grid, GsJob *job, GsContext *context);
typedef void (*GsBrokerResourceFunc)(GsGrid *grid, GsResource *resource, GsContext *context);

/* A broker's descriptor. */
typedef struct {
    GS_TYPE_HEADER;
    /* Takes charge of a job, to submit or reject it now or later. A job comes when it arrives, and
     * again whenever a failure or a resource that leaves sends it back. Some resource suits it. */
    GsBrokerJobFunc take;

    /* Optional: is offered a job whose parents have yet to complete, and returns whether it takes
     * it now. If not, the job comes to `take` when they have. */
    bool (*take_blocked)(GsGrid *grid, GsJob *job, GsContext *context);

    /* The rest is optional. The next five must move no job; to act, call gs_rounds_request. */
    GsBrokerJobFunc started; /* again, with no `take` between, if a policy has preempted the job */
    GsBrokerJobFunc stopped; /* it has left its PEs: it is done, interrupted or preempted */
    /* The job has ended, in any way, and is freed afterwards. When a run is over, the jobs in the
     * broker's lists end too. */
    GsBrokerJobFunc ended;
    GsBrokerResourceFunc resource_changed;
    /* One of the resource's reservations has begun, changed or ended. With NULL, a node or a link
     * has come up. Either may open a resource to more jobs. */
    GsBrokerResourceFunc access_changed;

    /* Adds figures and remarks to the finished run. A GsCounter keeps a count to its window. */
    void (*report)(GsMetrics *metrics, GsContext *context);
} GsBrokerType;

/* GS_DEFINE_BROKER(mine, .name = "mine", .summary = "...", .take = take); */
#define GS_DEFINE_BROKER(id, ...)                                                                  \
    GS_TYPE_DEFINITION(GsBrokerType, GS_KIND_BROKER, gs_broker_##id, __VA_ARGS__)

/* Sends a job that is with the broker to a resource that accepts it. Anything else ends the run
 * with an error. */
void gs_job_submit(GsJob *job, GsResource *resource);

/* The same, but the job joins the queue no earlier than that. Any job first waits for its parents,
 * and for its files to arrive. */
void gs_job_submit_at(GsJob *job, GsResource *resource, double time);

/* Where a job is while it is with the broker: on its user's node, unless the broker has carried it
 * elsewhere. Submitting it takes the latency from there. Its files come from its user all the same.
 */
int gs_job_node(const GsGrid *grid, const GsJob *job);
void gs_job_set_node(GsJob *job, int node);

/* Whether a route leads from there to the resource now. With none, a submitted job waits for one.
 */
bool gs_job_can_reach(const GsJob *job, const GsResource *resource);

/* What the job's way to the resource and its output's way home would take if it were submitted now,
 * behind the files of those that have been. For an array, that of one member. */
double gs_job_transfer_time(const GsJob *job, const GsResource *resource);

/* One of the parents that its task's detail counts; NULL if that one has ended. */
GsJob *gs_job_parent(const GsJob *job, int index);

/* That parent's id, whether or not it has ended. */
int64_t gs_job_parent_id(const GsJob *job, int index);

/* Takes a queued or staging job back from its resource. Returns false for a job in any other state.
 */
bool gs_job_withdraw(GsGrid *grid, GsJob *job);

/* Walks back through the jobs that wait for the resource: those on their way, and then its queue
 * from the end. NULL begins and ends the walk. */
GsJob *gs_resource_waiting_before(const GsResource *resource, const GsJob *job);

/* Takes back all of the broker's jobs that wait for the resource: its queue in order, and then
 * those on their way. A job's transfers are cut short three times at most, so that it does arrive.
 * One that goes back to the same resource keeps the files that have arrived. */
GsJobList gs_resource_recall(GsResource *resource);

/* Ends a job that is with the broker, and in no list: as rejected, or as failed if it has run
 * before. The reason must outlive the grid. */
void gs_job_reject(GsGrid *grid, GsJob *job, const char *reason);

/* Whether a machine's failure has interrupted the job just now, and not a reservation. */
bool gs_job_is_struck(const GsGrid *grid, const GsJob *job);

/* Ends a job as failed, wherever it is. It must be in none of the broker's lists. */
void gs_job_abort(GsGrid *grid, GsJob *job, const char *reason);

/* Stops a running job with its progress saved, and hands it to the broker's `take` again. */
void gs_job_checkpoint(GsGrid *grid, GsJob *job);

/* The same, but writing and reading the checkpoint add so many seconds to the job's run time. */
void gs_job_checkpoint_at_cost(GsGrid *grid, GsJob *job, double cost);

/* A run ends when every job has ended. A broker with work of its own holds it open meanwhile. */
void gs_grid_hold(GsGrid *grid);
void gs_grid_release(GsGrid *grid);

/* --- Acting later. --- */

/* A round is a call of `play` in which a broker decides, after all else that happens in that
 * instant. Fill in the first three fields, and keep the struct at one address. */
typedef struct {
    GsEventFunc play;
    void *data;
    double period; /* rounds fall on its multiples, one on each at most; with 0, on any instant */
    uint64_t next; /* the first multiple that has had no round, and has none due */
    bool is_due;   /* until the round begins */
} GsRounds;

/* Has one round played as soon as the period allows, however often it is asked for until then. */
void gs_rounds_request(GsRounds *rounds, GsGrid *grid);

/* --- Jobs that can go nowhere for now. Park them in a list, and release them in
 * `resource_changed` and `access_changed`, which can be one function. --- */

typedef bool (*GsResourceTest)(const GsResource *resource, const GsJob *job);

/* Whether the resource accepts the job, a route leads there, and no reservation bars it now. */
bool gs_resource_is_open_to(const GsResource *resource, const GsJob *job);

/* Whether any resource passes the test for the job. */
bool gs_grid_any_resource(const GsGrid *grid, GsResourceTest test, const GsJob *job);

/* Takes out, in order, the jobs for which the resource passes the test; for NULL, any resource. One
 * that offers no PEs releases none. */
GsJobList gs_job_list_release(GsJobList *parked, const GsGrid *grid, const GsResource *resource,
                              GsResourceTest test);

GS_END_DECLS
