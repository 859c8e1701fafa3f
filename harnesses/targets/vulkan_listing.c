/* What a driver made of a pipeline, through VK_KHR_pipeline_executable_properties. */
#include "harnesses/targets/vulkan_driver.h"

#include <inttypes.h>
#include <stdio.h>

#define LOOK_UP(driver, name) ((PFN_##name)vkGetDeviceProcAddr((driver)->device, #name))

enum {
    MAX_EXECUTABLES = 16,
    MAX_STATISTICS = 64,
    MAX_FORMS = 16,
};

VkPipelineCreateFlags driver_listing_flags(const struct driver *driver)
{
    return driver_offers(driver, "pipelineExecutableInfo")
               ? VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
                     VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR
               : 0;
}

static void print_statistics(FILE *out, const struct driver *driver,
                             const VkPipelineExecutableInfoKHR *executable)
{
    VkPipelineExecutableStatisticKHR statistics[MAX_STATISTICS] = {0};
    uint32_t count = MAX_STATISTICS;
    for (uint32_t i = 0; i < count; i++)
        statistics[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    if (LOOK_UP(driver, vkGetPipelineExecutableStatisticsKHR)(driver->device, executable, &count,
                                                              statistics) < VK_SUCCESS)
        return;
    for (const VkPipelineExecutableStatisticKHR *it = statistics; it < statistics + count; it++) {
        if (it->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR)
            fprintf(out, "%s: %s\n", it->name, it->value.b32 ? "true" : "false");
        else if (it->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR)
            fprintf(out, "%s: %" PRId64 "\n", it->name, it->value.i64);
        else if (it->format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
            fprintf(out, "%s: %" PRIu64 "\n", it->name, it->value.u64);
        else
            fprintf(out, "%s: %g\n", it->name, it->value.f64);
    }
}

static void print_forms(FILE *out, const struct driver *driver,
                        const VkPipelineExecutableInfoKHR *executable)
{
    PFN_vkGetPipelineExecutableInternalRepresentationsKHR get =
        LOOK_UP(driver, vkGetPipelineExecutableInternalRepresentationsKHR);
    VkPipelineExecutableInternalRepresentationKHR forms[MAX_FORMS] = {0};
    uint32_t count = MAX_FORMS;
    for (uint32_t i = 0; i < count; i++)
        forms[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR;
    /* The first call gives the sizes. */
    if (get(driver->device, executable, &count, forms) < VK_SUCCESS)
        return;
    struct arena arena = {0};
    for (uint32_t i = 0; i < count; i++)
        forms[i].pData = arena_zeroed(&arena, char, forms[i].dataSize + 1);
    if (get(driver->device, executable, &count, forms) >= VK_SUCCESS)
        for (uint32_t i = 0; i < count; i++)
            if (forms[i].isText)
                fprintf(out, "\n--- %s ---\n%s\n", forms[i].name, (const char *)forms[i].pData);
    arena_release(&arena);
}

char *driver_listing(const struct driver *driver, VkPipeline pipeline)
{
    VkPipelineInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    VkPipelineExecutablePropertiesKHR executables[MAX_EXECUTABLES] = {0};
    uint32_t count = MAX_EXECUTABLES;
    for (uint32_t i = 0; i < count; i++)
        executables[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
    if (!driver_listing_flags(driver) ||
        LOOK_UP(driver, vkGetPipelineExecutablePropertiesKHR)(driver->device, &info, &count,
                                                              executables) < VK_SUCCESS)
        return NULL;

    char *text = NULL;
    size_t size;
    FILE *out = count ? open_memstream(&text, &size) : NULL;
    if (!out)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        VkPipelineExecutableInfoKHR executable = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
            .pipeline = pipeline,
            .executableIndex = i};
        fprintf(out, "=== %s ===\n", executables[i].name);
        print_statistics(out, driver, &executable);
        print_forms(out, driver, &executable);
    }
    fclose(out);
    return text;
}
