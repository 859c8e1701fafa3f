#include "mutator/analysis/speculation.h"

#include "mutator/analysis/available.h"
#include "mutator/ir/constants.h"
#include "mutator/ir/decorations.h"
#include "mutator/ir/operations.h"

static bool is_pure_and_plain(const struct inst *inst)
{
    if (!inst_has_trait(inst, TRAIT_PURE) || !value_is_plain(inst) || inst->flags & INST_PINNED)
        return false;
    foreach_operand (use, inst)
        if (!value_is_plain(use->value) && use->value->op != SpvOpExtInstImport)
            return false;
    return true;
}

static bool second_operand_is_within(const struct inst *inst, uint64_t least, uint64_t end)
{
    uint64_t bits;
    return constant_integer(operand(inst, 1), &bits) && bits >= least && bits < end;
}

static bool has_undefined_lane(const struct inst *shuffle)
{
    for (uint32_t i = 2; i < shuffle->word_count; i++)
        if (shuffle->words[i] == UINT32_MAX)
            return true;
    return false;
}

static bool operation_is_total(const struct inst *inst)
{
    bool is_integer = type_is_made_of(inst->type, SpvOpTypeInt);
    switch (inst->op) {
    case SpvOpCompositeConstruct:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpTranspose:
    case SpvOpBitcast:
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpSelect:
    case SpvOpAny:
    case SpvOpAll:
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended:
        return true;
    case SpvOpVectorShuffle:
        return !has_undefined_lane(inst);
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return is_integer && second_operand_is_within(inst, 0, type_width(inst->type));
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
        return is_integer && second_operand_is_within(inst, 1, low_bits(type_width(inst->type)));
    default:
        return inst_has_trait(inst, TRAIT_LANEWISE);
    }
}

/* A decoration may relax a result, or forbid it to wrap. */
bool inst_is_exact_and_total(const struct inst *inst)
{
    return !(inst->flags & INST_DECORATED) && is_pure_and_plain(inst) && operation_is_total(inst);
}

bool inst_may_be_speculated(const struct inst *inst)
{
    if (!value_is_plain(inst) || !has_only_precision_decorations(inst))
        return false;
    if (inst->op == SpvOpLoad)
        return inst->word_count == 1 && operand(inst, 0)->op == SpvOpVariable &&
               type_is_private_pointer(operand(inst, 0)->type);
    if (!is_pure_and_plain(inst))
        return false;
    switch (inst->op) {
    case SpvOpExtInst:
    case SpvOpUndef:
    case SpvOpVectorShuffle:
    case SpvOpConvertSToF:
    case SpvOpConvertUToF:
    case SpvOpFConvert:
    case SpvOpIsNan:
    case SpvOpIsInf:
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return true;
    default:
        return inst_has_trait(inst, TRAIT_CONTRACTIBLE) || operation_is_total(inst);
    }
}
