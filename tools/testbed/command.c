#include "tools/testbed/command.h"

#include "tools/testbed/api/api.h"
#include "tools/testbed/common/process.h"
#include "tools/testbed/simulation.h"
#include "tools/testbed/worker/worker.h"

#include <curl/curl.h>
#include <gridspan/text.h>
#include <signal.h>
#include <sodium.h>

#define OPTION(name, type, place, argument, help)                                                  \
    { name, 0, 0, G_OPTION_ARG_##type, place, help, argument }

#define LISTEN_OPTIONS(options, help)                                                              \
    OPTION("listen", FILENAME, &(options).listen.address, "IP:PORT", help),                        \
        OPTION("certificate", FILENAME, &(options).listen.certificate, "FILE",                     \
               "For TLS; off loopback a server needs one, and a worker makes its own"),            \
        OPTION("key", FILENAME, &(options).listen.key, "FILE", "The certificate's private key"),   \
        OPTION("url", FILENAME, &(options).listen.url, "URL",                                      \
               "By which others reach it, if not the address above")

#define SCHEDULER_OPTIONS(options)                                                                 \
    OPTION("scheduler", FILENAME, &(options).server.scheduler, "ITEM",                             \
           "A name, or a .c or .so file, with any :parameter=value"),                              \
        OPTION("plugin", FILENAME_ARRAY, &(options).plugins, "FILE",                               \
               "A .c or .so scheduler that administrators may choose")

enum {
    EXIT_BAD_INPUT = 2,
    DEMO_WORKERS = 4,
    MOST_DEMO_WORKERS = 64,
};

static const char overview[] =
    "Usage: gridspan-testbed COMMAND [OPTION...]\n\n"
    "Runs real jobs on real machines, placed by Gridspan's schedulers.\n\nCommands:\n"
    "  demo      Starts a server and sample workers on this machine, and keeps nothing\n"
    "  serve     Starts the server, with its pages\n"
    "  worker    Runs the jobs of one registered resource\n\n"
    "'gridspan-testbed COMMAND --help' shows a command's options.\n";

static bool parse(char **words, const GOptionEntry *entries, GError **error) {
    g_autofree char *name = g_strconcat("gridspan-testbed ", words[0], NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    g_auto(GStrv) rest = g_strdupv(words);
    return g_option_context_parse_strv(context, &rest, error) &&
           (!rest[1] || gs_input_error(error, "'%s' is not an option; see --help", rest[1]));
}

static void free_values(const GOptionEntry *entries) {
    for (const GOptionEntry *entry = entries; entry->long_name; entry++) {
        if (entry->arg == G_OPTION_ARG_FILENAME)
            g_free(*(char **)entry->arg_data);
        else if (entry->arg == G_OPTION_ARG_FILENAME_ARRAY)
            g_strfreev(*(char ***)entry->arg_data);
    }
}

static void set_default(char **option, const char *value) {
    if (!*option)
        *option = g_strdup(value);
}

/* Threads inherit the mask, so the signals wait for await_stop. */
static sigset_t hold_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

/* A second Ctrl-C ends the program at once. */
static void await_stop(void) {
    sigset_t signals = hold_signals();
    sigwait(&signals, &(int){0});
    sigdelset(&signals, SIGTERM);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

static bool attend(Server *server, const ServeOptions *options, const char *folder,
                   GError **error) {
    g_autofree char *link = NULL;
    if (!make_first_login(server, options->invited, &link, error))
        return false;
    g_autoptr(Demo) demo = folder ? demo_start(server, folder, options->workers, error) : NULL;
    if (folder && !demo)
        return false;
    if (link)
        printf("One-time login: %s\n", link);
    printf("Address: %s\n", server->url);
    fflush(stdout);
    await_stop();
    return true;
}

/* With a folder, it is a demo. */
static bool host(const ServeOptions *options, const PluginToolchain *toolchain, const char *folder,
                 GError **error) {
    g_autoptr(GsRegistry) registry = gs_registry_new();
    g_autoptr(PluginLoader) loader = plugin_loader_new(registry, toolchain);
    for (char **path = options->plugins; path && *path; path++)
        if (!plugin_loader_load(loader, *path, error))
            return false;
    if (options->server.scheduler && !plugin_loader_scan(loader, options->server.scheduler, error))
        return false;
    hold_signals();
    Server *server = server_start(&options->server, registry, error);
    const bool done = server && attend(server, options, folder, error);
    g_clear_pointer(&server, server_stop);
    return done;
}

static bool serve(char **words, const PluginToolchain *toolchain, GError **error) {
    ServeOptions options = {0};
    const GOptionEntry entries[] = {
        OPTION("db", FILENAME, &options.server.database, "FILE", "Made if it is not there"),
        LISTEN_OPTIONS(options.server, "By default 127.0.0.1:8642"),
        SCHEDULER_OPTIONS(options),
        OPTION("log-folder", FILENAME, &options.server.log_folder, "DIR",
               "By default the database's"),
        OPTION("invite", FILENAME, &options.invited, "NAME", "Prints a one-time login for it"),
        {0},
    };
    bool done = parse(words, entries, error) &&
                (options.server.database || gs_input_error(error, "serve needs --db FILE"));
    set_default(&options.server.listen.address, "127.0.0.1:8642");
    done = done && host(&options, toolchain, NULL, error);
    free_values(entries);
    return done;
}

static bool demonstrate(char **words, const PluginToolchain *toolchain, GError **error) {
    ServeOptions options = {.workers = DEMO_WORKERS};
    const GOptionEntry entries[] = {
        OPTION("workers", INT, &options.workers, "N", "By default 4"),
        OPTION("listen", FILENAME, &options.server.listen.address, "IP:PORT",
               "On loopback; by default any free port"),
        SCHEDULER_OPTIONS(options),
        {0},
    };
    const bool valid = parse(words, entries, error) &&
                       ((options.workers >= 1 && options.workers <= MOST_DEMO_WORKERS) ||
                        gs_input_error(error, "--workers must be from 1 to %d", MOST_DEMO_WORKERS));
    set_default(&options.server.listen.address, "127.0.0.1:0");
    g_autoptr(Scratch) folder = valid ? scratch_new(error) : NULL;
    g_autofree char *database = g_build_filename(folder, "demo.db", NULL);
    options.server.database = database;
    const bool done = folder && host(&options, toolchain, folder, error);
    free_values(entries);
    return done;
}

/* A token is never an argument, which every user of the machine could see. */
static char *read_token(const char *path, GError **error) {
    g_autoptr(GsLines) lines = path ? gs_lines_open(path, error) : NULL;
    const char *given = lines ? gs_lines_next(lines, NULL, error) : g_getenv(TOKEN_VARIABLE);
    g_autofree char *token = g_strstrip(g_strdup(given ? given : ""));
    if (!*error && !g_regex_match_simple("^[0-9a-f]{64}$", token, G_REGEX_RAW, 0))
        gs_input_error(error, "put the resource's token, of 64 letters and digits, in the file "
                              "after --token-file, or in $" TOKEN_VARIABLE);
    return *error ? NULL : g_steal_pointer(&token);
}

static bool run_worker(WorkerOptions *options, const char *token_file, GError **error) {
    if (!options->server)
        return gs_input_error(error, "worker needs --server URL");
    if (g_str_has_suffix(options->server, "/"))
        options->server[strlen(options->server) - 1] = '\0';
    g_autofree char *token = options->token = read_token(token_file, error);
    hold_signals();
    curl_global_init(CURL_GLOBAL_DEFAULT);
    Worker *worker = token ? worker_start(options, error) : NULL;
    if (worker)
        await_stop();
    const bool done = worker && worker_stop(worker, error);
    curl_global_cleanup();
    return done;
}

static bool work(char **words, GError **error) {
    WorkerOptions options = {0};
    char *token_file = NULL;
    const GOptionEntry entries[] = {
        OPTION("server", FILENAME, &options.server, "URL", "The server's address"),
        OPTION("fingerprint", FILENAME, &options.fingerprint, "TEXT",
               "Of the server's certificate, as its Resources page gives it"),
        OPTION("token-file", FILENAME, &token_file, "FILE",
               "Holds the resource's token; by default $" TOKEN_VARIABLE " does"),
        OPTION("applications", FILENAME, &options.applications, "FILE", "What users may run"),
        OPTION("emulate", NONE, &options.emulates, NULL, "Also takes jobs that only sleep"),
        OPTION("trust", FILENAME, &options.trust, "FILE",
               "Certificates to trust, in place of the system's"),
        LISTEN_OPTIONS(options,
                       "For ants; by default a free port at the address that reaches the server"),
        {0},
    };
    const bool done = parse(words, entries, error) && run_worker(&options, token_file, error);
    free_values(entries);
    return done;
}

static bool dispatch(char **words, const PluginToolchain *toolchain, GError **error) {
    if (g_str_equal(words[0], "demo"))
        return demonstrate(words, toolchain, error);
    if (g_str_equal(words[0], "serve"))
        return serve(words, toolchain, error);
    if (g_str_equal(words[0], "worker"))
        return work(words, error);
    if (g_str_equal(words[0], "--version"))
        return printf("gridspan-testbed %s\n", gs_version()) > 0;
    if (g_strv_contains((const char *const[]){"help", "--help", "-h", NULL}, words[0]))
        return fputs(overview, stdout) >= 0;
    return gs_unknown_name_error(error, "command", words[0],
                                 (const char *const[]){"demo", "serve", "worker", NULL});
}

int command_main(char **words, const PluginToolchain *toolchain) {
    if (!words[0] || !words[1]) {
        fputs(overview, stderr);
        return EXIT_BAD_INPUT;
    }
    if (g_str_equal(words[1], SIMULATION_COMMAND) && words[2] && words[3])
        return simulation_main(words[2], words[3]);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    g_autoptr(GError) error = NULL;
    if (sodium_init() < 0)
        gs_run_error(&error, "libsodium cannot start");
    else
        dispatch(words + 1, toolchain, &error);
    if (!error)
        return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", error->message);
    return error->domain == HTTP_ERROR || g_error_matches(error, GS_ERROR, GS_ERROR_RUN)
               ? EXIT_FAILURE
               : EXIT_BAD_INPUT;
}
