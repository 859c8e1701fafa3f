/* What the steps that edit a loop share. */
#pragma once

#include "mutator/edit/blocks.h"
#include "mutator/edit/loops.h"
#include "mutator/steps/step.h"

/* Asks the budget for `copies` of `blocks`, the blocks and phis that tie them in, and `nesting`
 * more levels around the loop. The step must share the loop's trips out among the copies, so that
 * the functions which they call run no more often than the cost says. */
bool may_copy_loop(struct step_context *cx, const struct loop *loop,
                   const struct loop_survey *survey, block_list blocks, uint32_t copies,
                   uint32_t nesting);

/* Makes the loop ready for loop_copy_trip, or else returns false and changes nothing. */
bool try_prepare_trip_copy(struct step_context *cx, struct block *header, struct loop *loop);
