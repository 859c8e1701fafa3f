/* What the parts of driver_lacks_for_module share. Each rule returns whether the device takes the
 * instruction, and is asked in the order of the module. */
#pragma once

#include "harnesses/targets/vulkan_driver.h"

struct rules {
    const struct driver *driver;
    VkShaderStageFlags stages; /* of all the entry points */
    uint32_t clip_distances, cull_distances;
};

/* Says what is in the way, and returns false. */
__attribute__((format(printf, 1, 2))) bool rules_refuse(const char *format, ...);
/* Refuses unless the device has the feature of this name. */
__attribute__((format(printf, 2, 3))) bool rules_need(const struct rules *rules, const char *format,
                                                      ...);

bool rules_take_declaration(struct rules *rules, struct inst *inst);
bool rules_take_code(const struct rules *rules, const struct inst *inst);
bool rules_take_locations(const struct rules *rules, const struct inst *entry_point);
bool rules_take_subgroups_in_stages(const struct rules *rules);

/* As Vulkan's features spell it, such as "StorageImage". NULL if the variable is no descriptor. */
const char *rules_descriptor_kind(const struct inst *variable);

static inline bool rules_is_array(const struct inst *type)
{
    return type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;
}

/* The operands of OpTypeImage. */
enum {
    IMAGE_TYPE_DIM = 1,
    IMAGE_TYPE_SAMPLED = 5,
    IMAGE_TYPE_FORMAT = 6,
};
