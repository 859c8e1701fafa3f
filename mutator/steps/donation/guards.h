/* What makes donated code livesafe. The guards keep every integer and boolean defined. No guard
 * can do that for floats, so those are computed freely but never decide an integer or boolean. */
#pragma once

#include "mutator/steps/step.h"

/* The most that one guarded operand adds, and one loop limiter. */
enum {
    GUARD_WORDS = 48,
    GUARD_IDS = 8,
    LIMITER_WORDS = 64,
    LIMITER_IDS = 14
};

/* How many of its operands the functions below may guard. */
uint32_t guard_count(const struct inst *inst);
/* Keeps indices within their composite, which may be shorter than the donor's was. Computed ones
 * matter only to code that runs. */
void guard_indices(struct step_context *cx, struct inst *inst, bool runs);
void guard_operands(struct step_context *cx, struct inst *inst);

/* Finds a block that every trip passes, and whose conditional branch can leave the loop: forcing
 * that adds no edge, so dominance stays. The use is the way out; NULL if there is none. */
struct use *find_loop_exit(const struct block *loop);
/* Takes the way out once `counter`, a uint variable, has reached `limit`. */
void limit_loop(struct use *exit, struct inst *counter, uint32_t limit);
