/* What a module's pipeline needs, from its declarations alone. Planning creates no Vulkan object.
 * Each part returns NULL, or what is in the way. See docs/pipelines.md. */
#pragma once

#include "harnesses/interpreter/locations.h"
#include "harnesses/interpreter/texels.h"
#include "harnesses/targets/vulkan_driver.h"

enum {
    MAX_SETS = 32,
    MAX_BINDINGS = 256,
    MAX_SPECIALIZATIONS = 256,
    MAX_INPUT_ATTACHMENTS = 32,
    MAX_PARTNERS = 2,
    RAY_STAGES = VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_ANY_HIT_BIT_KHR |
                 VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR | VK_SHADER_STAGE_MISS_BIT_KHR |
                 VK_SHADER_STAGE_INTERSECTION_BIT_KHR | VK_SHADER_STAGE_CALLABLE_BIT_KHR,
    /* These three are of a run. */
    MAX_DESCRIPTORS = 512,
    MAX_BUFFERS = 512,
    MAX_IMAGES = MAX_DESCRIPTORS + MAX_LOCATIONS,
    /* A partner's buffer is a block of locations, and then the corners of a triangle. */
    CORNERS_OFFSET = LOCATION_BLOCK_BYTES,
    PARTNER_BYTES = CORNERS_OFFSET + 3 * LOCATION_BYTES,
};

struct planned_binding {
    uint32_t set, binding, count;
    VkDescriptorType type;
    const struct variable *variable; /* the first; an image's rather than a sampler's */
    bool sampler_compares;
};

/* An attribute or a colour attachment. */
struct planned_location {
    const struct type *scalar; /* NULL if the location is free */
    VkColorComponentFlags components;
};

struct stage_code {
    VkShaderStageFlagBits stage;
    struct words module;
};

struct plan {
    const struct driver *driver;
    struct words module;
    const struct program *program;
    const struct launch *launch; /* NULL if it is only compiled */
    VkShaderStageFlagBits stage;

    uint32_t binding_count, set_count, push_bytes;
    uint32_t partner_binding; /* in set 0 */
    struct planned_binding bindings[MAX_BINDINGS];

    struct planned_location inputs[MAX_LOCATIONS], outputs[MAX_LOCATIONS];
    uint32_t input_count, output_count; /* 1 more than the highest location */
    struct {
        const struct planned_binding *binding;
        uint32_t element;
    } input_attachments[MAX_INPUT_ATTACHMENTS];
    uint32_t input_attachment_count;
    struct stage_code partners[MAX_PARTNERS]; /* their words last until the next plan */
    uint32_t partner_count;
};

const char *plan_pipeline(struct plan *plan, const struct driver *driver, struct words module,
                          const struct program *program, const struct launch *launch);
const char *plan_bindings(struct plan *plan);

/* A stage that copies its buffer to the program's inputs, or the program's outputs to its buffer.
 * With any other `facing`, it does nothing. It has no words if there can be no such stage. */
struct words partner_module(const struct plan *plan, SpvExecutionModel model,
                            SpvStorageClass facing);

static inline bool plan_has_mode(const struct plan *plan, SpvExecutionMode mode)
{
    return plan->program->modes >> mode & 1;
}

/* A vertex shader's outputs need a partner to show them. */
static inline bool plan_shows_outputs(const struct plan *plan)
{
    return plan->stage == VK_SHADER_STAGE_FRAGMENT_BIT || plan->partner_count;
}

static inline uint32_t colour_attachment_count(const struct plan *plan)
{
    return plan->stage == VK_SHADER_STAGE_FRAGMENT_BIT ? plan->output_count : 0;
}

static inline uint32_t attribute_count(const struct plan *plan)
{
    return plan->stage == VK_SHADER_STAGE_VERTEX_BIT ? plan->input_count : 0;
}

static inline const struct type *bound_image(const struct planned_binding *binding)
{
    return image_of_handle(descriptor_type(binding->variable));
}

/* No device needs a stricter alignment. */
static inline uint32_t room_for(uint32_t size)
{
    return (size / 256 + 1) * 256;
}

VkFormat binding_format(const struct planned_binding *binding);
VkFormat location_format(const struct planned_location *location);
/* For a binding of images, other than texel buffers. */
VkImageCreateInfo binding_image_info(const struct planned_binding *binding);
bool driver_takes_image(const struct driver *driver, const struct planned_binding *binding);
