/* Lublin and Feitelson's model of the rigid jobs on a parallel supercomputer. */
#include "workloads/pace.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

enum {
    HALF_HOURS = 48,
    FIRST_HALF_HOUR = 11, /* counting from 1: the model's day begins at 05:00 */
    MAX_LOG_RUN_TIME = 12,
    MAX_LOG_GAP = 13,
    FITTED_LOG_PES = 7,
};

typedef struct {
    double shape, scale;
} Gamma;

typedef struct {
    double serial, power_of_two; /* shares of all jobs */
    /* log2 of a parallel job's PEs is uniform up to the middle, or less often beyond it. */
    double low, middle, high, below_middle;
    /* The log of the run time is brief with the probability slope * PEs + intercept. */
    Gamma brief, lengthy;
    double slope, intercept;
    Gamma gap;         /* the log of the time between arrivals in the rush hours */
    double all_day;    /* turns its shape into that for the whole day */
    Gamma time_of_day; /* in half hours */
} Model;

typedef enum {
    ALL,
    BATCH,
    INTERACTIVE,
    MIXED
} Jobs;

static const Model models[] = {
    [ALL] = {0.244,
             0.576,
             0.8,
             4.5,
             7,
             0.86,
             {4.2, 0.94},
             {312, 0.03},
             -0.0054,
             0.78,
             {10.2303, 0.4871},
             1.0225,
             {8.1737, 3.9631}},
    [BATCH] = {0.2927,
               0.6686,
               1.2,
               5,
               7,
               0.875,
               {6.57, 0.823},
               {639.1, 0.0156},
               -0.003,
               0.6986,
               {6.0415, 0.8531},
               1.0519,
               {6.1271, 5.2740}},
    [INTERACTIVE] = {0.1541,
                     0.625,
                     1,
                     3,
                     5.5,
                     0.705,
                     {3.8351, 0.6605},
                     {7.073, 0.6856},
                     -0.0118,
                     0.9156,
                     {6.5510, 0.6621},
                     0.9797,
                     {8.9186, 3.6680}},
};

/* The jobs of one model. */
typedef struct {
    const Model *model;
    Cycle *cycle;
    GsRandom gaps, sizes, times;
    double even_time, arrival; /* of its next job */
} Stream;

typedef struct {
    Stream streams[2];
    int stream_count;
    Limits limits;
    int max_pes;
    double rating, arrival_scale;
    Variate estimate_factor;
    Deadlines deadlines;
} Lublin;

static const GsParam params[] = {
    {"count", GS_PARAM_NUMBER, NULL, "Number of jobs; 1 if neither this nor until is given",
     .range = {GS_UNIT_COUNT}},
    {"start", GS_PARAM_NUMBER, "0", "When arrivals begin", .range = {GS_UNIT_SECONDS}},
    UNTIL_PARAM,
    {"jobs", GS_PARAM_CHOICE, "all", "Which fit to use; mixed merges batch and interactive jobs",
     .choices = "all|batch|interactive|mixed"},
    {"max-pes", GS_PARAM_NUMBER, "128", "The size of the machine that the jobs are meant for",
     .range = {GS_UNIT_COUNT, 2, GS_MAX_PES}},
    {"mips", GS_PARAM_NUMBER, "1000", "The rating at which the model's run times hold",
     .range = {GS_UNIT_MIPS, .positive = true}},
    {"arrival-scale", GS_PARAM_NUMBER, "1",
     "Multiplies the gaps between arrivals; 0.5 doubles the load", .range = {.positive = true}},
    {"estimate-factor", GS_PARAM_DISTRIBUTION, NULL,
     "The declared length over the true one; exact if not given", .range = {.positive = true}},
    DEADLINE_PARAMS,
    {0},
};

static double draw_gamma(GsRandom *random, Gamma gamma) {
    const gsl_rng rng = gs_random_gsl(random);
    return gsl_ran_gamma(&rng, gamma.shape, gamma.scale);
}

static void advance(Stream *stream, double scale) {
    const Gamma gap = {stream->model->gap.shape * stream->model->all_day, stream->model->gap.scale};
    double log_gap = INFINITY;
    while (log_gap > MAX_LOG_GAP)
        log_gap = draw_gamma(&stream->gaps, gap);
    stream->even_time += scale * exp(log_gap);
    stream->arrival = fmax(stream->arrival, cycle_clock(stream->cycle, stream->even_time));
}

static void add_stream(Lublin *lublin, const GsContext *context, Jobs jobs) {
    const Gamma day = models[jobs].time_of_day;
    double weights[HALF_HOURS];
    for (int i = FIRST_HALF_HOUR; i < FIRST_HALF_HOUR + HALF_HOURS; i++)
        weights[(i - 1) % HALF_HOURS] = gsl_cdf_gamma_P(i + 0.5, day.shape, day.scale) -
                                        gsl_cdf_gamma_P(i - 0.5, day.shape, day.scale);
    const GsSeed seed = gs_seed_nth(context->environment.seed, jobs);
    Stream *stream = &lublin->streams[lublin->stream_count++];
    *stream = (Stream){.model = &models[jobs],
                       .cycle = cycle_new(context, SECONDS_PER_DAY, weights, HALF_HOURS),
                       .gaps = gs_random(seed, "gaps"),
                       .sizes = gs_random(seed, "sizes"),
                       .times = gs_random(seed, "times"),
                       .arrival = gs_params_number(context->params, "start")};
    stream->even_time = cycle_even_time(stream->cycle, stream->arrival);
    advance(stream, lublin->arrival_scale);
}

static bool start(GsContext *context, GError **error) {
    Lublin *lublin = context->state;
    *lublin = (Lublin){.limits = limits_start(context->params),
                       .max_pes = (int)gs_params_integer(context->params, "max-pes"),
                       .rating = gs_params_number(context->params, "mips"),
                       .arrival_scale = gs_params_number(context->params, "arrival-scale"),
                       .estimate_factor = variate_for(context, "estimate-factor")};
    const Jobs jobs = gs_params_choice(context->params, "jobs");
    add_stream(lublin, context, jobs == MIXED ? BATCH : jobs);
    if (jobs == MIXED)
        add_stream(lublin, context, INTERACTIVE);
    return deadlines_start(&lublin->deadlines, context, error);
}

static void stop(GsContext *context) {
    Lublin *lublin = context->state;
    for (int i = 0; i < lublin->stream_count; i++)
        g_free(lublin->streams[i].cycle);
}

static int draw_pes(Stream *stream, int max_pes) {
    const Model *model = stream->model;
    const double draw = gs_random_uniform(&stream->sizes);
    if (draw < model->serial)
        return 1;
    const double growth = log2(max_pes) - FITTED_LOG_PES;
    const double middle = MAX(model->low, model->middle + growth),
                 high = MAX(middle, model->high + growth);
    const bool small = gs_random_uniform(&stream->sizes) < model->below_middle;
    const double from = small ? model->low : middle, to = small ? middle : high;
    double log_pes = from + (to - from) * gs_random_uniform(&stream->sizes);
    if (draw < model->serial + model->power_of_two)
        log_pes = round(log_pes);
    return (int)fmin(round(exp2(log_pes)), max_pes);
}

static double draw_run_time(Stream *stream, int pes) {
    const Model *model = stream->model;
    double log_time = INFINITY;
    while (log_time > MAX_LOG_RUN_TIME) {
        const bool brief =
            gs_random_uniform(&stream->times) < model->slope * pes + model->intercept;
        log_time = draw_gamma(&stream->times, brief ? model->brief : model->lengthy);
    }
    return exp(log_time);
}

static bool next(GsJobSpec *job, GsContext *context, GError **error G_GNUC_UNUSED) {
    Lublin *lublin = context->state;
    Stream *stream = &lublin->streams[0];
    if (lublin->stream_count > 1 && stream[1].arrival < stream->arrival)
        stream++;
    if (!limits_admit(&lublin->limits, stream->arrival))
        return false;
    job->arrival = stream->arrival;
    job->pes = draw_pes(stream, lublin->max_pes);
    job->length = draw_run_time(stream, job->pes) * lublin->rating;
    job->estimate = job->length * variate_or(&lublin->estimate_factor, 1);
    deadlines_apply(&lublin->deadlines, job);
    advance(stream, lublin->arrival_scale);
    return true;
}

GS_DEFINE_WORKLOAD(lublin, .name = "lublin",
                   .summary = "Draws parallel jobs from Lublin and Feitelson's model",
                   .params = params, .state_size = sizeof(Lublin), .start = start, .stop = stop,
                   .next = next);
