#include "tools/testbed/api/past_grid.h"

static char *choice_key(const json_t *row) {
    return g_strdup_printf("%lld %s", integer_of(row, "choice"), text_of(row, "application"));
}

static char *resource_key(const json_t *row) {
    return g_strdup_printf("%lld", integer_of(row, "resource"));
}

/* A resource that was changed between jobs has its latest terms, and PEs enough for them all. */
static void add_member(PastGrid *grid, json_t *member) {
    json_t *target = member_object(grid->targets, text_of(member, "name"));
    const Id pes = MAX(integer_of(target, "pes"), integer_of(member, "pes"));
    json_object_update(target, member);
    json_object_set_new(target, "pes", json_integer(pes));
    g_autofree char *resource = resource_key(member), *key = choice_key(member);
    json_object_set(grid->by_id, resource, target);
    json_t *choice = member_object(grid->choices, key);
    json_object_set(choice, "application", json_object_get(member, "application"));
    add_to_set(member_object(choice, "names"), text_of(member, "name"));
}

/* An application's tag is its name. It has more, such as sleep#2, if its jobs had other targets. */
static void add_tags(PastGrid *grid) {
    g_autoptr(json_t) by_application = json_object();
    FOR_EACH_MEMBER (key, choice, grid->choices) {
        const char *application = text_of(choice, "application");
        json_t *tags = member_object(by_application, application);
        g_autofree char *names = join_names(json_object_get(choice, "names"), " ");
        if (!has_member(tags, names)) {
            const size_t number = json_object_size(tags) + 1;
            json_object_set_new(tags, names,
                                number == 1 ? json_string(application)
                                            : json_sprintf("%s#%zu", application, number));
            grid->tag_count++;
        }
        json_object_set(choice, "tag", json_object_get(tags, names));
        FOR_EACH_MEMBER (name, member, json_object_get(choice, "names"))
            add_to_set(member_object(json_object_get(grid->targets, name), "tags"),
                       text_of(choice, "tag"));
    }
}

PastGrid past_grid_read(const Selection *selection, const Request *request) {
    PastGrid grid = {json_object(), json_object(), json_object(), 0};
    g_autoptr(json_t) members = selection_query(
        selection, request,
        "SELECT choice, application, resource, name, pes, mips, price FROM "
        "(SELECT choice, application, max(id) AS latest FROM chosen GROUP BY choice, application) "
        "JOIN choice_members USING (choice) ORDER BY resource, latest");
    FOR_EACH (member, members)
        add_member(&grid, member);
    add_tags(&grid);
    return grid;
}

void past_grid_clear(PastGrid *grid) {
    json_decref(grid->targets);
    json_decref(grid->by_id);
    json_decref(grid->choices);
}

static const json_t *choice_of(const PastGrid *grid, const json_t *job) {
    g_autofree char *key = choice_key(job);
    return json_object_get(grid->choices, key);
}

const json_t *past_grid_usable(const PastGrid *grid, const json_t *job) {
    return json_object_get(choice_of(grid, job), "names");
}

double past_grid_mips(const PastGrid *grid, const json_t *job) {
    g_autofree char *resource = resource_key(job);
    return number_of(json_object_get(grid->by_id, resource), "mips");
}

const char *past_grid_tag(const PastGrid *grid, const json_t *job) {
    return text_of(choice_of(grid, job), "tag");
}
