/* Keeps an integer within what a guard of the operations table allows. */
#pragma once

#include "mutator/steps/step.h"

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

/* For a scalar or vector of integers. What lies in the range already may change too. */
struct inst *build_confined(struct step_context *cx, struct builder *b, struct inst *value,
                            struct range_of_integers range);
