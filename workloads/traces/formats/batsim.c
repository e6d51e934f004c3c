/* Batsim's workloads, with the type names of versions 2 to 5. Profiles may follow the
 * jobs that name them, so both are noted in brief, and the jobs are timed at the end. */
#include "workloads/traces/formats/json.h"

enum {
    MAX_NESTING = 100,
};

/* The speed at which its seconds are later turned into MI, so an operation is an instruction. */
static double flops_per_second(const Input *input) {
    return input->options->host_mips > 0 ? 1e6 * input->options->host_mips : 1e9;
}

typedef enum {
    DELAY,
    PARALLEL,
    HOMOGENEOUS,
    TOTAL,
    SEQUENCE,
    OTHER,
} ProfileType;

static ProfileType find_type(const char *type) {
    static const char *const types[OTHER][4] = {
        [DELAY] = {"delay", "DelayProfile"},
        [PARALLEL] = {"parallel", "ParallelTaskProfile", "msg_par"},
        [HOMOGENEOUS] = {"parallel_homogeneous", "ParallelTaskHomogeneousProfile", "msg_par_hg"},
        [TOTAL] = {"parallel_homogeneous_total", "msg_par_hg_tot"},
        [SEQUENCE] = {"composed", "SequentialCompositionProfile"}};
    ProfileType found = 0;
    while (found < OTHER && gs_find_name(types[found], type) < 0)
        found++;
    return found;
}

typedef struct {
    const char *name;
    const char *type;    /* NULL until it is defined */
    int64_t line;        /* of its definition or, until then, of its first mention */
    double each, shared; /* it takes `each + shared / PEs` seconds */
    GPtrArray *steps;    /* of a sequence; else NULL */
    double repeat;
    const char *need; /* what it lacks; NULL if it is sound */
    bool communicates, fails, is_sequence, is_measured;
} Profile;

typedef struct {
    const char *name; /* NULL if the id is a whole number */
    int64_t id;
    Profile *profile;
    double arrival, limit;
    int pes;
} Job;

typedef struct {
    Json *json;
    GStringChunk *texts;
    GHashTable *profiles; /* by name */
    GArray *jobs;
} Batsim;

static void profile_free(void *data) {
    g_clear_pointer(&((Profile *)data)->steps, g_ptr_array_unref);
    g_free(data);
}

static Profile *mention(const Batsim *batsim, const char *name) {
    Profile *profile = g_hash_table_lookup(batsim->profiles, name);
    if (profile)
        return profile;
    profile = g_new(Profile, 1);
    *profile =
        (Profile){.name = g_string_chunk_insert(batsim->texts, name), .line = batsim->json->line};
    g_hash_table_insert(batsim->profiles, (char *)profile->name, profile);
    return profile;
}

/* Of a number, or of a list with one for each machine. NAN unless all are numbers from 0. */
static double largest(const json_t *entry, const char *key, double fallback) {
    const json_t *list = json_object_get(entry, key);
    double most = json_is_array(list) ? 0 : json_number_or(entry, key, fallback);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *each = json_array_get(list, i);
        if (!json_is_number(each) || json_number_value(each) < 0)
            return NAN;
        most = MAX(most, json_number_value(each));
    }
    return most >= 0 ? most : NAN;
}

static void note_parallel_task(const Input *input, Profile *profile, ProfileType type,
                               const json_t *entry) {
    static const char *const strategies[] = {"DefinedAmountsUsedForEachValue",
                                             "DefinedAmountsSpreadUniformly", NULL};
    const char *strategy = json_text(entry, "generation_strategy");
    const int spread = strategy ? gs_find_name(strategies, strategy) : type == TOTAL;
    const double com = largest(entry, "com", 0);
    const double cpu = largest(entry, "cpu", com > 0 ? 0 : NAN);
    *(spread ? &profile->shared : &profile->each) = cpu / flops_per_second(input);
    profile->communicates = com > 0;
    profile->need = isnan(cpu)   ? "a \"cpu\" of numbers from 0, without quotes"
                    : isnan(com) ? "a \"com\" of numbers from 0, without quotes"
                    : spread < 0 ? "a \"generation_strategy\" that Batsim knows"
                                 : NULL;
}

static void note_sequence(const Batsim *batsim, Profile *profile, const json_t *entry) {
    const json_t *steps = json_object_get(entry, "seq");
    profile->is_sequence = true;
    profile->repeat = json_number_or(entry, "repeat", json_number_or(entry, "nb", 1));
    profile->need = !json_is_array(steps) ? "a list \"seq\""
                    : profile->repeat >= 0 && profile->repeat == floor(profile->repeat)
                        ? NULL
                        : "a \"repeat\" or \"nb\" that is a whole number";
    profile->steps = json_is_array(steps) ? g_ptr_array_new() : NULL;
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const char *name = json_string_value(json_array_get(steps, i));
        g_ptr_array_add(profile->steps, mention(batsim, name ? name : ""));
    }
}

/* A profile's faults count only if a job uses it. */
static void note_profile(void *data, const json_t *entry) {
    const Batsim *batsim = data;
    Profile *profile = mention(batsim, batsim->json->key);
    const char *type = json_text(entry, "type");
    if (!type)
        return;
    if (profile->type) {
        json_fail(batsim->json, batsim->json->line, "two profiles are named '%.80s'; keep one",
                  profile->name);
        return;
    }
    *profile = (Profile){.name = profile->name,
                         .type = g_string_chunk_insert_const(batsim->texts, type),
                         .line = batsim->json->line,
                         .fails = json_number_or(entry, "ret", 0) != 0};
    const ProfileType found = find_type(type);
    if (found == SEQUENCE) {
        note_sequence(batsim, profile, entry);
    } else if (found == DELAY) {
        profile->each = json_number_or(entry, "delay", NAN);
        profile->need = profile->each >= 0 ? NULL : "a \"delay\" that is a number from 0";
    } else if (found != OTHER) {
        note_parallel_task(batsim->json->input, profile, found, entry);
    }
    profile->is_measured = found < SEQUENCE && !profile->need;
}

/* Batsim hands a job's other members to the scheduler. */
static void name_unused(const Batsim *batsim, const json_t *entry) {
    static const char *const known[] = {"id", "subtime", "res", "profile", "walltime", NULL};
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach((json_t *)entry, key, value) {
        if (gs_find_name(known, key) < 0)
            gs_cases_add(batsim->json->input->log->unused, key);
    }
}

static void name_job(const Batsim *batsim, Job *job, const json_t *id) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    const char *name = json_is_real(id) ? g_ascii_dtostr(number, sizeof number, json_real_value(id))
                                        : json_string_value(id);
    job->id = name ? id_from_text(name) : json_is_integer(id) ? json_integer_value(id) : -1;
    if (json_is_integer(id) && job->id < 0) {
        g_snprintf(number, sizeof number, "%" G_GINT64_FORMAT, job->id);
        name = number;
        job->id = -1;
    }
    job->name = job->id < 0 && name && *name ? g_string_chunk_insert(batsim->texts, name) : NULL;
}

static void note_job(void *data, const json_t *entry) {
    const Batsim *batsim = data;
    const json_t *id = json_object_get(entry, "id");
    Job job = {0};
    name_job(batsim, &job, id);
    const char *profile = json_text(entry, "profile");
    const double arrival = json_number_or(entry, "subtime", NAN),
                 pes = json_number_or(entry, "res", NAN);
    const double limit = json_number_or(entry, "walltime", -1);
    const char *fault = !(arrival >= 0)     ? "a \"subtime\" that is a number from 0"
                        : !is_pe_count(pes) ? "a \"res\" that is a whole number from 1"
                        : isnan(limit)      ? "a \"walltime\" that is a number, or none"
                        : !profile          ? "a \"profile\" that is a name in quotes"
                                            : NULL;
    if (fault) {
        g_autofree char *name = job.id < 0 ? g_strdup(job.name ? job.name : "")
                                           : g_strdup_printf("%" G_GINT64_FORMAT, job.id);
        json_fail(batsim->json, batsim->json->line, "the job '%.80s' needs %s", name, fault);
        return;
    }
    if (json_object_size(entry) > 3U + (id != NULL) + (limit != -1))
        name_unused(batsim, entry);
    job = (Job){job.name, job.id, mention(batsim, profile), arrival, limit > 0 ? limit : NAN,
                (int)pes};
    g_array_append_val(batsim->jobs, job);
}

static bool measure(const Json *json, Profile *profile, int depth) {
    if (profile->is_measured)
        return true;
    const char *name = profile->name;
    if (!profile->type)
        return json_fail(json, profile->line, "\"profiles\" has no '%.80s' with a \"type\"; add it",
                         name);
    if (profile->need)
        return json_fail(json, profile->line, "the profile '%.80s' needs %s", name, profile->need);
    if (!profile->is_sequence)
        return json_fail(json, profile->line,
                         "the profile '%.80s' is of the type '%.80s', which only Batsim can time; "
                         "use delays, parallel tasks or sequences",
                         name, profile->type);
    if (depth > MAX_NESTING)
        return json_fail(json, profile->line,
                         "the profile '%.80s' holds itself, or lies more than %d deep", name,
                         MAX_NESTING);
    for (guint i = 0; i < profile->steps->len; i++) {
        Profile *step = profile->steps->pdata[i];
        if (!measure(json, step, depth + 1))
            return false;
        profile->each += profile->repeat * step->each;
        profile->shared += profile->repeat * step->shared;
        profile->communicates |= step->communicates;
        profile->fails |= step->fails;
    }
    return profile->is_measured = true;
}

static bool add_job(const Json *json, const Job *job) {
    Profile *profile = job->profile;
    if (!measure(json, profile, 0))
        return false;
    GsJobSpec spec = gs_job_spec(job->arrival, profile->each + profile->shared / job->pes);
    if (!isfinite(spec.length))
        return json_fail(json, profile->line, "the profile '%.80s' takes too long to count",
                         profile->name);
    if (profile->fails)
        gs_cases_add(json->input->log->unused, "ret");
    spec.id = job->id;
    spec.pes = job->pes;
    spec.estimate = job->limit;
    const GsJobExtras extras = {.name = job->name};
    spec.extras = job->name ? &extras : NULL;
    return records_add(json->input->log->records, &spec, json->error);
}

static bool add_jobs(const Json *json, const GArray *jobs) {
    int64_t communicating = 0;
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = &g_array_index(jobs, Job, i);
        if (!add_job(json, job))
            return false;
        communicating += job->profile->communicates;
    }
    log_remark_count(json->input->log, communicating,
                     "jobs whose communication takes no time here");
    return true;
}

bool read_batsim(Json *json) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GHashTable) profiles =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, profile_free);
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(Job));
    Batsim batsim = {json, texts, profiles, jobs};
    bool has_jobs = false;
    for (; json->key; json_next(json)) {
        json->has_small_integers = json_is_at(json, "jobs");
        if (json_is_at(json, "jobs") && has_jobs)
            return json_fail(json, 1, "has two lists of jobs; join them");
        else if (json_is_at(json, "jobs"))
            has_jobs |= json_each(json, '[', note_job, &batsim);
        else if (json_is_at(json, "profiles"))
            json_each(json, '{', note_profile, &batsim);
        else
            json_skip(json);
    }
    if (!json_finish(json))
        return false;
    return has_jobs ? add_jobs(json, jobs)
                    : json_fail(json, 1,
                                "this is neither a Batsim workload, which has a list \"jobs\", nor "
                                "WfFormat, which has a \"workflow\"");
}
