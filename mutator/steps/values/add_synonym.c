#include "mutator/steps/step.h"

/* x OP constant == x, or x OP x == x. Floats have none: arithmetic may flush and canonicalize. */
static const struct identity {
    SpvOp scalar, op;
    enum {
        RIGHT_ONLY,
        EITHER_SIDE,
        ITSELF,
        TWICE
    } form;
    uint64_t constant;
} identities[] = {
    {SpvOpTypeInt, SpvOpIAdd, EITHER_SIDE, 0},
    {SpvOpTypeInt, SpvOpISub, RIGHT_ONLY, 0},
    {SpvOpTypeInt, SpvOpIMul, EITHER_SIDE, 1},
    {SpvOpTypeInt, SpvOpSDiv, RIGHT_ONLY, 1},
    {SpvOpTypeInt, SpvOpBitwiseOr, EITHER_SIDE, 0},
    {SpvOpTypeInt, SpvOpBitwiseXor, EITHER_SIDE, 0},
    {SpvOpTypeInt, SpvOpBitwiseAnd, EITHER_SIDE, UINT64_MAX},
    {SpvOpTypeInt, SpvOpShiftLeftLogical, RIGHT_ONLY, 0},
    {SpvOpTypeInt, SpvOpShiftRightLogical, RIGHT_ONLY, 0},
    {SpvOpTypeInt, SpvOpShiftRightArithmetic, RIGHT_ONLY, 0},
    {SpvOpTypeInt, SpvOpBitwiseOr, ITSELF, 0},
    {SpvOpTypeInt, SpvOpBitwiseAnd, ITSELF, 0},
    {SpvOpTypeInt, SpvOpNot, TWICE, 0},
    {SpvOpTypeInt, SpvOpSNegate, TWICE, 0},
    {SpvOpTypeBool, SpvOpLogicalOr, EITHER_SIDE, 0},
    {SpvOpTypeBool, SpvOpLogicalAnd, EITHER_SIDE, 1},
    {SpvOpTypeBool, SpvOpLogicalEqual, EITHER_SIDE, 1},
    {SpvOpTypeBool, SpvOpLogicalNotEqual, EITHER_SIDE, 0},
    {SpvOpTypeBool, SpvOpLogicalAnd, ITSELF, 0},
    {SpvOpTypeBool, SpvOpLogicalNot, TWICE, 0},
};

static struct inst *build_identity(struct step_context *cx, struct builder *b,
                                   const struct identity *identity, struct inst *value)
{
    if (identity->form == TWICE) {
        struct inst *once = build(b, identity->op, value->type, ID(value));
        return build(b, identity->op, value->type, ID(once));
    }
    struct inst *other = identity->form == ITSELF
                             ? value
                             : constant_splat(cx->module, value->type, identity->constant);
    other = pick_synonym(cx, b, other);
    if (identity->form == EITHER_SIDE && one_in(cx, 2))
        return build(b, identity->op, value->type, ID(other), ID(value));
    return build(b, identity->op, value->type, ID(value), ID(other));
}

static struct inst *build_known_select(struct step_context *cx, struct builder *b,
                                       struct inst *value)
{
    bool truth = one_in(cx, 2);
    struct inst *lanes = type_vector(cx->module, type_bool(cx->module), type_lanes(value->type));
    struct inst *condition = pick_synonym(cx, b, constant_splat(cx->module, lanes, truth));
    struct inst *other = pick_value(cx, b, value->type);
    return build(b, SpvOpSelect, value->type, ID(condition), ID(truth ? value : other),
                 ID(truth ? other : value));
}

static bool add_synonym(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use)
        return false;

    struct builder b = builder_before_use(use);
    struct inst *value = use->value;
    for (int tries = 0; tries < 2; tries++) {
        const struct identity *identity = &pick_from(cx, identities);
        if (type_is_made_of(value->type, identity->scalar))
            return route_use(cx, use, build_identity(cx, &b, identity, value));
    }
    bool can_select =
        type_is_scalar(type_scalar(value->type)) || cx->module->version >= SPIRV_VERSION(1, 4);
    if (can_select && !one_in(cx, 3))
        return route_use(cx, use, build_known_select(cx, &b, value));
    return route_use(cx, use, build(&b, SpvOpCopyObject, value->type, ID(value)));
}

const struct step step_add_synonym = {
    .summary = "Routes a value through an operation that leaves it as it is.",
    .covers = "add_synonym",
    .effect = EFFECT_GROWS,
    .weight = 14,
    .sites = site_has_free_operands,
    .apply = add_synonym,
};
