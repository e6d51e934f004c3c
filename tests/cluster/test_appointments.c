/* Random clusters under a broker that reserves for a third of the jobs, and queues the rest. */
#include "tests/cluster/ledger.h"
#include "tests/cluster/random_cluster.h"

#include <gridspan/broker.h>
#include <gridspan/reservation.h>

static bool estimates_hold;
static int punctual, refusals;

typedef struct {
    GsReservation *reservation; /* NULL once it is over */
    double start;
} Appointment;

static void forget(GsReservation *reservation G_GNUC_UNUSED, GsReservationState state, void *data) {
    if (state != GS_RESERVATION_ACTIVE)
        ((Appointment *)data)->reservation = NULL;
    CHECK(state != GS_RESERVATION_BROKEN || !estimates_hold);
}

/* A spec is granted at its own start exactly if that is its first slot. */
static GsReservation *reserve_first_slot(GsResource *resource, GsReservationSpec spec) {
    const double slot = gs_resource_find_slot(resource, &spec);
    if (gs_time_before(spec.start, slot)) {
        CHECK(!gs_resource_reserve(resource, &spec, NULL));
        refusals++;
    }
    if (slot == INFINITY)
        return NULL;
    spec.start = slot;
    GsReservation *reservation = gs_resource_reserve(resource, &spec, NULL);
    CHECK(reservation || !estimates_hold);
    return reservation;
}

/* If that is granted, it must not be at the cost of any other reservation. */
static void stretch_reservations(GsResource *resource, GsRandom *random) {
    for (GsReservation *one = NULL; (one = gs_resource_next_reservation(resource, one));) {
        const GsReservationSpec *spec = gs_reservation_describe(one);
        if (gs_random_below(random, 4) == 0)
            gs_reservation_change(one, spec->start, spec->duration + 5, spec->pes);
    }
}

static void take(GsGrid *grid, GsJob *job, GsContext *context) {
    GsResource *resource = gs_grid_resource(grid, 0);
    if (gs_random_below(&context->random, 3) > 0 || job_members(job) > 1 ||
        !gs_resource_accepts(resource, job)) {
        if (gs_resource_accepts(resource, job))
            gs_job_submit(job, resource);
        else
            gs_job_reject(grid, job, "its machines are down");
        return;
    }
    stretch_reservations(resource, &context->random);
    Appointment *appointment = gs_grid_keep(grid, g_new(Appointment, 1), g_free);
    const GsReservationSpec spec = {gs_grid_now(grid) + 10 * gs_random_below(&context->random, 4),
                                    MAX(gs_resource_estimate(resource, job), 1),
                                    job->task.pes,
                                    .notify = forget,
                                    .data = appointment,
                                    .job = job};
    if (!(appointment->reservation = reserve_first_slot(resource, spec))) {
        gs_job_submit(job, resource);
        return;
    }
    appointment->start = gs_reservation_describe(appointment->reservation)->start;
    gs_job_set_data(job, appointment);
    CHECK(gs_reservation_submit(appointment->reservation, job));
}

static void check_appointment(GsGrid *grid G_GNUC_UNUSED, GsJob *job, GsContext *context) {
    Appointment *appointment = gs_job_data(job);
    if (estimates_hold)
        CHECK(gs_job_interruptions(job) == 0);
    if (appointment && estimates_hold) {
        CHECK(job->state == GS_JOB_COMPLETED && !gs_time_before(appointment->start, job->start) &&
              !gs_time_before(job->start, appointment->start));
        punctual++;
    }
    if (appointment && gs_random_below(&context->random, 2))
        g_clear_pointer(&appointment->reservation, gs_reservation_cancel);
}

static void a_reserved_job_starts_at_its_time(void) {
    static const GsBrokerType reserver = {.abi = GS_ABI_VERSION,
                                          .kind = GS_KIND_BROKER,
                                          .name = "reserver",
                                          .summary = "",
                                          .take = take,
                                          .ended = check_appointment};
    g_autoptr(GsRegistry) registry = gs_registry_new();
    gs_registry_add(registry, &reserver.type, NULL);
    for (int seed = 0; seed < 90; seed++) {
        GsRandom random = gs_random(gs_seed(seed, 0), "cluster");
        estimates_hold = seed % 3 > 0;
        g_autoptr(GString) xml = g_string_new(NULL);
        g_string_printf(xml, "<scenario><resource policy='%s'",
                        PICK(&random, "space-shared", "easy", "conservative", "no-wait",
                             "conservative:replan=true", "easy:preempt=suspend:order=sjf"));
        if (seed % 2)
            g_string_append_printf(xml, " placement='%s'", pick_placement(&random));
        g_string_append_printf(
            xml, ">%s%s", PICK(&random, "", "<reservation start='70' duration='20' pes='7'/>"),
            estimates_hold ? "" : "<load share='0.5' from='0.01' until='0.03'/>");
        add_machines(xml, &random, !estimates_hold);
        g_string_append(xml, "</resource>");
        add_jobs(xml, !estimates_hold ? ROUGH_JOBS
                      : seed % 3 == 1 ? SMOOTH_JOBS
                                      : "interarrival='exponential(6)' length='uniform(1, 40)' "
                                        "estimate-factor='uniform(1, 3)' priority='uniform(0, 2)'");
        run_watched(g_string_append(xml, "<broker type='reserver'/></scenario>")->str, registry,
                    seed, seed % 6 == 0);
    }
    CU_ASSERT(punctual > 800 && refusals > 400);
}

TEST_MAIN(TEST(a_reserved_job_starts_at_its_time))
