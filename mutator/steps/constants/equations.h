/* Operations whose result is a given scalar, exactly and with nothing undefined. */
#pragma once

#include "mutator/steps/step.h"

struct term {
    struct inst *type; /* a plain scalar */
    uint64_t bits;
};

struct equation {
    SpvOp op;
    struct term operands[3]; /* the unused ones have no type */
};

/* With `for_spec`, an operation that OpSpecConstantOp allows. */
struct equation pick_equation(struct step_context *cx, struct term result, bool for_spec);

/* One whose first operand is nearer to a 32-bit unsigned integer, at most two such steps away.
 * The result is not of that type itself. */
struct equation pick_equation_toward_word(struct step_context *cx, struct term result);
