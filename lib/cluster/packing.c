#include "lib/cluster/hold.h"
#include "lib/cluster/resource.h"

static void forget_empty(Packing *packing) {
    if (packing->empty)
        inventory_clear(packing->empty);
    g_clear_pointer(&packing->empty, g_free);
}

static void free_packing(void *data) {
    Packing *packing = data;
    promises_forget(packing);
    holds_clear(packing);
    g_clear_pointer(&packing->scorebook, g_hash_table_unref);
    g_hash_table_unref(packing->loans);
    g_hash_table_unref(packing->promises);
    booking_clear(&packing->chosen);
    inventory_clear(&packing->inventory);
    forget_empty(packing);
    g_free(packing);
}

static void free_promise(void *booking) {
    booking_clear(booking);
    g_free(booking);
}

/* The order in which machines are tried. */
static int *rank_machines(const GsResource *resource) {
    const Machines *machines = &resource->machines;
    Instance *placement = &resource->equipment->placement;
    int *order = g_memdup2(machines->by_rank, machines->count * sizeof *order);
    if (!placement->type || !((const GsPlacementType *)placement->type)->shuffles)
        return order;
    for (int rank = 0, first = 0; rank < machines->count; rank++) {
        const int machine = order[rank];
        first = machines->all[order[first]].group == machines->all[machine].group ? first : rank;
        const int other = first + gs_random_below(&placement->context.random, rank - first + 1);
        order[rank] = order[other];
        order[other] = machine;
    }
    return order;
}

void packing_ensure(GsResource *resource) {
    if (resource->packing)
        return;
    Packing *packing = platform_keep(resource->platform, g_new0(Packing, 1), free_packing);
    packing->promises = g_hash_table_new_full(NULL, NULL, NULL, free_promise);
    packing->loans = g_hash_table_new(NULL, NULL);
    const GsPlacementType *placement = (const GsPlacementType *)resource->equipment->placement.type;
    packing->scorebook = placement && placement->ignores_memory ? scorebook_new() : NULL;
    g_autofree int *order = rank_machines(resource);
    inventory_init(&packing->inventory, &resource->equipment->layout, order);
    for (const GsJob *job = resource->running.first; job; job = job->next) {
        Booking *booking = &job->allocation->booking;
        booking_empty(booking);
        if (job->allocation->work > 0) /* one that takes no time has left its PEs already */
            allocation_book_pes(job->allocation, &resource->machines, booking);
        booking->pes = job->task.pes;
        inventory_change(&packing->inventory, booking, -1);
    }
    resource->packing = packing;
    packing_note_machines(resource);
    resource_alert_policy(resource);
}

static void tell_placement(GsResource *resource, const GsJob *job) {
    Instance *placement = &resource->equipment->placement;
    const GsPlacementType *type = (const GsPlacementType *)placement->type;
    Request request;
    if (!type || !type->queued || !equipment_request(resource->equipment, &job->task, &request))
        return;
    const int pes = MIN(request_largest_piece(&request), resource->equipment->layout.largest.pes);
    const GsPiece piece = {pes, request.gpus, request.gpu_share, request_memory(&request, pes),
                           request.gpu_models};
    Scorebook *scorebook = resource->packing->scorebook;
    if (type->queued(resource, &piece, job_members(job), &placement->context) && scorebook)
        g_hash_table_remove_all(scorebook);
}

void packing_receive(GsResource *resource, const GsJob *job) {
    const Equipment *equipment = resource->equipment;
    if (!resource->packing &&
        (equipment->placement.type || equipment_matters(equipment, &job->task)))
        packing_ensure(resource);
    if (!resource->packing)
        return;
    resource->packing->chosen_for = NULL; /* the job may have the address of one that has gone */
    tell_placement(resource, job);
}

void packing_dismiss(GsResource *resource, const GsJob *job) {
    Packing *packing = resource->packing;
    Booking *promise = packing->lookahead ? g_hash_table_lookup(packing->promises, job) : NULL;
    packing->chosen_for = NULL;
    if (!promise)
        return;
    lookahead_remove(packing->lookahead, promise, gs_resource_now(resource));
    g_hash_table_remove(packing->promises, job);
}

void packing_note_write_off(const GsResource *resource) {
    if (resource->packing)
        forget_empty(resource->packing);
}

void packing_note_machines(GsResource *resource) {
    Packing *packing = resource->packing;
    if (!packing)
        return;
    packing->chosen_for = NULL;
    for (int machine = 0; machine < resource->machines.count; machine++)
        inventory_set_open(&packing->inventory, machine,
                           machine_state(&resource->machines.all[machine]) == MACHINE_UP);
    if (packing->pace != resource->pace)
        promises_forget(packing);
    packing->pace = resource->pace;
    if (packing->holds.head)
        promises_look_ahead(resource);
}

/* --- Finding machines. --- */

typedef struct {
    bool heeds_promises;
    double until;        /* after which it heeds no hold either */
    const int *machines; /* NULL to let the placement choose */
    int count;
} Terms;

/* Sleeping machines are woken only if the others have no room. */
static bool choose_awake_first(const GsResource *resource, Chooser chooser,
                               const Request *request) {
    chooser.avoids = resource->governor ? resource->governor->is_asleep : NULL;
    if (chooser.avoids && choose_machines(&chooser, request, &resource->packing->chosen))
        return true;
    chooser.avoids = NULL;
    return choose_machines(&chooser, request, &resource->packing->chosen);
}

static bool choose(const GsResource *resource, const GsJob *job, const Request *request,
                   Terms terms) {
    Packing *packing = resource->packing;
    Instance *placement = &resource->equipment->placement;
    Chooser chooser = {.inventory = &packing->inventory,
                       .placement = (const GsPlacementType *)placement->type,
                       .context = &placement->context,
                       .scorebook = packing->scorebook};
    if (terms.heeds_promises || packing->holds.head) {
        chooser.lookahead = packing->lookahead;
        chooser.interval = promise_interval(resource, job, gs_resource_now(resource));
        chooser.interval.end = MIN(chooser.interval.end, terms.until);
    }
    const bool found = terms.machines ? choose_among(&chooser, request, terms.machines, terms.count,
                                                     &packing->chosen)
                                      : choose_awake_first(resource, chooser, request);
    return found && (!terms.heeds_promises ||
                     promises_earliest_by_pes(resource, chooser.interval, packing->chosen.pes) ==
                         chooser.interval.start);
}

static int find(const GsResource *resource, const GsJob *job, Terms terms) {
    Packing *packing = resource->packing;
    const double now = gs_resource_now(resource);
    packing->chosen_for = NULL;
    Request request;
    if (!equipment_request(resource->equipment, &job->task, &request))
        return NO_ROOM;
    terms.heeds_promises &= g_hash_table_size(packing->promises) > 0;
    Booking *own = terms.heeds_promises ? g_hash_table_lookup(packing->promises, job) : NULL;
    if (own)
        lookahead_remove(packing->lookahead, own, now);
    const bool found = choose(resource, job, &request, terms);
    if (own)
        lookahead_add(packing->lookahead, own, now);
    if (!found)
        return NO_ROOM;
    packing->chosen_for = job;
    packing->chosen_at = now;
    packing->chosen_in = NULL;
    return packing->chosen.pes;
}

int packing_find(const GsResource *resource, const GsJob *job) {
    const Packing *packing = resource->packing;
    return packing->chosen_for == job && packing->chosen_at == gs_resource_now(resource)
               ? packing->chosen.pes
               : find(resource, job, (Terms){.heeds_promises = true, .until = INFINITY});
}

int packing_find_first(const GsResource *resource, const GsJob *job, double until) {
    const bool looks_ahead = resource->packing->holds.head;
    if (looks_ahead)
        promises_suppose_gone(resource, 1);
    const int pes = find(resource, job, (Terms){.until = until});
    if (looks_ahead)
        promises_suppose_gone(resource, -1);
    resource->packing->chosen_at = NAN; /* so that packing_find does not take it for its own */
    return pes;
}

int packing_find_among(const GsResource *resource, const GsJob *job, const int *machines,
                       int count) {
    return find(resource, job, (Terms){true, INFINITY, machines, count});
}

bool packing_find_when_empty(const GsResource *resource, const GsJob *job, bool asks_placement,
                             Booking *booking) {
    Packing *packing = resource->packing;
    if (!packing->empty) {
        packing->empty = g_new(Inventory, 1);
        inventory_init(packing->empty, &resource->equipment->layout, packing->inventory.by_rank);
        for (int machine = 0; machine < resource->machines.count; machine++)
            inventory_set_open(packing->empty, machine,
                               !resource->machines.all[machine].is_written_off);
    }
    Instance *placement = &resource->equipment->placement;
    const Chooser chooser = {.inventory = packing->empty,
                             .placement =
                                 asks_placement ? (const GsPlacementType *)placement->type : NULL,
                             .context = &placement->context};
    Request request;
    return equipment_request(resource->equipment, &job->task, &request) &&
           choose_machines(&chooser, &request, booking);
}

void packing_suppose_gone(const GsResource *resource, const GsJob *job, int sign) {
    Packing *packing = resource->packing;
    Booking *booking = &job->allocation->booking;
    inventory_change(&packing->inventory, booking, sign);
    if (packing->holds.head) /* without which no such search looks ahead */
        lookahead_change(packing->lookahead, booking, gs_resource_now(resource), sign);
}

static void add_victims(const GsResource *resource, GsJob *const *victims, int count, int sign) {
    for (int i = 0; i < count; i++)
        packing_suppose_gone(resource, victims[i], sign);
}

bool gs_resource_fits_without(const GsResource *resource, const GsJob *job, GsJob *const *victims,
                              int count) {
    int64_t pes = gs_resource_free_pes(resource);
    for (int i = 0; i < count; i++)
        pes += resource_held_pes(resource, victims[i]);
    Packing *packing = resource->packing;
    Request request;
    if (!packing || pes < job->task.pes ||
        !equipment_request(resource->equipment, &job->task, &request))
        return !packing && pes >= job->task.pes;
    packing->chosen_for = NULL;
    const Chooser chooser = {&packing->inventory, packing->holds.head ? packing->lookahead : NULL,
                             .interval =
                                 promise_interval(resource, job, gs_resource_now(resource))};
    add_victims(resource, victims, count, 1);
    const bool fits = choose_machines(&chooser, &request, &packing->chosen);
    add_victims(resource, victims, count, -1);
    return fits;
}

/* --- Taking them. --- */

G_GNUC_NO_INLINE void packing_pass_on(GsResource *resource, const GsJob *array,
                                      const GsJob *member) {
    const bool is_chosen = resource->packing->chosen_for == array;
    packing_dismiss(resource, array);
    resource->packing->chosen_for = is_chosen ? member : NULL;
}

G_GNUC_NO_INLINE void packing_take(GsResource *resource, Allocation *allocation) {
    Packing *packing = resource->packing;
    const GsJob *job = allocation->job;
    if (packing->chosen_for != job && packing_find(resource, job) == NO_ROOM)
        packing_find_first(resource, job, gs_resource_now(resource));
    INVARIANT(packing->chosen_for == job);
    packing_dismiss(resource, job);
    const Booking spare = allocation->booking;
    allocation->booking = packing->chosen;
    packing->chosen = spare;
    inventory_change(&packing->inventory, &allocation->booking, -1);
    place_as_booked(&resource->machines, allocation);
    const int unused = allocation->booking.pes - job->task.pes;
    resource->machines.allocated_pes += unused;
    resource->threads += unused;
    if (packing->lookahead)
        promises_add_running(resource, allocation);
    if (packing->chosen_in)
        hold_lend(packing->chosen_in, job);
}

G_GNUC_NO_INLINE void packing_give_back(GsResource *resource, Allocation *allocation) {
    Packing *packing = resource->packing;
    Booking *booking = &allocation->booking;
    packing->chosen_for = NULL;
    if (booking->count > 0)
        allocation_vacate(allocation, &resource->machines);
    inventory_change(&packing->inventory, booking, 1);
    const int unused = booking->pes - allocation->job->task.pes;
    resource->machines.allocated_pes -= unused;
    resource->threads -= unused;
    if (packing->lookahead)
        lookahead_remove(packing->lookahead, booking, gs_resource_now(resource));
    if (packing->holds.head)
        holds_take_back(packing, allocation->job);
}

G_GNUC_NO_INLINE void packing_give_back_at_once(GsResource *resource, Allocation *allocation) {
    packing_give_back(resource, allocation);
    booking_empty(&allocation->booking);
    allocation->booking.pes = allocation->job->task.pes;
    if (resource->packing->lookahead)
        promises_add_running(resource, allocation);
}

/* --- Questions. --- */

bool gs_resource_is_packed(const GsResource *resource) {
    return resource->packing;
}

static GsRoom bare_room(int pes) {
    return (GsRoom){.pes = pes, .memory = INFINITY};
}

GsRoom gs_resource_whole_room(const GsResource *resource, int machine) {
    g_return_val_if_fail(machine >= 0 && machine < resource->machines.count, bare_room(0));
    return resource->equipment ? layout_type(&resource->equipment->layout, machine)->whole
                               : bare_room(resource->machines.all[machine].span.pes);
}

GsRoom gs_resource_free_room(const GsResource *resource, int machine) {
    g_return_val_if_fail(machine >= 0 && machine < resource->machines.count, bare_room(0));
    const PeSpan span = resource->machines.all[machine].span;
    GsRoom room = resource->packing ? resource->packing->inventory.stocks[machine].free
                                    : gs_resource_whole_room(resource, machine);
    room.pes = pe_pool_count(&resource->machines.pool, span.first_rank, span.pes, G_MAXINT);
    return room;
}

void gs_resource_list_holdings(const GsResource *resource, const GsJob *job, GArray *holdings) {
    if (gs_resource_is_time_shared(resource))
        return;
    Booking plain = {0};
    if (!resource->packing)
        allocation_book_pes(job->allocation, &resource->machines, &plain);
    const Booking *booking = resource->packing ? &job->allocation->booking : &plain;
    g_array_append_vals(holdings, booking->holdings, booking->count);
    booking_clear(&plain);
}
