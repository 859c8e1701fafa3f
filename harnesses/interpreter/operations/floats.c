/* Float instructions that work on each lane alike. The formulas are those from which Vulkan says
 * that an instruction inherits its precision. */
#include "harnesses/interpreter/operations/rules.h"
#include "harnesses/interpreter/real_functions.h"

#include <math.h>

static struct real hyperbolic(const struct float_mode *f, struct real x, bool is_cosh)
{
    struct real falling = real_exp(f, real_negate(x), exp);
    return real_multiply(f,
                         real_add(f, real_exp(f, x, exp), is_cosh ? falling : real_negate(falling)),
                         real_constant(f, 0.5));
}

/* The square root of x * x * sign + addend. */
static struct real root_of_square(const struct float_mode *f, struct real x, int sign,
                                  double addend)
{
    struct real square = real_multiply(f, x, sign < 0 ? real_negate(x) : x);
    return real_sqrt(f, real_add(f, square, real_constant(f, addend)));
}

static struct real power(const struct float_mode *f, struct real x, struct real y)
{
    struct real zero = real_constant(f, 0);
    /* Zero to a positive power is defined, though its formula has no value. */
    if (x.value == 0 && y.value > 0)
        return real_after(real_after(real_doubtful(f, VALUE_UNKNOWN, 0), x), y);
    struct real formula = real_exp(f, real_multiply(f, y, real_log(f, x, log2)), exp2);
    return real_undefined_if(f, real_compare(f, x, zero, ORDER_LESS),
                             real_with_nominal(f, formula, pow(x.value, y.value)));
}

static struct real trigonometric(const struct float_mode *f, uint32_t op, struct real x)
{
    struct real one = real_constant(f, 1);
    switch (op) {
    case GLSL(Tan):
        return real_with_nominal(f, real_divide(f, real_wave(f, x, sin), real_wave(f, x, cos)),
                                 tan(x.value));
    case GLSL(Asin):
        return real_with_nominal(f, real_atan2(f, x, root_of_square(f, x, -1, 1)), asin(x.value));
    case GLSL(Acos):
        return real_with_nominal(f, real_atan2(f, root_of_square(f, x, -1, 1), x), acos(x.value));
    case GLSL(Atan):
        return real_atan2(f, x, one);
    case GLSL(Sinh):
        return real_with_nominal(f, hyperbolic(f, x, false), sinh(x.value));
    case GLSL(Cosh):
        return real_with_nominal(f, hyperbolic(f, x, true), cosh(x.value));
    case GLSL(Tanh):
        return real_with_nominal(f, real_divide(f, hyperbolic(f, x, false), hyperbolic(f, x, true)),
                                 tanh(x.value));
    case GLSL(Asinh):
    case GLSL(Acosh): {
        struct real sum = real_add(f, x, root_of_square(f, x, 1, op == GLSL(Asinh) ? 1 : -1));
        /* The formula may cancel to nothing where the function is defined. */
        if (op == GLSL(Asinh) && real_is_known(sum) && real_bounds(sum).low <= 0)
            sum.certainty = VALUE_UNKNOWN;
        if (op == GLSL(Asinh) && sum.value <= 0)
            sum.value = 1;
        return real_with_nominal(f, real_log(f, sum, log),
                                 op == GLSL(Asinh) ? asinh(x.value) : acosh(x.value));
    }
    default: {
        struct real ratio = real_divide(f, real_add(f, one, x), real_subtract(f, one, x));
        return real_with_nominal(
            f, real_multiply(f, real_log(f, ratio, log), real_constant(f, 0.5)), atanh(x.value));
    }
    }
}

static struct real smooth_step(const struct float_mode *f, struct real from, struct real to,
                               struct real x)
{
    struct real t = real_divide(f, real_subtract(f, x, from), real_subtract(f, to, from));
    t = real_clamp(f, t, real_constant(f, 0), real_constant(f, 1));
    struct real rest =
        real_subtract(f, real_constant(f, 3), real_multiply(f, real_constant(f, 2), t));
    return real_undefined_if(f, real_compare(f, from, to, ORDER_GREATER | ORDER_EQUAL),
                             real_multiply(f, real_multiply(f, t, t), rest));
}

static struct real fused(const struct float_mode *f, struct real a, struct real b, struct real c)
{
    struct real sum = real_add(f, real_multiply(f, a, b), c);
    sum.value = real_doubtful(f, VALUE_UNKNOWN, fma(a.value, b.value, c.value)).value;
    return sum;
}

static struct real by_formula(const struct float_mode *mode, uint32_t op, const struct real *x)
{
    const struct float_mode formula = formula_mode(mode);
    const struct float_mode *f = &formula;
    switch (op) {
    case SpvOpFRem:
    case SpvOpFMod:
        return real_remainder(f, x[0], x[1], op == SpvOpFRem ? trunc : floor);
    case GLSL(Fma):
        return fused(f, x[0], x[1], x[2]);
    case GLSL(FMix):
        return real_add(f, real_multiply(f, x[0], real_subtract(f, real_constant(f, 1), x[2])),
                        real_multiply(f, x[1], x[2]));
    case GLSL(SmoothStep):
        return smooth_step(f, x[0], x[1], x[2]);
    case GLSL(Radians):
    case GLSL(Degrees):
        return real_multiply(f, x[0],
                             real_constant(f, op == GLSL(Radians) ? M_PI / 180 : 180 / M_PI));
    case GLSL(Pow):
        return power(f, x[0], x[1]);
    case GLSL(Exp):
    case GLSL(Exp2):
        return real_exp(f, x[0], op == GLSL(Exp) ? exp : exp2);
    case GLSL(Log):
    case GLSL(Log2):
        return real_log(f, x[0], op == GLSL(Log) ? log : log2);
    case GLSL(Sqrt):
        return real_sqrt(f, x[0]);
    case GLSL(InverseSqrt):
        return real_inverse_sqrt(f, x[0]);
    case GLSL(Sin):
    case GLSL(Cos):
        return real_wave(f, x[0], op == GLSL(Sin) ? sin : cos);
    case GLSL(Atan2):
        return real_atan2(f, x[0], x[1]);
    default:
        return trigonometric(f, op, x[0]);
    }
}

static double sign_of(double value)
{
    return value > 0 ? 1 : value < 0 ? -1 : 0;
}

static struct real evaluate(const struct float_mode *f, uint32_t op, const struct real *x)
{
    switch (op) {
    case SpvOpFNegate:
        return real_negate(x[0]);
    case SpvOpFAdd:
        return real_add(f, x[0], x[1]);
    case SpvOpFSub:
        return real_subtract(f, x[0], x[1]);
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
        return real_multiply(f, x[0], x[1]);
    case SpvOpFDiv:
        return real_divide(f, x[0], x[1]);
    case GLSL(Round):
        return real_round(f, x[0]);
    case GLSL(RoundEven):
        return real_stepped(f, x[0], nearbyint);
    case GLSL(Trunc):
        return real_stepped(f, x[0], trunc);
    case GLSL(Floor):
        return real_stepped(f, x[0], floor);
    case GLSL(Ceil):
        return real_stepped(f, x[0], ceil);
    case GLSL(FSign):
        return real_stepped(f, x[0], sign_of);
    case GLSL(Fract):
        return real_fraction(f, x[0], floor);
    case GLSL(FAbs):
        return real_abs(f, x[0]);
    case GLSL(FMin):
    case GLSL(NMin):
        return real_min(f, x[0], x[1]);
    case GLSL(FMax):
    case GLSL(NMax):
        return real_max(f, x[0], x[1]);
    case GLSL(FClamp):
    case GLSL(NClamp):
        return real_clamp(f, x[0], x[1], x[2]);
    case GLSL(Step):
        return real_select(f, real_compare(f, x[1], x[0], ORDER_LESS), real_constant(f, 0),
                           real_constant(f, 1));
    default:
        return by_formula(f, op, x);
    }
}

struct scalar combine_floats(struct machine *m, uint32_t op, const struct type *type,
                             const struct scalar *a, const struct scalar *b)
{
    struct float_mode mode = float_mode_of(m, type);
    /* The order in which many values are combined is never fixed. */
    mode.precise = false;
    const struct real operands[3] = {real_of(&mode, a), real_of(&mode, b)};
    if (op == SpvOpIEqual)
        return real_compare(&mode, operands[0], operands[1], ORDER_EQUAL);
    return scalar_of(&mode, evaluate(&mode, op, operands));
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
        lanes.results[lane] = scalar_of(&mode, evaluate(&mode, ins->op, operands));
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
    if (!mode->nominal && (powers[1] != powers[2] || sign_of(bounds.low) != sign_of(bounds.high)))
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
