/* What each user and each owner gets out of the grid. */
#include "lib/accounting/accounting.h"

#include <gridspan/figure.h>
#include <gridspan/text.h>

typedef struct Accounts Accounts;

enum {
    MOST_NAMED_PARTIES = 32,
};

typedef struct {
    int64_t jobs, jobs_away; /* that completed */
    int64_t measured;        /* those, and the ones that were cut off */
    int64_t served;          /* all that were not lost, those of a warm-up too */
    double response, slowdown, cost;
} UserAccount;

/* Outside users are those whose home is elsewhere, or who have none. */
typedef struct {
    double time, outside_time; /* PE-seconds */
    double earned;             /* from outside users */
    double spent;              /* by its own users, elsewhere */
} OwnerAccount;

struct Accounts {
    GArray *users, *owners; /* each grows as far as the last that has been asked for */
};

static UserAccount *user_account(const Accounts *accounts, guint user) {
    if (user >= accounts->users->len)
        g_array_set_size(accounts->users, user + 1);
    return &g_array_index(accounts->users, UserAccount, user);
}

static OwnerAccount *owner_account(const Accounts *accounts, guint resource) {
    if (resource >= accounts->owners->len)
        g_array_set_size(accounts->owners, resource + 1);
    return &g_array_index(accounts->owners, OwnerAccount, resource);
}

static void free_accounts(void *data) {
    Accounts *accounts = data;
    g_array_unref(accounts->users);
    g_array_unref(accounts->owners);
    g_free(accounts);
}

static bool open_accounts(Accounting *accounting) {
    accounting->has_no_homes = true;
    for (int user = 0; user < accounting_user_count(accounting); user++)
        accounting->has_no_homes &= !accounting_user(accounting, user)->view.home;
    if (accounting->has_no_homes)
        return false;
    const Accounts accounts = {g_array_new(FALSE, TRUE, sizeof(UserAccount)),
                               g_array_new(FALSE, TRUE, sizeof(OwnerAccount))};
    accounting->accounts =
        platform_keep(accounting->platform, g_memdup2(&accounts, sizeof accounts), free_accounts);
    return true;
}

G_GNUC_NO_INLINE void accounts_note_end(Accounting *accounting, const GsJob *job, bool is_served) {
    if (accounting->accounts || open_accounts(accounting))
        user_account(accounting->accounts, job->task.user)->served +=
            is_served ? job_members(job) : 0;
}

G_GNUC_NO_INLINE void accounts_book(Accounting *accounting, const GsJob *job, double alone,
                                    double slowdown) {
    const Accounts *accounts = accounting->accounts;
    UserAccount *user = user_account(accounts, job->task.user);
    user->measured += job_members(job);
    user->response += job_members(job) * (accounting_now(accounting) - job->task.arrival);
    user->slowdown += job_members(job) * slowdown;
    if (job->state != GS_JOB_COMPLETED)
        return;
    const GsResource *resource = platform_resource(accounting->platform, job->resource);
    const GsResource *home = accounting_user(accounting, job->task.user)->view.home;
    const double time = job->task.pes * alone, cost = resource->price * time;
    user->jobs++;
    user->cost += cost;
    OwnerAccount *owner = owner_account(accounts, resource->number);
    owner->time += time;
    if (resource == home)
        return;
    user->jobs_away++;
    owner->outside_time += time;
    owner->earned += cost;
    if (home)
        owner_account(accounts, home->number)->spent += cost;
}

static double share(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static double mean_response(const Accounts *accounts, int user) {
    return share(user_account(accounts, user)->response,
                 (double)user_account(accounts, user)->measured);
}

Responses accounts_responses(const Accounting *accounting, int user) {
    if (!accounting->accounts)
        return (Responses){0, 0};
    const UserAccount *account = user_account(accounting->accounts, user);
    return (Responses){account->measured, account->response};
}

static void add_cell(GString *row, double number) {
    g_autofree char *text = gs_round_number(number);
    g_string_append_printf(row, "\t%s", text);
}

static void add_row(GsFigure *table, const char *name, const double *numbers, size_t count) {
    g_autoptr(GString) row = g_string_new(name);
    g_strdelimit(row->str, "\t", ' ');
    for (size_t i = 0; i < count; i++)
        add_cell(row, numbers[i]);
    gs_figure_add_row(table, "%s", row->str);
}

static bool has_prices(const Accounting *accounting) {
    for (int number = 0; number < platform_resource_count(accounting->platform); number++)
        if (platform_resource(accounting->platform, number)->price > 0)
            return true;
    return false;
}

static void list_users(const Accounting *accounting, GsMetrics *metrics) {
    const Accounts *accounts = accounting->accounts;
    static const char omission[] = "Users with no completed or cut-off job are left out.";
    const bool has_many = accounting_user_count(accounting) > MOST_NAMED_PARTIES;
    GsFigure *table = gs_metrics_add_figure(
        metrics, &(GsFigureSpec){GS_FIGURE_TABLE, "users", "What each user got",
                                 .caption = has_many ? omission : NULL});
    const bool is_priced = has_prices(accounting);
    gs_figure_add_row(table,
                      "User\tJobs completed\tAway from home (%%)\tMean response (s)\t"
                      "Mean bounded slowdown%s",
                      is_priced ? "\tCost of those jobs" : "");
    for (int number = 0; number < accounting_user_count(accounting); number++) {
        const UserAccount user = *user_account(accounts, number);
        if (has_many && user.measured == 0)
            continue;
        const double jobs = (double)user.jobs;
        const double numbers[] = {jobs, 100 * share((double)user.jobs_away, jobs),
                                  mean_response(accounts, number),
                                  share(user.slowdown, (double)user.measured), user.cost};
        add_row(table, accounting_user(accounting, number)->view.name, numbers,
                G_N_ELEMENTS(numbers) - !is_priced);
    }
}

static void list_owners(const Accounting *accounting, GsMetrics *metrics) {
    static const char balance[] =
        "Guests pay list prices for their completed jobs, whereas 'cost' also counts jobs that ran "
        "at home and work that was lost. The balance is what guests paid, less what the "
        "resource's own users paid elsewhere.";
    const bool is_priced = has_prices(accounting);
    GsFigure *table = gs_metrics_add_figure(
        metrics, &(GsFigureSpec){GS_FIGURE_TABLE, "owners", "What each owner got",
                                 .caption = is_priced ? balance : NULL});
    gs_figure_add_row(table, "Resource\tUtilisation (%%)\tWork for guests (%%)%s",
                      is_priced ? "\tEarned from guests\tBalance" : "");
    for (int number = 0; number < platform_resource_count(accounting->platform); number++) {
        const GsResource *resource = platform_resource(accounting->platform, number);
        const OwnerAccount owner = *owner_account(accounting->accounts, number);
        const double numbers[] = {100 * gs_resource_utilisation(resource),
                                  100 * share(owner.outside_time, owner.time), owner.earned,
                                  owner.earned - owner.spent};
        add_row(table, gs_resource_describe(resource)->name, numbers,
                G_N_ELEMENTS(numbers) - (is_priced ? 0 : 2));
    }
}

static void set_for_party(GsMetrics *metrics, const char *measure, const char *party,
                          double value) {
    g_autofree char *name = g_strconcat(measure, ":", party, NULL);
    gs_metrics_set(metrics, name, value);
}

/* From these, the summary tells who gains by joining. */
static void report_parties(const Accounting *accounting, GsMetrics *metrics) {
    if (MAX(accounting_user_count(accounting), platform_resource_count(accounting->platform)) >
        MOST_NAMED_PARTIES)
        return;
    for (int user = 0; user < accounting_user_count(accounting); user++) {
        const char *name = accounting_user(accounting, user)->view.name;
        set_for_party(metrics, "response", name, mean_response(accounting->accounts, user));
        set_for_party(metrics, "served", name,
                      (double)user_account(accounting->accounts, user)->served);
    }
    for (int number = 0; number < platform_resource_count(accounting->platform); number++) {
        const GsResource *resource = platform_resource(accounting->platform, number);
        set_for_party(metrics, "utilisation", gs_resource_describe(resource)->name,
                      gs_resource_utilisation(resource));
    }
}

void accounts_report(const Accounting *accounting, GsMetrics *metrics) {
    const Accounts *accounts = accounting->accounts;
    if (!accounts)
        return;
    double best = NAN, worst = NAN, least = NAN, most = NAN;
    int64_t completed = 0, away = 0;
    for (int user = 0; user < accounting_user_count(accounting); user++) {
        best = fmin(best, mean_response(accounts, user));
        worst = fmax(worst, mean_response(accounts, user));
        completed += user_account(accounts, user)->jobs;
        away += user_account(accounts, user)->jobs_away;
    }
    for (int number = 0; number < platform_resource_count(accounting->platform); number++) {
        least =
            fmin(least, gs_resource_utilisation(platform_resource(accounting->platform, number)));
        most = fmax(most, gs_resource_utilisation(platform_resource(accounting->platform, number)));
    }
    gs_metrics_set(metrics, "worst_user_response", worst);
    gs_metrics_set(metrics, "best_user_response", best);
    gs_metrics_set(metrics, "min_owner_utilisation", least);
    gs_metrics_set(metrics, "max_owner_utilisation", most);
    gs_metrics_set(metrics, "away_share", share((double)away, (double)completed));
    report_parties(accounting, metrics);
    if (!accounting->wants_figures)
        return;
    list_users(accounting, metrics);
    list_owners(accounting, metrics);
}
