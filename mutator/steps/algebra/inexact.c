#include "mutator/steps/algebra/inexact.h"

#include "mutator/edit/remove.h"

bool inexact_may_replace(const struct step_context *cx, const struct inst *inst)
{
    /* Its synonyms would not equal the new value. Kernels have other rules of precision. */
    return !inst->synonyms && module_is_shader(cx->module) && may_grow_for_good(cx);
}

bool inexact_replace(struct step_context *cx, struct inst *inst, struct inst *result)
{
    inst_replace_uses(inst, result);
    remove_with_operands(cx->module, inst);
    return true;
}

bool inst_is_inexact(const struct inst *inst)
{
    if (inst->op == SpvOpSelect || inst_has_trait(inst, TRAIT_LANEWISE))
        return false;
    foreach_operand (use, inst)
        if (type_is_made_of(use->value->type, SpvOpTypeFloat))
            return true;
    return type_is_made_of(inst->type, SpvOpTypeFloat);
}
