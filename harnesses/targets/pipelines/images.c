/* Creates and fills the images of a run. */
#include "harnesses/targets/pipelines/resources.h"

enum {
    IMAGE_MEMORY_BYTES = 64 << 20
};

static bool bind_memory(struct resources *r, VkImage image)
{
    VkDevice device = r->driver->device;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image, &needs);
    uint32_t type = driver_memory_type(r->driver, needs.memoryTypeBits, 0);
    VkMemoryAllocateInfo memory = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, IMAGE_MEMORY_BYTES,
                                   type};
    VkDeviceSize offset = (r->image_bytes + needs.alignment - 1) & -needs.alignment;
    r->image_bytes = offset + needs.size;
    return type != UINT32_MAX && r->image_bytes <= IMAGE_MEMORY_BYTES &&
           (r->image_memory[type] ||
            !vkAllocateMemory(device, &memory, NULL, &r->image_memory[type])) &&
           !vkBindImageMemory(device, image, r->image_memory[type], offset);
}

static VkImageSubresourceRange whole_of(const VkImageCreateInfo *info)
{
    return (VkImageSubresourceRange){info->format == VK_FORMAT_D32_SFLOAT
                                         ? VK_IMAGE_ASPECT_DEPTH_BIT
                                         : VK_IMAGE_ASPECT_COLOR_BIT,
                                     0, info->mipLevels, 0, info->arrayLayers};
}

/* It stays in the general layout. NULL if a call fails. */
static struct run_image *create_image(struct resources *r, const VkImageCreateInfo *info,
                                      VkImageViewType view_type)
{
    VkDevice device = r->driver->device;
    struct run_image *image = &r->images[r->image_count++];
    *image = (struct run_image){0};
    if (vkCreateImage(device, info, NULL, &image->handle) || !bind_memory(r, image->handle))
        return NULL;
    VkImageViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image->handle,
                                  .viewType = view_type,
                                  .format = info->format,
                                  .subresourceRange = whole_of(info)};
    VkImageMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                    .image = image->handle,
                                    .subresourceRange = whole_of(info)};
    vkCmdPipelineBarrier(r->driver->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                         VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
    return vkCreateImageView(device, &view, NULL, &image->view) ? NULL : image;
}

static void upload(struct resources *r, struct run_image *image, const VkImageCreateInfo *info,
                   uint32_t offset)
{
    image->copy = (VkBufferImageCopy){
        .bufferOffset = offset,
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, info->arrayLayers},
        .imageExtent = info->extent};
    vkCmdCopyBufferToImage(r->driver->commands, r->driver->buffer, image->handle,
                           VK_IMAGE_LAYOUT_GENERAL, 1, &image->copy);
}

static VkClearColorValue colour_for(const struct resources *r,
                                    const struct planned_binding *binding, uint32_t element)
{
    VkClearColorValue colour;
    for (uint32_t i = 0; i < 4; i++)
        colour.uint32[i] = image_colour(r->plan->launch->set, binding->variable, element, i);
    return colour;
}

/* Returns where they are in the driver's buffer. */
static uint32_t pack_texels(struct resources *r, const struct planned_binding *binding,
                            uint32_t element)
{
    const struct launch *launch = r->plan->launch;
    struct texel_format format = texel_format(image_format_of(bound_image(binding)));
    uint32_t bytes = texel_packed_bytes(format);
    if (!bound_image(binding)->is_storage_image) {
        uint32_t offset = resources_reserve(r, IMAGE_TEXELS * bytes);
        uint8_t *packed = resources_bytes(r, offset);
        uint8_t texel[TEXEL_BYTES];
        VkClearColorValue colour = colour_for(r, binding, element);
        texel_pack(format, (const uint8_t *)&colour, texel);
        for (size_t i = 0; i < IMAGE_TEXELS; i++)
            memcpy(packed + i * bytes, texel, bytes);
        return offset;
    }
    const struct buffer *buffer = launch_buffer(launch, binding->set, binding->binding, element);
    struct resident *resident = &r->residents[buffer - launch->buffers.at];
    for (size_t i = 0; i < IMAGE_TEXELS; i++)
        texel_pack(format, buffer->bytes + i * TEXEL_BYTES,
                   resources_bytes(r, resident->offset) + i * bytes);
    resident->is_shown = true;
    resident->texels = binding;
    return resident->offset;
}

static VkImageViewType view_type_of(const struct type *image)
{
    switch (image->dim) {
    case SpvDim1D:
        return image->is_arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
    case SpvDim3D:
        return VK_IMAGE_VIEW_TYPE_3D;
    case SpvDimCube:
        return image->is_arrayed ? VK_IMAGE_VIEW_TYPE_CUBE_ARRAY : VK_IMAGE_VIEW_TYPE_CUBE;
    default:
        return image->is_arrayed ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    }
}

VkImageView resources_image(struct resources *r, const struct planned_binding *binding,
                            uint32_t element)
{
    VkImageCreateInfo info = binding_image_info(binding);
    struct run_image *image = create_image(r, &info, view_type_of(bound_image(binding)));
    if (!image)
        return VK_NULL_HANDLE;
    VkImageSubresourceRange whole = whole_of(&info);
    VkClearColorValue colour = colour_for(r, binding, element);
    if (binding->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE)
        upload(r, image, &info, pack_texels(r, binding, element));
    else if (binding->variable->compares)
        vkCmdClearDepthStencilImage(r->driver->commands, image->handle, VK_IMAGE_LAYOUT_GENERAL,
                                    &(VkClearDepthStencilValue){colour.float32[0]}, 1, &whole);
    else
        vkCmdClearColorImage(r->driver->commands, image->handle, VK_IMAGE_LAYOUT_GENERAL, &colour,
                             1, &whole);
    return image->view;
}

VkBufferView resources_texel_buffer(struct resources *r, const struct planned_binding *binding,
                                    uint32_t element)
{
    VkDeviceSize bytes = texel_packed_bytes(texel_format(image_format_of(bound_image(binding))));
    VkBufferViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                   .buffer = r->driver->buffer,
                                   .format = binding_format(binding),
                                   .offset = pack_texels(r, binding, element),
                                   .range = IMAGE_TEXELS * bytes};
    VkBufferView view;
    if (vkCreateBufferView(r->driver->device, &info, NULL, &view))
        return VK_NULL_HANDLE;
    return r->views[r->view_count++] = view;
}

VkImageView resources_colour_attachment(struct resources *r, uint32_t location)
{
    VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = location_format(&r->plan->outputs[location]),
                              .extent = {1, 1, 1},
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                       VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    struct run_image *image = create_image(r, &info, VK_IMAGE_VIEW_TYPE_2D);
    if (!image)
        return VK_NULL_HANDLE;
    upload(r, image, &info, r->outputs_offset + location * LOCATION_BYTES);
    return image->view;
}

void resources_fetch(const struct resources *r)
{
    for (const struct run_image *image = r->images; image < r->images + r->image_count; image++)
        if (image->copy.imageExtent.width)
            vkCmdCopyImageToBuffer(r->driver->commands, image->handle, VK_IMAGE_LAYOUT_GENERAL,
                                   r->driver->buffer, 1, &image->copy);
}
