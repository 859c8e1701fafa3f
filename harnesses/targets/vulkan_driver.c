/* Finds a device through the loader, and opens it. */
#include "harnesses/targets/vulkan_driver.h"
#include "harnesses/support/files.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_DEVICES = 64
};

static struct {
    VkInstance instance;
    uint32_t count;
    VkPhysicalDevice devices[MAX_DEVICES];
} found;

static VkPhysicalDeviceProperties properties_of(VkPhysicalDevice device)
{
    VkPhysicalDeviceProperties properties;
    vkGetPhysicalDeviceProperties(device, &properties);
    return properties;
}

/* A cache would fill the disk or memory with modules that never come again, and would keep a
 * module that does come again from the compiler. */
static void turn_caches_off(void)
{
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 0);
    setenv("__GL_SHADER_DISK_CACHE", "0", 0);
    setenv("VK_ENABLE_PIPELINE_CACHE", "false", 0);
    const char *given = getenv("RADV_DEBUG");
    char *flags = format("nocache,%s", given ? given : "");
    setenv("RADV_DEBUG", flags, 1);
    free(flags);
}

static void find_devices(void)
{
    turn_caches_off();
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pApplicationName = "spirv-mutate",
                                     .apiVersion = VK_HEADER_VERSION_COMPLETE};
    VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
    uint32_t count = MAX_DEVICES;
    if (vkCreateInstance(&instance, NULL, &found.instance) ||
        vkEnumeratePhysicalDevices(found.instance, &count, found.devices) < VK_SUCCESS)
        return;
    for (uint32_t i = 0; i < count; i++)
        if (properties_of(found.devices[i]).apiVersion >= VK_API_VERSION_1_1)
            found.devices[found.count++] = found.devices[i];
}

uint32_t driver_count(struct message *why)
{
    if (!dlopen("libvulkan.so.1", RTLD_NOW | RTLD_GLOBAL)) {
        snprintf(why->text, sizeof why->text,
                 "no Vulkan loader: install libvulkan1, or your system's vulkan-loader (%s)",
                 dlerror());
        return 0;
    }
    if (!found.instance)
        find_devices();
    const char *files = getenv("VK_DRIVER_FILES");
    files = files ? files : getenv("VK_ICD_FILENAMES");
    if (!found.count && files)
        snprintf(why->text, sizeof why->text,
                 "%s gives no Vulkan 1.1 device: check the file, its library and its hardware "
                 "(VK_LOADER_DEBUG=error says more)",
                 files);
    else if (!found.count)
        snprintf(why->text, sizeof why->text,
                 "no Vulkan 1.1 device (for one that needs no GPU, install mesa-vulkan-drivers)");
    return found.count;
}

uint32_t driver_memory_type(const struct driver *driver, uint32_t allowed,
                            VkMemoryPropertyFlags flags)
{
    for (uint32_t type = 0; type < driver->memory_types.memoryTypeCount; type++)
        if (allowed >> type & 1 && !(flags & ~driver->memory_types.memoryTypes[type].propertyFlags))
            return type;
    return UINT32_MAX;
}

static bool create_commands(struct driver *driver)
{
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .queueFamilyIndex = driver->queue_family};
    if (vkCreateCommandPool(driver->device, &pool, NULL, &driver->command_pool))
        return false;
    vkGetDeviceQueue(driver->device, driver->queue_family, 0, &driver->queue);
    VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = driver->command_pool,
                                            .commandBufferCount = 1};
    return !vkAllocateCommandBuffers(driver->device, &commands, &driver->commands);
}

static bool create_buffer(struct driver *driver)
{
    VkBufferCreateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = 2 * (VkDeviceSize)MAX_BUFFER_BYTES,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    if (vkCreateBuffer(driver->device, &buffer, NULL, &driver->buffer))
        return false;

    /* Vulkan promises that some such type suits every buffer. */
    const VkMemoryPropertyFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(driver->device, driver->buffer, &needs);
    VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                   .allocationSize = needs.size,
                                   .memoryTypeIndex =
                                       driver_memory_type(driver, needs.memoryTypeBits, wanted)};
    return !vkAllocateMemory(driver->device, &memory, NULL, &driver->memory) &&
           !vkBindBufferMemory(driver->device, driver->buffer, driver->memory, 0) &&
           !vkMapMemory(driver->device, driver->memory, 0, VK_WHOLE_SIZE, 0, &driver->mapped);
}

static void driver_close(struct driver *driver)
{
    if (driver->device) {
        vkDestroyBuffer(driver->device, driver->buffer, NULL);
        vkFreeMemory(driver->device, driver->memory, NULL);
        vkDestroyCommandPool(driver->device, driver->command_pool, NULL);
        vkDestroyDevice(driver->device, NULL);
    }
    json_decref(driver->offers);
    free(driver);
}

/* Mesa's stand-ins for hardware take work and do none, so every result would look wrong. They
 * count even where the user has not marked them. */
static bool only_compiles(const struct driver *driver)
{
    const char *mark = getenv("SPVMUT_COMPILE_ONLY");
    const char *preloaded = getenv("LD_PRELOAD");
    return (mark && *mark && strcmp(mark, "0") != 0) ||
           (driver->identity.driverID == VK_DRIVER_ID_MESA_RADV && getenv("RADV_FORCE_FAMILY")) ||
           (driver->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU && preloaded &&
            strstr(preloaded, "drm_shim"));
}

struct driver *driver_open_at(uint32_t index, struct message *why)
{
    if (!driver_count(why))
        return NULL;
    struct driver *driver = index < found.count ? calloc(1, sizeof *driver) : NULL;
    if (!driver) {
        snprintf(why->text, sizeof why->text, "no Vulkan device %u: choose from 0 to %u", index,
                 found.count - 1);
        return NULL;
    }
    driver->physical = found.devices[index];
    VkResult result = driver_create_device(driver);
    driver->can_run = !only_compiles(driver);
    if (!result && (!driver->can_run || (create_commands(driver) && create_buffer(driver))))
        return driver;

    if (result)
        snprintf(why->text, sizeof why->text, "cannot open the Vulkan device %s (VkResult %d)",
                 driver_name(driver), result);
    else
        snprintf(why->text, sizeof why->text,
                 "the Vulkan device %s gives no memory (if it has no hardware behind it, set "
                 "SPVMUT_COMPILE_ONLY=1)",
                 driver_name(driver));
    driver_close(driver);
    return NULL;
}

struct driver *driver_open(const char *name, struct message *why)
{
    if (!driver_count(why))
        return NULL;
    for (uint32_t i = 0; i < found.count; i++) {
        VkPhysicalDeviceProperties properties = properties_of(found.devices[i]);
        if (strstr(properties.deviceName, name))
            return driver_open_at(i, why);
    }
    snprintf(why->text, sizeof why->text, "no Vulkan device has '%s' in its name; choose from",
             name);
    for (uint32_t i = 0; i < found.count; i++) {
        VkPhysicalDeviceProperties properties = properties_of(found.devices[i]);
        size_t length = strlen(why->text);
        snprintf(why->text + length, sizeof why->text - length, "%s '%s'", i ? "," : "",
                 properties.deviceName);
    }
    return NULL;
}

const char *driver_name(const struct driver *driver)
{
    return driver->properties.deviceName;
}

bool driver_can_run(const struct driver *driver)
{
    return driver->can_run;
}
