/* Which values code may use, and which operands it may change. */
#pragma once

#include "mutator/ir/builder.h"
#include "mutator/ir/types.h"

/* Data that steps may copy, combine and stand in for. */
static inline bool value_is_plain(const struct inst *value)
{
    return type_is_plain(value->type) && value->op != SpvOpFunction &&
           !(value->flags & INST_NON_UNIFORM);
}

/* Whether the next instruction at the cursor may use it. */
bool value_is_available(const struct inst *value, const struct builder *b);

/* Whether the operand holds a plain value, and an equal one that code computes would do there. */
bool use_accepts_any_value(const struct use *use);
/* The same for one value, which may be a constant. An index that is out of range is legal in code
 * that does not run, but only while the validator cannot see it. */
bool use_accepts(const struct use *use, const struct inst *value);
/* Whether every use of `old`, a plain value that is no constant, accepts an equal `value`. */
bool uses_accept(const struct inst *old, const struct inst *value);

/* Steps back through what dominates an instruction, to the start of its function; then NULL. */
struct inst *previous_available(const struct inst *inst);

/* If a local or private variable has only this load, and one store that always comes before it,
 * that store. Otherwise NULL. */
struct inst *only_store_for(const struct inst *load);
