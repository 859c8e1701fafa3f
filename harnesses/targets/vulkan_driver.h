/* What the parts of the Vulkan target share. */
#pragma once

#include "harnesses/targets/vulkan.h"

#include <vulkan/vulkan.h>

struct driver {
    VkInstance instance;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan11Features features11;
    VkPhysicalDeviceVulkan12Features features12;
    VkPhysicalDeviceVulkan13Features features13;
    VkDevice device;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;

    /* One buffer, laid out as `struct buffer_contents`, serves every binding of every run. */
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *mapped;
};
