/* What an integer may be for any input, and what an operand must be. */
#pragma once

#include "mutator/ir/constants.h"
#include "mutator/ir/operations.h"

/* The integers from `first` to `first + span`, which may wrap around. */
struct range_of_integers {
    uint64_t first, span;
};

#define ANY_INTEGER ((struct range_of_integers){0, UINT64_MAX})

static inline bool range_contains(struct range_of_integers outer, struct range_of_integers inner,
                                  uint32_t width)
{
    uint64_t offset = (inner.first - outer.first) & low_bits(width);
    return outer.span >= low_bits(width) ||
           (offset <= outer.span && inner.span <= outer.span - offset);
}

/* For an operand of `width` bits, and a result of `result_width`. The operands of one instruction
 * must get the same pivot, which may be any bits. A guard that is not for integers allows all. */
struct range_of_integers guard_range(enum operand_guard guard, uint32_t width,
                                     uint32_t result_width, uint64_t pivot);

/* In what follows, the `unknown` values may be anything, whatever computes them now. */

/* Holds of every lane that is defined. */
struct range_of_integers value_range(struct inst *value, inst_list unknown);

/* GUARD_NONE for an instruction with no rule. */
enum operand_guard use_guard(const struct use *use);
/* What that guard allows beside the other operands, or the bounds of an index. False for an index
 * whose bounds are not known. */
bool use_range(const struct use *use, inst_list unknown, struct range_of_integers *range);
bool use_is_index(const struct use *use);
/* Whether each index is in bounds, and each integer that must keep to a guard does. */
bool operands_are_in_range(const struct inst *inst, inst_list unknown);

static inline bool inst_is_among(const struct inst *inst, inst_list list)
{
    for (uint32_t i = 0; i < list.count; i++)
        if (list.at[i] == inst)
            return true;
    return false;
}
