/* Random streams (xoshiro256++). Each purpose draws from its own stream, so a change to one part
 * of a model leaves the draws of all other parts as they were. Most plugins need only
 * context->random, with gs_random_uniform and gs_random_below. */
#pragma once

#include <gridspan/base.h>
#include <gsl/gsl_rng.h>

GS_BEGIN_DECLS

typedef struct {
    uint64_t word[4];
} GsRandom;

/* What a family of streams is derived from. */
typedef struct {
    uint64_t hash;
    /* If not NULL, making any stream of the family sets this to false. That is how an
     * experiment knows that other seeds would change nothing. */
    bool *unused;
} GsSeed;

/* The root of all streams of one replication. */
GsSeed gs_seed(uint64_t seed, uint64_t replication);

/* An independent family for a part of the model, such as ("user", "physics"). */
GsSeed gs_seed_for(GsSeed parent, const char *part, const char *name);

/* An independent family for each number, such as that of an island of a search. */
GsSeed gs_seed_nth(GsSeed parent, uint64_t number);

/* The family's stream for one purpose, such as "length". The same arguments give the same draws. */
GsRandom gs_random(GsSeed seed, const char *purpose);

/* As gs_random, for a stream that may not be needed. If `is_drawn` is false, the run still counts
 * as one that draws no random numbers. */
GsRandom gs_random_if(bool is_drawn, GsSeed seed, const char *purpose);

/* A view for GSL's distributions, which draws from the stream and needs no freeing:
 *     gsl_rng rng = gs_random_gsl(&stream);
 *     double x = gsl_ran_gamma(&rng, 2, 1); */
gsl_rng gs_random_gsl(GsRandom *random);

/* One draw that needs no stream, such as to seed a generator of your own. */
uint64_t gs_seed_bits(GsSeed seed);

/* The next 64 random bits. */
static inline uint64_t gs_random_bits(GsRandom *random) {
    uint64_t *word = random->word;
    const uint64_t sum = word[0] + word[3];
    const uint64_t result = (sum << 23 | sum >> 41) + word[0];
    const uint64_t shifted = word[1] << 17;
    word[2] ^= word[0];
    word[3] ^= word[1];
    word[1] ^= word[2];
    word[0] ^= word[3];
    word[2] ^= shifted;
    word[3] = word[3] << 45 | word[3] >> 19;
    return result;
}

/* A uniform number in [0, 1). */
static inline double gs_random_uniform(GsRandom *random) {
    return (double)(int64_t)(gs_random_bits(random) >> 11) * 0x1p-53;
}

/* A uniform whole number from 0 to count - 1. The count must be positive. */
static inline int gs_random_below(GsRandom *random, int count) {
    return (int)(gs_random_uniform(random) * count);
}

GS_END_DECLS
