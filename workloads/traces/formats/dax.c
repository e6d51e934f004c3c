/* Pegasus' DAX, versions 2 and 3. */
#include "workloads/traces/formats/dax_profiles.h"
#include "workloads/traces/formats/readers.h"
#include "workloads/traces/graph/graph.h"

typedef struct {
    const char *path;
    Log *log;
    Graph *graph;
    GHashTable *executables, *files; /* DaxFigures by name */
    bool has_jobs;
    int64_t negative, rounded, overridden, late;
} Dax;

static bool refuse(const Dax *dax, const xmlNode *element, const char *fault, GError **error) {
    gs_input_error(error, "<%s> %s", gs_xml_name(element), fault);
    return gs_locate_error(error, dax->path, gs_xml_line(element));
}

static bool read_figures(Dax *dax, const xmlNode *element, DaxFigures *figures, GError **error) {
    if (!dax_read_figures(element, dax->log, figures, error)) {
        g_prefix_error(error, "<%s> ", gs_xml_name(element));
        return gs_locate_error(error, dax->path, gs_xml_line(element));
    }
    /* Real files hold negative run times and sizes. */
    for (DaxFigure figure = 0; figure < DAX_FIGURES; figure++) {
        if (figure != DAX_PRIORITY && figures->values[figure] < 0) {
            figures->values[figure] = 0;
            dax->negative++;
        }
    }
    return true;
}

/* Fills in what the first lacks. Says whether the two disagree. */
static bool inherit(DaxFigures *own, const DaxFigures *general) {
    bool differs = false;
    for (DaxFigure figure = 0; general && figure < DAX_FIGURES; figure++) {
        if (isnan(own->values[figure]))
            own->values[figure] = general->values[figure];
        differs |= islessgreater(own->values[figure], general->values[figure]);
    }
    return differs;
}

static const char *attribute_or_empty(const xmlNode *element, const char *name) {
    const char *text = gs_xml_attribute(element, name);
    return text ? text : "";
}

static char *executable_name(const xmlNode *element, bool with_version) {
    return g_strconcat(attribute_or_empty(element, "namespace"),
                       "::", attribute_or_empty(element, "name"), ":",
                       with_version ? attribute_or_empty(element, "version") : "", NULL);
}

/* Of a <file> or an <executable>, which may have an entry for each site. */
static bool read_catalog_entry(Dax *dax, const xmlNode *element, GError **error) {
    DaxFigures figures;
    if (!read_figures(dax, element, &figures, error))
        return false;
    bool has_figures = false;
    for (DaxFigure figure = 0; figure < DAX_FIGURES; figure++)
        has_figures |= !isnan(figures.values[figure]);
    if (!has_figures)
        return true;
    const bool is_file = gs_xml_is(element, "file");
    GHashTable *catalog = is_file ? dax->files : dax->executables;
    g_autofree char *name =
        is_file ? g_strdup(attribute_or_empty(element, "name")) : executable_name(element, true);
    DaxFigures *earlier = g_hash_table_lookup(catalog, name);
    if (!earlier)
        g_hash_table_insert(catalog, g_steal_pointer(&name), g_memdup2(&figures, sizeof figures));
    else if (inherit(earlier, &figures))
        gs_cases_add(dax->log->unused, "profiles of a repeated file or executable");
    dax->late += dax->has_jobs;
    return true;
}

static const DaxFigures *executable_of(const Dax *dax, const xmlNode *job) {
    const DaxFigures *figures = NULL;
    for (int exact = 1; exact >= 0 && !figures && g_hash_table_size(dax->executables); exact--) {
        g_autofree char *name = executable_name(job, exact);
        figures = g_hash_table_lookup(dax->executables, name);
    }
    return figures;
}

static FileUse use_of_output(const xmlNode *use) {
    return g_strcmp0(gs_xml_attribute(use, "transfer"), "false") == 0 ||
                   g_strcmp0(gs_xml_attribute(use, "dontTransfer"), "true") == 0
               ? FILE_SCRATCH
               : FILE_WRITTEN;
}

static bool read_use(Dax *dax, const xmlNode *use, const char *link, GError **error) {
    const char *name = gs_xml_attribute(use, "file");
    name = name ? name : gs_xml_attribute(use, "name");
    DaxFigures figures;
    if (!name)
        return refuse(dax, use, "needs a file or a name", error);
    if (!read_figures(dax, use, &figures, error))
        return false;
    if (isnan(figures.values[DAX_SIZE]))
        inherit(&figures, g_hash_table_lookup(dax->files, name));
    const bool both = g_ascii_strcasecmp(link, "inout") == 0;
    const bool reads = both || g_ascii_strcasecmp(link, "input") == 0;
    const bool writes = both || (!reads && g_ascii_strcasecmp(link, "output") == 0);
    if (reads)
        graph_add_file(dax->graph, name, figures.values[DAX_SIZE], FILE_READ);
    if (writes)
        graph_add_file(dax->graph, name, figures.values[DAX_SIZE], use_of_output(use));
    if (!reads && !writes && g_ascii_strcasecmp(link, "none") != 0)
        gs_cases_add(dax->log->unused, "uses that are neither input nor output");
    return true;
}

/* The streams come last, since a <uses> of the same file says more. */
static bool read_uses(Dax *dax, const xmlNode *job, GError **error) {
    bool has_others = false;
    for (const xmlNode *node = job->children; node; node = node->next)
        if (!gs_xml_is(node, "uses"))
            has_others = true;
        else if (!read_use(dax, node, attribute_or_empty(node, "link"), error))
            return false;
    for (const xmlNode *node = job->children; has_others && node; node = node->next) {
        const bool is_input = gs_xml_is(node, "stdin");
        if ((is_input || gs_xml_is(node, "stdout") || gs_xml_is(node, "stderr")) &&
            !read_use(dax, node, is_input ? "input" : "output", error))
            return false;
    }
    return true;
}

static double figure_or(const DaxFigures *figures, DaxFigure figure, double fallback) {
    return isnan(figures->values[figure]) ? fallback : figures->values[figure];
}

static bool read_job(Dax *dax, const xmlNode *element, GError **error) {
    DaxFigures figures;
    if (!read_figures(dax, element, &figures, error))
        return false;
    dax->overridden += inherit(&figures, executable_of(dax, element));
    dax->has_jobs = true;
    const double pes = figure_or(&figures, DAX_CORES, 1);
    if (isnan(figures.values[DAX_RUNTIME]))
        return refuse(dax, element, "needs a runtime, in seconds", error);
    if (!is_pe_count(pes))
        return refuse(dax, element, "needs cores to be a whole number from 1", error);
    GsJobSpec job = gs_job_spec(0, figures.values[DAX_RUNTIME]);
    job.pes = (int)pes;
    job.priority = nearest_priority(figure_or(&figures, DAX_PRIORITY, 0), &dax->rounded);
    job.extras = &(GsJobExtras){.memory = figure_or(&figures, DAX_MEMORY, 0) * (1 << 20) / pes};
    return graph_add_task(dax->graph, attribute_or_empty(element, "id"), &job, gs_xml_line(element),
                          error) &&
           read_uses(dax, element, error);
}

static bool read_child(const Dax *dax, const xmlNode *element, GError **error) {
    const char *child = gs_xml_attribute(element, "ref");
    for (const xmlNode *node = element->children; node; node = node->next) {
        if (!gs_xml_is(node, "parent"))
            continue;
        const char *parent = gs_xml_attribute(node, "ref");
        if (!child || !parent)
            return refuse(dax, child ? node : element, "needs a ref that is a job's id", error);
        graph_add_edge(dax->graph, parent, child, gs_xml_line(node));
    }
    return true;
}

static bool read_element(const xmlNode *element, void *dax, GError **error) {
    if (element->parent->type == XML_DOCUMENT_NODE)
        return gs_xml_is(element, "adag") ||
               refuse(dax, element, "is no workflow; DAX starts with <adag>", error);
    if (gs_xml_is(element, "dag") || gs_xml_is(element, "dax") || gs_xml_is(element, "adag"))
        return refuse(dax, element, "stands for another file's jobs; put those in its place",
                      error);
    if (gs_xml_is(element, "job"))
        return read_job(dax, element, error);
    if (gs_xml_is(element, "file") || gs_xml_is(element, "executable"))
        return read_catalog_entry(dax, element, error);
    if (gs_xml_is(element, "transformation"))
        gs_cases_add(((Dax *)dax)->log->unused, "transformation");
    return !gs_xml_is(element, "child") || read_child(dax, element, error);
}

bool read_dax(Input *input, GError **error) {
    g_autoptr(Graph) graph = graph_new(locator_for_file(input->path));
    g_autoptr(GHashTable) executables =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Dax dax = {input->path, input->log, graph, executables, .files = files};
    if (!gs_xml_stream(input->lines, read_element, &dax, error))
        return false;
    log_remark_count(input->log, dax.negative, "negative run times and sizes taken as 0");
    log_remark_count(input->log, dax.rounded, ROUNDED_PRIORITIES);
    log_remark_count(input->log, dax.overridden,
                     "jobs whose own figures replace their executable's");
    log_remark_count(input->log, dax.late,
                     "files and executables that hold only for the jobs listed after them");
    return graph_finish(graph, input->log, error);
}
