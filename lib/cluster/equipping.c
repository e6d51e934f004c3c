/* Giving resources their equipment: from a spec, or when a job first calls for it. */
#include "lib/cluster/resource.h"

#include <gridspan/text.h>

#define NO_GPU_MODEL "?"

static void free_equipment(void *data) {
    Equipment *equipment = data;
    layout_clear(&equipment->layout);
    g_free(equipment->partitions);
    g_free(equipment);
}

static Equipment *add_empty(GsResource *resource) {
    Equipment *equipment = platform_keep(resource->platform, g_new(Equipment, 1), free_equipment);
    *equipment = (Equipment){.fitting = equipment_fitting, .resource = resource};
    layout_init(&equipment->layout);
    return resource->equipment = equipment;
}

static const GsMachineExtras no_extras;

static const GsMachineExtras *extras_of(const GsResourceSpec *spec, int kind) {
    return spec->extras ? &spec->extras[kind] : &no_extras;
}

static GsRoom whole_room(Platform *platform, int pes, const GsMachineExtras *spec) {
    const char *model =
        spec->gpus > 0 && spec->gpu_model && *spec->gpu_model ? spec->gpu_model : NO_GPU_MODEL;
    GsRoom room = {.pes = pes,
                   .gpu_count = spec->gpus,
                   .memory = spec->memory > 0 ? ceil(spec->memory) : INFINITY,
                   .gpu_model = name_bits(&platform->capacity.gpu_models, model, true)};
    for (int gpu = 0; gpu < spec->gpus; gpu++)
        room.gpus[gpu] = GS_WHOLE_GPU;
    return room;
}

static bool add_partitions(Equipment *equipment, const GsResourceSpec *spec, GError **error) {
    if (spec->partition_count > MAX_PARTITIONS)
        return gs_input_error(error, "a resource has at most %d partitions", MAX_PARTITIONS);
    GsPartitionSpec *partitions = equipment->partitions =
        g_memdup2(spec->partitions, spec->partition_count * sizeof *partitions);
    for (int i = 0; i < spec->partition_count; i++) {
        if (!is_one_name(partitions[i].name))
            return gs_input_error(error, "the name of the partition '%s' must be one word",
                                  partitions[i].name);
        for (int earlier = 0; earlier < i; earlier++)
            if (g_ascii_strcasecmp(partitions[earlier].name, partitions[i].name) == 0)
                return gs_input_error(error, "there are two partitions named '%s'; rename one",
                                      partitions[i].name);
        partitions[i].name =
            g_string_chunk_insert_const(equipment->resource->platform->names, partitions[i].name);
    }
    equipment->partition_count = spec->partition_count;
    return true;
}

static bool find_partitions(const Equipment *equipment, const char *list, uint64_t *bits,
                            GError **error) {
    const char *names[MAX_PARTITIONS + 1] = {0};
    for (int i = 0; i < equipment->partition_count; i++)
        names[i] = equipment->partitions[i].name;
    g_auto(GStrv) words = g_strsplit_set(list ? list : "", NAME_SEPARATORS, -1);
    *bits = 0;
    for (char **word = words; *word; word++) {
        int place = 0;
        while (**word && names[place] && g_ascii_strcasecmp(names[place], *word) != 0)
            place++;
        if (**word && !names[0])
            return gs_input_error(error,
                                  "a machine is in the partition '%s', but the resource has no "
                                  "<partition>; add one of that name",
                                  *word);
        if (**word && !names[place])
            return gs_unknown_name_error(error, "partition", *word, names);
        *bits |= (uint64_t)(**word != '\0') << place;
    }
    *bits = *bits ? *bits : ANY_BIT;
    return true;
}

static bool check_machine(const GsMachineExtras *spec, GError **error) {
    if (spec->gpus < 0 || spec->gpus > GS_MAX_GPUS)
        return gs_input_error(error, "a machine has from 0 to %d GPUs", GS_MAX_GPUS);
    if (!spec->gpu_model || !*spec->gpu_model)
        return true;
    if (spec->gpus == 0)
        return gs_input_error(error, "a machine has the GPU model '%s', but no GPUs; give it gpus",
                              spec->gpu_model);
    return is_one_name(spec->gpu_model) ||
           gs_input_error(error, "the GPU model '%s' must be one word", spec->gpu_model);
}

static bool add_machines(Equipment *equipment, const GsResourceSpec *spec, GError **error) {
    Platform *platform = equipment->resource->platform;
    name_bits(&platform->capacity.gpu_models, NO_GPU_MODEL, true);
    uint64_t peopled = 0;
    for (int i = 0; i < spec->machine_kinds; i++) {
        const GsMachineExtras *row = extras_of(spec, i);
        uint64_t partitions = 0;
        if (!check_machine(row, error) ||
            !find_partitions(equipment, row->partitions, &partitions, error))
            return false;
        const GsRoom whole = whole_room(platform, spec->machines[i].pes, row);
        if (platform->capacity.gpu_models->len > GS_MAX_TAGS)
            return gs_input_error(error, "the grid would pass the limit of %d GPU models",
                                  MAX_GPU_MODELS);
        layout_add_machines(&equipment->layout, &whole, partitions, spec->machines[i].count);
        peopled |= partitions;
    }
    for (int i = 0; i < equipment->partition_count; i++)
        if (!(peopled >> i & 1))
            return gs_input_error(error,
                                  "the partition '%s' has no machine; name it in the partitions "
                                  "of a <machine>",
                                  equipment->partitions[i].name);
    return true;
}

static bool gives_only_pes(const GsResourceSpec *spec) {
    for (int i = 0; i < spec->machine_kinds; i++) {
        const GsMachineExtras *row = extras_of(spec, i);
        if (row->memory > 0 || row->gpus != 0 || row->gpu_model || row->partitions)
            return false;
    }
    return !spec->placement && spec->partition_count == 0;
}

bool equipment_add(GsResource *resource, const GsResourceSpec *spec, GError **error) {
    if (gives_only_pes(spec))
        return true;
    if (gs_resource_is_time_shared(resource))
        return gs_input_error(error,
                              "a time-shared resource pins no job to a machine, so it takes no "
                              "placement or partition, and its machines no memory or GPUs; give it "
                              "the policy space-shared, easy or conservative");
    Equipment *equipment = add_empty(resource);
    if (!add_partitions(equipment, spec, error) || !add_machines(equipment, spec, error))
        return false;
    resource->platform->capacity.has_memory |= equipment->layout.memory > 0;
    resource->platform->capacity.has_partitions |= equipment->partition_count > 0;
    resource_note_conditions(resource);
    return true;
}

void equipment_ensure(GsResource *resource) {
    if (resource->equipment)
        return;
    Layout *layout = &add_empty(resource)->layout;
    GsRoom whole = whole_room(resource->platform, 0, &no_extras);
    for (int machine = 0; machine < resource->machines.count; machine++) {
        whole.pes = resource->machines.all[machine].span.pes;
        layout_add_machines(layout, &whole, ANY_BIT, 1);
    }
    equipment_note_machines(resource);
    resource_note_conditions(resource);
}

static void equip_all(Platform *platform) {
    platform->is_equipped = true;
    platform->capacity.classes.resource_count = 0; /* the size of their machines now matters */
    for (int number = 0; number < platform_resource_count(platform); number++) {
        GsResource *resource = platform_resource(platform, number);
        equipment_ensure(resource);
        resource_target(resource)->fitting = &resource->equipment->fitting;
        plan_note_target(platform->plan, number);
    }
}

void platform_learn_needs(Platform *platform, GsJob *job, const GsJobExtras *extras) {
    Capacity *capacity = &platform->capacity;
    GsTaskDetail *detail = &job_ensure_detail(job)->detail;
    detail->gpus = extras->gpus;
    detail->nodes = extras->nodes;
    detail->exclusive = extras->exclusive;
    job->task.pes = MAX(job->task.pes, extras->nodes);
    if (extras->gpu_models)
        detail->gpu_models = name_bits(&capacity->gpu_models, extras->gpu_models, false);
    const char *partition = extras->partition ? extras->partition : "";
    if (capacity->has_partitions)
        detail->partition = g_string_chunk_insert_const(platform->names, partition);
    else
        platform->names_absent_partition |= *partition != '\0';
    if (!platform->is_equipped && (task_needs_machines(detail) || detail->partition ||
                                   (detail->memory > 0 && capacity->has_memory)))
        equip_all(platform);
}

bool gs_resource_has_gpu_models(const GsResource *resource) {
    return resource->equipment &&
           resource->equipment->layout.gpu_models &
               ~name_bits(&resource->platform->capacity.gpu_models, NO_GPU_MODEL, false);
}

static bool knows_partition(const Equipment *equipment, const char *name) {
    for (int i = 0; i < equipment->partition_count; i++)
        if (g_ascii_strcasecmp(name, equipment->partitions[i].name) == 0)
            return true;
    return equipment->partition_count == 0;
}

const char *platform_explain_misfit(const Platform *platform, const GsTask *task) {
    const GsTaskDetail *needs = task->detail;
    bool has_partition = !needs->partition || !*needs->partition;
    bool has_gpus = needs->gpus == 0, has_model = !needs->gpu_models;
    for (int number = 0; number < platform_resource_count(platform); number++) {
        const Equipment *equipment = platform_resource(platform, number)->equipment;
        if (!equipment)
            continue;
        has_partition = has_partition || knows_partition(equipment, needs->partition);
        has_gpus |= needs->gpus <= equipment->layout.largest.gpu_count;
        has_model |= (needs->gpu_models & equipment->layout.gpu_models) != 0;
    }
    if (!has_partition)
        return "no resource has the partition that was asked for";
    if (!has_gpus)
        return "more GPUs were asked for than any machine has";
    return has_model ? "no resource meets the requirements"
                     : "no machine has the GPU model that was asked for";
}
