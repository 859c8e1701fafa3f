/* What a step may ask of a module's consumer, beyond what the module asks already. */
#pragma once

#include "mutator/ir/module.h"

/* For one stage. */
struct profile_limits {
    uint32_t invocations; /* in a workgroup */
    uint32_t shared_bytes, push_constant_bytes;
    uint32_t storage_buffers, uniform_buffers, sampled_images, storage_images, samplers;
    uint32_t sets;
    uint32_t fragment_outputs, varyings; /* in locations */
};

/* What a consumer may lack, though no capability stands for it. See docs/profiles.md. */
enum profile_lack {
    LACKS_COMBINED_SAMPLERS,
    LACKS_DESCRIPTOR_ARRAYS,
    LACKS_TEXEL_BUFFERS,
    LACKS_FREE_LAYOUTS,
    LACKS_VERTEX_STORES,
    LACKS_FRAGMENT_STORES,
    LACKS_VERTEX_SUBGROUPS,
    LACKS_FRAGMENT_SUBGROUPS,
    LACKS_SUBGROUP_EXTENDED_TYPES,
    LACKS_COUNT,
};

enum resource_kind {
    RESOURCE_STORAGE_BUFFER,
    RESOURCE_UNIFORM_BUFFER,
    RESOURCE_SAMPLED_IMAGE, /* or a uniform texel buffer */
    RESOURCE_STORAGE_IMAGE, /* or a storage texel buffer */
    RESOURCE_SAMPLER,
    RESOURCE_COMBINED_SAMPLER, /* counts as a sampled image and as a sampler */
    RESOURCE_KIND_COUNT,
};

enum {
    PROFILE_CAPABILITIES = 1 << 14, /* well above every number that is assigned */
    PROFILE_LATEST_MINOR = 6,
};

/* Copies share what it points to, which never changes once it is read. */
struct profile {
    bool keeps_demands;   /* no new capability, extension, resource or version */
    bool allows_unlisted; /* every capability and extension */
    uint32_t version;     /* the latest that a module may be raised to, as a header word */
    uint32_t lacks;       /* a bit for each profile_lack */
    struct profile_limits limits;
    uint8_t *capabilities;         /* a bit for each; NULL for none */
    LIST(const char *) extensions; /* sorted */
    LIST(const char *) lines;      /* what a log needs to bring it back */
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

static inline bool profile_lacks(const struct profile *profile, enum profile_lack lack)
{
    return profile->lacks >> lack & 1;
}

/* Takes out what is invalid in the environment that the module's marker names. */
void profile_narrow_to_env(struct profile *profile, const struct module *module);

/* Whether `count` more descriptors fit. It reads the annotations, so ask it last. */
bool profile_has_room_for(const struct profile *profile, const struct module *module,
                          enum resource_kind kind, uint32_t count);

/* By its own OpCapability, and not through one that implies it. */
bool module_has_capability(const struct module *module, uint32_t capability);
bool module_has_extension(const struct module *module, const char *name);

/* Whether the module has it, or may get it. */
bool profile_allows(const struct profile *profile, const struct module *module,
                    struct requirement requirement);
/* Adds what the module lacks of it. */
void require(struct module *module, struct requirement requirement);
