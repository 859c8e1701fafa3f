/* Helpers that set or copy an array, one element on each trip of a loop. */
#pragma once

#include "mutator/steps/lowerings/helper.h"

/* Asks for two such calls, on arrays of that length. */
bool memory_loop_fits(struct step_context *cx, const struct block *site, uint32_t length);

/* `target` is a Function or Private variable that holds a plain array. `source` is a value for
 * each element, or another such variable. */
void memory_loop_call(struct builder *b, struct inst *target, struct inst *source);
