/* Makes a pipeline for one module, and dispatches it. */
#include "harnesses/targets/vulkan_driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pipeline {
    VkShaderModule shader;
    VkDescriptorSetLayout set_layouts[MAX_SETS];
    VkPipelineLayout layout;
    VkPipeline handle;
    VkDescriptorPool pool;
    VkDescriptorSet sets[MAX_SETS];
};

static VkDescriptorType descriptor_type(const struct buffer *buffer)
{
    return buffer->kind == BUFFER_UNIFORM ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                                          : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static const struct buffer *push_constants(const struct launch *launch)
{
    return launch_buffer(launch, SET_PUSH_CONSTANTS, 0, 0);
}

static bool create_layout(VkDevice device, const struct launch *launch, struct pipeline *pipeline)
{
    for (uint32_t set = 0; set < MAX_SETS; set++) {
        VkDescriptorSetLayoutBinding bindings[MAX_BUFFERS];
        VkDescriptorSetLayoutCreateInfo layout = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings};
        for (uint32_t i = 0; i < launch->buffers.count; i++) {
            const struct buffer *buffer = &launch->buffers.at[i];
            if (buffer->set == set &&
                !launch_buffer(launch, set, buffer->binding, buffer->element + 1))
                bindings[layout.bindingCount++] = (VkDescriptorSetLayoutBinding){
                    buffer->binding, descriptor_type(buffer), buffer->element + 1,
                    VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        }
        if (vkCreateDescriptorSetLayout(device, &layout, NULL, &pipeline->set_layouts[set]))
            return false;
    }
    VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                 push_constants(launch) ? push_constants(launch)->size : 0};
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = MAX_SETS,
                                         .pSetLayouts = pipeline->set_layouts,
                                         .pushConstantRangeCount = range.size != 0,
                                         .pPushConstantRanges = &range};
    return !vkCreatePipelineLayout(device, &layout, NULL, &pipeline->layout);
}

static bool compile(VkDevice device, struct words module, const struct program *program,
                    struct pipeline *pipeline)
{
    VkShaderModuleCreateInfo shader = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = module.count * sizeof *module.at,
                                       .pCode = module.at};
    if (vkCreateShaderModule(device, &shader, NULL, &pipeline->shader))
        return false;
    VkSpecializationMapEntry entries[MAX_SPECIALIZATIONS];
    const specialization_list *values = &program->specializations;
    for (uint32_t i = 0; i < values->count; i++)
        entries[i] = (VkSpecializationMapEntry){
            values->at[i].id, (uint32_t)((char *)&values->at[i].bits - (char *)values->at),
            values->at[i].bytes};
    VkSpecializationInfo specialization = {values->count, entries,
                                           values->count * sizeof *values->at, values->at};
    VkComputePipelineCreateInfo compute = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = pipeline->shader,
                  .pName = program->entry_point,
                  .pSpecializationInfo = &specialization},
        .layout = pipeline->layout,
    };
    return !vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &compute, NULL, &pipeline->handle);
}

static bool bind_buffers(struct driver *driver, const struct launch *launch,
                         struct pipeline *pipeline)
{
    const VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MAX_BUFFERS},
                                          {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, MAX_BUFFERS}};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = MAX_SETS,
                                       .poolSizeCount = 2,
                                       .pPoolSizes = sizes};
    if (vkCreateDescriptorPool(driver->device, &pool, NULL, &pipeline->pool))
        return false;
    VkDescriptorSetAllocateInfo sets = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = pipeline->pool,
                                        .descriptorSetCount = MAX_SETS,
                                        .pSetLayouts = pipeline->set_layouts};
    if (vkAllocateDescriptorSets(driver->device, &sets, pipeline->sets))
        return false;

    driver->turn ^= 1;
    uint32_t offset = driver->turn * MAX_BUFFER_BYTES;
    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        struct buffer *buffer = &driver->results[driver->turn][i];
        *buffer = launch->buffers.at[i];
        if (buffer->kind == BUFFER_PUSH_CONSTANTS)
            continue;
        ptrdiff_t first = launch_first_alias(launch, &launch->buffers.at[i]) - launch->buffers.at;
        buffer->bytes = first < i
                            ? driver->results[driver->turn][first].bytes
                            : memcpy((char *)driver->mapped + offset, buffer->bytes, buffer->size);
        /* A driver may fetch a uniform block's padding too. */
        uint32_t range = buffer->kind == BUFFER_UNIFORM || !buffer->size ? (buffer->size | 15) + 1
                                                                         : buffer->size;
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = pipeline->sets[buffer->set],
            .dstBinding = buffer->binding,
            .dstArrayElement = buffer->element,
            .descriptorCount = 1,
            .descriptorType = descriptor_type(buffer),
            .pBufferInfo =
                &(VkDescriptorBufferInfo){driver->buffer,
                                          (VkDeviceSize)(buffer->bytes - (uint8_t *)driver->mapped),
                                          range},
        };
        vkUpdateDescriptorSets(driver->device, 1, &write, 0, NULL);
        offset += room_for(buffer);
    }
    return true;
}

static bool dispatch(const struct driver *driver, const struct pipeline *pipeline,
                     const struct launch *launch)
{
    VkCommandBuffer commands = driver->commands;
    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VkMemoryBarrier to_host = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    if (vkResetCommandPool(driver->device, driver->command_pool, 0) ||
        vkBeginCommandBuffer(commands, &begin))
        return false;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->layout, 0, MAX_SETS,
                            pipeline->sets, 0, NULL);
    const struct buffer *pushed = push_constants(launch);
    if (pushed && pushed->size)
        vkCmdPushConstants(commands, pipeline->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, pushed->size,
                           pushed->bytes);
    vkCmdDispatch(commands, launch->workgroups[0], launch->workgroups[1], launch->workgroups[2]);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, NULL, 0, NULL);
    if (vkEndCommandBuffer(commands))
        return false;

    VkResult result = vkQueueSubmit(driver->queue, 1, &submit, VK_NULL_HANDLE);
    result = result ? result : vkQueueWaitIdle(driver->queue);
    if (result == VK_ERROR_DEVICE_LOST) {
        /* It is the driver's way to crash, and nothing more can run in this process. */
        fprintf(stderr, "spirv-mutate: %s: device lost\n", driver_name(driver));
        abort();
    }
    return result == VK_SUCCESS;
}

static bool use_pipeline(struct driver *driver, struct words module, const struct program *program,
                         const struct launch *launch, bool runs)
{
    struct pipeline pipeline = {0};
    bool ran = create_layout(driver->device, launch, &pipeline) &&
               compile(driver->device, module, program, &pipeline) && runs &&
               bind_buffers(driver, launch, &pipeline) && dispatch(driver, &pipeline, launch);
    vkDestroyDescriptorPool(driver->device, pipeline.pool, NULL);
    vkDestroyPipeline(driver->device, pipeline.handle, NULL);
    vkDestroyPipelineLayout(driver->device, pipeline.layout, NULL);
    for (uint32_t set = 0; set < MAX_SETS; set++)
        vkDestroyDescriptorSetLayout(driver->device, pipeline.set_layouts[set], NULL);
    vkDestroyShaderModule(driver->device, pipeline.shader, NULL);
    return ran;
}

enum driver_ending driver_compile(struct driver *driver, struct words module,
                                  const struct program *program, char **listing)
{
    struct arena arena = {0};
    struct launch launch = launch_for(&arena, program, (struct input_set){0}, UINT32_MAX);
    if (listing)
        *listing = NULL;
    use_pipeline(driver, module, program, &launch, false);
    arena_release(&arena);
    return DRIVER_DONE;
}

enum driver_ending driver_run(struct driver *driver, struct words module,
                              const struct program *program, const struct launch *launch,
                              struct driver_results *results, char **listing)
{
    static struct results_writer writer;
    if (listing)
        *listing = NULL;
    if (!use_pipeline(driver, module, program, launch, true))
        return DRIVER_REFUSED;
    results_start(&writer, launch);
    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        const struct buffer *buffer = &driver->results[driver->turn][i];
        memcpy(results_add(&writer, buffer), buffer->bytes, buffer->size);
    }
    *results = writer.results;
    return DRIVER_DONE;
}
