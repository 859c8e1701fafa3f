#include "mutator/edit/remove.h"

#include "mutator/analysis/facts.h"
#include "mutator/ir/accesses.h"
#include "mutator/ir/decorations.h"
#include "mutator/ir/operations.h"
#include "mutator/ir/types.h"

/* Merely reading such an input makes a fragment shader run for each sample. */
static bool may_be_per_sample(const struct inst *variable)
{
    if (!variable || variable->flags & INST_PINNED)
        return true;
    const struct inst *type = type_pointee(variable->type);
    type = type->op == SpvOpTypeArray ? operand(type, 0) : type;
    uint32_t built_in = decoration_literal_of(variable, SpvDecorationBuiltIn);
    return built_in == SpvBuiltInSampleId || built_in == SpvBuiltInSamplePosition ||
           annotation_of_kind(variable, SpvDecorationSample) ||
           (type->op == SpvOpTypeStruct &&
            (type->flags & INST_PINNED || is_decorated_as(type, SpvDecorationSample, 0)));
}

static bool load_has_no_effect(const struct inst *load)
{
    /* Memory operands that take a word of their own may make writes visible. */
    struct inst *pointer = operand(load, 0);
    if (type_points_into(pointer->type, SpvStorageClassWorkgroup))
        return load->word_count <= 2;
    if (type_is_private_pointer(pointer->type))
        return true;

    const uint32_t hints = SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask;
    if (load->word_count > 1 && load->words[1] & ~hints)
        return false;
    return type_points_into(pointer->type, SpvStorageClassUniform) ||
           (type_points_into(pointer->type, SpvStorageClassInput) &&
            !may_be_per_sample(pointer_variable(pointer)));
}

bool inst_has_no_effect(const struct inst *inst)
{
    if (inst->op == SpvOpVariable)
        return variable_is_internal(inst) && (inst->block || !(inst->flags & INST_DECORATED));
    if (!inst->block) {
        /* A decoration, such as WorkgroupSize, can give an unused declaration a meaning. */
        bool declares =
            op_shape(inst->op)->section == SECTION_DECLARATIONS && inst->op <= SpvOpSpecConstantOp;
        return (declares || inst->op == SpvOpUndef) && !(inst->flags & INST_DECORATED);
    }
    if (inst->op == SpvOpLoad)
        return load_has_no_effect(inst);
    if (atomic_only_reads(inst))
        return type_points_into(operand(inst, 0)->type, SpvStorageClassWorkgroup);
    return inst->op == SpvOpPhi || inst->op == SpvOpPtrAccessChain ||
           inst_has_trait(inst, TRAIT_PURE) ||
           (inst->op >= SpvOpGroupNonUniformElect && inst->op <= SpvOpGroupNonUniformQuadSwap);
}

bool inst_is_needless(struct inst *inst)
{
    return inst->id && inst_is_unused(inst) && !inst_is_removed(inst) && inst_has_no_effect(inst) &&
           !(inst->block && inst->block->function->frozen) && !value_is_stood_for(inst);
}

void remove_with_operands(struct module *module, struct inst *inst)
{
    inst_list work = {0};
    while (inst) {
        list_push(module->scratch, &work, inst->type);
        list_push(module->scratch, &work, original_of(inst));
        foreach_operand (use, inst)
            list_push(module->scratch, &work, use->value);
        inst_remove(module, inst);
        for (inst = NULL; !inst && work.count; work.count--)
            if (inst_is_needless(work.at[work.count - 1]))
                inst = work.at[work.count - 1];
    }
}

void remove_function(struct function *function)
{
    struct inst *definition = function_definition(function);
    while (!inst_is_removed(function->end))
        inst_remove(function->module, definition->next);
    inst_remove(function->module, definition);
}
