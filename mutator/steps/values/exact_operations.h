/* Operations that give equal results for equal operands, bit for bit. */
#pragma once

#include "mutator/steps/step.h"

/* Floats may only be moved: two instances of one float operation may round differently. */
static inline bool operation_is_repeatable(const struct inst *inst)
{
    enum {
        MOST_OPERANDS = 16
    };
    if (!inst->operand_count || inst->word_count > MOST_OPERANDS ||
        !inst_has_trait(inst, TRAIT_PURE) || !can_recompute(inst))
        return false;
    if (inst->op == SpvOpSelect || (inst->op >= SpvOpVectorShuffle && inst->op <= SpvOpTranspose))
        return true;
    foreach_operand (use, inst)
        if (!type_is_integer_or_logical(use->value->type))
            return false;
    return type_is_integer_or_logical(inst->type);
}
