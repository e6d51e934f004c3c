#include "lib/experiment/instances.h"

#include <gridspan/bound.h>
#include <gridspan/workload.h>

enum {
    BRAUN_TASKS = 512,
    BRAUN_MACHINES = 16,
    CELLS_FOR_EDGES = 32,     /* about what a task's name and edges take */
    STAYING_CELLS = 32 << 20, /* files past this many in all are read again when their turn comes */
};

struct Instances {
    GPtrArray *all;
    GsEtcLayout layout;
    GsEtcMethod method;
    int first_class, drawn_per_class;
    char *speeds; /* the layout's */
    char *busy_power, *idle_power;
    bool are_graphs;
    double bandwidth;
    GsGraphClass *graph_classes;
    GStringChunk *class_names;
    uint64_t seed;
    size_t staying_cells;
    GMutex lock;
    int last_released; /* its next run is about to start, so it keeps its matrix; or -1 */
};

GsEtc *gs_experiment_draw_matrix(GsEtcClass etc_class, GsEtcMethod method,
                                 const GsEtcLayout *layout, uint64_t seed, int index,
                                 GError **error) {
    const GsSeed family = gs_seed_for(gs_seed(seed, 0), "class", gs_etc_class_name(etc_class));
    GsRandom random = gs_random(gs_seed_nth(family, index), "matrix");
    return gs_etc_generate(etc_class, method, layout->tasks ? layout->tasks : BRAUN_TASKS,
                           layout->machines ? layout->machines : BRAUN_MACHINES, &random, error);
}

/* Such as fft-100-ccr1-h0.5. */
static char *graph_class_name(const GsGraphClass *graph_class) {
    g_auto(GStrv) families = g_strsplit(GS_GRAPH_FAMILIES, "|", -1);
    char ccr[G_ASCII_DTOSTR_BUF_SIZE], heterogeneity[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup_printf(
        "%s-%d-ccr%s-h%s", families[graph_class->family], graph_class->tasks,
        g_ascii_formatd(ccr, sizeof ccr, "%.15g", graph_class->ccr),
        g_ascii_formatd(heterogeneity, sizeof heterogeneity, "%.15g", graph_class->heterogeneity));
}

GsTaskGraph *gs_experiment_draw_graph(const GsGraphClass *graph_class, uint64_t seed, int index,
                                      GError **error) {
    g_autofree char *name = graph_class_name(graph_class);
    GsRandom random =
        gs_random(gs_seed_nth(gs_seed_for(gs_seed(seed, 0), "class", name), index), "graph");
    return gs_task_graph_generate(graph_class, &random, error);
}

static void unload(Instance *instance) {
    g_clear_pointer(&instance->matrix, gs_etc_free);
    g_clear_pointer(&instance->graph, gs_task_graph_free);
}

static void free_instance(void *data) {
    Instance *instance = data;
    g_free(instance->name);
    g_free(instance->path);
    unload(instance);
    matrix_bound_clear(&instance->bound);
    g_datalist_clear(&instance->objective_bounds);
    gs_lower_front_free(instance->lower_front);
    g_mutex_clear(&instance->lock);
    g_mutex_clear(&instance->bound_lock);
    g_free(instance);
}

static Instance *add_instance(Instances *instances, char *name, const char *class_name) {
    Instance *instance = g_new0(Instance, 1);
    instance->name = name;
    instance->class_name = class_name;
    instance->best_published = instance->bound.quick.value = NAN;
    instance->graph_bounds[0] = instance->graph_bounds[1] = NAN;
    g_mutex_init(&instance->lock);
    g_mutex_init(&instance->bound_lock);
    g_ptr_array_add(instances->all, instance);
    return instance;
}

static const char *class_in_name(const char *name) {
    for (int i = 0; i < GS_ETC_CLASS_COUNT; i++)
        if (strstr(name, gs_etc_class_name(gs_etc_class_at(i))))
            return gs_etc_class_name(gs_etc_class_at(i));
    return "";
}

/* A matrix that the powers do not fit is unloaded. */
static bool add_power(const Instances *instances, Instance *instance, GError **error) {
    if (!instance->matrix ||
        gs_etc_set_power(instance->matrix, instances->busy_power, instances->idle_power, error))
        return true;
    unload(instance);
    g_prefix_error(error, "%s: ", instance->name);
    return false;
}

/* Reads the instance's file, and gives its hash. */
static bool load(const Instances *instances, Instance *instance, uint64_t *hash, GError **error) {
    if (instances->are_graphs)
        instance->graph =
            gs_task_graph_read(instance->path, instances->speeds, instances->bandwidth, error);
    else
        instance->matrix = gs_etc_read(instance->path, &instances->layout, error);
    if ((!instance->graph && !instance->matrix) || !add_power(instances, instance, error))
        return false;
    *hash = instance->graph ? gs_task_graph_hash(instance->graph) : gs_etc_hash(instance->matrix);
    return true;
}

static bool add_file(Instances *instances, const char *path, GError **error) {
    const bool is_regular = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (is_regular && gs_is_task_graph_file(path) != instances->are_graphs)
        return gs_input_error(error,
                              "%s: this is %s task graph, unlike the first file; compare graphs "
                              "and matrices apart",
                              path, instances->are_graphs ? "no" : "a");
    Instance *instance = add_instance(instances, g_path_get_basename(path), "");
    instance->path = g_strdup(path);
    if (!load(instances, instance, &instance->hash, error))
        return false;
    const GsEtc *matrix = instance->matrix;
    const GsPublicInstance *known = matrix ? gs_etc_identify(matrix) : NULL;
    instance->class_name = known ? known->class_name : class_in_name(instance->name);
    instance->best_published = known ? known->best_published : NAN;
    const size_t cells =
        matrix ? (size_t)matrix->tasks * matrix->machines
               : (size_t)instance->graph->tasks * (instance->graph->machines + CELLS_FOR_EDGES);
    instance->stays = instances->staying_cells == 0 ||
                      instances->staying_cells + cells <= STAYING_CELLS || !is_regular;
    if (instance->stays)
        instances->staying_cells += cells;
    else
        unload(instance);
    return true;
}

static int compare_paths(const void *first, const void *second) {
    return strverscmp(*(const char *const *)first, *(const char *const *)second);
}

static bool is_about_the_folder(const char *name) {
    return *name == '.' || g_ascii_strncasecmp(name, "readme", strlen("readme")) == 0 ||
           g_str_has_suffix(name, ".md");
}

static GPtrArray *list_folder(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!is_about_the_folder(name) && !g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

bool is_of_graphs(const GsComparison *comparison) {
    const char *path = comparison->paths ? *comparison->paths : NULL;
    if (!path)
        return comparison->graph_class_count > 0;
    g_autoptr(GPtrArray) paths = list_folder(path);
    return gs_is_task_graph_file(paths->len > 0 ? paths->pdata[0] : path);
}

static bool add_folder(Instances *instances, const char *folder, GError **error) {
    g_autoptr(GPtrArray) paths = list_folder(folder);
    if (paths->len == 0)
        return gs_input_error(error, "%s: found no files directly in the folder", folder);
    for (guint i = 0; i < paths->len; i++)
        if (!add_file(instances, paths->pdata[i], error))
            return false;
    return true;
}

/* Files go by their paths if any two have the same name. */
static void tell_names_apart(Instances *instances) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < instances_count(instances); i++)
        g_hash_table_add(names, instances_at(instances, i)->name);
    if (g_hash_table_size(names) == instances->all->len)
        return;
    for (int i = 0; i < instances_count(instances); i++) {
        Instance *instance = instances_at(instances, i);
        g_free(instance->name);
        instance->name = g_strdup(instance->path);
    }
}

static bool check_options(const GsComparison *comparison, bool are_graphs, GError **error) {
    const bool is_missing = comparison->paths && *comparison->paths &&
                            !g_file_test(*comparison->paths, G_FILE_TEST_EXISTS);
    if (!are_graphs)
        return comparison->bandwidth == 0 || is_missing ||
               gs_input_error(error, "--bandwidth is for task graphs, and not for matrices");
    const char *option = comparison->front              ? "front"
                         : comparison->layout.tasks > 0 ? "shape"
                         : comparison->layout.transpose ? "transpose"
                         : comparison->busy_power       ? "busy-power"
                         : comparison->idle_power       ? "idle-power"
                                                        : NULL;
    return !option ||
           gs_input_error(error, "--%s is for matrices, and not for task graphs", option);
}

static void add_drawn(Instances *instances, int classes) {
    for (int i = 0; i < classes; i++) {
        g_autofree char *name =
            instances->graph_classes
                ? graph_class_name(&instances->graph_classes[i])
                : g_strdup(gs_etc_class_name(gs_etc_class_at(instances->first_class + i)));
        const char *class_name = g_string_chunk_insert(instances->class_names, name);
        for (int k = 1; k <= instances->drawn_per_class; k++)
            add_instance(instances, g_strdup_printf("%s-%d", name, k), class_name)->hash =
                instances->graph_classes ? instances->graph_classes[i].machines : 0;
    }
}

Instances *instances_new(const GsComparison *comparison, uint64_t seed, GError **error) {
    const bool are_graphs = is_of_graphs(comparison);
    if (!check_options(comparison, are_graphs, error))
        return NULL;
    if ((int64_t)comparison->graph_class_count * comparison->drawn_per_class > GS_MAX_RUNS) {
        gs_input_error(error, "that draws more graphs than the limit of %d runs", GS_MAX_RUNS);
        return NULL;
    }
    const bool is_braun = comparison->suite == GS_SUITE_BRAUN;
    Instances *instances = g_new(Instances, 1);
    *instances = (Instances){.all = g_ptr_array_new_with_free_func(free_instance),
                             .layout = comparison->layout,
                             .method = comparison->method,
                             .first_class = is_braun ? 0 : GS_ETC_CLASS_COUNT,
                             .drawn_per_class = comparison->drawn_per_class,
                             .busy_power = g_strdup(comparison->busy_power),
                             .idle_power = g_strdup(comparison->idle_power),
                             .are_graphs = are_graphs,
                             .bandwidth = comparison->bandwidth,
                             .graph_classes =
                                 g_memdup2(comparison->graph_classes,
                                           comparison->graph_class_count * sizeof(GsGraphClass)),
                             .class_names = g_string_chunk_new(256),
                             .seed = seed,
                             .last_released = -1};
    g_mutex_init(&instances->lock);
    instances->layout.speeds = instances->speeds = g_strdup(comparison->layout.speeds);
    add_drawn(instances, are_graphs ? comparison->graph_class_count
                         : is_braun ? GS_ETC_CLASS_COUNT
                                    : GS_ETC_FAMILY_COUNT);
    for (const char *const *path = comparison->paths; path && *path; path++)
        if (!(g_file_test(*path, G_FILE_TEST_IS_DIR) ? add_folder : add_file)(instances, *path,
                                                                              error)) {
            instances_free(instances);
            return NULL;
        }
    tell_names_apart(instances);
    return instances;
}

void instances_free(Instances *instances) {
    if (!instances)
        return;
    g_ptr_array_unref(instances->all);
    g_mutex_clear(&instances->lock);
    g_free(instances->speeds);
    g_free(instances->busy_power);
    g_free(instances->idle_power);
    g_free(instances->graph_classes);
    g_string_chunk_free(instances->class_names);
    g_free(instances);
}

int instances_count(const Instances *instances) {
    return (int)instances->all->len;
}

Instance *instances_at(const Instances *instances, int index) {
    return instances->all->pdata[index];
}

static bool draw(const Instances *instances, int index, GError **error) {
    Instance *instance = instances_at(instances, index);
    const int place = index / instances->drawn_per_class, nth = index % instances->drawn_per_class;
    if (instances->graph_classes)
        instance->graph =
            gs_experiment_draw_graph(&instances->graph_classes[place], instances->seed, nth, error);
    else
        instance->matrix = gs_experiment_draw_matrix(
            gs_etc_class_at(instances->first_class + place), instances->method, &instances->layout,
            instances->seed, nth, error);
    return (instance->graph || instance->matrix) && add_power(instances, instance, error);
}

static bool fetch(const Instances *instances, int index, GError **error) {
    Instance *instance = instances_at(instances, index);
    uint64_t hash = 0;
    if (!instance->path)
        return draw(instances, index, error);
    if (!load(instances, instance, &hash, error))
        return false;
    if (hash == instance->hash)
        return true;
    unload(instance);
    return gs_input_error(error, "%s: the file changed during the experiment", instance->path);
}

bool instances_acquire(Instances *instances, int index, GError **error) {
    Instance *instance = instances_at(instances, index);
    g_mutex_lock(&instance->lock);
    const bool acquired = instance->matrix || instance->graph || fetch(instances, index, error);
    instance->users += acquired;
    g_mutex_unlock(&instance->lock);
    return acquired;
}

void instances_release(Instances *instances, int index) {
    g_mutex_lock(&instances->lock);
    const int previous = instances->last_released;
    instances->last_released = index;
    g_mutex_unlock(&instances->lock);
    if (previous < 0)
        return;
    Instance *instance = instances_at(instances, previous);
    g_mutex_lock(&instance->lock);
    if (--instance->users == 0 && !instance->stays)
        unload(instance);
    g_mutex_unlock(&instance->lock);
}

static MatrixBound find_bound(Instance *instance, bool is_tight, bool wants_proof) {
    g_mutex_lock(&instance->bound_lock);
    if (isnan(instance->bound.quick.value) || (is_tight && !instance->is_tightened))
        instance->bound = matrix_bound_find(instance->matrix, is_tight, wants_proof);
    instance->is_tightened |= is_tight;
    const MatrixBound bound = instance->bound;
    g_mutex_unlock(&instance->bound_lock);
    return bound;
}

GsQuickBound instance_quick_bound(Instance *instance) {
    if (!instance->graph)
        return find_bound(instance, false, false).quick;
    instance_graph_bound(instance, false);
    return instance->bound.quick;
}

double instance_graph_bound(Instance *instance, bool is_tight) {
    const GsTaskGraph *graph = instance->graph;
    double *bounds = instance->graph_bounds;
    g_mutex_lock(&instance->bound_lock);
    if (isnan(bounds[0])) {
        instance->bound.quick = gs_quick_bound(graph->times, graph->tasks, graph->machines);
        bounds[0] = fmax(instance->bound.quick.value, gs_task_graph_bound(graph));
    }
    if (is_tight && isnan(bounds[1]))
        bounds[1] = gs_task_graph_tighten(graph, bounds[0]);
    const double bound = bounds[is_tight];
    g_mutex_unlock(&instance->bound_lock);
    return bound;
}

MatrixBound instance_tight_bound(Instance *instance, bool wants_proof) {
    return find_bound(instance, true, wants_proof);
}

ObjectiveBound instance_objective_bound(Instance *instance, const GsObjective *objective) {
    g_mutex_lock(&instance->bound_lock);
    const GQuark key = g_quark_from_static_string(objective->name);
    ObjectiveBound *bound = g_datalist_id_get_data(&instance->objective_bounds, key);
    if (!bound) {
        bound = g_new(ObjectiveBound, 1);
        bound->value = objective->bound(instance->matrix, &bound->is_cut_short);
        g_datalist_id_set_data_full(&instance->objective_bounds, key, bound, g_free);
    }
    g_mutex_unlock(&instance->bound_lock);
    return *bound;
}

const GsLowerFront *instance_lower_front(Instance *instance) {
    g_mutex_lock(&instance->bound_lock);
    if (!instance->lower_front)
        instance->lower_front = gs_lower_front_new(instance->matrix);
    g_mutex_unlock(&instance->bound_lock);
    return instance->lower_front;
}
