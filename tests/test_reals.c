/* The bounds of a float hold whatever a device may compute, in any order and rounding. */
#include "harnesses/interpreter/real.h"
#include "tests/support.h"

#include <math.h>

enum {
    ROUNDS = 20000,
    TERMS = 4,
    FACTORS = 3
};

struct device {
    const struct float_format *format;
    struct random *random;
};

/* Either way or not at all, as in a fused operation; and it may flush. */
static double rounded(struct device device, struct unrounded number)
{
    uint32_t way = random_below(device.random, 5);
    double value = way < 4 ? float_round(device.format, number, way) : number.value;
    return fabs(value) < device.format->min_normal && random_below(device.random, 2) ? 0 : value;
}

static double in_any_order(struct device device, double *values, uint32_t count,
                           struct unrounded (*operation)(double, double))
{
    for (; count > 1; count--) {
        uint32_t first = random_below(device.random, count);
        double taken = values[first];
        values[first] = values[count - 1];
        double *other = &values[random_below(device.random, count - 1)];
        *other = rounded(device, operation(*other, taken));
    }
    return *values;
}

static void a_sum_of_products_is_within_its_bounds(void **state)
{
    uint32_t known = 0;
    uint32_t exact_ones = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        struct device device = {&float_formats[round % 3], &(struct random){round}};
        struct float_mode mode = {device.format, device.format, .rounding = ROUND_EITHER_WAY};
        struct input_set set = {round, round / 3};
        struct real sum = {0};
        double terms[TERMS];
        for (uint32_t t = 0; t < TERMS; t++) {
            struct real product = {0};
            double factors[FACTORS];
            uint32_t count = 1 + random_below(device.random, FACTORS);
            for (uint32_t f = 0; f < count; f++) {
                struct scalar x =
                    exact(input_float(set, (struct input_place){t, f}, mode.format->width));
                factors[f] = float_decode(mode.format, x.bits);
                product =
                    f ? real_multiply(&mode, product, real_of(&mode, &x)) : real_of(&mode, &x);
            }
            terms[t] = in_any_order(device, factors, count, unrounded_product);
            sum = t ? real_add(&mode, sum, product) : product;
        }
        double value = in_any_order(device, terms, TERMS, unrounded_sum);
        struct interval bounds = real_bounds(sum);
        known += real_is_known(sum);
        exact_ones += scalar_of(&mode, sum).certainty == VALUE_EXACT;
        if (real_is_known(sum) && !(value >= bounds.low && value <= bounds.high))
            fail_msg("round %u: %a is outside %a to %a", round, value, bounds.low, bounds.high);
    }
    assert_true(known > ROUNDS / 2);
    assert_true(exact_ones > ROUNDS / 8);
}

static void every_half_survives_a_round_trip(void **state)
{
    const struct float_format *half = float_format(16);
    for (uint64_t bits = 0; bits <= UINT16_MAX; bits++)
        if (!isnan(float_decode(half, bits)))
            assert_int_equal(float_encode(half, float_decode(half, bits)), bits);
    assert_true(float_decode(half, 0x3555) == 0x1.554p-2);
}

static void rounding_sees_what_a_double_drops(void **state)
{
    const struct float_format *single = float_format(32);
    struct unrounded barely_more = unrounded_sum(1, 0x1p-100);
    assert_true(float_round(single, barely_more, ROUND_UP) == 1 + 0x1p-23);
    assert_true(float_round(single, barely_more, ROUND_TO_ZERO) == 1);
    assert_true(float_round(float_format(64), barely_more, ROUND_UP) == 1 + 0x1p-52);
    assert_true(float_round(single, unrounded_sum(1 + 0x1p-24, 0x1p-100), ROUND_NEAREST) ==
                1 + 0x1p-23);
    assert_true(float_round(float_format(16), (struct unrounded){65520, 0}, ROUND_TO_ZERO) ==
                65504);
    assert_true(isinf(float_round(float_format(16), (struct unrounded){65520, 0}, ROUND_NEAREST)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sum_of_products_is_within_its_bounds),
        cmocka_unit_test(every_half_survives_a_round_trip),
        cmocka_unit_test(rounding_sees_what_a_double_drops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
