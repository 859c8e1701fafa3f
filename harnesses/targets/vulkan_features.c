/* Creates a device with all that it offers to shaders, so that a module may use whatever it has. */
#include "harnesses/targets/vulkan_driver.h"
#include "harnesses/targets/vulkan_tables.h"

#include <stdio.h>

enum {
    MAX_QUEUE_FAMILIES = 16
};

/* The shape of every structure of features. */
struct features {
    VkStructureType type;
    void *next;
    VkBool32 has[MAX_GROUP_FEATURES];
};

typedef LIST(const char *) name_list;

bool driver_offers(const struct driver *driver, const char *name)
{
    return json_object_get(driver->offers, name);
}

bool driver_enables(const struct driver *driver, const struct enabler *enabler)
{
    return driver_offers(driver, enabler->base) &&
           (!enabler->feature || driver_offers(driver, enabler->feature)) &&
           !(enabler->subgroup_operations & ~driver->subgroups.supportedOperations);
}

uint32_t driver_spirv_version(const struct driver *driver)
{
    return driver_offers(driver, "VK_VERSION_1_3")     ? SPIRV_VERSION(1, 6)
           : driver_offers(driver, "VK_VERSION_1_2")   ? SPIRV_VERSION(1, 5)
           : driver_offers(driver, "VK_KHR_spirv_1_4") ? SPIRV_VERSION(1, 4)
                                                       : SPIRV_VERSION(1, 3);
}

static void offer(struct driver *driver, const char *name)
{
    json_object_set_new(driver->offers, name, json_true());
}

static void offer_versions(struct driver *driver)
{
    uint32_t *version = &driver->properties.apiVersion;
    if (VK_API_VERSION_MINOR(*version) > VK_API_VERSION_MINOR(VK_HEADER_VERSION_COMPLETE))
        *version = VK_HEADER_VERSION_COMPLETE;
    for (uint32_t minor = 0; minor <= VK_API_VERSION_MINOR(*version); minor++) {
        char name[32];
        snprintf(name, sizeof name, "VK_VERSION_1_%u", minor);
        offer(driver, name);
    }
}

static name_list offer_extensions(struct driver *driver, struct arena *arena)
{
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(driver->physical, NULL, &count, NULL);
    VkExtensionProperties *present = arena_array(arena, VkExtensionProperties, count);
    vkEnumerateDeviceExtensionProperties(driver->physical, NULL, &count, present);
    name_list names = {0};
    for (const char *const *wanted = vulkan_wanted_extensions; *wanted; wanted++)
        for (uint32_t i = 0; i < count; i++)
            if (!strcmp(present[i].extensionName, *wanted)) {
                offer(driver, *wanted);
                list_push(arena, &names, *wanted);
            }
    return names;
}

static bool takes_group(const struct driver *driver, const struct feature_group *group)
{
    bool has_it = driver->properties.apiVersion >= group->since;
    for (const char *const *extension = group->extensions; *extension; extension++)
        has_it |= driver_offers(driver, *extension);
    return has_it && driver->properties.apiVersion < group->until;
}

/* Returns the chain that enables them. */
static void *offer_features(struct driver *driver, struct arena *arena)
{
    void *chain = NULL;
    void **end = &chain;
    for (const struct feature_group *group = vulkan_features; group->type; group++)
        if (takes_group(driver, group)) {
            struct features *features = *end = arena_zeroed(arena, struct features, 1);
            features->type = group->type;
            end = &features->next;
        }
    vkGetPhysicalDeviceFeatures2(driver->physical, chain);

    const struct feature_group *group = vulkan_features;
    for (struct features *features = chain; features; features = features->next) {
        while (group->type != features->type)
            group++;
        for (uint32_t i = 0; group->names[i]; i++) {
            /* Without the next feature, it would forbid the Device scope in every module. */
            if (!strcmp(group->names[i], "vulkanMemoryModel"))
                features->has[i] &= features->has[i + 1];
            if (features->has[i])
                offer(driver, group->names[i]);
        }
    }
    return chain;
}

/* They are properties, but stand for capabilities as features do. */
static void offer_float_controls(struct driver *driver)
{
#define WIDTH(name)                                                                                \
    {                                                                                              \
#name, driver->float_controls.name                                                         \
    }
#define WIDTHS(name) WIDTH(name##Float16), WIDTH(name##Float32), WIDTH(name##Float64)
    const struct {
        const char *name;
        VkBool32 is_there;
    } controls[] = {WIDTHS(shaderDenormPreserve), WIDTHS(shaderDenormFlushToZero),
                    WIDTHS(shaderSignedZeroInfNanPreserve), WIDTHS(shaderRoundingModeRTE),
                    WIDTHS(shaderRoundingModeRTZ)};
    for (size_t i = 0; i < COUNT_OF(controls); i++)
        if (controls[i].is_there)
            offer(driver, controls[i].name);
}

static void query(const struct driver *driver, void *properties, VkStructureType type)
{
    memcpy(properties, &type, sizeof type);
    VkPhysicalDeviceProperties2 all = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, properties};
    vkGetPhysicalDeviceProperties2(driver->physical, &all);
}

static void query_properties(struct driver *driver)
{
    bool is_1_2 = driver_offers(driver, "VK_VERSION_1_2");
    vkGetPhysicalDeviceMemoryProperties(driver->physical, &driver->memory_types);
    query(driver, &driver->subgroups, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
    if (is_1_2 || driver_offers(driver, "VK_KHR_driver_properties"))
        query(driver, &driver->identity, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES);
    if (is_1_2 || driver_offers(driver, "VK_KHR_shader_float_controls"))
        query(driver, &driver->float_controls,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES);
    if (driver_offers(driver, "VK_VERSION_1_3") ||
        driver_offers(driver, "VK_EXT_subgroup_size_control"))
        query(driver, &driver->subgroup_sizes,
              VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES);
}

/* Vulkan promises that if a device can draw, one family can both draw and compute. */
static void choose_queue_family(struct driver *driver)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(driver->physical, &count, families);
    for (uint32_t i = 0; i < count && !driver->can_draw; i++)
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) {
            driver->queue_family = i;
            driver->can_draw = families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT;
        }
}

VkResult driver_create_device(struct driver *driver)
{
    struct arena arena = {0};
    driver->offers = json_object();
    vkGetPhysicalDeviceProperties(driver->physical, &driver->properties);
    offer_versions(driver);
    name_list extensions = offer_extensions(driver, &arena);
    const void *features = offer_features(driver, &arena);
    query_properties(driver);
    offer_float_controls(driver);
    choose_queue_family(driver);

    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = driver->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                 .pNext = features,
                                 .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue,
                                 .enabledExtensionCount = extensions.count,
                                 .ppEnabledExtensionNames = extensions.at};
    VkResult result = vkCreateDevice(driver->physical, &device, NULL, &driver->device);
    arena_release(&arena);
    return result;
}
