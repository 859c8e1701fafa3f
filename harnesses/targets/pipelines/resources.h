/* The buffers, images and descriptors of a run. A driver keeps the memory and pools for the next.
 */
#pragma once

#include "harnesses/targets/pipelines/pipeline.h"

/* Where one of the launch's buffers is. */
struct resident {
    uint32_t offset;                      /* in the driver's buffer */
    bool is_shown;                        /* the run leaves its contents there */
    const struct planned_binding *texels; /* if they are packed, as this binding has them */
};

struct run_image {
    VkImage handle;
    VkImageView view;
    VkBufferImageCopy copy; /* if it has an extent, the contents go to and from the buffer */
};

struct resources {
    VkDescriptorPool descriptor_pool;
    VkSampler samplers[2]; /* the second compares */
    VkDeviceMemory image_memory[VK_MAX_MEMORY_TYPES];
    struct results_writer writer;

    /* The rest is of one run. */
    struct driver *driver;
    const struct plan *plan;
    uint32_t buffer_bytes, image_count, view_count;
    VkDeviceSize image_bytes;
    uint32_t inputs_offset, outputs_offset;
    VkFramebuffer framebuffer;
    VkDescriptorSet sets[MAX_SETS];
    VkImageView input_attachments[MAX_INPUT_ATTACHMENTS];
    struct resident residents[MAX_BUFFERS];
    struct run_image images[MAX_IMAGES];
    VkBufferView views[MAX_DESCRIPTORS];
};

/* Fills the driver's buffer, and records the commands that fill the images. Even if it fails, they
 * must be released. */
bool resources_bind(struct resources *resources, const struct pipeline *pipeline);
/* Records the commands that copy images back. */
void resources_fetch(const struct resources *resources);
struct driver_results resources_results(struct resources *resources);
void resources_release(struct resources *resources);

/* Returns an offset in the driver's buffer, of bytes that are zero. */
uint32_t resources_reserve(struct resources *resources, uint32_t size);

static inline uint8_t *resources_bytes(const struct resources *resources, uint32_t offset)
{
    return (uint8_t *)resources->driver->mapped + offset;
}

/* These return VK_NULL_HANDLE if a call fails. */
VkImageView resources_image(struct resources *resources, const struct planned_binding *binding,
                            uint32_t element);
VkBufferView resources_texel_buffer(struct resources *resources,
                                    const struct planned_binding *binding, uint32_t element);
VkImageView resources_colour_attachment(struct resources *resources, uint32_t location);
