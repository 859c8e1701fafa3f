#include "mutator/analysis/uniformity.h"

#include "mutator/analysis/facts.h"
#include "mutator/ir/operations.h"

enum {
    MOST_INSTRUCTIONS = 400,
    MOST_VALUES = 32,
};

static bool op_is_convergent(uint32_t op)
{
    switch (op) {
    case SpvOpControlBarrier:
    case SpvOpImageSampleImplicitLod:
    case SpvOpImageSampleDrefImplicitLod:
    case SpvOpImageSampleProjImplicitLod:
    case SpvOpImageSampleProjDrefImplicitLod:
    case SpvOpImageSparseSampleImplicitLod:
    case SpvOpImageSparseSampleDrefImplicitLod:
    case SpvOpImageQueryLod:
        return true;
    case SpvOpTerminateInvocation:
    case SpvOpDemoteToHelperInvocation:
    case SpvOpIsHelperInvocationEXT:
    case SpvOpAssumeTrueKHR:
    case SpvOpExpectKHR:
        return false;
    default:
        /* Extensions add many more, so all of theirs count but the integer dot products. */
        return (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse) ||
               (op >= SpvOpGroupAsyncCopy && op <= SpvOpGroupSMax) ||
               (op >= SpvOpGroupNonUniformElect && op <= SpvOpGroupNonUniformQuadSwap) ||
               (op > SpvOpPtrDiff && (op < SpvOpSDot || op > SpvOpSUDotAccSat)) ||
               !op_has(op, OP_KNOWN);
    }
}

static bool function_converges(const struct function *function, uint32_t *visited);

static bool converges(const struct inst *inst, uint32_t *visited)
{
    if (++*visited > MOST_INSTRUCTIONS)
        return true;
    if (inst->op == SpvOpExtInst)
        return !inst_is_glsl(inst) && !inst_string_starts(operand(inst, 0), "NonSemantic.");
    if (inst->op != SpvOpFunctionCall)
        return op_is_convergent(inst->op);
    const struct inst *callee = operand(inst, 0);
    return callee->op != SpvOpFunction || function_converges(callee->block->function, visited);
}

static bool function_converges(const struct function *function, uint32_t *visited)
{
    for (const struct inst *inst = function_definition(function); inst != function->end;
         inst = inst->next)
        if (converges(inst, visited))
            return true;
    return !function_entry(function);
}

bool inst_is_convergent(const struct inst *inst)
{
    return converges(inst, &(uint32_t){0});
}

bool block_is_convergent(const struct block *block)
{
    uint32_t visited = 0;
    foreach_inst (inst, block)
        if (converges(inst, &visited))
            return true;
    return false;
}

bool function_is_convergent(const struct function *function)
{
    return function_converges(function, &(uint32_t){0});
}

static bool has_decoration(const struct inst *target, SpvDecoration decoration)
{
    uint32_t looked = 0;
    for (const struct use *use = target->annotations; use && looked++ < MOST_INSTRUCTIONS;
         use = use->next)
        if (use->user->op == SpvOpDecorate && use->user->words[1] == decoration)
            return true;
    return false;
}

/* No shader can write it. */
static bool is_read_only(const struct inst *variable)
{
    if (variable->type->op != SpvOpTypePointer)
        return false;
    return variable->words[0] == SpvStorageClassPushConstant ||
           (variable->words[0] == SpvStorageClassUniform &&
            has_decoration(operand(variable->type, 1), SpvDecorationBlock));
}

static bool is_uniform(struct inst *value, uint32_t *visited)
{
    value = original_of(value);
    if (++*visited > MOST_VALUES || value->op == SpvOpUndef || value->flags & INST_FOREIGN)
        return false;
    if (value->op == SpvOpVariable)
        return is_read_only(value);
    if (!value->block)
        return true;
    if (value->op != SpvOpLoad && !inst_is_access_chain(value) &&
        !inst_has_trait(value, TRAIT_PURE))
        return false;
    foreach_operand (use, value)
        if (!is_uniform(use->value, visited))
            return false;
    return true;
}

bool value_is_uniform(struct inst *value)
{
    return is_uniform(value, &(uint32_t){0});
}
