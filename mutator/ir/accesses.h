/* Questions about pointers, and the instructions that read and write through them. */
#pragma once

#include "mutator/ir/module.h"

/* Whether it is a pointer type of that storage class. */
static inline bool type_points_into(const struct inst *type, SpvStorageClass storage)
{
    return type->op == SpvOpTypePointer && type->words[0] == storage;
}

/* Whether it points to memory that is both read and written with no rules of its own. */
bool pointer_is_ordinary(const struct inst *pointer);

/* The variable that a few access chains lead from, or NULL. */
struct inst *pointer_variable(struct inst *pointer);
/* The same, if it is plain, undecorated and seen by no other invocation. Such a variable gives
 * back exactly what was stored. */
struct inst *pointer_own_variable(struct inst *pointer);
/* Whether it is a variable whose contents matter only to the code that names it. */
bool variable_is_internal(const struct inst *variable);

/* The type that the first `count` indices of an access chain lead to, or NULL if that is unclear.
 */
struct inst *chain_type_after(const struct inst *chain, uint32_t count);
/* Whether all of its indices are constants within known bounds. */
bool chain_is_in_bounds(const struct inst *chain);

/* An atomic on a 32-bit integer, and the operand with which it leaves memory as it was. */
struct neutral_atomic {
    SpvOp op;
    uint32_t operand;
};

enum {
    NEUTRAL_ATOMICS = 9
};
extern const struct neutral_atomic neutral_atomics[NEUTRAL_ATOMICS];

/* Whether it is an atomic that orders nothing. */
bool atomic_is_relaxed(const struct inst *inst);
/* Whether it is an atomic that orders nothing, and leaves memory as it was. */
bool atomic_only_reads(const struct inst *inst);
/* Whether it is an atomic that orders nothing, and whose old value nothing uses. */
bool atomic_only_writes(const struct inst *inst);
