/* Which code cares what other invocations do, and which values are the same in all of them.
 *
 * A step may put convergent code under a new branch, copy it into two arms, or move it across a
 * branch, only if that branch's condition is uniform. Each question looks at a bounded part of
 * the module, and past that gives the cautious answer. */
#pragma once

#include "mutator/ir/module.h"

/* Whether it depends on which invocations reach it together: a barrier, derivative, sample with
 * an implicit level, subgroup operation or unknown instruction, or a call that may reach one. */
bool inst_is_convergent(const struct inst *inst);
bool block_is_convergent(const struct block *block);
bool function_is_convergent(const struct function *function);

/* Whether all invocations of a workgroup or draw that compute it get the same, on every trip of
 * the loops around it that they make together. It may ask for dominance. */
bool value_is_uniform(struct inst *value);

/* Whether every use of it is sure to see the same bits. It may ask for dominance. */
bool value_is_stable(struct inst *value);
/* Whether a new branch in `block` may decide on it: a branch on an undefined value is undefined
 * behaviour. It may ask for dominance. */
bool value_may_decide_branch(struct inst *value, const struct block *block);
