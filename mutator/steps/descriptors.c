#include "mutator/steps/descriptors.h"

#include "mutator/ir/accesses.h"
#include "mutator/ir/decorations.h"
#include "mutator/ir/types.h"

enum {
    MOST_ANNOTATIONS = 2048,
    IMAGE_SAMPLED_WORD = 5,
    IMAGE_IS_STORAGE = 2,
};

#define UNBOUNDED (UINT64_C(1) << 32)

/* RESOURCE_KIND_COUNT for what has no limit here, such as an acceleration structure. */
static enum resource_kind kind_of(const struct inst *variable, const struct inst *type)
{
    switch (type->op) {
    case SpvOpTypeSampler:
        return RESOURCE_SAMPLER;
    case SpvOpTypeSampledImage:
        return RESOURCE_COMBINED_SAMPLER;
    case SpvOpTypeImage:
        return type->words[IMAGE_SAMPLED_WORD] == IMAGE_IS_STORAGE ? RESOURCE_STORAGE_IMAGE
                                                                   : RESOURCE_SAMPLED_IMAGE;
    case SpvOpTypeStruct:
        return type_points_into(variable->type, SpvStorageClassStorageBuffer) ||
                       annotation_of_kind(type, SpvDecorationBufferBlock)
                   ? RESOURCE_STORAGE_BUFFER
                   : RESOURCE_UNIFORM_BUFFER;
    default:
        return RESOURCE_KIND_COUNT;
    }
}

static bool is_any_array(const struct inst *type)
{
    return type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;
}

/* Returns false if what the variable holds is unclear. */
static bool count_variable(struct descriptors *used, const struct inst *variable)
{
    const struct inst *type = type_pointee(variable->type);
    uint64_t count = 1;
    if (type && is_any_array(type)) {
        count = type_member_count(type) ? type_member_count(type) : UNBOUNDED;
        type = operand(type, 0);
    }
    if (!type || is_any_array(type))
        return false;
    enum resource_kind kind = kind_of(variable, type);
    /* A group may be what makes it a BufferBlock. */
    if (kind == RESOURCE_UNIFORM_BUFFER && !annotation_of_kind(type, SpvDecorationBlock))
        used->of_kind[RESOURCE_STORAGE_BUFFER] += count;
    if (kind != RESOURCE_KIND_COUNT)
        used->of_kind[kind] += count;
    used->total += count;
    return true;
}

struct descriptors descriptors_of(const struct module *module)
{
    struct descriptors used = {0};
    uint32_t looks = 0;
    for (const struct inst *inst = module->section_last[SECTION_ANNOTATIONS];
         inst && inst->section == SECTION_ANNOTATIONS; inst = inst->prev) {
        if (++looks > MOST_ANNOTATIONS)
            return used;
        if (inst->op != SpvOpDecorate || inst->words[1] != SpvDecorationBinding)
            continue;
        if (inst->word_count < 3 || !count_variable(&used, operand(inst, 0)))
            return used;
        used.low_bindings |= inst->words[2] < 32 ? 1U << inst->words[2] : 0;
    }
    used.is_known = true;
    return used;
}
