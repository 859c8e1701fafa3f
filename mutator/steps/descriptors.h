/* The descriptors that a module declares, for all its entry points together. */
#pragma once

#include "mutator/steps/profile.h"

struct descriptors {
    /* An array of unknown length counts as more than any limit. */
    uint64_t of_kind[RESOURCE_KIND_COUNT], total;
    uint32_t low_bindings; /* a bit for each binding number under 32 that any set uses */
    bool is_known;         /* not if there are too many annotations, or a group hides a binding */
};

struct descriptors descriptors_of(const struct module *module);
