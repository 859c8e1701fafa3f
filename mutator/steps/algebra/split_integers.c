#include "mutator/steps/algebra/integers.h"

enum {
    SPLIT_WORDS = 48,
    SPLIT_IDS = 8
};

struct halves {
    struct inst *low, *high;
};

static bool can_split(const struct inst *inst)
{
    return op_ignores_high_bits(inst->op) && integer_op_arity(inst->op) == 2;
}

static struct halves build_halves(struct builder *b, struct inst *half, struct inst *value)
{
    struct inst *count = constant_splat(b->module, half, type_width(half));
    struct inst *high = build(b, SpvOpShiftRightLogical, value->type, ID(value), ID(count));
    struct inst *low = build_integer_as(b, half, value);
    return (struct halves){low, build_integer_as(b, half, high)};
}

static struct inst *build_whole(struct builder *b, struct inst *type, struct halves halves)
{
    struct inst *half = halves.low->type;
    struct inst *count = constant_splat(b->module, half, type_width(half));
    struct inst *low = build_integer_as(b, type, halves.low);
    struct inst *high = build_integer_as(b, type, halves.high);
    high = build(b, SpvOpShiftLeftLogical, type, ID(high), ID(count));
    return build(b, SpvOpBitwiseOr, type, ID(high), ID(low));
}

static struct halves build_by_halves(struct builder *b, SpvOp op, struct halves x, struct halves y)
{
    struct inst *half = x.low->type;
    struct inst *high = build(b, op, half, ID(x.high), ID(op == SpvOpIMul ? y.low : y.high));
    if (carrying_op_of(op) == SpvOpNop)
        return (struct halves){build(b, op, half, ID(x.low), ID(y.low)), high};
    if (op == SpvOpIMul) {
        struct inst *crossed = build(b, SpvOpIMul, half, ID(x.low), ID(y.high));
        high = build(b, SpvOpIAdd, half, ID(high), ID(crossed));
    }
    struct inst *pair = build_low_and_high(b, carrying_op_of(op), x.low, y.low);
    struct inst *carry = build_extract(b, pair, 1);
    high = build(b, op == SpvOpISub ? SpvOpISub : SpvOpIAdd, half, ID(high), ID(carry));
    return (struct halves){build_extract(b, pair, 0), high};
}

static bool split_integers(struct step_context *cx, struct inst *site)
{
    if (!integers_can_recompute(site, 2) || !type_is_made_of(site->type, SpvOpTypeInt))
        return false;
    uint32_t width = type_width(site->type) / 2;
    if (width < 8 ||
        !may_grow(cx, site->block, (struct growth){.words = SPLIT_WORDS, .ids = SPLIT_IDS}) ||
        !integers_claim_width(cx, width))
        return false;

    struct inst *half = unsigned_type_like(cx->module, site->type, width);
    struct builder b = builder_after(site);
    struct halves left = build_halves(&b, half, operand(site, 0));
    struct halves right = build_halves(&b, half, operand(site, 1));
    struct halves result = build_by_halves(&b, site->op, left, right);
    return route_all_uses(cx, site, build_whole(&b, site->type, result));
}

const struct step step_split_integers = {
    .summary = "Computes an integer operation on the halves of its operands, with carries.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = can_split,
    .apply = split_integers,
};
