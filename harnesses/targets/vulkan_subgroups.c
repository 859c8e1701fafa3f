/* Keeps a device's subgroups to the size that the interpreter was told. */
#include "harnesses/targets/vulkan_driver.h"

uint32_t driver_subgroup_size(const struct driver *driver)
{
    return driver->subgroups.subgroupSize;
}

static bool is_subgroup_scope(struct words module, uint32_t id)
{
    for (size_t at = HEADER_WORDS; at < module.count; at += module.at[at] >> SpvWordCountShift)
        if ((module.at[at] & SpvOpCodeMask) == SpvOpConstant && module.at[at + 2] == id)
            return module.at[at + 3] == SpvScopeSubgroup;
    return false;
}

/* Operations and built-ins need a capability. A barrier does not. */
static bool can_tell_size(struct words module)
{
    for (size_t at = HEADER_WORDS; at < module.count; at += module.at[at] >> SpvWordCountShift) {
        const uint32_t *words = &module.at[at];
        SpvOp op = words[0] & SpvOpCodeMask;
        if (op == SpvOpControlBarrier && is_subgroup_scope(module, words[1]))
            return true;
        if (op == SpvOpCapability && ((words[1] >= SpvCapabilityGroupNonUniform &&
                                       words[1] <= SpvCapabilityGroupNonUniformQuad) ||
                                      words[1] == SpvCapabilitySubgroupBallotKHR ||
                                      words[1] == SpvCapabilitySubgroupVoteKHR))
            return true;
    }
    return false;
}

static bool can_pin(const struct driver *driver, const struct program *program)
{
    const VkPhysicalDeviceSubgroupSizeControlProperties *sizes = &driver->subgroup_sizes;
    uint64_t size = driver_subgroup_size(driver);
    return program->stage == SpvExecutionModelGLCompute &&
           driver_offers(driver, "subgroupSizeControl") &&
           sizes->requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT &&
           size >= sizes->minSubgroupSize && size <= sizes->maxSubgroupSize &&
           workgroup_invocations(program) <= sizes->maxComputeWorkgroupSubgroups * size;
}

void driver_pin_subgroups(const struct driver *driver, struct words module,
                          const struct program *program, VkPipelineShaderStageCreateInfo *stage)
{
    static VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required;
    /* Only where it matters: left alone, a driver picks the size that applications would get. */
    if (stage->stage != VK_SHADER_STAGE_COMPUTE_BIT || !can_pin(driver, program) ||
        !can_tell_size(module))
        return;
    required = (VkPipelineShaderStageRequiredSubgroupSizeCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        (void *)stage->pNext, driver_subgroup_size(driver)};
    stage->pNext = &required;
    if (driver_offers(driver, "computeFullSubgroups") &&
        program->workgroup_size[0] % required.requiredSubgroupSize == 0)
        stage->flags |= VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
}

bool driver_keeps_subgroup_size(const struct driver *driver, struct words module,
                                const struct program *program)
{
    /* A device with several sizes may report one and run another, half empty. */
    const VkPhysicalDeviceSubgroupSizeControlProperties *sizes = &driver->subgroup_sizes;
    return sizes->minSubgroupSize == sizes->maxSubgroupSize || can_pin(driver, program) ||
           !can_tell_size(module);
}
