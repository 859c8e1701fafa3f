/* The operations that test_operations compares. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The code computes %r, from scalars %a to %l of a type %T; vectors %u, %v, %w (three lanes), %x
 * (four) and %y (two); a matrix %m; a word %n and its %lane, below 4; and bools %p and %q. */
struct operation_case {
    uint32_t types; /* a bit for each width from 8 up: first of integers, then of floats */
    const char *result, *code, *decorations;
};

/* It ends with an empty case. */
extern const struct operation_case operation_cases[];

/* Whether a difference is one that we have traced to the driver. See docs/interpreter.md. */
bool is_known_driver_fault(const char *driver, const struct operation_case *c);
