#include "mutator/analysis/uniformity.h"

#include "mutator/analysis/available.h"
#include "mutator/analysis/dominance.h"
#include "mutator/analysis/facts.h"
#include "mutator/analysis/ranges.h"
#include "mutator/analysis/speculation.h"
#include "mutator/ir/accesses.h"
#include "mutator/ir/constants.h"
#include "mutator/ir/decorations.h"
#include "mutator/ir/operations.h"

#include <spirv/unified1/GLSL.std.450.h>

enum {
    MOST_INSTRUCTIONS = 400,
    MOST_VALUES = 32,
    MOST_ASSUMED = 4,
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
    case SpvOpImageSparseSampleProjImplicitLod:
    case SpvOpImageSparseSampleProjDrefImplicitLod:
    case SpvOpImageQueryLod:
    case SpvOpNamedBarrierInitialize:
    case SpvOpMemoryNamedBarrier:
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
               (op >= SpvOpGroupReserveReadPipePackets && op <= SpvOpGroupCommitWritePipe) ||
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
    if (inst_is_glsl(inst)) /* devices interpolate with the help of derivatives */
        return inst->words[1] >= GLSLstd450InterpolateAtCentroid &&
               inst->words[1] <= GLSLstd450InterpolateAtOffset;
    if (inst->op == SpvOpExtInst)
        return !inst_string_starts(operand(inst, 0), "NonSemantic.");
    if (inst->op == SpvOpImageGather || inst->op == SpvOpImageSparseGather)
        return inst->word_count > 3 && inst->words[3] & SpvImageOperandsBiasMask;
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

/* A search back from a value to what it is made of. All of that must be defined, because an
 * undefined value may also differ between invocations. */
struct search {
    enum {
        FOR_BRANCH,
        FOR_UNIFORM,
        FOR_REUSE
    } goal;
    uint32_t visited;
    uint32_t assumed_count;
    const struct inst *assumed[MOST_ASSUMED];
};

static bool is_settled(struct inst *value, struct search *search);

/* A phi or variable that the search comes back to is defined if all else that goes into it is. */
static bool was_assumed(const struct inst *inst, struct search *search)
{
    for (uint32_t i = 0; i < search->assumed_count; i++)
        if (search->assumed[i] == inst)
            return true;
    if (search->assumed_count < MOST_ASSUMED)
        search->assumed[search->assumed_count++] = inst;
    return false;
}

static bool built_in_is_settled(const struct inst *variable, const struct search *search)
{
    switch (decoration_literal_of(variable, SpvDecorationBuiltIn)) {
    case SpvBuiltInNumWorkgroups:
    case SpvBuiltInWorkgroupId:
        return true;
    case SpvBuiltInGlobalInvocationId:
    case SpvBuiltInLocalInvocationId:
    case SpvBuiltInLocalInvocationIndex:
    case SpvBuiltInInvocationId:
    case SpvBuiltInVertexIndex:
    case SpvBuiltInInstanceIndex:
    case SpvBuiltInFrontFacing:
        return search->goal != FOR_UNIFORM;
    default:
        return false;
    }
}

/* Only loads and stores touch it, and each store is of a defined value. */
static bool stores_are_settled(const struct inst *pointer, struct search *search, uint32_t *looked)
{
    foreach_use (use, pointer) {
        const struct inst *user = use->user;
        if (user->op == SpvOpEntryPoint)
            continue;
        if (++*looked > MOST_VALUES || !user->block || use_index(use) != 0)
            return false;
        if (inst_is_access_chain(user)
                ? !stores_are_settled(user, search, looked)
                : user->op != SpvOpLoad &&
                      (user->op != SpvOpStore || !is_settled(operand(user, 1), search)))
            return false;
    }
    return !(pointer->flags & (INST_PINNED | INST_DECORATED));
}

static bool local_is_defined(const struct inst *variable, const struct inst *load,
                             struct search *search)
{
    bool is_set = variable->word_count > 1;
    if (!was_assumed(variable, search) && ((is_set && !is_settled(operand(variable, 1), search)) ||
                                           !stores_are_settled(variable, search, &(uint32_t){0})))
        return false;
    uint32_t looked = 0;
    for (const struct use *use = variable->uses; use && !is_set && looked++ < MOST_VALUES;
         use = use->next)
        is_set = use->user->op == SpvOpStore &&
                 value_is_available(use->user, &(struct builder){.after = load->prev});
    return is_set;
}

static bool is_filled_from_outside(const struct inst *pointer_type)
{
    if (!type_pointee(pointer_type))
        return false;
    uint32_t storage = pointer_type->words[0];
    return storage == SpvStorageClassInput || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassPushConstant;
}

static bool load_is_settled(const struct inst *load, struct search *search)
{
    if (search->goal == FOR_REUSE && is_filled_from_outside(operand(load, 0)->type))
        return true;

    const struct inst *variable = operand(load, 0);
    if (inst_is_access_chain(variable) && chain_is_in_bounds(variable))
        variable = operand(variable, 0);
    if (variable->op != SpvOpVariable || variable->type->op != SpvOpTypePointer ||
        load->flags & INST_DECORATED)
        return false;
    switch (variable->words[0]) {
    case SpvStorageClassPushConstant:
        return true;
    case SpvStorageClassUniform: /* with BufferBlock instead, shaders can write it */
        return annotation_of_kind(operand(variable->type, 1), SpvDecorationBlock);
    case SpvStorageClassInput:
        return built_in_is_settled(variable, search);
    case SpvStorageClassPrivate:
    case SpvStorageClassFunction: /* invocations may have come past different stores */
        return search->goal != FOR_UNIFORM && local_is_defined(variable, load, search);
    default:
        return false;
    }
}

/* A synonym says nothing where its original is not available. */
static struct inst *available_original(struct inst *value)
{
    struct inst *original = original_of(value);
    return value->block && value_is_available(original, &(struct builder){.after = value})
               ? original
               : value;
}

static bool is_guarded_and_exact(const struct inst *value)
{
    const struct type_rule *rule = &operation_of(value)->rule;
    return rule->weight && !(rule->flags & RULE_IS_INEXACT) && value->block &&
           !(value->flags & (INST_DECORATED | INST_PINNED)) &&
           operands_are_in_range(value, (inst_list){0});
}

static bool is_settled(struct inst *value, struct search *search)
{
    value = available_original(value);
    if (++search->visited > MOST_VALUES || value->flags & INST_FOREIGN)
        return false;
    /* Without float controls, comparing an infinity or a NaN gives no defined result. */
    if (search->goal == FOR_BRANCH && type_is_made_of(value->type, SpvOpTypeFloat))
        return false;
    if (value->op == SpvOpLoad)
        return value->block && load_is_settled(value, search);
    bool is_constant = value->op >= SpvOpConstantTrue && value->op <= SpvOpSpecConstantComposite;
    bool is_for_branch = search->goal == FOR_BRANCH;
    if (is_for_branch && value->op == SpvOpPhi && !(value->flags & INST_DECORATED)) {
        if (was_assumed(value, search))
            return true;
    } else if (!is_constant && !inst_is_exact_and_total(value) &&
               !(is_for_branch && is_guarded_and_exact(value))) {
        return false;
    }
    foreach_operand (use, value)
        if (use->value->op != SpvOpLabel && use->value->op != SpvOpExtInstImport &&
            !is_settled(use->value, search))
            return false;
    return true;
}

bool value_is_uniform(struct inst *value)
{
    return is_settled(value, &(struct search){FOR_UNIFORM});
}

bool value_is_stable(struct inst *value)
{
    return is_settled(original_of(value), &(struct search){FOR_REUSE});
}

bool value_may_decide_branch(struct inst *value, const struct block *block)
{
    /* Where a branch has decided on it already, an undefined value has done its harm. */
    uint32_t looked = 0;
    for (const struct use *use = value->uses; use && looked++ < MOST_VALUES; use = use->next)
        if (use->user->op == SpvOpBranchConditional && use->user->block &&
            use->user->block != block && dominates(use->user->block, block))
            return true;
    return is_settled(value, &(struct search){FOR_BRANCH});
}
