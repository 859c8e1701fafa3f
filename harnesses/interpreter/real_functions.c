#include "harnesses/interpreter/real_functions.h"

#include <math.h>

static struct real bounded_by(const struct float_mode *mode, struct real x, double nominal,
                              struct interval bounds)
{
    return real_after(real_within(mode, nominal, bounds), x);
}

static struct interval mapped(struct real x, double (*function)(double))
{
    struct interval bounds = real_bounds(x);
    return (struct interval){function(bounds.low), function(bounds.high)};
}

static bool is_half(const struct float_mode *mode)
{
    return mode->working->width == 16;
}

struct real real_stepped(const struct float_mode *mode, struct real x, double (*function)(double))
{
    return bounded_by(mode, x, function(x.value), mapped(x, function));
}

/* A half may round either way. */
struct real real_round(const struct float_mode *mode, struct real x)
{
    struct interval bounds = real_bounds(x);
    struct interval rounded = mapped(x, round);
    rounded.low -= rounded.low - bounds.low == 0.5;
    rounded.high += bounds.high - rounded.high == 0.5;
    return bounded_by(mode, x, nearbyint(x.value), rounded);
}

struct real real_fraction(const struct float_mode *mode, struct real x, double (*whole)(double))
{
    struct interval bounds = real_bounds(x);
    struct interval wholes = mapped(x, whole);
    struct interval fraction = {whole(-0.5) < 0 || bounds.low >= 0 ? 0 : -1, 1};
    if (wholes.low == wholes.high) {
        const struct float_format *format = mode->working;
        fraction.low = float_round(format, unrounded_sum(bounds.low, -wholes.low), ROUND_DOWN);
        fraction.high = float_round(format, unrounded_sum(bounds.high, -wholes.low), ROUND_UP);
    }
    return bounded_by(mode, x, x.value - whole(x.value), fraction);
}

struct real real_remainder(const struct float_mode *mode, struct real x, struct real y,
                           double (*whole)(double))
{
    struct real quotient = real_stepped(mode, real_divide(mode, x, y), whole);
    struct real result = real_subtract(mode, x, real_multiply(mode, y, quotient));
    double nominal = fmod(x.value, y.value);
    if (whole(-0.5) < 0 && nominal != 0 && (nominal < 0) != (y.value < 0))
        nominal += y.value;
    return real_undefined_if(mode, real_compare(mode, y, real_constant(mode, 0), ORDER_EQUAL),
                             real_with_nominal(mode, result, nominal));
}

struct real real_abs(const struct float_mode *mode, struct real x)
{
    struct interval bounds = real_bounds(x);
    if (real_is_known(x) && bounds.low < 0 && bounds.high > 0)
        return real_within(mode, fabs(x.value),
                           (struct interval){0, fmax(-bounds.low, bounds.high)});
    x = bounds.low < 0 ? real_negate(x) : x;
    x.value = fabs(x.value);
    return x;
}

struct real real_min(const struct float_mode *mode, struct real a, struct real b)
{
    struct interval x = real_bounds(a);
    struct interval y = real_bounds(b);
    struct real result = real_within(mode, b.value < a.value || isnan(a.value) ? b.value : a.value,
                                     (struct interval){fmin(x.low, y.low), fmin(x.high, y.high)});
    /* A compiler that knows which is less goes on with that one's terms. */
    if (real_is_known(a) && real_is_known(b) && (x.high < y.low || y.high < x.low))
        return x.high < y.low ? a : b;
    return real_after(real_after(result, a), b);
}

struct real real_max(const struct float_mode *mode, struct real a, struct real b)
{
    return real_negate(real_min(mode, real_negate(a), real_negate(b)));
}

struct real real_clamp(const struct float_mode *mode, struct real x, struct real low,
                       struct real high)
{
    return real_undefined_if(mode, real_compare(mode, low, high, ORDER_GREATER),
                             real_min(mode, real_max(mode, x, low), high));
}

struct real real_select(const struct float_mode *mode, struct scalar condition, struct real a,
                        struct real b)
{
    struct real chosen = condition.bits ? a : b;
    if (condition.certainty == VALUE_UNDEFINED) {
        chosen.certainty = VALUE_UNDEFINED;
        chosen.cause = condition.cause;
    }
    return condition.certainty == VALUE_UNKNOWN ? real_either(mode, chosen, condition.bits ? b : a)
                                                : chosen;
}

struct real real_undefined_if(const struct float_mode *mode, struct scalar condition,
                              struct real result)
{
    if (condition.certainty == VALUE_EXACT && condition.bits)
        return real_doubtful(mode, VALUE_UNDEFINED, result.value);
    if (condition.certainty != VALUE_EXACT && real_is_known(result))
        return real_doubtful(mode, VALUE_UNKNOWN, result.value);
    return result;
}

static struct real undefined_unless_positive(const struct float_mode *mode, struct real x,
                                             struct real result)
{
    struct scalar is_outside =
        real_compare(mode, x, real_constant(mode, 0), ORDER_LESS | ORDER_EQUAL);
    return real_undefined_if(mode, is_outside, result);
}

/* The reciprocal of an inverse square root. Every device gives zero for zero. */
struct real real_sqrt(const struct float_mode *mode, struct real x)
{
    struct interval roots = mapped(x, sqrt);
    if (roots.high != 0)
        roots = widened(mode, roots, 2 + 2.5, 0);
    return real_undefined_if(mode, real_compare(mode, x, real_constant(mode, 0), ORDER_LESS),
                             bounded_by(mode, x, sqrt(x.value), roots));
}

struct real real_inverse_sqrt(const struct float_mode *mode, struct real x)
{
    struct interval roots = mapped(x, sqrt);
    struct interval inverses = {1 / roots.high, 1 / roots.low};
    return undefined_unless_positive(
        mode, x, bounded_by(mode, x, 1 / sqrt(x.value), widened(mode, inverses, 2, 0)));
}

struct real real_exp(const struct float_mode *mode, struct real x, double (*function)(double))
{
    struct interval bounds = real_bounds(x);
    double ulps = (is_half(mode) ? 1 : 3) + 2 * fmax(-bounds.low, bounds.high);
    return bounded_by(mode, x, function(x.value), widened(mode, mapped(x, function), ulps, 0));
}

struct real real_log(const struct float_mode *mode, struct real x, double (*function)(double))
{
    struct interval bounds = real_bounds(x);
    double absolute = bounds.high < 0.5 || bounds.low > 2 ? 0 : is_half(mode) ? 0x1p-7 : 0x1p-21;
    struct interval logs = widened(mode, mapped(x, function), 3, absolute);
    return undefined_unless_positive(mode, x, bounded_by(mode, x, function(x.value), logs));
}

struct real real_wave(const struct float_mode *mode, struct real x, double (*function)(double))
{
    struct interval bounds = real_bounds(x);
    if (bounds.low < -M_PI || bounds.high > M_PI)
        return real_after(real_doubtful(mode, VALUE_UNKNOWN, function(x.value)), x);
    /* The slope is at most 1. */
    double middle = function((bounds.low + bounds.high) / 2);
    double error = (bounds.high - bounds.low) / 2 + (is_half(mode) ? 0x1p-7 : 0x1p-11);
    return bounded_by(mode, x, function(x.value),
                      (struct interval){middle - error, middle + error});
}

struct real real_atan2(const struct float_mode *mode, struct real y, struct real x)
{
    struct interval ys = real_bounds(y);
    struct interval xs = real_bounds(x);
    double nominal = atan2(y.value, x.value);
    /* Away from the origin and the cut behind it, the corners hold the extremes. */
    struct interval angles = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        double angle = atan2(corner & 1 ? ys.low : ys.high, corner & 2 ? xs.low : xs.high);
        angles = (struct interval){fmin(angles.low, angle), fmax(angles.high, angle)};
    }
    struct real result =
        real_within(mode, nominal, widened(mode, angles, is_half(mode) ? 5 : 4096, 0));
    if (!mode->nominal && xs.low <= 0 && ys.low <= 0 && ys.high >= 0)
        result = real_doubtful(mode, VALUE_UNKNOWN, nominal);
    return real_after(real_after(result, x), y);
}
