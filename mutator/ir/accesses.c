#include "mutator/ir/accesses.h"

#include "mutator/ir/constants.h"
#include "mutator/ir/inst.h"
#include "mutator/ir/operations.h"
#include "mutator/ir/types.h"

enum {
    MOST_CHAINS = 8
};

bool pointer_is_ordinary(const struct inst *pointer)
{
    const struct inst *type = pointer->type;
    return type_is_private_pointer(type) || type_points_into(type, SpvStorageClassUniform) ||
           type_points_into(type, SpvStorageClassStorageBuffer) ||
           type_points_into(type, SpvStorageClassWorkgroup);
}

struct inst *pointer_variable(struct inst *pointer)
{
    for (uint32_t i = 0; i < MOST_CHAINS && inst_is_access_chain(pointer); i++)
        pointer = operand(pointer, 0);
    return pointer->op == SpvOpVariable && type_pointee(pointer->type) ? pointer : NULL;
}

struct inst *pointer_own_variable(struct inst *pointer)
{
    struct inst *variable = pointer_variable(pointer);
    bool is_own = variable && type_is_private_pointer(variable->type) &&
                  type_is_plain(type_pointee(variable->type)) &&
                  !(variable->flags & (INST_DECORATED | INST_PINNED));
    return is_own ? variable : NULL;
}

bool variable_is_internal(const struct inst *variable)
{
    /* Shared blocks with a layout all lie in the same memory. */
    return type_is_private_pointer(variable->type) ||
           (type_points_into(variable->type, SpvStorageClassWorkgroup) &&
            !(type_pointee(variable->type)->flags & INST_DECORATED));
}

struct inst *chain_type_after(const struct inst *chain, uint32_t count)
{
    struct inst *type = type_pointee(operand(chain, 0)->type);
    for (uint32_t i = 1; type && i <= count; i++) {
        uint64_t member = UINT64_MAX;
        constant_integer(operand(chain, i), &member);
        type = type_member(type, member);
    }
    return type;
}

bool chain_is_in_bounds(const struct inst *chain)
{
    const struct inst *type = type_pointee(operand(chain, 0)->type);
    for (uint32_t i = 1; type && i < chain->word_count; i++) {
        uint64_t index;
        if (!constant_integer(operand(chain, i), &index) || index >= type_member_count(type))
            return false;
        type = type_member(type, index);
    }
    return type;
}

const struct neutral_atomic neutral_atomics[NEUTRAL_ATOMICS] = {
    {SpvOpAtomicIAdd, 0}, {SpvOpAtomicISub, 0},         {SpvOpAtomicOr, 0},
    {SpvOpAtomicXor, 0},  {SpvOpAtomicAnd, UINT32_MAX}, {SpvOpAtomicUMin, UINT32_MAX},
    {SpvOpAtomicUMax, 0}, {SpvOpAtomicSMin, INT32_MAX}, {SpvOpAtomicSMax, (uint32_t)INT32_MIN},
};

static bool is_word(const struct inst *value, uint32_t word)
{
    uint64_t bits;
    return constant_integer(value, &bits) && value->type->words[0] == 32 && bits == word;
}

bool atomic_is_relaxed(const struct inst *inst)
{
    bool has_one_semantics = (inst->op >= SpvOpAtomicLoad && inst->op <= SpvOpAtomicExchange) ||
                             (inst->op >= SpvOpAtomicIIncrement && inst->op <= SpvOpAtomicXor);
    return has_one_semantics && is_word(operand(inst, 2), SpvMemorySemanticsMaskNone);
}

bool atomic_only_reads(const struct inst *inst)
{
    for (uint32_t i = 0; i < NEUTRAL_ATOMICS; i++)
        if (inst->op == neutral_atomics[i].op)
            return atomic_is_relaxed(inst) && is_word(operand(inst, 3), neutral_atomics[i].operand);
    return inst->op == SpvOpAtomicLoad && atomic_is_relaxed(inst);
}

bool atomic_only_writes(const struct inst *inst)
{
    return (inst->op == SpvOpAtomicStore || inst->op == SpvOpAtomicExchange) &&
           atomic_is_relaxed(inst) && inst_is_unused(inst);
}
