/* Ways out that are never taken. */
#pragma once

#include "mutator/steps/step.h"

/* Gives an OpBranch a second, untaken edge to the merge block or continue target of its loop. */
bool add_dead_exit(struct step_context *cx, struct inst *branch, struct block *target);

/* Replaces a dead block's terminator by a return, a kill or OpUnreachable. */
void end_dead_block_at_random(struct step_context *cx, struct block *dead);
