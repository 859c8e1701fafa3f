#include "mutator/ir/constants.h"

#include "mutator/ir/intern.h"
#include "mutator/ir/types.h"

bool constant_integer(const struct inst *inst, uint64_t *bits)
{
    if (inst->op != SpvOpConstant || inst->type->op != SpvOpTypeInt)
        return false;
    uint64_t high = inst->word_count > 1 ? inst->words[1] : 0;
    *bits = (high << 32 | inst->words[0]) & low_bits(inst->type->words[0]);
    return true;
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
