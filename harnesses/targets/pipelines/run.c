/* Dispatches a module's pipeline, or draws with it. */
#include "harnesses/support/files.h"
#include "harnesses/targets/pipelines/resources.h"

#include <stdlib.h>

static void wait_for_writes(VkCommandBuffer commands, VkPipelineStageFlags stage,
                            VkAccessFlags access)
{
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               access};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stage, 0, 1, &barrier, 0,
                         NULL, 0, NULL);
}

/* Every index is 0, so that even a triangle has only the one vertex. */
static void draw_vertex(struct resources *r)
{
    const struct driver *driver = r->driver;
    struct input_set set = r->plan->launch->set;
    uint32_t count = r->plan->partner_count ? 1 : 3;
    vkCmdBindVertexBuffers(driver->commands, 0, 1, &driver->buffer,
                           &(VkDeviceSize){r->inputs_offset});
    vkCmdBindIndexBuffer(driver->commands, driver->buffer,
                         resources_reserve(r, count * sizeof(uint32_t)), VK_INDEX_TYPE_UINT32);
    vkCmdDrawIndexed(driver->commands, count, 1, 0,
                     (int32_t)drawn_built_in(set, SpvBuiltInVertexIndex),
                     drawn_built_in(set, SpvBuiltInInstanceIndex));
}

static void draw(struct resources *r, const struct pipeline *pipeline)
{
    VkCommandBuffer commands = r->driver->commands;
    VkRenderPassBeginInfo begin = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                   NULL,
                                   pipeline->render_pass,
                                   r->framebuffer,
                                   {.extent = {1, 1}}};
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    if (r->plan->stage == VK_SHADER_STAGE_VERTEX_BIT)
        draw_vertex(r);
    else
        vkCmdDraw(commands, 3, 1, 0, 0);
    vkCmdEndRenderPass(commands);
}

static bool record(struct resources *r, const struct pipeline *pipeline)
{
    const struct plan *plan = r->plan;
    const uint32_t *workgroups = plan->launch->workgroups;
    const VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    VkCommandBuffer commands = r->driver->commands;
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    if (vkBeginCommandBuffer(commands, &begin) || !resources_bind(r, pipeline))
        return false;
    wait_for_writes(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, any_access);

    VkPipelineBindPoint point = plan->stage == VK_SHADER_STAGE_COMPUTE_BIT
                                    ? VK_PIPELINE_BIND_POINT_COMPUTE
                                    : VK_PIPELINE_BIND_POINT_GRAPHICS;
    vkCmdBindPipeline(commands, point, pipeline->handle);
    vkCmdBindDescriptorSets(commands, point, pipeline->layout, 0, plan->set_count, r->sets, 0,
                            NULL);
    if (plan->push_bytes)
        vkCmdPushConstants(commands, pipeline->layout, plan->stage, 0, plan->push_bytes,
                           launch_buffer(plan->launch, SET_PUSH_CONSTANTS, 0, 0)->bytes);
    if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
        vkCmdDispatch(commands, workgroups[0], workgroups[1], workgroups[2]);
    else
        draw(r, pipeline);

    wait_for_writes(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, any_access);
    resources_fetch(r);
    wait_for_writes(commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    return !vkEndCommandBuffer(commands);
}

static enum driver_ending submit(const struct driver *driver)
{
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &driver->commands};
    VkResult result = vkQueueSubmit(driver->queue, 1, &info, VK_NULL_HANDLE);
    result = result ? result : vkQueueWaitIdle(driver->queue);
    return result == VK_ERROR_DEVICE_LOST ? DRIVER_LOST : result ? DRIVER_REFUSED : DRIVER_DONE;
}

enum driver_ending driver_run(struct driver *driver, struct words module,
                              const struct program *program, const struct launch *launch,
                              struct driver_results *results, char **listing)
{
    struct plan plan;
    struct pipeline pipeline;
    *results = (struct driver_results){0};
    if (listing)
        *listing = NULL;
    if (plan_pipeline(&plan, driver, module, program, launch))
        return DRIVER_REFUSED;
    if (!driver->resources)
        driver->resources = must(calloc(1, sizeof *driver->resources));
    struct resources *r = driver->resources;
    r->driver = driver;
    r->plan = &plan;

    bool is_recorded = pipeline_create(&pipeline, &plan, listing) && record(r, &pipeline);
    enum driver_ending ending = is_recorded ? submit(driver) : DRIVER_REFUSED;
    if (ending == DRIVER_DONE)
        *results = resources_results(r);
    /* Any further call on a lost device might hide why it ended. */
    if (ending != DRIVER_LOST) {
        resources_release(r);
        pipeline_destroy(&pipeline, &plan);
    }
    r->plan = NULL;
    return ending;
}
