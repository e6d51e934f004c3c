#include "lib/cluster/machines.h"
#include "lib/profile/fastest_first.h"

enum {
    FEW_GROUPS = 8, /* so many are quicker to walk than machines are to search */
};

static int compare_ratings(const void *a, const void *b, void *data) {
    const double *ratings = data, first = ratings[*(const int *)a],
                 second = ratings[*(const int *)b];
    return (first < second) - (first > second);
}

void machines_init(Machines *machines, const GsMachineSpec *specs, int spec_count,
                   int first_number) {
    *machines = (Machines){.groups = g_new0(GsPeGroup, spec_count)};
    machines->pes_of_each = specs->pes;
    for (int i = 0; i < spec_count; i++) {
        machines->count += specs[i].count;
        if (specs[i].pes != specs->pes)
            machines->pes_of_each = 0;
    }
    machines->all = g_new(Machine, machines->count);
    machines->by_rank = g_new(int, machines->count);
    g_autofree double *ratings = g_new(double, machines->count);
    int count = 0;
    for (const GsMachineSpec *spec = specs; count < machines->count; spec++) {
        for (int i = 0; i < spec->count; i++, count++, first_number += spec->pes) {
            machines->all[count] = (Machine){.span.pes = spec->pes, .first_number = first_number};
            machines->by_rank[count] = count;
            ratings[count] = spec->mips;
        }
    }
    g_qsort_with_data(machines->by_rank, count, sizeof(int), compare_ratings, ratings);
    for (int i = 0; i < count; i++) {
        Machine *machine = &machines->all[machines->by_rank[i]];
        const double mips = ratings[machines->by_rank[i]];
        if (i == 0 || mips != machines->groups[machines->group_count - 1].mips)
            machines->groups[machines->group_count++].mips = mips;
        machine->group = machines->group_count - 1;
        machine->span.first_rank = machines->usable_pes;
        machines->groups[machine->group].pes += machine->span.pes;
        machines->usable_pes += machine->span.pes;
        machines->total_mips += machine->span.pes * mips;
    }
    machines->mips = machines->groups[0].mips;
    machines->slowest = machines->mips / machines->groups[machines->group_count - 1].mips;
    pe_pool_init(&machines->pool, machines->usable_pes);
}

void machines_clear(Machines *machines) {
    pe_pool_clear(&machines->pool);
    g_clear_pointer(&machines->draining, g_ptr_array_unref);
    g_free(machines->drained);
    g_free(machines->groups);
    g_free(machines->by_rank);
    g_free(machines->all);
}

const Machine *machines_of_rank(const Machines *machines, int rank) {
    const int *first = machines->by_rank;
    if (machines->pes_of_each > 0)
        return &machines->all[first[rank / machines->pes_of_each]];
    for (int count = machines->count; count > 1; count -= count / 2)
        first += machines->all[first[count / 2]].span.first_rank <= rank ? count / 2 : 0;
    return &machines->all[*first];
}

static int take_whole_group(int group, int wanted, void *groups) {
    return MIN(((const GsPeGroup *)groups)[group].pes, wanted);
}

double machines_slowdown(const Machines *machines, int rank) {
    const int group = machines->group_count > FEW_GROUPS
                          ? machines_of_rank(machines, rank)->group
                          : take_fastest_first(machines->group_count, rank + 1, take_whole_group,
                                               machines->groups);
    return machines->mips / machines->groups[group].mips;
}

void machines_add_outage(Machines *machines, int first, int count, int change) {
    for (Machine *machine = machines->all + first; count-- > 0; machine++) {
        machine->outages += change;
        if (machine->outages != (change > 0))
            continue;
        machine->failures += change > 0;
        const int unusable = change > 0 ? machine->span.pes : 0;
        machines->usable_pes -= unusable - machine->unusable;
        machine->unusable = unusable;
        pe_pool_set_span(&machines->pool, machine->span.first_rank, machine->span.pes, change < 0);
    }
    machines_withhold(machines);
}

/* Moves a draining machine's free PEs out of the pool, or those of a resumed one back into it. */
static void move_pes(Machines *machines, Machine *machine) {
    uint64_t *drained = machines->drained;
    const PeSpan span = machine->span;
    for (int word = span.first_rank / 64; word <= (span.first_rank + span.pes - 1) / 64; word++) {
        PeWord pes = pe_span(span.first_rank, span.pes, word);
        pes.bits &= machine->draining ? machines->pool.free[word] : drained[word];
        drained[word] = machine->draining ? drained[word] | pes.bits : drained[word] & ~pes.bits;
        if (!pes.bits || machine_state(machine) == MACHINE_DOWN)
            continue;
        (machine->draining ? pe_pool_remove : pe_pool_give)(&machines->pool, pes);
        const int change = (machine->draining ? 1 : -1) * __builtin_popcountll(pes.bits);
        machine->unusable += change;
        machines->usable_pes -= change;
    }
}

void machines_withhold(Machines *machines) {
    for (guint i = 0; machines->draining && i < machines->draining->len; i++)
        move_pes(machines, machines->draining->pdata[i]);
}

bool machines_can_withhold(const Machines *machines) {
    for (guint i = 0; machines->draining && i < machines->draining->len; i++) {
        const Machine *machine = machines->draining->pdata[i];
        if (machine->unusable < machine->span.pes &&
            pe_pool_count(&machines->pool, machine->span.first_rank, machine->span.pes, 1) > 0)
            return true;
    }
    return false;
}

void machines_drain(Machines *machines, Machine *machine) {
    if (!machines->draining) {
        const PeSpan last = machines->all[machines->by_rank[machines->count - 1]].span;
        machines->draining = g_ptr_array_new();
        machines->drained = g_new0(uint64_t, (last.first_rank + last.pes + 63) / 64);
    }
    machine->draining = true;
    g_ptr_array_add(machines->draining, machine);
}

void machines_resume(Machines *machines, Machine *machine) {
    machine->draining = false;
    g_ptr_array_remove(machines->draining, machine);
    move_pes(machines, machine);
}
