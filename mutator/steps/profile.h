/* What a step may ask of a module's consumer, beyond what the module asks already. */
#pragma once

#include "mutator/ir/module.h"

struct profile {
    bool keeps_demands; /* no new capability, extension, resource or version */
};

/* One thing that code needs. It is in core SPIR-V from `version`, and before that there is only
 * the extension, if any. */
struct requirement {
    uint32_t capability; /* 0 for none: no step needs to ask for Matrix */
    uint32_t version;    /* 0 for all; UINT32_MAX if it is only ever an extension */
    const char *extension;
};

/* The most words that require() adds. */
enum {
    REQUIREMENT_WORDS = 16
};

bool profile_parse(struct profile *profile, const char *text, struct problem *problem);
const char *profile_name(const struct profile *profile);

/* By its own OpCapability, and not through one that implies it. */
bool module_has_capability(const struct module *module, uint32_t capability);
bool module_has_extension(const struct module *module, const char *name);

/* Whether the module has it, or may get it. */
bool profile_allows(const struct profile *profile, const struct module *module,
                    struct requirement requirement);
/* Adds what the module lacks of it. */
void require(struct module *module, struct requirement requirement);
