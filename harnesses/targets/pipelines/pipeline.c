/* Makes the pipeline that a plan describes. It allocates no memory on the device. */
#include "harnesses/targets/pipelines/pipeline.h"

#include "harnesses/support/files.h"

#include <stdlib.h>

static bool create_layout(struct pipeline *pipeline, const struct plan *plan)
{
    VkDevice device = plan->driver->device;
    VkShaderStageFlags partners = 0;
    for (uint32_t i = 0; i < plan->partner_count; i++)
        partners |= plan->partners[i].stage;
    for (uint32_t set = 0; set < plan->set_count; set++) {
        VkDescriptorSetLayoutBinding bindings[MAX_BINDINGS + 1];
        VkDescriptorSetLayoutCreateInfo layout = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings};
        for (uint32_t i = 0; i < plan->binding_count; i++) {
            const struct planned_binding *binding = &plan->bindings[i];
            if (binding->set == set)
                bindings[layout.bindingCount++] = (VkDescriptorSetLayoutBinding){
                    binding->binding, binding->type, binding->count, plan->stage};
        }
        if (partners && !set)
            bindings[layout.bindingCount++] = (VkDescriptorSetLayoutBinding){
                plan->partner_binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, partners};
        if (vkCreateDescriptorSetLayout(device, &layout, NULL, &pipeline->set_layouts[set]))
            return false;
    }
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = plan->set_count,
        .pSetLayouts = pipeline->set_layouts,
        .pushConstantRangeCount = plan->push_bytes != 0,
        .pPushConstantRanges = &(VkPushConstantRange){plan->stage, 0, plan->push_bytes},
    };
    return !vkCreatePipelineLayout(device, &layout, NULL, &pipeline->layout);
}

static bool create_stage(const struct plan *plan, struct stage_code stage, const char *name,
                         VkShaderModule *shader, VkPipelineShaderStageCreateInfo *info)
{
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = stage.module.count * sizeof *stage.module.at,
                                     .pCode = stage.module.at};
    if (vkCreateShaderModule(plan->driver->device, &code, NULL, shader))
        return false;
    *info =
        (VkPipelineShaderStageCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                          .stage = stage.stage, .module = *shader, .pName = name};
    return true;
}

/* The module's own is the first, with the bindings that its program has. */
static bool create_stages(struct pipeline *pipeline, const struct plan *plan,
                          VkPipelineShaderStageCreateInfo *stages)
{
    size_t size = plan->module.count * sizeof *plan->module.at;
    struct words rebound = {memcpy(must(malloc(size)), plan->module.at, size), plan->module.count};
    foreach_used_variable (variable, plan->program)
        if (variable->binding_word)
            rebound.at[variable->binding_word] = variable->binding;
    bool are_created = create_stage(plan, (struct stage_code){plan->stage, rebound},
                                    plan->program->entry_point, pipeline->shaders, stages);
    free(rebound.at);
    for (uint32_t i = 1; i <= plan->partner_count && are_created; i++)
        are_created =
            create_stage(plan, plan->partners[i - 1], "main", &pipeline->shaders[i], &stages[i]);
    if (are_created)
        driver_pin_subgroups(plan->driver, plan->module, plan->program, stages);
    return are_created;
}

static VkRayTracingShaderGroupCreateInfoKHR group_of(VkShaderStageFlagBits stage, uint32_t index)
{
    const uint32_t none = VK_SHADER_UNUSED_KHR;
    bool intersects = stage == VK_SHADER_STAGE_INTERSECTION_BIT_KHR;
    bool is_hit = intersects ||
                  stage & (VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR | VK_SHADER_STAGE_ANY_HIT_BIT_KHR);
    return (VkRayTracingShaderGroupCreateInfoKHR){
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .type = intersects ? VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
                : is_hit   ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                           : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
        .generalShader = is_hit ? none : index,
        .closestHitShader = stage == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR ? index : none,
        .anyHitShader = stage == VK_SHADER_STAGE_ANY_HIT_BIT_KHR ? index : none,
        .intersectionShader = intersects ? index : none};
}

static bool create_of_stages(struct pipeline *pipeline, const struct plan *plan,
                             const VkPipelineShaderStageCreateInfo *stages,
                             VkPipelineCreateFlags flags)
{
    VkDevice device = plan->driver->device;
    uint32_t count = 1 + plan->partner_count;
    if (plan->stage == VK_SHADER_STAGE_COMPUTE_BIT) {
        VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, NULL,
                                            flags, *stages, pipeline->layout};
        return !vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->handle);
    }
    if (!(plan->stage & RAY_STAGES))
        return pipeline_create_graphics(
            pipeline, plan,
            (VkGraphicsPipelineCreateInfo){VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, NULL,
                                           flags, count, stages, .layout = pipeline->layout});
    VkRayTracingShaderGroupCreateInfoKHR groups[1 + MAX_PARTNERS];
    for (uint32_t i = 0; i < count; i++)
        groups[i] = group_of(stages[i].stage, i);
    VkRayTracingPipelineCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        .flags = flags,
        .stageCount = count,
        .pStages = stages,
        .groupCount = count,
        .pGroups = groups,
        .maxPipelineRayRecursionDepth = 1,
        .layout = pipeline->layout};
    PFN_vkCreateRayTracingPipelinesKHR create =
        (PFN_vkCreateRayTracingPipelinesKHR)vkGetDeviceProcAddr(device,
                                                                "vkCreateRayTracingPipelinesKHR");
    return create &&
           !create(device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->handle);
}

bool pipeline_create(struct pipeline *pipeline, const struct plan *plan, char **listing)
{
    *pipeline = (struct pipeline){0};
    VkPipelineShaderStageCreateInfo stages[1 + MAX_PARTNERS];
    if (!create_layout(pipeline, plan) || !create_stages(pipeline, plan, stages))
        return false;
    VkSpecializationMapEntry entries[MAX_SPECIALIZATIONS];
    const specialization_list *values = &plan->program->specializations;
    for (uint32_t i = 0; i < values->count; i++)
        entries[i] = (VkSpecializationMapEntry){
            values->at[i].id, (uint32_t)((char *)&values->at[i].bits - (char *)values->at),
            values->at[i].bytes};
    stages->pSpecializationInfo = &(VkSpecializationInfo){
        values->count, entries, values->count * sizeof *values->at, values->at};

    bool is_created =
        create_of_stages(pipeline, plan, stages, listing ? driver_listing_flags(plan->driver) : 0);
    if (is_created && listing)
        *listing = driver_listing(plan->driver, pipeline->handle);
    return is_created;
}

void pipeline_destroy(struct pipeline *pipeline, const struct plan *plan)
{
    VkDevice device = plan->driver->device;
    vkDestroyPipeline(device, pipeline->handle, NULL);
    vkDestroyRenderPass(device, pipeline->render_pass, NULL);
    vkDestroyPipelineLayout(device, pipeline->layout, NULL);
    for (uint32_t set = 0; set < plan->set_count; set++)
        vkDestroyDescriptorSetLayout(device, pipeline->set_layouts[set], NULL);
    for (uint32_t i = 0; i <= plan->partner_count; i++)
        vkDestroyShaderModule(device, pipeline->shaders[i], NULL);
}

enum driver_ending driver_compile(struct driver *driver, struct words module,
                                  const struct program *program, char **listing)
{
    struct plan plan;
    struct pipeline pipeline;
    if (listing)
        *listing = NULL;
    if (plan_pipeline(&plan, driver, module, program, NULL))
        return DRIVER_REFUSED;
    bool is_created = pipeline_create(&pipeline, &plan, listing);
    pipeline_destroy(&pipeline, &plan);
    return is_created ? DRIVER_DONE : DRIVER_REFUSED;
}
