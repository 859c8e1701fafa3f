#include "mutator/steps/step.h"

static bool is_integer_or_bool(const struct inst *type)
{
    return type->op == SpvOpTypeInt || type->op == SpvOpTypeBool;
}

static struct inst *build_binary(struct step_context *cx, struct builder *b, SpvOp op,
                                 struct inst *result, struct inst *type, const uint64_t bits[2])
{
    struct inst *left = pick_synonym(cx, b, constant_splat(cx->module, type, bits[0]));
    struct inst *right = pick_synonym(cx, b, constant_splat(cx->module, type, bits[1]));
    return build(b, op, result, ID(left), ID(right));
}

static struct inst *build_comparison(struct step_context *cx, struct builder *b, struct inst *type,
                                     bool truth)
{
    uint64_t bits[2];
    bits[0] = pick_integer(cx, 32);
    bits[1] = pick_integer(cx, 32);
    const struct {
        SpvOp op, negated;
        bool holds;
    } tests[] = {
        {SpvOpIEqual, SpvOpINotEqual, bits[0] == bits[1]},
        {SpvOpULessThan, SpvOpUGreaterThanEqual, bits[0] < bits[1]},
        {SpvOpUGreaterThan, SpvOpULessThanEqual, bits[0] > bits[1]},
        {SpvOpSLessThan, SpvOpSGreaterThanEqual, (int32_t)bits[0] < (int32_t)bits[1]},
        {SpvOpSGreaterThan, SpvOpSLessThanEqual, (int32_t)bits[0] > (int32_t)bits[1]},
    };
    uint32_t choice = pick_below(cx, COUNT_OF(tests));
    SpvOp op = tests[choice].holds == truth ? tests[choice].op : tests[choice].negated;
    return build_binary(cx, b, op, type, type_uint32(cx->module), bits);
}

static struct inst *build_arithmetic(struct step_context *cx, struct builder *b, struct inst *type,
                                     uint64_t wanted)
{
    uint64_t any = pick_integer(cx, type_width(type));
    const struct {
        SpvOp op;
        uint64_t bits[2];
    } equations[] = {
        {SpvOpIAdd, {wanted - any, any}},
        {SpvOpISub, {wanted + any, any}},
        {SpvOpBitwiseXor, {wanted ^ any, any}},
        {SpvOpBitwiseOr, {wanted & any, wanted & ~any}},
        {SpvOpBitwiseAnd, {wanted | any, wanted | ~any}},
    };
    uint32_t choice = pick_below(cx, COUNT_OF(equations));
    return build_binary(cx, b, equations[choice].op, type, type, equations[choice].bits);
}

static bool compute_constant(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, is_integer_or_bool);
    if (!use || use->value->block)
        return false;

    struct builder b = builder_before_use(use);
    bool truth;
    uint64_t bits;
    if (known_condition(use->value, &truth))
        return route_use(cx, use, build_comparison(cx, &b, use->value->type, truth));
    if (constant_integer(use->value, &bits))
        return route_use(cx, use, build_arithmetic(cx, &b, use->value->type, bits));
    return false;
}

const struct step step_compute_constant = {
    .summary = "Replaces an integer or boolean constant by an operation on two others.",
    .covers = "replace_boolean_constant_with_constant_binary",
    .effect = EFFECT_GROWS,
    .weight = 8,
    .sites = site_has_free_operands,
    .apply = compute_constant,
};
