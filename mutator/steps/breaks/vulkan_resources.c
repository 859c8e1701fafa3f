/* Breaks Vulkan's rules for the resources, inputs and outputs that the entry point uses. */
#include "mutator/steps/breaks/rule.h"

/* The struct of a uniform, storage or push-constant block, or NULL. */
static struct inst *block_used_by(const struct inst *site)
{
    struct inst *variable = rule_variable_used_by(site);
    if (!variable || (variable->words[0] != SpvStorageClassUniform &&
                      variable->words[0] != SpvStorageClassStorageBuffer &&
                      variable->words[0] != SpvStorageClassPushConstant))
        return NULL;
    struct inst *type = type_pointee(variable->type);
    return type->op == SpvOpTypeStruct && type->word_count && !(type->flags & INST_PINNED) ? type
                                                                                           : NULL;
}

static struct inst *offset_of(const struct inst *block, uint32_t member)
{
    struct inst *offset = rule_member_decoration(block, member, SpvDecorationOffset);
    return offset && offset->word_count == 4 ? offset : NULL;
}

static bool missing_binding(struct step_context *cx, struct inst *site)
{
    struct inst *variable = rule_variable_used_by(site);
    SpvDecoration kind = one_in(cx, 2) ? SpvDecorationBinding : SpvDecorationDescriptorSet;
    return variable &&
           (variable->words[0] == SpvStorageClassUniformConstant ||
            variable->words[0] == SpvStorageClassUniform ||
            variable->words[0] == SpvStorageClassStorageBuffer) &&
           rule_remove_note(cx, annotation_of_kind(variable, kind));
}
VULKAN_RULE(missing_binding, SCOPE_BODY,
            "Leaves a resource without its set or binding (VUID-StandaloneSpirv 06677).",
            ACCESS_OPS);

static bool missing_block(struct step_context *cx, struct inst *site)
{
    struct inst *block = block_used_by(site);
    return block && (rule_remove_note(cx, annotation_of_kind(block, SpvDecorationBlock)) ||
                     rule_remove_note(cx, annotation_of_kind(block, SpvDecorationBufferBlock)));
}
VULKAN_RULE(missing_block, SCOPE_BODY,
            "Leaves a buffer's struct without Block (VUID-StandaloneSpirv 06675, 06676).",
            ACCESS_OPS);

static bool missing_offset(struct step_context *cx, struct inst *site)
{
    struct inst *block = block_used_by(site);
    return block && rule_remove_note(cx, offset_of(block, pick_below(cx, block->word_count)));
}
VULKAN_RULE(missing_offset, SCOPE_BODY, "Leaves a block's member without an offset (2.16.2).",
            ACCESS_OPS);

static bool missing_stride(struct step_context *cx, struct inst *site)
{
    struct inst *block = block_used_by(site);
    if (!block)
        return false;
    uint32_t member = pick_below(cx, block->word_count);
    struct inst *type = operand(block, member);
    if (type->op == SpvOpTypeMatrix)
        return rule_remove_note(cx,
                                rule_member_decoration(block, member, SpvDecorationMatrixStride));
    return (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray) &&
           !(type->flags & INST_PINNED) &&
           rule_remove_note(cx, annotation_of_kind(type, SpvDecorationArrayStride));
}
VULKAN_RULE(missing_stride, SCOPE_BODY,
            "Leaves a block's array or matrix without a stride (2.16.2).", ACCESS_OPS);

static bool misaligned_member(struct step_context *cx, struct inst *site)
{
    struct inst *block = block_used_by(site);
    if (!block)
        return false;
    /* The last member has room to move, and no layout lets these start at an odd byte. */
    struct inst *offset = offset_of(block, block->word_count - 1U);
    struct inst *type = operand(block, block->word_count - 1U);
    if (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray)
        type = operand(type, 0);
    if (!offset ||
        (!type_is_made_of(type, SpvOpTypeInt) && !type_is_made_of(type, SpvOpTypeFloat)) ||
        type_width(type) < 16)
        return false;
    offset->words[3] |= one_in(cx, 2) ? 1 : 3;
    return true;
}
VULKAN_RULE(misaligned_member, SCOPE_BODY,
            "Starts a member at an odd offset (Vulkan, Offset and Stride Assignment).", ACCESS_OPS);

static bool overlapping_members(struct step_context *cx, struct inst *site)
{
    struct inst *block = block_used_by(site);
    if (!block || block->word_count < 2)
        return false;
    uint32_t member = 1 + pick_below(cx, block->word_count - 1U);
    struct inst *first = offset_of(block, 0);
    struct inst *moved = offset_of(block, member);
    if (!first || !moved || first->words[3] || !type_is_scalar(type_scalar(operand(block, 0))) ||
        !type_is_scalar(type_scalar(operand(block, member))))
        return false;
    moved->words[3] = 0;
    return true;
}
VULKAN_RULE(overlapping_members, SCOPE_BODY,
            "Puts two members at one offset (Vulkan, Offset and Stride Assignment).", ACCESS_OPS);

static bool glsl_layout(struct step_context *cx, struct inst *site)
{
    struct inst *block = block_used_by(site);
    if (block)
        add_decoration(cx->module, block,
                       one_in(cx, 2) ? SpvDecorationGLSLShared : SpvDecorationGLSLPacked);
    return block;
}
VULKAN_RULE(glsl_layout, SCOPE_BODY, "Uses GLSLShared or GLSLPacked (VUID-StandaloneSpirv 04669).",
            ACCESS_OPS);

/* An input or output of a scalar or vector type, with a location; or NULL. */
static struct inst *varying_used_by(const struct inst *site)
{
    struct inst *variable = rule_variable_used_by(site);
    return variable &&
                   (variable->words[0] == SpvStorageClassInput ||
                    variable->words[0] == SpvStorageClassOutput) &&
                   type_is_scalar(type_scalar(type_pointee(variable->type))) &&
                   decoration_literal_of(variable, SpvDecorationLocation) != NO_LITERAL
               ? variable
               : NULL;
}

static bool missing_location(struct step_context *cx, struct inst *site)
{
    struct inst *variable = varying_used_by(site);
    return variable && rule_remove_note(cx, annotation_of_kind(variable, SpvDecorationLocation));
}
VULKAN_RULE(missing_location, SCOPE_BODY,
            "Leaves an input or output without a location (VUID-StandaloneSpirv 04916).",
            ACCESS_OPS);

static bool shared_location(struct step_context *cx, struct inst *site)
{
    struct inst *variable = varying_used_by(site);
    if (!variable)
        return false;
    struct inst *twin =
        add_listed_variable(cx->module, variable->words[0], type_pointee(variable->type));
    foreach_annotation (use, variable) {
        struct args args = args_of(cx->module, use->user, 0);
        args.at[0] = ID(twin);
        inst_add_global(cx->module, use->user->op, args);
    }
    struct builder b = builder_before(site);
    return build_load(&b, twin);
}
VULKAN_RULE(shared_location, SCOPE_BODY,
            "Gives two inputs or outputs one location (VUID-StandaloneSpirv 08721, 08722).",
            ACCESS_OPS);

static bool component_range(struct step_context *cx, struct inst *site)
{
    struct inst *variable = varying_used_by(site);
    if (!variable || annotation_of_kind(variable, SpvDecorationComponent))
        return false;
    uint32_t lanes = type_lanes(type_pointee(variable->type));
    add_literal_decoration(cx->module, variable, SpvDecorationComponent,
                           one_in(cx, 2) || lanes > 4 ? 4 : 5 - lanes);
    return true;
}
VULKAN_RULE(component_range, SCOPE_BODY,
            "Puts a component past its location's last (VUID-StandaloneSpirv 04920, 04921).",
            ACCESS_OPS);

static bool interpolated_integer(struct step_context *cx, struct inst *site)
{
    struct inst *variable = varying_used_by(site);
    return variable && variable->words[0] == SpvStorageClassInput &&
           rule_entry_point(cx->module, SpvExecutionModelFragment) &&
           type_is_made_of(type_pointee(variable->type), SpvOpTypeInt) &&
           rule_remove_note(cx, annotation_of_kind(variable, SpvDecorationFlat));
}
VULKAN_RULE(interpolated_integer, SCOPE_BODY,
            "Leaves a fragment's integer input without Flat (VUID-StandaloneSpirv 04744).",
            ACCESS_OPS);
