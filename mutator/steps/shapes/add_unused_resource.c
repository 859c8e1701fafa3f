#include "mutator/steps/shapes/survey.h"
#include "mutator/steps/shapes/unused.h"

/* Every Vulkan device has 4 sets, and gives a stage 4 storage buffers and 12 uniform ones. */
enum {
    SETS = 4,
    BINDINGS = 16,
    MOST_WITH_STORAGE = 4,
    MOST_DESCRIPTORS = 6
};

/* Counts every kind, and notes the low binding numbers that any set uses. */
static uint64_t count_descriptors(const struct module *module, uint32_t *taken)
{
    uint64_t count = 0;
    for (const struct inst *inst = module->section_last[SECTION_ANNOTATIONS];
         inst && inst->section == SECTION_ANNOTATIONS; inst = inst->prev) {
        if (inst->op != SpvOpDecorate || inst->words[1] != SpvDecorationBinding)
            continue;
        const struct inst *type = type_pointee(operand(inst, 0)->type);
        if (!type || inst->word_count < 3 || type->op == SpvOpTypeRuntimeArray)
            return MOST_DESCRIPTORS;
        bool is_array = type->op == SpvOpTypeArray;
        if (is_array && (!type_member_count(type) || operand(type, 0)->op == SpvOpTypeArray))
            return MOST_DESCRIPTORS;
        count += is_array ? type_member_count(type) : 1;
        *taken |= inst->words[2] < BINDINGS ? 1U << inst->words[2] : 0;
    }
    return count;
}

static struct inst *add_block_type(struct step_context *cx, bool is_storage, bool is_old_style)
{
    struct module *module = cx->module;
    struct inst *block = inst_add_global(module, SpvOpTypeStruct, ARGS(ID(unused_pick_type(cx))));
    unused_mark(module, block);
    add_decoration(module, block, is_old_style ? SpvDecorationBufferBlock : SpvDecorationBlock);
    inst_add_global(module, SpvOpMemberDecorate,
                    ARGS(ID(block), LITERAL(0), LITERAL(SpvDecorationOffset), LITERAL(0)));
    if (is_storage) /* writing from a graphics stage needs a feature */
        inst_add_global(module, SpvOpMemberDecorate,
                        ARGS(ID(block), LITERAL(0), LITERAL(SpvDecorationNonWritable)));
    return block;
}

static bool add_unused_resource(struct step_context *cx, struct inst *site)
{
    if (!interface_may_grow(cx, site) || !may_survey_module(cx))
        return false;
    struct module *module = cx->module;
    uint32_t taken = 0;
    uint64_t count = count_descriptors(module, &taken);
    uint32_t binding = pick_below(cx, BINDINGS);
    if (count >= MOST_DESCRIPTORS || taken >> binding & 1)
        return false;

    bool is_storage = count < MOST_WITH_STORAGE && one_in(cx, 2);
    bool has_class = is_storage && module->version >= SPIRV_VERSION(1, 3);
    struct inst *block = add_block_type(cx, is_storage, is_storage && !has_class);
    struct inst *variable = unused_variable(
        module, has_class ? SpvStorageClassStorageBuffer : SpvStorageClassUniform, block);
    add_literal_decoration(module, variable, SpvDecorationDescriptorSet, pick_below(cx, SETS));
    add_literal_decoration(module, variable, SpvDecorationBinding, binding);
    if (module->version >= SPIRV_VERSION(1, 4) && one_in(cx, 2))
        interface_append(module, site, variable);
    return true;
}

const struct step step_add_unused_resource = {
    .summary = "Declares a buffer that nothing reads, at a binding that is free.",
    .effect = EFFECT_GROWS,
    .scope = SCOPE_GLOBAL,
    .weight = 1,
    .sites = site_is_entry_point,
    .apply = add_unused_resource,
};
