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

static VkDescriptorType descriptor_type(const struct buffer_binding *buffer)
{
    return buffer->is_uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                              : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static bool create_layout(VkDevice device, const struct compute_interface *interface,
                          struct pipeline *pipeline)
{
    for (uint32_t set = 0; set < MAX_SETS; set++) {
        VkDescriptorSetLayoutBinding bindings[MAX_BUFFERS];
        VkDescriptorSetLayoutCreateInfo layout = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .pBindings = bindings};
        for (uint32_t i = 0; i < interface->buffer_count; i++)
            if (interface->buffers[i].set == set)
                bindings[layout.bindingCount++] = (VkDescriptorSetLayoutBinding){
                    interface->buffers[i].binding, descriptor_type(&interface->buffers[i]), 1,
                    VK_SHADER_STAGE_COMPUTE_BIT, NULL};
        if (vkCreateDescriptorSetLayout(device, &layout, NULL, &pipeline->set_layouts[set]))
            return false;
    }
    VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = MAX_SETS,
                                         .pSetLayouts = pipeline->set_layouts};
    return !vkCreatePipelineLayout(device, &layout, NULL, &pipeline->layout);
}

static bool compile(VkDevice device, struct words module, const char *entry_point,
                    struct pipeline *pipeline)
{
    VkShaderModuleCreateInfo shader = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = module.count * sizeof *module.at,
                                       .pCode = module.at};
    if (vkCreateShaderModule(device, &shader, NULL, &pipeline->shader))
        return false;
    VkComputePipelineCreateInfo compute = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = pipeline->shader,
                  .pName = entry_point},
        .layout = pipeline->layout,
    };
    return !vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &compute, NULL, &pipeline->handle);
}

static bool bind_buffers(const struct driver *driver, const struct compute_interface *interface,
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

    for (uint32_t i = 0; i < interface->buffer_count; i++) {
        const VkDeviceSize size = BUFFER_WORDS * sizeof(uint32_t);
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = pipeline->sets[interface->buffers[i].set],
            .dstBinding = interface->buffers[i].binding,
            .descriptorCount = 1,
            .descriptorType = descriptor_type(&interface->buffers[i]),
            .pBufferInfo = &(VkDescriptorBufferInfo){driver->buffer, i * size, size},
        };
        vkUpdateDescriptorSets(driver->device, 1, &write, 0, NULL);
    }
    return true;
}

static bool dispatch(const struct driver *driver, const struct pipeline *pipeline,
                     struct buffer_contents *contents)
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
    vkCmdDispatch(commands, 1, 1, 1);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                         0, 1, &to_host, 0, NULL, 0, NULL);
    if (vkEndCommandBuffer(commands))
        return false;

    memcpy(driver->mapped, contents, sizeof *contents);
    VkResult result = vkQueueSubmit(driver->queue, 1, &submit, VK_NULL_HANDLE);
    result = result ? result : vkQueueWaitIdle(driver->queue);
    if (result == VK_ERROR_DEVICE_LOST) {
        /* It is the driver's way to crash, and nothing more can run in this process. */
        fprintf(stderr, "spirv-mutate: %s: device lost\n", driver_name(driver));
        abort();
    }
    memcpy(contents, driver->mapped, sizeof *contents);
    return result == VK_SUCCESS;
}

bool driver_run(struct driver *driver, struct words module,
                const struct compute_interface *interface, struct buffer_contents *contents)
{
    struct pipeline pipeline = {0};
    bool ran = create_layout(driver->device, interface, &pipeline) &&
               compile(driver->device, module, interface->entry_point, &pipeline) &&
               (!contents || (bind_buffers(driver, interface, &pipeline) &&
                              dispatch(driver, &pipeline, contents)));
    vkDestroyDescriptorPool(driver->device, pipeline.pool, NULL);
    vkDestroyPipeline(driver->device, pipeline.handle, NULL);
    vkDestroyPipelineLayout(driver->device, pipeline.layout, NULL);
    for (uint32_t set = 0; set < MAX_SETS; set++)
        vkDestroyDescriptorSetLayout(driver->device, pipeline.set_layouts[set], NULL);
    vkDestroyShaderModule(driver->device, pipeline.shader, NULL);
    return ran;
}
