/* What energy costs and emits, over time. doc/how-to/tariffs.md has the rules. */
#pragma once

#include <gridspan/resource.h>

GS_BEGIN_DECLS

typedef enum {
    GS_TARIFF_PRICE,  /* money for each kWh */
    GS_TARIFF_CARBON, /* grams for each kWh */
    GS_TARIFF_QUANTITIES,
} GsTariffQuantity;

/* A value holds from its time until that of the next. */
typedef struct {
    double time, value;
} GsTariffStep;

typedef struct GsTariff GsTariff;

/* Copies the steps, whose times rise from 0. They repeat with the period, which is later than the
 * last; or with 0, the last value holds for ever. */
GsTariff *gs_tariff_new(const GsTariffStep *steps, int count, double period);
void gs_tariff_free(GsTariff *tariff);

double gs_tariff_value(const GsTariff *tariff, double time);

/* The price, or the grams, of drawing a watt between two times. */
double gs_tariff_charge(const GsTariff *tariff, double from, double until);

/* NULL if it has none. */
const GsTariff *gs_resource_tariff(const GsResource *resource, GsTariffQuantity quantity);

/* Before the run, once every resource is there. The tariff must outlive the grid. */
void gs_resource_set_tariff(GsResource *resource, GsTariffQuantity quantity,
                            const GsTariff *tariff);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsTariff, gs_tariff_free)

GS_END_DECLS
