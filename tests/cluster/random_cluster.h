/* The parts of a scenario with a random cluster and jobs of every need. */
#pragma once

#include <glib.h>
#include <gridspan/random.h>

const char *pick(GsRandom *random, const char *const *choices);

#define PICK(random, ...) pick(random, (const char *const[]){__VA_ARGS__, NULL})

/* Times are whole numbers in a smooth cluster, and estimates are right. */
extern const char SMOOTH_JOBS[], ROUGH_JOBS[];

const char *pick_placement(GsRandom *random);
void add_machines(GString *xml, GsRandom *random, bool is_rough);
void add_jobs(GString *xml, const char *timing);
