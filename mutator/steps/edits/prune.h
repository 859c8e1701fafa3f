/* What the shrinking steps of the level `valid` share. None adds a word or an id. */
#pragma once

#include "mutator/analysis/influence.h"
#include "mutator/steps/step.h"

/* Removes those that nothing needs, then what only they needed, and the stores to variables that
 * only they read. Unlike remove_with_operands, it takes any read of a resource too. */
void prune_unneeded(struct module *module, inst_list work);
/* Removes them all, rewrites the terminator, and then removes what only they needed. Each block's
 * instructions must be in order. The caller must then say that control flow has changed. */
void prune_and_branch(struct module *module, inst_list going, struct inst *terminator, SpvOp op,
                      struct args args);
/* Removes it whatever it does, and then what only it needed. */
void prune_inst(struct module *module, struct inst *inst);

/* Gives its uses a null constant. It must then be removed, since the constant may have its id. */
void prune_to_null(struct module *module, struct inst *value);

bool inst_writes_memory(const struct inst *inst);
/* The writes through a pointer and its access chains, as far as a bounded look finds them. */
inst_list writes_through(struct module *module, const struct inst *pointer);
