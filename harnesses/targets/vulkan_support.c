/* Decides whether a module is legal work for a driver. */
#include "harnesses/targets/vulkan_driver.h"

static bool takes_buffers(const VkPhysicalDeviceLimits *limits, const struct launch *launch)
{
    uint64_t bytes = 0;
    uint32_t counts[BUFFER_IMAGE + 1] = {0};
    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        const struct buffer *buffer = &launch->buffers.at[i];
        bool is_pushed = buffer->kind == BUFFER_PUSH_CONSTANTS;
        uint32_t most = is_pushed                        ? limits->maxPushConstantsSize
                        : buffer->kind == BUFFER_UNIFORM ? limits->maxUniformBufferRange - 16
                                                         : limits->maxStorageBufferRange;
        if (buffer->size > most ||
            (!is_pushed && (buffer->set >= MAX_SETS || buffer->binding > MAX_BINDING)))
            return false;
        bytes += room_for(buffer);
        counts[buffer->kind]++;
    }
    return launch->fuel && launch->buffers.count <= MAX_BUFFERS && bytes <= MAX_BUFFER_BYTES &&
           counts[BUFFER_STORAGE] <= limits->maxPerStageDescriptorStorageBuffers &&
           counts[BUFFER_UNIFORM] <= limits->maxPerStageDescriptorUniformBuffers;
}

static bool takes_workgroup(const VkPhysicalDeviceLimits *limits, const struct program *program,
                            const struct launch *launch)
{
    for (uint32_t axis = 0; axis < 3; axis++)
        if (program->workgroup_size[axis] > limits->maxComputeWorkGroupSize[axis] ||
            launch->workgroups[axis] > limits->maxComputeWorkGroupCount[axis])
            return false;
    return workgroup_invocations(program) <= limits->maxComputeWorkGroupInvocations &&
           program->shared_bytes <= limits->maxComputeSharedMemorySize;
}

const char *driver_lacks(const struct driver *driver, struct words module, const char *env,
                         const struct program *program, const struct launch *launch)
{
    const VkPhysicalDeviceProperties *properties = &driver->properties;
    const char *lack = driver_lacks_for_module(driver, module, env);
    if (lack)
        return lack;
    if (program->ending.status != STATUS_DEFINED || program->stage != SpvExecutionModelGLCompute)
        return "its entry point";
    for (size_t at = HEADER_WORDS; at < module.count; at += module.at[at] >> SpvWordCountShift)
        if ((module.at[at] & SpvOpCodeMask) == SpvOpVariable &&
            module.at[at + 3] == SpvStorageClassUniformConstant)
            return "an image or sampler";
    if (driver->can_run && !driver_keeps_subgroup_size(driver, module, program))
        return "the size of its subgroups";
    launch = launch ? launch : &(struct launch){.fuel = 1};
    return !takes_workgroup(&properties->limits, program, launch) ? "its workgroup"
           : !takes_buffers(&properties->limits, launch)          ? "its buffers"
           : program->specializations.count > MAX_SPECIALIZATIONS ? "its constants"
                                                                  : NULL;
}
