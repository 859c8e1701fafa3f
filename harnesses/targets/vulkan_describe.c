/* Says what a device is, for people and for the mutator. */
#include "harnesses/targets/vulkan_driver.h"
#include "harnesses/targets/vulkan_tables.h"

#include <stdio.h>

static bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

json_t *driver_describe(const struct driver *driver)
{
    static const char *const types[] = {"other", "integrated-gpu", "discrete-gpu", "virtual-gpu",
                                        "cpu"};
    json_t *features = json_array();
    json_t *extensions = json_array();
    const char *name;
    json_t *value;
    json_object_foreach (driver->offers, name, value) {
        if (!starts_with(name, "VK_VERSION_"))
            json_array_append_new(starts_with(name, "VK_") ? extensions : features,
                                  json_string(name));
    }

    VkPhysicalDeviceProperties own;
    vkGetPhysicalDeviceProperties(driver->physical, &own);
    json_t *version =
        json_sprintf("%u.%u.%u", VK_API_VERSION_MAJOR(own.apiVersion),
                     VK_API_VERSION_MINOR(own.apiVersion), VK_API_VERSION_PATCH(own.apiVersion));
    return json_pack("{ss ss ss so ss si sb so so}", "name", own.deviceName, "driver",
                     driver->identity.driverName, "driver_info", driver->identity.driverInfo,
                     "api_version", version, "type",
                     types[own.deviceType < COUNT_OF(types) ? own.deviceType : 0], "subgroup_size",
                     (int)driver_subgroup_size(driver), "can_run", driver->can_run, "features",
                     features, "extensions", extensions);
}

static void print_enabled(FILE *out, const struct driver *driver, const char *keyword,
                          const struct enabler *enablers)
{
    const char *last = "";
    for (const struct enabler *enabler = enablers; enabler->name; enabler++)
        if (strcmp(enabler->name, last) != 0 && driver_enables(driver, enabler)) {
            last = enabler->name;
            fprintf(out, "%s %s\n", keyword, last);
        }
}

static uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static void print_limits(FILE *out, const VkPhysicalDeviceLimits *limits)
{
    const struct {
        const char *name;
        uint32_t most;
    } rows[] = {
        {"invocations", limits->maxComputeWorkGroupInvocations},
        {"shared-bytes", limits->maxComputeSharedMemorySize},
        {"storage-buffers", limits->maxPerStageDescriptorStorageBuffers},
        {"uniform-buffers", limits->maxPerStageDescriptorUniformBuffers},
        {"sampled-images", limits->maxPerStageDescriptorSampledImages},
        {"storage-images", limits->maxPerStageDescriptorStorageImages},
        {"samplers", limits->maxPerStageDescriptorSamplers},
        {"push-constant-bytes", limits->maxPushConstantsSize},
        {"sets", limits->maxBoundDescriptorSets},
        {"fragment-outputs", limits->maxFragmentOutputAttachments},
        /* In locations, of four components each. */
        {"varyings",
         lesser(limits->maxVertexOutputComponents, limits->maxFragmentInputComponents) / 4},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        fprintf(out, "limit %s %u\n", rows[i].name, rows[i].most);
}

char *driver_profile(const struct driver *driver)
{
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    fprintf(out, "spvmut-profile 1\nversion 1.%u\n", driver_spirv_version(driver) >> 8 & 0xff);
    print_enabled(out, driver, "capability", vulkan_capabilities);
    print_enabled(out, driver, "extension", vulkan_spirv_extensions);
    print_limits(out, &driver->properties.limits);
    fclose(out);
    return text;
}
