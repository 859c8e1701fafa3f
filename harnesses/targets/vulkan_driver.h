/* What the parts of the Vulkan target share. */
#pragma once

#include "harnesses/targets/vulkan.h"

#include <vulkan/vulkan.h>

enum {
    MAX_BUFFER_BYTES = 16 << 20 /* of a launch */
};

struct driver {
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties; /* apiVersion is no later than our headers' */
    VkPhysicalDeviceMemoryProperties memory_types;
    VkPhysicalDeviceSubgroupProperties subgroups;
    /* These three are all zero where the device does not tell. */
    VkPhysicalDeviceSubgroupSizeControlProperties subgroup_sizes;
    VkPhysicalDeviceFloatControlsProperties float_controls;
    VkPhysicalDeviceDriverProperties identity;
    json_t *offers; /* see driver_offers */
    VkDevice device;
    uint32_t queue_family;
    bool can_draw; /* the queue takes graphics too */
    bool can_run;  /* otherwise nothing below exists */

    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;

    /* One buffer serves every binding. */
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped;
    struct resources *resources; /* see pipelines/resources.h */
};

/* Whether a version, extension or feature is enabled, by its name in Vulkan: "VK_VERSION_1_2",
 * "VK_KHR_spirv_1_4", "shaderInt64". Every feature of shaders that the device has is enabled. */
bool driver_offers(const struct driver *driver, const char *name);
/* Fills in what the device is and offers, and creates it. */
VkResult driver_create_device(struct driver *driver);
/* The first of the `allowed` types that has the flags, or UINT32_MAX. */
uint32_t driver_memory_type(const struct driver *driver, uint32_t allowed,
                            VkMemoryPropertyFlags flags);

VkShaderStageFlags vulkan_stage_of(uint32_t model);

struct enabler;
bool driver_enables(const struct driver *driver, const struct enabler *enabler);
/* The latest that it takes, as a header word. */
uint32_t driver_spirv_version(const struct driver *driver);

/* Holds a compute stage to driver_subgroup_size, and to full subgroups, as far as that is legal.
 * It leaves any other stage alone. What it chains to the stage lasts until the next call. */
void driver_pin_subgroups(const struct driver *driver, struct words module,
                          const struct program *program, VkPipelineShaderStageCreateInfo *stage);
/* False if the program can tell the size of its subgroups, and even pinned they may have another
 * than driver_subgroup_size. It may then be compiled, but its results mean nothing. */
bool driver_keeps_subgroup_size(const struct driver *driver, struct words module,
                                const struct program *program);

/* What a pipeline must be created with to have a listing. It makes compiling slower. */
VkPipelineCreateFlags driver_listing_flags(const struct driver *driver);
/* The statistics, IR and machine code of such a pipeline, from malloc. NULL if there are none. */
char *driver_listing(const struct driver *driver, VkPipeline pipeline);
