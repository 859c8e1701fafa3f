/* The end of an instruction that only passed a value on. */
#pragma once

#include "mutator/ir/module.h"

/* Gives an equal `value` the uses of `old`, which is about to go, and its place among synonyms. */
void value_hand_over(struct module *module, struct inst *old, struct inst *value);
/* Replaces `site` by `value` and removes it, if that is valid. `value` may be NULL. */
bool stand_in_for(struct module *module, struct inst *site, struct inst *value);
