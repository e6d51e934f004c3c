/* Limits that several parts enforce together. doc/reference/limits.md lists these and all others.
 */
#pragma once

/* Jobs that have arrived and not ended. An array is one until its members start. */
#define GS_MAX_JOBS_UNDER_WAY 50000000

/* Times in the ETC rows of those jobs. */
#define GS_MAX_TIMES_UNDER_WAY 100000000

/* Elements, counting each copy, among resources and users; and likewise outages in a network. */
#define GS_MAX_PARTS 10000000

/* Different tags in a grid. Each takes a bit, and one more stands for any that is unknown. */
#define GS_MAX_TAGS 63
