/* Float arithmetic on everything that Vulkan permits a result to be.
 *
 * A compiler may reassociate, distribute and contract additions and multiplications. In whatever
 * order it evaluates a sum of products, the error is at most the number of roundings times epsilon
 * times the sum's magnitude, and there is none if the format holds every multiple of the terms'
 * common grain up to that magnitude. Any other operation, and one with NoContraction, starts a new
 * sum. A result that may be infinite or NaN is unknown. */
#pragma once

#include "harnesses/interpreter/float_format.h"
#include "harnesses/interpreter/scalar.h"

/* How one instruction treats floats of one type. */
struct float_mode {
    const struct float_format *format;
    const struct float_format *working; /* half, under RelaxedPrecision */
    uint32_t cause;
    uint8_t rounding;
    bool precise; /* it may not be rearranged */
    bool nominal; /* only IEEE's result counts, and it is exact */
    bool keeps_denormals, flushes_denormals, keeps_specials;
};

struct interval {
    double low, high;
};

/* A float in use. A known one is VALUE_BOUNDED, even if its bounds meet. */
struct real {
    double value; /* nominal */
    struct range range;
    uint32_t cause;
    uint8_t certainty, working_width;
};

static inline bool real_is_known(struct real real)
{
    return real.certainty <= VALUE_BOUNDED;
}

struct real real_of(const struct float_mode *mode, const struct scalar *scalar);
struct scalar scalar_of(const struct float_mode *mode, struct real real);
/* Bits that become a float lose the sign of a zero, and an infinity or NaN becomes unknown. */
void enter_float(const struct float_mode *mode, struct scalar *scalar);

/* These are for known floats. */
struct interval real_bounds(struct real real);
struct interval scalar_bounds(const struct scalar *scalar, uint32_t width);
/* Whether the value has no bit below 2 to the power `grain`. */
bool is_on_grain(double value, int grain);

/* A new sum, within these bounds before they are rounded. */
struct real real_within(const struct float_mode *mode, double nominal, struct interval bounds);
struct real real_doubtful(const struct float_mode *mode, enum certainty certainty, double nominal);
/* `result`, unless the operand is unknown or undefined. */
struct real real_after(struct real result, struct real operand);
/* Correctly rounded. */
struct real real_rounded(const struct float_mode *mode, struct unrounded number);
struct real real_constant(const struct float_mode *mode, double value);
struct real real_convert(const struct float_mode *mode, struct real real);
/* One of the two; nominally the first. */
struct real real_either(const struct float_mode *mode, struct real a, struct real b);
/* For a function whose precision is inherited from the formula that gave `real`. */
struct real real_with_nominal(const struct float_mode *mode, struct real real, double nominal);

struct real real_negate(struct real real);
struct real real_add(const struct float_mode *mode, struct real a, struct real b);
struct real real_subtract(const struct float_mode *mode, struct real a, struct real b);
struct real real_multiply(const struct float_mode *mode, struct real a, struct real b);
struct real real_divide(const struct float_mode *mode, struct real a, struct real b);

/* Bounds widened by a relative error in units of the last place, and by an absolute one. */
struct interval widened(const struct float_mode *mode, struct interval bounds, double ulps,
                        double absolute);

enum order {
    ORDER_LESS = 1,
    ORDER_EQUAL = 2,
    ORDER_GREATER = 4,
    ORDER_UNORDERED = 8,
};

/* A bool: whether the order of the two is among `orders`. */
struct scalar real_compare(const struct float_mode *mode, struct real a, struct real b,
                           uint32_t orders);
/* The same without NoContraction, which fixes no order for the steps inside one instruction. */
struct float_mode formula_mode(const struct float_mode *mode);
