#include <gridspan/random.h>

/* One step of SplitMix64, which sends neighbouring inputs far apart. */
static uint64_t mix(uint64_t value) {
    value += UINT64_C(0x9E3779B97F4A7C15);
    value = (value ^ value >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ value >> 27) * UINT64_C(0x94D049BB133111EB);
    return value ^ value >> 31;
}

GsSeed gs_seed_nth(GsSeed parent, uint64_t number) {
    return (GsSeed){mix(mix(parent.hash) + number), parent.unused};
}

static GsSeed absorb(GsSeed seed, const char *text) {
    do
        seed = gs_seed_nth(seed, (unsigned char)*text);
    while (*text++);
    return seed;
}

GsSeed gs_seed(uint64_t seed, uint64_t replication) {
    return gs_seed_nth((GsSeed){.hash = seed}, replication);
}

GsSeed gs_seed_for(GsSeed parent, const char *part, const char *name) {
    return absorb(absorb(parent, part), name);
}

uint64_t gs_seed_bits(GsSeed seed) {
    if (seed.unused)
        __atomic_store_n(seed.unused, false,
                         __ATOMIC_RELAXED); /* a plugin's threads may share it */
    return seed.hash;
}

GsRandom gs_random_if(bool is_drawn, GsSeed seed, const char *purpose) {
    const GsSeed key = absorb((GsSeed){.hash = is_drawn ? gs_seed_bits(seed) : seed.hash}, purpose);
    GsRandom random;
    for (int i = 0; i < 4; i++)
        random.word[i] = gs_seed_nth(key, i).hash;
    return random;
}

GsRandom gs_random(GsSeed seed, const char *purpose) {
    return gs_random_if(true, seed, purpose);
}

static void reseed(void *state, unsigned long seed) {
    *(GsRandom *)state = gs_random(gs_seed(seed, 0), "gsl");
}

static unsigned long draw_integer(void *state) {
    return gs_random_bits(state) >> 32;
}

static double draw_uniform(void *state) {
    return gs_random_uniform(state);
}

gsl_rng gs_random_gsl(GsRandom *random) {
    static const gsl_rng_type type = {.name = "xoshiro256++",
                                      .max = UINT32_MAX,
                                      .size = sizeof(GsRandom),
                                      .set = reseed,
                                      .get = draw_integer,
                                      .get_double = draw_uniform};
    return (gsl_rng){&type, random};
}
