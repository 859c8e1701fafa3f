/* Float instructions that work on each lane alike. */
#include "harnesses/interpreter/operations/rules.h"
#include "harnesses/interpreter/real_functions.h"

#include <math.h>

struct scalar combine_floats(struct machine *m, uint32_t op, const struct type *type,
                             const struct scalar *a, const struct scalar *b)
{
    struct float_mode mode = float_mode_of(m, type);
    /* The order in which many values are combined is never fixed. */
    mode.precise = false;
    const struct real operands[3] = {real_of(&mode, a), real_of(&mode, b)};
    if (op == SpvOpIEqual)
        return real_compare(&mode, operands[0], operands[1], ORDER_EQUAL);
    return scalar_of(&mode, real_operation(&mode, op, operands));
}

static void lanewise(struct machine *m, const struct instruction *ins)
{
    struct lanes lanes = lanes_of(m);
    struct float_mode mode = float_mode_of(m, ins->result.type);
    struct real operands[4] = {0};
    spend(m, lanes.count * FLOAT_COST);
    for (uint32_t lane = 0; lane < lanes.count; lane++) {
        for (uint32_t i = 0; i < lanes.operand_count; i++)
            operands[i] = real_of(&mode, lane_operand(&lanes, i, lane));
        lanes.results[lane] = scalar_of(&mode, real_operation(&mode, ins->op, operands));
    }
}

static uint32_t orders_of(uint32_t op)
{
    /* Each ordered comparison is followed by its unordered one. */
    static const uint32_t orders[] = {
        ORDER_EQUAL,   ORDER_LESS | ORDER_GREATER, ORDER_LESS,
        ORDER_GREATER, ORDER_LESS | ORDER_EQUAL,   ORDER_GREATER | ORDER_EQUAL};
    uint32_t index = op - SpvOpFOrdEqual;
    return orders[index / 2] | (index % 2 ? ORDER_UNORDERED : 0);
}

static void compare(struct machine *m, const struct instruction *ins)
{
    struct lanes lanes = lanes_of(m);
    struct float_mode mode = float_mode_of(m, lanes.type);
    require(m, lanes.operand_count == 2);
    spend(m, lanes.count * FLOAT_COST);
    for (uint32_t lane = 0; lane < lanes.count; lane++)
        lanes.results[lane] =
            real_compare(&mode, real_of(&mode, lane_operand(&lanes, 0, lane)),
                         real_of(&mode, lane_operand(&lanes, 1, lane)), orders_of(ins->op));
}

static void classify(struct machine *m, const struct instruction *ins)
{
    struct lanes lanes = lanes_of(m);
    struct float_mode mode = float_mode_of(m, lanes.type);
    for (uint32_t lane = 0; lane < lanes.count; lane++) {
        struct real x = real_of(&mode, lane_operand(&lanes, 0, lane));
        bool holds = ins->op == SpvOpIsNan ? isnan(x.value) != 0 : isinf(x.value) != 0;
        bool is_exact = real_is_known(x) || (mode.nominal && x.certainty != VALUE_UNDEFINED);
        lanes.results[lane] = is_exact ? exact(holds) : doubtful(x.certainty, holds, x.cause);
    }
}

static void scale(struct machine *m, const struct instruction *ins)
{
    struct lanes lanes = lanes_of(m);
    struct float_mode mode = float_mode_of(m, lanes.type);
    uint32_t width = argument_type(m, 1)->width;
    require(m, width);
    for (uint32_t lane = 0; lane < lanes.count; lane++) {
        struct real x = real_of(&mode, lane_operand(&lanes, 0, lane));
        const struct scalar *power = lane_operand(&lanes, 1, lane);
        int exponent = (int)fmax(-4096, fmin(4096, (double)sign_extend(power->bits, width)));
        struct interval bounds = real_bounds(x);
        bounds = (struct interval){ldexp(bounds.low, exponent), ldexp(bounds.high, exponent)};
        /* Below this, the result may be flushed whatever the operand. */
        if (exponent < mode.working->min_exponent)
            bounds = (struct interval){fmin(bounds.low, 0), fmax(bounds.high, 0)};
        struct real scaled = real_after(real_within(&mode, ldexp(x.value, exponent), bounds), x);
        lanes.results[lane] =
            exponent > 2 - mode.working->min_exponent ? undefined(m) : scalar_of(&mode, scaled);
        inherit_doubt(&lanes.results[lane], power);
    }
}

static void split_exponent(struct machine *m, const struct float_mode *mode, struct real x,
                           struct scalar *fraction, struct scalar *exponent)
{
    struct interval bounds = real_bounds(x);
    int powers[3] = {0};
    double nominal = frexp(x.value, &powers[0]);
    struct interval fractions = {frexp(bounds.low, &powers[1]), frexp(bounds.high, &powers[2])};
    *fraction = scalar_of(mode, real_after(real_within(mode, nominal, fractions), x));
    *exponent = exact((uint32_t)powers[0]);
    if (!mode->nominal && (powers[1] != powers[2] ||
                           (bounds.low != bounds.high && bounds.low <= 0 && bounds.high >= 0)))
        *fraction = unknown(m, fraction->bits);
    if (fraction->certainty > VALUE_BOUNDED)
        inherit_doubt(exponent, fraction);
}

/* The second part goes through a pointer, or is the second member of a struct. */
static void split(struct machine *m, const struct instruction *ins)
{
    const struct type *type = argument_type(m, 0);
    struct float_mode mode = float_mode_of(m, type);
    uint32_t count = type->size;
    require(m, count <= MAX_LANES);
    struct scalar parts[2 * MAX_LANES];
    for (uint32_t i = 0; i < count; i++) {
        struct real x = real_of(&mode, &argument(m, 0, count)[i]);
        if (ins->op == GLSL(Modf) || ins->op == GLSL(ModfStruct)) {
            parts[i] = scalar_of(&mode, real_fraction(&mode, x, trunc));
            parts[count + i] = scalar_of(&mode, real_stepped(&mode, x, trunc));
        } else {
            split_exponent(m, &mode, x, &parts[i], &parts[count + i]);
        }
    }
    bool is_struct = ins->op == GLSL(ModfStruct) || ins->op == GLSL(FrexpStruct);
    const struct type *second =
        is_struct ? type_at(ins->result.type, count) : argument_type(m, 1)->element;
    for (uint32_t i = 0; i < count; i++)
        parts[count + i].bits &= low_bits(second->width);
    copy_scalars(result(m, count << is_struct), parts, count << is_struct);
    if (!is_struct)
        store_through(m, 1, parts + count, count);
}

const struct rule float_rules[] = {
    RULE(lanewise, RULE_COMPUTES, SpvOpFNegate, SpvOpFAdd, SpvOpFSub, SpvOpFMul, SpvOpFDiv,
         SpvOpFRem, SpvOpFMod, SpvOpVectorTimesScalar, SpvOpMatrixTimesScalar),
    RULE(lanewise, RULE_COMPUTES, GLSL(Round), GLSL(RoundEven), GLSL(Trunc), GLSL(Floor),
         GLSL(Ceil), GLSL(FSign), GLSL(Fract), GLSL(FAbs), GLSL(FMin), GLSL(NMin), GLSL(FMax),
         GLSL(NMax), GLSL(FClamp), GLSL(NClamp), GLSL(Step), GLSL(SmoothStep), GLSL(Fma),
         GLSL(FMix), GLSL(Pow), GLSL(Exp), GLSL(Exp2), GLSL(Log), GLSL(Log2), GLSL(Sqrt),
         GLSL(InverseSqrt)),
    RULE(lanewise, RULE_COMPUTES, GLSL(Radians), GLSL(Degrees), GLSL(Sin), GLSL(Cos), GLSL(Tan),
         GLSL(Asin), GLSL(Acos), GLSL(Atan), GLSL(Atan2), GLSL(Sinh), GLSL(Cosh), GLSL(Tanh),
         GLSL(Asinh), GLSL(Acosh), GLSL(Atanh)),
    RULE(compare, RULE_COMPUTES, SpvOpFOrdEqual, SpvOpFUnordEqual, SpvOpFOrdNotEqual,
         SpvOpFUnordNotEqual, SpvOpFOrdLessThan, SpvOpFUnordLessThan, SpvOpFOrdGreaterThan,
         SpvOpFUnordGreaterThan, SpvOpFOrdLessThanEqual, SpvOpFUnordLessThanEqual,
         SpvOpFOrdGreaterThanEqual, SpvOpFUnordGreaterThanEqual),
    RULE(classify, RULE_COMPUTES, SpvOpIsNan, SpvOpIsInf),
    RULE(scale, RULE_COMPUTES, GLSL(Ldexp)),
    RULE(split, RULE_COMPUTES, GLSL(Modf), GLSL(ModfStruct), GLSL(Frexp), GLSL(FrexpStruct)),
    {0},
};
