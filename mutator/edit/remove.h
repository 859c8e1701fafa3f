/* Removal of what nothing needs. */
#pragma once

#include "mutator/ir/inst.h"

/* Whether its result is all that it is good for. It may still read shared memory or depend on
 * other invocations, so this allows removing it, and not moving it. */
bool inst_has_no_effect(const struct inst *inst);
/* Whether it is unused, and the module means the same without it. */
bool inst_is_needless(struct inst *inst);

/* Removes it, and then whatever only it needed. */
void remove_with_operands(struct module *module, struct inst *inst);

void remove_function(struct function *function);
