#include "mutator/steps/constants/equations.h"

struct candidate {
    SpvOp op;
    bool holds;
    uint64_t left, right;
};

static struct equation pick_holding(struct step_context *cx, const struct candidate *candidates,
                                    uint32_t count, struct inst *type)
{
    const struct candidate *chosen;
    do
        chosen = &candidates[pick_below(cx, count)];
    while (!chosen->holds);
    uint64_t mask = type->op == SpvOpTypeBool ? 1 : low_bits(type_width(type));
    bool is_unary =
        chosen->op == SpvOpNot || chosen->op == SpvOpSNegate || chosen->op == SpvOpLogicalNot;
    return (struct equation){
        chosen->op, {{type, chosen->left & mask}, {is_unary ? NULL : type, chosen->right & mask}}};
}

/* Modulo 2^64. Each round of Newton's method doubles the number of correct bits. */
static uint64_t inverse_of_odd(uint64_t odd)
{
    uint64_t inverse = odd;
    for (int round = 0; round < 5; round++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

static uint64_t sign_extended(uint64_t bits, uint32_t width)
{
    uint64_t sign = (uint64_t)1 << (width - 1);
    return ((bits & low_bits(width)) ^ sign) - sign;
}

static struct equation pick_arithmetic(struct step_context *cx, struct term result)
{
    uint32_t width = type_width(result.type);
    uint64_t x = result.bits;
    uint64_t any = pick_integer(cx, width);
    uint32_t shift = pick_below(cx, one_in(cx, 2) ? 4 : width);
    uint64_t raised = x << shift | (any & low_bits(shift));
    uint64_t lowered = x >> shift | (any & ~low_bits(width - shift));

    /* Vulkan leaves a remainder undefined if an operand is negative. */
    uint64_t small = 1 + pick_below(cx, 10);
    bool has_headroom = x <= low_bits(width - 1) / 16;
    bool is_unsigned = !result.type->words[1];
    const struct candidate candidates[] = {
        {SpvOpIAdd, true, x - any, any},
        {SpvOpISub, true, x + any, any},
        {SpvOpIMul, true, x * inverse_of_odd(any | 1), any | 1},
        {SpvOpBitwiseXor, true, x ^ any, any},
        {SpvOpBitwiseOr, true, x & any, x & ~any},
        {SpvOpBitwiseAnd, true, x | any, x | ~any},
        {SpvOpNot, true, ~x},
        {SpvOpSNegate, true, -x},
        {SpvOpShiftLeftLogical, !(x & low_bits(shift)), lowered, shift},
        {SpvOpShiftRightLogical, x <= low_bits(width - shift), raised, shift},
        {SpvOpShiftRightArithmetic, sign_extended(x, width - shift) == sign_extended(x, width),
         raised, shift},
        {SpvOpUDiv, has_headroom && is_unsigned, x * small + any % small, small},
        {SpvOpSDiv, has_headroom, -(x * small + any % small), -small},
        {SpvOpUMod, has_headroom && is_unsigned, x + (x + small) * (any % 4), x + small},
        {SpvOpSRem, has_headroom, x + (x + small) * (any % 4), x + small},
        {SpvOpSMod, has_headroom, x + (x + small) * (any % 4), x + small},
    };
    return pick_holding(cx, candidates, COUNT_OF(candidates), result.type);
}

static struct equation pick_logic(struct step_context *cx, struct term result)
{
    uint64_t x = result.bits;
    uint64_t any = pick_below(cx, 2);
    const struct candidate candidates[] = {
        {SpvOpLogicalNot, true, ~x},
        {SpvOpLogicalAnd, true, x, x | any},
        {SpvOpLogicalOr, true, x, x & any},
        {SpvOpLogicalEqual, true, ~x ^ any, any},
        {SpvOpLogicalNotEqual, true, x ^ any, any},
    };
    return pick_holding(cx, candidates, COUNT_OF(candidates), result.type);
}

static struct equation pick_comparison(struct step_context *cx, bool truth)
{
    uint64_t a = pick_integer(cx, 32);
    uint64_t b = pick_integer(cx, 32);
    const struct candidate candidates[] = {
        {SpvOpIEqual, (a == b) == truth, a, b},
        {SpvOpINotEqual, (a != b) == truth, a, b},
        {SpvOpULessThan, (a < b) == truth, a, b},
        {SpvOpULessThanEqual, (a <= b) == truth, a, b},
        {SpvOpUGreaterThan, (a > b) == truth, a, b},
        {SpvOpUGreaterThanEqual, (a >= b) == truth, a, b},
        {SpvOpSLessThan, ((int32_t)a < (int32_t)b) == truth, a, b},
        {SpvOpSLessThanEqual, ((int32_t)a <= (int32_t)b) == truth, a, b},
        {SpvOpSGreaterThan, ((int32_t)a > (int32_t)b) == truth, a, b},
        {SpvOpSGreaterThanEqual, ((int32_t)a >= (int32_t)b) == truth, a, b},
    };
    return pick_holding(cx, candidates, COUNT_OF(candidates), type_uint32(cx->module));
}

static struct inst *float32_type(struct module *module)
{
    return intern(module, SpvOpTypeFloat, NULL, ARGS(LITERAL(32)));
}

static uint32_t bits_of_float(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static struct equation pick_float_comparison(struct step_context *cx, bool truth)
{
    int left = (int)pick_below(cx, 9) - 4;
    int right = (int)pick_below(cx, 9) - 4;
    uint64_t a = bits_of_float((float)left / 2);
    uint64_t b = bits_of_float((float)right / 2);
    const struct candidate candidates[] = {
        {SpvOpFOrdEqual, (left == right) == truth, a, b},
        {SpvOpFUnordNotEqual, (left != right) == truth, a, b},
        {SpvOpFOrdLessThan, (left < right) == truth, a, b},
        {SpvOpFUnordLessThanEqual, (left <= right) == truth, a, b},
        {SpvOpFOrdGreaterThan, (left > right) == truth, a, b},
        {SpvOpFOrdGreaterThanEqual, (left >= right) == truth, a, b},
    };
    return pick_holding(cx, candidates, COUNT_OF(candidates), float32_type(cx->module));
}

static struct equation pick_select(struct step_context *cx, struct term result)
{
    bool truth = one_in(cx, 2);
    struct term other = {result.type, literal_bits(pick_constant(cx, result.type))};
    return (struct equation){
        SpvOpSelect,
        {{type_bool(cx->module), truth}, truth ? result : other, truth ? other : result}};
}

/* Whether a half or a double, normal or zero, is also such a float. */
static bool as_float32(struct term number, uint64_t *bits)
{
    const uint64_t x = number.bits;
    if (type_width(number.type) == 16) {
        *bits = x ? (x >> 15) << 31 | (((x & 0x7fff) << 13) + ((127 - 15) << 23)) : 0;
        return true;
    }
    uint64_t exponent = (x >> 52 & 0x7ff) - (1023 - 127);
    *bits = x ? (x >> 63) << 31 | exponent << 23 | (x >> 29 & low_bits(23)) : 0;
    return !x || (exponent >= 1 && exponent <= 254 && !(x & low_bits(29)));
}

/* Floats get no arithmetic: a compiler may contract or reassociate it with the constant's user. */
static struct equation pick_float_source(struct step_context *cx, struct term result, bool for_spec)
{
    struct module *module = cx->module;
    uint64_t bits = result.bits;
    if (type_width(result.type) != 32)
        return as_float32(result, &bits)
                   ? (struct equation){SpvOpFConvert, {{float32_type(module), bits}}}
                   : pick_select(cx, result);
    if (for_spec)
        return pick_select(cx, result);
    float number;
    memcpy(&number, &(uint32_t){(uint32_t)bits}, sizeof number);
    int32_t whole = number > -65536 && number < 65536 ? (int32_t)number : 0;
    if (bits_of_float((float)whole) != bits || one_in(cx, 2))
        return (struct equation){SpvOpBitcast, {{type_uint32(module), bits}}};
    SpvOp op = whole < 0 || one_in(cx, 2) ? SpvOpConvertSToF : SpvOpConvertUToF;
    return (struct equation){op, {{type_uint32(module), (uint32_t)whole}}};
}

static struct equation pick_resize(struct step_context *cx, struct term result, bool for_spec)
{
    uint32_t width = type_width(result.type);
    uint64_t above = pick_integer(cx, 32) & ~low_bits(width);
    struct term word = {type_uint32(cx->module), (uint32_t)(result.bits | above)};
    bool has_unsigned =
        !result.type->words[1] && (!for_spec || cx->module->version >= SPIRV_VERSION(1, 4));
    if (has_unsigned && result.bits <= UINT32_MAX && one_in(cx, 2))
        return (struct equation){SpvOpUConvert, {word}};
    if (width < 32 || sign_extended(result.bits, 32) == result.bits)
        return (struct equation){SpvOpSConvert, {word}};
    return pick_select(cx, result);
}

struct equation pick_equation(struct step_context *cx, struct term result, bool for_spec)
{
    if (one_in(cx, 8))
        return pick_select(cx, result);
    if (result.type->op == SpvOpTypeFloat)
        return pick_float_source(cx, result, for_spec);
    if (result.type->op == SpvOpTypeInt)
        return type_width(result.type) != 32 && one_in(cx, 4) ? pick_resize(cx, result, for_spec)
                                                              : pick_arithmetic(cx, result);
    if (one_in(cx, 3))
        return pick_logic(cx, result);
    return !for_spec && one_in(cx, 3) ? pick_float_comparison(cx, result.bits)
                                      : pick_comparison(cx, result.bits);
}

struct equation pick_equation_toward_word(struct step_context *cx, struct term result)
{
    if (result.type->op == SpvOpTypeBool)
        return pick_comparison(cx, result.bits);
    if (result.type->op == SpvOpTypeFloat)
        return pick_float_source(cx, result, false);
    if (type_width(result.type) != 32)
        return pick_resize(cx, result, false);
    return (struct equation){SpvOpBitcast, {{type_uint32(cx->module), result.bits}}};
}
