/* Each resource's power times its tariffs, summed over the window that the metrics cover. */
#include "lib/power/meter.h"
#include "lib/power/tariff.h"

#include <gridspan/power.h>

static const struct {
    const char *metric, *element;
    double scale; /* of the metric */
} quantities[GS_TARIFF_QUANTITIES] = {[GS_TARIFF_PRICE] = {"energy_cost", "energy-price", 1},
                                      [GS_TARIFF_CARBON] = {"carbon", "carbon-intensity", 1e-3}};

typedef struct {
    const GsTariff *tariff; /* NULL for none */
    double power, since;
    double sum, at_end; /* any end of a job may be the last, so the sum at the latest is kept too */
} Bill;

typedef struct Billing {
    const GsGrid *grid;
    int count; /* of resources */
    Bill of[][GS_TARIFF_QUANTITIES];
} Billing;

static double sum_until(const Bill *bill, const GsGrid *grid, double time) {
    const double from = MAX(bill->since, grid->accounting.window.start);
    return bill->sum + (time > from ? bill->power * gs_tariff_charge(bill->tariff, from, time) : 0);
}

static void on_power_changed(GsResource *resource, const Change *change G_GNUC_UNUSED) {
    const GsGrid *grid = gs_resource_grid(resource);
    const double now = gs_sim_now(gs_grid_sim(grid)), end = grid->accounting.window.end;
    if (resource->number >= grid->billing->count)
        return;
    for (GsTariffQuantity quantity = 0; quantity < GS_TARIFF_QUANTITIES; quantity++) {
        Bill *bill = &grid->billing->of[resource->number][quantity];
        if (!bill->tariff)
            continue;
        if (bill->since <= end && end < now)
            bill->at_end = sum_until(bill, grid, end);
        bill->sum = sum_until(bill, grid, now);
        bill->since = now;
        bill->power = gs_resource_power(resource);
    }
}

static void report_quantity(const Billing *billing, GsTariffQuantity quantity, GsMetrics *metrics) {
    const GsGrid *grid = billing->grid;
    const double end = grid->accounting.window.end;
    double sum = 0, known_until = INFINITY;
    int billed = 0, unbilled = 0;
    for (int number = 0; number < billing->count; number++) {
        const Bill *bill = &billing->of[number][quantity];
        unbilled += !bill->tariff && grid_resource(grid, number)->supply;
        if (!bill->tariff)
            continue;
        billed++;
        sum += bill->since > end ? bill->at_end : sum_until(bill, grid, end);
        known_until = MIN(known_until, tariff_end(bill->tariff));
    }
    if (billed == 0)
        return;
    if (!grid->power_meter) {
        gs_metrics_note(metrics, "No machine has a <power>, so <%s> has no effect.",
                        quantities[quantity].element);
        return;
    }
    gs_metrics_set(metrics, quantities[quantity].metric, sum * quantities[quantity].scale);
    if (unbilled > 0)
        gs_metrics_note(metrics,
                        "%d of the resources that draw power have no <%s>, so %s leaves them out.",
                        unbilled, quantities[quantity].element, quantities[quantity].metric);
    if (end > known_until)
        gs_metrics_note(metrics,
                        "The run outlasts the series of <%s>, whose last value then holds; set "
                        "repeat, or lengthen it.",
                        quantities[quantity].element);
}

static void report(GsMetrics *metrics, void *billing) {
    for (GsTariffQuantity quantity = 0; quantity < GS_TARIFF_QUANTITIES; quantity++)
        report_quantity(billing, quantity, metrics);
}

static Billing *billing_of(GsGrid *grid) {
    static const Listener listener = {.on[ON_POWER_CHANGED] = on_power_changed};
    if (grid->billing)
        return grid->billing;
    const int count = gs_grid_resource_count(grid);
    Billing *billing =
        gs_grid_keep(grid, g_malloc0(sizeof(Billing) + count * sizeof *billing->of), g_free);
    billing->grid = grid;
    billing->count = count;
    listeners_add(&grid->platform.listeners, &listener);
    grid_add_reporter(grid, report, billing);
    return grid->billing = billing;
}

const GsTariff *gs_resource_tariff(const GsResource *resource, GsTariffQuantity quantity) {
    const Billing *billing = gs_resource_grid(resource)->billing;
    return billing && resource->number < billing->count
               ? billing->of[resource->number][quantity].tariff
               : NULL;
}

void gs_resource_set_tariff(GsResource *resource, GsTariffQuantity quantity,
                            const GsTariff *tariff) {
    Billing *billing = billing_of(gs_resource_grid(resource));
    g_return_if_fail(resource->number < billing->count);
    billing->of[resource->number][quantity] = (Bill){tariff, .power = gs_resource_power(resource)};
}
