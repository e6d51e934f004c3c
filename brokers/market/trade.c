/* Selling flows lot by lot, and selling again the lots that wait beside idle PEs. */
#include "market.h"

#define POLL_PERIOD 15.0

enum {
    MAX_PASSED_OVER = 32, /* flows that no cluster can take now, in one round */
};

void trade_list(Market *market, GsJob *job, const Quote *quotes) {
    const double arrival = gs_job_task(job)->arrival;
    const double time = auction_least_time(&market->exchange, quotes);
    const double rank = auction_rank(&market->exchange, arrival, time);
    const QueueKey key = {gs_job_priority(job), rank, arrival, market->serial++};
    job_queue_add(&market->for_sale, (QueuedJob){key, job, gs_job_task(job)->pes, time});
}

void trade_set_controls(Market *market, Controls controls) {
    const bool is_same_order =
        controls.value[SHORT_FIRST] == market->exchange.controls.value[SHORT_FIRST];
    market->exchange.controls = controls;
    if (is_same_order)
        return;
    JobQueue former = market->for_sale;
    market->for_sale = (JobQueue){.depth = former.depth};
    for (int place = 0; job_queue_at(&former, place); place++) {
        QueuedJob entry = *job_queue_at(&former, place);
        entry.key.rank = auction_rank(&market->exchange, entry.key.arrival, entry.time);
        job_queue_add(&market->for_sale, entry);
    }
    job_queue_clear(&former);
}

/* The MIPS of the clusters that suit a job, and of those that are open to it now. */
typedef struct {
    double suitable, open;
} Supply;

/* Leaves the quotes in the market. A cluster that is not open to the job makes no bid. */
static Supply invite_open_clusters(Market *market, const GsJob *job) {
    Quote *quotes = agents_quote_all(market, job);
    if (market->sites.is_all_open)
        return (Supply){1, 1};
    Supply supply = {0};
    for (int number = 0; number < market->exchange.count; number++) {
        const Site *site = &market->sites.all[number];
        Bidder *bidder = &market->exchange.bidders[number];
        bidder->spare_pes = site->spare_pes + site->blocked_pes;
        bidder->reserved_pes = site_closed_pes(site, job);
        if (isinf(quotes[number].time))
            continue;
        supply.suitable += site->total_mips;
        if (gs_resource_is_open_to(site->resource, job))
            supply.open += site->offered_pes * site->mean_mips;
        else
            quotes[number].time = INFINITY;
    }
    return supply;
}

/* Nor does one that has too many files on their way to it. */
static Supply invite_bids(Market *market, const GsJob *job) {
    const Supply supply = invite_open_clusters(market, job);
    if (!job_has_files(job))
        return supply;
    for (int number = 0; number < market->exchange.count; number++) {
        Quote *quote = &market->quotes[number];
        if (site_is_congested(&market->sites.all[number], quote->time, quote->transfer))
            quote->time = INFINITY;
    }
    return supply;
}

static Tender make_tender(Market *market, const GsJob *job) {
    return (Tender){market->quotes, gs_job_task(job)->pes, gs_job_members(job),
                    agents_find_home(market, job), agents_forecast_waits(market, job)};
}

/* A lot that might have to wait until a reservation begins goes elsewhere, if it can. */
static Award hold_auction(Market *market, const GsJob *job) {
    Exchange *exchange = &market->exchange;
    const Tender tender = make_tender(market, job);
    if (market->sites.is_all_open)
        return auction_hold(exchange, &tender);
    for (int number = 0; number < exchange->count; number++) {
        const Site *site = &market->sites.all[number];
        const Quote quote = tender.quotes[number];
        Bidder *bidder = &exchange->bidders[number];
        bidder->is_pressed = site->has_reservations && quote.time < INFINITY &&
                             gs_resource_bars(site->resource, job,
                                              auction_predict_last_wait(bidder, quote, &tender));
    }
    const Award award = auction_hold(exchange, &tender);
    for (int number = 0; number < exchange->count; number++)
        exchange->bidders[number].is_pressed = false;
    return award.winner != NO_WINNER ? award : auction_hold(exchange, &tender);
}

static bool has_room_for(const Sites *sites, const GsJob *job) {
    for (int number = 0; number < sites->count; number++)
        if (site_unreserved_pes(&sites->all[number], job) > 0)
            return true;
    return false;
}

static void exclude_full_clusters(Market *market, const GsJob *job) {
    for (int number = 0; number < market->exchange.count; number++)
        if (site_unreserved_pes(&market->sites.all[number], job) <= 0)
            market->quotes[number].time = INFINITY;
}

typedef enum {
    OFF_SALE, /* sold, or parked since no cluster is open to it */
    NO_ROOM,
    NO_BID,
} Outcome;

/* Tells what became of the last of the job's members. */
static Outcome sell(Market *market, GsJob *job) {
    Sites *sites = &market->sites;
    const Supply supply = invite_bids(market, job);
    if (supply.open == 0) {
        gs_job_list_append(&market->parked, job);
        return OFF_SALE;
    }
    while (sites->queues_at_once || has_room_for(sites, job)) {
        if (!sites_may_queue(sites, supply.open, supply.suitable))
            exclude_full_clusters(market, job);
        const Award award = hold_auction(market, job);
        if (award.winner == NO_WINNER)
            return NO_BID;
        gs_count(&market->auctions, market->grid, 1);
        market->unsold -= award.members;
        gs_count(&market->agents[award.winner].revenue, market->grid, award.payment);
        if (sites_send(sites, &sites->all[award.winner], job, award.members))
            return OFF_SALE;
        if (job_has_files(job) || sites->has_needs)
            invite_bids(market, job);
    }
    return NO_ROOM;
}

/* One user's links may be full for hours, so those flows stand aside for other users'. */
static void stall(Market *market, QueuedJob entry) {
    const int user = gs_job_task(entry.job)->user;
    if (job_queue_is_empty(&market->stalled[user]))
        g_array_append_val(market->stalled_users, user);
    job_queue_add(&market->stalled[user], entry);
}

static void sell_stalled_flows(Market *market) {
    for (guint i = 0; i < market->stalled_users->len && auction_is_open(&market->exchange);) {
        JobQueue *flows = &market->stalled[g_array_index(market->stalled_users, int, i)];
        for (const QueuedJob *entry; (entry = job_queue_at(flows, 0)); job_queue_remove(flows, 0))
            if (sell(market, entry->job) != OFF_SALE)
                break;
        if (job_queue_is_empty(flows))
            g_array_remove_index(market->stalled_users, i);
        else
            i++;
    }
}

static void sell_flows(Market *market) {
    sell_stalled_flows(market);
    const QueuedJob *entry = NULL;
    for (int passed_over = 0; passed_over < MAX_PASSED_OVER && auction_is_open(&market->exchange) &&
                              (entry = job_queue_at(&market->for_sale, passed_over));) {
        const Outcome outcome = sell(market, entry->job);
        const bool stalls = outcome == NO_BID && job_has_files(entry->job);
        if (stalls)
            stall(market, *entry);
        if (stalls || outcome == OFF_SALE)
            job_queue_remove(&market->for_sale, passed_over);
        else if (sites_most_spare_pes(&market->sites) > 0)
            passed_over++;
        else
            return;
    }
}

static Move resell(void *data, Site *holder, const GsJob *lot) {
    Market *market = data;
    invite_bids(market, lot);
    const Tender tender = make_tender(market, lot);
    const Award award = auction_resell(&market->exchange, &tender, holder->number);
    if (award.winner == NO_WINNER)
        return (Move){0};
    gs_count(&market->agents[holder->number].revenue, market->grid, -award.payment);
    gs_count(&market->agents[award.winner].revenue, market->grid, award.payment);
    return (Move){&market->sites.all[award.winner], award.members};
}

static void poll(GsSim *sim G_GNUC_UNUSED, void *market) {
    trade_request(market);
}

static void trade(GsSim *sim, void *data) {
    Market *market = data;
    agents_survey(market);
    sell_flows(market);
    market->is_sold_out = !market->sites.has_local_users && !auction_is_open(&market->exchange);
    const int moves = market->is_sold_out ? 0 : sites_relieve(&market->sites, resell, market);
    if (moves > 0) {
        gs_count(&market->handovers, market->grid, moves);
        sell_flows(market);
    }
    journal_record_waiting(market->journal);
    if (market->sites.must_poll &&
        (market->stalled_users->len > 0 || !job_queue_is_empty(&market->for_sale)))
        gs_timer_set(&market->poll, sim, gs_sim_now(sim) + POLL_PERIOD);
}

void trade_start(Market *market) {
    market->for_sale = (JobQueue){.depth = MAX_PASSED_OVER};
    market->stalled = g_new0(JobQueue, gs_grid_user_count(market->grid));
    market->stalled_users = g_array_new(FALSE, FALSE, sizeof(int));
    market->trading = (GsRounds){.play = trade, .data = market};
    market->poll = (GsTimer){.ring = poll, .data = market};
}

void trade_stop(Market *market) {
    job_queue_clear(&market->for_sale);
    for (int user = 0; user < gs_grid_user_count(market->grid); user++)
        job_queue_clear(&market->stalled[user]);
    g_free(market->stalled);
    g_array_unref(market->stalled_users);
}
