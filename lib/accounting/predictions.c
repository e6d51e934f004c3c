/* What the schedulers' plans promised, beside what happened. */
#include "lib/accounting/accounting.h"

#include <gridspan/text.h>

/* A plan has held if the outcome is within this factor of it. */
#define PLAN_TOLERANCE 1.2
/* Two means are of the same jobs if their counts are within this share of each other. */
#define SAME_JOBS 0.01

/* A job that starts again is set against its first plan. */
static inline bool counts_as_planned(const Accounting *accounting, const GsJob *job) {
    return accounting_measures(accounting, job) && !job_has_run_before(job);
}

static inline void book_promise(Accounting *accounting, const GsJob *job, double predicted) {
    if (job_has_run_before(job))
        return;
    accounting->predicted_finish = MAX(predicted, accounting->predicted_finish);
    if (gs_time_before(job->task.deadline, predicted) && accounting_measures(accounting, job))
        accounting->predicted_delay += job_members(job) * (predicted - job->task.deadline);
}

void predictions_book(Accounting *accounting, const GsJob *job, double predicted) {
    if (isnan(predicted))
        return;
    book_promise(accounting, job, predicted);
    if (counts_as_planned(accounting, job)) {
        accounting->planned++;
        accounting->planned_response += predicted - job->task.arrival;
    }
}

/* Like the real responses, the planned ones stop at the horizon. */
void predictions_cut_off(Accounting *accounting, const GsJob *job, double stop) {
    const double now = accounting_now(accounting);
    if (job->mark != JOB_STARTED && !isnan(job->predicted))
        book_promise(accounting, job, job->predicted);
    if (!counts_as_planned(accounting, job) ||
        accounting_user(accounting, job->task.user)->view.is_local)
        return;
    if (!isnan(stop)) {
        const double output =
            plan_return_time(accounting->platform->plan, &job->task, job->resource);
        accounting->planned_response -=
            MAX(stop + (output < UNREACHABLE_DELAY ? output : 0) - now, 0);
    } else if (job->mark != JOB_STARTED) {
        accounting->planned += job_members(job);
        accounting->planned_response +=
            job_members(job) * (fmin(job->predicted, now) - job->task.arrival);
    }
}

/* Returns whether they are far enough apart for a note. With one resource the plan chose no place,
 * so nothing was lost by its being too gloomy. */
static bool note_departure(const Accounting *accounting, GsMetrics *metrics, const char *measure,
                           double planned, double real) {
    const bool had_choice = platform_resource_count(accounting->platform) > 1;
    if (!(real > PLAN_TOLERANCE * planned || (had_choice && planned > PLAN_TOLERANCE * real)))
        return false;
    g_autofree char *promise = gs_round_number(planned), *outcome = gs_round_number(real);
    gs_metrics_note(metrics,
                    "The scheduler planned a %s of %s s, but it came to %s s. A plan goes by "
                    "estimates, and does not foresee shared links, failures, or a policy that "
                    "reorders or shares PEs.",
                    measure, promise, outcome);
    return true;
}

/* In a stream the arrivals settle the makespan, so only the responses show a plan that failed. */
static void compare_with_outcome(const Accounting *accounting, GsMetrics *metrics,
                                 double planned_makespan) {
    Responses brokered = {accounting->measured, accounting->response};
    bool has_local_users = false;
    for (int user = 0; user < accounting_user_count(accounting); user++) {
        if (!accounting_user(accounting, user)->view.is_local)
            continue;
        const Responses local = accounts_responses(accounting, user);
        brokered = (Responses){brokered.jobs - local.jobs, brokered.total - local.total};
        has_local_users = true;
    }
    if (accounting->planned == 0 || accounting->predicted_finish == 0)
        return;
    if (!has_local_users && accounting->ended[GS_JOB_UNFINISHED] == 0 &&
        note_departure(accounting, metrics, "makespan", planned_makespan,
                       accounting_makespan(accounting)))
        return;
    const double planned = (double)accounting->planned, jobs = (double)brokered.jobs;
    if (fabs(jobs - planned) <= SAME_JOBS * planned)
        note_departure(accounting, metrics, "mean response", accounting->planned_response / planned,
                       brokered.total / jobs);
}

void predictions_report(const Accounting *accounting, GsMetrics *metrics) {
    const double makespan = MAX(accounting->predicted_finish - accounting->first_submission, 0);
    gs_metrics_set(metrics, "mean_batch",
                   accounting->batches
                       ? (double)accounting->batched_tasks / (double)accounting->batches
                       : NAN);
    gs_metrics_set(metrics, "predicted_makespan", makespan);
    gs_metrics_set(metrics, "predicted_deadline_delay", accounting->predicted_delay);
    compare_with_outcome(accounting, metrics, makespan);
}
