/* What Vulkan's registry says of shaders. scripts/generate_vulkan_tables.py writes the tables. */
#pragma once

#include <dlfcn.h>
#include <vulkan/vulkan.h>

enum {
    MAX_GROUP_FEATURES = 64,
    MAX_GROUP_EXTENSIONS = 4,
};

/* A structure of features. A device has it from one version on, or through an extension, but
 * must not be given it from the version `until` on. */
struct feature_group {
    VkStructureType type;
    uint32_t since, until;
    const char *extensions[MAX_GROUP_EXTENSIONS + 1];
    const char *names[MAX_GROUP_FEATURES + 1];
};

/* One way for a device to take a SPIR-V capability or extension. The ways to one are adjacent. */
struct enabler {
    const char *name;
    const char *base;    /* a Vulkan version or extension, or "nothing" */
    const char *feature; /* or a property; may be NULL */
    VkSubgroupFeatureFlags subgroup_operations;
    uint32_t capability;
};

/* Each ends with an entry of zeros. The first group is Vulkan 1.0's, which heads a chain. */
extern const char *const vulkan_wanted_extensions[];
extern const struct feature_group vulkan_features[];
extern const struct enabler vulkan_capabilities[], vulkan_spirv_extensions[];

/* Each core function is defined so, instead of linked, so that a program starts on a machine with
 * no loader. The search is global, which lets a preloaded library come first. */
#define FORWARD(result, name, parameters, keyword, arguments)                                      \
    __attribute__((visibility("hidden"))) result name parameters                                   \
    {                                                                                              \
        static PFN_##name function;                                                                \
        if (!function)                                                                             \
            *(void **)&function = dlsym(RTLD_DEFAULT, #name);                                      \
        keyword function arguments;                                                                \
    }
