/* How speed states reach the jobs. The resource takes the pace of the slowest state in use, so that
 * its estimates hold for any placement. A job on faster machines gets a boost over that. */
#include "lib/power/supply.h"

static double boost_over(const Supply *supply, const Allocation *allocation, double speed) {
    const Machines *machines = &supply->resource->machines;
    double slowdown = 0;
    for (int i = 0; i < allocation->booking.count; i++) {
        const int number = allocation->booking.holdings[i].machine;
        const double rating = machines->groups[machines->all[number].group].mips;
        slowdown =
            MAX(slowdown, machines->mips / rating / supply->units[number].gear->state->speed);
    }
    return allocation->slowdown / (slowdown * speed);
}

double speed_boost(const Supply *supply, const Allocation *allocation) {
    const double speed = supply->resource->speed;
    return speed == 1 ? 1 : boost_over(supply, allocation, speed);
}

static double lowest_speed(const Supply *supply) {
    double speed = 1;
    for (guint i = 0; i < supply->models->len; i++) {
        const Model *model = supply->models->pdata[i];
        for (const Gear *gear = model->gears; gear < model->gears + model->spec.state_count; gear++)
            if (gear->machines > 0)
                speed = MIN(speed, gear->state->speed);
    }
    return speed;
}

void speed_apply(Supply *supply) {
    GsResource *resource = supply->resource;
    const double speed = lowest_speed(supply);
    supply->governor.alters_times |= speed != 1;
    for (const GsJob *job = resource->running.first; job && !supply->is_shared; job = job->next)
        if (job->allocation->work > 0)
            exclusive_set_boost(job->allocation, boost_over(supply, job->allocation, speed));
    resource_set_speed(resource, speed);
}
