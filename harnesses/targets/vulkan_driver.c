/* Opens a device. */
#include "harnesses/targets/vulkan_driver.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_DEVICES = 16,
    MAX_QUEUE_FAMILIES = 16
};

static VkPhysicalDevice find_device(struct driver *driver, const char *name)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    if (vkEnumeratePhysicalDevices(driver->instance, &count, devices) < VK_SUCCESS)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        vkGetPhysicalDeviceProperties(devices[i], &driver->properties);
        if (strstr(driver->properties.deviceName, name) &&
            driver->properties.apiVersion >= VK_API_VERSION_1_2)
            return devices[i];
    }
    return NULL;
}

static uint32_t find_compute_family(VkPhysicalDevice device)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    uint32_t family = 0;
    while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        family++;
    return family;
}

/* With every feature that the device has, so that what a module may use is what it offers. */
static bool create_device(struct driver *driver, VkPhysicalDevice physical)
{
    driver->features.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    driver->features11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES;
    driver->features12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
    driver->features13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
    driver->features.pNext = &driver->features11;
    driver->features11.pNext = &driver->features12;
    if (driver->properties.apiVersion >= VK_API_VERSION_1_3)
        driver->features12.pNext = &driver->features13;
    vkGetPhysicalDeviceFeatures2(physical, &driver->features);
    driver->subgroups.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES;
    vkGetPhysicalDeviceProperties2(
        physical, &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                                 &driver->subgroups});

    uint32_t family = find_compute_family(physical);
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .pNext = &driver->features,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = family};
    if (vkCreateDevice(physical, &device, NULL, &driver->device) ||
        vkCreateCommandPool(driver->device, &pool, NULL, &driver->command_pool))
        return false;
    vkGetDeviceQueue(driver->device, family, 0, &driver->queue);
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = driver->command_pool,
                                            .commandBufferCount = 1};
    return !vkAllocateCommandBuffers(driver->device, &commands, &driver->commands);
}

static bool create_buffer(struct driver *driver, VkPhysicalDevice physical)
{
    VkBufferCreateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = 2 * (VkDeviceSize)MAX_BUFFER_BYTES,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
    };
    if (vkCreateBuffer(driver->device, &buffer, NULL, &driver->buffer))
        return false;

    /* Vulkan promises that some such type suits every buffer. */
    const VkMemoryPropertyFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties offered;
    vkGetBufferMemoryRequirements(driver->device, driver->buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(physical, &offered);
    uint32_t type = 0;
    while (
        type + 1 < offered.memoryTypeCount &&
        (!(needs.memoryTypeBits >> type & 1) || ~offered.memoryTypes[type].propertyFlags & wanted))
        type++;
    VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .allocationSize = needs.size,
                                   .memoryTypeIndex = type};
    return !vkAllocateMemory(driver->device, &memory, NULL, &driver->memory) &&
           !vkBindBufferMemory(driver->device, driver->buffer, driver->memory, 0) &&
           !vkMapMemory(driver->device, driver->memory, 0, VK_WHOLE_SIZE, 0, &driver->mapped);
}

static void driver_close(struct driver *driver)
{
    if (driver && driver->device) {
        vkDestroyBuffer(driver->device, driver->buffer, NULL);
        vkFreeMemory(driver->device, driver->memory, NULL);
        vkDestroyCommandPool(driver->device, driver->command_pool, NULL);
        vkDestroyDevice(driver->device, NULL);
    }
    if (driver)
        vkDestroyInstance(driver->instance, NULL);
    free(driver);
}

struct driver *driver_open(const char *name, struct message *why)
{
    /* A cache would only fill the disk with modules that never come again. */
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    setenv("__GL_SHADER_DISK_CACHE", "0", 0);

    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "spirv-mutate",
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
    struct driver *driver = calloc(1, sizeof *driver);
    VkPhysicalDevice physical = NULL;
    if (driver && !vkCreateInstance(&instance, NULL, &driver->instance))
        physical = find_device(driver, name);
    if (physical && create_device(driver, physical) && create_buffer(driver, physical))
        return driver;

    if (physical)
        snprintf(why->text, sizeof why->text, "cannot open the Vulkan device %s",
                 driver_name(driver));
    else if (*name)
        snprintf(why->text, sizeof why->text,
                 "no Vulkan 1.2 device has '%s' in its name (vulkaninfo --summary lists them)",
                 name);
    else
        snprintf(why->text, sizeof why->text,
                 "no Vulkan 1.2 device (for one that needs no GPU, install mesa-vulkan-drivers)");
    driver_close(driver);
    return NULL;
}

const char *driver_name(const struct driver *driver)
{
    return driver->properties.deviceName;
}

uint32_t driver_subgroup_size(const struct driver *driver)
{
    return driver->subgroups.subgroupSize;
}
