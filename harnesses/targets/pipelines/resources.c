/* Puts a launch on the device, and reads it back. */
#include "harnesses/targets/pipelines/resources.h"

/* Half of the driver's buffer is for the launch, and the other holds whatever else a run has. */
_Static_assert((MAX_DESCRIPTORS + 4) * (IMAGE_TEXELS * TEXEL_BYTES + 256) <= MAX_BUFFER_BYTES,
               "a run's texel buffers must fit");

uint32_t resources_reserve(struct resources *r, uint32_t size)
{
    uint32_t offset = r->buffer_bytes;
    r->buffer_bytes += room_for(size);
    memset(resources_bytes(r, offset), 0, room_for(size));
    return offset;
}

static uint32_t place_copy(struct resources *r, const struct buffer *buffer)
{
    uint32_t offset = resources_reserve(r, buffer->size);
    if (buffer->size)
        memcpy(resources_bytes(r, offset), buffer->bytes, buffer->size);
    return offset;
}

static void place_buffers(struct resources *r)
{
    const struct launch *launch = r->plan->launch;
    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        const struct buffer *buffer = &launch->buffers.at[i];
        ptrdiff_t first = launch_first_alias(launch, buffer) - launch->buffers.at;
        r->residents[i] =
            (struct resident){first < i ? r->residents[first].offset : place_copy(r, buffer),
                              buffer->kind == BUFFER_STORAGE || buffer->kind == BUFFER_UNIFORM ||
                                  (buffer->kind == BUFFER_OUTPUTS && plan_shows_outputs(r->plan))};
        if (buffer->kind == BUFFER_OUTPUTS)
            r->outputs_offset = r->residents[i].offset;
    }
}

struct input_filler {
    struct input_set set;
    const struct variable *variable;
    uint8_t *block;
};

static void fill_input(void *context, struct stage_scalar scalar)
{
    const struct input_filler *filler = context;
    uint64_t bits = stage_input_bits(filler->set, filler->variable, scalar.index);
    memcpy(filler->block + scalar.offset, &bits, scalar_bytes(scalar.type));
}

static void place_inputs(struct resources *r)
{
    /* It covers the pixel's centre, and needs no clipping. */
    static const float corners[3][4] = {{-1, -1, 0.5F, 1}, {1, -1, 0.5F, 1}, {0, 1, 0.5F, 1}};
    r->inputs_offset = resources_reserve(r, PARTNER_BYTES);
    uint8_t *block = resources_bytes(r, r->inputs_offset);
    memcpy(block + CORNERS_OFFSET, corners, sizeof corners);
    foreach_used_variable (variable, r->plan->program)
        if (variable->storage == SpvStorageClassInput)
            visit_locations(r->plan->program, variable, fill_input,
                            &(struct input_filler){r->plan->launch->set, variable, block});
}

static bool create_lasting(struct resources *r)
{
    VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 2];
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++)
        sizes[i] = (VkDescriptorPoolSize){
            i + 1 < COUNT_OF(sizes) ? i : VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, MAX_DESCRIPTORS};
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = MAX_SETS,
                                       .poolSizeCount = COUNT_OF(sizes),
                                       .pPoolSizes = sizes};
    for (uint32_t compares = 0; compares < COUNT_OF(r->samplers); compares++) {
        VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                       .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                       .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                       .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                       .compareEnable = compares,
                                       .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                                       .maxLod = VK_LOD_CLAMP_NONE};
        if (!r->samplers[compares] &&
            vkCreateSampler(r->driver->device, &sampler, NULL, &r->samplers[compares]))
            return false;
    }
    return !vkCreateDescriptorPool(r->driver->device, &pool, NULL, &r->descriptor_pool);
}

static VkDescriptorBufferInfo buffer_info(struct resources *r,
                                          const struct planned_binding *binding, uint32_t element)
{
    const struct launch *launch = r->plan->launch;
    const struct buffer *buffer = launch_buffer(launch, binding->set, binding->binding, element);
    uint32_t offset =
        buffer ? r->residents[buffer - launch->buffers.at].offset : place_copy(r, &known_buffer);
    uint32_t size = (buffer ? buffer : &known_buffer)->size;
    /* A driver may fetch a uniform block's padding too. */
    if (binding->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
        size = (size + 15) / 16 * 16;
    return (VkDescriptorBufferInfo){r->driver->buffer, offset, size ? size : 1};
}

static void write_descriptor(const struct resources *r, uint32_t set, VkWriteDescriptorSet write)
{
    write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write.dstSet = r->sets[set];
    write.descriptorCount = 1;
    vkUpdateDescriptorSets(r->driver->device, 1, &write, 0, NULL);
}

static bool bind_descriptor(struct resources *r, const struct planned_binding *binding,
                            uint32_t element)
{
    VkDescriptorImageInfo image = {r->samplers[binding->sampler_compares], VK_NULL_HANDLE,
                                   VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer = {0};
    VkBufferView view = VK_NULL_HANDLE;
    switch (binding->type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
        break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
        buffer = buffer_info(r, binding, element);
        break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        if (!(view = resources_texel_buffer(r, binding, element)))
            return false;
        break;
    default:
        if (!(image.imageView = resources_image(r, binding, element)))
            return false;
    }
    if (binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
        r->input_attachments[binding->variable->attachment + element] = image.imageView;
    write_descriptor(r, binding->set,
                     (VkWriteDescriptorSet){.dstBinding = binding->binding,
                                            .dstArrayElement = element,
                                            .descriptorType = binding->type,
                                            .pImageInfo = &image,
                                            .pBufferInfo = &buffer,
                                            .pTexelBufferView = &view});
    return true;
}

static void bind_partner(const struct resources *r)
{
    VkDescriptorBufferInfo buffer = {r->driver->buffer, r->inputs_offset, PARTNER_BYTES};
    if (r->plan->stage == VK_SHADER_STAGE_VERTEX_BIT)
        buffer = (VkDescriptorBufferInfo){buffer.buffer, r->outputs_offset, LOCATION_BLOCK_BYTES};
    write_descriptor(r, 0,
                     (VkWriteDescriptorSet){.dstBinding = r->plan->partner_binding,
                                            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                            .pBufferInfo = &buffer});
}

static bool create_framebuffer(struct resources *r, VkRenderPass render_pass)
{
    const struct plan *plan = r->plan;
    VkImageView views[MAX_LOCATIONS + MAX_INPUT_ATTACHMENTS];
    VkFramebufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = render_pass,
                                    .pAttachments = views,
                                    .width = 1,
                                    .height = 1,
                                    .layers = 1};
    for (uint32_t i = 0; i < colour_attachment_count(plan); i++)
        if (plan->outputs[i].scalar &&
            !(views[info.attachmentCount++] = resources_colour_attachment(r, i)))
            return false;
    for (uint32_t i = 0; i < plan->input_attachment_count; i++)
        if (plan->input_attachments[i].binding)
            views[info.attachmentCount++] = r->input_attachments[i];
    return !vkCreateFramebuffer(r->driver->device, &info, NULL, &r->framebuffer);
}

bool resources_bind(struct resources *r, const struct pipeline *pipeline)
{
    const struct plan *plan = r->plan;
    if (!r->descriptor_pool && !create_lasting(r))
        return false;
    VkDescriptorSetAllocateInfo sets = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL,
                                        r->descriptor_pool, plan->set_count, pipeline->set_layouts};
    if (vkAllocateDescriptorSets(r->driver->device, &sets, r->sets))
        return false;
    place_buffers(r);
    for (uint32_t i = 0; i < plan->binding_count; i++)
        for (uint32_t element = 0; element < plan->bindings[i].count; element++)
            if (!bind_descriptor(r, &plan->bindings[i], element))
                return false;
    if (plan->stage == VK_SHADER_STAGE_COMPUTE_BIT)
        return true;
    place_inputs(r);
    if (plan->partner_count)
        bind_partner(r);
    return create_framebuffer(r, pipeline->render_pass);
}

struct driver_results resources_results(struct resources *r)
{
    const struct launch *launch = r->plan->launch;
    results_start(&r->writer, launch);
    for (uint32_t i = 0; i < launch->buffers.count; i++) {
        const struct buffer *buffer = &launch->buffers.at[i];
        const struct resident *resident = &r->residents[i];
        if (!resident->is_shown)
            continue;
        const uint8_t *left = resources_bytes(r, resident->offset);
        uint8_t *bytes = memcpy(results_add(&r->writer, buffer),
                                resident->texels ? buffer->bytes : left, buffer->size);
        if (!resident->texels)
            continue;
        struct texel_format format = texel_format(image_format_of(bound_image(resident->texels)));
        for (size_t texel = 0; texel < IMAGE_TEXELS; texel++)
            texel_unpack(format, left + texel * texel_packed_bytes(format),
                         bytes + texel * TEXEL_BYTES);
    }
    return r->writer.results;
}

void resources_release(struct resources *r)
{
    VkDevice device = r->driver->device;
    vkResetCommandPool(device, r->driver->command_pool, 0);
    if (r->descriptor_pool)
        vkResetDescriptorPool(device, r->descriptor_pool, 0);
    vkDestroyFramebuffer(device, r->framebuffer, NULL);
    for (uint32_t i = 0; i < r->image_count; i++) {
        vkDestroyImageView(device, r->images[i].view, NULL);
        vkDestroyImage(device, r->images[i].handle, NULL);
    }
    for (uint32_t i = 0; i < r->view_count; i++)
        vkDestroyBufferView(device, r->views[i], NULL);
    r->framebuffer = VK_NULL_HANDLE;
    r->image_bytes = r->buffer_bytes = r->image_count = r->view_count = 0;
}
