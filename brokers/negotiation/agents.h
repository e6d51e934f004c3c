/* What the agents and their parts ask of each other, file by file. A file calls only those below
 * it, except that an interface agent and its main agents talk both ways. All else that goes up is a
 * message or a timer. */
#pragma once

#include "negotiation.h"

/* --- settings.c --- */

extern const GsParam negotiation_params[];
extern const GsElement negotiation_elements[];

/* Also creates the site managers and the interface agents. */
bool settings_apply(Negotiation *broker, const GsParams *values, GError **error);

/* --- outcome.c --- */

/* Hears that the task's job has ended in any way. */
void task_note_end(Task *task);

/* Its first and last steps: the job's end goes on record, and the application has one task less. */
void task_settle(Task *task);
void application_drop_task(Application *application);

/* --- misfits.c --- */

/* Of a job that has ended without being a task. */
void misfits_add(InterfaceAgent *interface, GsJob *job);

/* Call it when no more jobs arrive in this instant. */
void misfits_drop(InterfaceAgent *interface);
void misfits_clear(InterfaceAgent *interface);

/* --- migration.c --- */

/* A BacklogMove: the watcher gives a waiting task back to its main agent. */
bool migration_begin(Waiter *waiter, GsResource *better, void *data);

/* --- negotiator.c --- */

void negotiator_hear_bundle(Negotiator *negotiator);
void negotiator_hear_orders(Negotiator *negotiator);
void negotiator_hear_abort(Negotiator *negotiator);

/* --- site_manager.c --- */

void site_manager_init(Site *site, Negotiation *broker, GsResource *resource, int hosts);
void site_manager_clear(Site *site);

/* Brings the GIS and the instances into line with the machines that are up. */
void site_manager_review(Site *site);

/* An offer binds nobody. */
void site_manager_offer(const Site *site, const Task *task, Offer *offer);

/* Lets the services grow for the tasks that wait. */
void site_manager_note_free_pes(const Site *site);

/* Gives the negotiator an agent host, unless none is free. */
bool site_manager_host(Site *site, Negotiator *negotiator);

/* --- allotments.c --- */

/* Takes note of the reservations that the resource keeps for users. */
void allotments_find(Site *site);

/* --- interface_agent.c --- */

void interface_agent_init(InterfaceAgent *interface, Negotiation *broker, int user);
void interface_agent_clear(InterfaceAgent *interface);

/* Makes a job a task of its parents' application, or of a new one. Returns false if a parent's
 * application has begun, or it has none. */
bool interface_agent_submit(InterfaceAgent *interface, GsJob *job);

/* Hears that an application's first round is over, which makes room for another's. */
void interface_agent_note_progress(Application *application);

/* Hears that one of its members has ended, which makes room for another. */
void interface_agent_note_member_end(Application *array);

/* Returns false if the user will concede no more. */
bool interface_agent_lower_qos(Application *application);

Account *interface_agent_account(InterfaceAgent *interface, Site *site);

/* --- main_agent.c --- */

/* Begins a round of negotiation for the tasks that have no reservation. */
void main_agent_negotiate(Application *application);

/* Hears that the application's last task has ended. */
void main_agent_retire(Application *application);

/* Gives the waiting applications another chance. */
void main_agent_wake_all(Negotiation *broker);

void main_agent_hear_report(Negotiator *negotiator);
void main_agent_hear_result(Negotiator *negotiator);
void main_agent_hear_alarm(Negotiator *negotiator);
void main_agent_hear_failure(Negotiator *negotiator);

/* --- schedule.c --- */

typedef enum {
    SCHEDULE_FOUND,
    SCHEDULE_LATE,
    SCHEDULE_TOO_DEAR,
    SCHEDULE_NO_OFFER,
} ScheduleResult;

/* Chooses an offer and a slot for each task of the bundle. */
ScheduleResult schedule_bundle(Application *application);

bool schedule_is_in_time(const Application *application);

/* Sets how late each scheduled task may end. Strict terms keep its children's slots usable. */
void schedule_set_terms(Application *application, bool is_strict);

/* --- service_agent.c --- */

ServiceAgent *service_agent_new(Site *site, Service *service);
void service_agent_free(ServiceAgent *agent);

Offer service_agent_offer(ServiceAgent *agent, const Task *task, double estimate);

/* The start of the slot that it would offer, with the instances that it could create. */
double service_agent_expected_start(ServiceAgent *agent, const Task *task, double run_time);

/* Queues an ordered task. Its watcher hears the answer. */
void service_agent_request(ServiceAgent *agent, Task *task);

/* --- control.c --- */

void control_init(ServiceAgent *agent);

/* Sets the mean number of instances that the matched control keeps. */
void control_match(ServiceAgent *agent, double mean);

/* Creates the instances that the control fixes, and those that a request this wide needs. */
void control_provide(ServiceAgent *agent, int pes);

/* How many instances it could create at once, for a task that runs so long. */
int control_headroom(const ServiceAgent *agent, double run_time);

/* Creates instances so that so many are free for that long, as soon as new ones could be. */
void control_grow(ServiceAgent *agent, int64_t pes, double from, double duration);

/* The same for the ready tasks at the head of the agenda, if they would start later. */
void control_grow_for_agenda(ServiceAgent *agent);

/* --- factory.c --- */

/* Creates as many as the site and the limit allow. They are ready after the delay. */
void factory_create(ServiceAgent *agent, int wanted, double delay, bool is_urgent);

/* Destroys as many as have no slot booked. */
void factory_destroy_idle(ServiceAgent *agent, int wanted);

/* Destroys instances that are not busy, whatever is booked on them. */
void factory_lose(ServiceAgent *agent, int instances);

/* Evicts their tasks, and destroys them all. */
void factory_close(ServiceAgent *agent);

/* The PEs for each of the services that have been asked for. */
int factory_share(const Site *site);

/* --- displacement.c --- */

/* Leaves the running tasks unbooked, and returns the dispatched ones that have yet to start. */
void displace_dispatched(ServiceAgent *agent);

/* Takes away the slots whose instances extensions need until then, and tells their watchers. */
void displace_for_extensions(ServiceAgent *agent, double until);

/* The same for every overbooked slot, after a loss of instances. */
void displace_overbooked(ServiceAgent *agent);

/* --- watcher.c --- */

/* Gives up what the tasks of the new bundle hold at the negotiator's site. */
void watcher_revoke_bundle(Negotiator *negotiator);

/* The service agent has booked a queued task, or refuses it. */
void watcher_hear_answer(Task *task, bool is_booked);

/* Books the earliest slot for a task that has lost its own, or is ready before that begins. One
 * that would be too late is a violation. */
void watcher_renew(Task *task);

/* The task's parents have completed. */
void watcher_note_ready(Task *task);

/* The task goes back to the main agent. `how` goes into the agreement. */
void watcher_give_back(Task *task, const char *how);

/* The site cannot keep the agreement, so the task goes back to the main agent. */
void watcher_report_violation(Task *task);

/* Lets go of a task whose job has ended. */
void watcher_note_end(Task *task);

/* Books a slot, and dispatches the task if that can begin at once. */
void watcher_book(Task *task, Slot slot);

/* Sends the job to the instances in its slot, which has begun. */
void watcher_dispatch(Task *task);

/* Agrees on a place in the resource's queue for an ordered task. */
void watcher_admit(Task *task);

/* --- unreserved.c --- */

/* A place in the resource's queue. */
void unreserved_offer(ServiceAgent *agent, const Task *task, double estimate, Offer *offer);

bool task_is_exclusive(const Task *task);
void unreserved_submit(Task *task);

/* Both hear of any task, and again if a policy preempts it. */
void unreserved_note_start(Task *task);
void unreserved_note_stop(Task *task);

/* The task leaves the resource's queue or its PEs, if it is there. */
void unreserved_release(Task *task);

/* --- booking.c --- */

/* The tasks of an agenda in order of start; NULL after the last. */
static inline Task *booking_first(const ServiceAgent *agent) {
    return agent->booked > 0 ? g_sequence_get(g_sequence_get_begin_iter(agent->agenda)) : NULL;
}

static inline Task *booking_next(const Task *task) {
    GSequenceIter *place = g_sequence_iter_next(task->in_agenda);
    return g_sequence_iter_is_end(place) ? NULL : g_sequence_get(place);
}

/* Frees whatever slot the task holds, and leaves it unbooked. `how` goes into the agreement. */
void booking_release(Task *task, const char *how);

/* Lengthens the slot of a dispatched task, at the cost of those that follow. */
void booking_extend(Task *task, double end);

/* Returns whether the task is ready and its slot begins now. It must then be dispatched. */
bool booking_make(Task *task, Slot slot);

/* The same for a ready task that moves to an earlier start in its calendar. */
bool booking_advance(Task *task, double start);

/* The task leaves the agenda, and its instances are busy. */
void booking_begin(Task *task);

/* The order of an agenda. */
int booking_compare(const void *a, const void *b, void *data);

/* --- calendar.c --- */

/* The site must have the service. */
ServiceAgent *calendar_owner(const Site *site, int service);

/* An early start, from then on, that the calendar has for a slot; or infinity. The slot ends by
 * `due` if any does. */
double calendar_search(ServiceAgent *agent, double from, double duration, int pes, double due);

/* The slot of a service, or one in an allotment of the task's user that is no later. */
Slot calendar_try_allotments(Slot slot, const Task *task, double from, double duration, double due);

/* An early start for the slot that a task has ordered, in any calendar of the site that is open to
 * it. */
Slot calendar_earliest(const Task *task, double from, double due);

/* When its last slot ends. */
double calendar_drained(const ServiceAgent *agent);

/* The earliest start in its calendar that a booked task could move to, were it ready now. */
double calendar_earliest_move(const Task *task);

/* The instances that are free for the application over so many steps of each calendar. Later ones
 * all count as free. */
GsProfile *calendar_excerpt(const ServiceAgent *agent, const Application *application, int steps);

/* --- monitor.c --- */

void monitor_meter(ServiceAgent *agent);

void monitor_add_busy(ServiceAgent *agent, int instances);

void monitor_add_unreserved(Negotiation *broker, int instances);

void monitor_note_request(ServiceAgent *agent, int level, double run_time);

/* Makes sure that a review is to come. */
void monitor_wake(ServiceAgent *agent);

/* --- fair_queue.c --- */

void fair_queue_push(ServiceAgent *agent, Task *task);
void fair_queue_remove(ServiceAgent *agent, Task *task);

/* The request whose turn it is; NULL for none. Serving it uses up the turn. */
Task *fair_queue_peek(ServiceAgent *agent);
void fair_queue_serve(ServiceAgent *agent, Task *task);

/* --- messages.c --- */

/* Whether routes lead there and back now. */
bool messages_is_connected(const InterfaceAgent *interface, const Site *site);

/* Returns false if there is no route. */
bool messages_try(Negotiator *negotiator, MessageType type);

/* With no route, it is held until messages_send_held finds one. */
void messages_send(Negotiator *negotiator, MessageType type);
void messages_send_held(Negotiation *broker);

/* --- application.c --- */

/* With one task. */
Application *application_new(InterfaceAgent *interface, GsJob *job);

/* Returns the one that now has the tasks of both. */
Application *application_merge(Application *first, Application *second);

/* Drops a hold, and frees it with the last. */
void application_release(Application *application);
void application_free(Application *application);

/* Takes the tasks' budget, or gives it back for a negative cost. */
void application_spend(Application *application, double cost);

/* NULL if it has ended. */
const Task *task_parent(const Task *task, int index);

/* The task's deadline, with the time to it stretched so much. */
double task_deadline(const Task *task, double stretch);

/* Ends the job of an aborted application. */
void task_abort(Task *task);

/* It joins the application's. */
Negotiator *negotiator_new(Application *application, Site *site);

void negotiator_drop_offers(Negotiator *negotiator);

void negotiator_leave_if_idle(Negotiator *negotiator);

/* It is cut off from its main agent, and awaits no orders. */
void negotiator_give_up(Negotiator *negotiator);

/* --- agreements.c and report.c --- */

void agreements_note_slot(const Task *task, const char *how);
void agreements_note_outcome(const Application *application);
void agreements_attach(Negotiation *broker, GsMetrics *metrics);

void negotiation_report(Negotiation *broker, GsMetrics *metrics);
