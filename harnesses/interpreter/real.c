/* Between scalars and reals, and the bounds of a real. */
#include "harnesses/interpreter/real.h"

#include <float.h>
#include <math.h>

enum {
    GRAIN_NONE = -10000,
    GRAIN_OF_ZERO = 10000
};

/* All that RelaxedPrecision promises. */
static const double relaxed_max = 0x1p14;

static int grain_of(double value)
{
    if (value == 0)
        return GRAIN_OF_ZERO;
    int last_bit = __builtin_ctzll(double_bits(value) | (uint64_t)1 << 52);
    return exponent_of(value) - 52 + last_bit;
}

bool is_on_grain(double value, int grain)
{
    return grain_of(value) >= grain;
}

static struct range single_term(double low, double high)
{
    double magnitude = fabs(low) > fabs(high) ? fabs(low) : fabs(high);
    int exponent = magnitude == 0 ? 0 : exponent_of(magnitude);
    int ceiling = exponent + (double_bits(magnitude) << 12 != 0);
    return (struct range){.low = low,
                          .high = high,
                          .magnitude = magnitude,
                          .grain = (int16_t)(low == high ? grain_of(low) : GRAIN_NONE),
                          .rise = (int16_t)(ceiling > 0 ? ceiling : 0),
                          .fall = (int16_t)(exponent < 0 ? -exponent : 0)};
}

static struct interval range_bounds(const struct range *range, uint32_t working_width)
{
    const struct float_format *format = float_format(working_width);
    if (!range->roundings || range->magnitude == 0 ||
        (range->grain >= format->min_exponent &&
         exponent_of(range->magnitude) < range->grain + format->precision))
        return (struct interval){range->low, range->high};
    double roundings = range->roundings;
    double relative = roundings * format->epsilon;
    /* The last part is for our own arithmetic. */
    double error = range->magnitude * (relative * (1 + relative) + (roundings + 1) * DBL_EPSILON) +
                   roundings * format->min_normal;
    return (struct interval){range->low - error, range->high + error};
}

struct interval real_bounds(struct real real)
{
    return range_bounds(&real.range, real.working_width);
}

struct interval scalar_bounds(const struct scalar *scalar, uint32_t width)
{
    if (scalar->certainty == VALUE_BOUNDED)
        return range_bounds(&scalar->range, scalar->working_width);
    double value = float_decode(float_format(width), scalar->bits);
    return (struct interval){value, value};
}

static void allow_flush(const struct float_mode *mode, struct range *range)
{
    if (mode->keeps_denormals)
        return;
    if (range->low > 0 && range->low < mode->working->min_normal)
        range->low = 0;
    if (range->high < 0 && range->high > -mode->working->min_normal)
        range->high = 0;
}

struct real real_doubtful(const struct float_mode *mode, enum certainty certainty, double nominal)
{
    return (struct real){
        .value = float_round(mode->format, (struct unrounded){nominal, 0}, ROUND_NEAREST),
        .cause = mode->cause,
        .certainty = (uint8_t)certainty};
}

struct real real_after(struct real result, struct real operand)
{
    if (!real_is_known(operand) && operand.certainty >= result.certainty) {
        result.certainty = operand.certainty;
        result.cause = operand.cause;
    }
    return result;
}

struct real real_of(const struct float_mode *mode, const struct scalar *scalar)
{
    struct real real = {.value = float_decode(mode->format, scalar->bits),
                        .cause = scalar->certainty == VALUE_EXACT ? mode->cause : scalar->cause,
                        .certainty = scalar->certainty,
                        .working_width = scalar->working_width};
    if (!real_is_known(real))
        return real;
    if (!isfinite(real.value))
        return real_doubtful(mode, VALUE_UNKNOWN, real.value);
    real.certainty = VALUE_BOUNDED;
    real.range = real.working_width ? scalar->range : single_term(real.value, real.value);
    if (!real.working_width)
        real.working_width = mode->working->width;
    if (!real.range.roundings)
        allow_flush(mode, &real.range);
    return real;
}

struct scalar scalar_of(const struct float_mode *mode, struct real real)
{
    if (mode->flushes_denormals && fabs(real.value) < mode->format->min_normal)
        real.value = copysign(0, real.value);
    uint64_t bits = float_encode(mode->format, real.value);
    if (mode->nominal && real.certainty != VALUE_UNDEFINED)
        return exact(bits);
    if (!real_is_known(real))
        return doubtful(real.certainty, bits, real.cause);
    struct interval bounds = real_bounds(real);
    double max = mode->working == mode->format ? mode->format->max : relaxed_max;
    if (!(bounds.low >= -max && bounds.high <= max))
        return doubtful(VALUE_UNKNOWN, bits, mode->cause);
    bool is_exact = bounds.low == bounds.high && bounds.low != 0;
    return (struct scalar){.bits = bits,
                           .cause = real.cause,
                           .certainty = is_exact ? VALUE_EXACT : VALUE_BOUNDED,
                           .working_width = real.working_width,
                           .range = real.range};
}

void enter_float(const struct float_mode *mode, struct scalar *scalar)
{
    if (scalar->certainty != VALUE_EXACT || mode->nominal)
        return;
    double value = float_decode(mode->format, scalar->bits);
    if (isnan(value) || (!mode->keeps_specials && (value == 0 || isinf(value)))) {
        uint64_t bits = scalar->bits;
        *scalar = scalar_of(mode, real_of(mode, scalar));
        scalar->bits = bits;
    }
}

struct real real_within(const struct float_mode *mode, double nominal, struct interval bounds)
{
    struct real real = real_doubtful(mode, VALUE_UNKNOWN, nominal);
    double low = float_round(mode->working, (struct unrounded){bounds.low, 0}, ROUND_DOWN);
    double high = float_round(mode->working, (struct unrounded){bounds.high, 0}, ROUND_UP);
    if (!isfinite(low) || !isfinite(high) || !isfinite(real.value))
        return real;
    real.certainty = VALUE_BOUNDED;
    real.working_width = mode->working->width;
    real.range =
        single_term(real.value < low ? real.value : low, real.value > high ? real.value : high);
    allow_flush(mode, &real.range);
    return real;
}

struct real real_rounded(const struct float_mode *mode, struct unrounded number)
{
    double nominal = float_round(mode->format, number, mode->rounding);
    if (mode->precise && mode->rounding != ROUND_EITHER_WAY && mode->working == mode->format)
        return real_within(mode, nominal, (struct interval){nominal, nominal});
    return real_within(mode, nominal,
                       (struct interval){float_round(mode->working, number, ROUND_DOWN),
                                         float_round(mode->working, number, ROUND_UP)});
}

struct real real_constant(const struct float_mode *mode, double value)
{
    return real_within(mode, value, (struct interval){value, value});
}

struct real real_convert(const struct float_mode *mode, struct real real)
{
    struct real result = real_rounded(mode, (struct unrounded){real.value, 0});
    struct interval bounds = real_bounds(real);
    if (real_is_known(real) && bounds.low != bounds.high)
        result = real_within(mode, result.value, bounds);
    /* A compiler may drop a conversion, and then rearrange across it. */
    if (!mode->precise && real.range.magnitude > result.range.magnitude)
        result.range.magnitude = real.range.magnitude;
    return real_after(result, real);
}

struct real real_either(const struct float_mode *mode, struct real a, struct real b)
{
    if (!real_is_known(a) || !real_is_known(b))
        return real_doubtful(mode, VALUE_UNKNOWN, a.value);
    struct interval x = real_bounds(a);
    struct interval y = real_bounds(b);
    return real_within(mode, a.value, (struct interval){fmin(x.low, y.low), fmax(x.high, y.high)});
}

struct real real_with_nominal(const struct float_mode *mode, struct real real, double nominal)
{
    if (!real_is_known(real))
        return real_after(real_doubtful(mode, VALUE_UNKNOWN, nominal), real);
    return real_within(mode, nominal, real_bounds(real));
}

struct interval widened(const struct float_mode *mode, struct interval bounds, double ulps,
                        double absolute)
{
    /* Beyond correctly rounded operations, a double need only be as precise as a single. */
    double relative = ulps * fmax(mode->working->epsilon, FLT_EPSILON);
    absolute += ulps * mode->working->epsilon * mode->working->min_normal;
    return (struct interval){bounds.low - fabs(bounds.low) * relative - absolute,
                             bounds.high + fabs(bounds.high) * relative + absolute};
}

struct float_mode formula_mode(const struct float_mode *mode)
{
    struct float_mode formula = *mode;
    formula.precise = false;
    return formula;
}
