#include "mutator/steps/algebra/integers.h"

enum extension {
    NO_WIDENING,
    BY_ZEROS,
    BY_SIGN,
    EITHER_WAY
};

static enum extension extension_for(SpvOp op)
{
    switch (op) {
    case SpvOpUDiv:
    case SpvOpUMod:
    case SpvOpShiftRightLogical:
    case SpvOpULessThan:
    case SpvOpULessThanEqual:
    case SpvOpUGreaterThan:
    case SpvOpUGreaterThanEqual:
        return BY_ZEROS;
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpShiftRightArithmetic:
    case SpvOpSLessThan:
    case SpvOpSLessThanEqual:
    case SpvOpSGreaterThan:
    case SpvOpSGreaterThanEqual:
        return BY_SIGN;
    case SpvOpIEqual:
    case SpvOpINotEqual:
    case SpvOpShiftLeftLogical:
        return EITHER_WAY;
    default:
        return op_ignores_high_bits(op) ? EITHER_WAY : NO_WIDENING;
    }
}

static bool can_widen(const struct inst *inst)
{
    return extension_for(inst->op) != NO_WIDENING;
}

static bool widen(struct step_context *cx, struct inst *site)
{
    bool compares = type_is_made_of(site->type, SpvOpTypeBool);
    if (!integers_can_recompute(site, integer_op_arity(site->op)) ||
        !(compares || type_is_made_of(site->type, SpvOpTypeInt)))
        return false;
    uint32_t narrow = type_width(operand(site, 0)->type);
    uint32_t width = narrow < 32 ? 2 * narrow << pick_below(cx, 2) : 2 * narrow;
    if (width > 64 || !integers_claim_width(cx, width))
        return false;

    enum extension extension = extension_for(site->op);
    bool by_sign = extension == EITHER_WAY ? one_in(cx, 2) : extension == BY_SIGN;
    bool shifts = site->op >= SpvOpShiftRightLogical && site->op <= SpvOpShiftLeftLogical;
    struct inst *wide = unsigned_type_like(cx->module, site->type, width);
    struct builder b = builder_after(site);
    struct args args = args_of(cx->module, site, 0);
    /* A shift's count has a width of its own. */
    for (uint32_t i = 0; i < (shifts ? 1 : args.count); i++)
        args.at[i] = ID(build(&b, by_sign ? SpvOpSConvert : SpvOpUConvert, wide, args.at[i]));
    struct inst *result = build_args(&b, site->op, compares ? site->type : wide, args);
    return route_all_uses(cx, site, build_integer_as(&b, site->type, result));
}

const struct step step_widen_integers = {
    .summary = "Computes an integer operation at a greater width, and converts the result back.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = can_widen,
    .apply = widen,
};
