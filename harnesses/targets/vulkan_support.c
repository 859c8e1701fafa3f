/* Decides whether a module is legal work for a driver. */
#include "harnesses/targets/vulkan_driver.h"

static bool has_subgroup_operations(const struct driver *driver, uint32_t capability)
{
    /* Vulkan's bits are in the order of the capabilities. */
    return driver->features12.shaderSubgroupExtendedTypes &&
           driver->subgroups.supportedOperations >> (capability - SpvCapabilityGroupNonUniform) & 1;
}

static bool has_capability(const struct driver *driver, uint32_t capability, uint32_t version)
{
    const VkPhysicalDeviceFeatures *features = &driver->features.features;
    const struct {
        uint32_t capability;
        VkBool32 is_there;
    } known[] = {
        {SpvCapabilityShader, true},
        {SpvCapabilityMatrix, true},
        {SpvCapabilityInt8, driver->features12.shaderInt8},
        {SpvCapabilityInt16, features->shaderInt16},
        {SpvCapabilityInt64, features->shaderInt64},
        {SpvCapabilityFloat16, driver->features12.shaderFloat16},
        {SpvCapabilityFloat64, features->shaderFloat64},
        {SpvCapabilityInt64Atomics, driver->features12.shaderBufferInt64Atomics &&
                                        driver->features12.shaderSharedInt64Atomics},
        {SpvCapabilityStorageBuffer8BitAccess, driver->features12.storageBuffer8BitAccess},
        {SpvCapabilityStorageBuffer16BitAccess, driver->features11.storageBuffer16BitAccess},
        {SpvCapabilityUniformAndStorageBuffer8BitAccess,
         driver->features12.uniformAndStorageBuffer8BitAccess},
        {SpvCapabilityUniformAndStorageBuffer16BitAccess,
         driver->features11.uniformAndStorageBuffer16BitAccess},
        {SpvCapabilityVariablePointers, driver->features11.variablePointers},
        {SpvCapabilityVariablePointersStorageBuffer,
         driver->features11.variablePointersStorageBuffer},
        {SpvCapabilityVulkanMemoryModel, driver->features12.vulkanMemoryModelDeviceScope},
        {SpvCapabilityVulkanMemoryModelDeviceScope,
         driver->features12.vulkanMemoryModelDeviceScope},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].capability == capability)
            return known[i].is_there;
    if (capability >= SpvCapabilityDotProductInputAll && capability <= SpvCapabilityDotProduct)
        return driver->features13.shaderIntegerDotProduct;
    /* From SPIR-V 1.6 on, a device may choose the size of subgroups. */
    return capability >= SpvCapabilityGroupNonUniform &&
           capability <= SpvCapabilityGroupNonUniformQuad && version < SPIRV_VERSION(1, 6) &&
           has_subgroup_operations(driver, capability);
}

static bool is_core_extension(const char *name)
{
    static const char *const names[] = {
        "SPV_KHR_16bit_storage",       "SPV_KHR_8bit_storage",
        "SPV_KHR_integer_dot_product", "SPV_KHR_no_integer_wrap_decoration",
        "SPV_KHR_variable_pointers",   "SPV_KHR_storage_buffer_storage_class",
        "SPV_KHR_vulkan_memory_model"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(name, names[i]))
            return true;
    return false;
}

static const char *instruction_lacks(const struct driver *driver, const uint32_t *words,
                                     uint32_t version)
{
    uint32_t length = words[0] >> SpvWordCountShift;
    switch (words[0] & SpvOpCodeMask) {
    case SpvOpCapability:
        return has_capability(driver, words[1], version) ? NULL : "a capability";
    case SpvOpExtension:
        if (!strcmp((const char *)&words[1], "SPV_KHR_non_semantic_info"))
            return driver->properties.apiVersion >= VK_API_VERSION_1_3 ? NULL : "an extension";
        return is_core_extension((const char *)&words[1]) ? NULL : "an extension";
    case SpvOpExecutionModeId:
        return driver->features13.maintenance4 ? NULL : "an execution mode";
    case SpvOpVariable:
        if (words[3] == SpvStorageClassUniformConstant)
            return "an image or sampler";
        return words[3] == SpvStorageClassWorkgroup && length > 4 &&
                       !driver->features13.shaderZeroInitializeWorkgroupMemory
                   ? "an initializer of shared memory"
                   : NULL;
    default:
        return NULL;
    }
}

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
    const char *latest = properties->apiVersion >= VK_API_VERSION_1_3 ? "vulkan1.3" : "vulkan1.2";
    if (strncmp(env, "vulkan", strlen("vulkan")) != 0 || strcmp(env, latest) > 0)
        return "its target environment";
    if (program->ending.status != STATUS_DEFINED || program->stage != SpvExecutionModelGLCompute)
        return "its entry point";
    for (size_t at = HEADER_WORDS; at < module.count; at += module.at[at] >> SpvWordCountShift) {
        const char *lack = instruction_lacks(driver, &module.at[at], module.at[1]);
        if (lack)
            return lack;
    }
    return !takes_workgroup(&properties->limits, program, launch) ? "its workgroup"
           : !takes_buffers(&properties->limits, launch)          ? "its buffers"
           : program->specializations.count > MAX_SPECIALIZATIONS ? "its constants"
                                                                  : NULL;
}
