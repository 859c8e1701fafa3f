#include "mutator/steps/algebra/integers.h"

static bool can_carry(const struct inst *inst)
{
    return carrying_op_of(inst->op) != SpvOpNop;
}

static bool carrying_arithmetic(struct step_context *cx, struct inst *site)
{
    if (!integers_can_recompute(site, 2) || !type_is_made_of(site->type, SpvOpTypeInt))
        return false;

    /* Only OpSMulExtended takes signed types. */
    SpvOp op =
        site->op == SpvOpIMul && one_in(cx, 2) ? SpvOpSMulExtended : carrying_op_of(site->op);
    struct inst *type = op == SpvOpSMulExtended
                            ? site->type
                            : unsigned_type_like(cx->module, site->type, type_width(site->type));
    struct builder b = builder_after(site);
    struct inst *left = build_integer_as(&b, type, operand(site, 0));
    struct inst *right = build_integer_as(&b, type, operand(site, 1));
    struct inst *low = build_extract(&b, build_low_and_high(&b, op, left, right), 0);
    return route_all_uses(cx, site, build_integer_as(&b, site->type, low));
}

const struct step step_carrying_arithmetic = {
    .summary =
        "Takes a sum, difference or product from the instruction that gives its high bits too.",
    .covers = "replace_add_sub_mul_with_carrying_extended",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = can_carry,
    .apply = carrying_arithmetic,
};
