/* Selections, their arms, and the jumps that leave them. */
#pragma once

#include "mutator/steps/flow/join.h"

/* Decides whether invocations may part in the construct that begins here, and returns that. */
bool flow_pick_divergence(struct writer *w);
/* A sure scalar of the scope that `op` declares, and that is uniform unless the cursor may diverge.
 * An integer has a narrow range. Its value is NULL if there is none. */
struct scoped_value flow_pick_decider(struct writer *w, SpvOp op);
/* Compares an integer of a narrow range with a constant in that range. */
struct inst *flow_write_comparison(struct writer *w, struct scoped_value scoped);

/* Asks for a selection with that many blocks. */
bool flow_may_branch(struct writer *w, uint32_t blocks);
/* Builds the OpSelectionMerge, and enters the construct. */
void flow_open_selection(struct writer *w, const struct join *merge);
/* Starts an arm, writes its statements, and goes on to `next`; or, if it may, jumps elsewhere. */
void flow_write_arm(struct writer *w, const struct join *arm, struct join *next, bool may_jump);
void flow_write_return(struct writer *w);

/* These return false, with nothing built, if the budget or the position rules them out. */

/* An if, with or without an else. A condition that is given must be sure, and uniform unless the
 * cursor may diverge; with NULL it writes one. */
bool flow_write_if(struct writer *w, struct inst *condition);
/* The same up to its merge block, which is left for the caller to start. */
bool flow_write_if_before(struct writer *w, struct inst *condition, struct join *merge);
/* A break, continue or return under a condition. */
bool flow_write_jump(struct writer *w);

/* Statements, among them the branches and jumps that a loop or function should have whichever
 * steps are in use. */
void flow_write_body(struct writer *w);
