/* IEEE 754 formats, and rounding to them. A double holds every value of each. */
#pragma once

#include <stdint.h>
#include <string.h>

struct float_format {
    uint8_t width;
    int precision, min_exponent;
    double epsilon; /* the widest gap between neighbours, relative to their size */
    double min_normal, max;
};

enum rounding {
    ROUND_NEAREST,
    ROUND_TO_ZERO,
    ROUND_UP,
    ROUND_DOWN,
    ROUND_EITHER_WAY, /* as nearest, where one value is needed */
};

/* A number that is `value`, or a little beyond it in the direction of `rest`. */
struct unrounded {
    double value, rest;
};

extern const struct float_format float_formats[3];

static inline const struct float_format *float_format(uint32_t width)
{
    return &float_formats[width >= 64 ? 2 : width >= 32];
}

static inline uint64_t double_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Rounded down. Zero and denormal doubles give -1023. */
static inline int exponent_of(double value)
{
    return (int)(double_bits(value) >> 52 & 0x7ff) - 1023;
}

double float_decode(const struct float_format *format, uint64_t bits);
/* The format must hold the value. */
uint64_t float_encode(const struct float_format *format, double value);
double float_round(const struct float_format *format, struct unrounded number,
                   enum rounding rounding);

struct unrounded unrounded_sum(double a, double b);
struct unrounded unrounded_product(double a, double b);
