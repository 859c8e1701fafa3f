/* What dead-break and dead-continue share. */
#pragma once

#include "mutator/steps/step.h"

/* Gives an OpBranch a second, untaken edge to the merge block or continue target of its loop. */
bool add_dead_exit(struct step_context *cx, struct inst *branch, struct block *target);
