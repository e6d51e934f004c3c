/* A schedule's makespan and flowtime. */
#include <gridspan/etc.h>

enum {
    MOST_INSERTED = 48, /* so few times need no buckets */
    BUCKET_BITS = 8,
};

static const double finest_scale = 1e9;

double gs_decimal_scale(const double *times, size_t count) {
    double scale = 1;
    for (size_t i = 0; i < count; i++)
        while (isfinite(times[i]) && rint(times[i] * scale) / scale != times[i]) {
            if (scale == finest_scale)
                return INFINITY;
            scale *= 10;
        }
    return scale;
}

double gs_etc_makespan(const GsEtc *etc, const int *schedule) {
    g_autofree double *chosen = g_new(double, etc->tasks);
    g_autofree double *loads = g_new0(double, etc->machines);
    g_autofree double *units = g_new0(double, etc->machines);
    for (int task = 0; task < etc->tasks; task++)
        chosen[task] = gs_etc_row(etc, task)[schedule[task]];
    const double scale = gs_decimal_scale(chosen, etc->tasks);
    for (int task = 0; task < etc->tasks; task++) {
        loads[schedule[task]] += chosen[task];
        units[schedule[task]] += rint(chosen[task] * scale);
    }
    double makespan = 0, most = 0;
    for (int machine = 0; machine < etc->machines; machine++) {
        makespan = MAX(makespan, loads[machine]);
        most = MAX(most, units[machine]);
    }
    return isfinite(scale) && most <= GS_MOST_EXACT_UNITS ? most / scale : makespan;
}

/* These are in the order of the times, since none is negative. */
static uint64_t bits_of(double time) {
    uint64_t bits;
    memcpy(&bits, &time, sizeof bits);
    return bits;
}

/* Puts the times nearly in order. A front sorts those of every schedule that it is offered, and
 * gsl_sort would take most of a search's time. */
static void sort_into_buckets(double *times, double *spare, int count) {
    uint64_t least = UINT64_MAX, most = 0;
    for (int i = 0; i < count; i++) {
        least = MIN(least, bits_of(times[i]));
        most = MAX(most, bits_of(times[i]));
    }
    if (least == most)
        return;
    const int shift = MAX(64 - __builtin_clzll(most - least) - BUCKET_BITS, 0);
    int starts[(1 << BUCKET_BITS) + 1] = {0};
    for (int i = 0; i < count; i++)
        starts[((bits_of(times[i]) - least) >> shift) + 1]++;
    for (int bucket = 0; bucket < 1 << BUCKET_BITS; bucket++)
        starts[bucket + 1] += starts[bucket];
    memcpy(spare, times, count * sizeof *times);
    for (int i = 0; i < count; i++)
        times[starts[(bits_of(spare[i]) - least) >> shift]++] = spare[i];
    for (int bucket = 0, first = 0; first < count; first = starts[bucket++])
        if (starts[bucket] - first > MOST_INSERTED)
            sort_into_buckets(times + first, spare, starts[bucket] - first);
}

static void sort_times(double *times, double *spare, int count) {
    if (count > MOST_INSERTED)
        sort_into_buckets(times, spare, count);
    for (int next = 1; next < count; next++) {
        const double time = times[next];
        int place = next;
        for (; place > 0 && times[place - 1] > time; place--)
            times[place] = times[place - 1];
        times[place] = time;
    }
}

double gs_etc_flowtime(const GsEtc *etc, const int *schedule) {
    /* Gather the times machine by machine; each start moves on to be that machine's end. */
    g_autofree int *starts = g_new0(int, etc->machines + 1);
    for (int task = 0; task < etc->tasks; task++)
        starts[schedule[task] + 1]++;
    for (int machine = 0; machine < etc->machines; machine++)
        starts[machine + 1] += starts[machine];
    g_autofree double *times = g_new0(double, 2 * (size_t)etc->tasks); /* and room to sort */
    for (int task = 0; task < etc->tasks; task++)
        times[starts[schedule[task]]++] = gs_etc_row(etc, task)[schedule[task]];

    double flowtime = 0;
    for (int machine = 0, next = 0; machine < etc->machines; machine++) {
        sort_times(times + next, times + etc->tasks, starts[machine] - next);
        for (double completion = 0; next < starts[machine]; next++) {
            completion += times[next];
            flowtime += completion;
        }
    }
    return flowtime;
}
