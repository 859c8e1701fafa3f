#include "harnesses/interpreter/float_format.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

const struct float_format float_formats[3] = {
    {16, 11, -14, 0x1p-10, 0x1p-14, 65504},
    {32, 24, -126, FLT_EPSILON, FLT_MIN, FLT_MAX},
    {64, 53, -1022, DBL_EPSILON, DBL_MIN, DBL_MAX},
};

static double half_decode(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 31);
    double fraction = (double)(bits & 0x3ff);
    double size = exponent == 31 ? (fraction != 0 ? NAN : INFINITY)
                  : exponent     ? ldexp(fraction + 0x400, exponent - 25)
                                 : fraction * 0x1p-24;
    return bits & 0x8000 ? -size : size;
}

static uint64_t half_encode(double value)
{
    uint64_t sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value))
        return sign | (isnan(value) ? 0x7e00 : 0x7c00);
    int exponent = exponent_of(value) < -14 ? -14 : exponent_of(value);
    return sign | (((uint64_t)(exponent + 14) << 10) + (uint64_t)ldexp(fabs(value), 10 - exponent));
}

double float_decode(const struct float_format *format, uint64_t bits)
{
    float single;
    double value;
    memcpy(&single, &bits, sizeof single);
    memcpy(&value, &bits, sizeof value);
    return format->width == 32 ? single : format->width == 64 ? value : half_decode(bits);
}

uint64_t float_encode(const struct float_format *format, double value)
{
    if (format->width != 32)
        return format->width == 64 ? double_bits(value) : half_encode(value);
    uint32_t bits;
    memcpy(&bits, &(float){(float)value}, sizeof bits);
    return bits;
}

static double round_double(struct unrounded number, enum rounding rounding)
{
    bool moves = (rounding == ROUND_UP && number.rest > 0) ||
                 (rounding == ROUND_DOWN && number.rest < 0) ||
                 (rounding == ROUND_TO_ZERO && number.value != 0 && number.rest != 0 &&
                  (number.rest < 0) != (number.value < 0));
    return moves ? nextafter(number.value, copysign(INFINITY, number.rest)) : number.value;
}

double float_round(const struct float_format *format, struct unrounded number,
                   enum rounding rounding)
{
    double value = number.value;
    if (!isfinite(value))
        return value;
    if (format->width == 64)
        return round_double(number, rounding);
    /* An odd last bit stands for the rest, so that rounding twice does no harm. */
    if (number.rest != 0 && !(double_bits(value) & 1))
        value = nextafter(value, copysign(INFINITY, number.rest));
    bool is_nearest = rounding == ROUND_NEAREST || rounding == ROUND_EITHER_WAY;
    if (format->width == 32 && (is_nearest || (float)value == value))
        return (float)value;

    int exponent = exponent_of(value);
    double gap =
        ldexp(format->epsilon, exponent < format->min_exponent ? format->min_exponent : exponent);
    bool is_away = !is_nearest && rounding == (value > 0 ? ROUND_UP : ROUND_DOWN);
    double gaps = fabs(value) / gap;
    double size = gap * (is_nearest ? nearbyint(gaps) : is_away ? ceil(gaps) : floor(gaps));
    if (size > format->max)
        size = is_nearest || is_away ? INFINITY : format->max;
    return copysign(size, value);
}

struct unrounded unrounded_sum(double a, double b)
{
    double sum = a + b;
    return (struct unrounded){sum, fabs(a) > fabs(b) ? b - (sum - a) : a - (sum - b)};
}

struct unrounded unrounded_product(double a, double b)
{
    double product = a * b;
    /* Scaled, so that the rest of a tiny product does not underflow. */
    double scale = fabs(product) < 0x1p-900 ? 0x1p500 : 1;
    double small = fabs(a) < fabs(b) ? a : b;
    double large = fabs(a) < fabs(b) ? b : a;
    return (struct unrounded){product, fma(small * scale, large, -product * scale)};
}
