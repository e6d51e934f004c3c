#include "bookings.h"

typedef struct {
    GsJob *job; /* NULL once it has left the queue, or needs a new promise */
    const GsPlace *place;
    double start;
    int members; /* that are set aside */
} Booked;

struct Bookings {
    guint depth;
    GPtrArray *booked;
    bool has_gained;
    bool lacked_power; /* a job did when it was due, which must not put it before earlier ones */
};

Bookings *bookings_new(guint depth) {
    Bookings *bookings = g_new(Bookings, 1);
    *bookings = (Bookings){depth, g_ptr_array_new(), false, false};
    return bookings;
}

void bookings_free(Bookings *bookings) {
    g_ptr_array_set_free_func(bookings->booked, g_free);
    g_ptr_array_unref(bookings->booked);
    g_free(bookings);
}

void bookings_remove_job(Bookings *bookings, GsJob *job) {
    Booked *booked = gs_job_policy_data(job);
    if (booked) {
        booked->job = NULL;
        bookings->has_gained = true;
    }
}

void bookings_note_early_end(Bookings *bookings) {
    bookings->has_gained = true;
}

static int compare_by_queue(const void *a, const void *b) {
    return gs_place_precedes((*(Booked *const *)a)->place, (*(Booked *const *)b)->place) ? -1 : 1;
}

static int compare_by_start(const void *a, const void *b) {
    const double first = (*(Booked *const *)a)->start, second = (*(Booked *const *)b)->start;
    const int order = gs_time_before(second, first) - gs_time_before(first, second);
    return order != 0 ? order : compare_by_queue(a, b);
}

/* Drops the jobs that have gone, and returns the first start of the others. */
static double tidy(GPtrArray *all) {
    double first = INFINITY;
    guint kept = 0;
    for (guint i = 0; i < all->len; i++) {
        Booked *booked = all->pdata[i];
        if (booked->job) {
            first = MIN(first, booked->start);
            all->pdata[kept++] = booked;
        } else {
            g_free(booked);
        }
    }
    g_ptr_array_set_size(all, (int)kept);
    return first;
}

static void promise_again(GPtrArray *all, GsResource *resource, GCompareFunc compare) {
    g_ptr_array_sort(all, compare);
    for (guint i = 0; i < all->len; i++) {
        Booked *booked = all->pdata[i];
        booked->start = gs_resource_promise(resource, booked->job);
    }
}

void bookings_add_job(Bookings *bookings, GsResource *resource, GsJob *job) {
    Booked *booked = g_new(Booked, 1);
    gs_resource_set_aside(resource, job, gs_job_members(job));
    *booked = (Booked){job, gs_resource_place(resource, job), gs_resource_promise(resource, job),
                       gs_job_members(job)};
    gs_job_set_policy_data(job, booked);
    g_ptr_array_add(bookings->booked, booked);
}

/* Returns whether any started. */
static bool start_due_jobs(Bookings *bookings, GsResource *resource) {
    const GPtrArray *all = bookings->booked;
    const double now = gs_resource_now(resource);
    g_autoptr(GPtrArray) due = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (!gs_time_before(now, ((const Booked *)all->pdata[i])->start))
            g_ptr_array_add(due, all->pdata[i]);
    g_ptr_array_sort(due, compare_by_queue);
    bool started = false;
    for (guint i = 0; i < due->len; i++) {
        Booked *booked = due->pdata[i];
        bookings->lacked_power = gs_resource_lacks_power(resource, booked->job);
        if (bookings->lacked_power)
            break;
        if (!gs_resource_fits(resource, booked->job))
            continue;
        GsJob *job = g_steal_pointer(&booked->job);
        gs_job_set_policy_data(job, NULL);
        gs_resource_set_aside(resource, job, -booked->members);
        gs_resource_start(resource, job);
        started = true;
    }
    return started;
}

double bookings_decide(Bookings *bookings, GsResource *resource, bool resource_changed) {
    GPtrArray *all = bookings->booked;
    if (gs_time_before(tidy(all), gs_resource_now(resource)) || resource_changed) {
        gs_resource_retract_promises(resource);
        promise_again(all, resource, bookings->lacked_power ? compare_by_queue : compare_by_start);
    } else if (bookings->has_gained) {
        promise_again(all, resource, compare_by_queue);
    }
    bookings->has_gained = false;
    for (;;) {
        for (GsJob *job;
             all->len < bookings->depth && (job = gs_resource_first_in_order(resource));)
            bookings_add_job(bookings, resource, job);
        const bool started = start_due_jobs(bookings, resource);
        const double first = tidy(all);
        if (!started)
            return first;
    }
}
