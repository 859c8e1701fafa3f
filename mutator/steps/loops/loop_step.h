/* What the steps that edit a loop share. */
#pragma once

#include "mutator/edit/blocks.h"
#include "mutator/edit/loops.h"
#include "mutator/steps/step.h"

bool site_is_loop_merge(const struct inst *inst);

/* Asks the budget for `copies` of `blocks`, the blocks and phis that tie them in, and `nesting`
 * more levels around the loop. The step must share the loop's trips out among the copies, so that
 * the functions which they call run no more often than the cost says. */
bool may_copy_loop(struct step_context *cx, const struct loop *loop,
                   const struct loop_survey *survey, block_list blocks, uint32_t copies,
                   uint32_t nesting);

/* Whether a whole trip can be plain code; see loop_copy_trip. */
bool can_copy_trip(const struct loop *loop);
