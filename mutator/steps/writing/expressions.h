/* New values of any plain type. */
#pragma once

#include "mutator/steps/writing/literals.h"
#include "mutator/steps/writing/types.h"

/* How deep an expression may be. Each further level allows one more operation in a chain. */
enum {
    DEPTH_LEAF,   /* often a constant */
    DEPTH_OPAQUE, /* a leaf that a compiler cannot know, unless the habit is all constants */
    DEPTH_OPERATION,
};

struct inst *write_value(struct writer *w, struct inst *type, struct demand demand, uint32_t depth);
/* Mostly one to three operations. */
uint32_t pick_depth(struct writer *w);
/* A sure boolean, for a branch. */
struct inst *write_condition(struct writer *w, bool is_uniform);
/* A sure 32-bit integer below `count`: a constant, a counter with an offset, or a guarded value. */
struct inst *write_index(struct writer *w, uint32_t count);
/* Such an index as i + 1, 2 * i or n - i, for a 32-bit value whose span is below `count`. */
struct inst *write_affine_index(struct writer *w, struct scoped_value scoped, uint32_t count);

/* Computes a value and observes it. Returns true. */
bool write_computation(struct writer *w);

/* Adds the guard, if any, that takes a scalar or vector from `known` to the demand's range or
 * bounds. A literal constant needs no guard: see pick_literal. */
struct inst *write_guard(struct writer *w, struct inst *value, struct demand known,
                         struct demand demand);

/* Builds a pure instruction; or, if that is the habit and its operands allow it, declares it as a
 * specialization constant. */
struct inst *write_pure(struct writer *w, SpvOp op, struct inst *type, struct args args);
struct inst *write_glsl(struct writer *w, uint32_t number, struct inst *type, struct args operands);

/* These take no range or bounds, and return NULL, with nothing built, if the type has no such form.
 */

/* A row of the operations table. */
struct inst *write_operation(struct writer *w, struct inst *type, struct demand demand,
                             uint32_t depth);
/* Builds a composite, takes one apart, copies or reinterprets. */
struct inst *write_move(struct writer *w, struct inst *type, struct demand demand, uint32_t depth);
/* An operand that is off the main chain. */
uint32_t pick_side_depth(struct writer *w, uint32_t depth);
