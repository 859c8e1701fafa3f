#include "mutator/edit/idle.h"

#include "mutator/edit/remove.h"
#include "mutator/ir/accesses.h"
#include "mutator/ir/operations.h"
#include "mutator/ir/types.h"

enum {
    MOST_INSTRUCTIONS = 96,
    MOST_LOOKS = 48
};

bool inst_is_idle(const struct inst *inst)
{
    switch (inst->op) {
    case SpvOpLabel:
    case SpvOpBranch:
    case SpvOpBranchConditional:
    case SpvOpSwitch:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpUnreachable:
        return true;
    default:
        return inst_is_line(inst) || inst_has_no_effect(inst);
    }
}

/* The parameter that receives operand `index` of the call, or NULL. */
static const struct inst *parameter_for(const struct inst *call, uint32_t index)
{
    const struct inst *parameter = operand(call, 0);
    if (parameter->op != SpvOpFunction || !index || !function_entry(parameter->block->function))
        return NULL;
    while (index--)
        if ((parameter = parameter->next)->op != SpvOpFunctionParameter)
            return NULL;
    return parameter;
}

static bool is_only_written(const struct inst *pointer, uint32_t *looks);

static bool only_writes(const struct use *use, uint32_t *looks)
{
    const struct inst *user = use->user;
    if (++*looks > MOST_LOOKS)
        return false;
    if (user->op == SpvOpFunctionCall)
        return is_only_written(parameter_for(user, use_index(use)), looks);
    if (user->op == SpvOpEntryPoint)
        return true;
    return use_index(use) == 0 && (inst_is_memory_write(user) || atomic_only_writes(user) ||
                                   (inst_is_access_chain(user) && is_only_written(user, looks)));
}

static bool is_only_written(const struct inst *pointer, uint32_t *looks)
{
    if (!pointer || pointer->flags & INST_PINNED)
        return false;
    foreach_use (use, pointer)
        if (!only_writes(use, looks))
            return false;
    return true;
}

bool use_only_writes(const struct use *pointer)
{
    uint32_t looks = 0;
    return only_writes(pointer, &looks);
}

bool pointer_is_only_written(const struct inst *pointer)
{
    return is_only_written(pointer, &(uint32_t){0});
}

const struct inst *idle_write_base(const struct inst *write)
{
    const struct inst *pointer = operand(write, 0);
    if (write->op == SpvOpCopyMemory && !type_is_private_pointer(operand(write, 1)->type))
        return NULL;
    return inst_is_access_chain(pointer) ? operand(pointer, 0) : pointer;
}

static bool write_is_unseen(const struct inst *call, const struct inst *write)
{
    const struct inst *base = idle_write_base(write);
    if (!base || base->op == SpvOpVariable)
        return base && base->block;
    const struct inst *parameter = operand(call, 0)->next;
    for (uint32_t i = 1; i < call->word_count && parameter->op == SpvOpFunctionParameter;
         i++, parameter = parameter->next) {
        const struct inst *argument = operand(call, i);
        if (parameter == base)
            return argument->op == SpvOpVariable && type_is_private_pointer(argument->type) &&
                   pointer_is_only_written(argument);
    }
    return false;
}

bool call_is_idle(const struct inst *call)
{
    const struct inst *definition = operand(call, 0);
    if (definition->op != SpvOpFunction || call->flags & INST_PINNED)
        return false;
    const struct function *callee = definition->block->function;
    if (callee->opaque || !function_entry(callee))
        return false;
    uint32_t size = 0;
    foreach_block (block, callee) {
        if ((size += block->size) > MOST_INSTRUCTIONS)
            return false;
        foreach_inst (inst, block)
            if (inst_is_memory_write(inst)
                    ? !write_is_unseen(call, inst)
                    : inst->op != SpvOpReturn && inst->op != SpvOpReturnValue &&
                          !inst_is_idle(inst))
                return false;
    }
    return true;
}
