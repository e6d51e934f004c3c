#pragma once

#include <gridspan/registry.h>

/* Says that the types so far are the built-in ones, whose names a plugin may take. */
void registry_mark_built_ins(GsRegistry *registry);

bool registry_is_built_in(const GsRegistry *registry, const GsType *type);
