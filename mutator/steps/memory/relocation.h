/* Moves a local variable to other memory, with every pointer that is made from it. */
#pragma once

#include "mutator/steps/step.h"

/* Whether it is only loaded, stored and copied, and the budget lets it move. If so, *b is where
 * its function's code starts. */
bool relocation_begin(struct step_context *cx, struct inst *variable, struct builder *b);
/* Puts `home` in its place, and turns its initializer into a store at the cursor. */
void relocation_finish(struct builder *b, struct inst *variable, struct inst *home);
