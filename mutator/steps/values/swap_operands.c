#include "mutator/steps/step.h"

static bool is_swappable(const struct inst *inst)
{
    return operation_of(inst)->swapped != SpvOpNop;
}

static bool swap_operands(struct step_context *cx, struct inst *site)
{
    if (operand(site, 0) == operand(site, 1) || site->flags & INST_PINNED)
        return false;
    inst_rewrite(cx->module, site, operation_of(site)->swapped,
                 ARGS(ID(operand(site, 1)), ID(operand(site, 0))));
    return true;
}

const struct step step_swap_operands = {
    .summary = "Exchanges the operands of a commutative operation or a comparison.",
    .covers = "swap_commutable_operands",
    .effect = EFFECT_KEEPS_SIZE,
    .weight = 8,
    .sites = is_swappable,
    .apply = swap_operands,
};
