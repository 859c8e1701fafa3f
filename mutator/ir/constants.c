#include "mutator/ir/constants.h"

#include "mutator/ir/intern.h"
#include "mutator/ir/types.h"

enum {
    MAX_LITERAL_SIZE = 64
};

uint64_t literal_bits(const struct inst *scalar)
{
    if (scalar->op != SpvOpConstant)
        return scalar->op == SpvOpConstantTrue;
    uint64_t high = scalar->word_count > 1 ? scalar->words[1] : 0;
    return (high << 32 | scalar->words[0]) & low_bits(scalar->type->words[0]);
}

bool constant_integer(const struct inst *inst, uint64_t *bits)
{
    if (inst->op != SpvOpConstant || inst->type->op != SpvOpTypeInt)
        return false;
    *bits = literal_bits(inst);
    return true;
}

static bool is_normal_or_zero(uint64_t bits, uint32_t width)
{
    uint32_t exponent_bits = width == 16 ? 5 : width == 32 ? 8 : 11;
    uint64_t exponent = bits >> (width - 1 - exponent_bits) & low_bits(exponent_bits);
    return !bits || (exponent && exponent != low_bits(exponent_bits));
}

static bool has_literal_members(const struct inst *composite)
{
    uint32_t count = type_member_count(composite->type);
    for (uint32_t i = 0; i < count && count == composite->word_count; i++)
        if (operand(composite, i)->type != type_member(composite->type, i) ||
            !constant_is_literal(operand(composite, i)))
            return false;
    return count && count == composite->word_count;
}

bool constant_is_literal(const struct inst *inst)
{
    struct inst *type = inst->type;
    if (inst->block || !type_is_plain(type) || type->plain_size > MAX_LITERAL_SIZE ||
        inst->flags & INST_DECORATED)
        return false;
    switch (inst->op) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
        return type->op == SpvOpTypeBool;
    case SpvOpConstant:
        return type->op == SpvOpTypeInt ||
               (type->op == SpvOpTypeFloat &&
                is_normal_or_zero(literal_bits(inst), type_width(type)));
    case SpvOpConstantComposite:
        return has_literal_members(inst);
    default:
        return inst->op == SpvOpConstantNull;
    }
}

struct args literal_members(struct module *module, const struct inst *composite)
{
    if (composite->op != SpvOpConstantNull)
        return args_of(module, composite, 0);
    struct args members = args_new(module, type_member_count(composite->type));
    for (uint32_t i = 0; i < type_member_count(composite->type); i++)
        args_add(&members, ID(constant_null(module, type_member(composite->type, i))));
    return members;
}

static struct inst *constant_scalar(struct module *module, struct inst *type, uint64_t bits)
{
    if (type->op == SpvOpTypeBool)
        return intern(module, bits & 1 ? SpvOpConstantTrue : SpvOpConstantFalse, type, NO_ARGS);

    /* The spare bits of a narrow literal repeat a signed integer's sign, and are otherwise zero. */
    uint64_t mask = low_bits(type_width(type));
    bool is_negative = type->op == SpvOpTypeInt && type->words[1] && bits & (mask ^ mask >> 1);
    bits = is_negative ? bits | ~mask : bits & mask;
    struct args words = ARGS(LITERAL(bits), LITERAL(bits >> 32));
    words.count = type_width(type) > 32 ? 2 : 1;
    return intern(module, SpvOpConstant, type, words);
}

struct inst *constant_splat(struct module *module, struct inst *type, uint64_t bits)
{
    struct inst *scalar = constant_scalar(module, type_scalar(type), bits);
    if (!type_is_vector(type))
        return scalar;
    struct args lanes = ARGS(ID(scalar), ID(scalar), ID(scalar), ID(scalar));
    lanes.count = type_lanes(type);
    return intern(module, SpvOpConstantComposite, type, lanes);
}

struct inst *constant_float(struct module *module, struct inst *type, double value)
{
    uint32_t width = type_width(type);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (width == 64 || value == 0)
        return constant_splat(module, type, value == 0 ? 0 : bits);
    uint32_t exponent_bits = width == 16 ? 5 : 8;
    uint32_t fraction_bits = width - 1 - exponent_bits;
    uint64_t exponent = (bits >> 52 & low_bits(11)) - low_bits(10) + low_bits(exponent_bits - 1);
    uint64_t fraction = (bits & low_bits(52)) >> (52 - fraction_bits);
    return constant_splat(module, type,
                          (bits >> 63 << exponent_bits | exponent) << fraction_bits | fraction);
}

struct inst *constant_bool(struct module *module, bool value)
{
    return constant_scalar(module, type_bool(module), value);
}

struct inst *constant_uint32(struct module *module, uint32_t value)
{
    return constant_scalar(module, type_uint32(module), value);
}

struct inst *constant_null(struct module *module, struct inst *type)
{
    return intern(module, SpvOpConstantNull, type, NO_ARGS);
}
