/* The four basic operations, and comparison. */
#include "harnesses/interpreter/real.h"

#include <math.h>

enum {
    EXPONENT_LIMIT = 10000
};

static int16_t limited(int exponent)
{
    return (int16_t)(exponent > EXPONENT_LIMIT    ? EXPONENT_LIMIT
                     : exponent < -EXPONENT_LIMIT ? -EXPONENT_LIMIT
                                                  : exponent);
}

static int16_t least(int16_t a, int16_t b)
{
    return limited(a < b ? a : b);
}

static int16_t greatest(int16_t a, int16_t b)
{
    return limited(a > b ? a : b);
}

static struct interval interval_product(struct interval a, struct interval b)
{
    const double corners[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    struct interval product = {corners[0], corners[0]};
    for (int i = 1; i < 4; i++) {
        product.low = corners[i] < product.low ? corners[i] : product.low;
        product.high = corners[i] > product.high ? corners[i] : product.high;
    }
    return product;
}

/* Roundings at another precision are settled before the sum goes on. */
static struct range continued(const struct float_mode *mode, struct real real)
{
    if (real.working_width != mode->working->width) {
        struct interval bounds = real_bounds(real);
        real.range.low = bounds.low;
        real.range.high = bounds.high;
        real.range.magnitude = fmax(real.range.magnitude, fmax(-bounds.low, bounds.high));
        real.range.roundings = 0;
    }
    return real.range;
}

static struct real rearrangeable(const struct float_mode *mode, double nominal, struct range range,
                                 uint32_t roundings)
{
    double relative = roundings * mode->working->epsilon;
    /* In another order, the large factors may meet, or be summed, before the small ones. */
    bool may_overflow =
        roundings > 1 && range.rise + exponent_of(roundings) >= 1 - mode->working->min_exponent;
    if (roundings > UINT16_MAX || relative > 0.5 || may_overflow ||
        !(range.magnitude * (1 + 2 * relative) <= mode->working->max))
        return real_doubtful(mode, VALUE_UNKNOWN, nominal);
    range.roundings = (uint16_t)roundings;
    return (struct real){nominal, range, mode->cause, VALUE_BOUNDED, mode->working->width};
}

/* The result is rounded as written, so it lies on the grain of its operands or of its format. */
static struct real precise(const struct float_mode *mode, double nominal, struct real a,
                           struct real b, struct unrounded (*operation)(double, double), int grain)
{
    struct interval x = real_bounds(a);
    struct interval y = real_bounds(b);
    bool is_fixed = mode->rounding != ROUND_EITHER_WAY && mode->working == mode->format;
    struct interval bounds = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        struct unrounded end = operation(corner & 1 ? x.low : x.high, corner & 2 ? y.low : y.high);
        bounds.low = fmin(bounds.low,
                          float_round(mode->working, end, is_fixed ? mode->rounding : ROUND_DOWN));
        bounds.high = fmax(bounds.high,
                           float_round(mode->working, end, is_fixed ? mode->rounding : ROUND_UP));
    }
    struct real result = real_within(mode, nominal, bounds);
    double nearest_zero = fmax(0, fmax(result.range.low, -result.range.high));
    int format_grain = exponent_of(nearest_zero) + 1 - mode->format->precision;
    result.range.grain =
        greatest(result.range.grain, greatest(limited(grain), limited(format_grain)));
    return result;
}

static struct real spoiled(const struct float_mode *mode, double nominal, struct real a,
                           struct real b)
{
    return real_after(real_after(real_doubtful(mode, VALUE_UNKNOWN, nominal), b), a);
}

struct real real_negate(struct real real)
{
    double low = real.range.low;
    real.value = -real.value;
    real.range.low = -real.range.high;
    real.range.high = -low;
    return real;
}

struct real real_add(const struct float_mode *mode, struct real a, struct real b)
{
    double nominal = float_round(mode->format, unrounded_sum(a.value, b.value), mode->rounding);
    if (!real_is_known(a) || !real_is_known(b))
        return spoiled(mode, nominal, a, b);
    int16_t grain = least(a.range.grain, b.range.grain);
    if (mode->precise)
        return precise(mode, nominal, a, b, unrounded_sum, grain);
    struct range x = continued(mode, a);
    struct range y = continued(mode, b);
    struct range sum = {.low = x.low + y.low,
                        .high = x.high + y.high,
                        .magnitude = x.magnitude + y.magnitude,
                        .grain = grain,
                        .rise = greatest(x.rise, y.rise),
                        .fall = greatest(x.fall, y.fall)};
    return rearrangeable(mode, nominal, sum, 1U + x.roundings + y.roundings);
}

struct real real_subtract(const struct float_mode *mode, struct real a, struct real b)
{
    return real_add(mode, a, real_negate(b));
}

struct real real_multiply(const struct float_mode *mode, struct real a, struct real b)
{
    double nominal = float_round(mode->format, unrounded_product(a.value, b.value), mode->rounding);
    if (!real_is_known(a) || !real_is_known(b))
        return spoiled(mode, nominal, a, b);
    /* A zero's grain, however coarse, says nothing of a factor that has none. */
    int16_t grain = limited(a.range.grain + b.range.grain);
    if (least(a.range.grain, b.range.grain) < -EXPONENT_LIMIT / 2)
        grain = -EXPONENT_LIMIT;
    if (mode->precise)
        return precise(mode, nominal, a, b, unrounded_product, grain);
    struct range x = continued(mode, a);
    struct range y = continued(mode, b);
    struct interval ends =
        interval_product((struct interval){x.low, x.high}, (struct interval){y.low, y.high});
    struct range product = {.low = ends.low,
                            .high = ends.high,
                            .magnitude = x.magnitude * y.magnitude,
                            .grain = grain,
                            .rise = limited(x.rise + y.rise),
                            .fall = limited(x.fall + y.fall)};
    if (product.magnitude == 0 && x.magnitude != 0 && y.magnitude != 0)
        product.magnitude = mode->working->min_normal;

    /* In another order, some of three or more factors may underflow together. */
    uint32_t roundings = 1U + x.roundings + y.roundings;
    if (roundings > 1 && product.fall > -mode->working->min_exponent && product.magnitude != 0) {
        double lost = fmin(product.magnitude, ldexp(mode->working->min_normal, product.rise));
        product.low -= lost;
        product.high += lost;
        product.magnitude += lost;
    }
    return rearrangeable(mode, nominal, product, roundings);
}

/* As a product with the reciprocal, which is how devices divide and compilers distribute. */
struct real real_divide(const struct float_mode *mode, struct real a, struct real b)
{
    double nominal =
        float_round(mode->format, (struct unrounded){a.value / b.value, 0}, ROUND_NEAREST);
    struct interval divisor = real_bounds(b);
    double least_size = fmax(divisor.low, -divisor.high);
    double min = fmax(mode->working->min_normal, float_format(32)->min_normal);
    if (!real_is_known(a) || !real_is_known(b) || least_size < min ||
        fmax(-divisor.low, divisor.high) > 1 / min)
        return spoiled(mode, nominal, a, b);
    struct interval reciprocal = {1 / divisor.high, 1 / divisor.low};
    struct float_mode formula = formula_mode(mode);
    struct real inverse = real_within(mode, 1 / b.value, widened(mode, reciprocal, 2.5, 0));
    /* The divisor's own factors may join the dividend's in any order. */
    inverse.range.rise = greatest(inverse.range.rise, b.range.fall);
    inverse.range.fall = greatest(inverse.range.fall, b.range.rise);
    struct real quotient = real_multiply(&formula, a, inverse);
    quotient.value = nominal;
    return quotient;
}

static uint32_t possible_orders(struct real a, struct real b)
{
    struct interval x = real_bounds(a);
    struct interval y = real_bounds(b);
    bool may_be_equal = x.low <= y.high && y.low <= x.high &&
                        (x.low != x.high || is_on_grain(x.low, b.range.grain)) &&
                        (y.low != y.high || is_on_grain(y.low, a.range.grain));
    return (x.low < y.high ? ORDER_LESS : 0) | (x.high > y.low ? ORDER_GREATER : 0) |
           (may_be_equal || (x.low == x.high && x.low == y.low) ? ORDER_EQUAL : 0);
}

struct scalar real_compare(const struct float_mode *mode, struct real a, struct real b,
                           uint32_t orders)
{
    uint32_t order = a.value < b.value    ? ORDER_LESS
                     : a.value > b.value  ? ORDER_GREATER
                     : a.value == b.value ? ORDER_EQUAL
                                          : ORDER_UNORDERED;
    bool nominal = orders & order;
    /* A compiler may move terms from one side to the other. */
    if (real_is_known(a) && real_is_known(b) && (a.range.roundings || b.range.roundings)) {
        struct float_mode formula = formula_mode(mode);
        a = real_subtract(&formula, a, b);
        b = real_constant(mode, 0);
    }
    struct real doubt = spoiled(mode, 0, a, b);
    if (mode->nominal && doubt.certainty != VALUE_UNDEFINED)
        return exact(nominal);
    if (!real_is_known(a) || !real_is_known(b))
        return doubtful(doubt.certainty, nominal, doubt.cause);
    uint32_t possible = possible_orders(a, b);
    return possible & orders && possible & ~orders ? doubtful(VALUE_UNKNOWN, nominal, mode->cause)
                                                   : exact(nominal);
}
