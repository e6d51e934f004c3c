#include "lib/results/inventory.h"

#include "lib/results/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    HEAD_BYTES = sizeof(uint64_t),
};

static void stamp_block(Stamp *stamp, const unsigned char *bytes, size_t count) {
    for (size_t i = 0; stamp->size + i < HEAD_BYTES && i < count; i++)
        stamp->head |= (uint64_t)bytes[i] << (CHAR_BIT * (stamp->size + i));
    stamp->checksum = crc32_z(stamp->checksum, bytes, count);
    stamp->has_zeros = stamp->has_zeros || memchr(bytes, 0, count);
    stamp->is_blank = stamp->is_blank && !*bytes && memcmp(bytes, bytes + 1, count - 1) == 0;
    stamp->size += count;
}

bool stamp_file(const char *path, Stamp *stamp) {
    *stamp = (Stamp){.is_blank = true};
    const int file = open_regular_file(path);
    if (file < 0)
        return false;
    unsigned char bytes[BLOCK_BYTES];
    ssize_t count;
    while ((count = read(file, bytes, sizeof bytes)) > 0)
        stamp_block(stamp, bytes, count);
    close(file);
    return count == 0;
}

bool stamps_match(Stamp one, Stamp other) {
    return one.size == other.size && one.checksum == other.checksum && one.head == other.head;
}

static bool looks_damaged(Stamp now, Stamp written) {
    for (int shift = 0; shift < CHAR_BIT * HEAD_BYTES; shift += CHAR_BIT) {
        const unsigned char byte = now.head >> shift;
        if (byte != 0 && byte != (unsigned char)(written.head >> shift))
            return false;
    }
    return now.size < written.size || now.has_zeros;
}

static void clear_entry(void *entry) {
    g_free(((Entry *)entry)->name);
}

Inventory *inventory_new(void) {
    Inventory *inventory = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(inventory, clear_entry);
    return inventory;
}

void inventory_add(Inventory *inventory, const char *name, Stamp stamp) {
    g_array_append_vals(inventory, &(Entry){g_strdup(name), stamp}, 1);
}

bool inventory_add_file(Inventory *inventory, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    Stamp stamp;
    if (!stamp_file(path, &stamp))
        return false;
    inventory_add(inventory, name, stamp);
    return true;
}

static bool add_folder(Inventory *inventory, const char *draft, const char *inner) {
    g_autofree char *path = g_build_filename(draft, inner, NULL);
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *whole = g_build_filename(inner, name, NULL);
        if (!inventory_add_file(inventory, draft, whole) && !add_folder(inventory, draft, whole))
            return false;
    }
    return entries;
}

static int compare_names(const void *first, const void *second) {
    return strcmp(((const Entry *)first)->name, ((const Entry *)second)->name);
}

Inventory *inventory_of_draft(const char *draft, GError **error) {
    g_autoptr(Inventory) inventory = inventory_new();
    if (!add_folder(inventory, draft, "")) {
        gs_run_error(error, "%s: cannot read back what was written", draft);
        return NULL;
    }
    g_array_sort(inventory, compare_names);
    return g_steal_pointer(&inventory);
}

json_t *inventory_to_json(const Inventory *inventory) {
    json_t *array = json_array();
    FOR_EACH_ENTRY(entry, inventory)
    json_array_append_new(array, json_sprintf("%08" PRIx64 " %016" PRIx64 " %" PRIu64 " %s",
                                              entry->stamp.checksum, entry->stamp.head,
                                              entry->stamp.size, entry->name));
    return array;
}

/* A list may come from anywhere, and must name nothing outside its folder. */
static bool is_inside(const char *name) {
    const char *slash = strchr(name, '/');
    return g_ascii_isalnum(*name) &&
           (!slash || (g_ascii_isalnum(slash[1]) && !strchr(slash + 1, '/')));
}

Inventory *inventory_from_json(const json_t *array) {
    g_autoptr(Inventory) inventory = inventory_new();
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (!text)
            return NULL;
        char *end;
        Stamp stamp = {.checksum = g_ascii_strtoull(text, &end, 16)};
        stamp.head = g_ascii_strtoull(end, &end, 16);
        stamp.size = g_ascii_strtoull(end, &end, 10);
        if (*end != ' ' || !is_inside(end + 1))
            return NULL;
        inventory_add(inventory, end + 1, stamp);
    }
    return json_is_array(array) ? g_steal_pointer(&inventory) : NULL;
}

static bool has_foreign_parent(const char *folder, const char *name) {
    const char *slash = strchr(name, '/');
    g_autofree char *parent =
        slash ? g_strdup_printf("%s/%.*s", folder, (int)(slash - name), name) : NULL;
    return parent && file_type(parent) != 0 && file_type(parent) != S_IFDIR;
}

Condition inventory_judge(const Inventory *inventory, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (has_foreign_parent(folder, name))
        return FILE_FOREIGN;
    const mode_t type = file_type(path);
    Stamp now;
    if (type != S_IFREG || !stamp_file(path, &now))
        return type == 0 ? FILE_ABSENT : FILE_FOREIGN;
    Condition condition = FILE_FOREIGN;
    FOR_EACH_ENTRY(entry, inventory) {
        if (strcmp(entry->name, name) != 0)
            continue;
        if (stamps_match(now, entry->stamp))
            return FILE_INTACT;
        if (looks_damaged(now, entry->stamp))
            condition = now.is_blank ? FILE_BLANK : FILE_DAMAGED;
    }
    return condition;
}

const char *entry_damage(const Entry *entry, const char *folder) {
    g_autofree char *path = g_build_filename(folder, entry->name, NULL);
    Stamp now;
    if (!stamp_file(path, &now))
        return file_type(path) == 0 ? "is missing" : "cannot be read";
    if (stamps_match(now, entry->stamp))
        return NULL;
    if (!looks_damaged(now, entry->stamp))
        return "has been changed";
    return now.has_zeros ? "is damaged by zeros" : now.size == 0 ? "is empty" : "is cut short";
}

bool inventory_remove(const Inventory *inventory, const char *folder, GError **error) {
    FOR_EACH_ENTRY(entry, inventory) {
        const Condition condition = inventory_judge(inventory, folder, entry->name);
        g_autofree char *path = g_build_filename(folder, entry->name, NULL);
        if ((condition == FILE_INTACT || condition == FILE_BLANK) && unlink(path) != 0)
            return write_error(path, errno, error);
    }
    return true;
}
