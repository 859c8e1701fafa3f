/* What the statements share in which the invocations of a workgroup work together. */
#pragma once

#include "mutator/steps/writing/expressions.h"

/* Whether all invocations of a compute shader's workgroup reach the cursor together. */
bool writer_is_converged(const struct writer *w);

/* An atomic that combines a new value with an integer in memory. If `op` is the same, any order of
 * several leaves the same there. Returns the old value. */
struct inst *write_atomic_update(struct writer *w, SpvOp op, struct inst *pointer, bool is_sure);
SpvOp pick_commuting_atomic(struct writer *w);
