/* What a new value must be, or is known to be. For a composite, it holds of every scalar. */
#pragma once

#include "mutator/steps/guards.h"

struct demand {
    /* It is defined, and every device computes the same. Only such a value may decide a branch, an
     * index or a divisor. Any other is at worst an undefined value. */
    bool is_sure;
    bool is_uniform; /* all invocations of the workgroup compute the same */

    /* A sure float is exact because it is small and coarse: at most 2^top, and a multiple of
     * 2^-grain. Each sum and product passes a smaller share on to its operands. */
    int8_t top, grain;

    /* These are for scalars and vectors only. */
    bool is_bounded;  /* its floats lie from `low` to `high` */
    bool is_any_sign; /* or else, if they are constants, their negations do */
    float low, high;
    struct range_of_integers range;
};

static inline struct demand any_value(bool is_sure)
{
    return (struct demand){.is_sure = is_sure, .top = 12, .grain = 8, .range = ANY_INTEGER};
}

static inline struct demand integer_within(uint64_t first, uint64_t span)
{
    struct demand demand = any_value(true);
    demand.range = (struct range_of_integers){first, span};
    return demand;
}

static inline struct demand demand_unbounded(struct demand demand)
{
    demand.is_bounded = demand.is_any_sign = false;
    demand.range = ANY_INTEGER;
    return demand;
}

/* The same, with no more bits than the floats of that width have. */
struct demand demand_at_width(struct demand demand, uint32_t width);

/* Whether a value that is `known` will do, given a guard for any range or bounds. */
bool demand_is_met(struct demand demand, struct demand known);

/* What an operand of that type must be, for a result of type `result` to meet `demand`.
 * `pivot` is as in guard_range. */
struct demand demand_for_operand(struct demand demand, struct inst *result,
                                 enum operand_guard guard, struct inst *type, uint64_t pivot);
/* Whether the floats of a result have enough bits to share out for such an operand. */
bool demand_affords(struct demand demand, enum operand_guard guard);
