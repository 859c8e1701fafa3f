#include "mutator/steps/algebra/integers.h"

enum {
    MOST_DEPTH = 3
};

static bool is_and(const struct inst *inst)
{
    return inst->op == SpvOpBitwiseAnd;
}

/* The low bits of a value, by narrow operations as far down as they give the same. */
static struct inst *build_low_bits(struct builder *b, struct inst *type, struct inst *value,
                                   uint32_t depth)
{
    if (!depth || !op_ignores_high_bits(value->op) ||
        !integers_can_recompute(value, integer_op_arity(value->op)))
        return build_integer_as(b, type, value);
    struct args args = args_of(b->module, value, 0);
    for (uint32_t i = 0; i < args.count; i++)
        args.at[i] = ID(build_low_bits(b, type, operand(value, i), depth - 1));
    return build_args(b, value->op, type, args);
}

static bool narrow_integers(struct step_context *cx, struct inst *site)
{
    uint64_t mask;
    if (!integers_can_recompute(site, 2) || !type_is_made_of(site->type, SpvOpTypeInt) ||
        !(splat_bits(operand(site, 1), &mask) || splat_bits(operand(site, 0), &mask)))
        return false;
    uint32_t width = 8U << pick_below(cx, 2);
    while (mask > low_bits(width))
        width *= 2;
    if (width >= type_width(site->type) || !integers_claim_width(cx, width))
        return false;

    struct builder b = builder_after(site);
    struct inst *narrow = unsigned_type_like(cx->module, site->type, width);
    struct inst *result = build_low_bits(&b, narrow, site, MOST_DEPTH);
    return route_all_uses(cx, site, build_integer_as(&b, site->type, result));
}

const struct step step_narrow_integers = {
    .summary = "Computes at a smaller width what a mask then cuts down to its low bits.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = is_and,
    .apply = narrow_integers,
};
