/* What the parts of the Vulkan target share. */
#pragma once

#include "harnesses/targets/vulkan.h"

#include <vulkan/vulkan.h>

enum {
    MAX_SETS = 4,
    MAX_BINDING = 255,
    MAX_BUFFERS = 32,
    MAX_BUFFER_BYTES = 8 << 20,
    MAX_SPECIALIZATIONS = 64,
};

/* No device needs a stricter alignment. */
static inline uint32_t room_for(const struct buffer *buffer)
{
    return (buffer->size / 256 + 1) * 256;
}

struct driver {
    VkInstance instance;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan11Features features11;
    VkPhysicalDeviceVulkan12Features features12;
    VkPhysicalDeviceVulkan13Features features13;
    VkPhysicalDeviceSubgroupProperties subgroups;
    VkDevice device;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;

    /* One buffer serves every binding. Runs take turns with its halves. */
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped;
    struct buffer results[2][MAX_BUFFERS];
    uint32_t turn;
};
