/* The JSON API. routes.c lists every path with the role that it needs.
 *
 * A handler runs inside one transaction, which is rolled back if it fails. It gives its reply, or
 * NULL with an error. One that has written another kind of reply gives JSON's null. */
#pragma once

#include "tools/testbed/server/server.h"

/* Each of the three roles may do all that those before it may. */
#define ROLE_NAMES "user|owner|administrator"

typedef enum {
    ROLE_ANYONE,
    ROLE_USER,
    ROLE_OWNER,
    ROLE_ADMINISTRATOR,
    ROLE_WORKER, /* no account has it */
} Role;

typedef struct {
    Server *server;
    Store *store;
    Exchange *exchange;
    json_t *body;
    Id id; /* in the path */
    double arrived;

    json_t *session; /* NULL for a stranger or a worker */
    Id account;
    Role role;
    json_t *resource; /* of a worker */

    GError *failure; /* of the database, while the handler had stepped out */
} Request;

typedef json_t *Handler(Request *request, GError **error);

/* --- routes.c --- */

/* The data is the server. */
void route_request(Exchange *exchange, void *data);

/* Commits and leaves the transaction for slow work; and starts another. */
void request_step_out(Request *request);
void request_step_in(Request *request);

/* Whether the request may see what belongs to the account. */
bool request_may_see(const Request *request, Id account);

/* Reads the query string as read_fields does a form. */
json_t *request_query(const Request *request, const GsParam *table, GError **error);

/* Logs an event under the account's name. */
void request_log(const Request *request, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* --- sessions.c --- */

Handler get_session, log_in, accept_invitation, log_out, change_password;

/* Fills in the session, account and role, if the request's cookie has them. */
void find_session(Request *request);

/* --- accounts.c --- */

Handler list_accounts, add_account, change_account, invite_account;
extern const GsParam account_fields[];

/* Whether the account's workers may work. If not, the error has this status. */
bool check_may_own(const Request *request, Id account, int status, GError **error);

/* Makes the administrator if there is no account, and a link that logs the named account in once.
 * Without a name, `link` stays NULL if an administrator has a password. Call it outside a
 * transaction. */
bool make_first_login(Server *server, const char *name, char **link, GError **error);

/* --- resources.c --- */

Handler list_resources, add_resource, change_resource, renew_token, remove_resource,
    list_applications;
extern const GsParam resource_fields[];

/* Gives its id, its worker's token, and the command that starts that worker. */
json_t *register_resource(Server *server, Id owner, json_t *given, GError **error);

/* --- submissions.c, replay.c and upload.c --- */

Handler submit_jobs, submit_job_list, submit_matrix;
extern const GsParam replay_fields[];

/* Checks and stores all of the jobs, or none. An error names the job's "line", if it has one. */
json_t *submit(Request *request, const char *name, const json_t *jobs, GError **error);

/* Lets the library's readers open a request's body as a file. */
typedef struct {
    int descriptor;
    char *path;
    const char *name; /* that the user knows it by */
} Upload;

/* Refuses a body that is not UTF-8, with the line. */
bool upload_check_text(const Request *request, GError **error);

bool upload_open(Upload *upload, const Request *request, GError **error);
void upload_close(Upload *upload);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Upload, upload_close)

/* Puts the upload's name in place of its path in the error. Returns NULL. */
void *upload_blame(const Upload *upload, GError **error);

/* --- jobs.c, history.c and export.c --- */

Handler list_jobs, get_job, get_output, cancel_job, list_submissions, cancel_submission;
Handler get_statistics, get_history, export_scenario, export_job_list, export_matrix;

/* The latest jobs that the request may see, narrowed by its query. */
typedef struct {
    Id first, last, account;
    const char *state;
    int most;
    bool is_submission;
} Selection;

bool selection_read(Selection *selection, const Request *request, int most, GError **error);

/* Runs a query in which the table `chosen` holds the selection. */
json_t *selection_query(const Selection *selection, const Request *request, const char *sql);

/* Whether it is one submission of single-PE jobs that all have ETC rows and no deadlines. */
bool selection_is_matrix(const Selection *selection, const Request *request);

/* --- workers.c and searches.c --- */

Handler worker_ping, worker_hello, worker_poll, worker_report, worker_leave;
Handler list_searches, launch_search, list_discoveries, worker_end_search, worker_unreached;
extern const GsParam search_fields[];

/* Adds what the request's worker needs for ants: its neighbours, the rules, and ants to launch. */
void add_colony(Request *request, json_t *orders);

/* --- administration.c and types.c --- */

Handler get_settings, change_settings, get_log, get_types;

/* --- simulations.c and drafts.c --- */

Handler run_simulation, list_reports, get_report, get_draft, keep_draft, read_scenario;

/* Refuses a request whose body is larger than a scenario may be. */
bool check_scenario_size(const Request *request, GError **error);
