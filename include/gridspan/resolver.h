/* The only way from a scenario to a file. Its caller decides which files there are. */
#pragma once

#include <gridspan/plugin.h>

GS_BEGIN_DECLS

/* Gives the path to open for a name in a scenario, or refuses it. The caller frees the path. */
typedef char *(*GsLocateFunc)(const char *name, void *data, GError **error);

GsResolver *gs_resolver_new(GsLocateFunc locate, void *data, GDestroyNotify free_data);

/* Allows every file, and takes relative names from a folder. */
GsResolver *gs_resolver_new_for_folder(const char *folder);

void gs_resolver_free(GsResolver *resolver);

/* How to read one format of file. The result is shared between threads, so it must not change. */
typedef struct {
    void *(*read)(const char *path, const void *options, GError **error);
    GDestroyNotify free;
} GsFileReader;

/* Reads a file once for all the runs that ask for it, and keeps the result as long as the resolver
 * lives. The variant is any text that tells one set of options from another. A NULL resolver
 * refuses every file. */
const void *gs_resolver_read(GsResolver *resolver, const char *name, const GsFileReader *reader,
                             const char *variant, const void *options, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsResolver, gs_resolver_free)

GS_END_DECLS
