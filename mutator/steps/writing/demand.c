#include "mutator/steps/writing/demand.h"

enum {
    HALF_TOP = 6,
    HALF_GRAIN = 4,
    TOP_OF_ANY_INTEGER = 6, /* eight bits hold it, signed */
};

static int8_t at_most(int8_t value, int most)
{
    return (int8_t)(value < most ? value : most);
}

struct demand demand_at_width(struct demand demand, uint32_t width)
{
    if (width == 16) {
        demand.top = at_most(demand.top, HALF_TOP);
        demand.grain = at_most(demand.grain, HALF_GRAIN);
    }
    return demand;
}

bool demand_is_met(struct demand demand, struct demand known)
{
    return known.is_uniform >= demand.is_uniform &&
           (!demand.is_sure ||
            (known.is_sure && known.top <= demand.top && known.grain <= demand.grain));
}

/* How many doublings the sum that such an operand goes into may take. */
static int sum_bits(enum operand_guard guard)
{
    return guard == GUARD_TERM ? 1 : guard == GUARD_FACTOR_OF_TERM ? 2 : 0;
}

bool demand_affords(struct demand demand, enum operand_guard guard)
{
    return !demand.is_sure || demand.top >= sum_bits(guard);
}

static const struct {
    float low, high;
} float_bounds[GUARD_KINDS] = {
    [GUARD_DIVISOR] = {0.25F, 16},
    [GUARD_ABOVE_ZERO] = {0.25F, 16},
    [GUARD_ABOVE_ONE] = {1.25F, 16},
    [GUARD_FRACTION] = {0, 1},
    [GUARD_WITHIN_ONE] = {-0.75F, 0.75F},
    [GUARD_WITHIN_PI] = {-3, 3},
    [GUARD_LOW] = {-8, 1},
    [GUARD_HIGH] = {1.5F, 16},
};

static struct demand share_of(struct demand demand, enum operand_guard guard)
{
    int top = demand.top - sum_bits(guard);
    if (guard == GUARD_FACTOR || guard == GUARD_FACTOR_OF_TERM) {
        top /= 2;
        demand.grain /= 2;
    }
    /* For other floats it only keeps results finite, and constants need some room. */
    demand.top = (int8_t)(demand.is_sure || top > 3 ? top : 3);
    return demand;
}

/* A constant may come close to the ends of the integer's range. */
static struct demand convertible(struct demand demand, uint32_t width, bool is_signed)
{
    float end = (float)((uint64_t)1 << (width - 1)) * (is_signed ? 1.0F : 2.0F);
    demand.top = TOP_OF_ANY_INTEGER;
    demand.is_bounded = true;
    demand.low = is_signed ? -end : 0;
    demand.high = end - end / 128;
    return demand;
}

static struct demand for_float(struct demand demand, struct inst *result, enum operand_guard guard)
{
    if (guard == GUARD_FITS_UNSIGNED || guard == GUARD_FITS_SIGNED)
        return convertible(demand, type_width(result), guard == GUARD_FITS_SIGNED);
    if (guard < GUARD_DIVISOR)
        return share_of(demand, guard);
    demand.top = demand.grain = 4;
    demand.is_bounded = true;
    demand.is_any_sign = guard == GUARD_DIVISOR;
    demand.low = float_bounds[guard].low;
    demand.high = float_bounds[guard].high;
    return demand;
}

struct demand demand_for_operand(struct demand demand, struct inst *result,
                                 enum operand_guard guard, struct inst *type, uint64_t pivot)
{
    struct demand own = any_value(demand.is_sure || guard_protects_behaviour(guard));
    own.is_uniform = demand.is_uniform;
    bool gives_floats = !type_is_integer_or_logical(result);
    if (!type_is_integer_or_logical(type))
        return for_float(gives_floats ? demand_unbounded(demand) : own, result, guard);
    if (!type_is_made_of(type, SpvOpTypeInt))
        return own;

    uint32_t width = type_width(type);
    if (guard == GUARD_SMALL_UNSIGNED || guard == GUARD_SMALL_SIGNED) {
        uint64_t size = (uint64_t)1
                        << (width == 8 ? at_most(demand.top, TOP_OF_ANY_INTEGER) : demand.top);
        own.range = guard == GUARD_SMALL_SIGNED ? (struct range_of_integers){0 - size, 2 * size - 1}
                                                : (struct range_of_integers){0, size};
    } else if (guard != GUARD_NONE) {
        own.range = guard_range(guard, width, gives_floats ? width : type_width(result), pivot);
    }
    return own;
}
