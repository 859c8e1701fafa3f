/* What each float operation gives. The formulas are those from which Vulkan says that an
 * instruction inherits its precision. */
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

struct real real_operation(const struct float_mode *f, uint32_t op, const struct real *x)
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
