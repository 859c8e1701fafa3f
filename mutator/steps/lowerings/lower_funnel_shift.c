#include "mutator/steps/lowerings/helper.h"

/* Shifts `kept`, and fills the gap from `filler`. That moves in two parts, because a shift by the
 * whole width is undefined. */
static void write_funnel(struct builder *b, SpvOp forward, SpvOp backward, struct inst *kept,
                         struct inst *filler, struct inst *count)
{
    struct inst *type = kept->type;
    struct inst *most = constant_splat(b->module, type, type_width(type) - 1);
    struct inst *amount = build(b, SpvOpBitwiseAnd, type, ID(count), ID(most));
    struct inst *moved = build(b, forward, type, ID(kept), ID(amount));
    struct inst *rest = build(b, SpvOpISub, type, ID(most), ID(amount));
    filler = build(b, backward, type, ID(filler), ID(constant_splat(b->module, type, 1)));
    filler = build(b, backward, type, ID(filler), ID(rest));
    build(b, SpvOpReturnValue, NULL, ID(build(b, SpvOpBitwiseOr, type, ID(moved), ID(filler))));
}

static void write_left(struct builder *b, struct inst *type, struct inst **parameters)
{
    write_funnel(b, SpvOpShiftLeftLogical, SpvOpShiftRightLogical, parameters[0], parameters[1],
                 parameters[2]);
}

static void write_right(struct builder *b, struct inst *type, struct inst **parameters)
{
    write_funnel(b, SpvOpShiftRightLogical, SpvOpShiftLeftLogical, parameters[1], parameters[0],
                 parameters[2]);
}

static struct inst *call_funnel(struct builder *b, bool goes_left, struct inst *kept,
                                struct inst *filler, struct inst *count)
{
    static const struct helper_recipe left = {GENERATED_PREFIX "fshl", write_left};
    static const struct helper_recipe right = {GENERATED_PREFIX "fshr", write_right};
    return goes_left ? helper_call(b, &left, kept->type, ARGS(ID(kept), ID(filler), ID(count)))
                     : helper_call(b, &right, kept->type, ARGS(ID(filler), ID(kept), ID(count)));
}

static const struct growth growth = {.words = 96, .ids = 24, .blocks = 2, .calls = 1};

/* Past the width the helper is defined and the shift is not, so they would be no synonyms. */
static bool lower_shift(struct step_context *cx, struct inst *site)
{
    uint64_t amount;
    if ((site->op != SpvOpShiftLeftLogical && site->op != SpvOpShiftRightLogical) ||
        !can_recompute(site) || !helper_takes_integers(site->type) ||
        operand(site, 0)->type != site->type || !constant_integer(operand(site, 1), &amount) ||
        amount >= type_width(site->type) || !may_grow(cx, site->block, growth))
        return false;
    struct builder b = builder_after(site);
    struct inst *zero = constant_splat(cx->module, site->type, 0);
    struct inst *count = constant_splat(cx->module, site->type, amount);
    return route_all_uses(
        cx, site,
        call_funnel(&b, site->op == SpvOpShiftLeftLogical, operand(site, 0), zero, count));
}

/* Any other value might be undefined, and spoil a result that was not. */
static struct inst *pick_partner(struct step_context *cx, struct builder *b, struct inst *value)
{
    return one_in(cx, 2) ? value : pick_synonym(cx, b, pick_constant(cx, value->type));
}

static bool lower_funnel_shift(struct step_context *cx, struct inst *site)
{
    if (lower_shift(cx, site))
        return true;
    struct use *use = pick_operand(cx, site, helper_takes_integers);
    if (!use || !may_grow(cx, use_block(use), growth))
        return false;

    /* Rotates a pair of words and turns it back. With the value in both, that is a rotation. */
    struct builder b = builder_before_use(use);
    struct inst *value = use->value;
    struct inst *partner = pick_partner(cx, &b, value);
    struct inst *count = pick_partner(cx, &b, value);
    bool goes_left = one_in(cx, 2);
    struct inst *turned = call_funnel(&b, goes_left, value, partner, count);
    struct inst *spilt =
        partner == value ? turned : call_funnel(&b, goes_left, partner, value, count);
    return route_use(cx, use, call_funnel(&b, !goes_left, turned, spilt, count));
}

const struct step step_lower_funnel_shift = {
    .summary = "Computes a shift, or rotates a value and back, with funnel-shift helpers.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_has_free_operands,
    .apply = lower_funnel_shift,
};
