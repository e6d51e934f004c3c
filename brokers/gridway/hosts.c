#include "brokers/gridway/hosts.h"
#include "brokers/common/sites/site_map.h"

/* As in GridWay, a user's expected pace on a host blends the last job's with the mean so far. */
#define LAST_JOB_WEIGHT 0.25
/* Each failure in a row takes a ban this share of the way to the longest. */
#define BAN_GROWTH 0.1
/* Rank and history are each at most 1, so one step of priority outweighs them. */
#define PRIORITY_WEIGHT 2

const GsParam host_params[] = {
    {"name", GS_PARAM_TEXT, .help = "A resource, or a family of copies", .required = true},
    {"priority", GS_PARAM_NUMBER, NULL, "The higher is filled first; other hosts have 0",
     .range = {GS_UNIT_COUNT, -99, 99}, .required = true},
    {0},
};

bool hosts_start(Hosts *hosts, GsGrid *grid, const GsParams *broker, GError **error) {
    const int count = gs_grid_resource_count(grid);
    *hosts = (Hosts){.grid = grid,
                     .priorities = g_new0(double, count),
                     .histories = g_new0(GArray *, gs_grid_user_count(grid)),
                     .best_paces = g_new0(double, gs_grid_user_count(grid)),
                     .longest_ban = gs_params_number(broker, "longest-ban")};
    sites_start(&hosts->sites, grid, broker);
    for (const GsParams *host = gs_params_first(broker, "host"); host;
         host = gs_params_next(host, "host")) {
        const char *name = gs_params_text(host, "name");
        if (!sites_check_name(&hosts->sites, host, name, error))
            return false;
        for (int number = 0; number < count; number++)
            if (site_is_named(&hosts->sites.all[number], name))
                hosts->priorities[number] = PRIORITY_WEIGHT * gs_params_number(host, "priority");
    }
    for (int number = 0; number < count; number++)
        hosts->top_mips = fmax(hosts->top_mips, hosts->sites.all[number].mean_mips);
    return true;
}

void hosts_stop(Hosts *hosts) {
    for (int user = 0; user < gs_grid_user_count(hosts->grid); user++)
        g_clear_pointer(&hosts->histories[user], g_array_unref);
    g_free(hosts->histories);
    g_free(hosts->best_paces);
    g_free(hosts->priorities);
    sites_stop(&hosts->sites);
}

static double find_best_pace(Hosts *hosts, int user) {
    if (!isnan(hosts->best_paces[user]))
        return hosts->best_paces[user];
    const GArray *histories = hosts->histories[user];
    double best = INFINITY;
    for (guint i = 0; i < histories->len; i++) {
        const History *history = &g_array_index(histories, History, i);
        if (history->pace_count > 0)
            best = MIN(best, history->pace);
    }
    return hosts->best_paces[user] = best;
}

static bool is_banned(const History *history, double now) {
    return gs_time_before(now, history->failed_at + history->ban);
}

static bool is_open(const Hosts *hosts, const Site *site, const GsJob *job) {
    return hosts->sites.is_all_open ? gs_resource_accepts(site->resource, job)
                                    : gs_resource_is_open_to(site->resource, job);
}

Prospect host_assess(const Sites *sites, Site *site, const GsJob *job, int more_pes) {
    const double time = gs_resource_estimate(site->resource, job);
    const double shortfall = fmax((double)(more_pes - site_room_for(sites, site, job)), 0);
    const bool has_files = job_has_files(job);
    const bool forecasts = shortfall > 0 && (more_pes == 0 || sites_need_forecast(sites, more_pes));
    const double wait = forecasts ? site_forecast_wait(site, job) : NAN;
    return (Prospect){site, isnan(wait) ? shortfall / site->offered_pes * time : wait, time,
                      has_files ? site_transfer_time(site, job) : 0};
}

static bool is_congested(Prospect prospect) {
    return site_is_congested(prospect.site, prospect.time, prospect.transfer);
}

/* The share of a job's stay at a host that it spends running, and not on its files; or NAN if they
 * should not set out now. */
static double find_efficiency(const Sites *sites, Site *site, const GsJob *job) {
    const Prospect prospect = host_assess(sites, site, job, 0);
    if (is_congested(prospect))
        return NAN;
    return prospect.transfer > 0 ? prospect.time / (prospect.time + prospect.transfer) : 1;
}

Site *hosts_choose(Hosts *hosts, const GsJob *job, const Site *excluded) {
    static const History untried = {0};
    const GsTask *task = gs_job_task(job);
    const GArray *histories = hosts->histories[task->user];
    const History *next = histories ? (const History *)histories->data : &untried;
    const History *const end = next + (histories ? histories->len : 0);
    const double now = gs_grid_now(hosts->grid), best_pace = find_best_pace(hosts, task->user);
    const bool has_files = job_has_files(job);
    double best_merit = -INFINITY;
    Site *best = NULL;
    for (Site *site = hosts->sites.all; site < hosts->sites.all + hosts->sites.count; site++) {
        if (site->spare_pes < task->pes || site == excluded)
            continue;
        while (next < end && next->site < site->number)
            next++;
        const History *history = next < end && next->site == site->number ? next : &untried;
        /* An untried host counts as the best, so that it gets tried. */
        const double speed =
            site->mean_mips / hosts->top_mips + (history->pace > 0 ? best_pace / history->pace : 1);
        const double priority = hosts->priorities[site->number];
        if (priority + speed <= best_merit || is_banned(history, now) ||
            site_room_for(&hosts->sites, site, job) < task->pes || !is_open(hosts, site, job))
            continue;
        const double merit =
            priority + speed * (has_files ? find_efficiency(&hosts->sites, site, job) : 1);
        if (merit > best_merit) {
            best_merit = merit;
            best = site;
        }
    }
    return best;
}

static bool bans(const Hosts *hosts, const Site *site, int user) {
    const double now = gs_grid_now(hosts->grid);
    const History *history =
        now < hosts->last_ban_end
            ? site_map_find(hosts->histories[user], sizeof(History), site->number)
            : NULL;
    return history && is_banned(history, now);
}

static void keep_sooner(Prospect *best, Prospect prospect) {
    if (!best->site || prospect_finish(prospect) < prospect_finish(*best))
        *best = prospect;
}

Queues hosts_compare_queues(const Hosts *hosts, const GsJob *job, bool unfilled_only) {
    const GsTask *task = gs_job_task(job);
    Queues queues = {0};
    double open_mips = 0, suitable_mips = 0;
    for (Site *site = hosts->sites.all; site < hosts->sites.all + hosts->sites.count; site++) {
        if ((unfilled_only && site->spare_pes <= 0) || !gs_resource_suits(site->resource, job))
            continue;
        suitable_mips += site->total_mips;
        if (!is_open(hosts, site, job) || bans(hosts, site, task->user))
            continue;
        open_mips += site->offered_pes * site->mean_mips;
        const Prospect prospect = host_assess(&hosts->sites, site, job, task->pes);
        if (is_congested(prospect) ||
            (site->has_reservations && gs_resource_bars(site->resource, job, prospect.wait)))
            continue;
        keep_sooner(&queues.any, prospect);
        if (site_unreserved_pes(site, job) > 0)
            keep_sooner(&queues.unfilled, prospect);
    }
    queues.may_queue = sites_may_queue(&hosts->sites, open_mips, suitable_mips);
    return queues;
}

static History *find_history(Hosts *hosts, const Site *site, const GsJob *job) {
    return site_map_ensure(&hosts->histories[gs_job_task(job)->user], sizeof(History),
                           site->number);
}

/* An ETC row takes the place of a length, so its least time stands for one. */
static double declared_length(const Hosts *hosts, const GsTask *task) {
    if (!task->detail->times)
        return task->length;
    double least = INFINITY;
    for (int site = 0; site < hosts->sites.count; site++)
        least = MIN(least, task->detail->times[site]);
    return least * hosts->top_mips;
}

void hosts_note_completion(Hosts *hosts, const Site *site, const GsJob *job) {
    History *history = find_history(hosts, site, job);
    const GsTask *task = gs_job_task(job);
    const double start = gs_job_start_time(job);
    const double length = declared_length(hosts, task) * (1 - task->detail->done);
    if (start > history->failed_at)
        history->ban = 0;
    if (!(length > 0))
        return;
    const double pace = (gs_grid_now(hosts->grid) - start) / length;
    history->pace_sum += pace;
    history->pace_count++;
    history->pace =
        (1 - LAST_JOB_WEIGHT) * history->pace_sum / history->pace_count + LAST_JOB_WEIGHT * pace;
    hosts->best_paces[task->user] = NAN;
}

void hosts_note_failure(Hosts *hosts, const Site *site, const GsJob *job) {
    /* A job also stops for its own overrun, at its estimate or at a reservation. */
    if (!gs_job_is_struck(hosts->grid, job))
        return;
    History *history = find_history(hosts, site, job);
    const double now = gs_grid_now(hosts->grid);
    /* The jobs that one fault strikes count as one failure. */
    if (hosts->longest_ban == 0 || (history->ban > 0 && !gs_time_before(history->failed_at, now)))
        return;
    history->failed_at = now;
    history->ban += BAN_GROWTH * (hosts->longest_ban - history->ban);
    hosts->last_ban_end = fmax(hosts->last_ban_end, now + history->ban);
    gs_count(&hosts->bans, hosts->grid, 1);
}
