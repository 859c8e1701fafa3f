#include "mutator/steps/algebra/integers.h"

bool integers_can_recompute(const struct inst *inst, uint32_t count)
{
    if (inst->word_count != count || !can_recompute(inst))
        return false;
    foreach_operand (use, inst)
        if (!type_is_made_of(use->value->type, SpvOpTypeInt) ||
            type_lanes(use->value->type) != type_lanes(inst->type))
            return false;
    return true;
}

static bool scalar_bits(const struct inst *value, uint64_t *bits)
{
    *bits = value->op == SpvOpConstantTrue;
    if (value->op != SpvOpConstant)
        return *bits || value->op == SpvOpConstantFalse || value->op == SpvOpConstantNull;
    if (!type_is_scalar(value->type) || value->type->op == SpvOpTypeBool)
        return false;
    uint64_t high = value->word_count > 1 ? value->words[1] : 0;
    *bits = (high << 32 | value->words[0]) & low_bits(type_width(value->type));
    return true;
}

bool splat_bits(struct inst *value, uint64_t *bits)
{
    value = original_of(value);
    if (value->op != SpvOpConstantComposite)
        return scalar_bits(value, bits);
    if (!type_is_vector(value->type) || value->word_count != type_lanes(value->type))
        return false;
    foreach_operand (lane, value)
        if (lane->value != operand(value, 0))
            return false;
    return scalar_bits(operand(value, 0), bits);
}

bool integers_claim_width(struct step_context *cx, uint32_t width)
{
    /* No step removes a capability, and each one rules out some devices. */
    enum {
        NEW_CAPABILITY_ODDS = 64
    };
    struct requirement requirement = {width == 8    ? SpvCapabilityInt8
                                      : width == 16 ? SpvCapabilityInt16
                                                    : SpvCapabilityInt64};
    if (width == 32 || module_has_capability(cx->module, requirement.capability))
        return true;
    if (!one_in(cx, NEW_CAPABILITY_ODDS) || !may_require(cx, requirement))
        return false;
    require(cx->module, requirement);
    return true;
}

struct inst *unsigned_type_like(struct module *module, const struct inst *shape, uint32_t width)
{
    struct inst *scalar = intern(module, SpvOpTypeInt, NULL, ARGS(LITERAL(width), LITERAL(0)));
    return type_vector(module, scalar, type_lanes(shape));
}

struct inst *build_integer_as(struct builder *b, struct inst *type, struct inst *value)
{
    if (value->type != type && type_width(value->type) != type_width(type))
        value = build(b, SpvOpUConvert, unsigned_type_like(b->module, type, type_width(type)),
                      ID(value));
    return value->type == type ? value : build(b, SpvOpBitcast, type, ID(value));
}

struct inst *build_low_and_high(struct builder *b, SpvOp op, struct inst *left, struct inst *right)
{
    struct inst *pair =
        intern(b->module, SpvOpTypeStruct, NULL, ARGS(ID(left->type), ID(left->type)));
    return build(b, op, pair, ID(left), ID(right));
}

SpvOp carrying_op_of(SpvOp op)
{
    switch (op) {
    case SpvOpIAdd:
        return SpvOpIAddCarry;
    case SpvOpISub:
        return SpvOpISubBorrow;
    case SpvOpIMul:
        return SpvOpUMulExtended;
    default:
        return SpvOpNop;
    }
}

bool op_ignores_high_bits(SpvOp op)
{
    return carrying_op_of(op) != SpvOpNop || op == SpvOpSNegate || op == SpvOpNot ||
           op == SpvOpBitwiseAnd || op == SpvOpBitwiseOr || op == SpvOpBitwiseXor;
}
